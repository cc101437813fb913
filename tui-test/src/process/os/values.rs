//! What the system says of processes.

use std::time::Duration;

/// One live process, by the ids that `/proc` or `ps` lists.
#[derive(Debug)]
pub(in crate::process) struct Entry {
    pub pid: u32,
    pub parent: u32,
    /// The kernel's short name for it.
    pub name: String,
    pub args: Vec<String>,
}

/// What a sandbox's processes are doing at one moment.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct Activity {
    /// Some thread is runnable, or waiting for the disk.
    pub busy: bool,
    /// Some thread is asleep in a call that may be waiting for the terminal.
    pub may_read: bool,
    /// Some thread has been stopped by a signal, or by a tracer.
    #[cfg_attr(not(feature = "explore"), allow(dead_code))]
    pub stopped: bool,
    pub threads: usize,
    /// Processor time of the processes seen.
    pub cpu: Duration,
}
