//! The jobs for which this executable is run again and taken over before `main`.
//!
//! A variable names the job. It may also have strayed into some other run of the executable, so it
//! counts only together with the socket that the job needs.

use std::io::{self, Read, Write};
use std::os::fd::AsFd;
use std::os::unix::fs::FileTypeExt;
use std::os::unix::net::UnixStream;
use std::path::PathBuf;
use std::{env, fs};

use rustix::net::{RecvFlags, recv};

use super::{confined, serve};
use crate::process::os::{self, Takeover};

/// Set for a process that is to be a supervisor.
pub(super) const SUPERVISE: &str = "TUI_TEST_INTERNAL_SUPERVISE";
/// Set for the process that serves inside bubblewrap's namespaces.
pub(super) const SERVE_CONFINED: &str = "TUI_TEST_INTERNAL_CONFINED";
/// Holds the socket on which a tmux pane's host takes its order.
pub(super) const HOST_PANE: &str = "TUI_TEST_INTERNAL_HOST_PANE";
/// Holds the socket to which tmux's copy of a pane's output is to be handed over.
pub(super) const TAP_PANE: &str = "TUI_TEST_INTERNAL_TAP_PANE";

/// The first bytes on a control socket, written before the process starts.
const GREETING: [u8; 16] = *b"tui-test control";

pub(in crate::process) enum Role {
    Supervisor,
    Confined,
    PaneHost(PathBuf),
    PaneTap(PathBuf),
}

impl Role {
    pub fn requested() -> Option<Self> {
        if env::var_os(SUPERVISE).is_some() && is_greeted() {
            return Some(Self::Supervisor);
        }
        if env::var_os(SERVE_CONFINED).is_some() && is_greeted() {
            return Some(Self::Confined);
        }
        let is_socket = |it: &PathBuf| fs::metadata(it).is_ok_and(|it| it.file_type().is_socket());
        let socket = |name| env::var_os(name).map(PathBuf::from).filter(is_socket);
        (socket(HOST_PANE).map(Self::PaneHost)).or_else(|| socket(TAP_PANE).map(Self::PaneTap))
    }

    pub fn serve(self, takeover: &Takeover) -> ! {
        let served = match self {
            Self::Supervisor => control().and_then(|it| serve::supervise(takeover, &it)),
            Self::Confined => control().and_then(|it| confined::serve(takeover, &it)),
            Self::PaneHost(socket) => serve::host_pane(&socket),
            Self::PaneTap(socket) => serve::hand_over_input(&socket),
        };
        os::exit_now(i32::from(served.is_err()))
    }
}

/// Our end of a control socket, and the end that is to be a supervisor's standard input.
pub(super) fn control_pair() -> io::Result<(UnixStream, UnixStream)> {
    let (mut ours, theirs) = UnixStream::pair()?;
    ours.write_all(&GREETING)?;
    Ok((ours, theirs))
}

/// Neither waits nor takes anything from standard input, which may be the program's own.
fn is_greeted() -> bool {
    let mut first = [0; GREETING.len()];
    let flags = RecvFlags::PEEK | RecvFlags::DONTWAIT;
    recv(io::stdin(), &mut first, flags).is_ok() && first == GREETING
}

fn control() -> io::Result<UnixStream> {
    let mut control = UnixStream::from(io::stdin().as_fd().try_clone_to_owned()?);
    control.read_exact(&mut [0; GREETING.len()])?;
    Ok(control)
}
