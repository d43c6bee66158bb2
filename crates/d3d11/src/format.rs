//! wgpu's formats in DXGI's terms.

use wgpu::{TextureAspect, TextureFormat, VertexFormat};

use crate::{
    d3d::*,
    fault::{Fault, Result},
};

/// The format of a view that is drawn to, or of a colour view that is read.
pub(crate) fn typed(format: TextureFormat) -> Result<DXGI_FORMAT> {
    use TextureFormat::*;
    Ok(match format {
        R8Unorm => DXGI_FORMAT_R8_UNORM,
        R8Snorm => DXGI_FORMAT_R8_SNORM,
        R8Uint => DXGI_FORMAT_R8_UINT,
        R8Sint => DXGI_FORMAT_R8_SINT,
        R16Unorm => DXGI_FORMAT_R16_UNORM,
        R16Snorm => DXGI_FORMAT_R16_SNORM,
        R16Uint => DXGI_FORMAT_R16_UINT,
        R16Sint => DXGI_FORMAT_R16_SINT,
        R16Float => DXGI_FORMAT_R16_FLOAT,
        R32Uint => DXGI_FORMAT_R32_UINT,
        R32Sint => DXGI_FORMAT_R32_SINT,
        R32Float => DXGI_FORMAT_R32_FLOAT,
        Rg8Unorm => DXGI_FORMAT_R8G8_UNORM,
        Rg8Snorm => DXGI_FORMAT_R8G8_SNORM,
        Rg8Uint => DXGI_FORMAT_R8G8_UINT,
        Rg8Sint => DXGI_FORMAT_R8G8_SINT,
        Rg16Unorm => DXGI_FORMAT_R16G16_UNORM,
        Rg16Snorm => DXGI_FORMAT_R16G16_SNORM,
        Rg16Uint => DXGI_FORMAT_R16G16_UINT,
        Rg16Sint => DXGI_FORMAT_R16G16_SINT,
        Rg16Float => DXGI_FORMAT_R16G16_FLOAT,
        Rg32Uint => DXGI_FORMAT_R32G32_UINT,
        Rg32Sint => DXGI_FORMAT_R32G32_SINT,
        Rg32Float => DXGI_FORMAT_R32G32_FLOAT,
        Rgba8Unorm => DXGI_FORMAT_R8G8B8A8_UNORM,
        Rgba8UnormSrgb => DXGI_FORMAT_R8G8B8A8_UNORM_SRGB,
        Rgba8Snorm => DXGI_FORMAT_R8G8B8A8_SNORM,
        Rgba8Uint => DXGI_FORMAT_R8G8B8A8_UINT,
        Rgba8Sint => DXGI_FORMAT_R8G8B8A8_SINT,
        Bgra8Unorm => DXGI_FORMAT_B8G8R8A8_UNORM,
        Bgra8UnormSrgb => DXGI_FORMAT_B8G8R8A8_UNORM_SRGB,
        Rgba16Unorm => DXGI_FORMAT_R16G16B16A16_UNORM,
        Rgba16Snorm => DXGI_FORMAT_R16G16B16A16_SNORM,
        Rgba16Uint => DXGI_FORMAT_R16G16B16A16_UINT,
        Rgba16Sint => DXGI_FORMAT_R16G16B16A16_SINT,
        Rgba16Float => DXGI_FORMAT_R16G16B16A16_FLOAT,
        Rgba32Uint => DXGI_FORMAT_R32G32B32A32_UINT,
        Rgba32Sint => DXGI_FORMAT_R32G32B32A32_SINT,
        Rgba32Float => DXGI_FORMAT_R32G32B32A32_FLOAT,
        Rgb9e5Ufloat => DXGI_FORMAT_R9G9B9E5_SHAREDEXP,
        Rgb10a2Unorm => DXGI_FORMAT_R10G10B10A2_UNORM,
        Rgb10a2Uint => DXGI_FORMAT_R10G10B10A2_UINT,
        Rg11b10Ufloat => DXGI_FORMAT_R11G11B10_FLOAT,
        Depth16Unorm => DXGI_FORMAT_D16_UNORM,
        Stencil8 | Depth24Plus | Depth24PlusStencil8 => DXGI_FORMAT_D24_UNORM_S8_UINT,
        Depth32Float => DXGI_FORMAT_D32_FLOAT,
        Depth32FloatStencil8 => DXGI_FORMAT_D32_FLOAT_S8X24_UINT,
        Bc1RgbaUnorm => DXGI_FORMAT_BC1_UNORM,
        Bc1RgbaUnormSrgb => DXGI_FORMAT_BC1_UNORM_SRGB,
        Bc2RgbaUnorm => DXGI_FORMAT_BC2_UNORM,
        Bc2RgbaUnormSrgb => DXGI_FORMAT_BC2_UNORM_SRGB,
        Bc3RgbaUnorm => DXGI_FORMAT_BC3_UNORM,
        Bc3RgbaUnormSrgb => DXGI_FORMAT_BC3_UNORM_SRGB,
        Bc4RUnorm => DXGI_FORMAT_BC4_UNORM,
        Bc4RSnorm => DXGI_FORMAT_BC4_SNORM,
        Bc5RgUnorm => DXGI_FORMAT_BC5_UNORM,
        Bc5RgSnorm => DXGI_FORMAT_BC5_SNORM,
        Bc6hRgbUfloat => DXGI_FORMAT_BC6H_UF16,
        Bc6hRgbFloat => DXGI_FORMAT_BC6H_SF16,
        Bc7RgbaUnorm => DXGI_FORMAT_BC7_UNORM,
        Bc7RgbaUnormSrgb => DXGI_FORMAT_BC7_UNORM_SRGB,
        _ => return Err(invalid!("Direct3D 11 does not support {format:?}")),
    })
}

