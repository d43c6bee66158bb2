//! What a scene tells a renderer each frame. Games do not need this module.

use std::ops::Range;

use bytemuck::{Pod, Zeroable};
use camshaft_assets::{Handle, Image, Model};
use camshaft_math::{Aabb, Affine3A, Color, Vec2, Vec3};

pub use crate::storage::ones;
use crate::{Environment, Light, Projection};

/// The time after which shader time starts again from 0, in seconds, so that an `f32` resolves half a
/// millisecond of it. It is within 0.001 of 1,130 periods of a sine, so most animations do not jump.
pub const SHADER_TIME_PERIOD: f64 = 7100.0;

/// One frame's news. The lists are refilled in place, so a steady frame allocates nothing.
///
/// An object is known by its slot, a small number that is reused once the object is gone.
/// `removed`, `shown`, `moved` and `poses` hold only differences, name a slot at most once each, and are
/// applied in that order. The other fields are whole every frame.
#[derive(Default)]
pub struct Changes {
    /// Whether to forget every object first: these are the scene's first changes, or it sends all again.
    pub reset: bool,
    /// Objects that are not drawn any more: despawned, hidden or left without a model.
    pub removed: Vec<u32>,
    /// Objects that are new or look different. A new one is in `moved` too.
    pub shown: Vec<Shown>,
    /// World matrices of drawn objects.
    pub moved: Moves,
    /// Skinned or morphed objects whose shape changed.
    pub poses: Vec<Pose>,
    /// The joint matrices of `poses`, as rows.
    pub joints: Vec<[[f32; 4]; 3]>,
    /// The morph weights of `poses`.
    pub morph_weights: Vec<f32>,
    /// The cameras, in drawing order. With none, nothing 3D is drawn.
    pub views: Vec<View>,
    /// Every point and spot light.
    pub lights: Vec<PlacedLight>,
    /// Every live particle.
    pub particles: Vec<Particle>,
    /// The runs of `particles` that belong together.
    pub particle_groups: Vec<ParticleGroup>,
    /// Debug lines, two ends each.
    pub lines: Vec<LineEnd>,
    /// Sun, sky and image settings.
    pub environment: Environment,
    /// Game time in seconds, for shaders, modulo [`SHADER_TIME_PERIOD`].
    pub time: f32,
}

/// How an object is drawn.
pub struct Shown {
    /// The object.
    pub slot: u32,
    /// Only its `parts` are drawn. It need not be ready.
    pub model: Handle<Model>,
    /// Multiplies the colour of each material.
    pub tint: Color,
    /// A view draws the object if they share a bit. Shadows ignore layers.
    pub layers: u8,
    /// Whether it blocks light.
    pub casts_shadow: bool,
}

/// A frame's new matrices, in rising order of their slots.
#[derive(Default)]
pub struct Moves {
    /// Which slots moved, so that the matrices themselves need not be read.
    pub pages: Vec<MovedPage>,
    /// The matrices, in chunks so that threads can fill them side by side. No page spans two.
    pub chunks: Vec<Vec<Moved>>,
}

impl Moves {
    /// Empties the lists and keeps their memory.
    pub fn clear(&mut self) {
        self.pages.clear();
        self.chunks.iter_mut().for_each(Vec::clear);
    }
}

/// Slots `64 * index..64 * (index + 1)`, a bit each.
#[derive(Clone, Copy)]
pub struct MovedPage {
    /// Which page it is.
    pub index: usize,
    /// Those that moved: at least one.
    pub slots: u64,
    /// Those of them whose new matrix mirrors.
    pub mirrored: u64,
}

/// An object's world matrix, as the GPU reads it.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Moved {
    /// The columns: X axis, Y axis, Z axis, position.
    pub columns: [[f32; 3]; 4],
    /// The object.
    pub slot: u32,
}

/// The shape of a skinned or morphed object. It holds until the next pose or the object's removal.
pub struct Pose {
    /// The object.
    pub slot: u32,
    /// Its part of [`Changes::joints`]: from the mesh's space to the object's own.
    pub joints: Range<u32>,
    /// Its part of [`Changes::morph_weights`].
    pub morph_weights: Range<u32>,
    /// Holds every posed vertex, in the object's own space.
    pub bounds: Aabb,
}

/// What one camera sees.
#[derive(Clone)]
pub struct View {
    /// Tells the camera from the others, and stays the same between frames.
    pub id: u32,
    /// From the camera to the world, without scale.
    pub world: Affine3A,
    /// The lens.
    pub projection: Projection,
    /// The top left corner on the target, from 0 to 1.
    pub origin: Vec2,
    /// The size on the target, from 0 to 1.
    pub size: Vec2,
    /// An [`Image::target`], or `None` for the screen.
    pub target: Option<Handle<Image>>,
    /// The layers that it draws.
    pub layers: u8,
}

/// A light and where it is.
#[derive(Clone, Copy)]
pub struct PlacedLight {
    /// Tells the light from the others, and stays the same between frames.
    pub id: u32,
    /// Its settings.
    pub light: Light,
    /// In the world.
    pub position: Vec3,
    /// The unit vector along which a spot light shines.
    pub direction: Vec3,
}

/// A square that faces the camera.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct Particle {
    /// In the world.
    pub position: Vec3,
    /// Its width in metres.
    pub size: f32,
    /// Linear RGB, which may be above 1, and straight alpha.
    pub color: [f32; 4],
    /// Its turn about the line of sight.
    pub angle: f32,
}

/// The particles of one emitter.
pub struct ParticleGroup {
    /// Its part of [`Changes::particles`].
    pub particles: Range<u32>,
    /// Where the group sorts among other blended things.
    pub center: Vec3,
    /// The picture on each particle, or `None` for a soft disc.
    pub image: Option<Handle<Image>>,
    /// Whether the particles add their own light (sparks), rather than being lit (smoke, dust).
    pub glows: bool,
}

/// One end of a debug line.
#[derive(Clone, Copy, Debug, Pod, Zeroable)]
#[repr(C)]
pub struct LineEnd {
    /// In the world.
    pub position: Vec3,
    /// sRGB and alpha.
    pub color: [u8; 4],
}
