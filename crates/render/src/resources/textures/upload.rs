use std::sync::Arc;

use camshaft_assets::{Image, PixelFormat};
use camshaft_canvas::ImageTexture;
use camshaft_gpu::Gpu;
use wgpu::{TextureFormat, TextureUsages};

use crate::device::{Budget, texture_descriptor};

/// Making a texture and its mipmaps takes about as long as uploading this many bytes.
const SETUP_COST: usize = 512 << 10;

/// An image on its way to the GPU, some rows a frame.
pub struct Upload {
    image: Arc<Image>,
    label: String,
    plan: Plan,
    texture: Option<ImageTexture>,
    /// The texture is already on screen, so a part-written one must not be left for a frame.
    in_place: bool,
    /// Counts the levels of each face in turn.
    next_level: u32,
    next_row: u32,
    next_byte: usize,
}

/// The texture that an image needs.
struct Plan {
    size: [u32; 3],
    format: TextureFormat,
    levels: u32,
    /// A compressed texture's top level must be whole blocks, but its lower ones need not be. An image
    /// of any other size sits this many levels down in a larger texture.
    skipped_levels: u32,
}

impl Plan {
    fn new(image: &Image) -> Self {
        let format = match image.format {
            PixelFormat::Rgba8 => TextureFormat::Rgba8Unorm,
            PixelFormat::Rgba16Float => TextureFormat::Rgba16Float,
            PixelFormat::Bc1 => TextureFormat::Bc1RgbaUnorm,
            PixelFormat::Bc2 => TextureFormat::Bc2RgbaUnorm,
            PixelFormat::Bc3 => TextureFormat::Bc3RgbaUnorm,
            PixelFormat::Bc4 => TextureFormat::Bc4RUnorm,
            PixelFormat::Bc4Signed => TextureFormat::Bc4RSnorm,
            PixelFormat::Bc5 => TextureFormat::Bc5RgUnorm,
            PixelFormat::Bc5Signed => TextureFormat::Bc5RgSnorm,
            PixelFormat::Bc6 => TextureFormat::Bc6hRgbUfloat,
            PixelFormat::Bc6Signed => TextureFormat::Bc6hRgbFloat,
            PixelFormat::Bc7 => TextureFormat::Bc7RgbaUnorm,
        };
        let skipped_levels = image
            .format
            .block_size()
            .ilog2()
            .saturating_sub((image.width | image.height).trailing_zeros());
        let makes_mipmaps = image.mips == 1 && !format.is_compressed() && !image.data.is_empty();
        Self {
            size: [
                image.width << skipped_levels,
                image.height << skipped_levels,
                image.faces,
            ],
            format,
            levels: skipped_levels
                + if makes_mipmaps {
                    image.width.max(image.height).ilog2() + 1
                } else {
                    image.mips
                },
            skipped_levels,
        }
    }

    fn fits(&self, texture: &wgpu::Texture) -> bool {
        let size = [
            texture.width(),
            texture.height(),
            texture.depth_or_array_layers(),
        ];
        (size, texture.format(), texture.mip_level_count()) == (self.size, self.format, self.levels)
    }

    fn create(&self, gpu: &Gpu, label: &str) -> ImageTexture {
        let srgb = self.format.add_srgb_suffix();
        let mut usage =
            TextureUsages::TEXTURE_BINDING | TextureUsages::COPY_DST | TextureUsages::COPY_SRC;
        usage.set(
            TextureUsages::RENDER_ATTACHMENT,
            !self.format.is_compressed(),
        );
        let texture = gpu.device().create_texture(&wgpu::TextureDescriptor {
            mip_level_count: self.levels,
            usage,
            view_formats: &[srgb],
            texture_binding_view_dimension: None,
            ..texture_descriptor(label, self.size, self.format)
        });
        let view = |format| {
            texture.create_view(&wgpu::TextureViewDescriptor {
                format: Some(format),
                dimension: (self.size[2] == 6).then_some(wgpu::TextureViewDimension::Cube),
                base_mip_level: self.skipped_levels,
                ..Default::default()
            })
        };
        ImageTexture {
            view: view(srgb),
            gamma_view: view(self.format),
            texture,
        }
    }
}

