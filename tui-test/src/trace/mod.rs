//! The append-only log of what a run did. Its stored form is in docs/reference/trace-format.md.
//!
//! Logging costs a lock and a push: screens are shared, not copied, and nothing is turned into
//! text until the trace is written.

mod encode;
mod file;
mod format;
mod helper;
#[cfg(feature = "graphics")]
mod images;
mod log;
mod mismatch;
mod secret;
mod span;
mod steps;
mod stream;
#[cfg(test)]
mod tests;
mod writer;

use std::panic::Location;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

pub(crate) use file::{PARTIAL, replace_entry};
pub use file::{create_file, write_file};
pub(crate) use format::{Line, Record, ScreenRecord, SnapshotRecord, StepRecord};
pub use helper::HelperGuard;
pub(crate) use helper::{HelperCall, open_helpers};
#[cfg(feature = "graphics")]
pub(crate) use images::{IMAGES, Piece, pieces};
pub(crate) use mismatch::{Mismatch, Sides, near_first_difference};
pub(crate) use secret::Secrets;
pub(crate) use span::Span;
pub(crate) use stream::{EVENTS, Stream};
pub(crate) use writer::TraceWriter;

use crate::screen::Screen;
use log::{Event, Log};

/// A handle on one run's log.
#[derive(Clone)]
pub(crate) struct Trace(Arc<Mutex<Log>>);

impl Trace {
    pub fn new() -> Self {
        Self(Arc::new(Mutex::new(Log::new())))
    }

    fn log(&self) -> MutexGuard<'_, Log> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Keeps `text` out of all that is written or reported, including what is logged already.
    pub fn add_secret(&self, text: &str) {
        let mut log = self.log();
        if let Some(more) = log.secrets.with(text) {
            log.secrets = Arc::new(more);
        }
    }

    pub fn secrets(&self) -> Arc<Secrets> {
        Arc::clone(&self.log().secrets)
    }

    /// Gives the steps from now on this `file:line`, for steps that no Rust code of the user's has written.
    #[cfg(feature = "workflow")]
    pub fn set_origin(&self, origin: String) {
        self.log().origin = Some(origin.into());
    }

    /// Keeps the screen that the failure report shows.
    pub fn failed_on(&self, screen: &Screen) {
        self.log().add(0, Event::Failure(screen.clone()));
    }

    /// Keeps a snapshot that belongs to no step.
    #[cfg(feature = "workflow")]
    pub fn mismatch(&self, mismatch: Mismatch) {
        self.log().add_mismatch(0, None, mismatch);
    }

    /// The time from the trace's start to the end of its latest step.
    pub fn length(&self) -> Duration {
        let log = self.log();
        let end = log.steps.back().map(|it| it.end.unwrap_or(it.at));
        end.map_or(Duration::ZERO, |end| end - log.began)
    }

    /// Where the test made its latest call.
    pub fn last_location(&self) -> Option<&'static Location<'static>> {
        let log = self.log();
        let step = log.steps.back()?;
        Some(step.helpers.first().map_or(step.location, |it| it.location))
    }

    /// The latest steps on one line. A helper stands for its steps, unless it is still `open`.
    pub fn summary(&self, open: &[Arc<HelperCall>]) -> String {
        steps::summary(&self.log(), open)
    }

    /// Every step on a line of its own, under the helpers it ran in.
    pub fn listing(&self) -> String {
        steps::listing(&self.log())
    }
}
