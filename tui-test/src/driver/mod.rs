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
mod submit;
#[cfg(test)]
mod tests;
mod transport;
mod variant;
mod view;
mod wait;

#[cfg(feature = "workflow")]
pub(crate) use crashes::Crash;
pub use executor::Executor;
pub(crate) use observer::{Event, Needs, Observer};
#[cfg(feature = "workflow")]
pub(crate) use observer::{Frame, Stream};
pub(crate) use program::{Next, Program};
pub(crate) use readiness::Patience;
pub(crate) use transport::Handles;
pub(crate) use variant::{RunVariant, RunVariants};
pub(crate) use view::View;

use crate::condition::{Condition, Mask};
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
    fn new(program: Program) -> Self {
        Self {
            program,
            input: Input::default(),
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
        let program = &mut self.program;
        if let Some(kept) = self.waits.kept(program) {
            return program.check().map(|()| (kept.clone(), Finish::Finished));
        }
        let patience = Patience {
            least_quiet: patience.least_quiet.max(self.input.esc_window(&patience)),
            ..patience
        };
        let (began, mut kept) = (program.clock.now(), None);
        let finish = self.readiness.finish(program, &patience, deadline, |it| {
            let holding = self.waits.holding(it);
            let is_lost = |(_, held): &(Screen, Vec<bool>)| {
                held.iter().zip(&holding).any(|(was, is)| was > is)
            };
            let goes_on = !kept.as_ref().is_some_and(is_lost);
            kept = if goes_on {
                Some((it.clone(), holding))
            } else {
                kept.take()
            };
            goes_on
        })?;
        Ok(match (&finish, kept) {
            (Finish::Interrupted, Some((kept, _))) => {
                self.waits.keep(kept.clone(), began, program);
                (kept, Finish::Finished)
            }
            _ => (program.screen().clone(), finish),
        })
    }

    /// The screen once the program has finished with the input so far. It need not stand still.
    fn look(&mut self, deadline: Deadline) -> Result<Screen> {
        // A test that has just seen its input's effect may be about to act on it, before a timer.
        let screen = match self.waits.kept(&self.program) {
            None if !self.waits.awaited.is_empty() && !self.readiness.follows_typing() => {
                self.readiness.await_idle(&mut self.program)?;
                self.program.screen().clone()
            }
            _ => self.finish(Patience::LOOK, deadline)?.0,
        };
        Ok(self.input.commands.mark(&screen))
    }

    /// Fails unless the masked screen comes to stand still.
    fn settle(&mut self, patience: Patience, deadline: Deadline) -> Result<Screen> {
        let (screen, finish) = self.finish(patience, deadline)?;
        let Finish::TimedOut(last_change) = finish else {
            return self.program.refuse_crash().map(|()| screen);
        };
        let mut notes = self.program.stall_notes();
        if let Some((old, new)) = last_change.filter(|_| notes.is_empty()) {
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

    /// As [`settle`](Self::settle), with everything outside `region` masked meanwhile.
    fn settle_within(
        &mut self,
        region: &Region,
        patience: Patience,
        deadline: Deadline,
    ) -> Result<()> {
        let Some((rows, cols)) = region.bounds(self.program.screen()) else {
            let message = format!("cannot settle within {region}: it is not on the screen");
            return Err(ErrorKind::Refused.error(message));
        };
        let outside = [
            Region::rows(..rows.start),
            Region::rows(rows.end..),
            Region::cols(..cols.start),
            Region::cols(cols.end..),
        ];
        // What is learned of one region does not hold for the screen.
        let (own_masks, learned) = (self.program.masks.len(), self.readiness.clone());
        self.program.masks.extend(outside.map(Mask::Region));
        let settled = self.settle(patience, deadline);
        self.program.masks.truncate(own_masks);
        self.readiness = learned;
        settled.map(drop)
    }

    /// Lets the program finish before its terminal closes, and fails if it has crashed or hung.
    pub fn end(&mut self, deadline: Deadline) -> Result<()> {
        self.input.refuse_hang(&mut self.program, deadline)?;
        self.finish_and_refuse_crash(deadline)
    }

    fn finish_and_refuse_crash(&mut self, deadline: Deadline) -> Result<()> {
        let program = &mut self.program;
        if program.exit().is_none() {
            (self.readiness).finish(program, &Patience::END, deadline, |_| true)?;
        }
        program.drain();
        program.check().and_then(|()| program.refuse_crash())
    }

    fn add_never(&mut self, condition: Condition) -> Result<()> {
        self.program.observers.never.add(condition);
        self.program.show_again();
        self.program.check()
    }
}

fn check_mask(mask: &Mask) -> Result<()> {
    match mask {
        Mask::Matches(pattern) if !pattern.is_locatable() => pattern.validate().and_then(|()| {
            let message = format!("cannot mask {pattern}: a mask is text or a regex");
            Err(Error::new(message))
        }),
        Mask::Matches(pattern) => pattern.validate(),
        _ => Ok(()),
    }
}
