//! What `explore` and `audit` ask of a program, beside steps.

use std::time::Duration;

use super::Executor;
use crate::driver::{Next, Patience};
use crate::error::{ErrorKind, Result};
use crate::process::Activity;

/// How many timeouts a program gets to read its input while it goes on drawing.
const MAX_TIMEOUTS: usize = 10;

/// Writes that are further apart than this belong to two frames.
const FRAME_GAP: Duration = Duration::from_millis(10);

/// What a program has done while it was left alone.
pub(crate) struct Idling {
    /// The share of one processor that it has used.
    pub load: f64,
    pub frames: usize,
}

impl Executor {
    /// Fails if the program has hung. One that is still drawing may be working through a paste.
    pub(crate) fn refuse_hang(&mut self, timeout: Duration) -> Result<()> {
        let refuse = |it: &mut Self, timeout| {
            let deadline = it.deadline(Some(timeout));
            (it.driver.input).refuse_hang(&mut it.driver.program, deadline)
        };
        for _ in 1..MAX_TIMEOUTS {
            let (screen, read) = (self.screen().clone(), self.driver.program.bytes_read());
            let error = match refuse(self, timeout) {
                Err(error) if ErrorKind::of(&error) == ErrorKind::Timeout => error,
                other => return other,
            };
            let is_drawing = !self.screen().same_cells(&screen)
                || (self.driver.program.bytes_read() > read && !self.becomes_idle()?);
            if !is_drawing {
                return refuse(self, Duration::ZERO).map_err(|_| error);
            }
        }
        refuse(self, timeout)
    }

    /// Writes `bytes` although input is unread, as a person would go on typing.
    pub(crate) fn type_ahead(&mut self, bytes: &[u8]) -> Result<()> {
        self.trace().input(bytes);
        let tty = self.driver.program.tty();
        tty.map_or(Ok(0), |it| it.pty().write(bytes)).map(drop)
    }

    /// Unlike the step, this does not excuse a crash.
    pub(crate) fn await_exit(&mut self, timeout: Duration) -> Result<()> {
        let deadline = self.deadline(Some(timeout));
        self.driver.waiter(deadline).end_of_program().map(drop)
    }

    /// False for a program that works on and on.
    pub(crate) fn becomes_idle(&mut self) -> Result<bool> {
        let driver = &mut self.driver;
        driver.readiness.await_idle_afresh(&mut driver.program)
    }

    /// Waits for the frame that a renderer's next tick may bring, and for no longer timer.
    pub(crate) fn glance(&mut self) -> Result<()> {
        let deadline = self.deadline(None);
        self.driver.finish(Patience::GLANCE, deadline).map(drop)
    }

    /// Whether the terminal takes this byte for a signal or for flow control.
    pub(crate) fn terminal_acts_on(&self, byte: u8) -> bool {
        let mode = self.driver.program.transport.mode();
        mode.is_ok_and(|it| it.acts_at_once(byte))
    }

    pub(crate) fn activity(&mut self) -> Activity {
        self.driver.program.transport.activity()
    }

    /// Leaves the program alone for `time`, which is not scaled.
    pub(crate) fn watch_idling(&mut self, time: Duration) -> Result<Idling> {
        let cpu = self.activity().cpu;
        let program = &mut self.driver.program;
        let began = program.clock.now();
        let (mut read, mut read_at, mut frames) = (program.bytes_read(), None, 0);
        program.wait_until(program.clock.after_unscaled(time), |it| {
            if std::mem::replace(&mut read, it.bytes_read()) < it.bytes_read() {
                let now = it.clock.now();
                frames += usize::from(read_at.replace(now).is_none_or(|at| now - at > FRAME_GAP));
            }
            Next::done_or(it.exit(), Next::Output)
        })?;
        let watched = (program.clock.now() - began).max(time);
        let load = (self.activity().cpu.saturating_sub(cpu)).div_duration_f64(watched);
        Ok(Idling { load, frames })
    }
}
