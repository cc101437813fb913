//! Tells a whole frame from the middle of a redraw, in which any text may be missing.

use std::time::Duration;

use super::{HORIZON, TICK};
use crate::driver::program::LEAST_SHARE;
use crate::driver::{Next, Program};
use crate::error::Result;
use crate::process::Sleep;
use crate::screen::Screen;

/// The longest sleep, or work, that may be in the middle of a frame. Text that is away for longer blinks.
pub(super) const MID_FRAME: Duration = Duration::from_millis(350);

/// By the clock, how long a frame may take where the program hardly gets a processor.
pub(super) const STARVED_FRAME: Duration = MID_FRAME.saturating_mul(2 * LEAST_SHARE + 1);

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
}
