//! A guard patrols, hears, sees, chases, searches and gives up. Edit assets/guard.json as it runs.
use camshaft::{ai::*, prelude::*};

const POSTS: [Vec3; 2] = [vec3(-8.0, 0.0, -5.0), vec3(8.0, 0.0, -5.0)];
const EYE: Vec3 = vec3(0.0, 1.5, 0.0);

/// The index of the post that a guard is walking to.
struct NextPost(usize);

fn find_memory(me: Entity, cx: &Context, sense: Sense) -> Result<Option<Memory<Entity>>> {
    Ok(cx
        .scene
        .get::<Perception<Entity>>(me)?
        .latest(sense)
        .copied())
}

fn walk_to(me: Entity, cx: &mut Context, goal: Vec3, speed: f32) -> Result<Status> {
    let agent = cx.scene.get_mut::<Agent>(me)?;
    agent.settings.speed = speed;
    agent.go_to(goal);
    Ok(match agent.status() {
        AgentStatus::Arrived | AgentStatus::Blocked => Status::Success,
        _ => Status::Running,
    })
}

fn walk_to_memory(me: Entity, cx: &mut Context, sense: Sense, speed: f32) -> Result<Status> {
    match find_memory(me, cx, sense)? {
        Some(memory) => walk_to(me, cx, memory.position.with_y(0.0), speed),
        None => Ok(Status::Failure),
    }
}

fn forget_intruder(me: Entity, cx: &mut Context) -> Result<Status> {
    cx.scene.get_mut::<Perception<Entity>>(me)?.forget_all();
    Ok(Status::Success)
}

fn investigate_sound(me: Entity, cx: &mut Context) -> Result<Status> {
    match walk_to_memory(me, cx, Sense::Sound, 2.5)? {
        Status::Success => forget_intruder(me, cx),
        status => Ok(status),
    }
}

fn search_area(me: Entity, cx: &mut Context) -> Result<Status> {
    let agent = cx.scene.get::<Agent>(me)?;
    if agent.status() != AgentStatus::Moving
        && let Some(mesh) = cx.navigation.mesh()
    {
        let (position, paths) = (agent.position(), &agent.settings.paths);
        let mut rng = fastrand::Rng::with_seed(position.x.to_bits().into());
        let goal = mesh.random_point_near(position, 3.0, paths, || rng.f32());
        walk_to(me, cx, goal.unwrap_or(position), 1.5)?;
    }
    Ok(Status::Running)
}

fn patrol_posts(me: Entity, cx: &mut Context) -> Result<Status> {
    let NextPost(index) = *cx.scene.get(me)?;
    let status = walk_to(me, cx, POSTS[index], 1.5)?;
    if status == Status::Success {
        cx.scene.add(me, NextPost((index + 1) % POSTS.len()))?;
    }
    Ok(status)
}

fn create_leaves() -> Leaves<Context> {
    let remembers =
        |sense| entity_condition(move |me, cx| Ok(find_memory(me, cx, sense)?.is_some()));
    let sees = entity_condition(|me, cx| {
        Ok(find_memory(me, cx, Sense::Sight)?.is_some_and(|memory| memory.current))
    });
    let chase = || entity_action(|me, cx| walk_to_memory(me, cx, Sense::Sight, 3.5));
    Leaves::new()
        .condition("sees intruder", sees)
        .condition("saw intruder", remembers(Sense::Sight))
        .condition("heard intruder", remembers(Sense::Sound))
        .action("chase", chase())
        .action("run to last sighting", chase())
        .action("investigate", entity_action(investigate_sound))
        .action("search", entity_action(search_area))
        .action("give up", entity_action(forget_intruder))
        .action("patrol", entity_action(patrol_posts))
}

pub(crate) struct Yard {
    pub guard: Entity,
    pub intruder: Entity,
    level: Entity,
    tree: Handle<BehaviourTree<Context>>,
    stimuli: Stimuli<Entity>,
}

