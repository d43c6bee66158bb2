use std::{
    collections::VecDeque,
    sync::{Arc, Mutex, PoisonError, mpsc},
};

use crate::{
    Api, Frame, GpuError, GpuInfo, GpuSettings, PresentStatistics, WindowTarget,
    health::Health,
    select::{self, Candidate},
    swapchain::Swapchain,
};

/// A graphics device, and the window or offscreen picture that it draws to.
pub struct Gpu {
    swapchain: Option<Swapchain>,
    /// Kept between frames.
    offscreen: Option<Frame>,
    /// The ends of the frames that the GPU may still be drawing, the oldest first.
    in_flight: VecDeque<wgpu::SubmissionIndex>,
    /// From [`submit_frame`](Self::submit_frame), until the frame is presented.
    frame_end: Mutex<Option<wgpu::SubmissionIndex>>,
    queue: wgpu::Queue,
    device: wgpu::Device,
    adapter: wgpu::Adapter,
    info: GpuInfo,
    health: Arc<Health>,
}

impl Gpu {
    /// Opens the first API and adapter that work. Without a window, frames are drawn offscreen.
    ///
    /// A window takes one `Gpu` at a time, so drop the old one first.
    pub fn new(settings: &GpuSettings, window: Option<WindowTarget>) -> Result<Self, GpuError> {
        select::first_working(settings, |candidate| {
            let Candidate {
                instance,
                adapter,
                info,
            } = candidate;
            let (device, queue) = candidate.request_device()?;
            let health = Health::watch(&device);
            let swapchain = window
                .as_ref()
                .map(|window| Swapchain::new(instance, adapter, &device, window, settings.vsync))
                .transpose()
                .map_err(|error| error.to_string())?;
            log::info!("drawing with {info}");
            Ok(Self {
                swapchain,
                offscreen: None,
                in_flight: VecDeque::new(),
                frame_end: Mutex::new(None),
                queue,
                device,
                adapter: adapter.clone(),
                info: info.clone(),
                health,
            })
        })
    }

    /// The device. It has `INDIRECT_FIRST_INSTANCE`; ask it about `TEXTURE_COMPRESSION_BC`,
    /// `TIMESTAMP_QUERY`, `TIMESTAMP_QUERY_INSIDE_ENCODERS` and `DEPTH_CLIP_CONTROL`.
    pub fn device(&self) -> &wgpu::Device {
        &self.device
    }

    /// The device's queue.
    pub fn queue(&self) -> &wgpu::Queue {
        &self.queue
    }

    /// The API and adapter in use.
    pub fn info(&self) -> &GpuInfo {
        &self.info
    }

    /// The format of [`Frame::view`]: `Rgba8UnormSrgb` or `Bgra8UnormSrgb`.
    pub fn format(&self) -> wgpu::TextureFormat {
        self.swapchain
            .as_ref()
            .map_or(wgpu::TextureFormat::Rgba8UnormSrgb, Swapchain::format)
    }

    /// Whether this device takes render targets of this format with this many samples a pixel.
    pub fn supports_samples(&self, format: wgpu::TextureFormat, count: u32) -> bool {
        // The device is held to what WebGPU guarantees, even where the adapter has more.
        let guaranteed = format
            .guaranteed_format_features(self.device.features())
            .flags;
        let actual = self.adapter.get_texture_format_features(format).flags;
        (guaranteed & actual).sample_count_supported(count)
    }

    /// Whether [`Frame::view`] can be the target of a multisample resolve.
    pub fn resolves_into_frames(&self) -> bool {
        // It resolves only between textures of one format, and a window's is never sRGB.
        self.info.api != Api::Direct3D12
    }

    /// Bytes held by buffers and textures, where the API counts them.
    pub fn memory_used(&self) -> Option<u64> {
        let counters = self.device.get_internal_counters().hal;
        let bytes = counters.buffer_memory.read() + counters.texture_memory.read();
        u64::try_from(bytes).ok().filter(|&bytes| bytes > 0)
    }

