//! The signals that a test can send.

use serde::{Deserialize, Serialize};

/// A signal for [`Terminal::signal`](crate::Terminal::signal).
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Signal {
    /// `SIGHUP`.
    Hangup,
    /// `SIGINT`.
    Interrupt,
    /// `SIGQUIT`.
    Quit,
    /// `SIGKILL`.
    Kill,
    /// `SIGTERM`.
    Terminate,
    /// `SIGSTOP`.
    Stop,
    /// `SIGTSTP`, to the program's whole process group, as Ctrl-Z sends it.
    Suspend,
    /// `SIGCONT`, to the program's whole process group, as a shell's `fg` sends it.
    Continue,
    /// `SIGUSR1`.
    User1,
    /// `SIGUSR2`.
    User2,
    /// `SIGWINCH`.
    WindowChange,
}

/// The written form, which keeps serde out of the public type.
#[derive(Serialize, Deserialize)]
#[serde(remote = "Signal", rename_all = "snake_case")]
pub(crate) enum SignalName {
    Hangup,
    Interrupt,
    Quit,
    Kill,
    Terminate,
    Stop,
    Suspend,
    Continue,
    User1,
    User2,
    WindowChange,
}
