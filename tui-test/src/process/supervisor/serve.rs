//! The supervisor's own side: start programs, pass on signals, report exits.

use std::io::{self, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::time::Duration;
use std::{env, iter};

use rustix::process::{Pid, Signal, WaitOptions, kill_process, kill_process_group, wait};

use super::{teardown, wire};
use crate::process::Spawn;
use crate::process::os::{self, Job, SignalPipe, Takeover, Tracer};

pub(super) fn supervise(takeover: &Takeover, control: &UnixStream) -> io::Result<()> {
    let signals = SignalPipe::install()?;
    os::leave_session();
    os::adopt_orphans()?;
    while let Some(root) = next_directory(control, &signals) {
        if own(takeover, &root, control, &signals)? != wire::IDLE {
            break;
        }
    }
    Ok(())
}

/// A directory that has been sent is taken on even after a signal, since it may exist by now.
fn next_directory(control: &UnixStream, signals: &SignalPipe) -> Option<PathBuf> {
    loop {
        let timeout = signals.told_to_end().then_some(Duration::ZERO);
        if os::wait_readable(&[control.as_fd(), signals.as_fd()], timeout)[0] {
            return wire::receive_own(control);
        }
        if timeout.is_some() {
            return None;
        }
        signals.clear();
    }
}

/// Serves one sandbox and tears it down. Returns the verdict that it has sent.
fn own(
    takeover: &Takeover,
    root: &Path,
    mut control: &UnixStream,
    signals: &SignalPipe,
) -> io::Result<i32> {
    // Nothing may return early: the directory is ours to remove.
    let _ = wire::write_number(control, 0);

    let mut held = Vec::new();
    let keep = serve_requests(takeover, control, signals, || {
        if held.is_empty() {
            held = teardown::hold_directories(root);
        }
    });
    let killed = teardown::kill_descendants(root, signals);
    let removed = if keep {
        Ok(())
    } else {
        teardown::remove_tree(root)
    };
    let done = killed.and(removed);
    let verdict = match done {
        Err(_) => wire::FAILED,
        Ok(()) if signals.told_to_end() => wire::LEAVING,
        Ok(()) => wire::IDLE,
    };
    wire::write_number(control, verdict)?;
    done.or_else(|error| write!(control, "{error}"))?;
    Ok(verdict)
}

/// Serves `control` until the sandbox ends. Says whether the files are to be kept. `meanwhile` runs
/// while a program that has just been started is loading.
pub(super) fn serve_requests(
    takeover: &Takeover,
    control: &UnixStream,
    signals: &SignalPipe,
    mut meanwhile: impl FnMut(),
) -> bool {
    // The user's own would show in listings, and make a snapshot differ between machines.
    rustix::process::umask(rustix::fs::Mode::from_raw_mode(0o022));
    let mut programs = Programs::default();
    let mut keep = false;
    while programs.serve_until_readable(control, signals) {
        match wire::receive(control) {
            Some((wire::START, fds)) => {
                if let Ok([channel, stdio @ ..]) = <[OwnedFd; 4]>::try_from(fds) {
                    programs.start(channel.into(), |spawn, tracer| match tracer {
                        Some(tracer) => tracer.start(takeover, spawn, stdio),
                        None => os::start_in_session(takeover, spawn, stdio),
                    });
                    meanwhile();
                }
            }
            Some((wire::CLOCK, fds)) => {
                let sockets = <[OwnedFd; 2]>::try_from(fds).ok();
                programs.tracer = sockets.and_then(|[a, b]| Tracer::new(a.into(), b.into()).ok());
                if programs.tracer.is_none() {
                    break;
                }
            }
            Some((wire::KEEP, _)) => keep = true,
            _ => break,
        }
    }
    keep
}

/// Runs one program on the pane's terminal, then stays so that its last screen does.
pub(super) fn host_pane(socket: &Path) -> io::Result<()> {
    let signals = SignalPipe::install()?;
    let channel = UnixStream::connect(socket)?;
    let mut programs = Programs::default();
    programs.start(channel, |spawn, _| {
        let mut command = spawn.command();
        for name in ["TMUX", "TMUX_PANE", "TERM"] {
            command.envs(env::var_os(name).map(|value| (name, value)));
        }
        os::start_in_foreground(command)
    });
    let (never_readable, _held_open) = UnixStream::pair()?;
    programs.serve_until_readable(&never_readable, &signals);
    Ok(())
}

/// Gives our standard input to the test, so that no process has to stay and copy from it.
pub(super) fn hand_over_input(socket: &Path) -> io::Result<()> {
    let channel = UnixStream::connect(socket)?;
    wire::send(&channel, wire::TAP, &[io::stdin().as_fd()])?;
    // macOS may collect a socket in transit, so ours stays open until the test has hung up.
    wire::receive(&channel);
    Ok(())
}

#[derive(Default)]
struct Programs {
    /// Children that have not been reaped, each with the channel of whoever asked for it.
    jobs: Vec<(Job, UnixStream)>,
    tracer: Option<Tracer>,
}

impl Programs {
    fn start(
        &mut self,
        channel: UnixStream,
        start: impl FnOnce(&Spawn, Option<&mut Tracer>) -> io::Result<Job>,
    ) {
        let Ok(spawn) = wire::read_spawn(&channel) else {
            return;
        };
        match start(&spawn, self.tracer.as_mut()) {
            Ok(job) => {
                let _ = wire::write_number(&channel, job.pid.as_raw_nonzero().get());
                self.jobs.push((job, channel));
            }
            Err(error) => {
                let _ = wire::write_number(&channel, -errno(&error));
            }
        }
    }

    /// False if we were told to end instead.
    fn serve_until_readable(&mut self, control: &UnixStream, signals: &SignalPipe) -> bool {
        while !signals.told_to_end() {
            let channels = self.jobs.iter().map(|(_, channel)| channel.as_fd());
            let (ours, tracer) = ([signals.as_fd(), control.as_fd()], self.tracer.as_ref());
            let fds = channels.chain(ours).chain(tracer.map(Tracer::requests));
            let timeout = tracer.and_then(Tracer::next_look);
            let mut ready = os::wait_readable(&Vec::from_iter(fds), timeout).into_iter();
            self.jobs.retain(|(job, channel)| {
                ready.next() != Some(true) || pass_signal(job.pid, channel)
            });
            if ready.next() == Some(true) {
                signals.clear();
                self.report_exits();
            }
            if ready.next() == Some(true) {
                return true;
            }
            let is_asked = ready.next() == Some(true);
            if self.tracer.as_mut().is_some_and(|it| !it.serve(is_asked)) {
                break;
            }
        }
        false
    }

    fn report_exits(&mut self) {
        for (pid, status) in iter::from_fn(|| wait(WaitOptions::NOHANG).ok().flatten()) {
            let tracer = self.tracer.as_mut();
            if tracer.is_some_and(|it| it.handle(pid.as_raw_nonzero().get(), status.as_raw())) {
                continue;
            }
            for (_, channel) in self.jobs.extract_if(.., |(job, _)| job.pid == pid) {
                let _ = wire::write_number(&channel, status.as_raw());
            }
        }
    }
}

/// False once the channel has closed.
fn pass_signal(pid: Pid, channel: &UnixStream) -> bool {
    let number = wire::read_number(channel).ok();
    let _ = match number.and_then(Signal::from_named_raw) {
        // Like Ctrl-Z and `fg`, these are for the whole job: a wrapper script and its program.
        Some(signal @ (Signal::TSTP | Signal::CONT)) => kill_process_group(pid, signal),
        Some(signal) => kill_process(pid, signal),
        None => Ok(()),
    };
    number.is_some()
}

fn errno(error: &io::Error) -> i32 {
    error.raw_os_error().unwrap_or(libc::EINVAL)
}
