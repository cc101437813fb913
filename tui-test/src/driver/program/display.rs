//! Feeds output to the emulator one frame at a time, and shows the observers each screen.

use std::sync::Arc;
use std::time::Instant;

use super::Program;
use super::redraws::{Cleared, Redraws};
use crate::driver::chaos::Chaos;
use crate::driver::echo;
use crate::driver::observer::{Event, Frame, Lookahead, Stream};
use crate::emulator::Emulator;
use crate::error::{Error, ErrorKind, Result};
use crate::screen::{Highlight, Screen, Theme};

/// The emulator, and what is known of its screen.
pub(super) struct Display {
    pub emulator: Emulator,
    /// The last complete frame.
    pub screen: Screen,
    pub frame: Frame,
    /// When the screen last changed.
    pub drawn_at: Instant,
    /// How many bytes have reached the screen. Those of an open synchronized frame have not.
    pub drawn: u64,
    /// Present while an observer needs it, or the output clears the screen.
    lookahead: Option<Lookahead>,
    pub redraws: Redraws,
    highlight: Option<Arc<Highlight>>,
}

impl Display {
    pub fn new(mut emulator: Emulator, now: Instant) -> Self {
        Self {
            screen: emulator.screen(),
            emulator,
            frame: Frame::Whole,
            drawn_at: now,
            drawn: 0,
            lookahead: None,
            redraws: Redraws::default(),
            highlight: None,
        }
    }
}

pub(super) fn emulator_failed(fault: &str) -> Error {
    let error = ErrorKind::System.error(format!("the terminal emulator failed: {fault}"));
    error.note("this is a bug in tui-test")
}

impl Program {
    pub(super) fn feed(&mut self) {
        let (needs, display) = (self.observers.needs(), &mut self.display);
        display
            .emulator
            .collect_printed(needs.printed && self.pane.is_none());
        if needs.frames || self.inbox.may_clear {
            display.lookahead.get_or_insert_default();
        } else {
            display.lookahead = None;
        }
        let allowance = self.chaos.as_mut().map_or(usize::MAX, Chaos::allowance);
        let unfed = self.inbox.unfed(allowance);
        display.frame = Frame::Partial;
        let count = match (self.outbox.echo.split(unfed), &mut display.lookahead) {
            (echo::Next::Echo(count), _) => {
                display.emulator.feed_echo(&unfed[..count]);
                count
            }
            (echo::Next::Output(count), None) => display.emulator.feed_frame(&unfed[..count]),
            (echo::Next::Output(count), Some(lookahead)) => {
                let size = (display.screen.cols(), display.screen.rows());
                let count = lookahead.portion(&unfed[..count], size, needs.scrolling);
                let count = display.emulator.feed_frame(&unfed[..count]);
                display.frame = lookahead.follow(count);
                count
            }
        };
        if unfed[..count].ends_with(b"\x1b[?2026l") {
            display.frame = Frame::Whole;
        }
        self.inbox.consume(count);
        self.chaos.iter_mut().for_each(|it| it.note_fed(count));
        let replies = display.emulator.take_replies();
        if self.transport.is_pipe() {
            display.emulator.end_frame();
        } else if !replies.is_empty() {
            self.outbox.replies.add(replies);
            self.samples.doubt();
        }
        self.take_frame();
        // A flood never lets us reach the wait for output, where replies are otherwise sent.
        if self.outbox.replies.are_waiting() && self.inbox.is_empty() {
            self.samples.last = self.transport.activity();
            let sent = self.reply(false);
            self.break_on(sent.map(drop));
        }
    }

    pub(super) fn take_frame(&mut self) {
        let display = &mut self.display;
        display.screen = (display.emulator.screen()).with_highlight(display.highlight.clone());
        display.drawn_at = self.clock.now();
        if display.emulator.in_frame() {
            display.frame = Frame::Partial;
        } else {
            match self.pane {
                // The pane's own output has all of that, and more.
                Some(_) => display.emulator.take_scrolled_off(&mut String::new()),
                None => self.scrolled.take_from(&mut display.emulator),
            }
            if display.frame == Frame::Fleeting {
                (display.redraws).note_end(Cleared {
                    screen: display.screen.clone(),
                    at: self.clock.program_time(),
                    time_had: self.samples.time_had,
                });
            }
            display.drawn = self.inbox.consumed();
        }
        if let Some(fault) = display.emulator.fault() {
            self.broken.get_or_insert_with(|| emulator_failed(fault));
        }
        for notice in self.display.emulator.take_notices() {
            self.tell(&Event::Notice(&notice));
        }
        self.show_again();
        let printed = self.display.emulator.take_printed();
        let transcript = self.display.lookahead.as_mut().map(|it| &mut it.transcript);
        let [written, labels] = transcript.map_or_else(Default::default, |it| {
            [&mut it.text, &mut it.labels].map(std::mem::take)
        });
        for (stream, text) in [
            (Stream::Printed, printed),
            (Stream::Written, written),
            (Stream::Labels, labels),
        ] {
            if !text.is_empty() {
                self.tell(&Event::Text(stream, &text));
            }
        }
    }

    /// Shows the observers the screen as it is.
    pub(in crate::driver) fn show_again(&mut self) {
        let Display { screen, frame, .. } = &self.display;
        let told = self.observers.tell(&Event::Screen(screen, *frame));
        self.break_on(told);
    }

    /// No output is waiting, and the program is idle or has let the screen stand.
    pub(super) fn call_whole(&mut self) {
        let was = std::mem::replace(&mut self.display.frame, Frame::Whole);
        if was != Frame::Whole && self.observers.needs().frames {
            self.show_again();
        }
    }

    pub(in crate::driver) fn resize(&mut self, size: (u16, u16)) -> Result<()> {
        self.observers.trace.resize(size);
        self.display.redraws.note_input();
        self.display.emulator.resize(size.0, size.1);
        self.resize_pane(size);
        self.take_frame();
        self.transport.tty().map_or(Ok(()), |tty| tty.resize(size))
    }

    /// Gives the report to send, if the program has asked for one.
    pub(in crate::driver) fn set_theme(&mut self, theme: Theme) -> Option<Vec<u8>> {
        let report = self.display.emulator.set_theme(theme);
        self.take_frame();
        report
    }

    /// From now on each screen knows a selection by these marks.
    pub(in crate::driver) fn set_highlight(&mut self, highlight: Arc<Highlight>) {
        let display = &mut self.display;
        display.highlight = Some(highlight);
        display.screen = display
            .screen
            .clone()
            .with_highlight(display.highlight.clone());
    }
}
