use camshaft::prelude::*;

use super::{assert_light, matt, overhead, put, shoot, studio, sunny_floor};

#[test]
fn the_sun_casts_shadows_in_every_cascade() -> Result {
    let mut game = sunny_floor()?;
    let open = shoot(&mut game)?.at(0.0, 0.0);
    assert!(open.x > 0.6);
    put(
        &mut game,
        Shape::cuboid(3.0, 0.2, 3.0),
        matt(Color::RED),
        vec3(-4.0, 4.0, 0.0),
    );
    // Far out of view, but its shadow is not.
    put(
        &mut game,
        Shape::cuboid(3.0, 0.2, 3.0),
        matt(Color::RED),
        vec3(-192.0, 200.0, 5.0),
    );
    let ghost = put(
        &mut game,
        Shape::cuboid(3.0, 0.2, 3.0),
        matt(Color::RED),
        vec3(-4.0, 4.0, -5.0),
    );
    game.scene.add(ghost, NoShadow)?;
    // The cascades end at 7.5, 15, 30 and 60 m, and blend just before.
    for height in [5.0, 7.0, 11.0, 14.0, 20.0, 40.0] {
        game.scene.set_camera(overhead(height));
        let shot = shoot(&mut game)?;
        assert_light(shot.at(0.0, 0.0), Vec3::ZERO);
        assert_light(shot.at(8.0, 5.0), Vec3::ZERO);
        for (x, z) in [
            (0.0, -5.0),
            (2.4, 0.0),
            (0.0, 2.4),
            (-12.0, 7.0),
            (14.0, -8.0),
        ] {
            assert_light(shot.at(x, z), open);
        }
    }
    game.scene.set_camera(overhead(70.0));
    assert_light(shoot(&mut game)?.at(0.0, 0.0), open);
    Ok(())
}

#[test]
fn shadow_edges_hold_still_as_the_camera_moves() -> Result {
    let mut game = sunny_floor()?;
    put(
        &mut game,
        Shape::cylinder(2.0, 0.2),
        matt(Color::RED),
        vec3(-5.0, 5.0, 0.0),
    );
    let before = shoot(&mut game)?;
    // One pixel to the side, which is no whole number of shadow texels.
    let moved = overhead(10.0).placed(vec3(0.2, 10.0, 0.0), vec3(0.2, 0.0, 0.0));
    game.scene.set_camera(moved);
    let after = shoot(&mut game)?;
    let mut soft_pixels = 0;
    for (x, y) in (68..95).flat_map(|x| (30..60).map(move |y| (x, y))) {
        assert_light(after.pixel(x - 1, y), before.pixel(x, y));
        soft_pixels += u32::from((0.1..0.55).contains(&before.pixel(x, y).y));
    }
    assert!(soft_pixels > 20, "{soft_pixels}");
    Ok(())
}

#[test]
fn cut_out_parts_let_the_sun_through() -> Result {
    let mut game = sunny_floor()?;
    let half = Image::from_fn(16, 1, |x, _| {
        Color::WHITE.with_alpha(if x < 8 { 1.0 } else { 0.0 })
    });
    let leaf = Material {
        alpha: AlphaMode::Mask(0.5),
        ..Material::textured(half)
    };
    put(
        &mut game,
        Shape::plane(6.0, 4.0),
        leaf,
        vec3(-8.0, 8.0, 0.0),
    );
    let shot = shoot(&mut game)?;
    assert_light(shot.at(-1.5, 0.0), Vec3::ZERO);
    assert_light(shot.at(1.5, 0.0), shot.at(10.0, 0.0));
    Ok(())
}

