//! Stands for the tracer where there is none. [`check_clock`](super::check_clock) refuses first.

use std::io;
use std::os::fd::{BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::time::Duration;

use super::{Job, Takeover};
use crate::process::Spawn;

pub(in crate::process) enum Tracer {}

impl Tracer {
    pub fn new(_: UnixStream, _: UnixStream) -> io::Result<Self> {
        Err(io::ErrorKind::Unsupported.into())
    }

    pub fn start(&mut self, _: &Takeover, _: &Spawn, _: [OwnedFd; 3]) -> io::Result<Job> {
        match *self {}
    }

    pub fn handle(&mut self, _: i32, _: i32) -> bool {
        match *self {}
    }

    pub fn requests(&self) -> BorrowedFd<'_> {
        match *self {}
    }

    pub fn next_look(&self) -> Option<Duration> {
        match *self {}
    }

    pub fn serve(&mut self, _: bool) -> bool {
        match *self {}
    }
}
