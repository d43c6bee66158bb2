//! Stand-ins for the poses of a skinned mesh, which its levels of detail must keep their shape in.

use camshaft_assets::Mesh;
use camshaft_math::{Quat, Vec3, Vec4};

/// How far each vertex moves when every joint turns by a radian, each in its own way, about the
/// middle of what it holds. That strains the skin between joints more than a skeleton does, and
/// needs none. Empty for a mesh with no skin.
pub fn displacements(mesh: &Mesh, seed: u32) -> Vec<Vec3> {
    let vertices = || (mesh.positions.iter()).zip(mesh.joints.iter().zip(&mesh.weights));
    let count = mesh
        .joints
        .iter()
        .flatten()
        .max()
        .map_or(0, |&last| usize::from(last) + 1);
    let mut middles = vec![Vec4::ZERO; count];
    for (position, (joints, weights)) in vertices() {
        for (&joint, &weight) in joints.iter().zip(weights) {
            middles[usize::from(joint)] += position.extend(1.0) * weight;
        }
    }
    let turns = Vec::from_iter((seed * 7..).zip(middles).map(|(joint, sum)| {
        let [x, y, z] = [2.4, 1.7, 4.1].map(|step: f32| (step * (joint + 1) as f32).sin());
        let axis = Vec3::new(x, y, z).normalize_or(Vec3::X);
        (
            Quat::from_scaled_axis(axis),
            sum.truncate() / sum.w.max(f32::MIN_POSITIVE),
        )
    }));
    Vec::from_iter(vertices().map(|(&position, (joints, weights))| {
        let pulls = joints.iter().zip(weights).map(|(&joint, &weight)| {
            let (turn, middle) = turns[usize::from(joint)];
            (turn * (position - middle) + middle - position) * weight
        });
        Some(pulls.sum::<Vec3>())
            .filter(|sum| sum.is_finite())
            .unwrap_or_default()
    }))
}
