//! Skinned figures that each play a clip, with shadows.

#[path = "../../../../tools/scenes/src/scenes/crowd/figure.rs"]
mod figure;

use std::f32::consts::TAU;

use bevy::{
    animation::{AnimatedBy, AnimationTargetId, animated_field},
    asset::RenderAssetUsages,
    camera::primitives::Aabb,
    mesh::{
        Indices, PrimitiveTopology, VertexAttributeValues,
        skinning::{SkinnedMesh, SkinnedMeshInverseBindposes},
    },
    prelude::*,
};

use self::figure::Limb;
use crate::{
    args::Args,
    formulas::{Frame, Grid, spread},
    stage::{self, Palette, Shape},
};

#[derive(Component)]
struct Walker {
    walk: AnimationNodeIndex,
    phase: f32,
}

pub fn install(app: &mut App) {
    app.add_systems(Startup, setup)
        .add_systems(Update, (stage::close_camera, walk));
}

fn setup(world: &mut World) {
    let count = world.resource::<Args>().count;
    let grid = Grid::new(count, 2.0);
    let palette = Palette::new(world);
    let limbs = figure::limbs();
    // A fixed box around the whole walk is cheaper than bounds that follow the joints.
    let bounds = Aabb::from_min_max(Vec3::new(-0.4, -0.2, -0.8), Vec3::new(0.4, 1.9, 0.8));
    let shape = Shape::new(world, mesh(&limbs)).with_bounds(bounds);
    let binds = limbs.iter().map(|limb| Mat4::from_translation(-limb.start));
    let binds = world.add_asset::<SkinnedMeshInverseBindposes>(binds.collect::<Vec<_>>());
    let clip = world.add_asset::<AnimationClip>(clip(&limbs));
    let (graph, walk) = AnimationGraph::from_clip(clip);
    let graph = world.add_asset::<AnimationGraph>(graph);

    let walkers = (0..count).map(|index| {
        let [heading, phase, ..] = spread(index);
        let mut player = AnimationPlayer::default();
        player.play(walk).repeat().set_speed(0.0);
        let parts = (
            palette.get(index),
            Transform::from_translation(grid.cell(index))
                .with_rotation(Quat::from_rotation_y(TAU * heading)),
            player,
            AnimationGraphHandle(graph.clone()),
            Walker { walk, phase },
        );
        (&shape, parts)
    });
    let targets: Vec<_> = (0..limbs.len()).map(target).collect();
    for walker in stage::spawn_shapes(world, walkers) {
        let mut joints = Vec::new();
        for (limb, &target) in limbs.iter().zip(&targets) {
            let parts = (
                Transform::from_translation(limb.offset),
                ChildOf(limb.parent.map_or(walker, |parent| joints[parent])),
                target,
                AnimatedBy(walker),
            );
            joints.push(world.spawn(parts).id());
        }
        let skin = SkinnedMesh {
            inverse_bindposes: binds.clone(),
            joints,
        };
        world.entity_mut(walker).insert(skin);
    }

    stage::ground(world, &palette, grid.width());
    stage::lights(world, true);
    stage::camera(world, stage::close_eye(Frame(0)));
}

fn mesh(limbs: &[Limb]) -> Mesh {
    let surface = figure::surface(limbs);
    let joints = VertexAttributeValues::Uint16x4(surface.joints);
    let indices = surface.indices.iter().map(|&index| index as u16).collect();
    Mesh::new(PrimitiveTopology::TriangleList, RenderAssetUsages::all())
        .with_inserted_attribute(Mesh::ATTRIBUTE_POSITION, surface.positions)
        .with_inserted_attribute(Mesh::ATTRIBUTE_NORMAL, surface.normals)
        .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_INDEX, joints)
        .with_inserted_attribute(Mesh::ATTRIBUTE_JOINT_WEIGHT, surface.weights)
        .with_inserted_indices(Indices::U16(indices))
}

fn target(joint: usize) -> AnimationTargetId {
    AnimationTargetId::from_name(&Name::new(joint.to_string()))
}

fn clip(limbs: &[Limb]) -> AnimationClip {
    let mut clip = AnimationClip::default();
    for (joint, limb) in limbs.iter().enumerate() {
        let keys = figure::key_times().map(|time| (time, limb.rotation(time)));
        let curve = AnimatableKeyframeCurve::new(keys).expect("there are several keys");
        let curve = AnimatableCurve::new(animated_field!(Transform::rotation), curve);
        clip.add_curve_to_target(target(joint), curve);
    }
    let keys = figure::key_times().map(|time| (time, limbs[0].bob(time)));
    let curve = AnimatableKeyframeCurve::new(keys).expect("there are several keys");
    let curve = AnimatableCurve::new(animated_field!(Transform::translation), curve);
    clip.add_curve_to_target(target(0), curve);
    clip
}

fn walk(frame: Res<Frame>, mut walkers: Query<(&Walker, &mut AnimationPlayer)>) {
    for (walker, mut player) in &mut walkers {
        if let Some(walk) = player.animation_mut(walker.walk) {
            walk.set_seek_time((frame.seconds() + walker.phase).fract());
        }
    }
}
