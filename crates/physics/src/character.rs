mod contacts;
mod controller;
mod ground;
mod motion;
mod obstacles;
mod system;

use camshaft_math::Vec3;
use camshaft_scene::Entity;
use serde::{Deserialize, Serialize};

pub(crate) use system::{Characters, StepContext};

/// A kinematic character controller: walks its object up steps and slopes, along walls and on moving
/// platforms.
///
/// The object gets a kinematic [`Body`](crate::Body) and, unless it has a [`Collider`](crate::Collider),
/// a capsule 1.8 m tall and 0.7 m wide that stands on its origin. Up is +Y. Turning it is up to the game.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Character {
    /// The velocity that it tries to walk at, in metres a second. Y is ignored. On a slope, this is its
    /// speed along the surface.
    pub walk: Vec3,
    /// Its vertical velocity in the air. Gravity and landing change it.
    pub rise: f32,
    /// Whether it should crouch. It stands up again only where it has headroom.
    pub crouch: bool,
    /// The highest step that it walks up or down without a jump or a fall.
    pub step_height: f32,
    /// The steepest slope that it can stand on, in radians. It slides down steeper ones.
    pub max_slope: f32,
    /// In kilograms: how hard it pushes dynamic bodies, and how much it weighs on them.
    pub mass: f32,
    /// The height of its collider while it crouches, as a fraction of the standing height.
    pub crouch_height_ratio: f32,
    /// For how many seconds after it walks off a ledge it can still [jump](Self::jump).
    pub coyote_time: f32,
    /// For how many seconds a [jump](Self::jump) that was requested in the air waits for a landing.
    pub jump_buffer_time: f32,
    ground: Option<Entity>,
    is_crouching: bool,
    /// The velocity of the ground under it.
    platform_velocity: Vec3,
    /// The horizontal velocity that it keeps in the air from the platform that it left.
    momentum: Vec3,
    remaining_coyote_time: f32,
    remaining_buffer_time: f32,
    buffered_jump_speed: f32,
    #[serde(skip)]
    is_jump_pending: bool,
    #[serde(skip)]
    has_jumped: bool,
    #[serde(skip)]
    ground_normal: Option<Vec3>,
    #[serde(skip)]
    wall: Option<WallContact>,
}

/// A surface that a [`Character`] touches, and that is too steep to stand on and too high to step over.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct WallContact {
    /// The object that holds its `Body`, or its `Collider` if it has no body.
    pub entity: Entity,
    /// In world space.
    pub point: Vec3,
    /// The unit vector from the wall towards the character.
    pub normal: Vec3,
}

impl Default for Character {
    fn default() -> Self {
        Self {
            walk: Vec3::ZERO,
            rise: 0.0,
            crouch: false,
            step_height: 0.35,
            max_slope: 46_f32.to_radians(),
            mass: 75.0,
            crouch_height_ratio: 0.6,
            coyote_time: 0.1,
            jump_buffer_time: 0.1,
            ground: None,
            is_crouching: false,
            platform_velocity: Vec3::ZERO,
            momentum: Vec3::ZERO,
            remaining_coyote_time: 0.0,
            remaining_buffer_time: 0.0,
            buffered_jump_speed: 0.0,
            is_jump_pending: false,
            has_jumped: false,
            ground_normal: None,
            wall: None,
        }
    }
}

impl Character {
    /// What it stands on, if anything.
    pub fn ground(&self) -> Option<Entity> {
        self.ground
    }

    /// The normal of the surface that it stands on, if any.
    pub fn ground_normal(&self) -> Option<Vec3> {
        self.ground.and(self.ground_normal)
    }

    /// Whether it stands on anything.
    pub fn is_grounded(&self) -> bool {
        self.ground.is_some()
    }

    /// The wall that it touches. Of several, the one that most opposes [`walk`](Self::walk).
    pub fn wall(&self) -> Option<WallContact> {
        self.wall
    }

    /// Whether its collider is crouched. This stays true under a low ceiling after
    /// [`crouch`](Self::crouch) is cleared.
    pub fn is_crouching(&self) -> bool {
        self.is_crouching
    }

    /// Whether a [jump](Self::jump), immediate or buffered, began in the last step.
    pub fn has_jumped(&self) -> bool {
        self.has_jumped
    }

    /// Jumps at `speed` metres a second and returns true, if it is on the ground or within
    /// [`coyote_time`](Self::coyote_time) of it. Otherwise returns false, and jumps if it lands within
    /// [`jump_buffer_time`](Self::jump_buffer_time).
    pub fn jump(&mut self, speed: f32) -> bool {
        let can_jump = self.ground.take().is_some() || self.remaining_coyote_time > 0.0;
        if can_jump {
            (self.rise, self.is_jump_pending) = (speed, true);
            (self.remaining_coyote_time, self.remaining_buffer_time) = (0.0, 0.0);
        } else {
            (self.buffered_jump_speed, self.remaining_buffer_time) = (speed, self.jump_buffer_time);
        }
        can_jump
    }

    /// Returns the factor by which its collider's height is multiplied.
    pub(crate) fn get_height_ratio(&self) -> f32 {
        match self.is_crouching && self.crouch_height_ratio > 0.0 {
            true => self.crouch_height_ratio.min(1.0),
            false => 1.0,
        }
    }

    /// Starts a buffered jump, and counts down the timers.
    fn begin_step(&mut self, delta: f32) {
        if self.is_grounded() && self.remaining_buffer_time > 0.0 {
            self.jump(self.buffered_jump_speed);
        }
        self.has_jumped = std::mem::take(&mut self.is_jump_pending);
        if self.rise > 0.0 && self.ground.take().is_some() {
            self.remaining_coyote_time = 0.0;
        }

        for timer in [
            &mut self.remaining_coyote_time,
            &mut self.remaining_buffer_time,
        ] {
            *timer = (*timer - delta).max(0.0);
        }
    }

    /// Keeps the velocity of the platform that carried it in the step in which it left the ground.
    fn inherit_platform_velocity(&mut self) {
        let velocity = std::mem::take(&mut self.platform_velocity);
        self.rise += velocity.y;
        self.momentum += velocity.with_y(0.0);
    }

    /// Forgets the ground and the motion that it gave.
    fn clear_ground(&mut self) {
        (self.ground, self.remaining_coyote_time) = (None, 0.0);
        (self.platform_velocity, self.momentum) = (Vec3::ZERO, Vec3::ZERO);
    }
}
