//! Reads whose timeout is kept in the file: a socket's `SO_RCVTIMEO`, and a terminal's `VTIME`.
//!
//! To stop a program at every read would slow all programs. So such a read is found once it sleeps,
//! which is at the same virtual time, and is followed from then on.

use std::io;
use std::time::Duration;

use rustix::net::sockopt::{Timeout, socket_timeout};
use rustix::termios::{LocalModes, SpecialCodeIndex, tcgetattr};

use super::schedule::Due;
use super::waits::{RESTART_UNLESS_HANDLED, is_interruption};
use super::x86_64::{READS, Registers};
use super::{Doing, Key, Tracer, files, sys};

/// Where the kernel's `struct termios` has its control characters.
const CONTROL_CHARACTERS: usize = 17;

const VTIME_UNIT: Duration = Duration::from_millis(100);

#[derive(Clone, Copy)]
pub(super) struct TimedRead {
    descriptor: i32,
    /// What it returns when the time is up.
    result: i64,
    pub has_fired: bool,
}

/// Whether a terminal in this mode may end a read by a timer.
pub(super) fn times_reads(mode: [u8; CONTROL_CHARACTERS + libc::VMIN + 1]) -> bool {
    mode[CONTROL_CHARACTERS + libc::VTIME] > 0 && mode[CONTROL_CHARACTERS + libc::VMIN] == 0
}

/// The timeout of a read on this descriptor, and what the read then returns.
fn timeout_of(process: i32, descriptor: i32) -> Option<(Duration, i64)> {
    let file = files::copy_descriptor(process, descriptor).ok()?;
    if let Ok(timeout) = socket_timeout(&file, Timeout::Recv) {
        return timeout.map(|it| (it, -i64::from(libc::EAGAIN)));
    }
    let mode = tcgetattr(&file).ok()?;
    let [time, least] =
        [SpecialCodeIndex::VTIME, SpecialCodeIndex::VMIN].map(|it| mode.special_codes[it]);
    (time > 0 && least == 0 && !mode.local_modes.contains(LocalModes::ICANON))
        .then(|| (VTIME_UNIT * time.into(), 0))
}

impl Tracer {
    /// The thread sleeps in a read. True if that has a timeout which we have just taken on.
    pub(super) fn find_timed_read(&mut self, id: i32, descriptor: i32) -> bool {
        if !self.has_timed_reads || !matches!(self.thread(id).doing, Doing::Nothing) {
            return false;
        }
        let Some((length, result)) = timeout_of(self.process_of(id), descriptor) else {
            return false;
        };
        let thread = self.thread(id);
        thread.doing = Doing::Read(TimedRead {
            descriptor,
            result,
            has_fired: false,
        });
        let rank = thread.rank;
        (self.schedule).set(Key::Wait(id), rank, Due::In(length), Duration::ZERO);
        sys::interrupt(id);
        true
    }

    /// A thread has stopped because we asked, is new, or has been continued.
    pub(super) fn on_interrupt(&mut self, id: i32) -> io::Result<()> {
        let Doing::Read(read) = self.thread(id).doing else {
            return self.hide_interruption(id);
        };
        let mut registers = sys::registers(id)?;
        self.thread(id).doing = Doing::Nothing;
        self.leave_read(id, &mut registers, read);
        sys::set_registers(id, &registers)
    }

    /// The thread has stopped at the entry or the exit of a call, or just after.
    pub(super) fn leave_read(&mut self, id: i32, registers: &mut Registers, read: TimedRead) {
        let result = registers.result();
        let is_same = READS.contains(&registers.number())
            && registers.arguments()[0] as i32 == read.descriptor;
        // The kernel's own timer still runs, in real time. A hangup gives the same result.
        let has_run_out =
            result == read.result && timeout_of(self.process_of(id), read.descriptor).is_some();
        let is_at_entry = result == -i64::from(libc::ENOSYS);
        if !is_same || !(is_at_entry || has_run_out || is_interruption(result)) {
            return self.end_wait(id);
        }
        if read.has_fired {
            registers.skip(read.result);
            return self.end_wait(id);
        }
        if has_run_out {
            registers.repeat();
        } else if result == -i64::from(libc::EINTR) {
            registers.set_result(RESTART_UNLESS_HANDLED);
        }
        self.thread(id).doing = Doing::Read(read);
    }
}
