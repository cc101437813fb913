//! A program on a pseudo-terminal, directly or in a tmux pane.

use std::os::fd::{AsFd, OwnedFd};
use std::path::PathBuf;
use std::time::Duration;

use rustix::process::Pid;

use super::{Panic, Ready, Transport};
use crate::emulator::CELL_PIXELS;
use crate::error::{Context, Result};
use crate::input::Signal;
use crate::process::{
    Activity, ActivityProbe, Child, Line, LineMode, Pty, Sleep, Timer, wait_readable,
};
use crate::sandbox::{Launch, Pane, Sandbox};

pub(crate) struct Tty {
    sandbox: Sandbox,
    pty: Pty,
    child: Child,
    executable: PathBuf,
    /// With `in_tmux`, the pane that `child` runs in, and the client that shows it on `pty`.
    tmux: Option<(Pane, Child)>,
    probe: ActivityProbe,
}

/// Second descriptors for a terminal, for a thread that does not hold the executor.
pub(crate) struct Handles {
    pub master: OwnedFd,
    /// The end that the program itself reads.
    pub line: Line,
}

impl Tty {
    pub(in crate::driver) fn start(sandbox: &Sandbox, launch: &Launch) -> Result<Self> {
        let program = sandbox.prepare(&launch.command)?;
        let pty = sandbox.supervisor().open_pty(launch.size, CELL_PIXELS)?;
        let slave = pty.open_slave()?;
        let spawn = |spawn: &_| sandbox.supervisor().spawn(spawn, [slave.as_fd(); 3]);
        let (child, tmux) = if launch.in_tmux {
            let (pane, channel) = Pane::create(sandbox, launch.size)?;
            let client = spawn(&sandbox.prepare(&pane.attach_command())?)?;
            (Child::start(channel, &program)?, Some((pane, client)))
        } else {
            (spawn(&program)?, None)
        };
        Ok(Self {
            probe: sandbox.supervisor().probe(),
            sandbox: sandbox.clone(),
            executable: program.program,
            pty,
            child,
            tmux,
        })
    }

    fn line(&self) -> &Line {
        (self.tmux.as_ref()).map_or(self.pty.line(), |(pane, _)| &pane.line)
    }

    pub fn pty(&self) -> &Pty {
        &self.pty
    }

    pub fn child(&self) -> &Child {
        &self.child
    }

    pub fn handles(&self) -> Result<Handles> {
        let what = || "share the terminal";
        Ok(Handles {
            master: self.pty.as_fd().try_clone_to_owned().failed_to(what)?,
            line: self.line().try_clone().failed_to(what)?,
        })
    }

    /// Whether the program runs in our own tmux pane.
    pub fn is_in_tmux(&self) -> bool {
        self.tmux.is_some()
    }

    /// Whether any tmux may be reading our keys.
    pub fn may_reach_tmux(&self) -> bool {
        self.sandbox.uses_tmux()
    }

    pub fn resize(&self, size: (u16, u16)) -> Result<()> {
        self.pty.resize(size, CELL_PIXELS)?;
        (self.tmux.as_ref()).map_or(Ok(()), |(pane, _)| pane.resize(&self.sandbox, size))
    }

    pub fn foreground_job(&self) -> Option<Pid> {
        let job = rustix::termios::tcgetpgrp(&self.pty);
        job.ok().filter(|_| self.tmux.is_none())
    }

    pub fn close_pane(&self) {
        (self.tmux.iter()).for_each(|(pane, _)| pane.close(&self.sandbox));
    }
}

impl Transport for Tty {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        self.pty.read(buffer)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<usize> {
        self.pty.write(bytes)
    }

    fn wait(&mut self, limit: Duration, for_exit: bool) -> Result<Ready> {
        let fds = [self.pty.as_fd(), self.child.as_fd()];
        Ok(
            match wait_readable(&fds[..1 + usize::from(for_exit)], Some(limit))[..] {
                [_, true] => Ready::Exit(self.child.wait()?),
                [true, ..] => Ready::Output,
                _ => Ready::Nothing,
            },
        )
    }

    fn unread(&self) -> u64 {
        let in_pane = self.tmux.as_ref().map_or(0, |(pane, _)| pane.line.unread());
        self.pty.line().unread() + in_pane
    }

    fn mode(&self) -> Result<LineMode> {
        self.line().mode()
    }

    fn activity(&mut self) -> Activity {
        self.probe.sample()
    }

    fn sleep(&self) -> Sleep {
        let mut sleep = Sleep::of(&self.sandbox.processes());
        // The kernel keeps this timer in the terminal, and not in the thread that reads.
        let timeout = self.mode().ok().and_then(|mode| mode.read_timeout());
        if let Some((length, wakeups)) = timeout.zip(sleep.reader_wakeups) {
            sleep.timers.push(Timer {
                source: 0,
                length,
                wakeups,
            });
        }
        sleep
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

    fn tty(&self) -> Option<&Tty> {
        Some(self)
    }
}
