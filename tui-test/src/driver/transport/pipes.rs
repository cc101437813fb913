//! A program on pipes, whose whole input is known from the start.

use std::io::{self, PipeReader, PipeWriter};
use std::os::fd::AsFd;
use std::path::PathBuf;
use std::time::Duration;

use rustix::io::{Errno, ioctl_fionbio};

use super::{Panic, Ready, Transport};
use crate::error::{Context, Error, Result};
use crate::input::Signal;
use crate::process::{Activity, ActivityProbe, Child, LineMode, Sleep, wait_readable};
use crate::sandbox::{Launch, Sandbox};

/// How soon we try again to write into a full pipe.
const RETRY: Duration = Duration::from_millis(2);

pub(in crate::driver) struct Pipes {
    sandbox: Sandbox,
    child: Child,
    executable: PathBuf,
    /// Closed once all is written, so that the program sees the end of its input.
    stdin: Option<PipeWriter>,
    input: Vec<u8>,
    sent: usize,
    /// Standard output and standard error, in the order they were written.
    output: PipeReader,
    /// The program's own ends. While we hold them we get neither SIGPIPE nor a hangup.
    _held: (PipeReader, PipeWriter),
    probe: ActivityProbe,
}

impl Pipes {
    pub fn start(sandbox: &Sandbox, launch: &Launch, input: Vec<u8>) -> Result<Self> {
        let what = || "open a pipe";
        let program = sandbox.prepare(&launch.command)?;
        let (their_input, stdin) = io::pipe().failed_to(what)?;
        let (output, their_output) = io::pipe().failed_to(what)?;
        ioctl_fionbio(&stdin, true).failed_to(what)?;
        ioctl_fionbio(&output, true).failed_to(what)?;
        let both = their_output.as_fd();
        Ok(Self {
            child: (sandbox.supervisor()).spawn(&program, [their_input.as_fd(), both, both])?,
            executable: program.program,
            sandbox: sandbox.clone(),
            stdin: Some(stdin),
            input,
            sent: 0,
            output,
            _held: (their_input, their_output),
            probe: sandbox.supervisor().probe(),
        })
    }
}

fn none_if_blocked(result: Result<usize, Errno>) -> Result<usize, Errno> {
    match result {
        Err(Errno::AGAIN | Errno::INTR) => Ok(0),
        other => other,
    }
}

impl Transport for Pipes {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        none_if_blocked(rustix::io::read(&self.output, buffer))
            .failed_to(|| "read the program's output")
    }

    fn write(&mut self, bytes: &[u8]) -> Result<usize> {
        Ok(bytes.len())
    }

    fn wait(&mut self, mut limit: Duration, for_exit: bool) -> Result<Ready> {
        if let Some(stdin) = &self.stdin {
            let written = none_if_blocked(rustix::io::write(stdin, &self.input[self.sent..]));
            self.sent += written.failed_to(|| "write to the program")?;
            self.stdin.take_if(|_| self.sent == self.input.len());
            limit = limit.min(RETRY);
        }
        let fds = [self.output.as_fd(), self.child.as_fd()];
        Ok(
            match wait_readable(&fds[..1 + usize::from(for_exit)], Some(limit))[..] {
                [_, true] => Ready::Exit(self.child.wait()?),
                [true, ..] => Ready::Output,
                _ => Ready::Nothing,
            },
        )
    }

    /// What is in the pipe counts as taken.
    fn unread(&self) -> u64 {
        (self.input.len() - self.sent) as u64
    }

    fn mode(&self) -> Result<LineMode> {
        Err(Error::new("a program on pipes takes no keys"))
    }

    fn activity(&mut self) -> Activity {
        self.probe.sample()
    }

    fn sleep(&self) -> Sleep {
        Sleep::of(&self.sandbox.processes())
    }

    fn signal(&self, signal: Signal) {
        self.child.signal(signal);
    }

    fn has_panicked(&self, panic: &Panic<'_>) -> bool {
        panic.is_from(
            self.child.pid(),
            &self.executable,
            &self.sandbox.processes(),
        )
    }

    fn is_pipe(&self) -> bool {
        true
    }
}
