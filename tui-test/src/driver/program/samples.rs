//! What the samples of a program add up to: whether it is asleep, and how much time it has had.

use std::time::{Duration, Instant};

use crate::process::Activity;

/// The most that one sample adds for a program that was asleep, and for one that was at work. A
/// longer gap is our own wait for a processor, and what the program drew in it is still unread.
const MAX_ASLEEP: Duration = Duration::from_millis(21);
const MAX_AT_WORK: Duration = Duration::from_millis(10);

/// A program at work is taken to get at least one part in this many of the time. Not all processor
/// time can be told: a short-lived child's cannot, nor any without `/proc`.
pub(in crate::driver) const LEAST_SHARE: u32 = 10;

#[derive(Default)]
pub(super) struct Samples {
    pub last: Activity,
    taken_at: Option<Instant>,
    /// How many in a row have found nothing to do.
    asleep: u8,
    pub time_had: Duration,
}

impl Samples {
    pub fn add(&mut self, activity: Activity, now: Instant) {
        let before = std::mem::replace(&mut self.last, activity);
        let gap = now - self.taken_at.replace(now).unwrap_or(now);
        let worked = activity.cpu.saturating_sub(before.cpu);
        self.time_had += match before.busy {
            true => worked.max(gap / LEAST_SHARE).min(MAX_AT_WORK),
            false => gap.min(MAX_ASLEEP),
        };
        self.asleep = match activity.busy {
            true => 0,
            false => self.asleep.saturating_add(1),
        };
    }

    /// A walk over several threads can miss work that is being handed from one to another, so they
    /// must be found asleep twice.
    pub fn are_asleep(&self) -> bool {
        self.asleep >= if self.last.threads > 1 { 2 } else { 1 }
    }

    /// Makes [`are_asleep`](Self::are_asleep) rest on new samples only.
    pub fn doubt(&mut self) {
        self.asleep = 0;
    }
}
