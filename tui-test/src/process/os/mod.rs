//! Everything that differs between operating systems, and all `unsafe` code.
//!
//! Linux has a subreaper and `/proc`. Other Unix systems get a fallback on `ps`, which
//! `TUI_TEST_PORTABLE=1` selects on Linux too, so that it can be tested there.

#[allow(unsafe_code)]
mod anchor;
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
mod launch;
#[cfg(target_os = "linux")]
mod linux;
#[cfg(not(all(target_os = "linux", target_arch = "x86_64")))]
mod no_tracer;
mod portable;
pub(super) mod sleep;
#[cfg(target_os = "linux")]
#[allow(unsafe_code)]
mod stack;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
mod tracer;
#[allow(unsafe_code)]
mod unix;
mod values;

use std::io::{PipeWriter, Write};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::path::{Path, PathBuf};
use std::process::Command;
use std::time::Duration;
use std::{env, io};

use rustix::event::{PollFd, PollFlags, Timespec, poll};
use rustix::process::Pid;
use rustix::termios::isatty;

use super::Spawn;

#[cfg(not(all(target_os = "linux", target_arch = "x86_64")))]
pub(super) use no_tracer::Tracer;
#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
pub(super) use tracer::Tracer;
pub use unix::AT_EXIT;
pub(super) use unix::{SignalPipe, Takeover, duplicate_master, leave_session};
pub(crate) use unix::{exit_now, find_bytes};
pub(crate) use values::Activity;
pub(super) use values::Entry;

/// Names the sandbox in its programs' environment. The fallback finds daemons by it.
pub(super) const MARKER: &str = "TUI_TEST_SANDBOX";

/// Samples the [`Activity`] of a supervisor's descendants.
pub(crate) struct ActivityProbe {
    supervisor: u32,
    root: PathBuf,
    #[cfg(target_os = "linux")]
    files: linux::ProcFiles,
}

impl ActivityProbe {
    pub(super) fn new(supervisor: u32, root: &Path) -> Self {
        Self {
            supervisor,
            root: root.to_owned(),
            #[cfg(target_os = "linux")]
            files: linux::ProcFiles::default(),
        }
    }

    pub(crate) fn sample(&mut self) -> Activity {
        #[cfg(target_os = "linux")]
        if native() {
            return self.files.activity(self.supervisor);
        }
        portable::activity(self.supervisor, &self.root)
    }
}

#[cfg(target_os = "linux")]
fn native() -> bool {
    static NATIVE: once_cell::sync::Lazy<bool> = once_cell::sync::Lazy::new(|| {
        env::var_os("TUI_TEST_PORTABLE").is_none_or(|value| value != "1")
            && Path::new("/proc/self/stat").exists()
    });
    *NATIVE
}

/// Makes this process the parent of any descendant whose own parent dies, where the OS can.
pub(super) fn adopt_orphans() -> io::Result<()> {
    #[cfg(target_os = "linux")]
    if native() {
        rustix::process::set_child_subreaper(Some(rustix::process::getpid()))?;
    }
    Ok(())
}

/// Says why a virtual clock cannot work on this machine, as far as that shows before a launch.
pub(super) fn check_clock() -> Result<(), &'static str> {
    #[cfg(all(target_os = "linux", target_arch = "x86_64"))]
    if native() {
        return match linux::own_pid() == std::process::id() {
            true => Ok(()),
            false => Err("`/proc` shows another process namespace than ours"),
        };
    }
    Err("that takes Linux with `/proc`, on an x86-64 processor")
}

/// A started program, which leads a process group.
pub(super) struct Job {
    pub pid: Pid,
    /// Keeps the group's [`anchor`], if it needs one.
    _lifeline: Option<PipeWriter>,
}

impl Drop for Job {
    /// The fallback has a second copy of the lifeline, which keeps the anchor's parent.
    fn drop(&mut self) {
        #[cfg(target_os = "linux")]
        if native() {
            return;
        }
        // The member may take one of them.
        let _ = self._lifeline.as_mut().map(|it| it.write(b"!!"));
    }
}

