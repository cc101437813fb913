//! Keys, mouse actions, pastes and focus changes, and the bytes a terminal sends for them.

mod key;
mod kitty;
mod mouse;
mod names;
mod paste;
mod xterm;

#[cfg(test)]
mod tests;

pub use key::{IntoKey, Key};
pub(crate) use mouse::HeldButton;
pub use mouse::{Mouse, Point};
pub(crate) use names::parse_keys;
pub(crate) use paste::{encode_focus, encode_paste};
