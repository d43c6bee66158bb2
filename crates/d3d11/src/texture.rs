mod region;
mod view;

use std::{
    collections::HashMap,
    ops::Range,
    sync::atomic::{AtomicBool, Ordering},
};

use parking_lot::{MappedMutexGuard, Mutex, MutexGuard};
use wgpu::{Extent3d, TextureDimension, TextureUsages, custom::*};

pub(crate) use self::{
    region::{Part, Region, Rows},
    view::{View, within},
};
use crate::{
    d3d::*,
    fault::{Fault, Result},
    format,
    object::{Kind, Object},
    shared::Shared,
};

pub(crate) struct Texture {
    pub desc: wgpu::TextureDescriptor<'static>,
    /// Whether views may add or remove sRGB.
    pub reinterpretable: bool,
    pub raw_format: DXGI_FORMAT,
    /// `None` once destroyed.
    storage: Mutex<Option<Storage>>,
    /// It exists and has no blank subresource, so a use need not lock `storage`.
    ready: AtomicBool,
}

struct Storage {
    raw: ID3D11Resource,
    views: HashMap<view::Key, ID3D11View>,
    /// The subresources that must read as zero. They are cleared only if something does read them.
    blank: Vec<bool>,
    companion: Option<ID3D11Resource>,
    _footprint: Footprint,
}

impl Texture {
    pub fn create(shared: &Shared, desc: &wgpu::TextureDescriptor<'_>) -> Result<Self> {
        check(shared, desc)?;
        let raw_format =
            match desc.format.is_depth_stencil_format() || !desc.view_formats.is_empty() {
                true => format::typeless(desc.format)?,
                false => format::typed(desc.format)?,
            };
        let raw = allocate(
            &shared.factory.device,
            desc,
            raw_format,
            D3D11_USAGE_DEFAULT,
        )?;
        Ok(Self::over(&shared.factory, raw, raw_format, desc))
    }

    /// `desc` must describe `raw`: copies are checked against it.
    pub fn over(
        factory: &Factory,
        raw: ID3D11Resource,
        raw_format: DXGI_FORMAT,
        desc: &wgpu::TextureDescriptor<'_>,
    ) -> Self {
        let levels = (0..desc.mip_level_count).filter_map(|level| desc.mip_level_size(level));
        let bytes: u64 = levels
            .map(|size| desc.format.theoretical_memory_footprint(size))
            .sum();
        let storage = Storage {
            raw,
            views: HashMap::new(),
            companion: None,
            blank: vec![true; (desc.mip_level_count * desc.array_layer_count()) as usize],
            _footprint: factory
                .texture_memory
                .add(bytes * u64::from(desc.sample_count)),
        };
        Self {
            desc: desc.map_label_and_view_formats(|_| None, |_| &[][..]),
            reinterpretable: desc
                .view_formats
                .iter()
                .any(|&format| format != desc.format),
            raw_format,
            storage: Mutex::new(Some(storage)),
            ready: AtomicBool::new(false),
        }
    }

