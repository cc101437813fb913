//! What a search has found.

use std::fmt;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use super::Explore;
use super::moves::Move;
use super::trial::{Ending, Trial, first_wait};
use crate::condition::{exited, gone};
use crate::driver::View;
use crate::error::Result;
use crate::report::{Fault, Plan, Recorder, chosen_root};
use crate::screen::printable;
use crate::step::Step;
use crate::terminal::Run;
use crate::trace::Trace;

/// What sort of failure it is.
#[derive(Clone, Copy, Debug, PartialEq)]
#[allow(missing_docs)]
pub enum Kind {
    Crash,
    Hang,
    Never,
    Invariant,
}

/// One run's failure.
#[derive(Clone)]
pub(super) struct Failure {
    pub kind: Kind,
    /// The same for every run that has the same bug.
    pub signature: String,
    pub message: String,
    pub view: View,
    pub trace: Trace,
}

/// A failure, and the fewest steps that are known to bring it about.
#[derive(Clone)]
pub struct Finding {
    pub(super) failure: Failure,
    pub(super) moves: Vec<Move>,
    /// The program draws a first screen.
    pub(super) draws: bool,
    /// Of the screen before the last move.
    pub(super) context: Option<u64>,
    /// How many steps first led to it.
    pub found_in: usize,
    /// In how many fresh sandboxes the steps have failed, and in how many they were played.
    pub rate: (usize, usize),
    /// Shrinking has run to its end.
    pub is_shrunk: bool,
}

impl Finding {
    /// What sort of failure it is.
    pub fn kind(&self) -> Kind {
        self.failure.kind
    }

    /// A headline and any lines of detail, fit for a terminal.
    pub fn message(&self) -> String {
        Vec::from_iter(self.failure.message.lines().map(printable)).join("\n")
    }

    /// The last screen, in a frame.
    pub fn screen(&self) -> String {
        self.failure.view.framed()
    }

    /// The steps to it, in words.
    pub fn labels(&self) -> Vec<String> {
        self.moves.iter().map(Move::label).collect()
    }

    /// The steps of a test that fails in the same way. One of them is a check, as a manifest needs.
    pub fn test(&self) -> Vec<Step> {
        // A crash's own report would meet the wait, and so count as expected.
        let first = match self.draws && !self.moves.is_empty() {
            true => first_wait(),
            false => Step::Assert(gone(exited())),
        };
        let steps = self.moves.iter().flat_map(Move::steps);
        [first].into_iter().chain(steps).collect()
    }

    /// Such as "3 steps, shrunk from 80; recurred in 5 of 5 fresh sandboxes".
    pub fn summary(&self) -> String {
        let (count, (failed, runs)) = (self.moves.len(), self.rate);
        let noun = if count == 1 { "step" } else { "steps" };
        let how = if self.is_shrunk { "" } else { "partly " };
        let rate = match runs {
            0 => "not confirmed".into(),
            _ => format!("recurred in {failed} of {runs} fresh sandboxes"),
        };
        format!("{count} {noun}, {how}shrunk from {}; {rate}", self.found_in)
    }

    /// Writes its trace and page under `target/tui-test`, and gives their folder.
    ///
    /// # Errors
    ///
    /// If they cannot be written.
    pub fn write_page(&self, name: &str, rerun: &str) -> Result<PathBuf> {
        let plan = Plan {
            root: chosen_root().unwrap_or_else(|| "target/tui-test".into()),
            folder: Path::new("explore").join(name),
            name: name.into(),
            suite: "explore".into(),
            record: false,
            prune: true,
            rerun: rerun.into(),
        };
        let mut recorder = Recorder::start(plan, &self.failure.trace)?;
        recorder.attach("report.txt", format!("{self}\n{}\n", self.screen()));
        let steps = (1..).zip(self.labels());
        let steps = String::from_iter(steps.map(|(number, it)| format!("\n{number:4}. {it}")));
        let fault = Fault {
            message: &format!("{}\n{}{steps}", self.failure.message, self.summary()),
            location: None,
            base: Path::new(""),
            screen: Some(&self.failure.view.screen),
        };
        recorder.finish(Some(fault)).map(Option::unwrap_or_default)
    }

    /// Fails the calling test. A scenario plays the steps once more, so that they are on its page.
    #[track_caller]
    pub(super) fn fail(&self, plan: &Explore, report: String) -> ! {
        let Some(run) = Run::current() else {
            panic!("{report}\n{}", self.screen());
        };
        let mut trial = Trial::launch(plan, Arc::clone(&run));
        if let Ok(trial) = &mut trial {
            let play = |it: &Move| match trial.play(it, false) {
                Err(Ending::Quit) => Ok(()),
                other => other.map(drop),
            };
            let _ = self.moves.iter().try_for_each(play);
            let _ = trial.end();
        }
        run.state().view = Some(self.failure.view.clone());
        panic!("{report}")
    }
}

/// The message, and the steps as Rust.
impl fmt::Display for Finding {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{}\n{}", self.message(), self.summary())?;
        (self.moves.iter()).try_for_each(|it| write!(f, "\n    {}", it.source()))
    }
}
