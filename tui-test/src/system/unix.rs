//! Unix's own.

use std::fs::{DirBuilder, File, Metadata, Permissions};
use std::io;
pub use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
pub use std::os::unix::fs::symlink;
use std::os::unix::fs::{DirBuilderExt, MetadataExt, PermissionsExt, fchown};
pub use std::os::unix::net::{UnixListener, UnixStream};
pub use std::os::unix::process::ExitStatusExt;
use std::path::Path;

pub use libc as signals;
pub use rustix::fs::FlockOperation;
pub use rustix::process::Pid;

pub fn user_id() -> u32 {
    rustix::process::getuid().as_raw()
}

pub fn set_nonblocking(fd: impl AsFd) -> io::Result<()> {
    Ok(rustix::io::ioctl_fionbio(fd, true)?)
}

pub fn lock(file: &File, operation: FlockOperation) -> io::Result<()> {
    Ok(rustix::io::retry_on_intr(|| {
        rustix::fs::flock(file, operation)
    })?)
}

pub fn mode_of(metadata: &Metadata) -> u32 {
    metadata.mode()
}

pub fn permissions(mode: u32) -> io::Result<Permissions> {
    Ok(Permissions::from_mode(mode))
}

pub fn create_private_directory(path: &Path) -> io::Result<()> {
    DirBuilder::new().mode(0o700).create(path)
}

/// As far as we may: only root can give a file away.
pub fn copy_owner(from: &Metadata, to: &File) {
    let _ = fchown(to, None, Some(from.gid())).and(fchown(to, Some(from.uid()), None));
}

/// The process group that has a terminal.
pub fn foreground_job(terminal: impl AsFd) -> Option<Pid> {
    rustix::termios::tcgetpgrp(terminal).ok()
}

pub fn has_ended(job: Pid) -> bool {
    rustix::process::test_kill_process_group(job).is_err()
}
