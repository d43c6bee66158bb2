//! The passes of one camera, in order. No other file knows the order.

use camshaft_scene::changes::Changes;

use super::{PreparedView, RenderContext, ViewHistory};
use crate::{
    gpu_scene::GpuScene,
    passes::{Passes, bloom, geometry, lighting, tone_mapping},
};

pub fn render_view(
    cx: &mut RenderContext<'_>,
    passes: &mut Passes,
    scene: &GpuScene,
    changes: &Changes,
    view: &PreparedView,
    history: &mut ViewHistory,
) {
    let (culling, environment) = (&mut passes.culling, &changes.environment);
    let shadows = (passes.shadows).render_cascades(cx, scene, culling, view, &mut history.cascades);
    let clusters = passes.light_clusters.assign_lights(cx, scene, view);
    let lights =
        lighting::bind_lights(cx, scene, view, environment, &passes.sky, shadows, clusters);
    let gbuffer = geometry::render_gbuffer(cx, scene, culling, view, history);
    let layer = (passes.transparent).render_layer(cx, scene, changes, view, &gbuffer, &lights);
    let mut image = lighting::shade_pixels(cx, view, &gbuffer, &layer, &lights, &passes.sky);
    image.color = passes.effects.apply_effects(cx, view, image.color);
    let bloom = bloom::render_bloom(cx, view, &image.color);
    tone_mapping::write_output(cx, view, environment, &image, bloom);
}
