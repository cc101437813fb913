//! Where a command puts an image.

use super::command::{Command, Outcome, Refusal};
use crate::screen::{CELL_PIXELS, Image, Placed, Rect};

/// The most columns or rows that a command may ask for.
const MAX_CELLS: u32 = 65_535;

pub(super) struct Placement {
    /// The [`Stored::key`](super::store::Stored::key) of its image.
    pub key: u64,
    pub image_id: u32,
    pub id: u32,
    /// A virtual placement lies at the origin, and shows only through placeholders.
    pub is_virtual: bool,
    /// The cells that it takes.
    pub cells: Rect,
    pub placed: Placed,
}

/// The geometry for an image at this cell: the cells that it takes, and what shows there.
/// A crop that lies outside the image leaves nothing.
pub(super) fn lay_out(
    command: &Command,
    image: &Image,
    row: u16,
    col: u16,
) -> Outcome<(Rect, Option<Placed>)> {
    if command.parent != 0 {
        return Err(Refusal::new(
            "ENOTSUP",
            "tui-test has no relative placements",
        ));
    }
    if command.cols.max(command.rows) > MAX_CELLS {
        return Err(Refusal::invalid(format!("c and r are at most {MAX_CELLS}")));
    }
    let whole = Rect::new(0, 0, image.width().into(), image.height().into());
    let at = Rect::of_cells(row.into(), col.into(), 0, 0);
    let (source, target, origin) = match command.is_virtual {
        0 => {
            let [x, y, width, height] = command.source.map(i64::from);
            let or_all = |length| if length == 0 { u32::MAX.into() } else { length };
            let source = whole.intersect(Rect::new(x, y, or_all(width), or_all(height)));
            if source.area() == 0 {
                return Ok((
                    cell_box(command, Rect::new(0, 0, 0, 0)).moved(at.left, at.top),
                    None,
                ));
            }
            (source, stretched(command, source), at)
        }
        _ => (whole, fitted(command, whole), Rect::new(0, 0, 0, 0)),
    };
    let cells = cell_box(command, target).moved(origin.left, origin.top);
    let target = target.moved(origin.left, origin.top);
    let z = if command.is_virtual == 0 {
        command.z
    } else {
        -1
    };
    Ok((
        cells,
        Some(Placed {
            image: image.clone(),
            source,
            target,
            clip: target,
            z,
        }),
    ))
}

/// The cells that the command asks for, or else those that reach to the corner of `content`.
fn cell_box(command: &Command, content: Rect) -> Rect {
    let cells = |given: u32, pixels: i64, cell: u16| match given {
        0 => (pixels as u64).div_ceil(cell.into()) as i64,
        _ => given.into(),
    };
    let rows = cells(command.rows, content.bottom, CELL_PIXELS.1);
    Rect::of_cells(
        0,
        0,
        rows,
        cells(command.cols, content.right, CELL_PIXELS.0),
    )
}

/// Fills the columns and rows that are given. With only one of them, the shape is kept.
fn stretched(command: &Command, source: Rect) -> Rect {
    let x = command.inset[0].min(u32::from(CELL_PIXELS.0) - 1).into();
    let y = command.inset[1].min(u32::from(CELL_PIXELS.1) - 1).into();
    let asked = Rect::of_cells(0, 0, command.rows.into(), command.cols.into());
    let (width, height) = (asked.right - x, asked.bottom - y);
    let (width, height) = match (command.cols, command.rows) {
        (0, 0) => (source.width(), source.height()),
        (0, _) => (height * source.width() / source.height(), height),
        (_, 0) => (width, width * source.height() / source.width()),
        _ => (width, height),
    };
    Rect::new(x, y, width.max(1), height.max(1))
}

/// As large as fits in the cells with its shape kept, and in their middle.
fn fitted(command: &Command, image: Rect) -> Rect {
    let room = cell_box(command, image);
    let width = (room.height() * image.width() / image.height()).clamp(1, room.width());
    let height = (room.width() * image.height() / image.width()).clamp(1, room.height());
    Rect::new(
        (room.width() - width) / 2,
        (room.height() - height) / 2,
        width,
        height,
    )
}
