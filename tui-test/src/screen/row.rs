//! One immutable row, shared between the frames in which it did not change.

use std::ops::Range;

use super::{Cell, Style, shown};

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Slot {
    /// Where this cell's text ends in the row's text.
    end: u32,
    /// One more than an index into the row's links, or 0.
    link: u16,
    width: u8,
    echo: bool,
    style: Style,
}

/// Plain blanks at the end of the row are not stored, so rows that look alike compare equal.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Row {
    text: String,
    slots: Vec<Slot>,
    links: Vec<Box<str>>,
    /// The text with concealed cells blanked, if there are any.
    unconcealed: Option<String>,
    trimmed_len: usize,
    pub(super) wrapped: bool,
    pub(super) has_echo: bool,
}

impl Row {
    /// Starts a row. Push its cells, then call [`finish`](Row::finish).
    pub(crate) fn with_capacity(cells: usize) -> Row {
        Row {
            text: String::with_capacity(cells),
            slots: Vec::with_capacity(cells),
            ..Row::default()
        }
    }

    /// Adds a character, and the second half of a wide one.
    pub(crate) fn push_character(&mut self, cell: Cell<'_>) {
        self.push(cell);
        if cell.width == 2 {
            self.push(cell.second_half());
        }
    }

    /// Adds one cell like `run` for each byte of its text.
    pub(crate) fn push_ascii(&mut self, run: Cell<'_>) {
        let start = self.text.len() as u32;
        let mut slot = self.append(run, run.text.len());
        let end = std::mem::replace(&mut slot.end, start);
        while slot.end < end {
            slot.end += 1;
            self.slots.push(slot);
        }
    }

    fn push(&mut self, cell: Cell<'_>) {
        let slot = self.append(cell, cell.width as usize);
        self.slots.push(slot);
    }

    /// Stores the text and link of a cell, or of a run of cells, that takes `columns`.
    fn append(&mut self, cell: Cell<'_>, columns: usize) -> Slot {
        let mut link = 0;
        if let Some(target) = cell.link {
            if self.links.last().is_none_or(|last| **last != *target) {
                self.links.push(target.into());
            }
            link = self.links.len() as u16;
        }
        if cell.style.flags & Style::CONCEALED != 0 {
            let shown = self.unconcealed.get_or_insert_with(|| self.text.clone());
            shown.extend(std::iter::repeat_n(' ', columns));
        } else if let Some(shown) = &mut self.unconcealed {
            shown.push_str(cell.text);
        }
        self.text.push_str(cell.text);
        self.has_echo |= cell.echo;
        Slot {
            end: self.text.len() as u32,
            link,
            width: cell.width,
            echo: cell.echo,
            style: cell.style,
        }
    }

    pub(crate) fn finish(mut self, wrapped: bool) -> Row {
        while let Some(last) = self.slots.len().checked_sub(1) {
            let cell = self.cell(last);
            if cell.text != " " || cell.echo || cell.link.is_some() || cell.style != Style::PLAIN {
                break;
            }
            self.slots.pop();
            self.text.pop();
            self.unconcealed.as_mut().map(String::pop);
        }
        let shown = self.unconcealed.as_ref().unwrap_or(&self.text);
        self.trimmed_len = shown.trim_end_matches(' ').len();
        self.wrapped = wrapped;
        self
    }

    pub(crate) fn from_cells(cells: &[Cell<'_>], wrapped: bool) -> Row {
        let mut row = Row::with_capacity(cells.len());
        cells.iter().for_each(|cell| row.push(*cell));
        row.finish(wrapped)
    }

    /// How many cells are stored.
    pub(crate) fn len(&self) -> usize {
        self.slots.len()
    }

    pub(crate) fn cell(&self, col: usize) -> Cell<'_> {
        if col >= self.slots.len() {
            return Cell::BLANK;
        }
        let slot = &self.slots[col];
        let start = if col == 0 { 0 } else { self.slots[col - 1].end };
        Cell {
            text: &self.text[start as usize..slot.end as usize],
            width: slot.width,
            style: slot.style,
            link: match slot.link {
                0 => None,
                n => Some(&self.links[usize::from(n - 1)]),
            },
            echo: slot.echo,
        }
    }

    /// What the user can read in these cells, blanks included.
    pub(crate) fn text_of(&self, cols: Range<usize>) -> String {
        if self.unconcealed.is_some() {
            return cols.map(|col| shown(self.cell(col))).collect();
        }
        let stored = cols.start.min(self.len())..cols.end.min(self.len());
        let offset = |col: usize| col.checked_sub(1).map_or(0, |it| self.slots[it].end);
        let text = &self.text[offset(stored.start) as usize..offset(stored.end) as usize];
        text.to_owned() + &" ".repeat(cols.len() - stored.len())
    }

    /// Puts the first character that the user can read in each cell into `chars`, which is blank.
    pub(super) fn first_chars(&self, chars: &mut [char]) {
        let (bytes, count) = (self.text.as_bytes(), self.len().min(chars.len()));
        let (mut col, mut start) = (0, 0);
        // This runs for each cell of each frame, unoptimised, where an iterator costs several times as much.
        while col < count {
            let slot = &self.slots[col];
            let end = slot.end as usize;
            if start < end && bytes[start] != b' ' && slot.style.flags & Style::CONCEALED == 0 {
                chars[col] = match bytes[start] {
                    ascii @ ..0x80 => ascii as char,
                    _ => self.text[start..].chars().next().unwrap_or(' '),
                };
            }
            (col, start) = (col + 1, end);
        }
    }

    /// What the user can read, right-trimmed.
    pub(crate) fn as_str(&self) -> &str {
        &self.unconcealed.as_ref().unwrap_or(&self.text)[..self.trimmed_len]
    }

    /// Adds what a person reads in it to `text`, with blanks for the echo of the test's typing.
    pub(crate) fn push_without_echo(&self, text: &mut String) {
        let cells = (0..self.len()).map(|col| self.cell(col));
        text.extend(cells.map(|cell| {
            if cell.is_echo() {
                " "
            } else {
                super::shown(cell)
            }
        }));
    }

    pub(super) fn same_cells(&self, other: &Row) -> bool {
        self.as_str() == other.as_str()
            && (0..self.slots.len().max(other.slots.len())).all(|col| {
                let (ours, theirs) = (self.cell(col), other.cell(col));
                ours.text == theirs.text && ours.style == theirs.style
            })
    }
}
