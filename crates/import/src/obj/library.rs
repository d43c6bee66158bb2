//! MTL material libraries.

use camshaft_assets::{LoadResult, Sampler, Source, Wrap};
use camshaft_math::{Vec2, Vec3, glam::Affine2};
use foldhash::{HashMap, HashSet};

use super::scanner::Scanner;
use crate::{
    code_page,
    surface::{Map, Surface},
    textures::Picture,
    transcode_text,
};

/// A surface for each of the `used` names, from the files that `mtllib` statements name.
pub fn surfaces(source: &Source, statements: &[&[u8]], used: &[&[u8]]) -> Vec<Surface<'static>> {
    let mut surfaces = Vec::from_iter(used.iter().map(|name| Surface::named(text(name))));
    let mut undefined: HashMap<_, _> = used.iter().copied().zip(0..).collect();
    undefined.remove(&b""[..]);
    let (mut seen, mut all_read) = (HashSet::default(), true);
    for statement in statements
        .iter()
        .filter(|statement| seen.insert(**statement))
    {
        for found in find_libraries(source, statement) {
            let path = found.map_err(|cause| source.warn(format!("the material library {cause}")));
            let read = path.and_then(|path| {
                let broken =
                    |cause| source.damaged(format!("the material library {path}: {cause}"));
                let text = source
                    .read(&path)
                    .and_then(transcode_text)
                    .map_err(broken)?;
                Library {
                    source,
                    path: &path,
                }
                .read(&text, &mut undefined, &mut surfaces);
                Ok(())
            });
            all_read &= read.is_ok();
        }
    }
    // Blender writes these for faces without a material.
    undefined.retain(|name, _| !matches!(*name, b"(null)" | b"None"));
    for name in undefined.keys().filter(|_| all_read) {
        source.warn(format!(
            "no material library defines the material {}",
            text(name)
        ));
    }
    surfaces
}

/// The format lists several files with spaces between, but tools also write one name with spaces.
fn find_libraries(source: &Source, names: &[u8]) -> Vec<LoadResult<String>> {
    let find = |name| code_page::find(source, source.path(), name);
    let whole = find(unquoted(names));
    let words = names.split(u8::is_ascii_whitespace).map(unquoted);
    let words = words.filter(|word| !word.is_empty());
    let is_library = |word| crate::extension(&text(word)) == "mtl";
    if whole.is_err() && words.clone().all(is_library) {
        return words.map(find).collect();
    }
    vec![whole]
}

fn unquoted(name: &[u8]) -> &[u8] {
    let name = name.strip_prefix(b"\"").unwrap_or(name);
    name.strip_suffix(b"\"").unwrap_or(name)
}

fn text(bytes: &[u8]) -> String {
    String::from_utf8_lossy(bytes).into_owned()
}

struct Library<'a> {
    source: &'a Source<'a>,
    path: &'a str,
}

