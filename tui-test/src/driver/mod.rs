//! The engine under every front end. An [`Executor`] plays steps on a [`Driver`], whose parts each
//! own their state and reach the program only through a [`Transport`](transport::Transport).

mod chaos;
mod commands;
mod crashes;
mod echo;
mod executor;
mod input;
mod never;
mod observer;
mod program;
mod readiness;
mod replies;
mod scrolled;
mod select;
mod snapshot;
mod submit;
#[cfg(test)]
mod tests;
mod transport;
mod variant;
mod view;
mod wait;

#[cfg(feature = "workflow")]
pub(crate) use crashes::{Crash, Crashes};
pub use executor::{Executor, secret_from};
pub(crate) use observer::{Event, Needs, Observer};
#[cfg(feature = "workflow")]
pub(crate) use observer::{Frame, Stream};
pub(crate) use program::{Next, Program};
pub(crate) use readiness::Patience;
pub(crate) use snapshot::{Reference, Shot, Timing};
pub(crate) use transport::{Handles, Tty};
pub(crate) use variant::{RunVariant, RunVariants};
pub(crate) use view::View;

use std::mem::take;
use std::time::Duration;

use crate::condition::{Condition, Mask, no_region};
use crate::error::{Error, ErrorKind, Result};
use crate::sandbox::Deadline;
use crate::screen::{Region, Screen};
use input::{Input, Sender};
use readiness::{Finish, Readiness};
use wait::{Waiter, Waits};

/// One run of one program, and the parts that work on it.
pub(crate) struct Driver {
    pub program: Program,
    pub input: Input,
    pub readiness: Readiness,
    waits: Waits,
}

impl Driver {
    fn new(program: Program, input: Input) -> Self {
        Self {
            program,
            input,
            readiness: Readiness::default(),
            waits: Waits::default(),
        }
    }

