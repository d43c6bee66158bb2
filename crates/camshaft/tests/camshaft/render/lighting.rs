use std::f32::consts::PI;

use camshaft::prelude::*;

use super::{assert_light, matt, put, shoot, studio, tile};

/// The BRDF of the glTF specification's appendix B, times the cosine and pi, for an eye straight above.
fn gltf_light(material: &Material, normal: Vec3, to_light: Vec3) -> Vec3 {
    let (v, l) = (Vec3::Y, to_light.normalize());
    let h = (v + l).normalize();
    let (n_l, n_v, n_h) = (normal.dot(l), normal.dot(v), normal.dot(h));
    let a2 = material.roughness.powi(4);
    let distribution = a2 / (PI * (n_h * n_h * (a2 - 1.0) + 1.0).powi(2));
    let root = |cosine: f32| (a2 + (1.0 - a2) * cosine * cosine).sqrt();
    let specular = distribution / (2.0 * (n_v * root(n_l) + n_l * root(n_v)));
    let fresnel = |f0: Vec3| f0 + (1.0 - f0) * (1.0 - v.dot(h)).powi(5);
    let base = material.color.to_linear().truncate();
    let coat = fresnel(Vec3::splat(0.04));
    let dielectric = base / PI * (1.0 - coat) + specular * coat;
    dielectric.lerp(specular * fresnel(base), material.metallic) * n_l * PI
}

#[test]
fn sunlight_follows_the_gltf_formulas() -> Result {
    let mut game = studio()?;
    let color = Color::rgb(0.9, 0.6, 0.3);
    let finishes = [(0.0, 1.0), (0.0, 0.4), (1.0, 0.8), (1.0, 0.4), (0.6, 0.6)];
    let materials = finishes.map(|(metallic, roughness)| Material {
        color,
        metallic,
        roughness,
        ..Material::default()
    });
    let x = |index: usize| 5.0 * index as f32 - 10.0;
    for (index, material) in materials.iter().enumerate() {
        tile(&mut game, material.clone(), x(index));
        // A double-sided material takes the other shader path.
        let long_way = Material {
            double_sided: true,
            ..material.clone()
        };
        put(
            &mut game,
            Shape::plane(4.0, 4.0),
            long_way,
            vec3(x(index), 0.0, 5.0),
        );
    }
    for to_sun in [
        vec3(0.3, 1.0, 0.2),
        vec3(-1.0, 1.0, 0.0),
        vec3(0.0, 0.3, 1.0),
    ] {
        game.scene.environment.sun.direction = -to_sun;
        game.scene.environment.sun.strength = 0.5;
        let shot = shoot(&mut game)?;
        for (index, material) in materials.iter().enumerate() {
            let expected = 0.5 * gltf_light(material, Vec3::Y, to_sun);
            assert_light(shot.at(x(index), 0.0), expected);
            assert_light(shot.at(x(index), 5.0), expected);
        }
    }
    Ok(())
}

#[test]
fn white_things_vanish_in_even_white_light() -> Result {
    let mut game = studio()?;
    for (column, roughness) in [0.05, 0.3, 0.6, 1.0].into_iter().enumerate() {
        for metallic in [0.0, 1.0] {
            let at = vec3(7.0 * column as f32 - 10.5, 0.0, 8.0 * metallic - 4.0);
            put(
                &mut game,
                Shape::sphere(3.0),
                Material {
                    metallic,
                    roughness,
                    ..Material::default()
                },
                at,
            );
        }
    }
    game.scene.environment.sky = Sky::Image(Image::cubemap_from_fn(4, |_| Color::WHITE).into());
    game.scene.environment.exposure = 0.5;
    let shot = shoot(&mut game)?;
    for (x, y) in (0..160).flat_map(|x| (0..90).map(move |y| (x, y))) {
        assert_light(shot.pixel(x, y), Vec3::splat(0.5));
    }

    game.scene.environment.sky = Sky::Color(Color::BLACK);
    game.scene.environment.ambient_color = Color::RED;
    game.scene.environment.ambient_strength = 0.6;
    assert_light(shoot(&mut game)?.at(3.5, 4.0), Vec3::X * 0.3);
    Ok(())
}

