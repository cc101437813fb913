//! A program that a supervisor runs for us.

use std::collections::BTreeMap;
use std::ffi::OsString;
use std::fs::File;
use std::io::{self, Read};
use std::os::fd::{AsFd, BorrowedFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::{CommandExt, ExitStatusExt};
use std::path::PathBuf;
use std::process::{Command, ExitStatus};

use super::supervisor::wire;
use crate::error::{Context, Error, ErrorKind, Result};
use crate::input::Signal;

impl Signal {
    pub(crate) fn number(self) -> i32 {
        match self {
            Self::Hangup => libc::SIGHUP,
            Self::Interrupt => libc::SIGINT,
            Self::Quit => libc::SIGQUIT,
            Self::Kill => libc::SIGKILL,
            Self::Terminate => libc::SIGTERM,
            Self::Stop => libc::SIGSTOP,
            Self::Suspend => libc::SIGTSTP,
            Self::Continue => libc::SIGCONT,
            Self::User1 => libc::SIGUSR1,
            Self::User2 => libc::SIGUSR2,
            Self::WindowChange => libc::SIGWINCH,
        }
    }
}

/// What to start. The environment is complete: nothing is inherited.
#[derive(Clone, Debug, PartialEq)]
pub(crate) struct Spawn {
    /// The file to execute.
    pub program: PathBuf,
    /// The arguments, from the program's own name on.
    pub args: Vec<OsString>,
    pub env: BTreeMap<OsString, OsString>,
    pub cwd: PathBuf,
}

impl Spawn {
    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        if let Some((name, args)) = self.args.split_first() {
            command.arg0(name).args(args);
        }
        command.env_clear().envs(&self.env);
        command.current_dir(&self.cwd);
        command
    }

    pub(super) fn command_on(&self, [stdin, stdout, stderr]: [OwnedFd; 3]) -> Command {
        let mut command = self.command();
        command.stdin(stdin).stdout(stdout).stderr(stderr);
        command
    }

    /// `exec` blames the script for a missing interpreter, so look at its first line.
    fn explain(&self, cause: &io::Error) -> String {
        let mut head = Vec::new();
        let _ = File::open(&self.program).and_then(|file| file.take(256).read_to_end(&mut head));
        let head = String::from_utf8_lossy(&head);
        let interpreter = (head.strip_prefix("#!"))
            .and_then(|line| line.trim_start_matches(' ').split([' ', '\n']).next());
        match interpreter {
            Some(name) if name.ends_with('\r') => {
                "its #! line ends in a carriage return; save it with Unix line endings".to_owned()
            }
            Some(name) => format!("its #! line names `{name}`: {cause}"),
            None => cause.to_string(),
        }
    }
}

/// A started program. Its descriptor becomes readable when it exits.
pub(crate) struct Child {
    channel: UnixStream,
    pid: u32,
}

impl Child {
    /// Asks whoever serves `channel` to start the program.
    pub fn start(channel: UnixStream, spawn: &Spawn) -> Result<Self> {
        Self::start_then(channel, spawn, |_| {})
    }

    /// Calls `on_asked` before it reads the answer.
    pub(super) fn start_then(
        channel: UnixStream,
        spawn: &Spawn,
        on_asked: impl FnOnce(&UnixStream),
    ) -> Result<Self> {
        let reply = wire::write_spawn(&channel, spawn).and_then(|()| {
            on_asked(&channel);
            wire::read_number(&channel)
        });
        match reply.failed_to(|| "reach the sandbox's supervisor")? {
            pid @ 1.. => Ok(Self {
                channel,
                pid: pid.unsigned_abs(),
            }),
            errno => {
                let cause = io::Error::from_raw_os_error(-errno);
                let what = format!("start `{}`", spawn.program.display());
                match -errno {
                    // This one is the machine's fault, and not the test's.
                    libc::EMFILE => Err(cause).failed_to(|| what),
                    _ => Err(Error::new(format!(
                        "failed to {what}: {}",
                        spawn.explain(&cause)
                    ))),
                }
            }
        }
    }

    pub fn pid(&self) -> u32 {
        self.pid
    }

    /// The parent delivers it, and only before reaping the child, so it never hits a reused pid.
    pub fn signal(&self, signal: Signal) {
        let _ = wire::write_number(&self.channel, signal.number());
    }

    /// Blocks until the program exits. Call it once.
    pub fn wait(&self) -> Result<ExitStatus> {
        let status = wire::read_number(&self.channel).map(ExitStatus::from_raw);
        status.map_err(|_| {
            ErrorKind::System.error("lost the program: the process that watched it has ended")
        })
    }
}

impl AsFd for Child {
    fn as_fd(&self) -> BorrowedFd<'_> {
        self.channel.as_fd()
    }
}

/// "exited with status 3" or "was killed by signal 11 (SIGSEGV)".
pub(crate) fn describe_exit(status: ExitStatus) -> String {
    match status.code() {
        Some(code) => format!("exited with status {code}"),
        None => format!("was killed by {status}").replacen("signal:", "signal", 1),
    }
}
