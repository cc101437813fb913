//! Collects supervisors that have done their work, without making the test wait for their exit.

use std::process::{self, Child};
use std::sync::{Mutex, PoisonError};
use std::thread::{self, JoinHandle};

/// Each with the process that started it, since a forked child has the list but not the threads.
static WAITING: Mutex<Vec<(u32, JoinHandle<()>)>> = Mutex::new(Vec::new());

pub(super) fn reap_later(mut supervisor: Child) {
    let thread = thread::Builder::new().spawn(move || _ = supervisor.wait());
    let mut waiting = WAITING.lock().unwrap_or_else(PoisonError::into_inner);
    waiting.retain(|(_, thread)| !thread.is_finished());
    waiting.extend(thread.map(|thread| (process::id(), thread)));
}

/// Runs as the process exits, so that none is left to an init that may not reap.
pub(in crate::process) fn reap_all() {
    if let Ok(mut waiting) = WAITING.try_lock() {
        for (_, thread) in waiting.extract_if(.., |(owner, _)| *owner == process::id()) {
            let _ = thread.join();
        }
    }
}
