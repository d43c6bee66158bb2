//! Smoke, sparks and a trail of dust. Click on anything to strike more sparks from it.
use camshaft::prelude::*;

/// Rolls its object round the origin.
struct Circling;

impl Behaviour for Circling {
    fn update(&mut self, me: Entity, cx: &mut Context) -> Result {
        let turn = Quat::from_rotation_y(1.2 * cx.time.delta());
        cx.scene.transform_mut(me)?.rotate_around(Vec3::ZERO, turn);
        Ok(())
    }
}

struct Yard;

impl State for Yard {
    fn update(&mut self, cx: &mut Context) -> Result<Next> {
        if cx.input.pressed(MouseButton::Left)
            && let Some(hit) = cx.input.cursor().and_then(|cursor| cx.scene.pick(cursor))
        {
            let mut sparks = Emitter::sparks().once(80);
            sparks.direction = hit.normal;
            cx.scene
                .spawn((sparks, Transform::from_position(hit.point)));
        }
        Ok(Next::Stay)
    }
}

fn main() -> Result {
    App::new("Particles").run(|cx| {
        let solid = |mesh, color| cx.assets.add(Model::solid(mesh, Color::hex(color)));
        cx.scene.spawn(solid(Shape::plane(200.0, 200.0), 0x4A4640));

        let chimney = solid(Shape::cylinder(0.3, 1.2), 0xA5533A);
        let chimney = cx.scene.spawn((chimney, Transform::at(-1.5, 0.6, 0.0)));
        cx.scene
            .spawn_child(chimney, (Emitter::smoke(), Transform::at(0.0, 0.6, 0.0)))?;

        let anvil = solid(Shape::cube(0.6), 0x6C7580);
        let anvil = cx.scene.spawn((anvil, Transform::at(1.5, 0.3, 0.0)));
        let glow = Light::point(Color::ORANGE, 1.0);
        cx.scene.spawn_child(
            anvil,
            (Emitter::sparks(), glow, Transform::at(0.0, 0.5, 0.0)),
        )?;

        let ball = solid(Shape::sphere(0.3), 0x3F8FD2);
        let start = Transform::at(0.0, 0.3, -3.0);
        let ball = cx.scene.spawn((ball, start, Emitter::dust()));
        cx.attach_behaviour(ball, Circling)?;

        let middle = cx.scene.spawn(Transform::at(0.0, 1.4, 0.0));
        cx.scene.set_camera(Camera::third_person(middle, 7.0));
        cx.scene.environment.bloom = Some(Default::default());
        Ok(Yard)
    })
}
