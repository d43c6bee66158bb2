//! Raycasts against skinned and morphed meshes, compared with testing every posed triangle.

use camshaft_assets::{Mesh, Model, MorphTarget, Node, Shape, Skin};
use camshaft_math::{Affine3A, Color, Ray, Transform, Vec3};
use camshaft_scene::{MorphWeights, Scene};
use fastrand::Rng;

use crate::support::{Outcome, point, transform};

const JOINT_COUNT: usize = 5;

/// A sphere whose joints and morph targets each affect one region.
fn create_mesh(random: &mut Rng, is_skinned: bool) -> Mesh {
    let mut mesh = Shape::sphere_with(1.0, 12, 24);
    for axis in Vec3::AXES {
        let get_offset = |position: &Vec3| point(random, 0.3) * position.dot(axis).max(0.0);
        mesh.morph_targets.push(MorphTarget {
            positions: mesh.positions.iter().map(get_offset).collect(),
            ..MorphTarget::default()
        });
    }
    for position in mesh.positions.iter().filter(|_| is_skinned) {
        let height = (position.y + 1.0) * 1.9;
        mesh.joints.push([height as u16, height as u16 + 1, 0, 0]);
        mesh.weights
            .push([1.0 - height.fract(), height.fract(), 0.0, 0.0]);
    }
    mesh
}

fn get_posed_position(
    mesh: &Mesh,
    index: usize,
    morph_weights: &[f32],
    joints: &[Affine3A],
) -> Vec3 {
    let morphs = mesh.morph_targets.iter().zip(morph_weights);
    let offset: Vec3 = morphs
        .map(|(target, weight)| target.positions[index] * weight)
        .sum();
    let position = mesh.positions[index] + offset;
    let Some(joint_indices) = mesh.joints.get(index) else {
        return joints[JOINT_COUNT].transform_point3(position);
    };
    (joint_indices.iter().zip(mesh.weights[index]))
        .map(|(&joint, weight)| joints[usize::from(joint)].transform_point3(position) * weight)
        .sum()
}

#[test]
fn rays_hit_the_nearest_posed_triangle_in_random_poses() -> Outcome {
    let random = &mut Rng::with_seed(3);
    for is_skinned in [true, false] {
        let mesh = create_mesh(random, is_skinned);
        let mut nodes = vec![Node::default(); JOINT_COUNT];
        nodes.push(Node {
            model: Some(Model::solid(mesh.clone(), Color::WHITE).into()),
            skin: is_skinned.then_some(0),
            ..Node::default()
        });
        let skins = vec![Skin {
            joints: (0..JOINT_COUNT).collect(),
            inverse_binds: vec![Affine3A::IDENTITY; JOINT_COUNT],
        }];
        let model = Model {
            nodes,
            skins,
            ..Model::default()
        };
        let (mut scene, center) = (Scene::new(), point(random, 20.0));
        let object = scene.spawn((model, Transform::from_position(center)));
        let nodes = scene.model_nodes(object).to_vec();

        let mut hit_count = 0;
        for _ in 0..20 {
            let mut joints = Vec::new();
            for &node in &nodes {
                scene.add(node, transform(random, 0.5))?;
                joints.push(scene.world_matrix(node)?);
            }
            let morph_weights = point(random, 1.5).to_array();
            scene.add(nodes[JOINT_COUNT], MorphWeights(morph_weights.into()))?;
            let positions = Vec::from_iter(
                (0..mesh.positions.len())
                    .map(|index| get_posed_position(&mesh, index, &morph_weights, &joints)),
            );
            for _ in 0..50 {
                let origin = center + point(random, 3.0);
                let ray = Ray::new(origin, center + point(random, 1.0) - origin);
                let expected = (mesh.triangle_indices(Affine3A::IDENTITY))
                    .filter_map(|indices| {
                        ray.hit_triangle(indices.map(|index| positions[index as usize]))
                    })
                    .reduce(f32::min);
                let actual = scene.cast_ray(ray, 99.0).map(|hit| hit.distance);
                let error = actual.unwrap_or(-1.0) - expected.unwrap_or(-1.0);
                assert!(error.abs() < 1e-3, "{actual:?}, expected {expected:?}");
                hit_count += u32::from(actual.is_some());
            }
        }
        assert!(hit_count > 300, "only {hit_count} of 1000 rays hit");
    }
    Ok(())
}
