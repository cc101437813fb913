//! The ways in which a program's run ends.

use std::ffi::OsString;
use std::time::Duration;

use super::Executor;
use crate::driver::wait::FACT_TICK;
use crate::driver::{Driver, Next, Patience, Tty};
use crate::error::{ErrorKind, Result};
use crate::input::Signal;
use crate::sandbox::{Deadline, Launch, Quit};
use crate::step::Step;
use crate::system::has_ended;

/// How long a program has to act on SIGHUP before it is killed.
const HANGUP_GRACE: Duration = Duration::from_secs(2);

/// The same for the fixture's way to quit.
const QUIT_GRACE: Duration = Duration::from_secs(3);

impl Executor {
    /// Lets the program finish before its terminal closes, and fails if it has crashed or hung.
    pub fn end(&mut self) -> Result<()> {
        self.sandbox.clock().check()?;
        self.driver.end(self.deadline(None))?;
        self.refuse_unknown_regions()?;
        // A program that could not find its script meets every `never`.
        let only_forbids = !self.is_checked && !self.launch.never.is_empty();
        match self.failure_status().filter(|_| only_forbids) {
            Some(failure) => Err(ErrorKind::Crashed.error(failure)),
            None => Ok(()),
        }
    }

    /// What to say of an exit status other than 0, if the test has not checked it.
    pub(crate) fn failure_status(&self) -> Option<String> {
        let status = self.exit()?.code().filter(|it| *it != 0)?;
        Some(format!(
            "the program exited with status {status}, which no step checks: add `exit` (`wait_exit()` in Rust)"
        ))
    }

    /// Ends the program in the way that the fixture gives, if any. Gives a warning if it stays.
    pub(crate) fn quit(&mut self) -> Result<Option<String>> {
        let step = match self.launch.quit.clone().filter(|_| self.exit().is_none()) {
            Some(Quit::Keys(keys)) => Step::Keys(keys),
            Some(Quit::Signal(signal)) => Step::Signal(signal),
            None => return Ok(None),
        };
        // This run is over, and with it what it has forbidden.
        self.driver.program.observers.never = Default::default();
        let (doing, deadline) = (
            step.describe().1.unwrap_or_default(),
            self.deadline(Some(QUIT_GRACE)),
        );
        // It may well quit before the last of the keys.
        let _ = self.play(&step, format!("{doing}, to quit"), deadline);
        let waited = self.driver.waiter(deadline).end_of_program();
        self.driver.program.refuse_crash()?;
        match waited {
            Err(error) if ErrorKind::of(&error) == ErrorKind::Timeout => {
                Ok(Some(format!("{error}\nit is killed instead")))
            }
            other => other.map(|_| None),
        }
    }

    pub(super) fn relaunch(&mut self, command: Vec<OsString>, deadline: Deadline) -> Result<()> {
        // A program that has hung is one good reason to start it again.
        let patience = Patience {
            on_clock: Patience::LOOK.on_clock,
            ..Patience::END
        };
        self.driver.finish_and_refuse_crash(patience, deadline)?;
        // One that stays is hung up on, as without a way to quit.
        self.quit()?;
        self.stop()?;
        let launch = Launch {
            command,
            ..self.launch.clone()
        };
        let mut next = Self::start(self.sandbox.clone(), launch, self.variant)?;
        next.is_checked = self.is_checked;
        self.trace().leave_step();
        self.trace().end_step();
        let Driver {
            program: mut old,
            waits,
            ..
        } = std::mem::replace(self, next).driver;
        self.driver.waits.unseen_places = waits.unseen_places;
        self.driver
            .program
            .set_observer(old.observers.front_end.take())
    }

    /// Ends the program as closing its window would, and waits until it has gone.
    pub(crate) fn stop(&mut self) -> Result<()> {
        let program = &mut self.driver.program;
        let job = program.tty().and_then(Tty::foreground_job);
        for (signal, limit) in [
            (Signal::Hangup, HANGUP_GRACE),
            (Signal::Kill, self.launch.timeout),
        ] {
            if program.exit().is_none() {
                program.observers.crashes.note_exit_awaited();
                program.transport.signal(signal);
                // A stopped program would not act on the hangup.
                program.transport.signal(Signal::Continue);
                program.wait(program.clock.deadline_in(limit), |it| {
                    Next::done_or(it.exit(), Next::Output)
                })?;
            }
        }
        // Behind a wrapper script the real program is hung up on only now, and may hold a lock.
        if let Some(job) = job {
            program.wait(program.clock.deadline_in(HANGUP_GRACE), |_| {
                Next::done_or(has_ended(job).then_some(()), Next::Tick(FACT_TICK / 2))
            })?;
        }
        program.tty().into_iter().for_each(Tty::close_pane);
        let (deadline, what) = (
            program.clock.deadline_in(self.launch.timeout),
            format!("{} to end", program.name()),
        );
        program
            .exit()
            .map(drop)
            .ok_or_else(|| program.timed_out(deadline, what))
    }
}
