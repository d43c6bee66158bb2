//! A convex shape under a linear transformation. It shares the untransformed shape.

use camshaft_math::{Mat3, Vec3};
use rapier3d::parry::{
    bounding_volume::{Aabb, BoundingSphere},
    mass_properties::MassProperties,
    query::{
        PointProjection, PointQuery, Ray, RayCast, RayIntersection,
        details::local_point_projection_on_support_map, gjk::VoronoiSimplex,
    },
    shape::{
        FeatureId, PolygonalFeature, PolygonalFeatureMap, Shape, ShapeType, SharedShape,
        SupportMap, TypedShape,
    },
};

#[derive(Clone)]
pub struct TransformedConvex {
    /// It has a support map and polygonal features.
    pub base: SharedShape,
    /// It is invertible.
    pub matrix: Mat3,
    base_bounds: Aabb,
    /// At a density of 1.
    base_mass: MassProperties,
}

impl TransformedConvex {
    pub fn new(base: SharedShape) -> Self {
        Self {
            base_bounds: base.compute_local_aabb(),
            base_mass: base.mass_properties(1.0),
            matrix: Mat3::IDENTITY,
            base,
        }
    }

    /// Returns the base shape under `matrix`, in constant time.
    pub fn with_matrix(&self, matrix: Mat3) -> SharedShape {
        SharedShape::new(Self {
            matrix,
            ..self.clone()
        })
    }

    /// Returns the direction in which the base shape has the same support point.
    fn to_base_direction(&self, direction: Vec3) -> Vec3 {
        (self.matrix.transpose() * direction).normalize_or(Vec3::Y)
    }

    fn get_base_features(&self) -> (&dyn PolygonalFeatureMap, f32) {
        (self.base.as_polygonal_feature_map()).expect("the base shape has polygonal features")
    }
}

impl SupportMap for TransformedConvex {
    fn local_support_point(&self, direction: Vec3) -> Vec3 {
        let ((core, radius), direction) =
            (self.get_base_features(), self.to_base_direction(direction));
        self.matrix * (core.local_support_point(direction) + direction * radius)
    }
}

impl PolygonalFeatureMap for TransformedConvex {
    fn local_support_feature(&self, direction: Vec3, feature: &mut PolygonalFeature) {
        self.local_support_feature_toward(direction, self.local_support_point(direction), feature);
    }

    fn local_support_feature_toward(
        &self,
        direction: Vec3,
        hint: Vec3,
        feature: &mut PolygonalFeature,
    ) {
        let ((core, radius), direction) =
            (self.get_base_features(), self.to_base_direction(direction));
        core.local_support_feature_toward(direction, self.matrix.inverse() * hint, feature);
        for vertex in &mut feature.vertices {
            *vertex = self.matrix * (*vertex + direction * radius);
        }
    }

    fn is_convex_polyhedron(&self) -> bool {
        self.get_base_features().0.is_convex_polyhedron()
    }
}

impl RayCast for TransformedConvex {
    fn cast_local_ray_and_get_normal(
        &self,
        ray: &Ray,
        max_time: f32,
        solid: bool,
    ) -> Option<RayIntersection> {
        let inverse = self.matrix.inverse();
        let ray = Ray::new(inverse * ray.origin, inverse * ray.dir);
        let mut hit = self
            .base
            .cast_local_ray_and_get_normal(&ray, max_time, solid)?;
        hit.normal = (inverse.transpose() * hit.normal).normalize_or_zero();
        Some(hit)
    }
}

impl PointQuery for TransformedConvex {
    fn project_local_point(&self, point: Vec3, solid: bool) -> PointProjection {
        local_point_projection_on_support_map(self, &mut VoronoiSimplex::new(), point, solid)
    }

    fn project_local_point_and_get_feature(&self, point: Vec3) -> (PointProjection, FeatureId) {
        (self.project_local_point(point, false), FeatureId::Unknown)
    }
}

impl Shape for TransformedConvex {
    fn compute_local_aabb(&self) -> Aabb {
        let half_extents = self.matrix.abs() * self.base_bounds.half_extents();
        Aabb::from_half_extents(self.matrix * self.base_bounds.center(), half_extents)
    }

    fn compute_local_bounding_sphere(&self) -> BoundingSphere {
        self.compute_local_aabb().bounding_sphere()
    }

    fn clone_dyn(&self) -> Box<dyn Shape> {
        Box::new(self.clone())
    }

    fn scale_dyn(&self, scale: Vec3, _: u32) -> Option<Box<dyn Shape>> {
        Some(
            self.with_matrix(Mat3::from_diagonal(scale) * self.matrix)
                .clone_dyn(),
        )
    }

    fn mass_properties(&self, density: f32) -> MassProperties {
        // The covariance matrix of the mass transforms linearly, and the inertia tensor follows from it.
        let get_trace = |matrix: Mat3| matrix.diagonal().element_sum();
        let inertia = self.base_mass.reconstruct_inertia_matrix();
        let covariance = Mat3::IDENTITY * (get_trace(inertia) / 2.0) - inertia;
        let factor = density * self.matrix.determinant().abs();
        let covariance = self.matrix * covariance * self.matrix.transpose() * factor;
        MassProperties::with_inertia_matrix(
            self.matrix * self.base_mass.local_com,
            self.base_mass.mass() * factor,
            Mat3::IDENTITY * get_trace(covariance) - covariance,
        )
    }

    fn shape_type(&self) -> ShapeType {
        ShapeType::Custom
    }

    fn as_typed_shape(&self) -> TypedShape<'_> {
        TypedShape::Custom(self)
    }

    fn ccd_thickness(&self) -> f32 {
        self.compute_local_aabb().half_extents().min_element()
    }

    fn ccd_angular_thickness(&self) -> f32 {
        self.base.ccd_angular_thickness()
    }

    fn is_convex(&self) -> bool {
        true
    }

    fn as_support_map(&self) -> Option<&dyn SupportMap> {
        Some(self)
    }

    fn as_polygonal_feature_map(&self) -> Option<(&dyn PolygonalFeatureMap, f32)> {
        Some((self, 0.0))
    }
}
