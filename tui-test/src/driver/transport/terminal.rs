//! A program on a pseudo-terminal, directly or in a tmux pane.

use std::cell::RefCell;
use std::io::{self, Read};
use std::path::PathBuf;
use std::time::Duration;

use super::streams::{Sink, Source};
use super::{Panic, Ready, Transport};
use crate::emulator::CELL_PIXELS;
use crate::error::{Context, Error, ErrorKind, Result};
use crate::input::Signal;
use crate::process::{
    Activity, ActivityProbe, Child, Line, LineMode, Process, Pty, Request, Sleep, State, Timer,
    executable_of, wait_readable,
};
use crate::sandbox::{Launch, Pane, Sandbox};
use crate::system::{AsFd, BorrowedFd, OwnedFd, Pid, foreground_job};

/// The most standard output that is captured.
const MAX_STDOUT: usize = 64 << 20;

/// Each may have to be searched for the place of a panic.
const MAX_EXECUTABLES: usize = 16;

pub(crate) struct Tty {
    sandbox: Sandbox,
    pty: Pty,
    child: Child,
    /// The program's own, and those that it has been seen to run, as a wrapper script does.
    executables: RefCell<Vec<PathBuf>>,
    /// With `in_tmux`, the pane that `child` runs in, and the client that shows it on `pty`.
    tmux: Option<(Pane, Child)>,
    probe: ActivityProbe,
    /// The terminal's mode before the program started.
    first_mode: LineMode,
    stdin: Option<Source>,
    stdout: Option<(Sink, Vec<u8>)>,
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
        let first_mode = pty.line().mode()?;
        let stdin = launch.stdin.clone().map(Source::new).transpose()?;
        let stdout = launch.captures_stdout.then(Sink::new).transpose()?;
        let stdio = [
            stdin.as_ref().map_or(slave.as_fd(), |it| it.theirs.as_fd()),
            stdout
                .as_ref()
                .map_or(slave.as_fd(), |it| it.theirs.as_fd()),
            slave.as_fd(),
        ];
        let spawn = |spawn: &_| sandbox.supervisor().spawn(spawn, stdio);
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
            executables: RefCell::new(vec![program.program]),
            pty,
            child,
            tmux,
            first_mode,
            stdin,
            stdout: stdout.map(|it| (it, Vec::new())),
        })
    }

    /// Serves the pipes beside the terminal. False if nothing has moved.
    fn pump(&mut self) -> Result<bool> {
        let mut has_moved = self.stdin.as_mut().map_or(Ok(false), Source::write)?;
        if let Some((sink, captured)) = &mut self.stdout {
            // A pipe holds no more than this, unless the program has enlarged it.
            let mut buffer = vec![0; 64 << 10];
            let count = sink.read(&mut buffer)?;
            captured.extend_from_slice(&buffer[..count.min(MAX_STDOUT + 1 - captured.len())]);
            has_moved |= count > 0;
        }
        Ok(has_moved)
    }

    /// What has been captured.
    pub fn stdout(&self) -> Result<String> {
        match &self.stdout {
            Some((_, it)) if it.len() <= MAX_STDOUT => Ok(String::from_utf8_lossy(it).into()),
            Some(_) => Err(ErrorKind::Forbidden.error(format!(
                "the program has written more than the limit of {} MiB to standard output",
                MAX_STDOUT >> 20
            ))),
            None => Err(
                Error::new("standard output is on the screen, and is not captured")
                    .note("ask for that with `capture_stdout`"),
            ),
        }
    }

    /// What becomes readable when there is something to take in.
    pub fn sources(&self, for_exit: bool) -> Vec<BorrowedFd<'_>> {
        let captured = self.stdout.as_ref().map(|it| it.0.as_fd());
        let exit = for_exit.then(|| self.child.as_fd());
        [self.pty.as_fd()]
            .into_iter()
            .chain(self.tap())
            .chain(captured)
            .chain(exit)
            .collect()
    }

    /// How soon it needs a turn, even if nothing becomes readable.
    pub fn next_look(&self) -> Option<Duration> {
        self.stdin.as_ref()?.next_write()
    }

    /// Each way in which the terminal's mode differs from what it was at the start.
    pub fn mode_changes(&self) -> Result<Vec<String>> {
        Ok(self.known_mode()?.changes_from(&self.first_mode))
    }

    /// For a check, which must not be given a guess.
    pub fn known_mode(&self) -> Result<LineMode> {
        self.mode()?;
        self.line().mode().map_err(|error| {
            error.note("the system has revoked the terminal, as macOS does when the program exits")
        })
    }

    fn note_executables(&self, processes: &[Process]) {
        let mut known = self.executables.borrow_mut();
        let children = processes.iter().filter(|it| it.parent().is_some());
        for path in children.filter_map(|it| executable_of(it.pid())?.read_link().ok()) {
            if known.len() < MAX_EXECUTABLES && !known.contains(&path) {
                known.push(path);
            }
        }
    }

    fn sleep_of(&self, processes: &[Process]) -> Sleep {
        let mut sleep = Sleep::of(processes);
        if let Some(clock) = &self.sandbox.clock().virtual_clock {
            let shortest = clock.ask(Request::Look).ok().and_then(|it| it.shortest);
            let timer = shortest.map(|length| Timer {
                source: 0,
                length,
                wakeups: clock.elapsed().as_nanos() as u64,
            });
            sleep.timers = Vec::from_iter(timer);
            return sleep;
        }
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

    fn tap(&self) -> Option<BorrowedFd<'_>> {
        Some(self.tmux.as_ref()?.0.tap.as_ref()?.as_fd())
    }

    /// See [`Pane::flush_tap`].
    pub fn flush_tap(&self) {
        (self.tmux.iter()).for_each(|(pane, _)| pane.flush_tap(&self.sandbox));
    }

    /// Blocks the program's writes, or lets them go on.
    pub fn hold_output(&self, hold: bool) {
        self.line().hold_output(hold);
    }

    fn line(&self) -> &Line {
        (self.tmux.as_ref()).map_or(self.pty.line(), |(pane, _)| &pane.line)
    }

    pub fn pty(&self) -> &Pty {
        &self.pty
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

    pub fn runs_python_or_node(&self) -> bool {
        let processes = self.sandbox.processes().into_iter();
        let mut paths = processes.filter_map(|it| executable_of(it.pid())?.read_link().ok());
        paths.any(|path| {
            let name = path.file_name().unwrap_or_default().to_string_lossy();
            name.starts_with("python") || name.starts_with("node")
        })
    }

    pub fn foreground_job(&self) -> Option<Pid> {
        foreground_job(&self.pty).filter(|_| self.tmux.is_none())
    }

    pub fn close_pane(&self) {
        (self.tmux.iter()).for_each(|(pane, _)| pane.close(&self.sandbox));
    }
}

