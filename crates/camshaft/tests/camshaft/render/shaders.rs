use camshaft::prelude::*;

use super::{assert_light, matt, put, shoot, studio, sunny_floor, tile, unlit};

fn shader(source: &str) -> Shader {
    Shader {
        name: "paint.wgsl".into(),
        source: source.into(),
    }
}

const PAINT: &str = "
struct Params { strength: f32, color: vec3f }
fn surface(in: Surface, params: Params) -> Surface {
    var out = in;
    out.color = vec4f(params.color * params.strength, 1.0);
    return out;
}";

#[test]
fn a_surface_takes_parameters_and_keeps_lighting_and_instancing() -> Result {
    let mut game = studio()?;
    game.scene.environment.sun.strength = 0.8;
    let paint = Handle::new(shader(PAINT));
    let plane = Handle::new(Shape::plane(4.0, 4.0));
    for (x, color) in [(-6.0, Color::RED), (6.0, Color::CYAN)] {
        let mut material = Material {
            shader: Some(paint.clone()),
            ..matt(Color::WHITE)
        };
        material.set_param("color", color);
        material.set_param("strength", 1.0);
        game.scene.spawn((
            Handle::new(Model::new(plane.clone(), material)),
            Transform::at(x, 0.0, 0.0),
        ));
    }
    game.step(2)?;
    assert_eq!(game.stats.renderer.draw_calls, 1);
    tile(&mut game, matt(Color::RED), -12.0);
    tile(&mut game, matt(Color::CYAN), 12.0);
    let shot = shoot(&mut game)?;
    assert_light(shot.at(-6.0, 0.0), shot.at(-12.0, 0.0));
    assert_light(shot.at(6.0, 0.0), shot.at(12.0, 0.0));
    Ok(())
}

#[test]
fn moved_vertices_are_seen_and_cast_their_shadow() -> Result {
    let mut game = sunny_floor()?;
    let slide = shader(
        "const MAX_OFFSET = 30.0;\nfn displace(in: Vertex) -> vec3f { return vec3f(-30.0, 0.0, 0.0); }",
    );
    put(
        &mut game,
        Shape::plane(3.0, 3.0),
        Material {
            shader: Some(slide.into()),
            ..unlit(Color::RED)
        },
        vec3(30.0, 5.0, 0.0),
    );
    let shot = shoot(&mut game)?;
    assert_light(shot.at(0.0, 0.0), Vec3::X);
    assert_light(shot.at(5.0, 0.0), Vec3::ZERO);
    assert!(shot.at(10.0, 0.0).y > 0.5);
    Ok(())
}

#[test]
fn effects_run_in_order() -> Result {
    let mut game = studio()?;
    tile(&mut game, unlit(Color::RED), -6.0);
    let flip = shader(
        "fn effect(in: Pixel) -> vec3f { return sample_screen(vec2f(1.0 - in.uv.x, in.uv.y)).grb; }",
    );
    let scale = shader(
        "struct Params { by: vec3f }\nfn effect(in: Pixel, params: Params) -> vec3f { return in.color * params.by; }",
    );
    let mut dim = Effect::new(scale);
    dim.set_param("by", vec3(1.0, 0.5, 1.0));
    game.scene.environment.effects = vec![Effect::new(flip), dim];
    let shot = shoot(&mut game)?;
    assert_light(shot.at(6.0, 0.0), Vec3::Y * 0.5);
    assert_light(shot.at(-6.0, 0.0), Vec3::ZERO);
    Ok(())
}

