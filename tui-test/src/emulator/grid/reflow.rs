//! A resize that wraps the screen and its history anew.

use std::sync::Arc;

use super::{Grid, MAX_HISTORY};
use crate::emulator::machine::Cursor;
use crate::screen::{Cell, Row, Style};

/// A row of the history.
pub(super) struct PastRow {
    pub text: String,
    /// `None` if the text is plain ASCII, or will never be shown again.
    pub cells: Option<Arc<Row>>,
    pub wrapped: bool,
    pub is_short: bool,
}

impl PastRow {
    fn new(cells: Arc<Row>, wrapped: bool, is_short: bool) -> PastRow {
        PastRow {
            text: cells.as_str().to_owned(),
            cells: Some(cells),
            wrapped,
            is_short,
        }
    }

    fn len(&self) -> usize {
        let plain = || self.text.trim_end_matches(' ').len();
        self.cells.as_ref().map_or_else(plain, |it| it.len())
    }

    fn cell(&self, col: usize) -> Cell<'_> {
        match &self.cells {
            Some(cells) => cells.cell(col),
            None => Cell {
                text: self.text.get(col..=col).unwrap_or(" "),
                ..Cell::BLANK
            },
        }
    }
}

/// A row, counted from the top of the history, and a column.
type Place = (usize, usize);

/// Wraps rows of `old_cols` at `cols`, and moves each of `places` with its cell.
fn rewrap(old: Vec<PastRow>, old_cols: usize, cols: usize, places: &mut [Place]) -> Vec<PastRow> {
    let (before, count) = (places.to_vec(), old.len());
    let (mut new, mut line) = (Vec::new(), Vec::new());
    for (number, row) in old.into_iter().enumerate() {
        let is_last = !row.wrapped || number + 1 == count;
        line.push(row);
        if !is_last {
            continue;
        }
        let first = number + 1 - line.len();
        let has_place = before.iter().any(|it| (first..=number).contains(&it.0));
        if line.len() == 1 && line[0].len() <= cols && !has_place {
            new.append(&mut line);
            continue;
        }
        let mut cells: Vec<Cell<'_>> = Vec::new();
        for (at, row) in (first..).zip(&line) {
            let mut end = row.len();
            if at < number {
                end = end.max(old_cols - usize::from(row.is_short));
            }
            // A background that only fills the row is no reason to wrap it.
            while at == number
                && end > 0
                && cells.len() + end > cols
                && is_filling(row.cell(end - 1))
            {
                end -= 1;
            }
            let end = (before.iter().filter(|it| it.0 == at)).fold(end, |end, it| end.max(it.1));
            for col in 0..=end {
                let cell = row.cell(col);
                let is_full = cells.len() + usize::from(cell.width) > cols;
                if col < end && is_full {
                    let full = Arc::new(Row::from_cells(&cells, true));
                    new.push(PastRow::new(full, true, cells.len() < cols));
                    cells.clear();
                }
                for (place, _) in places
                    .iter_mut()
                    .zip(&before)
                    .filter(|it| *it.1 == (at, col))
                {
                    *place = (new.len(), cells.len());
                }
                if col < end {
                    cells.push(cell);
                }
            }
        }
        new.push(PastRow::new(
            Arc::new(Row::from_cells(&cells, false)),
            false,
            false,
        ));
        line.clear();
    }
    new
}

fn is_filling(cell: Cell<'_>) -> bool {
    let bg = cell.style.bg;
    cell.text == " " && cell.style == Style { bg, ..Style::PLAIN }
}

impl Grid {
    /// Moves `cursor` with its cell. The top row stays while the text fits below it, and a screen
    /// that was full stays full, from the history.
    pub(in crate::emulator) fn reflow(&mut self, cols: u16, rows: u16, cursor: &mut Cursor) {
        let mut old = Vec::from(self.history.take().unwrap_or_default());
        let (old_top, shown) = (old.len(), self.read());
        let used = shown
            .iter()
            .rposition(|it| it.len() > 0)
            .unwrap_or(0)
            .max(cursor.row.into())
            + 1;
        let lines = shown.iter().zip(&self.lines).take(used);
        old.extend(lines.map(|(row, it)| PastRow::new(row.clone(), it.wrapped, it.is_short)));

        let next = usize::from(cursor.col) + usize::from(cursor.pending_wrap);
        let mut places = [(old_top, 0), (old_top + usize::from(cursor.row), next)];
        let mut new = rewrap(old, self.cols.into(), cols.into(), &mut places);
        let [(old_top, _), (row, col)] = places;
        let least = new.len().saturating_sub(rows.into());
        let top = match used == shown.len() {
            true => least,
            false => least.max(old_top),
        };
        let top = top.min(row);

        *self = Grid {
            reflows: true,
            scrolled_off: std::mem::take(&mut self.scrolled_off),
            ..Grid::new(cols, rows, true)
        };
        for (number, row) in (0..rows).zip(new.drain(top..)) {
            let cells = Vec::from_iter((0..row.len()).map(|col| row.cell(col)));
            self.paint(number, 0, &Row::from_cells(&cells, false), 0..cols);
            if row.wrapped && number + 1 < rows {
                self.wrap(number, row.is_short);
            }
        }
        self.history = Some(new.drain(top.saturating_sub(MAX_HISTORY)..).collect());
        *cursor = Cursor {
            row: (row - top) as u16,
            col: (col as u16).min(cols - 1),
            pending_wrap: col >= usize::from(cols),
        };
    }
}
