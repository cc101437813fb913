//! The person's own terminal.

mod decode;

use std::io::{self, Write};
use std::os::fd::{AsFd, BorrowedFd};
use std::time::Duration;

use rustix::io::Errno;
use rustix::termios::{self, OptionalActions, Termios};

use tui_test::__private::engine::wire::{Answer, Refusal};
use tui_test::__private::engine::{Step, wait_readable};

use crate::error::{Context, Failed};
use decode::Decoder;

/// How often a signal, a new size and the program's exit are looked for.
const TICK: Duration = Duration::from_millis(50);

/// A reader that has gone, as `head` does, is no error.
pub(crate) fn print(text: &str) -> crate::error::Result<()> {
    match io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => Err(error).failed_to("print"),
        _ => Ok(()),
    }
}

/// The alternate screen, bracketed paste and SGR mouse reports.
const ENTER: &str = "\x1b[?1049h\x1b[?2004h\x1b[?1006h";

/// Undoes that, and whatever a painter sets.
const LEAVE: &str =
    "\x1b[?2026l\x1b[?1003l\x1b[?1002l\x1b[?1000l\x1b[?1006l\x1b[?2004l\x1b[0m\x1b[?1049l\x1b[?25h";

/// In raw mode until it is dropped.
pub(crate) struct Console<'a> {
    saved: Termios,
    decoder: Decoder,
    is_interrupted: &'a dyn Fn() -> bool,
}

impl<'a> Console<'a> {
    pub fn require(purpose: &str) -> Answer<()> {
        match termios::isatty(io::stdin()) && termios::isatty(io::stdout()) {
            true => Ok(()),
            false => Err(Refusal::usage(format!(
                "cannot {purpose}: standard input and output must be a terminal"
            ))),
        }
    }

    pub fn open(is_interrupted: &'a dyn Fn() -> bool) -> Answer<Self> {
        let what = "set up your terminal";
        let saved = termios::tcgetattr(io::stdin()).or_refuse(what)?;
        let mut raw = saved.clone();
        raw.make_raw();
        termios::tcsetattr(io::stdin(), OptionalActions::Now, &raw).or_refuse(what)?;
        let console = Self {
            saved,
            decoder: Decoder::default(),
            is_interrupted,
        };
        console.show(ENTER).map(|()| console)
    }

    /// Columns and rows.
    pub fn size() -> (u16, u16) {
        let size = termios::tcgetwinsize(io::stdout())
            .ok()
            .filter(|it| it.ws_col > 0 && it.ws_row > 0);
        size.map_or((80, 24), |it| {
            (it.ws_col.clamp(2, 1000), it.ws_row.clamp(2, 1000))
        })
    }

    pub fn show(&self, text: &str) -> Answer<()> {
        let mut out = io::stdout().lock();
        let written = out.write_all(text.as_bytes()).and_then(|()| out.flush());
        written.or_refuse("write to your terminal")
    }

    /// Waits a moment for input, or until `other` is readable. Gives the input, a key at a time.
    pub fn read(&mut self, other: BorrowedFd<'_>, limit: Option<Duration>) -> Answer<Vec<Step>> {
        let stdin = io::stdin();
        let ready = wait_readable(&[stdin.as_fd(), other], Some(limit.unwrap_or(TICK)));
        if (self.is_interrupted)() {
            return Err(Refusal::failed("interrupted"));
        }
        let mut buffer = [0; 4096];
        match ready[0].then(|| rustix::io::read(&stdin, &mut buffer)) {
            Some(Ok(count @ 1..)) => Ok(self.decoder.feed(&buffer[..count])),
            None | Some(Err(Errno::INTR | Errno::AGAIN)) => Ok(self.decoder.give_up_if_stale()),
            Some(_) => Err(Refusal::failed("your terminal has closed")),
        }
    }
}

impl Drop for Console<'_> {
    fn drop(&mut self) {
        let _ = self.show(LEAVE);
        // Flushing keeps a late mouse report from the shell.
        let _ = termios::tcsetattr(io::stdin(), OptionalActions::Flush, &self.saved);
    }
}
