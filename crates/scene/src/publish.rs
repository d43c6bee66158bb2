//! Turns what changed in a scene into a frame's [`Changes`].

mod looks;
mod matrices;
mod poses;
mod views;

use std::ops::Range;

use bytemuck::Zeroable;
use camshaft_math::{Transform, Vec3};

use self::{looks::Looks, poses::Poses};
use crate::{
    Emitter, Light, Scene,
    changes::{Changes, Particle, ParticleGroup, PlacedLight, SHADER_TIME_PERIOD},
    storage::{Bits, Cursor},
};

/// About how many matrices make a piece of work that is worth another thread.
const CHUNK: usize = 4096;

/// What the renderer has been told.
#[derive(Default)]
pub struct Publisher {
    started: bool,
    cursor: Cursor,
    looks: Looks,
    poses: Poses,
    /// Each drawn emitter, and its run of particles.
    emitters: Vec<(u32, Range<u32>)>,
    /// The slots whose drawn matrix has changed.
    moved: Bits,
    stack: Vec<u32>,
    view_order: Vec<(bool, i32, u32)>,
}

impl Publisher {
    /// Notes that what a slot inherits may have changed.
    #[inline]
    pub fn restyle(&mut self, slot: u32) {
        self.looks.stale.insert(slot);
    }

    /// Notes that the renderer must drop all that it knows of a slot.
    #[inline]
    pub fn forget(&mut self, slot: u32) {
        self.looks.forget(slot);
        self.poses.forget(slot);
    }
}

impl Scene {
    /// Fills `changes` with what the renderer needs for this frame. The game loop calls it.
    #[doc(hidden)]
    pub fn take_changes(&mut self, changes: &mut Changes) {
        self.refresh_models();
        let mut publisher = std::mem::take(&mut self.publisher);
        changes.reset = !std::mem::replace(&mut publisher.started, true);
        publisher.publish(self, changes);
        self.publisher = publisher;
        self.storage.steps.settled.clear();
        self.debug.end_frame(&mut changes.lines);
        changes.environment.clone_from(&self.environment);
        changes.time = (self.time % SHADER_TIME_PERIOD) as f32;
    }

    /// Makes the next frame send everything to the renderer, as if that had not been following.
    pub fn resend_all(&mut self) {
        self.publisher = Publisher::default();
    }
}

impl Publisher {
    fn publish(&mut self, scene: &Scene, changes: &mut Changes) {
        let storage = &scene.storage;
        storage.read_log::<Transform>(&self.cursor, &mut self.moved);
        self.moved.union(&storage.steps.blending);
        self.moved.union(&storage.steps.settled);
        scene.tree.spread(&mut self.moved, &mut self.stack);

        self.publish_views(scene, changes);
        self.find_stale_poses(scene);
        self.publish_looks(scene, changes);
        self.publish_poses(scene, changes);
        self.publish_particles(scene, changes);
        self.publish_matrices(scene.placement(), &mut changes.moved);
        self.publish_lights(scene, &mut changes.lights);
        self.moved.clear();
    }

    fn publish_particles(&mut self, scene: &Scene, changes: &mut Changes) {
        let emitters = scene.storage.values::<Emitter>();
        self.emitters.clear();
        changes.particle_groups.clear();
        let mut count = 0;
        for (slot, emitter) in emitters.iter() {
            if let Some(center) = emitter
                .center()
                .filter(|_| !self.looks.hidden.contains(slot))
            {
                let particles = count..count + emitter.particle_count() as u32;
                count = particles.end;
                self.emitters.push((slot, particles.clone()));
                changes.particle_groups.push(ParticleGroup {
                    particles,
                    center,
                    image: emitter.image.clone(),
                    glows: emitter.glows,
                });
            }
        }
        changes.particles.resize(count as usize, Particle::zeroed());
        fill_runs(
            &mut self.emitters,
            &mut changes.particles,
            CHUNK,
            &|(_, run)| run.clone(),
            &|(slot, _), out| {
                if let Some(emitter) = emitters.get(*slot) {
                    emitter.write_particles(out);
                }
            },
        );
    }

    fn publish_lights(&self, scene: &Scene, lights: &mut Vec<PlacedLight>) {
        lights.clear();
        for (slot, &light) in scene.storage.values::<Light>().iter() {
            if !self.looks.hidden.contains(slot) {
                let world = scene.placement().drawn(slot);
                lights.push(PlacedLight {
                    id: slot,
                    light,
                    position: world.translation.into(),
                    direction: Vec3::from(-world.z_axis).normalize_or(Vec3::NEG_Z),
                });
            }
        }
    }
}

/// Lets each item fill its run of `out`, on several threads once `out` is longer than `piece`.
/// The runs follow one another and cover `out`.
fn fill_runs<I: Send, T: Send>(
    items: &mut [I],
    out: &mut [T],
    piece: usize,
    run: &(impl Fn(&I) -> Range<u32> + Sync),
    fill: &(impl Fn(&mut I, &mut [T]) + Sync),
) {
    let first = items.first().map_or(0, |item| run(item).start);
    if out.len() > piece && items.len() > 1 {
        let (low, high) = items.split_at_mut(items.len() / 2);
        let (low_out, high_out) = out.split_at_mut((run(&high[0]).start - first) as usize);
        rayon::join(
            || fill_runs(low, low_out, piece, run, fill),
            || fill_runs(high, high_out, piece, run, fill),
        );
        return;
    }
    for item in items {
        let Range { start, end } = run(item);
        fill(
            item,
            &mut out[(start - first) as usize..(end - first) as usize],
        );
    }
}
