//! The rows of one screen: edits go to the [`Store`], and only rows that changed are read back.

mod areas;
mod deferred;
mod reflow;

use std::collections::VecDeque;
use std::ops::Range;
use std::sync::Arc;

use reflow::PastRow;

use super::pen::Pen;
use super::pending_row::PendingRow;
use super::store::Store;
use crate::screen::{Color, Row};

pub(super) const MAX_HISTORY: usize = 2000;
const MAX_SCROLLED_OFF: usize = 16 << 20;

#[derive(Default)]
struct Line {
    /// Every cell from this column on is a plain blank.
    extent: u16,
    wrapped: bool,
    /// It wrapped a column early, before a wide character.
    is_short: bool,
    /// Nothing has been written left of this column since the grid was uncovered.
    left_over: u16,
    /// The row as last read, until it changes.
    read: Option<Arc<Row>>,
    pending: PendingRow,
    /// `pending` replaces what the store has.
    is_rewritten: bool,
}

impl Line {
    fn drawn_from(&mut self, col: u16) {
        if col < self.left_over {
            self.left_over = col;
        }
    }

    fn clear(&mut self) {
        (self.extent, self.left_over, self.wrapped, self.read) = (0, 0, false, None);
        self.is_rewritten = false;
    }
}

pub(super) struct Grid {
    store: Store,
    cols: u16,
    rows: u16,
    lines: VecDeque<Line>,
    /// This many rows at the bottom are pending, and the store is as many scrolls behind.
    pending_rows: u16,
    draft: PendingRow,
    draft_row: Option<u16>,
    /// All rows as last read, until one changes.
    read: Option<Arc<[Arc<Row>]>>,
    blank: Arc<Row>,
    /// False once no row can have anything left over.
    is_uncovered: bool,
    /// Rows that scrolled off the top. The alternate screen keeps none.
    history: Option<VecDeque<PastRow>>,
    /// A resize wraps the text anew, so the history keeps its styles.
    pub(super) reflows: bool,
    /// The text of those rows since it was last taken, with soft wraps joined and without echo.
    pub(super) scrolled_off: String,
}

impl Grid {
    pub(super) fn new(cols: u16, rows: u16, keeps_history: bool) -> Grid {
        Grid {
            store: Store::new(cols, rows),
            cols,
            rows,
            lines: (0..rows).map(|_| Line::default()).collect(),
            pending_rows: 0,
            draft: PendingRow::default(),
            draft_row: None,
            read: None,
            blank: Arc::default(),
            is_uncovered: false,
            history: keeps_history.then(VecDeque::new),
            reflows: false,
            scrolled_off: String::new(),
        }
    }

    /// Cuts or pads without reflowing. Returns how far the text moved up to keep `keep_row` in view.
    pub(super) fn resize(&mut self, cols: u16, rows: u16, keep_row: u16) -> u16 {
        let shift = (keep_row + 1).saturating_sub(rows);
        if shift > 0 {
            self.scroll_up(0, self.rows - 1, shift, Color::Default, true);
        }
        self.draw_pending();
        self.store.resize(cols, rows);
        self.lines.resize_with(rows.into(), Line::default);
        for line in &mut self.lines {
            line.extent = line.extent.min(cols);
            line.wrapped &= cols == self.cols;
            line.read = None;
        }
        (self.cols, self.rows, self.read) = (cols, rows, None);
        self.set_wrapped(rows - 1, false);
        shift
    }

    /// Draws text without combining marks that is `width` columns wide and fits in the row.
    pub(super) fn write(&mut self, row: u16, col: u16, text: &str, width: u16, pen: &Pen) {
        if !self.defer(row, col, text, width, pen) {
            self.draw_row(row);
            self.store.write(row, col, text, width, pen);
        }
        self.wrote(row, col, col + width);
    }

    /// Draws one character with its combining marks.
    pub(super) fn write_combined(&mut self, row: u16, col: u16, text: &str, width: u16, pen: &Pen) {
        self.draw_draft();
        let is_pending = self.is_pending(row);
        let pending = &mut self.lines[row as usize].pending;
        if !is_pending || pending.combine(col, text, width, pen).is_none() {
            self.draw_row(row);
            self.store.write(row, col, text, width, pen);
        }
        self.wrote(row, col, col + width);
    }

