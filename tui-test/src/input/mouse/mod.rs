//! Mouse actions.

mod form;
mod report;

use std::fmt;

use serde::{Deserialize, Serialize};

use crate::screen::Position;

pub(crate) use report::HeldButton;

/// A place for the mouse: a cell or a pixel, counted from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point(Place);

/// What a [`Point`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(try_from = "form::PlaceForm", into = "form::PlaceForm")]
#[allow(missing_docs)]
pub enum Place {
    Cell { row: u16, col: u16 },
    Pixel { x: u32, y: u32 },
}

impl Point {
    /// A cell. A program that asked for pixels gets its centre.
    pub const fn cell(row: u16, col: u16) -> Point {
        Point(Place::Cell { row, col })
    }

    /// A pixel. A program that asked for cells gets the cell it is in.
    pub const fn pixel(x: u32, y: u32) -> Point {
        Point(Place::Pixel { x, y })
    }
}

impl Place {
    /// For a cell, its middle.
    fn in_pixels(self, cell_pixels: (u16, u16)) -> (u32, u32) {
        let middle =
            |index: u16, side: u16| u32::from(index) * u32::from(side) + u32::from(side / 2);
        match self {
            Place::Pixel { x, y } => (x, y),
            Place::Cell { row, col } => (middle(col, cell_pixels.0), middle(row, cell_pixels.1)),
        }
    }
}

impl From<Position> for Point {
    fn from(at: Position) -> Point {
        Point::cell(at.row, at.col)
    }
}

impl fmt::Display for Point {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for Place {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Place::Cell { row, col } => write!(f, "row {row}, column {col}"),
            Place::Pixel { x, y } => write!(f, "pixel x {x}, y {y}"),
        }
    }
}

/// The values are the protocol's button numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum Button {
    Left = 0,
    Middle = 1,
    Right = 2,
}

/// One for each constructor of [`Mouse`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[allow(missing_docs)]
pub enum GestureKind {
    Click,
    DoubleClick,
    Press,
    Release,
    DragTo(Place),
    MoveTo,
    WheelUp,
    WheelDown,
    WheelLeft,
    WheelRight,
}

/// What a [`Mouse`] holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
#[allow(missing_docs)]
pub struct Gesture {
    #[serde(rename = "action")]
    pub kind: GestureKind,
    pub at: Place,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub button: Option<Button>,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub ctrl: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub alt: bool,
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub shift: bool,
}

/// Something done with the mouse. The button is the left one unless another is chosen.
///
/// ```
/// use tui_test::{Mouse, Point};
///
/// let menu = Mouse::click(Point::cell(3, 4)).right().ctrl();
/// assert_eq!(menu.to_string(), "ctrl+right click row 3, column 4");
/// ```
#[derive(Clone, Debug)]
#[must_use = "a mouse action does nothing until it is sent to a terminal"]
pub struct Mouse(Gesture);

impl Mouse {
    fn new(kind: GestureKind, at: impl Into<Point>) -> Mouse {
        Mouse(Gesture {
            kind,
            at: at.into().0,
            button: None,
            ctrl: false,
            alt: false,
            shift: false,
        })
    }

    /// Presses and releases the button.
    pub fn click(at: impl Into<Point>) -> Mouse {
        Mouse::new(GestureKind::Click, at)
    }

    /// Clicks twice.
    pub fn double_click(at: impl Into<Point>) -> Mouse {
        Mouse::new(GestureKind::DoubleClick, at)
    }

    /// Presses the button and holds it, so that [`Mouse::move_to`] drags.
    pub fn press(at: impl Into<Point>) -> Mouse {
        Mouse::new(GestureKind::Press, at)
    }

    /// Releases the button that is held.
    pub fn release(at: impl Into<Point>) -> Mouse {
        Mouse::new(GestureKind::Release, at)
    }

    /// Presses at `from`, moves to `to` in one step, and releases there.
    pub fn drag(from: impl Into<Point>, to: impl Into<Point>) -> Mouse {
        Mouse::new(GestureKind::DragTo(to.into().0), from)
    }

    /// Moves the pointer.
    pub fn move_to(at: impl Into<Point>) -> Mouse {
        Mouse::new(GestureKind::MoveTo, at)
    }

    /// Turns the wheel up by one notch.
    pub fn wheel_up(at: impl Into<Point>) -> Mouse {
        Mouse::new(GestureKind::WheelUp, at)
    }

    /// Turns the wheel down by one notch.
    pub fn wheel_down(at: impl Into<Point>) -> Mouse {
        Mouse::new(GestureKind::WheelDown, at)
    }

    /// Tilts the wheel left once.
    pub fn wheel_left(at: impl Into<Point>) -> Mouse {
        Mouse::new(GestureKind::WheelLeft, at)
    }

    /// Tilts the wheel right once.
    pub fn wheel_right(at: impl Into<Point>) -> Mouse {
        Mouse::new(GestureKind::WheelRight, at)
    }

    /// Uses the right button.
    pub fn right(mut self) -> Mouse {
        self.0.button = Some(Button::Right);
        self
    }

    /// Uses the middle button.
    pub fn middle(mut self) -> Mouse {
        self.0.button = Some(Button::Middle);
        self
    }

    /// Holds Ctrl.
    pub fn ctrl(mut self) -> Mouse {
        self.0.ctrl = true;
        self
    }

    /// Holds Alt.
    pub fn alt(mut self) -> Mouse {
        self.0.alt = true;
        self
    }

    /// Holds Shift.
    pub fn shift(mut self) -> Mouse {
        self.0.shift = true;
        self
    }
}

impl Gesture {
    /// What `mouse` does.
    pub fn of(mouse: Mouse) -> Self {
        mouse.0
    }

    /// False for the wheel, and for a move.
    fn has_button(&self) -> bool {
        use GestureKind::*;
        matches!(self.kind, Click | DoubleClick | Press | Release | DragTo(_))
    }

    /// The pixels at which a button goes down or up.
    pub(crate) fn button_pixels(&self, cell_pixels: (u16, u16)) -> Vec<(u32, u32)> {
        let at = self.at.in_pixels(cell_pixels);
        match self.kind {
            _ if !self.has_button() => Vec::new(),
            GestureKind::DragTo(to) => vec![at, to.in_pixels(cell_pixels)],
            _ => vec![at],
        }
    }
}

impl fmt::Display for Mouse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.0.fmt(f)
    }
}

impl fmt::Display for Gesture {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (is_held, name) in [
            (self.ctrl, "ctrl+"),
            (self.alt, "alt+"),
            (self.shift, "shift+"),
        ] {
            if is_held {
                f.write_str(name)?;
            }
        }
        match self.button {
            Some(Button::Right) => f.write_str("right ")?,
            Some(Button::Middle) => f.write_str("middle ")?,
            _ => {}
        }
        let verb = match self.kind {
            GestureKind::DragTo(to) => return write!(f, "drag from {} to {to}", self.at),
            GestureKind::Click => "click",
            GestureKind::DoubleClick => "double click",
            GestureKind::Press => "press at",
            GestureKind::Release => "release at",
            GestureKind::MoveTo => "move to",
            GestureKind::WheelUp => "wheel up at",
            GestureKind::WheelDown => "wheel down at",
            GestureKind::WheelLeft => "wheel left at",
            GestureKind::WheelRight => "wheel right at",
        };
        write!(f, "{verb} {}", self.at)
    }
}
