//! Converts primitives and meshes to rapier's shapes.

use std::sync::Arc;

use camshaft_assets::Mesh;
use camshaft_math::{Affine3A, Mat3, Vec3};
use rapier3d::{
    math::Pose,
    parry::{
        shape::{Ball, Capsule, Cone, Cuboid, Cylinder, Shape, SharedShape, TriMeshFlags},
        transformation::vhacd::{VHACD, VHACDParameters},
    },
};

use super::{ColliderShape, Primitive, TransformedConvex, heightfield::build_heightfield};
use crate::error::{Outcome, are_amounts, require};

const TOO_FLAT: &str = "its model is too flat to have a hull: use `Collider::mesh`";
const MAX_DECOMPOSITION_HULLS: u32 = 32;

/// Things that shrink to nothing keep this size, since rapier divides by it.
pub const LEAST_SIZE: f32 = 1e-4;

impl Primitive {
    pub(crate) fn is_valid(self) -> bool {
        match self {
            Self::Cuboid { size } => are_amounts(size.to_array()),
            Self::Sphere { radius } => are_amounts([radius]),
            Self::Capsule { radius, height }
            | Self::Cylinder { radius, height }
            | Self::Cone { radius, height } => are_amounts([radius, height]),
        }
    }

    /// Returns true if the primitive under `scale` is a primitive of the same kind.
    fn keeps_kind_under(self, scale: Vec3) -> bool {
        let scale = scale.abs();
        let is_equal = |a: f32, b: f32| (a - b).abs() <= 1e-4 * a.max(b);
        match self {
            Self::Cuboid { .. } => true,
            Self::Sphere { .. } | Self::Capsule { .. } => {
                is_equal(scale.min_element(), scale.max_element())
            }
            Self::Cylinder { .. } | Self::Cone { .. } => is_equal(scale.x, scale.z),
        }
    }

    /// Lends the shape without allocating. It must [keep its kind](Self::keeps_kind_under) under `scale`.
    pub(crate) fn lend<R>(self, scale: Vec3, borrower: impl FnOnce(&dyn Shape) -> R) -> R {
        let scale = scale.abs();
        let across = |radius: f32| (radius * scale.x.max(scale.z)).max(LEAST_SIZE);
        let half = |height: f32| (height * scale.y / 2.0).max(LEAST_SIZE);
        match self {
            Self::Cuboid { size } => borrower(&Cuboid::new(
                (size * scale / 2.0).max(Vec3::splat(LEAST_SIZE)),
            )),
            Self::Sphere { radius } => {
                borrower(&Ball::new((radius * scale.max_element()).max(LEAST_SIZE)))
            }
            Self::Capsule { radius, height } => {
                let middle = (half(height) - across(radius)).max(LEAST_SIZE);
                borrower(&Capsule::new_y(middle, across(radius)))
            }
            Self::Cylinder { radius, height } => {
                borrower(&Cylinder::new(half(height), across(radius)))
            }
            Self::Cone { radius, height } => borrower(&Cone::new(half(height), across(radius))),
        }
    }
}

/// Returns a primitive under the linear transformation `matrix`.
pub fn create_primitive(primitive: Primitive, matrix: Mat3) -> Outcome<SharedShape> {
    require(
        primitive.is_valid(),
        "the size of its collider is negative or not finite",
    )?;
    let create = |primitive: Primitive, scale| {
        primitive.lend(scale, |shape| SharedShape(shape.clone_dyn().into()))
    };
    let scale = matrix.diagonal();
    let is_inverted_cone = matches!(primitive, Primitive::Cone { .. }) && scale.y < 0.0;
    if matrix == Mat3::from_diagonal(scale)
        && primitive.keeps_kind_under(scale)
        && !is_inverted_cone
    {
        return Ok(create(primitive, scale));
    }
    let base = match primitive {
        // A ball has no polygonal features, and a capsule has.
        Primitive::Sphere { radius } => Primitive::Capsule {
            radius,
            height: 0.0,
        },
        primitive => primitive,
    };
    Ok(TransformedConvex::new(create(base, Vec3::ONE)).with_matrix(matrix))
}

