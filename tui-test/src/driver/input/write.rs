//! Writes input one unit at a time, each only after the program has read the one before.

use std::time::{Duration, Instant};

use super::{ESC_WINDOW, Sender, TICK};
use crate::driver::echo::Expected;
use crate::driver::readiness::Cause;
use crate::driver::{Next, Program};
use crate::error::{Error, ErrorKind, Result};
use crate::process::{LINE_LIMIT, LineMode};

/// The echo of a longer write could overflow the kernel's echo buffer.
const ECHOED_WRITE: usize = 1024;

/// tmux takes keys less than 1 ms apart for a paste, and then ignores its key bindings.
const TMUX_KEY_GAP: Duration = Duration::from_micros(1200);

impl Sender<'_> {
    /// Waits until the program is idle, and the next key is clear of the last.
    pub(super) fn await_turn(&mut self) -> Result<()> {
        let unanswered = |(_, bytes): &(Instant, u64)| *bytes == self.program.bytes_read();
        if let Some((at, bytes_read)) = self.input.lone_esc.filter(unanswered) {
            self.await_idle()?;
            self.await_output(at, bytes_read)?;
        }
        self.await_idle()?;
        let program = &mut *self.program;
        if self.input.last.is_some()
            && program.activity().threads > 1
            && program.tty().is_some_and(|tty| tty.may_reach_tmux())
        {
            program.pass_time(TMUX_KEY_GAP, |_| false)?;
        }
        Ok(())
    }

    pub fn await_idle(&mut self) -> Result<()> {
        self.readiness.await_idle(self.program).map(drop)
    }

    /// False if there is none within the [`ESC_WINDOW`] that began at the program's time `from`.
    fn await_output(&mut self, from: Instant, bytes_read: u64) -> Result<bool> {
        let clock = &self.program.clock;
        let left = (clock.program_limit(ESC_WINDOW)).saturating_sub(clock.program_time() - from);
        (self.program).pass_time(left, |it| {
            it.bytes_read() > bytes_read || it.exit().is_some()
        })
    }

    /// Waits until `is_sent`, which fails if the program exits first.
    fn await_sent(
        &mut self,
        mut is_sent: impl FnMut(&mut Program) -> Result<bool>,
    ) -> Result<bool> {
        let (deadline, doing) = (self.deadline(), &self.doing);
        let sent = self.program.wait(deadline, |it| match it.exit() {
            Some(_) => Err(it.ended(format!(", while {doing}"))),
            None => Next::done_or(is_sent(it)?.then_some(()), Next::Tick(TICK)),
        })?;
        Ok(sent.is_some())
    }

    fn await_read(&mut self) -> Result<()> {
        match self.await_sent(|it| Ok(!it.has_unread_input() && !it.is_ending()))? {
            true => Ok(()),
            false => Err(self
                .not_reading()
                .note("a key is not sent until the one before has been read")),
        }
    }

    fn not_reading(&self) -> Error {
        let (spent, name) = (self.program.clock.spent(self.timeout), self.program.name());
        ErrorKind::Timeout.error(format!(
            "waited {spent} for {name} to read its input, while {}",
            self.doing
        ))
    }

    /// Holds back `bytes` that could continue a lone Esc, as `O` and `A` would make it the Up key,
    /// until the program has stopped waiting for more.
    fn outlast_esc(&mut self, bytes: &[u8]) -> Result<()> {
        if self.input.lone_esc.is_some() && bytes.first().is_some_and(|it| b"O[]PN_^X".contains(it))
        {
            // Each reaction starts the window again, but an animation must not do so for ever.
            for _ in 0..8 {
                self.await_idle()?;
                let now = self.program.clock.program_time();
                if !self.await_output(now, self.program.bytes_read())? {
                    break;
                }
            }
            self.await_idle()?;
        }
        Ok(())
    }

    /// Writes one unit of input, which the program gets in a read of its own.
    pub(super) fn write(&mut self, bytes: &[u8], cause: Cause) -> Result<()> {
        if let Some(at) = self.input.written_at.filter(|_| !self.gap.is_zero()) {
            let left = (self.gap).saturating_sub(self.program.clock.program_time() - at);
            self.program.pass_time(left, |it| it.exit().is_some())?;
        }
        self.outlast_esc(bytes)?;
        // A program that is asleep and not reading must still get its Ctrl-C.
        let must_wait = self.program.has_unread_input() || self.program.is_ending();
        if must_wait
            && !matches!(bytes, [byte] if self.program.transport.mode()?.acts_at_once(*byte))
        {
            self.await_read()?;
        }
        (self.program.chaos.iter_mut()).try_for_each(|chaos| chaos.throw(bytes))?;
        let (mode, bytes_read) = (self.program.transport.mode()?, self.program.bytes_read());
        self.check_line_length(bytes, &mode)?;
        (self.readiness).note_input(self.program, cause, self.input.line_length > 0);
        if let Some(action) = &mut self.input.last {
            action.is_unheard &= action.writes == 0;
            action.writes += 1;
        }
        match mode.echoes() {
            true => self.write_echoed(bytes, &mode)?,
            false => self.write_all(bytes)?,
        }
        self.input.written_at = Some(self.program.clock.program_time());
        self.program.chaos.iter().for_each(|chaos| chaos.lag());
        let is_lone_esc = bytes == b"\x1b" && !mode.is_cooked();
        self.input.lone_esc = is_lone_esc.then(|| (self.program.clock.program_time(), bytes_read));
        self.await_tmux()
    }

    /// A key has reached the pane only once tmux has passed it on.
    fn await_tmux(&mut self) -> Result<()> {
        if self.program.is_in_tmux() {
            self.await_idle()?;
            self.program.expect_unread();
        }
        Ok(())
    }

    fn write_echoed(&mut self, bytes: &[u8], mode: &LineMode) -> Result<()> {
        let lines = bytes.split_inclusive(|&byte| mode.ends_line(byte));
        for (index, piece) in lines.flat_map(|line| line.chunks(ECHOED_WRITE)).enumerate() {
            if index > 0 {
                self.await_read()?;
            }
            self.program.expect_echo(Expected::of(piece, mode));
            self.write_all(piece)?;
            self.program.has_unread_input();
            self.await_tmux()?;
            self.program.take_echo();
        }
        Ok(())
    }

    fn write_all(&mut self, bytes: &[u8]) -> Result<()> {
        self.program.observers.trace.input(bytes);
        let mut sent = 0;
        let is_whole = self.await_sent(|it| {
            sent += it.write(&bytes[sent..])?;
            Ok(sent == bytes.len())
        })?;
        match is_whole {
            true => Ok(()),
            false => Err(self
                .not_reading()
                .note(format!("its terminal took {sent} of {} bytes", bytes.len()))),
        }
    }

    fn check_line_length(&mut self, bytes: &[u8], mode: &LineMode) -> Result<()> {
        let mut length = self.input.line_length;
        for &byte in bytes {
            length = match byte {
                _ if !mode.is_cooked() || mode.ends_line(byte) => 0,
                0x7f => length.saturating_sub(1),
                _ => length + 1,
            };
            if length > LINE_LIMIT {
                let message = format!(
                    "the line is longer than the line limit of {LINE_LIMIT} bytes, while {}",
                    self.doing
                );
                return Err(ErrorKind::Refused.error(message).note(
                    "the terminal is in cooked mode, where the kernel silently drops the rest",
                ));
            }
        }
        self.input.line_length = length;
        Ok(())
    }
}
