//! Decides from samples whether time may move.

use std::time::Duration;

use crate::process::clock::State;

/// After this much work without a pause, reads of the clock are counted, which makes them slow. Less
/// may be a loop that only stamps each row with the time.
const LONG_WORK: Duration = Duration::from_secs(1);

/// How long a spinning program gets to see one move of the clock.
const WORK_PER_MOVE: Duration = Duration::from_millis(10);

/// A program that reads the clock this often without a pause, and does next to nothing else, is
/// waiting for it to change. Textual reads it as often while it starts, but works for 100 µs between.
const READS: u32 = 5000;
const MAX_WORK_PER_READ: Duration = Duration::from_micros(15);
/// The same for one that has done so [`HABIT`] times, as a loop does that spins out each frame.
const READS_BY_HABIT: u32 = 200;
const HABIT: u32 = 3;

/// A script's loop reads the clock by starting programs.
const READS_PER_START: u32 = 10;

/// A program that works this long without a pause may never make one.
const ENDLESS_WORK: Duration = Duration::from_secs(5);

/// Go's monitor needs three or four rounds. After these it is taken to nap for good.
const MAX_ROUNDS: u32 = 12;

/// One pass over all threads.
#[derive(Clone, Copy, Default)]
pub(super) struct Sample {
    /// The processor time of all processes, before and after the pass.
    pub cpu: [Duration; 2],
    /// How much of that was outside the kernel, and so is not the cost of being traced.
    pub own_work: Duration,
    pub has_runnable: bool,
    /// Go's monitor thread has not yet seen every other thread to rest.
    pub has_monitor: bool,
}

#[derive(Debug, PartialEq)]
pub(super) enum Verdict {
    Is(State),
    /// It is busy until the monitor has had another round. In every second one, it is to see that
    /// time has passed.
    WakeMonitor {
        is_late: bool,
    },
}

#[derive(Default)]
pub(super) struct Idleness {
    cpu: Option<Duration>,
    /// Since it was last idle.
    worked: Duration,
    /// The latest reads, and the program's own work as they began.
    reads: u32,
    own_work: Option<Duration>,
    rounds: u32,
    is_spinning: bool,
    spins: u32,
}

impl Idleness {
    /// Counts afresh: it may have been idle since the last sample, or time has moved.
    pub fn begin(&mut self) {
        (self.cpu, self.worked) = (None, Duration::ZERO);
        (self.own_work, self.reads) = (None, 0);
    }

    pub fn note_read(&mut self) {
        self.reads = self.reads.saturating_add(1);
    }

    pub fn note_start(&mut self) {
        self.reads = self.reads.saturating_add(READS_PER_START);
    }

    /// Whether each read of the clock should come to the tracer.
    pub fn counts_reads(&self) -> bool {
        self.spins >= HABIT || (self.worked >= LONG_WORK && !self.is_spinning)
    }

    fn spins_on(&mut self, own_work: Duration) -> bool {
        if self.is_spinning {
            return self.reads >= READS_BY_HABIT || self.worked >= WORK_PER_MOVE;
        }
        self.own_work.take_if(|_| self.reads == 0);
        let work = own_work.saturating_sub(*self.own_work.get_or_insert(own_work));
        let enough = match self.spins {
            ..HABIT => READS,
            _ => READS_BY_HABIT,
        };
        if self.reads >= enough {
            if work <= MAX_WORK_PER_READ * self.reads {
                return true;
            }
            (self.own_work, self.reads) = (Some(own_work), 0);
        }
        self.worked >= ENDLESS_WORK
    }

    pub fn judge(&mut self, sample: Sample) -> Verdict {
        let [before, after] = sample.cpu;
        self.worked += after.saturating_sub(self.cpu.replace(after).unwrap_or(after));
        // One thread may wake another that the pass has seen already, and then sleep itself.
        if sample.has_runnable || before != after {
            if !self.spins_on(sample.own_work) {
                return Verdict::Is(State::Busy);
            }
            self.spins += u32::from(!std::mem::replace(&mut self.is_spinning, true));
            return Verdict::Is(State::Spinning);
        }
        if sample.has_monitor && self.rounds < MAX_ROUNDS {
            self.rounds += 1;
            return Verdict::WakeMonitor {
                is_late: self.rounds.is_multiple_of(2),
            };
        }
        *self = Self {
            spins: self.spins,
            ..Self::default()
        };
        Verdict::Is(State::Idle)
    }
}

