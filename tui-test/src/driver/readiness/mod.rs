//! The one answer to "has the program finished?".
//!
//! A program is *idle* when no thread is runnable and no output is unread. It has *finished* when
//! it is idle and no timer is about to wake it. Each key waits for the first. Whatever judges a
//! screen waits for the second, with its own [`Patience`].

mod clocked;
mod confirm;
mod finish;
mod frames;
mod patience;
mod timers;

use std::time::{Duration, Instant};

pub(super) use confirm::Whole;
pub(super) use finish::Finish;
pub(crate) use patience::Patience;

use super::{Next, Program};
use crate::error::Result;
use crate::screen::Screen;
use timers::Ticks;

const TICK: Duration = Duration::from_millis(2);

/// The longest sleep between two looks at a program's timers.
const NAP: Duration = Duration::from_millis(20);

/// How long to sleep for a timer of this `length`. A look costs more with each thread, and must
/// not take the processor from the program.
fn nap(program: &Program, length: Duration) -> Duration {
    let threads = u32::try_from(program.activity().threads).unwrap_or(u32::MAX);
    length.max(TICK / 2).max(TICK / 5 * threads).min(NAP)
}

/// A timer further off than this is for something other than a redraw.
const HORIZON: Duration = Duration::from_secs(1);

/// A program that works this long without a pause is treated as one that is never idle. It is
/// processor time, so a loaded machine does not make a program seem so.
const MAX_WORK: Duration = Duration::from_millis(100);
const MAX_WORK_AT_START: Duration = Duration::from_millis(1000);
/// The same, for a program whose work is ours: one that floods the terminal.
const MAX_OUTPUT: u64 = 256 << 10;
/// The same, where processor time cannot be told.
const MAX_TIME: Duration = Duration::from_secs(2);
/// What a program that is known never to be idle gets.
const BUSY_TIME: Duration = Duration::from_millis(10);

/// How long input is held back from a program that goes from one sleep to the next without
/// reading: in raw mode, where it probably polls, and in cooked mode.
const MAX_SLEEPS: [Duration; 2] = [Duration::from_millis(300), Duration::from_millis(1500)];

#[derive(Default)]
pub(crate) struct Readiness {
    /// The last wait for it to be idle gave up.
    is_never_idle: bool,
    has_started: bool,
    /// The output count when its screen last stood still, unless there has been input since.
    settled_at: Option<u64>,
    /// The frame that was last found whole since any input, and how long it had been idle on that.
    whole: Option<(Screen, Duration)>,
    /// The last change of the masked screen since any input, if it has not stood still since.
    last_change: Option<(Screen, Screen)>,
    last_input: Option<Sent>,
    /// The virtual time that it has been given since then.
    span: Option<clocked::Span>,
    hints: PacingHints,
}

/// What sort of thing a program is answering. It may take its time over one and not the others.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Cause {
    Start,
    /// Text, which is what programs debounce.
    Typing,
    Other,
}

struct Sent {
    at: Instant,
    cause: Cause,
    /// The screen as it was written. `None` if the program cannot see it yet.
    screen: Option<Screen>,
    /// When the program was first found idle after it, and when it had last drawn by then.
    taken: Option<(Instant, Instant)>,
}

/// What has been learned of one program, so that it is not paid for at every step.
#[derive(Clone, Default)]
pub(super) struct PacingHints {
    ticks: Ticks,
    /// Its timers go on changing the screen, in these rows.
    moving_rows: Option<Vec<u16>>,
    /// By [`Cause`]: how long after it the screen may change, although no timer shows that.
    late_paint: [Option<Duration>; 3],
    /// It takes input without ever waiting for it, or takes none.
    is_deaf: bool,
}

/// How much a program has done since it was last idle.
struct Work {
    left: Duration,
    cpu: Option<Duration>,
    enough_output: u64,
    end: Instant,
}

