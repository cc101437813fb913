//! What a screen shares with the ones before it, for those who keep many.

use std::sync::Arc;

use super::{Row, Screen};

/// About what one stored cell takes.
const CELL_BYTES: usize = 24;

impl Screen {
    pub(crate) fn shared_rows(&self) -> &[Arc<Row>] {
        &self.lines
    }

    /// The columns of a row up to the plain blanks at its end.
    pub(crate) fn used_cols(&self, row: u16) -> u16 {
        let line = self.lines.get(usize::from(row));
        line.map_or(0, |line| line.len() as u16).min(self.cols)
    }

    /// Whether a row has the same text and style in both.
    pub(crate) fn same_row(&self, row: u16, other: &Screen) -> bool {
        let row = usize::from(row);
        let pair = self.lines.get(row).zip(other.lines.get(row));
        pair.is_some_and(|(a, b)| Arc::ptr_eq(a, b) || a.same_cells(b))
    }

    /// About how much memory it takes to keep this screen as well as `kept`.
    pub(crate) fn bytes_beyond(&self, kept: Option<&Screen>) -> usize {
        let (ours, theirs) = (&*self.lines, kept.map_or(&[][..], |kept| &kept.lines));
        let (mut bytes, mut row) = (size_of_val(ours), 0);
        // This runs for each key, unoptimised, where an iterator costs several times as much.
        while row < ours.len() {
            if row >= theirs.len() || !Arc::ptr_eq(&ours[row], &theirs[row]) {
                bytes += size_of_val(&*ours[row]) + ours[row].len() * CELL_BYTES;
            }
            row += 1;
        }
        #[cfg(feature = "graphics")]
        if self.images().is_some() {
            bytes += self.image_bytes_beyond(kept);
        }
        bytes
    }

    #[cfg(feature = "graphics")]
    fn image_bytes_beyond(&self, kept: Option<&Screen>) -> usize {
        let pixels = |screen: &Screen| -> std::collections::BTreeMap<*const u8, usize> {
            let all = screen.images().into_iter();
            let all = all.flat_map(|it| it.placed.iter().chain(it.last_placed.iter()));
            all.map(|it| (it.image.rgba().as_ptr(), it.image.rgba().len()))
                .collect()
        };
        let theirs = kept.map(pixels).unwrap_or_default();
        let new = pixels(self)
            .into_iter()
            .filter(|(at, _)| !theirs.contains_key(at));
        new.map(|(_, bytes)| bytes).sum::<usize>() + size_of_val(self.placed())
    }
}
