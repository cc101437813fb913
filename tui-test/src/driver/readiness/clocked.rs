//! What it is to have finished on a virtual clock. There no timer fires by itself, so the program
//! is given a small and fixed amount of time in which to draw, once for each input.

use std::time::{Duration, Instant};

use super::frames::MID_FRAME;
use super::{Finish, Patience, Readiness, Whole};
use crate::driver::Program;
use crate::driver::program::Turn;
use crate::error::Result;
use crate::process::State;
use crate::sandbox::Deadline;

/// How long a program gets to show anything of an input. Many draw only on a tick of 250 ms, and
/// many debounce for 300.
const FIRST_ANSWER: Duration = Duration::from_millis(275);

/// One such span of time. Looking again at its end gives the program no more.
#[derive(Clone, Copy)]
pub(super) struct Span {
    from: Instant,
    to: Instant,
}

/// For an idle program.
fn is_half_drawn(program: &Program) -> bool {
    program.redraws().whole_for(program.screen()).is_some()
        && (program.frame_before_this_one(Some(&program.transport.sleep()))).is_some()
}

/// As [`is_half_drawn`], before the program has had the time to show that it redraws in a loop.
fn may_be_half_drawn(program: &Program) -> bool {
    let cleared = program.redraws().cleared_for(program.screen());
    let will_go_on = || (program.transport.sleep().timers.iter()).any(|it| it.length <= MID_FRAME);
    let is_recent = cleared.is_some_and(|it| program.clock.program_time() < it.at + MID_FRAME);
    (program.exit().is_none() && is_recent && will_go_on()) || is_half_drawn(program)
}

impl Readiness {
    /// `goes_on` sees each whole screen on which the program is idle. `None` for a program that is
    /// never idle, whose frames must be told apart as on the real clock.
    pub(super) fn finish_on_clock(
        &mut self,
        program: &mut Program,
        patience: &Patience,
        deadline: Deadline,
        goes_on: impl FnMut(&Program) -> bool,
    ) -> Result<Option<Finish>> {
        self.give_time(program, patience, deadline, is_half_drawn, goes_on)
    }

    fn give_time(
        &mut self,
        program: &mut Program,
        patience: &Patience,
        deadline: Deadline,
        is_half_drawn: fn(&Program) -> bool,
        mut goes_on: impl FnMut(&Program) -> bool,
    ) -> Result<Option<Finish>> {
        let Some(clock) = program.clock.virtual_clock.clone() else {
            return Ok(None);
        };
        let earlier = self.span.filter(|it| it.to == clock.now());
        let mut from = earlier.map_or(clock.now(), |it| it.from);
        let length =
            (patience.on_clock.max(patience.least_quiet)).min(clock.after(Duration::MAX) - from);
        let (mut end, mut awaits_answer, mut is_answered) = (from, false, false);
        let finish = program.pass_by(deadline.timeout, |it| {
            let Some(rest) = it.rest() else {
                return Ok(Turn::MoveTo(end));
            };
            let (now, is_idle) = (clock.now(), rest.state == State::Idle);
            let is_due_by = |time| rest.next.is_some_and(|it| it <= clock.since_start(time));
            let is_open = it.emulator().in_frame();
            let is_half = is_open || (is_idle && is_half_drawn(it));
            let is_unread = it.exit().is_none() && it.has_unread_input();
            if (is_unread || is_open) && patience.must_stand && is_idle {
                (from, awaits_answer) = (now, true);
                return Ok(match is_due_by(deadline.due) {
                    true => Turn::MoveTo(deadline.due),
                    false => Turn::Done(Some(Finish::TimedOut(None))),
                });
            }
            if is_idle && !is_half && !goes_on(it) {
                return Ok(Turn::Done(Some(Finish::Interrupted)));
            }
            // For good: an animation may come back to the screen from before the input.
            is_answered = is_answered || it.exit().is_some() || self.shows_answer(it);
            if is_answered && std::mem::take(&mut awaits_answer) && now > from + length {
                from = now;
            }
            awaits_answer |= !is_answered && is_due_by(from + FIRST_ANSWER);
            // To the very end, and not to the last timer: runtimes differ from run to run in how
            // they round one.
            if !is_idle || rest.shortest.is_some_and(|it| it <= length) {
                end = from + length;
            }
            let to = match (is_half && is_due_by(from + MID_FRAME * 2), awaits_answer) {
                (true, _) => end.max(from + MID_FRAME * 2),
                (_, true) => end.max(from + FIRST_ANSWER),
                _ => end,
            };
            Ok(match now < to {
                true => Turn::MoveTo(to),
                false => Turn::Done(is_idle.then_some(Finish::Finished)),
            })
        })?;
        let to = clock.now();
        (self.span, self.has_started) = (Some(Span { from, to }), true);
        let finish = finish.flatten();
        self.is_never_idle = finish.is_none();
        program.check().map(|()| finish)
    }

    /// As [`confirm`](Self::confirm). `None` as above.
    pub(in crate::driver) fn confirm_on_clock(
        &mut self,
        program: &mut Program,
        deadline: Deadline,
        must_last: bool,
        mut holds: impl FnMut(&Program) -> bool,
    ) -> Result<Option<Whole>> {
        // A wait may take the time to make sure. An `assert`, which has none, judges what is there.
        let is_half_drawn = match deadline.timeout.is_zero() {
            true => is_half_drawn,
            false => may_be_half_drawn,
        };
        let mut held = None;
        let finish = self.give_time(program, &Patience::LOOK, deadline, is_half_drawn, |it| {
            let is_held = holds(it);
            held = is_held.then(|| it.screen().clone()).or(held.take());
            is_held
        })?;
        Ok(finish.map(|finish| match (finish, held) {
            (Finish::Finished, Some(_)) if !is_half_drawn(program) && holds(program) => {
                Whole::Holds
            }
            (Finish::Interrupted, Some(screen)) if !must_last => Whole::HeldEarlier(screen),
            _ => {
                self.span = None;
                Whole::Fails
            }
        }))
    }
}
