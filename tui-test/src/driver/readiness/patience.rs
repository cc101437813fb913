//! What each caller means by "finished".

use std::time::Duration;

use super::HORIZON;
use super::timers::SLACK;

/// An event loop shows only its nearest timer, and many check a debounce on each tick. So a
/// program that ticks is watched for this long after it has taken an input, until it is known not to
/// need that.
pub(super) const HIDDEN_TIMERS: Duration = Duration::from_millis(500);

/// All times are before scaling.
#[derive(Clone, Copy)]
pub(crate) struct Patience {
    /// How long the screen must stand still in any case.
    pub least_quiet: Duration,
    /// The same while the program has a timer, and while it waits for something outside.
    pub quiet_with_timer: Duration,
    pub quiet_with_events: Duration,
    /// The same for a program that is never idle.
    pub quiet_when_busy: Duration,
    /// How long a program that something may yet wake gets to begin its answer.
    pub first_answer: Duration,
    /// The longest timer that counts, once the input has been answered.
    pub horizon: Duration,
    /// How long timers that keep changing the screen are followed.
    pub moving: Duration,
    /// How long to watch for timers that do not show. `None` to learn that from the program.
    pub hidden_timers: Option<Duration>,
    /// It does not give up on input that is unread, an open frame or a screen that moves.
    pub must_stand: bool,
    /// On a virtual clock, in place of the times above: how much time a program gets that has a
    /// timer no longer than this.
    pub on_clock: Duration,
}

impl Patience {
    /// For reading the screen.
    pub const LOOK: Self = Self {
        least_quiet: Duration::ZERO,
        quiet_with_timer: Duration::ZERO,
        quiet_with_events: Duration::ZERO,
        quiet_when_busy: Duration::ZERO,
        first_answer: Duration::ZERO,
        // A timer of a whole second is a clock's, or waits for the rest of a key chord.
        horizon: Duration::from_millis(900),
        // Long enough to see a clock move twice.
        moving: Duration::from_millis(2200),
        hidden_timers: None,
        must_stand: false,
        on_clock: Duration::from_millis(50),
    };

    /// For reading the screen that has just met a wait: only the rest of its frame is to come.
    pub const GLANCE: Self = Self {
        horizon: Duration::from_millis(50),
        moving: Duration::from_millis(50),
        hidden_timers: Some(Duration::ZERO),
        ..Self::LOOK
    };

    /// For `settle` and snapshots.
    pub const SETTLE: Self = Self {
        quiet_with_timer: Duration::from_millis(50),
        quiet_with_events: Duration::from_millis(50),
        quiet_when_busy: Duration::from_secs(1),
        must_stand: true,
        ..Self::LOOK
    };

    /// For a whole frame to read, whatever timers are set.
    pub const STEADY: Self = Self {
        horizon: Duration::ZERO,
        moving: Duration::ZERO,
        hidden_timers: Some(Duration::ZERO),
        ..Self::SETTLE
    };

    /// For the end of a test.
    pub const END: Self = Self {
        moving: HORIZON,
        hidden_timers: Some(HIDDEN_TIMERS),
        on_clock: HIDDEN_TIMERS,
        ..Self::LOOK
    };

    /// For a snapshot that is new or differs, which is worth more time.
    pub const SECOND_LOOK: Self = Self {
        quiet_with_timer: HORIZON.saturating_add(SLACK),
        quiet_with_events: HIDDEN_TIMERS,
        quiet_when_busy: HORIZON,
        horizon: HORIZON.saturating_mul(2),
        hidden_timers: Some(HORIZON),
        ..Self::LOOK
    };
}
