//! A drive: a process that serves a socket, on which shell commands send it steps. It is one that
//! `tui-test drive start` made, or a paused scenario. The other end is in the command's crate.

pub mod directory;
pub mod helpers;
mod host;
mod keyboard;
mod monitor;
mod paint;
mod pause;
pub mod secret;
mod server;
mod variables;
pub mod wire;
mod worker;

pub use host::{Boot, host};
pub use keyboard::Keyboard;
pub use paint::Painter;
pub use pause::pause;
pub(crate) use pause::pause_at_failure;
pub use server::LIFETIME;

/// Runs a typed helper, which is the user's code and so fails by panicking. Gives its message.
fn attempt<T>(helper: impl FnOnce() -> T) -> Result<T, String> {
    crate::terminal::catch(helper).map_err(|panic| panic.failure.message)
}
