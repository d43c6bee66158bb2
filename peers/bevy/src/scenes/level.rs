//! A level of glTF models, read from the file that `--file` names.

#[path = "../../../../tools/bench/src/scenes/level/description.rs"]
mod description;

use std::{f32::consts::PI, time::Duration};

use bevy::{
    camera::{Exposure, visibility::NoCpuCulling},
    core_pipeline::tonemapping::Tonemapping,
    gltf::Gltf,
    light::{CascadeShadowConfigBuilder, DirectionalLightShadowMap, PointLightShadowMap},
    prelude::*,
    render::occlusion_culling::OcclusionCulling,
    time::TimeUpdateStrategy,
    world_serialization::WorldInstanceReady,
};

use crate::{args::Args, formulas::Frame, stage, tuning::Switch};
pub use description::LevelDescription;
use description::get_clip_offset;

#[derive(Resource, Deref)]
struct Level(LevelDescription);

#[derive(Resource)]
struct ModelFiles(Vec<Handle<Gltf>>);

/// The graph, its only clip, and the start time in seconds.
#[derive(Component)]
struct ClipToPlay(Handle<AnimationGraph>, AnimationNodeIndex, f32);

pub fn install(app: &mut App) {
    let level = app.world().resource::<Args>().level.clone();
    let frame_time = Duration::from_secs_f64(1.0 / 60.0);
    app.insert_resource(Level(level.expect("`Args::parse` requires --file")))
        .insert_resource(TimeUpdateStrategy::ManualDuration(frame_time))
        .add_systems(Startup, load_files)
        .add_systems(Update, (spawn_when_loaded, update_camera, update_sun));
}

fn load_files(
    mut commands: Commands,
    level: Res<Level>,
    server: Res<AssetServer>,
    mut time: ResMut<Time<Virtual>>,
) {
    time.pause();
    let paths = level.models.iter().map(|model| model.path.clone());
    commands.insert_resource(ModelFiles(paths.map(|path| server.load(path)).collect()));
}

fn spawn_when_loaded(world: &mut World, mut frames_since_load: Local<u32>) {
    let server = world.resource::<AssetServer>();
    let mut files = world.resource::<ModelFiles>().0.iter();
    if *frames_since_load == 0 && !files.all(|file| server.is_loaded_with_dependencies(file)) {
        return;
    }
    *frames_since_load += 1;
    // The camera comes last, so that the first frame that is not blank has every model.
    match *frames_since_load {
        1 => spawn_models(world),
        3 => {
            spawn_lights(world);
            spawn_camera(world);
        }
        _ => {}
    }
}

fn spawn_models(world: &mut World) {
    let models = world.resource::<Level>().models.clone();
    let files = world.resource::<ModelFiles>().0.clone();
    for (model, file) in models.iter().zip(&files) {
        let gltf = world.resource::<Assets<Gltf>>().get(file).unwrap();
        let scene = (gltf.default_scene.clone()).unwrap_or_else(|| gltf.scenes[0].clone());
        let clip = (model.clip).map(|index| gltf.animations[index].clone());
        let clip = clip.map(AnimationGraph::from_clip).map(|(graph, node)| {
            let mut graphs = world.resource_mut::<Assets<AnimationGraph>>();
            (graphs.add(graph), node)
        });
        for (index, &[x, y, z, yaw, scale]) in model.instances.iter().enumerate() {
            let transform = Transform::from_xyz(x, y, z)
                .with_rotation(Quat::from_rotation_y(yaw))
                .with_scale(Vec3::splat(scale));
            let mut entity = world.spawn((WorldAssetRoot(scene.clone()), transform));
            if let Some((graph, node)) = &clip {
                let clip = ClipToPlay(graph.clone(), *node, get_clip_offset(index));
                entity.insert(clip).observe(play_clip);
            }
        }
    }
}

fn play_clip(
    ready: On<WorldInstanceReady>,
    mut commands: Commands,
    children: Query<&Children>,
    clips: Query<&ClipToPlay>,
    mut players: Query<&mut AnimationPlayer>,
) {
    let ClipToPlay(graph, node, start_time) = clips.get(ready.entity).unwrap();
    for child in children.iter_descendants(ready.entity) {
        if let Ok(mut player) = players.get_mut(child) {
            player.play(*node).repeat().set_seek_time(*start_time);
            (commands.entity(child)).insert(AnimationGraphHandle(graph.clone()));
        }
    }
}

fn spawn_lights(world: &mut World) {
    let level = world.resource::<Level>().0.clone();
    let culls_shadows = (world.resource::<Args>().tuning).has(Switch::ShadowOcclusion);
    stage::ambient_light(world);
    world.insert_resource(DirectionalLightShadowMap { size: 2048 });
    world.insert_resource(PointLightShadowMap { size: 512 });
    let mut sun = world.spawn((
        DirectionalLight {
            illuminance: 2500.0,
            shadow_maps_enabled: true,
            ..default()
        },
        CascadeShadowConfigBuilder {
            num_cascades: 4,
            minimum_distance: 0.1,
            first_cascade_far_bound: level.shadow_distance / 8.0,
            maximum_distance: level.shadow_distance,
            overlap_proportion: 0.2,
        }
        .build(),
        get_sun_transform(&level, 0.0),
    ));
    if culls_shadows {
        sun.insert(OcclusionCulling);
    }
    for light in &level.lights {
        let [red, green, blue] = light.color;
        let point = PointLight {
            color: Color::srgb(red, green, blue),
            intensity: light.strength * 4.0 * PI * PI / Exposure::default().exposure(),
            range: light.range,
            shadow_maps_enabled: light.shadows,
            ..default()
        };
        world.spawn((point, Transform::from_translation(light.position.into())));
    }
}

fn spawn_camera(world: &mut World) {
    let transform = get_camera_transform(world.resource::<Level>(), 0.0);
    stage::camera(world, transform.translation);
    let mut cameras = world.query_filtered::<Entity, With<Camera3d>>();
    let camera = cameras.single(world).unwrap();
    (world.entity_mut(camera)).insert((Msaa::Sample4, Tonemapping::KhronosPbrNeutral, transform));
    if world.resource::<Args>().tuning.has(Switch::GpuCull) {
        let mut meshes = world.query_filtered::<Entity, With<Mesh3d>>();
        let meshes: Vec<_> = meshes.iter(world).map(|id| (id, NoCpuCulling)).collect();
        world.insert_batch(meshes);
    }
}

fn get_camera_transform(level: &LevelDescription, seconds: f32) -> Transform {
    Transform::from_translation(level.get_eye_position(seconds).into())
        .looking_at(level.target.into(), Vec3::Y)
}

fn get_sun_transform(level: &LevelDescription, seconds: f32) -> Transform {
    let rotation = Quat::from_rotation_y(level.sun_speed * seconds);
    Transform::default().looking_to(rotation * Vec3::from(level.sun_direction), Vec3::Y)
}

fn update_camera(
    frame: Res<Frame>,
    level: Res<Level>,
    mut time: ResMut<Time<Virtual>>,
    mut camera: Single<&mut Transform, With<Camera3d>>,
) {
    if frame.0 > 0 {
        time.unpause();
    }
    **camera = get_camera_transform(&level, frame.seconds());
}

fn update_sun(
    frame: Res<Frame>,
    level: Res<Level>,
    mut sun: Single<&mut Transform, With<DirectionalLight>>,
) {
    sun.set_if_neq(get_sun_transform(&level, frame.seconds()));
}
