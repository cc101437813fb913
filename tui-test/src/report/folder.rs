//! Run folders: claiming, finding, clearing and pruning them, beside other test processes.
//!
//! A run holds a lock on its own folder for as long as it writes there. Whatever adds or removes a
//! folder, or writes the index, holds the lock on the root.

use std::fs::{self, File};
use std::io;
use std::path::{Path, PathBuf};
use std::time::Duration;

use super::run::{RUN, RunFile};
use crate::sandbox::FileLock;
use crate::trace::{EVENTS, PARTIAL};

pub(super) const CAST: &str = "replay.cast";
pub(super) const SUMMARY: &str = "summary.html";
pub(super) const VIDEO: &str = "verification.mp4";

const MAX_AGE: Duration = Duration::from_secs(14 * 24 * 3600);
const MAX_BYTES: u64 = 1 << 30;

/// All that we ever put in a run's folder. `run.json`, the proof that it is ours, goes last.
const FILES: [&str; 9] = [
    EVENTS,
    CAST,
    VIDEO,
    SUMMARY,
    "report.txt",
    "screen.txt",
    "steps.txt",
    "backtrace.txt",
    RUN,
];
const FOLDERS: [&str; 4] = ["frames", "images", "logs", ENCODING];

/// Holds the video until it is whole.
pub(super) const ENCODING: &str = "encoding";

/// A lock on a directory. On a file system with no locks, one process at a time still works.
pub(super) struct Lock {
    _held: Option<FileLock>,
}

impl Lock {
    pub fn wait(directory: &Path) -> io::Result<Self> {
        let _held = FileLock::wait(File::open(directory)?).ok();
        Ok(Self { _held })
    }

    pub fn if_free(directory: &Path) -> Option<Self> {
        match FileLock::now(File::open(directory).ok()?) {
            Err(error) if error.kind() == io::ErrorKind::WouldBlock => None,
            held => Some(Self { _held: held.ok() }),
        }
    }
}

fn is_directory(path: &Path) -> bool {
    fs::symlink_metadata(path).is_ok_and(|it| it.is_dir())
}

/// `wanted`, then `wanted-2`, and so on.
fn names(wanted: &Path) -> impl Iterator<Item = PathBuf> {
    (1..1000).map(move |number| {
        let mut path = wanted.as_os_str().to_owned();
        if number > 1 {
            path.push(format!("-{number}"));
        }
        path.into()
    })
}

/// The folders that [`claim`] may have given for `wanted`.
pub(super) fn claimed(wanted: &Path) -> impl Iterator<Item = PathBuf> {
    let names = names(wanted);
    names.take_while(move |path| path == wanted || path.exists())
}

/// Gives an empty folder at `wanted`, in place of an earlier run. If that one is in use, or is not
/// ours, the folder is `wanted-2`, and so on.
pub(super) fn claim(wanted: &Path) -> io::Result<(PathBuf, Lock)> {
    for path in names(wanted) {
        if fs::symlink_metadata(&path).is_err() {
            fs::create_dir_all(&path)?;
        }
        let is_ours = RunFile::read(&path).is_ok();
        if is_directory(&path)
            && (is_ours || fs::read_dir(&path)?.next().is_none())
            && let Some(lock) = Lock::if_free(&path)
        {
            empty(&path);
            return Ok((path, lock));
        }
    }
    Err(io::Error::other("999 folders of this name are taken"))
}

fn empty(folder: &Path) {
    for name in FOLDERS {
        let _ = fs::remove_dir_all(folder.join(name));
    }
    for entry in fs::read_dir(folder).into_iter().flatten().flatten() {
        if entry.file_name().to_string_lossy().ends_with(PARTIAL) {
            let _ = fs::remove_file(entry.path());
        }
    }
    for name in FILES {
        // What release 0.1 left after a kill.
        let _ = fs::remove_file(folder.join(format!("{name}.partial")));
        let _ = fs::remove_file(folder.join(name));
    }
}

/// Removes a run that is not in use. A file that someone else put there stays, and so does its folder.
pub(super) fn remove(folder: &Path) -> bool {
    let is_ours = is_directory(folder) && RunFile::read(folder).is_ok();
    let lock = is_ours.then(|| Lock::if_free(folder)).flatten();
    if lock.is_some() {
        empty(folder);
        let _ = fs::remove_dir(folder);
    }
    lock.is_some()
}

/// The folders with a `run.json`, down to `depth` below `root`, by name. Links are not followed.
pub(super) fn find(root: &Path, depth: usize) -> Vec<PathBuf> {
    let entries = fs::read_dir(root).into_iter().flatten().flatten();
    let folders = entries.filter(|entry| entry.file_type().is_ok_and(|it| it.is_dir()));
    let mut folders: Vec<PathBuf> = folders.map(|entry| entry.path()).collect();
    folders.sort();
    let runs = folders.into_iter().flat_map(|folder| match depth {
        _ if folder.join(RUN).exists() => vec![folder],
        0 | 1 => Vec::new(),
        _ => find(&folder, depth - 1),
    });
    runs.collect()
}

pub(super) fn size(folder: &Path) -> u64 {
    let entries = fs::read_dir(folder).into_iter().flatten().flatten();
    let sizes = entries.map(|entry| match entry.metadata() {
        Ok(about) if about.is_dir() => size(&entry.path()),
        about => about.map_or(0, |it| it.len()),
    });
    sizes.sum()
}

/// Removes the runs that are too old, and the oldest of those that take too much room.
pub(super) fn prune(runs: &mut Vec<(PathBuf, RunFile)>) {
    let age = |folder: &Path| {
        let written = fs::metadata(folder.join(RUN)).and_then(|it| it.modified());
        written.ok().and_then(|it| it.elapsed().ok())
    };
    runs.sort_by_cached_key(|(folder, _)| age(folder));
    let mut total = 0u64;
    runs.retain(|(folder, run)| {
        total = total.saturating_add(run.bytes.unwrap_or(0));
        let is_due = total > MAX_BYTES || age(folder).is_some_and(|age| age > MAX_AGE);
        !(is_due && remove(folder))
    });
}
