//! Reads a [`Sleep`] from `/proc`.

use std::fs::{self, File};
use std::os::unix::fs::FileExt;
use std::path::{Path, PathBuf};
use std::time::Duration;

use libc::c_long;
use rustix::time::{ClockId, clock_gettime};

use super::{Sleep, Timer};
use crate::process::Process;
use crate::process::os::linux::read_whole;

/// Nothing shows when `alarm`, `setitimer` or a POSIX timer is due, so it stands for one this long.
const ALARM: Duration = Duration::from_millis(500);

/// A process with more descriptors than this is taken to have a socket among them.
const MAX_DESCRIPTORS: usize = 256;

/// What a thread is blocked on, besides its timeout.
enum Blocked {
    /// Another thread, a child or a signal.
    Inside,
    Reading(u64),
    Polling,
    /// The event loop on this epoll descriptor.
    Loop(u64),
    Outside,
}

const POLLS: &[c_long] = &[
    libc::SYS_ppoll,
    libc::SYS_pselect6,
    libc::SYS_epoll_pwait,
    libc::SYS_epoll_pwait2,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_poll,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_select,
    #[cfg(target_arch = "x86_64")]
    libc::SYS_epoll_wait,
];

/// The call in a `syscall` file.
fn call_in(line: &str) -> Option<c_long> {
    line.split_once(' ')?.0.parse().ok()
}

/// Whether a thread with this `syscall` file may be waiting for the terminal.
pub(in crate::process::os) fn may_read(line: &str) -> bool {
    call_in(line).is_none_or(|call| {
        call == libc::SYS_read || call == libc::SYS_readv || POLLS.contains(&call)
    })
}

/// Whether it is in a call that does nothing but wait.
pub(in crate::process::os) fn only_waits(line: &str) -> bool {
    call_in(line).is_some_and(|call| call == libc::SYS_futex || POLLS.contains(&call))
}

fn read(directory: &Path, name: &str) -> Option<String> {
    read_whole(&File::open(directory.join(name)).ok()?)
}

/// Read it after the thread's call, so that a wakeup between the two cannot hide behind the old count.
fn wakeups(task: &Path) -> Option<u64> {
    let status = read(task, "status")?;
    let mut lines = status.lines().rev();
    let count = lines.find_map(|line| line.strip_prefix("voluntary_ctxt_switches:"))?;
    count.trim().parse().ok()
}

