//! A program that crashes leaves its last screen standing, which must not pass for a calm one.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use super::Driver;
use crate::error::{Error, Result};

const FAULTS: [i32; 5] = [
    libc::SIGABRT,
    libc::SIGBUS,
    libc::SIGFPE,
    libc::SIGILL,
    libc::SIGSEGV,
];

const RUST_PANIC: i32 = 101;

/// Whether the program itself was killed by the signal of a fault.
#[cfg(feature = "workflow")]
pub(crate) fn died_of_fault(status: ExitStatus) -> bool {
    status.signal().is_some_and(|it| FAULTS.contains(&it))
}

/// Any other failure may be the very screen that a test wants, such as a usage message.
fn is_crash(status: ExitStatus) -> bool {
    let as_a_shell_reports_it = status.code().map(|code| code - 128);
    let signal = status.signal().or(as_a_shell_reports_it);
    status.code() == Some(RUST_PANIC) || signal.is_some_and(|it| FAULTS.contains(&it))
}

impl Driver {
    /// Lets the program finish with the last input, before its terminal closes.
    pub fn last_look(&mut self) -> Result<()> {
        if !self.exit_awaited {
            self.rest()?;
        }
        self.check().and_then(|()| self.refuse_crash())
    }

    /// Fails if the program has crashed, unless the test has waited for its exit.
    pub fn refuse_crash(&self) -> Result<()> {
        if self.exit_awaited || !self.exit.is_some_and(is_crash) {
            return Ok(());
        }
        let (state, after) = (self.program_state(), self.after_last_action());
        Err(Error::new(format!("{state}{after}"))
            .note("if it is meant to crash, call `wait_exit` first"))
    }
}
