//! Saved games and settings that are never lost, for any engine.
//!
//! ```no_run
//! use camshaft_save::Saves;
//!
//! #[derive(serde::Serialize, serde::Deserialize)]
//! struct Progress {
//!     coins: u64,
//! }
//!
//! let saves = Saves::new("My Game")?.version(2).migration(1, |data| {
//!     data["coins"] = data["gold"].take();
//!     Ok(())
//! });
//! saves.save("quick", &Progress { coins: 7 })?;
//! let progress: Progress = saves.load("quick")?.data;
//! # Ok::<(), camshaft_save::Error>(())
//! ```

mod background;
mod container;
mod data;
mod disk;
mod error;
mod info;
mod location;
mod names;
mod originals;
mod packed;
mod sandbox;
mod saves;
mod settings;
mod text;
mod tool;

pub use background::{PendingSave, take_background_errors, wait_for_saves};
pub use error::{Error, ErrorKind, MigrationError, Result};
pub use info::{Format, Loaded, Metadata, SaveInfo, Slot};
#[doc(hidden)]
pub use names::is_windows_device;
#[doc(hidden)]
pub use packed::Packed;
#[doc(hidden)]
pub use sandbox::{TestIsolation, protect_player_files};
pub use saves::Saves;
pub use serde_json::{Value, json};
pub use settings::{LoadedSettings, SettingsFile};
pub use tool::{pack, show};
