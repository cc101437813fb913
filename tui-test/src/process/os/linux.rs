//! The process tree, from `/proc`.

use std::fmt::Display;
use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::path::Path;
use std::string::FromUtf8Error;
use std::time::{Duration, Instant};
use std::{io, mem, thread};

use once_cell::sync::Lazy;

use super::{Activity, Entry, anchor, sleep};

/// `/proc` counts processor time in hundredths of a second on every architecture in use.
const TICK: Duration = Duration::from_millis(10);

/// Enough for a small program, and few enough that many parallel terminals fit in 1,024 descriptors.
const CACHED_FILES: usize = 8;

/// Only a walk counts the processor time of every thread, so one comes after this many samples.
const MAX_SHORT_SAMPLES: u8 = 8;

/// A walk stops here, so that a program that forks without end cannot hold it for ever.
const MAX_PROCESSES: usize = 32_768;

/// In the middle of `exec` or of its exit a process has no arguments, and the kernel gives no event
/// when that is over. A listing waits this long in all for such processes.
const MAX_EXEC_TIME: Duration = Duration::from_secs(2);

/// Whether the kernel was built with `CONFIG_PROC_CHILDREN`.
static LISTS_CHILDREN: Lazy<bool> = Lazy::new(|| Path::new("/proc/thread-self/children").exists());

/// How many process namespaces we are below the one that `/proc` shows.
static DEPTH: Lazy<usize> = Lazy::new(|| namespace_ids("self").len().saturating_sub(1));

struct Stat {
    name: String,
    state: u8,
    parent: u32,
    ticks: u32,
    threads: usize,
}

impl Stat {
    fn parse(line: &str) -> Option<Self> {
        // The name may itself hold spaces and brackets.
        let (head, tail) = line.rsplit_once(')')?;
        // By hand, because this runs before every key and iterators are slow in a debug build.
        let (bytes, mut numbers) = (tail.as_bytes(), [0u32; 17]);
        let (mut at, mut field) = (3, 0);
        while field < 17 {
            match *bytes.get(at)? {
                b' ' => field += 1,
                digit @ b'0'..=b'9' => {
                    numbers[field] = (numbers[field] as u64 * 10 + (digit - b'0') as u64) as u32;
                }
                _ => {}
            }
            at += 1;
        }
        Some(Self {
            name: head.split_once('(')?.1.to_owned(),
            state: bytes[1],
            parent: numbers[0],
            ticks: numbers[10].saturating_add(numbers[11]),
            threads: numbers[16] as usize,
        })
    }

    fn is_runnable(&self) -> bool {
        matches!(self.state, b'R' | b'D')
    }

    /// A zombie leader with other threads is still a running process.
    fn is_dead(&self) -> bool {
        matches!(self.state, b'Z' | b'X') && self.threads <= 1
    }
}

