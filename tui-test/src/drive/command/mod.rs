//! The half of play-testing that the `tui-test` command calls.

mod attach;
mod client;
mod console;
mod decode;
mod host;
mod record;
mod setup;
mod write;

pub use attach::attach;
pub use client::{Drive, list};
pub use host::{host, start};
pub use record::{Recorded, Recorder};
pub use setup::Setup;
pub use write::Output;

pub use super::directory::check_name;
pub use super::helpers::duration;
pub use super::pointer::Pointer;
pub use super::script::{Check, Step};
pub use super::server::LIFETIME;
pub use super::wire::Refusal;

/// The text with escapes in place of whatever would act on a terminal.
pub fn printable(text: &str) -> String {
    crate::screen::printable(text).into_owned()
}
