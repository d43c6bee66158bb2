//! OBJ text to lists of numbers. Pieces of a large file are read side by side.

use camshaft_assets::{LoadResult, Topology};
use camshaft_math::{Color, Vec2, Vec3};
use rayon::prelude::*;

use super::{
    build::Pool,
    scanner::{Scanner, is_line_end},
};

const PIECE_BYTES: usize = 1 << 20;

/// Stands for a texture coordinate or normal that a corner does not give.
pub const ABSENT: u32 = u32::MAX;

/// Indices of a position, a texture coordinate and a normal.
pub type Corner = [u32; 3];

pub enum Statement {
    Object(Vec<u8>),
    Group(Vec<u8>),
    Material(Vec<u8>),
    Library(Vec<u8>),
    Smoothing(u32),
    Faces(Faces),
}

/// Polygons, lines or points with no other statement between them.
#[derive(Default)]
pub struct Faces {
    pub topology: Topology,
    /// The smoothing group, or 0 for flat shading.
    pub smoothing: u32,
    /// The number of corners of each face.
    pub sizes: Vec<u32>,
    pub corners: Vec<Corner>,
    /// Places in the flattened `corners` that count from the start of their piece, not the file.
    relative: Vec<usize>,
}

impl Faces {
    pub fn all_points(count: usize) -> Self {
        Self {
            topology: Topology::Points,
            sizes: vec![count as u32],
            corners: (0..count as u32)
                .map(|index| [index, ABSENT, ABSENT])
                .collect(),
            ..Self::default()
        }
    }

    /// Makes every index count from the start of the file, and checks it.
    fn resolve(&mut self, starts: [usize; 3], totals: [usize; 3]) -> LoadResult<()> {
        const KINDS: [&str; 3] = ["vertex", "texture coordinate", "normal"];
        for place in self.relative.drain(..) {
            let (index, kind) = (&mut self.corners.as_flattened_mut()[place], place % 3);
            let absolute = starts[kind] as i64 + i64::from(*index as i32);
            ensure!(
                absolute >= 0 || (kind > 0 && totals[kind] == 0),
                "a face counts back past the first {}",
                KINDS[kind]
            );
            *index = absolute as u32;
        }
        for corner in &mut self.corners {
            for (kind, index) in corner.iter_mut().enumerate() {
                if *index as usize >= totals[kind] && (kind == 0 || *index != ABSENT) {
                    // Exporters write all three indices even when they leave a whole list out.
                    ensure!(
                        kind > 0 && totals[kind] == 0,
                        "a face uses {} {}, but the file has {}",
                        KINDS[kind],
                        index.wrapping_add(1),
                        totals[kind]
                    );
                    *index = ABSENT;
                }
            }
        }
        Ok(())
    }
}

pub fn parse(text: &[u8]) -> LoadResult<(Pool, Vec<Statement>)> {
    let results: Vec<_> = split(text)
        .into_par_iter()
        .map(|(start, end)| {
            let mut piece = Piece::default();
            let mut scanner = Scanner {
                rest: &text[start..end],
            };
            loop {
                if let Err(cause) = piece.read_line(&mut scanner) {
                    return Err((end - scanner.rest.len(), cause));
                } else if !scanner.next_line() {
                    return Ok(piece);
                }
            }
        })
        .collect();
    let mut pieces = (results.into_iter().collect::<Result<Vec<_>, _>>())
        .map_err(|(offset, cause)| format!("line {}: {cause}", line_number(text, offset)))?;

    let mut totals = [0; 3];
    let mut starts = Vec::new();
    for piece in &pieces {
        starts.push(totals);
        totals = [0, 1, 2].map(|kind| totals[kind] + piece.pool.counts()[kind]);
    }
    pieces
        .par_iter_mut()
        .zip(starts)
        .try_for_each(|(piece, starts)| {
            piece
                .statements
                .iter_mut()
                .try_for_each(|statement| match statement {
                    Statement::Faces(faces) => faces.resolve(starts, totals),
                    _ => Ok(()),
                })
        })?;

    let mut pool = Pool::default();
    pool.positions.reserve_exact(totals[0]);
    pool.uvs.reserve_exact(totals[1]);
    pool.normals.reserve_exact(totals[2]);
    let (mut statements, mut painted) = (Vec::new(), Vec::new());
    for piece in pieces {
        if !piece.pool.colors.is_empty() {
            pool.colors.resize(pool.positions.len(), Vec3::ONE);
            pool.colors.extend(piece.pool.colors);
        }
        pool.positions.extend(piece.pool.positions);
        pool.uvs.extend(piece.pool.uvs);
        pool.normals.extend(piece.pool.normals);
        painted.extend(piece.painted);
        statements.extend(piece.statements);
    }
    if pool.colors.is_empty() {
        pool.colors = painted;
    }
    make_linear(&mut pool.colors);
    Ok((pool, statements))
}

/// Vertex colours are sRGB, from 0 to 1 or from 0 to 255.
fn make_linear(colors: &mut [Vec3]) {
    let in_bytes = colors.iter().any(|color| color.max_element() > 2.0);
    colors.par_iter_mut().for_each(|color| {
        let Vec3 { x, y, z } = if in_bytes { *color / 255.0 } else { *color };
        *color = Color::rgb(x, y, z).to_linear().truncate();
    });
}