    /// DXGI's figures for the window. `None` on Vulkan, offscreen, and for a few frames after a
    /// resize or a change of display.
    pub fn present_statistics(&self) -> Option<PresentStatistics> {
        self.swapchain.as_ref()?.statistics()
    }

    /// Turns vsync on or off from the next frame. Cheap when nothing changes.
    pub fn set_vsync(&mut self, vsync: bool) {
        if let Some(swapchain) = &mut self.swapchain {
            swapchain.set_vsync(vsync);
        }
    }

    /// Whether the device is gone: a driver reset, say, or an unplugged GPU.
    pub fn is_lost(&self) -> bool {
        self.health.is_lost()
    }

    /// Destroys the device, as a driver reset would. For testing recovery.
    pub fn lose_device(&self) {
        self.health.set_lost();
        self.device.destroy();
    }

    /// Destroys the window's surface between frames. For testing recovery.
    pub fn lose_surface(&mut self) {
        if let Some(swapchain) = &mut self.swapchain {
            swapchain.lose();
        }
    }

    /// The errors that wgpu raised since the last call, which are also logged, and those that the
    /// validation layers gave to [`note_layer_error`](crate::note_layer_error). At most 32 of each.
    pub fn take_errors(&self) -> Vec<String> {
        self.health.take_errors()
    }

    /// Waits until at most one frame is queued and the display can take another, so read input
    /// after this call. Gives `None` while there is nothing to draw to: the size is zero, the
    /// window is hidden, or the device [is lost](Self::is_lost).
    pub fn begin_frame(&mut self, size: [u32; 2]) -> Result<Option<Frame>, GpuError> {
        self.begin(size, true)
    }

    /// As [`begin_frame`](Self::begin_frame), for a frame that is only read back and that the window
    /// does not show. Wine's Direct3D 11 changes the colours of a window's image as it is read.
    pub fn begin_offscreen_frame(&mut self, size: [u32; 2]) -> Result<Option<Frame>, GpuError> {
        self.begin(size, false)
    }

    fn begin(&mut self, size: [u32; 2], shown: bool) -> Result<Option<Frame>, GpuError> {
        let limit = self.device.limits().max_texture_dimension_2d;
        if size.iter().any(|&side| side > limit) {
            return Err(GpuError::TooLarge { size, limit });
        }
        self.wait_for_turn();
        if size.contains(&0) || self.is_lost() {
            return Ok(None);
        }
        let mut window_image = None;
        if let Some(swapchain) = self.swapchain.as_mut().filter(|_| shown) {
            let image = match swapchain.acquire(&self.device, &self.health, size) {
                Ok(Some(image)) => image,
                Ok(None) => return Ok(None),
                Err(error) => {
                    // A loss can show first as a failure of the surface. Waiting brings it out.
                    self.wait_until_idle();
                    return if self.is_lost() { Ok(None) } else { Err(error) };
                }
            };
            if !swapchain.copies_frames {
                self.offscreen = None;
                let frame = Frame::over(image.texture.clone());
                return Ok(Some(Frame {
                    window_image: Some(image),
                    ..frame
                }));
            }
            window_image = Some(image);
        }
        let kept = self.offscreen.take().filter(|frame| frame.size == size);
        let frame = kept.unwrap_or_else(|| Frame::offscreen(&self.device, self.format(), size));
        Ok(Some(Frame {
            window_image,
            ..frame
        }))
    }

    /// Submits rare commands that cannot wait for the frame's end, once the queue is empty. A burst
    /// of them on top of queued frames would take command pools, which wgpu never gives back.
    pub fn submit_alone(&self, record: impl FnOnce(&mut wgpu::CommandEncoder)) {
        self.wait_until_idle();
        let mut encoder = self.device.create_command_encoder(&Default::default());
        record(&mut encoder);
        self.queue.submit([encoder.finish()]);
    }

    /// Submits a frame's last commands. Unlike the queue's own call, it spares
    /// [`present`](Self::present) an empty submission to mark the frame's end.
    pub fn submit_frame(&self, commands: impl IntoIterator<Item = wgpu::CommandBuffer>) {
        let end = self.queue.submit(commands);
        *self
            .frame_end
            .lock()
            .unwrap_or_else(PoisonError::into_inner) = end;
    }

