/// The picture being drawn, from [`Gpu::begin_frame`](crate::Gpu::begin_frame) to
/// [`Gpu::present`](crate::Gpu::present). What it holds at first is unspecified.
pub struct Frame {
    /// The pixels in [`Gpu::format`](crate::Gpu::format): shaders write linear light.
    pub view: wgpu::TextureView,
    /// The same pixels in that format without its sRGB suffix: values are stored as written.
    pub gamma_view: wgpu::TextureView,
    /// Width and height in pixels.
    pub size: [u32; 2],
    /// The texture behind both views. It can be drawn to and copied from, but not sampled.
    pub texture: wgpu::Texture,
    pub(crate) window_image: Option<wgpu::SurfaceTexture>,
}

impl Frame {
    pub(crate) const USAGE: wgpu::TextureUsages =
        wgpu::TextureUsages::RENDER_ATTACHMENT.union(wgpu::TextureUsages::COPY_SRC);

    pub(crate) fn over(texture: wgpu::Texture) -> Self {
        let view = |format| {
            texture.create_view(&wgpu::TextureViewDescriptor {
                label: Some("frame"),
                format: Some(format),
                ..Default::default()
            })
        };
        Self {
            view: view(texture.format().add_srgb_suffix()),
            gamma_view: view(texture.format().remove_srgb_suffix()),
            size: [texture.width(), texture.height()],
            texture,
            window_image: None,
        }
    }

    pub(crate) fn offscreen(
        device: &wgpu::Device,
        format: wgpu::TextureFormat,
        [width, height]: [u32; 2],
    ) -> Self {
        Self::over(device.create_texture(&wgpu::TextureDescriptor {
            usage: Self::USAGE,
            view_formats: &[format.remove_srgb_suffix()],
            texture_binding_view_dimension: None,
            ..crate::shorthand::texture_descriptor("frame", [width, height, 1], format)
        }))
    }
}
