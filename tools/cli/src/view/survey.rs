//! What a model needs of the camera.

use camshaft::prelude::*;

/// The box around a model as it plays a clip, or as it stands if it has no such clip.
pub fn reach(model: &Handle<Model>, clip: usize) -> Result<Aabb> {
    const POSES: u32 = 12;
    let mut scene = Scene::default();
    let object = scene.spawn(model.clone());
    let mut bounds = scene.tight_bounds(object)?;
    if let Some(played) = model.get().unwrap_or_default().clips.get(clip) {
        scene.play(object, clip)?;
        for _ in 0..POSES {
            scene.advance(played.duration / POSES as f32);
            bounds = bounds.union(scene.tight_bounds(object)?);
        }
    }
    Ok(bounds)
}

/// The yaw and pitch to look from: a little right of the front and above it. The front is +Z,
/// unless most surfaces face one way, as those of a wall or a floor do, which have no back.
pub fn best_angles(model: &Model) -> [f32; 2] {
    let (mut facing, mut area) = (Vec3::ZERO, 0.0);
    for (matrix, part) in model.placed_parts() {
        let mesh = part.mesh.get().unwrap_or_default();
        let step = mesh.triangle_count() / 1000 + 1;
        for [a, b, c] in mesh.triangles(matrix).step_by(step) {
            let normal = (b - a).cross(c - a) * step as f32;
            facing += normal;
            area += normal.length();
        }
    }
    let is_one_sided = facing.length() > 0.7 * area;
    let front = match facing.try_normalize() {
        Some(front) if is_one_sided => front,
        _ => Vec3::Z,
    };
    let is_level = front.y.abs() > 0.9;
    let yaw = if is_level {
        0.0
    } else {
        front.x.atan2(front.z)
    };
    [yaw + 0.35, -0.25 - 0.6 * front.y]
}
