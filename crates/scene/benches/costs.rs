//! What a scene costs on the CPU, with no renderer: `cargo bench -p camshaft-scene [-- NAME]`.

use std::{collections::VecDeque, hint::black_box, time::Instant};

use camshaft_assets::{
    Channel, Clip, Handle, Interpolation, Mesh, Model, Node, Property, Shape, Skin,
};
use camshaft_math::{Affine3A, Color, Quat, Ray, Transform, Vec3, vec3};
use camshaft_scene::{Emitter, Entity, Name, Scene, changes::Changes};

/// The game's part of a frame, given the scene and the time.
type Update = Box<dyn FnMut(&mut Scene, f32)>;
type Setup = fn(&mut Scene, u32) -> Update;

const CASES: [(&str, u32, Setup); 14] = [
    ("still", 1_000_000, still),
    ("swarm", 200_000, swarm),
    ("stepped", 200_000, stepped),
    ("one-percent", 1_000_000, one_percent),
    ("traffic", 200_000, traffic),
    ("deep", 200_000, |scene, count| chains(scene, count, 50)),
    ("churn", 100_000, churn),
    ("crowd", 2_000, crowd),
    ("skinned-rays", 30_000, cast_skinned_rays),
    ("particles", 200_000, particles),
    ("names", 100_000, names),
    ("spheres", 200_000, |scene, count| {
        searching(still(scene, count), count, sphere)
    }),
    ("rays", 200_000, |scene, count| {
        searching(still(scene, count), count, ray)
    }),
    ("moving-spheres", 200_000, |scene, count| {
        searching(swarm(scene, count), count, sphere)
    }),
];

fn main() {
    let args: Vec<_> = std::env::args().skip(1).collect();
    // `cargo test --all-targets` runs this too, without the flag.
    let Some((_, wanted)) = args.split_last().filter(|(last, _)| *last == "--bench") else {
        return;
    };
    println!("{} threads", rayon::current_num_threads());
    println!("case               count   set-up ms   median ms    best ms   of it, game");
    for (name, large, setup) in CASES {
        if wanted.is_empty() || wanted.iter().any(|word| word == name) {
            measure(name, large / 100, setup);
            measure(name, large, setup);
        }
    }
}

fn measure(name: &str, count: u32, setup: Setup) {
    let milliseconds = |start: Instant| start.elapsed().as_secs_f64() * 1e3;
    let (mut scene, mut changes, start) = (Scene::new(), Changes::default(), Instant::now());
    let mut update = setup(&mut scene, count);
    scene.take_changes(&mut changes);
    let setup = milliseconds(start);
    let mut frames = Vec::from_iter((0..121u8).map(|frame| {
        let start = Instant::now();
        update(&mut scene, f32::from(frame) / 60.0);
        let update = milliseconds(start);
        scene.advance(1.0 / 60.0);
        scene.take_changes(&mut changes);
        (milliseconds(start), update)
    }));
    frames.sort_by(|a, b| a.0.total_cmp(&b.0));
    let (median, (best, update)) = (frames[frames.len() / 2].0, frames[0]);
    println!("{name:15} {count:8} {setup:11.1} {median:11.3} {best:10.3} {update:13.3}");
}

/// The middle of a circle, and a phase.
struct Home(Vec3, f32);

fn cube() -> Handle<Model> {
    Model::solid(Shape::cube(1.0), Color::WHITE).into()
}

/// A random point in a cube that has 64 cubic metres for each of `count` objects.
fn scatter(random: &mut fastrand::Rng, count: u32) -> Vec3 {
    vec3(random.f32(), random.f32(), random.f32()) * 4.0 * (count as f32).cbrt()
}

fn cloud(scene: &mut Scene, count: u32, moving_every: u32) -> Vec<Entity> {
    let (model, random) = (cube(), &mut fastrand::Rng::with_seed(1));
    let spawn = |index: u32| {
        let at = scatter(random, count);
        match (index + 1).is_multiple_of(moving_every) {
            true => scene.spawn((model.clone(), Home(at, random.f32() * 6.0))),
            false => scene.spawn((model.clone(), Transform::from_position(at))),
        }
    };
    (0..count).map(spawn).collect()
}

fn circle(scene: &mut Scene, time: f32) {
    scene.par_query::<(&mut Transform, &Home)>(|(transform, Home(home, phase))| {
        let angle = time + phase;
        transform.position = home + vec3(angle.cos(), angle.sin(), 0.0) * 1.5;
        transform.rotation = Quat::from_axis_angle(vec3(1.0, 2.0, 2.0) / 3.0, angle);
    });
}

fn still(scene: &mut Scene, count: u32) -> Update {
    cloud(scene, count, 0);
    Box::new(|_, _| {})
}

fn swarm(scene: &mut Scene, count: u32) -> Update {
    cloud(scene, count, 1);
    Box::new(circle)
}

fn stepped(scene: &mut Scene, count: u32) -> Update {
    cloud(scene, count, 1);
    Box::new(|scene, time| {
        scene.begin_step();
        circle(scene, time);
        scene.end_step();
        scene.set_step_blend(0.5);
    })
}

fn one_percent(scene: &mut Scene, count: u32) -> Update {
    cloud(scene, count, 100);
    Box::new(circle)
}

fn traffic(scene: &mut Scene, count: u32) -> Update {
    for family in cloud(scene, count, 1).chunks(5) {
        for &wheel in &family[1..] {
            scene.set_parent(wheel, family[0]).unwrap();
        }
    }
    Box::new(circle)
}

