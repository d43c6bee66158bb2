//! The 3D picture, against values computed from the scene.

mod alpha;
mod detail;
mod extreme_values;
mod lighting;
mod materials;
mod objects;
mod occlusion;
mod output;
mod shaders;
mod shadow_caching;
mod shadows;
mod streaming;
mod transparency;

use camshaft::prelude::*;

/// Looks straight down at the origin from `height`, with -Z at the top and 18 m across the picture's height.
fn overhead(height: f32) -> Camera {
    let projection = Projection::Orthographic {
        height: 18.0,
        near: 0.1,
        far: 100.0,
    };
    Camera::fixed(Vec3::Y * height, Vec3::ZERO).with_projection(projection)
}

/// An empty, dark scene seen from above, whose light reaches the screen unchanged.
fn studio() -> Result<Harness> {
    Harness::with(App::new("Studio").size(160, 90), |cx| {
        cx.graphics.msaa = false;
        cx.graphics.shadow_size = 512;
        cx.scene.environment = Environment {
            sun: Sun {
                direction: Vec3::NEG_Y,
                color: Color::WHITE,
                strength: 0.0,
                shadows: false,
                shadow_distance: 60.0,
            },
            ambient_strength: 0.0,
            sky: Sky::Color(Color::BLACK),
            tone_mapping: ToneMapping::None,
            ..Environment::default()
        };
        cx.scene.set_camera(overhead(10.0));
        Ok(())
    })
}

/// A white floor under a sun that throws shadows 1 m along +X for each metre of height.
fn sunny_floor() -> Result<Harness> {
    let mut game = studio()?;
    game.scene.environment.sun = Sun {
        direction: vec3(1.0, -1.0, 0.0),
        strength: 1.0,
        shadows: true,
        ..game.scene.environment.sun
    };
    put(
        &mut game,
        Shape::plane(60.0, 60.0),
        matt(Color::WHITE),
        Vec3::ZERO,
    );
    Ok(game)
}

fn put(game: &mut Harness, mesh: Mesh, material: impl Into<Handle<Material>>, at: Vec3) -> Entity {
    game.scene.spawn((
        Handle::new(Model::new(mesh, material)),
        Transform::at(at.x, at.y, at.z),
    ))
}

fn tile(game: &mut Harness, material: impl Into<Handle<Material>>, x: f32) -> Entity {
    put(game, Shape::plane(4.0, 4.0), material, Vec3::X * x)
}

fn unlit(color: Color) -> Material {
    Material {
        color,
        unlit: true,
        ..Material::default()
    }
}

fn matt(color: Color) -> Material {
    Material {
        color,
        roughness: 1.0,
        ..Material::default()
    }
}

/// One drawn frame.
struct Shot(Picture);

fn shoot(game: &mut Harness) -> Result<Shot> {
    game.step(1)?;
    Ok(Shot(game.picture()?))
}

impl Shot {
    /// The linear light of a pixel.
    fn pixel(&self, x: u32, y: u32) -> Vec3 {
        let [r, g, b, _] = self.0.pixel(x, y);
        Color::rgb8(r, g, b).to_linear().truncate()
    }

    /// The linear light at a place on the ground, as the overhead camera sees it.
    fn at(&self, x: f32, z: f32) -> Vec3 {
        self.pixel((80.0 + 5.0 * x) as u32, (45.0 + 5.0 * z) as u32)
    }
}

#[track_caller]
fn assert_light(found: Vec3, expected: Vec3) {
    let expected = expected.min(Vec3::ONE);
    let slack = expected * 0.025 + 0.004;
    assert!(
        (found - expected).abs().cmple(slack).all(),
        "found {found}, expected {expected}"
    );
}
