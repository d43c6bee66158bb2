//! Between points on the screen and places in the world.

use camshaft_math::{Affine3A, Frustum, Mat4, Ray, Transform, Vec2, Vec3};

use crate::{Camera, Entity, Projection, Scene, error::Result};

const FLIP_Y: Vec2 = Vec2::new(1.0, -1.0);

/// A camera as it is drawn, with the pixels that it covers.
struct Lens {
    world: Affine3A,
    projection: Projection,
    origin: Vec2,
    size: Vec2,
}

impl Lens {
    fn clip_from_view(&self) -> Mat4 {
        self.projection.matrix(self.size.x / self.size.y)
    }

    fn clip_from_world(&self) -> Mat4 {
        self.clip_from_view() * Mat4::from(self.world.inverse())
    }

    fn ray(&self, point: Vec2) -> Ray {
        let clip = ((point - self.origin) / self.size * 2.0 - 1.0) * FLIP_Y;
        let matrix = self.clip_from_view();
        let across = clip / Vec2::new(matrix.x_axis.x, matrix.y_axis.y);
        let (origin, direction) = match self.projection {
            Projection::Perspective { near, .. } => {
                (across.extend(-1.0) * near, across.extend(-1.0))
            }
            Projection::Orthographic { near, .. } => (across.extend(-near), Vec3::NEG_Z),
        };
        let direction = self.world.transform_vector3(direction);
        Ray::new(self.world.transform_point3(origin), direction)
    }
}

impl Scene {
    /// A camera object's drawn matrix, without scale.
    pub(crate) fn eye_matrix(&self, slot: u32) -> Affine3A {
        let eye = Transform::from_matrix(self.placement().drawn(slot));
        Affine3A::from_rotation_translation(eye.rotation, eye.position)
    }

    fn lens(&self, entity: Entity) -> Result<Lens> {
        let camera = self.get::<Camera>(entity)?;
        let picture = match camera.image.as_ref().and_then(|image| image.get()) {
            Some(image) => Vec2::new(image.width as f32, image.height as f32),
            None => self.screen_size,
        };
        Ok(Lens {
            world: self.eye_matrix(entity.slot()),
            projection: camera.projection,
            origin: camera.viewport.origin * picture,
            size: (camera.viewport.size * picture).max(Vec2::ONE),
        })
    }

    /// The topmost camera that draws at a point of the screen, in logical pixels from the top left.
    pub fn camera_at(&self, point: Vec2) -> Option<Entity> {
        let fraction = point / self.screen_size;
        let covers = |camera: &Camera| {
            let inside = fraction - camera.viewport.origin;
            (inside.cmpge(Vec2::ZERO) & inside.cmple(camera.viewport.size)).all()
        };
        (self.query::<(Entity, &Camera)>())
            .filter(|(_, camera)| camera.active && camera.image.is_none() && covers(camera))
            .max_by_key(|(_, camera)| camera.order)
            .map(|(entity, _)| entity)
    }

    /// The ray through a point of the screen, from the near plane of the camera that draws there.
    pub fn screen_ray(&self, point: Vec2) -> Option<Ray> {
        Some(self.lens(self.camera_at(point)?).ok()?.ray(point))
    }

    /// Where the main camera shows a point, in logical pixels from the top left of the screen.
    /// That may be beyond the edges. It is `None` behind the camera, or with no camera.
    pub fn world_to_screen(&self, point: Vec3) -> Option<Vec2> {
        self.world_to_screen_for(self.main_camera().ok()?, point)
    }

    /// Like [`world_to_screen`](Self::world_to_screen), for any camera and its screen or image.
    pub fn world_to_screen_for(&self, camera: Entity, point: Vec3) -> Option<Vec2> {
        let lens = self.lens(camera).ok()?;
        let view = lens.world.inverse().transform_point3(point);
        let clip = lens.clip_from_view() * view.extend(1.0);
        let fraction = (Vec2::new(clip.x, clip.y) / clip.w * FLIP_Y + 1.0) / 2.0;
        (-view.z >= lens.projection.range().0).then_some(lens.origin + fraction * lens.size)
    }

    /// The part of the world that a camera sees.
    pub fn frustum(&self, camera: Entity) -> Result<Frustum> {
        Ok(Frustum::from_matrix(self.lens(camera)?.clip_from_world()))
    }
}
