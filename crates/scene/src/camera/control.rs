//! Steering cameras, and keeping them with their targets.

use std::f32::consts::TAU;

use camshaft_math::{Quat, Ray, Transform, Vec2, Vec3};

use super::rig::limit;
use crate::{Camera, Entity, Rig, Scene, error::Result};

/// What one notch of zoom multiplies a distance or a speed by.
const NOTCH: f32 = 1.15;

/// What the player asks of a camera in one frame.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct CameraControl {
    /// Radians to turn the view by: right, then up.
    pub look: Vec2,
    /// Notches of a wheel. Positive ones bring a third-person camera nearer, and speed a free one up.
    pub zoom: f32,
    /// Seconds to fly a free camera for: to its right, straight up and forwards.
    pub fly: Vec3,
}

impl Scene {
    /// Turns, zooms or flies a camera, as far as its rig allows.
    /// The game loop calls it for the main camera, if that [takes input](Camera::takes_input).
    pub fn steer_camera(&mut self, camera: Entity, control: CameraControl) -> Result {
        let CameraControl { look, zoom, fly } = control;
        let (Camera { rig, .. }, transform) =
            self.query_one::<(&mut Camera, &mut Transform)>(camera)?;
        if !(look.is_finite() && zoom.is_finite() && fly.is_finite()) {
            return Ok(());
        }
        match rig {
            Rig::Fixed => {}
            Rig::FirstPerson(rig) => {
                rig.pitch = limit(rig.pitch + look.y, rig.pitch_limits);
                let body = rig.body;
                if !rig.turns_body {
                    rig.yaw = (rig.yaw - look.x) % TAU;
                } else if look.x != 0.0
                    && let Ok(body) = self.transform_mut(body)
                {
                    body.rotate_local(Quat::from_rotation_y(-look.x));
                }
            }
            Rig::ThirdPerson(rig) => {
                rig.yaw = (rig.yaw - look.x) % TAU;
                rig.pitch = limit(rig.pitch + look.y, rig.pitch_limits);
                if zoom != 0.0 {
                    rig.distance = limit(rig.distance / NOTCH.powf(zoom), rig.distance_limits);
                }
            }
            Rig::Free(rig) => {
                rig.speed = limit(rig.speed * NOTCH.powf(zoom), [1e-3, 1e6]);
                rig.fly(transform, control);
            }
        }
        Ok(())
    }

    /// Moves each camera that follows an object. The game loop calls it once a frame, before drawing.
    ///
    /// `obstacle` gets a ray from a third-person camera's target towards the camera, the distance wanted
    /// and the target. It gives the distance that is free, if that is less.
    #[doc(hidden)]
    pub fn move_cameras(
        &mut self,
        delta: f32,
        mut obstacle: impl FnMut(Ray, f32, Entity) -> Option<f32>,
    ) {
        let mut slots = std::mem::take(&mut self.tree.scratch);
        slots.extend(self.storage.values::<Camera>().slots().iter());
        for slot in slots.drain(..) {
            // A camera whose target is gone stays where it is.
            let _ = self.follow(self.storage.entity(slot), delta, &mut obstacle);
        }
        self.tree.scratch = slots;
    }

    fn follow(
        &mut self,
        camera: Entity,
        delta: f32,
        obstacle: &mut impl FnMut(Ray, f32, Entity) -> Option<f32>,
    ) -> Result {
        // A camera that was assigned through a `&mut` has not been placed yet.
        if let Some(start) = self.get::<Camera>(camera)?.start {
            self.get_mut::<Camera>(camera)?.start = None;
            *self.transform_mut(camera)? = start;
        }
        let mut placed = match self.get::<Camera>(camera)?.rig {
            Rig::Fixed | Rig::Free(_) => return Ok(()),
            Rig::FirstPerson(rig) => rig.place(self.drawn_matrix(rig.body)?),
            Rig::ThirdPerson(mut rig) => {
                let placed = rig.place(self.drawn_matrix(rig.target)?, delta, obstacle);
                self.get_mut::<Camera>(camera)?.rig = rig.into();
                placed
            }
        };
        if let Some(parent) = self.parent(camera) {
            placed = Transform::from_matrix(self.drawn_matrix(parent)?.inverse() * placed.matrix());
        }
        *self.transform_mut(camera)? = placed;
        Ok(())
    }

    pub(crate) fn snap_cameras_to(&mut self, target: Entity) {
        for camera in self.query_mut::<&mut Camera>() {
            if let Rig::ThirdPerson(rig) = &mut camera.rig
                && rig.target == target
            {
                rig.snap();
            }
        }
    }
}
