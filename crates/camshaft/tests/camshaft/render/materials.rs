use camshaft::{
    assets::{PixelFormat, Texture, Topology},
    prelude::*,
};

use super::{assert_light, matt, put, shoot, studio, tile, unlit};

fn flat(color: Color) -> Option<Texture> {
    Some(Handle::new(Image::from_fn(2, 2, |_, _| color)).into())
}

fn shown(image: impl Into<Handle<Image>>) -> Material {
    Material {
        unlit: true,
        ..Material::textured(image)
    }
}

#[test]
fn colour_maps_are_srgb_and_data_maps_linear() -> Result {
    let mut game = studio()?;
    game.scene.environment.ambient_strength = 1.0;
    let grey = Color::rgb8(128, 128, 128);
    tile(
        &mut game,
        Material {
            color_map: flat(grey),
            ..unlit(Color::YELLOW)
        },
        -12.0,
    );
    tile(
        &mut game,
        Material {
            occlusion_map: flat(grey),
            ..matt(Color::WHITE)
        },
        -6.0,
    );
    let glow = Material {
        emissive: Color::CYAN,
        emissive_strength: 2.0,
        emissive_map: flat(grey),
        ..matt(Color::BLACK)
    };
    tile(
        &mut game,
        Material {
            occlusion_map: flat(Color::BLACK),
            ..glow
        },
        0.0,
    );
    let shot = shoot(&mut game)?;
    assert_light(shot.at(-12.0, 0.0), vec3(0.216, 0.216, 0.0));
    assert_light(shot.at(-6.0, 0.0), Vec3::splat(0.502));
    assert_light(shot.at(0.0, 0.0), vec3(0.0, 0.432, 0.432));

    game.scene.environment.ambient_strength = 0.0;
    game.scene.environment.sun.strength = 0.1;
    let metal = Material {
        color: Color::ORANGE,
        metallic: 1.0,
        roughness: 1.0,
        ..Material::default()
    };
    tile(
        &mut game,
        Material {
            metallic_roughness_map: flat(Color::rgb8(0, 153, 204)),
            ..metal.clone()
        },
        6.0,
    );
    tile(
        &mut game,
        Material {
            metallic: 0.8,
            roughness: 0.6,
            ..metal
        },
        12.0,
    );
    let shot = shoot(&mut game)?;
    assert_light(shot.at(6.0, 0.0), shot.at(12.0, 0.0));
    Ok(())
}

#[test]
fn fine_patterns_average_in_linear_light_and_stay_sharp_across_a_slope() -> Result {
    let mut game = studio()?;
    game.graphics.anisotropy = Some(16);
    let checks = Image::from_fn(256, 256, |x, y| {
        if (x + y) % 2 == 0 {
            Color::WHITE
        } else {
            Color::BLACK
        }
    });
    tile(&mut game, shown(checks), -8.0);
    // Stripes 5 pixels wide, squeezed 16 times along their length: only anisotropic filtering keeps them.
    let stripes = Image::from_fn(64, 256, |x, _| {
        if x / 8 % 2 == 0 {
            Color::WHITE
        } else {
            Color::BLACK
        }
    });
    put(
        &mut game,
        Shape::plane(8.0, 2.0),
        shown(stripes),
        Vec3::X * 4.0,
    );
    let shot = shoot(&mut game)?;
    assert_light(shot.at(-8.3, 0.4), Vec3::splat(0.5));
    assert!(
        shot.at(4.5, 0.0).x > 0.8 && shot.at(5.5, 0.0).x < 0.2,
        "{} {}",
        shot.at(4.5, 0.0),
        shot.at(5.5, 0.0)
    );
    Ok(())
}

