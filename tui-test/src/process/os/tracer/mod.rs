//! Keeps a sandbox's programs on a virtual clock, from inside their supervisor.
//!
//! Each program is traced from before its `exec`. Its vDSO is replaced by one that gives our time,
//! and a seccomp filter stops it at each call that sets a timer or waits with a timeout. The timer
//! goes into our [`Schedule`], and the wait becomes endless until we interrupt it.

mod call;
mod channels;
mod files;
mod filter;
mod idleness;
mod reads;
mod requests;
mod schedule;
mod start;
#[allow(unsafe_code)]
mod sys;
mod time;
mod timers;
mod waits;
#[allow(unsafe_code)]
mod x86_64;

use std::collections::BTreeMap;
use std::fs;
use std::io::{self, Write};
use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixStream;
use std::time::{Duration, Instant};

use call::{Base, Call, Named};
use channels::Channels;
use files::Files;
use idleness::Idleness;
use schedule::Schedule;
use x86_64::Registers;

use crate::process::clock::wire;

/// Whose timer an entry of the schedule is.
#[derive(Clone, Copy, Debug, PartialEq)]
enum Key {
    /// A thread's wait.
    Wait(i32),
    /// A process's alarm or POSIX timer.
    Signal(i32, Named),
    /// A timerfd, by our own number for it.
    Descriptor(u64),
}

/// What a thread is in the middle of.
#[derive(Clone, Copy, Default)]
enum Doing {
    #[default]
    Nothing,
    Wait(waits::Wait),
    Read(reads::TimedRead),
    Times,
    CreateTimer {
        base: Base,
        event: u64,
        id: u64,
    },
}

#[derive(Default)]
struct Thread {
    /// `None` until its first stop.
    process: Option<i32>,
    /// Threads count up as they start.
    rank: u64,
    doing: Doing,
    /// By job control, or by us after a fault.
    is_stopped: bool,
    /// It is the one that watches the others in Go's runtime.
    is_monitor: bool,
    /// Its reads of the clock are ahead, until it next blocks.
    is_late: bool,
}

#[derive(Default)]
struct Process {
    vdso: Option<u64>,
    posix_timers: BTreeMap<i32, timers::PosixTimer>,
}

pub(in crate::process) struct Tracer {
    requests: UnixStream,
    /// Taken by the first fault.
    faults: Option<UnixStream>,
    asked: Option<requests::Asked>,
    /// The date at which the clock started.
    start: Duration,
    schedule: Schedule<Key>,
    /// What each vDSO was last given.
    published: [u64; 3],
    threads: BTreeMap<i32, Thread>,
    processes: BTreeMap<i32, Process>,
    /// Where each timerfd was last set: the process, and its descriptor.
    descriptors: BTreeMap<u64, (i32, i32)>,
    /// The last number given to a thread or a timerfd.
    serial: u64,
    files: Files,
    idleness: Idleness,
    /// The thread that was last found runnable, which is looked at first.
    last_runnable: Option<i32>,
    /// Since when a write to a terminal has been blocked, and the processor time then.
    blocked_since: Option<(Duration, Instant)>,
    channels: Channels,
    has_timed_reads: bool,
    lacks_io_uring: bool,
}

impl Tracer {
    pub fn new(requests: UnixStream, faults: UnixStream) -> io::Result<Self> {
        Ok(Self {
            start: wire::read_start(&requests)?,
            requests,
            faults: Some(faults),
            asked: None,
            schedule: Schedule::new(),
            published: [0; 3],
            threads: BTreeMap::new(),
            processes: BTreeMap::new(),
            descriptors: BTreeMap::new(),
            serial: 0,
            files: Files::default(),
            idleness: Idleness::default(),
            last_runnable: None,
            blocked_since: None,
            channels: Channels::default(),
            has_timed_reads: false,
            lacks_io_uring: false,
        })
    }

    /// Takes what `wait` has said of a thread. False if that was its end.
    pub fn handle(&mut self, id: i32, status: i32) -> bool {
        if !libc::WIFSTOPPED(status) {
            self.forget(id);
            return false;
        }
        if self.thread(id).process.is_none() {
            self.meet(id);
        }
        self.thread(id).is_stopped = false;
        let (signal, event) = (libc::WSTOPSIG(status), status >> 16);
        let mut passed = 0;
        // These fail only for a thread that has been killed meanwhile.
        let _ = match event {
            libc::PTRACE_EVENT_STOP if signal != libc::SIGTRAP => {
                self.thread(id).is_stopped = true;
                sys::listen(id);
                return true;
            }
            libc::PTRACE_EVENT_STOP => self.on_interrupt(id),
            libc::PTRACE_EVENT_SECCOMP => self.on_entry(id),
            libc::PTRACE_EVENT_EXEC => self.on_exec(id),
            0 if signal == libc::SIGTRAP | 0x80 => self.on_exit(id),
            0 => {
                passed = signal;
                self.on_signal(id, signal)
            }
            _ => sys::new_thread(id).map(|new| _ = self.thread(new)),
        };
        let thread = self.thread(id);
        let needs_exit = match thread.doing {
            Doing::Nothing => false,
            Doing::Wait(wait) => !wait.is_interrupted,
            _ => true,
        };
        if !thread.is_stopped {
            sys::resume(id, needs_exit, passed);
        }
        true
    }

