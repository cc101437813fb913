//! Tracing rectangles from their corners.

use std::cell::Cell;

use crate::screen::Screen;

const UP: u8 = 1;
const DOWN: u8 = 2;
const LEFT: u8 = 4;
const RIGHT: u8 = 8;

/// Limits that only a screen full of stray line characters reaches.
const MAX_STEPS: usize = 4_000_000;
const MAX_BOXES: usize = 4096;

/// The directions in which a line leaves the character.
fn arms(c: char) -> u8 {
    match c {
        '-' | '=' | '─' | '━' | '┄' | '┅' | '┈' | '┉' | '╌' | '╍' | '═' | '╼' | '╾' => {
            LEFT | RIGHT
        }
        '|' | '│' | '┃' | '┆' | '┇' | '┊' | '┋' | '╎' | '╏' | '║' | '╽' | '╿' => {
            UP | DOWN
        }
        '┌'..='┏' | '╒'..='╔' | '╭' => DOWN | RIGHT,
        '┐'..='┓' | '╕'..='╗' | '╮' => DOWN | LEFT,
        '└'..='┗' | '╘'..='╚' | '╰' => UP | RIGHT,
        '┘'..='┛' | '╛'..='╝' | '╯' => UP | LEFT,
        '├'..='┣' | '╞'..='╠' => UP | DOWN | RIGHT,
        '┤'..='┫' | '╡'..='╣' => UP | DOWN | LEFT,
        '┬'..='┳' | '╤'..='╦' => DOWN | LEFT | RIGHT,
        '┴'..='┻' | '╧'..='╩' => UP | LEFT | RIGHT,
        '+' | '┼'..='╋' | '╪'..='╬' => UP | DOWN | LEFT | RIGHT,
        // A scrollbar stands in for a side, and its arrows often for the corners.
        '▲' | '▼' | '↑' | '↓' => UP | DOWN | LEFT,
        '▀'..='▟' | '■' | '◆' | '▴' | '▾' | '#' | '^' | 'v' => UP | DOWN,
        _ => 0,
    }
}

/// The rows and columns of a box's edges.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Outline {
    pub(super) top: u16,
    pub(super) left: u16,
    pub(super) bottom: u16,
    pub(super) right: u16,
}

impl Outline {
    pub(super) fn contains(&self, row: u16, col: u16) -> bool {
        (self.top..=self.bottom).contains(&row) && (self.left..=self.right).contains(&col)
    }
}

pub(super) struct Grid {
    cols: u16,
    rows: u16,
    chars: Vec<char>,
    steps_left: Cell<usize>,
}

impl Grid {
    pub(super) fn new(screen: &Screen) -> Grid {
        let (cols, rows) = (screen.cols(), screen.rows());
        let mut chars = vec![' '; usize::from(cols) * usize::from(rows)];
        for (line, chars) in screen.lines.iter().zip(chars.chunks_mut(cols.into())) {
            line.first_chars(chars);
        }
        Grid {
            cols,
            rows,
            chars,
            steps_left: Cell::new(MAX_STEPS),
        }
    }

    pub(super) fn at(&self, row: u16, col: u16) -> char {
        self.chars[row as usize * self.cols as usize + col as usize]
    }

    fn has(&self, row: u16, col: u16, wanted: u8) -> bool {
        arms(self.at(row, col)) & wanted == wanted
    }

    pub(super) fn is_horizontal(&self, row: u16, col: u16) -> bool {
        self.has(row, col, LEFT | RIGHT)
    }

    pub(super) fn is_side(&self, row: u16, col: u16) -> bool {
        self.has(row, col, DOWN) && !self.at(row, col).is_alphabetic()
    }

    fn spend(&self, steps: usize) -> Option<()> {
        let left = self.steps_left.get().checked_sub(steps);
        self.steps_left.set(left.unwrap_or(0));
        left.map(drop)
    }

    /// The columns of this row at which a box could begin.
    fn top_left_corners(&self, row: u16) -> Vec<u16> {
        let chars = &self.chars[usize::from(row) * usize::from(self.cols)..];
        let (mut corners, mut col) = (Vec::new(), 0);
        while col + 2 < self.cols {
            let c = chars[col as usize];
            if (c == '+' || c >= '┌') && arms(c) & (DOWN | RIGHT) == DOWN | RIGHT {
                corners.push(col);
            }
            col += 1;
        }
        corners
    }

