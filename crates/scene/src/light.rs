use camshaft_math::Color;
use serde::{Deserialize, Serialize};

/// A component that shines from its object's position.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Light {
    /// The colour of the light.
    pub color: Color,
    /// The brightness of a white matt surface that faces the light from 1 m away.
    /// It falls with the square of the distance.
    pub strength: f32,
    /// The distance at which the light has faded to nothing. It may be infinite.
    pub range: f32,
    /// Narrows the light to a spot along the object's forward direction.
    pub cone: Option<Cone>,
    /// Whether objects block it. The quality setting `shadow_lights` limits how many such lights show at once.
    pub shadows: bool,
}

impl Light {
    /// A light that shines all round, as far as it is bright enough to see.
    pub fn point(color: Color, strength: f32) -> Self {
        /// Light this faint is lost among the rest.
        const FAINT: f32 = 0.01;
        Self {
            color,
            strength,
            range: (strength.max(0.0) / FAINT).sqrt(),
            cone: None,
            shadows: false,
        }
    }

    /// A light that shines forward in a soft-edged beam, out to `angle` from its axis.
    pub fn spot(color: Color, strength: f32, angle: f32) -> Self {
        let outer = angle.clamp(1e-3, std::f32::consts::FRAC_PI_2 - 0.01);
        let inner = 0.75 * outer;
        Self {
            cone: Some(Cone { inner, outer }),
            ..Self::point(color, strength)
        }
    }

    /// The same light with another range. A shorter one is cheaper.
    pub fn with_range(self, range: f32) -> Self {
        Self { range, ..self }
    }

    /// The same light, blocked by objects.
    pub fn with_shadows(self) -> Self {
        Self {
            shadows: true,
            ..self
        }
    }
}

/// The beam of a spot light, as angles from its axis.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Cone {
    /// Full brightness ends here.
    pub inner: f32,
    /// The light ends here. Below a right angle.
    pub outer: f32,
}
