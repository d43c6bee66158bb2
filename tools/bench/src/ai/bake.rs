//! Times baking a navigation mesh on hilly terrain, with the same level and settings as peers/recast.

use std::time::Instant;

use camshaft::{
    Result,
    ai::{BakeSettings, NavBaker, PathSettings},
    math::Affine3A,
    prelude::*,
};
use camshaft_scenes::{milliseconds, process::cpu_time};

#[derive(clap::Args)]
pub struct Options {
    /// The side of the terrain in metres, which has two triangles to a square metre
    #[arg(long, default_value_t = 500)]
    size: u32,
}

fn get_height(x: f32, z: f32) -> f32 {
    2.0 * (0.21 * x).sin() * (0.21 * z).cos()
}

/// Returns the result of `work`, and its wall and CPU time.
fn measure_time<T>(work: impl FnOnce() -> Result<T>) -> Result<(T, serde_json::Value)> {
    let (wall_start, cpu_start) = (Instant::now(), cpu_time());
    let output = work()?;
    let times = serde_json::json!({
        "wall_ms": milliseconds(wall_start.elapsed()),
        "cpu_ms": milliseconds(cpu_time() - cpu_start),
    });
    Ok((output, times))
}

pub fn run(&Options { size }: &Options) -> Result {
    let terrain = Shape::terrain(size as f32, size, get_height);
    let mut triangles: Vec<_> = terrain.triangles(Affine3A::IDENTITY).collect();
    let mut baker = NavBaker::new(BakeSettings::default());
    let (mesh, bake_times) = measure_time(|| Ok(baker.bake(&triangles)?.build()?))?;

    let mut random = fastrand::Rng::with_seed(1);
    let points =
        (0..100_000).filter_map(|_| mesh.random_point(&PathSettings::default(), || random.f32()));
    let errors = points.map(|point| (point.y - get_height(point.x, point.z)).abs());
    let max_height_error = errors.fold(0.0, f32::max);

    let obstacle = Shape::cuboid(2.0, 8.0, 2.0);
    triangles.extend(obstacle.triangles(Affine3A::from_translation(vec3(8.0, 0.0, 8.0))));
    let (_, rebake_times) = measure_time(|| Ok(baker.bake(&triangles)?.build()?))?;
    let report = serde_json::json!({
        "size": size,
        "tiles": baker.tile_count(),
        "bake": bake_times,
        "max_height_error": max_height_error,
        "rebaked_tiles": baker.baked_tile_count(),
        "rebake": rebake_times,
    });
    println!("{report}");
    Ok(())
}
