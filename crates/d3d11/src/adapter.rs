use std::{
    future::ready,
    pin::Pin,
    sync::{
        Arc, OnceLock,
        atomic::{AtomicBool, Ordering},
    },
};

use parking_lot::Mutex;
use wgpu::{
    DeviceType, DownlevelFlags, Features, TextureFormatFeatureFlags as FormatFlags, custom::*,
};
use windows::Win32::Foundation::HMODULE;

use crate::{
    Settings, context::Context, d3d::*, device::Device, fault::Result, format, queue::Queue,
    shader::Compiler, shared::Shared, surface::Surface,
};

/// Feature level 11_0 guarantees all of these.
const FEATURES: Features = Features::ADDRESS_MODE_CLAMP_TO_BORDER
    .union(Features::CLEAR_TEXTURE)
    .union(Features::DEPTH32FLOAT_STENCIL8)
    .union(Features::DEPTH_CLIP_CONTROL)
    .union(Features::FLOAT32_FILTERABLE)
    .union(Features::INDIRECT_FIRST_INSTANCE)
    .union(Features::POLYGON_MODE_LINE)
    .union(Features::RG11B10UFLOAT_RENDERABLE)
    .union(Features::TEXTURE_COMPRESSION_BC)
    .union(Features::TEXTURE_FORMAT_16BIT_NORM)
    .union(Features::TIMESTAMP_QUERY)
    .union(Features::TIMESTAMP_QUERY_INSIDE_ENCODERS)
    .union(Features::TIMESTAMP_QUERY_INSIDE_PASSES);

/// WARP's vendor and device. While a display driver is down, it stands in for the GPU without the
/// flag that marks software.
const BASIC_RENDER_DRIVER: (u32, u32) = (0x1414, 0x8c);

#[derive(Debug)]
pub(crate) struct Adapter {
    /// `None` is WARP.
    raw: Option<IDXGIAdapter>,
    pub info: wgpu::AdapterInfo,
    video_memory: u64,
    settings: Settings,
    /// Answers questions, and then becomes the first device asked for, since making one is slow.
    probe: OnceLock<Result<ID3D11Device>>,
    probe_taken: AtomicBool,
}

impl Adapter {
    pub fn warp(settings: &Settings) -> Self {
        let info = wgpu::AdapterInfo {
            name: "Microsoft Basic Render Driver (WARP)".into(),
            driver: "Direct3D 11".into(),
            ..wgpu::AdapterInfo::new(DeviceType::Cpu, wgpu::Backend::Noop)
        };
        Self {
            raw: None,
            info,
            video_memory: 0,
            settings: settings.clone(),
            probe: OnceLock::new(),
            probe_taken: AtomicBool::new(false),
        }
    }

    pub fn hardware(raw: IDXGIAdapter1, settings: &Settings) -> Option<Self> {
        // SAFETY: takes no arguments.
        let description = unsafe { raw.GetDesc1() }.ok()?;
        if description.Flags & DXGI_ADAPTER_FLAG_SOFTWARE.0 as u32 != 0
            || (description.VendorId, description.DeviceId) == BASIC_RENDER_DRIVER
        {
            return None;
        }
        let mut adapter = Self {
            raw: Some(raw.into()),
            video_memory: description.DedicatedVideoMemory as u64,
            ..Self::warp(settings)
        };
        let name = description.Description.split(|&unit| unit == 0).next()?;
        let name = String::from_utf16_lossy(name);
        let device = adapter
            .probe()
            .inspect_err(|why| log::warn!("Direct3D 11 cannot use {name}: {why}"));
        let options: D3D11_FEATURE_DATA_D3D11_OPTIONS2 =
            options(device.ok()?, D3D11_FEATURE_D3D11_OPTIONS2);
        let integrated = options.UnifiedMemoryArchitecture.as_bool();
        adapter.info = wgpu::AdapterInfo {
            name,
            vendor: description.VendorId,
            device: description.DeviceId,
            device_type: if integrated {
                DeviceType::IntegratedGpu
            } else {
                DeviceType::DiscreteGpu
            },
            ..adapter.info
        };
        Some(adapter)
    }

