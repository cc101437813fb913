//! What a sleeping program is waiting for. An idle program may still be about to paint from a
//! timer, and Linux shows the system call that each thread is in, with its timeout.

use std::time::Duration;

/// A timer further off than this is for something other than a redraw.
#[cfg(target_os = "linux")]
const HORIZON: Duration = Duration::from_secs(1);

/// What may wake any thread of some processes.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) struct Sleep {
    /// Some thread may be waiting for the terminal.
    pub listens: bool,
    /// Some thread may be waiting for something else, such as a socket.
    pub other_events: bool,
    /// The longest of the timeouts that are short enough to be for a redraw.
    pub timer: Option<Duration>,
}

impl Sleep {
    /// Anything may happen, at any moment.
    pub const UNKNOWN: Self = Self {
        listens: true,
        other_events: true,
        timer: Some(Duration::ZERO),
    };

    #[cfg(not(target_os = "linux"))]
    pub fn of(_: impl Iterator<Item = u32>) -> Self {
        Self::UNKNOWN
    }

    #[cfg(target_os = "linux")]
    pub fn of(pids: impl Iterator<Item = u32>) -> Self {
        let mut all = Self::default();
        for pid in pids {
            let Ok(threads) = std::fs::read_dir(format!("/proc/{pid}/task")) else {
                return Self::UNKNOWN;
            };
            for thread in threads.flatten() {
                let one = linux::thread(&thread.path()).unwrap_or(Self::UNKNOWN);
                all.listens |= one.listens;
                all.other_events |= one.other_events;
                all.timer = all.timer.max(one.timer.filter(|it| *it <= HORIZON));
            }
        }
        all
    }
}

#[cfg(target_os = "linux")]
mod linux {
    use std::fs::{self, File};
    use std::os::unix::fs::FileExt;
    use std::path::Path;
    use std::time::Duration;

    use libc::c_long;
    use rustix::time::{ClockId, clock_gettime};

    use super::Sleep;

    /// `None` if the thread is running, or in a call that we do not know.
    pub(super) fn thread(task: &Path) -> Option<Sleep> {
        let line = fs::read_to_string(task.join("syscall")).ok()?;
        let mut fields = line.split_whitespace();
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
        let polls = |count: u64, timer| Sleep {
            listens: count > 0,
            other_events: count > 0,
            timer,
        };
        let waits = |timer| Sleep {
            timer,
            ..Sleep::default()
        };

        Some(match call {
            libc::SYS_read | libc::SYS_readv => {
                let file = fs::read_link(task.join(format!("fd/{}", args[0]))).ok()?;
                let listens = file.starts_with("/dev/pts") || file == Path::new("/dev/tty");
                // The writer of a pipe is in the sandbox too, and speaks for itself.
                let is_pipe = file.to_string_lossy().starts_with("pipe:");
                Sleep {
                    listens,
                    other_events: !listens && !is_pipe,
                    timer: None,
                }
            }
            libc::SYS_wait4 | libc::SYS_waitid | libc::SYS_rt_sigsuspend => waits(None),
            // vim has a thread here all its life, for the C library's timers.
            libc::SYS_rt_sigtimedwait => Sleep {
                other_events: true,
                ..waits(time(args[2], 1)?)
            },
            libc::SYS_nanosleep => waits(time(args[0], 1)?),
            libc::SYS_clock_nanosleep if args[1] == 0 => waits(time(args[2], 1)?),
            libc::SYS_clock_nanosleep => {
                waits(until(args[2], args[0] == libc::CLOCK_REALTIME as u64)?)
            }
            libc::SYS_futex => match args[1] as i32 {
                op if op & 0x7f == libc::FUTEX_WAIT => waits(time(args[3], 1)?),
                op => waits(until(args[3], op & libc::FUTEX_CLOCK_REALTIME != 0)?),
            },
            libc::SYS_ppoll => polls(args[1], time(args[2], 1)?),
            libc::SYS_pselect6 => polls(args[0], time(args[4], 1)?),
            libc::SYS_epoll_pwait => polls(1, millis(args[3])),
            libc::SYS_epoll_pwait2 => polls(1, time(args[3], 1)?),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_poll => polls(args[1], millis(args[2])),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_select => polls(args[0], time(args[4], 1000)?),
            #[cfg(target_arch = "x86_64")]
            libc::SYS_epoll_wait => polls(1, millis(args[3])),
            _ => return None,
        })
    }

    /// A `timespec` or `timeval` in the program's memory.
    fn read_time(task: &Path, address: u64, nanos_each: u64) -> Option<Duration> {
        let memory = File::open(task.join("mem")).ok()?;
        let word = |index: u64| {
            let mut bytes = [0; size_of::<c_long>()];
            memory
                .read_exact_at(
                    &mut bytes,
                    address.checked_add(index * size_of::<c_long>() as u64)?,
                )
                .ok()?;
            u64::try_from(c_long::from_ne_bytes(bytes)).ok()
        };
        Duration::from_secs(word(0)?)
            .checked_add(Duration::from_nanos(word(1)?.checked_mul(nanos_each)?))
    }
}
