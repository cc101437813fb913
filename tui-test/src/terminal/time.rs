//! The terminal's methods for a virtual clock.

use std::time::{Duration, SystemTime};

use super::{Action, Terminal};
use crate::step::Step;

/// These need a [virtual clock](crate::Fixture::clock), which all terminals of a sandbox share.
impl Terminal {
    /// Lets `time` pass. Each timer fires in order, at its own moment, and the program finishes
    /// with it before the next.
    ///
    /// A wait moves time too. To check that something has happened *by now*, use
    /// [`assert`](Self::assert).
    ///
    /// ```
    /// # #[cfg(all(target_os = "linux", target_arch = "x86_64"))] {
    /// # use {std::time::Duration, tui_test::*};
    /// # let mut term = Fixture::new().command(["sh", "-c", "sleep 60; echo Locked; read x"]).clock("2031-03-04").launch().unwrap();
    /// term.advance(Duration::from_secs(59));
    /// term.assert(gone("Locked"));
    /// term.advance(Duration::from_secs(1));
    /// term.assert("Locked");
    /// # }
    /// ```
    #[track_caller]
    pub fn advance(&mut self, time: Duration) -> Action<'_> {
        self.act(Step::Advance(time))
    }

    /// Moves the clock by `time` at once, as when a laptop wakes. Each timer that is then due fires
    /// once.
    ///
    /// ```
    /// # #[cfg(all(target_os = "linux", target_arch = "x86_64"))] {
    /// # use {std::time::Duration, tui_test::*};
    /// # let mut term = Fixture::new().command(["sh", "-c", "while sleep 1; do date +%F; done"]).clock("2031-03-04").launch().unwrap();
    /// term.jump(Duration::from_secs(48 * 3600)).until("2031-03-06");
    /// # }
    /// ```
    #[track_caller]
    pub fn jump(&mut self, time: Duration) -> Action<'_> {
        self.act(Step::Jump(time))
    }

    /// The time that the program would read now.
    ///
    /// ```
    /// # #[cfg(all(target_os = "linux", target_arch = "x86_64"))] {
    /// # use {std::time::Duration, tui_test::*};
    /// # let mut term = Fixture::new().command(["sh", "-c", "sleep 2; echo Saved; read x"]).clock("2031-03-04").launch().unwrap();
    /// let start = term.now();
    /// term.wait_for("Saved");
    /// assert_eq!(term.now(), start + Duration::from_secs(2));
    /// # }
    /// ```
    #[track_caller]
    pub fn now(&self) -> SystemTime {
        SystemTime::UNIX_EPOCH + self.engine(|it| it.now())
    }
}
