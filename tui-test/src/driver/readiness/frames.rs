//! Tells a whole frame from the middle of a redraw, in which any text may be missing.

use std::time::{Duration, Instant};

use super::timers::SeenTimers;
use super::{HORIZON, MAX_TIME, MAX_WORK, Readiness, TICK, Work, nap};
use crate::driver::observer::Frame;
use crate::driver::program::only_adds;
use crate::driver::{Next, Program};
use crate::error::Result;
use crate::process::Sleep;
use crate::screen::Screen;

/// The longest sleep, or work, that may be in the middle of a frame. Text that is away for longer blinks.
pub(super) const MID_FRAME: Duration = Duration::from_millis(350);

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
    pub(in crate::driver) fn idle_sleep(&mut self) -> Option<Sleep> {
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
    pub(in crate::driver) fn frame_before_this_one(
        &self,
        sleep: Option<&Sleep>,
    ) -> Option<&Screen> {
        let (whole, ended) = self
            .redraws()
            .whole_for(self.screen())
            .filter(|_| self.exit().is_none())?;
        let is_recent = self.clock.program_time() < *ended + MID_FRAME * 2;
        let will_go_on =
            |it: &Sleep| is_recent && it.timers.iter().any(|it| it.length <= MID_FRAME);
        sleep.is_none_or(will_go_on).then_some(whole)
    }

    /// Whether a busy program may be in the middle of a frame. One that has done all the `work` that two
    /// frames may take has left its loop.
    fn is_drawing(&mut self, work: &mut Work) -> bool {
        let is_half = self.frame_before_this_one(None).is_some();
        let has_left = is_half && work.is_endless(self) && !work.has_backlog(self);
        if has_left {
            self.redraws_mut().note_finished();
        }
        is_half && !has_left
    }

    /// The screen, unless it is half drawn. A busy program must first show that it still draws frames.
    pub fn whole_screen(&mut self) -> Screen {
        if self.frame_before_this_one(None).is_none() {
            return self.screen().clone();
        }
        let (mut work, count, mut sleep) = (Work::of_two_frames(self), self.redraws().count, None);
        // An error stays with the program, and fails its next step.
        _ = self.wait_until(work.end, |it| {
            sleep = it.idle_sleep();
            let is_known =
                sleep.is_some() || it.redraws().count > count || !it.is_drawing(&mut work);
            Next::done_or(is_known.then_some(()), Next::Tick(TICK))
        });
        self.frame_before_this_one(sleep.as_ref())
            .unwrap_or(self.screen())
            .clone()
    }
}

impl Work {
    fn of_two_frames(program: &Program) -> Self {
        Self::start(program, MID_FRAME * 2, MID_FRAME * 20)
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
        let mut drawing = Work::of_two_frames(program);
        // Of the frames that the program has ended itself: how many, and how many in a row hold.
        let (mut frames, mut holding, mut judged_at) = (0, 0, None);
        let mut has_always_held = true;
        let mut asleep_on: Option<(Screen, Instant)> = None;
        let (mut timers, began) = (SeenTimers::default(), program.clock.now());
        let mut replaced: Option<Screen> = None;
        let (is_never_idle, ticks) = (self.is_never_idle, &mut self.hints.ticks);
        program.doubt_idle();
        let whole = program.wait_until(end, |program| {
            let screen = program.screen().clone();
            let is_new = judged_at.replace(program.bytes_drawn()) != Some(program.bytes_drawn());
            let is_ended = is_new && program.frame() != Frame::Partial && !screen.text().is_empty();
            let is_held = holds(program);
            has_always_held &= is_held;
            // On a loaded machine each look at the idle program may fall in the same half frame.
            if !is_held {
                timers.sources().for_each(|source| ticks.forget(source));
                timers = SeenTimers::default();
                asleep_on
                    .iter_mut()
                    .for_each(|it| it.1 = program.clock.now());
            }
            if is_ended {
                (frames, holding) = (frames + 1, if is_held { holding + 1 } else { 0 });
            }
            let Some(mut sleep) = program.idle_sleep() else {
                let is_half = frames < 2 && must_last && program.is_drawing(&mut drawing);
                let has_seen_enough = work.is_endless(program)
                    && !is_half
                    && (frames >= 2 || !work.has_backlog(program));
                let is_known = has_seen_enough || (is_never_idle && holding >= FRAMES);
                let verdict = match frames {
                    0 | 1 => has_always_held || (is_held && !must_last),
                    _ => holding >= if must_last { FRAMES.min(frames) } else { 1 },
                };
                return Next::done_or(is_known.then(|| Whole::from(verdict)), Next::Tick(TICK));
            };
            let now = program.clock.now();
            work = Work::start(program, MAX_WORK, MAX_TIME);
            drawing = Work::of_two_frames(program);
            if let Some((earlier, _)) = asleep_on.take_if(|(it, _)| !it.same_cells(&screen)) {
                timers.sources().for_each(|source| ticks.forget(source));
                timers = SeenTimers::default();
                if !only_adds(&earlier, &screen) {
                    replaced.get_or_insert(earlier);
                }
            }
            // One frame may be drawn over itself, with several sleeps on the way.
            let has_lasted = has_always_held && frames < 2 && now >= began + MID_FRAME;
            if let Some(earlier) = replaced.take_if(|_| !must_last || has_lasted) {
                return Ok(Next::Done(Whole::HeldEarlier(earlier)));
            }
            let (_, since) = asleep_on.get_or_insert((screen.clone(), now));
            let may_go_on = program.exit().is_none() && now < *since + MID_FRAME * 2;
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
        self.whole = stood.map(|(screen, since)| (screen, program.clock.now() - since));
        // An exit may explain the screen, but not frames that the program has ended itself.
        if holding < FRAMES {
            program.drain();
        }
        program.check().map(|()| whole.unwrap_or(Whole::Fails))
    }
}
