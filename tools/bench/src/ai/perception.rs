//! Times moving agents that all watch and listen to each other, one to every 50 m².

use std::{f32::consts::TAU, time::Instant};

use camshaft::{
    Result,
    ai::{Perception, Senses, Stimuli},
    math::{Vec3, vec3},
};
use camshaft_scenes::{formulas::spread, milliseconds};

const STEPS: u32 = 60;
const DELTA: f32 = 0.1;

#[derive(clap::Args)]
pub struct Options {
    /// How many agents
    #[arg(long, default_value_t = 10_000)]
    count: u32,
}

pub fn run(options: &Options) -> Result {
    let width = (50.0 * options.count as f32).sqrt();
    let mut agents: Vec<_> = (0..options.count)
        .map(|id| {
            let [x, z, heading, _] = spread(id);
            let perception = Perception::new(id, Senses::default());
            (
                width * vec3(x, 0.0, z),
                Vec3::X.rotate_y(TAU * heading),
                perception,
            )
        })
        .collect();

    let mut stimuli = Stimuli::new();
    let began = Instant::now();
    for step in 0..STEPS {
        for (id, (position, facing, _)) in (0..).zip(&mut agents) {
            *position += *facing * 1.5 * DELTA;
            stimuli.show(id, *position);
            if (id + step).is_multiple_of(10) {
                stimuli.sound(id, *position, 1.0);
            }
        }
        stimuli.publish();
        for (position, facing, perception) in &mut agents {
            perception.update(&stimuli, *position, *facing, DELTA, |_| true);
        }
    }
    let memories = agents.iter().map(|(.., mind)| mind.memories().len());
    let report = serde_json::json!({
        "agents": options.count,
        "ms_per_step": milliseconds(began.elapsed() / STEPS),
        "memories": memories.sum::<usize>(),
    });
    println!("{report}");
    Ok(())
}
