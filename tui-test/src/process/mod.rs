//! Starts programs, watches them and ends them.

mod child;
mod os;
mod pty;
mod supervisor;
mod tree;

pub use child::Signal;
pub(crate) use child::{Child, Spawn, describe_exit};
pub use os::AT_EXIT;
#[cfg(feature = "workflow")]
pub(crate) use os::sleep::Sleep;
pub(crate) use os::{Activity, ActivityProbe, exit_now, wait_readable};
pub(crate) use pty::{LINE_LIMIT, Line, LineMode, Pty};
pub(crate) use supervisor::{Supervisor, pane_host_command};
pub use tree::Process;
