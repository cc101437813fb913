//! Play-testing: a program that shell commands drive one at a time, and scenarios written from
//! what was done to it.
//!
//! A drive is a process that serves a socket: one that `tui-test drive start` made, or a paused
//! scenario. The serving half is always built. The half that the command uses needs `__cli`.

// Some of each shared type serves only the command's half.
#![cfg_attr(not(feature = "__cli"), allow(dead_code))]

#[cfg(feature = "__cli")]
pub mod command;
mod directory;
pub mod helpers;
mod keyboard;
mod paint;
mod pause;
mod pointer;
mod script;
mod secret;
mod server;
mod stage;
mod window;
mod wire;

pub use pause::pause;
pub(crate) use pause::pause_at_failure;

/// Runs calls of the scenario API, and gives the message of the one that fails.
fn attempt<T>(work: impl FnOnce() -> T) -> Result<T, String> {
    crate::harness::catch(work).map_err(|panic| panic.failure.message)
}
