//! A row that has only been written from left to right, and that vt100 has not been told about.
//!
//! In a flood nearly every row scrolls away or is replaced in this state, so vt100 never has to draw it.

use super::charset::width;
use super::pen::Pen;
use super::store::Store;
use crate::screen::{Cell, Row, Style};

struct Run {
    /// Where the run ends, in the text and in the row.
    end: usize,
    end_col: u16,
    pen: Pen,
    /// The run is one character with its combining marks.
    combined: bool,
}

#[derive(Default)]
pub(super) struct PendingRow {
    text: String,
    runs: Vec<Run>,
    width: u16,
    hides: bool,
}

impl PendingRow {
    pub(super) fn width(&self) -> u16 {
        self.width
    }

    pub(super) fn clear(&mut self) {
        self.text.clear();
        self.runs.clear();
        (self.width, self.hides) = (0, false);
    }

    /// Adds text without combining marks at `col`, which must not be left of what is there.
    pub(super) fn append(&mut self, col: u16, text: &str, width: u16, pen: &Pen) {
        if col > self.width {
            let gap = col - self.width;
            self.append(self.width, &" ".repeat(gap.into()), gap, &Pen::default());
        }
        self.text.push_str(text);
        self.width += width;
        self.hides |= pen.echo || pen.style.flags & Style::CONCEALED != 0;
        self.runs.push(Run {
            end: self.text.len(),
            end_col: self.width,
            pen: pen.clone(),
            combined: false,
        });
    }

    /// The first column, width, text and pen of the last character.
    pub(super) fn last_character(&self) -> Option<(u16, u16, &str, &Pen)> {
        let (col, text, run) = self.run(self.runs.len().checked_sub(1)?);
        let (at, c) = text.char_indices().next_back()?;
        Some(match run.combined {
            true => (col, run.end_col - col, text, &run.pen),
            false => (run.end_col - width(c), width(c), &text[at..], &run.pen),
        })
    }

    /// Replaces the last character by one with combining marks, if it is the one at `col`.
    pub(super) fn combine(&mut self, col: u16, text: &str, width: u16, pen: &Pen) -> Option<()> {
        let (_, _, old, _) = self.last_character().filter(|last| last.0 == col)?;
        let end = self.text.len() - old.len();
        self.text.truncate(end);
        self.width = col;
        let shortened = self.runs.last_mut()?;
        (shortened.end, shortened.end_col) = (end, col);
        if self.run(self.runs.len() - 1).1.is_empty() {
            self.runs.pop();
        }
        self.append(col, text, width, pen);
        self.runs.last_mut()?.combined = true;
        Some(())
    }

    pub(super) fn is_plain_ascii(&self) -> bool {
        self.text.is_ascii() && self.runs.iter().all(|run| run.pen == Pen::default())
    }

    /// Puts the text into `out`, whose buffer the row takes in exchange. False if some of it is
    /// concealed or echo.
    pub(super) fn take_plain_text(&mut self, out: &mut String) -> bool {
        if !self.hides {
            std::mem::swap(&mut self.text, out);
        }
        !self.hides
    }

    pub(super) fn read(&self, wrapped: bool) -> Row {
        let mut row = Row::with_capacity(self.width.into());
        for n in 0..self.runs.len() {
            let (col, text, run) = self.run(n);
            let (columns, pen) = (run.end_col - col, &run.pen);
            if run.combined {
                let width = columns as u8;
                row.push_character(Cell {
                    text,
                    width,
                    ..pen.cell()
                });
                continue;
            }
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
        for n in 0..self.runs.len() {
            let (col, text, run) = self.run(n);
            store.write(row, col, text, run.end_col - col, &run.pen);
        }
    }

    /// A run with its first column and its text.
    fn run(&self, n: usize) -> (u16, &str, &Run) {
        let (start, col) = match n {
            0 => (0, 0),
            _ => (self.runs[n - 1].end, self.runs[n - 1].end_col),
        };
        (col, &self.text[start..self.runs[n].end], &self.runs[n])
    }
}
