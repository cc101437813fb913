//! One cell of a screen, and its place.

use std::fmt;

use super::Style;

/// A place on the screen. Rows and columns count from 0, and positions sort in reading order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct Position {
    /// The row, from the top.
    pub row: u16,
    /// The column, from the left.
    pub col: u16,
}

impl Position {
    /// The place at this row and column.
    pub const fn new(row: u16, col: u16) -> Position {
        Position { row, col }
    }
}

/// Writes `row 3, column 4`.
impl fmt::Display for Position {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "row {}, column {}", self.row, self.col)
    }
}

/// One cell, borrowed from a [`Screen`](super::Screen).
#[derive(Clone, Copy, Debug)]
pub struct Cell<'a> {
    pub(crate) text: &'a str,
    pub(crate) width: u8,
    pub(crate) style: Style,
    pub(crate) link: Option<&'a str>,
    pub(crate) echo: bool,
}

impl<'a> Cell<'a> {
    pub(crate) const BLANK: Cell<'static> = Cell {
        text: " ",
        width: 1,
        style: Style::PLAIN,
        link: None,
        echo: false,
    };

    /// The character with its combining marks: `" "` in a blank cell, and `""` in the second half
    /// of a wide character. A concealed cell gives the text it hides.
    pub fn text(&self) -> &'a str {
        self.text
    }

    /// The columns the text takes: 1, 2 for a wide character, and 0 for its second half.
    pub fn width(&self) -> u16 {
        self.width.into()
    }

    /// The colours and attributes.
    pub fn style(&self) -> Style {
        self.style
    }

    /// The target of the hyperlink (OSC 8) that covers the cell.
    pub fn link(&self) -> Option<&'a str> {
        self.link
    }

    /// The cell to the right of a wide character.
    pub(super) fn second_half(self) -> Cell<'a> {
        Cell {
            text: "",
            width: 0,
            ..self
        }
    }

    /// Whether the line discipline drew this cell by echoing the test's own typing.
    pub(crate) fn is_echo(&self) -> bool {
        self.echo
    }
}