#[test]
fn the_sky_shows_and_shines_from_the_right_sides() -> Result {
    let mut game = studio()?;
    let paint = |direction: Vec3| {
        Color::from_linear(direction.normalize().map(|c| c * 0.5 + 0.5).extend(1.0))
    };
    let panorama = Image::from_fn(128, 64, |x, y| {
        let (around, down) = (
            ((x as f32 + 0.5) / 64.0 - 1.0) * PI,
            (y as f32 + 0.5) / 64.0 * PI,
        );
        paint(vec3(
            around.sin() * down.sin(),
            down.cos(),
            -around.cos() * down.sin(),
        ))
    });
    let ball = put(
        &mut game,
        Shape::sphere(1.0),
        Material {
            metallic: 1.0,
            roughness: 0.0,
            ..Material::default()
        },
        Vec3::ZERO,
    );
    for image in [Image::cubemap_from_fn(32, paint), panorama] {
        game.scene.environment.sky = Sky::Image(image.into());
        for direction in [
            vec3(1.0, 0.2, 0.3),
            vec3(-0.4, 0.5, -1.0),
            vec3(0.2, -1.0, 0.6),
        ]
        .map(Vec3::normalize)
        {
            // Far from the origin, to show that the sky is at no distance in particular.
            let eye = Vec3::splat(500.0);
            game.scene.set_camera(Camera::fixed(eye, eye + direction));
            let sky = shoot(&mut game)?.pixel(80, 45);
            assert!(
                sky.abs_diff_eq(direction * 0.5 + 0.5, 0.02),
                "{sky} towards {direction}"
            );

            game.scene
                .set_camera(Camera::fixed(direction * 1.5, Vec3::ZERO));
            let mirrored = shoot(&mut game)?.pixel(80, 45);
            assert!(
                mirrored.abs_diff_eq(direction * 0.5 + 0.5, 0.04),
                "{mirrored} from {direction}"
            );
        }
    }

    // The cosine-weighted mean of this sky over the upper half is 1/2 + 1/3 in green.
    game.scene.despawn(ball)?;
    tile(&mut game, matt(Color::WHITE), 0.0);
    game.scene.set_camera(super::overhead(10.0));
    assert_light(shoot(&mut game)?.at(0.0, 0.0), vec3(0.5, 5.0 / 6.0, 0.5));
    Ok(())
}

#[test]
fn the_procedural_sky_follows_the_sun() -> Result {
    let mut game = studio()?;
    game.scene.environment.sky = Sky::Procedural;
    game.scene.environment.sun.strength = 0.5;
    tile(&mut game, matt(Color::WHITE), 0.0);
    game.scene
        .set_camera(Camera::fixed(vec3(0.0, 1.0, 3.0), vec3(0.0, 1.0, 0.0)));
    let mut look = |direction: Vec3| -> Result<[Vec3; 3]> {
        game.scene.environment.sun.direction = direction;
        let shot = shoot(&mut game)?;
        Ok([shot.pixel(20, 2), shot.pixel(60, 43), shot.pixel(80, 75)])
    };
    let [noon_sky, _, noon_ground] = look(Vec3::NEG_Y)?;
    let [_, dusk_horizon, _] = look(vec3(0.0, -0.02, 1.0))?;
    let [night_sky, _, night_ground] = look(Vec3::Y)?;
    assert!(
        noon_sky.z > 2.0 * noon_sky.x && noon_sky.z > 0.4,
        "{noon_sky}"
    );
    assert!(dusk_horizon.x > 2.0 * dusk_horizon.z, "{dusk_horizon}");
    assert!(
        night_sky.max_element() < 0.05
            && night_ground.max_element() < 0.05
            && noon_ground.min_element() > 0.6
    );
    Ok(())
}

#[test]
fn hundreds_of_lamps_add_up() -> Result {
    let mut game = studio()?;
    let floor = matt(Color::WHITE);
    put(
        &mut game,
        Shape::plane(40.0, 40.0),
        floor.clone(),
        Vec3::ZERO,
    );
    let mut random = fastrand::Rng::with_seed(7);
    let lamps: Vec<(Light, Vec3)> = (0..1100)
        .map(|index| {
            let color = Color::rgb(random.f32(), random.f32(), random.f32());
            let light = if index % 3 == 0 {
                Light::spot(color, 0.2, 0.7)
            } else {
                Light::point(color, 0.1)
            };
            (
                light.with_range(2.5),
                vec3(
                    32.0 * random.f32() - 16.0,
                    0.8 + random.f32(),
                    18.0 * random.f32() - 9.0,
                ),
            )
        })
        .collect();
    for &(light, at) in &lamps {
        game.scene.spawn((
            light,
            Transform::at(at.x, at.y, at.z).looking_at(at.with_y(0.0)),
        ));
    }
    let shot = shoot(&mut game)?;
    for _ in 0..200 {
        let (x, y) = (random.u32(0..160), random.u32(0..90));
        let point = vec3(x as f32 - 79.5, 0.0, y as f32 - 44.5) / 5.0;
        let shine = |(light, at): &(Light, Vec3)| {
            let offset = *at - point;
            let window = (1.0 - (offset.length() / light.range).powi(4)).max(0.0);
            let spot = light.cone.map_or(1.0, |cone| {
                ((offset.normalize().y - cone.outer.cos()) / (cone.inner.cos() - cone.outer.cos()))
                    .clamp(0.0, 1.0)
            });
            let strength = light.strength * (window * spot).powi(2) / offset.length_squared();
            light.color.to_linear().truncate() * strength * gltf_light(&floor, Vec3::Y, offset)
        };
        assert_light(shot.pixel(x, y), lamps.iter().map(shine).sum());
    }
    Ok(())
}

