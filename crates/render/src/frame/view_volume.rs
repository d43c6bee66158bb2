//! The geometry of a camera or a shadow map: what it sees, and in how much detail.

use bytemuck::Zeroable;
use camshaft_math::{
    Aabb, Affine3A, Mat4, Vec2, Vec3, Vec4,
    glam::{IVec2, Mat3A},
};
use camshaft_scene::Projection;
use wgpu::ShaderStages;

use super::RenderContext;
use crate::pipeline::{BindGroupTable, Binding, BindingKind, BoundGroup, shader_struct};

pub const MAX_PLANE_COUNT: usize = 10;
/// The number of tiles along each side of a [`TileMask`].
pub const TILE_GRID_SIZE: usize = 16;

shader_struct! {
    pub struct CameraUniform {
        pub clip_from_world: Mat4,
        /// Half the width and height that is visible at view depth `d` is `xy * d + zw`.
        pub lens: Vec4,
        pub eye: Vec3,
        pub time: f32,
        pub forward: Vec3,
        /// Clip-space Z at view depth `d` is `depth_offset - depth_scale * d`.
        pub depth_scale: f32,
        pub right: Vec3,
        pub depth_offset: f32,
        pub up: Vec3,
        padding: f32,
        /// In pixels.
        pub size: Vec2,
        /// A LOD may have an error of `x * d + y` metres at view depth `d`.
        pub lod_tolerance: Vec2,
    }
}

pub static CAMERA_GROUP: BindGroupTable = BindGroupTable {
    name: "camera",
    bindings: &[Binding::new(
        "camera",
        BindingKind::Uniform(CameraUniform::LAYOUT),
        ShaderStages::VERTEX_FRAGMENT.union(ShaderStages::COMPUTE),
    )],
};

#[derive(Clone, Copy)]
pub struct OrientedBox {
    pub center: Vec3,
    /// Each column goes from the centre to the middle of a face.
    pub half_axes: Mat3A,
}

impl OrientedBox {
    /// Transforms `bounds`, and grows the result by `margin` along each world axis.
    pub fn new(bounds: Aabb, matrix: &Affine3A, margin: f32) -> Self {
        let mut half_axes = matrix.matrix3 * Mat3A::from_diagonal(bounds.size() / 2.0);
        if margin > 0.0 {
            half_axes = Mat3A::from_diagonal(half_axes.abs() * Vec3::ONE + margin);
        }
        Self {
            center: matrix.transform_point3(bounds.center()),
            half_axes,
        }
    }

    /// Returns how far the box extends from its centre along `direction`.
    pub fn get_extent_along(&self, direction: Vec3) -> f32 {
        (self.half_axes.mul_transpose_vec3a(direction.into()).abs()).element_sum()
    }

    pub fn get_aabb(&self) -> Aabb {
        Aabb::centered(self.center, self.half_axes.abs() * Vec3::splat(2.0))
    }
}

/// One bit for each tile of an orthographic view: a `u16` for each row, from the top.
#[derive(Clone, Copy, Default, PartialEq)]
pub struct TileMask(pub [u16; TILE_GRID_SIZE]);

impl TileMask {
    pub fn insert(&mut self, tile: IVec2) {
        self.0[tile.y as usize] |= 1 << tile.x;
    }

    pub fn remove_all(&mut self, other: Self) {
        (self.0.iter_mut().zip(other.0)).for_each(|(row, removed)| *row &= !removed);
    }

    pub fn iter(self) -> impl Iterator<Item = IVec2> {
        (0..).zip(self.0).flat_map(|(y, row)| {
            camshaft_scene::changes::ones(row.into()).map(move |x| IVec2::new(x as i32, y))
        })
    }
}

#[derive(Clone, Copy)]
pub struct ViewVolume {
    pub camera: CameraUniform,
    pub near: f32,
    pub far: f32,
    /// An instance is drawn if its mask shares a bit with this.
    pub mask: u32,
    /// If set, an instance is drawn only if it overlaps one of these tiles.
    pub tiles: Option<TileMask>,
    planes: [Vec4; MAX_PLANE_COUNT],
    plane_count: usize,
}

impl ViewVolume {
    /// A view of `size` pixels, whose LODs may have an error of `lod_error` pixels.
    pub fn new(
        world: Affine3A,
        projection: Projection,
        size: Vec2,
        mask: u32,
        lod_error: f32,
    ) -> Self {
        let clip_from_view = projection.matrix(size.x / size.y);
        let half_extent = Vec2::new(clip_from_view.x_axis.x, clip_from_view.y_axis.y).recip();
        let lens = match projection {
            Projection::Perspective { .. } => half_extent.extend(0.0).extend(0.0),
            Projection::Orthographic { .. } => Vec4::new(0.0, 0.0, half_extent.x, half_extent.y),
        };
        let (near, far) = projection.range();
        let mut volume = Self {
            camera: CameraUniform {
                clip_from_world: clip_from_view * Mat4::from(world.inverse()),
                lens,
                eye: world.translation.into(),
                forward: (-world.z_axis).into(),
                right: world.x_axis.into(),
                up: world.y_axis.into(),
                depth_scale: clip_from_view.z_axis.z,
                depth_offset: clip_from_view.w_axis.z,
                size,
                lod_tolerance: Vec2::new(lens.y, lens.w) * 2.0 / size.y * lod_error.max(0.0),
                ..CameraUniform::zeroed()
            },
            near,
            far,
            mask,
            tiles: None,
            planes: Default::default(),
            plane_count: 0,
        };
        volume.set_planes(volume.get_slice_planes(near, far.min(f32::MAX / 2.0)));
        volume
    }

