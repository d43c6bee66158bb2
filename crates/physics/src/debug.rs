//! Draws the outlines of colliders.

use camshaft_math::{Aabb, Affine3A, Color, Vec3};
use camshaft_scene::DebugShapes;
use rapier3d::{
    dynamics::RigidBody,
    geometry::Collider,
    parry::shape::{Shape, Triangle, TypedShape},
};

use crate::{Physics, collider::TransformedConvex};

/// The number of segments in a circle.
const SUBDIVISIONS: u32 = 24;

impl Physics {
    /// Adds the outline of each collider to `debug`, if [`visible`](Self::visible). The game loop calls it.
    #[doc(hidden)]
    pub fn draw_colliders(&self, debug: &mut DebugShapes) {
        if !self.visible {
            return;
        }
        for (_, collider) in self.world.colliders.iter_enabled() {
            let body = collider.parent().map(|parent| &self.world.bodies[parent]);
            let matrix =
                Affine3A::from_rotation_translation(collider.rotation(), collider.translation());
            draw_shape(
                debug,
                collider.shape(),
                matrix,
                select_color(collider, body),
            );
        }
    }
}

fn select_color(collider: &Collider, body: Option<&RigidBody>) -> Color {
    match body {
        _ if collider.is_sensor() => Color::YELLOW,
        Some(body) if body.is_kinematic() => Color::CYAN,
        Some(body) if body.is_dynamic() && body.is_sleeping() => Color::BLUE,
        Some(body) if body.is_dynamic() => Color::RED,
        _ => Color::GREEN,
    }
}

fn draw_shape(debug: &mut DebugShapes, shape: &dyn Shape, matrix: Affine3A, color: Color) {
    let mut draw_line = |ends: [Vec3; 2]| {
        let [from, to] = ends.map(|end| matrix.transform_point3(end));
        debug.line(from, to, color);
    };
    let mut draw_outline = |(points, edges): (Vec<Vec3>, Vec<[u32; 2]>)| {
        for edge in edges {
            draw_line(edge.map(|index| points[index as usize]));
        }
    };
    match shape.as_typed_shape() {
        TypedShape::Capsule(capsule) => draw_outline(capsule.to_outline(SUBDIVISIONS)),
        TypedShape::Cylinder(cylinder) => draw_outline(cylinder.to_outline(SUBDIVISIONS)),
        TypedShape::Cone(cone) => draw_outline(cone.to_outline(SUBDIVISIONS)),
        TypedShape::Ball(ball) => draw_outline(ball.to_outline(SUBDIVISIONS)),
        TypedShape::Cuboid(cuboid) => {
            let (min, max) = (-cuboid.half_extents, cuboid.half_extents);
            debug.oriented_box(Aabb { min, max }, matrix, color);
        }
        TypedShape::ConvexPolyhedron(hull) => {
            for &index in hull.edges_adj_to_face() {
                let ends = hull.edges()[index as usize].vertices;
                draw_line(ends.map(|index| hull.points()[index as usize]));
            }
        }
        TypedShape::TriMesh(mesh) => mesh.triangles().flat_map(get_edges).for_each(draw_line),
        TypedShape::HeightField(field) => field.triangles().flat_map(get_edges).for_each(draw_line),
        TypedShape::Compound(compound) => {
            // The parts of a convex decomposition are at the origin of the compound.
            for (_, part) in compound.shapes() {
                draw_shape(debug, &**part, matrix, color);
            }
        }
        _ => {
            if let Some(convex) = shape.as_shape::<TransformedConvex>() {
                draw_shape(
                    debug,
                    &*convex.base,
                    matrix * Affine3A::from_mat3(convex.matrix),
                    color,
                );
            }
        }
    }
}

fn get_edges(Triangle { a, b, c }: Triangle) -> [[Vec3; 2]; 3] {
    [[a, b], [b, c], [c, a]]
}
