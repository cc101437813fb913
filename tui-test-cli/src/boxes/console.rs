//! What `box` tells the user: messages and its own exit status.

use std::io::Write;

use crate::error::Result;

/// The status when the box itself failed, as docker and podman have it.
pub(super) const BOX_FAILED: u8 = 125;

/// Tells the user something. A closed terminal must not stop the clean-up, as `eprintln!` would.
pub(super) fn note(message: impl std::fmt::Display) {
    let _ = writeln!(std::io::stderr(), "box: {message}");
}

/// Reports a failure that should not stop the steps after it.
pub(super) fn or_warn<T>(result: Result<T>) -> Option<T> {
    result
        .map_err(|error| note(format_args!("warning: {error}")))
        .ok()
}
