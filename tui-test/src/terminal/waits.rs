//! The terminal's waits.

use std::path::Path;
use std::process::ExitStatus;

use super::Terminal;
use crate::condition::{Condition, gone};
use crate::sandbox::Sandbox;
use crate::screen::{Position, Region};
use crate::step::{Outcome, Step};

impl Terminal {
    /// Waits until `condition` holds, which it may already. A `&str` is literal text.
    ///
    /// To wait for the effect of an input, prefer [`until`](crate::Action::until).
    #[track_caller]
    pub fn wait_for(&mut self, condition: impl Into<Condition>) {
        self.step(&Step::Wait(condition.into()));
    }

    /// Waits until `condition` does not hold on a fully drawn screen.
    #[track_caller]
    pub fn wait_gone(&mut self, condition: impl Into<Condition>) {
        self.wait_for(gone(condition));
    }

    /// Waits for text or a regex, and returns the middle of it. It must be in exactly one place.
    #[track_caller]
    pub fn locate(&mut self, target: impl Into<Condition>) -> Position {
        match self.step(&Step::Locate(target.into())) {
            Outcome::Place(place) => place,
            other => unreachable!("{other:?} is no place"),
        }
    }

    /// Waits until the program has read its input, has nothing left to run, has no timer about to
    /// fire, and has left the screen alone. Masked cells may go on changing.
    ///
    /// A program that waits for a server, or for more than a second, has settled too. Wait for the
    /// result first, or set a [settle time](crate::Fixture::settle_time).
    #[track_caller]
    pub fn settle(&mut self) {
        self.step(&Step::Settle);
    }

    /// [`settle`](Self::settle) for one region. The rest of the screen may go on changing.
    #[track_caller]
    pub fn settle_within(&mut self, region: Region) {
        self.step(&Step::SettleWithin(region));
    }

    /// Waits until the program has exited and all of its output is on the screen.
    #[track_caller]
    pub fn wait_exit(&mut self) -> ExitStatus {
        match self.step(&Step::WaitExit) {
            Outcome::Exit(status) => status,
            other => unreachable!("{other:?} is no status"),
        }
    }

    /// Waits until a path exists in the sandbox, and whoever was writing it has paused.
    #[track_caller]
    pub fn wait_file(&mut self, path: impl AsRef<Path>) {
        self.step(&Step::WaitFile(path.as_ref().into()));
    }

    /// Waits for something that is not on the screen, such as a file's contents or a tmux session.
    /// `label` follows "waited 25s for" in a failure. Nothing signals such a change, so `holds` is
    /// asked at least every 10 ms.
    #[track_caller]
    pub fn wait_sandbox(&mut self, label: &str, holds: impl FnMut(&Sandbox) -> bool) {
        let waited = self.executor().wait_sandbox(label, holds);
        self.engine(|_| waited);
    }

    /// Fails, naming them, if any processes have outlived their parents by more than a second.
    /// A tmux server and [declared daemons](crate::Fixture::daemon) do not count.
    #[track_caller]
    pub fn assert_no_orphans(&mut self) {
        self.step(&Step::NoOrphans);
    }
}
