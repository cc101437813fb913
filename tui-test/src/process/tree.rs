//! A sandbox's processes, as a test sees them.

use std::fmt;

use super::os::Entry;

/// A live process in a [`Sandbox`](crate::Sandbox). It displays as `pid command line`.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Process {
    pid: u32,
    parent: Option<u32>,
    name: String,
    args: Vec<String>,
    orphan: bool,
}

impl Process {
    /// `started` holds the programs that the supervisor started itself. Its other children
    /// are ones it adopted.
    pub(super) fn new(entry: Entry, supervisor: u32, started: &[u32]) -> Self {
        let parent = Some(entry.parent).filter(|&parent| parent != supervisor);
        Self {
            pid: entry.pid,
            parent,
            name: entry.name,
            args: entry.args,
            orphan: parent.is_none() && !started.contains(&entry.pid),
        }
    }

    /// Its process id.
    pub fn pid(&self) -> u32 {
        self.pid
    }

    /// Its parent's id, unless the test started it or its parent has died.
    pub fn parent(&self) -> Option<u32> {
        self.parent
    }

    /// Its name as `ps` shows it. Linux cuts this to 15 bytes.
    pub fn name(&self) -> &str {
        &self.name
    }

    /// Its command line, the program first.
    pub fn args(&self) -> &[String] {
        &self.args
    }

    /// Whether its parent has died. That includes declared daemons.
    pub fn is_orphan(&self) -> bool {
        self.orphan
    }

    /// Whether `pattern` is its name, or its name and first arguments.
    pub(crate) fn is(&self, pattern: &str) -> bool {
        let base = |path: &'_ str| path.rsplit('/').next().unwrap_or_default().to_owned();
        let mut words = pattern.split_whitespace();
        let program = base(words.next().unwrap_or_default());
        let wanted: Vec<&str> = words.collect();
        let begins_at = |at: usize| {
            let rest = self.args.iter().skip(at + 1).take(wanted.len());
            self.args.get(at).is_some_and(|arg| base(arg) == program) && rest.eq(&wanted)
        };
        // A script's command line is its interpreter, then its own path.
        let is_script = self.args.get(1).is_some_and(|arg| arg.contains('/'));
        self.name == pattern || begins_at(0) || (is_script && begins_at(1))
    }
}

impl fmt::Display for Process {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let line = match self.args.is_empty() {
            true => self.name.clone(),
            false => self.args.join(" "),
        };
        let line = line.trim_end().replace(char::is_control, " ");
        write!(f, "{} {line:.200}", self.pid)
    }
}
