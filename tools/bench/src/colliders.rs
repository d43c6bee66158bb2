//! What characters, shared shapes, mesh edits and despawns cost. Times are the CPU time of the game
//! thread, from Linux's `/proc`, and are 0 on other systems.

use std::{collections::VecDeque, fs, num::NonZero};

use camshaft::prelude::*;
use camshaft_scenes::{formulas::Grid, process::memory_kib};
use serde_json::{Value, json};

const STEP: f32 = 1.0 / 60.0;

#[derive(clap::Args)]
pub struct Options {
    /// What is measured.
    workload: Workload,
    /// The number of characters, hull copies, triangles or despawned bodies. The defaults are 500,
    /// 5000, 200000 and 300000.
    #[arg(long)]
    count: Option<NonZero<u32>>,
    /// How many steps are timed.
    #[arg(long, default_value = "240")]
    steps: NonZero<u32>,
}

#[derive(Clone, Copy, clap::ValueEnum)]
enum Workload {
    /// Characters on terrain, idle and then walking.
    Characters,
    /// Copies of a model of 20,000 triangles with `Collider::hull`, each at its own scale.
    Hulls,
    /// An edit in every step to the UVs, and then to the positions, under `Collider::mesh`.
    MeshEdits,
    /// Bodies that are despawned while they touch the floor.
    Despawns,
}

#[derive(Default)]
struct Simulation {
    scene: Scene,
    physics: Physics,
}

impl Simulation {
    /// Runs `step_count` frames of one step, each after `prepare`. Returns the milliseconds of each.
    fn measure_steps(
        &mut self,
        step_count: u32,
        mut prepare: impl FnMut(&mut Scene, u32),
    ) -> Result<f64> {
        let start = read_thread_milliseconds();
        for index in 0..step_count {
            self.physics.begin_steps(&mut self.scene, STEP, false);
            self.scene.begin_step();
            prepare(&mut self.scene, index);
            self.physics.step(&mut self.scene, STEP)?;
            self.scene.end_step();
            self.physics.end_steps();
        }
        Ok((read_thread_milliseconds() - start) / f64::from(step_count))
    }

    fn spawn_terrain(&mut self, size: f32, triangle_count: u32) -> Handle<Mesh> {
        let get_height = |x: f32, z: f32| (0.2 * x).sin() * (0.2 * z).cos();
        let mesh = Handle::new(Shape::terrain(
            size,
            (triangle_count / 2).isqrt(),
            get_height,
        ));
        (self.scene).spawn((Model::solid(mesh.clone(), Color::GRAY), Collider::mesh()));
        mesh
    }
}

pub fn run(options: &Options) -> Result {
    let get_count = |default| options.count.map_or(default, NonZero::get);
    let (simulation, step_count) = (&mut Simulation::default(), options.steps.get());
    let report = match options.workload {
        Workload::Characters => measure_characters(simulation, get_count(500), step_count),
        Workload::Hulls => measure_hulls(simulation, get_count(5000)),
        Workload::MeshEdits => measure_mesh_edits(simulation, get_count(200_000), step_count),
        Workload::Despawns => measure_despawns(simulation, get_count(300_000)),
    };
    println!("{}", report?);
    Ok(())
}

fn measure_characters(simulation: &mut Simulation, count: u32, step_count: u32) -> Result<Value> {
    simulation.spawn_terrain(200.0, 80_000);
    let grid = Grid::new(count, 4.0);
    for index in 0..count {
        let transform = Transform::from_position(grid.cell(index) + Vec3::Y * 1.2);
        simulation.scene.spawn((Character::default(), transform));
    }
    simulation.measure_steps(120, |_, _| {})?;
    let set_walk = |walk: Vec3| {
        move |scene: &mut Scene, _| {
            scene
                .query_mut::<&mut Character>()
                .for_each(|character| character.walk = walk)
        }
    };
    let idle_ms = simulation.measure_steps(50 * step_count, set_walk(Vec3::ZERO))?;
    let awake_while_idle = simulation.physics.awake_character_count();
    let walking_ms = simulation.measure_steps(step_count, set_walk(Vec3::X * 3.0))?;
    Ok(json!({
        "count": count,
        "awake_while_idle": awake_while_idle,
        "idle_ms": idle_ms,
        "walking_ms": walking_ms,
    }))
}

