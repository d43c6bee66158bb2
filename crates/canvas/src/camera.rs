use camshaft_math::{Affine2, Vec2};

/// A view of a 2D world, for [`Canvas::with_camera`](crate::Canvas::with_camera). Y points down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Camera2d {
    /// The point of the world in the middle of the canvas.
    pub center: Vec2,
    /// Logical pixels for each unit of the world.
    pub zoom: f32,
    /// Clockwise. The world seems to turn the other way.
    pub rotation: f32,
}

impl Camera2d {
    /// Looks at a point, unzoomed and unturned.
    pub const fn at(center: Vec2) -> Self {
        Self {
            center,
            zoom: 1.0,
            rotation: 0.0,
        }
    }

    /// Shows all of `area`, as large as fits a canvas of `canvas_size`.
    pub fn showing(area: crate::Rect, canvas_size: Vec2) -> Self {
        Self {
            zoom: (canvas_size / area.size()).min_element(),
            ..Self::at(area.center())
        }
    }

    /// Where a point of the world appears on the canvas.
    pub fn to_canvas(self, world: Vec2, canvas_size: Vec2) -> Vec2 {
        self.transform(canvas_size).transform_point2(world)
    }

    /// The point of the world under a point of the canvas, such as the cursor.
    pub fn to_world(self, point: Vec2, canvas_size: Vec2) -> Vec2 {
        self.transform(canvas_size)
            .inverse()
            .transform_point2(point)
    }

    pub(crate) fn transform(self, canvas_size: Vec2) -> Affine2 {
        let zoom = Vec2::splat(self.zoom);
        Affine2::from_scale_angle_translation(zoom, -self.rotation, canvas_size / 2.0)
            * Affine2::from_translation(-self.center)
    }
}