#[test]
fn stretched_and_mirrored_objects_are_lit_by_their_true_normals() -> Result {
    let mut game = studio()?;
    let to_sun = vec3(1.0, 1.5, 0.3);
    game.scene.environment.sun.direction = -to_sun;
    game.scene.environment.sun.strength = 0.8;
    let slope = Shape::plane(4.0, 4.0).rotated(Quat::from_rotation_z(-0.6));
    let scales = [
        vec3(1.0, 0.2, 1.0),
        vec3(-1.0, 1.0, 1.0),
        vec3(-0.8, 0.5, -1.2),
        vec3(1.0, 2.0, -1.0),
    ];
    let model = Handle::new(Model::new(slope, matt(Color::WHITE)));
    let x = |index: usize| 6.0 * index as f32 - 9.0;
    for (index, scale) in scales.into_iter().enumerate() {
        game.scene.spawn((
            model.clone(),
            Transform {
                scale,
                ..Transform::at(x(index), 0.0, 0.0)
            },
        ));
    }
    let shot = shoot(&mut game)?;
    for (index, scale) in scales.into_iter().enumerate() {
        let normal = (Quat::from_rotation_z(-0.6) * Vec3::Y / scale).normalize();
        assert_light(
            shot.at(x(index), 0.0),
            0.8 * gltf_light(&matt(Color::WHITE), normal, to_sun),
        );
    }
    Ok(())
}

#[test]
fn a_normal_map_tilts_the_surface_with_or_without_tangents() -> Result {
    let mut game = studio()?;
    let to_sun = vec3(0.7, 1.0, -0.6);
    game.scene.environment.sun.direction = -to_sun;
    game.scene.environment.sun.strength = 0.7;
    // Right in the image is +X, and up is -Z.
    let map = Handle::new(Image::from_fn(1, 1, |_, _| Color::rgb(0.7, 0.75, 0.884)));
    let bumpy = Handle::new(Material {
        normal_map: Some(map.into()),
        ..matt(Color::WHITE)
    });
    let mut with_tangents = Shape::plane(4.0, 4.0);
    with_tangents.make_tangents()?;
    tile(&mut game, bumpy.clone(), -10.0);
    put(&mut game, with_tangents.clone(), bumpy.clone(), Vec3::ZERO);
    let mirrored = put(&mut game, with_tangents, bumpy, Vec3::X * 10.0);
    game.scene.transform_mut(mirrored)?.scale.x = -1.0;
    let shot = shoot(&mut game)?;
    for (x, right) in [(-10.0, 0.4), (0.0, 0.4), (10.0, -0.4)] {
        assert_light(
            shot.at(x, 0.0),
            0.7 * gltf_light(&matt(Color::WHITE), vec3(right, 0.768, -0.5), to_sun),
        );
    }
    Ok(())
}

#[test]
fn a_normal_map_follows_its_texture_transform() -> Result {
    let mut game = studio()?;
    game.scene.environment.sun.direction = vec3(-0.7, -1.0, 0.3);
    game.scene.environment.sun.strength = 0.7;
    let image = Handle::new(Image::from_fn(1, 1, |_, _| Color::rgb(0.7, 0.75, 0.884)));
    let transforms = [
        Affine2::from_angle(PI / 2.0),
        Affine2::from_angle(-2.4),
        Affine2::from_scale(vec2(-1.0, 1.0)),
    ];
    for (x, transform) in [-8.0, 0.0, 8.0].into_iter().zip(transforms) {
        // The transform is in the mesh in one row, and in the texture in the other.
        for (z, in_mesh, in_texture) in [
            (-3.0, transform, Affine2::IDENTITY),
            (3.0, Affine2::IDENTITY, transform),
        ] {
            let mut mesh = Shape::plane(4.0, 4.0);
            mesh.uvs
                .iter_mut()
                .for_each(|uv| *uv = in_mesh.transform_point2(*uv));
            mesh.make_tangents()?;
            let texture = camshaft::assets::Texture {
                transform: in_texture,
                ..image.clone().into()
            };
            let material = Material {
                normal_map: Some(texture),
                ..matt(Color::WHITE)
            };
            put(&mut game, mesh, material, vec3(x, 0.0, z));
        }
    }
    let shot = shoot(&mut game)?;
    for x in [-8.0, 0.0, 8.0] {
        assert_light(shot.at(x, 3.0), shot.at(x, -3.0));
    }
    Ok(())
}

#[test]
fn a_dark_gradient_is_dithered() -> Result {
    let mut game = studio()?;
    game.scene.environment.sun.strength = 0.9;
    let mut plane = Shape::plane(32.0, 18.0);
    let get_color = |position: &Vec3| {
        Vec3::splat(0.035 + 0.005 * position.x / 16.0)
            .extend(1.0)
            .to_array()
    };
    plane.colors = plane.positions.iter().map(get_color).collect();
    put(&mut game, plane, matt(Color::WHITE), Vec3::ZERO);
    let image = shoot(&mut game)?.0;
    let means = Vec::from_iter((0..160).map(|x| {
        (0..90)
            .map(|y| f32::from(image.pixel(x, y)[1]))
            .sum::<f32>()
            / 90.0
    }));
    let largest_step = means
        .windows(2)
        .map(|pair| (pair[1] - pair[0]).abs())
        .fold(0.0, f32::max);
    assert!(
        largest_step < 0.6 && means[159] > means[0] + 4.0,
        "{means:?}"
    );
    Ok(())
}
