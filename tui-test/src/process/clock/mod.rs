//! The test's handle on a sandbox's virtual clock, which the supervisor's tracer keeps.

pub(super) mod values;
// Where there is no tracer, nothing reads a request.
#[cfg_attr(
    not(all(target_os = "linux", target_arch = "x86_64")),
    allow(dead_code)
)]
pub(super) mod wire;

use std::io::{self, Read};
use std::os::unix::net::UnixStream;
use std::sync::{Mutex, MutexGuard, OnceLock, PoisonError};
use std::time::{Duration, Instant};

pub(crate) use values::{Request, State, Status};

use crate::date;
use crate::error::{Context, Error, ErrorKind, Result};

/// The tracer answers within milliseconds, unless a program has stopped it.
const TIMEOUT: Duration = Duration::from_secs(60);

/// Its times are `Instant`s, so that one piece of code can measure with either clock. They must not
/// be compared with real ones.
#[derive(Debug)]
pub(crate) struct VirtualClock {
    /// The date at its start, and the `Instant` that stands for that.
    start: (Duration, Instant),
    requests: Mutex<UnixStream>,
    /// As of the last request. The time changes only by one.
    elapsed: Mutex<Duration>,
    /// The tracer writes here, once, why the clock cannot work.
    faults: UnixStream,
    fault: OnceLock<String>,
}

fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

pub(super) fn refusal(cause: &str) -> Error {
    ErrorKind::System.error(format!("cannot run on a virtual clock: {cause}"))
}

impl VirtualClock {
    /// Also gives the tracer's ends of the two sockets.
    pub(super) fn new(start: Duration) -> io::Result<(Self, [UnixStream; 2])> {
        let (requests, theirs) = UnixStream::pair()?;
        let (faults, reporter) = UnixStream::pair()?;
        requests.set_read_timeout(Some(TIMEOUT))?;
        faults.set_nonblocking(true)?;
        wire::write_start(&requests, start)?;
        let clock = Self {
            start: (start, Instant::now()),
            requests: Mutex::new(requests),
            elapsed: Mutex::default(),
            faults,
            fault: OnceLock::new(),
        };
        Ok((clock, [theirs, reporter]))
    }

    pub fn ask(&self, request: Request) -> Result<Status> {
        let socket = lock(&self.requests);
        let status = request.write(&socket).and_then(|()| Status::read(&socket));
        self.check()?;
        let status = status.failed_to(|| "reach the sandbox's clock")?;
        *lock(&self.elapsed) = status.now;
        Ok(status)
    }

    /// Fails once a process has done something that the clock cannot follow.
    pub fn check(&self) -> Result<()> {
        let mut cause = [0; 1024];
        if let Ok(count @ 1..) = (&self.faults).read(&mut cause) {
            self.fault
                .get_or_init(|| String::from_utf8_lossy(&cause[..count]).into());
        }
        self.fault.get().map_or(Ok(()), |it| Err(refusal(it)))
    }

    pub fn elapsed(&self) -> Duration {
        *lock(&self.elapsed)
    }

    pub fn now(&self) -> Instant {
        self.start.1 + self.elapsed()
    }

    /// The clock runs no further than [`date::END`].
    pub fn after(&self, time: Duration) -> Instant {
        self.now() + time.min(date::END - self.date())
    }

    pub fn since_start(&self, time: Instant) -> Duration {
        time.saturating_duration_since(self.start.1)
    }

    /// The time since 1970.
    pub fn date(&self) -> Duration {
        self.start.0 + self.elapsed()
    }
}
