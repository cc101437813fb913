//! Questions about a type that have an answer for every type.
//!
//! Each is a method of several traits. The call has so many `&` that the most capable trait is
//! found first, and the others only if its bounds do not hold.

use std::any::Any;
use std::fmt::{Debug, Display};
use std::str::FromStr;

use super::{Block, List, Mode, Of, Parser, Value, Word};

/// A type that a drive can hold.
pub trait IsMode<T> {
    /// How to get at it.
    fn __mode(&self) -> Option<Mode<T>>;
}

impl<T: Any> IsMode<T> for Of<T> {
    fn __mode(&self) -> Option<Mode<T>> {
        Some(Mode(|held| held.downcast_mut()))
    }
}

/// A type with no size.
pub trait IsNoMode<T: ?Sized> {
    /// Nothing.
    fn __mode(&self) -> Option<Mode<T>> {
        None
    }
}

impl<T: ?Sized> IsNoMode<T> for &Of<T> {}

/// A type that we read in a way of our own.
pub trait IsWord<T: ?Sized> {
    /// How to read it.
    fn __parser(&self) -> Option<Parser<T>>;
}

impl<T: Word + ?Sized> IsWord<T> for &Of<T> {
    fn __parser(&self) -> Option<Parser<T>> {
        Some(Parser {
            parse: T::parse,
            source: T::source,
        })
    }
}

/// A type that is `FromStr`.
pub trait IsFromStr<T> {
    /// How to read it.
    fn __parser(&self) -> Option<Parser<T>>;
}

impl<T: FromStr<Err: Display>> IsFromStr<T> for &&Of<T> {
    fn __parser(&self) -> Option<Parser<T>> {
        Some(Parser {
            parse: |word| {
                word.parse()
                    .map(Box::new)
                    .map_err(|it: T::Err| it.to_string())
            },
            source: |word| {
                let name = std::any::type_name::<T>();
                let is_integer = name.starts_with(['i', 'u']) && !name.contains(':');
                match is_integer || name == "bool" {
                    true => word.trim_start_matches('+').into(),
                    false => format!("{word:?}.parse::<{}>().unwrap()", super::short(name)),
                }
            },
        })
    }
}

/// Any other type.
pub trait IsNoWord<T: ?Sized> {
    /// Nothing.
    fn __parser(&self) -> Option<Parser<T>> {
        None
    }
}

impl<T: ?Sized> IsNoWord<T> for Of<T> {}

/// Takes the value out of a `Result`.
pub struct __Fallible;

impl __Fallible {
    /// What follows the call in a written scenario.
    pub const fn suffix(&self) -> &'static str {
        ".unwrap()"
    }

    /// The value, or the error as text.
    pub fn open<T, E: Debug>(self, result: Result<T, E>) -> Result<T, String> {
        result.map_err(|error| format!("it returned an error: {error:?}"))
    }
}

/// Takes a value as it is.
pub struct __Infallible;

impl __Infallible {
    /// What follows the call in a written scenario.
    pub const fn suffix(&self) -> &'static str {
        ""
    }

    /// The value.
    pub fn open<T>(self, value: T) -> Result<T, String> {
        Ok(value)
    }
}

/// A `Result`.
pub trait IsResult {
    /// What opens it.
    fn __opener(&self) -> __Fallible {
        __Fallible
    }
}

impl<T, E: Debug> IsResult for Value<'_, Result<T, E>> {}

/// Any other value.
pub trait IsNoResult {
    /// What opens it.
    fn __opener(&self) -> __Infallible {
        __Infallible
    }
}

impl<T> IsNoResult for &Value<'_, T> {}

/// A value that is `Debug`.
pub trait IsDebug {
    /// Its text.
    fn __shown(&self) -> Option<String>;
}

impl<T: Debug> IsDebug for Value<'_, T> {
    fn __shown(&self) -> Option<String> {
        Some(format!("{:?}", self.0))
    }
}

/// Any other value.
pub trait IsNoDebug {
    /// Nothing.
    fn __shown(&self) -> Option<String> {
        None
    }
}

impl<T> IsNoDebug for &Value<'_, T> {}

/// Stands in for the constant of the same name that a [`Block`] has if it exists.
pub trait IsNoBlock {
    /// Nothing.
    const __LIST: Option<List> = None;
}

impl<T: ?Sized, const N: usize> IsNoBlock for Block<T, N> {}
