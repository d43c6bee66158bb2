use camshaft::{
    assets::{Node, Skin},
    math::Affine3A,
    prelude::*,
};

use super::{assert_light, matt, put, shoot, studio, unlit};

#[test]
fn far_meshes_lose_triangles_but_not_a_pixel_of_their_outline() -> Result {
    let mut game = studio()?;
    game.graphics.measure = true;
    put(
        &mut game,
        Shape::sphere_with(1.0, 48, 64),
        unlit(Color::WHITE),
        Vec3::ZERO,
    );
    let mut triangles = Vec::new();
    for distance in [2.2, 5.0, 20.0_f32] {
        let lens = Projection::Perspective {
            fov: 1.0,
            near: 0.1,
            far: 100.0,
        };
        game.scene
            .set_camera(Camera::fixed(Vec3::Z * distance, Vec3::ZERO).with_projection(lens));
        game.step(8)?;
        triangles.push(game.stats.renderer.triangles);
        let radius = 45.0 * distance.recip().asin().tan() / 0.5_f32.tan();
        let shot = shoot(&mut game)?;
        for (x, y) in (0..160).flat_map(|x| (0..90).map(move |y| (x, y))) {
            let inside_by = radius - vec2(x as f32 - 79.5, y as f32 - 44.5).length();
            assert!(
                inside_by.abs() < 1.0 || (inside_by > 0.0) == (shot.pixel(x, y).x > 0.5),
                "{inside_by} at {distance} m"
            );
        }
    }
    assert!(
        triangles.is_sorted_by(|near, far| near > far) && triangles[2] < 300,
        "{triangles:?}"
    );

    game.graphics.detail_error = 0.0;
    game.step(8)?;
    assert_eq!(
        game.stats.renderer.triangles as usize,
        Shape::sphere_with(1.0, 48, 64).triangle_count()
    );
    Ok(())
}

#[test]
fn a_simpler_skinned_mesh_still_bends_where_it_should() -> Result {
    // A straight pipe of 48 rings. At rest, all but its ends could go.
    let ring = Shape::cylinder_with(0.6, 0.25, 24);
    let sides = |triangle: &&[u32]| ring.normals[triangle[0] as usize].y.abs() < 0.5;
    let ring = Mesh {
        indices: ring
            .indices
            .chunks(3)
            .filter(sides)
            .flatten()
            .copied()
            .collect(),
        ..ring.clone()
    };
    let mut pipe = Mesh::default();
    let mut known = std::collections::HashMap::new();
    for (level, &index) in (0..48).flat_map(|level| ring.indices.iter().map(move |i| (level, i))) {
        let position = ring.positions[index as usize] + Vec3::Y * (0.25 * level as f32 - 6.0);
        let next = pipe.positions.len() as u32;
        let index = *known
            .entry((position * 100.0).round().as_ivec3())
            .or_insert(next);
        pipe.indices.push(index);
        if index == next {
            let upper = (position.y / 4.0 + 0.5).clamp(0.0, 1.0);
            pipe.positions.push(position);
            pipe.normals.push(position.with_y(0.0).normalize());
            pipe.joints.push([0, 1, 0, 0]);
            pipe.weights.push([1.0 - upper, upper, 0.0, 0.0]);
        }
    }
    let triangles = pipe.triangle_count() as u64;
    let bent = Node {
        transform: Transform::default().with_euler(0.0, 0.0, 1.4),
        ..Node::default()
    };
    let skinned = Node {
        model: Some(Handle::new(Model::new(pipe, unlit(Color::WHITE)))),
        skin: Some(0),
        ..Node::default()
    };
    let mut game = studio()?;
    game.graphics.measure = true;
    game.scene.spawn(Handle::new(Model {
        nodes: vec![Node::default(), bent, skinned],
        skins: vec![Skin {
            joints: vec![0, 1],
            inverse_binds: vec![Affine3A::IDENTITY; 2],
        }],
        ..Model::default()
    }));
    game.scene
        .set_camera(Camera::fixed(Vec3::Z * 16.0, Vec3::ZERO));
    game.step(8)?;
    let drawn = game.stats.renderer.triangles;
    assert!(drawn < triangles / 2, "{drawn} of {triangles}");
    let simpler = shoot(&mut game)?;
    game.graphics.detail_error = 0.0;
    let full = shoot(&mut game)?;

    for (x, y) in (1..159).flat_map(|x| (1..89).map(move |y| (x, y))) {
        let mut around = (0..9).map(|at| full.pixel(x + at % 3 - 1, y + at / 3 - 1));
        assert!(
            around.any(|light| light == simpler.pixel(x, y)),
            "({x}, {y})"
        );
    }
    Ok(())
}