    /// For one input, which messages call `doing`.
    fn sender(&mut self, doing: String, deadline: Deadline) -> Sender<'_> {
        self.waits.forget();
        Sender {
            program: &mut self.program,
            readiness: &mut self.readiness,
            gap: self.input.gap,
            input: &mut self.input,
            is_blind: !self.waits.has_met_any,
            timeout: deadline.timeout,
            doing,
        }
    }

    fn waiter(&mut self, deadline: Deadline) -> Waiter<'_> {
        Waiter {
            program: &mut self.program,
            readiness: &mut self.readiness,
            input: &self.input,
            waits: &mut self.waits,
            deadline,
        }
    }

    /// Waits until the program has finished, and gives the screen to judge: the last that showed
    /// what the test has just waited for, should a timer have taken that away meanwhile.
    pub fn finish(&mut self, patience: Patience, deadline: Deadline) -> Result<(Screen, Finish)> {
        self.finish_unless(patience, deadline, |_| false)
    }

    /// As [`finish`](Self::finish), which an idle screen that `is_enough` cuts short.
    fn finish_unless(
        &mut self,
        mut patience: Patience,
        deadline: Deadline,
        mut is_enough: impl FnMut(&Screen) -> bool,
    ) -> Result<(Screen, Finish)> {
        let (program, waits) = (&mut self.program, &mut self.waits);
        if let Some(kept) = waits.kept(program, true) {
            return program
                .check()
                .map(|()| (kept.clone(), Finish::Interrupted));
        }
        patience.least_quiet = patience.least_quiet.max(self.input.esc_window(&patience));
        let (began, mut held, mut last, mut is_lost) =
            (program.clock.now(), Vec::new(), None, false);
        let finish = self
            .readiness
            .finish(program, &patience, deadline, |screen| {
                let holding = waits.holding(screen);
                is_lost = held.iter().zip(&holding).any(|(was, is)| was > is);
                if !is_lost {
                    (held, last) = (holding, Some(screen.clone()));
                    waits.note_idle_screen(screen);
                }
                !is_lost && !is_enough(screen)
            })?;
        match last.filter(|_| is_lost) {
            Some(last) => {
                waits.keep(last.clone(), began, program, true);
                Ok((last, finish))
            }
            None => Ok((program.whole_screen()?, finish)),
        }
    }

    /// Whether the test has just seen its input's effect, and may be about to act on it before a
    /// timer fires. After typing, what it has seen is more likely the text, with a debounce to come.
    fn has_just_waited(&self) -> bool {
        let letter = self.input.last.as_ref().and_then(|it| it.letter);
        !self.waits.awaited.is_empty()
            && !self.readiness.follows_typing(letter, self.program.screen())
    }

    /// The screen once the program has finished with the input so far. It need not stand still.
    fn look(&mut self, deadline: Deadline) -> Result<Screen> {
        let patience = if self.has_just_waited() {
            Patience::GLANCE
        } else {
            Patience::LOOK
        };
        let (screen, _) = self.finish(patience, deadline)?;
        Ok(self.input.commands.mark(&screen))
    }

    /// As [`look`](Self::look), once `region` has stood still. Right after a wait that takes the
    /// place of a glance, and the wait may have seen it already.
    fn steady(
        &mut self,
        region: &Region,
        patience: Patience,
        deadline: Deadline,
    ) -> Result<Screen> {
        let program = &mut self.program;
        program.drain();
        let quiet = program
            .clock
            .scaled(patience.quiet_with_timer.max(patience.least_quiet));
        let mut screen = program.screen().clone();
        let has_stood = self.readiness.has_stood(&screen, quiet)
            && self.input.esc_window(&patience).is_zero()
            && program.exit().is_none();
        if !has_stood {
            screen = self.within(Some(region), |it| it.settle(patience, deadline), |it| it)?;
        }
        match self.has_just_waited() && quiet >= Patience::GLANCE.moving {
            true => self
                .program
                .check()
                .map(|()| self.input.commands.mark(&screen)),
            false => self.look(deadline),
        }
    }

    /// Fails unless the masked screen comes to stand still.
    fn settle(&mut self, patience: Patience, deadline: Deadline) -> Result<Screen> {
        // From here on the test knows the screen as it is.
        self.waits.missed.forget();
        let (screen, finish) = self.finish(patience, deadline)?;
        let Finish::TimedOut(last_change) = finish else {
            return self.program.refuse_crash().map(|()| screen);
        };
        let mut notes = self.program.stall_notes();
        if let Some((old, new)) = last_change.as_deref().filter(|_| notes.is_empty()) {
            let row = (0..old.rows().min(new.rows())).find(|&row| old.row(row) != new.row(row));
            notes.push(
                row.map_or("its styles or images keep changing".into(), |row| {
                    let (old, new) = (old.row(row), new.row(row));
                    format!("row {row} last went from {old:?} to {new:?}")
                }),
            );
            notes.push("hide what keeps changing with `mask` or `mask_region`".into());
        }
        let error = self.program.timed_out(deadline, "the screen to settle");
        Err(error.with_notes(notes))
    }

    /// Fails unless `condition` holds once the screen has settled, or at the end of `settling`.
    fn assert(
        &mut self,
        condition: &Condition,
        patience: Patience,
        settling: Deadline,
        deadline: Deadline,
    ) -> Result<()> {
        let (began, mut missed) = (self.program.clock.now(), take(&mut self.waits.missed));
        missed.forget_if_old(&self.program);
        let (_, finish) = self.finish_unless(patience, settling, |screen| {
            missed.note(screen);
            false
        })?;
        missed.keep(began, &self.program);
        self.waits.missed = missed;
        if matches!(finish, Finish::TimedOut(_)) {
            self.input.refuse_hang(&mut self.program, deadline)?;
        }
        // The condition may be the very report of a crash, so that is looked for last.
        let now = self.program.clock.deadline_in(Duration::ZERO);
        self.waiter(now).wait_for(condition)?;
        self.program.refuse_crash()
    }

    /// Does `work` with everything outside `region` masked. The screen that it gives must have that.
    fn within<T>(
        &mut self,
        region: Option<&Region>,
        work: impl FnOnce(&mut Self) -> Result<T>,
        screen_of: impl Fn(&T) -> &Screen,
    ) -> Result<T> {
        let Some(region) = region else {
            return work(self);
        };
        let hints = self.readiness.hints();
        self.program.masks.push(Mask::Outside(region.clone()));
        let done = work(self);
        self.program.masks.pop();
        // What is learned of one region does not hold for the screen.
        self.readiness.restore(hints);
        let screen = done.as_ref().map_or(self.program.screen(), screen_of);
        match region.resolve(screen) {
            Err(missing) if self.program.exit().is_none() || done.is_ok() => {
                let message =
                    format!("cannot settle within {region}: it is not one place on the screen");
                Err(ErrorKind::Refused
                    .error(message)
                    .note(no_region(region, missing, screen)))
            }
            _ => done,
        }
    }

    /// Lets the program finish before its terminal closes, and fails if it has crashed or hung.
    pub fn end(&mut self, deadline: Deadline) -> Result<()> {
        self.input.refuse_hang(&mut self.program, deadline)?;
        self.finish_and_refuse_crash(Patience::END, deadline)
    }

    fn finish_and_refuse_crash(&mut self, patience: Patience, deadline: Deadline) -> Result<()> {
        let program = &mut self.program;
        if program.exit().is_none() {
            (self.readiness).finish(program, &patience, deadline, |_| true)?;
        }
        program.drain();
        program.check().and_then(|()| program.refuse_crash())
    }

    fn add_never(&mut self, condition: Condition) -> Result<()> {
        self.program.flush_pane();
        self.program.observers.never.add(condition);
        self.program.show_again();
        self.program.check()
    }
}

pub(crate) fn check_mask(mask: &Mask) -> Result<()> {
    match mask {
        Mask::Matches(pattern) if !pattern.is_locatable() => pattern.validate().and_then(|()| {
            let message = format!("cannot mask {pattern}: a mask is text or a regex");
            Err(Error::new(message))
        }),
        Mask::Matches(pattern) => pattern.validate(),
        _ => Ok(()),
    }
}
