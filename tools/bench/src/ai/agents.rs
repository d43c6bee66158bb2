//! Times a crowd that crosses a hall of pillars, one agent to every 8 m², on all cores.

use std::time::Instant;

use camshaft::{
    Result,
    ai::{Agent, AgentSettings, Area, Crowd, NavLayout},
    math::vec3,
};
use camshaft_scenes::{formulas::spread, milliseconds};

const STEPS: u32 = 300;
const TILE: f32 = 2.0;

#[derive(clap::Args)]
pub struct Options {
    /// How many agents
    #[arg(long, default_value_t = 10_000)]
    count: u32,
}

pub fn run(options: &Options) -> Result {
    let tiles = ((8.0 * options.count as f32).sqrt() / TILE) as u32 + 1;
    let mut layout = NavLayout::new();
    for (x, z) in (0..tiles * tiles).map(|i| (i % tiles, i / tiles)) {
        let corner = |(dx, dz): (u32, u32)| TILE * vec3((x + dx) as f32, 0.0, (z + dz) as f32);
        if x % 4 != 2 || z % 4 != 2 {
            layout.add_polygon(&[(0, 0), (1, 0), (1, 1), (0, 1)].map(corner), Area::GROUND)?;
        }
    }
    let mesh = layout.build()?;
    let mut agents: Vec<_> = (0..options.count)
        .map(|index| {
            let [x, z, goal_x, goal_z] = spread(index).map(|n| n * TILE * tiles as f32);
            let mut agent = Agent::new(vec3(x, 0.0, z), AgentSettings::default());
            agent.go_to(vec3(goal_x, 0.0, goal_z));
            agent
        })
        .collect();

    let mut crowd = Crowd::new();
    let mut time = |steps| {
        let began = Instant::now();
        (0..steps).for_each(|_| crowd.update(&mesh, &mut agents, 1.0 / 60.0));
        milliseconds(began.elapsed() / steps)
    };
    let report = serde_json::json!({
        "agents": options.count,
        "ms_to_plan": time(1),
        "ms_per_step": time(STEPS),
    });
    println!("{report}");
    Ok(())
}
