use std::collections::{BTreeMap, BTreeSet};

use camshaft_assets::{
    Channel, Clip, Handle, Interpolation, Mesh, Model, MorphTarget, Node, Property, Shape, Skin,
};
use camshaft_math::{Aabb, Affine3A, Color, Quat, Transform, Vec3, vec3};
use camshaft_scene::{Entity, Scene, changes::Changes};
use fastrand::Rng;

pub type Outcome = Result<(), Box<dyn std::error::Error>>;

#[track_caller]
pub fn assert_near(actual: impl Into<Vec3>, expected: Vec3) {
    let actual = actual.into();
    assert!(
        actual.abs_diff_eq(expected, 1e-3),
        "{actual} is not {expected}"
    );
}

pub fn cube() -> Handle<Model> {
    Model::solid(Shape::cube(1.0), Color::WHITE).into()
}

pub fn point(random: &mut Rng, reach: f32) -> Vec3 {
    (vec3(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0) * reach
}

pub fn transform(random: &mut Rng, reach: f32) -> Transform {
    Transform::from_position(point(random, reach))
        .with_rotation(Quat::from_scaled_axis(point(random, 2.0)))
        .with_scale(point(random, 0.2) + 1.0)
}

pub fn node(name: &str, parent: Option<usize>, transform: Transform) -> Node {
    Node {
        name: name.into(),
        parent,
        transform,
        ..Node::default()
    }
}

pub fn channel(node: usize, property: Property, times: &[f32], values: &[f32]) -> Channel {
    let interpolation = Interpolation::Linear;
    Channel {
        node,
        property,
        interpolation,
        times: times.into(),
        values: values.into(),
    }
}

pub fn clip(name: &str, channels: Vec<Channel>) -> Clip {
    Clip {
        name: name.into(),
        duration: 1.0,
        channels,
    }
}

/// A post from y = 0 to 2, 0.2 wide. "Bend" tips its upper half over towards -X at y = 1, and "Swell"
/// applies a morph target that doubles its width.
pub fn arm() -> Handle<Model> {
    let half = |y| Shape::cuboid(0.2, 1.0, 0.2).moved(0.0, y, 0.0);
    let mut mesh = Mesh::join([half(0.5), half(1.5)]);
    let count = mesh.positions.len();
    mesh.joints = (0..count)
        .map(|i| [u16::from(i >= count / 2), 0, 0, 0])
        .collect();
    mesh.weights = vec![[1.0, 0.0, 0.0, 0.0]; count];
    mesh.morph_targets = vec![MorphTarget {
        positions: mesh.positions.iter().map(|at| at.with_y(0.0)).collect(),
        ..MorphTarget::default()
    }];
    let skinned = Node {
        model: Some(Model::solid(mesh, Color::WHITE).into()),
        skin: Some(0),
        morph_weights: vec![0.0],
        // A skin ignores the transform of its own node.
        ..node("Skin", None, Transform::at(7.0, 0.0, 0.0))
    };
    let turns = [
        Quat::IDENTITY,
        Quat::from_rotation_z(std::f32::consts::FRAC_PI_2),
    ];
    let turns = turns.map(|turn| turn.to_array()).concat();
    Handle::new(Model {
        nodes: vec![
            node("Shoulder", None, Transform::IDENTITY),
            node("Elbow", Some(0), Transform::at(0.0, 1.0, 0.0)),
            skinned,
        ],
        skins: vec![Skin {
            joints: vec![0, 1],
            inverse_binds: vec![Affine3A::IDENTITY, Affine3A::from_translation(Vec3::NEG_Y)],
        }],
        clips: vec![
            clip(
                "Bend",
                vec![channel(1, Property::Rotation, &[0.0, 1.0], &turns)],
            ),
            clip(
                "Swell",
                vec![channel(2, Property::MorphWeights, &[0.0, 1.0], &[0.0, 1.0])],
            ),
        ],
        ..Model::default()
    })
}

/// What a renderer knows of one object.
pub struct Drawn {
    pub model: Handle<Model>,
    pub tint: Color,
    pub layers: u8,
    pub casts_shadow: bool,
    pub matrix: Affine3A,
    pub pose: Option<Aabb>,
}

/// Follows a scene as a renderer does, and holds it to the contract of `Changes`.
#[derive(Default)]
pub struct Mirror {
    pub changes: Changes,
    pub objects: BTreeMap<u32, Drawn>,
}

impl Mirror {
    pub fn follow(&mut self, scene: &mut Scene) -> &Self {
        scene.take_changes(&mut self.changes);
        let Self { changes, objects } = self;
        if changes.reset {
            objects.clear();
        }
        for slot in &changes.removed {
            assert!(objects.remove(slot).is_some(), "slot {slot} was not drawn");
        }
        let (mut shown_once, mut moved_once) = (BTreeSet::new(), BTreeSet::new());
        for shown in &changes.shown {
            assert!(shown_once.insert(shown.slot));
            let old = objects.remove(&shown.slot);
            let drawn = Drawn {
                model: shown.model.clone(),
                tint: shown.tint,
                layers: shown.layers,
                casts_shadow: shown.casts_shadow,
                matrix: old.as_ref().map_or(Affine3A::NAN, |old| old.matrix),
                pose: old.and_then(|old| old.pose),
            };
            objects.insert(shown.slot, drawn);
        }
        for moved in changes.moved.chunks.iter().flatten() {
            assert!(moved_once.insert(moved.slot));
            let object = objects
                .get_mut(&moved.slot)
                .expect("only drawn objects move");
            object.matrix = Affine3A::from_cols_array_2d(&moved.columns);
        }
        for pose in &changes.poses {
            objects
                .get_mut(&pose.slot)
                .expect("only drawn objects pose")
                .pose = Some(pose.bounds);
        }
        self
    }

    pub fn of(&self, entity: Entity) -> &Drawn {
        &self.objects[&entity.slot()]
    }

    /// How many differences the last frame held.
    pub fn news(&self) -> usize {
        let Changes {
            removed,
            shown,
            moved,
            poses,
            ..
        } = &self.changes;
        removed.len() + shown.len() + moved.chunks.iter().flatten().count() + poses.len()
    }
}
