//! The figure that the player steers.

use camshaft::prelude::*;

use crate::scenery::solid;

const SPEED: f32 = 6.0;
const JUMP_SPEED: f32 = 6.0;

pub struct Hero {
    pub body: Entity,
    feet: [Entity; 2],
    stride: f32,
}

impl Hero {
    pub fn spawn(cx: &mut Context) -> Result<Self> {
        (cx.input.bindings)
            .bind("jump", Key::Space)
            .bind("jump", GamepadButton::South)
            .bind_axis("right", Key::A, Key::D)
            .bind_axis(
                "right",
                GamepadButton::LeftStickLeft,
                GamepadButton::LeftStickRight,
            )
            .bind_axis("ahead", Key::S, Key::W)
            .bind_axis(
                "ahead",
                GamepadButton::LeftStickDown,
                GamepadButton::LeftStickUp,
            );

        let solid_body = Collider::capsule(0.38, 1.3).at(0.0, 0.65, 0.0);
        let body = cx.scene.spawn((
            Character::default(),
            solid_body,
            Transform::at(0.0, 0.1, 1.0),
        ));
        let mut part = |shape, color, place: Vec3| {
            let model = solid(cx, shape, color);
            cx.scene
                .spawn_child(body, (model, Transform::from_position(place)))
        };
        part(Shape::capsule(0.38, 1.1), 0xFF7A3D, vec3(0.0, 0.72, 0.0))?;
        part(
            Shape::cuboid(0.46, 0.46, 0.24),
            0x2D5D9F,
            vec3(0.0, 0.68, 0.4),
        )?;
        part(Shape::cone(0.3, 0.42), 0xFFF3D6, vec3(0.0, 1.38, 0.0))?;
        let mut side = |x: f32| {
            part(Shape::sphere(0.07), 0x1B1B24, vec3(x * 0.14, 0.98, -0.32))?;
            part(Shape::sphere(0.12), 0xFFF3D6, vec3(x * 0.48, 0.6, 0.0))?;
            part(Shape::sphere(0.15), 0x4A3328, vec3(x * 0.19, 0.13, 0.0))
        };
        let feet = [side(-1.0)?, side(1.0)?];

        let mut rig = ThirdPerson::new(body, 7.5);
        rig.offset = Vec3::Y * 1.4;
        cx.scene.set_camera(Camera::new(rig));
        Ok(Self {
            body,
            feet,
            stride: 0.0,
        })
    }

    /// Obeys the player for one fixed step, and tells whether the hero jumped in the last one.
    pub fn steer(&mut self, cx: &mut Context) -> Result<bool> {
        let delta = cx.time.delta();
        let right = cx.scene.transform(cx.scene.main_camera()?)?.right();
        let wish = right * cx.input.axis("right") + Vec3::Y.cross(right) * cx.input.axis("ahead");
        let wish = wish.clamp_length_max(1.0);

        let character = cx.scene.get_mut::<Character>(self.body)?;
        character.walk = character.walk.move_towards(wish * SPEED, 45.0 * delta);
        if cx.input.pressed("jump") {
            character.jump(JUMP_SPEED);
        }
        let (has_jumped, is_grounded) = (character.has_jumped(), character.is_grounded());

        if wish != Vec3::ZERO {
            let transform = cx.scene.transform_mut(self.body)?;
            let heading = Quat::from_rotation_y(f32::atan2(-wish.x, -wish.z));
            transform.rotation = transform.rotation.rotate_towards(heading, 14.0 * delta);
        }
        if is_grounded {
            self.stride += 16.0 * delta;
        }
        for (foot, side) in self.feet.into_iter().zip([-1.0, 1.0]) {
            cx.scene.transform_mut(foot)?.position.z =
                side * self.stride.sin() * wish.length() * 0.3;
        }
        Ok(has_jumped)
    }
}
