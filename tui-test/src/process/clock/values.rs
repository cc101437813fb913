//! What the test asks of the tracer, and the [`Status`] that it gets for each request.

use std::time::Duration;

/// All times count from the clock's start.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Request {
    /// The test may have just given the program something to do. The answer comes at once.
    Begin,
    /// The answer waits a moment for the sandbox to be idle.
    Look,
    /// Moves to the next timer and fires it, or else moves to this time. Then as `Look`.
    Step(Duration),
    /// Moves to this time, and fires nothing. Then as `Look`.
    Jump(Duration),
}

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum State {
    #[default]
    Busy,
    /// No thread can run until a timer fires or something comes from outside.
    Idle,
    /// It goes on running, and may be waiting for the clock to change.
    Spinning,
}

/// The connections that lead out of the sandbox.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Outside {
    /// The real time since the last traffic on a connection that may be waiting for an answer.
    pub asked: Option<Duration>,
    /// The same for those on which the other end spoke last.
    pub answered: Option<Duration>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) struct Status {
    pub state: State,
    pub now: Duration,
    /// When the next timer is due.
    pub next: Option<Duration>,
    /// The whole length of the shortest timer.
    pub shortest: Option<Duration>,
    pub outside: Outside,
    /// Some process has asked for io_uring, and been told that there is none.
    pub lacks_io_uring: bool,
}
