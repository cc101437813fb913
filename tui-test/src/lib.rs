//! End-to-end tests for terminal programs.

mod condition;
mod emulator;
mod error;
mod input;
mod screen;

pub use error::Error;
pub use input::{IntoKey, Key, Mouse, Point};
pub use screen::{Cell, Color, Modes, Position, Screen, Style};
