//! The scenes that the viewer builds around a model, an image or a sky.

use std::f32::consts::FRAC_PI_2;

use camshaft::{
    assets::{Filter, Sampler},
    prelude::*,
    scene::ToneMapping,
};

use super::{orbit, survey};

/// Every subject is scaled to this many metres across, which the lighting's defaults suit.
const SPAN: f32 = 4.0;

/// Empties the scene, and gives the object at the origin that the camera orbits.
fn clear(cx: &mut Context) -> Entity {
    cx.scene.clear();
    cx.scene.environment = Environment::default();
    cx.scene.spawn(Transform::IDENTITY)
}

/// Frames all that the clip reaches, and gives the model's object.
pub fn show_model(cx: &mut Context, model: &Handle<Model>, clip: usize) -> Result<Entity> {
    let pivot = clear(cx);
    let angles = survey::best_angles(&model.get().unwrap_or_default());
    let environment = &mut cx.scene.environment;
    environment.sky = Sky::Image(cx.assets.add(studio()));
    environment.sky_light = 1.7;
    environment.sun.direction = Quat::from_rotation_y(angles[0]) * vec3(1.5, -2.0, -1.5);
    (environment.sun.color, environment.sun.strength) = (Color::WHITE, 0.65);
    let object = cx.scene.spawn(model.clone());
    let bounds = survey::reach(model, clip)?;
    let has_size = !bounds.is_empty() && bounds.size().length().is_normal();
    let bounds = if has_size {
        bounds
    } else {
        Aabb::centered(Vec3::ZERO, Vec3::ONE)
    };
    let scale = SPAN / bounds.size().length();
    *cx.scene.transform_mut(object)? =
        Transform::from_position(-bounds.center() * scale).scaled(scale);
    orbit::frame(cx, pivot, bounds.size() * scale, angles, 0.6);
    Ok(object)
}

/// A grey room with soft lamps, whose light leaves a model's colours as they are.
fn studio() -> Image {
    let lamps = [(-1.0, 1.0, 1.0), (1.0, 0.4, 0.5), (0.3, 1.0, -0.6)];
    let lamps = lamps.map(|lamp| Vec3::from(lamp).normalize());
    Image::cubemap_from_fn(64, |direction| {
        let glow = lamps.map(|lamp| (lamp.dot(direction) - 0.88).clamp(0.0, 0.05) * 15.0);
        let light = 0.17 + 0.06 * direction.y + glow.iter().sum::<f32>();
        Color::from_linear(Vec3::splat(light).extend(1.0))
    })
}

/// The image as it is, over a chequerboard that shows its transparency.
pub fn show_image(cx: &mut Context, handle: &Handle<Image>, image: &Image) {
    let pivot = clear(cx);
    cx.scene.environment.sky = Sky::Color(Color::hex(0x202226));
    cx.scene.environment.tone_mapping = ToneMapping::None;
    let size = vec2(image.width as f32, image.height as f32).normalize() * SPAN;
    let squares = (size * 8.0).ceil().as_uvec2();
    let board = Image::from_fn(squares.x, squares.y, |x, y| {
        Color::hex(if (x + y) % 2 == 0 { 0x606060 } else { 0x909090 })
    });
    let card = Handle::new(Shape::plane(size.x, size.y).rotated(Quat::from_rotation_x(FRAC_PI_2)));
    let is_small = image.width.max(image.height) <= 128;
    let layers = [
        (Handle::new(board), true, AlphaMode::Opaque, -0.002),
        (handle.clone(), is_small, AlphaMode::Blend, 0.0),
    ];
    for (image, is_blocky, alpha, depth) in layers {
        let mut material = Material {
            alpha,
            unlit: true,
            ..Material::textured(image)
        };
        if let Some(map) = &mut material.color_map {
            let filter = if is_blocky {
                Filter::Nearest
            } else {
                Filter::Smooth
            };
            map.sampler = Sampler::clamped(filter);
        }
        cx.scene.spawn((
            Handle::new(Model::new(card.clone(), material)),
            Transform::at(0.0, 0.0, depth),
        ));
    }
    orbit::frame(cx, pivot, size.extend(0.0), [0.0, 0.0], 0.6);
}

/// The sky, with a mirror ball and a matt one that only it lights.
pub fn show_sky(cx: &mut Context, image: &Handle<Image>) -> Result {
    let pivot = clear(cx);
    cx.scene.environment.sky = Sky::Image(image.clone());
    cx.scene.environment.sun.strength = 0.0;
    let ball = Handle::new(Shape::sphere(0.5));
    for (x, metallic) in [(-0.6, 1.0), (0.6, 0.0)] {
        let material = Material {
            metallic,
            roughness: 1.0 - metallic,
            ..Material::default()
        };
        cx.scene.spawn_child(
            pivot,
            (
                Handle::new(Model::new(ball.clone(), material)),
                Transform::at(x, 0.0, 0.0),
            ),
        )?;
    }
    orbit::frame(cx, pivot, vec3(SPAN, SPAN, 0.0), [0.0, 0.0], 1.2);
    Ok(())
}
