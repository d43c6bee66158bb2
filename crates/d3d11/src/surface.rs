mod chain;

use std::{num::NonZeroIsize, sync::Arc};

use parking_lot::Mutex;
use wgpu::{PresentMode, SurfaceStatus, TextureFormat, TextureUsages, custom::*};

use self::chain::Chain;
use crate::{d3d::*, device::Device, fault::Result, object::Object, texture::Texture};

const FORMATS: [TextureFormat; 4] = [
    TextureFormat::Bgra8UnormSrgb,
    TextureFormat::Rgba8UnormSrgb,
    TextureFormat::Bgra8Unorm,
    TextureFormat::Rgba8Unorm,
];
const USAGES: TextureUsages = TextureUsages::RENDER_ATTACHMENT
    .union(TextureUsages::COPY_SRC)
    .union(TextureUsages::COPY_DST);

/// The DXGI swap chain behind a configured surface of this back end, for reading its statistics.
/// Drop it before the surface is configured again.
pub fn swap_chain(surface: &wgpu::Surface<'_>) -> Option<IDXGISwapChain2> {
    Some(
        surface
            .as_custom::<Surface>()?
            .chain
            .lock()
            .as_ref()?
            .raw
            .clone(),
    )
}

/// Empty until the surface is configured. Lock it before the context.
type ChainSlot = Arc<Mutex<Option<Chain>>>;

pub(crate) struct Surface {
    window: Option<NonZeroIsize>,
    chain: ChainSlot,
}

debug_as_name!(Surface);

impl Surface {
    pub fn new(window: Option<NonZeroIsize>) -> Self {
        Self {
            window,
            chain: ChainSlot::default(),
        }
    }

    pub fn has_window(&self) -> bool {
        self.window.is_some()
    }

    fn try_configure(&self, device: &Device, config: &wgpu::SurfaceConfiguration) -> Result {
        let window = self
            .window
            .ok_or_else(|| invalid!("the window is not a Win32 window"))?;
        let (width, height, most) = (
            config.width,
            config.height,
            device.0.limits.max_texture_dimension_2d,
        );
        ensure!(
            [width, height].iter().all(|side| (1..=most).contains(side)),
            "a size of {width}x{height} is empty or past the limit of {most}"
        );
        ensure!(
            FORMATS.contains(&config.format),
            "the format must be one of {FORMATS:?}"
        );
        ensure!(
            USAGES.contains(config.usage),
            "the usage must be within {USAGES:?}"
        );
        let mut slot = self.chain.lock();
        let chain = match slot.take() {
            Some(old) if Arc::ptr_eq(&old.shared, &device.0) => old.reconfigure(config)?,
            old => {
                // A window takes one flip-model swap chain at a time.
                old.into_iter().for_each(Chain::close);
                Chain::new(&device.0, window, config)?
            }
        };
        *slot = Some(chain);
        Ok(())
    }
}

impl Drop for Surface {
    fn drop(&mut self) {
        self.chain.lock().take().into_iter().for_each(Chain::close);
    }
}

impl SurfaceInterface for Surface {
    fn get_capabilities(&self, _: &DispatchAdapter) -> wgpu::SurfaceCapabilities {
        if !self.has_window() {
            return Default::default();
        }
        let color_spaces = wgpu::SurfaceColorSpaces::SRGB;
        let tearing = chain::system_allows_tearing().then_some(PresentMode::Immediate);
        wgpu::SurfaceCapabilities {
            formats: FORMATS.to_vec(),
            format_capabilities: FORMATS
                .map(|format| wgpu::SurfaceFormatCapabilities {
                    format,
                    color_spaces,
                })
                .to_vec(),
            present_modes: [PresentMode::Fifo, PresentMode::Mailbox]
                .into_iter()
                .chain(tearing)
                .collect(),
            alpha_modes: vec![wgpu::CompositeAlphaMode::Opaque],
            usages: USAGES,
        }
    }

    /// Panics if the device is of another back end, as wgpu's own surfaces do.
    fn configure(&self, device: &DispatchDevice, config: &wgpu::SurfaceConfiguration) {
        let device: &Device = device
            .as_custom()
            .expect("a Direct3D 11 surface needs a Direct3D 11 device");
        device
            .0
            .attempt("Surface::configure", || self.try_configure(device, config));
    }

    fn get_current_texture(
        &self,
        _: Option<wgpu::TextureDescriptor<'static>>,
    ) -> (
        Option<DispatchTexture>,
        SurfaceStatus,
        DispatchSurfaceOutputDetail,
    ) {
        let detail = DispatchSurfaceOutputDetail::custom(AcquiredImage(self.chain.clone()));
        let mut slot = self.chain.lock();
        let Some(chain) = slot.as_mut() else {
            return (None, SurfaceStatus::Outdated, detail);
        };
        let (shared, image) = (chain.shared.clone(), chain.acquire());
        drop(slot);
        match image {
            _ if shared.check_lost() => (None, SurfaceStatus::Lost, detail),
            None => (None, SurfaceStatus::Timeout, detail),
            Some(image) => {
                let texture = Object::<Texture>::with_attributes(
                    &shared,
                    None,
                    image.desc.clone(),
                    Ok(image),
                );
                (
                    Some(DispatchTexture::custom(texture)),
                    SurfaceStatus::Good,
                    detail,
                )
            }
        }
    }
}

pub(crate) struct AcquiredImage(ChainSlot);

debug_as_name!(AcquiredImage);

impl AcquiredImage {
    pub fn present(&self) -> Result {
        self.0
            .lock()
            .as_mut()
            .ok_or_else(|| invalid!("the surface is gone"))?
            .present()
    }
}

/// Direct3D 11 always draws to the same buffer, so one that is not presented needs no giving back.
impl SurfaceOutputDetailInterface for AcquiredImage {
    fn texture_discard(&self) {}

    fn texture_release(&self) {}
}