fn chains(scene: &mut Scene, count: u32, depth: usize) -> Update {
    for chain in cloud(scene, count, 1).chunks(depth) {
        for pair in chain.windows(2) {
            scene.set_parent(pair[1], pair[0]).unwrap();
        }
    }
    Box::new(circle)
}

fn churn(scene: &mut Scene, count: u32) -> Update {
    let (mut alive, model) = (VecDeque::from(cloud(scene, count, 0)), cube());
    Box::new(move |scene, time| {
        for oldest in alive.drain(..count as usize / 50) {
            scene.despawn(oldest).unwrap();
        }
        let spawn = |_| scene.spawn((model.clone(), Transform::at(time, 0.0, 0.0)));
        alive.extend((0..count / 50).map(spawn));
    })
}

const JOINTS: usize = 20;

fn crowd(scene: &mut Scene, count: u32) -> Update {
    let mut mesh = Shape::sphere(1.0);
    let vertices = 0..mesh.positions.len();
    mesh.joints = vertices.map(|index| [(index % JOINTS) as u16; 4]).collect();
    mesh.weights = vec![[0.25; 4]; mesh.joints.len()];
    let figure = create_animated_model(mesh, 3.0);
    for index in 0..count {
        let walker = scene.spawn(figure.clone());
        scene.play(walker, 0).unwrap().seek(index as f32 * 0.618);
    }
    Box::new(|_, _| {})
}

/// Twenty rays a frame at a sphere of `triangle_count` triangles that bends by up to 2 radians.
fn cast_skinned_rays(scene: &mut Scene, triangle_count: u32) -> Update {
    let ring_count = (triangle_count as f32 / 4.0).sqrt() as u32;
    let mut mesh = Shape::sphere_with(1.0, ring_count, 2 * ring_count);
    for position in &mesh.positions {
        let height = (position.y + 1.0) / 2.01 * (JOINTS - 1) as f32;
        mesh.joints.push([height as u16, height as u16 + 1, 0, 0]);
        mesh.weights
            .push([1.0 - height.fract(), height.fract(), 0.0, 0.0]);
    }
    let object = scene.spawn(create_animated_model(mesh, 0.1));
    scene.play(object, 0).unwrap();
    let mut random = fastrand::Rng::with_seed(3);
    Box::new(move |scene, _| {
        for _ in 0..20 {
            let origin = (vec3(random.f32(), random.f32(), random.f32()) - 0.5).normalize() * 5.0;
            black_box(scene.cast_ray(Ray::new(origin, -origin), 9.0));
        }
    })
}

/// A chain of joints that skins `mesh`, and a clip of 1 s that rotates each by `joint_angle`.
fn create_animated_model(mesh: Mesh, joint_angle: f32) -> Handle<Model> {
    let joints = (0..JOINTS).map(|joint| Node {
        parent: joint.checked_sub(1),
        ..Node::default()
    });
    let model = Some(Model::solid(mesh, Color::WHITE).into());
    let times = Vec::from_iter((0..=30u8).map(|key| f32::from(key) / 30.0));
    let channels = (0..JOINTS).map(|node| Channel {
        node,
        property: Property::Rotation,
        interpolation: Interpolation::Linear,
        values: times
            .iter()
            .flat_map(|time| Quat::from_rotation_x(time * joint_angle).to_array())
            .collect(),
        times: times.clone(),
    });
    Handle::new(Model {
        nodes: joints
            .chain([Node {
                model,
                skin: Some(0),
                ..Node::default()
            }])
            .collect(),
        skins: vec![Skin {
            joints: (0..JOINTS).collect(),
            inverse_binds: vec![Affine3A::IDENTITY; JOINTS],
        }],
        clips: vec![Clip {
            duration: 1.0,
            channels: channels.collect(),
            ..Clip::default()
        }],
        ..Model::default()
    })
}

fn particles(scene: &mut Scene, count: u32) -> Update {
    for _ in 0..count / 1000 {
        scene.spawn(Emitter {
            rate: 1000.0,
            lifetime: 1.0..1.0,
            ..Emitter::smoke()
        });
    }
    scene.advance(1.0);
    Box::new(|_, _| {})
}

/// A thousand look-ups a frame.
fn names(scene: &mut Scene, count: u32) -> Update {
    let names = Vec::from_iter((0..count).map(|index| format!("object {index}")));
    names
        .iter()
        .for_each(|name| _ = scene.spawn(Name::new(name)));
    Box::new(move |scene, _| {
        for name in names.iter().step_by(names.len() / 1000) {
            black_box(scene.find(name)).unwrap();
        }
    })
}

/// A thousand searches a frame, after `update`.
fn searching(mut update: Update, count: u32, search: fn(&Scene, Vec3, Vec3)) -> Update {
    let mut random = fastrand::Rng::with_seed(2);
    Box::new(move |scene, time| {
        update(scene, time);
        for _ in 0..1000 {
            search(
                scene,
                scatter(&mut random, count),
                scatter(&mut random, count),
            );
        }
    })
}

fn sphere(scene: &Scene, at: Vec3, _: Vec3) {
    black_box(scene.in_sphere(at, 5.0).len());
}

fn ray(scene: &Scene, from: Vec3, to: Vec3) {
    black_box(scene.cast_ray(Ray::new(from, to - from), f32::INFINITY));
}
