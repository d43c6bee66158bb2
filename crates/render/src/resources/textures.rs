//! The GPU's copies of images, shared by materials, the sky and the canvas.

mod alpha;
mod mipmaps;
mod upload;

use std::{collections::VecDeque, sync::Arc};

use camshaft_assets::{AlphaMode, AssetId, Filter, Handle, Image, Sampler};
use camshaft_canvas::{ImageTexture, Images, address_mode};
use camshaft_gpu::Gpu;
use camshaft_math::Color;
use foldhash::HashMap;

use crate::{
    device::Budget,
    packet::{AssetChanges, Snapshot},
};
use mipmaps::Mipmapper;
use upload::Upload;
pub use upload::whole as upload_whole;

/// What an image's 8-bit values mean.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
pub enum Encoding {
    #[default]
    Srgb,
    Linear,
}

/// What there is to draw for an image.
#[derive(Clone, Copy)]
pub enum Status<'a> {
    Ready(&'a ImageTexture),
    Waiting,
    Failed,
}

#[derive(Default)]
struct Entry {
    /// Stays in use while a newer version uploads.
    current: Option<ImageTexture>,
    upload: Option<Upload>,
    failed: bool,
    /// How mipmaps are averaged. An image that any material uses as data counts as data.
    encoding: Encoding,
    /// How materials use the alpha channel, with the cutoff of the first masked one.
    alpha: AlphaMode,
    needs_mipmaps: bool,
}

pub struct Textures {
    sources: HashMap<AssetId, Snapshot<Image>>,
    /// The images that have been requested.
    entries: HashMap<AssetId, Entry>,
    backlog: VecDeque<AssetId>,
    budget: Budget,
    mipmapper: Mipmapper,
    samplers: HashMap<Sampler, wgpu::Sampler>,
    anisotropy: u16,
    pub white: ImageTexture,
    /// Shown for a colour map that failed to load.
    pub placeholder: ImageTexture,
    /// The images whose status or pixels changed after they were first requested.
    pub changed_ids: Vec<AssetId>,
    /// Set when every sampler has been replaced.
    pub has_new_samplers: bool,
}

impl Textures {
    pub fn new(gpu: &Gpu) -> Self {
        let checks = |x: u32, y: u32| {
            if (x / 8 + y / 8).is_multiple_of(2) {
                Color::MAGENTA
            } else {
                Color::BLACK
            }
        };
        Self {
            sources: HashMap::default(),
            entries: HashMap::default(),
            backlog: VecDeque::new(),
            budget: Budget::default(),
            mipmapper: Mipmapper::default(),
            samplers: HashMap::default(),
            anisotropy: 1,
            white: upload_whole(gpu, "white", Image::from_fn(1, 1, |_, _| Color::WHITE)),
            placeholder: upload_whole(gpu, "missing image", Image::from_fn(64, 64, checks)),
            changed_ids: Vec::new(),
            has_new_samplers: false,
        }
    }

    pub fn apply_changes(&mut self, gpu: &Gpu, changes: &AssetChanges, budget: Budget) {
        self.budget = budget;
        changes.freed.iter().for_each(|&id| self.remove(id));
        for snapshot in &changes.images {
            self.set_source(gpu, snapshot.clone());
        }
    }

    pub fn set_source(&mut self, gpu: &Gpu, snapshot: Snapshot<Image>) {
        let id = snapshot.id;
        self.sources.insert(id, snapshot);
        self.start(gpu, id);
    }

    pub fn remove(&mut self, id: AssetId) {
        self.sources.remove(&id);
        self.entries.remove(&id);
    }

    pub fn get_source(&self, id: AssetId) -> Option<&Arc<Image>> {
        self.sources.get(&id)?.value.as_ref()
    }

    /// Returns true for an [`Image::target`].
    pub fn is_render_target(&self, id: AssetId) -> bool {
        self.get_source(id)
            .is_some_and(|image| image.data.is_empty())
    }

    /// Spends the rest of the budget on waiting images. The commands must run before the frame's.
    pub fn end_frame(&mut self, gpu: &Gpu) -> Option<wgpu::CommandBuffer> {
        while self
            .backlog
            .front()
            .copied()
            .is_some_and(|id| self.advance(gpu, id))
        {
            self.backlog.pop_front();
        }
        self.mipmapper.finish()
    }

