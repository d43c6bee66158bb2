use camshaft_assets::{Handle, Material, Mesh, Model, Topology};
use camshaft_math::{Aabb, Ray, Vec2, Vec3};

use super::{DeformedBvh, Octree, alpha_mask::is_cut_out};
use crate::{
    Camera, Entity, Scene,
    extents::{MeshShape, ModelShape},
};

/// Meshes with no more triangles than this are quicker to search without a tree.
const FEW_TRIANGLES: usize = 32;

/// Where a ray meets a triangle.
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Hit {
    /// The object. For a model with nodes, it is the one that holds the model.
    pub entity: Entity,
    /// The node that was hit, or `entity` again.
    pub part: Entity,
    /// Along the ray.
    pub distance: f32,
    /// In the world.
    pub point: Vec3,
    /// The triangle's unit normal, on the side that the ray came from.
    pub normal: Vec3,
}

/// The distance to a triangle, and its corners.
pub(super) type Crossing = (f32, [Vec3; 3]);

/// Whether a ray passes through the parts that a masked material cuts out.
#[derive(Clone, Copy, PartialEq)]
enum AlphaTest {
    Disabled,
    Enabled,
}

/// A ray and the mesh that it is tested against.
pub(super) struct MeshRay<'a> {
    pub ray: Ray,
    pub mesh: &'a Mesh,
    /// The material whose alpha test a crossing must pass.
    material: Option<&'a Material>,
}

impl MeshRay<'_> {
    /// Tests the triangle of the vertices `indices`, whose positions `get_position` returns.
    pub fn cross_triangle(
        &self,
        indices: [u32; 3],
        get_position: impl Fn(usize) -> Vec3,
    ) -> Option<Crossing> {
        let corners = indices.map(|index| get_position(index as usize));
        let distance = self.ray.hit_triangle(corners)?;
        let is_transparent = (self.material).is_some_and(|material| {
            is_cut_out(material, self.mesh, indices, corners, self.ray.at(distance))
        });
        (!is_transparent).then_some((distance, corners))
    }
}

impl Scene {
    /// The first visible triangle along a ray, from either side. Meshes are tested as they are posed.
    pub fn cast_ray(&self, ray: Ray, max_distance: f32) -> Option<Hit> {
        self.cast_ray_where(ray, max_distance, |_| true)
    }

    /// Like [`cast_ray`](Self::cast_ray), among the objects that `accept` agrees to.
    pub fn cast_ray_where(
        &self,
        ray: Ray,
        max_distance: f32,
        mut accept: impl FnMut(Entity) -> bool,
    ) -> Option<Hit> {
        self.cast(ray, max_distance, AlphaTest::Disabled, |part| {
            accept(self.owner(part))
        })
    }

    /// What is shown at a point of the screen, such as the mouse cursor, in logical pixels.
    ///
    /// Unlike [`cast_ray`](Self::cast_ray), it passes through what a masked material cuts out.
    pub fn pick(&self, point: Vec2) -> Option<Hit> {
        let entity = self.camera_at(point)?;
        let camera = self.get::<Camera>(entity).ok()?;
        let ray = self.screen_ray(point)?;
        let (near, far) = camera.projection.range();
        let ahead = -Vec3::from(self.eye_matrix(entity.slot()).z_axis);
        let reach = (far - near) / ray.direction.dot(ahead);
        self.cast(ray, reach, AlphaTest::Enabled, self.shown_by(camera))
    }

    fn cast(
        &self,
        ray: Ray,
        reach: f32,
        alpha_test: AlphaTest,
        mut accept: impl FnMut(Entity) -> bool,
    ) -> Option<Hit> {
        if !(ray.origin.is_finite() && ray.direction.is_finite()) {
            return None;
        }
        let index = self.spatial_index();
        let (slot, distance, [a, b, c]) = index.tree.nearest(
            reach,
            |bounds| ray.hit_aabb(bounds),
            |slot, _| {
                let (shape, part) = (index.extents.of(slot)?, self.storage.entity(slot));
                (self.is_visible(part) && accept(part))
                    .then(|| self.cross_model(ray, slot, shape, alpha_test))?
            },
        )?;
        let normal = (b - a).cross(c - a).normalize_or(ray.direction);
        let part = self.storage.entity(slot);
        Some(Hit {
            entity: self.owner(part),
            part,
            distance,
            point: ray.at(distance),
            normal: normal * -normal.dot(ray.direction).signum(),
        })
    }

    fn cross_model(
        &self,
        ray: Ray,
        slot: u32,
        shape: &ModelShape,
        alpha_test: AlphaTest,
    ) -> Option<Crossing> {
        let alpha_tested_model = (alpha_test == AlphaTest::Enabled)
            .then(|| self.storage.values::<Handle<Model>>().get(slot)?.get())
            .flatten();
        let cross_parts = |ray, cross_mesh: &dyn Fn(&MeshRay, &MeshShape) -> Option<Crossing>| {
            nearest(
                shape
                    .meshes
                    .iter()
                    .enumerate()
                    .filter_map(|(index, shape)| {
                        let mesh = &*shape
                            .mesh()
                            .filter(|mesh| mesh.topology == Topology::Triangles)?;
                        let material = (alpha_tested_model.as_ref())
                            .and_then(|model| model.parts.get(index)?.material.get());
                        let material = material.as_deref();
                        cross_mesh(
                            &MeshRay {
                                ray,
                                mesh,
                                material,
                            },
                            shape,
                        )
                    }),
            )
        };
        let world = self.placement().world(slot);
        let inverse = world.inverse();
        if self.deform(slot).is_some() || !inverse.is_finite() {
            let posed = self.posed(slot);
            return cross_parts(ray, &|query, shape| {
                let bvh = shape
                    .deformed_bvh
                    .get_or_init(|| DeformedBvh::new(query.mesh));
                bvh.cast_ray(query, &posed)
            });
        }
        // The direction keeps its scale, so that distances stay those of the world.
        let local = Ray {
            origin: inverse.transform_point3(ray.origin),
            direction: inverse.transform_vector3(ray.direction),
        };
        let (distance, corners) = cross_parts(local, &cross_rigid)?;
        Some((
            distance,
            corners.map(|corner| world.transform_vector3(corner)),
        ))
    }
}

pub(super) fn nearest(crossings: impl Iterator<Item = Crossing>) -> Option<Crossing> {
    crossings.min_by(|a, b| a.0.total_cmp(&b.0))
}

fn cross_rigid(query: &MeshRay, shape: &MeshShape) -> Option<Crossing> {
    let triangles: &[[u32; 3]] = query.mesh.indices.as_chunks().0;
    let get_position = |index: usize| query.mesh.positions[index];
    let cross = |indices: &[u32; 3]| query.cross_triangle(*indices, get_position);
    if triangles.len() <= FEW_TRIANGLES {
        return nearest(triangles.iter().filter_map(cross));
    }
    let tree = shape.triangles.get_or_init(|| {
        Octree::of(triangles.iter().map(|triangle| {
            // The margin keeps rounding from losing a ray that grazes the box.
            let bounds = Aabb::around(triangle.map(|index| get_position(index as usize)));
            bounds.grown(bounds.size().max_element() * 1e-4)
        }))
    });
    let (_, distance, corners) = tree.nearest(
        f32::INFINITY,
        |bounds| query.ray.hit_aabb(bounds),
        |index, _| cross(&triangles[index as usize]),
    )?;
    Some((distance, corners))
}
