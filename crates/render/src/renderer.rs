use std::sync::atomic::{AtomicU64, Ordering};

use camshaft_assets::PendingUpload;
use camshaft_canvas::Painter;
use camshaft_gpu::{Frame, Gpu};
use camshaft_math::Vec4;
use camshaft_scene::Sky;

use crate::{
    Packet, PassContext, RenderStats,
    device::{Budget, begin_color_pass},
    frame::FrameContext,
    profiler::GpuProfiler,
    resources::textures::{CanvasImages, Encoding, Status, Textures},
    scene_renderer::SceneRenderer,
};

static NEXT_DEVICE_ID: AtomicU64 = AtomicU64::new(0);

/// Draws packets. It belongs to one [`Gpu`]: after a lost device, make a new one of each and have the
/// scene send everything again.
pub struct Renderer {
    textures: Textures,
    painter: Painter,
    /// Created on first use, so that a 2D game pays nothing for 3D.
    scene_renderer: Option<SceneRenderer>,
    profiler: GpuProfiler,
    pending_uploads: Vec<PendingUpload>,
    device_id: u64,
    has_drawn: bool,
}

impl Renderer {
    /// A renderer that has seen no objects yet.
    pub fn new(gpu: &Gpu) -> Self {
        Self {
            textures: Textures::new(gpu),
            painter: Painter::new(gpu),
            scene_renderer: None,
            profiler: GpuProfiler::default(),
            pending_uploads: Vec::new(),
            device_id: NEXT_DEVICE_ID.fetch_add(1, Ordering::Relaxed),
            has_drawn: false,
        }
    }

    /// Applies the packet's changes and, given a frame, draws it. No packet may be left out.
    ///
    /// The packet's asset snapshots and matrices are moved out of it, which saves a copy.
    pub fn render(&mut self, gpu: &Gpu, packet: &mut Packet, frame: Option<&Frame>) {
        // The first frame shows all that the game set up before it.
        let budget = match packet.upload_all || !self.has_drawn {
            true => Budget::UNLIMITED,
            false => Budget::FRAME,
        };
        self.has_drawn |= frame.is_some();
        self.profiler.begin_frame(gpu, packet.settings.measure);
        let descriptor = wgpu::CommandEncoderDescriptor {
            label: Some("frame"),
        };
        let mut encoder = gpu.device().create_command_encoder(&descriptor);

        self.apply_changes(gpu, &mut encoder, packet, budget);
        self.profiler.begin_span("images", &mut encoder);
        let mut images = CanvasImages(gpu, &mut self.textures);
        (self.painter).paint_images(gpu, &mut encoder, &packet.drawing, &mut images);
        if let Some(frame) = frame {
            self.draw_frame(gpu, &mut encoder, packet, frame);
        }

        if let Some(scene_renderer) = &mut self.scene_renderer {
            scene_renderer.end_frame(gpu, frame.is_some(), &mut self.profiler.stats);
        }
        self.profiler.resolve_queries(gpu, &mut encoder);
        let mipmap_commands = self.textures.end_frame(gpu);
        gpu.submit_frame(mipmap_commands.into_iter().chain([encoder.finish()]));
        self.profiler.end_frame(gpu);
    }

    fn apply_changes(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        packet: &mut Packet,
        budget: Budget,
    ) {
        let textures = &mut self.textures;
        textures.set_anisotropy(gpu, packet.settings.anisotropy);
        textures.apply_changes(gpu, &packet.assets, budget);
        if self.scene_renderer.is_none()
            && (!packet.scene.views.is_empty()
                || !packet.scene.shown.is_empty()
                || packet.assets.has_3d_assets())
        {
            self.scene_renderer = Some(SceneRenderer::new(gpu));
        }
        match &mut self.scene_renderer {
            Some(scene_renderer) => {
                let frame_context = FrameContext {
                    gpu,
                    encoder,
                    profiler: &mut self.profiler,
                    textures,
                };
                scene_renderer.apply_changes(frame_context, packet, budget);
            }
            None => textures.changed_ids.clear(),
        }
        // After the materials, which know the encoding of their images.
        for &id in &packet.assets.preloads {
            if textures.get_source(id).is_some() {
                textures.request(gpu, id, Encoding::Srgb);
            }
        }
        packet.assets.clear();
        self.pending_uploads.append(&mut packet.pending_uploads);
        self.pending_uploads.retain(|upload| {
            let id = upload.get_id();
            if textures.get_source(id).is_some() {
                return matches!(textures.request(gpu, id, Encoding::Srgb), Status::Waiting);
            }
            self.scene_renderer.as_mut().is_some_and(|scene_renderer| {
                let frame_context = FrameContext {
                    gpu,
                    encoder,
                    profiler: &mut self.profiler,
                    textures,
                };
                !scene_renderer.is_ready_to_draw(frame_context, &packet.settings, id)
            })
        });
    }

    fn draw_frame(
        &mut self,
        gpu: &Gpu,
        encoder: &mut wgpu::CommandEncoder,
        packet: &Packet,
        frame: &Frame,
    ) {
        let is_screen_drawn = self.scene_renderer.as_mut().is_some_and(|scene_renderer| {
            let frame_context = FrameContext {
                gpu,
                encoder,
                profiler: &mut self.profiler,
                textures: &mut self.textures,
            };
            scene_renderer.render_views(frame_context, packet, frame)
        });
        if !is_screen_drawn {
            let background = match packet.scene.environment.sky {
                Sky::Color(color) => color.to_linear(),
                _ => Vec4::ZERO,
            };
            let [r, g, b, _] = background.as_dvec4().to_array();
            let color = wgpu::Color { r, g, b, a: 1.0 };
            begin_color_pass(encoder, "clear", &frame.view, Some(color));
        }
        for pass in &packet.settings.passes {
            self.profiler.begin_span("custom", encoder);
            pass.record(PassContext {
                device: gpu.device(),
                queue: gpu.queue(),
                encoder,
                target: &frame.view,
                format: gpu.format(),
                size: frame.size,
                device_id: self.device_id,
            });
        }
        self.profiler.begin_span("canvas", encoder);
        let mut images = CanvasImages(gpu, &mut self.textures);
        (self.painter).paint(gpu, encoder, &packet.drawing, frame, &mut images);
    }

    /// What the last frame cost.
    pub fn stats(&self) -> &RenderStats {
        &self.profiler.stats
    }
}
