//! Two players side by side, on W, A, S, D and the arrow keys. A third camera looks down on them, and
//! draws into the picture on the billboard.
use camshaft::prelude::*;

struct Driver {
    throttle: (Key, Key),
    steering: (Key, Key),
}

impl Behaviour for Driver {
    fn update(&mut self, me: Entity, cx: &mut Context) -> Result {
        let (transform, delta) = (cx.scene.transform_mut(me)?, cx.time.delta());
        transform.rotate_y(-2.0 * cx.input.axis(self.steering) * delta);
        transform.translate(transform.forward() * 8.0 * cx.input.axis(self.throttle) * delta);
        Ok(())
    }
}

struct Divider;

impl State for Divider {
    fn draw(&mut self, cx: &mut Context) -> Result {
        let size = cx.window.size();
        cx.canvas.fill(
            Rect::new(size.x / 2.0 - 2.0, 0.0, 4.0, size.y),
            Color::BLACK,
        );
        Ok(())
    }
}

fn main() -> Result {
    App::new("Split screen").run(|cx| {
        let assets = cx.assets.clone();
        let solid = |mesh, color| assets.add(Model::solid(mesh, Color::hex(color)));
        cx.scene.spawn(solid(Shape::plane(300.0, 300.0), 0x7A9660));
        let cone = solid(Shape::cone(0.4, 1.0), 0xFF8C1A);
        for step in 0..24u8 {
            let around = Vec2::from_angle(f32::from(step) * 15f32.to_radians()) * 7.0;
            cx.scene
                .spawn((cone.clone(), Transform::at(around.x, 0.5, around.y)));
        }

        let players = [
            (
                -1.1,
                0xD93B30,
                Viewport::LEFT,
                (Key::S, Key::W),
                (Key::A, Key::D),
            ),
            (
                1.1,
                0x2F6FE0,
                Viewport::RIGHT,
                (Key::Down, Key::Up),
                (Key::Left, Key::Right),
            ),
        ];
        for (x, color, viewport, throttle, steering) in players {
            let cabin = Shape::rounded_cuboid(1.0, 0.6, 1.1, 0.2).moved(0.0, 0.35, 0.2);
            let body = solid(
                Mesh::join([Shape::rounded_cuboid(1.3, 0.5, 2.4, 0.15), cabin]),
                color,
            );
            let car = cx.scene.spawn((body, Transform::at(x, 0.35, 0.0)));
            cx.attach_behaviour(car, Driver { throttle, steering })?;
            cx.scene.spawn(
                Camera::chase(car, 7.0)
                    .with_viewport(viewport)
                    .without_input(),
            );
        }

        let map = cx.assets.add(Image::target(512, 512));
        let overhead = Camera::fixed(Vec3::Y * 30.0, Vec3::ZERO).with_image(map.clone());
        cx.scene
            .spawn(overhead.with_projection(Projection::orthographic(17.0)));
        let mut picture = Material::textured(map);
        picture.unlit = true;
        let billboard = cx.assets.add(Model::new(Shape::plane(4.0, 4.0), picture));
        let upright = Transform::at(0.0, 2.0, -9.0).with_euler(0.0, 90f32.to_radians(), 0.0);
        let billboard = cx.scene.spawn((billboard, upright));
        let frame = solid(
            Shape::cuboid(4.3, 0.2, 4.3).moved(0.0, -0.11, 0.0),
            0x303034,
        );
        cx.scene.spawn_child(billboard, frame)?;
        Ok(Divider)
    })
}
