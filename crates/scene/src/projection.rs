use camshaft_math::{Mat4, glam::camera::rh::proj::directx};
use serde::{Deserialize, Serialize};

use crate::SceneError;

/// The depth of an orthographic view whose `far` is infinite, in metres. Its depth buffer is linear.
const MAX_ORTHOGRAPHIC_DEPTH: f32 = 65_536.0;

/// A camera's lens.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub enum Projection {
    /// Far things look smaller.
    Perspective {
        /// The vertical field of view, in radians.
        fov: f32,
        /// Nothing nearer is drawn. It is above 0.
        near: f32,
        /// Nothing farther is drawn. It may be infinite.
        far: f32,
    },
    /// Size does not depend on distance.
    Orthographic {
        /// The metres from the bottom of the picture to its top.
        height: f32,
        /// Nothing nearer is drawn.
        near: f32,
        /// Nothing farther is drawn.
        far: f32,
    },
}

impl Default for Projection {
    fn default() -> Self {
        Self::perspective(60f32.to_radians())
    }
}

impl Projection {
    /// A lens with a vertical field of view, which sees from 0.1 m to 2 km.
    pub const fn perspective(fov: f32) -> Self {
        Self::Perspective {
            fov,
            near: 0.1,
            far: 2000.0,
        }
    }

    /// A lens that shows `height` metres from bottom to top, and sees from 0 to 2 km.
    pub const fn orthographic(height: f32) -> Self {
        Self::Orthographic {
            height,
            near: 0.0,
            far: 2000.0,
        }
    }

    /// The nearest and farthest distances that are drawn.
    pub fn range(self) -> (f32, f32) {
        match self {
            Self::Orthographic { near, far, .. } if far == f32::INFINITY => {
                (near, near + MAX_ORTHOGRAPHIC_DEPTH)
            }
            Self::Perspective { near, far, .. } | Self::Orthographic { near, far, .. } => {
                (near, far)
            }
        }
    }

    /// Returns an error if no image can be drawn with these values. The game loop checks every active camera.
    pub fn validate(self) -> Result<(), SceneError> {
        let (near, far) = self.range();
        let cause = match self {
            Self::Perspective { fov, .. } if !(fov > 0.0 && fov < std::f32::consts::PI) => {
                format!("fov ({fov}) must be between 0 and pi radians")
            }
            Self::Perspective { .. } if near <= 0.0 => format!("near ({near}) must be above 0"),
            Self::Orthographic { height, .. } if !(height > 0.0 && height.is_finite()) => {
                format!("height ({height}) must be finite and above 0")
            }
            _ if near.is_finite() && near < far => return Ok(()),
            _ => format!("near ({near}) must be finite and less than far ({far})"),
        };
        Err(SceneError::InvalidProjection(cause))
    }

    /// From the camera's space to clip space, for a picture `aspect` times as wide as it is high.
    ///
    /// Depth runs from 1 at `near` to 0 at `far`, which spreads a float's precision evenly.
    pub fn matrix(self, aspect: f32) -> Mat4 {
        let (near, far) = self.range();
        // The two distances change places, which reverses the depth.
        match self {
            Self::Perspective { fov, .. } if far > 1e9 * near => {
                directx::perspective_infinite_reverse(fov, aspect, near)
            }
            Self::Perspective { fov, .. } => directx::perspective(fov, aspect, far, near),
            Self::Orthographic { height, .. } => {
                let [right, top] = [aspect * height / 2.0, height / 2.0];
                directx::orthographic(-right, right, -top, top, far, near)
            }
        }
    }
}
