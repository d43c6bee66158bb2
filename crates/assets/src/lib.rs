//! Asset handles, background loading, hot reload and the plain data types of Camshaft.

mod change_log;
mod clip;
mod error;
mod folder;
mod group;
mod handle;
mod image;
mod listing;
mod material;
mod mesh;
mod model;
mod origin;
mod path;
mod pending_upload;
mod reference;
mod shader;
mod shape;
mod source;
mod store;
mod tracked;
mod watcher;

#[doc(hidden)]
pub use change_log::epoch;
pub use clip::{Channel, Clip, Interpolation, Property};
#[doc(hidden)]
pub use error::panic_message;
pub use error::{AssetError, DataError, LoadResult};
pub use folder::MAX_FILE_SIZE;
pub use group::LoadGroup;
#[doc(hidden)]
pub use handle::AnyHandle;
pub use handle::{AssetId, Handle, LoadState, WeakHandle};
pub use image::{Image, PixelFormat};
pub use material::{AlphaMode, Filter, Material, Sampler, Texture, Wrap};
pub use mesh::{Mesh, MorphTarget, Topology};
pub use model::{Model, Node, Part, Skin};
#[doc(hidden)]
pub use pending_upload::PendingUpload;
pub use shader::{Shader, ShaderParams, ShaderValue};
pub use shape::Shape;
pub use source::Source;
#[doc(hidden)]
pub use store::workers::spawn_background_job;
pub use store::{AssetSettings, Assets};
#[doc(hidden)]
pub use tracked::Tracked;
