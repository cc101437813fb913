//! The sequences that move the cursor, and those that set where it may go.

use super::machine::{Cursor, Machine, Saved};
use super::scanner::Sequence;

impl Machine {
    pub(super) fn movement(&mut self, sequence: &Sequence) -> Option<()> {
        if sequence.private != 0 || sequence.intermediate != 0 {
            return None;
        }
        let (count, col) = (sequence.count(0), self.cursor.col);
        match sequence.last {
            b'H' | b'f' => self.move_to(count - 1, sequence.count(1) - 1),
            b'A' => self.move_up(count, col),
            b'B' => self.move_down(count, col),
            b'C' => self.move_to_col(col.saturating_add(count).min(self.edge() - 1)),
            b'D' => self.move_back(count),
            b'E' => self.move_down(count, self.line_start()),
            b'F' => self.move_up(count, self.line_start()),
            b'G' | b'`' => self.move_to(self.address().0, count - 1),
            b'a' => self.move_to(self.address().0, self.address().1.saturating_add(count)),
            b'd' => self.move_to(count - 1, self.address().1),
            b'e' => self.move_to(self.address().0.saturating_add(count), self.address().1),
            b'I' => self.tab_forward(count),
            b'Z' => self.tab_back(count),
            b'g' if sequence.get(0) == 0 => self.tabs[usize::from(col)] = false,
            b'g' if sequence.get(0) == 3 => self.tabs.fill(false),
            b'r' => {
                if let Some(margins) = margins(sequence, self.rows) {
                    (self.top, self.bottom) = margins;
                    self.move_to(0, 0);
                }
            }
            b's' if self.switches.side_margins => {
                if let Some(margins) = margins(sequence, self.cols) {
                    (self.left, self.right) = margins;
                    self.move_to(0, 0);
                }
            }
            b's' if sequence.len < 2 => self.save_cursor(),
            b'u' => self.restore_cursor(),
            _ => return None,
        }
        Some(())
    }

    /// The cursor's row and column, which in origin mode count from the margins.
    pub(super) fn address(&self) -> (u16, u16) {
        let Cursor { row, col, .. } = self.cursor;
        match self.switches.origin {
            true => (row.saturating_sub(self.top), col.saturating_sub(self.left)),
            false => (row, col),
        }
    }

    /// Moves to an [`address`](Self::address).
    pub(super) fn move_to(&mut self, mut row: u16, mut col: u16) {
        if self.switches.origin {
            row = row.saturating_add(self.top).min(self.bottom);
            col = col.saturating_add(self.left).min(self.right);
        }
        self.cursor.row = if row < self.rows { row } else { self.rows - 1 };
        self.move_to_col(col);
    }

    pub(super) fn move_to_col(&mut self, col: u16) {
        self.cursor.col = if col < self.cols { col } else { self.cols - 1 };
        self.cursor.pending_wrap = false;
    }

    /// Where a carriage return goes.
    pub(super) fn line_start(&self) -> u16 {
        match self.cursor.col >= self.left || self.switches.origin {
            true => self.left,
            false => 0,
        }
    }

    fn move_up(&mut self, count: u16, col: u16) {
        let row = self.cursor.row;
        let limit = if row >= self.top { self.top } else { 0 };
        self.cursor.row = row.saturating_sub(count).max(limit);
        self.move_to_col(col);
    }

    fn move_down(&mut self, count: u16, col: u16) {
        let (row, last) = (self.cursor.row, self.rows - 1);
        let limit = if row <= self.bottom {
            self.bottom
        } else {
            last
        };
        self.cursor.row = row.saturating_add(count).min(limit);
        self.move_to_col(col);
    }

    /// Mode 45 lets it go back over a wrap, and mode 1045 over the start of any row.
    pub(super) fn move_back(&mut self, mut count: u16) {
        let (switches, start) = (&self.switches, self.line_start());
        let anywhere = switches.reverse_wrap_anywhere;
        let reverses = (switches.reverse_wrap || anywhere) && !switches.no_wrap;
        let Cursor {
            mut row,
            mut col,
            pending_wrap,
        } = self.cursor;
        count -= u16::from(reverses && pending_wrap);
        while reverses && count > col.saturating_sub(start) {
            row = match row {
                _ if anywhere && row == self.top => self.bottom,
                1.. if anywhere || self.page.grid.is_wrapped(row - 1) => row - 1,
                _ => break,
            };
            count -= col.saturating_sub(start) + 1;
            col = self.right;
        }
        self.cursor.row = row;
        self.move_to_col(col.saturating_sub(count).max(start));
    }

    // As in xterm, neither cancels a pending wrap.
    pub(super) fn tab_forward(&mut self, count: u16) {
        let edge = self.edge();
        let mut stops = (self.cursor.col + 1..edge).filter(|col| self.tabs[*col as usize]);
        self.cursor.col = stops.nth(usize::from(count) - 1).unwrap_or(edge - 1);
    }

    fn tab_back(&mut self, count: u16) {
        let start = if self.switches.origin { self.left } else { 0 };
        let mut stops = (start..self.cursor.col)
            .rev()
            .filter(|col| self.tabs[*col as usize]);
        self.cursor.col = stops.nth(usize::from(count) - 1).unwrap_or(start);
    }

    pub(super) fn reset_margins(&mut self) {
        (self.top, self.bottom) = (0, self.rows - 1);
        (self.left, self.right) = (0, self.cols - 1);
    }

    pub(super) fn save_cursor(&mut self) {
        self.page.saved = Saved {
            cursor: self.cursor,
            style: self.pen.style,
            charsets: self.charsets,
            origin: self.switches.origin,
        };
    }

    pub(super) fn restore_cursor(&mut self) {
        Saved {
            cursor: self.cursor,
            style: self.pen.style,
            charsets: self.charsets,
            origin: self.switches.origin,
        } = self.page.saved;
        if self.switches.origin {
            self.cursor.row = self.cursor.row.clamp(self.top, self.bottom);
            self.cursor.col = self.cursor.col.clamp(self.left, self.right);
        }
    }
}

/// The first and last of `length` rows or columns, if the sequence gives at least two.
fn margins(sequence: &Sequence, length: u16) -> Option<(u16, u16)> {
    let last = match sequence.get(1) {
        0 => length,
        last => last.min(length),
    };
    (sequence.count(0) < last).then(|| (sequence.count(0) - 1, last - 1))
}
