//! The views of a frame, the order of their passes, and what passes record with.

mod context;
mod history;
mod render_view;
mod texture_pool;
mod view;
mod view_volume;

pub use context::{FrameContext, RenderContext, RenderResources, create_depth_attachment};
pub use history::ViewHistory;
pub use render_view::render_view;
pub use texture_pool::TextureDescriptor;
pub use view::{PreparedView, Rect, prepare_views};
pub use view_volume::{
    CAMERA_GROUP, MAX_PLANE_COUNT, OrientedBox, TILE_GRID_SIZE, TileMask, ViewVolume, look_along,
};
