//! Mouse actions.

mod report;

use std::fmt;

use crate::screen::Position;

pub(crate) use report::HeldButton;

/// A place for the mouse: a cell or a pixel, counted from 0 at the top left.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Point(Place);

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Place {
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

    /// For a cell, its middle.
    fn in_pixels(self, cell_pixels: (u16, u16)) -> (u32, u32) {
        let middle =
            |index: u16, side: u16| u32::from(index) * u32::from(side) + u32::from(side / 2);
        match self.0 {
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
        match self.0 {
            Place::Cell { row, col } => write!(f, "row {row}, column {col}"),
            Place::Pixel { x, y } => write!(f, "pixel x {x}, y {y}"),
        }
    }
}

/// The values are the protocol's button numbers.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Button {
    Left = 0,
    Middle = 1,
    Right = 2,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Wheel {
    Up = 64,
    Down = 65,
    Left = 66,
    Right = 67,
}

const SHIFT: u8 = 4;
const ALT: u8 = 8;
const CTRL: u8 = 16;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Action {
    Click,
    DoubleClick,
    Press,
    Release,
    DragTo(Point),
    Move,
    Wheel(Wheel),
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
pub struct Mouse {
    action: Action,
    at: Point,
    button: Option<Button>,
    mods: u8,
}

impl Mouse {
    fn new(action: Action, at: impl Into<Point>) -> Mouse {
        Mouse {
            action,
            at: at.into(),
            button: None,
            mods: 0,
        }
    }

    /// Presses and releases the button.
    pub fn click(at: impl Into<Point>) -> Mouse {
        Mouse::new(Action::Click, at)
    }

    /// Clicks twice.
    pub fn double_click(at: impl Into<Point>) -> Mouse {
        Mouse::new(Action::DoubleClick, at)
    }

    /// Presses the button and holds it, so that [`Mouse::move_to`] drags.
    pub fn press(at: impl Into<Point>) -> Mouse {
        Mouse::new(Action::Press, at)
    }

    /// Releases the button that is held.
    pub fn release(at: impl Into<Point>) -> Mouse {
        Mouse::new(Action::Release, at)
    }

    /// Presses at `from`, moves to `to` in one step, and releases there.
    pub fn drag(from: impl Into<Point>, to: impl Into<Point>) -> Mouse {
        Mouse::new(Action::DragTo(to.into()), from)
    }

    /// Moves the pointer.
    pub fn move_to(at: impl Into<Point>) -> Mouse {
        Mouse::new(Action::Move, at)
    }

    /// Turns the wheel up by one notch.
    pub fn wheel_up(at: impl Into<Point>) -> Mouse {
        Mouse::new(Action::Wheel(Wheel::Up), at)
    }

    /// Turns the wheel down by one notch.
    pub fn wheel_down(at: impl Into<Point>) -> Mouse {
        Mouse::new(Action::Wheel(Wheel::Down), at)
    }

    /// Tilts the wheel left once.
    pub fn wheel_left(at: impl Into<Point>) -> Mouse {
        Mouse::new(Action::Wheel(Wheel::Left), at)
    }

    /// Tilts the wheel right once.
    pub fn wheel_right(at: impl Into<Point>) -> Mouse {
        Mouse::new(Action::Wheel(Wheel::Right), at)
    }

    /// Uses the right button.
    pub fn right(mut self) -> Mouse {
        self.button = Some(Button::Right);
        self
    }

    /// Uses the middle button.
    pub fn middle(mut self) -> Mouse {
        self.button = Some(Button::Middle);
        self
    }

    /// Holds Ctrl.
    pub fn ctrl(mut self) -> Mouse {
        self.mods |= CTRL;
        self
    }

    /// Holds Alt.
    pub fn alt(mut self) -> Mouse {
        self.mods |= ALT;
        self
    }

    /// Holds Shift.
    pub fn shift(mut self) -> Mouse {
        self.mods |= SHIFT;
        self
    }

    /// The pixels at which a button goes down or up.
    pub(crate) fn button_pixels(&self, cell_pixels: (u16, u16)) -> Vec<(u32, u32)> {
        let at = self.at.in_pixels(cell_pixels);
        match self.action {
            Action::Move | Action::Wheel(_) => Vec::new(),
            Action::DragTo(to) => vec![at, to.in_pixels(cell_pixels)],
            _ => vec![at],
        }
    }
}

impl fmt::Display for Mouse {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (bit, name) in [(CTRL, "ctrl+"), (ALT, "alt+"), (SHIFT, "shift+")] {
            if self.mods & bit != 0 {
                f.write_str(name)?;
            }
        }
        match self.button {
            Some(Button::Right) => f.write_str("right ")?,
            Some(Button::Middle) => f.write_str("middle ")?,
            _ => {}
        }
        let verb = match self.action {
            Action::DragTo(to) => return write!(f, "drag from {} to {to}", self.at),
            Action::Click => "click",
            Action::DoubleClick => "double click",
            Action::Press => "press at",
            Action::Release => "release at",
            Action::Move => "move to",
            Action::Wheel(Wheel::Up) => "wheel up at",
            Action::Wheel(Wheel::Down) => "wheel down at",
            Action::Wheel(Wheel::Left) => "wheel left at",
            Action::Wheel(Wheel::Right) => "wheel right at",
        };
        write!(f, "{verb} {}", self.at)
    }
}
