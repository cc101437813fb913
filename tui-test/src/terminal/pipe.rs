//! The engine's other mode: a program on pipes, with no terminal and so no echo.

use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::AsFd;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use rustix::io::{Errno, ioctl_fionbio, ioctl_fionread};

use crate::emulator::Transcript;
use crate::error::{Context, Result};
use crate::process::{ActivityProbe, Child, wait_readable};
use crate::sandbox::{Launch, Sandbox};
use crate::screen::Screen;
use crate::trace::{Trace, TraceWriter};

/// The kernel gives no event when a program goes to sleep.
const TICK: Duration = Duration::from_millis(2);

/// The most that a pipe can be made to hold.
const PIPE_CAPACITY: u64 = 1 << 20;

pub(crate) struct Piped {
    child: Child,
    /// Closed once all is written, so that the program sees the end of its input.
    stdin: Option<PipeWriter>,
    input: Vec<u8>,
    pub bytes_sent: usize,
    /// Standard output and standard error, in the order they were written.
    output: PipeReader,
    /// The program's own ends. While we hold them we get neither SIGPIPE nor a hangup.
    _held: (PipeReader, PipeWriter),
    pub bytes_read: u64,
    /// The program has exited, and output up to this count may still be its own.
    ending: Option<(ExitStatus, u64)>,
    /// Set once all of the program's output has been read.
    pub exit: Option<ExitStatus>,
    probe: ActivityProbe,
    pub transcript: Transcript,
    /// It has the bytes, and no screen but a blank one.
    pub trace: TraceWriter,
}

impl Piped {
    pub fn start(sandbox: &Sandbox, launch: &Launch, input: Vec<u8>) -> Result<Self> {
        let what = || "open a pipe";
        let program = sandbox.prepare(&launch.command)?;
        let (their_input, stdin) = io::pipe().failed_to(what)?;
        let (output, their_output) = io::pipe().failed_to(what)?;
        ioctl_fionbio(&stdin, true).failed_to(what)?;
        ioctl_fionbio(&output, true).failed_to(what)?;
        let stdio = [
            their_input.as_fd(),
            their_output.as_fd(),
            their_output.as_fd(),
        ];
        Ok(Self {
            child: sandbox.supervisor().spawn(&program, stdio)?,
            stdin: Some(stdin),
            input,
            bytes_sent: 0,
            output,
            _held: (their_input, their_output),
            bytes_read: 0,
            ending: None,
            exit: None,
            probe: sandbox.supervisor().probe(),
            transcript: Transcript::default(),
            trace: TraceWriter::new(
                launch.trace.clone().unwrap_or_else(Trace::new),
                &launch.command,
                &Screen::from_text(launch.size.0, launch.size.1, ""),
            ),
        })
    }

    pub fn has_sent_all(&self) -> bool {
        self.stdin.is_none()
    }

    /// How many bytes the program has written and we have not read.
    pub fn backlog(&self) -> u64 {
        ioctl_fionread(&self.output).unwrap_or(0)
    }

    /// Whether no thread in the sandbox is runnable and no output is unread.
    pub fn is_resting(&mut self) -> bool {
        // One walk can miss work that is being handed from one thread to another.
        !self.probe.sample().busy
            && !self.probe.sample().busy
            && self.backlog() == 0
            && self.ending.is_none()
    }

    /// Writes what input fits, and takes in some output or the exit, waiting until `end` at most.
    /// With `ticking` it comes back soon in any case.
    pub fn advance(&mut self, end: Instant, ticking: bool) -> Result<()> {
        if let Some(stdin) = &self.stdin {
            let written = rustix::io::write(stdin, &self.input[self.bytes_sent..]);
            let count = none_if_blocked(written).failed_to(|| "write to the program")?;
            if count > 0 {
                self.trace.input(&self.input[self.bytes_sent..][..count]);
            }
            self.bytes_sent += count;
            self.stdin.take_if(|_| self.bytes_sent == self.input.len());
        }
        if self.ending.is_none() && self.exit.is_none() {
            let left = end.saturating_duration_since(Instant::now());
            let patience = if ticking || self.stdin.is_some() {
                left.min(TICK)
            } else {
                left
            };
            if wait_readable(&[self.output.as_fd(), self.child.as_fd()], Some(patience))[1] {
                self.ending = Some((self.child.wait()?, self.bytes_read + PIPE_CAPACITY));
            }
        }
        let mut buffer = [0; 16 << 10];
        let count = none_if_blocked(rustix::io::read(&self.output, &mut buffer));
        let count = count.failed_to(|| "read the program's output")?;
        self.bytes_read += count as u64;
        self.trace.output(&buffer[..count]);
        self.transcript.read_all(&buffer[..count]);
        // A descendant may go on writing for ever, so the drain has a bound.
        if let Some((status, _)) = self
            .ending
            .take_if(|(_, last)| count == 0 || self.bytes_read > *last)
        {
            self.exit = Some(status);
            self.trace.exit(status);
        }
        Ok(())
    }
}

fn none_if_blocked(result: Result<usize, Errno>) -> Result<usize, Errno> {
    match result {
        Err(Errno::AGAIN | Errno::INTR) => Ok(0),
        other => other,
    }
}
