//! The cells of one screen, held and edited by vt100.
//!
//! vt100 is driven by escape sequences, which are batched until a cell is read. It is only sent
//! edits that it gets right, and text that fits in its row. Its cells have no room for most of a
//! [`Pen`], so a cell's foreground colour holds the pen's number.
//!
//! vt100 measures characters with an older table than ours, and holds few combining marks. So a
//! character that has marks, or that it would measure differently, is stored with the pen, and
//! vt100 gets a placeholder of the right width.

use std::ops::Range;

use vt100_unicode_width::UnicodeWidthChar;

use super::pen::{Pen, Pens};
use crate::screen::{Cell, Color, Row, Style};

/// The placeholders for one column and for two.
const PLACEHOLDERS: [&str; 2] = ["?", "？"];
const BATCH: usize = 16 << 10;

pub(super) struct Store {
    parser: vt100::Parser,
    batch: Vec<u8>,
    pens: Pens,
    cols: u16,
    rows: u16,
    /// vt100's cursor, pen and bottom margin once it has taken the batch.
    at: (u16, u16),
    pen: usize,
    bottom: u16,
    /// False until the first wide character, so that other output need not look for one.
    has_wide: bool,
}

impl Store {
    pub(super) fn new(cols: u16, rows: u16) -> Store {
        Store {
            parser: vt100::Parser::new(rows, cols, 0),
            batch: Vec::new(),
            pens: Pens::new(),
            cols,
            rows,
            at: (0, 0),
            pen: 0,
            bottom: rows - 1,
            has_wide: false,
        }
    }

    /// Cuts or pads at the right and at the bottom.
    pub(super) fn resize(&mut self, cols: u16, rows: u16) {
        // vt100 would keep a wide character that has lost its second half.
        (0..self.rows).for_each(|row| self.split_wide(row, cols));
        self.batch.extend_from_slice(b"\x1b[r");
        self.flush();
        self.parser.set_size(rows, cols);
        (self.cols, self.rows, self.at, self.bottom) = (cols, rows, (0, 0), rows - 1);
    }

    /// Draws ASCII text, or one character with its marks, that is `width` columns wide and fits in
    /// the row.
    pub(super) fn write(&mut self, row: u16, col: u16, mut text: &str, width: u16, pen: &Pen) {
        // vt100 would give the first half the new background. No edit ends on a second half.
        if self.at.0 != row || self.at.1 != col {
            self.split_wide(row, col);
        }
        let mut stored_with_pen = None;
        if text.len() != width as usize {
            self.has_wide |= width == 2;
            let mut chars = text.chars();
            if chars.next().and_then(char::width) != Some(width.into()) || chars.next().is_some() {
                stored_with_pen = Some(text);
                text = PLACEHOLDERS[usize::from(width) - 1];
            }
        }
        self.select(pen, stored_with_pen);
        self.go(row, col);
        self.batch.extend_from_slice(text.as_bytes());
        self.at.1 += width;
    }

    pub(super) fn erase(&mut self, row: u16, cols: Range<u16>, bg: Color) {
        self.select(&Pen::eraser(bg), None);
        self.go(row, cols.start);
        match cols.end - cols.start {
            count if count == self.cols => self.csi(&[2], b'K'),
            count => self.csi(&[count], b'X'),
        }
    }

    pub(super) fn insert_cells(&mut self, row: u16, col: u16, count: u16) {
        // vt100 would leave the wide character standing, over one of the new cells.
        self.split_wide(row, col);
        self.go(row, col);
        self.csi(&[count], b'@');
    }

    pub(super) fn delete_cells(&mut self, row: u16, col: u16, count: u16) {
        self.go(row, col);
        self.csi(&[count], b'P');
    }

    /// Moves the rows from `top` to `bottom` up or down. Plain blank rows come in.
    pub(super) fn scroll(&mut self, top: u16, bottom: u16, count: u16, up: bool) {
        if self.bottom != bottom {
            self.csi(&[1, bottom + 1], b'r');
            (self.bottom, self.at) = (bottom, (0, 0));
        }
        self.go(top, 0);
        self.csi(&[count], if up { b'M' } else { b'L' });
    }

    /// The first column, width, text and pen of the character that covers a cell.
    pub(super) fn character(&mut self, row: u16, col: u16) -> (u16, u16, String, Pen) {
        let col = col - u16::from(self.is_second_half(row, col));
        self.flush();
        let stored = self.parser.screen().cell(row, col);
        let contents = stored.map(vt100::Cell::contents).unwrap_or_default();
        let cell = stored.map_or(Cell::BLANK, |stored| self.decode(stored, &contents));
        (col, cell.width.into(), cell.text.to_owned(), Pen::of(cell))
    }

