//! Starts a program that is traced from its first instruction.

use std::io::{self, Read, Write};
use std::os::fd::{AsFd, OwnedFd};
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;

use rustix::io::retry_on_intr;
use rustix::process::{Pid, WaitOptions, waitpid};
use rustix::termios::isatty;

use super::super::{Job, Takeover, exit_now, unix};
use super::{Tracer, filter, sys, x86_64};
use crate::process::Spawn;
use crate::process::supervisor::wire::{read_number, write_number};

impl Tracer {
    /// As [`start_in_session`](super::super::start_in_session).
    pub fn start(
        &mut self,
        takeover: &Takeover,
        spawn: &Spawn,
        stdio: [OwnedFd; 3],
    ) -> io::Result<Job> {
        let (reader, _lifeline) = isatty(&stdio[2]).then(io::pipe).transpose()?.unzip();
        let (mut ours, theirs) = UnixStream::pair()?;
        let (mut command, gate) = (spawn.command_on(stdio), theirs.try_clone()?);
        unix::lead_session(takeover, &mut command, reader.as_ref().map(AsFd::as_fd));
        unix::before_exec(takeover, &mut command, move || await_tracer(&gate));
        // `spawn` would not return before the `exec`, which must wait for us.
        let Some(child) = sys::fork(takeover)? else {
            drop(ours);
            let error = command.exec();
            let _ = write_number(&theirs, error.raw_os_error().unwrap_or(libc::EINVAL));
            exit_now(127)
        };
        drop((theirs, command));
        let pid = Pid::from_raw(child).ok_or(io::ErrorKind::InvalidData)?;

        let mut errno = read_number(&ours).ok();
        if errno == Some(0) {
            errno = None;
            match sys::seize(child) {
                Ok(()) => ours.write_all(b"!")?,
                Err(error) => {
                    self.report(&format!(
                        "ptrace is denied: {error}; a debugger, a container's seccomp profile or \
                         `kernel.yama.ptrace_scope` can do that"
                    ));
                    ours.shutdown(std::net::Shutdown::Write)?;
                }
            }
        }
        while let Some((_, status)) = retry_on_intr(|| waitpid(Some(pid), WaitOptions::empty()))? {
            if !self.handle(child, status.as_raw()) {
                break;
            }
            if status.as_raw() >> 16 == libc::PTRACE_EVENT_EXEC {
                return Ok(Job { pid, _lifeline });
            }
        }
        let errno = errno.or_else(|| read_number(&ours).ok());
        if errno == Some(NO_FILTER) {
            self.report("the kernel refuses a seccomp filter");
        }
        Err(io::Error::from_raw_os_error(errno.unwrap_or(libc::EIO)))
    }
}

/// An error that `exec` never gives.
const NO_FILTER: i32 = libc::EPROTO;

/// The child's side, just before `exec`.
fn await_tracer(mut gate: &UnixStream) -> io::Result<()> {
    write_number(gate, 0)?;
    gate.read_exact(&mut [0])?;
    let code = filter::compile(x86_64::ARCHITECTURE, x86_64::STOPPED);
    sys::install_filter(&code).map_err(|_| io::Error::from_raw_os_error(NO_FILTER))
}