    /// The first column, width, text and pen of the character that covers a cell.
    pub(super) fn character(&mut self, row: u16, col: u16) -> (u16, u16, String, Pen) {
        self.draw_draft();
        let last = self.lines[row as usize].pending.last_character();
        match last.filter(|_| self.is_pending(row)) {
            Some((first, width, text, pen)) if first + width == col + 1 => {
                (first, width, text.to_owned(), pen.clone())
            }
            _ => {
                self.draw_row(row);
                self.store.character(row, col)
            }
        }
    }

    pub(super) fn erase(&mut self, row: u16, mut cols: Range<u16>, bg: Color) {
        if cols.start == cols.end {
            return;
        }
        if cols.end == self.cols {
            self.set_wrapped(row, false);
            self.lines[row as usize].drawn_from(cols.start);
            if self.has_draft(row)
                && cols.start == self.draft.width()
                && matches!(bg, Color::Default)
            {
                self.accept_draft(row);
                self.touch(row);
            }
        }
        let mut extent = self.lines[row as usize].extent;
        if !matches!(bg, Color::Default) {
            extent = extent.max(cols.end);
        } else if cols.end >= extent {
            (cols.end, extent) = (extent, cols.start);
        }
        if cols.start < cols.end {
            self.draw_row(row);
            self.store.erase(row, cols, bg);
            self.touch(row).extent = extent;
        }
    }

    pub(super) fn erase_rows(&mut self, rows: Range<u16>, bg: Color) {
        rows.for_each(|row| self.erase(row, 0..self.cols, bg));
    }

    pub(super) fn insert_cells(&mut self, row: u16, col: u16, count: u16, bg: Color) {
        let (count, cols) = (count.min(self.cols - col), self.cols);
        self.draw_row(row);
        self.store.insert_cells(row, col, count);
        let line = self.touch(row);
        line.extent = cols.min(line.extent + count);
        if bg != Color::Default {
            self.erase(row, col..col + count, bg);
        }
    }

    pub(super) fn delete_cells(&mut self, row: u16, col: u16, count: u16, bg: Color) {
        let count = count.min(self.cols - col);
        self.draw_row(row);
        self.store.delete_cells(row, col, count);
        self.touch(row);
        self.erase(row, self.cols - count..self.cols, bg);
    }

    /// Moves the rows from `top` to `bottom` up. With `keep`, those that leave the screen's top
    /// go into the history.
    pub(super) fn scroll_up(&mut self, top: u16, bottom: u16, count: u16, bg: Color, keep: bool) {
        let count = count.min(bottom + 1 - top);
        let whole = top == 0 && bottom == self.rows - 1;
        if whole && keep && count == 1 && matches!(bg, Color::Default) {
            return self.scroll_in_pending_row();
        }
        self.draw_pending();
        if keep {
            (top..top + count).for_each(|row| self.note_leaving(row, top == 0));
        }
        self.set_wrapped(bottom, false);
        self.store.scroll(top, bottom, count, true);
        self.lines.make_contiguous()[top.into()..=bottom.into()].rotate_left(count.into());
        self.scrolled(top, bottom + 1 - count..bottom + 1, bg);
    }

    pub(super) fn scroll_down(&mut self, top: u16, bottom: u16, count: u16, bg: Color) {
        let count = count.min(bottom + 1 - top);
        self.draw_pending();
        self.store.scroll(top, bottom, count, false);
        self.lines.make_contiguous()[top.into()..=bottom.into()].rotate_right(count.into());
        self.set_wrapped(bottom, false);
        self.scrolled(top, top..top + count, bg);
    }

    pub(super) fn set_wrapped(&mut self, row: u16, wrapped: bool) {
        if self.lines[row as usize].wrapped != wrapped {
            self.touch(row).wrapped = wrapped;
        }
    }

    /// The text of this row goes on in the next.
    pub(super) fn wrap(&mut self, row: u16, is_short: bool) {
        self.set_wrapped(row, true);
        self.lines[row as usize].is_short = is_short;
    }

    pub(super) fn is_wrapped(&self, row: u16) -> bool {
        self.lines[row as usize].wrapped
    }

    pub(super) fn read(&mut self) -> Arc<[Arc<Row>]> {
        let read = match self.read.take() {
            Some(read) => read,
            None => (0..self.rows).map(|row| self.read_row(row)).collect(),
        };
        self.read.insert(read).clone()
    }

    /// The grid comes back into view, and all that it holds is old.
    pub(super) fn uncover(&mut self) {
        self.is_uncovered = true;
        for line in &mut self.lines {
            line.left_over = self.cols;
        }
    }

