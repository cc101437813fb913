//! A person's input, written to the program at once.
//!
//! The engine holds a key back until the one before has been read, which would freeze a person
//! who types ahead of a busy program.

use std::time::{Duration, Instant};

use rustix::event::{PollFd, PollFlags, Timespec, poll};

use super::secret;
use crate::driver::{Executor, Handles};
use crate::emulator::CELL_PIXELS;
use crate::error::{Context, Error, Result};
use crate::input::{HeldButton, encode_paste, parse_keys};
use crate::screen::Screen;
use crate::step::Step;

/// How long a program may refuse more of a long paste.
const PATIENCE: Duration = Duration::from_secs(2);

/// A second way into a terminal.
pub struct Keyboard {
    handles: Handles,
    held: HeldButton,
}

impl Keyboard {
    pub(super) fn new(handles: Handles) -> Self {
        let held = HeldButton::default();
        Self { handles, held }
    }

    /// For the executor's terminal.
    pub fn of(executor: &Executor) -> Result<Self> {
        let tty = executor.driver.program.tty();
        let tty = tty.ok_or_else(|| Error::new("a program on pipes takes no keys"))?;
        tty.handles().map(Self::new)
    }

    /// Whether what is typed on `screen` is a secret.
    pub fn is_at_password_prompt(&self, screen: &Screen) -> bool {
        secret::is_asked_for(screen, self.handles.line.mode().ok().as_ref())
    }

    /// Encodes `step` for the modes of `screen`. An error means that the program has no use for it.
    pub fn send(&mut self, step: &Step, screen: &Screen) -> Result<()> {
        let (modes, size) = (screen.modes(), (screen.cols(), screen.rows()));
        let writes = match step {
            Step::Keys(keys) => parse_keys(keys)
                .iter()
                .map(|key| key.encode(modes))
                .collect::<Result<_>>()?,
            Step::Paste(text) => vec![encode_paste(text, modes)?],
            Step::Bytes(bytes) => vec![bytes.clone()],
            Step::Mouse(it) => it.encode(modes, size, CELL_PIXELS, &mut self.held)?,
            _ => return Err(Error::new("that is not a person's input")),
        };
        writes.iter().try_for_each(|bytes| self.write(bytes))
    }

    fn write(&self, mut bytes: &[u8]) -> Result<()> {
        let mut end = Instant::now() + PATIENCE;
        while !bytes.is_empty() {
            match rustix::io::write(&self.handles.master, bytes) {
                Ok(count) => (bytes, end) = (&bytes[count..], Instant::now() + PATIENCE),
                Err(rustix::io::Errno::AGAIN | rustix::io::Errno::INTR) if Instant::now() < end => {
                    let left =
                        Timespec::try_from(end.saturating_duration_since(Instant::now())).ok();
                    let _ = poll(
                        &mut [PollFd::new(&self.handles.master, PollFlags::OUT)],
                        left.as_ref(),
                    );
                }
                Err(cause) => return Err(cause).failed_to(|| "write to the program"),
            }
        }
        // Asking makes the kernel hand the bytes over now, so that the program no longer looks idle.
        self.handles.line.unread();
        Ok(())
    }
}
