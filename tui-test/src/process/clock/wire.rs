//! What the test and the tracer say to each other. Each request gets one [`Status`].

use std::io::{self, Read, Write};
use std::os::unix::net::UnixStream;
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

fn word(time: Option<Duration>) -> u64 {
    time.map_or(u64::MAX, |it| {
        it.as_nanos().min(u128::from(u64::MAX - 1)) as u64
    })
}

fn time(word: u64) -> Option<Duration> {
    (word != u64::MAX).then(|| Duration::from_nanos(word))
}

fn write<const N: usize>(mut to: &UnixStream, words: [u64; N]) -> io::Result<()> {
    to.write_all(words.map(u64::to_ne_bytes).as_flattened())
}

fn read<const N: usize>(mut from: &UnixStream) -> io::Result<[u64; N]> {
    let mut words = [[0; 8]; N];
    from.read_exact(words.as_flattened_mut())?;
    Ok(words.map(u64::from_ne_bytes))
}

/// The first thing on the socket: the date at which the clock starts.
pub(in crate::process) fn write_start(to: &UnixStream, start: Duration) -> io::Result<()> {
    write(to, [word(Some(start))])
}

pub(in crate::process) fn read_start(from: &UnixStream) -> io::Result<Duration> {
    read(from).map(|[start]| Duration::from_nanos(start))
}

impl Request {
    pub(super) fn write(self, to: &UnixStream) -> io::Result<()> {
        let words = match self {
            Self::Begin => [0, 0],
            Self::Look => [1, 0],
            Self::Step(to) => [2, word(Some(to))],
            Self::Jump(to) => [3, word(Some(to))],
        };
        write(to, words)
    }

    pub(in crate::process) fn read(from: &UnixStream) -> io::Result<Self> {
        Ok(match read(from)? {
            [0, _] => Self::Begin,
            [1, _] => Self::Look,
            [2, to] => Self::Step(Duration::from_nanos(to)),
            [_, to] => Self::Jump(Duration::from_nanos(to)),
        })
    }
}

impl Status {
    pub(in crate::process) fn write(self, to: &UnixStream) -> io::Result<()> {
        let words = [
            self.state as u64,
            word(Some(self.now)),
            word(self.next),
            word(self.shortest),
            word(self.outside.asked),
            word(self.outside.answered),
            self.lacks_io_uring.into(),
        ];
        write(to, words)
    }

    pub(super) fn read(from: &UnixStream) -> io::Result<Self> {
        let [state, now, next, shortest, asked, answered, io_uring] = read(from)?;
        Ok(Self {
            state: [State::Busy, State::Idle, State::Spinning][state.min(2) as usize],
            now: Duration::from_nanos(now),
            next: time(next),
            shortest: time(shortest),
            outside: Outside {
                asked: time(asked),
                answered: time(answered),
            },
            lacks_io_uring: io_uring == 1,
        })
    }
}