    fn probe(&self) -> Result<&ID3D11Device> {
        self.probe
            .get_or_init(|| self.create_device())
            .as_ref()
            .map_err(Clone::clone)
    }

    fn create_device(&self) -> Result<ID3D11Device> {
        let driver = if self.raw.is_some() {
            D3D_DRIVER_TYPE_UNKNOWN
        } else {
            D3D_DRIVER_TYPE_WARP
        };
        let levels = [D3D_FEATURE_LEVEL_11_1, D3D_FEATURE_LEVEL_11_0];
        let with_flags = |flags| {
            // SAFETY: `levels` and `out` outlive the call, and the other pointers are absent.
            create(|out| unsafe {
                let (adapter, software) = (self.raw.as_ref(), HMODULE::default());
                D3D11CreateDevice(
                    adapter,
                    driver,
                    software,
                    flags,
                    Some(&levels),
                    D3D11_SDK_VERSION,
                    out,
                    None,
                    None,
                )
            })
        };
        // Asking for the debug layer fails where it is not installed.
        let debug = self
            .settings
            .debug_layer
            .then(|| with_flags(D3D11_CREATE_DEVICE_DEBUG).ok());
        let device = match debug.flatten() {
            Some(device) => device,
            None => with_flags(D3D11_CREATE_DEVICE_FLAG(0))
                .map_err(|fault| invalid!("it does not reach feature level 11_0 ({fault})"))?,
        };
        let options: D3D11_FEATURE_DATA_D3D11_OPTIONS =
            options(&device, D3D11_FEATURE_D3D11_OPTIONS);
        ensure!(
            options.ConstantBufferOffsetting.as_bool()
                && options.ConstantBufferPartialUpdate.as_bool(),
            "its driver is older than Windows 8 and cannot bind part of a constant buffer"
        );
        Ok(device)
    }

    fn open(&self, desc: &wgpu::DeviceDescriptor<'_>) -> Result<Arc<Shared>> {
        let missing = desc.required_features - FEATURES;
        ensure!(missing.is_empty(), "Direct3D 11 does not support {missing}");
        let mut limits_met = Ok(());
        desc.required_limits.check_limits_with_fail_fn(
            &self.limits(),
            true,
            |name, asked, best| {
                limits_met = Err(invalid!("{name} is {asked}, but Direct3D 11 gives {best}"));
            },
        );
        limits_met?;
        let device = match self.probe_taken.swap(true, Ordering::Relaxed) {
            false => self.probe()?.clone(),
            true => self.create_device()?,
        };
        let debug_layer = device.cast().ok().filter(|_| self.settings.debug_layer);
        let factory = Factory {
            device,
            buffer_memory: Default::default(),
            texture_memory: Default::default(),
        };
        let context = Context::new(factory.clone())?;
        Ok(Arc::new(Shared {
            factory,
            info: self.info.clone(),
            features: desc.required_features,
            limits: desc.required_limits.clone(),
            compiler: Compiler::new(self.settings.shader_cache.clone()),
            errors: Default::default(),
            spare_lists: Mutex::default(),
            wants_markers: AtomicBool::new(debug_layer.is_some() || context.is_being_captured()),
            context: Mutex::new(context),
            debug_layer,
            lost: AtomicBool::new(false),
            on_loss: Mutex::default(),
        }))
    }
}

/// A set of optional abilities; all absent if the runtime does not know the set.
fn options<T: Default>(device: &ID3D11Device, feature: D3D11_FEATURE) -> T {
    let mut options = T::default();
    // SAFETY: the call writes at most the size given, and callers pass structures of plain numbers.
    _ = unsafe {
        device.CheckFeatureSupport(feature, (&raw mut options).cast(), size_of::<T>() as u32)
    };
    options
}

impl AdapterInterface for Adapter {
    fn request_device(
        &self,
        desc: &wgpu::DeviceDescriptor<'_>,
    ) -> Pin<Box<dyn RequestDeviceFuture>> {
        Box::pin(ready(match self.open(desc) {
            Ok(shared) => {
                let queue = DispatchQueue::custom(Queue(shared.clone()));
                Ok((DispatchDevice::custom(Device(shared, queue.clone())), queue))
            }
            Err(fault) => Err(wgpu::RequestDeviceError::from_message(fault.to_string())),
        }))
    }