/// The ranges of the pieces, each of whole statements.
fn split(text: &[u8]) -> Vec<(usize, usize)> {
    let ends_statement = |end: usize| {
        is_line_end(text[end - 1]) && !is_line_end(text[end - 2]) && text[end - 2] != b'\\'
    };
    let (mut ranges, mut start) = (Vec::new(), 0);
    while start < text.len() {
        let end = (start + PIECE_BYTES..text.len()).find(|&end| ends_statement(end));
        ranges.push((start, end.unwrap_or(text.len())));
        start = end.unwrap_or(text.len());
    }
    ranges
}

fn line_number(text: &[u8], offset: usize) -> usize {
    let count = |end| text[..offset].iter().filter(|&&byte| byte == end).count();
    1 + count(b'\n').max(count(b'\r'))
}

#[derive(Default)]
struct Piece {
    pool: Pool,
    /// Vertex colours from ZBrush's `#MRGB` comments.
    painted: Vec<Vec3>,
    statements: Vec<Statement>,
    face: Vec<[i64; 3]>,
}

impl Piece {
    #[inline]
    fn read_line(&mut self, line: &mut Scanner) -> Result<(), &'static str> {
        let statement = match line.word() {
            b"v" => return self.read_vertex(line),
            b"vt" => {
                let u = line.number().ok_or("a texture coordinate needs a number")?;
                let v = line.number().or_else(|| (!line.has_word()).then_some(0.0));
                let v = v.ok_or("a texture coordinate is not a number")?;
                self.pool.uvs.push(Vec2::new(u, 1.0 - v));
                return Ok(());
            }
            b"vn" => {
                self.pool
                    .normals
                    .push(vector(line).ok_or("a normal needs three numbers")?);
                return Ok(());
            }
            b"f" | b"fo" => return self.read_face(line, Topology::Triangles),
            b"l" => return self.read_face(line, Topology::Lines),
            b"p" => return self.read_face(line, Topology::Points),
            b"o" => Statement::Object(line.remainder().into()),
            b"g" => Statement::Group(line.remainder().into()),
            b"usemtl" => Statement::Material(line.remainder().into()),
            b"mtllib" => Statement::Library(line.remainder().into()),
            b"s" => Statement::Smoothing(match line.word() {
                b"on" => 1,
                rest => Scanner { rest }.integer().unwrap_or(0) as u32,
            }),
            _ => {
                if line.rest.starts_with(b"#MRGB ") {
                    self.read_paint(&line.remainder()[5..]);
                }
                return Ok(());
            }
        };
        self.statements.push(statement);
        Ok(())
    }

    fn read_vertex(&mut self, line: &mut Scanner) -> Result<(), &'static str> {
        let position = vector(line).ok_or("a vertex needs three numbers")?;
        if !position.is_finite() {
            return Err("a vertex is not finite");
        }
        if let Some(color) = vector(line) {
            self.pool
                .colors
                .resize(self.pool.positions.len(), Vec3::ONE);
            self.pool.colors.push(color);
        }
        self.pool.positions.push(position);
        Ok(())
    }

    /// Eight hexadecimal digits a vertex: mask, red, green and blue.
    fn read_paint(&mut self, digits: &[u8]) {
        self.painted.extend(
            digits
                .trim_ascii()
                .as_chunks::<8>()
                .0
                .iter()
                .filter_map(|digits| {
                    let [_, rgb @ ..] = u32::from_str_radix(str::from_utf8(digits).ok()?, 16)
                        .ok()?
                        .to_be_bytes();
                    Some(Vec3::from(rgb.map(f32::from)) / 255.0)
                }),
        );
    }

    fn read_face(&mut self, line: &mut Scanner, wanted: Topology) -> Result<(), &'static str> {
        self.face.clear();
        while line.has_word() {
            let position = line
                .integer()
                .ok_or("a face's index is not a whole number")?;
            if position == 0 {
                return Err("a face uses vertex 0, but they count from 1");
            }
            let mut next = || {
                line.skip(b'/')
                    .then(|| line.integer())
                    .flatten()
                    .unwrap_or(0)
            };
            self.face.push([position, next(), next()]);
        }
        let topology = match self.face.len() {
            count if count >= wanted.corners() => wanted,
            _ if line.rest.is_empty() => return Err("the file ends in the middle of a face"),
            0 => return Ok(()),
            1 => Topology::Points,
            _ => Topology::Lines,
        };
        if !matches!(self.statements.last(), Some(Statement::Faces(last)) if last.topology == topology)
        {
            self.statements.push(Statement::Faces(Faces {
                topology,
                ..Faces::default()
            }));
        }
        if let Some(Statement::Faces(faces)) = self.statements.last_mut() {
            let counts = self.pool.counts();
            faces.sizes.push(self.face.len() as u32);
            for corner in &self.face {
                let place = faces.corners.len() * 3;
                faces.corners.push([0, 1, 2].map(|kind| {
                    if corner[kind] >= 0 {
                        // 0, which stands for no index, becomes `ABSENT`.
                        return (corner[kind] - 1) as u32;
                    }
                    faces.relative.push(place + kind);
                    (counts[kind] as i64 + corner[kind]) as u32
                }));
            }
        }
        Ok(())
    }
}

#[inline]
fn vector(line: &mut Scanner) -> Option<Vec3> {
    Some(Vec3::new(line.number()?, line.number()?, line.number()?))
}
