//! Why a subcommand could not do its job.

use std::fmt::{self, Display};
use std::process::ExitCode;

use tui_test::__private::engine::wire::{Answer, Refusal};

pub(crate) type Result<T> = std::result::Result<T, Error>;

/// A message for the user, and the status to exit with.
#[derive(Debug)]
pub(crate) struct Error {
    message: String,
    status: u8,
}

impl Error {
    /// A failure: exit status 1.
    pub(crate) fn new(message: impl Display) -> Self {
        Self {
            message: message.to_string(),
            status: 1,
        }
    }

    /// A bad argument or setting: exit status 2, like the ones clap finds.
    pub(crate) fn usage(message: impl Display) -> Self {
        Self::new(message).with_status(2)
    }

    pub(crate) fn with_status(self, status: u8) -> Self {
        Self { status, ..self }
    }

    pub(crate) fn status(&self) -> u8 {
        self.status
    }

    pub(crate) fn report(&self) -> ExitCode {
        eprintln!("error: {self}");
        ExitCode::from(self.status)
    }
}

impl Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)
    }
}

impl<E: std::error::Error> From<E> for Error {
    fn from(error: E) -> Self {
        Self::new(error)
    }
}

/// Turns a cause into "failed to read `x`: cause".
pub(crate) trait Context<T> {
    fn failed_to(self, action: impl Display) -> Result<T>;
}

impl<T, E: Display> Context<T> for std::result::Result<T, E> {
    fn failed_to(self, action: impl Display) -> Result<T> {
        self.map_err(|cause| Error::new(format!("failed to {action}: {cause}")))
    }
}

/// As [`Context`], where the answer may go to another process.
pub(crate) trait Failed<T> {
    fn or_refuse(self, action: impl Display) -> Answer<T>;
}

impl<T, E: Display> Failed<T> for std::result::Result<T, E> {
    fn or_refuse(self, action: impl Display) -> Answer<T> {
        self.failed_to(action).map_err(Refusal::failed)
    }
}
