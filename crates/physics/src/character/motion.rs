//! Integrates one character for one step: walking, jumping, gravity and landing.

use camshaft_math::DVec3;

use super::{
    Character,
    controller::{Controller, Hit},
    ground::Ground,
};

/// The longest horizontal motion between two ground tests, in metres. It makes the result on stairs
/// independent of the speed and of the timestep.
const MAX_SUBSTEP_LENGTH: f32 = 0.15;
const MAX_SUBSTEP_COUNT: f32 = 32.0;
/// A falling character lands on ground that is this close, in metres.
const LANDING_DISTANCE: f64 = 0.004;
/// The same for a character that has just been spawned or teleported.
const PLACEMENT_DISTANCE: f64 = 0.06;

/// The circumstances of one step.
pub struct MotionInput {
    pub delta: f32,
    /// The vertical acceleration.
    pub gravity: f32,
    /// The normal of the ground in the last step, and its height relative to the shape's position.
    pub previous_ground: Option<(DVec3, f64)>,
    /// If false, a character with no ground stays where it is.
    pub can_fall: bool,
    /// Whether the game has just spawned or teleported the character.
    pub is_placed: bool,
}

/// Moves the shape of `controller`, updates `character.rise`, and returns the ground.
pub fn integrate_motion(
    controller: &mut Controller,
    character: &mut Character,
    input: &MotionInput,
) -> Option<Ground> {
    let mut ground = match input.previous_ground {
        _ if character.rise > 0.0 => None,
        Some((normal, height)) => Some(Ground {
            normal,
            height: controller.shape.position.y + height,
            // `walk` reads only the two fields above, and finds a new contact.
            contact: Hit::default(),
        }),
        None if input.is_placed => controller.snap_to_ground(PLACEMENT_DISTANCE, None),
        None => None,
    };
    let walk = character.walk.with_y(0.0);
    let distance = (walk + character.momentum).length() * input.delta;
    let substep_count = (distance / MAX_SUBSTEP_LENGTH)
        .ceil()
        .clamp(1.0, MAX_SUBSTEP_COUNT);
    let delta = input.delta / substep_count;
    for _ in 0..substep_count as u32 {
        if let Some(current) = ground {
            character.rise = 0.0;
            ground = controller.walk(current, (walk * delta).as_dvec3());
        } else if input.can_fall {
            ground = move_airborne(controller, character, input, delta);
        }
    }
    if ground.is_some() {
        character.rise = 0.0;
    }
    ground
}

fn move_airborne(
    controller: &mut Controller,
    character: &mut Character,
    input: &MotionInput,
    delta: f32,
) -> Option<Ground> {
    let height_change = f64::from((character.rise + input.gravity * delta / 2.0) * delta);
    character.rise += input.gravity * delta;
    if height_change > 0.0 && controller.rise(height_change) {
        character.rise = character.rise.min(0.0);
    }
    let first_wall_index = controller.wall_hits.len();
    let velocity = (character.walk + character.momentum).with_y(0.0);
    controller.move_in_air((velocity * delta).as_dvec3());
    for hit in &controller.wall_hits[first_wall_index..] {
        let normal = hit.normal.with_y(0.0).normalize_or_zero().as_vec3();
        character.momentum -= normal * character.momentum.dot(normal).min(0.0);
    }
    if height_change > 0.0 {
        return None;
    }
    (controller.fall(-height_change)).or_else(|| controller.snap_to_ground(LANDING_DISTANCE, None))
}
