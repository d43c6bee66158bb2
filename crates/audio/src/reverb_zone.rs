use camshaft_math::{Affine3A, Vec3, bounded};
use camshaft_scene::{Entity, Scene};
use serde::{Deserialize, Serialize};

/// The volume of a [`ReverbZone`], centred on its object and rotated and scaled with it.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[non_exhaustive]
pub enum ZoneShape {
    /// A sphere.
    Sphere {
        /// In metres.
        radius: f32,
    },
    /// A box.
    Cuboid {
        /// The full width, height and depth in metres.
        size: Vec3,
    },
}

/// A component that adds reverb to [`Bus::Effects`](crate::Bus::Effects) while the listener is
/// inside it. Where zones overlap, the smaller one has priority.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
#[non_exhaustive]
pub struct ReverbZone {
    /// The volume in which the reverb is at full strength.
    pub shape: ZoneShape,
    /// The wet fraction of the mix, from 0 to 1: 0.3 by default.
    pub amount: f32,
    /// The seconds in which the reverb falls by 60 dB: 1.5 by default.
    pub decay: f32,
    /// The metres outside `shape` over which the zone fades out: 2 by default.
    pub fade_distance: f32,
}

/// A sphere with a radius of 10 m.
impl Default for ReverbZone {
    fn default() -> Self {
        Self::sphere(10.0)
    }
}

impl ReverbZone {
    /// A spherical zone.
    pub const fn sphere(radius: f32) -> Self {
        Self::new(ZoneShape::Sphere { radius })
    }

    /// A box-shaped zone of the given full size.
    pub const fn cuboid(width: f32, height: f32, depth: f32) -> Self {
        let size = Vec3::new(width, height, depth);
        Self::new(ZoneShape::Cuboid { size })
    }

    /// The same zone with another `amount` and `decay`.
    pub const fn with_reverb(self, amount: f32, decay: f32) -> Self {
        Self {
            amount,
            decay,
            ..self
        }
    }

    /// The same zone with another `fade_distance`.
    pub const fn with_fade_distance(self, fade_distance: f32) -> Self {
        Self {
            fade_distance,
            ..self
        }
    }

    const fn new(shape: ZoneShape) -> Self {
        Self {
            shape,
            amount: 0.3,
            decay: 1.5,
            fade_distance: 2.0,
        }
    }

    /// Returns the zone's weight at `position`: 1 inside, falling to 0 at `fade_distance`.
    fn get_weight(&self, world_matrix: Affine3A, position: Vec3) -> f32 {
        let local = world_matrix.inverse().transform_point3(position);
        let closest = match self.shape {
            ZoneShape::Sphere { radius } => local.clamp_length_max(radius.max(0.0)),
            ZoneShape::Cuboid { size } => local.min(size.abs() / 2.0).max(size.abs() / -2.0),
        };
        let distance = world_matrix.transform_vector3(local - closest).length();
        bounded(1.0 - distance / self.fade_distance.max(1e-6), 0.0, 1.0)
    }

    fn get_volume(&self, world_matrix: Affine3A) -> f32 {
        let local_volume = match self.shape {
            ZoneShape::Sphere { radius } => 4.0 / 3.0 * std::f32::consts::PI * radius.powi(3),
            ZoneShape::Cuboid { size } => size.element_product(),
        };
        (local_volume * world_matrix.matrix3.determinant()).abs()
    }
}

struct ActiveZone {
    volume: f32,
    weight: f32,
    zone: ReverbZone,
}

/// Blends the zones around the listener.
#[derive(Default)]
pub(crate) struct ReverbZones {
    active_zones: Vec<ActiveZone>,
}

impl ReverbZones {
    /// Returns the reverb's amount and decay time at `position`, or `None` if it is dry.
    pub fn blend_zones(&mut self, scene: &Scene, position: Vec3) -> Option<(f32, f32)> {
        self.active_zones.clear();
        for (entity, &zone) in scene.query::<(Entity, &ReverbZone)>() {
            let world_matrix = scene.drawn_matrix(entity).unwrap_or_default();
            let weight = zone.get_weight(world_matrix, position);
            if weight > 0.0 {
                self.active_zones.push(ActiveZone {
                    volume: zone.get_volume(world_matrix),
                    weight,
                    zone,
                });
            }
        }
        (self.active_zones).sort_unstable_by(|a, b| b.volume.total_cmp(&a.volume));

        // Decay times are weighted by amount, so that a zone keeps its own while it fades out.
        let (mut amount, mut weighted_decay) = (0.0, 0.0);
        for ActiveZone { weight, zone, .. } in &self.active_zones {
            let zone_amount = weight * bounded(zone.amount, 0.0, 1.0);
            amount = amount * (1.0 - weight) + zone_amount;
            weighted_decay =
                weighted_decay * (1.0 - weight) + zone_amount * bounded(zone.decay, 0.0, 1e3);
        }
        (amount > 0.0).then(|| (amount, weighted_decay / amount))
    }
}
