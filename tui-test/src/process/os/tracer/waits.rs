//! Calls that block with a timeout. The kernel gets each without that, and we end it when it is due.

use std::ffi::c_long;
use std::io;
use std::time::Duration;

use super::call::{Blocking, Timeout, Unit};
use super::schedule::Due;
use super::x86_64::{NEVER_RESTARTED, Registers};
use super::{Doing, Key, Tracer, files, sys};

/// The kernel turns this result into `EINTR` if a handler runs, and else makes the call again.
pub(super) const RESTART_UNLESS_HANDLED: i64 = -514;

/// Go's scheduler gives way to other threads by sleeps of up to this long.
const GO_YIELD: Duration = Duration::from_micros(10);
/// The first nap of Go's monitor, and its longest.
const GO_NAPS: [Duration; 2] = [Duration::from_micros(20), Duration::from_millis(10)];

/// The most descriptors that a process can have, which bounds `select`'s sets.
const MAX_DESCRIPTORS: u64 = 1 << 20;

#[derive(Clone, Copy)]
pub(super) struct Wait {
    call: Blocking,
    /// As the program made it.
    number: c_long,
    arguments: [u64; 6],
    pub has_fired: bool,
    /// A signal has ended it, and the kernel may yet make the call again.
    pub is_interrupted: bool,
    /// It is a sleep of Go's runtime, which runs in real time unless we cut it short.
    pub is_nap: bool,
}

/// Whether a call has ended for a signal, or for us.
pub(super) fn is_interruption(result: i64) -> bool {
    result == -i64::from(libc::EINTR) || (-516..=-512).contains(&result)
}

impl Tracer {
    pub(super) fn begin_wait(
        &mut self,
        id: i32,
        mut registers: Registers,
        call: Blocking,
    ) -> io::Result<()> {
        let mut wait = Wait::of(call, &registers);
        match self.thread(id).doing {
            Doing::Wait(old) if (old.number, old.arguments) == (wait.number, wait.arguments) => {
                wait.has_fired = old.has_fired;
            }
            _ => {
                self.end_wait(id);
                let Some(due) = self.due(id, &wait) else {
                    self.idleness.note_read();
                    return Ok(());
                };
                // Go's monitor only means to look at the timers of other threads, which we keep.
                let thread = self.thread(id);
                let (rank, is_monitor) = (thread.rank, thread.is_monitor);
                if !is_monitor {
                    self.schedule.set(Key::Wait(id), rank, due, Duration::ZERO);
                    wait.has_fired = self.schedule.take_if_due(Key::Wait(id)).is_some();
                }
            }
        }
        let mut arguments = wait.arguments;
        arguments[call.argument] = match call.timeout {
            Timeout::Millis => u64::MAX,
            _ => 0,
        };
        registers.set_arguments(arguments);
        if call.is_sleep {
            registers.pause();
        }
        sys::set_registers(id, &registers)?;
        self.enter(id, wait);
        Ok(())
    }

    fn enter(&mut self, id: i32, wait: Wait) {
        let thread = self.thread(id);
        thread.doing = Doing::Wait(wait);
        if std::mem::take(&mut thread.is_late) {
            self.publish();
        }
        if wait.has_fired {
            self.idleness.note_read();
            sys::interrupt(id);
        }
    }

    /// `None` if the kernel will return at once, with or without an error.
    fn due(&mut self, id: i32, wait: &Wait) -> Option<Due> {
        let argument = wait.arguments[wait.call.argument];
        let length = match wait.call.timeout {
            Timeout::Millis => Duration::from_millis((argument as u32).into()),
            Timeout::Length(unit) => self.files.read_time(id, argument, unit)?,
            Timeout::Until(base) => {
                let time = self.files.read_time(id, argument, Unit::Nanos)?;
                return Some(Due::At(time.saturating_sub(self.origin(base))));
            }
        };
        (!length.is_zero()).then_some(Due::In(length))
    }

