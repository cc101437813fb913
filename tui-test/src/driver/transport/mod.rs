//! How bytes reach a program and come back, and what the kernel says of it.

#[cfg(feature = "workflow")]
mod pipes;
#[cfg(test)]
pub(super) mod scripted;
mod streams;
mod terminal;

use std::process::ExitStatus;
use std::time::Duration;

#[cfg(feature = "workflow")]
pub(super) use pipes::Pipes;
pub(crate) use terminal::{Handles, Tty};

use super::crashes::Panic;
use crate::error::{Error, Result};
use crate::input::Signal;
use crate::process::{Activity, LineMode, Sleep};

/// What ended a [`Transport::wait`].
pub(super) enum Ready {
    Nothing,
    Output,
    Exit(ExitStatus),
}

/// No call blocks but `wait`.
pub(super) trait Transport: Send {
    /// 0 when there is nothing.
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize>;

    /// Reads what was written to our tmux pane, before tmux has drawn it. 0 when there is nothing,
    /// and `None` if that cannot be had, or no longer.
    fn read_pane(&mut self, _buffer: &mut [u8]) -> Option<usize> {
        None
    }

    /// 0 when the program's input queue is full.
    fn write(&mut self, bytes: &[u8]) -> Result<usize>;

    /// Sleeps until there is output or, with `for_exit`, until the program exits.
    fn wait(&mut self, limit: Duration, for_exit: bool) -> Result<Ready>;

    /// How many bytes of input the program has yet to take.
    fn unread(&self) -> u64;

    /// What the terminal does with input. An error if there is none.
    fn mode(&self) -> Result<LineMode>;

    fn activity(&mut self) -> Activity;

    fn sleep(&self) -> Sleep;

    /// As [`sleep`](Self::sleep), without our tmux, which always listens.
    fn own_sleep(&self) -> Sleep {
        self.sleep()
    }

    fn signal(&self, signal: Signal);

    /// Whether a process that we started can have had this panic.
    fn has_panicked(&self, panic: &Panic<'_>) -> bool;

    /// The real terminal, if it is one.
    fn tty(&self) -> Option<&Tty> {
        None
    }

    /// Hangs the terminal up.
    fn close(&mut self) -> Result<()> {
        Err(Error::new("the program has no terminal to close"))
    }

    /// It is no terminal: a line feed returns the cursor, and no query is answered.
    fn is_pipe(&self) -> bool {
        false
    }
}
