//! The time, and the timers that are set on it. All times count from the clock's start.

use std::time::Duration;

/// No timer is shorter, which is the kernel's usual slack too. A loop of shorter sleeps would take
/// hours to get through a second.
const SHORTEST: Duration = Duration::from_micros(50);

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Due {
    In(Duration),
    At(Duration),
}

/// As `getitimer` gives it. Both are zero for a timer that is not set.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(super) struct Setting {
    pub left: Duration,
    pub interval: Duration,
}

struct Timer<K> {
    key: K,
    /// Decides between timers that are due at one moment.
    rank: u64,
    due: Duration,
    length: Duration,
    interval: Duration,
}

pub(super) struct Schedule<K> {
    now: Duration,
    timers: Vec<Timer<K>>,
}

impl<K: Copy + PartialEq> Schedule<K> {
    pub fn new() -> Self {
        Self {
            now: Duration::ZERO,
            timers: Vec::new(),
        }
    }

    pub fn now(&self) -> Duration {
        self.now
    }

    /// Replaces any timer with this key. An `interval` of zero fires once.
    pub fn set(&mut self, key: K, rank: u64, due: Due, interval: Duration) {
        self.cancel(key);
        let due = match due {
            Due::In(length) => self.now.saturating_add(length.max(SHORTEST)),
            Due::At(time) => time,
        };
        self.timers.push(Timer {
            key,
            rank,
            due,
            length: due.saturating_sub(self.now),
            interval: match interval.is_zero() {
                true => interval,
                false => interval.max(SHORTEST),
            },
        });
    }

    pub fn get(&self, key: K) -> Setting {
        let timer = self.timers.iter().find(|it| it.key == key);
        timer.map_or_else(Setting::default, |it| Setting {
            left: it.due.saturating_sub(self.now),
            interval: it.interval,
        })
    }

    pub fn cancel(&mut self, key: K) {
        self.cancel_if(|it| it == key);
    }

    pub fn cancel_if(&mut self, is_gone: impl Fn(K) -> bool) {
        self.timers.retain(|it| !is_gone(it.key));
    }

    pub fn next(&self) -> Option<Duration> {
        self.timers.iter().map(|it| it.due).min()
    }

    /// The whole length of the shortest timer, however much of it is left.
    pub fn shortest(&self) -> Option<Duration> {
        self.timers.iter().map(|it| it.length).min()
    }

    /// Moves to the first timer that is due by `limit`, and gives it with the number of its periods
    /// that have ended. Moves to `limit` if there is none.
    pub fn step(&mut self, limit: Duration) -> Option<(K, u64)> {
        let limit = limit.max(self.now);
        let due = self.timers.iter().filter(|it| it.due <= limit);
        let Some(first) = due.min_by_key(|it| (it.due, it.rank)) else {
            self.now = limit;
            return None;
        };
        let key = first.key;
        self.now = self.now.max(first.due);
        self.take_if_due(key).map(|periods| (key, periods))
    }

    /// Moves without firing anything. What has been passed is then due, once.
    pub fn jump(&mut self, to: Duration) {
        self.now = self.now.max(to);
    }

    /// As [`step`](Self::step) for one timer, if it is due already.
    pub fn take_if_due(&mut self, key: K) -> Option<u64> {
        let at = self.timers.iter().position(|it| it.key == key)?;
        let timer = &mut self.timers[at];
        let late = self.now.checked_sub(timer.due)?.as_nanos();
        let Some(missed) = late.checked_div(timer.interval.as_nanos()) else {
            self.timers.remove(at);
            return Some(1);
        };
        let into_period = Duration::from_nanos((late % timer.interval.as_nanos()) as u64);
        timer.due = (self.now - into_period).saturating_add(timer.interval);
        timer.length = timer.interval;
        Some(missed as u64 + 1)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    const ONCE: Duration = Duration::ZERO;

    fn ms(millis: u64) -> Duration {
        Duration::from_millis(millis)
    }

    /// What fires on the way to `limit`: when, which, and for how many periods.
    fn run(schedule: &mut Schedule<char>, limit: u64) -> Vec<(u128, char, u64)> {
        let step = || {
            let (key, periods) = schedule.step(ms(limit))?;
            Some((schedule.now().as_millis(), key, periods))
        };
        std::iter::from_fn(step).collect()
    }

    #[test]
    fn timers_fire_in_order_each_at_its_own_moment() {
        let mut schedule = Schedule::new();
        schedule.set('c', 0, Due::In(ms(300)), ONCE);
        schedule.set('b', 2, Due::At(ms(200)), ONCE);
        schedule.set('a', 1, Due::In(ms(200)), ONCE);
        assert_eq!(run(&mut schedule, 199), []);
        assert_eq!(schedule.now(), ms(199));
        assert_eq!(schedule.get('c').left, ms(101));
        assert_eq!(schedule.shortest(), Some(ms(200)));
        assert_eq!(
            run(&mut schedule, 300),
            [(200, 'a', 1), (200, 'b', 1), (300, 'c', 1)]
        );
        assert_eq!(schedule.next(), None);
    }

    #[test]
    fn a_timer_that_is_replaced_or_cancelled_does_not_fire() {
        let mut schedule = Schedule::new();
        schedule.set('a', 0, Due::In(ms(10)), ONCE);
        schedule.set('b', 0, Due::In(ms(10)), ms(10));
        schedule.set('a', 0, Due::In(ms(30)), ONCE);
        schedule.cancel('b');
        assert_eq!(schedule.get('b'), Setting::default());
        assert_eq!(run(&mut schedule, 100), [(30, 'a', 1)]);
    }

    #[test]
    fn an_hour_of_a_ticker_is_exact() {
        let mut schedule = Schedule::new();
        schedule.set('t', 0, Due::In(ms(1000)), ms(1000));
        assert_eq!(run(&mut schedule, 3_600_000).len(), 3600);
        assert_eq!(schedule.next(), Some(ms(3_601_000)));
    }

    #[test]
    fn after_a_jump_each_fires_once_and_a_ticker_keeps_its_beat() {
        let mut schedule = Schedule::new();
        schedule.set('t', 0, Due::In(ms(1000)), ms(1000));
        schedule.set('o', 0, Due::In(ms(500)), ONCE);
        schedule.jump(ms(10_400));
        assert_eq!(run(&mut schedule, 0), [(10_400, 'o', 1), (10_400, 't', 10)]);
        assert_eq!(schedule.next(), Some(ms(11_000)));
    }

    #[test]
    fn time_never_goes_back_and_a_past_deadline_is_due_at_once() {
        let mut schedule = Schedule::new();
        schedule.jump(ms(50));
        schedule.jump(ms(10));
        schedule.set('f', 0, Due::At(ms(51)), ONCE);
        schedule.set('p', 0, Due::At(ms(20)), ONCE);
        assert_eq!(schedule.take_if_due('f'), None);
        assert_eq!(schedule.take_if_due('p'), Some(1));
        assert_eq!(schedule.now(), ms(50));
    }

    #[test]
    fn extreme_lengths_neither_overflow_nor_stall() {
        let mut schedule = Schedule::new();
        schedule.jump(ms(1));
        schedule.set('x', 0, Due::In(Duration::MAX), Duration::MAX);
        let instant = Duration::from_nanos(1);
        schedule.set('n', 0, Due::In(instant), instant);
        assert_eq!(run(&mut schedule, 2).len(), 20);
    }
}
