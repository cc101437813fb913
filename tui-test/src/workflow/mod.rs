//! YAML manifests: scenarios, which are steps (docs/reference/yaml.md), and workflows, which say what is
//! typed and what must show (docs/reference/workflows.md).
//!
//! [`Manifest::load`] reads and refuses, and [`Test::run`] drives the engine.

mod judge;
mod keys;
mod manifest;
mod outcome;
mod output;
mod phrase;
mod run;
mod screens;
mod snapshot;

pub use crate::report::shell_word;
pub use keys::Entry;
pub use manifest::{
    Form, Manifest, Problem, Refusal, SCHEMA, Scenario, Test, Workflow, WrittenStep,
};
pub use outcome::{Event, Options, Outcome, Verdict};

/// The text with escapes in place of whatever would act on a terminal.
pub fn printable(text: &str) -> String {
    crate::screen::printable(text).into_owned()
}