impl Work {
    fn start(program: &Program, cpu: Duration, time: Duration) -> Self {
        Self {
            left: cpu,
            cpu: None,
            enough_output: program.bytes_read() + MAX_OUTPUT,
            end: program.clock.after(time),
        }
    }

    /// Call it after a sample.
    fn is_endless(&mut self, program: &Program) -> bool {
        let now = program.activity().cpu;
        let worked = now.saturating_sub(self.cpu.replace(now).unwrap_or(now));
        self.left = self.left.saturating_sub(worked);
        self.left.is_zero()
            || program.bytes_read() > self.enough_output
            || program.clock.now() >= self.end
    }
}

impl Readiness {
    fn work(&self, program: &Program) -> Work {
        let cpu = if self.has_started {
            MAX_WORK
        } else {
            MAX_WORK_AT_START
        };
        Work::start(
            program,
            cpu,
            if self.is_never_idle {
                BUSY_TIME
            } else {
                MAX_TIME
            },
        )
    }

    /// Waits until the program has done all that it will do for now, so that the screen shows the
    /// whole effect of what was sent. False if it gives up, on a program that is never idle.
    pub fn await_idle(&mut self, program: &mut Program) -> Result<bool> {
        let mut work = self.work(program);
        program.doubt_idle();
        let is_idle = program.wait_until(work.end, |program| {
            Ok(match program.is_idle() {
                true => Next::Done(true),
                false if work.is_endless(program) => Next::Done(false),
                false => Next::Tick(TICK),
            })
        })?;
        (self.is_never_idle, self.has_started) = (is_idle != Some(true), true);
        if !self.is_never_idle {
            self.note_idle(program);
        }
        // The supervisor may have reported an exit that we have not heard yet.
        program.drain();
        program.check().map(|()| !self.is_never_idle)
    }

    /// As [`await_idle`](Self::await_idle), with the full time for one that has never been idle.
    #[cfg(any(feature = "workflow", feature = "explore"))]
    pub fn await_idle_afresh(&mut self, program: &mut Program) -> Result<bool> {
        self.is_never_idle = false;
        self.await_idle(program)
    }

    /// Holds input back from an idle program while nothing reads its terminal, if a timer of up to
    /// `horizon` may change that. A key sent now could be thrown away when the program sets its
    /// mode, and what it draws meanwhile would pass for the key's effect. False if none reads.
    pub(super) fn await_reader(
        &mut self,
        program: &mut Program,
        horizon: Duration,
    ) -> Result<bool> {
        let may_read = program.activity().may_read && !program.is_in_tmux();
        if self.is_never_idle || (may_read && horizon <= HORIZON) {
            return Ok(!self.is_never_idle);
        }
        let (began, mut first_timers) = (program.clock.program_time(), None);
        let (end, hints) = (
            program.clock.deadline_in(horizon + MAX_SLEEPS[1]),
            &mut self.hints,
        );
        let reads = program.wait(end, |program| {
            if !program.is_idle() {
                return Next::done_or(program.exit().map(|_| true), Next::Tick(TICK));
            }
            let mut sleep = program.transport.own_sleep();
            if sleep.listens || program.exit().is_some() {
                // A thread that woke between the two looks would pass for a reader.
                let is_sure = sleep.reader_wakeups.is_some() || program.is_idle();
                return Next::done_or(is_sure.then_some(true), Next::Tick(TICK));
            }
            // A virtual clock does not tell tmux's timers from the program's. They may move it only
            // towards the first paint.
            let may_be_tmux = program.is_in_tmux() && program.clock.virtual_clock.is_some();
            let may_wait = !may_be_tmux || program.screen().text().is_empty();
            (sleep.timers).retain(|timer| may_wait && timer.length <= horizon);
            let is_first = *first_timers.get_or_insert_with(|| sleep.wakeups()) == sleep.wakeups();
            let limit = MAX_SLEEPS[usize::from(program.transport.mode()?.is_cooked())];
            hints.is_deaf |= !is_first && program.clock.program_time() - began >= limit;
            Ok(match hints.is_deaf || sleep.timers.is_empty() {
                true => Next::Done(false),
                false => Next::Tick(TICK),
            })
        })?;
        self.hints.is_deaf &= reads != Some(true);
        Ok(reads == Some(true))
    }

