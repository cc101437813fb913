//! The calls that differ between Unix and Windows, for the modules that compile on both.
//!
//! No program runs on Windows. There the library only has to compile, so that a crate which is
//! tested with it can still run its other tests.

#[cfg(unix)]
mod unix;
#[cfg(not(unix))]
mod windows;

#[cfg(unix)]
pub(crate) use unix::*;
#[cfg(not(unix))]
pub(crate) use windows::*;

/// Why no scenario can run on this system, if none can.
pub(crate) const UNSUPPORTED: Option<&str> = match cfg!(unix) {
    true => None,
    false => Some("tui-test runs programs on Unix only"),
};
