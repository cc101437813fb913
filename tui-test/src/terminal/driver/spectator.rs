//! Lets another thread see the frames, and end a wait, while a call holds the driver.

use std::sync::Arc;
use std::time::Duration;

use super::Driver;
use crate::error::Result;

/// How long a wait sleeps before it asks its spectator again.
const ASK_EVERY: Duration = Duration::from_millis(50);

pub(crate) trait Spectator: Send + Sync {
    /// The driver has a new frame, or the program has exited.
    fn see(&self, driver: &Driver);

    /// An error ends the call in progress, and no later one.
    fn may_go_on(&self) -> Result<()>;
}

impl Driver {
    pub fn set_spectator(&mut self, spectator: Option<Arc<dyn Spectator>>) {
        self.spectator = spectator;
        self.show_spectator();
    }

    pub fn exit_status(&self) -> Option<std::process::ExitStatus> {
        self.exit
    }

    /// The terminal that the program itself reads.
    pub fn program_line(&self) -> &crate::process::Line {
        self.line()
    }

    /// Makes the driver usable again after a `never` hit, for a look at what went wrong.
    pub fn forgive(&mut self) {
        if self.broken.take().is_some() {
            self.launch.never.clear();
        }
    }

    pub(super) fn show_spectator(&self) {
        if let Some(spectator) = &self.spectator {
            spectator.see(self);
        }
    }

    /// How much of `left` a wait may sleep in one go.
    pub(super) fn ask_spectator(&self, left: Duration) -> Result<Duration> {
        match &self.spectator {
            Some(spectator) => spectator.may_go_on().map(|()| left.min(ASK_EVERY)),
            None => Ok(left),
        }
    }
}
