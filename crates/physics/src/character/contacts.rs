//! What a character does to the things that it touches: contact events, pushes and weight.

use camshaft_math::Vec3;
use rapier3d::{dynamics::RigidBodyHandle, pipeline::PhysicsWorld};

use super::{
    Character, WallContact,
    controller::{Controller, Hit},
    ground::Ground,
};
use crate::{Contact, body::compute_effective_mass, collider::Tag, contacts::Contacts};

/// Walls within this distance of a character's skin touch it, in metres.
const WALL_DISTANCE: f64 = 0.01;
/// The rate at which a character transfers its momentum to a body that it pushes, per second.
const PUSH_RATE: f32 = 60.0;
/// A character weighs on a dynamic body with at most this multiple of the body's mass. The solver
/// cannot support much more.
const MAX_LOAD_RATIO: f32 = 3.0;

/// An impulse that is applied after all characters have moved.
pub struct Impulse {
    body: RigidBodyHandle,
    impulse: Vec3,
    point: Vec3,
    wakes: bool,
}

impl Impulse {
    pub fn apply(self, world: &mut PhysicsWorld) {
        if self.wakes || !world.bodies[self.body].is_sleeping() {
            world.bodies[self.body].apply_impulse_at_point(self.impulse, self.point, self.wakes);
        }
    }
}

/// Adds the impulses on the dynamic bodies that the character walked into or stands on.
pub fn collect_impulses(
    impulses: &mut Vec<Impulse>,
    controller: &Controller,
    character: &Character,
    (ground, has_moved): (Option<Ground>, bool),
    world: &PhysicsWorld,
) {
    let delta = world.integration_parameters.dt;
    let get_dynamic_body = |hit: &Hit| {
        let obstacle = &controller.obstacles[hit.obstacle_index];
        let handle = world.colliders[obstacle.collider].parent();
        let handle = handle.filter(|_| obstacle.body_type.is_dynamic())?;
        Some((handle, &world.bodies[handle]))
    };
    let velocity = character.walk.with_y(0.0) + character.momentum + character.platform_velocity;
    let first_index = impulses.len();
    for hit in controller.wall_hits.iter() {
        let Some((handle, body)) = get_dynamic_body(hit) else {
            continue;
        };
        let direction = -hit.normal.with_y(0.0).normalize_or_zero().as_vec3();
        // Pushing at the height of the centre of mass slides a crate and does not tip it.
        let point = hit.point.as_vec3().with_y(body.center_of_mass().y);
        let speed = (velocity - body.velocity_at_point(point)).dot(direction);
        if speed > 0.0
            && impulses[first_index..]
                .iter()
                .all(|push| push.body != handle)
        {
            let body_mass = compute_effective_mass(body, point, direction);
            let mass = body_mass.min(character.mass * PUSH_RATE * delta);
            impulses.push(Impulse {
                body: handle,
                impulse: direction * speed * mass,
                point,
                wakes: true,
            });
        }
    }
    if let Some(Ground { contact, .. }) = ground
        && let Some((handle, body)) = get_dynamic_body(&contact)
    {
        let mass = character.mass.min(MAX_LOAD_RATIO * body.mass());
        impulses.push(Impulse {
            body: handle,
            impulse: world.gravity * mass * delta,
            point: contact.point.as_vec3(),
            wakes: has_moved,
        });
    }
}

/// The walls and ceilings that one character touches. Rapier reports those that are dynamic.
#[derive(Default)]
pub struct TouchedSurfaces {
    current: Vec<Contact>,
    previous: Vec<Contact>,
}

impl TouchedSurfaces {
    /// Reports the contacts that began or ended, and returns the wall that most opposes `velocity`.
    pub fn update(
        &mut self,
        controller: &Controller,
        (own, velocity): (Tag, Vec3),
        ground: Option<Ground>,
        world: &PhysicsWorld,
        contacts: &mut Contacts,
    ) -> Option<WallContact> {
        std::mem::swap(&mut self.current, &mut self.previous);
        self.current.clear();
        let step_top = ground.map_or(f64::MIN, |ground| ground.height + controller.step_height);
        let hits = controller
            .find_contacts(WALL_DISTANCE, |obstacle| {
                obstacle.shape.get_bounds()[1].y > step_top + 0.005
            })
            .filter(|hit| !controller.is_walkable(hit.normal));
        let mut wall: Option<WallContact> = None;
        for hit in hits {
            let obstacle = &controller.obstacles[hit.obstacle_index];
            // The edge of a step, or of the ledge that it stands on.
            if ground.is_some() && controller.classify_ground(hit, None).is_some() {
                continue;
            }
            let other = Tag::of(&world.colliders[obstacle.collider]);
            let (point, normal) = (hit.point.as_vec3(), hit.normal.as_vec3());
            if normal.y > -0.7 && wall.is_none_or(|wall| (normal - wall.normal).dot(velocity) < 0.0)
            {
                wall = Some(WallContact {
                    entity: other.object,
                    point,
                    normal,
                });
            }
            let contact = Contact {
                point,
                normal: -normal,
                speed: (-velocity.dot(normal)).max(0.0),
                ..Contact::new(true, [own, other], false)
            };
            if !obstacle.body_type.is_dynamic() && !contains_pair(&self.current, &contact) {
                self.current.push(contact);
            }
        }
        for contact in &self.current {
            if !contains_pair(&self.previous, contact) {
                contacts.push_counted(*contact);
            }
        }
        for contact in &self.previous {
            if !contains_pair(&self.current, contact) {
                contacts.push_counted(contact.to_ended());
            }
        }
        wall
    }

    /// Ends all contacts.
    pub fn clear(&mut self, contacts: &mut Contacts) {
        for contact in self.current.drain(..) {
            contacts.push_counted(contact.to_ended());
        }
    }
}

fn contains_pair(contacts: &[Contact], contact: &Contact) -> bool {
    contacts
        .iter()
        .any(|other| other.colliders == contact.colliders)
}
