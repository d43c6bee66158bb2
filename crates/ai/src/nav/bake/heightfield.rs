//! Conservative rasterisation of triangles into columns of solid spans.
//!
//! All arithmetic is in level-wide cell coordinates, and spans merge by minimum and maximum. So a
//! cell has the same bits in every tile that covers it, whatever the order of the triangles.

use std::ops::Range;

use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

use super::settings::Config;
use crate::nav::geometry::{NONE, edges};

/// A solid part of a column. Solids with less than the agent's height between them are one span.
#[derive(Clone, Copy)]
pub struct Span {
    pub bottom: f32,
    pub top: f32,
    /// The height of the highest walkable triangle that touches the cell.
    pub walkable_top: f32,
    /// The height of the highest walkable triangle that covers the centre of the cell.
    pub center_top: f32,
    /// The most that a walkable triangle of the span rises over one cell.
    pub rise: f32,
    /// The index of the span above.
    next: u32,
}

impl Span {
    const EMPTY: Self = Self {
        bottom: f32::INFINITY,
        top: f32::NEG_INFINITY,
        walkable_top: f32::NEG_INFINITY,
        center_top: f32::NEG_INFINITY,
        rise: 0.0,
        next: NONE,
    };

    fn is_empty(&self) -> bool {
        self.top == f32::NEG_INFINITY
    }

    #[inline]
    fn merge(&mut self, other: &Self) {
        self.bottom = select_min(self.bottom, other.bottom);
        self.top = select_max(self.top, other.top);
        self.walkable_top = select_max(self.walkable_top, other.walkable_top);
        self.center_top = select_max(self.center_top, other.center_top);
        self.rise = select_max(self.rise, other.rise);
    }
}

/// One instruction, where `f32::min` takes several to handle NaN.
#[inline]
fn select_min(a: f32, b: f32) -> f32 {
    if a < b { a } else { b }
}

#[inline]
pub fn select_max(a: f32, b: f32) -> f32 {
    if a > b { a } else { b }
}

/// `f32::floor` is a library call on x86-64 without SSE 4.1.
#[inline]
fn round_down(value: f32) -> i32 {
    let truncated = value as i32;
    truncated.saturating_sub(i32::from(truncated as f32 > value))
}

/// The solid spans of one tile and its border.
#[derive(Default)]
pub struct Heightfield {
    /// The lowest span of each column, in rows, and then all other spans.
    spans: Vec<Span>,
    first_cell: IVec2,
    pub width: i32,
}

impl Heightfield {
    /// Replaces the contents with `triangles`, clipped to `tile` and its border.
    pub fn rasterize(
        &mut self,
        triangles: impl Iterator<Item = [Vec3; 3]>,
        tile: IVec2,
        config: &Config,
    ) {
        (self.first_cell, self.width) = (config.get_first_cell(tile), config.get_padded_width());
        self.spans.clear();
        self.spans.resize(self.width.pow(2) as usize, Span::EMPTY);
        for triangle in triangles {
            self.add_triangle(triangle, config);
        }
    }

    /// The lowest span of a column.
    #[inline]
    pub fn get_first_span(&self, column: usize) -> Option<&Span> {
        Some(&self.spans[column]).filter(|span| !span.is_empty())
    }

    #[inline]
    pub fn get_span_above(&self, span: &Span) -> Option<&Span> {
        self.spans.get(span.next as usize)
    }

    fn add_triangle(&mut self, triangle: [Vec3; 3], config: &Config) {
        let normal = (triangle[1] - triangle[0]).cross(triangle[2] - triangle[0]);
        let is_walkable = config.is_walkable(normal);
        let is_shallow = is_walkable || config.is_walkable(-normal);
        let gradient = -normal.xz() / normal.y * config.cell_size;
        let scale = Vec3::new(config.cell_size, 1.0, config.cell_size);
        let corners @ [a, b, c] = triangle.map(|corner| corner / scale);
        let (min, max) = (a.min(b).min(c), a.max(b).max(c));

        for z in self.get_cell_range(min.z, max.z, self.first_cell.y) {
            let (strip, count) = clip_to_row(&corners, z as f32, z as f32 + 1.0);
            let strip = &strip[..count];
            let (left, right) = get_x_range(strip);
            let columns = self.get_cell_range(left, right, self.first_cell.x);
            if columns.is_empty() {
                continue;
            }
            let row_start = (z - self.first_cell.y) * self.width - self.first_cell.x;
            if !is_shallow {
                for x in columns {
                    if let Some(span) = measure_steep_span(strip, x as f32) {
                        self.add_span((row_start + x) as usize, span, config.height);
                    }
                }
                continue;
            }
            let center_z = z as f32 + 0.5;
            let (scanline, count) = clip_to_row(&corners, center_z, center_z);
            let (left, right) = get_x_range(&scanline[..count]);
            let Vec2 {
                x: slope_x,
                y: slope_z,
            } = gradient;
            let (row_height, rise) = (
                a.y + slope_z * (center_z - a.z),
                gradient.abs().max_element(),
            );
            for x in columns {
                let center_x = x as f32 + 0.5;
                let height = row_height + slope_x * (center_x - a.x);
                let height = select_min(select_max(height, min.y), max.y);
                let mut span = Span {
                    bottom: height,
                    top: height,
                    ..Span::EMPTY
                };
                if is_walkable {
                    (span.walkable_top, span.rise) = (height, rise);
                    if (left - 1e-3..=right + 1e-3).contains(&center_x) {
                        span.center_top = height;
                    }
                }
                self.add_span((row_start + x) as usize, span, config.height);
            }
        }
    }

