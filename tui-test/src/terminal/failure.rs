//! The failure report.

use std::fmt::Write;
use std::panic::Location;
use std::sync::Arc;

use crate::driver::View;
use crate::error::Error;
use crate::screen::printable;
use crate::trace::{HelperCall, Trace, open_helpers};

/// What went wrong, and where.
#[derive(Clone)]
pub(crate) struct Failure {
    /// A headline, and any lines of detail.
    pub message: String,
    /// `file:line:column`.
    pub location: Option<String>,
    /// The helpers it happened in, outermost first.
    pub helpers: Vec<Arc<HelperCall>>,
    pub view: Option<View>,
    /// The summary of the steps before it, where later ones may follow.
    pub steps: Option<String>,
}

impl Failure {
    /// A failure on this thread, now.
    pub fn here(message: String, location: Option<&Location<'_>>) -> Self {
        let helpers = open_helpers();
        let location = helpers.first().map(|call| call.location).or(location);
        Self {
            message,
            location: location.map(Location::to_string),
            helpers,
            view: None,
            steps: None,
        }
    }

    pub fn of(error: &Error, location: &Location<'_>, view: View, trace: &Trace) -> Self {
        Self {
            steps: Some(trace.summary(&open_helpers())),
            view: Some(view),
            ..Self::here(error.to_string(), Some(location))
        }
    }

    /// What ended the test, or else the first of its soft failures, naming the others.
    pub fn merge(hard: Option<Self>, soft: Vec<Self>) -> Option<Self> {
        let mut all = hard.into_iter().chain(soft);
        let mut failure = all.next()?;
        for also in all {
            let headline = also.message.lines().next().unwrap_or_default();
            let _ = write!(failure.message, "\nalso: {headline}");
        }
        Some(failure)
    }

    /// Reads like a compiler error. It ends in a newline.
    pub fn report(&self, trace: &Trace) -> String {
        let secrets = trace.secrets();
        let message = secrets.text(&self.message);
        // A message may quote the program, whose escape sequences must not act on the user's terminal.
        let mut lines = message.lines().map(|line| printable(line).into_owned());
        let mut text = lines.next().unwrap_or_default() + "\n";
        if let Some(location) = &self.location {
            let _ = writeln!(text, "  --> {location}");
        }
        if !self.helpers.is_empty() {
            let labels: Vec<&str> = self.helpers.iter().map(|call| &*call.label).collect();
            let _ = writeln!(text, "in: {}", secrets.text(&labels.join(" > ")));
        }
        for line in lines.chain(
            self.view
                .as_ref()
                .map(|view| view.without(&secrets).framed()),
        ) {
            let _ = writeln!(text, "{line}");
        }
        let steps = self
            .steps
            .as_ref()
            .map_or_else(|| trace.summary(&self.helpers), |steps| secrets.text(steps));
        if !steps.is_empty() {
            let _ = writeln!(text, "steps: {steps}");
        }
        text
    }
}