impl State for Yard {
    fn fixed_update(&mut self, cx: &mut Context) -> Result {
        let (Some(mesh), Some(tree)) = (cx.navigation.mesh(), self.tree.get()) else {
            return Ok(());
        };
        let keys = [(Key::A, Key::D), (Key::W, Key::S)].map(|keys| cx.input.axis(keys));
        let step = vec3(keys[0], 0.0, keys[1]).normalize_or_zero() * 5.0 * cx.time.delta();
        let position = &mut cx.scene.transform_mut(self.intruder)?.position;
        let paths = PathSettings::default();
        *position = (mesh.nearest_point(*position + step, &paths)).unwrap_or(*position);

        self.stimuli.show(self.intruder, *position + EYE);
        if cx.input.pressed(Key::Space) {
            self.stimuli.sound(self.intruder, *position, 4.0);
        }
        self.stimuli.publish();
        // The line-of-sight test borrows the scene, so the component is taken out meanwhile.
        let mut perception = cx.scene.remove::<Perception<Entity>>(self.guard)?;
        let transform = cx.scene.transform(self.guard)?;
        let eye = transform.position + EYE;
        let is_level = |entity| cx.scene.parent(entity) == Some(self.level);
        perception.update(
            &self.stimuli,
            eye,
            transform.forward(),
            cx.time.delta(),
            |seen| {
                let (ray, distance) = (
                    Ray::new(eye, seen.position - eye),
                    eye.distance(seen.position),
                );
                cx.scene.cast_ray_where(ray, distance, is_level).is_none()
            },
        );
        cx.scene.add(self.guard, perception)?;

        cx.tick_tree(self.guard, &tree)?;
        Ok(())
    }

    fn draw(&mut self, cx: &mut Context) -> Result {
        cx.navigation.visible ^= cx.input.pressed(Key::N);
        let transform = cx.scene.transform(self.guard)?;
        let senses = cx.scene.get::<Perception<Entity>>(self.guard)?.senses;
        let action = cx.scene.get::<TreeState>(self.guard)?.active_action();
        let action = action.unwrap_or_default().to_owned();
        (cx.scene.debug).label(transform.position + 1.6 * EYE, action, Color::WHITE);
        let apex = transform.position + 0.1 * EYE;
        let rim = (-6..=6).map(|twelfth| {
            let angle = twelfth as f32 / 12.0 * senses.field_of_view;
            apex + transform.forward().rotate_y(angle) * senses.sight_range
        });
        let mut from = apex;
        for to in rim.chain([apex]) {
            (cx.scene.debug).line(std::mem::replace(&mut from, to), to, Color::YELLOW);
        }
        let help = "WASD: sneak    Space: whistle    N: navigation mesh    F3: behaviour tree";
        let corner = vec2(20.0, cx.canvas.size().y - 40.0);
        cx.canvas.text(help, corner, TextStyle::new(16.0));
        Ok(())
    }
}

pub(crate) fn setup(cx: &mut Context) -> Result<Yard> {
    let level = cx.scene.spawn(());
    let ground = Model::solid(Shape::plane(24.0, 16.0), Color::hex(0x7C9A63));
    cx.scene.spawn_child(level, cx.assets.add(ground))?;
    let wall = cx.assets.add(Model::solid(
        Shape::cuboid(6.0, 2.2, 0.6),
        Color::hex(0xD9CDB4),
    ));
    for (x, z, yaw) in [(-6.0, 1.0, 0.0), (6.0, 1.0, 0.0), (0.0, 3.0, 90f32)] {
        let place = Transform::at(x, 1.1, z).with_euler(yaw.to_radians(), 0.0, 0.0);
        cx.scene.spawn_child(level, (wall.clone(), place))?;
    }
    let mesh = cx.bake_navmesh(level, BakeSettings::default(), |_| Ok(()))?;
    cx.navigation.set_mesh(mesh);

    let visor = Shape::cuboid(0.5, 0.15, 0.3).moved(0.0, 1.45, -0.3);
    let figure = Mesh::join([Shape::capsule(0.4, 1.8).moved(0.0, 0.9, 0.0), visor]);
    let [red, blue] = [0xD9483B, 0x3B82F6].map(|c| Model::solid(figure.clone(), Color::hex(c)));
    let start = Transform::from_position(POSTS[0]).looking_at(POSTS[1]);
    let guard = (cx.scene).spawn((cx.assets.add(red), Name::new("Guard"), start));
    let intruder = (cx.scene).spawn((cx.assets.add(blue), Transform::at(-6.0, 0.0, 4.0)));
    cx.scene.environment.sky = Sky::Color(Color::hex(0x56708F));
    (cx.scene).set_camera(Camera::fixed(vec3(0.0, 14.5, 10.0), vec3(0.0, 0.0, 1.0)));

    cx.register_leaves(create_leaves());
    let senses = Senses {
        sight_range: 8.0,
        field_of_view: 100f32.to_radians(),
        memory_span: 12.0,
        ..Senses::default()
    };
    let settings = AgentSettings {
        arrival_distance: 0.9,
        ..AgentSettings::default()
    };
    let (agent, perception) = (
        Agent::new(POSTS[0], settings),
        Perception::new(guard, senses),
    );
    (cx.scene).add_all(guard, (agent, perception, TreeState::new(), NextPost(1)))?;
    Ok(Yard {
        guard,
        intruder,
        level,
        tree: cx.assets.load_now("guard.json")?,
        stimuli: Stimuli::new(),
    })
}

fn main() -> Result {
    App::new("Guard").run(setup)
}
