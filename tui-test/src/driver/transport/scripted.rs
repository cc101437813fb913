//! A program made of closures, on a clock that moves only while we wait. It needs no process.

use std::process::ExitStatus;
use std::sync::{Arc, Mutex, MutexGuard};
use std::time::{Duration, Instant};

use super::{Panic, Ready, Transport};
use crate::error::Result;
use crate::input::Signal;
use crate::process::{Activity, LineMode, Sleep, Timer};

type Handler = Arc<dyn Fn(&mut Fake) + Send + Sync>;

struct Alarm {
    due: Instant,
    timer: Timer,
    repeats: bool,
    fire: Handler,
}

/// The program's side.
pub(in crate::driver) struct Fake {
    now: Arc<Mutex<Instant>>,
    pub started: Instant,
    output: Vec<u8>,
    alarms: Vec<Alarm>,
    /// Runs when it has read input, which is then the last of `received`.
    pub on_input: Handler,
    /// What it has read, and when.
    pub received: Vec<(Duration, String)>,
    queue: Vec<u8>,
    pub listens: bool,
    /// Its timers do not show, as in a thread that checks the time on each tick.
    pub hides_next_timer: bool,
    /// The next reading of its timers misses them all, and with several threads cannot tell.
    pub tears_next_reading: bool,
    /// For this long before it fires, a timer reads as having no time left.
    pub fires_late_by: Duration,
    pub threads: usize,
    pub busy_until: Duration,
    /// While it is busy it gets no processor.
    pub is_starved: bool,
    /// The least time that any sleep of ours takes, while the program runs on.
    pub wakes_us_after: Duration,
    pub exit: Option<ExitStatus>,
    mode: LineMode,
}

impl Fake {
    pub fn elapsed(&self) -> Duration {
        *self.now.lock().unwrap() - self.started
    }

    pub fn print(&mut self, text: &str) {
        self.output.extend(text.replace('\n', "\r\n").bytes());
    }

    /// Moves the clock while nothing runs, as on a loaded machine.
    pub fn stall(&mut self, time: Duration) {
        *self.now.lock().unwrap() += time;
        self.alarms.iter_mut().for_each(|it| it.due += time);
    }

    pub fn after(&mut self, millis: u64, fire: impl Fn(&mut Fake) + Send + Sync + 'static) {
        self.set(millis, false, Arc::new(fire));
    }

    pub fn every(&mut self, millis: u64, fire: impl Fn(&mut Fake) + Send + Sync + 'static) {
        self.set(millis, true, Arc::new(fire));
    }

    fn set(&mut self, millis: u64, repeats: bool, fire: Handler) {
        let length = Duration::from_millis(millis);
        let is_hidden = std::mem::take(&mut self.hides_next_timer);
        let timer = Timer {
            source: millis,
            length: if is_hidden { Duration::MAX } else { length },
            wakeups: self.elapsed().as_nanos() as u64,
        };
        let due = self.started + self.elapsed() + length;
        self.alarms.push(Alarm {
            due,
            timer,
            repeats,
            fire,
        });
    }

    fn read_input(&mut self) {
        if self.listens && !self.queue.is_empty() {
            let text = String::from_utf8(std::mem::take(&mut self.queue)).unwrap();
            self.received.push((self.elapsed(), text));
            Arc::clone(&self.on_input)(self);
        }
    }

    /// Moves the clock by `limit`, or to the next timer.
    fn pass(&mut self, limit: Duration) {
        let end = self.started + self.elapsed() + limit;
        let next = (0..self.alarms.len()).min_by_key(|at| self.alarms[*at].due);
        let alarm = next
            .filter(|at| self.alarms[*at].due <= end)
            .map(|at| self.alarms.remove(at));
        *self.now.lock().unwrap() = alarm.as_ref().map_or(end, |it| it.due);
        if let Some(Alarm {
            timer,
            repeats,
            fire,
            ..
        }) = alarm
        {
            if repeats {
                self.set(timer.source, true, Arc::clone(&fire));
            }
            fire(self);
        }
        self.read_input();
    }
}

#[derive(Clone)]
pub(in crate::driver) struct Scripted(Arc<Mutex<Fake>>);

impl Scripted {
    /// A raw-mode program that is blocked on its terminal.
    pub fn new(now: Arc<Mutex<Instant>>) -> Self {
        let started = *now.lock().unwrap();
        Self(Arc::new(Mutex::new(Fake {
            now,
            started,
            output: Vec::new(),
            alarms: Vec::new(),
            on_input: Arc::new(|_| {}),
            received: Vec::new(),
            queue: Vec::new(),
            listens: true,
            hides_next_timer: false,
            tears_next_reading: false,
            fires_late_by: Duration::ZERO,
            threads: 1,
            busy_until: Duration::ZERO,
            is_starved: false,
            wakes_us_after: Duration::ZERO,
            exit: None,
            mode: LineMode::raw(),
        })))
    }

    pub fn fake(&self) -> MutexGuard<'_, Fake> {
        self.0.lock().unwrap()
    }
}

impl Transport for Scripted {
    fn read(&mut self, buffer: &mut [u8]) -> Result<usize> {
        let output = &mut self.fake().output;
        let count = buffer.len().min(output.len());
        buffer[..count].copy_from_slice(output.drain(..count).as_slice());
        Ok(count)
    }

    fn write(&mut self, bytes: &[u8]) -> Result<usize> {
        let mut fake = self.fake();
        fake.queue.extend(bytes);
        fake.read_input();
        Ok(bytes.len())
    }

    fn wait(&mut self, limit: Duration, for_exit: bool) -> Result<Ready> {
        let mut fake = self.fake();
        if fake.output.is_empty() && !(for_exit && fake.exit.is_some()) {
            let woken = fake.elapsed() + fake.wakes_us_after * u32::from(!limit.is_zero());
            fake.pass(limit);
            while let Some(left) = (woken.checked_sub(fake.elapsed())).filter(|it| !it.is_zero()) {
                fake.pass(left);
            }
        }
        Ok(match fake.exit.filter(|_| for_exit) {
            Some(status) => Ready::Exit(status),
            None if fake.output.is_empty() => Ready::Nothing,
            None => Ready::Output,
        })
    }

    fn unread(&self) -> u64 {
        self.fake().queue.len() as u64
    }

    fn mode(&self) -> Result<LineMode> {
        Ok(self.fake().mode.clone())
    }

    fn activity(&mut self) -> Activity {
        let fake = self.fake();
        Activity {
            busy: fake.elapsed() < fake.busy_until,
            may_read: fake.listens,
            threads: fake.threads * usize::from(fake.exit.is_none()),
            cpu: fake.elapsed().min(fake.busy_until) * u32::from(!fake.is_starved),
            ..Activity::default()
        }
    }

    fn sleep(&self) -> Sleep {
        let mut fake = self.fake();
        let is_torn = std::mem::take(&mut fake.tears_next_reading);
        let soon = fake.started + fake.elapsed() + fake.fires_late_by;
        let (spent, set): (Vec<_>, Vec<_>) = fake.alarms.iter().partition(|it| it.due < soon);
        let timers = set.iter().map(|it| it.timer).filter(|_| !is_torn);
        Sleep {
            listens: fake.listens,
            has_woken: is_torn && fake.threads == 1,
            timers: timers.filter(|it| it.length != Duration::MAX).collect(),
            spent: spent.iter().map(|it| it.timer).collect(),
            ..Sleep::default()
        }
    }

    fn signal(&self, _: Signal) {}

    fn has_panicked(&self, _: &Panic<'_>) -> bool {
        true
    }
}
