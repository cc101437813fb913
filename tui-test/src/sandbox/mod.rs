//! A private home, environment and tmux namespace, and the fixture that fills them.

mod build;
mod clock;
mod command;
mod confine;
mod emulation;
mod environment;
mod files;
mod fixture;
mod git;
#[cfg(feature = "graphics")]
mod graphics;
mod lock;
mod merge;
mod terminfo;
mod tmux;

use std::collections::BTreeMap;
use std::ffi::{OsStr, OsString};
use std::path::{Path, PathBuf};
use std::process::Output;
use std::sync::Arc;
use std::time::Duration;
use std::{fmt, fs};

pub(crate) use clock::{Clock, Deadline};
pub(crate) use command::find_on_host;
pub(crate) use environment::{in_ci, wants_backtrace};
pub use fixture::Fixture;
pub use fixture::pass_backtrace;
pub(crate) use fixture::{Launch, Quit, check_size, owned_args};
pub use git::GitRepo;
pub use lock::FileLock;
pub(crate) use tmux::Pane;

use crate::error::{Context, OrPanic, Result};
use crate::process::{Process, Supervisor};

/// The private environment of one scenario: its files, its processes and its tmux server.
///
/// Paths are relative to the private home. An absolute path must lie inside the sandbox. The
/// methods panic when they fail, which fails the scenario at the caller's line.
///
/// A clone is another handle to the same sandbox, which lasts until the scenario ends or, outside
/// a scenario, until the last handle and terminal are dropped.
#[derive(Clone)]
pub struct Sandbox(Arc<Inner>);

struct Inner {
    root: PathBuf,
    home: PathBuf,
    env: BTreeMap<OsString, OsString>,
    /// The program's working directory.
    cwd: PathBuf,
    /// Bounds a command, before scaling.
    timeout: Duration,
    clock: Clock,
    daemons: Vec<String>,
    logs: Vec<PathBuf>,
    keep_on_failure: bool,
    supervisor: Supervisor,
}

impl Sandbox {
    /// The private home directory.
    pub fn home(&self) -> &Path {
        &self.0.home
    }

    /// The absolute form of `path`, which need not exist.
    #[track_caller]
    pub fn path(&self, path: impl AsRef<Path>) -> PathBuf {
        self.resolve(path.as_ref()).or_panic()
    }

    /// The contents of a text file.
    #[track_caller]
    pub fn read(&self, path: impl AsRef<Path>) -> String {
        self.try_read(path.as_ref()).or_panic()
    }

    /// Writes a file, and creates the directories above it.
    #[track_caller]
    pub fn write(&self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) {
        self.try_write(path.as_ref(), contents.as_ref()).or_panic();
    }

    /// Merges into a TOML file, as [`Fixture::merge_toml`] does.
    #[track_caller]
    pub fn merge_toml(&self, path: impl AsRef<Path>, toml: &str) {
        self.merge(path.as_ref(), toml, merge::toml).or_panic();
    }

    /// Merges into a JSON file, as [`Fixture::merge_json`] does.
    #[track_caller]
    pub fn merge_json(&self, path: impl AsRef<Path>, json: &str) {
        self.merge(path.as_ref(), json, merge::json).or_panic();
    }

    /// Runs a command to its end, with the program's environment and working directory.
    ///
    /// There is no shell and no input. It fails if the command cannot start, outlasts the
    /// timeout or prints more than 64 MiB; a status other than 0 is for the caller to judge.
    #[track_caller]
    pub fn run(&self, command: impl IntoIterator<Item = impl AsRef<OsStr>>) -> Output {
        self.try_run(&owned_args(command), &self.0.cwd, &[])
            .or_panic()
    }

    /// The names of the sessions on the private tmux server; none if it is not running.
    #[track_caller]
    pub fn tmux_sessions(&self) -> Vec<String> {
        self.try_tmux_sessions().or_panic()
    }

    /// Every live process that was started in the sandbox, daemons included.
    pub fn processes(&self) -> Vec<Process> {
        self.0.supervisor.processes()
    }

    /// Processes whose parent has died, other than tmux servers and declared daemons.
    pub(crate) fn orphans(&self) -> Vec<Process> {
        let expected = |process: &Process| {
            tmux::is_server(process) || self.0.daemons.iter().any(|name| process.is(name))
        };
        let mut processes = self.processes();
        processes.retain(|process| process.is_orphan() && !expected(process));
        processes
    }

    pub(crate) fn root(&self) -> &Path {
        &self.0.root
    }

    /// The random part of the root's name.
    pub(crate) fn id(&self) -> String {
        let name = self
            .0
            .root
            .file_name()
            .unwrap_or_default()
            .to_string_lossy();
        name.trim_start_matches(build::PREFIX).to_owned()
    }

    pub(crate) fn clock(&self) -> &Clock {
        &self.0.clock
    }

    pub(crate) fn supervisor(&self) -> &Supervisor {
        &self.0.supervisor
    }

    /// The logs that the fixture names.
    pub(crate) fn logs(&self) -> &[PathBuf] {
        &self.0.logs
    }

    /// Notes that the test failed, and returns where the files stay if they are to be kept.
    pub(crate) fn mark_failed(&self) -> Option<&Path> {
        self.0.keep_on_failure.then(|| {
            self.0.supervisor.keep_files();
            self.root()
        })
    }

    fn try_read(&self, path: &Path) -> Result<String> {
        let file = self.resolve_file(path)?;
        fs::read_to_string(file).failed_to(|| format!("read `{}`", path.display()))
    }

    fn merge(&self, path: &Path, patch: &str, merge: merge::Merge) -> Result<()> {
        let old = match self.resolve(path)?.exists() {
            true => self.try_read(path)?,
            false => String::new(),
        };
        let merged = merge(&old, patch).failed_to(|| format!("merge into `{}`", path.display()))?;
        self.try_write(path, merged.as_bytes())
    }
}

impl fmt::Debug for Sandbox {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_tuple("Sandbox").field(&self.0.root).finish()
    }
}
