//! Keeps an executor reading while the test is busy elsewhere.
//!
//! A call on the terminal reads the program's output on the caller's own thread, which is what
//! makes a round trip fast. Between calls a second thread takes over, or the program would block
//! on a full terminal, or on a query, while the test waits for it by other means.

use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError, TryLockError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::driver::Executor;
use crate::error::{Context, Result};
use crate::process::wait_readable;
use crate::system::{AsFd, BorrowedFd, set_nonblocking};

/// The second thread stays away for this long after a call, so that back-to-back calls see every frame.
const HANDOVER: Duration = Duration::from_millis(10);

pub(crate) struct Shared {
    executor: Mutex<Executor>,
    calls: AtomicU64,
    /// The second thread is asleep on descriptors that a call may replace. A byte wakes it.
    is_parked: AtomicBool,
    wake: (PipeReader, PipeWriter),
}

impl Shared {
    pub fn lock(&self) -> MutexGuard<'_, Executor> {
        self.calls.fetch_add(1, Ordering::Relaxed);
        let executor = self.executor.lock().unwrap_or_else(PoisonError::into_inner);
        if self.is_parked.swap(false, Ordering::Relaxed) {
            let _ = (&self.wake.1).write(b"!");
        }
        executor
    }

    pub fn try_lock(&self) -> Option<MutexGuard<'_, Executor>> {
        match self.executor.try_lock() {
            Ok(executor) => Some(executor),
            Err(TryLockError::Poisoned(executor)) => Some(executor.into_inner()),
            Err(TryLockError::WouldBlock) => None,
        }
    }

    fn read_between_calls(&self, stop: BorrowedFd<'_>) {
        loop {
            let calls = self.calls.load(Ordering::Relaxed);
            if wait_readable(&[stop], Some(HANDOVER))[0] {
                return;
            }
            while self.calls.load(Ordering::Relaxed) == calls && self.read_once(stop).is_some() {}
        }
    }

    /// Takes in one frame, or sleeps until there may be one. `None` if it is not our turn.
    fn read_once(&self, stop: BorrowedFd<'_>) -> Option<()> {
        let mut executor = self.try_lock()?;
        let program = &mut executor.driver.program;
        if program.advance(Duration::ZERO) {
            return Some(());
        }
        program.check().ok()?;
        let (tty, limit) = (program.tty()?, program.next_look());
        let sources: Vec<_> = (tty.sources(program.may_exit()).into_iter())
            .filter_map(|fd| fd.try_clone_to_owned().ok())
            .collect();
        self.is_parked.store(true, Ordering::Relaxed);
        drop(executor);
        let fds = [stop, self.wake.0.as_fd()].into_iter();
        let ready = wait_readable(
            &Vec::from_iter(fds.chain(sources.iter().map(AsFd::as_fd))),
            limit,
        );
        if ready[1] {
            let _ = (&self.wake.0).read(&mut [0; 64]);
        }
        (!ready[0]).then_some(())
    }
}

pub(crate) struct Session {
    pub shared: Arc<Shared>,
    /// A byte on the pipe stops the thread.
    reader: Option<(PipeWriter, JoinHandle<()>)>,
}

const WHAT: fn() -> &'static str = || "start the terminal's reader";

impl Session {
    pub fn new(executor: Executor) -> Result<Self> {
        let wake = io::pipe().failed_to(WHAT)?;
        set_nonblocking(&wake.0).failed_to(WHAT)?;
        Self::around(Arc::new(Shared {
            executor: Mutex::new(executor),
            calls: AtomicU64::new(0),
            is_parked: AtomicBool::new(false),
            wake,
        }))
    }

    pub fn around(shared: Arc<Shared>) -> Result<Self> {
        let (stop, stopper) = io::pipe().failed_to(WHAT)?;
        let theirs = Arc::clone(&shared);
        let thread = thread::Builder::new()
            .name("tui-test reader".into())
            .spawn(move || theirs.read_between_calls(stop.as_fd()))
            .failed_to(WHAT)?;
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
            let _ = stopper.write(b"!");
            let _ = thread.join();
        }
    }
}
