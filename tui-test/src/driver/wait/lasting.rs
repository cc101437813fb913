//! Watches that a condition goes on holding.

use std::time::Duration;

use super::{Judge, Waiter};
use crate::condition::Condition;
use crate::driver::never::Never;
use crate::driver::observer::Frame;
use crate::driver::{Next, Program};
use crate::duration;
use crate::error::{ErrorKind, Result};

/// A busy program's screen that stays wrong for this much of its processor time is no half frame.
const HALF_FRAME: Duration = Duration::from_millis(100);

/// The same for one that goes on drawing, where processor time cannot be told.
const MANY_FRAMES: Duration = Duration::from_secs(2);

const TICK: Duration = Duration::from_millis(1);

impl Waiter<'_> {
    /// `time` is the program's, so it is not scaled.
    pub fn holds_for(&mut self, condition: &Condition, time: Duration) -> Result<()> {
        let (began, program) = (self.program.clock.program_time(), &mut *self.program);
        let before = self
            .input
            .screen_before()
            .unwrap_or(program.screen())
            .clone();
        let judge = Judge {
            condition,
            before: &before,
            input: self.input,
        };
        program.flush_pane();
        // Text can come and go within one read.
        program.observers.meanwhile = condition
            .forbids()
            .map(|it| (Never::of(vec![it.clone()]), None));
        let (end, limit) = (
            program.clock.program_time_in(time),
            program
                .clock
                .deadline_in(time.saturating_add(self.deadline.timeout)),
        );
        let was_running = program.exit().is_none();
        let (mut judged_at, mut wrong_since, mut has_held) = (None, None, false);
        let mut look = |it: &mut Program| {
            let is_new = judged_at.replace(it.bytes_drawn()) != Some(it.bytes_drawn());
            let now = it.clock.now();
            // What we read late may have been drawn late.
            if it.has_reached(end) && has_held && wrong_since.is_none() {
                return Ok(Next::Done(true));
            } else if it
                .observers
                .meanwhile
                .as_ref()
                .is_some_and(|it| it.1.is_some())
            {
                return Ok(Next::Done(false));
            } else if judge.holds(it) {
                (wrong_since, has_held) = (None, true);
                return Ok(Next::After(end.saturating_duration_since(now)));
            }
            let is_ended = is_new
                && has_held
                && it.frame() != Frame::Partial
                && !it.screen().text().is_empty();
            let is_idle = it.is_idle();
            let (cpu, stale_at) =
                *wrong_since.get_or_insert((it.activity().cpu, it.clock.after(MANY_FRAMES)));
            let has_lasted =
                it.activity().cpu.abs_diff(cpu) >= HALF_FRAME || (is_new && now >= stale_at);
            let is_whole = is_ended || is_idle || has_lasted || it.exit().is_some();
            Next::done_or(is_whole.then_some(false), Next::Tick(TICK))
        };
        let held = self
            .readiness
            .await_idle(program)
            .and_then(|_| program.pass(end, limit, &mut look));
        let flash = program.observers.meanwhile.take().and_then(|it| it.1);
        let (held, wanted) = (held?, duration::format(time));
        program.refuse_crash()?;
        if let Some(deadline) = program.clock.overdue() {
            return Err(ErrorKind::Timeout.error(format!(
                "ran past {deadline}, watching {condition} for {wanted}"
            )));
        }
        // The last screen of a program that has failed stands for ever.
        let has_failed = was_running && program.exit().is_some_and(|it| !it.success());
        if held == Some(true) && has_failed && !condition.names_exit() {
            return Err(program.ended(format_args!(" while we watched {condition} for {wanted}")));
        }
        if held == Some(true) {
            self.note_places(condition, &before);
            return Ok(());
        }
        let lasted = match has_held {
            true => format!(
                "that ended after {}",
                duration::format(program.clock.program_time() - began)
            ),
            false => "it was not so at the start".into(),
        };
        let message = format!(
            "expected {condition} for {wanted}{}, but {lasted}",
            program.after()
        );
        let notes = match flash.filter(|_| judge.holds(program)) {
            Some(_) => vec!["it was shown, then erased or scrolled away".into()],
            None => judge.explain(program),
        };
        Err(ErrorKind::Forbidden.error(message).with_notes(notes))
    }
}