#[test]
fn blended_objects_draw_from_far_to_near() -> Result {
    let mut game = studio()?;
    let glass = |color: Color| Material {
        alpha: AlphaMode::Blend,
        ..unlit(color.with_alpha(0.5))
    };
    let pane = |game: &mut Harness, material: Material, y: f32| {
        put(game, Shape::plane(4.0, 4.0), material, Vec3::Y * y)
    };
    let red = pane(&mut game, glass(Color::RED), 3.0);
    pane(&mut game, glass(Color::BLUE), 1.0);
    pane(&mut game, glass(Color::GREEN), 2.0);
    assert_light(shoot(&mut game)?.at(0.0, 0.0), vec3(0.5, 0.25, 0.125));
    game.scene.transform_mut(red)?.position.y = 0.5;
    assert_light(shoot(&mut game)?.at(0.0, 0.0), vec3(0.125, 0.5, 0.25));

    let lid = Handle::new(unlit(Color::WHITE.with_alpha(0.5)));
    put(
        &mut game,
        Shape::plane(4.0, 4.0),
        lid.clone(),
        Vec3::Y * 5.0,
    );
    assert_light(shoot(&mut game)?.at(0.0, 0.0), Vec3::ONE);
    lid.edit(|material| material.alpha = AlphaMode::Blend);
    assert_light(shoot(&mut game)?.at(0.0, 0.0), vec3(0.5625, 0.75, 0.625));
    Ok(())
}

#[test]
fn blended_objects_keep_their_order_whichever_moved_last() -> Result {
    let mut game = studio()?;
    let [red, blue] = [Color::RED, Color::BLUE].map(|color| {
        let glass = Material {
            alpha: AlphaMode::Blend,
            ..unlit(color.with_alpha(0.5))
        };
        Handle::new(Model::new(Shape::plane(2.0, 2.0), glass))
    });
    let speck = Handle::new(Model::solid(Shape::plane(0.1, 0.1), Color::WHITE));
    let (mut pairs, mut specks) = (Vec::new(), Vec::new());
    for column in 0..10 {
        let x = 3.0 * column as f32 - 13.5;
        pairs.push([(&red, 1.0), (&blue, 2.0)].map(|(model, y)| {
            // Enough lie between the panes for the moves to fill several chunks.
            let far_off = (speck.clone(), Transform::at(0.0, 0.0, 500.0));
            specks.extend((0..450).map(|_| game.scene.spawn(far_off.clone())));
            game.scene.spawn((model.clone(), Transform::at(x, y, 0.0)))
        }));
    }
    let mut random = fastrand::Rng::with_seed(1);
    for _ in 0..16 {
        let share = [0.0, 0.1, 0.6, 1.0][random.usize(..4)];
        for &object in pairs.as_flattened().iter().chain(&specks) {
            if random.f32() < share {
                let transform = game.scene.transform_mut(object)?;
                transform.position.y = 8.0 * random.f32();
                transform.scale.x = if random.bool() { 1.0 } else { -1.0 };
            }
        }
        let shot = shoot(&mut game)?;
        for pair in &pairs {
            let [red, blue] = pair.map(|pane| game.scene.world_position(pane).unwrap());
            let on_top = if red.y > blue.y { Vec3::X } else { Vec3::Z };
            assert_light(shot.at(red.x, 0.0), (Vec3::X + Vec3::Z + on_top) / 4.0);
        }
    }
    Ok(())
}

#[test]
fn masks_and_backs_are_cut_away_as_the_material_says() -> Result {
    let mut game = studio()?;
    game.scene.environment.sun.strength = 0.8;
    for (x, cutoff) in [(-12.0, 0.3), (-6.0, 0.5)] {
        tile(
            &mut game,
            Material {
                alpha: AlphaMode::Mask(cutoff),
                ..unlit(Color::RED.with_alpha(0.4))
            },
            x,
        );
    }
    for (x, double_sided) in [(0.0, false), (6.0, true)] {
        let back = tile(
            &mut game,
            Material {
                double_sided,
                ..matt(Color::WHITE)
            },
            x,
        );
        game.scene
            .transform_mut(back)?
            .rotate_x(std::f32::consts::PI);
    }
    tile(&mut game, matt(Color::WHITE), 12.0);
    let shot = shoot(&mut game)?;
    assert_light(shot.at(-12.0, 0.0), Vec3::X);
    assert_light(shot.at(-6.0, 0.0), Vec3::ZERO);
    assert_light(shot.at(0.0, 0.0), Vec3::ZERO);
    assert_light(shot.at(6.0, 0.0), shot.at(12.0, 0.0));
    Ok(())
}