    fn storage(&self) -> Result<MappedMutexGuard<'_, Storage>> {
        MutexGuard::try_map(self.storage.lock(), Option::as_mut)
            .map_err(|_| invalid!("the texture has been destroyed"))
    }

    pub fn raw(&self) -> Result<ID3D11Resource> {
        Ok(self.storage()?.raw.clone())
    }

    /// A second resource, made once and kept for as long as this one.
    pub fn companion(
        &self,
        make: impl FnOnce() -> Result<ID3D11Resource>,
    ) -> Result<ID3D11Resource> {
        match &mut self.storage()?.companion {
            Some(companion) => Ok(companion.clone()),
            none => Ok(none.insert(make()?).clone()),
        }
    }

    pub fn destroy(&self) {
        let mut storage = self.storage.lock();
        self.ready.store(false, Ordering::Relaxed);
        *storage = None;
    }

    pub fn subresource(&self, level: u32, layer: u32) -> u32 {
        level + layer * self.desc.mip_level_count
    }

    /// A level's size, rounded up to whole blocks.
    pub fn level_size(&self, level: u32) -> Extent3d {
        self.desc
            .size
            .mip_level_size(level, self.desc.dimension)
            .physical_size(self.desc.format)
    }

    pub fn is_volume(&self) -> bool {
        self.desc.dimension == TextureDimension::D3
    }

    /// Says whether these subresources must read as zero from now on, and passes on the level and
    /// layer of each one that did before.
    fn set_blank(
        &self,
        levels: Range<u32>,
        layers: Range<u32>,
        blank: bool,
        mut was_blank: impl FnMut(u32, u32),
    ) -> Result {
        if !blank && self.ready.load(Ordering::Relaxed) {
            return Ok(());
        }
        let mut storage = self.storage()?;
        for layer in layers {
            for level in levels.clone() {
                if std::mem::replace(
                    &mut storage.blank[self.subresource(level, layer) as usize],
                    blank,
                ) {
                    was_blank(level, layer);
                }
            }
        }
        self.ready
            .store(!storage.blank.contains(&true), Ordering::Relaxed);
        Ok(())
    }

    /// Makes these subresources read as zero from now on.
    pub fn discard(&self, levels: Range<u32>, layers: Range<u32>) -> Result {
        self.set_blank(levels, layers, true, |_, _| {})
    }

    /// Notes that all of a subresource is being written.
    pub fn overwrite(&self, level: u32, layer: u32) -> Result {
        self.set_blank(level..level + 1, layer..layer + 1, false, |_, _| {})
    }

    /// The level and layer of each of these subresources that the caller must now fill with zeros.
    pub fn take_blanks(&self, levels: Range<u32>, layers: Range<u32>) -> Result<Vec<(u32, u32)>> {
        let mut blanks = Vec::new();
        self.set_blank(levels, layers, false, |level, layer| {
            blanks.push((level, layer))
        })?;
        Ok(blanks)
    }
}

fn check(shared: &Shared, desc: &wgpu::TextureDescriptor<'_>) -> Result {
    let (limits, format, size) = (&shared.limits, desc.format, desc.size);
    shared.require(format.required_features())?;
    let sides = [size.width, size.height, size.depth_or_array_layers];
    let most = match desc.dimension {
        TextureDimension::D1 => [limits.max_texture_dimension_1d, 1, 1],
        TextureDimension::D2 => [
            limits.max_texture_dimension_2d,
            limits.max_texture_dimension_2d,
            limits.max_texture_array_layers,
        ],
        TextureDimension::D3 => [limits.max_texture_dimension_3d; 3],
    };
    ensure!(
        sides
            .iter()
            .zip(most)
            .all(|(side, most)| (1..=most).contains(side)),
        "its size, {sides:?}, is empty or past the limit of {most:?}"
    );
    ensure!(
        size == size.physical_size(format),
        "its size is not a whole number of {format:?} blocks"
    );
    let most_levels = size.max_mips(desc.dimension);
    ensure!(
        (1..=most_levels).contains(&desc.mip_level_count),
        "it must have from 1 to {most_levels} levels"
    );
    let refused = desc.usage
        - format
            .guaranteed_format_features(shared.features)
            .allowed_usages;
    ensure!(!desc.usage.is_empty(), "it has no usage");
    ensure!(refused.is_empty(), "{format:?} does not allow {refused:?}");
    ensure!(
        desc.dimension == TextureDimension::D2 || !format.is_depth_stencil_format(),
        "a depth texture must be two-dimensional"
    );
    ensure!(
        desc.sample_count == 1
            || (desc.dimension == TextureDimension::D2
                && desc.mip_level_count * size.depth_or_array_layers == 1
                && desc.usage.contains(TextureUsages::RENDER_ATTACHMENT)),
        "a multisampled texture must be a 2D render attachment of one level and one layer"
    );
    ensure!(
        desc.view_formats
            .iter()
            .all(|view| view.remove_srgb_suffix() == format.remove_srgb_suffix()),
        "view formats may differ from {format:?} only in sRGB"
    );
    Ok(())
}