    /// A new thread's first stop may come before its maker's, or after.
    fn thread(&mut self, id: i32) -> &mut Thread {
        self.threads.entry(id).or_insert_with(|| {
            self.serial += 1;
            Thread {
                rank: self.serial,
                ..Thread::default()
            }
        })
    }

    fn process_of(&mut self, id: i32) -> i32 {
        self.thread(id).process.unwrap_or(id)
    }

    fn meet(&mut self, id: i32) {
        let process = files::field(id, "status", "Tgid").and_then(|it| it.parse().ok());
        let process = process.unwrap_or(id);
        self.thread(id).process = Some(process);
        if process == id {
            let vdso = files::vdso_address(id).ok().flatten();
            self.processes.entry(id).or_default().vdso = vdso;
            self.channels.note_process(id);
            self.idleness.note_start();
            // It has its parent's vDSO, as that was when it forked.
            self.publish_to(id);
        }
    }

    fn forget(&mut self, id: i32) {
        self.threads.remove(&id);
        self.processes.remove(&id);
        self.files.forget(id);
        (self.schedule)
            .cancel_if(|key| matches!(key, Key::Wait(it) | Key::Signal(it, _) if it == id));
    }

    fn on_exec(&mut self, id: i32) -> io::Result<()> {
        let threads = self.threads.iter();
        let others = threads.filter(|(it, thread)| **it != id && thread.process == Some(id));
        for other in Vec::from_iter(others.map(|(it, _)| *it)) {
            self.forget(other);
        }
        self.end_wait(id);
        self.files.forget(id);
        (self.schedule)
            .cancel_if(|key| matches!(key, Key::Signal(it, Named::Posix(_)) if it == id));
        self.processes.insert(id, Process::default());
        let thread = self.thread(id);
        (thread.is_monitor, thread.is_late) = (false, false);

        let mode = fs::metadata(format!("/proc/{id}/exe")).map(|it| it.permissions().mode());
        if !sys::registers(id)?.is_64_bit() {
            self.refuse(id, "is a 32-bit program");
        } else if mode.is_ok_and(|mode| mode & libc::S_ISUID != 0) {
            self.refuse(
                id,
                "is setuid, and would lose its privileges under a tracer",
            );
        } else if let Err(error) = self.replace_vdso(id) {
            sys::registers(id)?;
            let why =
                format!("is non-dumpable, as a file is that may be run but not read: {error}");
            self.refuse(id, &why);
        }
        Ok(())
    }

    fn on_entry(&mut self, id: i32) -> io::Result<()> {
        let mut registers = sys::registers(id)?;
        let Some(call) = registers.call() else {
            return Ok(());
        };
        let answer = match call {
            Call::Blocking(call) => return self.begin_wait(id, registers, call),
            Call::GoSleep(length) => return self.begin_go_sleep(id, registers, length),
            Call::ReadClock { .. } | Call::TimeOfDay { .. } | Call::Time { .. } => {
                Some(self.read_clock(id, call))
            }
            Call::Times => {
                self.thread(id).doing = Doing::Times;
                None
            }
            Call::CreateTimer {
                base,
                event,
                id: to,
            } => {
                self.thread(id).doing = Doing::CreateTimer {
                    base,
                    event,
                    id: to,
                };
                None
            }
            Call::Alarm { seconds } => Some(self.alarm(id, seconds)),
            Call::SetTimer {
                timer,
                is_absolute,
                new,
                old,
            } => self.set_timer(id, timer, is_absolute, [new, old]),
            Call::GetTimer { timer, to } => self.get_timer(id, timer, to),
            Call::DeleteTimer(timer) => {
                self.delete_timer(id, timer);
                None
            }
            Call::OpenChannel => {
                self.channels.exist = true;
                None
            }
            Call::SetReadTimeout => {
                self.has_timed_reads = true;
                None
            }
            Call::SetMode(mode) => {
                self.has_timed_reads |= self.files.read(id, mode).is_ok_and(reads::times_reads);
                None
            }
            // Its timeouts are in memory that it shares with the kernel. Most programs can do without.
            Call::IoUring => {
                self.lacks_io_uring = true;
                Some(-i64::from(libc::ENOSYS))
            }
            Call::Refused(why) => {
                self.refuse(id, why);
                None
            }
        };
        answer.map_or(Ok(()), |result| {
            registers.skip(result);
            sys::set_registers(id, &registers)
        })
    }

    fn on_exit(&mut self, id: i32) -> io::Result<()> {
        let mut registers: Registers = sys::registers(id)?;
        match std::mem::take(&mut self.thread(id).doing) {
            Doing::Nothing => return Ok(()),
            Doing::Wait(wait) => self.leave_wait(id, &mut registers, wait),
            Doing::Read(read) => self.leave_read(id, &mut registers, read),
            Doing::Times if registers.result() >= 0 => registers.set_result(self.ticks()),
            Doing::CreateTimer {
                base,
                event,
                id: at,
            } if registers.result() == 0 => {
                self.note_timer(id, base, event, at)?;
            }
            Doing::Times | Doing::CreateTimer { .. } => {}
        }
        sys::set_registers(id, &registers)
    }

    /// The thread stays stopped, so that nothing goes on in real time.
    fn refuse(&mut self, id: i32, why: &str) {
        self.thread(id).is_stopped = true;
        let name = files::field(id, "status", "Name").unwrap_or_default();
        self.report(&format!("`{name}` {why}"));
    }

    fn report(&mut self, fault: &str) {
        if let Some(mut faults) = self.faults.take() {
            let _ = faults.write_all(fault.as_bytes());
        }
    }
}
