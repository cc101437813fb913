//! One lock for all of a user's checkouts. Whoever holds it may move a tag, claim a cache volume,
//! or remove what no container uses.

use std::fs::{self, File};
use std::io::ErrorKind;
use std::path::PathBuf;

use tui_test::__private::FileLock;

use super::console::note;
use super::interrupt;
use crate::error::{Context, Error, Result};

/// Released when dropped, or when the process dies.
pub(super) struct Lock {
    _held: FileLock,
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
        fs::create_dir_all(&directory).failed_to(&action)?;
        let mut told = false;
        loop {
            let file = File::options().create(true).append(true).open(&path);
            match file.and_then(FileLock::now) {
                Err(error) if error.kind() == ErrorKind::WouldBlock => interrupt::check()?,
                other => return other.map(|_held| Self { _held }).failed_to(action),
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
