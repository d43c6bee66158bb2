mod normals;
mod tangents;

use camshaft_math::{Aabb, Affine3A, Vec2, Vec3};

use crate::{DataError, error::require};

/// Geometry. Each vertex attribute is either empty or as long as `positions`.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    /// What `indices` describes.
    pub topology: Topology,
    /// Three a triangle (anticlockwise from the front), two a line or one a point.
    pub indices: Vec<u32>,
    /// In metres.
    pub positions: Vec<Vec3>,
    /// Unit vectors. Without them, triangles are shaded flat.
    pub normals: Vec<Vec3>,
    /// A unit vector along +U, then the sign of the bitangent, as in glTF.
    pub tangents: Vec<[f32; 4]>,
    /// Texture coordinates, from the image's top left corner.
    pub uvs: Vec<Vec2>,
    /// A second set of texture coordinates.
    pub second_uvs: Vec<Vec2>,
    /// Linear RGBA that multiplies the material's colour.
    pub colors: Vec<[f32; 4]>,
    /// The four joints of the [`Skin`](crate::Skin) that move each vertex.
    pub joints: Vec<[u16; 4]>,
    /// How much each of `joints` counts. They add up to 1.
    pub weights: Vec<[f32; 4]>,
    /// Shapes that the mesh can blend towards.
    pub morph_targets: Vec<MorphTarget>,
}

impl Mesh {
    /// Triangles with smooth normals, and with tangents unless `uvs` is empty.
    pub fn from_vertices(
        positions: Vec<Vec3>,
        uvs: Vec<Vec2>,
        indices: Vec<u32>,
    ) -> Result<Self, DataError> {
        let mut mesh = Self {
            indices,
            positions,
            uvs,
            ..Self::default()
        };
        mesh.make_smooth_normals()?;
        if !mesh.uvs.is_empty() {
            mesh.make_tangents()?;
        }
        Ok(mesh)
    }

    /// The number of triangles: 0 for lines and points.
    pub fn triangle_count(&self) -> usize {
        match self.topology {
            Topology::Triangles => self.indices.len() / 3,
            Topology::Lines | Topology::Points => 0,
        }
    }

    /// Each triangle's indices, wound to face outwards once the mesh is placed by `matrix`, which may
    /// mirror it. Lines and points give none.
    pub fn triangle_indices(&self, matrix: Affine3A) -> impl ExactSizeIterator<Item = [u32; 3]> {
        let mirrored = matrix.matrix3.determinant() < 0.0;
        let triangles = self.indices.as_chunks().0[..self.triangle_count()].iter();
        triangles.map(move |&[a, b, c]| if mirrored { [a, c, b] } else { [a, b, c] })
    }

    /// The corners of each of [those triangles](Self::triangle_indices), placed by `matrix`.
    ///
    /// # Panics
    /// If an index is out of range, which [`check`](Self::check) finds.
    pub fn triangles(&self, matrix: Affine3A) -> impl ExactSizeIterator<Item = [Vec3; 3]> {
        let corner = move |index: u32| matrix.transform_point3(self.positions[index as usize]);
        self.triangle_indices(matrix)
            .map(move |triangle| triangle.map(corner))
    }

    /// Says what is inconsistent, if anything.
    pub fn check(&self) -> Result<(), DataError> {
        let vertices = self.positions.len();
        let attributes = [
            ("normals", self.normals.len()),
            ("tangents", self.tangents.len()),
            ("uvs", self.uvs.len()),
            ("second_uvs", self.second_uvs.len()),
            ("colors", self.colors.len()),
            ("joints", self.joints.len()),
            ("weights", self.weights.len()),
        ];
        let offsets = self.morph_targets.iter().flat_map(|target| {
            [
                ("morph target positions", target.positions.len()),
                ("morph target normals", target.normals.len()),
            ]
        });
        for (name, count) in attributes.into_iter().chain(offsets) {
            require!(
                count == 0 || count == vertices,
                "the mesh has {vertices} positions but {count} {name}"
            );
        }
        require!(
            self.joints.len() == self.weights.len(),
            "the mesh has only one of joints and weights"
        );
        let (count, corners) = (self.indices.len(), self.topology.corners());
        require!(
            count.is_multiple_of(corners),
            "the mesh has {count} indices, which is not a multiple of {corners}"
        );
        if let Some(highest) = self.indices.iter().copied().max() {
            require!(
                (highest as usize) < vertices,
                "the mesh has the index {highest} but only {vertices} positions"
            );
        }
        match self.positions.iter().position(|point| !point.is_finite()) {
            Some(vertex) => Err(DataError(format!(
                "the mesh's position {vertex} is not finite"
            ))),
            None => Ok(()),
        }
    }

    /// The box around the vertices, before skinning and morphing.
    pub fn bounds(&self) -> Aabb {
        Aabb::around(self.positions.iter().copied())
    }
}

/// The kind of primitive that a mesh is made of.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Topology {
    /// Filled triangles.
    #[default]
    Triangles,
    /// Lines one pixel wide.
    Lines,
    /// Single pixels.
    Points,
}

impl Topology {
    /// The indices that one primitive takes.
    pub fn corners(self) -> usize {
        match self {
            Self::Triangles => 3,
            Self::Lines => 2,
            Self::Points => 1,
        }
    }
}

/// Offsets to a mesh's vertices at a weight of 1. Each list is empty or has one entry a vertex.
#[derive(Clone, Debug, Default)]
pub struct MorphTarget {
    /// The name that the artist gave it.
    pub name: String,
    /// Added to the positions.
    pub positions: Vec<Vec3>,
    /// Added to the normals.
    pub normals: Vec<Vec3>,
}
