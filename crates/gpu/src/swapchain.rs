use wgpu::{CurrentSurfaceTexture as Acquired, PresentMode, TextureFormat, TextureUsages};

use crate::{Frame, GpuError, PresentStatistics, WindowTarget, health::Health, shorthand::checked};

/// A window's surface, kept in step with its size and rebuilt when it is lost.
pub(crate) struct Swapchain {
    instance: wgpu::Instance,
    window: WindowTarget,
    /// `None` once lost.
    surface: Option<wgpu::Surface<'static>>,
    config: wgpu::SurfaceConfiguration,
    stale: bool,
    /// The window's images lack a view or a use that a [`Frame`] promises, so frames are drawn
    /// offscreen and copied to them.
    pub copies_frames: bool,
}

impl Swapchain {
    pub fn new(
        instance: &wgpu::Instance,
        adapter: &wgpu::Adapter,
        device: &wgpu::Device,
        window: &WindowTarget,
        vsync: bool,
    ) -> Result<Self, GpuError> {
        let surface = create_surface(instance, window)?;
        let capabilities = surface.get_capabilities(adapter);
        let format = [TextureFormat::Bgra8UnormSrgb, TextureFormat::Rgba8UnormSrgb]
            .into_iter()
            .find(|format| capabilities.formats.contains(format))
            .ok_or_else(|| {
                GpuError::Window("this adapter cannot show sRGB pictures in it".into())
            })?;
        let flags = adapter.get_downlevel_capabilities().flags;
        let direct = flags.contains(wgpu::DownlevelFlags::SURFACE_VIEW_FORMATS)
            && capabilities.usages.contains(Frame::USAGE);
        let limit = device.limits().max_texture_dimension_2d;
        let [width, height] = window.first_size.map(|side| side.clamp(1, limit));
        let (usage, view_formats) = if direct {
            (Frame::USAGE, vec![format.remove_srgb_suffix()])
        } else {
            (
                TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_DST,
                Vec::new(),
            )
        };
        let config = wgpu::SurfaceConfiguration {
            usage,
            format,
            color_space: wgpu::SurfaceColorSpace::Auto,
            width,
            height,
            present_mode: present_mode(vsync),
            desired_maximum_frame_latency: 1,
            alpha_mode: wgpu::CompositeAlphaMode::Auto,
            view_formats,
        };
        // Now rather than at the first frame, so that a failure moves on to the next API.
        configure(&surface, device, &config)?;
        Ok(Self {
            instance: instance.clone(),
            window: window.clone(),
            surface: Some(surface),
            config,
            stale: false,
            copies_frames: !direct,
        })
    }

    pub fn format(&self) -> TextureFormat {
        self.config.format
    }

    pub fn set_vsync(&mut self, vsync: bool) {
        self.stale |= self.config.present_mode != present_mode(vsync);
        self.config.present_mode = present_mode(vsync);
    }

    pub fn statistics(&self) -> Option<PresentStatistics> {
        PresentStatistics::of(self.surface.as_ref()?)
    }

    pub fn lose(&mut self) {
        self.surface = None;
        self.stale = true;
    }

    /// Waits until the display can take a frame. `None` means that it cannot just now.
    pub fn acquire(
        &mut self,
        device: &wgpu::Device,
        health: &Health,
        size: [u32; 2],
    ) -> Result<Option<wgpu::SurfaceTexture>, GpuError> {
        self.stale |= size != [self.config.width, self.config.height];
        [self.config.width, self.config.height] = size;
        // One more try after a repair, so that a resize drops no frame.
        for _ in 0..2 {
            let surface = match &mut self.surface {
                Some(surface) => surface,
                lost => lost.insert(create_surface(&self.instance, &self.window)?),
            };
            if self.stale {
                configure(surface, device, &self.config)?;
                // On a lost device that fails with no error, and asking for an image would panic.
                health.wait_for(device, None);
                if health.is_lost() {
                    break;
                }
                self.stale = false;
            }
            match surface.get_current_texture() {
                Acquired::Success(image) => return Ok(Some(image)),
                Acquired::Suboptimal(image) => {
                    self.stale = true;
                    return Ok(Some(image));
                }
                Acquired::Timeout | Acquired::Occluded => break,
                Acquired::Outdated => self.stale = true,
                Acquired::Lost | Acquired::Validation => self.lose(),
            }
        }
        Ok(None)
    }
}

fn present_mode(vsync: bool) -> PresentMode {
    if vsync {
        PresentMode::Fifo
    } else {
        PresentMode::AutoNoVsync
    }
}

fn create_surface(
    instance: &wgpu::Instance,
    window: &WindowTarget,
) -> Result<wgpu::Surface<'static>, GpuError> {
    instance
        .create_surface(window.clone())
        .map_err(|error| GpuError::Window(error.to_string()))
}

fn configure(
    surface: &wgpu::Surface<'_>,
    device: &wgpu::Device,
    config: &wgpu::SurfaceConfiguration,
) -> Result<(), GpuError> {
    checked(device, || surface.configure(device, config))
        .map_err(|error| GpuError::Window(error.to_string()))
}
