//! Keyboard, mouse and gamepad state with rebindable actions.
//!
//! The crate knows no window library. Give an [`Input`] each frame's [`Event`]s, then ask it questions.
//!
//! ```
//! use camshaft_input::{Event, GamepadButton, Input, Key};
//!
//! let mut input = Input::default();
//! input.bindings.bind("jump", Key::Space).bind("jump", GamepadButton::South);
//!
//! input.begin_frame([Event::press(Key::Space)]);
//! assert!(input.pressed("jump"));
//! input.begin_frame([]);
//! assert!(input.down("jump") && !input.pressed("jump"));
//! ```

#![forbid(unsafe_code)]

mod bindings;
mod button;
mod control;
mod event;
mod gamepad;
#[cfg(feature = "gamepads")]
mod gamepad_reader;
mod input;
mod switch;

pub use bindings::{AxisBinding, Bindings};
pub use button::{Button, GamepadButton, Key, MouseButton, Stick, UnknownButton};
pub use control::{Axis, Control};
pub use event::{Event, GamepadId};
#[cfg(feature = "gamepads")]
pub use gamepad_reader::GamepadReader;
pub use input::{Gamepad, Input};
