//! Draws particles as billboards.

use bytemuck::{Pod, Zeroable};
use camshaft_assets::{Filter, Sampler};
use camshaft_scene::changes::{Changes, Particle};

use super::describe_layer_pipeline;
use crate::{
    frame::{CAMERA_GROUP, PreparedView, RenderContext},
    passes::lighting::LIGHTING_GROUP,
    pipeline::{
        BindGroupTable, Binding, BindingKind, BoundGroup, PipelineTemplate, RenderState,
        ShaderModule, Variants, VertexBuffer, constants,
    },
};

const IS_ADDITIVE: u32 = 1;
const HAS_IMAGE: u32 = 2;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct GpuParticle {
    particle: Particle,
    flags: u32,
}

static GROUP: BindGroupTable = BindGroupTable {
    name: "particle image",
    bindings: &[
        Binding::fragment("particle_image", BindingKind::Texture2d),
        Binding::fragment("particle_sampler", BindingKind::Sampler),
    ],
};

pub static PARTICLE_PIPELINE: PipelineTemplate = PipelineTemplate {
    shader: ShaderModule {
        name: "particles",
        source: include_str!("particles.wgsl"),
        constants: constants![IS_ADDITIVE, HAS_IMAGE],
    },
    groups: &[&CAMERA_GROUP, &LIGHTING_GROUP, &GROUP],
    follows_msaa: true,
    variants: Variants::None,
    describe: |_| {
        let state = RenderState {
            vertex: "transform_particle",
            fragment: Some("shade_particle"),
            buffers: vec![VertexBuffer {
                stride: size_of::<GpuParticle>(),
                step_mode: wgpu::VertexStepMode::Instance,
                attributes: wgpu::vertex_attr_array![0 => Float32x4, 1 => Float32x4, 2 => Float32, 3 => Uint32].into(),
            }],
            primitive: wgpu::PrimitiveState {
                topology: wgpu::PrimitiveTopology::TriangleStrip,
                ..Default::default()
            },
            ..RenderState::default()
        };
        describe_layer_pipeline(state, false)
    },
};

#[derive(Default)]
pub struct ParticleRenderer {
    visible: Vec<GpuParticle>,
}

impl ParticleRenderer {
    pub fn draw_group(
        &mut self,
        cx: &mut RenderContext<'_>,
        pass: &mut wgpu::RenderPass<'_>,
        changes: &Changes,
        group_index: usize,
        view: &PreparedView,
        lights: &BoundGroup,
    ) {
        let group = &changes.particle_groups[group_index];
        let image = match &group.image {
            Some(handle) => cx.textures.picture(cx.gpu, handle),
            None => Some(cx.textures.white.clone()),
        };
        let flags =
            (u32::from(group.glows) * IS_ADDITIVE) | (u32::from(group.image.is_some()) * HAS_IMAGE);
        let particles =
            changes.particles[group.particles.start as usize..group.particles.end as usize].iter();
        let visible = particles.filter(|particle| {
            view.volume
                .intersects_sphere(particle.position, particle.size)
        });
        self.visible.clear();
        self.visible
            .extend(visible.map(|&particle| GpuParticle { particle, flags }));
        let Some(image) = image.filter(|_| !self.visible.is_empty()) else {
            return;
        };
        // Additive blending does not depend on the order.
        if !group.glows {
            let get_depth =
                |item: &GpuParticle| item.particle.position.dot(view.volume.camera.forward);
            self.visible
                .sort_unstable_by(|a, b| get_depth(b).total_cmp(&get_depth(a)));
        }
        let sampler = cx
            .textures
            .sampler(cx.gpu, Sampler::clamped(Filter::Smooth))
            .into();
        let image_group = cx.bind(&GROUP, [(&image.view).into(), sampler]);
        if cx.set_pipeline(
            pass,
            PARTICLE_PIPELINE.get_key(),
            &[&view.camera_group, lights, &image_group],
        ) {
            cx.set_vertices(pass, &self.visible);
            pass.draw(0..4, 0..self.visible.len() as u32);
            cx.profiler.counters.draw_calls += 1;
        }
    }
}
