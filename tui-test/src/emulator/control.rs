//! Control bytes, and the ESC and CSI sequences that move the cursor and edit the screen.

use super::charset::{Charset, Charsets};
use super::machine::{Cursor, Machine, Saved, default_tabs};
use super::modes::Switches;
use super::palette::keep_to_16_colors;
use super::pen::Pen;
use super::scanner::Sequence;
use super::{Emulation, sgr};
use crate::screen::{Color, Modes, Style};

impl Machine {
    pub(super) fn control(&mut self, byte: u8) {
        match byte {
            b'\r' => (self.cursor.col, self.cursor.pending_wrap) = (0, false),
            b'\n' | 0x0b | 0x0c => self.line_feed(self.switches.new_line),
            0x07 => self.bells += usize::from(!self.pen.echo),
            0x08 => self.move_to_col(self.cursor.col.saturating_sub(1)),
            b'\t' => self.tab_forward(1),
            0x0e => self.charsets.active = 1,
            0x0f => self.charsets.active = 0,
            _ => {}
        }
    }

    pub(super) fn escape(&mut self, sequence: &Sequence) {
        if sequence.malformed || self.try_escape(sequence).is_none() {
            self.outbox.note_unknown(format_args!("{sequence}"));
        }
    }

    pub(super) fn csi(&mut self, sequence: &Sequence) {
        let known = match (sequence.private, sequence.intermediate, sequence.last) {
            _ if sequence.malformed => None,
            (0, 0, b'm') if matches!(self.emulation, Emulation::Color16) => {
                let known = sgr::apply(&mut self.pen.style, sequence);
                keep_to_16_colors(&mut self.pen.style);
                known
            }
            (0, 0, b'm') => sgr::apply(&mut self.pen.style, sequence),
            // Vim sends this to see that it is ignored.
            (0, b'%', b'm') => Some(()),
            _ if sequence.colons != 0 => None,
            _ if self.keyboard.ignores(sequence) => Some(()),
            _ => (self.movement(sequence))
                .or_else(|| self.edit(sequence))
                .or_else(|| self.mode_sequence(sequence))
                .or_else(|| self.query(sequence)),
        };
        if known.is_none() {
            self.outbox.note_unknown(format_args!("[{sequence}"));
        }
    }

    /// Returns `None`, as do the other handlers, for a sequence that it does not know.
    fn try_escape(&mut self, sequence: &Sequence) -> Option<()> {
        match (sequence.intermediate, sequence.last) {
            (0, b'7') => self.save_cursor(),
            (0, b'8') => self.restore_cursor(),
            (0, b'=') => self.modes.application_keypad = true,
            (0, b'>') => self.modes.application_keypad = false,
            (0, b'D') => self.line_feed(false),
            (0, b'E') => self.line_feed(true),
            (0, b'H') => self.tabs[usize::from(self.cursor.col)] = true,
            (0, b'M') => self.reverse_index(),
            (0, b'Z') => self.identify(),
            (0, b'c') => self.reset(),
            (0, b'n') => self.charsets.active = 2,
            (0, b'o') => self.charsets.active = 3,
            (b'#', b'8') => self.alignment_pattern(),
            (slot @ b'('..=b'+', name) => {
                self.charsets.slots[usize::from(slot - b'(')] = Charset::named(name)?;
            }
            // A stray string terminator, and requests for UTF-8 and 7-bit replies, change nothing.
            (0, b'\\') | (b'%', b'G') | (b' ', b'F') => {}
            _ => return None,
        }
        Some(())
    }

    fn movement(&mut self, sequence: &Sequence) -> Option<()> {
        if sequence.private != 0 || sequence.intermediate != 0 {
            return None;
        }
        let (count, col) = (sequence.count(0), self.cursor.col);
        match sequence.last {
            b'H' | b'f' => self.move_to(count - 1, sequence.count(1) - 1),
            b'A' => self.move_up(count, col),
            b'B' | b'e' => self.move_down(count, col),
            b'C' | b'a' => self.move_to_col(col.saturating_add(count)),
            b'D' => self.move_to_col(col.saturating_sub(count)),
            b'E' => self.move_down(count, 0),
            b'F' => self.move_up(count, 0),
            b'G' | b'`' => self.move_to_col(count - 1),
            b'd' => self.move_to(count - 1, col),
            b'I' => self.tab_forward(count),
            b'Z' => {
                let stops = (0..col).rev().filter(|col| self.tabs[usize::from(*col)]);
                self.move_to_col({ stops }.nth(usize::from(count) - 1).unwrap_or(0));
            }
            b'g' if sequence.get(0) == 0 => self.tabs[usize::from(col)] = false,
            b'g' if sequence.get(0) == 3 => self.tabs.fill(false),
            b'r' => self.set_margins(count, sequence.get(1)),
            b's' if sequence.len < 2 => self.save_cursor(),
            b'u' => self.restore_cursor(),
            _ => return None,
        }
        Some(())
    }

