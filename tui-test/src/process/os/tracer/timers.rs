//! Timers that outlast a call: the alarm, POSIX timers and timerfds. The kernel never starts them.

use std::io;
use std::os::fd::AsFd;
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use rustix::time::{Itimerspec, TimerfdTimerFlags, Timespec, timerfd_gettime, timerfd_settime};

use super::call::{Base, Named, Unit};
use super::schedule::Due;
use super::{Key, Tracer, files, sys};

/// A timerfd has no inode of its own, and may be copied, inherited or closed without our knowing.
/// So we write our number for it into its real interval, as seconds beyond this.
const MARK: i64 = 1 << 30;

#[derive(Clone, Copy)]
pub(super) struct PosixTimer {
    base: Base,
    /// `None` if it sends none.
    signal: Option<i32>,
    value: u64,
    /// The one thread that gets the signal.
    thread: Option<i32>,
}

fn unit_of(timer: Named) -> Unit {
    match timer {
        Named::Alarm => Unit::Micros,
        _ => Unit::Nanos,
    }
}

fn mark_of(timer: impl AsFd) -> Option<u64> {
    let interval = timerfd_gettime(timer).ok()?.it_interval.tv_sec;
    (interval - MARK).try_into().ok()
}

impl Tracer {
    /// Gives the seconds that were left of the alarm before.
    pub(super) fn alarm(&mut self, id: i32, seconds: u32) -> i64 {
        let key = Key::Signal(self.process_of(id), Named::Alarm);
        let left = self.schedule.get(key).left;
        let length = Duration::from_secs(seconds.into());
        self.start_timer(
            id,
            key,
            (seconds > 0).then_some(Due::In(length)),
            Duration::ZERO,
        );
        (left.as_secs_f64().round() as i64).max((!left.is_zero()).into())
    }

    fn start_timer(&mut self, id: i32, key: Key, due: Option<Due>, interval: Duration) {
        let rank = self.thread(id).rank;
        match due {
            Some(due) => self.schedule.set(key, rank, due, interval),
            None => self.schedule.cancel(key),
        }
        if let Some(periods) = self.schedule.take_if_due(key) {
            self.fire(key, periods);
        }
    }

    /// The kernel has made a POSIX timer, and put its id at `at`.
    pub(super) fn note_timer(
        &mut self,
        id: i32,
        base: Base,
        event: u64,
        at: u64,
    ) -> io::Result<()> {
        let number = i32::from_ne_bytes(self.files.read(id, at)?);
        let mut timer = PosixTimer {
            base,
            signal: Some(libc::SIGALRM),
            value: number as u64,
            thread: None,
        };
        if event != 0 {
            timer.value = u64::from_ne_bytes(self.files.read(id, event)?);
            let mut field = |offset| self.files.read(id, event + offset).map(i32::from_ne_bytes);
            let (signal, how, thread) = (field(8)?, field(12)?, field(16)?);
            timer.signal = (how != libc::SIGEV_NONE).then_some(signal);
            timer.thread = (how == libc::SIGEV_THREAD_ID).then_some(thread);
        }
        let process = self.process_of(id);
        (self.processes.entry(process).or_default().posix_timers).insert(number, timer);
        Ok(())
    }

    pub(super) fn delete_timer(&mut self, id: i32, number: i32) {
        let process = self.process_of(id);
        (self.processes.entry(process).or_default().posix_timers).remove(&number);
        (self.schedule).cancel(Key::Signal(process, Named::Posix(number)));
    }

    /// Our key for a timer, and its clock. `None` if it is none of ours, and left to the kernel.
    /// With `resets`, a timerfd loses the ticks that have not been read.
    fn find_timer(&mut self, id: i32, timer: Named, resets: bool) -> Option<(Key, Base)> {
        let process = self.process_of(id);
        let descriptor = match timer {
            Named::Alarm => return Some((Key::Signal(process, timer), Base::Steady)),
            Named::Posix(number) => {
                let base = self
                    .processes
                    .get(&process)?
                    .posix_timers
                    .get(&number)?
                    .base;
                return Some((Key::Signal(process, timer), base));
            }
            Named::Descriptor(descriptor) => descriptor,
        };
        let clock = files::field(id, &format!("fdinfo/{descriptor}"), "clockid")?;
        let base = Base::of(clock.parse().ok()?)?;
        let file = match files::copy_descriptor(process, descriptor) {
            Ok(file) => file,
            Err(error) => {
                self.refuse(
                    id,
                    &format!("uses a timerfd, which `pidfd_getfd` cannot reach: {error}"),
                );
                return None;
            }
        };
        let mark = mark_of(&file).unwrap_or_else(|| {
            self.serial += 1;
            self.serial
        });
        if resets {
            let seconds = |tv_sec| Timespec { tv_sec, tv_nsec: 0 };
            let marked = Itimerspec {
                it_interval: seconds(MARK + mark as i64),
                it_value: seconds(0),
            };
            timerfd_settime(&file, TimerfdTimerFlags::empty(), &marked).ok()?;
            self.descriptors.insert(mark, (process, descriptor));
        }
        Some((Key::Descriptor(mark), base))
    }

