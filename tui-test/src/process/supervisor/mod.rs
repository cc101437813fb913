//! The process that owns a sandbox's programs and its directory.
//!
//! It is this executable run again, taken over before `main`. It sits in a session of its own,
//! adopts every descendant whose parent dies, and watches a socket to the test. When it is told to,
//! or that socket closes for whatever reason, it kills them all and removes the directory. Then it
//! can serve another sandbox.

mod confined;
mod pool;
mod role;
mod serve;
mod teardown;
pub(super) mod wire;

use std::ffi::OsString;
use std::fs::DirBuilder;
use std::io::Read;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::ffi::{OsStrExt, OsStringExt};
use std::os::unix::fs::DirBuilderExt;
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use self::pool::Worker;
use super::os::{self, ActivityProbe};
use super::{Child, Process, Spawn, VirtualClock, clock};
use crate::error::{Context, ErrorKind, Result};

pub(super) use pool::end_idle;
pub(super) use role::Role;

/// Shows in `ps`, and makes a test harness stop at once should the takeover ever fail.
pub(super) const SUPERVISOR_FLAG: &str = "--tui-test-supervisor";

pub(crate) struct Supervisor {
    root: PathBuf,
    pid: u32,
    state: Mutex<State>,
    confined: Option<confined::Confined>,
    clock: Option<Arc<VirtualClock>>,
}

struct State {
    /// `None` after teardown, when it may be serving another sandbox.
    worker: Option<Worker>,
    started: Vec<u32>,
    keep: bool,
    /// Whether its first reply has been read. Until a program must start, there is no need to wait.
    is_ready: bool,
}

impl State {
    /// The socket to the supervisor, once that has taken the directory on.
    fn control(&mut self) -> Result<&UnixStream> {
        let Some(Worker { control, .. }) = &self.worker else {
            return Err(ErrorKind::System.error("the sandbox has been torn down"));
        };
        if !std::mem::replace(&mut self.is_ready, true) && wire::read_number(control).is_err() {
            return Err(ErrorKind::System
                .error("the sandbox's supervisor ended as it started")
                .note("tui-test must be linked into the executable, not into a shared library"));
        }
        Ok(control)
    }
}

