//! The two places where a program judges keys by the time between them.

use std::time::{Duration, Instant};

use super::{Driver, Wake};
use crate::error::Result;

/// A program that has read a lone Esc may wait this long for the rest of a sequence. vim waits
/// 100 ms, and draws in the meantime. The kernel shows it idle, so only time can tell.
const ESC_WINDOW: Duration = Duration::from_millis(150);

/// tmux takes keys less than 1 ms apart for a paste, and then ignores its key bindings.
const TMUX_KEY_GAP: Duration = Duration::from_micros(1200);

/// The last thing written was the byte `ESC` alone.
#[derive(Clone, Copy)]
pub(super) struct LoneEsc {
    /// The count of output bytes before it.
    bytes_read: u64,
    at: Instant,
}

impl LoneEsc {
    pub fn new(bytes_read: u64) -> Self {
        Self {
            bytes_read,
            at: Instant::now(),
        }
    }
}

impl Driver {
    /// How long the screen must stand still before a lone Esc is known to have had all its effect.
    pub(super) fn esc_window(&self) -> Duration {
        self.lone_esc.map_or(Duration::ZERO, |_| ESC_WINDOW)
    }

    /// After a lone Esc, waits for the program's first reaction, or for the window to pass.
    pub(super) fn await_esc_effect(&mut self) -> Result<()> {
        if let Some(esc) = self
            .lone_esc
            .filter(|esc| esc.bytes_read == self.bytes_read)
        {
            self.rest()?;
            let window = self.sandbox.clock().scaled(ESC_WINDOW);
            self.output_before(esc.at + window, esc.bytes_read)?;
        }
        Ok(())
    }

    /// Holds back `bytes` that could continue a lone Esc, as `O` and `A` would make it the Up key,
    /// until the program has stopped waiting for more.
    pub(super) fn outlast_esc(&mut self, bytes: &[u8]) -> Result<()> {
        let continues = matches!(
            bytes.first(),
            Some(b'O' | b'[' | b']' | b'P' | b'N' | b'_' | b'^' | b'X')
        );
        if self.lone_esc.is_some() && continues {
            // Each reaction starts the window again, but an animation must not do so for ever.
            for _ in 0..8 {
                self.rest()?;
                if !self.output_before(self.sandbox.clock().after(ESC_WINDOW), self.bytes_read)? {
                    break;
                }
            }
            self.rest()?;
        }
        Ok(())
    }

    /// [`rest`](Self::rest), and keep the next key clear of the last where tmux may be reading.
    pub(super) fn rest_before_key(&mut self) -> Result<()> {
        self.rest()?;
        if self.last_action.is_some() && self.has_several_threads() && self.sandbox.uses_tmux() {
            self.drive(Instant::now() + TMUX_KEY_GAP, Wake::Output, |_| {
                Ok(None::<()>)
            })?;
        }
        Ok(())
    }

    fn output_before(&mut self, end: Instant, bytes_read: u64) -> Result<bool> {
        let reacted = self.drive(end, Wake::Output, |driver| {
            Ok((driver.bytes_read > bytes_read || driver.exit.is_some()).then_some(()))
        })?;
        Ok(reacted.is_some())
    }
}
