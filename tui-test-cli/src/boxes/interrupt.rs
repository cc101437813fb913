//! Ctrl-C and similar signals become a flag, so that the clean-up still runs.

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
    let hangup = (!ignores_hangups()).then_some(SIGHUP);
    for signal in [SIGINT, SIGQUIT, SIGTERM].into_iter().chain(hangup) {
        signal_hook::flag::register_usize(signal, SIGNAL.clone(), signal as usize)
            .failed_to("handle signals")?;
    }
    Ok(())
}

/// True under `nohup`, which a handler would undo. Only Linux tells us without `unsafe`.
fn ignores_hangups() -> bool {
    let status = std::fs::read_to_string("/proc/self/status").unwrap_or_default();
    let mask = status.lines().find_map(|line| line.strip_prefix("SigIgn:"));
    mask.and_then(|mask| u128::from_str_radix(mask.trim(), 16).ok())
        .is_some_and(|mask| mask & (1 << (SIGHUP - 1)) != 0)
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
pub(super) struct ChildGuard(pub(super) Child);

impl Drop for ChildGuard {
    fn drop(&mut self) {
        let _ = self.0.kill();
        let _ = self.0.wait();
    }
}