/// Starts a program in a new session, on these standard streams.
pub(super) fn start_in_session(
    takeover: &Takeover,
    spawn: &Spawn,
    stdio: [OwnedFd; 3],
) -> io::Result<Job> {
    let pipe = isatty(&stdio[2]).then(io::pipe).transpose()?;
    let (reader, _lifeline) = pipe.unzip();
    let lifeline = reader.as_ref().map(AsFd::as_fd);
    #[cfg(target_os = "linux")]
    if native() {
        let pid = launch::start_in_session(takeover, spawn, stdio, lifeline)?;
        return Ok(Job { pid, _lifeline });
    }
    let pid = unix::start_in_session(takeover, spawn.command_on(stdio), lifeline)?;
    if let Some(lifeline) = &_lifeline {
        portable::keep_session(
            pid.as_raw_nonzero().get().unsigned_abs(),
            lifeline.try_clone()?,
        );
    }
    Ok(Job { pid, _lifeline })
}

/// Starts a program as the foreground job of our own terminal, as a shell would.
pub(super) fn start_in_foreground(command: Command) -> io::Result<Job> {
    let (pid, _lifeline) = (unix::start_in_foreground(command)?, None);
    Ok(Job { pid, _lifeline })
}

/// The id under which one of our children is listed. It differs from the id that we know in a
/// process namespace that has no `/proc` of its own, as after `unshare -pf`.
pub(super) fn listed_pid(child: u32) -> u32 {
    #[cfg(target_os = "linux")]
    if native() {
        return linux::listed_pid(child);
    }
    child
}

/// The id by which we can signal a listed process. `None` if that has gone.
pub(super) fn local_pid(listed: u32) -> Option<u32> {
    #[cfg(target_os = "linux")]
    if native() {
        return linux::local_pid(listed);
    }
    Some(listed)
}

/// The live processes of the sandbox at `root`, parents first. It has `started` these programs.
pub(super) fn descendants(supervisor: u32, root: &Path, started: &[u32]) -> Vec<Entry> {
    #[cfg(target_os = "linux")]
    if native() {
        return linux::descendants(supervisor);
    }
    portable::descendants(supervisor, root, started)
}

/// The processes that the calling supervisor may kill next.
///
/// On Linux these are its own children only: no one else can reap them, so their pids cannot
/// pass to a stranger. Their children are adopted, and come up in the next round.
pub(super) fn next_to_kill(root: &Path) -> Vec<Entry> {
    #[cfg(target_os = "linux")]
    if native() {
        return linux::own_children();
    }
    portable::next_to_kill(root)
}

/// A path that runs this very executable, even after a rebuild has replaced the file.
pub(super) fn own_executable() -> io::Result<PathBuf> {
    let path = env::current_exe();
    if cfg!(target_os = "linux") && !path.as_ref().is_ok_and(|path| path.exists()) {
        return Ok("/proc/self/exe".into());
    }
    path
}

/// The file that a process is running, where the OS tells.
pub(crate) fn executable_of(pid: u32) -> Option<PathBuf> {
    cfg!(target_os = "linux").then(|| format!("/proc/{pid}/exe").into())
}

/// Whether the kernel can have given out the thread id `id` since it gave out `first`. A namespace
/// counts its ids apart, and more slowly, so `outer_first` is the same process as we know it.
pub(crate) fn ids_since(first: u32, id: u32, outer_first: u32) -> bool {
    let number = |name: &str| {
        let text = std::fs::read_to_string(format!("/proc/sys/kernel/{name}")).ok()?;
        text.trim().parse::<i64>().ok()
    };
    number("ns_last_pid")
        .zip(number("pid_max"))
        .is_none_or(|(last, limit)| {
            let since = |from: u32, to: i64| (to - i64::from(from)).rem_euclid(limit);
            i64::from(id) < limit && since(first, id.into()) <= since(outer_first, last)
        })
}

/// Blocks until one of `fds` can be read or has closed, and says which.
///
/// A signal ends the wait early with none ready; callers loop on their own deadline.
pub fn wait_readable(fds: &[BorrowedFd<'_>], timeout: Option<Duration>) -> Vec<bool> {
    let mut polled: Vec<_> = fds
        .iter()
        .map(|fd| PollFd::new(fd, PollFlags::IN))
        .collect();
    let timeout = timeout.and_then(|timeout| Timespec::try_from(timeout).ok());
    let _ = poll(&mut polled, timeout.as_ref());
    polled.iter().map(|fd| !fd.revents().is_empty()).collect()
}