#[test]
fn meshes_without_normals_are_flat_and_lines_unlit() -> Result {
    let mut game = studio()?;
    game.scene.environment.sun.strength = 0.8;
    put(
        &mut game,
        Mesh {
            normals: Vec::new(),
            ..Shape::plane(4.0, 4.0)
        },
        matt(Color::WHITE),
        Vec3::ZERO,
    );
    tile(&mut game, matt(Color::WHITE), 6.0);
    let positions = vec![vec3(-10.0, 0.0, 5.1), vec3(10.0, 0.0, 5.1)];
    put(
        &mut game,
        Mesh {
            topology: Topology::Lines,
            positions,
            indices: vec![0, 1],
            ..Mesh::default()
        },
        matt(Color::GREEN),
        Vec3::ZERO,
    );
    let shot = shoot(&mut game)?;
    assert_light(shot.at(0.0, 0.0), shot.at(6.0, 0.0));
    assert_light(shot.at(0.0, 5.1), Vec3::Y);
    Ok(())
}

#[test]
fn images_and_meshes_change_at_run_time() -> Result {
    let mut game = studio()?;
    let image = Handle::new(Image::from_fn(64, 64, |_, _| Color::RED));
    let mesh = Handle::new(Shape::plane(2.0, 2.0).moved(100.0, 0.0, 0.0));
    game.scene
        .spawn(Handle::new(Model::new(mesh.clone(), shown(image.clone()))));
    assert_light(shoot(&mut game)?.at(0.0, 0.0), Vec3::ZERO);
    // Had the bounds stayed behind, it would still be culled.
    mesh.edit(|mesh| {
        mesh.positions
            .iter_mut()
            .for_each(|position| position.x -= 100.0)
    });
    assert_light(shoot(&mut game)?.at(0.0, 0.0), Vec3::X);
    for (side, color) in [(64, Color::GREEN), (5, Color::BLUE)] {
        image.set(Image::from_fn(side, side, |_, _| color));
        assert_light(shoot(&mut game)?.at(0.0, 0.0), color.to_linear().truncate());
    }
    Ok(())
}

#[test]
fn compressed_images_of_odd_sizes_are_not_stretched() -> Result {
    let mut game = studio()?;
    // Two blocks, of which the image holds four red columns and one blue.
    let block = |rgb565: u16| [rgb565.to_le_bytes(), rgb565.to_le_bytes(), [0; 2], [0; 2]].concat();
    let image = Image {
        format: PixelFormat::Bc1,
        ..Image::rgba(5, 3, [block(0xF800), block(0x001F)].concat())
    };
    put(
        &mut game,
        Shape::plane(20.0, 6.0),
        shown(image),
        vec3(0.1, 0.0, 0.0),
    );
    let shot = shoot(&mut game)?;
    assert_light(shot.at(4.0, 0.0), Vec3::X);
    assert_light(shot.at(8.0, 0.0), Vec3::Z);
    Ok(())
}

#[test]
fn broken_assets_are_harmless_and_a_missing_image_is_obvious() -> Result {
    let mut game = studio()?;
    game.allow_errors("no such");
    let missing = game.assets.load("no such image.png");
    put(
        &mut game,
        Shape::plane(16.0, 16.0),
        shown(missing),
        Vec3::X * -8.0,
    );
    tile(&mut game, shown(Image::rgba(4, 4, vec![0; 3])), 4.0);
    put(
        &mut game,
        Mesh {
            indices: vec![0, 1, 900],
            ..Shape::plane(4.0, 4.0)
        },
        unlit(Color::WHITE),
        Vec3::X * 10.0,
    );
    put(&mut game, Mesh::default(), unlit(Color::WHITE), Vec3::ZERO);
    let no_model = game.assets.load::<Model>("no such model.glb");
    game.scene.spawn(no_model);
    let shot = shoot(&mut game)?;
    assert_light(shot.at(-7.0, 1.0), vec3(1.0, 0.0, 1.0));
    assert_light(shot.at(-5.0, 1.0), Vec3::ZERO);
    assert_light(shot.at(10.0, 0.0), Vec3::ZERO);
    Ok(())
}
