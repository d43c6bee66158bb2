use std::{
    f32::consts::TAU,
    ops::{Add, Mul, Range},
};

use camshaft_math::{Affine3A, Vec3, Vec3A, Vec4};
use fastrand::Rng;
use serde::{Deserialize, Serialize};
use smallvec::SmallVec;

use super::{Burst, Emitter};
use crate::{Entity, changes::Particle};

/// The state of an [`Emitter`]. Its clock is serialised, but not its particles.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
pub struct Swarm {
    pub(super) age: f64,
    pub(super) queued: u32,
    /// The fraction of a particle that the rate has built up.
    owed: f32,
    #[serde(skip)]
    pub(super) source: Affine3A,
    #[serde(skip)]
    last_position: Option<Vec3A>,
    #[serde(skip)]
    random: Option<Rng>,
    /// Oldest first, so that blended particles keep their order.
    #[serde(skip)]
    specks: Vec<Speck>,
}

#[derive(Clone, Copy, Debug)]
struct Speck {
    position: Vec3A,
    velocity: Vec3A,
    /// From 0 at birth to 1 at death.
    life: f32,
    life_per_second: f32,
    scale: f32,
    angle: f32,
    spin: f32,
}

/// What a span of time does to a particle under drag and acceleration. It is exact, so that the frame
/// rate does not change the path.
struct Flight {
    seconds: f32,
    velocity_kept: f32,
    velocity_gained: Vec3A,
    coasting_seconds: f32,
    fall: Vec3A,
}

impl Flight {
    fn new(emitter: &Emitter, seconds: f32) -> Self {
        let (drag, time) = (f64::from(emitter.drag), f64::from(seconds));
        let (coasting, falling) = if drag > 1e-4 {
            let coasting = -(-drag * time).exp_m1() / drag;
            (coasting, (time - coasting) / drag)
        } else {
            (time, time * time / 2.0)
        };
        let acceleration = Vec3A::from(emitter.acceleration);
        Self {
            seconds,
            velocity_kept: (1.0 - drag.max(0.0) * coasting) as f32,
            velocity_gained: acceleration * coasting as f32,
            coasting_seconds: coasting as f32,
            fall: acceleration * falling as f32,
        }
    }

    /// Moves a particle on, and tells whether it still lives.
    #[inline]
    fn carry(&self, speck: &mut Speck, speeds: &[f32]) -> bool {
        let aged = speck.life_per_second * self.seconds;
        let pace = over_life(speeds, speck.life + aged / 2.0).unwrap_or(1.0);
        speck.position += (speck.velocity * self.coasting_seconds + self.fall) * pace;
        speck.velocity = speck.velocity * self.velocity_kept + self.velocity_gained;
        speck.angle += speck.spin * self.seconds;
        speck.life += aged;
        speck.life < 1.0
    }
}

#[inline]
fn over_life<T>(keys: &[T], life: f32) -> Option<T>
where
    T: Copy + Add<Output = T> + Mul<f32, Output = T>,
{
    let place = life * (keys.len() as i32 - 1) as f32;
    let key = place as i32;
    match keys.get(key as usize..) {
        Some(&[from, to, ..]) => {
            Some(from * (1.0 - (place - key as f32)) + to * (place - key as f32))
        }
        _ => keys.last().copied(),
    }
}

impl Burst {
    /// How many particles it throws before a time.
    fn thrown_by(&self, time: f64) -> f64 {
        let since = time - f64::from(self.time);
        let batches = match self.every {
            _ if since <= 0.0 => 0.0,
            Some(every) if every > 0.0 => (since / f64::from(every)).ceil(),
            _ => 1.0,
        };
        batches * f64::from(self.count)
    }
}

impl Swarm {
    pub(super) fn len(&self) -> usize {
        self.specks.len()
    }

    /// Makes the next frame start where the object is then, with no trail from where it was.
    pub(crate) fn jump(&mut self) {
        self.last_position = None;
    }

    /// Subtracts `offset` from every stored world position.
    pub(crate) fn shift_origin(&mut self, offset: Vec3) {
        let particle_positions = self.specks.iter_mut().map(|speck| &mut speck.position);
        for position in particle_positions.chain(&mut self.last_position) {
            *position -= Vec3A::from(offset);
        }
    }
}

