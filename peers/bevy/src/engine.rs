//! A windowless Bevy app that renders into an image.

use bevy::{
    app::PluginsState,
    light::cluster::GlobalClusterSettings,
    log::{Level, LogPlugin},
    pbr::DefaultOpaqueRendererMethod,
    prelude::*,
    render::{
        RenderPlugin,
        pipelined_rendering::PipelinedRenderingPlugin,
        render_resource::{TextureFormat, TextureUsages, WgpuFeatures},
        settings::{InstanceFlags, WgpuSettings},
    },
    tasks::{available_parallelism, tick_global_task_pools_on_main_thread},
    window::ExitCondition,
};

use crate::{args::Args, formulas::Frame, tuning::Switch};

/// The sRGB clear colour.
pub const BACKGROUND: [u8; 3] = [24, 32, 48];

/// The image that the camera draws into.
#[derive(Resource, Clone)]
pub struct Target(pub Handle<Image>);

pub fn build(args: &Args) -> App {
    let tuning = &args.tuning;

    let mut pools = TaskPoolOptions::default();
    if tuning.has(Switch::AllCores) {
        pools.compute.min_threads = available_parallelism();
    }
    let wgpu = WgpuSettings {
        // No validation pass over indirect draws and no debug labels.
        instance_flags: InstanceFlags::DISCARD_HAL_LABELS,
        disabled_features: tuning
            .has(Switch::NoBindless)
            .then_some(WgpuFeatures::TEXTURE_BINDING_ARRAY | WgpuFeatures::BUFFER_BINDING_ARRAY),
        ..default()
    };
    let mut plugins = DefaultPlugins
        .set(TaskPoolPlugin {
            task_pool_options: pools,
        })
        .set(AssetPlugin {
            file_path: args.asset_root.to_string_lossy().into_owned(),
            ..default()
        })
        .set(LogPlugin {
            level: Level::WARN,
            ..default()
        })
        .set(WindowPlugin {
            primary_window: None,
            exit_condition: ExitCondition::DontExit,
            ..default()
        })
        .set(RenderPlugin {
            render_creation: wgpu.into(),
            synchronous_pipeline_compilation: tuning.has(Switch::SyncCompile),
            ..default()
        });
    if tuning.has(Switch::Serial) {
        plugins = plugins.disable::<PipelinedRenderingPlugin>();
    }

    let mut app = App::new();
    let [red, green, blue] = BACKGROUND;
    app.add_plugins(plugins)
        .insert_resource(args.clone())
        .insert_resource(Frame(0))
        .insert_resource(ClearColor(Color::srgb_u8(red, green, blue)));
    if tuning.has(Switch::Dynamic) {
        app.insert_resource(StaticTransformOptimizations::Disabled);
    }
    if tuning.has(Switch::Deferred) {
        app.insert_resource(DefaultOpaqueRendererMethod::deferred());
    }

    let format = TextureFormat::Rgba8UnormSrgb;
    let mut image = Image::new_target_texture(args.size.x, args.size.y, format, None);
    image.texture_descriptor.usage |= TextureUsages::COPY_SRC;
    let target = app.world_mut().resource_mut::<Assets<Image>>().add(image);
    app.insert_resource(Target(target));
    app
}

/// Completes plugin setup, after which `App::update` runs one frame.
pub fn finish(app: &mut App, args: &Args) {
    while app.plugins_state() == PluginsState::Adding {
        tick_global_task_pools_on_main_thread();
    }
    app.finish();
    app.cleanup();
    if args.tuning.has(Switch::NoClusters) || args.tuning.has(Switch::CpuClusters) {
        let mut clusters = app.world_mut().resource_mut::<GlobalClusterSettings>();
        clusters.gpu_clustering = None;
    }
}
