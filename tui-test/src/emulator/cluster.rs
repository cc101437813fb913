//! Code points that join the character before them: marks of no width and, in mode 2027, the rest
//! of a grapheme cluster.

use unicode_segmentation::UnicodeSegmentation;
use unicode_width::UnicodeWidthStr;

use super::machine::{Cursor, Machine};
use super::pen::Pen;

/// Nothing is added to a cell that holds this many bytes. The longest emoji has 35.
const FULL_CELL: usize = 18;
const FULL_CLUSTER: usize = 60;
const EMOJI_SELECTOR: char = '\u{fe0f}';
const JOINER: char = '\u{200d}';

/// A character on the cursor's row: its first column, width, text and pen.
type Character = (u16, u16, String, Pen);

fn is_one_cluster(text: &str) -> bool {
    text.graphemes(true).nth(1).is_none()
}

impl Machine {
    /// Adds a mark of no width to the character before the cursor.
    pub(super) fn combine(&mut self, mark: char) {
        self.is_after_mark = true;
        let Some(character @ (_, width, ..)) = self.extended_by(mark) else {
            return;
        };
        let width = match self.switches.clusters || mark == EMOJI_SELECTOR {
            true => character.2.width().clamp(1, 2) as u16,
            false => width,
        };
        if width >= character.1 || self.switches.clusters {
            self.redraw(character, width);
        }
    }

    /// Adds `c` to the character before the cursor, if they are one cluster of two columns at most.
    /// A wider one takes several cells, so that the columns add up as they do for the program.
    pub(super) fn continue_cluster(&mut self, c: char) -> bool {
        // Reading a cell back is slow, and most pairs show that there is no need.
        let may_join = std::mem::take(&mut self.is_after_mark)
            || !matches!(c, ..'\u{300}' | '─'..='▟')
                && (self.last_char).is_some_and(|last| is_one_cluster(&format!("{last}{c}")));
        let Some(character) = may_join.then(|| self.extended_by(c)).flatten() else {
            return false;
        };
        let width = character.2.width();
        // Half of a joined emoji has no width of its own yet.
        let is_joined = character.2[..character.2.len() - c.len_utf8()].ends_with(JOINER);
        let joins = (width <= 2 || is_joined) && is_one_cluster(&character.2);
        if joins {
            self.redraw(character, width.clamp(1, 2) as u16);
        }
        joins
    }

    /// The character before the cursor with `c` added to its text, unless there is none or it is full.
    fn extended_by(&mut self, c: char) -> Option<Character> {
        let next = self.cursor.col + u16::from(self.cursor.pending_wrap);
        let before = next.checked_sub(1)?;
        let (col, width, mut text, mut pen) = self.page.grid.character(self.cursor.row, before);
        if text.len() >= [FULL_CELL, FULL_CLUSTER][usize::from(self.switches.clusters)] {
            return None;
        }
        text.push(c);
        pen.echo |= self.pen.echo;
        Some((col, width, text, pen))
    }

    /// Draws a character again, now `width` columns wide.
    fn redraw(&mut self, (col, old_width, text, pen): Character, width: u16) {
        let (row, fits) = (self.cursor.row, col + width <= self.edge());
        if width == old_width {
            return self.page.grid.write_combined(row, col, &text, width, &pen);
        }
        if !fits && self.switches.no_wrap {
            return;
        }
        (self.cursor.col, self.cursor.pending_wrap) = (col, false);
        if !fits || width < old_width {
            // In the last column it moves to the next row, like any wide character.
            (self.page.grid).erase(row, col..col + old_width, pen.style.bg);
            self.make_room(width);
        }
        let Cursor { row, col, .. } = self.cursor;
        self.page.grid.write_combined(row, col, &text, width, &pen);
        self.advance_to(col + width);
    }
}
