//! Unicode placeholders: cells of text that each show a piece of a virtual placement.

use super::placement::Placement;
use crate::screen::{Cell, Color, PLACEHOLDER, Placed, Rect, Screen};

/// The combining marks that the protocol counts with, from 0: runs of a first code point and a length.
#[rustfmt::skip]
const MARKS: [(u32, u32); 86] = [
    (0x305, 1), (0x30d, 2), (0x310, 1), (0x312, 1), (0x33d, 3), (0x346, 1), (0x34a, 3), (0x350, 3),
    (0x357, 1), (0x35b, 1), (0x363, 13), (0x483, 5), (0x592, 4), (0x597, 3), (0x59c, 6),
    (0x5a8, 2), (0x5ab, 2), (0x5af, 1), (0x5c4, 1), (0x610, 8), (0x657, 5), (0x65d, 2), (0x6d6, 7),
    (0x6df, 4), (0x6e4, 1), (0x6e7, 2), (0x6eb, 2), (0x730, 1), (0x732, 2), (0x735, 2), (0x73a, 1),
    (0x73d, 1), (0x73f, 3), (0x743, 1), (0x745, 1), (0x747, 1), (0x749, 2), (0x7eb, 7), (0x7f3, 1),
    (0x816, 4), (0x81b, 9), (0x825, 3), (0x829, 5), (0x951, 1), (0x953, 2), (0xf82, 2), (0xf86, 2),
    (0x135d, 3), (0x17dd, 1), (0x193a, 1), (0x1a17, 1), (0x1a75, 8), (0x1b6b, 1), (0x1b6d, 7),
    (0x1cd0, 3), (0x1cda, 2), (0x1ce0, 1), (0x1dc0, 2), (0x1dc3, 7), (0x1dcb, 2), (0x1dd1, 22),
    (0x1dfe, 1), (0x20d0, 2), (0x20d4, 4), (0x20db, 2), (0x20e1, 1), (0x20e7, 1), (0x20e9, 1),
    (0x20f0, 1), (0x2cef, 3), (0x2de0, 32), (0xa66f, 1), (0xa67c, 2), (0xa6f0, 2), (0xa8e0, 18),
    (0xaab0, 1), (0xaab2, 2), (0xaab7, 2), (0xaabe, 2), (0xaac1, 1), (0xfe20, 7), (0x10a0f, 1),
    (0x10a38, 1), (0x1d185, 5), (0x1d1aa, 4), (0x1d242, 3),
];

fn mark_value(mark: char) -> Option<u32> {
    let mut before = 0;
    for (first, length) in MARKS {
        if (mark as u32) < first + length {
            return Some(before + (mark as u32).checked_sub(first)?);
        }
        before += length;
    }
    None
}

/// Which cell of which placement.
#[derive(Clone, Copy, PartialEq)]
struct Piece {
    image_id: u32,
    placement: u32,
    row: u32,
    col: u32,
}

impl Piece {
    /// What a cell leaves out, it takes from `next`: the piece that follows the one on its left.
    fn read(cell: Cell<'_>, next: Option<Piece>) -> Option<Piece> {
        let mut marks = cell.text.strip_prefix(PLACEHOLDER)?.chars().map(mark_value);
        let [row, col, high] = [(); 3].map(|()| marks.next().flatten());
        let number = |color| match color {
            Color::Default => 0,
            Color::Indexed(n) => n.into(),
            Color::Rgb(r, g, b) => u32::from_be_bytes([0, r, g, b]),
        };
        let (low, placement) = (number(cell.style.fg), number(cell.style.underline_color));
        let filled_from = |other: Piece| Piece {
            image_id: high.unwrap_or(other.image_id >> 24) << 24 | low,
            placement,
            row: row.unwrap_or(other.row),
            col: col.unwrap_or(other.col),
        };
        let first = Piece {
            image_id: 0,
            placement,
            row: 0,
            col: 0,
        };
        Some(
            next.filter(|next| filled_from(*next) == *next)
                .unwrap_or(filled_from(first)),
        )
    }
}

/// What the placeholders on `screen` show, each with its image's id. A run of cells is one entry.
pub(super) fn shown(screen: &Screen, placements: &[Placement]) -> Vec<(u32, Placed)> {
    let mut runs: Vec<(Piece, Rect)> = Vec::new();
    for row in (0..screen.rows()).filter(|row| screen.row_str(*row).contains(PLACEHOLDER)) {
        let mut next = None;
        for col in 0..screen.cols() {
            let piece = screen
                .cell(row, col)
                .and_then(|cell| Piece::read(cell, next));
            let cell = Rect::of_cells(row.into(), col.into(), 1, 1);
            match (piece, runs.last_mut()) {
                (Some(_), Some((_, run))) if piece == next => run.right = cell.right,
                _ => runs.extend(piece.map(|piece| (piece, cell))),
            }
            next = piece.map(|piece| Piece {
                col: piece.col + 1,
                ..piece
            });
        }
    }
    let resolve = |(piece, run): (Piece, Rect)| {
        let placement = placements.iter().rfind(|it| {
            let is_named = it.image_id == piece.image_id && it.image_id != 0;
            it.is_virtual && is_named && (piece.placement == 0 || piece.placement == it.id)
        })?;
        let start = Rect::of_cells(piece.row.into(), piece.col.into(), 0, 0);
        let target = (placement.placed.target).moved(run.left - start.left, run.top - start.top);
        let clip = target.intersect(run);
        (clip.area() > 0).then(|| {
            (
                piece.image_id,
                Placed {
                    target,
                    clip,
                    ..placement.placed.clone()
                },
            )
        })
    };
    runs.into_iter().filter_map(resolve).collect()
}
