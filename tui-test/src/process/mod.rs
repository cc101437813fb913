//! Starts programs, watches them and ends them.

mod child;
mod clock;
mod os;
mod pty;
mod supervisor;
mod tree;

pub(crate) use child::{Child, Spawn, describe_exit};
pub(crate) use clock::{Request, State, Status, VirtualClock};
pub use os::AT_EXIT;
pub(crate) use os::sleep::{Sleep, Timer};
pub use os::wait_readable;
pub(crate) use os::{Activity, ActivityProbe, executable_of, exit_now, find_bytes, ids_since};
pub(crate) use pty::{LINE_LIMIT, Line, LineMode, Pty};
pub(crate) use supervisor::{
    Supervisor, is_pane_host, pane_host_command, pane_tap_command, receive_pane_tap,
};
pub use tree::Process;
