//! The one error type.

use std::fmt;

/// Why something could not be done, as a sentence that names the cause.
#[derive(Clone)]
pub struct Error {
    message: String,
    notes: Vec<String>,
}

pub(crate) type Result<T, E = Error> = std::result::Result<T, E>;

impl Error {
    pub(crate) fn new(message: impl Into<String>) -> Self {
        Self {
            message: message.into(),
            notes: Vec::new(),
        }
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
            Error::new(format!("failed to {}: {cause}", what())).with_notes(remedy(&cause))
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
