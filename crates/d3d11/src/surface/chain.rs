//! A flip-model DXGI swap chain.

use std::{
    num::NonZeroIsize,
    os::windows::io::{AsRawHandle, FromRawHandle, OwnedHandle},
    sync::Arc,
};

use wgpu::PresentMode;
use windows::{
    Win32::{
        Foundation::{HANDLE, HWND, WAIT_TIMEOUT},
        System::Threading::WaitForSingleObject,
    },
    core::BOOL,
};

use crate::{d3d::*, fault::Result, format, shared::Shared, texture::Texture};

const TIMEOUT_MILLISECONDS: u32 = 1000;

pub(super) struct Chain {
    pub shared: Arc<Shared>,
    pub raw: IDXGISwapChain2,
    /// Buffer 0, which Direct3D 11 renames at each present, so its views last until a resize.
    image: Arc<Texture>,
    /// Counts the frames that may be queued. Wine has none.
    free_frames: Option<OwnedHandle>,
    /// One of those has been taken, and not yet presented.
    has_frame: bool,
    /// Fixed for the life of the chain.
    flags: DXGI_SWAP_CHAIN_FLAG,
    mode: PresentMode,
}

pub(super) fn system_allows_tearing() -> bool {
    let mut allowed = BOOL(0);
    let (data, size) = ((&raw mut allowed).cast(), size_of::<BOOL>() as u32);
    // SAFETY: this feature's data is one `BOOL`.
    let asked = unsafe {
        CreateDXGIFactory1::<IDXGIFactory5>().and_then(|factory| {
            factory.CheckFeatureSupport(DXGI_FEATURE_PRESENT_ALLOW_TEARING, data, size)
        })
    };
    asked.is_ok() && allowed.as_bool()
}

/// The buffers' format, which cannot be sRGB though their views can, and the frames to queue.
fn format_and_latency(config: &wgpu::SurfaceConfiguration) -> Result<(DXGI_FORMAT, u32)> {
    let latency = config
        .desired_maximum_frame_latency
        .clamp(1, DXGI_MAX_SWAP_CHAIN_BUFFERS - 1);
    Ok((format::typed(config.format.remove_srgb_suffix())?, latency))
}

impl Chain {
    pub fn new(
        shared: &Arc<Shared>,
        window: NonZeroIsize,
        config: &wgpu::SurfaceConfiguration,
    ) -> Result<Self> {
        let (window, device) = (HWND(window.get() as _), &shared.factory.device);
        let (format, latency) = format_and_latency(config)?;
        let mut flags = DXGI_SWAP_CHAIN_FLAG_FRAME_LATENCY_WAITABLE_OBJECT;
        if system_allows_tearing() {
            flags |= DXGI_SWAP_CHAIN_FLAG_ALLOW_TEARING;
        }
        let desc = DXGI_SWAP_CHAIN_DESC1 {
            Width: config.width,
            Height: config.height,
            Format: format,
            Stereo: false.into(),
            SampleDesc: DXGI_SAMPLE_DESC {
                Count: 1,
                Quality: 0,
            },
            BufferUsage: DXGI_USAGE_RENDER_TARGET_OUTPUT,
            BufferCount: latency + 1,
            Scaling: DXGI_SCALING_STRETCH,
            SwapEffect: DXGI_SWAP_EFFECT_FLIP_DISCARD,
            AlphaMode: DXGI_ALPHA_MODE_IGNORE,
            Flags: flags.0 as u32,
        };
        // DXGI uses the immediate context in all its calls on a swap chain.
        let context = shared.context.lock();
        // SAFETY: wgpu keeps the window alive for as long as its surface, and the factory is the
        // device's own, as DXGI requires. The caller owns the handle that the chain gives out.
        let (raw, free_frames) = unsafe {
            let factory: IDXGIFactory2 = device.cast::<IDXGIDevice>()?.GetAdapter()?.GetParent()?;
            let raw: IDXGISwapChain2 = factory
                .CreateSwapChainForHwnd(device, window, &desc, None, None)?
                .cast()?;
            // DXGI's own Alt+Enter would take the display exclusively, behind the window's back.
            factory.MakeWindowAssociation(
                window,
                DXGI_MWA_NO_WINDOW_CHANGES | DXGI_MWA_NO_ALT_ENTER,
            )?;
            let handle = raw.GetFrameLatencyWaitableObject();
            (
                raw,
                (!handle.is_invalid()).then(|| OwnedHandle::from_raw_handle(handle.0)),
            )
        };
        let image = take_image(shared, &raw, config)?;
        drop(context);
        let chain = Self {
            shared: shared.clone(),
            raw,
            image,
            free_frames,
            has_frame: false,
            flags,
            mode: config.present_mode,
        };
        chain.set_latency(latency)?;
        Ok(chain)
    }