    /// The call's result. `None` leaves it to the kernel, which also finds what is wrong with it.
    pub(super) fn set_timer(
        &mut self,
        id: i32,
        timer: Named,
        is_absolute: bool,
        [new, old]: [u64; 2],
    ) -> Option<i64> {
        let unit = unit_of(timer);
        let (interval, value) = match (new, timer) {
            (0, Named::Alarm) => Default::default(),
            _ => (
                self.files.read_time(id, new, unit)?,
                self.files.read_time(id, new.checked_add(16)?, unit)?,
            ),
        };
        let (key, base) = self.find_timer(id, timer, true)?;
        let result = self.write_setting(id, key, unit, old);
        let due = match is_absolute {
            true => Due::At(value.saturating_sub(self.origin(base))),
            false => Due::In(value),
        };
        self.start_timer(id, key, (!value.is_zero()).then_some(due), interval);
        Some(result)
    }

    pub(super) fn get_timer(&mut self, id: i32, timer: Named, to: u64) -> Option<i64> {
        let (key, _) = self.find_timer(id, timer, false)?;
        Some(self.write_setting(id, key, unit_of(timer), to))
    }

    fn write_setting(&mut self, id: i32, key: Key, unit: Unit, to: u64) -> i64 {
        let setting = self.schedule.get(key);
        let written = (self.files).write_times(id, to, unit, &[setting.interval, setting.left]);
        written.map_or(-i64::from(libc::EFAULT), |()| 0)
    }

    pub(super) fn fire(&mut self, key: Key, periods: u64) {
        match key {
            Key::Wait(id) => self.fire_wait(id),
            Key::Descriptor(mark) => self.fire_descriptor(mark, periods),
            Key::Signal(process, Named::Posix(number)) => {
                let timers = self.processes.get(&process).map(|it| &it.posix_timers);
                if let Some(timer) = timers.and_then(|it| it.get(&number))
                    && let Some(signal) = timer.signal
                {
                    let overruns = (periods - 1).try_into().unwrap_or(i32::MAX);
                    let to = (process, timer.thread);
                    sys::send_timer_signal(to, signal, number, overruns, timer.value);
                }
            }
            Key::Signal(process, _) => {
                let _ = Pid::from_raw(process).map(|it| kill_process(it, Signal::ALARM));
            }
        }
    }

    fn fire_descriptor(&mut self, mark: u64, periods: u64) {
        let open = |(process, descriptor): (i32, i32)| {
            let file = files::copy_descriptor(process, descriptor).ok()?;
            (mark_of(&file) == Some(mark)).then_some((file, (process, descriptor)))
        };
        let anywhere = || {
            let processes = self.processes.keys();
            let mut all = processes.flat_map(|&it| {
                let timers = files::descriptors(it).filter(|(_, to)| to == "anon_inode:[timerfd]");
                timers.map(move |(descriptor, _)| (it, descriptor))
            });
            all.find_map(open)
        };
        let known = self.descriptors.remove(&mark).and_then(open);
        let Some((file, place)) = known.or_else(anywhere) else {
            return self.schedule.cancel(Key::Descriptor(mark));
        };
        self.descriptors.insert(mark, place);
        let unread = files::field(place.0, &format!("fdinfo/{}", place.1), "ticks");
        let unread: u64 = unread.and_then(|it| it.parse().ok()).unwrap_or(0);
        if let Err(error) = sys::set_ticks(file.as_fd(), unread.saturating_add(periods)) {
            self.report(&format!(
                "a timerfd cannot be fired on a kernel without CONFIG_CHECKPOINT_RESTORE: {error}"
            ));
        }
    }
}