#[test]
fn a_simpler_mesh_is_not_shaded_by_its_own_finer_shadow() -> Result {
    let mut game = studio()?;
    game.graphics.shadow_size = 1024;
    let sun = &mut game.scene.environment.sun;
    (sun.strength, sun.shadow_distance) = (0.8, 12.0);
    let ball = Shape::sphere_with(1.5, 48, 64);
    put(&mut game, ball, matt(Color::WHITE), Vec3::ZERO);
    game.graphics.detail_error = 2.0;
    let unshadowed = shoot(&mut game)?;
    game.scene.environment.sun.shadows = true;
    let shadowed = shoot(&mut game)?;
    assert!(unshadowed.at(0.0, 0.0).x > 0.6);
    for (x, y) in (76..84).flat_map(|x| (41..49).map(move |y| (x, y))) {
        assert_light(shadowed.pixel(x, y), unshadowed.pixel(x, y));
    }
    Ok(())
}

/// Returns the triangle count and the frame of a scene seen from above, `height` metres across.
fn draw_from_above(game: &mut Harness, height: f32) -> Result<(u64, super::Shot)> {
    let projection = Projection::Orthographic {
        height,
        near: 0.1,
        far: 100.0,
    };
    game.scene
        .set_camera(Camera::fixed(Vec3::Y * 50.0, Vec3::ZERO).with_projection(projection));
    game.graphics.measure = true;
    game.step(8)?;
    Ok((game.stats.renderer.triangles, shoot(game)?))
}

#[test]
fn a_textured_mesh_with_split_vertices_is_simplified() -> Result {
    // Every triangle has its own vertices, normal and UVs, as in a flat-shaded kit model.
    let sphere = Shape::sphere_with(1.0, 24, 32);
    let mut mesh = Mesh::default();
    for (triangle_index, triangle) in sphere.indices.as_chunks::<3>().0.iter().enumerate() {
        let [a, b, c] = triangle.map(|index| sphere.positions[index as usize]);
        mesh.positions.extend([a, b, c]);
        mesh.normals
            .extend([(b - a).cross(c - a).normalize_or_zero(); 3]);
        mesh.uvs
            .extend([vec2(0.2 + 0.001 * (triangle_index % 7) as f32, 0.5); 3]);
    }
    mesh.indices = (0..mesh.positions.len() as u32).collect();
    let full_count = mesh.triangle_count() as u64;
    let mut game = studio()?;
    let palette = Image::from_fn(8, 8, |x, _| if x < 4 { Color::RED } else { Color::BLUE });
    let material = Material {
        unlit: true,
        ..Material::textured(game.assets.add(palette))
    };
    put(&mut game, mesh, material, Vec3::ZERO);
    let (triangle_count, shot) = draw_from_above(&mut game, 18.0)?;
    assert!(
        triangle_count < full_count / 4,
        "{triangle_count} of {full_count}"
    );
    assert_light(shot.at(0.0, 0.0), Color::RED.to_linear().truncate());
    Ok(())
}

#[test]
fn a_mesh_of_subpixel_leaves_keeps_most_of_them() -> Result {
    let mut random = fastrand::Rng::with_seed(3);
    let mut mesh = Mesh::default();
    for _ in 0..4000 {
        let corner = vec3(random.f32() - 0.5, 0.1 * random.f32(), random.f32() - 0.5) * 16.0;
        mesh.positions
            .extend([Vec3::ZERO, Vec3::Z, Vec3::X].map(|offset| corner + 0.15 * offset));
    }
    mesh.indices = (0..mesh.positions.len() as u32).collect();
    let mut game = studio()?;
    put(&mut game, mesh, unlit(Color::WHITE), Vec3::ZERO);
    let (triangle_count, _) = draw_from_above(&mut game, 18.0)?;
    assert!(triangle_count > 3000, "{triangle_count} of 4000");
    Ok(())
}
