//! Converts a triangle mesh whose vertices form a regular grid to a heightfield.

use camshaft_math::{Vec3, vec3};
use rapier3d::parry::{
    bounding_volume::Aabb,
    shape::{HeightField, HeightFieldCellStatus as Status, HeightFieldFlags},
    utils::Array2,
};

use crate::error::{Outcome, require};

const NOT_A_GRID: &str =
    "its model is not a regular grid in X and Z, as a heightfield requires: use `Collider::mesh`";
/// How far a vertex may be from a grid point, as a fraction of a cell.
const GRID_TOLERANCE: f32 = 0.02;
/// A grid may have this many points for each vertex of the mesh. The others are in holes.
const MAX_POINTS_PER_VERTEX: usize = 64;

/// Returns the heightfield and the position of its centre.
pub fn build_heightfield(points: &[Vec3], triangles: &[[u32; 3]]) -> Outcome<(HeightField, Vec3)> {
    let get_corners = |triangle: &[u32; 3]| triangle.map(|index| points[index as usize]);
    let bounds = Aabb::from_points(triangles.iter().flat_map(get_corners));
    let first_cell = Aabb::from_points(get_corners(&triangles[0])).extents();
    let cell_counts = (bounds.extents() / first_cell).round().with_y(1.0);
    let max_point_count = (points.len() * MAX_POINTS_PER_VERTEX) as f32;
    require(cell_counts.element_product() <= max_point_count, NOT_A_GRID)?;
    let cell_size = bounds.extents() / cell_counts;
    let (column_count, row_count) = (cell_counts.x as usize, cell_counts.z as usize);

    let mut heights = Array2::repeat(row_count + 1, column_count + 1, f32::NAN);
    let mut statuses = Array2::repeat(row_count, column_count, Status::CELL_REMOVED);
    for triangle in triangles {
        let corners = get_corners(triangle);
        let coordinates = corners.map(|corner| ((corner - bounds.mins) / cell_size).with_y(0.0));
        let nodes = coordinates.map(Vec3::round);
        let cell = nodes[0].min(nodes[1]).min(nodes[2]);
        let mut corner_mask = 0;
        for ((corner, coordinate), node) in corners.into_iter().zip(coordinates).zip(nodes) {
            let offset = node - cell;
            let is_cell_corner =
                coordinate.abs_diff_eq(node, GRID_TOLERANCE) && offset.max_element() < 1.5;
            require(is_cell_corner, NOT_A_GRID)?;
            let height = &mut heights[(node.z as usize, node.x as usize)];
            require(
                height.is_nan() || (*height - corner.y).abs() < 1e-3,
                NOT_A_GRID,
            )?;
            *height = corner.y;
            corner_mask |= 1 << (offset.x as u32 + 2 * offset.z as u32);
        }
        // Bits 0 to 3 are the corners (-X -Z), (+X -Z), (-X +Z) and (+X +Z).
        let (removed_flag, is_zigzag) = match corner_mask {
            0b0111 => (Status::LEFT_TRIANGLE_REMOVED, false),
            0b1110 => (Status::RIGHT_TRIANGLE_REMOVED, false),
            0b1101 => (Status::LEFT_TRIANGLE_REMOVED, true),
            0b1011 => (Status::RIGHT_TRIANGLE_REMOVED, true),
            _ => return Err(NOT_A_GRID.into()),
        };
        let status = &mut statuses[(cell.z as usize, cell.x as usize)];
        status.remove(removed_flag);
        status.set(Status::ZIGZAG_SUBDIVISION, is_zigzag);
    }
    for height in heights
        .data_mut()
        .iter_mut()
        .filter(|height| height.is_nan())
    {
        *height = bounds.mins.y;
    }
    let scale = bounds.extents().with_y(1.0);
    let mut heightfield =
        HeightField::with_flags(heights, scale, HeightFieldFlags::FIX_INTERNAL_EDGES);
    *heightfield.cells_statuses_mut() = statuses;
    Ok((heightfield, vec3(bounds.center().x, 0.0, bounds.center().z)))
}