    pub fn reconfigure(mut self, config: &wgpu::SurfaceConfiguration) -> Result<Self> {
        match self.resize(config) {
            Ok(()) => Ok(self),
            Err(fault) => {
                self.close();
                Err(fault)
            }
        }
    }

    fn resize(&mut self, config: &wgpu::SurfaceConfiguration) -> Result {
        let (format, latency) = format_and_latency(config)?;
        let mut context = self.shared.context.lock();
        self.image.destroy();
        context.destroy_released_objects();
        // SAFETY: the flags are those that the chain was made with, and nothing refers to its buffers.
        unsafe {
            self.raw
                .ResizeBuffers(latency + 1, config.width, config.height, format, self.flags)
        }?;
        self.image = take_image(&self.shared, &self.raw, config)?;
        self.mode = config.present_mode;
        drop(context);
        self.set_latency(latency)
    }

    fn set_latency(&self, latency: u32) -> Result {
        if self.free_frames.is_some() {
            let _context = self.shared.context.lock();
            // SAFETY: the chain has the waitable flag, which this call needs.
            unsafe { self.raw.SetMaximumFrameLatency(latency) }?;
        }
        Ok(())
    }

    /// Destroys the chain now, and not when Direct3D chooses, so that the window can take another.
    pub fn close(self) {
        let Self {
            shared, raw, image, ..
        } = self;
        let mut context = shared.context.lock();
        image.destroy();
        drop(raw);
        context.destroy_released_objects();
    }

    /// Waits until another frame may be queued. `None` if that takes too long.
    pub fn acquire(&mut self) -> Option<Arc<Texture>> {
        if let Some(free_frames) = self.free_frames.as_ref().filter(|_| !self.has_frame) {
            // SAFETY: the handle is open.
            if unsafe {
                WaitForSingleObject(HANDLE(free_frames.as_raw_handle()), TIMEOUT_MILLISECONDS)
            } == WAIT_TIMEOUT
            {
                return None;
            }
        }
        self.has_frame = true;
        _ = self.image.discard(0..1, 0..1);
        Some(self.image.clone())
    }

    pub fn present(&mut self) -> Result {
        let can_tear = self.flags.contains(DXGI_SWAP_CHAIN_FLAG_ALLOW_TEARING);
        let (interval, flags) = match self.mode {
            PresentMode::Fifo | PresentMode::FifoRelaxed | PresentMode::AutoVsync => {
                (1, DXGI_PRESENT(0))
            }
            PresentMode::Immediate | PresentMode::AutoNoVsync if can_tear => {
                (0, DXGI_PRESENT_ALLOW_TEARING)
            }
            _ => (0, DXGI_PRESENT(0)),
        };
        self.has_frame = false;
        let context = self.shared.context.lock();
        context.initialize(&self.image, 0..1, 0..1)?;
        // SAFETY: the context is locked. Tearing is asked for only with its flag and an interval of
        // zero, and the chain is never in exclusive full screen.
        Ok(unsafe { self.raw.Present(interval, flags) }.ok()?)
    }
}

/// `config` must be what the chain's buffers were last made from.
fn take_image(
    shared: &Shared,
    chain: &IDXGISwapChain2,
    config: &wgpu::SurfaceConfiguration,
) -> Result<Arc<Texture>> {
    // SAFETY: buffer 0 always exists.
    let raw: ID3D11Texture2D = unsafe { chain.GetBuffer(0) }?;
    set_name(&raw, Some("window"));
    let desc = wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d {
            width: config.width,
            height: config.height,
            depth_or_array_layers: 1,
        },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: config.format,
        usage: config.usage | wgpu::TextureUsages::RENDER_ATTACHMENT,
        view_formats: &config.view_formats,
        texture_binding_view_dimension: None,
    };
    Ok(Arc::new(Texture::over(
        &shared.factory,
        raw.into(),
        format_and_latency(config)?.0,
        &desc,
    )))
}
