//! One lock for all of a user's checkouts. Whoever holds it may move a tag, claim a cache volume,
//! or remove what no container uses.

use std::fs::{self, File};
use std::path::PathBuf;

use rustix::fs::{FlockOperation, flock};
use rustix::io::Errno;

use super::console::note;
use super::interrupt;
use crate::error::{Context, Error, Result};

/// Released when dropped, or when the process dies.
pub(super) struct Lock {
    _file: File,
}

impl Lock {
    /// Waits for the lock. After an interrupt it is taken only if it is free.
    pub(super) fn take() -> Result<Self> {
        let cache = std::env::var_os("XDG_CACHE_HOME")
            .map(PathBuf::from)
            .filter(|path| path.is_absolute());
        let cache = cache.or_else(|| Some(std::env::home_dir()?.join(".cache")));
        let directory = cache
            .ok_or_else(|| Error::new("no place for the lock: set HOME or XDG_CACHE_HOME"))?
            .join("tui-test");
        let path = directory.join("box.lock");
        let action = format!("lock `{}`", path.display());
        let file = fs::create_dir_all(&directory)
            .and_then(|()| File::options().create(true).append(true).open(&path))
            .failed_to(&action)?;
        let mut told = false;
        loop {
            match flock(&file, FlockOperation::NonBlockingLockExclusive) {
                Err(Errno::WOULDBLOCK | Errno::INTR) => interrupt::check()?,
                other => return other.map(|()| Self { _file: file }).failed_to(action),
            }
            if !std::mem::replace(&mut told, true) {
                note(format_args!(
                    "waiting for another `tui-test box` to release {}",
                    path.display()
                ));
            }
            std::thread::sleep(interrupt::TICK);
        }
    }
}
