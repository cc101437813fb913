//! The events of a run, in bounded memory.
//!
//! Each kind of event has a queue and a budget of its own, and loses its oldest first. So a flood
//! of output cannot push out the steps, or the screens that they began and ended on.

use std::collections::VecDeque;
use std::process::ExitStatus;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::steps::Step;
use super::{Mismatch, Secrets};
use crate::screen::Screen;

const MAX_STEPS: usize = 10_000;

/// Between steps, screens are kept at this interval, and so is any that stayed up for as long.
const FRAME: Duration = Duration::from_millis(33);

/// Between two steps, an unrecorded run keeps this many bytes of screens, or this many screens if
/// that is more. So a flood takes the same memory however long it lasts.
const MAX_BETWEEN_STEPS: (usize, usize) = (512 << 10, 8);

/// A recorded run keeps this many times as much as one that may never be read.
const RECORDED: usize = 8;

/// What an entry takes besides its contents.
const ENTRY: usize = size_of::<Entry>() + 16;

#[derive(Clone)]
pub(super) enum Event {
    Launch(Vec<String>),
    Exit(ExitStatus),
    Resize(u16, u16),
    Notice(String),
    Crash(String),
    Output(Vec<u8>),
    Input(Vec<u8>),
    Screen(Screen),
    Still(String, Screen),
    Failure(Screen),
    /// With its step, and the secrets that were known when it was taken.
    Snapshot(Box<Mismatch>, Option<u64>, Arc<Secrets>),
    Check {
        name: String,
        ok: bool,
        detail: String,
        step: Option<u64>,
    },
}

#[derive(Clone)]
pub(super) struct Entry {
    /// Grows with each change to the log, so that a writer can tell what is new.
    pub serial: u64,
    pub at: Instant,
    /// For a screen, the program's time on a virtual clock.
    pub clock: Option<Duration>,
    pub terminal: usize,
    pub event: Event,
    weight: usize,
}

impl Entry {
    fn screen(&self) -> Option<&Screen> {
        match &self.event {
            Event::Screen(screen) => Some(screen),
            _ => None,
        }
    }
}

#[derive(Clone, Copy)]
enum Kind {
    Notes,
    Notices,
    Bytes,
    StepScreens,
    Frames,
    Stills,
    Snapshots,
}

/// In the order of [`Kind`]: the name under which losses are counted, and the budget in bytes.
const QUEUES: [(&str, usize); 7] = [
    ("notes", 2 << 20),
    ("notes", 256 << 10),
    ("output", 1 << 20),
    ("screens", 16 << 20),
    ("screens", 8 << 20),
    ("stills", 16 << 20),
    ("snapshots", 64 << 20),
];

#[derive(Default)]
struct Queue {
    entries: VecDeque<Entry>,
    weight: usize,
    dropped: usize,
}

impl Queue {
    /// Brings the terminal's screens after `serial` within [`MAX_BETWEEN_STEPS`]. The one that leaves the
    /// shortest gap goes first, so the rest still cover the whole time, and a long-lived one is kept.
    fn thin(&mut self, terminal: usize, serial: u64) {
        let first = self.entries.partition_point(|it| it.serial <= serial);
        loop {
            let entries = &mut self.entries;
            let ours = (first..entries.len()).filter(|&it| entries[it].terminal == terminal);
            let ours: Vec<usize> = ours.collect();
            let weight: usize = ours.iter().map(|&it| entries[it].weight).sum();
            if weight <= MAX_BETWEEN_STEPS.0 || ours.len() <= MAX_BETWEEN_STEPS.1 {
                return;
            }
            let gap = |three: &&[usize]| entries[three[2]].at - entries[three[0]].at;
            let Some(&[_, index, _]) = ours.windows(3).min_by_key(gap) else {
                return;
            };
            self.weight -= entries.remove(index).map_or(0, |it| it.weight);
            // The entry after it now holds the rows that the two shared.
            let before = entries[index - 1].screen();
            let weight = entries[index].screen().map(|it| it.bytes_beyond(before));
            let weight = weight.unwrap_or(0) + ENTRY;
            self.weight += weight;
            self.weight -= std::mem::replace(&mut entries[index].weight, weight);
        }
    }
}

/// A terminal's newest screen.
struct Latest {
    screen: Screen,
    at: Instant,
    clock: Option<Duration>,
    kept: bool,
    pinned: bool,
    /// When the last screen that was kept was drawn.
    last_kept: (Instant, Option<Duration>),
    /// The log's serial number when a screen was last pinned.
    last_pinned: u64,
}

pub(super) struct Log {
    pub began: Instant,
    pub secrets: Arc<Secrets>,
    /// Stands for the location of every step.
    pub origin: Option<Arc<str>>,
    pub steps: VecDeque<Step>,
    pub dropped_steps: usize,
    pub serial: u64,
    queues: [Queue; QUEUES.len()],
    /// By terminal, until it closes.
    latest: Vec<Option<Latest>>,
    scale: usize,
}

impl Log {
    pub fn new() -> Self {
        Self {
            began: Instant::now(),
            secrets: Arc::default(),
            origin: None,
            steps: VecDeque::new(),
            dropped_steps: 0,
            serial: 0,
            queues: Default::default(),
            latest: Vec::new(),
            scale: 1,
        }
    }

    pub fn keep_more(&mut self) {
        self.scale = RECORDED;
    }

