//! The alpha test of a masked material, evaluated on the CPU for picking.

use camshaft_assets::{AlphaMode, Image, Material, Mesh, PixelFormat, Texture, Wrap};
use camshaft_math::{Vec2, Vec3};

/// Returns true if `material` cuts out `point`, which lies on the triangle that has the vertex `indices`
/// of `mesh` and the positions `corners`. A custom shader is taken to cut out nothing.
pub fn is_cut_out(
    material: &Material,
    mesh: &Mesh,
    indices: [u32; 3],
    corners: [Vec3; 3],
    point: Vec3,
) -> bool {
    let (AlphaMode::Mask(cutoff), None) = (material.alpha, &material.shader) else {
        return false;
    };
    let [a, b, c] = corners.map(|corner| corner - point);
    let areas = Vec3::new(
        b.cross(c).length(),
        c.cross(a).length(),
        a.cross(b).length(),
    );
    let weights = areas / areas.element_sum();
    let vertices = || (indices.into_iter().map(|index| index as usize)).zip(weights.to_array());

    let vertex_alpha: f32 = vertices()
        .map(|(index, weight)| mesh.colors.get(index).map_or(1.0, |color| color[3]) * weight)
        .sum();
    let texture_alpha = material.color_map.as_ref().and_then(|texture| {
        let uvs = if texture.second_uvs {
            &mesh.second_uvs
        } else {
            &mesh.uvs
        };
        let uv = vertices().filter_map(|(index, weight)| Some(uvs.get(index)? * weight));
        sample_alpha(texture, uv.sum())
    });
    // The weights sum to 1 only approximately, and an alpha of 1 must pass a cutoff of 1.
    material.color.a * vertex_alpha * texture_alpha.unwrap_or(1.0) < cutoff - 1e-5
}

/// Returns the alpha of the texel at `uv`, or `None` if the image has no pixels on the CPU.
fn sample_alpha(texture: &Texture, uv: Vec2) -> Option<f32> {
    let image = texture.image.get().filter(|image| image.check().is_ok())?;
    let uv = texture.transform.transform_point2(uv);
    let x = get_texel_coordinate(uv.x, image.width, texture.sampler.wrap_u);
    let y = get_texel_coordinate(uv.y, image.height, texture.sampler.wrap_v);
    read_alpha(&image, x, y)
}

fn get_texel_coordinate(coordinate: f32, size: u32, wrap: Wrap) -> usize {
    let wrapped = match wrap {
        Wrap::Repeat => coordinate.rem_euclid(1.0),
        Wrap::Mirror => 1.0 - (coordinate.rem_euclid(2.0) - 1.0).abs(),
        Wrap::Clamp => coordinate,
    };
    ((wrapped * size as f32) as usize).min(size as usize - 1)
}

/// Reads mip level 0. Returns `None` for a format without alpha.
fn read_alpha(image: &Image, x: usize, y: usize) -> Option<f32> {
    let block_size = image.format.block_size() as usize;
    let block_bytes = image.format.byte_size(1, 1);
    let row_start = y / block_size * image.format.byte_size(image.width, 1);
    let block = (image.data.get(row_start + x / block_size * block_bytes..)?).get(..block_bytes)?;
    let decode_block = match image.format {
        PixelFormat::Rgba8 => return Some(f32::from(block[3]) / 255.0),
        PixelFormat::Rgba16Float => {
            return Some(half::f16::from_le_bytes([block[6], block[7]]).into());
        }
        PixelFormat::Bc1 => bcdec_rs::bc1,
        PixelFormat::Bc2 => bcdec_rs::bc2,
        PixelFormat::Bc3 => bcdec_rs::bc3,
        PixelFormat::Bc7 => bcdec_rs::bc7,
        _ => return None,
    };
    let mut texels = [[[0; 4]; 4]; 4];
    decode_block(block, texels.as_flattened_mut().as_flattened_mut(), 16);
    Some(f32::from(texels[y % 4][x % 4][3]) / 255.0)
}
