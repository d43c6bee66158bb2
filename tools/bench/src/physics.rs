//! What keeping a scene in step adds to rapier's own work. The two worlds hold the same bodies and take
//! turns to step, so that both meet the same load on the machine.

use std::{
    num::NonZero,
    time::{Duration, Instant},
};

use camshaft::prelude::*;
use camshaft_scenes::{
    formulas::{Grid, spread},
    milliseconds,
};
use rapier3d::prelude::{ColliderBuilder, PhysicsWorld, RigidBodyBuilder};
use serde_json::json;

const STEP: f32 = 1.0 / 60.0;
/// Boxes above each place on the floor.
const LAYERS: u32 = 5;

#[derive(clap::Args)]
pub struct Options {
    /// What the boxes do.
    #[arg(default_value = "pile")]
    story: Story,
    /// How many boxes there are.
    #[arg(long, default_value = "10000")]
    count: NonZero<u32>,
    /// How many steps are timed.
    #[arg(long, default_value = "120")]
    steps: NonZero<u32>,
}

#[derive(Clone, Copy, Debug, PartialEq, clap::ValueEnum)]
enum Story {
    /// They tumble into heaps.
    Pile,
    /// They fall and touch nothing, so that rapier has the least to do.
    Fall,
    /// They lie on the floor.
    Asleep,
}

pub fn run(options: &Options) -> Result {
    let (story, count) = (options.story, options.count.get());
    let (mut scene, mut physics, mut alone) = (Scene::new(), Physics::new(), PhysicsWorld::new());
    let layers = if story == Story::Asleep { 1 } else { LAYERS };
    let grid = Grid::new(count.div_ceil(layers), 2.2);
    if story != Story::Fall {
        let width = grid.width() + 40.0;
        scene.spawn((Collider::cuboid(width, 2.0, width).at(0.0, -1.0, 0.0),));
        let floor = ColliderBuilder::cuboid(width / 2.0, 1.0, width / 2.0).friction(0.6);
        alone.insert_collider(floor.translation(Vec3::NEG_Y), None);
    }
    for index in 0..count {
        let mut position = grid.cell(index / layers) + Vec3::Y * 0.5;
        let mut turn = Vec3::ZERO;
        if story != Story::Asleep {
            position.y += 0.5 + 1.8 * (index % layers) as f32;
            turn = Vec3::from_slice(&spread(index));
        }
        let place = Transform::from_position(position).with_rotation(Quat::from_scaled_axis(turn));
        scene.spawn((Body::dynamic(), Collider::cube(1.0), place));
        let body = RigidBodyBuilder::dynamic()
            .angular_damping(0.05)
            .translation(position)
            .rotation(turn);
        alone.insert(
            body,
            ColliderBuilder::cuboid(0.5, 0.5, 0.5)
                .density(500.0)
                .friction(0.6),
        );
    }

    let mut step_both = || -> Result<[Duration; 2]> {
        let start = Instant::now();
        alone.step();
        let middle = Instant::now();
        scene.begin_step();
        physics.step(&mut scene, STEP)?;
        scene.end_step();
        Ok([middle - start, middle.elapsed()])
    };
    for _ in 0..60 {
        step_both()?;
    }
    let times: Vec<_> = (0..options.steps.get())
        .map(|_| step_both())
        .collect::<Result<_>>()?;
    let mean =
        |side: usize| times.iter().map(|pair| pair[side]).sum::<Duration>() / options.steps.get();
    let mut ratios: Vec<f64> = times
        .iter()
        .map(|[alone, both]| both.div_duration_f64(*alone))
        .collect();
    ratios.sort_by(f64::total_cmp);
    let line = json!({
        "story": format!("{story:?}").to_lowercase(),
        "count": count,
        "steps": options.steps,
        "awake": physics.awake_body_count(),
        "rapier_awake": alone.islands.num_active_bodies(),
        "rapier_ms": milliseconds(mean(0)),
        "camshaft_ms": milliseconds(mean(1)),
        "median_added_percent": ((ratios[ratios.len() / 2] - 1.0) * 1e3).round() / 10.0,
    });
    println!("{line}");
    Ok(())
}