    /// Go's runtime makes no progress without these sleeps, so they do not wait for our clock.
    pub(super) fn begin_go_sleep(
        &mut self,
        id: i32,
        mut registers: Registers,
        address: u64,
    ) -> io::Result<()> {
        let call = Blocking {
            argument: 0,
            timeout: Timeout::Length(Unit::Nanos),
            result: 0,
            is_sleep: true,
            left: 0,
            sets: (0, [0; 3]),
        };
        let length = self.files.read_time(id, address, Unit::Nanos);
        let is_first_thread = self.process_of(id) == id;
        match length {
            Some(length) if length <= GO_YIELD => {
                registers.skip(0);
                sys::set_registers(id, &registers)
            }
            Some(length) if length <= GO_NAPS[1] && !is_first_thread => {
                self.thread(id).is_monitor |= length == GO_NAPS[0];
                // Short naps would cost us two stops each, and keep the program from seeming idle.
                (self.files).write_times(id, address, Unit::Nanos, &[GO_NAPS[1]])?;
                let wait = Wait {
                    is_nap: true,
                    ..Wait::of(call, &registers)
                };
                self.enter(id, wait);
                Ok(())
            }
            _ => self.begin_wait(id, registers, call),
        }
    }

    /// The time of a thread's wait or read is up.
    pub(super) fn fire_wait(&mut self, id: i32) {
        match &mut self.thread(id).doing {
            Doing::Wait(wait) => {
                wait.has_fired = true;
                if !wait.is_interrupted {
                    sys::interrupt(id);
                }
            }
            Doing::Read(read) => {
                read.has_fired = true;
                sys::interrupt(id);
            }
            _ => {}
        }
    }

    pub(super) fn leave_wait(&mut self, id: i32, registers: &mut Registers, mut wait: Wait) {
        let (call, left) = (wait.call, self.schedule.get(Key::Wait(id)).left);
        registers.set_number(wait.number);
        registers.set_arguments(wait.arguments);
        let was_interrupted = is_interruption(registers.result());
        let is_over = was_interrupted && (wait.has_fired || wait.is_nap);
        // The kernel would not mind a bad address here either.
        if let Timeout::Length(unit) = call.timeout
            && !(is_over && call.is_sleep)
        {
            let _ = self.files.write_times(id, call.left, unit, &[left]);
        }
        if is_over {
            let (count, sets) = call.sets;
            let empty =
                vec![0; (count & 0xffff_ffff).min(MAX_DESCRIPTORS).div_ceil(64) as usize * 8];
            sets.iter()
                .for_each(|&set| _ = self.files.write(id, set, &empty));
            registers.set_result(call.result);
        } else if was_interrupted {
            // Its timer stays, since an ignored signal must not start the timeout again.
            registers.set_result(RESTART_UNLESS_HANDLED);
            wait.is_interrupted = true;
            self.thread(id).doing = Doing::Wait(wait);
            return;
        }
        self.end_wait(id);
    }

    pub(super) fn end_wait(&mut self, id: i32) {
        self.thread(id).doing = Doing::Nothing;
        self.schedule.cancel(Key::Wait(id));
    }

    /// A signal is about to be delivered. Under a tracer that goes for ignored ones too.
    pub(super) fn on_signal(&mut self, id: i32, signal: i32) -> io::Result<()> {
        let is_caught = || {
            let caught = files::field(id, "status", "SigCgt");
            let caught = caught.and_then(|it| u64::from_str_radix(&it, 16).ok());
            caught.is_some_and(|it| it >> (signal - 1) & 1 == 1)
        };
        match self.thread(id).doing {
            Doing::Wait(_) if !is_caught() => return Ok(()),
            _ => self.end_wait(id),
        }
        self.hide_interruption(id)
    }

    /// Makes a call go on that, with no tracer, would not have been interrupted.
    pub(super) fn hide_interruption(&mut self, id: i32) -> io::Result<()> {
        let mut registers = sys::registers(id)?;
        if registers.result() == -i64::from(libc::EINTR)
            && NEVER_RESTARTED.contains(&registers.number())
        {
            registers.set_result(RESTART_UNLESS_HANDLED);
            sys::set_registers(id, &registers)?;
        }
        Ok(())
    }
}

impl Wait {
    fn of(call: Blocking, registers: &Registers) -> Self {
        Self {
            call,
            number: registers.number(),
            arguments: registers.arguments(),
            has_fired: false,
            is_interrupted: false,
            is_nap: false,
        }
    }
}
