use std::{
    f32::consts::TAU,
    fmt::{Display, Write},
    ops::Range,
};

use camshaft_math::{Aabb, Affine3A, Color, Vec3};

use crate::changes::LineEnd;

/// Shapes pile up until a frame is drawn, so with no renderer they must stop somewhere.
const MAX_LINES: usize = 1 << 20;
const MAX_LABELS: usize = 1 << 16;

/// Lines and labels in the world, for finding faults.
///
/// A shape lasts one frame. One that is added in a fixed step lasts until the next step.
#[derive(Default)]
pub struct DebugShapes {
    /// Those of the frame, then those of the step.
    lists: [List; 2],
    in_step: bool,
}

#[derive(Default)]
struct List {
    ends: Vec<LineEnd>,
    labels: Vec<(Vec3, Range<usize>, Color)>,
    text: String,
}

impl List {
    fn clear(&mut self) {
        self.ends.clear();
        self.labels.clear();
        self.text.clear();
    }
}

impl DebugShapes {
    /// A line one pixel wide.
    pub fn line(&mut self, from: Vec3, to: Vec3, color: Color) {
        let ends = &mut self.lists[usize::from(self.in_step)].ends;
        if ends.len() < 2 * MAX_LINES {
            let color = color.to_bytes();
            ends.extend([from, to].map(|position| LineEnd { position, color }));
        }
    }

    /// The edges of a box whose sides follow the axes.
    pub fn aabb(&mut self, aabb: Aabb, color: Color) {
        self.oriented_box(aabb, Affine3A::IDENTITY, color);
    }

    /// The edges of a box after a transformation.
    pub fn oriented_box(&mut self, aabb: Aabb, matrix: Affine3A, color: Color) {
        if aabb.is_empty() {
            return;
        }
        let corners = aabb.corners().map(|corner| matrix.transform_point3(corner));
        for axis in [1, 2, 4] {
            for low in (0..8).filter(|corner| corner & axis == 0) {
                self.line(corners[low], corners[low | axis], color);
            }
        }
    }

    /// A circle about an axis.
    pub fn circle(&mut self, center: Vec3, axis: Vec3, radius: f32, color: Color) {
        const SIDES: u8 = 32;
        let (u, v) = axis.normalize_or(Vec3::Y).any_orthonormal_pair();
        let mut last = center + u * radius;
        for side in 1..=SIDES {
            let (sin, cos) = (TAU * f32::from(side) / f32::from(SIDES)).sin_cos();
            let next = center + (u * cos + v * sin) * radius;
            self.line(last, next, color);
            last = next;
        }
    }

    /// A sphere, as three circles.
    pub fn sphere(&mut self, center: Vec3, radius: f32, color: Color) {
        for axis in Vec3::AXES {
            self.circle(center, axis, radius, color);
        }
    }

    /// The X, Y and Z axes of a matrix, in red, green and blue.
    pub fn axes(&mut self, matrix: Affine3A, length: f32) {
        for (axis, color) in Vec3::AXES
            .into_iter()
            .zip([Color::RED, Color::GREEN, Color::BLUE])
        {
            let end = matrix.transform_point3(axis * length);
            self.line(matrix.translation.into(), end, color);
        }
    }

    /// Text at a point. It faces the screen, and is drawn over everything.
    pub fn label(&mut self, position: Vec3, text: impl Display, color: Color) {
        let list = &mut self.lists[usize::from(self.in_step)];
        let start = list.text.len();
        if list.labels.len() < MAX_LABELS && write!(list.text, "{text}").is_ok() {
            list.labels.push((position, start..list.text.len(), color));
        }
    }

    /// The position, text and colour of each label, for whatever draws them.
    #[doc(hidden)]
    pub fn labels(&self) -> impl Iterator<Item = (Vec3, &str, Color)> {
        self.lists.iter().flat_map(|list| {
            (list.labels.iter()).map(|(at, text, color)| (*at, &list.text[text.clone()], *color))
        })
    }

    /// Subtracts `offset` from the position of every line and label.
    pub(crate) fn shift_origin(&mut self, offset: Vec3) {
        for list in &mut self.lists {
            let line_positions = list.ends.iter_mut().map(|end| &mut end.position);
            let label_positions = list.labels.iter_mut().map(|label| &mut label.0);
            for position in line_positions.chain(label_positions) {
                *position -= offset;
            }
        }
    }

    pub(crate) fn begin_step(&mut self) {
        self.lists[1].clear();
        self.in_step = true;
    }

    pub(crate) fn end_step(&mut self) {
        self.in_step = false;
    }

    pub(crate) fn end_frame(&mut self, lines: &mut Vec<LineEnd>) {
        lines.clear();
        lines.extend(self.lists.iter().flat_map(|list| &list.ends));
        self.skip_frame();
    }

    /// Drops this frame's shapes. The game loop calls it in a frame whose changes it does not take.
    #[doc(hidden)]
    pub fn skip_frame(&mut self) {
        self.lists[0].clear();
    }
}
