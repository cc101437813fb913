//! A helper's arguments, read from the words of a command line.

use std::ffi::OsStr;
use std::path::Path;
use std::time::Duration;

use crate::condition::{Condition, text};

/// Reads a `T` from a word.
pub struct Parser<T: ?Sized> {
    pub(super) parse: fn(&str) -> Result<Box<T>, String>,
    /// The word as a Rust expression.
    pub(super) source: fn(&str) -> String,
}

/// A type that is not read by `FromStr`.
pub trait Word {
    /// The value, or why the word is not one.
    fn parse(word: &str) -> Result<Box<Self>, String>;

    /// The word as a Rust expression.
    fn source(word: &str) -> String {
        format!("{word:?}")
    }
}

impl Word for str {
    fn parse(word: &str) -> Result<Box<Self>, String> {
        Ok(word.into())
    }
}

impl Word for String {
    fn parse(word: &str) -> Result<Box<Self>, String> {
        Ok(Box::new(word.into()))
    }

    fn source(word: &str) -> String {
        format!("String::from({word:?})")
    }
}

impl Word for Path {
    fn parse(word: &str) -> Result<Box<Self>, String> {
        Ok(Path::new(word).into())
    }

    fn source(word: &str) -> String {
        format!("std::path::Path::new({word:?})")
    }
}

impl Word for OsStr {
    fn parse(word: &str) -> Result<Box<Self>, String> {
        Ok(OsStr::new(word).into())
    }

    fn source(word: &str) -> String {
        format!("std::ffi::OsStr::new({word:?})")
    }
}

impl Word for [u8] {
    fn parse(word: &str) -> Result<Box<Self>, String> {
        Ok(word.as_bytes().into())
    }

    fn source(word: &str) -> String {
        format!("b\"{}\"", word.as_bytes().escape_ascii())
    }
}

impl Word for Condition {
    fn parse(word: &str) -> Result<Box<Self>, String> {
        Ok(Box::new(text(word)))
    }

    fn source(word: &str) -> String {
        format!("tui_test::text({word:?})")
    }
}

impl Word for Duration {
    fn parse(word: &str) -> Result<Box<Self>, String> {
        duration(word).map(Box::new)
    }

    fn source(word: &str) -> String {
        let millis = duration(word).unwrap_or_default().as_millis();
        format!("std::time::Duration::from_millis({millis})")
    }
}

/// Reads `500ms`, `5s`, `1.5m` or `6h`.
///
/// # Errors
///
/// If it has no unit, or is not from 1 ms to a year.
pub fn duration(word: &str) -> Result<Duration, String> {
    let allowed = Duration::from_millis(1)..=Duration::from_secs(365 * 24 * 3600);
    crate::duration::parse(word)
        .filter(|it| allowed.contains(it))
        .ok_or_else(|| "write a time from 1ms to a year, such as 500ms, 5s, 2m or 6h".into())
}

/// Checks a word, and gives it as a Rust expression.
type Read = Box<dyn Fn(&str) -> Result<String, String>>;

/// One parameter of a helper.
pub struct Parameter {
    pub(super) name: &'static str,
    /// `None` if no word can stand for it.
    pub(super) read: Option<Read>,
}

impl Parameter {
    /// Describes one.
    pub fn new<T: ?Sized + 'static>(name: &'static str, parser: Option<Parser<T>>) -> Self {
        let read = parser.map(|parser| -> Read {
            Box::new(move |word| (parser.parse)(word).map(|_| (parser.source)(word)))
        });
        Self { name, read }
    }
}

/// The words of one call, which have been checked against its parameters.
pub struct Words<'a>(pub(super) std::slice::Iter<'a, String>);

impl Words<'_> {
    /// The next argument.
    pub fn take<T: ?Sized>(&mut self, parser: Option<Parser<T>>) -> Box<T> {
        let value = parser.zip(self.0.next());
        let value = value.and_then(|(parser, word)| (parser.parse)(word).ok());
        value.expect("the word was read once before the call")
    }
}

/// The value in a box.
#[allow(clippy::boxed_local)]
pub fn unbox<T>(value: Box<T>) -> T {
    *value
}