impl Supervisor {
    /// Takes or starts a supervisor, and meanwhile creates `root` and lets `fill` work on it.
    ///
    /// The supervisor comes first, so there is no moment at which killing the test would leave the
    /// directory behind.
    pub fn start(root: &Path, fill: impl FnOnce() -> Result<()>) -> Result<Self> {
        let worker = Worker::for_directory(root).failed_to(|| "start the sandbox's supervisor")?;
        let supervisor = Self {
            root: root.to_owned(),
            pid: worker.pid,
            confined: None,
            clock: None,
            state: Mutex::new(State {
                worker: Some(worker),
                started: Vec::new(),
                keep: false,
                is_ready: false,
            }),
        };
        let created = DirBuilder::new().mode(0o700).create(root);
        if created.is_err() {
            // Whatever is there is not ours.
            supervisor.keep_files();
        }
        let created = created.failed_to(|| format!("create `{}`", root.display()));
        let hint = "set TUI_TEST_TMPDIR to a short, writable directory";
        created.map_err(|error| error.note(hint))?;
        fill().map(|()| supervisor)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Starts a program in a new session, on these standard streams.
    pub fn spawn(&self, spawn: &Spawn, stdio: [BorrowedFd<'_>; 3]) -> Result<Child> {
        let what = || "reach the sandbox's supervisor";
        let (ours, theirs) = UnixStream::pair().failed_to(what)?;
        let fds = [theirs.as_fd(), stdio[0], stdio[1], stdio[2]];
        let mut state = self.state();
        let outer = state.control()?;
        let control = self.confined.as_ref().map_or(outer, |it| &it.control);
        wire::send(control, wire::START, &fds).failed_to(what)?;
        let let_go = wire::hold_until_answered(&ours, theirs, control).failed_to(what)?;
        let child = Child::start_then(ours, spawn, let_go);
        self.clock.iter().try_for_each(|clock| clock.check())?;
        let child = child.map_err(|error| self.explain_if_hidden(error, spawn))?;
        state.started.push(child.pid());
        Ok(child)
    }

    /// From now on, starts every program on a virtual clock, which begins at this date.
    pub fn start_clock(&mut self, start: Duration) -> Result<Arc<VirtualClock>> {
        os::check_clock().map_err(clock::refusal)?;
        let what = || "start the sandbox's clock";
        let (clock, theirs) = VirtualClock::new(start).failed_to(what)?;
        let mut state = self.state();
        let outer = state.control()?;
        let control = self.confined.as_ref().map_or(outer, |it| &it.control);
        wire::send(control, wire::CLOCK, &theirs.each_ref().map(AsFd::as_fd)).failed_to(what)?;
        drop(state);
        Ok(Arc::clone(self.clock.insert(Arc::new(clock))))
    }

    /// The variable by which a process is known to be ours where there is no subreaper.
    pub fn marker(&self) -> (OsString, OsString) {
        (os::MARKER.into(), self.root.clone().into())
    }

    pub fn processes(&self) -> Vec<Process> {
        let state = self.state();
        if state.worker.is_none() {
            return Vec::new();
        }
        let entries = os::descendants(self.parent(), &self.root, &state.started);
        let started = self.outer_pids(&entries, &state.started);
        let process = |entry| Process::new(entry, self.parent(), &started);
        entries.into_iter().map(process).collect()
    }

    pub fn probe(&self) -> ActivityProbe {
        ActivityProbe::new(self.parent(), &self.root)
    }

    /// Leaves the files in place at teardown. The processes still end.
    pub fn keep_files(&self) {
        let mut state = self.state();
        state.keep = true;
        if let Some(worker) = &state.worker {
            let _ = wire::send(&worker.control, wire::KEEP, &[]);
        }
    }

    /// Ends every process and removes the directory. Later calls do nothing.
    pub fn tear_down(&self) -> Result<()> {
        let mut state = self.state();
        let Some(mut worker) = state.worker.take() else {
            return Ok(());
        };
        let _ = wire::send(&worker.control, wire::END, &[]);
        // In case a program stopped its parent.
        worker.signal(rustix::process::Signal::CONT);
        if !state.is_ready {
            let _ = wire::read_number(&worker.control);
        }
        let remove_files = || {
            if !state.keep {
                let _ = teardown::remove_tree(&self.root);
            }
        };
        let mut problem = String::new();
        match wire::read_number(&worker.control) {
            Ok(wire::IDLE) => {
                worker.release();
                return Ok(());
            }
            Ok(wire::LEAVING) => {
                worker.end();
                // A signal may have made it clean up before the directory was made.
                remove_files();
                return Ok(());
            }
            Ok(_) => _ = worker.control.read_to_string(&mut problem),
            Err(_) => {}
        }
        worker.end();
        if problem.is_empty() {
            problem = "its supervisor was killed, so its programs may still be running".into();
            remove_files();
        }
        let root = self.root.display();
        Err(ErrorKind::System.error(format!("failed to clean up `{root}`: {problem}")))
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        if let Err(error) = self.tear_down() {
            eprintln!("tui-test: {error}");
        }
    }
}

const PANE_HOST_FLAG: &str = "--tui-test-pane-host";

/// The command for a tmux pane that connects to `socket` and then serves it as a channel. tmux
/// would otherwise keep the program's exit status, and reinterpret its arguments.
pub(crate) fn pane_host_command(socket: &Path) -> Result<Vec<OsString>> {
    role_command(role::HOST_PANE, socket, PANE_HOST_FLAG)
}

pub(crate) fn is_pane_host(process: &Process) -> bool {
    process.args().get(1).is_some_and(|it| it == PANE_HOST_FLAG)
}

/// The shell command for tmux's `pipe-pane`. It connects to `socket`, for [`receive_pane_tap`].
pub(crate) fn pane_tap_command(socket: &Path) -> Result<OsString> {
    let mut line = b"exec".to_vec();
    for word in role_command(role::TAP_PANE, socket, "--tui-test-pane-tap")? {
        let pieces = Vec::from_iter(word.as_bytes().split(|it| *it == b'\''));
        line.extend([b" '", &pieces.join(&br"'\''"[..])[..], b"'"].concat());
    }
    Ok(OsString::from_vec(line))
}

/// The socket on which tmux copies all that is written to the pane. It does not block.
pub(crate) fn receive_pane_tap(channel: UnixStream) -> Result<UnixStream> {
    let tap = wire::receive(&channel).and_then(|(_, mut fds)| fds.pop());
    let tap = (tap.map(UnixStream::from)).ok_or(std::io::ErrorKind::UnexpectedEof.into());
    tap.and_then(|it| it.set_nonblocking(true).map(|()| it))
        .failed_to(|| "read a tmux pane's output")
}

fn role_command(variable: &str, socket: &Path, flag: &str) -> Result<Vec<OsString>> {
    let mut order = OsString::from(format!("{variable}="));
    order.push(socket);
    let executable = std::env::current_exe().failed_to(|| "find the test's executable")?;
    Ok(vec!["env".into(), order, executable.into(), flag.into()])
}
