//! Supervisors between two sandboxes. Starting one costs about as much as the rest of a launch.

use std::io;
use std::os::fd::OwnedFd;
use std::os::unix::net::UnixStream;
use std::os::unix::process::CommandExt;
use std::path::Path;
use std::process::{self, Child, Command, Stdio};
use std::sync::{Mutex, PoisonError};

use rustix::process::{Pid, Signal, kill_process};

use super::{SUPERVISOR_FLAG, role, wire};
use crate::process::os;

/// Each takes a descriptor, of which macOS allows 256.
const MAX_IDLE: usize = 32;

static IDLE: Mutex<Vec<Worker>> = Mutex::new(Vec::new());

/// A supervisor's process, and the socket to it.
pub(super) struct Worker {
    pub control: UnixStream,
    /// Its id in the list of processes.
    pub pid: u32,
    process: Child,
    /// A forked copy of the test has the list too, and must leave it alone.
    owner: u32,
}

impl Worker {
    /// An idle supervisor or else a new one, which has been told that `root` is its directory.
    pub fn for_directory(root: &Path) -> io::Result<Self> {
        while let Some(idle) = Self::take_idle() {
            match wire::send_own(&idle.control, root) {
                Ok(()) => return Ok(idle),
                Err(_) => idle.end(),
            }
        }
        let worker = Self::start()?;
        // If it has ended already, the wait for its answer says so.
        let _ = wire::send_own(&worker.control, root);
        Ok(worker)
    }

    fn take_idle() -> Option<Self> {
        let mut idle = IDLE.lock().unwrap_or_else(PoisonError::into_inner);
        idle.pop_if(|worker| worker.owner == process::id())
    }

    fn start() -> io::Result<Self> {
        let (control, theirs) = role::control_pair()?;
        let process = Command::new(os::own_executable()?)
            .arg(SUPERVISOR_FLAG)
            .env(role::SUPERVISE, "1")
            // Out of reach of Ctrl-C from its first instruction.
            .process_group(0)
            .stdin(OwnedFd::from(theirs))
            .stdout(Stdio::null())
            .stderr(Stdio::null())
            .spawn()?;
        Ok(Self {
            control,
            pid: os::listed_pid(process.id()),
            process,
            owner: process::id(),
        })
    }

    /// Does nothing once it has been reaped, when the pid could be another's.
    pub fn signal(&mut self, signal: Signal) {
        if matches!(self.process.try_wait(), Ok(None)) {
            let _ = kill_process(Pid::from_child(&self.process), signal);
        }
    }

    /// Keeps it for the next sandbox. It must have no program and no directory.
    pub fn release(self) {
        let mut idle = IDLE.lock().unwrap_or_else(PoisonError::into_inner);
        if idle.len() < MAX_IDLE {
            return idle.push(self);
        }
        drop(idle);
        self.end();
    }

    /// Kills and reaps it. It must have nothing more to clean up.
    pub fn end(mut self) {
        self.signal(Signal::KILL);
        let _ = self.process.wait();
    }
}

/// Runs as the process exits, so that none is left to an init that may not reap.
pub(in crate::process) fn end_idle() {
    if let Ok(mut idle) = IDLE.try_lock() {
        let ours = idle.extract_if(.., |worker| worker.owner == process::id());
        ours.for_each(Worker::end);
    }
}
