//! The failure report.

use std::fmt::Write;
use std::panic::Location;
use std::sync::Arc;

use super::driver::Driver;
use crate::error::Error;
use crate::screen::render::framed;
use crate::screen::{Screen, printable};
use crate::trace::{HelperCall, Trace, open_helpers};

/// A terminal at one moment.
#[derive(Clone)]
pub(crate) struct View {
    pub screen: Screen,
    /// For the failure snapshot.
    pub masked: Screen,
    program_state: String,
    unknown_sequences: Vec<String>,
}

impl View {
    pub fn of(driver: &Driver) -> Self {
        Self {
            screen: driver.screen().clone(),
            masked: driver.masked(),
            program_state: driver.program_state(),
            unknown_sequences: driver.unknown_sequences(),
        }
    }

    pub fn framed(&self) -> String {
        let (screen, cursor) = (&self.screen, self.screen.cursor());
        let size = format!("{}x{}", screen.cols(), screen.rows());
        let heading = format!(
            "{size}, cursor {}:{}, {}",
            cursor.row, cursor.col, self.program_state
        );
        let mut text = framed(screen, &heading).trim_end().to_owned();
        if !self.unknown_sequences.is_empty() {
            let _ = write!(
                text,
                "\nnot implemented by tui-test: {}",
                self.unknown_sequences.join(", ")
            );
        }
        text
    }
}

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

    /// Reads like a compiler error. It ends in a newline.
    pub fn report(&self, trace: &Trace) -> String {
        // A message may quote the program, whose escape sequences must not act on the user's terminal.
        let mut lines = self
            .message
            .lines()
            .map(|line| printable(line).into_owned());
        let mut text = lines.next().unwrap_or_default() + "\n";
        if let Some(location) = &self.location {
            let _ = writeln!(text, "  --> {location}");
        }
        if !self.helpers.is_empty() {
            let labels: Vec<&str> = self.helpers.iter().map(|call| &*call.label).collect();
            let _ = writeln!(text, "in: {}", labels.join(" > "));
        }
        for line in lines.chain(self.view.as_ref().map(View::framed)) {
            let _ = writeln!(text, "{line}");
        }
        let steps = self
            .steps
            .clone()
            .unwrap_or_else(|| trace.summary(&self.helpers));
        if !steps.is_empty() {
            let _ = writeln!(text, "steps: {steps}");
        }
        text
    }
}
