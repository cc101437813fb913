//! Tells a whole frame from the middle of a redraw, in which any text may be missing.

use std::time::{Duration, Instant};

use super::timers::SeenTimers;
use super::{HORIZON, MAX_TIME, MAX_WORK, Readiness, TICK, Work, nap};
use crate::driver::observer::Frame;
use crate::driver::program::{LEAST_SHARE, only_adds};
use crate::driver::{Next, Program};
use crate::error::Result;
use crate::process::Sleep;
use crate::screen::Screen;

/// The longest sleep, or work, that may be in the middle of a frame. Text that is away for longer blinks.
pub(super) const MID_FRAME: Duration = Duration::from_millis(350);

/// A screen that goes on gaining text for longer is a log or a progress bar, and not one frame.
const LONGEST_FRAME: Duration = Duration::from_secs(2);

/// By the clock, how long a frame may take where the program hardly gets a processor.
const STARVED_FRAME: Duration = MID_FRAME.saturating_mul(2 * LEAST_SHARE + 1);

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

impl Program {
    /// What the program sleeps on, if it is idle.
    pub(super) fn idle_sleep(&mut self) -> Option<Sleep> {
        let read = |it: &Self| Some(it.transport.sleep()).filter(|it| !it.has_woken);
        let sleep = self.is_idle().then(|| read(self))??;
        // A thread may have changed its timeout, or handed it to another, while we were reading.
        let may_be_torn = self.activity().threads > 1 || !sleep.timers.is_empty();
        let is_ticking = sleep.hides_timers || sleep.timers.iter().any(|it| it.length <= HORIZON);
        match may_be_torn && !is_ticking {
            true => read(self),
            false => Some(sleep),
        }
    }

    /// The last whole frame, if the screen now is probably the first part of the next. `sleep` is
    /// `None` for a busy program.
    pub(super) fn frame_before_this_one(&self, sleep: Option<&Sleep>) -> Option<&Screen> {
        let whole = (self.redraws().whole_for(self.screen())).filter(|_| self.exit().is_none())?;
        let age = match sleep.is_some() && self.clock.virtual_clock.is_some() {
            true => self.clock.program_time() - whole.at,
            false => self.time_had() - whole.time_had,
        };
        let will_go_on = |it: &Sleep| it.timers.iter().any(|it| it.length <= MID_FRAME);
        (age < MID_FRAME * 2 && sleep.is_none_or(will_go_on)).then_some(&whole.screen)
    }

    /// The screen, or the frame before it if it may be half drawn.
    pub(in crate::driver) fn last_whole_screen(&mut self) -> Screen {
        (self.stand_in()).unwrap_or_else(|| self.screen().clone())
    }

    fn stand_in(&mut self) -> Option<Screen> {
        self.redraws().whole_for(self.screen())?;
        let sleep = self.idle_sleep();
        self.frame_before_this_one(sleep.as_ref()).cloned()
    }

    /// As [`last_whole_screen`](Self::last_whole_screen), once the program has shown whether it
    /// still draws frames. It cannot while it sleeps on a virtual clock.
    pub fn whole_screen(&mut self) -> Result<Screen> {
        let (count, end) = (self.redraws().count, self.clock.after(STARVED_FRAME));
        let whole = self.wait_until(end, |it| {
            let Some(frame) = it.stand_in() else {
                return Ok(Next::Done(it.screen().clone()));
            };
            let is_known =
                it.redraws().count > count || (it.clock.virtual_clock.is_some() && it.is_idle());
            Next::done_or(is_known.then_some(frame), Next::Tick(TICK))
        })?;
        Ok(whole.unwrap_or_else(|| self.last_whole_screen()))
    }

    /// Whether the screen is a part of the frame that was last cleared, and so has an end in sight.
    fn is_repeating_a_frame(&self) -> bool {
        let cleared = self.redraws().cleared_for(self.screen());
        cleared.is_some_and(|it| only_adds(self.screen(), &it.screen))
    }
}

