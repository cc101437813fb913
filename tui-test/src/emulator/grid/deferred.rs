//! Rows that vt100 is not told of until something needs it.
//!
//! A row is *pending* while it is known whole without the store: it has scrolled in, or has been
//! written again from its start. Until such a rewrite covers all that the row held, it is a *draft*.

use super::Grid;
use crate::emulator::pen::Pen;
use crate::screen::Color;

impl Grid {
    pub(super) fn is_pending(&self, row: u16) -> bool {
        row >= self.rows - self.pending_rows || self.lines[row as usize].is_rewritten
    }

    pub(super) fn has_draft(&self, row: u16) -> bool {
        matches!(self.draft_row, Some(it) if it == row)
    }

    /// Takes text that goes on a draft or a pending row, or starts a draft. False for any other.
    pub(super) fn defer(&mut self, row: u16, col: u16, text: &str, width: u16, pen: &Pen) -> bool {
        let extent = self.lines[row as usize].extent;
        if !self.has_draft(row) || col != self.draft.width() {
            self.draw_draft();
            if col >= extent && self.is_pending(row) {
                self.lines[row as usize]
                    .pending
                    .append(col, text, width, pen);
                return true;
            }
            if col > 0 {
                return false;
            }
            self.draft.clear();
            self.draft_row = Some(row);
        }
        self.draft.append(col, text, width, pen);
        if col + width >= extent {
            self.accept_draft(row);
        }
        true
    }

    /// The draft is now all that its row holds.
    pub(super) fn accept_draft(&mut self, row: u16) {
        let line = &mut self.lines[row as usize];
        std::mem::swap(&mut line.pending, &mut self.draft);
        (line.is_rewritten, line.extent) = (true, line.pending.width());
        self.draft_row = None;
    }

    pub(super) fn draw_draft(&mut self) {
        if let Some(row) = self.draft_row {
            self.draft_row = None;
            self.draw_row(row);
            self.draft.paint(&mut self.store, row);
        }
    }

    /// Brings one row of the store up to date.
    pub(super) fn draw_row(&mut self, row: u16) {
        self.draw_draft();
        if self.pending_rows > 0 {
            self.store.scroll(0, self.rows - 1, self.pending_rows, true);
            for row in self.rows - self.pending_rows..self.rows {
                let line = &mut self.lines[row as usize];
                line.pending.paint(&mut self.store, row);
                line.is_rewritten = false;
            }
            self.pending_rows = 0;
        }
        let line = &mut self.lines[row as usize];
        if line.is_rewritten {
            line.is_rewritten = false;
            self.store.erase(row, 0..self.cols, Color::Default);
            line.pending.paint(&mut self.store, row);
        }
    }

    /// Brings all of the store up to date.
    pub(super) fn draw_pending(&mut self) {
        (0..self.rows).for_each(|row| self.draw_row(row));
    }
}
