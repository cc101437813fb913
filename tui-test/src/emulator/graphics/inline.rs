//! Images that are part of the text. What is printed or erased over one cuts a hole in it, and
//! what moves the text moves that piece of it.

use std::ops::Range;

use super::Refusal;
use super::store::{MAX_PLACEMENTS, MAX_STORED_BYTES};
use crate::emulator::machine::Machine;
use crate::emulator::scanner::{ControlString, MAX_STRING};
use crate::screen::{CELL_PIXELS, Image, Placed, Rect};

/// One screen's pieces, from the bottom up. Those of one image are side by side.
#[derive(Default)]
pub(super) struct Inline(Vec<Placed>);

/// Where the cursor goes after an image.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum After {
    Stay,
    /// To its last row.
    Down,
    /// To the right of its last row.
    Past,
}

fn moved(placed: &Placed, down: i64, right: i64, within: Rect) -> Option<Placed> {
    let by = Rect::of_cells(down, right, 0, 0);
    let clip = placed
        .clip
        .intersect(within)
        .moved(by.left, by.top)
        .intersect(within);
    (clip.area() > 0).then(|| Placed {
        target: placed.target.moved(by.left, by.top),
        clip,
        ..placed.clone()
    })
}

impl Inline {
    pub(super) fn pieces(&self) -> impl Iterator<Item = &Placed> {
        self.0.iter()
    }

    /// Cuts out `area`, and puts back what `keep` makes of each piece that reaches into it.
    fn cut(&mut self, area: Rect, keep: impl Fn(&Placed) -> Option<Placed>) {
        if !self.0.iter().any(|it| it.clip.overlaps(area)) {
            return;
        }
        for piece in std::mem::take(&mut self.0) {
            let rest = piece.clip.without(area).into_iter();
            self.0.extend(rest.map(|clip| Placed {
                clip,
                ..piece.clone()
            }));
            self.0
                .extend(keep(&piece).filter(|_| piece.clip.overlaps(area)));
        }
        self.0.drain(..self.0.len().saturating_sub(MAX_PLACEMENTS));
    }

    fn add(&mut self, placed: Placed) {
        if placed.image.is_opaque() {
            self.cut(placed.clip, |_| None);
        }
        self.0.push(placed);
        let (mut bytes, mut last) = (0, None);
        let too_old = self.0.iter().rposition(|it| {
            let pixels = it.image.rgba();
            if last.replace(pixels.as_ptr()) != Some(pixels.as_ptr()) {
                bytes += pixels.len();
            }
            bytes > MAX_STORED_BYTES
        });
        let surplus = self.0.len().saturating_sub(MAX_PLACEMENTS);
        self.0.drain(..too_old.map_or(0, |it| it + 1).max(surplus));
    }

    pub(super) fn follow_resize(&mut self, down: i64) {
        let largest = Rect::of_cells(0, 0, 1000, 1000);
        self.cut(largest, |it| moved(it, down, 0, largest));
    }
}

fn area(rows: Range<u16>, cols: Range<u16>) -> Rect {
    Rect::of_cells(
        rows.start.into(),
        cols.start.into(),
        rows.len() as i64,
        cols.len() as i64,
    )
}

impl Machine {
    /// Acts on a string that holds an image, in a protocol that the terminal has.
    pub(in crate::emulator) fn inline_image(&mut self, string: &ControlString<'_>) -> Option<()> {
        let protocols = self.graphics.as_ref()?.protocols;
        let whole = match string.too_long {
            true => Err(Refusal::new(
                "EFBIG",
                format!("one sequence is over {} MiB", MAX_STRING >> 20),
            )),
            false => Ok(()),
        };
        let (what, outcome) = match string.kind {
            b'P' if protocols.sixel => ("sixel image", self.sixel(string.payload, whole)?),
            b']' if protocols.iterm2 => ("iTerm2 image", self.iterm2(string.payload, whole)?),
            _ => return None,
        };
        if let Err(refusal) = outcome {
            self.graphics.as_mut()?.note(what, &refusal);
        }
        Some(())
    }

    /// Shows an image at the cursor, stretched to this many pixels.
    pub(super) fn show_inline(&mut self, image: Image, (width, height): (i64, i64), after: After) {
        let cells = |pixels: i64, cell: u16| (pixels - 1) / i64::from(cell) + 1;
        let (mut top, col) = (i64::from(self.cursor.row), i64::from(self.cursor.col));
        let mut room = area(0..self.rows, 0..self.cols);
        if after != After::Stay {
            let down = cells(height, CELL_PIXELS.1) - 1;
            let scrolls = self.cursor.row <= self.bottom && self.is_between_side_margins();
            self.cursor.pending_wrap = false;
            (0..down.min(2 * i64::from(self.rows))).for_each(|_| self.index());
            if scrolls {
                room = area(self.top.min(top as u16)..self.rows, 0..self.cols);
                top = i64::from(self.cursor.row) - down;
            }
        }
        if after == After::Past {
            let next = (col + cells(width, CELL_PIXELS.0)).min(self.edge().into());
            self.advance_to(next as u16);
        }
        let corner = Rect::of_cells(top, col, 0, 0);
        let target = Rect::new(corner.left, corner.top, width, height);
        if let Some(graphics) = &mut self.graphics {
            graphics.inline[usize::from(self.modes.alternate_screen)].add(Placed {
                source: Rect::new(0, 0, image.width().into(), image.height().into()),
                image,
                target,
                clip: target.intersect(room),
                z: 0,
            });
            graphics.shown.edits += 1;
            graphics.has_new_image = true;
        }
    }

    /// These cells have been printed or erased.
    pub(in crate::emulator) fn cover_images(&mut self, rows: Range<u16>, cols: Range<u16>) {
        if let Some(graphics) = &mut self.graphics {
            graphics.inline[usize::from(self.modes.alternate_screen)]
                .cut(area(rows, cols), |_| None);
        }
    }

    /// The text of these cells has moved among them.
    pub(in crate::emulator) fn shift_images(
        &mut self,
        rows: Range<u16>,
        cols: Range<u16>,
        down: i64,
        right: i64,
    ) {
        if let Some(graphics) = &mut self.graphics {
            let area = area(rows, cols);
            graphics.inline[usize::from(self.modes.alternate_screen)]
                .cut(area, |it| moved(it, down, right, area));
        }
    }
}