    /// Ends the frame, and shows it if there is a window. Submit its drawing first.
    pub fn present(&mut self, mut frame: Frame) {
        if self.is_lost() {
            return;
        }
        let image = frame.window_image.take();
        let other_image = image
            .as_ref()
            .filter(|image| image.texture != frame.texture);
        let copy = other_image.map(|image| {
            let mut encoder = self.device.create_command_encoder(&Default::default());
            let (from, to) = (frame.texture.as_image_copy(), image.texture.as_image_copy());
            encoder.copy_texture_to_texture(from, to, frame.texture.size());
            encoder.finish()
        });
        if image.is_none() || copy.is_some() {
            self.offscreen = Some(frame);
        }
        let end = self.take_frame_end();
        self.in_flight.extend(match end {
            Some(_) if copy.is_none() => end,
            _ => self.queue.submit(copy),
        });
        if let Some(image) = image {
            self.queue.present(image);
        }
    }

    /// Waits until the GPU has at most one frame left to draw, or two offscreen, where latency does
    /// not matter. [`begin_frame`](Self::begin_frame) starts with this.
    pub fn wait_for_turn(&mut self) {
        // A frame that was not presented counts too. Drivers keep the memory of as many frames'
        // commands as were ever queued at once.
        let unpresented = self.take_frame_end();
        self.in_flight.extend(unpresented);
        let allowed = if self.swapchain.is_some() { 1 } else { 2 };
        if self.in_flight.len() > allowed {
            let oldest = self.in_flight.pop_front();
            self.health.wait_for(&self.device, oldest);
        }
    }

    fn take_frame_end(&mut self) -> Option<wgpu::SubmissionIndex> {
        self.frame_end.get_mut().ok().and_then(Option::take)
    }

    /// The frame last presented, where it was drawn offscreen.
    pub fn last_frame(&self) -> Option<&Frame> {
        self.offscreen.as_ref()
    }

    /// Waits for the work submitted so far and gives the frame's pixels: sRGB, four bytes (RGBA)
    /// each, rows from the top, no padding.
    pub fn read_pixels(&self, frame: &Frame) -> Result<Vec<u8>, GpuError> {
        let [width, height] = frame.size;
        let pitch = (width * 4).next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let buffer = crate::shorthand::buffer(
            &self.device,
            "frame read-back",
            wgpu::BufferUsages::COPY_DST | wgpu::BufferUsages::MAP_READ,
            u64::from(pitch) * u64::from(height),
        );
        let layout = wgpu::TexelCopyBufferLayout {
            bytes_per_row: Some(pitch),
            ..Default::default()
        };
        self.submit_alone(|encoder| {
            encoder.copy_texture_to_buffer(
                frame.texture.as_image_copy(),
                wgpu::TexelCopyBufferInfo {
                    buffer: &buffer,
                    layout,
                },
                frame.texture.size(),
            );
        });
        let (sender, receiver) = mpsc::channel();
        buffer.map_async(wgpu::MapMode::Read, .., move |result| {
            _ = sender.send(result)
        });
        self.wait_until_idle();
        // Another thread's poll may be the one that runs the callback.
        if self.is_lost() || receiver.recv() != Ok(Ok(())) {
            return Err(GpuError::DeviceLost);
        }
        let rows = buffer
            .get_mapped_range(..)
            .map_err(|_| GpuError::DeviceLost)?;
        let mut pixels = Vec::with_capacity(width as usize * height as usize * 4);
        for row in rows.chunks(pitch as usize) {
            pixels.extend_from_slice(&row[..width as usize * 4]);
        }
        if self.format() == wgpu::TextureFormat::Bgra8UnormSrgb {
            pixels
                .as_chunks_mut::<4>()
                .0
                .iter_mut()
                .for_each(|pixel| pixel.swap(0, 2));
        }
        Ok(pixels)
    }

    /// Waits for all submitted work and runs its callbacks. Use this in place of `Device::poll`,
    /// which panics if the device is lost.
    pub fn wait_until_idle(&self) {
        self.health.wait_for(&self.device, None);
    }
}
