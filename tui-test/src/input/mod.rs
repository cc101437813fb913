//! Keys, mouse actions, pastes and focus changes, and the bytes a terminal sends for them.

mod key;
mod kitty;
mod mouse;
mod names;
mod paste;
mod signal;
mod xterm;

#[cfg(test)]
mod tests;

pub(crate) use key::Motion;
pub use key::{IntoKey, Key};
pub(crate) use mouse::HeldButton;
pub use mouse::{Button, Gesture, GestureKind, Mouse, Place, Point};
pub(crate) use names::misspelt_key;
pub use names::{parse_keys, spell_keys};
pub(crate) use paste::{encode_focus, encode_paste};
pub use signal::Signal;
pub(crate) use signal::SignalName;
