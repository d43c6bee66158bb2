use std::f32::consts::{FRAC_PI_2, TAU};

use camshaft_math::{Vec2, vec2};

use crate::{FillRule, Path, Rect};

/// Something to fill, stroke or clip to. A [`Rect`] and a reference to a [`Path`] convert to one.
#[derive(Clone, Copy, Debug)]
pub struct Figure<'a>(pub(crate) Outline<'a>);

#[derive(Clone, Copy, Debug)]
pub(crate) enum Outline<'a> {
    /// `radius` fits the rectangle.
    Box {
        rect: Rect,
        radius: f32,
    },
    Ellipse {
        center: Vec2,
        radii: Vec2,
    },
    Arc {
        center: Vec2,
        radius: f32,
        start: f32,
        sweep: f32,
    },
    Line(Vec2, Vec2),
    Points {
        points: &'a [Vec2],
        closed: bool,
    },
    Path(&'a Path),
}

impl<'a> Figure<'a> {
    #[inline]
    pub(crate) fn rounded_rect(rect: Rect, radius: f32) -> Self {
        let rect = Rect::centered(rect.center(), rect.size().abs());
        let radius = camshaft_math::bounded(radius, 0.0, rect.size().min_element() / 2.0);
        Self(Outline::Box { rect, radius })
    }

    /// A circle.
    #[inline]
    pub fn circle(center: Vec2, radius: f32) -> Self {
        Self::ellipse(center, Vec2::splat(radius))
    }

    /// An ellipse, from half its width and height.
    #[inline]
    pub fn ellipse(center: Vec2, radii: Vec2) -> Self {
        let radii = radii.abs();
        Self(Outline::Ellipse { center, radii })
    }

    /// Part of a circle. Angles run clockwise from the right.
    pub fn arc(center: Vec2, radius: f32, start: f32, sweep: f32) -> Self {
        Self(Outline::Arc {
            center,
            radius,
            start,
            sweep,
        })
    }

    /// A straight line, for stroking.
    #[inline]
    pub fn line(from: Vec2, to: Vec2) -> Self {
        Self(Outline::Line(from, to))
    }

    /// Straight lines from each point to the next.
    pub fn polyline(points: &'a [Vec2]) -> Self {
        Self(Outline::Points {
            points,
            closed: false,
        })
    }

    /// Straight lines from each point to the next, and back to the first.
    pub fn polygon(points: &'a [Vec2]) -> Self {
        Self(Outline::Points {
            points,
            closed: true,
        })
    }

    /// Replaces `path` with this figure.
    pub(crate) fn trace(self, path: &mut Path) {
        path.clear().fill_rule = FillRule::NonZero;
        match self.0 {
            Outline::Box { rect, radius } => {
                let Rect { min, max } = rect.grown(-radius);
                let corners = [min, vec2(max.x, min.y), max, vec2(min.x, max.y)];
                for (corner, quarter) in corners.into_iter().zip([2.0, 3.0, 0.0, 1.0]) {
                    path.arc(corner, Vec2::splat(radius), quarter * FRAC_PI_2, FRAC_PI_2);
                }
                path.close();
            }
            Outline::Ellipse { center, radii } => {
                path.arc(center, radii, 0.0, TAU).close();
            }
            Outline::Arc {
                center,
                radius,
                start,
                sweep,
            } => {
                path.arc(center, Vec2::splat(radius), start, sweep);
            }
            Outline::Line(from, to) => {
                path.move_to(from).line_to(to);
            }
            Outline::Points { points, closed } => {
                for &point in points {
                    path.line_to(point);
                }
                if closed {
                    path.close();
                }
            }
            Outline::Path(source) => {
                path.elements.extend_from_slice(&source.elements);
                path.fill_rule = source.fill_rule;
            }
        }
    }
}

impl From<Rect> for Figure<'_> {
    #[inline]
    fn from(rect: Rect) -> Self {
        Self::rounded_rect(rect, 0.0)
    }
}

impl<'a> From<&'a Path> for Figure<'a> {
    fn from(path: &'a Path) -> Self {
        Self(Outline::Path(path))
    }
}

/// Lets a chain of [`Path`] calls be drawn directly.
impl<'a> From<&'a mut Path> for Figure<'a> {
    fn from(path: &'a mut Path) -> Self {
        Self(Outline::Path(path))
    }
}
