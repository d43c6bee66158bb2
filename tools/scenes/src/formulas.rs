//! The clock and the placements that the scenes share with their peers.

use camshaft::prelude::*;

/// The number of a frame: a scene's only source of time.
#[derive(Clone, Copy, PartialEq)]
pub struct Frame(pub u32);

impl Frame {
    /// At 60 frames a second.
    pub fn seconds(self) -> f32 {
        self.0 as f32 / 60.0
    }
}

/// Four unrelated numbers from 0 to 1 for an object.
pub fn spread(index: u32) -> [f32; 4] {
    let stir = |x: u32| (x ^ (x >> 16)).wrapping_mul(0x9E37_79B1);
    std::array::from_fn(|k| {
        let seed = index.wrapping_mul(4).wrapping_add(k as u32 + 1);
        (stir(stir(stir(seed))) >> 8) as f32 / 16_777_216.0
    })
}

/// A square of cells on the ground, centred on the origin.
#[derive(Clone, Copy)]
pub struct Grid {
    columns: u32,
    spacing: f32,
}

impl Grid {
    /// The smallest square with room for `count`.
    pub fn new(count: u32, spacing: f32) -> Self {
        let columns = count.saturating_sub(1).isqrt() + 1;
        Self { columns, spacing }
    }

    /// In metres.
    pub fn width(self) -> f32 {
        self.columns as f32 * self.spacing
    }

    /// The middle of a cell. They are counted in rows.
    pub fn cell(self, index: u32) -> Vec3 {
        let from_middle = |step: u32| step as f32 - (self.columns - 1) as f32 / 2.0;
        let (x, z) = (index % self.columns, index / self.columns);
        vec3(from_middle(x), 0.0, from_middle(z)) * self.spacing
    }
}

/// Points strewn through a cube around the origin.
#[derive(Clone, Copy)]
pub struct Cloud {
    side: f32,
}

impl Cloud {
    /// Its density is the same for any count.
    pub fn new(count: u32) -> Self {
        let side = 4.0 * (count as f32).cbrt();
        Self { side }
    }

    /// The same index always gives the same point.
    pub fn point(self, index: u32) -> Vec3 {
        (Vec3::from_slice(&spread(index)) - 0.5) * self.side
    }

    /// A place in front of the cube that sees about half of it.
    pub fn eye(self) -> Vec3 {
        Vec3::Z * (self.side / 2.0 + 4.0)
    }
}
