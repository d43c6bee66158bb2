mod control;
mod rig;
mod screen;

use camshaft_assets::{Handle, Image};
use camshaft_math::{Transform, Vec2, Vec3};
use serde::{Deserialize, Serialize};

pub use control::CameraControl;
pub use rig::{FirstPerson, Free, Rig, ThirdPerson};

use crate::{Entity, Layers, Projection, Scene, SceneError, error::Result};

/// A component that draws what lies in front of its object.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(default)]
pub struct Camera {
    /// The lens.
    pub projection: Projection,
    /// What moves the camera's object.
    pub rig: Rig,
    /// The part of the screen or image that it fills.
    pub viewport: Viewport,
    /// An [`Image::target`] to draw into, in place of the screen.
    pub image: Option<Handle<Image>>,
    /// The layers that it draws.
    pub layers: Layers,
    /// Cameras with a higher order draw over those with a lower one.
    pub order: i32,
    /// Whether it draws at all.
    pub active: bool,
    /// Whether the main camera takes the player's mouse, keys and gamepad. Other cameras never do.
    pub takes_input: bool,
    /// Given to the object when the camera is added to it.
    #[serde(skip)]
    pub(crate) start: Option<Transform>,
}

/// A part of a picture, in fractions of its size from the top left.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
pub struct Viewport {
    /// The top left corner.
    pub origin: Vec2,
    /// The width and height.
    pub size: Vec2,
}

impl Viewport {
    /// The whole picture.
    pub const FULL: Self = Self::new(0.0, 0.0, 1.0, 1.0);
    /// The left half.
    pub const LEFT: Self = Self::new(0.0, 0.0, 0.5, 1.0);
    /// The right half.
    pub const RIGHT: Self = Self::new(0.5, 0.0, 0.5, 1.0);
    /// The top half.
    pub const TOP: Self = Self::new(0.0, 0.0, 1.0, 0.5);
    /// The bottom half.
    pub const BOTTOM: Self = Self::new(0.0, 0.5, 1.0, 0.5);

    /// A part from its top left corner and its size.
    pub const fn new(x: f32, y: f32, width: f32, height: f32) -> Self {
        Self {
            origin: Vec2::new(x, y),
            size: Vec2::new(width, height),
        }
    }
}

/// A camera that goes wherever its object is put.
impl Default for Camera {
    fn default() -> Self {
        Self {
            projection: Projection::default(),
            rig: Rig::Fixed,
            viewport: Viewport::FULL,
            image: None,
            layers: Layers::ALL,
            order: 0,
            active: true,
            takes_input: true,
            start: None,
        }
    }
}

impl Camera {
    /// A camera that something moves.
    pub fn new(rig: impl Into<Rig>) -> Self {
        Self {
            rig: rig.into(),
            ..Self::default()
        }
    }

    /// A camera at `eye` that faces `target`, and stays there until the game moves its object.
    pub fn fixed(eye: Vec3, target: Vec3) -> Self {
        Self::default().placed(eye, target)
    }

    /// A camera that looks out of `body` from `eye`, a point in the body's space.
    pub fn first_person(body: Entity, eye: Vec3) -> Self {
        Self::new(FirstPerson::new(body, eye))
    }

    /// A camera that orbits `target`, whichever way that faces.
    pub fn third_person(target: Entity, distance: f32) -> Self {
        Self::new(ThirdPerson::new(target, distance))
    }

    /// A third-person camera that swings round to stay behind `target`, as for a vehicle.
    pub fn chase(target: Entity, distance: f32) -> Self {
        let mut rig = ThirdPerson::new(target, distance);
        rig.follows_heading = true;
        Self::new(rig)
    }

    /// A camera that flies, starting from wherever its object is.
    pub fn free() -> Self {
        Self::new(Free::default())
    }

    /// The same camera, but adding it moves its object to `eye`, facing `target`.
    pub fn placed(mut self, eye: Vec3, target: Vec3) -> Self {
        self.start = Some(Transform::from_position(eye).looking_at(target));
        self
    }

    /// The same camera with another lens.
    pub fn with_projection(self, projection: Projection) -> Self {
        Self { projection, ..self }
    }

    /// The same camera, filling another part of its picture.
    pub fn with_viewport(self, viewport: Viewport) -> Self {
        Self { viewport, ..self }
    }

    /// The same camera, drawing into an [`Image::target`].
    pub fn with_image(self, image: Handle<Image>) -> Self {
        let image = Some(image);
        Self { image, ..self }
    }

    /// The same camera, drawing other layers.
    pub fn with_layers(self, layers: Layers) -> Self {
        Self { layers, ..self }
    }

    /// The same camera at another place in the drawing order.
    pub fn with_order(self, order: i32) -> Self {
        Self { order, ..self }
    }

    /// The same camera, deaf to the player. The game can steer it with [`Scene::steer_camera`].
    pub fn without_input(mut self) -> Self {
        self.takes_input = false;
        self
    }

    /// The object that the camera must not draw.
    pub(crate) fn body(&self) -> Option<Entity> {
        match &self.rig {
            Rig::FirstPerson(rig) if rig.hides_body => Some(rig.body),
            _ => None,
        }
    }
}

impl Scene {
    /// Sets the main camera, and gives its object. That is spawned once, and kept by later calls.
    pub fn set_camera(&mut self, camera: Camera) -> Entity {
        match self.check(self.main_camera) {
            Ok(slot) => self.put_camera(slot, camera),
            Err(_) => self.main_camera = self.spawn(camera),
        }
        self.main_camera
    }

    /// Stores `camera` in `slot`, and applies its start transform.
    pub(crate) fn put_camera(&mut self, slot: u32, mut camera: Camera) {
        if let Some(start) = camera.start.take() {
            self.storage.insert(slot, start);
        }
        self.storage.insert(slot, camera);
    }

    /// Makes an object that holds a [`Camera`] the main camera. The last one keeps drawing.
    pub fn set_main_camera(&mut self, entity: Entity) -> Result {
        self.get::<Camera>(entity)?;
        self.main_camera = entity;
        Ok(())
    }

    /// The object of the main camera. If none was set, it is the first camera that draws on the screen.
    pub fn main_camera(&self) -> Result<Entity> {
        if self.has::<Camera>(self.main_camera) {
            return Ok(self.main_camera);
        }
        (self.query::<(Entity, &Camera)>())
            .find(|(_, camera)| camera.active && camera.image.is_none())
            .map(|(entity, _)| entity)
            .ok_or(SceneError::NoCamera)
    }

    /// The main camera.
    pub fn camera(&self) -> Result<&Camera> {
        self.get(self.main_camera()?)
    }

    /// The main camera, to change.
    pub fn camera_mut(&mut self) -> Result<&mut Camera> {
        self.get_mut(self.main_camera()?)
    }
}