    /// The cells of the tile that `min..=max` overlaps along one axis.
    fn get_cell_range(&self, min: f32, max: f32, first_cell: i32) -> Range<i32> {
        let start = round_down(min);
        let end = round_down(-max)
            .saturating_neg()
            .max(start.saturating_add(1));
        start.max(first_cell)..end.min(first_cell + self.width)
    }

    #[inline(always)]
    fn add_span(&mut self, column: usize, span: Span, headroom: f32) {
        let first = &mut self.spans[column];
        let overlaps = (span.bottom < first.top + headroom) & (first.bottom < span.top + headroom);
        // Merging into an empty span replaces it, so open ground takes this branch every time.
        if (first.next == NONE) & (overlaps | first.is_empty()) {
            first.merge(&span);
        } else {
            self.insert_span(column, span, headroom);
        }
    }

    #[inline(never)]
    fn insert_span(&mut self, mut index: usize, span: Span, headroom: f32) {
        let next = self.spans.len() as u32;
        while span.bottom >= self.spans[index].top + headroom {
            if self.spans[index].next == NONE {
                self.spans[index].next = next;
                return self.spans.push(span);
            }
            index = self.spans[index].next as usize;
        }
        let mut current = self.spans[index];
        if current.bottom >= span.top + headroom {
            self.spans[index] = Span { next, ..span };
            return self.spans.push(current);
        }
        current.merge(&span);
        while let Some(above) = self.spans.get(current.next as usize)
            && above.bottom < current.top + headroom
        {
            current.merge(above);
            current.next = above.next;
        }
        self.spans[index] = current;
    }
}

/// The part of a segment whose coordinate along `axis` is in `min..=max`.
#[inline]
fn clip_segment(a: Vec3, b: Vec3, axis: usize, min: f32, max: f32) -> Option<[Vec3; 2]> {
    let (from, to) = (a[axis], b[axis]);
    if (from < min && to < min) || (from > max && to > max) {
        return None;
    }
    let clip_end = |end: Vec3| match select_min(select_max(end[axis], min), max) {
        clamped if clamped == end[axis] => end,
        clamped => a + (b - a) * ((clamped - from) / (to - from)),
    };
    Some([clip_end(a), clip_end(b)])
}

/// The outline of the part of a triangle between two values of z, and its vertex count.
#[inline(always)]
fn clip_to_row(corners: &[Vec3; 3], min_z: f32, max_z: f32) -> ([Vec3; 6], usize) {
    let (mut outline, mut count) = ([Vec3::ZERO; 6], 0);
    for (a, b) in edges(corners) {
        if let Some(ends) = clip_segment(a, b, 2, min_z, max_z) {
            outline[count..count + 2].copy_from_slice(&ends);
            count += 2;
        }
    }
    (outline, count)
}

#[inline]
fn get_x_range(points: &[Vec3]) -> (f32, f32) {
    let empty = (f32::INFINITY, f32::NEG_INFINITY);
    (points.iter()).fold(empty, |(min, max), point| {
        (select_min(point.x, min), select_max(point.x, max))
    })
}

/// The span that a row's part of a triangle fills in the cell that starts at `x`.
fn measure_steep_span(strip: &[Vec3], x: f32) -> Option<Span> {
    let mut span = Span::EMPTY;
    for [a, b] in edges(strip).filter_map(|(a, b)| clip_segment(a, b, 0, x, x + 1.0)) {
        span.bottom = span.bottom.min(a.y.min(b.y));
        span.top = span.top.max(a.y.max(b.y));
    }
    (!span.is_empty()).then_some(span)
}