impl Upload {
    /// Writes over `old` if the image still fits it.
    pub fn new(
        gpu: &Gpu,
        label: &str,
        image: Arc<Image>,
        old: Option<&ImageTexture>,
    ) -> Result<Self, String> {
        image.check().map_err(|error| error.to_string())?;
        let plan = Plan::new(&image);
        let largest = gpu.device().limits().max_texture_dimension_2d >> plan.skipped_levels;
        if image.width.max(image.height) > largest {
            return Err(format!(
                "it is {} x {}, and this GPU takes at most {largest} a side",
                image.width, image.height
            ));
        }
        if !gpu
            .device()
            .features()
            .contains(plan.format.required_features())
        {
            return Err(format!("this GPU cannot read {:?}", image.format));
        }
        let texture = old
            .filter(|old| plan.skipped_levels == 0 && plan.fits(&old.texture))
            .cloned();
        Ok(Self {
            image,
            label: label.to_owned(),
            plan,
            in_place: texture.is_some(),
            texture,
            next_level: 0,
            next_row: 0,
            next_byte: 0,
        })
    }

    pub fn needs_mipmaps(&self) -> bool {
        self.plan.levels > self.plan.skipped_levels + self.image.mips
    }

    /// Uploads what the budget allows, and gives the texture once it is whole.
    pub fn advance(&mut self, gpu: &Gpu, budget: &mut Budget) -> Option<ImageTexture> {
        let mut unlimited = Budget::UNLIMITED;
        let budget = if self.in_place || self.image.data.is_empty() {
            &mut unlimited
        } else {
            budget
        };
        if self.texture.is_none() && budget.left() > 0 {
            self.texture = Some(self.plan.create(gpu, &self.label));
            budget.spend(SETUP_COST);
        }
        let texture = self.texture.as_ref()?;
        let image = &*self.image;
        let block = image.format.block_size();
        while self.next_byte < image.data.len() {
            if budget.left() == 0 {
                return None;
            }
            let level = self.next_level % image.mips;
            let [columns, all_rows] = image.level_size(level).map(|side| side.div_ceil(block));
            let row_bytes = image.format.byte_size(columns * block, 1);
            let rows = budget
                .left()
                .div_ceil(row_bytes)
                .min((all_rows - self.next_row) as usize) as u32;
            let bytes = rows as usize * row_bytes;
            gpu.queue().write_texture(
                wgpu::TexelCopyTextureInfo {
                    mip_level: self.plan.skipped_levels + level,
                    origin: wgpu::Origin3d {
                        x: 0,
                        y: self.next_row * block,
                        z: self.next_level / image.mips,
                    },
                    ..texture.texture.as_image_copy()
                },
                &image.data[self.next_byte..][..bytes],
                wgpu::TexelCopyBufferLayout {
                    bytes_per_row: Some(row_bytes as u32),
                    ..Default::default()
                },
                wgpu::Extent3d {
                    width: columns * block,
                    height: rows * block,
                    depth_or_array_layers: 1,
                },
            );
            budget.spend(bytes);
            self.next_byte += bytes;
            self.next_row = (self.next_row + rows) % all_rows;
            self.next_level += u32::from(self.next_row == 0);
        }
        Some(texture.clone())
    }
}

/// Uploads one of the renderer's own small images at once, with no mipmaps.
pub fn whole(gpu: &Gpu, label: &str, image: Image) -> ImageTexture {
    let plan = Plan {
        levels: 1,
        ..Plan::new(&image)
    };
    let texture = plan.create(gpu, label);
    let layout = wgpu::TexelCopyBufferLayout {
        offset: 0,
        bytes_per_row: Some(image.format.byte_size(image.width, 1) as u32),
        rows_per_image: Some(image.height),
    };
    gpu.queue().write_texture(
        texture.texture.as_image_copy(),
        &image.data,
        layout,
        texture.texture.size(),
    );
    texture
}
