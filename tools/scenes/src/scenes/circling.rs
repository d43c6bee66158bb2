//! What the 2D scenes share: things that each circle a place of their own.

use std::f32::consts::TAU;

use camshaft::prelude::*;

use crate::formulas::{Frame, spread};

const VIEW: Vec2 = vec2(1920.0, 1080.0);

/// One thing's path and size.
pub struct Circling {
    home: Vec2,
    phase: f32,
    /// From 0 to 1.
    pub bulk: f32,
}

impl Circling {
    /// With `y_up`, the homes are mirrored, as on a peer whose Y points up.
    pub fn all(count: u32, y_up: bool) -> Vec<Self> {
        let field = vec2(1840.0, if y_up { -1000.0 } else { 1000.0 });
        let place = |[x, y, bulk, turn]: [f32; 4]| Self {
            home: VIEW / 2.0 + (vec2(x, y) - 0.5) * field,
            phase: TAU * turn,
            bulk,
        };
        (0..count).map(spread).map(place).collect()
    }

    /// Where it is, and the cosine and sine of its angle.
    #[inline]
    pub fn at(&self, frame: Frame) -> (Vec2, Vec2) {
        let turn = Vec2::from_angle(2.0 * frame.seconds() + self.phase);
        (self.home + turn * vec2(32.0, -32.0), turn)
    }
}

/// Draws in a view of 1920 x 1080, whatever the picture's size.
pub fn in_view(cx: &mut Context, draw: impl FnOnce(&mut Canvas)) -> Result {
    let fit = Affine2::from_scale(cx.canvas.size() / VIEW);
    cx.canvas.transformed(fit, draw);
    Ok(())
}