    fn is_surface_supported(&self, surface: &DispatchSurface) -> bool {
        surface.as_custom().is_some_and(Surface::has_window)
    }

    fn features(&self) -> Features {
        FEATURES
    }

    fn limits(&self) -> wgpu::Limits {
        let defaults = wgpu::Limits::default();
        // Direct3D promises resources of a quarter of the video memory, up to 2 GiB.
        let max_buffer_size =
            (self.video_memory / 4).clamp(defaults.max_buffer_size, 1 << 31) & !255;
        wgpu::Limits {
            max_texture_dimension_1d: D3D11_REQ_TEXTURE1D_U_DIMENSION,
            max_texture_dimension_2d: D3D11_REQ_TEXTURE2D_U_OR_V_DIMENSION,
            max_texture_array_layers: D3D11_REQ_TEXTURE2D_ARRAY_AXIS_DIMENSION,
            max_buffer_size,
            max_storage_buffer_binding_size: max_buffer_size
                .min(4 << D3D11_REQ_BUFFER_RESOURCE_TEXEL_COUNT_2_TO_EXP),
            max_compute_workgroup_storage_size: D3D11_CS_TGSM_REGISTER_COUNT * 4,
            max_compute_invocations_per_workgroup: D3D11_CS_THREAD_GROUP_MAX_THREADS_PER_GROUP,
            max_compute_workgroup_size_x: D3D11_CS_THREAD_GROUP_MAX_X,
            max_compute_workgroup_size_y: D3D11_CS_THREAD_GROUP_MAX_Y,
            ..defaults
        }
    }

    fn downlevel_capabilities(&self) -> wgpu::DownlevelCapabilities {
        let absent = DownlevelFlags::UNRESTRICTED_EXTERNAL_TEXTURE_COPIES
            | DownlevelFlags::DEPTH_TEXTURE_AND_BUFFER_COPIES
            | DownlevelFlags::NONBLOCKING_QUERY_RESOLVE
            | DownlevelFlags::MSL2_1;
        wgpu::DownlevelCapabilities {
            flags: DownlevelFlags::all() - absent,
            ..Default::default()
        }
    }

    fn get_info(&self) -> wgpu::AdapterInfo {
        self.info.clone()
    }

    fn get_texture_format_features(
        &self,
        format: wgpu::TextureFormat,
    ) -> wgpu::TextureFormatFeatures {
        let (Ok(raw), Ok(device)) = (format::typed(format), self.probe()) else {
            let allowed_usages = wgpu::TextureUsages::empty();
            return wgpu::TextureFormatFeatures {
                allowed_usages,
                flags: FormatFlags::empty(),
            };
        };
        let mut features = format.guaranteed_format_features(FEATURES);
        for (count, flag) in [
            (2, FormatFlags::MULTISAMPLE_X2),
            (4, FormatFlags::MULTISAMPLE_X4),
            (8, FormatFlags::MULTISAMPLE_X8),
        ] {
            // SAFETY: any format and count may be asked about.
            let levels = unsafe { device.CheckMultisampleQualityLevels(raw, count) };
            features
                .flags
                .set(flag, levels.is_ok_and(|levels| levels > 0));
        }
        // Shaders can read from storage textures of no other format on every GPU.
        if !matches!(
            raw,
            DXGI_FORMAT_R32_FLOAT | DXGI_FORMAT_R32_UINT | DXGI_FORMAT_R32_SINT
        ) {
            features.flags -= FormatFlags::STORAGE_READ_ONLY | FormatFlags::STORAGE_READ_WRITE;
        }
        features
    }

    fn get_presentation_timestamp(&self) -> wgpu::PresentationTimestamp {
        wgpu::PresentationTimestamp::INVALID_TIMESTAMP
    }

    fn cooperative_matrix_properties(&self) -> Vec<wgpu::CooperativeMatrixProperties> {
        Vec::new()
    }

    fn ray_tracing_invocation_reorder_mode(&self) -> wgpu::wgt::RayTracingInvocationReorderMode {
        wgpu::wgt::RayTracingInvocationReorderMode::None
    }
}
