//! From a trace to what a person looks at: a page, a cast, pictures and a video.
//!
//! All of it is made from the files of a run's folder, so `tui-test show` can make it again.

mod build;
mod cast;
mod events;
#[cfg(feature = "render")]
mod ffmpeg;
mod folder;
#[cfg(feature = "graphics")]
mod images;
mod index;
mod media;
mod page;
#[cfg(feature = "render")]
pub(crate) mod picture;
mod recorder;
mod run;
#[cfg(feature = "render")]
mod stored;
#[cfg(test)]
mod tests;
mod timeline;
#[cfg(feature = "render")]
mod video;

pub(crate) use recorder::{Fault, Plan, Recorder, chosen_root};
#[cfg(feature = "render")]
pub use stored::StoredRun;