/// Reads `/proc`, keeping the first few files open: idleness is sampled before every key, and
/// opening a file costs more than reading it.
#[derive(Default)]
pub(super) struct ProcFiles {
    open: Vec<((u32, &'static str), File)>,
    /// The [`anchor`] processes of the last walk, which need not be read again.
    anchors: Vec<u32>,
    /// A file could not be opened for lack of descriptors, so a process may have been missed.
    is_incomplete: bool,
    at_work: Option<AtWork>,
}

/// A thread that a walk has found at work. While it stays so, no other needs to be read.
struct AtWork {
    pid: u32,
    thread: u32,
    /// Of its whole process.
    ticks: u32,
    /// What that walk has found, and how many samples have gone without one since.
    activity: Activity,
    samples: u8,
}

impl ProcFiles {
    fn read(&mut self, pid: u32, thread: u32, name: &'static str) -> Option<String> {
        if let Some(at) = self.open.iter().position(|(key, _)| *key == (thread, name)) {
            if let Some(text) = read_whole(&self.open[at].1) {
                return Some(text);
            }
            self.open.swap_remove(at);
        }
        let file = File::open(match name {
            // This one counts the time of all its threads.
            "stat" if thread == pid => format!("/proc/{pid}/stat"),
            _ => format!("/proc/{pid}/task/{thread}/{name}"),
        });
        let errno = file.as_ref().err().and_then(io::Error::raw_os_error);
        self.is_incomplete |= errno == Some(libc::EMFILE);
        let file = file.ok()?;
        let text = read_whole(&file)?;
        if self.open.len() < CACHED_FILES {
            self.open.push(((thread, name), file));
        }
        Some(text)
    }

    fn stat(&mut self, pid: u32, thread: u32) -> Option<Stat> {
        Stat::parse(&self.read(pid, thread, "stat")?)
    }

    /// State S only says that a thread means to sleep: a parent reaps its child in that state. The
    /// `syscall` file knows better, but is closed to us for a program that may not be traced.
    fn is_awake(&mut self, pid: u32, thread: u32, may_read: &mut bool) -> bool {
        let call = self.read(pid, thread, "syscall");
        *may_read = *may_read || call.as_deref().is_none_or(sleep::may_read);
        match call {
            Some(call) if call.starts_with("running") => true,
            Some(call) if sleep::only_waits(&call) => false,
            // Any other call may be waiting for the disk. A walk has read the first thread's state.
            _ => thread != pid && self.stat(pid, thread).is_some_and(|it| it.is_runnable()),
        }
    }

    /// A program's exit counts as work from its death until the supervisor has reported it. In
    /// between it is not in `/proc`, and the supervisor may be waiting for a lock in the kernel.
    fn is_serving(&mut self, supervisor: u32) -> bool {
        match self.read(supervisor, supervisor, "syscall") {
            Some(call) => call.starts_with("running") || !sleep::may_read(&call),
            None => (self.stat(supervisor, supervisor)).is_some_and(|it| it.is_runnable()),
        }
    }

    fn children(&mut self, pid: u32, threads: &[u32]) -> Vec<u32> {
        if !*LISTS_CHILDREN {
            let mut all = numbered("/proc");
            all.retain(|&other| self.stat(other, other).is_some_and(|it| it.parent == pid));
            return all;
        }
        let mut children = Vec::new();
        for &thread in threads {
            let list = self.read(pid, thread, "children").unwrap_or_default();
            children.extend(
                list.split_ascii_whitespace()
                    .filter_map(|pid| pid.parse::<u32>().ok()),
            );
        }
        children
    }

    /// Visits each descendant of the single-threaded `root`, parents first. `None` for a
    /// process that went while we looked.
    fn walk(&mut self, root: u32, mut visit: impl FnMut(&mut Self, u32, Option<(Stat, &[u32])>)) {
        let mut queue = self.children(root, &[root]);
        self.anchors.retain(|pid| queue.contains(pid));
        let mut next = 0;
        while let Some(&pid) = queue.get(next).filter(|_| next < MAX_PROCESSES) {
            next += 1;
            if self.anchors.contains(&pid) {
                continue;
            }
            let Some(stat) = self.stat(pid, pid) else {
                visit(self, pid, None);
                continue;
            };
            if stat.name.as_bytes() == anchor::NAME.to_bytes() {
                self.anchors.push(pid);
                self.open.retain(|((thread, _), _)| *thread != pid);
                continue;
            }
            let threads = match stat.threads {
                1 => vec![pid],
                _ => numbered(&format!("/proc/{pid}/task")),
            };
            visit(self, pid, Some((stat, &threads)));
            queue.extend(self.children(pid, &threads));
        }
    }

    fn still_at_work(&mut self) -> Option<Activity> {
        let mut last = (self.at_work.take()).filter(|it| it.samples < MAX_SHORT_SAMPLES)?;
        let stat = self.stat(last.pid, last.pid)?;
        let is_other_awake =
            last.thread != last.pid && self.is_awake(last.pid, last.thread, &mut true);
        if !is_other_awake && !stat.is_runnable() {
            return None;
        }
        let cpu = last.activity.cpu + TICK * stat.ticks.saturating_sub(last.ticks);
        last.samples += 1;
        Some(Activity {
            cpu,
            ..self.at_work.insert(last).activity
        })
    }

    pub(super) fn activity(&mut self, supervisor: u32) -> Activity {
        if let Some(activity) = self.still_at_work() {
            return activity;
        }
        let mut at_work = None;
        let (mut activity, mut seen) = (Activity::default(), Vec::new());
        self.walk(supervisor, |_, pid, found| {
            let Some((leader, threads)) = found else {
                activity.busy = true;
                return;
            };
            activity.busy |= leader.is_dead() && leader.parent == supervisor;
            if leader.is_runnable() {
                at_work = Some((pid, pid, leader.ticks));
            }
            seen.extend(threads.iter().map(|&thread| (pid, thread, leader.ticks)));
            activity.cpu += TICK * leader.ticks;
            activity.threads += threads.len();
            activity.stopped |= matches!(leader.state, b'T' | b't');
        });
        // After the walk, so that it also finds a parent that woke while its children were listed.
        let at_work = at_work.or_else(|| {
            (seen.into_iter()).find(|&(pid, id, _)| self.is_awake(pid, id, &mut activity.may_read))
        });
        activity.busy = activity.busy || at_work.is_some() || self.is_serving(supervisor);
        activity.busy |= mem::take(&mut self.is_incomplete);
        self.at_work = at_work.map(|(pid, thread, ticks)| AtWork {
            pid,
            thread,
            ticks,
            activity,
            samples: 0,
        });
        activity
    }
}

pub(super) fn descendants(supervisor: u32) -> Vec<Entry> {
    let (mut entries, started) = (Vec::new(), Instant::now());
    ProcFiles::default().walk(supervisor, |files, pid, found| {
        let mut found = found.map(|(stat, _)| stat);
        while let Some(stat) = found.filter(|stat| !stat.is_dead()) {
            let is_running = stat.is_runnable();
            let entry = entry(pid, stat);
            if !entry.args.is_empty() || !is_running || started.elapsed() > MAX_EXEC_TIME {
                return entries.push(entry);
            }
            thread::sleep(Duration::from_micros(100));
            found = files.stat(pid, pid);
        }
    });
    entries
}

/// Whether a process has ended, or is runnable.
pub(super) fn has_woken(pid: u32) -> bool {
    let stat = ProcFiles::default().stat(pid, pid);
    stat.is_none_or(|it| it.is_dead() || it.is_runnable())
}

/// A process's id in each namespace that it is in, from that of `/proc` inwards.
fn namespace_ids(process: impl Display) -> Vec<u32> {
    let file = File::open(format!("/proc/{process}/status"));
    let status = file.ok().and_then(|it| read_whole(&it)).unwrap_or_default();
    let ids = status.lines().find_map(|line| line.strip_prefix("NSpid:"));
    let ids = ids.unwrap_or_default().split_whitespace();
    ids.filter_map(|id| id.parse().ok()).collect()
}

pub(super) fn local_pid(listed: u32) -> Option<u32> {
    match *DEPTH {
        0 => Some(listed),
        depth => namespace_ids(listed).get(depth).copied(),
    }
}

pub(super) fn listed_pid(child: u32) -> u32 {
    if *DEPTH == 0 {
        return child;
    }
    let children = ProcFiles::default().children(own_pid(), &numbered("/proc/self/task"));
    let found = children
        .into_iter()
        .find(|&it| local_pid(it) == Some(child));
    // No process has the id 0.
    found.unwrap_or(0)
}

/// Our id in `/proc`.
pub(super) fn own_pid() -> u32 {
    match *DEPTH {
        0 => std::process::id(),
        _ => namespace_ids("self").first().copied().unwrap_or(0),
    }
}

/// The children of this single-threaded process, zombies included.
pub(super) fn own_children() -> Vec<Entry> {
    let parent = own_pid();
    let mut files = ProcFiles::default();
    let pids = files.children(parent, &[parent]).into_iter();
    pids.filter_map(|pid| Some(entry(pid, files.stat(pid, pid)?)))
        .collect()
}

fn entry(pid: u32, stat: Stat) -> Entry {
    let file = File::open(format!("/proc/{pid}/cmdline"));
    let line = file.ok().and_then(|it| read_whole(&it)).unwrap_or_default();
    Entry {
        pid,
        parent: stat.parent,
        name: stat.name,
        args: line.split_terminator('\0').map(str::to_owned).collect(),
    }
}

pub(super) fn read_whole(file: &File) -> Option<String> {
    let mut bytes = Vec::new();
    let mut buffer = [0; 2048];
    loop {
        let count = file.read_at(&mut buffer, bytes.len() as u64).ok()?;
        bytes.extend_from_slice(&buffer[..count]);
        if count < buffer.len() {
            let lossy = |error: FromUtf8Error| String::from_utf8_lossy(error.as_bytes()).into();
            return Some(String::from_utf8(bytes).unwrap_or_else(lossy));
        }
    }
}

fn numbered(directory: &str) -> Vec<u32> {
    let entries = fs::read_dir(directory).into_iter().flatten().flatten();
    entries
        .filter_map(|entry| entry.file_name().to_str()?.parse().ok())
        .collect()
}

#[cfg(test)]
mod tests {
    use std::process::{Command, Stdio};
    use std::thread;
    use std::time::{Duration, Instant};

    use super::{ProcFiles, Stat, listed_pid};

    #[test]
    fn a_supervisor_is_at_work_unless_it_waits_for_a_descriptor() {
        for (command, is_busy) in [(&["cat"][..], false), (&["sleep", "60"], true)] {
            let mut child = Command::new(command[0])
                .args(&command[1..])
                .stdin(Stdio::piped())
                .spawn()
                .unwrap();
            let (pid, mut files, start) =
                (listed_pid(child.id()), ProcFiles::default(), Instant::now());
            let is_asleep = |it: Stat| it.state == b'S' && it.name == command[0];
            while !files.stat(pid, pid).is_some_and(is_asleep)
                && start.elapsed() < Duration::from_secs(20)
            {
                thread::yield_now();
            }
            let activity = files.activity(pid);
            child.kill().and_then(|()| child.wait()).unwrap();
            assert_eq!(activity.busy, is_busy, "{command:?}");
        }
    }

    #[test]
    fn a_name_with_brackets_does_not_shift_the_fields() {
        let line = "7 (a) R (b) S 3 7 7 0 -1 4194560 90 0 0 0 11 4 0 0 20 0 2 0 100";
        let stat = Stat::parse(line).unwrap();
        assert_eq!(stat.name, "a) R (b");
        assert_eq!(
            (stat.state, stat.parent, stat.ticks, stat.threads),
            (b'S', 3, 15, 2)
        );
        assert!(Stat::parse("7 (cut) S 3").is_none());
    }
}
