//! A second supervisor, inside bubblewrap's namespaces.
//!
//! The sandbox's own supervisor stays outside, where it can remove the directory, and runs
//! bubblewrap as one of its programs. Inside, this executable runs once more as process 1 and
//! starts all the others, so they share one set of namespaces, and they all end when it does.

use std::env;
use std::ffi::OsString;
use std::fs::{self, File};
use std::io::{self, Read};
use std::os::fd::{AsFd, AsRawFd};
use std::os::unix::net::UnixStream;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::role::{SERVE_CONFINED, control_pair};
use super::{Supervisor, serve, wire};
use crate::error::{Context, Error, ErrorKind, Result};
use crate::process::os::{self, Entry, SignalPipe, Takeover};
use crate::process::{Pty, Spawn};

/// How long bubblewrap may take, should a mount hang.
const TIMEOUT: Duration = Duration::from_secs(60);

pub(super) struct Confined {
    /// Takes the requests to start programs.
    pub control: UnixStream,
    /// Process 1, by its id outside.
    pid: u32,
    /// Its root directory. Unlike a path with the pid in it, this can never come to mean another's.
    root: File,
}

impl Supervisor {
    /// From now on, starts every program under `bwrap`, which is that command less its program.
    pub fn confine(&mut self, mut bwrap: Vec<OsString>) -> Result<()> {
        let what = || "confine the sandbox";
        bwrap.extend(["--as-pid-1", "--setenv", SERVE_CONFINED, "1", "--"].map(OsString::from));
        bwrap.extend([
            env::current_exe().failed_to(what)?.into(),
            "--tui-test-confined".into(),
        ]);
        let libraries = env::var_os("LD_LIBRARY_PATH").map(|path| ("LD_LIBRARY_PATH".into(), path));
        let spawn = Spawn {
            program: bwrap[0].clone().into(),
            args: bwrap,
            env: libraries.into_iter().collect(),
            cwd: "/".into(),
        };
        let (control, theirs) = control_pair().failed_to(what)?;
        let (stderr, output) = UnixStream::pair().failed_to(what)?;
        let bwrap = self.spawn(&spawn, [theirs.as_fd(), output.as_fd(), output.as_fd()])?;
        drop((theirs, output));

        control.set_read_timeout(Some(TIMEOUT)).failed_to(what)?;
        if wire::read_number(&control).is_err() {
            return Err(refusal(stderr));
        }
        let mut entries = os::descendants(self.pid, &self.root, &[]).into_iter();
        let first = entries.find(|entry| {
            os::local_pid(entry.parent) == Some(bwrap.pid()) && inner_pid(entry.pid) == Some(1)
        });
        let pid = first
            .ok_or_else(|| {
                ErrorKind::System
                    .error("failed to confine the sandbox: `bwrap` made no process namespace")
            })?
            .pid;
        let root = File::open(format!("/proc/{pid}/root")).failed_to(what)?;
        self.state().started.clear();
        self.confined = Some(Confined { control, pid, root });
        Ok(())
    }

    /// The process that starts the sandbox's programs and adopts their orphans.
    pub(super) fn parent(&self) -> u32 {
        self.confined.as_ref().map_or(self.pid, |it| it.pid)
    }

    /// A process inside the namespaces, if the sandbox is confined.
    #[cfg(feature = "graphics")]
    pub fn confined_pid(&self) -> Option<u32> {
        self.confined.as_ref().map(|it| it.pid)
    }

    /// Our ids for the processes that their parent knows as `inner`.
    pub(super) fn outer_pids(&self, entries: &[Entry], inner: &[u32]) -> Vec<u32> {
        let known_as = match self.confined {
            Some(_) => inner_pid,
            None => os::local_pid,
        };
        let pids = entries.iter().map(|entry| entry.pid);
        // One that has just ended is given the benefit of the doubt, and not called an orphan.
        pids.filter(|&pid| known_as(pid).is_none_or(|pid| inner.contains(&pid)))
            .collect()
    }

    /// Adds a hint if a program failed to start because it is hidden.
    pub(super) fn explain_if_hidden(&self, error: Error, spawn: &Spawn) -> Error {
        let real = spawn
            .program
            .canonicalize()
            .unwrap_or_else(|_| spawn.program.clone());
        let hidden = self.confined.is_some()
            && [&spawn.program, &real]
                .iter()
                .any(|path| self.reach(path).symlink_metadata().is_err());
        error.with_notes(hidden.then(|| {
            "confinement hides it; show it with `Fixture::expose`, or `expose` in YAML".into()
        }))
    }

    /// A terminal of the kind that the sandbox's programs can name: a confined one has its own
    /// `/dev/pts`, which keeps it off the terminals of the machine's users.
    pub fn open_pty(&self, size: (u16, u16), cell_pixels: (u16, u16)) -> Result<Pty> {
        match self.confined {
            Some(_) => Pty::open_in(&self.reach(Path::new("/dev/pts")), size, cell_pixels),
            None => Pty::open(size, cell_pixels),
        }
    }

    /// A path by which we reach what the sandbox's programs know as the absolute `path`.
    pub fn reach(&self, path: &Path) -> PathBuf {
        match &self.confined {
            Some(confined) => format!(
                "/proc/self/fd/{}{}",
                confined.root.as_raw_fd(),
                path.display()
            )
            .into(),
            None => path.to_owned(),
        }
    }
}

fn refusal(stderr: UnixStream) -> Error {
    let mut message = Vec::new();
    let _ = stderr.set_nonblocking(true);
    let _ = stderr.take(4096).read_to_end(&mut message);
    let message = String::from_utf8_lossy(&message);
    let message = Some(message.trim()).filter(|message| !message.is_empty());
    ErrorKind::System.error(format!("failed to confine the sandbox: {}", message.unwrap_or("`bwrap` did not start it, and gave no reason")))
        .note("bubblewrap must be allowed to make namespaces, which most containers and some distributions forbid")
}

/// A process's id in the innermost namespace that it is in.
fn inner_pid(pid: u32) -> Option<u32> {
    let status = fs::read(format!("/proc/{pid}/status")).ok()?;
    let status = String::from_utf8_lossy(&status);
    let ids = status
        .lines()
        .find_map(|line| line.strip_prefix("NSpid:"))?;
    ids.split_whitespace().next_back()?.parse().ok()
}

/// Process 1's side. Orphans come to it by themselves, and the kernel kills what is left at its end.
pub(super) fn serve(takeover: &Takeover, control: &UnixStream) -> io::Result<()> {
    let signals = SignalPipe::install()?;
    wire::write_number(control, 0)?;
    serve::serve_requests(takeover, control, &signals, || {});
    Ok(())
}
