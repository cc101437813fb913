//! What a program writes to our tmux pane. tmux draws only the outcome, so text that is erased or
//! scrolls by is taken from a copy of the pane's output, through an emulator of its own.

use super::display::emulator_failed;
use super::{Event, Next, Program, TMUX_CATCH_UP};
use crate::driver::echo::{self, Expected};
use crate::driver::observer::Stream;
use crate::emulator::{Emulation, Emulator};
use crate::error::Error;
use crate::screen::Screen;

/// tmux would store a flood without limit for a slower reader, and its screen would run ahead of
/// the text. So after this much in one go, the program's writes wait until we have caught up.
const FLOOD: usize = 32 << 10;

/// The most that is read in one go, even from a program that lifts that hold.
const MAX_READ: usize = 16 << 20;

pub(super) struct PaneText {
    emulator: Emulator,
    pub echo: Expected,
    /// The last byte was `ESC`.
    is_escaped: bool,
    is_fresh: bool,
    /// An observer has failed, and the screen is being brought up to date for the report.
    is_failing: bool,
}

impl PaneText {
    pub fn like(screen: &Screen) -> Self {
        let mut emulator = Emulator::new(screen.cols(), screen.rows());
        // Like tmux, it wraps the text anew at a resize.
        emulator.set_emulation(Emulation::Modern);
        Self {
            emulator,
            echo: Expected::default(),
            is_escaped: false,
            is_fresh: false,
            is_failing: false,
        }
    }

    /// Whether there has been output since the last call.
    pub fn take_freshness(&mut self) -> bool {
        std::mem::take(&mut self.is_fresh)
    }

    fn feed(&mut self, bytes: &mut [u8]) {
        // To tmux `ESC k` begins a window's name. `ESC ^` begins a string that we ignore.
        for byte in bytes.iter_mut() {
            if std::mem::replace(&mut self.is_escaped, *byte == 0x1b) && *byte == b'k' {
                *byte = b'^';
            }
        }
        let mut rest = &*bytes;
        while !rest.is_empty() {
            let next = self.echo.split(rest);
            let (echo::Next::Echo(count) | echo::Next::Output(count)) = next;
            match next {
                echo::Next::Echo(_) => self.emulator.feed_echo(&rest[..count]),
                echo::Next::Output(_) => self.emulator.feed(&rest[..count]),
            }
            rest = &rest[count..];
        }
        self.emulator.end_frame();
        // tmux answers the queries.
        self.emulator.take_replies();
        self.emulator.take_notices();
        self.is_fresh = true;
    }
}

impl Program {
    /// Takes in all of the pane's output that is there. False if there is none.
    pub(super) fn read_pane(&mut self) -> bool {
        let Some(pane) = &mut self.pane else {
            return false;
        };
        let (mut buffer, mut total, mut told) = ([0; FLOOD], 0, Ok(()));
        pane.emulator
            .collect_printed(self.observers.needs().printed);
        let mut read = self.transport.read_pane(&mut buffer);
        while let Some(count @ 1..) = read {
            if (total..total + count).contains(&FLOOD) {
                (self.transport.tty().iter()).for_each(|it| it.hold_output(true));
            }
            total += count;
            pane.feed(&mut buffer[..count]);
            self.scrolled.take_from(&mut pane.emulator);
            let printed = pane.emulator.take_printed();
            if !printed.is_empty() {
                told = told.and(self.observers.tell(&Event::Text(Stream::Printed, &printed)));
            }
            if total > MAX_READ {
                break;
            }
            read = self.transport.read_pane(&mut buffer);
        }
        if total > FLOOD {
            (self.transport.tty().iter()).for_each(|it| it.hold_output(false));
        }
        if let Some(fault) = pane.emulator.fault() {
            self.broken.get_or_insert_with(|| emulator_failed(fault));
        }
        let is_failing = pane.is_failing;
        if read.is_none() {
            self.pane = None;
        }
        if let Some(error) = told.err().filter(|_| !is_failing) {
            self.break_once_drawn(error);
        }
        total > 0
    }

    /// tmux may have yet to draw the text that `error` is about. If it does, the screen says more.
    fn break_once_drawn(&mut self, error: Error) {
        self.pane.iter_mut().for_each(|it| it.is_failing = true);
        let _ = self.wait_until(self.clock.after(TMUX_CATCH_UP[1]), |it| {
            Next::done_or(
                it.is_idle().then_some(()),
                Next::Tick(TMUX_CATCH_UP[0] / 10),
            )
        });
        self.pane.iter_mut().for_each(|it| it.is_failing = false);
        self.break_on(Err(error));
    }

    /// Gives the observers all the text that tmux has drawn, which may otherwise come a little later.
    pub(in crate::driver) fn flush_pane(&mut self) {
        if let Some(tty) = self.tty().filter(|_| self.pane.is_some()) {
            tty.flush_tap();
            self.read_pane();
        }
    }

    pub(super) fn resize_pane(&mut self, (cols, rows): (u16, u16)) {
        if let Some(pane) = &mut self.pane {
            pane.emulator.resize(cols, rows);
            // What that pushes off the screen or brings back to it is not the program's answer.
            pane.emulator.take_scrolled_off(&mut String::new());
            self.scrolled.restart(&pane.emulator.screen());
        }
    }

    /// Input is about to be sent to a program that shows `screen`.
    pub(in crate::driver) fn restart_scrolled(&mut self, screen: &Screen) {
        let own = self.pane.as_mut().map(|it| it.emulator.screen());
        self.scrolled.restart(own.as_ref().unwrap_or(screen));
    }
}
