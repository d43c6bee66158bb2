mod presets;
mod simulate;

use std::ops::Range;

use camshaft_assets::{Handle, Image};
use camshaft_math::{Color, Vec3};
use serde::{Deserialize, Serialize};

pub use simulate::Swarm;

use crate::{Entity, Scene};

/// A component that throws particles from its object. Once thrown, they live in the world.
///
/// A list "over life" holds values at even steps from birth to death, which are blended in between.
/// A particle picks its own value from each range.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Emitter {
    /// Particles a second.
    pub rate: f32,
    /// Batches that are thrown at set times.
    pub bursts: Vec<Burst>,
    /// In seconds.
    pub lifetime: Range<f32>,
    /// Particles start anywhere within this distance of the object.
    pub radius: f32,
    /// The way that they are thrown, in the object's space.
    pub direction: Vec3,
    /// The widest angle from `direction`. With pi, they go all ways.
    pub spread: f32,
    /// In metres a second.
    pub speed: Range<f32>,
    /// How much of the object's own velocity they take with them.
    pub inherit_velocity: f32,
    /// Gravity, lift or wind, in the world, in metres a second squared.
    pub acceleration: Vec3,
    /// How quickly they slow: to about a third in `1 / drag` seconds.
    pub drag: f32,
    /// Multiplies the velocity, over life.
    pub speed_over_life: Vec<f32>,
    /// The width in metres, over life.
    pub size: Vec<f32>,
    /// How much smaller than `size` a particle may be, from 0 to 1.
    pub size_variation: f32,
    /// The colour and opacity, over life.
    pub color: Vec<Color>,
    /// Multiplies the colour. Above 1, glowing particles bloom.
    pub brightness: f32,
    /// In radians a second.
    pub spin: Range<f32>,
    /// The picture on each particle, or `None` for a soft disc.
    pub image: Option<Handle<Image>>,
    /// Whether particles add their own light, rather than being lit.
    pub glows: bool,
    /// No more are thrown while this many live.
    pub limit: u32,
    /// Fixes the random numbers. With `None` they follow the object's id, so runs still repeat.
    pub seed: Option<u64>,
    /// Whether the object is despawned once the emitter [is finished](Self::is_finished).
    pub despawns: bool,
    /// The live particles. Only the scene looks inside.
    #[doc(hidden)]
    pub swarm: Swarm,
}

/// A batch of particles that an [`Emitter`] throws at a set time.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Burst {
    /// Seconds after the emitter starts.
    pub time: f32,
    /// How many particles.
    pub count: u32,
    /// Seconds between repeats, or `None` for just the one.
    pub every: Option<f32>,
}

impl Emitter {
    /// The same emitter with another steady rate.
    pub fn with_rate(self, rate: f32) -> Self {
        Self { rate, ..self }
    }

    /// The same emitter with another colour, keeping its opacity over life.
    pub fn with_color(mut self, color: Color) -> Self {
        for key in &mut self.color {
            *key = color.with_alpha(color.a * key.a);
        }
        self
    }

    /// The same emitter as a single puff: it throws `count` particles, then despawns its object.
    pub fn once(mut self, count: u32) -> Self {
        (self.rate, self.despawns) = (0.0, true);
        self.bursts.clear();
        self.burst(count);
        self
    }

    /// Throws `count` more particles in this frame.
    pub fn burst(&mut self, count: u32) {
        self.swarm.queued = self.swarm.queued.saturating_add(count);
    }

    /// How many particles are alive.
    pub fn particle_count(&self) -> usize {
        self.swarm.len()
    }

    /// Whether no particle is alive, and none is due.
    pub fn is_finished(&self) -> bool {
        let due = |burst: &Burst| burst.every.is_some() || f64::from(burst.time) >= self.swarm.age;
        self.rate <= 0.0
            && self.swarm.queued == 0
            && self.particle_count() == 0
            && !self.bursts.iter().any(due)
    }
}

impl Scene {
    pub(crate) fn move_particles(&mut self, delta: f32) {
        let mut emitters = self.storage.swap_values::<Emitter>(Default::default());
        for (slot, emitter) in emitters.iter_mut() {
            emitter.swarm.source = self.placement().drawn(slot);
        }
        self.storage.swap_values(emitters);
        self.par_query::<(Entity, &mut Emitter)>(|(entity, emitter)| {
            emitter.advance(entity, delta)
        });
        self.retain::<&Emitter>(|emitter| !(emitter.despawns && emitter.is_finished()));
    }
}
