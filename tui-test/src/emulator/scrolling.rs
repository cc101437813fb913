//! Moving text between the margins, and the images that belong to it.

use std::ops::Range;

use super::machine::Machine;
use crate::screen::Color;

impl Machine {
    pub(super) fn has_side_margins(&self) -> bool {
        self.left > 0 || self.right + 1 < self.cols
    }

    pub(super) fn is_between_side_margins(&self) -> bool {
        self.left <= self.cursor.col && self.cursor.col <= self.right
    }

    /// Moves down a row, and scrolls at the bottom of the region.
    pub(super) fn index(&mut self) {
        self.cursor.pending_wrap = false;
        if self.cursor.row != self.bottom {
            self.cursor.row += (self.cursor.row + 1 < self.rows) as u16;
        } else if self.is_between_side_margins() {
            self.scroll(-1);
        }
    }

    pub(super) fn reverse_index(&mut self) {
        self.cursor.pending_wrap = false;
        if self.cursor.row != self.top {
            self.cursor.row = self.cursor.row.saturating_sub(1);
        } else if self.is_between_side_margins() {
            self.scroll(1);
        }
    }

    /// Scrolls the whole region.
    pub(super) fn scroll(&mut self, down: i32) {
        self.shift_rows(self.top, down, true);
        if self.graphics.is_some() {
            self.scroll_images(down.into());
        }
    }

    /// Moves the region's rows from `top` on. With `keep`, the text that leaves is not forgotten.
    pub(super) fn shift_rows(&mut self, top: u16, down: i32, keep: bool) {
        let (bottom, count, bg) = (self.bottom, down.unsigned_abs() as u16, self.pen.style.bg);
        let (rows, cols) = (top..bottom + 1, self.left..self.right + 1);
        if self.graphics.is_some() {
            self.shift_images(rows.clone(), cols.clone(), down.into(), 0);
        }
        if self.has_side_margins() {
            if keep && down < 0 {
                let leaving = top..rows.end.min(top.saturating_add(count));
                self.page.grid.note_cells_leaving(leaving, cols.clone());
            }
            self.page.grid.shift(rows, cols, down, 0, bg);
        } else if down < 0 {
            self.page.grid.scroll_up(top, bottom, count, bg, keep);
        } else {
            self.page.grid.scroll_down(top, bottom, count, bg);
        }
    }

    /// DECBI and DECFI: moves a column, and scrolls at the margin.
    pub(super) fn index_sideways(&mut self, right: i16) {
        let (col, margin) = (
            self.cursor.col,
            if right < 0 { self.left } else { self.right },
        );
        match col == margin {
            true => self.scroll_sideways((-right).into()),
            false => self.move_to_col(col.saturating_add_signed(right)),
        }
    }

    pub(super) fn scroll_sideways(&mut self, right: i32) {
        let (rows, cols) = (self.top..self.bottom + 1, self.left..self.right + 1);
        if rows.contains(&self.cursor.row) && self.is_between_side_margins() {
            self.shift_cells(rows, cols, right, self.pen.style.bg);
        }
    }

    /// Moves the cells of an area sideways.
    pub(super) fn shift_cells(
        &mut self,
        rows: Range<u16>,
        cols: Range<u16>,
        right: i32,
        bg: Color,
    ) {
        let (col, count) = (cols.start, right.unsigned_abs() as u16);
        self.shift_images(rows.clone(), cols.clone(), 0, right.into());
        let grid = &mut self.page.grid;
        match right {
            _ if cols.end < self.cols => grid.shift(rows, cols, 0, right, bg),
            0.. => rows.for_each(|row| grid.insert_cells(row, col, count, bg)),
            _ => rows.for_each(|row| grid.delete_cells(row, col, count, bg)),
        }
    }
}