    /// As [`await_reader`](Self::await_reader), for a terminal in its first, cooked mode, whatever
    /// the program sleeps on. One that has drawn something gets `limit` to begin reading.
    #[cfg(feature = "workflow")]
    pub fn await_first_reader(
        &mut self,
        program: &mut Program,
        limit: Duration,
        end: Instant,
    ) -> Result<()> {
        let (give_up, is_deaf) = (program.clock.after(limit), self.hints.is_deaf);
        let reads = program.wait_until(end, |it| {
            let reads = is_deaf
                || it.exit().is_some()
                || !it.transport.mode()?.is_cooked()
                || (it.is_idle() && it.transport.sleep().listens && it.is_idle());
            let is_over = reads || (it.bytes_read() > 0 && it.clock.now() >= give_up);
            Next::done_or(is_over.then_some(reads), Next::Tick(TICK * 2))
        })?;
        self.hints.is_deaf |= reads == Some(false);
        Ok(())
    }

    /// Input is being written. In cooked mode, an unfinished line `is_hidden` from the program.
    pub(super) fn note_input(&mut self, program: &Program, cause: Cause, is_hidden: bool) {
        self.unsettle();
        self.span = None;
        self.last_input = Some(Sent {
            at: program.clock.now(),
            cause,
            screen: (!is_hidden).then(|| program.screen().clone()),
            taken: None,
        });
    }

    /// The program is idle. If it has read the last input, it has set its timers for that by now.
    fn note_idle(&mut self, program: &mut Program) {
        if let Some(sent) = (self.last_input.as_mut()).filter(|_| !program.has_unread_input()) {
            (sent.taken).get_or_insert((program.clock.now(), program.drawn_at()));
        }
    }

    pub(super) fn hints(&self) -> PacingHints {
        self.hints.clone()
    }

    /// Forgets what has been learned since `hints` were taken.
    pub(super) fn restore(&mut self, hints: PacingHints) {
        (self.hints, self.settled_at, self.last_change) = (hints, None, None);
    }

    pub(super) fn unsettle(&mut self) {
        (self.settled_at, self.whole, self.last_change) = (None, None, None);
    }

    /// Whether a wait has just watched `screen` stand for `time`. That counts once.
    pub(super) fn has_stood(&mut self, screen: &Screen, time: Duration) -> bool {
        (self.whole.take()).is_some_and(|(whole, stood)| stood >= time && whole.same_cells(screen))
    }

    /// Whether its timers have been seen to go on changing the screen.
    pub(super) fn is_animated(&self) -> bool {
        self.hints.moving_rows.is_some()
    }

    /// Makes the next wait watch every row again.
    pub(super) fn forget_animation(&mut self) {
        self.hints.moving_rows = None;
    }

    /// Whether the last input was text. One `letter` was if `screen` shows it as a field would.
    pub(super) fn follows_typing(&self, letter: Option<char>, screen: &Screen) -> bool {
        let Some(sent) = &self.last_input else {
            return false;
        };
        let is_drawn = |(letter, before): (char, &Screen)| {
            let at = screen.cursor();
            let left = (at.col.checked_sub(1)).and_then(|col| screen.cell(at.row, col));
            let has_gained_it = |row: u16| {
                let [old, new] = [before, screen].map(|it| it.row_str(row).replace(' ', ""));
                let mut places = new.match_indices(letter);
                places.any(|(at, it)| [&new[..at], &new[at + it.len()..]].concat() == old)
            };
            (screen.cursor_visible() && left.is_some_and(|it| it.text().starts_with(letter)))
                || (0..screen.rows()).any(has_gained_it)
        };
        sent.cause == Cause::Typing || letter.zip(sent.screen.as_ref()).is_some_and(is_drawn)
    }
}
