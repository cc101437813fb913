//! The reports that a terminal sends for a mouse action.

use super::{Button, Gesture, GestureKind, Place};
use crate::error::{ErrorKind, Result};
use crate::screen::{Modes, MouseEncoding, MouseMode};

/// Stands for no button in a motion report, and for any button in a release outside SGR.
const NO_BUTTON: u8 = 3;
const MOTION: u8 = 32;

/// The button that an earlier action pressed and has not released.
#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct HeldButton(Option<Button>);

#[derive(Clone, Copy)]
enum Event {
    Down(Button),
    Up(Button),
    Motion(Option<Button>),
    Wheel(u8),
}

impl Event {
    fn is_reported(self, mode: MouseMode) -> bool {
        match self {
            Event::Down(_) => true,
            Event::Up(_) | Event::Wheel(_) => mode != MouseMode::X10,
            Event::Motion(Some(_)) => matches!(mode, MouseMode::Drag | MouseMode::Motion),
            Event::Motion(None) => mode == MouseMode::Motion,
        }
    }
}

impl Gesture {
    /// One report for each event that the program's mode covers. `held` changes only on success.
    pub(crate) fn encode(
        &self,
        modes: Modes,
        size: (u16, u16),
        cell_pixels: (u16, u16),
        held: &mut HeldButton,
    ) -> Result<Vec<Vec<u8>>> {
        let refuse = |why: &str| ErrorKind::Refused.error(format!("cannot {self}: {why}"));
        let tracked = match modes.mouse {
            MouseMode::Off => return Err(refuse("the program has not turned on mouse tracking")),
            MouseMode::X10 => "presses without modifiers (mode 9)",
            MouseMode::Press => "presses, releases and the wheel (mode 1000)",
            MouseMode::Drag | MouseMode::Motion => "motion while a button is held (mode 1002)",
        };
        if self.button.is_some() && !self.has_button() {
            return Err(refuse("only a click, press, release or drag has a button"));
        }
        let mods = u8::from(self.shift) * 4 + u8::from(self.alt) * 8 + u8::from(self.ctrl) * 16;
        let mut now_held = held.0;
        let mut reports = Vec::new();
        for (event, at) in self.events(held.0) {
            let at = locate(at, modes.mouse_encoding, size, cell_pixels).map_err(|e| refuse(&e))?;
            let from_zero = modes.is_kitty && modes.mouse_encoding == MouseEncoding::SgrPixels;
            let at = if from_zero { (at.0 - 1, at.1 - 1) } else { at };
            match event {
                Event::Down(button) => now_held = Some(button),
                Event::Up(button) if now_held == Some(button) => now_held = None,
                _ => {}
            }
            if event.is_reported(modes.mouse) {
                reports.push(report(event, mods, at, modes.mouse_encoding));
            }
        }
        if reports.is_empty() || modes.mouse == MouseMode::X10 && mods != 0 {
            return Err(refuse(&format!("the program tracks only {tracked}")));
        }
        held.0 = now_held;
        Ok(reports)
    }

    fn events(&self, held: Option<Button>) -> Vec<(Event, Place)> {
        let (at, button) = (self.at, self.button.unwrap_or(Button::Left));
        let (down, up) = (Event::Down(button), Event::Up(button));
        match self.kind {
            GestureKind::Click => vec![(down, at), (up, at)],
            GestureKind::DoubleClick => [(down, at), (up, at)].repeat(2),
            GestureKind::Press => vec![(down, at)],
            GestureKind::Release => vec![(Event::Up(self.button.or(held).unwrap_or(button)), at)],
            GestureKind::DragTo(to) => {
                vec![(down, at), (Event::Motion(Some(button)), to), (up, to)]
            }
            GestureKind::MoveTo => vec![(Event::Motion(held), at)],
            GestureKind::WheelUp => vec![(Event::Wheel(64), at)],
            GestureKind::WheelDown => vec![(Event::Wheel(65), at)],
            GestureKind::WheelLeft => vec![(Event::Wheel(66), at)],
            GestureKind::WheelRight => vec![(Event::Wheel(67), at)],
        }
    }
}

/// The coordinates to report, x first and from 1, or why there are none.
fn locate(
    at: Place,
    encoding: MouseEncoding,
    (cols, rows): (u16, u16),
    cell_pixels: (u16, u16),
) -> Result<(u32, u32), String> {
    let (width, height) = (u32::from(cell_pixels.0), u32::from(cell_pixels.1));
    let (x, y) = at.in_pixels(cell_pixels);
    let (col, row) = (x / width, y / height);
    if col >= cols.into() || row >= rows.into() {
        let (wide, high) = (u32::from(cols) * width, u32::from(rows) * height);
        return Err(match at {
            Place::Cell { .. } => format!("that is outside the {cols}x{rows} screen"),
            Place::Pixel { .. } => format!("that is outside the screen's {wide}x{high} pixels"),
        });
    }
    let last = match encoding {
        MouseEncoding::SgrPixels => return Ok((x + 1, y + 1)),
        MouseEncoding::Legacy => 222,
        MouseEncoding::Utf8 => 2014,
        MouseEncoding::Urxvt | MouseEncoding::Sgr => u32::MAX,
    };
    if col.max(row) > last {
        return Err(format!(
            "the program's mouse encoding ends at row and column {last}; SGR (mode 1006) does not"
        ));
    }
    Ok((col + 1, row + 1))
}

fn report(event: Event, mods: u8, (x, y): (u32, u32), encoding: MouseEncoding) -> Vec<u8> {
    let sgr = matches!(encoding, MouseEncoding::Sgr | MouseEncoding::SgrPixels);
    let (button, last) = match event {
        Event::Down(button) => (button as u8, 'M'),
        Event::Up(button) if sgr => (button as u8, 'm'),
        Event::Up(_) => (NO_BUTTON, 'M'),
        Event::Motion(button) => (MOTION + button.map_or(NO_BUTTON, |b| b as u8), 'M'),
        Event::Wheel(button) => (button, 'M'),
    };
    let code = u32::from(button | mods);
    let shifted = [code + 32, x + 32, y + 32];
    match encoding {
        MouseEncoding::Legacy => [*b"\x1b[M", shifted.map(|n| n as u8)].concat(),
        MouseEncoding::Utf8 => {
            let values: String = shifted.into_iter().filter_map(char::from_u32).collect();
            format!("\x1b[M{values}").into_bytes()
        }
        MouseEncoding::Urxvt => format!("\x1b[{};{x};{y}M", code + 32).into_bytes(),
        MouseEncoding::Sgr | MouseEncoding::SgrPixels => {
            format!("\x1b[<{code};{x};{y}{last}").into_bytes()
        }
    }
}
