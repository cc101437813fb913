//! How requests and their answers are written to the tracer's socket.

use std::io::{self, Read, Write};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use super::values::{Outside, Request, State, Status};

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
