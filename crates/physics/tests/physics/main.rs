//! Tests of the public API.

mod bodies;
mod casts;
mod character_properties;
mod characters;
mod colliders;
mod contacts;
mod fast_bodies;
mod joints;
mod loading;
mod model_shapes;
mod origin;
mod platforms;
mod saving;
mod seams;
mod vehicles;

use camshaft_assets::{Handle, Mesh, Model, Shape};
use camshaft_math::{Color, Ray, Transform, Vec3};
use camshaft_physics::{Body, CastFilter, Character, Collider, Contact, Physics};
use camshaft_scene::{Entity, Scene};

const STEP: f32 = 1.0 / 60.0;
const GRAVITY: f32 = 9.81;

/// A scene and its physics, stepped by hand.
#[derive(Default)]
struct Lab {
    scene: Scene,
    physics: Physics,
    /// Steps a second, if not 60.
    step_rate: Option<u32>,
}

impl Lab {
    /// With a floor whose top is at height 0.
    fn floored() -> (Self, Entity) {
        let mut lab = Self::default();
        let floor = Collider::cuboid(2000.0, 2.0, 2000.0).at(0.0, -1.0, 0.0);
        let floor = lab.scene.spawn((floor,));
        (lab, floor)
    }

    fn drop_cube(&mut self, x: f32, y: f32, z: f32) -> Entity {
        let cube = Collider::cube(1.0).with_mass(10.0);
        (self.scene).spawn((cube, Body::dynamic(), Transform::at(x, y, z)))
    }

    /// Gives every contact on the way.
    fn run(&mut self, seconds: f32) -> Vec<Contact> {
        self.run_with(seconds, |_| {})
    }

    fn run_with(&mut self, seconds: f32, mut before: impl FnMut(&mut Scene)) -> Vec<Contact> {
        let mut contacts = Vec::new();
        let delta = self.get_delta();
        for _ in 0..(seconds / delta).round() as u32 {
            self.scene.begin_step();
            before(&mut self.scene);
            self.physics.step(&mut self.scene, delta).unwrap();
            self.scene.end_step();
            contacts.extend(self.physics.contacts());
        }
        contacts
    }

    fn get_delta(&self) -> f32 {
        self.step_rate.map_or(STEP, |rate| 1.0 / rate as f32)
    }

    fn step(&mut self) -> Vec<Contact> {
        self.run(self.get_delta())
    }

    fn get_character(&mut self, entity: Entity) -> &mut Character {
        self.scene.get_mut(entity).unwrap()
    }

    /// Returns the height of the first solid below `(x, 50, 0)`.
    fn measure_height(&mut self, x: f32) -> Option<f32> {
        self.physics.refresh(&mut self.scene).unwrap();
        self.cast_down(x)
    }

    /// The same, as the last step left the world.
    fn cast_down(&self, x: f32) -> Option<f32> {
        let ray = Ray::new(Vec3::new(x, 50.0, 0.0), Vec3::NEG_Y);
        let hit = self.physics.cast_ray(ray, 100.0, CastFilter::SOLIDS);
        hit.map(|hit| hit.point.y)
    }

    /// Spawns boxes, given by their corners in the space of `transform`, as colliders of one kind.
    fn spawn_boxes(&mut self, kind: BoxKind, transform: Transform, boxes: &[[Vec3; 2]]) {
        let meshes = boxes.iter().map(|&[min, max]| {
            let (size, center) = (max - min, (min + max) / 2.0);
            let mut mesh = Shape::cuboid(size.x, size.y, size.z);
            mesh.positions.iter_mut().for_each(|point| *point += center);
            (
                Collider::cuboid(size.x, size.y, size.z).at(center.x, center.y, center.z),
                mesh,
            )
        });
        let parts: Vec<_> = match kind {
            BoxKind::Cuboids => meshes.collect(),
            BoxKind::Hulls => meshes.map(|(_, mesh)| (Collider::hull(), mesh)).collect(),
            BoxKind::Meshes => meshes.map(|(_, mesh)| (Collider::mesh(), mesh)).collect(),
            BoxKind::JoinedMesh => {
                vec![(Collider::mesh(), Mesh::join(meshes.map(|(_, mesh)| mesh)))]
            }
        };
        for (collider, mesh) in parts {
            self.scene
                .spawn((collider.with_friction(0.0), create_model(mesh), transform));
        }
    }

    fn fault(&mut self) -> String {
        let outcome = self.physics.step(&mut self.scene, STEP);
        outcome.unwrap_err().to_string()
    }

    fn position(&self, entity: Entity) -> Vec3 {
        self.scene.world_position(entity).unwrap()
    }

    fn body(&mut self, entity: Entity) -> &mut Body {
        self.scene.get_mut(entity).unwrap()
    }
}

/// The ways in which a level can be built from boxes.
#[derive(Clone, Copy, Debug)]
enum BoxKind {
    Cuboids,
    Hulls,
    Meshes,
    JoinedMesh,
}

const BOX_KINDS: [BoxKind; 4] = [
    BoxKind::Cuboids,
    BoxKind::Hulls,
    BoxKind::Meshes,
    BoxKind::JoinedMesh,
];
const STEP_RATES: [u32; 3] = [30, 60, 144];

fn create_model(mesh: impl Into<Handle<Mesh>>) -> Handle<Model> {
    Handle::new(Model::solid(mesh, Color::WHITE))
}

fn sample_range(random: &mut fastrand::Rng, min: f32, max: f32) -> f32 {
    min + (max - min) * random.f32()
}

#[track_caller]
fn assert_near(value: f32, expected: f32, tolerance: f32) {
    let near = (value - expected).abs() <= tolerance;
    assert!(near, "{value} is not within {tolerance} of {expected}");
}

#[track_caller]
fn assert_at(point: Vec3, expected: Vec3, tolerance: f32) {
    let near = point.distance(expected) <= tolerance;
    assert!(near, "{point} is not within {tolerance} of {expected}");
}
