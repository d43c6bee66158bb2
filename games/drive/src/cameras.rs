//! The three views and the rear-view mirror. The engine turns, zooms and flies the main camera.

use camshaft::{math::wrap_angle, prelude::*, scene::Rig};

use crate::controls;

#[derive(Clone, Copy, PartialEq)]
pub enum View {
    FirstPerson,
    ThirdPerson,
    Free,
}

pub struct Cameras {
    car: Entity,
    view: View,
    rear: Entity,
    mirror: Handle<Image>,
}

impl Cameras {
    pub fn spawn(cx: &mut Context, car: Entity) -> Result<Self> {
        let mirror = cx.assets.add(Image::target(512, 128));
        let rear = Camera::fixed(vec3(0.0, 1.3, 2.0), vec3(0.0, 1.6, 30.0))
            .with_projection(lens(0.36))
            .with_image(mirror.clone());
        let rear = cx.scene.spawn_child(car, (rear, Name::new("Mirror")))?;
        let mut cameras = Self {
            car,
            view: View::ThirdPerson,
            rear,
            mirror,
        };
        cameras.switch_to(cx, View::ThirdPerson)?;
        Ok(cameras)
    }

    pub fn view(&self) -> View {
        self.view
    }

    pub fn mirror(&self) -> &Handle<Image> {
        &self.mirror
    }

    pub fn update(&mut self, cx: &mut Context) -> Result {
        let next = match self.view {
            View::ThirdPerson => View::FirstPerson,
            View::FirstPerson => View::Free,
            View::Free => View::ThirdPerson,
        };
        for (action, view) in [
            (controls::FIRST_PERSON, View::FirstPerson),
            (controls::THIRD_PERSON, View::ThirdPerson),
            (controls::FREE_FLIGHT, View::Free),
            (controls::NEXT_VIEW, next),
        ] {
            if cx.input.pressed(action) {
                self.switch_to(cx, view)?;
            }
        }

        // A wider lens makes speed felt, and the view drifts back to the road once the car moves.
        let speed = cx.scene.get::<Vehicle>(self.car)?.speed().max(0.0);
        let looking =
            cx.input.down(MouseButton::Right) || cx.input.stick(Stick::Right) != Vec2::ZERO;
        let kept = if looking {
            1.0
        } else {
            (-0.2 * speed * cx.time.delta()).exp()
        };
        let camera = cx.scene.camera_mut()?;
        if let Rig::FirstPerson(FirstPerson { yaw, .. })
        | Rig::ThirdPerson(ThirdPerson { yaw, .. }) = &mut camera.rig
        {
            *yaw = wrap_angle(*yaw) * kept;
            camera.projection = lens(0.95 + 0.004 * speed);
        }
        Ok(())
    }

    pub fn switch_to(&mut self, cx: &mut Context, view: View) -> Result {
        let camera = match view {
            View::FirstPerson => Camera::first_person(self.car, vec3(0.0, 1.2, -0.3)),
            View::ThirdPerson => {
                let mut chase = ThirdPerson::new(self.car, 7.4);
                chase.follows_heading = true;
                (chase.offset, chase.pitch) = (Vec3::Y * 1.8, -0.16);
                chase.distance_limits = [3.5, 30.0];
                chase.smoothing = 0.08;
                Camera::new(chase)
            }
            View::Free => Camera::free(),
        };
        cx.scene.set_camera(camera.with_projection(lens(0.95)));
        cx.scene.get_mut::<Camera>(self.rear)?.active = view != View::Free;
        self.view = view;
        Ok(())
    }
}

fn lens(fov: f32) -> Projection {
    Projection::Perspective {
        fov,
        near: 0.15,
        far: 1500.0,
    }
}