/// `None` if something about it cannot be told.
pub(super) fn process(process: &Process, sleep: &mut Sleep) -> Option<()> {
    let (pid, root) = (
        process.pid(),
        PathBuf::from(format!("/proc/{}", process.pid())),
    );
    let tasks: Vec<_> = fs::read_dir(root.join("task")).ok()?.flatten().collect();
    let (mut is_known, mut has_descriptors) = (true, false);
    for task in &tasks {
        let (id, task) = (task.file_name().to_str()?.parse::<u32>().ok()?, task.path());
        let call = read(&task, "syscall").unwrap_or_default();
        sleep.has_woken |= call.starts_with("running");
        let Some((blocked, timeout)) = thread(&task, &call) else {
            is_known = false;
            continue;
        };
        let wakeups = match (&blocked, timeout) {
            (Blocked::Reading(_), _) | (_, Some(_)) => wakeups(&task)?,
            _ => 0,
        };
        let mut timer = timeout.map(|length| Timer {
            source: id.into(),
            length,
            wakeups,
        });
        match blocked {
            // A script's loop starts a new `sleep` each time.
            Blocked::Inside if tasks.len() == 1 => {
                if let Some((timer, parent)) = timer.as_mut().zip(process.parent()) {
                    (timer.source, timer.wakeups) =
                        (1 << 32 | u64::from(parent), u64::from(pid) << 32 | wakeups);
                }
            }
            Blocked::Inside => {}
            Blocked::Reading(fd) => {
                let file = fs::read_link(task.join(format!("fd/{fd}"))).ok()?;
                if file.starts_with("/dev/pts") || file == Path::new("/dev/tty") {
                    (sleep.listens, sleep.reader_wakeups) = (true, Some(wakeups));
                } else {
                    has_descriptors = true;
                    sleep.events |= file.is_absolute();
                }
            }
            Blocked::Polling => (sleep.listens, has_descriptors) = (true, true),
            // Go and tokio let any of their threads wait for it.
            Blocked::Loop(fd) => {
                (sleep.listens, has_descriptors) = (true, true);
                if let Some(timer) = &mut timer {
                    timer.source = 1 << 63 | fd << 32 | u64::from(pid);
                    timer.wakeups |= u64::from(id) << 32;
                }
            }
            Blocked::Outside => sleep.events = true,
        }
        sleep.timers.extend(timer);
    }
    let mut timers = Vec::new();
    if has_descriptors {
        timers.extend((3..).zip(descriptors(&root, &mut sleep.events)?));
    }
    // A shell or an editor that catches every fatal signal has set no alarm by that.
    let caught = u64::from_str_radix(field(&read(&root, "status")?, "SigCgt:")?, 16).ok()?;
    let catches = |signal: i32| caught >> (signal - 1) & 1 == 1;
    let posix_timers = read(&root, "timers").unwrap_or_default();
    if (catches(libc::SIGALRM) && !catches(libc::SIGXCPU)) || posix_timers.contains("signal/pid") {
        timers.push((2u64, ALARM));
    }
    if !timers.is_empty() {
        let wakeups = (tasks.iter().map(|it| wakeups(&it.path()))).sum::<Option<u64>>()?;
        for (kind, length) in timers {
            let list = match length.is_zero() {
                true => &mut sleep.spent,
                false => &mut sleep.timers,
            };
            list.push(Timer {
                source: kind << 32 | u64::from(pid),
                length,
                wakeups,
            });
        }
    }
    is_known.then_some(())
}

fn field<'a>(text: &'a str, name: &str) -> Option<&'a str> {
    Some(text.lines().find_map(|it| it.strip_prefix(name))?.trim())
}

/// The time left on each of a process's timer descriptors. Sets `events` if it has a socket whose
/// other end is not its own. The writer of a pipe is in the sandbox too, and speaks for itself.
fn descriptors(root: &Path, events: &mut bool) -> Option<Vec<Duration>> {
    let (mut timers, mut sockets) = (Vec::new(), Vec::new());
    for (count, entry) in fs::read_dir(root.join("fd")).ok()?.flatten().enumerate() {
        if count == MAX_DESCRIPTORS {
            *events = true;
            break;
        }
        let target = fs::read_link(entry.path()).unwrap_or_default();
        let target = target.to_string_lossy();
        if let Some(inode) = target.strip_prefix("socket:[") {
            let mut protocol = [0; 32];
            let _ = rustix::fs::getxattr(entry.path(), "system.sockprotoname", &mut protocol[..]);
            *events |= !protocol.starts_with(b"UNIX");
            sockets.push(inode.trim_end_matches(']').parse::<u64>().ok()?);
        } else if target == "anon_inode:[timerfd]" {
            let info = fs::read_to_string(root.join("fdinfo").join(entry.file_name())).ok()?;
            let (seconds, nanos) = field(&info, "it_value:")?
                .trim_matches(['(', ')'])
                .split_once(", ")?;
            let left = Duration::new(seconds.parse().ok()?, nanos.parse().ok()?);
            timers.push(left);
        }
    }
    // The ends of a pair, which event loops wake themselves with, are numbered one after the other.
    let is_paired = |inode: &u64| sockets.iter().any(|other| other.abs_diff(*inode) == 1);
    *events |= !sockets.iter().all(is_paired);
    Some(timers)
}

