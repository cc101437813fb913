//! The process that owns a sandbox's programs and its directory.
//!
//! It is this executable run again, taken over before `main`. It sits in a session of its own,
//! adopts every descendant whose parent dies, and watches a socket to the test. When that socket
//! closes, for whatever reason, it kills them all and removes the directory.

mod confined;
mod reaper;
mod serve;
mod teardown;
pub(super) mod wire;

use std::ffi::OsString;
use std::fs::DirBuilder;
use std::io::Read;
use std::net::Shutdown;
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::fs::DirBuilderExt;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::{Path, PathBuf};
use std::process::{self, Command, Stdio};
use std::sync::{Mutex, MutexGuard, PoisonError};

use super::os::{self, ActivityProbe};
use super::{Child, Process, Spawn};
use crate::error::{Context, Error, Result};

pub(super) use reaper::reap_all;
pub(super) use serve::serve_if_asked;

/// Holds the directory that a supervisor is to own.
const SUPERVISE: &str = "TUI_TEST_INTERNAL_SUPERVISE";
/// Holds the socket on which a tmux pane's host takes its order.
const HOST_PANE: &str = "TUI_TEST_INTERNAL_HOST_PANE";
/// Shows in `ps`, and makes a test harness stop at once should the takeover ever fail.
const SUPERVISOR_FLAG: &str = "--tui-test-supervisor";

pub(crate) struct Supervisor {
    root: PathBuf,
    pid: u32,
    state: Mutex<State>,
    confined: Option<confined::Confined>,
}

struct State {
    control: UnixStream,
    /// `None` after teardown.
    process: Option<process::Child>,
    started: Vec<u32>,
    keep: bool,
    /// Whether its first word has been read. Until a program must start, there is no need to wait.
    is_ready: bool,
}

impl State {
    fn await_ready(&mut self) -> Result<()> {
        if !std::mem::replace(&mut self.is_ready, true) && wire::read_number(&self.control).is_err()
        {
            return Err(Error::new("the sandbox's supervisor ended as it started")
                .note("tui-test must be linked into the executable, not into a shared library"));
        }
        Ok(())
    }
}

impl Supervisor {
    /// Starts a supervisor, and while it loads creates `root` and lets `fill` work on it.
    ///
    /// The supervisor comes first, so there is no moment at which killing the test would leave the
    /// directory behind.
    pub fn start(root: &Path, fill: impl FnOnce() -> Result<()>) -> Result<Self> {
        let what = || "start the sandbox's supervisor";
        let (control, theirs) = UnixStream::pair().failed_to(what)?;
        let process = Command::new(os::own_executable().failed_to(what)?)
            .arg(SUPERVISOR_FLAG)
            .env(SUPERVISE, root)
            // Out of reach of Ctrl-C from its first instruction.
            .process_group(0)
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()
            .failed_to(what)?;
        let supervisor = Self {
            root: root.to_owned(),
            pid: process.id(),
            confined: None,
            state: Mutex::new(State {
                control,
                process: Some(process),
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
        state.await_ready()?;
        let control = self
            .confined
            .as_ref()
            .map_or(&state.control, |it| &it.control);
        wire::send(control, wire::START, &fds).failed_to(what)?;
        drop(theirs);
        let child = Child::start(ours, spawn).map_err(|error| self.blame_walls(error, spawn))?;
        state.started.push(child.pid());
        Ok(child)
    }

    /// The variable by which a process is known to be ours where there is no subreaper.
    pub fn marker(&self) -> (OsString, OsString) {
        (os::MARKER.into(), self.root.clone().into())
    }

    pub fn processes(&self) -> Vec<Process> {
        let state = self.state();
        if state.process.is_none() {
            return Vec::new();
        }
        let entries = os::descendants(self.parent(), &self.root);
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
        let _ = wire::send(&state.control, wire::KEEP, &[]);
    }

    /// Ends every process and removes the directory. Later calls do nothing.
    pub fn tear_down(&self) -> Result<()> {
        let mut state = self.state();
        let Some(mut process) = state.process.take() else {
            return Ok(());
        };
        let _ = state.control.shutdown(Shutdown::Write);
        // In case a program stopped its parent. We have not reaped it, so the pid is still ours.
        let pid = rustix::process::Pid::from_child(&process);
        let _ = rustix::process::kill_process(pid, rustix::process::Signal::CONT);
        let _ = state.await_ready();
        let verdict = wire::read_number(&state.control);
        if matches!(verdict, Ok(0)) {
            reaper::reap_later(process);
            return Ok(());
        }
        let _ = process.wait();
        let mut complaint = String::new();
        let _ = state.control.set_nonblocking(true);
        let _ = state.control.read_to_string(&mut complaint);
        if complaint.is_empty() {
            complaint = "its supervisor was killed, so its programs may still be running".into();
            if !state.keep {
                let _ = teardown::remove_tree(&self.root);
            }
        }
        let root = self.root.display();
        Err(Error::new(format!(
            "failed to clean up `{root}`: {complaint}"
        )))
    }
}

impl Drop for Supervisor {
    fn drop(&mut self) {
        if let Err(error) = self.tear_down() {
            eprintln!("tui-test: {error}");
        }
    }
}

/// The command for a tmux pane that connects to `socket` and then serves it as a channel. tmux
/// would otherwise keep the program's exit status, and reinterpret its arguments.
pub(crate) fn pane_host_command(socket: &Path) -> Result<Vec<OsString>> {
    let mut order = OsString::from(format!("{HOST_PANE}="));
    order.push(socket);
    let executable = std::env::current_exe().failed_to(|| "find the test's executable")?;
    let flag = "--tui-test-pane-host".into();
    Ok(vec!["env".into(), order, executable.into(), flag])
}