#[cfg(test)]
mod tests {
    use super::State::{Busy, Idle, Spinning};
    use super::Verdict::{Is, WakeMonitor};
    use super::*;

    fn sample(cpu: [u64; 2], has_runnable: bool) -> Sample {
        Sample {
            cpu: cpu.map(Duration::from_millis),
            has_runnable,
            ..Sample::default()
        }
    }

    fn after_reads(idleness: &mut Idleness, reads: u32) -> Verdict {
        (0..reads).for_each(|_| idleness.note_read());
        idleness.judge(sample([0, 0], true))
    }

    #[test]
    fn it_is_idle_only_if_all_slept_and_none_ran_meanwhile() {
        let mut idleness = Idleness::default();
        assert_eq!(idleness.judge(sample([1, 1], true)), Is(Busy));
        assert_eq!(idleness.judge(sample([1, 2], false)), Is(Busy));
        assert_eq!(idleness.judge(sample([2, 2], false)), Is(Idle));
    }

    #[test]
    fn long_work_is_watched_and_endless_work_counts_as_spinning() {
        let mut idleness = Idleness::default();
        assert_eq!(idleness.judge(sample([9000, 9000], true)), Is(Busy));
        assert_eq!(idleness.judge(sample([9999, 9999], true)), Is(Busy));
        assert!(!idleness.counts_reads());
        assert_eq!(idleness.judge(sample([13_999, 13_999], true)), Is(Busy));
        assert!(idleness.counts_reads());
        assert_eq!(idleness.judge(sample([14_000; 2], true)), Is(Spinning));
        assert_eq!(idleness.judge(sample([14_000; 2], false)), Is(Idle));
        assert!(!idleness.counts_reads());
    }

    #[test]
    fn work_that_was_not_watched_does_not_add_up() {
        let mut idleness = Idleness::default();
        idleness.judge(sample([0, 0], true));
        idleness.begin();
        assert_eq!(idleness.judge(sample([60_000; 2], true)), Is(Busy));
    }

    #[test]
    fn a_spinning_program_sees_each_move_before_the_next() {
        let mut idleness = Idleness::default();
        assert_eq!(after_reads(&mut idleness, READS - 1), Is(Busy));
        assert_eq!(after_reads(&mut idleness, 1), Is(Spinning));
        idleness.begin();
        assert_eq!(after_reads(&mut idleness, READS_BY_HABIT - 1), Is(Busy));
        assert_eq!(after_reads(&mut idleness, 1), Is(Spinning));
    }

    #[test]
    fn reads_with_work_between_them_are_no_spin() {
        for (micros, state) in [(100, Busy), (3, Spinning)] {
            let mut idleness = Idleness::default();
            idleness.judge(sample([0, 0], true));
            (0..READS).for_each(|_| idleness.note_read());
            let worked = Sample {
                own_work: Duration::from_micros(micros) * READS,
                ..sample([0, 0], true)
            };
            assert_eq!(idleness.judge(worked), Is(state));
        }
    }

    #[test]
    fn a_habit_of_spinning_is_found_sooner() {
        let mut idleness = Idleness::default();
        for _ in 0..HABIT {
            assert_eq!(after_reads(&mut idleness, READS_BY_HABIT), Is(Busy));
            assert_eq!(after_reads(&mut idleness, READS), Is(Spinning));
            assert_eq!(idleness.judge(Sample::default()), Is(Idle));
        }
        assert_eq!(after_reads(&mut idleness, READS_BY_HABIT), Is(Spinning));
    }

    #[test]
    fn the_monitor_gets_its_rounds_but_not_for_ever() {
        let mut idleness = Idleness::default();
        let napping = Sample {
            has_monitor: true,
            ..Sample::default()
        };
        for round in 1..=MAX_ROUNDS {
            let is_late = round % 2 == 0;
            assert_eq!(idleness.judge(napping), WakeMonitor { is_late });
        }
        assert_eq!(idleness.judge(napping), Is(Idle));
    }
}
