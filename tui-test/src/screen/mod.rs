//! What a terminal shows, as immutable values.

#[cfg(feature = "render")]
mod blend;
mod boxes;
mod cell;
mod edit;
mod highlight;
#[cfg(feature = "graphics")]
mod images;
mod label;
mod modes;
pub(crate) mod parse;
mod region;
pub(crate) mod render;
mod row;
mod sgr;
mod sharing;
mod style;
#[cfg(test)]
mod tests;
mod theme;

use std::fmt;
use std::sync::Arc;

#[cfg(feature = "render")]
pub(crate) use blend::blend;
pub use cell::{Cell, Position};
pub(crate) use highlight::{Highlight, Move};
#[cfg(feature = "graphics")]
pub use images::{Image, Tolerance};
#[cfg(feature = "graphics")]
pub(crate) use images::{Images, PLACEHOLDER, Placed, Rect, distance, uncovered};
pub(crate) use label::{Fit, fit, label_continues};
pub use modes::{CursorShape, Modes};
pub(crate) use modes::{MouseEncoding, MouseMode};
pub(crate) use region::{Area, Missing};
pub use region::{Region, RegionForm};
pub(crate) use render::{printable, shown, visible_style};
pub(crate) use row::Row;
pub(crate) use sgr::sgr;
pub(crate) use style::Underline;
pub use style::{Color, Style};
pub use theme::Theme;

/// The width and height of a cell, as reported to programs.
pub(crate) const CELL_PIXELS: (u16, u16) = (10, 20);

/// Everything about a screen but its cells.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Status {
    pub(crate) cursor: Position,
    pub(crate) cursor_visible: bool,
    pub(crate) title: Arc<str>,
    pub(crate) bells: usize,
    pub(crate) clipboard: Option<Arc<str>>,
    pub(crate) modes: Modes,
    pub(crate) theme: Theme,
    /// For each row, the columns at its start that leaving the alternate screen brought back into
    /// view, and that have not been written since.
    pub(crate) left_over: Option<Arc<[u16]>>,
    /// What the test has learned of how the program marks a selection.
    pub(crate) highlight: Option<Arc<Highlight>>,
    #[cfg(feature = "graphics")]
    pub(crate) images: Option<Images>,
}

impl Default for Status {
    fn default() -> Status {
        Status {
            cursor: Position::new(0, 0),
            cursor_visible: true,
            title: "".into(),
            bells: 0,
            clipboard: None,
            modes: Modes::default(),
            theme: Theme::Dark,
            left_over: None,
            highlight: None,
            #[cfg(feature = "graphics")]
            images: None,
        }
    }
}

/// One complete frame of a terminal. It never changes, and is cheap to clone.
///
/// Rows and columns count from 0. `Display` writes [`text`](Screen::text).
#[derive(Clone)]
pub struct Screen {
    cols: u16,
    lines: Arc<[Arc<Row>]>,
    status: Status,
}

impl Screen {
    pub(crate) fn new(cols: u16, lines: Arc<[Arc<Row>]>, status: Status) -> Screen {
        Screen {
            cols,
            lines,
            status,
        }
    }

    /// The width in cells.
    pub fn cols(&self) -> u16 {
        self.cols
    }

    /// The height in cells.
    pub fn rows(&self) -> u16 {
        self.lines.len() as u16
    }

    /// The rows joined by `\n`, each right-trimmed, without the empty rows at the bottom.
    /// Concealed cells read as spaces.
    pub fn text(&self) -> String {
        let mut text = String::new();
        for line in self.lines.iter() {
            text.push_str(line.as_str());
            text.push('\n');
        }
        text.truncate(text.trim_end_matches('\n').len());
        text
    }

    /// The text of one row, right-trimmed. A row below the screen is empty.
    pub fn row(&self, row: u16) -> String {
        self.row_str(row).to_owned()
    }

    /// The cell at this place, unless that is off the screen.
    pub fn cell(&self, row: u16, col: u16) -> Option<Cell<'_>> {
        let inside = (row as usize) < self.lines.len() && col < self.cols;
        inside.then(|| self.lines[row as usize].cell(col as usize))
    }

    /// Where the cursor is. It is always on the screen, also while a wrap is pending.
    pub fn cursor(&self) -> Position {
        self.status.cursor
    }

    /// Whether the cursor is shown.
    pub fn cursor_visible(&self) -> bool {
        self.status.cursor_visible
    }

    /// The window title, which is empty until the program sets one.
    pub fn title(&self) -> &str {
        &self.status.title
    }

    /// How many times the bell has rung.
    pub fn bells(&self) -> usize {
        self.status.bells
    }

    /// The text that the program last copied with OSC 52. The real clipboard is never touched.
    pub fn clipboard(&self) -> Option<&str> {
        self.status.clipboard.as_deref()
    }

    /// The modes that the program had set.
    pub fn modes(&self) -> Modes {
        self.status.modes
    }

    pub(crate) fn theme(&self) -> Theme {
        self.status.theme
    }

    /// Whether the row soft-wraps into the next.
    pub(crate) fn is_wrapped(&self, row: u16) -> bool {
        self.lines.get(row as usize).is_some_and(|l| l.wrapped)
    }

    /// [`row`](Screen::row) without the allocation: right-trimmed, concealed cells as spaces.
    pub(crate) fn row_str(&self, row: u16) -> &str {
        self.lines.get(row as usize).map_or("", |l| l.as_str())
    }

    /// Whether both have the same size, the same text and style in every cell, and images that look
    /// the same.
    pub(crate) fn same_cells(&self, other: &Screen) -> bool {
        #[cfg(feature = "graphics")]
        if !self.shows_images(other.placed()) {
            return false;
        }
        let mut pairs = self.lines.iter().zip(other.lines.iter());
        (self.cols, self.rows()) == (other.cols, other.rows())
            && (Arc::ptr_eq(&self.lines, &other.lines)
                || pairs.all(|(a, b)| Arc::ptr_eq(a, b) || a.same_cells(b)))
    }

    /// How many columns at the start of a row still show what the alternate screen had covered.
    pub(crate) fn left_over(&self, row: u16) -> u16 {
        let rows = self.status.left_over.as_deref().unwrap_or_default();
        rows.get(usize::from(row)).copied().unwrap_or(0)
    }

    pub(crate) fn has_echo(&self) -> bool {
        self.lines.iter().any(|line| line.has_echo)
    }

    /// Whether nothing at all differs.
    #[cfg(any(test, fuzzing))]
    pub(crate) fn identical(&self, other: &Screen) -> bool {
        (self.cols, &self.lines, &self.status) == (other.cols, &other.lines, &other.status)
    }
}

impl fmt::Display for Screen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.text())
    }
}

impl fmt::Debug for Screen {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let rows: Vec<&str> = self.lines.iter().map(|line| line.as_str()).collect();
        f.debug_struct("Screen")
            .field("size", &format_args!("{}x{}", self.cols, self.rows()))
            .field("cursor", &self.cursor())
            .field("rows", &rows)
            .finish_non_exhaustive()
    }
}
