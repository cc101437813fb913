//! Our ends of a program's pipes. Neither blocks.

use std::io::{self, ErrorKind, PipeReader, PipeWriter, Read, Write};
use std::sync::Arc;
use std::time::Duration;

use crate::error::{Context, Result};
use crate::system::{AsFd, BorrowedFd, set_nonblocking};

/// How soon we try again to write into a full pipe.
const RETRY: Duration = Duration::from_millis(2);

const WHAT: fn() -> &'static str = || "open a pipe";

fn none_if_blocked(result: io::Result<usize>) -> io::Result<usize> {
    match result {
        Err(error) if matches!(error.kind(), ErrorKind::WouldBlock | ErrorKind::Interrupted) => {
            Ok(0)
        }
        other => other,
    }
}

/// A program's whole standard input.
pub(super) struct Source {
    /// Closed once all is written, so that the program sees the end of its input.
    ours: Option<PipeWriter>,
    /// While we hold it too, we get no SIGPIPE.
    pub theirs: PipeReader,
    bytes: Arc<[u8]>,
    sent: usize,
}

impl Source {
    pub fn new(bytes: Arc<[u8]>) -> Result<Self> {
        let (theirs, ours) = io::pipe().failed_to(WHAT)?;
        set_nonblocking(&ours).failed_to(WHAT)?;
        let mut source = Self {
            ours: Some(ours),
            theirs,
            bytes,
            sent: 0,
        };
        source.write().map(|_| source)
    }

    /// Writes what the pipe takes. False if that was nothing.
    pub fn write(&mut self) -> Result<bool> {
        let Some(pipe) = &mut self.ours else {
            return Ok(false);
        };
        let written = none_if_blocked(pipe.write(&self.bytes[self.sent..]));
        let written = written.failed_to(|| "write to the program")?;
        self.sent += written;
        self.ours.take_if(|_| self.sent == self.bytes.len());
        Ok(written > 0)
    }

    #[cfg(feature = "workflow")]
    pub fn unsent(&self) -> usize {
        self.bytes.len() - self.sent
    }

    /// How soon to write again.
    pub fn next_write(&self) -> Option<Duration> {
        self.ours.as_ref().map(|_| RETRY)
    }
}

/// A program's output.
pub(super) struct Sink {
    ours: PipeReader,
    /// While we hold it too, ours never hangs up.
    pub theirs: PipeWriter,
}

impl Sink {
    pub fn new() -> Result<Self> {
        let (ours, theirs) = io::pipe().failed_to(WHAT)?;
        set_nonblocking(&ours).failed_to(WHAT)?;
        Ok(Self { ours, theirs })
    }

    /// 0 when there is nothing.
    pub fn read(&self, buffer: &mut [u8]) -> Result<usize> {
        none_if_blocked((&self.ours).read(buffer)).failed_to(|| "read the program's output")
    }
}

impl AsFd for Sink {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.ours.as_fd()
    }
}
