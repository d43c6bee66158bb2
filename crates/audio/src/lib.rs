//! Music, effects and spatial sound for Camshaft.
//!
//! [`Audio`] lives on the game thread and decides once a frame what is heard and how loudly. The
//! mixer, on the device's thread, follows those figures smoothly and never waits or allocates.

mod audio;
mod bus;
mod emitter;
mod mixer;
mod occlusion;
mod output;
mod reverb_zone;
mod sound;
mod spatial;
mod voice;

pub use audio::{Audio, AudioSettings};
pub use bus::{Bus, BusControl};
pub use emitter::SoundEmitter;
pub use occlusion::{OcclusionRay, OcclusionSettings};
pub use reverb_zone::{ReverbZone, ZoneShape};
pub use sound::{SOUND_EXTENSIONS, Sound, register};
pub use spatial::{Falloff, Reach, SPEED_OF_SOUND};
pub use voice::{Voice, VoiceId};

/// The frames a second that are mixed. The system converts them for the device.
pub const MIX_RATE: u32 = 48_000;

camshaft_scene::single_bundles!(ReverbZone, SoundEmitter);
