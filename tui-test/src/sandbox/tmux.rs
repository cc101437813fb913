//! The sandbox's private tmux server. It starts only when something uses it.

use std::ffi::OsString;
use std::path::{Path, PathBuf};
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;

use super::{Sandbox, owned_args};
use crate::error::{Context, ErrorKind, Result};
use crate::process::{
    Line, Process, is_pane_host, pane_host_command, pane_tap_command, receive_pane_tap,
    wait_readable,
};
use crate::system::{AsFd, UnixListener, UnixStream, user_id};

/// Options that make a pane behave like a terminal of its own.
const SESSION_OPTIONS: [[&str; 2]; 5] = [
    ["status", "off"],
    ["prefix", "None"],
    ["prefix2", "None"],
    ["set-titles", "on"],
    ["set-titles-string", "#T"],
];
const SERVER_OPTIONS: [[&str; 2]; 2] = [["escape-time", "0"], ["focus-events", "on"]];

/// Holds the command for `pipe-pane`, which would expand any `#` or `%` in one given directly.
const TAP_OPTION: &str = "@tui-test-tap";

const WHAT: fn() -> &'static str = || "start a tmux pane";

fn accept(sandbox: &Sandbox, listener: &UnixListener) -> Result<UnixStream> {
    let end = sandbox.clock().after(sandbox.0.timeout);
    while let Some(left) = end.checked_duration_since(Instant::now()) {
        if wait_readable(&[listener.as_fd()], Some(left))[0] {
            return Ok(listener.accept().failed_to(WHAT)?.0);
        }
    }
    let spent = sandbox.clock().spent(sandbox.0.timeout);
    Err(ErrorKind::System.error(format!("waited {spent} for a tmux pane to start")))
}

/// Only Linux tells the server from a client, which it calls `tmux: client`.
pub(super) fn is_server(process: &Process) -> bool {
    matches!(process.name(), "tmux: server" | "tmux")
}

/// A tmux session of one pane, for the program under test.
pub(crate) struct Pane {
    session: String,
    /// The pane's terminal, which is the one the program reads.
    pub line: Line,
    /// A copy of all that is written to that terminal, until it ends.
    pub tap: Option<UnixStream>,
}

impl Pane {
    /// Also returns the channel on which the pane waits to be told its program.
    pub fn create(sandbox: &Sandbox, (cols, rows): (u16, u16)) -> Result<(Self, UnixStream)> {
        static PANES: AtomicUsize = AtomicUsize::new(0);
        let number = PANES.fetch_add(1, Ordering::Relaxed);
        let [socket, tap_socket] =
            ["pane", "tap"].map(|name| sandbox.root().join(format!("run/{name}-{number}")));
        let listener = UnixListener::bind(&socket).failed_to(WHAT)?;
        let tap_listener = UnixListener::bind(&tap_socket).failed_to(WHAT)?;
        let taken = sandbox.try_tmux_sessions()?;
        let mut names = (0..=taken.len()).map(|number| format!("tui-test-{number}"));
        let session = names.find(|name| !taken.contains(name)).unwrap_or_default();

        let (width, height) = (cols.to_string(), rows.to_string());
        let mut command = owned_args(["tmux", "-u", "new-session", "-d", "-s", &session]);
        command.extend(owned_args([
            "-x",
            &width,
            "-y",
            &height,
            "-P",
            "-F",
            "#{pane_tty}",
        ]));
        command.extend(pane_host_command(&socket)?);
        for [name, value] in SESSION_OPTIONS {
            command.extend(owned_args([";", "set-option", "-t", &session, name, value]));
        }
        for [name, value] in SERVER_OPTIONS {
            command.extend(owned_args([";", "set-option", "-s", name, value]));
        }
        command.extend(owned_args([";", "set-option", "-t", &session, TAP_OPTION]));
        command.push(pane_tap_command(&tap_socket)?);
        let (target, tap) = (format!("={session}:"), format!("#{{{TAP_OPTION}}}"));
        command.extend(owned_args([";", "pipe-pane", "-t", &target, &tap]));
        let tty = sandbox.run_checked(&command, &sandbox.0.cwd, &[])?;
        let pane = Self {
            session,
            line: Line::open(&sandbox.supervisor().reach(Path::new(tty.trim())))?,
            tap: Some(receive_pane_tap(accept(sandbox, &tap_listener)?)?),
        };
        pane.resize(sandbox, (cols, rows))?;
        Ok((pane, accept(sandbox, &listener)?))
    }

    /// Whether it only serves a pane: the server, a client of the test's, or the program's host.
    pub fn is_served_by(process: &Process) -> bool {
        is_pane_host(process) || (process.parent().is_none() && process.name().starts_with("tmux"))
    }

    /// Once tmux has answered a command, it has also copied to the tap all that it had drawn.
    pub fn flush_tap(&self, sandbox: &Sandbox) {
        let command = owned_args(["tmux", "has-session", "-t", &format!("={}", self.session)]);
        let _ = sandbox.try_run(&command, sandbox.root(), &[]);
    }

    pub fn attach_command(&self) -> Vec<OsString> {
        owned_args([
            "tmux",
            "-u",
            "attach-session",
            "-t",
            &format!("={}", self.session),
        ])
    }

    /// Also makes the window's size manual, so that no other client can change it.
    pub fn resize(&self, sandbox: &Sandbox, (cols, rows): (u16, u16)) -> Result<()> {
        let (target, width, height) = (
            format!("={}:", self.session),
            cols.to_string(),
            rows.to_string(),
        );
        let command = owned_args([
            "tmux",
            "resize-window",
            "-t",
            &target,
            "-x",
            &width,
            "-y",
            &height,
        ]);
        sandbox.run_checked(&command, sandbox.root(), &[]).map(drop)
    }

    pub fn close(&self, sandbox: &Sandbox) {
        let command = owned_args(["tmux", "kill-session", "-t", &format!("={}", self.session)]);
        let _ = sandbox.try_run(&command, sandbox.root(), &[]);
    }
}

impl Sandbox {
    fn tmux_directory(&self) -> PathBuf {
        let user = user_id();
        self.root().join(format!("run/tmux-{user}"))
    }

    /// Whether anything in the sandbox has ever run tmux.
    pub(crate) fn uses_tmux(&self) -> bool {
        self.tmux_directory().exists()
    }

    pub(super) fn try_tmux_sessions(&self) -> Result<Vec<String>> {
        let socket = self.tmux_directory().join("default");
        if !socket.exists() {
            return Ok(Vec::new());
        }
        let mut command = owned_args(["tmux", "-u", "-S"]);
        command.push(socket.into());
        command.extend(owned_args(["list-sessions", "-F", "#{session_name}"]));
        // A server that has ended leaves its socket, and then this prints nothing.
        let output = self.try_run(&command, self.root(), &[])?;
        let names = String::from_utf8_lossy(&output.stdout);
        Ok(names.lines().map(str::to_owned).collect())
    }
}
