//! Answers the test: moves the time, and finds out whether the sandbox is idle.

use std::fs;
use std::os::fd::{AsFd, BorrowedFd};
use std::time::{Duration, Instant};

use rustix::process::{WaitId, WaitIdOptions, waitid};

use super::idleness::{Sample, Verdict};
use super::sys::Spent;
use super::x86_64::{READS, WRITES};
use super::{Doing, Tracer, sys};
use crate::process::clock::values::{Outside, Request, State, Status};

/// How long an answer waits for a busy sandbox. Meanwhile the test reads no output.
const MAX_DELAY: Duration = Duration::from_millis(2);

/// A write to a terminal that has been blocked for this long is not about to be read.
const MAX_BLOCKED_WRITE: Duration = Duration::from_secs(1);

/// A request that has yet to be answered.
#[derive(Clone, Copy)]
pub(super) struct Asked {
    at: Instant,
    delay: Duration,
}

impl Tracer {
    /// Becomes readable when the test asks.
    pub fn requests(&self) -> BorrowedFd<'_> {
        self.requests.as_fd()
    }

    /// How soon [`serve`](Self::serve) must be called. A thread gives no event when it blocks.
    pub fn next_look(&self) -> Option<Duration> {
        self.asked.map(|it| it.at.elapsed() / 4)
    }

    /// Call it when every stop has been handled. False once the test's end has closed.
    pub fn serve(&mut self, has_request: bool) -> bool {
        if has_request {
            let Ok(request) = Request::read(&self.requests) else {
                return false;
            };
            if self.take(request) {
                return true;
            }
        }
        let Some(asked) = self.asked else {
            return true;
        };
        let (state, outside) = self.look();
        if state == State::Busy && asked.at.elapsed() < asked.delay {
            return true;
        }
        self.asked = None;
        let status = Status {
            state,
            now: self.schedule.now(),
            next: self.schedule.next(),
            shortest: self.schedule.shortest(),
            outside,
            lacks_io_uring: self.lacks_io_uring,
        };
        status.write(&self.requests).is_ok()
    }

    /// True if it has woken a thread, so that there is no use in looking yet.
    fn take(&mut self, request: Request) -> bool {
        let (at, mut delay, mut due) = (Instant::now(), MAX_DELAY, None);
        match request {
            Request::Begin => {
                delay = Duration::ZERO;
                self.channels.note_prompt();
            }
            Request::Look => {}
            Request::Step(limit) => due = self.schedule.step(limit),
            Request::Jump(to) => self.schedule.jump(to),
        }
        if request != Request::Look {
            self.idleness.begin();
        }
        self.asked = Some(Asked { at, delay });
        self.publish();
        due.map(|(key, periods)| self.fire(key, periods)).is_some()
    }

    fn look(&mut self) -> (State, Outside) {
        let (before, mut outside) = (self.processor_time(Spent::InAll), Outside::default());
        let mut has_runnable = self.has_runnable();
        if !has_runnable && self.channels.exist {
            outside = self.channels.survey(self.processes.keys().copied());
            has_runnable = self.has_runnable();
        }
        let naps = |doing| matches!(doing, Doing::Wait(wait) if wait.is_nap);
        let napping = self.threads.iter().filter(|(_, it)| naps(it.doing));
        let napping: Vec<i32> = napping.map(|(id, _)| *id).collect();
        let verdict = self.idleness.judge(Sample {
            cpu: [before, self.processor_time(Spent::InAll)],
            own_work: self.processor_time(Spent::OutsideKernel),
            has_runnable,
            has_monitor: !napping.is_empty(),
        });
        let state = match verdict {
            Verdict::Is(state) => state,
            Verdict::WakeMonitor { is_late } => {
                for &id in &napping {
                    let thread = self.thread(id);
                    thread.is_late = is_late && thread.is_monitor;
                }
                self.publish();
                napping.into_iter().for_each(|id| self.fire_wait(id));
                State::Busy
            }
        };
        self.publish();
        (state, outside)
    }

    fn processor_time(&self, spent: Spent) -> Duration {
        self.processes
            .keys()
            .map(|it| sys::processor_time(*it, spent))
            .sum()
    }

    fn has_runnable(&mut self) -> bool {
        let options = WaitIdOptions::EXITED | WaitIdOptions::NOHANG | WaitIdOptions::NOWAIT;
        if waitid(WaitId::All, options).is_ok_and(|event| event.is_some()) {
            return true;
        }
        let mut ids: Vec<i32> = self.threads.keys().copied().collect();
        ids.sort_by_key(|id| Some(*id) != self.last_runnable);
        self.last_runnable = ids.into_iter().find(|&id| self.is_runnable(id));
        self.last_runnable.is_some()
    }

    fn is_runnable(&mut self, id: i32) -> bool {
        match self.files.state(id) {
            Some(b'S') => {}
            Some(b't' | b'T') => return !self.thread(id).is_stopped,
            // A process's first thread may end long before the others.
            Some(b'Z') => {
                let mut threads = self.threads.iter();
                return !threads.any(|(other, it)| *other != id && it.process == Some(id));
            }
            Some(_) => return true,
            None => {
                // It has taken another id by `exec`, or ended before we heard of its start.
                if fs::exists(format!("/proc/{id}")).is_ok_and(|it| !it) {
                    self.forget(id);
                }
                return true;
            }
        }
        // State S only says that it means to sleep.
        match self.files.call(id) {
            None => true,
            Some((call, descriptor)) if READS.contains(&call) => {
                self.find_timed_read(id, descriptor)
            }
            // The test is about to read what it has written, perhaps on another of its terminals.
            Some((call, descriptor)) if WRITES.contains(&call) => {
                let file = fs::read_link(format!("/proc/{id}/fd/{descriptor}")).unwrap_or_default();
                (file.starts_with("/dev/pts") || file.starts_with("/dev/tty"))
                    && self.has_just_blocked()
            }
            Some(_) => false,
        }
    }

    /// False once nothing has run for [`MAX_BLOCKED_WRITE`].
    fn has_just_blocked(&mut self) -> bool {
        let cpu = self.processor_time(Spent::InAll);
        self.blocked_since.take_if(|(then, _)| *then != cpu);
        let (_, since) = self.blocked_since.get_or_insert((cpu, Instant::now()));
        since.elapsed() < MAX_BLOCKED_WRITE
    }
}
