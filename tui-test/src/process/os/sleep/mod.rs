//! What a sleeping program is waiting for. An idle program may still be about to paint from a
//! timer, and Linux shows the system call that each thread is in, with its timeout.

use std::time::Duration;

use crate::process::Process;

/// What may wake any thread of some processes.
#[derive(Clone, Debug, Default)]
pub(crate) struct Sleep {
    /// Some thread may be waiting for the terminal.
    pub listens: bool,
    /// How often the thread that is in a plain read of the terminal has woken, if one is.
    pub reader_wakeups: Option<u64>,
    /// Some thread may be waiting for something outside, such as a server.
    pub events: bool,
    pub timers: Vec<Timer>,
    /// Timer descriptors with no time left. Each is unset, or is due and has yet to wake anyone.
    pub spent: Vec<Timer>,
    /// There may be timers that we cannot see.
    pub hides_timers: bool,
    /// A thread was running or has ended as it was read, so its timer is missing.
    pub has_woken: bool,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Timer {
    /// The same for each setting of a timer that recurs.
    pub source: u64,
    /// What is left of it, or else all of it.
    pub length: Duration,
    /// Differs once whoever waits for it has woken.
    pub wakeups: u64,
}

impl Sleep {
    /// Only something outside may wake it.
    pub const EVENTS: Self = Self {
        listens: false,
        reader_wakeups: None,
        events: true,
        timers: Vec::new(),
        spent: Vec::new(),
        hides_timers: false,
        has_woken: false,
    };

    /// Changes whenever a timer fires.
    pub fn wakeups(&self) -> u64 {
        let each = self.timers.iter().map(|it| it.wakeups);
        each.fold(0, u64::wrapping_add)
    }

    #[cfg_attr(not(target_os = "linux"), expect(unused_variables))]
    pub fn of(processes: &[Process]) -> Self {
        let mut sleep = Self::default();
        #[cfg(target_os = "linux")]
        if super::native() {
            let unknown = (processes.iter()).filter(|it| linux::process(it, &mut sleep).is_none());
            let unknown = Vec::from_iter(unknown);
            if unknown.is_empty() {
                return sleep;
            }
            // A script's `sleep` may have ended as we read it, with the next one about to start.
            sleep.has_woken |= unknown.iter().any(|it| super::linux::has_woken(it.pid()));
        }
        (sleep.listens, sleep.events, sleep.hides_timers) = (true, true, true);
        sleep
    }
}

#[cfg(target_os = "linux")]
pub(super) use linux::{may_read, only_waits};

#[cfg(target_os = "linux")]
mod linux;
