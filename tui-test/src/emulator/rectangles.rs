//! The VT420's edits of a rectangle of cells, which ignore the margins except as an origin.

use std::ops::Range;

use super::charset::width;
use super::machine::Machine;
use super::scanner::Sequence;

impl Machine {
    pub(super) fn rectangle_sequence(&mut self, sequence: &Sequence) -> Option<()> {
        match (sequence.private, sequence.intermediate, sequence.last) {
            // No cell can be protected, so DECSERA is DECERA.
            (0, b'$', b'z' | b'{') => {
                let (rows, cols) = self.rectangle(sequence, 0);
                self.erase(rows, cols);
            }
            (0, b'$', b'x') => {
                let is_printable =
                    |c: &char| matches!(c, ' '..='~' | '\u{a0}'..='\u{ff}') && width(*c) == 1;
                let fill = char::from_u32(sequence.get(0).into())
                    .filter(is_printable)?
                    .to_string();
                let (rows, cols) = self.rectangle(sequence, 1);
                for row in rows.clone() {
                    (cols.clone())
                        .for_each(|col| self.page.grid.write(row, col, &fill, 1, &self.pen));
                }
                self.cover_images(rows, cols);
            }
            (0, b'$', b'v') => {
                let (rows, cols) = self.rectangle(sequence, 0);
                let (top, left) = self.corner(sequence, 5);
                let to_rows = top..self.rows.min(top + rows.len() as u16);
                let to_cols = left..self.cols.min(left + cols.len() as u16);
                self.page
                    .grid
                    .copy((rows.start, cols.start), to_rows.clone(), to_cols.clone());
                self.cover_images(to_rows, to_cols);
            }
            _ => return None,
        }
        Some(())
    }

    fn origin(&self) -> (u16, u16) {
        match self.switches.origin {
            true => (self.top, self.left),
            false => (0, 0),
        }
    }

    /// The place in two parameters from `first` on. It may be just off the screen.
    fn corner(&self, sequence: &Sequence, first: usize) -> (u16, u16) {
        let (top, left) = self.origin();
        let place = |n, origin: u16, limit| origin.saturating_add(sequence.count(n) - 1).min(limit);
        (
            place(first, top, self.rows),
            place(first + 1, left, self.cols),
        )
    }

    /// The rows and columns in four parameters from `first` on.
    fn rectangle(&self, sequence: &Sequence, first: usize) -> (Range<u16>, Range<u16>) {
        let ((top, left), origin) = (self.corner(sequence, first), self.origin());
        let end = |n, origin: u16, limit| match sequence.get(n) {
            0 => limit,
            last => origin.saturating_add(last).min(limit),
        };
        let (bottom, right) = (
            end(first + 2, origin.0, self.rows),
            end(first + 3, origin.1, self.cols),
        );
        (top..bottom.max(top), left..right.max(left))
    }
}