    fn edit(&mut self, sequence: &Sequence) -> Option<()> {
        let Cursor { row, col, .. } = self.cursor;
        let (cols, rows, top, bottom) = (self.cols, self.rows, self.top, self.bottom);
        let (count, bg) = (sequence.count(0), self.pen.style.bg);
        let grid = &mut self.page.grid;
        // No cell can be protected, so the selective erases (with `?`) are the plain ones.
        let last = match (sequence.private, sequence.intermediate, sequence.last) {
            (0, 0, last) | (b'?', 0, last @ (b'J' | b'K')) => last,
            _ => return None,
        };
        match (last, sequence.get(0)) {
            // As in tmux and Alacritty, the character that filled the row survives.
            (b'K', 0) if self.cursor.pending_wrap => return Some(()),
            (b'K', 0) => grid.erase(row, col..cols, bg),
            (b'K', 1) => grid.erase(row, 0..col + 1, bg),
            (b'K', 2) => grid.erase(row, 0..cols, bg),
            (b'J', 0) => {
                let next = col + u16::from(self.cursor.pending_wrap);
                if next < cols {
                    grid.erase(row, next..cols, bg);
                }
                grid.erase_rows(row + 1..rows, bg);
                return Some(());
            }
            (b'J', 1) => {
                grid.erase_rows(0..row, bg);
                grid.erase(row, 0..col + 1, bg);
            }
            (b'J', 2) => grid.erase_rows(0..rows, bg),
            (b'J', 3) => grid.clear_history(),
            (b'X', _) => grid.erase(row, col..cols.min(col.saturating_add(count)), bg),
            (b'@', _) => grid.insert_cells(row, col, count, bg),
            (b'P', _) => grid.delete_cells(row, col, count, bg),
            (b'L' | b'M', _) if row < top || row > bottom => return Some(()),
            (b'L', _) => grid.scroll_down(row, bottom, count, bg),
            (b'M', _) => grid.scroll_up(row, bottom, count, bg, false),
            (b'S', _) => grid.scroll_up(top, bottom, count, bg, true),
            (b'T', _) if sequence.len < 2 => grid.scroll_down(top, bottom, count, bg),
            (b'b', _) => self.repeat(count),
            _ => return None,
        }
        // As in kitty, images stay where they are when lines are inserted or deleted.
        match (last, sequence.get(0)) {
            (b'J', 2) => self.clear_images(),
            (b'S', _) => self.scroll_images(-i64::from(count)),
            (b'T', _) => self.scroll_images(count.into()),
            _ => {}
        }
        match (last, sequence.get(0)) {
            (b'L' | b'M', _) => self.move_to_col(0),
            (b'S' | b'T' | b'b', _) | (b'J', 3) => {}
            _ => self.cursor.pending_wrap = false,
        }
        Some(())
    }

    /// Moves to a place that, in origin mode, counts from the top margin.
    pub(super) fn move_to(&mut self, row: u16, col: u16) {
        self.cursor.row = match self.switches.origin {
            true => row.saturating_add(self.top).min(self.bottom),
            false => row.min(self.rows - 1),
        };
        self.move_to_col(col);
    }

    fn move_to_col(&mut self, col: u16) {
        self.cursor.col = col.min(self.cols - 1);
        self.cursor.pending_wrap = false;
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

    fn tab_forward(&mut self, count: u16) {
        let mut stops = (self.cursor.col + 1..self.cols).filter(|col| self.tabs[*col as usize]);
        self.cursor.col = stops.nth(usize::from(count) - 1).unwrap_or(self.cols - 1);
    }

    fn line_feed(&mut self, and_return: bool) {
        self.index();
        if and_return {
            self.cursor.col = 0;
        }
        if let Some(printed) = &mut self.printed {
            printed.line_feed(&self.pen);
        }
    }

    fn reverse_index(&mut self) {
        self.cursor.pending_wrap = false;
        if self.cursor.row == self.top {
            let bg = self.pen.style.bg;
            self.page.grid.scroll_down(self.top, self.bottom, 1, bg);
            self.scroll_images(1);
        } else {
            self.cursor.row = self.cursor.row.saturating_sub(1);
        }
    }

    fn set_margins(&mut self, top: u16, bottom: u16) {
        let bottom = match bottom {
            0 => self.rows,
            _ => bottom.min(self.rows),
        };
        if top < bottom {
            (self.top, self.bottom) = (top - 1, bottom - 1);
            self.move_to(0, 0);
        }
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
        }
    }

    /// DECALN: fills the screen with `E`.
    fn alignment_pattern(&mut self) {
        let (text, pen) = ("E".repeat(self.cols.into()), Pen::default());
        (0..self.rows).for_each(|row| self.page.grid.write(row, 0, &text, self.cols, &pen));
        (self.top, self.bottom) = (0, self.rows - 1);
        self.cursor = Cursor::default();
    }

    /// DECSTR: resets how text is drawn, and leaves the screen as it is.
    pub(super) fn soft_reset(&mut self) {
        let switches = &mut self.switches;
        (switches.hide_cursor, switches.insert) = (false, false);
        (switches.origin, switches.no_wrap) = (false, false);
        (self.modes.application_cursor, self.modes.application_keypad) = (false, false);
        (self.top, self.bottom) = (0, self.rows - 1);
        (self.pen.style, self.charsets) = (Style::PLAIN, Charsets::default());
        self.page.saved = Saved::default();
    }

    /// RIS. The title, the clipboard, the count of bells and an open frame are kept.
    fn reset(&mut self) {
        self.show_page(false);
        self.other_page = None;
        self.reset_images();
        self.soft_reset();
        self.page.grid.erase_rows(0..self.rows, Color::Default);
        self.page.grid.clear_history();
        self.page.keyboard.clear();
        self.tabs = default_tabs(0..self.cols).collect();
        (self.cursor, self.modes) = (Cursor::default(), Modes::default());
        (self.switches, self.palette) = (Switches::of(self.emulation), Default::default());
        (self.pen.link, self.last_char) = (None, None);
    }
}