fn measure_hulls(simulation: &mut Simulation, count: u32) -> Result<Value> {
    let model = Handle::new(Model::solid(Shape::sphere_with(0.5, 70, 140), Color::RED));
    let grid = Grid::new(count, 4.0);
    let spawn_copy = |scene: &mut Scene, index: u32| {
        let scale = Vec3::ONE + vec3(1.0, 0.5, 2.0) * index as f32 / count as f32;
        let transform = Transform::from_position(grid.cell(index)).with_scale(scale);
        scene.spawn((model.clone(), Collider::hull(), transform));
    };
    let first_ms = simulation.measure_steps(1, spawn_copy)?;
    let start_kib = memory_kib();
    let copy_ms = simulation.measure_steps(count, spawn_copy)?;
    Ok(json!({
        "count": count,
        "first_ms": first_ms,
        "copy_ms": copy_ms,
        "copy_kib": memory_kib().saturating_sub(start_kib) as f64 / f64::from(count),
    }))
}

fn measure_mesh_edits(simulation: &mut Simulation, count: u32, step_count: u32) -> Result<Value> {
    let mesh = simulation.spawn_terrain(100.0, count);
    let build_ms = simulation.measure_steps(1, |_, _| {})?;
    let edit_uvs = |_: &mut Scene, _| _ = mesh.edit(|mesh| mesh.uvs[0].x += 0.01);
    let edit_positions = |_: &mut Scene, _| _ = mesh.edit(|mesh| mesh.positions[0].y += 0.01);
    let start = read_thread_milliseconds();
    (0..step_count).for_each(|index| edit_uvs(&mut simulation.scene, index));
    let edit_ms = (read_thread_milliseconds() - start) / f64::from(step_count);
    Ok(json!({
        "count": count,
        "first_build_ms": build_ms,
        "edit_alone_ms": edit_ms,
        "uv_edit_and_step_ms": simulation.measure_steps(step_count, edit_uvs)?,
        "position_edit_and_step_ms": simulation.measure_steps(step_count, edit_positions)?,
    }))
}

fn measure_despawns(simulation: &mut Simulation, count: u32) -> Result<Value> {
    const BATCH_SIZE: u32 = 20;
    const LIVE_COUNT: usize = 60;
    (simulation.scene).spawn((Collider::cuboid(400.0, 1.0, 400.0).at(0.0, -0.5, 0.0),));
    let (grid, mut live) = (Grid::new(100, 2.0), VecDeque::new());
    let mut replace_batch = |scene: &mut Scene, step_index: u32| {
        for index in step_index * BATCH_SIZE..(step_index + 1) * BATCH_SIZE {
            let transform = Transform::from_position(grid.cell(index % 100) + Vec3::Y * 0.49);
            live.push_back(scene.spawn((Collider::sphere(0.5), Body::dynamic(), transform)));
        }
        for entity in live.drain(..live.len().saturating_sub(LIVE_COUNT)) {
            scene.despawn(entity).expect("each body is despawned once");
        }
    };
    simulation.measure_steps(100, &mut replace_batch)?;
    let start_kib = memory_kib();
    let step_ms = simulation.measure_steps(count.div_ceil(BATCH_SIZE), replace_batch)?;
    Ok(json!({
        "count": count,
        "step_ms": step_ms,
        "growth_kib": memory_kib().saturating_sub(start_kib),
    }))
}

fn read_thread_milliseconds() -> f64 {
    // The kernel updates the figure when it schedules the thread.
    std::thread::yield_now();
    let text = fs::read_to_string("/proc/thread-self/schedstat").unwrap_or_default();
    let nanoseconds = text
        .split(' ')
        .next()
        .and_then(|field| field.parse::<f64>().ok());
    nanoseconds.unwrap_or(0.0) / 1e6
}
