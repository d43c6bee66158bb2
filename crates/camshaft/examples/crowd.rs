//! Two crowds swap sides on a level that is baked in the background, by a gate or over a bridge.
use camshaft::{ai::*, prelude::*};

const GATE: Vec3 = vec3(0.0, 1.0, 4.0);
const GATE_SIZE: Vec3 = vec3(0.3, 2.0, 6.0);

pub(crate) struct Square {
    gate: Entity,
}

impl State for Square {
    fn update(&mut self, cx: &mut Context) -> Result<Next> {
        cx.navigation.visible ^= cx.input.pressed(Key::N);
        if cx.input.pressed(Key::Space) {
            for agent in cx.scene.query_mut::<&mut Agent>() {
                agent.go_to(across(agent.goal().unwrap_or_default()));
            }
        }
        if cx.input.pressed(Key::G) && cx.navigation.mesh().is_some() {
            let gate = cx.scene.transform_mut(self.gate)?;
            gate.position.y = -gate.position.y;
            cx.navigation.set_open("gate", gate.position.y < 0.0)?;
        }
        Ok(Next::Stay)
    }

    fn draw(&mut self, cx: &mut Context) -> Result {
        let help = match cx.navigation.mesh() {
            Some(_) => "Space: swap sides    G: gate    N: navigation mesh",
            None => "Baking...",
        };
        let corner = vec2(20.0, cx.canvas.size().y - 40.0);
        cx.canvas.text(help, corner, TextStyle::new(16.0));
        Ok(())
    }
}

fn across(place: Vec3) -> Vec3 {
    place.with_x(-place.x)
}

pub(crate) fn setup(cx: &mut Context) -> Result<Square> {
    let stone = Color::hex(0xD9CDB4);
    let ramp = Shape::cuboid(6.5, 0.2, 5.0).rotated(Quat::from_rotation_z(0.36));
    let level = Mesh::join([
        Shape::plane(40.0, 22.0).colored(Color::hex(0x7C9A63)),
        Shape::cuboid(0.6, 2.2, 12.0)
            .moved(0.0, 1.1, -5.0)
            .colored(stone),
        Shape::cuboid(0.6, 2.2, 4.0)
            .moved(0.0, 1.1, 9.0)
            .colored(stone),
        Shape::cuboid(3.0, 0.2, 5.0)
            .moved(0.0, 2.2, -6.0)
            .colored(stone),
        ramp.clone().moved(-4.5, 1.06, -6.0).colored(stone),
        ramp.scaled(-1.0, 1.0, 1.0)
            .moved(4.5, 1.06, -6.0)
            .colored(stone),
    ]);
    let level = cx
        .scene
        .spawn(cx.assets.add(Model::solid(level, Color::WHITE)));
    let mesh = cx.bake_navmesh(level, BakeSettings::default(), |layout| {
        layout.add_door("gate", &Volume::cuboid(GATE, GATE_SIZE))
    })?;
    cx.navigation.set_mesh(mesh);

    let leaf = Shape::cuboid(GATE_SIZE.x, GATE_SIZE.y - 0.1, GATE_SIZE.z);
    let leaf = cx.assets.add(Model::solid(leaf, Color::hex(0x7A4A2B)));
    let gate = cx
        .scene
        .spawn((leaf, Transform::from_position(GATE.with_y(-GATE.y))));

    let figure = Shape::capsule(0.35, 1.7).moved(0.0, 0.85, 0.0);
    let figure = cx.assets.add(Model::solid(figure, Color::WHITE));
    for (column, row) in (0..40).map(|i| ((i / 10) as f32, (i % 10) as f32)) {
        let east = vec3(12.0 + 2.0 * column, 0.0, 2.0 * row - 9.0);
        for (home, color) in [(east, 0xD9483B), (across(east), 0x3B82F6)] {
            let mut agent = Agent::new(home, AgentSettings::default());
            agent.go_to(across(home));
            let place = Transform::from_position(home);
            cx.scene
                .spawn((figure.clone(), Tint(Color::hex(color)), place, agent));
        }
    }
    cx.scene.environment.sky = Sky::Color(Color::hex(0x56708F));
    (cx.scene).set_camera(Camera::fixed(vec3(0.0, 22.0, 20.0), vec3(0.0, 0.0, 2.0)));
    Ok(Square { gate })
}

fn main() -> Result {
    App::new("Crowd").run(setup)
}