#[test]
fn chosen_lamps_cast_shadows() -> Result {
    let mut game = studio()?;
    put(
        &mut game,
        Shape::plane(60.0, 60.0),
        matt(Color::WHITE),
        Vec3::ZERO,
    );
    let sides = [Vec3::X, Vec3::NEG_X, Vec3::Z, Vec3::NEG_Z];
    for side in sides {
        put(
            &mut game,
            Shape::cube(0.8),
            matt(Color::RED),
            side * 3.0 + Vec3::Y * 2.5,
        );
    }
    let above = Transform::at(0.0, 5.0, 0.0).looking_at(Vec3::ZERO);
    for light in [
        Light::point(Color::WHITE, 40.0),
        Light::spot(Color::WHITE, 40.0, 1.02),
    ] {
        let lamp = game.scene.spawn((light.with_range(30.0), above));
        let open = shoot(&mut game)?;
        game.scene.get_mut::<Light>(lamp)?.shadows = true;
        let shaded = shoot(&mut game)?;
        for side in sides {
            assert!(open.at(6.0 * side.x, 6.0 * side.z).x > 0.05);
            assert_light(shaded.at(6.0 * side.x, 6.0 * side.z), Vec3::ZERO);
        }
        for (x, z) in [(0.0, 0.0), (4.0, 4.0), (-4.0, 3.0)] {
            assert_light(shaded.at(x, z), open.at(x, z));
        }
        game.scene.despawn(lamp)?;
    }
    Ok(())
}

#[test]
fn a_single_sided_ceiling_blocks_the_sun_and_lights() -> Result {
    let mut game = sunny_floor()?;
    let light = Light::point(Color::WHITE, 500.0).with_shadows();
    game.scene.spawn((light, Transform::at(0.0, 16.0, 0.0)));
    assert!(shoot(&mut game)?.at(0.0, 0.0).x > 0.9);
    let ceiling = Shape::plane(90.0, 90.0).rotated(Quat::from_rotation_x(std::f32::consts::PI));
    put(&mut game, ceiling, matt(Color::WHITE), Vec3::Y * 12.0);
    assert_light(shoot(&mut game)?.at(0.0, 0.0), Vec3::ZERO);
    Ok(())
}

#[test]
fn smooth_normals_on_coarse_facets_show_no_acne() -> Result {
    let mut game = studio()?;
    let sun = &mut game.scene.environment.sun;
    (sun.strength, sun.direction) = (0.8, vec3(-1.0, -0.6, 0.2));
    // The normals point at the sun, which is 59 degrees from the facet's own normal.
    let mut facet = Shape::plane(30.0, 16.0);
    facet.normals.fill(-sun.direction.normalize());
    put(&mut game, facet, matt(Color::WHITE), Vec3::ZERO);
    let unshadowed = shoot(&mut game)?;
    game.scene.environment.sun.shadows = true;
    let shadowed = shoot(&mut game)?;
    for (x, y) in (20..140).flat_map(|x| (20..70).map(move |y| (x, y))) {
        assert_light(shadowed.pixel(x, y), unshadowed.pixel(x, y));
    }
    Ok(())
}

#[test]
fn every_light_up_to_the_limit_casts_shadows_and_none_leaks() -> Result {
    let mut game = studio()?;
    put(
        &mut game,
        Shape::plane(60.0, 60.0),
        matt(Color::WHITE),
        Vec3::ZERO,
    );
    // Each light has open floor under it and a wall 0.6 m to its right, and reaches no other cell.
    let cells = Vec::from_iter((0..64).map(|index| {
        vec3(
            (index % 11) as f32 * 2.8 - 14.1,
            0.0,
            (index / 11) as f32 * 2.8 - 6.9,
        )
    }));
    for &cell in &cells {
        let light = Light::point(Color::WHITE, 1.0)
            .with_range(1.5)
            .with_shadows();
        game.scene
            .spawn((light, Transform::from_position(cell + Vec3::Y * 0.5)));
        put(
            &mut game,
            Shape::cuboid(0.1, 2.0, 1.0),
            matt(Color::BLACK),
            cell + Vec3::X * 0.6,
        );
    }
    for (limit, expected_lit_counts) in [(64, 64..=64), (20, 1..=20)] {
        game.graphics.shadow_lights = limit;
        let shot = shoot(&mut game)?;
        let lit_count = cells
            .iter()
            .filter(|cell| shot.at(cell.x, cell.z).x > 0.01)
            .count();
        assert!(
            expected_lit_counts.contains(&lit_count),
            "{lit_count} lights shine with a limit of {limit}"
        );
        for cell in &cells {
            assert_light(shot.at(cell.x + 1.0, cell.z), Vec3::ZERO);
        }
    }
    game.graphics.shadow_lights = 0;
    let shot = shoot(&mut game)?;
    assert!(
        cells
            .iter()
            .all(|cell| shot.at(cell.x + 1.0, cell.z).x > 0.05)
    );
    Ok(())
}
