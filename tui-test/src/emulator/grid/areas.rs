//! Edits of a part of the screen's width, which vt100 lacks. They read the cells and draw them again.

use std::ops::Range;

use super::Grid;
use crate::emulator::pen::Pen;
use crate::screen::{Color, Row};

impl Grid {
    /// Moves what is in an area, and fills the cells that it leaves with `bg`.
    pub(in crate::emulator) fn shift(
        &mut self,
        rows: Range<u16>,
        cols: Range<u16>,
        down: i32,
        right: i32,
        bg: Color,
    ) {
        let before = Vec::from_iter(rows.clone().map(|row| self.read_row(row)));
        let inside = |col: i32| col.clamp(cols.start.into(), cols.end.into()) as u16;
        let moved = |by: i32| inside(i32::from(cols.start) + by)..inside(i32::from(cols.end) + by);
        let (from, to) = (moved(-right), moved(right));
        for (index, row) in (0..).zip(rows) {
            self.erase(row, cols.clone(), bg);
            if let Some(source) = usize::try_from(index - down)
                .ok()
                .and_then(|it| before.get(it))
            {
                self.erase(row, to.clone(), Color::Default);
                self.paint(row, to.start, source, from.clone());
            }
        }
    }

    /// Fills an area with a copy of the one whose corner is at `top` and `left`.
    pub(in crate::emulator) fn copy(
        &mut self,
        (top, left): (u16, u16),
        rows: Range<u16>,
        cols: Range<u16>,
    ) {
        let sources = Vec::from_iter((top..).take(rows.len()).map(|row| self.read_row(row)));
        for (row, source) in rows.zip(sources) {
            self.erase(row, cols.clone(), Color::Default);
            self.paint(row, cols.start, &source, left..left + cols.len() as u16);
        }
    }

    /// Draws these cells of `from` at a place that is blank. Half a wide character is left out.
    pub(super) fn paint(&mut self, row: u16, col: u16, from: &Row, cols: Range<u16>) {
        for at in cols.start..cols.end.min(from.len() as u16) {
            let (cell, col) = (from.cell(at.into()), col + at - cols.start);
            if cell.width > 0 && at + cell.width() <= cols.end {
                self.write_combined(row, col, cell.text, cell.width(), &Pen::of(cell));
            }
        }
    }

    /// These cells are about to scroll away.
    pub(in crate::emulator) fn note_cells_leaving(&mut self, rows: Range<u16>, cols: Range<u16>) {
        for row in rows {
            let read = self.read_row(row);
            let cells = Vec::from_iter(cols.clone().map(|col| read.cell(col.into())));
            Row::from_cells(&cells, false).push_without_echo(&mut self.scrolled_off);
            self.end_scrolled_off(false);
        }
    }
}
