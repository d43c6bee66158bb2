use std::{fmt, sync::Arc};

use parking_lot::Mutex;
use serde::{Deserialize, Serialize};

/// How much work goes into a picture. Any field can change between frames.
#[derive(Clone, Debug)]
pub struct RenderSettings {
    /// Whether edges are smoothed with four samples a pixel.
    pub msaa: bool,
    /// The size at which 3D is drawn, relative to the screen: 0.25 to 2. The canvas stays sharp.
    pub render_scale: f32,
    /// The side of each of the sun's four shadow maps, in texels. Other lights get up to half.
    pub shadow_size: u32,
    /// How many point and spot lights with shadows are drawn at once, up to 128. The farthest of any
    /// more fade out. With 0, all are drawn without shadows.
    pub shadow_lights: u32,
    /// Whether the shadows of still objects are kept between frames. The image is the same either way.
    pub shadow_caching: bool,
    /// How many pixels a simplified mesh may be off by. 0 always draws meshes in full.
    pub detail_error: f32,
    /// Whether large scenes skip the objects that others hide. The picture is the same either way.
    pub occlusion_culling: bool,
    /// The most samples that keep a texture sharp on a slope: 1 to 16. `None` is 16 on a GPU, and 1
    /// in software rendering, where more is very slow.
    pub anisotropy: Option<u16>,
    /// Whether the GPU's figures in [`RenderStats`](crate::RenderStats) are gathered.
    pub measure: bool,
    /// The game's own wgpu passes, run in order after the 3D picture and before the canvas.
    pub passes: Vec<CustomPass>,
}

impl RenderSettings {
    /// Sets the fields that trade quality for speed.
    pub fn set_quality(&mut self, quality: Quality) {
        (
            self.msaa,
            self.shadow_size,
            self.shadow_lights,
            self.detail_error,
        ) = match quality {
            Quality::Low => (false, 1024, 0, 3.0),
            Quality::Medium => (false, 2048, 32, 1.5),
            Quality::High => (true, 2048, 64, 0.9),
            Quality::Ultra => (true, 4096, 128, 0.4),
        };
    }
}

impl Default for RenderSettings {
    fn default() -> Self {
        let mut settings = Self {
            msaa: false,
            render_scale: 1.0,
            shadow_size: 0,
            shadow_lights: 0,
            shadow_caching: true,
            detail_error: 0.0,
            occlusion_culling: true,
            anisotropy: None,
            measure: false,
            passes: Vec::new(),
        };
        settings.set_quality(Quality::default());
        settings
    }
}

/// A preset for [`RenderSettings::set_quality`].
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
pub enum Quality {
    /// No MSAA, coarse shadows from the sun alone, and simpler meshes.
    Low,
    /// No MSAA.
    Medium,
    /// MSAA, and meshes that are off by under a pixel.
    #[default]
    High,
    /// Finer shadows, from more lights.
    Ultra,
}

impl Quality {
    /// From the lowest to the highest, for a menu.
    pub const ALL: [Self; 4] = [Self::Low, Self::Medium, Self::High, Self::Ultra];
}

type Record = dyn FnMut(PassContext<'_>) + Send;

/// Code that records its own wgpu commands each frame, on the render thread.
#[derive(Clone)]
pub struct CustomPass(Arc<Mutex<Record>>);

impl CustomPass {
    /// A pass that calls `record` once a frame.
    pub fn new(record: impl FnMut(PassContext<'_>) + Send + 'static) -> Self {
        Self(Arc::new(Mutex::new(record)))
    }

    pub(crate) fn record(&self, context: PassContext<'_>) {
        self.0.lock()(context);
    }
}

impl fmt::Debug for CustomPass {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("CustomPass")
    }
}

/// What a [`CustomPass`] draws with.
#[non_exhaustive]
pub struct PassContext<'a> {
    /// The device.
    pub device: &'a wgpu::Device,
    /// Its queue.
    pub queue: &'a wgpu::Queue,
    /// The frame's commands so far.
    pub encoder: &'a mut wgpu::CommandEncoder,
    /// The screen, which holds the 3D picture.
    pub target: &'a wgpu::TextureView,
    /// The format of `target`.
    pub format: wgpu::TextureFormat,
    /// The size of `target` in pixels.
    pub size: [u32; 2],
    /// Changes when a lost device is replaced. Whatever was made from the old one must be made again.
    pub device_id: u64,
}
