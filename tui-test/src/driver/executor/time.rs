//! The steps that move a virtual clock.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::Executor;
use crate::driver::readiness::Cause;
use crate::error::{Error, Result};
use crate::process::{Request, VirtualClock};
use crate::sandbox::Deadline;
use crate::{date, duration};

/// How often time moves for a person.
const PACE: Duration = Duration::from_millis(10);

impl Executor {
    fn virtual_clock(&self, doing: &str) -> Result<Arc<VirtualClock>> {
        self.sandbox.clock().virtual_clock.clone().ok_or_else(|| {
            Error::new(format!("cannot {doing}: the program runs on the real clock"))
                .note("give it a virtual one: `Fixture::clock`, `clock` on the attribute or in YAML, or `--clock`")
        })
    }

    /// The program's time since 1970, on a virtual clock.
    pub fn now(&self) -> Result<Duration> {
        self.virtual_clock("tell the time").map(|it| it.date())
    }

    /// For a person at the keyboard: lets as much pass on a virtual clock as has on the real one
    /// since `since`, which it moves on. Says how soon to call it again.
    pub fn keep_pace(&mut self, since: &mut Instant) -> Result<Option<Duration>> {
        let program = &mut self.driver.program;
        let Some(clock) = program.clock.virtual_clock.clone() else {
            return Ok(None);
        };
        let (from, began) = (clock.now(), Instant::now());
        // The person's next key must not wait for a program that is busy.
        program.pass_time(since.elapsed(), |_| began.elapsed() > PACE)?;
        *since += clock.now() - from;
        Ok(Some(PACE))
    }

    /// Fires each timer at its own moment, or else all of them at the end of a jump.
    pub(super) fn advance(
        &mut self,
        time: Duration,
        is_jump: bool,
        doing: String,
        deadline: Deadline,
    ) -> Result<()> {
        let clock = self.virtual_clock("move the time")?;
        if time >= date::END - clock.date() {
            let time = duration::format(time);
            return Err(Error::new(format!(
                "cannot move the time by {time}: the clock ends with the year 2199"
            )));
        }
        let driver = &mut self.driver;
        driver.sender(doing, deadline).begin(false)?;
        let program = &mut driver.program;
        program.observers.trace.moving_clock();
        // There is no key for the program to answer.
        driver.readiness.note_input(program, Cause::Other, true);
        let end = clock.after(time);
        let mut pass_to = |end| {
            let reached = program.skip_to(end, deadline.timeout)?.then_some(());
            let deadline = Deadline {
                due: end,
                ..deadline
            };
            reached.ok_or_else(|| program.timed_out(deadline, "the program to be idle"))
        };
        if is_jump {
            pass_to(clock.now())?;
            clock.ask(Request::Jump(clock.since_start(end)))?;
        }
        pass_to(end)
    }
}
