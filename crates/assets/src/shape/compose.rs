//! Building larger meshes and models out of smaller ones.

use camshaft_math::{Color, Quat, Transform, Vec2, Vec3};

use crate::{Handle, Material, Mesh, Model, Part, Topology};

impl Mesh {
    /// The mesh scaled, turned and moved. A mirrored mesh still faces outwards.
    pub fn transformed(mut self, transform: Transform) -> Self {
        let Transform {
            position,
            rotation,
            scale,
        } = transform;
        let handedness = scale.element_product().signum();
        // The cofactors, unlike the inverse, exist for a scale of zero too.
        let normal_scale = Vec3::new(scale.y * scale.z, scale.x * scale.z, scale.x * scale.y);
        let turn = |vector: Vec3| rotation * (vector * scale);
        let turn_normal = |normal: Vec3| rotation * (normal * normal_scale * handedness);

        for target in &mut self.morph_targets {
            for offset in &mut target.positions {
                *offset = turn(*offset);
            }
            for (offset, &normal) in target.normals.iter_mut().zip(&self.normals) {
                *offset = turn_normal(normal + *offset).normalize_or_zero()
                    - turn_normal(normal).normalize_or_zero();
            }
        }
        for point in &mut self.positions {
            *point = turn(*point) + position;
        }
        for normal in &mut self.normals {
            *normal = turn_normal(*normal).normalize_or(*normal);
        }
        for tangent in &mut self.tangents {
            let along = turn(Vec3::from_slice(tangent)).normalize_or_zero();
            *tangent = along.extend(tangent[3] * handedness).into();
        }
        if handedness < 0.0 && self.topology == Topology::Triangles {
            for triangle in self.indices.as_chunks_mut::<3>().0 {
                triangle.swap(1, 2);
            }
        }
        self
    }

    /// The mesh moved by an offset.
    pub fn moved(self, x: f32, y: f32, z: f32) -> Self {
        self.transformed(Transform::at(x, y, z))
    }

    /// The mesh turned about the origin.
    pub fn rotated(self, rotation: Quat) -> Self {
        self.transformed(Transform {
            rotation,
            ..Transform::IDENTITY
        })
    }

    /// The mesh stretched along each axis. A negative factor mirrors it.
    pub fn scaled(self, x: f32, y: f32, z: f32) -> Self {
        self.transformed(Transform {
            scale: Vec3::new(x, y, z),
            ..Transform::IDENTITY
        })
    }

    /// The mesh with every vertex in one colour, which multiplies the material's.
    ///
    /// Coloured meshes can be [joined](Self::join) and drawn with one white material.
    pub fn colored(mut self, color: Color) -> Self {
        self.colors = vec![color.to_linear().into(); self.positions.len()];
        self
    }

    /// One mesh that holds all of these, which must have the same topology.
    ///
    /// A mesh that lacks what others have gets flat normals, white or zero texture coordinates.
    /// Among skinned meshes, it follows joint 0.
    /// Tangents are kept only if every mesh has them. Morph targets are left out.
    pub fn join(meshes: impl IntoIterator<Item = Mesh>) -> Self {
        let mut meshes: Vec<Mesh> = meshes.into_iter().collect();
        meshes.retain(|mesh| !mesh.positions.is_empty());
        let lit = meshes.iter().any(|mesh| !mesh.normals.is_empty());
        let tangents = meshes.iter().all(|mesh| !mesh.tangents.is_empty());

        let mut whole = Self::default();
        for mut mesh in meshes {
            if lit && mesh.normals.is_empty() {
                mesh = mesh.faceted();
            }
            let (start, count) = (whole.positions.len(), mesh.positions.len());
            whole.topology = mesh.topology;
            let indices = mesh.indices.iter().map(|index| index + start as u32);
            whole.indices.extend(indices);
            whole.positions.extend(mesh.positions);
            append(&mut whole.normals, mesh.normals, start, count, Vec3::Y);
            append(&mut whole.uvs, mesh.uvs, start, count, Vec2::ZERO);
            let second_uvs = mesh.second_uvs;
            append(&mut whole.second_uvs, second_uvs, start, count, Vec2::ZERO);
            append(&mut whole.colors, mesh.colors, start, count, [1.0; 4]);
            append(&mut whole.joints, mesh.joints, start, count, [0; 4]);
            append(
                &mut whole.weights,
                mesh.weights,
                start,
                count,
                [1.0, 0.0, 0.0, 0.0],
            );
            whole.tangents.extend(mesh.tangents);
        }
        if !tangents || whole.tangents.len() != whole.positions.len() {
            whole.tangents.clear();
        }
        whole
    }

    /// The mesh with each triangle shaded as a flat facet, for a low-polygon look.
    /// A mesh that [`make_flat_normals`](Self::make_flat_normals) refuses stays as it is.
    pub fn faceted(mut self) -> Self {
        self.make_flat_normals().ok();
        self
    }
}

impl Model {
    /// The model with one more mesh, in a material of its own.
    pub fn with_part(
        mut self,
        mesh: impl Into<Handle<Mesh>>,
        material: impl Into<Handle<Material>>,
    ) -> Self {
        self.parts.push(Part {
            mesh: mesh.into(),
            material: material.into(),
        });
        self
    }
}

/// Adds an attribute of `count` vertices after `start` others, filling in for whichever side lacks it.
fn append<T: Copy>(whole: &mut Vec<T>, part: Vec<T>, start: usize, count: usize, filler: T) {
    if !whole.is_empty() || !part.is_empty() {
        whole.resize(start, filler);
        whole.extend(part);
        whole.resize(start + count, filler);
    }
}