/// What a thread waits for, and its timeout. `None` if it is running, or in a call that we do not know.
fn thread(task: &Path, line: &str) -> Option<(Blocked, Option<Duration>)> {
    let mut fields = line.split_ascii_whitespace();
    let call: c_long = fields.next()?.parse().ok()?;
    let args = fields
        .take(6)
        .map(|it| u64::from_str_radix(it.strip_prefix("0x")?, 16).ok());
    let args: [u64; 6] = args.collect::<Option<Vec<_>>>()?.try_into().ok()?;

    let millis = |arg: u64| u64::try_from(arg as i32).ok().map(Duration::from_millis);
    let time = |address: u64, nanos_each: u64| match address {
        0 => Some(None),
        _ => read_time(task, address, nanos_each).map(Some),
    };
    let until = |address, is_realtime| {
        let clock = if is_realtime {
            ClockId::Realtime
        } else {
            ClockId::Monotonic
        };
        let now = Duration::try_from(clock_gettime(clock)).ok()?;
        Some(time(address, 1)?.map(|end| end.saturating_sub(now)))
    };
    // A poll of no descriptors is how some programs sleep.
    let polls = |count: u64| {
        if count > 0 {
            Blocked::Polling
        } else {
            Blocked::Inside
        }
    };

    Some(match call {
        libc::SYS_read | libc::SYS_readv => (Blocked::Reading(args[0]), None),
        libc::SYS_recvfrom | libc::SYS_recvmsg => (Blocked::Reading(args[0]), None),
        libc::SYS_accept | libc::SYS_accept4 | libc::SYS_connect => (Blocked::Outside, None),
        libc::SYS_openat | libc::SYS_flock | libc::SYS_fcntl => (Blocked::Outside, None),
        libc::SYS_wait4 | libc::SYS_waitid | libc::SYS_rt_sigsuspend => (Blocked::Inside, None),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_pause => (Blocked::Inside, None),
        libc::SYS_rt_sigtimedwait => (Blocked::Inside, time(args[2], 1)?),
        libc::SYS_nanosleep => (Blocked::Inside, time(args[0], 1)?),
        libc::SYS_clock_nanosleep if args[1] == 0 => (Blocked::Inside, time(args[2], 1)?),
        libc::SYS_clock_nanosleep => (
            Blocked::Inside,
            until(args[2], args[0] == libc::CLOCK_REALTIME as u64)?,
        ),
        libc::SYS_futex => match args[1] as i32 {
            op if op & 0x7f == libc::FUTEX_WAIT => (Blocked::Inside, time(args[3], 1)?),
            op => (
                Blocked::Inside,
                until(args[3], op & libc::FUTEX_CLOCK_REALTIME != 0)?,
            ),
        },
        libc::SYS_ppoll => (polls(args[1]), time(args[2], 1)?),
        libc::SYS_pselect6 => (polls(args[0]), time(args[4], 1)?),
        libc::SYS_epoll_pwait => (Blocked::Loop(args[0]), millis(args[3])),
        libc::SYS_epoll_pwait2 => (Blocked::Loop(args[0]), time(args[3], 1)?),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_poll => (polls(args[1]), millis(args[2])),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_select => (polls(args[0]), time(args[4], 1000)?),
        #[cfg(target_arch = "x86_64")]
        libc::SYS_epoll_wait => (Blocked::Loop(args[0]), millis(args[3])),
        _ => return None,
    })
}

/// A `timespec` or `timeval` in the program's memory.
fn read_time(task: &Path, address: u64, nanos_each: u64) -> Option<Duration> {
    let mut bytes = [[0; size_of::<c_long>()]; 2];
    let memory = File::open(task.join("mem")).ok()?;
    memory
        .read_exact_at(bytes.as_flattened_mut(), address)
        .ok()?;
    let [seconds, fraction] = bytes.map(|word| u64::try_from(c_long::from_ne_bytes(word)).ok());
    Duration::from_secs(seconds?)
        .checked_add(Duration::from_nanos(fraction?.checked_mul(nanos_each)?))
}
