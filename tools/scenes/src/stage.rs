//! The light, cameras, materials and ground that the scenes share.

use camshaft::{prelude::*, scene::ToneMapping};

use crate::formulas::Frame;

/// What shows where nothing is drawn.
pub const BACKGROUND: Color = Color::rgb8(24, 32, 48);

/// The only settings that differ from a game's defaults. They make the picture that the peers draw.
pub fn prepare(cx: &mut Context) {
    cx.graphics.msaa = false;
    cx.graphics.shadow_size = 2048;
    cx.scene.environment = Environment {
        sun: Sun {
            direction: vec3(-2.0, -3.0, -1.0),
            color: Color::WHITE,
            strength: 0.8,
            shadows: false,
            shadow_distance: 300.0,
        },
        ambient_strength: 0.2,
        sky: Sky::Color(BACKGROUND),
        tone_mapping: ToneMapping::None,
        ..Environment::default()
    };
}

/// Looks at the origin.
pub fn look_from(cx: &mut Context, eye: Vec3) {
    let lens = Projection::Perspective {
        fov: 60_f32.to_radians(),
        near: 0.1,
        far: 2000.0,
    };
    cx.scene
        .set_camera(Camera::fixed(eye, Vec3::ZERO).with_projection(lens));
}

/// Circles the origin.
pub fn orbit(cx: &mut Context, frame: Frame) {
    let around = Vec2::from_angle(0.2 * frame.seconds()) * 200.0;
    look_from(cx, vec3(around.x, 40.0, around.y));
}

/// Circles the origin from nearer by.
pub fn orbit_close(cx: &mut Context, frame: Frame) {
    let around = Vec2::from_angle(0.2 * frame.seconds()) * 50.0;
    look_from(cx, vec3(around.x, 20.0, around.y));
}

/// Turns shadows on, and lays a square for them to fall on.
pub fn shadowed_ground(cx: &mut Context, palette: &Palette, width: f32) {
    cx.scene.environment.sun.shadows = true;
    let ground = cx
        .assets
        .add(Model::new(Shape::plane(width, width), palette.get(42)));
    cx.scene.spawn((ground, NoShadow));
}

/// The colour of a material. Indices wrap round.
pub fn color(index: usize) -> Color {
    let [r, g, b] = [0, 2, 4].map(|shift| 0.2 + 0.25 * (index >> shift & 3) as f32);
    Color::rgb(r, g, b)
}

/// 64 of something, one for each material. Indices wrap round.
pub struct Palette<T = Material>([Handle<T>; 64]);

impl Palette {
    /// Solid materials in each [`color`].
    pub fn new(cx: &Context) -> Self {
        Self::from_fn(cx, |index| Material::solid(color(index)))
    }

    /// Materials made from their indices.
    pub fn from_fn(cx: &Context, material: impl Fn(usize) -> Material) -> Self {
        Self(std::array::from_fn(|index| cx.assets.add(material(index))))
    }

    /// One mesh in every material.
    pub fn models(&self, cx: &Context, mesh: Mesh) -> Palette<Model> {
        let mesh = cx.assets.add(mesh);
        Palette((self.0.clone()).map(|material| cx.assets.add(Model::new(mesh.clone(), material))))
    }
}

impl<T> Palette<T> {
    /// The one at an index.
    pub fn get(&self, index: u32) -> Handle<T> {
        self.0[index as usize % 64].clone()
    }
}