    /// Reads a row, of which only the first `extent` cells can be other than plain blanks.
    pub(super) fn read(&mut self, row: u16, extent: u16, wrapped: bool) -> Row {
        self.flush();
        let screen = self.parser.screen();
        let mut read = Row::with_capacity(extent.into());
        let mut col = 0;
        while col < extent {
            let Some(stored) = screen.cell(row, col) else {
                break;
            };
            let contents = match stored.has_contents() {
                true => stored.contents(),
                false => String::new(),
            };
            let cell = self.decode(stored, &contents);
            read.push_character(cell);
            col += cell.width as u16;
        }
        read.finish(wrapped)
    }

    fn decode<'a>(&'a self, stored: &vt100::Cell, contents: &'a str) -> Cell<'a> {
        let (pen, text) = self.pens.get(pen_id(stored));
        if contents.is_empty() {
            let bg = pen.style.bg;
            return Cell {
                style: Style { bg, ..Style::PLAIN },
                ..Cell::BLANK
            };
        }
        Cell {
            text: match text {
                // What is left of an overwritten wide character is a space with the new pen.
                Some(text) if contents != " " => text,
                _ => contents,
            },
            width: 1 + stored.is_wide() as u8,
            ..pen.cell()
        }
    }

    fn is_second_half(&mut self, row: u16, col: u16) -> bool {
        if !self.has_wide {
            return false;
        }
        self.flush();
        let cell = self.parser.screen().cell(row, col);
        cell.is_some_and(vt100::Cell::is_wide_continuation)
    }

    /// Erases the wide character whose second half is at `col`, if any. Its first half keeps its
    /// background.
    fn split_wide(&mut self, row: u16, col: u16) {
        if self.is_second_half(row, col) {
            self.erase(row, col..col + 1, Color::Default);
        }
    }

    fn select(&mut self, pen: &Pen, text: Option<&str>) {
        let current = self.pens.get(self.pen);
        if current.0 == *pen && current.1.as_deref() == text {
            return;
        }
        if self
            .pens
            .wants_sweep(self.cols as usize * self.rows as usize)
        {
            self.flush();
            let (screen, cols) = (self.parser.screen(), self.cols);
            let cells =
                (0..self.rows).flat_map(|r| (0..cols).filter_map(move |c| screen.cell(r, c)));
            self.pens.sweep(cells.map(pen_id).chain([self.pen]));
        }
        self.pen = self.pens.id((pen.clone(), text.map(Into::into)));
        let [_, high, middle, low] = (self.pen as u32).to_be_bytes();
        // The shortest form that holds the number, since vt100's time goes by the byte.
        match self.pen {
            0 => self.csi(&[], b'm'),
            1..8 => self.csi(&[30 + low as u16], b'm'),
            8..256 => self.csi(&[38, 5, low as u16], b'm'),
            _ => self.csi(&[38, 2, high as u16, middle as u16, low as u16], b'm'),
        }
    }

    fn go(&mut self, row: u16, col: u16) {
        if self.batch.len() > BATCH {
            self.flush();
        }
        if self.at.0 != row || self.at.1 != col {
            self.csi(&[row + 1, col + 1], b'H');
            self.at = (row, col);
        }
    }

    fn csi(&mut self, params: &[u16], last: u8) {
        self.batch.extend_from_slice(b"\x1b[");
        for (n, param) in params.iter().enumerate() {
            if n > 0 {
                self.batch.push(b';');
            }
            push_number(&mut self.batch, *param);
        }
        self.batch.push(last);
    }

    fn flush(&mut self) {
        if !self.batch.is_empty() {
            self.parser.process(&self.batch);
            self.batch.clear();
        }
    }

    #[cfg(test)]
    pub(super) fn pen_count(&self) -> usize {
        self.pens.len()
    }
}

fn pen_id(cell: &vt100::Cell) -> usize {
    match cell.fgcolor() {
        vt100::Color::Default => 0,
        vt100::Color::Idx(n) => n as usize,
        vt100::Color::Rgb(r, g, b) => (r as usize) << 16 | (g as usize) << 8 | b as usize,
    }
}

fn push_number(out: &mut Vec<u8>, number: u16) {
    if number >= 10 {
        push_number(out, number / 10);
    }
    out.push(b'0' + (number % 10) as u8);
}
