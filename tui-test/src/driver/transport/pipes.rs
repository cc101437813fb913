//! A program on pipes, whose whole input is known from the start.

use std::path::PathBuf;
use std::time::Duration;

use super::streams::{Sink, Source};
use super::{Panic, Ready, Transport};
use crate::error::{Error, Result};
use crate::input::Signal;
use crate::process::{Activity, ActivityProbe, Child, LineMode, Sleep, wait_readable};
use crate::sandbox::{Launch, Sandbox};
use crate::system::AsFd;

pub(in crate::driver) struct Pipes {
    sandbox: Sandbox,
    child: Child,
    executable: PathBuf,
    input: Source,
    /// Standard output and standard error, in the order they were written.
    output: Sink,
    probe: ActivityProbe,
}

impl Pipes {
    pub fn start(sandbox: &Sandbox, launch: &Launch, input: Vec<u8>) -> Result<Self> {
        let program = sandbox.prepare(&launch.command)?;
        let (input, output) = (Source::new(input.into())?, Sink::new()?);
        let both = output.theirs.as_fd();
        Ok(Self {
            child: (sandbox.supervisor()).spawn(&program, [input.theirs.as_fd(), both, both])?,
            executable: program.program,
            sandbox: sandbox.clone(),
            input,
            output,
            probe: sandbox.supervisor().probe(),
        })
    }
}

impl Transport for Pipes {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        self.output.read(buffer)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<usize> {
        Ok(bytes.len())
    }

    fn wait(&mut self, limit: Duration, for_exit: bool) -> Result<Ready> {
        self.input.write()?;
        let limit = limit.min(self.input.next_write().unwrap_or(limit));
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
        self.input.unsent() as u64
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
            std::slice::from_ref(&self.executable),
            &self.sandbox.processes(),
        )
    }

    fn is_pipe(&self) -> bool {
        true
    }
}
