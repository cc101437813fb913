//! Stands in for this module on Windows, where no scenario runs and so none can pause.

pub mod helpers;

use std::any::Any;
use std::sync::Arc;

use crate::error::{Context, OrPanic};
use crate::system::unsupported;
use crate::terminal::{Run, Terminal};

impl Terminal {
    /// On Unix, stops the test here for `tui-test drive`.
    #[track_caller]
    pub fn pause(&mut self) {
        pause(());
    }
}

/// On Unix, stops a scenario here for `tui-test drive`.
#[track_caller]
pub fn pause<A: Any>(_: A) -> A {
    unsupported().failed_to(|| "pause").or_panic()
}

pub(crate) fn pause_at_failure(_: &Arc<Run>, _: &str, _: Option<&str>) {}
