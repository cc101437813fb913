//! Tells a timer that may still paint from a tick that changes nothing.

use std::collections::HashMap;
use std::time::{Duration, Instant};

use crate::process::{Sleep, Timer};

/// A timer that shows the time it has left is seen a little short of its length.
pub(super) const SLACK: Duration = Duration::from_millis(30);

/// A tick this short is a frame rate. It is always outwaited, which costs little.
const FRAME_RATE: Duration = Duration::from_millis(50);

/// A program that keeps starting threads must not grow the table for ever.
const MAX_TICKS: usize = 1000;

/// The sources that have set a timer again and again without painting, each with its longest.
#[derive(Clone, Default)]
pub(super) struct Ticks(HashMap<u64, Duration>);

impl Ticks {
    pub fn learn(&mut self, timer: &Timer) {
        if self.0.len() == MAX_TICKS {
            self.0.clear();
        }
        let longest = self.0.entry(timer.source).or_default();
        *longest = timer.length.max(*longest);
    }

    pub fn forget(&mut self, source: u64) {
        self.0.remove(&source);
    }

    fn has(&self, timer: &Timer) -> bool {
        let longest = self.0.get(&timer.source);
        longest.is_some_and(|longest| timer.length <= *longest + SLACK)
    }
}

/// The timers that have been seen since the screen last changed.
#[derive(Default)]
pub(super) struct SeenTimers(HashMap<u64, Seen>);

struct Seen {
    /// With the longest length that its source has had since.
    first: Timer,
    since: Instant,
    latest_wakeups: u64,
}

impl SeenTimers {
    pub fn sources(&self) -> impl Iterator<Item = u64> {
        self.0.keys().copied()
    }

    /// A timer that has run out since we saw it, and has woken nobody, is still to fire. The kernel
    /// can be late with that, above all in a virtual machine.
    pub fn add_overdue(&self, sleep: &mut Sleep) {
        let is_overdue = |timer: &&Timer| {
            (self.0.get(&timer.source)).is_some_and(|it| it.latest_wakeups == timer.wakeups)
        };
        sleep.timers.extend(sleep.spent.iter().filter(is_overdue));
    }

    /// A sleep that is shorter than the one before is the next step of a job, and no tick.
    pub fn restart_if_shorter(&mut self, timer: &Timer) {
        let is_shorter = |it: &Seen| {
            timer.wakeups != it.latest_wakeups && timer.length + SLACK < it.first.length
        };
        if self.0.get(&timer.source).is_some_and(is_shorter) {
            self.0.remove(&timer.source);
        }
    }

    /// Whether `timer` may still paint. With `any_may`, so may the next firing of a known tick.
    pub fn may_paint(
        &mut self,
        timer: &Timer,
        now: Instant,
        ticks: &mut Ticks,
        any_may: bool,
    ) -> bool {
        let seen = self.0.entry(timer.source).or_insert(Seen {
            first: *timer,
            since: now,
            latest_wakeups: timer.wakeups,
        });
        seen.latest_wakeups = timer.wakeups;
        let Seen { first, since, .. } = seen;
        first.length = timer.length.max(first.length);
        // The clock alone would not do: a stalled machine holds the program's timers back too.
        let has_fired =
            |times| timer.wakeups != first.wakeups && now - *since >= first.length * times;
        if ticks.has(timer) && first.length > FRAME_RATE {
            return any_may && !has_fired(1);
        }
        // Once could be the first of two sleeps in a row.
        if has_fired(2) {
            ticks.learn(first);
        }
        !has_fired(2)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sleeps_that_get_shorter_are_no_tick() {
        let last_may_paint = |sleeps: [u64; 4]| {
            let (mut seen, mut ticks) = (SeenTimers::default(), Ticks::default());
            let (mut now, mut may_paint) = (Instant::now(), false);
            for (wakeups, length) in (0..).zip(sleeps.map(Duration::from_millis)) {
                let timer = Timer {
                    source: 1,
                    length,
                    wakeups,
                };
                seen.restart_if_shorter(&timer);
                may_paint = seen.may_paint(&timer, now, &mut ticks, false);
                now += length;
            }
            may_paint
        };
        assert!(last_may_paint([300, 200, 150, 100]));
        assert!(!last_may_paint([200, 200, 190, 200]));
    }
}
