//! What a program gets when it reads a clock.

use std::io;
use std::time::Duration;

use super::call::{Base, Call, Unit};
use super::x86_64::{VDSO, VDSO_DATA};
use super::{Tracer, files};

/// What the steady clocks read at the start, in every run. Programs subtract from them.
const UPTIME: Duration = Duration::from_secs(1_000_000);

/// Go's monitor takes a processor back from a thread that has been in a call for 10 ms.
const LATE: Duration = Duration::from_millis(11);

const TICK: Duration = Duration::from_millis(10);

impl Tracer {
    /// What a clock read at the start.
    pub(super) fn origin(&self, base: Base) -> Duration {
        match base {
            Base::Wall => self.start,
            Base::Steady => UPTIME,
        }
    }

    fn read(&self, base: Base) -> Duration {
        self.origin(base) + self.schedule.now()
    }

    pub(super) fn ticks(&self) -> i64 {
        (self.read(Base::Steady).as_nanos() / TICK.as_nanos()) as i64
    }

    /// Answers a read that has come as a system call.
    pub(super) fn read_clock(&mut self, id: i32, call: Call) -> i64 {
        let thread = self.thread(id);
        let ahead = if thread.is_late { LATE } else { Duration::ZERO };
        if !thread.is_monitor {
            self.idleness.note_read();
        }
        let [wall, steady] = [Base::Wall, Base::Steady].map(|it| self.read(it) + ahead);
        let files = &mut self.files;
        let result = match call {
            Call::ReadClock { base, to } => {
                let time = if base == Base::Wall { wall } else { steady };
                files.write_times(id, to, Unit::Nanos, &[time]).map(|()| 0)
            }
            Call::TimeOfDay { to, zone } => (files.write_times(id, to, Unit::Micros, &[wall]))
                .and_then(|()| files.write(id, zone, &[0; 8]))
                .map(|()| 0),
            Call::Time { to } => {
                (files.write(id, to, &wall.as_secs().to_ne_bytes())).map(|()| wall.as_secs() as i64)
            }
            _ => Ok(0),
        };
        result.unwrap_or(-i64::from(libc::EFAULT))
    }

    fn vdso_data(&self) -> [u64; 3] {
        let must_ask = self.idleness.counts_reads() || self.threads.values().any(|it| it.is_late);
        let [wall, steady] = [Base::Wall, Base::Steady].map(|it| self.read(it).as_nanos() as u64);
        [wall, steady, must_ask.into()]
    }

    /// Writes over the kernel's vDSO, which makes the page this process's own.
    pub(super) fn replace_vdso(&mut self, process: i32) -> io::Result<()> {
        let vdso = files::vdso_address(process)?;
        self.files.write(process, vdso.unwrap_or(0), &VDSO)?;
        self.processes.entry(process).or_default().vdso = vdso;
        self.publish_to(process);
        Ok(())
    }

    /// Gives every process the time as it is now.
    pub(super) fn publish(&mut self) {
        let data = self.vdso_data();
        if std::mem::replace(&mut self.published, data) != data {
            for process in Vec::from_iter(self.processes.keys().copied()) {
                self.publish_to(process);
            }
        }
    }

    pub(super) fn publish_to(&mut self, process: i32) {
        let Some(vdso) = self.processes.get(&process).and_then(|it| it.vdso) else {
            return;
        };
        let data = self.vdso_data().map(u64::to_ne_bytes);
        // Its first thread may have ended before the others.
        let threads = (self.threads.iter()).filter(|(_, it)| it.process == Some(process));
        for (&id, _) in threads {
            let address = vdso + VDSO_DATA as u64;
            if self.files.write(id, address, data.as_flattened()).is_ok() {
                return;
            }
        }
    }
}
