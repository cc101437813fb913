//! Screens made from text, and copies of a screen with some cells changed.

use std::collections::BTreeMap;
use std::ops::Range;
use std::sync::Arc;

use unicode_width::UnicodeWidthChar;

use super::{Area, Cell, Highlight, Position, Row, Screen, Status};

impl Screen {
    /// A screen made from text, with the cursor at home. Long lines soft-wrap; rows that do not fit are dropped.
    pub(crate) fn from_text(cols: u16, rows: u16, text: &str) -> Screen {
        Screen::from_characters(cols, rows, text.split('\n').map(characters))
    }

    /// The same from lines of characters, each with its width.
    pub(super) fn from_characters<'a>(
        cols: u16,
        rows: u16,
        text: impl Iterator<Item = impl IntoIterator<Item = (&'a str, u8)>>,
    ) -> Screen {
        let mut lines = Vec::new();
        for line in text {
            let mut cells = Vec::new();
            for (text, width) in line {
                if cells.len() + usize::from(width) > usize::from(cols) {
                    lines.push(Arc::new(Row::from_cells(&cells, true)));
                    cells.clear();
                }
                let cell = Cell {
                    text,
                    width,
                    ..Cell::BLANK
                };
                cells.push(cell);
                if width == 2 {
                    cells.push(cell.second_half());
                }
            }
            lines.push(Arc::new(Row::from_cells(&cells, false)));
        }
        lines.resize(rows.into(), Arc::default());
        Screen::new(cols, lines.into(), Status::default())
    }

    /// A copy in which these cells are marked as the echo of the test's typing.
    pub(crate) fn with_echo(&self, places: &[Position]) -> Screen {
        self.edited(places.iter().map(|at| (*at, ())), |cells, col, ()| {
            cells[col].echo = true;
        })
    }

    /// A copy in which these cells have this style.
    #[cfg(test)]
    pub(crate) fn with_style(&self, places: &[Position], style: super::Style) -> Screen {
        self.with_styles(places.iter().map(|at| (*at, style)))
    }

    pub(super) fn with_styles(
        &self,
        styles: impl Iterator<Item = (Position, super::Style)>,
    ) -> Screen {
        self.edited(styles, |cells, col, style| cells[col].style = style)
    }

    /// A copy with other characters in these cells, which then are not echo. No column moves: the
    /// other half of a wide character that is hit becomes blank. Places off the screen are ignored.
    pub(crate) fn with_text(&self, changes: &[(Position, char)], keep_style: bool) -> Screen {
        let texts: Vec<String> = changes.iter().map(|(_, c)| c.to_string()).collect();
        let changes = changes.iter().zip(&texts);
        let changes = changes.map(|((at, c), text)| (*at, (text.as_str(), width_of(*c))));
        self.edited(changes, |cells, col, (text, width)| {
            let end = col + usize::from(width);
            if end > cells.len() {
                return;
            }
            (col..end).for_each(|col| split_wide(cells, col));
            let base = if keep_style { cells[col] } else { Cell::BLANK };
            cells[col] = Cell {
                text,
                width,
                echo: false,
                ..base
            };
            if width == 2 {
                cells[col + 1] = cells[col].second_half();
            }
        })
    }

    /// A copy with this narrow character in every cell of these rows, which must be on the screen.
    pub(crate) fn with_rows_of(&self, c: char, rows: Range<u16>) -> Screen {
        let text = c.to_string();
        let cell = Cell {
            text: &text,
            ..Cell::BLANK
        };
        let mut filled = [None, None];
        let mut lines = self.lines.to_vec();
        for line in &mut lines[rows.start.into()..rows.end.into()] {
            let fill = || Arc::new(Row::from_cells(&vec![cell; self.cols.into()], line.wrapped));
            *line = Arc::clone(filled[usize::from(line.wrapped)].get_or_insert_with(fill));
        }
        Screen::new(self.cols, lines.into(), self.status.clone())
    }

    /// The text and styles of `area`, as a screen of that size. A cursor outside it is hidden.
    pub(crate) fn cropped(&self, area: &Area) -> Screen {
        let crop = |row: u16| {
            let line = &self.lines[usize::from(row)];
            let mut cells: Vec<_> = (0..self.cols).map(|col| line.cell(col.into())).collect();
            let cols = usize::from(area.cols.start)..usize::from(area.cols.end);
            // A wide character belongs to the region that has its first half.
            if cells[cols.start].width == 0 {
                split_wide(&mut cells, cols.start);
            }
            Arc::new(Row::from_cells(&cells[cols], false))
        };
        let (at, has_cursor) = (self.cursor(), area.contains(self.cursor()));
        let inside = || Position::new(at.row - area.rows.start, at.col - area.cols.start);
        let status = Status {
            cursor: if has_cursor {
                inside()
            } else {
                Position::new(0, 0)
            },
            cursor_visible: has_cursor && self.cursor_visible(),
            theme: self.theme(),
            ..Status::default()
        };
        Screen::new(
            area.cols.len() as u16,
            area.rows.clone().map(crop).collect(),
            status,
        )
    }

    /// The same screen, on which a selection is known by `highlight`.
    pub(crate) fn with_highlight(mut self, highlight: Option<Arc<Highlight>>) -> Screen {
        self.status.highlight = highlight;
        self
    }

    /// A copy with another title.
    pub(crate) fn with_title(&self, title: &str) -> Screen {
        let status = Status {
            title: title.into(),
            ..self.status.clone()
        };
        Screen::new(self.cols, self.lines.clone(), status)
    }

    fn edited<'a, T>(
        &'a self,
        changes: impl Iterator<Item = (Position, T)>,
        apply: impl Fn(&mut [Cell<'a>], usize, T),
    ) -> Screen {
        let mut touched: BTreeMap<usize, Vec<Cell<'a>>> = BTreeMap::new();
        for (at, change) in changes.filter(|(at, _)| at.row < self.rows() && at.col < self.cols) {
            let line = &self.lines[usize::from(at.row)];
            let cells = touched
                .entry(at.row.into())
                .or_insert_with(|| (0..self.cols).map(|col| line.cell(col.into())).collect());
            apply(cells, at.col.into(), change);
        }
        let mut lines = self.lines.to_vec();
        for (row, cells) in touched {
            lines[row] = Arc::new(Row::from_cells(&cells, lines[row].wrapped));
        }
        Screen::new(self.cols, lines.into(), self.status.clone())
    }
}

/// Each code point that takes room, with the marks after it, and its width.
pub(super) fn characters(line: &str) -> impl Iterator<Item = (&str, u8)> {
    let mut chars = line.char_indices().peekable();
    std::iter::from_fn(move || {
        let (start, c) = chars.next()?;
        while chars.next_if(|(_, c)| c.width() == Some(0)).is_some() {}
        let end = chars.peek().map_or(line.len(), |(at, _)| *at);
        Some((&line[start..end], width_of(c)))
    })
}

fn width_of(c: char) -> u8 {
    if c.width() == Some(2) { 2 } else { 1 }
}

/// Turns the wide character that covers `col`, if any, into two blanks.
fn split_wide(cells: &mut [Cell<'_>], col: usize) {
    let first = match cells[col].width {
        0 => col.saturating_sub(1),
        2 => col,
        _ => return,
    };
    for cell in cells.iter_mut().skip(first).take(2) {
        (cell.text, cell.width) = (" ", 1);
    }
}