impl Transport for Tty {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        self.pty.read(buffer)
    }

    fn read_pane(&mut self, buffer: &mut [u8]) -> Option<usize> {
        let tap = &mut self.tmux.as_mut()?.0.tap;
        match tap.as_mut()?.read(buffer) {
            Ok(count @ 1..) => Some(count),
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => Some(0),
            // The pane has gone, or the program has used `pipe-pane` itself.
            _ => {
                *tap = None;
                None
            }
        }
    }

    fn write(&mut self, bytes: &[u8]) -> Result<usize> {
        self.pty.write(bytes)
    }

    fn wait(&mut self, limit: Duration, for_exit: bool) -> Result<Ready> {
        let limit = limit.min(self.next_look().unwrap_or(limit));
        let ready = wait_readable(&self.sources(for_exit), Some(limit));
        self.pump()?;
        Ok(match ready[..] {
            [_, .., true] if for_exit => Ready::Exit(self.child.wait()?),
            [true, ..] => Ready::Output,
            [_, true, ..] if self.tap().is_some() => Ready::Output,
            _ => Ready::Nothing,
        })
    }

    fn unread(&self) -> u64 {
        let in_pane = self.tmux.as_ref().map_or(0, |(pane, _)| pane.line.unread());
        self.pty.line().unread() + in_pane
    }

    fn mode(&self) -> Result<LineMode> {
        if self.pty.is_closed() {
            return Err(ErrorKind::Refused.error("the terminal has been closed"));
        }
        // Only a terminal that has been revoked has none. The exit is on its way then.
        Ok((self.line().mode()).unwrap_or_else(|_| self.first_mode.clone()))
    }

    fn activity(&mut self) -> Activity {
        let mut activity = self.probe.sample();
        // A program that is blocked on one of our pipes is waiting for us.
        activity.busy |= self.pump().unwrap_or(false);
        // Only the tracer knows a process that it holds from one that job control has stopped.
        if let Some(clock) = &self.sandbox.clock().virtual_clock {
            let is_busy = || {
                clock
                    .ask(Request::Look)
                    .is_ok_and(|it| it.state != State::Idle)
            };
            activity.busy = activity.busy || (activity.stopped && is_busy());
            activity.stopped &= !activity.busy;
        }
        activity
    }

    fn sleep(&self) -> Sleep {
        let processes = self.sandbox.processes();
        self.note_executables(&processes);
        self.sleep_of(&processes)
    }

    fn own_sleep(&self) -> Sleep {
        let mut processes = self.sandbox.processes();
        self.note_executables(&processes);
        processes.retain(|it| !(self.is_in_tmux() && Pane::is_served_by(it)));
        self.sleep_of(&processes)
    }

    fn signal(&self, signal: Signal) {
        self.child.signal(signal);
    }

    fn has_panicked(&self, panic: &Panic<'_>) -> bool {
        panic.is_from(
            self.child.pid(),
            &self.executables.borrow(),
            &self.sandbox.processes(),
        )
    }

    fn close(&mut self) -> Result<()> {
        self.tmux.iter_mut().for_each(|(pane, _)| pane.tap = None);
        self.pty.close()
    }

    fn tty(&self) -> Option<&Tty> {
        Some(self)
    }
}
