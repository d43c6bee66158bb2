//! 2D shapes, text and sprites on the GPU for Camshaft.
//!
//! A [`Canvas`] records on the game thread into a [`Drawing`]: one ordered stream of quads, whatever
//! was drawn. A [`Painter`] replays that on the render thread.

/// Logs a limit that was met, without repeating it every frame.
macro_rules! warn_once {
    ($($message:tt)*) => {{
        static ONCE: std::sync::Once = std::sync::Once::new();
        ONCE.call_once(|| log::warn!($($message)*))
    }};
}

mod brush;
mod camera;
mod canvas;
mod drawing;
mod figure;
mod glyph_page;
mod painter;
mod path;
mod pile;
mod raster;
mod rect;
mod sprite;
mod stroke;
#[cfg(feature = "text")]
mod text;
#[cfg(feature = "widgets")]
mod widgets;

pub use brush::Brush;
pub use camera::Camera2d;
pub use canvas::{Canvas, Layer};
#[doc(hidden)]
pub use drawing::Drawing;
pub use figure::Figure;
#[doc(hidden)]
pub use painter::{ImageTexture, Images, Painter, address_mode};
pub use path::{FillRule, Path};
pub use rect::Rect;
pub use sprite::{Flipbook, Sprite};
pub use stroke::{Cap, Join, Stroke};
#[cfg(feature = "text")]
pub use text::{Align, Font, FontError, TextStyle};
#[cfg(feature = "widgets")]
#[doc(hidden)]
pub use widgets::WidgetBackend;
