//! The text of an area as one string, with the way back to its cells.

use std::ops::Range;

use unicode_normalization::UnicodeNormalization;

use crate::screen::{Area, Position, Screen, shown};

/// Stands where two rows meet and white space may or may not have been between them.
pub(super) const JOINT: char = '\r';

/// How cells become text.
#[derive(Clone, Copy, Default)]
pub(super) struct Layout {
    /// NFD with joints and each blank a space, for literal text; or else NFC, in which a regex sees
    /// `é` as one character.
    pub(super) literal: bool,
    pub(super) fold_case: bool,
    /// Keeps the blanks at the end of each row.
    pub(super) padded: bool,
    /// Trims each row at both ends, and puts a joint after it.
    pub(super) rejoined: bool,
    /// Reads concealed cells too.
    pub(super) reveal: bool,
}

impl Layout {
    pub(super) fn append(self, out: &mut String, text: &str) {
        if text.chars().all(is_stable) {
            let start = out.len();
            out.push_str(text);
            if self.fold_case {
                out[start..].make_ascii_lowercase();
            }
        } else if self.fold_case {
            // By way of upper case, so that both Greek sigmas are the same.
            let upper = text.nfd().map(blank_as_space).flat_map(char::to_uppercase);
            out.extend(upper.flat_map(char::to_lowercase));
        } else if self.literal {
            out.extend(text.nfd().map(blank_as_space));
        } else {
            out.extend(text.nfc());
        }
    }
}

/// A space for each of Unicode's spaces, such as the no-break one: on a screen they look the same.
pub(crate) fn blank_as_space(c: char) -> char {
    match c {
        '\u{a0}' | '\u{1680}' | '\u{2000}'..='\u{200a}' | '\u{202f}' | '\u{205f}' | '\u{3000}' => {
            ' '
        }
        other => other,
    }
}

/// Whether a cell's text is one of those.
pub(super) fn is_blank(cell: &str) -> bool {
    cell == " " || cell.chars().map(blank_as_space).eq([' '])
}

/// Whether every normal form writes `c` the same way: ASCII, lines, shapes and dingbats.
pub(super) fn is_stable(c: char) -> bool {
    c.is_ascii() || matches!(c, '\u{2500}'..='\u{29ff}')
}

#[derive(Default)]
pub(super) struct Haystack {
    pub(super) text: String,
    /// The bytes of each cell, in order. Row ends have no cell.
    cells: Vec<(Range<usize>, Position)>,
}

impl Haystack {
    pub(super) fn new(screen: &Screen, area: &Area, layout: Layout) -> Haystack {
        let mut hay = Haystack {
            text: String::with_capacity(area.cols.len() + 1),
            cells: Vec::with_capacity(area.cols.len()),
        };
        for row in area.rows.clone() {
            let text_at = |col| match screen.cell(row, col) {
                Some(cell) if layout.rejoined && is_blank(cell.text()) => " ",
                Some(cell) if layout.reveal => cell.text(),
                cell => cell.map_or("", shown),
            };
            let mut cols = area.cols.clone();
            let mut end = Some('\n');
            if flows_on(screen, area, row) && !layout.rejoined {
                end = None;
                // A wide character that does not fit leaves the last column blank.
                let wide_follows = screen.cell(row + 1, 0).is_some_and(|c| c.width() == 2);
                if wide_follows && text_at(cols.end - 1) == " " {
                    cols.end -= 1;
                    end = layout.literal.then_some(JOINT);
                }
            } else if !layout.padded || layout.rejoined {
                if !layout.reveal {
                    // No cell is wider than its text is long, so this skips only blanks.
                    let longest = screen.row_str(row).len().min(cols.end.into());
                    cols.end = longest as u16;
                }
                while !cols.is_empty() && text_at(cols.end - 1) == " " {
                    cols.end -= 1;
                }
            }
            if layout.rejoined && !cols.is_empty() {
                cols.start = cols
                    .clone()
                    .find(|c| text_at(*c) != " ")
                    .unwrap_or(cols.end);
                end = Some(JOINT);
            }
            for col in cols {
                hay.push(text_at(col), Position::new(row, col), layout);
            }
            hay.text.extend(end);
        }
        hay
    }

    /// Text that is not on the screen, as one row with a character in each cell.
    pub(super) fn of_chars(chars: &[char], layout: Layout) -> Haystack {
        let mut hay = Haystack::default();
        for (col, c) in (0..=u16::MAX).zip(chars) {
            hay.push(c.encode_utf8(&mut [0; 4]), Position::new(0, col), layout);
        }
        hay
    }

    fn push(&mut self, text: &str, at: Position, layout: Layout) {
        let start = self.text.len();
        if let [byte] = text.as_bytes() {
            let byte = if layout.fold_case {
                byte.to_ascii_lowercase()
            } else {
                *byte
            };
            self.text.push(byte as char);
        } else if text.is_empty() {
            return;
        } else {
            layout.append(&mut self.text, text);
        }
        self.cells.push((start..self.text.len(), at));
    }

    fn overlapping(&self, bytes: &Range<usize>) -> &[(Range<usize>, Position)] {
        let first = self
            .cells
            .partition_point(|(cell, _)| cell.end <= bytes.start);
        let end = self
            .cells
            .partition_point(|(cell, _)| cell.start < bytes.end);
        &self.cells[first..end.max(first)]
    }

    /// The cells that these bytes came from; for a wide character, its first half.
    pub(super) fn positions(&self, bytes: &Range<usize>) -> Vec<Position> {
        self.overlapping(bytes).iter().map(|(_, at)| *at).collect()
    }

    /// Whether these bytes stop short of an accent, as `cafe` does in `café`. A variation
    /// selector only picks a look, so it may be left out.
    pub(super) fn splits_a_cell(&self, bytes: &Range<usize>) -> bool {
        let last = self.overlapping(bytes).last();
        let rest = last.and_then(|(cell, _)| self.text.get(bytes.end..cell.end));
        rest.is_some_and(|rest| rest.chars().any(|c| !matches!(c, '\u{fe00}'..='\u{fe0f}')))
    }
}

/// Whether this row of the area soft-wraps into another row of the area.
pub(super) fn flows_on(screen: &Screen, area: &Area, row: u16) -> bool {
    screen.is_wrapped(row) && row + 1 < area.rows.end && area.cols == (0..screen.cols())
}
