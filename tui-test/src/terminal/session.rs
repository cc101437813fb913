//! Keeps a driver reading while the test is busy elsewhere.
//!
//! A call on the terminal reads the program's output on the caller's own thread, which is what
//! makes a round trip fast. Between calls a second thread takes over, or the program would block
//! on a full terminal, or on a query, while the test waits for it by other means.

use std::io::{self, PipeWriter};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::sync::atomic::{AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::driver::Driver;
use crate::error::{Context, Result};
use crate::process::wait_readable;

/// The second thread stays away for this long after a call, so that back-to-back calls see every frame.
const HANDOVER: Duration = Duration::from_millis(10);

pub(crate) struct Shared {
    driver: Mutex<Driver>,
    calls: AtomicU64,
}

impl Shared {
    pub fn lock(&self) -> MutexGuard<'_, Driver> {
        self.calls.fetch_add(1, Ordering::Relaxed);
        self.driver.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn try_lock(&self) -> Option<MutexGuard<'_, Driver>> {
        match self.driver.try_lock() {
            Ok(driver) => Some(driver),
            Err(TryLockError::Poisoned(driver)) => Some(driver.into_inner()),
            Err(TryLockError::WouldBlock) => None,
        }
    }

    fn read_between_calls(&self, pty: &OwnedFd, stop: BorrowedFd<'_>) {
        while !wait_readable(&[stop], Some(HANDOVER))[0] {
            let calls = self.calls.load(Ordering::Relaxed);
            if wait_readable(&[stop], Some(HANDOVER))[0] {
                return;
            }
            let no_call_since = || self.calls.load(Ordering::Relaxed) == calls;
            while no_call_since() {
                match self
                    .try_lock()
                    .map(|mut it| (it.advance(Duration::ZERO), it.check()))
                {
                    Some((true, _)) => {}
                    Some((false, Ok(()))) if !wait_readable(&[stop, pty.as_fd()], None)[0] => {}
                    _ => break,
                }
            }
        }
    }
}

pub(crate) struct Session {
    pub shared: Arc<Shared>,
    /// A byte on the pipe stops the thread.
    reader: Option<(PipeWriter, JoinHandle<()>)>,
}

impl Session {
    pub fn new(driver: Driver) -> Result<Self> {
        Self::around(Arc::new(Shared {
            driver: Mutex::new(driver),
            calls: AtomicU64::new(0),
        }))
    }

    pub fn around(shared: Arc<Shared>) -> Result<Self> {
        let what = || "start the terminal's reader";
        let pty = shared.lock().pty().as_fd().try_clone_to_owned();
        let pty = pty.failed_to(what)?;
        let (stop, stopper) = io::pipe().failed_to(what)?;
        let theirs = Arc::clone(&shared);
        let thread = thread::Builder::new()
            .name("tui-test reader".into())
            .spawn(move || theirs.read_between_calls(&pty, stop.as_fd()))
            .failed_to(what)?;
        Ok(Self {
            shared,
            reader: Some((stopper, thread)),
        })
    }
}

impl Drop for Session {
    fn drop(&mut self) {
        if let Some((mut stopper, thread)) = self.reader.take() {
            self.shared.calls.fetch_add(1, Ordering::Relaxed);
            // A byte, since a child that another thread has just forked may hold the pipe open.
            let _ = io::Write::write(&mut stopper, b"!");
            let _ = thread.join();
        }
    }
}