    /// The image as it is on the GPU. Asking for a new one starts its upload.
    pub fn request(&mut self, gpu: &Gpu, id: AssetId, encoding: Encoding) -> Status<'_> {
        if let std::collections::hash_map::Entry::Vacant(vacant) = self.entries.entry(id) {
            vacant.insert(Entry {
                encoding,
                ..Entry::default()
            });
            // The caller sees the result, so it is no change.
            let changed_count = self.changed_ids.len();
            self.start(gpu, id);
            self.changed_ids.truncate(changed_count);
        }
        let Some(entry) = self.entries.get_mut(&id) else {
            return Status::Waiting;
        };
        if encoding == Encoding::Linear
            && std::mem::replace(&mut entry.encoding, encoding) != encoding
            && let Some(current) = entry.current.as_ref().filter(|_| entry.needs_mipmaps)
        {
            self.mipmapper
                .fill(gpu, &current.texture, encoding, entry.alpha);
        }
        match &entry.current {
            Some(current) => Status::Ready(current),
            None if entry.failed => Status::Failed,
            None => Status::Waiting,
        }
    }

    /// Records that a material uses the alpha channel of a requested image as opacity.
    pub fn declare_alpha_use(&mut self, gpu: &Gpu, id: AssetId, alpha: AlphaMode) {
        let Some(entry) = self.entries.get_mut(&id) else {
            return;
        };
        // The first cutoff stays, so that animating a material's cutoff changes its coverage.
        if let (AlphaMode::Opaque, AlphaMode::Blend)
        | (AlphaMode::Opaque | AlphaMode::Blend, AlphaMode::Mask(_)) = (entry.alpha, alpha)
        {
            entry.alpha = alpha;
            if let Some(current) = entry.current.as_ref().filter(|_| entry.needs_mipmaps) {
                self.mipmapper
                    .fill(gpu, &current.texture, entry.encoding, alpha);
            }
        }
    }

    fn start(&mut self, gpu: &Gpu, id: AssetId) {
        let (Some(entry), Some(Snapshot { label, value, .. })) =
            (self.entries.get_mut(&id), self.sources.get(&id))
        else {
            return;
        };
        entry.upload = value.clone().and_then(|image| {
            Upload::new(gpu, label, image, entry.current.as_ref())
                .inspect_err(|cause| log::error!("cannot draw the image ({label}): {cause}"))
                .ok()
        });
        entry.failed = entry.upload.is_none();
        self.changed_ids.extend(entry.failed.then_some(id));
        if !self.advance(gpu, id) {
            self.backlog.push_back(id);
        }
    }

    /// Uploads as much of an image as the budget allows. Returns whether nothing is left to do.
    fn advance(&mut self, gpu: &Gpu, id: AssetId) -> bool {
        let Some(entry) = self.entries.get_mut(&id) else {
            return true;
        };
        let Some(upload) = &mut entry.upload else {
            return true;
        };
        let Some(done) = upload.advance(gpu, &mut self.budget) else {
            return false;
        };
        entry.needs_mipmaps = upload.needs_mipmaps();
        if entry.needs_mipmaps {
            self.mipmapper
                .fill(gpu, &done.texture, entry.encoding, entry.alpha);
        }
        self.changed_ids.push(id);
        entry.current = Some(done);
        entry.upload = None;
        true
    }

    pub fn set_anisotropy(&mut self, gpu: &Gpu, setting: Option<u16>) {
        let wanted = setting
            .unwrap_or(if gpu.info().software { 1 } else { 16 })
            .clamp(1, 16);
        if std::mem::replace(&mut self.anisotropy, wanted) != wanted {
            self.samplers.clear();
            self.has_new_samplers = true;
        }
    }

    pub fn sampler(&mut self, gpu: &Gpu, sampler: Sampler) -> &wgpu::Sampler {
        let smooth = sampler.filter == Filter::Smooth;
        self.samplers.entry(sampler).or_insert_with(|| {
            gpu.device().create_sampler(&wgpu::SamplerDescriptor {
                address_mode_u: address_mode(sampler.wrap_u),
                address_mode_v: address_mode(sampler.wrap_v),
                mag_filter: if smooth {
                    wgpu::FilterMode::Linear
                } else {
                    wgpu::FilterMode::Nearest
                },
                min_filter: wgpu::FilterMode::Linear,
                mipmap_filter: wgpu::MipmapFilterMode::Linear,
                anisotropy_clamp: if smooth { self.anisotropy } else { 1 },
                ..Default::default()
            })
        })
    }

    /// A flat colour image to draw or to draw into: the placeholder if it failed or is a cubemap.
    pub fn picture(&mut self, gpu: &Gpu, handle: &Handle<Image>) -> Option<ImageTexture> {
        match self.request(gpu, handle.id(), Encoding::Srgb) {
            Status::Ready(image) if !is_cube(image) => Some(image.clone()),
            Status::Waiting => None,
            _ => Some(self.placeholder.clone()),
        }
    }
}

pub fn is_cube(image: &ImageTexture) -> bool {
    image.texture.depth_or_array_layers() == 6
}

/// A sampler that blends between texels and levels, and clamps vertically.
pub fn trilinear(gpu: &Gpu, address_mode_u: wgpu::AddressMode) -> wgpu::Sampler {
    gpu.device().create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        ..Default::default()
    })
}

/// Lends the textures to the canvas.
pub struct CanvasImages<'a>(pub &'a Gpu, pub &'a mut Textures);

impl Images for CanvasImages<'_> {
    fn texture(&mut self, image: &Handle<Image>) -> Option<ImageTexture> {
        // The canvas keeps what it draws once, so a ready image cannot be left for later.
        let budget = std::mem::replace(&mut self.1.budget, Budget::UNLIMITED);
        self.1.advance(self.0, image.id());
        let picture = self.1.picture(self.0, image);
        self.1.budget = budget;
        picture
    }
}
