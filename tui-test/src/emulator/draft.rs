//! A row that has only been written from left to right, and that vt100 has not been told about.
//!
//! In a flood nearly every row scrolls away in this state, so vt100 never has to draw it.

use super::charset::width;
use super::pen::Pen;
use super::store::Store;
use crate::screen::{Cell, Row, Style};

struct Run {
    /// Where the run ends, in the text and in the row.
    end: usize,
    end_col: u16,
    pen: Pen,
}

#[derive(Default)]
pub(super) struct Draft {
    text: String,
    runs: Vec<Run>,
    width: u16,
    conceals: bool,
}

impl Draft {
    pub(super) fn clear(&mut self) {
        self.text.clear();
        self.runs.clear();
        (self.width, self.conceals) = (0, false);
    }

    /// Adds text without combining marks at `col`, which must not be left of what is there.
    pub(super) fn append(&mut self, col: u16, text: &str, width: u16, pen: &Pen) {
        if col > self.width {
            let gap = col - self.width;
            self.append(self.width, &" ".repeat(gap.into()), gap, &Pen::default());
        }
        self.text.push_str(text);
        self.width += width;
        self.conceals |= pen.style.flags & Style::CONCEALED != 0;
        self.runs.push(Run {
            end: self.text.len(),
            end_col: self.width,
            pen: pen.clone(),
        });
    }

    /// Puts the readable text into `out`, whose buffer the draft takes in exchange.
    pub(super) fn take_text(&mut self, out: &mut String) {
        if self.conceals {
            self.read(false).as_str().clone_into(out);
        } else {
            std::mem::swap(&mut self.text, out);
        }
    }

    pub(super) fn read(&self, wrapped: bool) -> Row {
        let mut row = Row::with_capacity(self.width.into());
        for (_, text, columns, pen) in self.runs() {
            if text.len() == columns as usize {
                row.push_ascii(Cell { text, ..pen.cell() });
                continue;
            }
            for (at, c) in text.char_indices() {
                row.push_character(Cell {
                    text: &text[at..at + c.len_utf8()],
                    width: width(c) as u8,
                    ..pen.cell()
                });
            }
        }
        row.finish(wrapped)
    }

    pub(super) fn paint(&self, store: &mut Store, row: u16) {
        for (col, text, width, pen) in self.runs() {
            store.write(row, col, text, width, pen);
        }
    }

    /// The first column, text, width and pen of each run.
    fn runs(&self) -> impl Iterator<Item = (u16, &str, u16, &Pen)> {
        let mut next = (0, 0);
        self.runs.iter().map(move |run| {
            let (start, col) = std::mem::replace(&mut next, (run.end, run.end_col));
            (col, &self.text[start..run.end], run.end_col - col, &run.pen)
        })
    }
}
