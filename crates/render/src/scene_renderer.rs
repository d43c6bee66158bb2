//! The 3D half of the renderer.

use camshaft_assets::AssetId;
use camshaft_gpu::{Frame, Gpu};
use foldhash::HashMap;

use crate::{
    Packet, RenderSettings, RenderStats,
    device::Budget,
    frame::{FrameContext, PreparedView, RenderResources, ViewHistory, prepare_views, render_view},
    gpu_scene::GpuScene,
    passes::{self, Passes},
};

pub struct SceneRenderer {
    resources: RenderResources,
    scene: GpuScene,
    passes: Passes,
    views: Vec<PreparedView>,
    /// By camera id.
    histories: HashMap<u32, ViewHistory>,
}

impl SceneRenderer {
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            resources: RenderResources::new(gpu),
            scene: GpuScene::new(gpu),
            passes: Passes::new(gpu),
            views: Vec::new(),
            histories: HashMap::default(),
        }
    }

    /// Updates the GPU's assets and instances. With an unlimited `budget`, it waits for pipelines too.
    pub fn apply_changes(&mut self, frame: FrameContext<'_>, packet: &mut Packet, budget: Budget) {
        let cx = &mut self.resources.create_context(frame, &packet.settings);
        let is_msaa_changed = cx.pipelines.set_msaa(packet.settings.msaa);
        if is_msaa_changed {
            passes::request_builtin_pipelines(cx);
        }
        // After a change of the sample count, there is no older pipeline to draw with.
        let waits_for_pipelines = is_msaa_changed || budget.is_unlimited();
        self.scene.assets.apply_changes(cx, &packet.assets, budget);
        self.scene
            .apply_changes(cx, &mut packet.scene, waits_for_pipelines);
        let programs = &mut self.scene.assets.programs;
        (self.passes.effects).prepare_effects(cx, programs, &packet.scene.environment.effects);
    }

    /// Returns false while an upload or a pipeline that the asset `id` needs is pending.
    pub fn is_ready_to_draw(
        &mut self,
        frame: FrameContext<'_>,
        settings: &RenderSettings,
        id: AssetId,
    ) -> bool {
        let cx = &mut self.resources.create_context(frame, settings);
        self.scene.assets.preload(cx, id)
    }

    /// Renders every camera. Returns true if any rendered to the screen.
    pub fn render_views(
        &mut self,
        frame: FrameContext<'_>,
        packet: &Packet,
        screen: &Frame,
    ) -> bool {
        let cx = &mut self.resources.create_context(frame, &packet.settings);
        let Self {
            scene,
            passes,
            views,
            histories,
            ..
        } = self;
        prepare_views(cx, &packet.scene, screen, views);
        histories.retain(|&id, _| views.iter().any(|view| view.id == id));
        let Some(main_view) = views.iter().min_by_key(|view| view.priority) else {
            return false;
        };
        scene.deform_meshes(cx);
        (scene.lights).select_lights(&packet.scene.lights, views, main_view);
        passes.culling.begin_frame(cx, scene);
        passes.sky.update_sky(cx, &packet.scene.environment);
        (passes.shadows).render_light_shadows(cx, scene, &mut passes.culling, views);
        scene.lights.upload(cx.gpu);
        for view in views.iter() {
            let history = histories.entry(view.id).or_default();
            render_view(cx, passes, scene, &packet.scene, view, history);
        }
        passes.culling.end_frame(cx);
        scene.instances.casters.stale_regions.clear();
        views.drain(..).any(|view| view.target.is_screen)
    }

    /// Call it before the frame is submitted.
    pub fn end_frame(&mut self, gpu: &Gpu, was_drawn: bool, stats: &mut RenderStats) {
        self.resources.end_frame(gpu, was_drawn);
        let (pipelines, programs) = (
            &mut self.resources.pipelines,
            &mut self.scene.assets.programs,
        );
        for (program_id, error) in pipelines.errors.drain(..) {
            programs.report_error(program_id, error);
        }
        stats.pipelines_built = pipelines.build_count;
        if !programs.get_errors().eq(&stats.shader_errors) {
            stats.shader_errors = programs.get_errors().cloned().collect();
        }
    }
}