impl Readiness {
    /// Whether `holds`, which is true of the screen now, is true of a whole frame. Unless it
    /// `must_last`, it may be true of one frame of an animation only, as a pixel or a function is.
    pub(in crate::driver) fn confirm(
        &mut self,
        program: &mut Program,
        end: Instant,
        must_last: bool,
        holds: impl Fn(&Program) -> bool,
    ) -> Result<Whole> {
        let mut work = self.work(program);
        if must_last {
            work = Work::start(program, work.left, MAX_TIME);
        }
        // A wait with no time of its own still gets to see one frame through.
        let end = end.max(program.clock.after(LONGEST_FRAME));
        let last_end = end.max(program.clock.after(STARVED_FRAME));
        // Of the frames that the program has ended itself: how many, and how many in a row hold.
        let (mut frames, mut holding, mut judged_at) = (0, 0, None);
        let mut has_always_held = true;
        // These are in the time that the program has had.
        let mut asleep_on: Option<(Screen, Duration)> = None;
        let (mut held_since, mut busy_since) = (program.time_had(), program.time_had());
        let mut timers = SeenTimers::default();
        let mut replaced: Option<Screen> = None;
        let (is_never_idle, ticks) = (self.is_never_idle, &mut self.hints.ticks);
        program.doubt_idle();
        let whole = program.wait_until(last_end, |program| {
            let screen = program.screen().clone();
            let is_new = judged_at.replace(program.bytes_drawn()) != Some(program.bytes_drawn());
            let is_ended = is_new && program.frame() != Frame::Partial && !screen.text().is_empty();
            let is_held = holds(program);
            has_always_held &= is_held;
            // On a loaded machine each look at the idle program may fall in the same half frame.
            if !is_held {
                timers.sources().for_each(|source| ticks.forget(source));
                timers = SeenTimers::default();
                held_since = program.time_had();
                asleep_on.iter_mut().for_each(|it| it.1 = held_since);
                if program.clock.now() >= end {
                    return Ok(Next::Done(Whole::Fails));
                }
            }
            if is_ended {
                (frames, holding) = (frames + 1, if is_held { holding + 1 } else { 0 });
            }
            let (sleep, had) = (program.idle_sleep(), program.time_had());
            let Some(mut sleep) = sleep else {
                let may_be_half = match must_last {
                    true => {
                        had < busy_since + MID_FRAME
                            || program.frame_before_this_one(None).is_some()
                    }
                    false => had < busy_since + MAX_WORK,
                };
                let has_seen_enough = work.is_endless(program) && (frames >= 2 || !may_be_half);
                let is_known = has_seen_enough || (is_never_idle && holding >= FRAMES);
                let verdict = match frames {
                    0 | 1 => has_always_held || (is_held && !must_last),
                    _ => holding >= if must_last { FRAMES.min(frames) } else { 1 },
                };
                return Next::done_or(is_known.then(|| Whole::from(verdict)), Next::Tick(TICK));
            };
            (work, busy_since) = (Work::start(program, MAX_WORK, MAX_TIME), had);
            if let Some((earlier, _)) = asleep_on.take_if(|(it, _)| !it.same_cells(&screen)) {
                timers.sources().for_each(|source| ticks.forget(source));
                timers = SeenTimers::default();
                if !only_adds(&earlier, &screen) {
                    replaced.get_or_insert(earlier);
                }
            }
            // One frame may be drawn over itself, with several sleeps on the way.
            let has_lasted = has_always_held && frames < 2 && had >= held_since + MID_FRAME;
            if let Some(earlier) = replaced.take_if(|_| !must_last || has_lasted) {
                return Ok(Next::Done(Whole::HeldEarlier(earlier)));
            }
            let (_, since) = asleep_on.get_or_insert((screen.clone(), had));
            let may_go_on = program.exit().is_none()
                && had < *since + MID_FRAME * 2
                && (had < held_since + LONGEST_FRAME || program.is_repeating_a_frame());
            let now = program.clock.now();
            sleep
                .timers
                .retain(|timer| may_go_on && timer.length <= MID_FRAME);
            let pending = sleep
                .timers
                .iter()
                .filter(|it| timers.may_paint(it, now, ticks, false));
            Ok(match pending.map(|timer| timer.length).min() {
                _ if !is_held => Next::Done(Whole::Fails),
                Some(soonest) if holding < FRAMES => Next::After(nap(program, soonest)),
                None if replaced.is_some()
                    && has_always_held
                    && frames < 2
                    && !sleep.timers.is_empty() =>
                {
                    Next::After(TICK)
                }
                _ if program.is_idle() => Next::Done(Whole::Holds),
                _ => Next::Tick(TICK),
            })
        })?;
        self.has_started = true;
        let stood = asleep_on.filter(|_| matches!(whole, Some(Whole::Holds)));
        self.whole = stood.map(|(screen, since)| (screen, program.time_had() - since));
        // An exit may explain the screen, but not frames that the program has ended itself.
        if holding < FRAMES {
            program.drain();
        }
        program.check().map(|()| whole.unwrap_or(Whole::Fails))
    }
}
