//! The terminal's waits.

use std::path::Path;
use std::process::ExitStatus;
use std::time::Duration;

use super::Terminal;
use crate::condition::{Condition, Short, any, gone};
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

    /// Waits for any one of several. Gives the index of the first that holds.
    ///
    /// ```
    /// # use {std::time::Duration, tui_test::*};
    /// # let mut term = Fixture::new().command(["sh", "-c", r#"echo Welcome; read x"#]).launch().unwrap();
    /// if term.wait_any(["Inbox", "Welcome"]) == 1 {
    ///     term.press("enter");
    /// }
    /// ```
    #[track_caller]
    pub fn wait_any(
        &mut self,
        conditions: impl IntoIterator<Item = impl Into<Condition>>,
    ) -> usize {
        self.which(&Step::Wait(any(conditions)))
    }

    #[track_caller]
    pub(super) fn which(&mut self, wait: &Step) -> usize {
        match self.step(wait) {
            Outcome::Met(part) => part,
            other => unreachable!("{other:?} is no part of a condition"),
        }
    }

    /// Lets the screen [settle](Self::settle), for 2 seconds at most, and fails at once unless
    /// `condition` then holds. Unlike a wait, it does not pass on what is only so later.
    ///
    /// ```
    /// # use {std::time::Duration, tui_test::*};
    /// # let mut term = Fixture::new().command(["sh", "-c", r#"echo Saved"#]).launch().unwrap();
    /// term.assert(gone("Error"));
    /// ```
    #[track_caller]
    pub fn assert(&mut self, condition: impl Into<Condition>) {
        self.step(&Step::Assert(condition.into()));
    }

    /// Fails unless `condition` holds now, and on every whole screen for this long. Text that must
    /// be [`gone`] is caught even if it is erased at once.
    ///
    /// On a [virtual clock](crate::Fixture::clock) the time is exact. Otherwise it is real, so leave a
    /// margin for a loaded machine if the program ends it by a timer.
    ///
    /// ```
    /// # use {std::time::Duration, tui_test::*};
    /// # let mut term = Fixture::new().command(["sh", "-c", r#"read x; echo Archived; read x"#]).launch().unwrap();
    /// term.press("enter").until("Archived");
    /// term.holds_for("Archived", Duration::from_millis(100));
    /// ```
    #[track_caller]
    pub fn holds_for(&mut self, condition: impl Into<Condition>, time: Duration) {
        self.step(&Step::HoldsFor {
            condition: condition.into(),
            time,
        });
    }

    /// Runs `steps` with another timeout for each of their waits.
    ///
    /// ```
    /// # use {std::time::Duration, tui_test::*};
    /// # let mut term = Fixture::new().command(["sh", "-c", r#"echo Archived; read x; clear"#]).launch().unwrap();
    /// # term.press("enter");
    /// term.with_timeout(Duration::from_secs(3), |term| term.wait_gone("Archived"));
    /// ```
    pub fn with_timeout<T>(&mut self, timeout: Duration, steps: impl FnOnce(&mut Self) -> T) -> T {
        let usual = self.set_timeout(timeout);
        let value = steps(self);
        self.set_timeout(usual);
        value
    }

    /// Waits for the exit, and fails unless the program has left the terminal as it found it: its
    /// termios, the alternate screen, the cursor, the mouse, paste, focus and keyboard modes, the
    /// margins and the pen. It names each that differs. After Ctrl-Z it does not wait for an exit.
    ///
    /// ```
    /// # use {std::time::Duration, tui_test::*};
    /// # let mut term = Fixture::new().command(["sh", "-c", r#"read x"#]).launch().unwrap();
    /// term.press("enter");
    /// term.assert_restored();
    /// ```
    #[track_caller]
    pub fn assert_restored(&mut self) {
        self.step(&Step::Restored);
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
    ///
    /// ```
    /// # use {std::time::Duration, tui_test::*};
    /// # let mut term = Fixture::new().command(["sh", "-c", r#"echo 12:00; echo mail"#]).launch().unwrap();
    /// term.settle_within(Region::rows(1..));
    /// ```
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

    /// Waits until the [captured](crate::Fixture::capture_stdout) standard output holds this text.
    #[track_caller]
    pub fn wait_stdout(&mut self, text: &str) {
        self.step(&Step::Stdout(Short(text.to_owned().into())));
    }

    /// Waits for something that is not on the screen, such as a file's contents or a tmux session.
    /// `label` follows "waited 25s for" in a failure. Nothing signals such a change, so `holds` is
    /// asked at least every 10 ms.
    ///
    /// ```
    /// # use {std::time::Duration, tui_test::*};
    /// # let mut term = Fixture::new().command(["sh", "-c", r#"echo done > log"#]).launch().unwrap();
    /// term.wait_file("log");
    /// term.wait_sandbox("the log to end", |it| it.read("log").contains("done"));
    /// ```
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