/// A resource with unspecified contents. A staging one can be mapped for reading.
pub(crate) fn allocate(
    device: &ID3D11Device,
    desc: &wgpu::TextureDescriptor<'_>,
    format: DXGI_FORMAT,
    usage: D3D11_USAGE,
) -> Result<ID3D11Resource> {
    let Extent3d {
        width,
        height,
        depth_or_array_layers: depth,
    } = desc.size;
    let staging = usage == D3D11_USAGE_STAGING;
    let bind = if staging { 0 } else { bind_flags(desc) };
    let access = if staging {
        D3D11_CPU_ACCESS_READ.0 as u32
    } else {
        0
    };
    let levels = desc.mip_level_count;
    let raw: ID3D11Resource = match desc.dimension {
        TextureDimension::D1 => {
            let desc = D3D11_TEXTURE1D_DESC {
                Width: width,
                MipLevels: levels,
                ArraySize: 1,
                Format: format,
                Usage: usage,
                BindFlags: bind,
                CPUAccessFlags: access,
                MiscFlags: 0,
            };
            // SAFETY: the description outlives the call, which validates it.
            create(|out| unsafe { device.CreateTexture1D(&desc, None, out) })?.into()
        }
        TextureDimension::D2 => {
            // wgpu does not say which arrays will be viewed as cubes.
            let cube = width == height
                && depth.is_multiple_of(6)
                && desc.usage.contains(TextureUsages::TEXTURE_BINDING);
            let desc = D3D11_TEXTURE2D_DESC {
                Width: width,
                Height: height,
                MipLevels: levels,
                ArraySize: depth,
                Format: format,
                SampleDesc: DXGI_SAMPLE_DESC {
                    Count: desc.sample_count,
                    Quality: 0,
                },
                Usage: usage,
                BindFlags: bind,
                CPUAccessFlags: access,
                MiscFlags: if cube {
                    D3D11_RESOURCE_MISC_TEXTURECUBE.0 as u32
                } else {
                    0
                },
            };
            // SAFETY: as above.
            create(|out| unsafe { device.CreateTexture2D(&desc, None, out) })?.into()
        }
        TextureDimension::D3 => {
            let desc = D3D11_TEXTURE3D_DESC {
                Width: width,
                Height: height,
                Depth: depth,
                MipLevels: levels,
                Format: format,
                Usage: usage,
                BindFlags: bind,
                CPUAccessFlags: access,
                MiscFlags: 0,
            };
            // SAFETY: as above.
            create(|out| unsafe { device.CreateTexture3D(&desc, None, out) })?.into()
        }
    };
    set_name(&raw, desc.label);
    Ok(raw)
}

fn bind_flags(desc: &wgpu::TextureDescriptor<'_>) -> u32 {
    let flag = |usage, flag: D3D11_BIND_FLAG| {
        if desc.usage.contains(usage) {
            flag.0 as u32
        } else {
            0
        }
    };
    let target = match desc.format.is_depth_stencil_format() {
        // Whatever its usage, since a depth texture can only be zeroed as a target.
        true => D3D11_BIND_DEPTH_STENCIL.0 as u32,
        false => flag(TextureUsages::RENDER_ATTACHMENT, D3D11_BIND_RENDER_TARGET),
    };
    target
        | flag(TextureUsages::TEXTURE_BINDING, D3D11_BIND_SHADER_RESOURCE)
        | flag(TextureUsages::STORAGE_BINDING, D3D11_BIND_UNORDERED_ACCESS)
}

impl Kind for Texture {
    const NAME: &str = "texture";
    type Attributes = wgpu::TextureDescriptor<'static>;
}

impl TextureInterface for Object<Texture> {
    fn size(&self) -> Extent3d {
        self.attributes.size
    }

    fn mip_level_count(&self) -> u32 {
        self.attributes.mip_level_count
    }

    fn sample_count(&self) -> u32 {
        self.attributes.sample_count
    }

    fn dimension(&self) -> TextureDimension {
        self.attributes.dimension
    }

    fn format(&self) -> wgpu::TextureFormat {
        self.attributes.format
    }

    fn usage(&self) -> TextureUsages {
        self.attributes.usage
    }

    /// A view of any compatible dimension can be bound.
    fn texture_binding_view_dimension(&self) -> Option<wgpu::TextureViewDimension> {
        None
    }

    fn create_view(&self, desc: &wgpu::TextureViewDescriptor<'_>) -> DispatchTextureView {
        let view = if desc.swizzle == wgpu::TextureComponentSwizzle::default() {
            self.get().and_then(|texture| View::new(texture, desc))
        } else {
            Err(Fault::Unsupported("texture component swizzles"))
        };
        DispatchTextureView::custom(Object::<View>::new(&self.shared, desc.label, view))
    }

    fn destroy(&self) {
        if let Ok(texture) = self.get() {
            texture.destroy();
        }
    }
}
