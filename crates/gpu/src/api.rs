use std::{fmt, str::FromStr};

use serde::{Deserialize, Serialize};

use crate::GpuError;

/// A graphics API. Its short name is `d3d12`, `d3d11` or `vulkan`.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Api {
    /// Direct3D 12, on Windows.
    #[serde(rename = "d3d12")]
    Direct3D12,
    /// Direct3D 11 at feature level 11_0 and up, on Windows.
    #[serde(rename = "d3d11")]
    Direct3D11,
    /// Vulkan.
    #[serde(rename = "vulkan")]
    Vulkan,
}

impl Api {
    /// The APIs of this platform, in the order in which they are tried.
    pub const AVAILABLE: &[Api] = if cfg!(windows) {
        &[Api::Direct3D12, Api::Direct3D11, Api::Vulkan]
    } else {
        &[Api::Vulkan]
    };

    /// The name that `CAMSHAFT_BACKEND` takes.
    pub fn short_name(self) -> &'static str {
        match self {
            Api::Direct3D12 => "d3d12",
            Api::Direct3D11 => "d3d11",
            Api::Vulkan => "vulkan",
        }
    }
}

impl fmt::Display for Api {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(match self {
            Api::Direct3D12 => "Direct3D 12",
            Api::Direct3D11 => "Direct3D 11",
            Api::Vulkan => "Vulkan",
        })
    }
}

impl FromStr for Api {
    type Err = GpuError;

    fn from_str(name: &str) -> Result<Self, GpuError> {
        [Api::Direct3D12, Api::Direct3D11, Api::Vulkan]
            .into_iter()
            .find(|api| api.short_name().eq_ignore_ascii_case(name.trim()))
            .ok_or_else(|| GpuError::UnknownApi(name.to_owned()))
    }
}

/// The API and adapter in use. Displays as `Vulkan, <adapter>`.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct GpuInfo {
    /// The graphics API.
    pub api: Api,
    /// The adapter's name, as its driver gives it.
    pub adapter: String,
    /// Whether the CPU does the drawing.
    pub software: bool,
}

impl fmt::Display for GpuInfo {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}, {}", self.api, self.adapter)
    }
}
