//! What a simpler mesh must keep besides its shape, and how much each thing counts.

use bytemuck::cast_slice;
use camshaft_assets::Mesh;
use camshaft_math::Vec3;

use super::bending::displacements;

/// UVs that cover less of a texture than this are weighted as if they covered this much. Such UVs
/// select colours from a palette or gradient, where a shift of a few texels is invisible.
const MIN_UV_AREA: f32 = 1.0;

/// How a change in a number becomes an error, as a share of the mesh's extent.
#[derive(Clone, Copy)]
enum Weight {
    /// It changes the shading, which shows less on a smaller patch.
    Shade(f32),
    /// It moves the surface or its texture by this much, however small the patch.
    Shift(f32),
}

pub struct Attributes {
    /// Every vertex's numbers side by side.
    pub values: Vec<f32>,
    weights: Vec<Weight>,
    /// Of the mesh at an extent of 1.
    area: f32,
}

impl Attributes {
    pub fn new(mesh: &Mesh, with_uvs: bool, extent: f32) -> Self {
        let extent = extent.max(1e-9);
        let area = measure_area(&mesh.indices, |index| mesh.positions[index] / extent);
        let poses = [0, 1].map(|seed| displacements(mesh, seed));
        let mut sets: Vec<(&[f32], usize, Weight)> = vec![
            (cast_slice(&mesh.normals), 3, Weight::Shade(0.15)),
            (cast_slice(&mesh.colors), 4, Weight::Shade(1.0)),
        ];
        sets.extend((poses.iter()).map(|pose| (cast_slice(pose), 3, Weight::Shift(1.0 / extent))));
        for uvs in [&mesh.uvs, &mesh.second_uvs] {
            if with_uvs && !uvs.is_empty() {
                let uv_area = measure_area(&mesh.indices, |index| uvs[index].extend(0.0));
                let stretch = (area / uv_area.max(MIN_UV_AREA)).sqrt();
                sets.push((cast_slice(uvs), 2, Weight::Shift(stretch)));
            }
        }
        sets.retain(|(values, ..)| !values.is_empty());

        let numbers_of = |vertex: usize| {
            (sets.iter()).flat_map(move |&(values, width, _)| &values[vertex * width..][..width])
        };
        Self {
            values: (0..mesh.positions.len())
                .flat_map(numbers_of)
                .copied()
                .collect(),
            weights: (sets.iter())
                .flat_map(|&(_, width, weight)| std::iter::repeat_n(weight, width))
                .collect(),
            area,
        }
    }

    /// The weight of each of a vertex's numbers, for a level of this many triangles.
    pub fn weights(&self, triangles: usize) -> Vec<f32> {
        // meshoptimizer scales an attribute's error by the side of the patch that a vertex stands for.
        let patch = (2.0 * self.area / triangles.max(1) as f32).sqrt().max(1e-6);
        let weigh = |weight: &Weight| match *weight {
            Weight::Shade(weight) => weight,
            Weight::Shift(weight) => weight / patch,
        };
        self.weights.iter().map(weigh).collect()
    }
}

/// Returns the total area of a triangle list, given the position of each vertex.
pub fn measure_area(indices: &[u32], corner: impl Fn(usize) -> Vec3) -> f32 {
    let triangles = indices.as_chunks::<3>().0.iter();
    let doubled = triangles.map(|triangle| {
        let [a, b, c] = triangle.map(|index| corner(index as usize));
        f64::from((b - a).cross(c - a).length())
    });
    doubled.sum::<f64>() as f32 / 2.0
}