impl Library<'_> {
    /// Fills in the surfaces that the library defines. Those that nothing uses are skipped.
    fn read(&self, bytes: &[u8], undefined: &mut HashMap<&[u8], usize>, surfaces: &mut [Surface]) {
        let mut line = Scanner { rest: bytes };
        let mut blocks: Vec<(Option<usize>, HashMap<_, _>)> = Vec::new();
        loop {
            let keyword = line.word().to_ascii_lowercase();
            if keyword == b"newmtl" {
                blocks.push((undefined.remove(line.remainder()), HashMap::default()));
            } else if let Some((Some(_), statements)) = blocks.last_mut() {
                statements.insert(keyword, line);
            }
            if !line.next_line() {
                break;
            }
        }
        for (index, statements) in blocks {
            if let Some(index) = index {
                self.fill(&mut surfaces[index], |keyword| {
                    statements.get(keyword.as_bytes()).copied()
                });
            }
        }
    }

    fn fill<'t>(&self, surface: &mut Surface, get: impl Fn(&str) -> Option<Scanner<'t>>) {
        let number = |keyword| get(keyword)?.number();
        let color = |keyword| {
            let mut line = get(keyword)?;
            let red = line.number()?;
            Some(Vec3::new(
                red,
                line.number().unwrap_or(red),
                line.number().unwrap_or(red),
            ))
        };
        let mut bump_strength = 1.0;
        let mut map = |keywords: &[&str]| {
            self.map(
                keywords.iter().find_map(|keyword| get(keyword))?,
                &mut bump_strength,
            )
        };
        surface.color_map = map(&["map_kd"]);
        surface.opacity_map = map(&["map_d"]);
        surface.metallic_map = map(&["map_pm"]);
        surface.roughness_map = map(&["map_pr"]);
        surface.normal_map = map(&["norm", "map_kn"]);
        surface.bump_map = map(&["map_bump", "bump"]);
        surface.emissive_map = map(&["map_ke"]);
        surface.bump_strength = bump_strength;

        // A colour multiplies its map, but exporters leave it black when there is one.
        let tint = |color: Option<Vec3>, map: &Option<Map>| match map {
            Some(_) => color
                .filter(|color| *color != Vec3::ZERO)
                .or(Some(Vec3::ONE)),
            None => color,
        };
        surface.color = tint(color("kd"), &surface.color_map).unwrap_or(surface.color);
        surface.emissive = tint(color("ke"), &surface.emissive_map).unwrap_or_default();
        surface.opacity = number("d")
            .or(number("tr").map(|clear| 1.0 - clear))
            .unwrap_or(1.0);
        surface.metallic = number("pm").unwrap_or(0.0);
        // Blender's curve, from its range of exponents, 0 to 1000.
        let from_exponent = number("ns").map(|exponent| 1.0 - (exponent.max(0.0) / 1000.0).sqrt());
        let matt = (color("ks") == Some(Vec3::ZERO)).then_some(1.0);
        surface.roughness = number("pr")
            .or(matt)
            .or(from_exponent)
            .unwrap_or(surface.roughness);
    }

    /// A statement such as `map_Kd -s 2 2 -clamp on old wood.png`.
    fn map(&self, mut line: Scanner, bump_strength: &mut f32) -> Option<Map<'static>> {
        let (mut scale, mut offset, mut wrap) = (Vec2::ONE, Vec2::ZERO, Wrap::Repeat);
        loop {
            let mut ahead = line;
            let option = ahead.word();
            let mut numbers = |absent: f32| {
                let [u, v, _] = [(); 3].map(|()| ahead.number().unwrap_or(absent));
                Vec2::new(u, v)
            };
            match option {
                b"-s" => scale = numbers(1.0),
                b"-o" => offset = numbers(0.0),
                b"-bm" => *bump_strength = ahead.number().unwrap_or(1.0),
                b"-t" | b"-mm" | b"-boost" | b"-texres" => _ = numbers(0.0),
                b"-clamp" if ahead.word() == b"on" => wrap = Wrap::Clamp,
                b"-clamp" => {}
                b"-blendu" | b"-blendv" | b"-cc" | b"-imfchan" | b"-type" | b"-colorspace" => {
                    _ = ahead.word()
                }
                _ => break,
            }
            line = ahead;
        }
        let name = Some(unquoted(line.remainder())).filter(|name| !matches!(*name, b"" | b"."))?;
        let find = |name| code_page::find(self.source, self.path, name);
        let mut found = find(name);
        if let (Err(_), Some(comment)) = (&found, name.windows(2).position(|pair| pair == b" #")) {
            found = find(unquoted(name[..comment].trim_ascii_end()));
        }
        Some(Map {
            picture: Picture::found(found),
            sampler: Sampler {
                wrap_u: wrap,
                wrap_v: wrap,
                ..Sampler::default()
            },
            second_uvs: false,
            transform: Affine2::from_scale_angle_translation(scale, 0.0, offset),
        })
    }
}
