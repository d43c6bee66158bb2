//! Times agents that chase a moving goal through a field of pillars, with a door between open and then closed.

use camshaft::{Result, ai::*, math::Affine3A, prelude::*};
use camshaft_scenes::{milliseconds, process::cpu_time};

const LEVEL_SIZE: f32 = 158.0;
/// The agents are still on their way after one phase, and stand at the door or at the goal after two.
const STEPS_PER_PHASE: u32 = 2400;
/// Repeats make the totals long enough for the resolution of the CPU clock.
const REPEAT_COUNT: u32 = 5;

#[derive(clap::Args)]
pub struct Options {
    /// How many agents
    #[arg(long, default_value_t = 50)]
    count: u32,
}

fn create_mesh() -> Result<NavMesh> {
    let floor = Shape::plane(LEVEL_SIZE, LEVEL_SIZE);
    let mut triangles: Vec<_> = floor.triangles(Affine3A::IDENTITY).collect();
    let (pillar, mut random) = (Shape::cuboid(1.5, 6.0, 1.5), fastrand::Rng::with_seed(1));
    for _ in 0..(LEVEL_SIZE * LEVEL_SIZE / 40.0) as u32 {
        let position = vec3(random.f32() - 0.5, 0.0, random.f32() - 0.5) * LEVEL_SIZE;
        let rotation = Quat::from_rotation_y(random.f32());
        triangles.extend(pillar.triangles(Affine3A::from_rotation_translation(rotation, position)));
    }
    let mut layout = NavLayout::bake(&triangles, &BakeSettings::default())?;
    layout.add_door(
        "wall",
        &Volume::cuboid(Vec3::X * 60.0, vec3(1.0, 4.0, 400.0)),
    )?;
    Ok(layout.build()?)
}

/// The CPU milliseconds of a frame in each of three phases.
fn measure_phases(game: &mut Harness, count: u32) -> Result<[f64; 3]> {
    let mut totals = [0.0; 3];
    for _ in 0..REPEAT_COUNT {
        game.scene.clear();
        for index in 0..count {
            let position = vec3((index / 8) as f32 - 24.0, 0.0, (index % 8) as f32) * 1.5;
            (game.scene).spawn((Agent::new(position, AgentSettings::default()),));
        }
        for (phase, total) in (0..).zip(&mut totals) {
            let start = cpu_time();
            for step in phase * STEPS_PER_PHASE..(phase + 1) * STEPS_PER_PHASE {
                let goal = vec3(70.0, 0.0, 50.0 + 3.0 * (step as f32 / 300.0).sin());
                (game.scene.query_mut::<&mut Agent>()).for_each(|agent| agent.go_to(goal));
                game.skip(1)?;
            }
            *total += milliseconds(cpu_time() - start);
        }
    }
    Ok(totals.map(|total| total / f64::from(REPEAT_COUNT * STEPS_PER_PHASE)))
}

pub fn run(&Options { count }: &Options) -> Result {
    let mut game = Harness::with(App::new("chase").size(64, 64).validation(false), |_| Ok(()))?;
    game.navigation.set_mesh(create_mesh()?);
    let [open_walking, _, open_crowded] = measure_phases(&mut game, count)?;
    game.navigation.set_open("wall", false)?;
    let [closed_walking, _, closed_crowded] = measure_phases(&mut game, count)?;
    let report = serde_json::json!({
        "agents": count,
        "cpu_ms_walking": { "open": open_walking, "closed": closed_walking },
        "cpu_ms_crowded_at_end": { "open": open_crowded, "closed": closed_crowded },
    });
    println!("{report}");
    Ok(())
}
