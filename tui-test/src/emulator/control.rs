//! Control bytes, and the ESC and CSI sequences that edit the screen.

use std::ops::Range;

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
        self.last_char = None;
        match byte {
            b'\r' => (self.cursor.col, self.cursor.pending_wrap) = (self.line_start(), false),
            b'\n' | 0x0b | 0x0c => self.line_feed(self.switches.new_line),
            0x07 => self.bells += usize::from(!self.pen.echo),
            0x08 => self.move_back(1),
            b'\t' => self.tab_forward(1),
            0x0e => self.charsets.active = 1,
            0x0f => self.charsets.active = 0,
            _ => {}
        }
    }

    pub(super) fn escape(&mut self, sequence: &Sequence) {
        self.last_char = None;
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
                .or_else(|| self.rectangle_sequence(sequence))
                .or_else(|| self.query(sequence))
                .or_else(|| self.graphics_query(sequence)),
        };
        self.last_char = None;
        if known.is_none() {
            self.outbox.note_unknown(format_args!("[{sequence}"));
        }
    }

    /// Returns `None`, as do the other handlers, for a sequence that it does not know.
    fn try_escape(&mut self, sequence: &Sequence) -> Option<()> {
        match (sequence.intermediate, sequence.last) {
            (0, b'6') => self.index_sideways(-1),
            (0, b'9') => self.index_sideways(1),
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

    fn edit(&mut self, sequence: &Sequence) -> Option<()> {
        let Cursor {
            row,
            col,
            pending_wrap,
        } = self.cursor;
        let (cols, rows, end) = (self.cols, self.rows, self.right + 1);
        let (count, bg) = (sequence.count(0), self.pen.style.bg);
        let (here, region, by) = (row..row + 1, self.top..self.bottom + 1, i32::from(count));
        // No cell can be protected, so the selective erases (with `?`) are the plain ones.
        let last = match (sequence.private, sequence.intermediate, sequence.last) {
            (0, b' ', last @ (b'@' | b'A')) => {
                self.scroll_sideways(if last == b'A' { by } else { -by });
                return Some(());
            }
            (0, 0, b'}' | b'~') => return None,
            (0, 0, last) | (b'?', 0, last @ (b'J' | b'K')) | (0, b'\'', last @ (b'}' | b'~')) => {
                last
            }
            _ => return None,
        };
        match (last, sequence.get(0)) {
            // As in tmux and Alacritty, the character that filled the row survives.
            (b'K', 0) if pending_wrap => return Some(()),
            (b'K', 0) => self.erase(here, col..cols),
            (b'K', 1) => self.erase(here, 0..col + 1),
            (b'K', 2) => self.erase(here, 0..cols),
            (b'J', 0) => {
                self.erase(here, col + u16::from(pending_wrap)..cols);
                self.erase(row + 1..rows, 0..cols);
                return Some(());
            }
            (b'J', 1) => {
                self.erase(0..row, 0..cols);
                self.erase(here, 0..col + 1);
            }
            (b'J', 2) => self.clear(),
            (b'J', 3) => {
                self.page.grid.clear_history();
                if self.is_kitty() {
                    self.clear();
                }
            }
            (b'X', _) => self.erase(here, col..cols.min(col.saturating_add(count))),
            (b'@' | b'P' | b'L' | b'M' | b'}' | b'~', _) if !self.is_between_side_margins() => {
                return Some(());
            }
            (b'@', _) => self.shift_cells(here, col..end, by, bg),
            (b'P', _) => self.shift_cells(here, col..end, -by, bg),
            (b'L' | b'M' | b'}' | b'~', _) if !region.contains(&row) => return Some(()),
            (b'}', _) => self.shift_cells(region, col..end, by, bg),
            (b'~', _) => self.shift_cells(region, col..end, -by, bg),
            // As in kitty, its images stay where they are.
            (b'L', _) => self.shift_rows(row, by, false),
            (b'M', _) => self.shift_rows(row, -by, false),
            (b'S', _) => self.scroll(-by),
            (b'T', _) if sequence.len < 2 => self.scroll(by),
            (b'b', _) => self.repeat(count),
            _ => return None,
        }
        match (last, sequence.get(0)) {
            (b'L' | b'M', _) => self.move_to_col(self.left),
            (b'S' | b'T' | b'b', _) | (b'J', 3) => {}
            _ => self.cursor.pending_wrap = false,
        }
        Some(())
    }

    pub(super) fn erase(&mut self, rows: Range<u16>, cols: Range<u16>) {
        let bg = self.pen.style.bg;
        (rows.clone()).for_each(|row| self.page.grid.erase(row, cols.clone(), bg));
        self.cover_images(rows, cols);
    }

    /// Erases the screen, with its images.
    pub(super) fn clear(&mut self) {
        self.page.grid.erase_rows(0..self.rows, self.pen.style.bg);
        self.clear_images();
    }

    fn line_feed(&mut self, and_return: bool) {
        self.index();
        if and_return {
            self.cursor.col = self.line_start();
        }
        if let Some(printed) = &mut self.printed {
            printed.line_feed(&self.pen);
        }
    }

    /// DECALN: fills the screen with `E`.
    fn alignment_pattern(&mut self) {
        let (text, pen) = ("E".repeat(self.cols.into()), Pen::default());
        (0..self.rows).for_each(|row| self.page.grid.write(row, 0, &text, self.cols, &pen));
        self.cover_images(0..self.rows, 0..self.cols);
        self.reset_margins();
        self.cursor = Cursor::default();
    }

    /// DECSTR: resets how text is drawn, and leaves the screen as it is.
    pub(super) fn soft_reset(&mut self) {
        let switches = &mut self.switches;
        (switches.hide_cursor, switches.insert) = (false, false);
        (switches.origin, switches.no_wrap, switches.side_margins) = (false, false, false);
        (switches.reverse_wrap, switches.reverse_wrap_anywhere) = (false, false);
        (self.modes.application_cursor, self.modes.application_keypad) = (false, false);
        self.reset_margins();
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
        self.pen.link = None;
    }
}
