//! From a trace to what a person looks at: a page, a cast, pictures and a video.
//!
//! All of it is made from the files of a run's folder, so `tui-test show` can make it again.

mod build;
mod cast;
mod events;
#[cfg(feature = "render")]
mod ffmpeg;
mod files;
mod folder;
#[cfg(feature = "graphics")]
mod images;
mod index;
mod link;
mod media;
mod mismatch;
mod page;
#[cfg(feature = "render")]
pub(crate) mod picture;
mod recorder;
mod run;
mod shell;
#[cfg(feature = "render")]
mod stored;
#[cfg(test)]
mod tests;
mod timeline;
#[cfg(feature = "render")]
mod video;

pub(crate) use recorder::{Fault, Plan, Recorder, chosen_root};
pub use shell::shell_word;
#[cfg(feature = "render")]
pub use stored::StoredRun;
