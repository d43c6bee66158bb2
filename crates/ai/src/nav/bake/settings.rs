use std::f32::consts::FRAC_PI_2;

use glam::{DVec3, IVec2, Vec3};

use crate::NavError;

/// The side of a tile in cells, without its border.
pub const TILE_CELLS: i32 = 128;
/// Heights that differ by less than this many metres compare as equal.
const HEIGHT_EPSILON: f32 = 1e-3;

/// The agent that a mesh is baked for, and how finely.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct BakeSettings {
    /// How far the mesh keeps from walls and drops. The default is 0.4 m.
    pub radius: f32,
    /// The headroom needed. The default is 1.8 m.
    pub height: f32,
    /// The highest step. The default is 0.4 m.
    pub step_height: f32,
    /// The steepest slope, in radians. The default is 45°.
    pub max_slope: f32,
    /// The width of a cell of the heightfield. A third of the radius, the default, suits most levels.
    pub cell_size: Option<f32>,
}

impl Default for BakeSettings {
    fn default() -> Self {
        Self {
            radius: 0.4,
            height: 1.8,
            step_height: 0.4,
            max_slope: 45f32.to_radians(),
            cell_size: None,
        }
    }
}

/// Validated settings, with rounding margins applied. Heights are in metres.
pub struct Config {
    pub cell_size: f32,
    pub radius_cells: i32,
    /// The cells around a tile that it also rasterises, so that its erosion agrees with its neighbours'.
    pub border_cells: i32,
    pub height: f32,
    pub step_height: f32,
    /// The least y of a walkable triangle's unit normal.
    pub min_normal_y: f32,
    /// The height that the steepest walkable slope gains over one cell.
    pub max_rise: f32,
}

impl Config {
    pub fn new(settings: &BakeSettings) -> Result<Self, NavError> {
        let BakeSettings {
            radius,
            height,
            step_height,
            max_slope,
            cell_size,
        } = *settings;
        let cell_size = cell_size.unwrap_or(radius / 3.0);
        let rules = [
            (radius >= 0.0, "`radius` must not be negative"),
            (
                cell_size > 0.0 && cell_size.is_finite(),
                "`cell_size` must be above zero, and must be given if `radius` is zero",
            ),
            (radius <= 100.0 * cell_size, "`radius` is over 100 cells"),
            (
                height >= 1.5 * cell_size && height.is_finite(),
                "`height` must be at least 1.5 times the cell size",
            ),
            (
                (0.0..height).contains(&step_height),
                "`step_height` must be from zero to below `height`",
            ),
            (
                max_slope > 0.0 && max_slope < FRAC_PI_2,
                "`max_slope` must be in radians, above zero and below a right angle",
            ),
        ];
        if let Some((_, rule)) = rules.into_iter().find(|(holds, _)| !holds) {
            return Err(NavError::Bake(rule.to_owned()));
        }
        // The margin keeps a whole number of cells from rounding up to the next.
        let radius_cells = (radius / cell_size - 1e-3).ceil() as i32;
        Ok(Self {
            cell_size,
            radius_cells,
            border_cells: radius_cells + 3,
            height: height - HEIGHT_EPSILON,
            step_height: step_height + HEIGHT_EPSILON,
            min_normal_y: (max_slope + 1e-4).cos().max(1e-4),
            max_rise: cell_size * max_slope.tan(),
        })
    }

    /// The side of a tile in cells, with its border.
    pub fn get_padded_width(&self) -> i32 {
        TILE_CELLS + 2 * self.border_cells
    }

    /// The level-wide coordinates of the first cell of a tile's border.
    pub fn get_first_cell(&self, tile: IVec2) -> IVec2 {
        tile * TILE_CELLS - self.border_cells
    }

    /// Converts a point whose x and z are in cells of `tile`. Tiles that share a vertex get the same bits.
    pub fn convert_to_world(&self, tile: IVec2, point: DVec3) -> Vec3 {
        let first_cell = self.get_first_cell(tile).as_dvec2();
        let cell_size = f64::from(self.cell_size);
        let (x, z) = (point.x + first_cell.x, point.z + first_cell.y);
        DVec3::new(x * cell_size, point.y, z * cell_size).as_vec3()
    }

    /// Whether a triangle with this normal, of any length, faces up and is not too steep.
    pub fn is_walkable(&self, normal: Vec3) -> bool {
        normal.y > self.min_normal_y * normal.length()
    }
}
