//! End-to-end tests for terminal programs.

mod condition;
mod emulator;
mod error;
mod input;
mod screen;

pub use condition::{
    Condition, all, any, changes, cursor_at, exited, gone, predicate, regex, text, title,
};
pub use error::Error;
pub use input::{IntoKey, Key, Mouse, Point};
pub use screen::Region;
pub use screen::{Cell, Color, Modes, Position, Screen, Style};