    pub fn bind_camera(&self, cx: &mut RenderContext<'_>) -> BoundGroup {
        cx.bind_with_uniform(&CAMERA_GROUP, &self.camera, [])
    }

    pub fn get_half_extent(&self, depth: f32) -> Vec2 {
        let lens = self.camera.lens;
        Vec2::new(lens.x, lens.y) * depth + Vec2::new(lens.z, lens.w)
    }

    pub fn get_depth(&self, position: Vec3) -> f32 {
        (position - self.camera.eye).dot(self.camera.forward)
    }

    /// The result is not of unit length.
    pub fn get_direction_to_eye(&self, position: Vec3) -> Vec3 {
        if self.camera.lens.x == 0.0 {
            -self.camera.forward
        } else {
            self.camera.eye - position
        }
    }

    /// Returns the error that a LOD may have at `depth`, in metres.
    pub fn get_lod_tolerance(&self, depth: f32) -> f32 {
        self.camera
            .lod_tolerance
            .dot(Vec2::new(depth.max(0.0), 1.0))
    }

    /// Returns the inward-facing planes around what is visible between two depths.
    pub fn get_slice_planes(&self, near: f32, far: f32) -> [Vec4; 6] {
        let CameraUniform {
            eye,
            forward,
            right,
            up,
            lens,
            ..
        } = self.camera;
        let create_plane =
            |normal: Vec3, offset: f32| normal.extend(offset - normal.dot(eye)) / normal.length();
        [
            create_plane(forward * lens.x + right, lens.z),
            create_plane(forward * lens.x - right, lens.z),
            create_plane(forward * lens.y + up, lens.w),
            create_plane(forward * lens.y - up, lens.w),
            create_plane(forward, -near),
            create_plane(-forward, far),
        ]
    }

    /// Returns the corners of what is visible between two depths: four near ones, then four far ones.
    pub fn get_slice_corners(&self, near: f32, far: f32) -> [Vec3; 8] {
        let CameraUniform {
            eye,
            forward,
            right,
            up,
            ..
        } = self.camera;
        std::array::from_fn(|index| {
            let depth = if index < 4 { near } else { far };
            let signs = Vec2::new((index & 1) as f32, (index >> 1 & 1) as f32) * 2.0 - 1.0;
            let offset = self.get_half_extent(depth) * signs;
            eye + forward * depth + right * offset.x + up * offset.y
        })
    }

    /// An instance that is wholly behind any of these is culled.
    pub fn get_planes(&self) -> &[Vec4] {
        &self.planes[..self.plane_count]
    }

    pub fn set_planes(&mut self, planes: impl IntoIterator<Item = Vec4>) {
        let pairs = self.planes.iter_mut().zip(planes);
        self.plane_count = pairs.map(|(slot, plane)| *slot = plane).count();
    }

    pub fn intersects_sphere(&self, center: Vec3, radius: f32) -> bool {
        (self.get_planes().iter()).all(|plane| plane.dot(center.extend(1.0)) >= -radius)
    }

    /// The CPU's version of `is_in_view` in `passes/culling/select.wgsl`.
    pub fn intersects_box(&self, bounds: &OrientedBox) -> bool {
        let is_inside = |plane: &Vec4| {
            plane.dot(bounds.center.extend(1.0)) >= -bounds.get_extent_along(plane.truncate())
        };
        self.get_planes().iter().all(is_inside)
            && self.tiles.is_none_or(|tiles| {
                let mut rows = self.get_covered_tiles(bounds).0.into_iter().zip(tiles.0);
                rows.any(|(covered, included)| covered & included != 0)
            })
    }

    /// Returns the tiles of an orthographic view that `bounds` may overlap.
    pub fn get_covered_tiles(&self, bounds: &OrientedBox) -> TileMask {
        let CameraUniform {
            eye,
            right,
            up,
            lens,
            ..
        } = self.camera;
        let half_grid = TILE_GRID_SIZE as f32 / 2.0;
        let [columns, rows] = [right, -up].map(|axis| {
            let axis = axis * half_grid / lens.w;
            let center = (bounds.center - eye).dot(axis) + half_grid;
            // The margin covers rounding errors and the rasteriser's snapping.
            let extent = bounds.get_extent_along(axis) + 0.01;
            let [start, end] = [(center - extent).floor(), (center + extent).ceil()]
                .map(|index| (index as u32).min(TILE_GRID_SIZE as u32));
            ((1_u32 << end) - (1 << start.min(end))) as u16
        });
        TileMask(std::array::from_fn(|row| columns * (rows >> row & 1)))
    }
}

/// Returns the transform of a camera at `eye` that looks along the unit vector `forward`, with any roll.
pub fn look_along(eye: Vec3, forward: Vec3) -> Affine3A {
    let right = forward.any_orthonormal_vector();
    Affine3A::from_cols(
        right.into(),
        right.cross(forward).into(),
        (-forward).into(),
        eye.into(),
    )
}