/// The format of a texture whose views differ: with and without sRGB, or as depth and as colour.
pub(crate) fn typeless(format: TextureFormat) -> Result<DXGI_FORMAT> {
    Ok(match typed(format.remove_srgb_suffix())? {
        DXGI_FORMAT_R8G8B8A8_UNORM => DXGI_FORMAT_R8G8B8A8_TYPELESS,
        DXGI_FORMAT_B8G8R8A8_UNORM => DXGI_FORMAT_B8G8R8A8_TYPELESS,
        DXGI_FORMAT_BC1_UNORM => DXGI_FORMAT_BC1_TYPELESS,
        DXGI_FORMAT_BC2_UNORM => DXGI_FORMAT_BC2_TYPELESS,
        DXGI_FORMAT_BC3_UNORM => DXGI_FORMAT_BC3_TYPELESS,
        DXGI_FORMAT_BC7_UNORM => DXGI_FORMAT_BC7_TYPELESS,
        DXGI_FORMAT_D16_UNORM => DXGI_FORMAT_R16_TYPELESS,
        DXGI_FORMAT_D24_UNORM_S8_UINT => DXGI_FORMAT_R24G8_TYPELESS,
        DXGI_FORMAT_D32_FLOAT => DXGI_FORMAT_R32_TYPELESS,
        DXGI_FORMAT_D32_FLOAT_S8X24_UINT => DXGI_FORMAT_R32G8X24_TYPELESS,
        other => other,
    })
}

/// The format of a view that shaders read.
pub(crate) fn sampled(format: TextureFormat, aspect: TextureAspect) -> Result<DXGI_FORMAT> {
    ensure!(
        aspect != TextureAspect::All || !format.is_combined_depth_stencil_format(),
        "a shader reads either the depth or the stencil of {format:?}, not both"
    );
    Ok(match (typed(format)?, is_stencil(format, aspect)) {
        (DXGI_FORMAT_D16_UNORM, _) => DXGI_FORMAT_R16_UNORM,
        (DXGI_FORMAT_D32_FLOAT, _) => DXGI_FORMAT_R32_FLOAT,
        (DXGI_FORMAT_D24_UNORM_S8_UINT, false) => DXGI_FORMAT_R24_UNORM_X8_TYPELESS,
        (DXGI_FORMAT_D24_UNORM_S8_UINT, true) => DXGI_FORMAT_X24_TYPELESS_G8_UINT,
        (DXGI_FORMAT_D32_FLOAT_S8X24_UINT, false) => DXGI_FORMAT_R32_FLOAT_X8X24_TYPELESS,
        (DXGI_FORMAT_D32_FLOAT_S8X24_UINT, true) => DXGI_FORMAT_X32_TYPELESS_G8X24_UINT,
        (color, _) => color,
    })
}