    pub fn add(&mut self, terminal: usize, event: Event) -> Instant {
        let (kind, weight) = match &event {
            Event::Output(bytes) | Event::Input(bytes) => (Kind::Bytes, bytes.len()),
            Event::Still(_, screen) | Event::Failure(screen) | Event::Screen(screen) => {
                (Kind::Stills, screen.bytes_beyond(None))
            }
            Event::Launch(words) => (Kind::Notes, words.iter().map(String::len).sum()),
            Event::Check { name, detail, .. } => (Kind::Notes, name.len() + detail.len()),
            Event::Snapshot(it, ..) => (Kind::Snapshots, it.sides.bytes()),
            Event::Crash(text) => (Kind::Notes, text.len()),
            Event::Notice(text) => (Kind::Notices, text.len()),
            Event::Exit(_) | Event::Resize(..) => (Kind::Notes, 0),
        };
        let now = Instant::now();
        self.push(kind, (now, None), terminal, event, weight);
        now
    }

    pub fn add_mismatch(&mut self, terminal: usize, step: Option<u64>, mismatch: Mismatch) {
        let secrets = Arc::clone(&self.secrets);
        self.add(terminal, Event::Snapshot(mismatch.into(), step, secrets));
    }

    fn push(
        &mut self,
        kind: Kind,
        (at, clock): (Instant, Option<Duration>),
        terminal: usize,
        event: Event,
        weight: usize,
    ) {
        self.serial += 1;
        let queue = &mut self.queues[kind as usize];
        let weight = weight + ENTRY;
        queue.weight += weight;
        queue.entries.push_back(Entry {
            serial: self.serial,
            at,
            clock,
            terminal,
            event,
            weight,
        });
        while queue.weight > QUEUES[kind as usize].1 * self.scale && queue.entries.len() > 2 {
            queue.weight -= queue.entries.pop_front().map_or(0, |it| it.weight);
            queue.dropped += 1;
        }
    }

    /// Returns the new terminal's number.
    pub fn open(
        &mut self,
        command: Vec<String>,
        screen: &Screen,
        clock: Option<Duration>,
    ) -> usize {
        let terminal = self.latest.len();
        let at = self.add(terminal, Event::Launch(command));
        self.latest.push(Some(Latest {
            screen: screen.clone(),
            at,
            clock,
            kept: false,
            pinned: false,
            last_kept: (at, clock),
            last_pinned: 0,
        }));
        self.pin(terminal);
        terminal
    }

    pub fn close(&mut self, terminal: usize) {
        self.pin(terminal);
        self.latest[terminal] = None;
    }

    pub fn draw(&mut self, terminal: usize, screen: Screen, at: Instant, clock: Option<Duration>) {
        let is_due = |latest: &Latest| {
            let (real, program) = latest.last_kept;
            at > real + FRAME || clock > program.map(|it| it + FRAME)
        };
        if self.latest[terminal].as_ref().is_some_and(is_due) {
            self.keep(terminal, false);
        }
        if let Some(latest) = &mut self.latest[terminal] {
            (latest.screen, latest.at, latest.clock) = (screen, at, clock);
            (latest.kept, latest.pinned) = (false, false);
        }
    }

    /// Keeps the terminal's newest screen with those that steps began or ended on.
    pub fn pin(&mut self, terminal: usize) {
        self.keep(terminal, true);
    }

    /// Keeps every terminal's newest screen, for a writer.
    pub fn catch_up(&mut self) {
        (0..self.latest.len()).for_each(|terminal| self.keep(terminal, false));
    }

    fn keep(&mut self, terminal: usize, pin: bool) {
        let Some(latest) = &mut self.latest[terminal] else {
            return;
        };
        if latest.pinned || (latest.kept && !pin) {
            return;
        }
        (latest.kept, latest.pinned, latest.last_kept) = (true, pin, (latest.at, latest.clock));
        if pin {
            latest.last_pinned = self.serial;
        }
        let (screen, at, last_pinned) =
            (latest.screen.clone(), latest.last_kept, latest.last_pinned);
        let kind = if pin { Kind::StepScreens } else { Kind::Frames };
        let last = self.queues[kind as usize].entries.back();
        let weight = screen.bytes_beyond(last.and_then(Entry::screen));
        self.push(kind, at, terminal, Event::Screen(screen), weight);
        if !pin && self.scale != RECORDED {
            self.queues[kind as usize].thin(terminal, last_pinned);
        }
    }

    /// Returns the step's id.
    pub fn add_step(&mut self, mut step: Step) -> u64 {
        if self.steps.len() == MAX_STEPS {
            self.steps.pop_front();
            self.dropped_steps += 1;
        }
        self.serial += 1;
        let id = (self.dropped_steps + self.steps.len()) as u64;
        (step.id, step.serial) = (id, self.serial);
        self.steps.push_back(step);
        id
    }

    /// A step, to be changed, unless it has been dropped.
    pub fn step(&mut self, id: u64) -> Option<&mut Step> {
        let index = (id as usize).checked_sub(self.dropped_steps)?;
        let step = self.steps.get_mut(index)?;
        self.serial += 1;
        step.serial = self.serial;
        Some(step)
    }

    /// The entries added after `serial`, in the order of their times.
    pub fn entries_after(&self, serial: u64) -> Vec<Entry> {
        let queues = self.queues.iter().map(|queue| queue.entries.iter().rev());
        let new = queues.flat_map(|entries| entries.take_while(|entry| entry.serial > serial));
        let mut new: Vec<Entry> = new.cloned().collect();
        new.sort_by_key(|entry| (entry.at, entry.serial));
        new
    }

    /// How many events of each kind have been lost, for the kinds that have lost any.
    pub fn losses(&self) -> impl Iterator<Item = (&'static str, usize)> {
        let queues = QUEUES.iter().zip(&self.queues);
        let queues = queues.map(|((name, _), queue)| (*name, queue.dropped));
        let all = queues.chain([("steps", self.dropped_steps)]);
        all.filter(|(_, count)| *count > 0)
    }
}
