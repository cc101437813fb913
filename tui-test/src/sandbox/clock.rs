//! The time limits of one run, and the time that its programs see.

use std::env;
use std::sync::{Arc, Mutex, PoisonError};
use std::time::{Duration, Instant};

use crate::duration;
use crate::error::{Error, Result};
use crate::process::{Status, VirtualClock};

const SCALE: &str = "TUI_TEST_TIMEOUT_SCALE";

/// Longer limits are cut to this, so that `Duration::MAX` cannot overflow an `Instant`.
const MAX_LIMIT: Duration = Duration::from_secs(365 * 24 * 3600);

/// How long time stands still after a request to a server outside, and after an answer.
const AFTER_REQUEST: Duration = Duration::from_secs(1);
const AFTER_ANSWER: Duration = Duration::from_millis(250);
/// How long after an answer a wait still moves time no faster than the real clock.
const PACED_AFTER_ANSWER: Duration = Duration::from_secs(2);

/// Scales every limit for a slow machine, and holds the overall deadline. Clones share it.
#[derive(Clone, Debug)]
pub(crate) struct Clock {
    scale: f64,
    /// When it falls, and how long it was.
    deadline: Arc<Mutex<Option<(Instant, Duration)>>>,
    /// The programs' own, if the sandbox has one.
    pub virtual_clock: Option<Arc<VirtualClock>>,
    /// The time, for a test that moves it itself.
    #[cfg(test)]
    scripted: Option<Arc<Mutex<Instant>>>,
}

/// When a wait runs out.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Deadline {
    pub end: Instant,
    /// The same in the program's time, which on a virtual clock is not scaled.
    pub due: Instant,
    /// The timeout that it came from, before scaling.
    pub timeout: Duration,
}

impl Clock {
    pub fn from_env() -> Result<Self> {
        let scale = match env::var_os(SCALE).filter(|value| !value.is_empty()) {
            None => 1.0,
            Some(value) => (value.to_str().and_then(|text| text.trim().parse().ok()))
                .filter(|scale| (0.01..=1000.0).contains(scale))
                .ok_or_else(|| {
                    Error::new(format!(
                        "{SCALE} is {value:?}, not a number from 0.01 to 1000"
                    ))
                })?,
        };
        Ok(Self {
            scale,
            deadline: Arc::default(),
            virtual_clock: None,
            #[cfg(test)]
            scripted: None,
        })
    }

    /// One that reads `now`, and scales nothing.
    #[cfg(test)]
    pub fn scripted(now: Arc<Mutex<Instant>>) -> Self {
        Self {
            scale: 1.0,
            deadline: Arc::default(),
            virtual_clock: None,
            scripted: Some(now),
        }
    }

    pub fn now(&self) -> Instant {
        #[cfg(test)]
        if let Some(now) = &self.scripted {
            return *now.lock().unwrap();
        }
        Instant::now()
    }

    /// Fails once a process has done something that a virtual clock cannot follow.
    pub fn check(&self) -> Result<()> {
        self.virtual_clock.iter().try_for_each(|it| it.check())
    }

    /// Whether time must stand still, because an answer from outside may be on its way.
    pub fn awaits_outside(&self, status: &Status) -> bool {
        let is_within =
            |quiet: Option<Duration>, time| quiet.is_some_and(|it| it < self.scaled(time));
        is_within(status.outside.asked, AFTER_REQUEST)
            || is_within(status.outside.answered, AFTER_ANSWER)
    }

    /// Whether a wait must move time no faster than it really passes, because a server outside has
    /// been asked, or may have more to say.
    pub fn follows_outside(&self, status: &Status) -> bool {
        let answered = status.outside.answered;
        status.outside.asked.is_some()
            || answered.is_some_and(|it| it < self.scaled(PACED_AFTER_ANSWER))
    }

    /// The program's time. Compare it with no other `Instant`.
    pub fn program_time(&self) -> Instant {
        (self.virtual_clock.as_ref()).map_or_else(|| self.now(), |it| it.now())
    }

    /// The program's time, once `time` of it has passed.
    pub fn program_time_in(&self, time: Duration) -> Instant {
        match &self.virtual_clock {
            Some(clock) => clock.after(time),
            None => self.after_unscaled(time),
        }
    }

    /// A limit in the program's time. A slow machine does not slow a virtual clock.
    pub fn program_limit(&self, limit: Duration) -> Duration {
        match self.virtual_clock {
            Some(_) => limit,
            None => self.scaled(limit),
        }
    }

    /// For a wait that starts now.
    pub fn deadline_in(&self, timeout: Duration) -> Deadline {
        let end = self.after(timeout);
        let due = (self.virtual_clock.as_ref()).map_or(end, |it| it.after(timeout));
        Deadline { end, due, timeout }
    }

    pub fn scaled(&self, limit: Duration) -> Duration {
        limit.min(MAX_LIMIT).mul_f64(self.scale)
    }

    /// Starts the overall deadline now, or lifts it.
    pub fn set_deadline(&self, limit: Option<Duration>) {
        let limit = limit.map(|limit| self.scaled(limit));
        *self.deadline.lock().unwrap_or_else(PoisonError::into_inner) =
            limit.map(|limit| (Instant::now() + limit, limit));
    }

    /// Runs `work`, whose time does not count towards the deadline.
    pub fn standing_still<T>(&self, work: impl FnOnce() -> T) -> T {
        let lock = || self.deadline.lock().unwrap_or_else(PoisonError::into_inner);
        let (deadline, began) = (lock().take(), Instant::now());
        let value = work();
        *lock() = deadline.map(|(end, limit)| (end + began.elapsed(), limit));
        value
    }

    pub fn deadline(&self) -> Option<(Instant, Duration)> {
        *self.deadline.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// When a wait that starts now must end. `limit` is not yet scaled.
    pub fn after(&self, limit: Duration) -> Instant {
        self.after_unscaled(self.scaled(limit))
    }

    /// The same for a time that is about the program, and not about the machine.
    pub fn after_unscaled(&self, time: Duration) -> Instant {
        let end = self.now() + time.min(MAX_LIMIT);
        self.deadline()
            .map_or(end, |(deadline, _)| end.min(deadline))
    }

    /// Names the deadline, once it has passed.
    pub fn overdue(&self) -> Option<String> {
        let (deadline, limit) = self.deadline()?;
        (Instant::now() >= deadline)
            .then(|| format!("the scenario's deadline of {}", duration::format(limit)))
    }

    /// How long a wait of `limit` that has run out lasted: "5s", or "until the … deadline".
    pub fn spent(&self, limit: Duration) -> String {
        match self.overdue() {
            Some(deadline) => format!("until {deadline}"),
            None => duration::format(self.program_limit(limit)),
        }
    }
}
