//! Steps the `Agent` components of a scene, and keeps each at the same position as its object.

use camshaft_ai::{Agent, Crowd, NavMesh};
use camshaft_math::{Quat, Vec3};
use camshaft_scene::{Entity, Scene};

use crate::Result;

/// How fast an agent turns to face the way that it walks, in radians a second.
const TURN_RATE: f32 = 8.0;
/// An agent that is slower than this fraction of its top speed is only being jostled, and does not turn.
const MIN_TURNING_SPEED: f32 = 0.2;
/// This many take less time to move than other threads can take to wake on a busy machine.
const MAX_SERIAL_AGENTS: usize = 256;

#[derive(Default)]
pub(super) struct AgentMover {
    crowd: Crowd,
    /// The object of each agent, in query order.
    objects: Vec<Object>,
}

struct Object {
    entity: Entity,
    position: Vec3,
    /// False if the object is at the origin of its parent or of the scene.
    has_position: bool,
    is_teleported: bool,
}

impl AgentMover {
    pub fn move_agents(&mut self, scene: &mut Scene, mesh: &NavMesh, delta: f32) -> Result {
        self.objects.clear();
        for (entity, _) in scene.query::<(Entity, &Agent)>() {
            self.objects.push(Object {
                entity,
                position: scene.world_position(entity)?,
                has_position: scene.transform(entity)?.position != Vec3::ZERO,
                is_teleported: false,
            });
        }
        if self.objects.is_empty() {
            return Ok(());
        }
        for (agent, object) in scene.query_mut::<&mut Agent>().zip(&mut self.objects) {
            object.is_teleported = agent.sync_position(mesh, object.position, object.has_position);
        }

        #[cfg(feature = "physics")]
        self.crowd.set_obstacles(find_characters(scene));
        self.crowd.gather(scene.query_mut::<&mut Agent>());
        let update = |agent: &mut Agent| agent.update(mesh, &self.crowd, delta);
        if self.objects.len() > MAX_SERIAL_AGENTS {
            scene.par_query::<&mut Agent>(update);
        } else {
            scene.query_mut::<&mut Agent>().for_each(update);
        }
        (self.objects.iter()).try_for_each(|object| move_object(scene, object, delta))
    }
}

fn move_object(scene: &mut Scene, object: &Object, delta: f32) -> Result {
    let agent = scene.get::<Agent>(object.entity)?;
    let mut world = scene.world_transform(object.entity)?;
    // Writing nothing keeps a standing agent free for the renderer.
    if world.position == agent.position() {
        return Ok(());
    }
    world.position = agent.position();
    let velocity = agent.velocity();
    if velocity.length() > MIN_TURNING_SPEED * agent.settings.speed {
        let heading = Quat::from_rotation_y((-velocity.x).atan2(-velocity.z));
        world.rotation = world.rotation.rotate_towards(heading, TURN_RATE * delta);
    }
    scene.set_world_transform(object.entity, world)?;
    if object.is_teleported {
        scene.teleport(object.entity, scene.transform(object.entity)?)?;
    }
    Ok(())
}

/// Each `Character` that is not an agent itself.
#[cfg(feature = "physics")]
fn find_characters(scene: &Scene) -> impl Iterator<Item = camshaft_ai::Obstacle> {
    use camshaft_physics::{Character, Collider, ColliderShape, Primitive};

    /// The radius of the capsule that a character gets if it has no collider.
    const DEFAULT_RADIUS: f32 = 0.35;

    let characters = scene.query::<(Entity, &Character)>();
    let characters = characters.filter(|&(entity, _)| !scene.has::<Agent>(entity));
    characters.filter_map(|(entity, character)| {
        let matrix = scene.world_matrix(entity).ok()?;
        let collider = scene.get::<Collider>(entity).ok();
        let radius = match collider.map(|collider| &collider.shape) {
            Some(ColliderShape::Primitive(primitive)) => match *primitive {
                Primitive::Cuboid { size } => 0.5 * size.x.hypot(size.z),
                Primitive::Sphere { radius }
                | Primitive::Capsule { radius, .. }
                | Primitive::Cylinder { radius, .. }
                | Primitive::Cone { radius, .. } => radius,
            },
            _ => DEFAULT_RADIUS,
        };
        let offset = collider.map_or(Vec3::ZERO, |collider| collider.offset.with_y(0.0));
        Some(camshaft_ai::Obstacle {
            position: matrix.transform_point3(offset),
            velocity: character.walk,
            radius: radius * matrix.x_axis.length().max(matrix.z_axis.length()),
        })
    })
}
