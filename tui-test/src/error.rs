//! The one error type.

use std::fmt;

/// Why something could not be done, as a sentence that names the cause.
#[derive(Clone)]
pub struct Error {
    kind: ErrorKind,
    message: String,
    notes: Vec<String>,
}

/// What sort of thing went wrong, for a front end that must act on it.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum ErrorKind {
    /// A wait ran out.
    Timeout,
    /// A step was not made, because it would prove nothing or the program cannot take it.
    Refused,
    /// The program crashed, or ended while it was needed.
    Crashed,
    /// The program did what the test forbids.
    Forbidden,
    /// The test or its settings are wrong.
    Invalid,
    /// The machine or tui-test failed.
    System,
}

impl ErrorKind {
    /// The kind of `error`.
    pub fn of(error: &Error) -> Self {
        error.kind
    }

    /// An error of this kind.
    pub fn error(self, message: impl Into<String>) -> Error {
        Error {
            kind: self,
            message: message.into(),
            notes: Vec::new(),
        }
    }
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        ErrorKind::Invalid.error(message)
    }

    /// Adds to the end of the first line.
    pub(crate) fn followed_by(mut self, words: &str) -> Self {
        self.message += words;
        self
    }

    /// Adds a line that a failure report prints under the source location.
    pub(crate) fn note(mut self, note: impl Into<String>) -> Self {
        self.notes.push(note.into());
        self
    }

    pub(crate) fn with_notes(mut self, notes: impl IntoIterator<Item = String>) -> Self {
        self.notes.extend(notes);
        self
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.message)?;
        self.notes.iter().try_for_each(|note| write!(f, "\n{note}"))
    }
}

// `unwrap` and a `main` that returns `Err` print `Debug`, so it reads as well as `Display`.
impl fmt::Debug for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Display::fmt(self, f)
    }
}

impl std::error::Error for Error {}

/// Turns a foreign error into "failed to <what>: <cause>".
pub(crate) trait Context<T> {
    fn failed_to<S: fmt::Display>(self, what: impl FnOnce() -> S) -> Result<T>;
}

impl<T, E: fmt::Display> Context<T> for Result<T, E> {
    fn failed_to<S: fmt::Display>(self, what: impl FnOnce() -> S) -> Result<T> {
        self.map_err(|cause| {
            let cause = cause.to_string();
            ErrorKind::System
                .error(format!("failed to {}: {cause}", what()))
                .with_notes(remedy(&cause))
        })
    }
}

/// Goes by the system's own words, which are all that portable-pty keeps of an error.
fn remedy(cause: &str) -> Option<String> {
    let exhausted = std::io::Error::from_raw_os_error(libc::EMFILE).to_string();
    let (words, _) = exhausted.split_once(" (")?;
    let remedy = "each scenario takes about 15 file descriptors: raise the limit with `ulimit -n 4096`, or run fewer at once";
    cause.contains(words).then(|| remedy.into())
}

/// The step from the engine's `Result` to the scenario API's panic.
pub(crate) trait OrPanic<T> {
    #[track_caller]
    fn or_panic(self) -> T;
}

impl<T> OrPanic<T> for Result<T> {
    fn or_panic(self) -> T {
        match self {
            Ok(value) => value,
            Err(error) => panic!("{error}"),
        }
    }
}
