//! Bytes in; screens, modes and replies out.
//!
//! The [`scanner`] cuts the stream into runs of text and whole sequences. The [`machine`] owns what
//! vt100 lacks or gets wrong (the cursor's rules, modes, styles, queries) and turns each sequence
//! into edits of a [`grid`]. vt100 holds and edits the cells, behind [`store`].

mod charset;
mod cluster;
mod color;
mod control;
mod emulation;
#[cfg_attr(not(feature = "graphics"), path = "graphics/off.rs")]
pub(crate) mod graphics;
mod grid;
mod keyboard;
mod machine;
mod modes;
mod movement;
mod outbox;
mod palette;
mod pen;
mod pending_row;
mod printed_text;
mod queries;
mod rectangles;
mod restored;
mod scanner;
mod scrolling;
mod sgr;
mod store;
mod strings;
#[cfg(test)]
mod tests;
mod transcript;

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::Arc;

pub(crate) use crate::screen::CELL_PIXELS;
use crate::screen::{Modes, Screen, Status};
pub use emulation::Emulation;
pub(crate) use emulation::Protocols;
pub(crate) use keyboard::Keyboard;
use machine::Machine;
#[cfg(feature = "render")]
pub(crate) use palette::default_color;
use printed_text::PrintedText;
use scanner::{Scanner, Token};
pub(crate) use transcript::{Cut, Transcript};

pub(crate) struct Emulator {
    scanner: Scanner,
    machine: Machine,
    fault: Option<String>,
    #[cfg(test)]
    transcript: Option<tests::live::Transcript>,
}

impl Emulator {
    pub(crate) fn new(cols: u16, rows: u16) -> Emulator {
        Emulator {
            scanner: Scanner::default(),
            machine: Machine::new(cols.max(2), rows.max(2)),
            fault: None,
            #[cfg(test)]
            transcript: tests::live::NEXT_TRANSCRIPT.take(),
        }
    }

    /// Takes the program's output, cut anywhere.
    pub(crate) fn feed(&mut self, bytes: &[u8]) {
        self.scan(bytes, false);
    }

    /// Takes the line discipline's echo of our own typing, and marks the cells it draws.
    pub(crate) fn feed_echo(&mut self, bytes: &[u8]) {
        self.machine.pen.echo = true;
        self.feed(bytes);
        self.machine.pen.echo = false;
    }

    /// Like [`feed`](Emulator::feed), but stops after a synchronized frame or an image. Returns
    /// the number of bytes used.
    pub(crate) fn feed_frame(&mut self, bytes: &[u8]) -> usize {
        self.scan(bytes, true)
    }

    pub(crate) fn resize(&mut self, cols: u16, rows: u16) {
        self.guarded(|_, machine| machine.resize(cols.max(2), rows.max(2)));
    }

    /// The modes as they are now, also inside an open frame.
    pub(crate) fn modes(&self) -> Modes {
        Modes {
            is_kitty: self.machine.is_kitty(),
            ..self.machine.modes
        }
    }

    /// The answers to the program's queries, in order. Each should go out in one write.
    pub(crate) fn take_replies(&mut self) -> Vec<Vec<u8>> {
        self.machine.outbox.take_replies()
    }

    /// The last complete frame: while a synchronized frame is open, the screen as it was before.
    /// After a [`fault`](Emulator::fault) it is blank.
    pub(crate) fn screen(&mut self) -> Screen {
        if let Some(held) = &self.machine.held {
            return held.clone();
        }
        let screen = self.guarded(|_, machine| machine.snapshot());
        screen.unwrap_or_else(|| {
            let blank = vec![Arc::default(); self.machine.rows.into()];
            Screen::new(self.machine.cols, blank.into(), Status::default())
        })
    }

    pub(crate) fn in_frame(&self) -> bool {
        self.machine.held.is_some()
    }

    /// Ends a frame that the program will not close.
    pub(crate) fn end_frame(&mut self) {
        self.machine.held = None;
    }

    /// The rows that scrolled off the primary screen, oldest first.
    pub(crate) fn scrollback(&mut self) -> Vec<String> {
        self.machine.primary().history()
    }

    /// Moves the text that has scrolled off either screen since the last call onto `text`.
    pub(crate) fn take_scrolled_off(&mut self, text: &mut String) {
        let Machine {
            page, other_page, ..
        } = &mut self.machine;
        for page in other_page.iter_mut().chain([page]) {
            text.push_str(&page.grid.scrolled_off);
            page.grid.scrolled_off.clear();
        }
    }

    /// Starts or stops collecting text for [`take_printed`](Emulator::take_printed).
    pub(crate) fn collect_printed(&mut self, on: bool) {
        if on != self.machine.printed.is_some() {
            self.machine.printed = on.then(Default::default);
        }
    }

    /// The text printed since the last call, without echo and concealed text. A line feed or a
    /// jump of the cursor is white space.
    pub(crate) fn take_printed(&mut self) -> String {
        let printed = self.machine.printed.as_mut();
        printed.map(PrintedText::take).unwrap_or_default()
    }

    /// The distinct sequences that were ignored because we do not implement them.
    pub(crate) fn unknown_sequences(&self) -> Vec<String> {
        self.machine.outbox.unknown().to_vec()
    }

    /// A line for each graphics command that was refused since the last call.
    pub(crate) fn take_notices(&mut self) -> Vec<String> {
        self.machine.take_notices()
    }

    /// Why the emulator stopped, if it panicked. It ignores all output from then on.
    pub(crate) fn fault(&self) -> Option<&str> {
        self.fault.as_deref()
    }

    fn scan(&mut self, bytes: &[u8], one_frame: bool) -> usize {
        let used = self.guarded(|scanner, machine| {
            let mut at = 0;
            while at < bytes.len() {
                let was_open = one_frame && machine.held.is_some();
                match scanner.next(bytes, &mut at) {
                    Token::Nothing => {}
                    Token::Ascii(text) => machine.print_ascii(text),
                    Token::Char(c) => machine.print_char(c),
                    Token::Control(byte) => machine.control(byte),
                    Token::Escape(sequence) => machine.escape(sequence),
                    Token::Csi(sequence) => machine.csi(sequence),
                    Token::String(string) => {
                        machine.last_char = None;
                        machine.string(&string);
                        if machine.took_image() && one_frame {
                            break;
                        }
                    }
                }
                if was_open && machine.held.is_none() {
                    break;
                }
            }
            at
        });
        let used = used.unwrap_or(bytes.len());
        #[cfg(test)]
        if let Some(transcript) = &self.transcript {
            transcript.lock().unwrap().extend(&bytes[..used]);
        }
        used
    }

    fn guarded<T>(&mut self, work: impl FnOnce(&mut Scanner, &mut Machine) -> T) -> Option<T> {
        if self.fault.is_some() {
            return None;
        }
        let work = AssertUnwindSafe(|| work(&mut self.scanner, &mut self.machine));
        catch_unwind(work)
            .map_err(|panic| {
                let message = panic.downcast_ref::<String>().map(String::as_str);
                let message = message.or(panic.downcast_ref::<&str>().copied());
                self.fault = Some(message.unwrap_or("unknown panic").to_owned());
            })
            .ok()
    }
}
