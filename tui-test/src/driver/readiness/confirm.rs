//! Makes sure that a condition holds on a whole frame, and not only in the middle of a redraw.
//!
//! Each `Duration` here that marks a moment is in the [time that the program has had](Program::time_had).

use std::time::{Duration, Instant};

use super::frames::{MID_FRAME, STARVED_FRAME};
use super::timers::{SeenTimers, Ticks};
use super::{MAX_TIME, MAX_WORK, Readiness, TICK, Work, nap};
use crate::driver::observer::Frame;
use crate::driver::program::{goes_further, only_adds};
use crate::driver::{Next, Program};
use crate::error::Result;
use crate::process::Sleep;
use crate::screen::Screen;

/// A screen that goes on gaining text for longer is a log or a progress bar, and not one frame.
const LONGEST_FRAME: Duration = Duration::from_secs(3);

/// A program that is never idle must draw this many frames in a row that agree.
const FRAMES: u32 = 3;

/// What a whole frame says of a condition.
pub(in crate::driver) enum Whole {
    Fails,
    Holds,
    /// It holds, and so it did on this frame, which a timer has since replaced.
    HeldEarlier(Screen),
}

impl From<bool> for Whole {
    fn from(holds: bool) -> Self {
        if holds { Self::Holds } else { Self::Fails }
    }
}

/// One watch of a condition.
struct Watch<'a> {
    must_last: bool,
    is_never_idle: bool,
    /// The screen at the latest look, its output count, and whether the condition holds on it.
    screen: Screen,
    judged_at: Option<u64>,
    is_held: bool,
    has_always_held: bool,
    held_since: Duration,
    /// Of the frames that the program has ended itself: how many, and how many in a row hold.
    frames: u32,
    holding: u32,
    /// When the screen last gained what may be more of a frame.
    gained_at: Duration,
    work: Work,
    busy_since: Duration,
    /// The screen on which it was last idle, and since when.
    asleep_on: Option<(Screen, Duration)>,
    /// The first of those that it has drawn over.
    replaced: Option<Screen>,
    timers: SeenTimers,
    ticks: &'a mut Ticks,
}

impl Readiness {
    /// Whether `holds`, which is true of the screen now, is true of a whole frame. Unless it
    /// `must_last`, it may be true of one frame of an animation only, as a pixel or a function is.
    pub(in crate::driver) fn confirm(
        &mut self,
        program: &mut Program,
        end: Instant,
        must_last: bool,
        mut holds: impl FnMut(&Program) -> bool,
    ) -> Result<Whole> {
        let mut work = self.work(program);
        if must_last {
            work = Work::start(program, work.left, MAX_TIME);
        }
        let mut watch = Watch {
            must_last,
            is_never_idle: self.is_never_idle,
            screen: program.screen().clone(),
            judged_at: None,
            is_held: true,
            has_always_held: true,
            held_since: program.time_had(),
            frames: 0,
            holding: 0,
            gained_at: Duration::ZERO,
            work,
            busy_since: program.time_had(),
            asleep_on: None,
            replaced: None,
            timers: SeenTimers::default(),
            ticks: &mut self.hints.ticks,
        };
        // A wait with no time of its own still gets to see one frame through, and longer while it holds.
        let [end, last_end] = [MAX_TIME, STARVED_FRAME].map(|it| end.max(program.clock.after(it)));
        program.doubt_idle();
        let whole = program.wait_until(last_end, |program| {
            watch.note_screen(program, holds(program));
            if !watch.is_held && program.clock.now() >= end {
                return Ok(Next::Done(Whole::Fails));
            }
            Ok(match program.idle_sleep() {
                Some(sleep) => watch.look_while_idle(program, sleep),
                None => watch.look_while_busy(program),
            })
        })?;
        self.has_started = true;
        let stood = (watch.asleep_on).filter(|_| matches!(whole, Some(Whole::Holds)));
        self.whole = stood.map(|(screen, since)| (screen, program.time_had() - since));
        // An exit may explain the screen, but not frames that the program has ended itself.
        if watch.holding < FRAMES {
            program.drain();
        }
        program.check().map(|()| whole.unwrap_or(Whole::Fails))
    }
}

