//! What a test adds to its trace: descriptions, soft checks, stills and secrets.

use std::fmt::Display;
use std::panic::Location;

use super::{Action, Failure, Terminal};
use crate::driver::View;
use crate::error::ErrorKind;
use crate::step::{Step, quoted};

/// A report names no more failed checks than this. The trace has them all.
const MAX_FAILURES: usize = 50;

impl Action<'_> {
    /// Says what the input is for. The summary page shows this, and the video has it as a caption.
    ///
    /// ```
    /// # let mut term = tui_test::Fixture::new().command(["sh"]).launch().unwrap();
    /// term.submit_line("echo $((6 * 7))").describe("Ask for the answer").until("42");
    /// ```
    pub fn describe(self, description: &str) -> Self {
        self.term.executor().trace().describe(description);
        self
    }
}

impl Terminal {
    /// A soft assertion: if `ok` is false the test goes on, and fails at its end.
    ///
    /// `detail` says what was seen, and goes in the summary page's table either way. Outside a
    /// scenario, the end is when the terminal is dropped.
    ///
    /// ```
    /// # let term = tui_test::Fixture::new().command(["sh"]).launch().unwrap();
    /// let bells = term.screen().bells();
    /// term.check("it starts quietly", bells == 0, format!("{bells} bells"));
    /// ```
    #[track_caller]
    pub fn check(&self, name: &str, ok: bool, detail: impl Display) {
        let (detail, caller) = (detail.to_string(), Location::caller());
        let checked =
            self.executor()
                .logged(format!("check {}", quoted(name)), false, |executor| {
                    executor.trace().check(name, ok, &detail);
                    let mut state = self.run.state();
                    if !ok && state.mismatches.len() < MAX_FAILURES {
                        let colon = if detail.is_empty() { "" } else { ": " };
                        let error = ErrorKind::Forbidden
                            .error(format!("the check {name:?} failed{colon}{detail}"));
                        let failure = Failure::of(&error, caller, View::of(executor), &state.trace);
                        state.mismatches.push(failure);
                    }
                    Ok(())
                });
        self.engine(|_| checked);
    }

    /// Pins the screen under `name` on the summary page, once the program has finished with the
    /// input so far. Nothing is compared: for that, take a [`snapshot`](Self::snapshot).
    #[track_caller]
    pub fn still(&self, name: &str) {
        self.step(&Step::Still(name.into()));
    }

    /// As [`type_text`](Self::type_text), for text that must not be in any report, trace or
    /// snapshot. They show `•` in its place. Waits and [`screen`](Self::screen) still see it.
    ///
    /// If the test could show it before it gets here, as a helper's argument for one, also declare
    /// it with [`Fixture::secret`](crate::Fixture::secret).
    #[track_caller]
    pub fn type_secret(&mut self, text: &str) -> Action<'_> {
        self.act(Step::Secret(text.into()))
    }

    /// Outside a scenario there is no harness to fail the test for its checks.
    pub(super) fn fail_for_checks(&self) {
        let mut state = self.run.state();
        if self.run.site.is_none()
            && !std::thread::panicking()
            && let Some(failure) = Failure::merge(None, std::mem::take(&mut state.mismatches))
        {
            let report = failure.report(&state.trace);
            drop(state);
            panic!("{}", report.trim_end());
        }
    }
}
