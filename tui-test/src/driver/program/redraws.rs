//! Follows a program that clears its screen and draws it again, over and over.

use std::time::{Duration, Instant};

use crate::screen::{Screen, shown};

/// This many frames with no input between them show that the program draws by itself.
const LOOP: u64 = 3;

/// A screen as it was when the program cleared it.
pub(in crate::driver) struct Cleared {
    pub screen: Screen,
    /// When that was by the program's clock, and in the time that it has had.
    pub at: Instant,
    pub time_had: Duration,
}

#[derive(Default)]
pub(in crate::driver) struct Redraws {
    last: Option<Cleared>,
    /// How many screens have been cleared, in all and at the last input.
    pub count: u64,
    at_input: u64,
    /// How many inputs have been written since the program was last idle, and how many before the
    /// last one. Each of those may still have a frame of its own to come.
    since_idle: u64,
    owed: u64,
    pub is_loop: bool,
}

/// Whether `new` only fills blank cells of `old`, as the rest of a frame does.
pub(in crate::driver) fn only_adds(old: &Screen, new: &Screen) -> bool {
    let mut rows = (0..old.rows()).filter(|row| old.row_str(*row) != new.row_str(*row));
    rows.all(|row| {
        (0..old.used_cols(row)).all(|col| {
            let [was, is] = [old, new].map(|it| it.cell(row, col).map_or(" ", shown));
            was == " " || was == is
        })
    })
}

/// Whether `new` may be `old` with more of the same frame drawn: it gains text, or scrolls.
pub(in crate::driver) fn goes_further(old: &Screen, new: &Screen) -> bool {
    let changed = (0..old.rows()).filter(|row| old.row_str(*row) != new.row_str(*row));
    match changed.count() {
        0 => false,
        rows if rows > usize::from(old.rows() / 2) => true,
        _ => last_row(new) > last_row(old) || only_adds(old, new),
    }
}

fn last_row(screen: &Screen) -> Option<u16> {
    (0..screen.rows()).rfind(|row| !screen.row_str(*row).is_empty())
}

impl Redraws {
    pub fn note_input(&mut self) {
        (self.at_input, self.owed) = (self.count, self.since_idle);
        self.since_idle += 1;
    }

    pub fn note_idle(&mut self) {
        self.since_idle = 0;
    }

    /// The program has finished on the screen in hand, so no earlier one may stand in for that.
    pub fn note_finished(&mut self) {
        self.last = None;
    }

    pub fn note_end(&mut self, frame: Cleared) {
        if last_row(&frame.screen).is_some() {
            self.last = Some(frame);
            self.count += 1;
            self.is_loop |= self.count - self.at_input >= LOOP + self.owed;
        }
    }

    pub fn last(&self) -> Option<&Cleared> {
        self.last.as_ref()
    }

    /// The last whole frame, if `screen` looks like only a part of another.
    pub fn whole_for(&self, screen: &Screen) -> Option<&Cleared> {
        self.is_loop.then(|| self.cleared_for(screen))?
    }

    /// The same, whether or not the program is known to draw by itself.
    pub fn cleared_for(&self, screen: &Screen) -> Option<&Cleared> {
        self.last.as_ref().filter(|Cleared { screen: last, .. }| {
            (last.cols(), last.rows()) == (screen.cols(), screen.rows())
                && (last_row(screen) < last_row(last)
                    || (only_adds(screen, last) && !only_adds(last, screen)))
        })
    }
}