/// Direct3D interleaves depth and stencil. Gives the bytes in each such texel, and where the aspect
/// starts among them; `None` for other formats.
pub(crate) fn interleaving(format: TextureFormat, aspect: TextureAspect) -> Option<(usize, usize)> {
    let stencil = is_stencil(format, aspect);
    match typed(format).ok()? {
        DXGI_FORMAT_D24_UNORM_S8_UINT => Some((4, if stencil { 3 } else { 0 })),
        DXGI_FORMAT_D32_FLOAT_S8X24_UINT => Some((8, if stencil { 4 } else { 0 })),
        _ => None,
    }
}

fn is_stencil(format: TextureFormat, aspect: TextureAspect) -> bool {
    format.aspect_specific_format(aspect) == Some(TextureFormat::Stencil8)
}

pub(crate) fn vertex(format: VertexFormat) -> Result<DXGI_FORMAT> {
    use VertexFormat::*;
    Ok(match format {
        Unorm8 => DXGI_FORMAT_R8_UNORM,
        Unorm8x2 => DXGI_FORMAT_R8G8_UNORM,
        Unorm8x4 => DXGI_FORMAT_R8G8B8A8_UNORM,
        Snorm8 => DXGI_FORMAT_R8_SNORM,
        Snorm8x2 => DXGI_FORMAT_R8G8_SNORM,
        Snorm8x4 => DXGI_FORMAT_R8G8B8A8_SNORM,
        Uint8 => DXGI_FORMAT_R8_UINT,
        Uint8x2 => DXGI_FORMAT_R8G8_UINT,
        Uint8x4 => DXGI_FORMAT_R8G8B8A8_UINT,
        Sint8 => DXGI_FORMAT_R8_SINT,
        Sint8x2 => DXGI_FORMAT_R8G8_SINT,
        Sint8x4 => DXGI_FORMAT_R8G8B8A8_SINT,
        Unorm16 => DXGI_FORMAT_R16_UNORM,
        Unorm16x2 => DXGI_FORMAT_R16G16_UNORM,
        Unorm16x4 => DXGI_FORMAT_R16G16B16A16_UNORM,
        Snorm16 => DXGI_FORMAT_R16_SNORM,
        Snorm16x2 => DXGI_FORMAT_R16G16_SNORM,
        Snorm16x4 => DXGI_FORMAT_R16G16B16A16_SNORM,
        Uint16 => DXGI_FORMAT_R16_UINT,
        Uint16x2 => DXGI_FORMAT_R16G16_UINT,
        Uint16x4 => DXGI_FORMAT_R16G16B16A16_UINT,
        Sint16 => DXGI_FORMAT_R16_SINT,
        Sint16x2 => DXGI_FORMAT_R16G16_SINT,
        Sint16x4 => DXGI_FORMAT_R16G16B16A16_SINT,
        Float16 => DXGI_FORMAT_R16_FLOAT,
        Float16x2 => DXGI_FORMAT_R16G16_FLOAT,
        Float16x4 => DXGI_FORMAT_R16G16B16A16_FLOAT,
        Uint32 => DXGI_FORMAT_R32_UINT,
        Uint32x2 => DXGI_FORMAT_R32G32_UINT,
        Uint32x3 => DXGI_FORMAT_R32G32B32_UINT,
        Uint32x4 => DXGI_FORMAT_R32G32B32A32_UINT,
        Sint32 => DXGI_FORMAT_R32_SINT,
        Sint32x2 => DXGI_FORMAT_R32G32_SINT,
        Sint32x3 => DXGI_FORMAT_R32G32B32_SINT,
        Sint32x4 => DXGI_FORMAT_R32G32B32A32_SINT,
        Float32 => DXGI_FORMAT_R32_FLOAT,
        Float32x2 => DXGI_FORMAT_R32G32_FLOAT,
        Float32x3 => DXGI_FORMAT_R32G32B32_FLOAT,
        Float32x4 => DXGI_FORMAT_R32G32B32A32_FLOAT,
        Unorm10_10_10_2 => DXGI_FORMAT_R10G10B10A2_UNORM,
        Unorm8x4Bgra => DXGI_FORMAT_B8G8R8A8_UNORM,
        Snorm10_10_10_2 => return Err(Fault::Unsupported("Snorm10_10_10_2 vertex attributes")),
        Float64 | Float64x2 | Float64x3 | Float64x4 => {
            return Err(Fault::Unsupported("64-bit vertex attributes"));
        }
    })
}
