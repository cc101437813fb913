//! Ends a sandbox's processes, then removes its files.

use std::collections::VecDeque;
use std::fs::{self, Permissions};
use std::io;
use std::os::fd::AsFd;
use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::time::{Duration, Instant};

use rustix::process::{Pid, Signal, WaitOptions, kill_process, kill_process_group, wait};

use super::SUPERVISOR_FLAG;
use crate::process::os::{self, Entry, SignalPipe};

/// After this, a process that outlives SIGKILL (another user's, or stuck on a disk) is reported.
const TIMEOUT: Duration = Duration::from_secs(10);

/// A program that itself uses tui-test has supervisors, which need a moment to clean up after it.
/// Anchor processes have the same command line, and also end by themselves.
const NESTED_GRACE: Duration = Duration::from_millis(1500);

/// Without a subreaper, most of the processes are not our children and their end is not signalled.
const RECHECK: Duration = Duration::from_millis(20);

const MAX_HELD: usize = 16;

/// Removal takes a descriptor for each level of a tree, and a path may be only 1,024 bytes on macOS.
/// So a directory is moved up once its path below the root is longer than this.
const MAX_PATH_BELOW_ROOT: usize = 64;

/// SIGKILL at once: a daemon that is asked politely may write its files back.
pub(super) fn kill_descendants(root: &Path, signals: &SignalPipe) -> io::Result<()> {
    let started = Instant::now();
    loop {
        signals.clear();
        let has_children = loop {
            match wait(WaitOptions::NOHANG) {
                Ok(Some(_)) => {}
                other => break other.is_ok(),
            }
        };
        let left = os::next_to_kill(root);
        if left.is_empty() && !has_children {
            return Ok(());
        }
        if started.elapsed() > TIMEOUT {
            let names = left.iter().map(|it| format!("{} {}", it.pid, it.name));
            let names = names.collect::<Vec<_>>().join(", ");
            return Err(io::Error::other(format!("could not kill {names}")));
        }
        for entry in &left {
            let nested = entry.args.get(1).is_some_and(|arg| arg == SUPERVISOR_FLAG);
            if !nested || started.elapsed() > NESTED_GRACE {
                kill(entry);
            }
        }
        os::wait_readable(&[signals.as_fd()], Some(RECHECK));
    }
}

fn kill(entry: &Entry) {
    let Some(pid) = os::local_pid(entry.pid).and_then(|pid| Pid::from_raw(pid.try_into().ok()?))
    else {
        return;
    };
    // A group with this id can only be one that this process founded. Killing a whole group at
    // once is what stops processes that fork faster than we can list them.
    let _ = kill_process_group(pid, Signal::KILL);
    let _ = kill_process(pid, Signal::KILL);
}

/// Opens the first few directories. Freeing one's disk block is most of the cost of removing it,
/// and while it is open that is put off until after our verdict, so the test does not wait for it.
pub(super) fn hold_directories(root: &Path) -> Vec<fs::ReadDir> {
    let (mut held, mut pending) = (Vec::new(), VecDeque::from([root.to_owned()]));
    while let Some(path) = pending.pop_front().filter(|_| held.len() < MAX_HELD) {
        if let Ok(mut entries) = fs::read_dir(path) {
            let first = entries.by_ref().take(MAX_HELD).flatten();
            let inner = first.filter(|entry| entry.file_type().is_ok_and(|it| it.is_dir()));
            pending.extend(inner.map(|entry| entry.path()));
            held.push(entries);
        }
    }
    held
}

pub(super) fn remove_tree(root: &Path) -> io::Result<()> {
    let removed = fs::remove_dir_all(root).or_else(|_| {
        make_removable(root);
        fs::remove_dir_all(root)
    });
    match removed {
        Err(error) if error.kind() == io::ErrorKind::NotFound => Ok(()),
        other => other,
    }
}

/// Unlocks read-only directories, such as Go's module cache, and moves deep ones up into `root`.
/// Follows no link.
fn make_removable(root: &Path) {
    let unused = (0u64..).map(|number| root.join(format!("deep-{number}")));
    let mut unused = unused.filter(|path| fs::symlink_metadata(path).is_err());
    let mut pending = vec![root.to_owned()];
    while let Some(mut path) = pending.pop() {
        if !fs::symlink_metadata(&path).is_ok_and(|it| it.is_dir()) {
            continue;
        }
        let _ = fs::set_permissions(&path, Permissions::from_mode(0o700));
        if path.as_os_str().len() > root.as_os_str().len() + MAX_PATH_BELOW_ROOT {
            let moved = unused.next().filter(|to| fs::rename(&path, to).is_ok());
            path = moved.unwrap_or(path);
        }
        let entries = fs::read_dir(&path).into_iter().flatten().flatten();
        pending.extend(entries.map(|entry| entry.path()));
    }
}
