//! The GPU's copy of a drawing: its quads, its words and its glyphs.

use camshaft_assets::{Filter, Sampler};
use camshaft_gpu::{
    Gpu,
    shorthand::{Resource, Staging, bind_group, buffer},
};
use camshaft_math::{UVec2, Vec2};

use super::textures;
use crate::{Drawing, Rect, drawing::Quad, glyph_page::PAGE_SIZE};

pub(super) struct Uploads {
    pub group: wgpu::BindGroup,
    /// Two triangles for each quad. One long indexed draw fills the GPU's vertex lanes, which
    /// instances of four vertices do not.
    pub indices: wgpu::Buffer,
    quads: wgpu::Buffer,
    words: wgpu::Buffer,
    staging: Staging,
    atlas: wgpu::Texture,
    /// For each page that the atlas has room for: its id, and how many of its glyphs are there.
    pages: Vec<(u64, usize)>,
    serial: u64,
}

impl Uploads {
    /// Has room for `drawing`, and for whatever `previous` had.
    pub fn new(
        gpu: &Gpu,
        layout: &wgpu::BindGroupLayout,
        drawing: &Drawing,
        previous: Option<&Self>,
    ) -> Self {
        let device = gpu.device();
        let had = previous.map_or([1024, 4096, 1], Self::room);
        let needs = needs(drawing);
        let [quads, words, pages] =
            std::array::from_fn(|i| had[i].max(needs[i].next_power_of_two()));
        let storage = |label, size: usize| {
            buffer(
                device,
                label,
                wgpu::BufferUsages::STORAGE | wgpu::BufferUsages::COPY_DST,
                size as u64,
            )
        };
        let corners: Vec<_> = (0..quads as u32)
            .map(|quad| [0, 1, 2, 2, 1, 3].map(|corner| quad * 4 + corner))
            .collect();
        // `create_buffer_init` would panic on a lost device.
        let index_bytes = bytemuck::cast_slice::<_, u8>(&corners);
        let index_usage = wgpu::BufferUsages::INDEX | wgpu::BufferUsages::COPY_DST;
        let indices = buffer(
            device,
            "canvas indices",
            index_usage,
            index_bytes.len() as u64,
        );
        device.queue().write_buffer(&indices, 0, index_bytes);
        let quads = storage("canvas quads", quads * size_of::<Quad>());
        let words = storage("canvas coverage and brushes", words * size_of::<u32>());
        let size = PAGE_SIZE * UVec2::new(1, pages as u32);
        let atlas = textures::create(
            device,
            "canvas glyphs",
            size,
            wgpu::TextureFormat::Rgba8Unorm,
            wgpu::TextureUsages::COPY_DST,
        );
        let resources = [
            Resource::Buffer(quads.clone()),
            Resource::Buffer(words.clone()),
            Resource::View(atlas.create_view(&Default::default())),
            Resource::Sampler(textures::sampler(device, Sampler::clamped(Filter::Smooth))),
        ];
        Self {
            group: bind_group(gpu, layout, &resources),
            indices,
            quads,
            words,
            staging: Staging::new(device),
            atlas,
            pages: vec![(0, 0); pages],
            serial: 0,
        }
    }

    pub fn fits(&self, drawing: &Drawing) -> bool {
        self.room()
            .into_iter()
            .zip(needs(drawing))
            .all(|(room, need)| need <= room)
    }

    /// Does nothing for the drawing that was written last.
    pub fn write(
        &mut self,
        queue: &wgpu::Queue,
        encoder: &mut wgpu::CommandEncoder,
        drawing: &Drawing,
    ) {
        if std::mem::replace(&mut self.serial, drawing.serial) == drawing.serial {
            return;
        }
        self.staging.write(
            encoder,
            &self.quads,
            0,
            bytemuck::cast_slice(&drawing.quads),
        );
        self.staging.write(
            encoder,
            &self.words,
            0,
            bytemuck::cast_slice(&drawing.words),
        );
        self.staging.finish(encoder);
        for (index, page) in drawing.glyph_pages.iter().enumerate() {
            let contents = page.contents.lock();
            let (id, count) =
                std::mem::replace(&mut self.pages[index], (page.id, contents.written.len()));
            let fresh = &contents.written[if id == page.id { count } else { 0 }..];
            if let Some(area) = fresh.iter().copied().reduce(Rect::union) {
                self.write_glyphs(queue, index as u32, area, &contents.texels);
            }
        }
    }

    fn write_glyphs(&self, queue: &wgpu::Queue, page: u32, area: Rect, texels: &[[u8; 4]]) {
        let [corner, size] = [area.min, area.size()].map(|v: Vec2| v.as_uvec2());
        queue.write_texture(
            wgpu::TexelCopyTextureInfo {
                origin: wgpu::Origin3d {
                    x: corner.x,
                    y: corner.y + page * PAGE_SIZE.y,
                    z: 0,
                },
                ..self.atlas.as_image_copy()
            },
            texels[(corner.y * PAGE_SIZE.x + corner.x) as usize..].as_flattened(),
            wgpu::TexelCopyBufferLayout {
                bytes_per_row: Some(PAGE_SIZE.x * 4),
                ..Default::default()
            },
            wgpu::Extent3d {
                width: size.x,
                height: size.y,
                depth_or_array_layers: 1,
            },
        );
    }

    fn room(&self) -> [usize; 3] {
        [
            self.quads.size() as usize / size_of::<Quad>(),
            self.words.size() as usize / size_of::<u32>(),
            self.pages.len(),
        ]
    }
}

fn needs(drawing: &Drawing) -> [usize; 3] {
    [
        drawing.quads.len(),
        drawing.words.len(),
        drawing.glyph_pages.len(),
    ]
}
