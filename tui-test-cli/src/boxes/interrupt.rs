//! Ctrl-C and its kin become a flag, so that the clean-up still runs.

use std::process::{Child, ExitStatus};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, LazyLock};
use std::time::Duration;

use signal_hook::consts::{SIGHUP, SIGINT, SIGQUIT, SIGTERM};

use crate::error::{Context, Error, Result};

/// How often a wait looks at the flag.
pub(super) const TICK: Duration = Duration::from_millis(10);

static SIGNAL: LazyLock<Arc<AtomicUsize>> = LazyLock::new(Arc::default);

pub(crate) fn watch() -> Result<()> {
    for signal in [SIGHUP, SIGINT, SIGQUIT, SIGTERM] {
        signal_hook::flag::register_usize(signal, SIGNAL.clone(), signal as usize)
            .failed_to("handle signals")?;
    }
    Ok(())
}

/// The status to exit with, if we were interrupted.
pub(crate) fn status() -> Option<u8> {
    match SIGNAL.load(Ordering::SeqCst) {
        0 => None,
        signal => Some(128 + signal as u8),
    }
}

pub(super) fn check() -> Result<()> {
    status().map_or(Ok(()), |_| Err(Error::new("interrupted")))
}

/// Waits for `child`, or returns `None` with it still running once `give_up` says so.
pub(super) fn wait(child: &mut Child, give_up: impl Fn() -> bool) -> Result<Option<ExitStatus>> {
    loop {
        let status = child.try_wait().failed_to("wait for the engine")?;
        if status.is_some() || give_up() {
            return Ok(status);
        }
        std::thread::sleep(TICK);
    }
}

/// A child that does not outlive its handle.
pub(super) struct Owned(pub(super) Child);

impl Drop for Owned {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