impl Emitter {
    pub(super) fn advance(&mut self, entity: Entity, delta: f32) {
        if delta <= 0.0 {
            return;
        }
        let flight = Flight::new(self, delta);
        let swarm = &mut self.swarm;
        (swarm.specks).retain_mut(|speck| flight.carry(speck, &self.speed_over_life));

        let position = swarm.source.translation;
        let velocity =
            (position - swarm.last_position.replace(position).unwrap_or(position)) / delta;
        let (before, now) = (swarm.age, swarm.age + f64::from(delta));
        let timed =
            (self.bursts.iter()).map(|burst| burst.thrown_by(now) - burst.thrown_by(before));
        let burst = std::mem::take(&mut swarm.queued).saturating_add(timed.sum::<f64>() as u32);
        let owed = (swarm.owed + self.rate.max(0.0) * delta).min(u32::MAX as f32);
        (swarm.age, swarm.owed) = (now, owed.fract());

        let seed = self.seed.unwrap_or(entity.get_seed());
        let mut random = swarm.random.take().unwrap_or_else(|| Rng::with_seed(seed));
        let room = self.limit.saturating_sub(swarm.specks.len() as u32);
        let burst = burst.min(room);
        // The steady ones were due at even times within the frame, so a fast object leaves no clumps.
        let rate = self.rate;
        let steady = (0..(owed as u32).min(room - burst)).rev();
        let ages = steady.map(|newer| ((owed.fract() + newer as f32) / rate).min(delta));
        for age in ages.chain((0..burst).map(|_| 0.0)) {
            let mut speck = self.throw(&mut random, position - velocity * age, velocity);
            if Flight::new(self, age).carry(&mut speck, &self.speed_over_life) {
                self.swarm.specks.push(speck);
            }
        }
        self.swarm.random = Some(random);
    }

    fn throw(&self, random: &mut Rng, origin: Vec3A, source_velocity: Vec3A) -> Speck {
        let axis = self.swarm.source.transform_vector3(self.direction);
        let direction = within_cone(random, axis.normalize_or(Vec3::Y), self.spread.cos());
        let offset = within_cone(random, Vec3::Y, -1.0) * self.radius * random.f32().cbrt();
        let mut pick = |range: &Range<f32>| range.start + (range.end - range.start) * random.f32();
        Speck {
            position: origin + offset,
            velocity: direction * pick(&self.speed) + source_velocity * self.inherit_velocity,
            life: 0.0,
            life_per_second: pick(&self.lifetime).max(1e-6).recip(),
            scale: pick(&(1.0 - self.size_variation..1.0)),
            angle: if self.spin == (0.0..0.0) {
                0.0
            } else {
                pick(&(0.0..TAU))
            },
            spin: pick(&self.spin),
        }
    }

    pub(crate) fn write_particles(&self, out: &mut [Particle]) {
        let gain = Vec3::splat(self.brightness).extend(1.0);
        let colors: SmallVec<Vec4, 16> = self
            .color
            .iter()
            .map(|key| key.to_linear() * gain)
            .collect();
        for (particle, speck) in out.iter_mut().zip(&self.swarm.specks) {
            *particle = Particle {
                position: speck.position.into(),
                size: over_life(&self.size, speck.life).unwrap_or(1.0) * speck.scale,
                color: over_life(&colors, speck.life).unwrap_or(gain).into(),
                angle: speck.angle,
            };
        }
    }

    /// Where the middle-aged particles are.
    pub(crate) fn center(&self) -> Option<Vec3> {
        Some(self.swarm.specks.get(self.swarm.len() / 2)?.position.into())
    }
}

/// An evenly spread unit vector whose angle from `axis` has a cosine of at least `lowest`.
fn within_cone(random: &mut Rng, axis: Vec3, lowest: f32) -> Vec3A {
    let along = 1.0 - (1.0 - lowest) * random.f32();
    let (sin, cos) = (TAU * random.f32()).sin_cos();
    let (u, v) = axis.any_orthonormal_pair();
    (axis * along + (u * cos + v * sin) * (1.0 - along * along).max(0.0).sqrt()).into()
}
