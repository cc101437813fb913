//! Reads the files and shared memory that a program names as image data.
//!
//! The name comes from the program, and this process can reach more than the program should.

use std::collections::HashSet;
use std::ffi::OsStr;
use std::fs::{self, File, Metadata};
use std::io::{self, Read, Seek, SeekFrom};
use std::os::unix::ffi::OsStrExt;
use std::os::unix::fs::{DirEntryExt, MetadataExt};
use std::path::{Path, PathBuf};

use rustix::fs::{AtFlags, Mode, OFlags, open, openat, unlinkat};

use crate::emulator::graphics::decode::{MAX_BYTES, too_much_data};
use crate::emulator::graphics::{Fetch, Medium, Outcome, Refusal, Transfer};
use crate::sandbox::Sandbox;

/// A temporary file is deleted only if its path has this.
const DISPOSABLE: &str = "tty-graphics-protocol";

const NO_LINKS: OFlags = OFlags::NOFOLLOW
    .union(OFlags::NONBLOCK)
    .union(OFlags::CLOEXEC);

impl Sandbox {
    /// For a terminal whose program has yet to start.
    pub(crate) fn image_fetcher(&self) -> Fetch {
        let entries = fs::read_dir(self.shared_memory())
            .into_iter()
            .flatten()
            .flatten();
        let older: HashSet<u64> = entries.map(|entry| entry.ino()).collect();
        let sandbox = self.clone();
        Box::new(move |transfer| {
            let name = Path::new(OsStr::from_bytes(transfer.name));
            match transfer.medium {
                Medium::SharedMemory => sandbox.fetch_memory(name, transfer, &older),
                _ => sandbox.fetch_file(name, transfer),
            }
        })
    }

    /// A confined sandbox has its own.
    fn shared_memory(&self) -> PathBuf {
        match self.supervisor().confined_pid() {
            Some(pid) => format!("/proc/{pid}/root/dev/shm").into(),
            None => "/dev/shm".into(),
        }
    }

    fn fetch_file(&self, path: &Path, transfer: &Transfer<'_>) -> Outcome<Vec<u8>> {
        // What is outside gets one answer, whether it exists or not.
        if !path.is_absolute() || self.resolve(path).is_err() {
            return Err(Refusal::new(
                "EPERM",
                format!("{path:?} is not an absolute path in the sandbox"),
            ));
        }
        let real = path.canonicalize().map_err(unreadable(path))?;
        let inside = real.strip_prefix(self.root()).unwrap_or(Path::new(""));
        let entry = Entry::open(self.root(), inside).map_err(unreadable(path))?;
        let data = entry.read(transfer);
        let is_marked = inside.to_string_lossy().contains(DISPOSABLE);
        if transfer.medium == Medium::TemporaryFile && is_marked && inside.starts_with("tmp") {
            entry.remove();
        }
        data
    }

    /// No system records who made an object, so it counts as the program's if it is ours and new.
    fn fetch_memory(
        &self,
        name: &Path,
        transfer: &Transfer<'_>,
        older: &HashSet<u64>,
    ) -> Outcome<Vec<u8>> {
        if !cfg!(target_os = "linux") {
            return Err(Refusal::new(
                "ENOTSUP",
                "tui-test reads shared memory only on Linux",
            ));
        }
        let bare = name.strip_prefix("/").unwrap_or(name);
        if bare.file_name() != Some(bare.as_os_str()) {
            return Err(Refusal::invalid(format!(
                "{name:?} is not a name for shared memory"
            )));
        }
        let entry = Entry::open(&self.shared_memory(), bare).map_err(unreadable(name))?;
        let about = &entry.metadata;
        let is_ours = about.uid() == rustix::process::geteuid().as_raw() && about.nlink() == 1;
        if !is_ours || older.contains(&about.ino()) {
            let reason = format!("{name:?} is older than the program, or another user's");
            return Err(Refusal::new("EPERM", reason));
        }
        let data = entry.read(transfer);
        entry.remove();
        data
    }
}

fn unreadable(name: &Path) -> impl Fn(io::Error) -> Refusal {
    move |error| Refusal::new("EBADF", format!("cannot read {name:?}: {error}"))
}

/// A regular file, reached without following a link, so that no change on the way can redirect it.
struct Entry<'a> {
    directory: rustix::fd::OwnedFd,
    name: &'a OsStr,
    file: File,
    metadata: Metadata,
}

impl<'a> Entry<'a> {
    fn open(root: &Path, path: &'a Path) -> io::Result<Self> {
        let irregular = || io::Error::other("it is not a regular file");
        let name = path.file_name().ok_or_else(irregular)?;
        let mut directory = open(root, NO_LINKS | OFlags::DIRECTORY, Mode::empty())?;
        for part in path.parent().into_iter().flatten() {
            directory = openat(
                &directory,
                part,
                NO_LINKS | OFlags::DIRECTORY,
                Mode::empty(),
            )?;
        }
        let file = File::from(openat(
            &directory,
            name,
            NO_LINKS | OFlags::NOCTTY,
            Mode::empty(),
        )?);
        let metadata = file.metadata()?;
        match metadata.is_file() {
            true => Ok(Entry {
                directory,
                name,
                file,
                metadata,
            }),
            false => Err(irregular()),
        }
    }

    fn read(&self, transfer: &Transfer<'_>) -> Outcome<Vec<u8>> {
        let rest = self.metadata.len().saturating_sub(transfer.offset);
        let length = transfer.length.map_or(rest, |length| length.min(rest));
        if length > MAX_BYTES as u64 {
            return Err(too_much_data());
        }
        let (mut file, mut data) = (&self.file, Vec::with_capacity(length as usize));
        (file.seek(SeekFrom::Start(transfer.offset)))
            .and_then(|_| file.take(length).read_to_end(&mut data))
            .map_err(unreadable(Path::new(self.name)))?;
        Ok(data)
    }

    fn remove(&self) {
        let _ = unlinkat(&self.directory, self.name, AtFlags::empty());
    }
}
