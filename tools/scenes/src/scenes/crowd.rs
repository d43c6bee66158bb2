mod figure;

use std::f32::consts::TAU;

use camshaft::{
    assets::{Channel, Clip, Interpolation, Node, Property, Skin},
    math::Affine3A,
    prelude::*,
};

use self::figure::Limb;
use crate::{
    formulas::{Frame, Grid, spread},
    frames::Animation,
    stage::{self, Palette},
};

struct Walker {
    phase: f32,
}

pub fn setup(cx: &mut Context, count: u32) -> Result<impl Animation + use<>> {
    let (palette, grid) = (Palette::new(cx), Grid::new(count, 2.0));
    let limbs = figure::limbs();
    let bodies = palette.models(cx, mesh(&limbs));
    let figures =
        Vec::from_iter((0..64).map(|index| cx.assets.add(rig(&limbs, bodies.get(index)))));
    for (index, figure) in (0..count).zip(figures.iter().cycle()) {
        let [heading, phase, ..] = spread(index);
        let place = Transform::from_position(grid.cell(index)).with_euler(TAU * heading, 0.0, 0.0);
        let walker = cx.scene.spawn((figure.clone(), place, Walker { phase }));
        cx.scene.play(walker, "Walk")?.at_speed(0.0);
    }
    stage::shadowed_ground(cx, &palette, grid.width());
    Ok(walk)
}

fn walk(cx: &mut Context, frame: Frame) -> Result {
    for (walker, animator) in cx.scene.query_mut::<(&Walker, &mut Animator)>() {
        if let Some(walk) = animator.current_mut() {
            walk.time = (frame.seconds() + walker.phase).fract();
        }
    }
    stage::orbit_close(cx, frame);
    Ok(())
}

fn mesh(limbs: &[Limb]) -> Mesh {
    let surface = figure::surface(limbs);
    Mesh {
        indices: surface.indices,
        positions: surface.positions,
        normals: surface.normals,
        joints: surface.joints,
        weights: surface.weights,
        ..Mesh::default()
    }
}

fn rig(limbs: &[Limb], body: Handle<Model>) -> Model {
    let joints = limbs.iter().map(|limb| Node {
        parent: limb.parent,
        transform: Transform::from_position(limb.offset),
        ..Node::default()
    });
    let skinned = Node {
        model: Some(body),
        skin: Some(0),
        ..Node::default()
    };
    let turns = (limbs.iter().enumerate()).map(|(node, limb)| {
        channel(node, Property::Rotation, |time| {
            limb.rotation(time).to_array()
        })
    });
    let bob = channel(0, Property::Position, |time| limbs[0].bob(time).to_array());
    Model {
        nodes: joints.chain([skinned]).collect(),
        skins: vec![Skin {
            joints: (0..limbs.len()).collect(),
            inverse_binds: (limbs
                .iter()
                .map(|limb| Affine3A::from_translation(-limb.start)))
            .collect(),
        }],
        clips: vec![Clip {
            name: "Walk".into(),
            duration: 1.0,
            channels: turns.chain([bob]).collect(),
        }],
        ..Model::default()
    }
}

fn channel<const N: usize>(
    node: usize,
    property: Property,
    key: impl Fn(f32) -> [f32; N],
) -> Channel {
    Channel {
        node,
        property,
        interpolation: Interpolation::Linear,
        times: figure::key_times().collect(),
        values: figure::key_times().flat_map(key).collect(),
    }
}
