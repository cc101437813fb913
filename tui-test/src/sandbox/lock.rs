//! Advisory locks on files and directories. The standard library has them only from Rust 1.89.

use std::fs::File;
use std::io;

use crate::system::{FlockOperation, lock};

/// An exclusive lock, which ends with this value or with the process.
pub struct FileLock(pub(crate) File);

impl FileLock {
    /// Waits until the lock is free.
    pub fn wait(file: File) -> io::Result<Self> {
        lock(&file, FlockOperation::LockExclusive).map(|()| Self(file))
    }

    /// Fails with `WouldBlock` if another holds the lock.
    pub fn now(file: File) -> io::Result<Self> {
        lock(&file, FlockOperation::NonBlockingLockExclusive).map(|()| Self(file))
    }
}

impl Drop for FileLock {
    fn drop(&mut self) {
        // Closing is not enough while a child that another thread has just forked shares the file.
        let _ = lock(&self.0, FlockOperation::Unlock);
    }
}