    /// The smallest box at each top left corner, in reading order.
    pub(super) fn outlines(&self) -> Vec<Outline> {
        let (mut whole, mut unfinished) = (Vec::new(), Vec::new());
        for top in 0..self.rows.saturating_sub(2) {
            for left in self.top_left_corners(top) {
                if whole.len() < MAX_BOXES {
                    match Trace::new(self, top, left, None).run() {
                        Some(outline) => whole.push(outline),
                        None => unfinished.push((top, left)),
                    }
                }
            }
        }
        // Whole boxes are the overlays that may hide parts of the others.
        let mut all = whole.clone();
        for (top, left) in unfinished {
            if all.len() >= MAX_BOXES || self.spend(whole.len() + 1).is_none() {
                break;
            }
            let mut overlays = whole.clone();
            overlays.retain(|overlay| !overlay.contains(top, left));
            all.extend(Trace::new(self, top, left, Some(&overlays)).run());
        }
        all.sort_unstable();
        all
    }
}

/// An attempt to complete a box from its top left corner.
struct Trace<'a> {
    grid: &'a Grid,
    top: u16,
    left: u16,
    /// `None` asks for a box with all its corners and unbroken sides.
    overlays: Option<&'a [Outline]>,
}

impl<'a> Trace<'a> {
    fn new(grid: &'a Grid, top: u16, left: u16, overlays: Option<&'a [Outline]>) -> Trace<'a> {
        Trace {
            grid,
            top,
            left,
            overlays,
        }
    }

    fn is_covered(&self, row: u16, col: u16) -> bool {
        self.overlays.is_some_and(|overlays| {
            self.grid.spend(overlays.len()).is_some()
                && overlays.iter().any(|overlay| overlay.contains(row, col))
        })
    }

    /// A `+` is a corner only among other `+` corners, and a box shares only its junctions.
    fn is_corner(&self, row: u16, col: u16, wanted: u8) -> bool {
        let ascii = |row, col| self.grid.at(row, col) == '+';
        self.grid.has(row, col, wanted)
            && ascii(row, col) == ascii(self.top, self.left)
            && !(arms(self.grid.at(row, col)) == wanted && self.is_covered(row, col))
    }

    /// Whether a side may go on through this cell, or from it.
    fn leads_down(&self, row: u16, col: u16) -> bool {
        self.grid.has(row, col, UP | DOWN) || self.is_covered(row, col)
    }

    fn run(&self) -> Option<Outline> {
        if !self.leads_down(self.top + 1, self.left) {
            return None;
        }
        for right in self.left + 1..self.grid.cols {
            self.grid.spend(1)?;
            let covered = self.is_covered(self.top, right);
            if (covered || self.is_corner(self.top, right, DOWN | LEFT))
                && right > self.left + 1
                && self.leads_down(self.top + 1, right)
                && let Some(outline) = self.descend(right)
            {
                return Some(outline);
            }
            let arms = arms(self.grid.at(self.top, right));
            if !covered && (arms == DOWN | LEFT || arms == DOWN | RIGHT) {
                break;
            }
        }
        None
    }

    /// Follows both sides down to the first pair of bottom corners.
    fn descend(&self, right: u16) -> Option<Outline> {
        let (top, left) = (self.top, self.left);
        let mut gaps = 0;
        for bottom in top + 1..self.grid.rows {
            self.grid.spend(1)?;
            let outline = Outline {
                top,
                left,
                bottom,
                right,
            };
            if self.closes(outline) {
                let inside = bottom - top - 1;
                return (inside > 0 && gaps <= usize::from(inside)).then_some(outline);
            }
            for col in [left, right] {
                if !self.leads_down(bottom, col) {
                    // An overlay with no frame leaves a gap, but a corner ends the side.
                    let is_end = matches!(arms(self.grid.at(bottom, col)).count_ones(), 2 | 3)
                        && !self.grid.is_horizontal(bottom, col);
                    if is_end || self.overlays.is_none() {
                        return None;
                    }
                    gaps += 1;
                }
            }
        }
        None
    }

    /// Whether the corners are there: all four, or three with the other under an overlay.
    fn closes(&self, outline: Outline) -> bool {
        let corners = [
            (outline.top, outline.right, DOWN | LEFT),
            (outline.bottom, outline.left, UP | RIGHT),
            (outline.bottom, outline.right, UP | LEFT),
        ];
        let seen = corners.map(|(row, col, wanted)| self.is_corner(row, col, wanted));
        let mostly_line = |row| {
            let cols = outline.left + 1..outline.right;
            let open = cols.filter(|col| !self.is_covered(row, *col));
            let vote = |col| {
                if self.grid.is_horizontal(row, col) {
                    1
                } else {
                    -1
                }
            };
            open.map(vote).sum::<i32>() > 0
        };
        match seen.iter().filter(|seen| **seen).count() {
            // Text has `+` and `|` in it too, so an ASCII box needs more than corners.
            3 => self.grid.at(outline.top, outline.left) != '+' || mostly_line(outline.bottom),
            2 => {
                let mut corners = corners.iter().zip(seen);
                corners.all(|((row, col, _), seen)| seen != self.is_covered(*row, *col))
                    && mostly_line(outline.bottom)
            }
            _ => false,
        }
    }
}
