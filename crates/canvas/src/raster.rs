//! Turns paths into strips: runs of coverage four pixels tall, along the edges only.

use camshaft_math::{Affine2, UVec2};
use vello_common::{
    fearless_simd::Level,
    kurbo::{
        self, Affine, BezPath, CubicBez, ParamCurve, ParamCurveArclen, PathEl, Point, QuadBez,
        StrokeCtx, StrokeOpts,
    },
    peniko::Fill,
    strip_generator::{StripGenerator, StripStorage},
};

use crate::{Cap, FillRule, Join, Path, Stroke};

/// Points are pulled in to this many pixels from the origin, which bounds time and memory.
const REACH: f64 = 1e6;
/// In pixels.
const TOLERANCE: f64 = 0.05;
/// A line that would have more dashes is drawn solid.
const MAX_DASHES: f64 = 20_000.0;

pub(crate) struct Rasterizer {
    /// The input. Rasterising uses it up.
    pub path: Path,
    /// The output.
    pub strips: StripStorage,
    lines: BezPath,
    generator: StripGenerator,
    stroker: StrokeCtx,
}

impl Rasterizer {
    pub fn new() -> Self {
        Self {
            path: Path::new(),
            strips: StripStorage::default(),
            lines: BezPath::new(),
            generator: StripGenerator::new(1, 1, Level::new()),
            stroker: StrokeCtx::default(),
        }
    }

    pub fn fill(&mut self, transform: Affine2, size: UVec2) {
        self.begin(size);
        let rule = match self.path.fill_rule {
            FillRule::NonZero => Fill::NonZero,
            FillRule::EvenOdd => Fill::EvenOdd,
        };
        if place(&mut self.path.elements, affine(transform)) {
            flatten(&self.path.elements, &mut self.lines);
            self.generator.generate_filled_path(
                &self.lines,
                rule,
                Affine::IDENTITY,
                None,
                &mut self.strips,
                None,
            );
        }
    }

    /// `scale` is the most that `transform` stretches a length.
    pub fn stroke(&mut self, stroke: Stroke, transform: Affine2, scale: f32, size: UVec2) {
        self.begin(size);
        // The pen is round only before any stretch or skew, so stroke there, in units of about a pixel.
        let (transform, scale) = (affine(transform), f64::from(scale));
        let stretch = transform
            .with_translation(kurbo::Vec2::ZERO)
            .pre_scale(scale.recip());
        if !place(&mut self.path.elements, stretch.inverse() * transform) {
            return;
        }
        let pen = pen(stroke, scale, &self.path.elements);
        let path = self.path.elements.iter().copied();
        kurbo::stroke_with(
            path,
            &pen,
            &StrokeOpts::default(),
            TOLERANCE,
            &mut self.stroker,
        );
        self.path.elements.clear();
        self.path.elements.extend(self.stroker.output());
        self.path.fill_rule = FillRule::NonZero;
        let stretch = Affine2::from_cols_array(&stretch.as_coeffs().map(|c| c as f32));
        self.fill(stretch, size);
    }

    fn begin(&mut self, size: UVec2) {
        self.generator.reset(size.x as u16, size.y as u16);
        self.strips.clear();
    }
}

/// Replaces `lines` with the path made straight. Left to vello, curves would be visibly angular.
pub(crate) fn flatten(path: &[PathEl], lines: &mut BezPath) {
    lines.truncate(0);
    let (mut start, mut pen) = (Point::ZERO, Point::ZERO);
    for &element in path {
        match element {
            PathEl::QuadTo(b, c) => flatten_curve(QuadBez::new(pen, b, c).raise(), lines),
            PathEl::CurveTo(b, c, d) => flatten_curve(CubicBez::new(pen, b, c, d), lines),
            _ => lines.push(element),
        }
        if let PathEl::MoveTo(to) = element {
            start = to;
        }
        pen = element.end_point().unwrap_or(start);
    }
}

/// Wang's formula gives the number of steps. kurbo's own flattening allocates on each call.
fn flatten_curve(curve: CubicBez, lines: &mut BezPath) {
    let bend = |a: Point, b: Point, c: Point| ((c - b) - (b - a)).hypot();
    let most = bend(curve.p0, curve.p1, curve.p2).max(bend(curve.p1, curve.p2, curve.p3));
    let steps = ((0.75 * most / TOLERANCE).sqrt() as u16).saturating_add(1);
    for step in 1..=steps {
        lines.line_to(curve.eval(f64::from(step) / f64::from(steps)));
    }
}

fn affine(transform: Affine2) -> Affine {
    Affine::new(transform.to_cols_array().map(f64::from))
}

/// Transforms the path and brings it within reach. Tells whether every point is a number.
fn place(path: &mut [PathEl], transform: Affine) -> bool {
    let place = |point: &mut Point| {
        let placed = transform * *point;
        *point = Point::new(placed.x.clamp(-REACH, REACH), placed.y.clamp(-REACH, REACH));
        placed.is_finite()
    };
    path.iter_mut().all(|element| match element {
        PathEl::MoveTo(a) | PathEl::LineTo(a) => place(a),
        PathEl::QuadTo(a, b) => place(a) && place(b),
        PathEl::CurveTo(a, b, c) => place(a) && place(b) && place(c),
        PathEl::ClosePath => true,
    })
}

fn pen(stroke: Stroke, scale: f64, path: &[PathEl]) -> kurbo::Stroke {
    let pen = kurbo::Stroke::new((f64::from(stroke.width) * scale).min(REACH))
        .with_miter_limit(stroke.miter_limit.into())
        .with_caps(match stroke.cap {
            Cap::Butt => kurbo::Cap::Butt,
            Cap::Round => kurbo::Cap::Round,
            Cap::Square => kurbo::Cap::Square,
        })
        .with_join(match stroke.join {
            Join::Miter => kurbo::Join::Miter,
            Join::Round => kurbo::Join::Round,
            Join::Bevel => kurbo::Join::Bevel,
        });
    let dashes = stroke
        .dashes
        .iter()
        .map(|&length| f64::from(length) * scale);
    let period: f64 = dashes.clone().sum();
    let offset = f64::from(stroke.dash_offset) * scale;
    let count = || {
        let length: f64 = kurbo::segments(path.iter().copied())
            .map(|part| part.arclen(1.0))
            .sum();
        length / period * stroke.dashes.len() as f64 / 2.0
    };
    let usable =
        period.is_normal() && offset.is_finite() && dashes.clone().all(|length| length >= 0.0);
    if usable && count() <= MAX_DASHES {
        // An odd pattern repeats only after two periods.
        pen.with_dashes(offset.rem_euclid(2.0 * period), dashes)
    } else {
        pen
    }
}
