//! Workflows: YAML manifests that say what is typed and what must show (docs/workflows.md).
//!
//! [`Manifest::load`] reads and refuses. [`Workflow::run`] drives the engine, while a judge looks
//! at all that the program shows.

mod judge;
mod keys;
mod manifest;
mod outcome;
mod output;
mod phrase;
mod run;
mod snapshot;

pub use keys::Entry;
pub use manifest::{Manifest, Problem, Refusal, SCHEMA, Workflow};
pub use outcome::{Event, Options, Outcome, Verdict};

/// The text with escapes in place of whatever would act on a terminal.
pub fn printable(text: &str) -> String {
    crate::screen::printable(text).into_owned()
}