    /// For each row, how many columns have not been written since [`uncover`](Self::uncover).
    pub(super) fn left_over(&mut self) -> Option<Arc<[u16]>> {
        self.is_uncovered = self.is_uncovered && self.lines.iter().any(|it| it.left_over > 0);
        (self.is_uncovered).then(|| self.lines.iter().map(|it| it.left_over).collect())
    }

    pub(super) fn history(&self) -> Vec<String> {
        let rows = self.history.iter().flatten();
        rows.map(|row| row.text.trim_end_matches(' ').into())
            .collect()
    }

    pub(super) fn clear_history(&mut self) {
        self.history.as_mut().map(VecDeque::clear);
    }

    fn wrote(&mut self, row: u16, start: u16, end: u16) {
        let cols = self.cols;
        let line = self.touch(row);
        line.extent = line.extent.max(end);
        line.wrapped &= end < cols;
        line.drawn_from(start);
    }

    fn touch(&mut self, row: u16) -> &mut Line {
        let line = &mut self.lines[row as usize];
        (self.read, line.read) = (None, None);
        line
    }

    fn scrolled(&mut self, top: u16, new_rows: Range<u16>, bg: Color) {
        new_rows.clone().for_each(|row| self.touch(row).clear());
        self.erase_rows(new_rows, bg);
        if top > 0 {
            self.set_wrapped(top - 1, false);
        }
    }

    fn scroll_in_pending_row(&mut self) {
        self.draw_draft();
        self.note_leaving(0, true);
        self.lines.rotate_left(1);
        if self.pending_rows < self.rows {
            self.pending_rows += 1;
        }
        let line = self.touch(self.rows - 1);
        line.clear();
        line.pending.clear();
    }

    /// A row is about to scroll away. Only one that leaves the screen's top goes into the history.
    fn note_leaving(&mut self, row: u16, is_at_top: bool) {
        let line = &self.lines[row as usize];
        let (wrapped, is_pending) = (line.wrapped, self.is_pending(row));
        let is_full = |history: &&mut VecDeque<PastRow>| is_at_top && history.len() == MAX_HISTORY;
        let oldest = self
            .history
            .as_mut()
            .filter(is_full)
            .and_then(VecDeque::pop_front);
        let mut text = oldest.map(|it| it.text).unwrap_or_default();
        let is_plain = !self.reflows || (is_pending && line.pending.is_plain_ascii());
        let is_short = line.is_short;
        let cells = (!is_plain).then(|| self.read_row(row));
        if is_pending && self.lines[row as usize].pending.take_plain_text(&mut text) {
            self.scrolled_off.push_str(&text);
        } else {
            let read = self.read_row(row);
            read.as_str().clone_into(&mut text);
            read.push_without_echo(&mut self.scrolled_off);
        }
        self.end_scrolled_off(wrapped);
        if let Some(history) = self.history.as_mut().filter(|_| is_at_top) {
            history.push_back(PastRow {
                text,
                cells,
                wrapped,
                is_short,
            });
        }
    }

    fn end_scrolled_off(&mut self, wrapped: bool) {
        if !wrapped {
            self.scrolled_off.push('\n');
        }
        // It is not taken during a synchronized frame, which may never end.
        if self.scrolled_off.len() > MAX_SCROLLED_OFF {
            self.scrolled_off.clear();
        }
    }

    fn read_row(&mut self, row: u16) -> Arc<Row> {
        if self.has_draft(row) {
            self.draw_draft();
        }
        let line = &mut self.lines[row as usize];
        if let Some(read) = &line.read {
            return read.clone();
        }
        let read = if line.extent == 0 && !line.wrapped {
            self.blank.clone()
        } else if line.is_rewritten || row >= self.rows - self.pending_rows {
            Arc::new(line.pending.read(line.wrapped))
        } else {
            Arc::new(
                self.store
                    .read(row + self.pending_rows, line.extent, line.wrapped),
            )
        };
        line.read.insert(read).clone()
    }

    /// Drops every cache, so that the next read takes each cell from vt100.
    #[cfg(test)]
    pub(super) fn invalidate(&mut self) {
        self.draw_pending();
        (0..self.rows).for_each(|row| self.touch(row).extent = self.cols);
    }

    #[cfg(test)]
    pub(super) fn pen_count(&self) -> usize {
        self.store.pen_count()
    }
}