impl Watch<'_> {
    fn note_screen(&mut self, program: &Program, is_held: bool) {
        let (screen, had) = (program.screen(), program.time_had());
        let before = std::mem::replace(&mut self.screen, screen.clone());
        let is_new = self.judged_at.replace(program.bytes_drawn()) != Some(program.bytes_drawn());
        let cleared = program.redraws().last();
        let follows_a_clear = cleared.is_some_and(|it| had < it.time_had + LONGEST_FRAME);
        if is_new && follows_a_clear && goes_further(&before, screen) {
            self.gained_at = had;
        }
        if is_new && program.frame() != Frame::Partial && !screen.text().is_empty() {
            self.frames += 1;
            self.holding = if is_held { self.holding + 1 } else { 0 };
        }
        self.is_held = is_held;
        // On a loaded machine each look at the idle program may fall in the same half frame.
        if !is_held {
            (self.has_always_held, self.held_since) = (false, had);
            self.asleep_on.iter_mut().for_each(|it| it.1 = had);
            self.suspect_timers();
        }
    }

    /// One of the timers that have been seen has painted, so none of them is a mere tick.
    fn suspect_timers(&mut self) {
        let timers = std::mem::take(&mut self.timers);
        timers.sources().for_each(|it| self.ticks.forget(it));
    }

    /// Whether the program may still be drawing what it began with a clear.
    fn may_draw_on(&self, program: &Program) -> bool {
        let cleared = program.redraws().last();
        let drawn_at = cleared.map(|it| it.time_had.max(self.gained_at));
        drawn_at.is_some_and(|it| program.time_had() < it + MID_FRAME)
    }

    fn look_while_busy(&mut self, program: &Program) -> Next<Whole> {
        let busy_for = program.time_had() - self.busy_since;
        let may_be_half = || match self.must_last {
            true => {
                busy_for < MID_FRAME
                    || self.may_draw_on(program)
                    || program.frame_before_this_one(None).is_some()
            }
            false => busy_for < MAX_WORK,
        };
        let has_seen_a_frame = self.frames >= 2 || !may_be_half();
        let is_known = (self.work.is_endless(program) && has_seen_a_frame)
            || (self.is_never_idle && self.holding >= FRAMES);
        let holds = match (self.frames, self.must_last) {
            (0 | 1, true) => self.has_always_held,
            (0 | 1, false) => self.is_held,
            (frames, true) => self.holding >= FRAMES.min(frames),
            (_, false) => self.holding >= 1,
        };
        match is_known {
            true => Next::Done(holds.into()),
            false => Next::Tick(TICK),
        }
    }

    fn look_while_idle(&mut self, program: &mut Program, mut sleep: Sleep) -> Next<Whole> {
        let had = program.time_had();
        (self.work, self.busy_since) = (Work::start(program, MAX_WORK, MAX_TIME), had);
        if let Some((earlier, _)) = (self.asleep_on).take_if(|it| !it.0.same_cells(&self.screen)) {
            self.suspect_timers();
            if !only_adds(&earlier, &self.screen) {
                self.replaced.get_or_insert(earlier);
            }
        }
        // One frame may be drawn over itself, with several sleeps on the way.
        let may_last = self.has_always_held && self.frames < 2;
        let may_draw_on = self.must_last && self.holding < 2 && self.may_draw_on(program);
        let has_lasted = may_last && !may_draw_on && had >= self.held_since + MID_FRAME;
        if let Some(earlier) = self.replaced.take_if(|_| !self.must_last || has_lasted) {
            return Next::Done(Whole::HeldEarlier(earlier));
        }
        let (_, since) = self.asleep_on.get_or_insert((self.screen.clone(), had));
        let end = (*since + MID_FRAME * 2).min(self.held_since + LONGEST_FRAME);
        let may_go_on = program.exit().is_none() && had < end;
        self.timers.add_overdue(&mut sleep);
        (sleep.timers).retain(|timer| may_go_on && timer.length <= MID_FRAME);
        let now = program.clock.now();
        let pending = sleep.timers.iter();
        let pending = pending.filter(|it| self.timers.may_paint(it, now, self.ticks, false));
        // A tick may hide the timer that draws the rest.
        let doubts_ticks = may_draw_on || (may_last && self.replaced.is_some());
        let has_ticks = !sleep.timers.is_empty() || (sleep.hides_timers && may_go_on);
        match pending.map(|timer| timer.length).min() {
            _ if !self.is_held => Next::Done(Whole::Fails),
            Some(soonest) if self.holding < FRAMES => Next::After(nap(program, soonest)),
            None if doubts_ticks && has_ticks => Next::After(nap(program, TICK)),
            _ if program.is_idle() => Next::Done(Whole::Holds),
            _ => Next::Tick(TICK),
        }
    }
}
