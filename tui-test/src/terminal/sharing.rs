//! Second handles on a running program, for a pause.

use std::sync::Arc;
use std::{env, thread};

use super::session::{Session, Shared};
use super::{Run, Terminal};
use crate::error::Result;

/// Whether a scenario that fails is to wait as a drive.
fn pauses_on_failure() -> bool {
    env::var_os("TUI_TEST_PAUSE").is_some_and(|it| it == "1" || it == "failure")
}

impl Terminal {
    /// Another handle on a program. What goes wrong is for the first handle to report.
    pub(crate) fn onto(run: &Arc<Run>, shared: Arc<Shared>) -> Result<Self> {
        let sandbox = shared.lock().sandbox.clone();
        Ok(Self {
            session: Session::around(shared)?,
            sandbox,
            run: Arc::clone(run),
            failed: true.into(),
        })
    }

    pub(crate) fn twin(&self) -> Result<Self> {
        Self::onto(&self.run, Arc::clone(&self.session.shared))
    }

    /// Makes dropping it quiet, for a caller that reports failures by itself.
    pub(crate) fn without_verdict(self) -> Self {
        self.failed
            .store(true, std::sync::atomic::Ordering::Relaxed);
        self
    }

    pub(super) fn become_active(&self) {
        let mut state = self.run.state();
        state.active = Arc::downgrade(&self.session.shared);
        let kept = state.kept.take();
        drop((state, kept));
    }

    /// The verdict comes after the scenario's terminals are dropped, so the last one to be used
    /// stays open until then, or until the scenario uses another.
    pub(super) fn keep_for_pause(&self) {
        if (self.run.site.is_some() || self.run.is_current()) && pauses_on_failure() {
            let mut state = self.run.state();
            let is_active = state.active.as_ptr() == Arc::as_ptr(&self.session.shared);
            if is_active || (thread::panicking() && state.kept.is_none()) {
                state.kept = Some(Arc::clone(&self.session.shared));
            }
        }
    }
}
