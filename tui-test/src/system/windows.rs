//! The same names on Windows. The calls fail, and the types that need Unix have no values.

use std::fs::{File, Metadata, Permissions};
use std::io::{self, PipeReader, PipeWriter, Read, Write};
use std::os::windows::io::AsHandle;
pub use std::os::windows::io::{BorrowedHandle as BorrowedFd, OwnedHandle as OwnedFd};
use std::path::Path;
use std::process::ExitStatus;
use std::time::Duration;

pub fn unsupported<T>() -> io::Result<T> {
    let reason = super::UNSUPPORTED.unwrap_or_default();
    Err(io::Error::new(io::ErrorKind::Unsupported, reason))
}

/// Declares a type that has no values, with methods that so can never be called.
macro_rules! absent {
    ($name:ident { $(fn $method:ident($($argument:ty),*) $(-> $result:ty)?;)* }) => {
        #[derive(Clone, Debug)]
        pub enum $name {}

        impl $name {
            $(pub fn $method(&self, $(_: $argument),*) $(-> $result)? {
                match *self {}
            })*
        }

        impl $crate::system::AsFd for $name {
            fn as_fd(&self) -> $crate::system::BorrowedFd<'_> {
                match *self {}
            }
        }
    };
}
pub(crate) use absent;

pub trait AsFd {
    fn as_fd(&self) -> BorrowedFd<'_>;
}

macro_rules! handles {
    ($($type:ty),*) => {$(
        impl AsFd for $type {
            fn as_fd(&self) -> BorrowedFd<'_> {
                self.as_handle()
            }
        }
    )*};
}
handles!(File, PipeReader, PipeWriter, OwnedFd);

pub trait ExitStatusExt {
    fn signal(&self) -> Option<i32> {
        None
    }
}
impl ExitStatusExt for ExitStatus {}

/// Linux's numbers, which are what a shell would report.
pub mod signals {
    pub const SIGINT: i32 = 2;
    pub const SIGILL: i32 = 4;
    pub const SIGTRAP: i32 = 5;
    pub const SIGABRT: i32 = 6;
    pub const SIGBUS: i32 = 7;
    pub const SIGFPE: i32 = 8;
    pub const SIGKILL: i32 = 9;
    pub const SIGSEGV: i32 = 11;
    pub const SIGTERM: i32 = 15;
}

pub enum FlockOperation {
    LockShared,
    LockExclusive,
    NonBlockingLockExclusive,
    Unlock,
}

#[derive(Clone, Copy)]
pub enum Pid {}

absent!(UnixListener {
    fn accept() -> io::Result<(UnixStream, ())>;
});

impl UnixListener {
    pub fn bind(_: &Path) -> io::Result<Self> {
        unsupported()
    }
}

absent!(UnixStream {
    fn set_nonblocking(bool) -> io::Result<()>;
    fn set_write_timeout(Option<Duration>) -> io::Result<()>;
});

impl UnixStream {
    pub fn pair() -> io::Result<(Self, Self)> {
        unsupported()
    }
}

impl Read for UnixStream {
    fn read(&mut self, _: &mut [u8]) -> io::Result<usize> {
        match *self {}
    }
}

impl Write for UnixStream {
    fn write(&mut self, _: &[u8]) -> io::Result<usize> {
        match *self {}
    }

    fn flush(&mut self) -> io::Result<()> {
        match *self {}
    }
}

pub fn user_id() -> u32 {
    0
}

pub fn set_nonblocking<T>(_: T) -> io::Result<()> {
    unsupported()
}

pub fn lock(_: &File, _: FlockOperation) -> io::Result<()> {
    unsupported()
}

pub fn symlink(_: impl AsRef<Path>, _: impl AsRef<Path>) -> io::Result<()> {
    unsupported()
}

pub fn mode_of(_: &Metadata) -> u32 {
    0
}

pub fn permissions(_: u32) -> io::Result<Permissions> {
    unsupported()
}

pub fn create_private_directory(_: &Path) -> io::Result<()> {
    unsupported()
}

pub fn copy_owner(_: &Metadata, _: &File) {}

pub fn foreground_job<T>(_: T) -> Option<Pid> {
    None
}

pub fn has_ended(job: Pid) -> bool {
    match job {}
}
