//! An image at a place in the window.

use std::ops::Range;

use super::Image;
use crate::screen::{CELL_PIXELS, blend};

/// Pixels from `left` and `top` up to, but without, `right` and `bottom`.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Rect {
    pub left: i64,
    pub top: i64,
    pub right: i64,
    pub bottom: i64,
}

impl Rect {
    pub fn new(left: i64, top: i64, width: i64, height: i64) -> Rect {
        Rect {
            left,
            top,
            right: left + width,
            bottom: top + height,
        }
    }

    pub fn of_cells(row: i64, col: i64, rows: i64, cols: i64) -> Rect {
        let (width, height) = (i64::from(CELL_PIXELS.0), i64::from(CELL_PIXELS.1));
        Rect::new(col * width, row * height, cols * width, rows * height)
    }

    pub fn width(self) -> i64 {
        self.right - self.left
    }

    pub fn height(self) -> i64 {
        self.bottom - self.top
    }

    pub fn area(self) -> i64 {
        self.width().max(0).saturating_mul(self.height().max(0))
    }

    pub fn intersect(self, other: Rect) -> Rect {
        Rect {
            left: self.left.max(other.left),
            top: self.top.max(other.top),
            right: self.right.min(other.right),
            bottom: self.bottom.min(other.bottom),
        }
    }

    pub fn overlaps(self, other: Rect) -> bool {
        self.intersect(other).area() > 0
    }

    pub fn contains(self, other: Rect) -> bool {
        self.intersect(other) == other
    }

    pub fn moved(self, right: i64, down: i64) -> Rect {
        Rect::new(
            self.left + right,
            self.top + down,
            self.width(),
            self.height(),
        )
    }

    /// What is left around `hole`.
    pub fn without(self, hole: Rect) -> Vec<Rect> {
        if !self.overlaps(hole) {
            return vec![self];
        }
        let hole = self.intersect(hole);
        let parts = [
            Rect {
                bottom: hole.top,
                ..self
            },
            Rect {
                top: hole.bottom,
                ..self
            },
            Rect {
                left: self.left,
                right: hole.left,
                ..hole
            },
            Rect {
                left: hole.right,
                right: self.right,
                ..hole
            },
        ];
        parts.into_iter().filter(|part| part.area() > 0).collect()
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Placed {
    pub image: Image,
    /// The part of the image that is used. It is not empty.
    pub source: Rect,
    /// What that part is stretched over, in the window.
    pub target: Rect,
    /// The part of `target` that shows.
    pub clip: Rect,
    /// Below 0 it is under the text.
    pub z: i32,
}

impl Placed {
    /// Whether a cell's own background colour covers it.
    pub fn is_under_backgrounds(&self) -> bool {
        self.z < i32::MIN / 2
    }

    /// Paints over `line`, the window's pixels `xs` of row `y`, and makes opaque those it touches.
    /// Scaling takes the nearest pixel, so it adds no new colour.
    pub fn paint(&self, line: &mut [u8], xs: Range<i64>, y: i64) {
        let span = self
            .clip
            .intersect(Rect::new(xs.start, y, xs.end - xs.start, 1));
        if span.area() == 0 {
            return;
        }
        let (source, target) = (self.source, self.target);
        let down = (2 * (y - target.top) + 1) * source.height() / (2 * target.height());
        let from = &self.image.row((source.top + down) as u32)[source.left as usize * 4..];
        let to = &mut line[(span.left - xs.start) as usize * 4..][..span.width() as usize * 4];
        let (first, from_width, to_width) =
            (span.left - target.left, source.width(), target.width());
        if from_width == to_width && self.image.is_opaque() {
            return to.copy_from_slice(&from[first as usize * 4..][..to.len()]);
        }
        let (mut at, end) = (0, to.len());
        while at < end {
            let across = (2 * (first + at as i64 / 4) + 1) * from_width / (2 * to_width);
            let n = across as usize * 4;
            match from[n + 3] {
                0 => {}
                255 => (to[at], to[at + 1], to[at + 2]) = (from[n], from[n + 1], from[n + 2]),
                _ => blend(&mut to[at..], &from[n..]),
            }
            if from[n + 3] > 0 {
                to[at + 3] = 255;
            }
            at += 4;
        }
    }
}