/// Returns a primitive whose height is multiplied by `ratio` as far as its kind allows, and the height
/// that it lost.
pub fn shorten_primitive(mut primitive: Primitive, ratio: f32) -> (Primitive, f32) {
    let (height, min_height) = match &mut primitive {
        Primitive::Cuboid { size } => (&mut size.y, 0.0),
        Primitive::Capsule { radius, height } => (height, 2.0 * *radius),
        Primitive::Cylinder { height, .. } | Primitive::Cone { height, .. } => (height, 0.0),
        Primitive::Sphere { .. } => return (primitive, 0.0),
    };
    let reduction = (*height - (*height * ratio).max(min_height)).max(0.0);
    *height -= reduction;
    (primitive, reduction)
}

/// A shape that is built from meshes, and shared by the colliders that use them.
pub enum ModelShape {
    /// Convex hulls, which take any transformation without being rebuilt.
    Hulls(Vec<TransformedConvex>),
    /// A shape with its transformation applied, and the position of its origin.
    Baked(SharedShape, Vec3),
}

impl ModelShape {
    /// Returns true if shapes of this kind are [`Baked`](Self::Baked).
    pub fn is_baked(kind: ColliderShape) -> bool {
        matches!(kind, ColliderShape::Mesh | ColliderShape::Heightfield)
    }

    /// Builds a shape of `kind` from meshes of triangles, each under its matrix.
    pub fn build(kind: ColliderShape, parts: &[(Affine3A, Arc<Mesh>)]) -> Outcome<Self> {
        let (mut points, mut triangles) = (Vec::new(), Vec::new());
        for (matrix, mesh) in parts {
            mesh.check()?;
            let start = points.len() as u32;
            points.extend((mesh.positions.iter()).map(|&point| matrix.transform_point3(point)));
            let indices = mesh.triangle_indices(*matrix);
            triangles.extend(indices.map(|triangle| triangle.map(|index| start + index)));
        }
        require(
            points.iter().all(|point| point.is_finite()),
            "its model has a vertex that is not finite",
        )?;
        let create_hull =
            |points: &[Vec3]| SharedShape::convex_hull(points).map(TransformedConvex::new);
        Ok(match kind {
            ColliderShape::Heightfield => {
                let (heightfield, center) = build_heightfield(&points, &triangles)?;
                Self::Baked(SharedShape::new(heightfield), center)
            }
            ColliderShape::Hull => Self::Hulls(vec![create_hull(&points).ok_or(TOO_FLAT)?]),
            ColliderShape::ConvexDecomposition => {
                let hull = create_hull(&points).ok_or(TOO_FLAT)?;
                let size = hull.compute_local_aabb().extents().max_element();
                require(
                    hull.mass_properties(1.0).mass() > 1e-6 * size.powi(3),
                    TOO_FLAT,
                )?;
                let parameters = VHACDParameters {
                    max_convex_hulls: MAX_DECOMPOSITION_HULLS,
                    ..VHACDParameters::default()
                };
                let decomposition = VHACD::decompose(&parameters, &points, &triangles, true);
                let pieces = decomposition.compute_primitive_intersections(&points, &triangles);
                let pieces = pieces.iter().filter(|piece| piece.len() >= 4);
                let hulls: Vec<_> = pieces.filter_map(|piece| create_hull(piece)).collect();
                Self::Hulls(if hulls.is_empty() { vec![hull] } else { hulls })
            }
            ColliderShape::Mesh | ColliderShape::Primitive(_) => {
                // Without this, things that slide over a flat floor trip on the edges between its triangles.
                let flags = TriMeshFlags::FIX_INTERNAL_EDGES_TWO_SIDED;
                Self::Baked(
                    SharedShape::trimesh_with_flags(points, triangles, flags)?,
                    Vec3::ZERO,
                )
            }
        })
    }

    /// Returns the shape for a collider under `matrix`, and the position of its origin.
    pub fn instantiate(&self, matrix: Mat3) -> (SharedShape, Vec3) {
        match self {
            Self::Baked(shape, origin) => (shape.clone(), *origin),
            Self::Hulls(hulls) if hulls.len() == 1 => (hulls[0].with_matrix(matrix), Vec3::ZERO),
            Self::Hulls(hulls) => {
                let parts = hulls
                    .iter()
                    .map(|hull| (Pose::IDENTITY, hull.with_matrix(matrix)));
                (SharedShape::compound(parts.collect()), Vec3::ZERO)
            }
        }
    }
}