#[test]
fn a_broken_edit_names_its_line_and_leaves_the_last_good_shader() -> Result {
    let mut game = studio()?;
    game.allow_errors("paint.wgsl");
    let handle = Handle::new(shader(PAINT));
    let mut material = Material {
        shader: Some(handle.clone()),
        ..unlit(Color::WHITE)
    };
    material.set_param("color", Color::GREEN);
    material.set_param("strength", 1.0);
    tile(&mut game, material, 0.0);
    assert_light(shoot(&mut game)?.at(0.0, 0.0), Vec3::Y);
    let mistakes = [
        ("params.color", "params.colour", "paint.wgsl:5:"),
        ("var out = in;", "var out = in", "paint.wgsl:5:"),
        ("return out;", "return out.color;", "paint.wgsl:6:"),
        ("return out;\n}", "return out;\n", "paint.wgsl:6"),
        (
            "strength: f32",
            "strength: f32, count: u32",
            "paint.wgsl: the field `count`",
        ),
        ("fn surface", "fn surfase", "paint.wgsl: it has no function"),
    ];
    for (right, wrong, start) in mistakes {
        handle.set(shader(&PAINT.replace(right, wrong)));
        game.step(1)?;
        assert_light(shoot(&mut game)?.at(0.0, 0.0), Vec3::Y);
        let errors = &game.stats.renderer.shader_errors;
        assert!(
            errors.len() == 1 && errors[0].starts_with(start),
            "{wrong}: {errors:?}"
        );
    }
    handle.set(shader(&PAINT.replace("params.color", "params.color.grb")));
    game.step(1)?;
    assert_light(shoot(&mut game)?.at(0.0, 0.0), Vec3::X);
    assert_eq!(game.stats.renderer.shader_errors, [] as [&str; 0]);

    handle.set(shader(&PAINT.replace("strength", "power")));
    game.step(2)?;
    assert_eq!(
        game.stats.renderer.shader_errors,
        ["paint.wgsl: `Params` has no field `strength`"]
    );
    Ok(())
}

#[test]
fn the_manuals_shader_glows_as_it_says() -> Result {
    let page = include_str!("../../../../../docs/shaders.md");
    let source = page.split("```").find_map(|part| part.strip_prefix("wgsl"));
    let mut material = Material {
        shader: Some(Handle::new(shader(source.expect("it has a sample")))),
        ..matt(Color::BLACK)
    };
    material.set_param("glow", Color::RED);
    material.set_param("speed", 0.0);
    let mut game = studio()?;
    tile(&mut game, material, 0.0);
    assert_light(shoot(&mut game)?.at(0.0, 0.0), Vec3::X * 0.5);
    Ok(())
}

#[test]
fn a_shaders_names_neither_collide_with_nor_change_the_engines() -> Result {
    let mut game = studio()?;
    game.scene.environment.sky = Sky::Procedural;
    game.scene.environment.sun.strength = 0.4;
    let source = "
        const PI = 3.0;
        struct GpuMaterial { normal: f32, camera: f32 }
        var<private> camera: f32 = 1.0;
        fn reflect(a: vec3f, b: vec3f) -> vec3f { return a * b; }
        fn saturate(x: f32) -> f32 { return 0.0; } /* fn color /* nested */ */
        fn normal(value: GpuMaterial) -> f32 { return value.normal * value.camera; }
        fn evaluate_material() -> f32 { return normal(GpuMaterial(PI / 3.0, camera)); }
        fn surface(in: Surface) -> Surface { var out = in; out.normal *= evaluate_material(); return out; }
        fn effect(in: Pixel) -> vec3f { return sample_screen(in.uv) + saturate(1.0); }";
    let handle = Handle::new(shader(source));
    for (z, alpha) in [(-3.0, AlphaMode::Opaque), (3.0, AlphaMode::Blend)] {
        for (x, shader) in [(-6.0, None), (6.0, Some(handle.clone()))] {
            let material = Material {
                shader,
                alpha,
                metallic: 0.6,
                ..Material::solid(Color::ORANGE)
            };
            put(&mut game, Shape::plane(4.0, 4.0), material, vec3(x, 0.0, z));
        }
    }
    game.scene.environment.effects.push(Effect::new(handle));
    let shot = shoot(&mut game)?;
    assert_eq!(game.stats.renderer.shader_errors, [] as [&str; 0]);
    for (x, z) in [(6.0, -3.0), (6.0, 3.0), (-6.0, 3.0)] {
        assert_light(shot.at(x, z), shot.at(-6.0, -3.0));
    }
    Ok(())
}

#[test]
fn a_shaders_emissive_is_kept_from_dim_to_very_bright() -> Result {
    let mut game = studio()?;
    let source = "struct Params { scale: f32 }
        fn surface(in: Surface, params: Params) -> Surface { var out = in; out.emissive = vec3f(0.8, 0.4, 0.1) * params.scale; return out; }";
    let material = Handle::new(Material {
        shader: Some(Handle::new(shader(source))),
        ..matt(Color::BLACK)
    });
    tile(&mut game, material.clone(), 0.0);
    for scale in [0.001, 1.25, 40_000.0] {
        material.edit(|material| material.set_param("scale", scale));
        game.scene.environment.exposure = 1.0 / scale;
        assert_light(shoot(&mut game)?.at(0.0, 0.0), vec3(0.8, 0.4, 0.1));
    }
    Ok(())
}
