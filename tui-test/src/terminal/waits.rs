//! The terminal's waits.

use std::path::Path;
use std::process::ExitStatus;

use super::Terminal;
use super::driver::Driver;
use crate::condition::{Condition, gone};
use crate::sandbox::Sandbox;
use crate::screen::{Position, Region};

impl Terminal {
    /// Waits until `condition` holds, which it may already. A `&str` is literal text.
    ///
    /// To wait for the effect of an input, prefer [`until`](crate::Action::until).
    #[track_caller]
    pub fn wait_for(&mut self, condition: impl Into<Condition>) {
        let condition = condition.into();
        self.call(format!("wait {condition}"), true, |driver| {
            driver.wait_for(&condition)
        });
    }

    /// Waits until `condition` does not hold on a fully drawn screen.
    #[track_caller]
    pub fn wait_gone(&mut self, condition: impl Into<Condition>) {
        self.wait_for(gone(condition));
    }

    /// Waits for text or a regex, and returns the middle of it. It must be in exactly one place.
    #[track_caller]
    pub fn locate(&mut self, target: impl Into<Condition>) -> Position {
        let target = target.into();
        self.call(format!("locate {target}"), true, |driver| {
            driver.locate(&target)
        })
    }

    /// Waits until the program has read its input, has nothing left to run, and has left the screen
    /// alone for the [settle time](crate::Fixture::settle_time). Masked cells may go on changing.
    ///
    /// A settled screen is not a finished operation: a program that waits for a timer or a server
    /// is idle too. Wait for the result first.
    #[track_caller]
    pub fn settle(&mut self) {
        self.call("settle".into(), true, |driver| {
            driver.settle()?;
            driver.refuse_crash()
        });
    }

    /// [`settle`](Self::settle) for one region. The rest of the screen may go on changing.
    #[track_caller]
    pub fn settle_within(&mut self, region: Region) {
        self.call(format!("settle {region}"), true, |driver| {
            driver.settle_within(&region)?;
            driver.refuse_crash()
        });
    }

    /// Waits until the program has exited and all of its output is on the screen.
    #[track_caller]
    pub fn wait_exit(&mut self) -> ExitStatus {
        self.call("wait for exit".into(), true, Driver::wait_exit)
    }

    /// Waits until a path exists in the sandbox, and whoever was writing it has paused.
    #[track_caller]
    pub fn wait_file(&mut self, path: impl AsRef<Path>) {
        let path = path.as_ref();
        let label = format!("the file `{}`", path.display());
        self.call(format!("wait for {label}"), true, |driver| {
            driver.wait_fact(&label, |sandbox| Ok(sandbox.resolve(path)?.exists()))?;
            driver.rest()
        });
    }

    /// Waits for something that is not on the screen, such as a file's contents or a tmux session.
    /// `label` follows "waited 25s for" in a failure. Nothing signals such a change, so `holds` is
    /// asked at least every 10 ms.
    #[track_caller]
    pub fn wait_sandbox(&mut self, label: &str, mut holds: impl FnMut(&Sandbox) -> bool) {
        self.call(format!("wait for {label}"), true, |driver| {
            driver.wait_fact(label, |sandbox| Ok(holds(sandbox)))
        });
    }

    /// Fails, naming them, if any processes have outlived their parents by more than a second.
    /// A tmux server and [declared daemons](crate::Fixture::daemon) do not count.
    #[track_caller]
    pub fn assert_no_orphans(&mut self) {
        self.call("no orphans".into(), true, Driver::assert_no_orphans);
    }
}
