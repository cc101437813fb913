//! The steps that a search makes, in a form that is small and can be compared.

use std::sync::Arc;
use std::time::Duration;

use crate::input::{Button, Gesture, GestureKind, Key, Place, Signal};
use crate::step::Step;

pub(super) const CTRL_C: Key = Key::char('c').ctrl();
const CTRL_Z: Key = Key::char('z').ctrl();

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Move {
    Press(Key),
    Type(Arc<str>),
    Paste(Arc<str>),
    Mouse(Gesture),
    Resize(u16, u16),
    /// Lets the program's timers fire.
    Pause,
    /// The same on a virtual clock, in milliseconds.
    Advance(u64),
    Relaunch,
}

impl Move {
    pub fn steps(&self) -> Vec<Step> {
        vec![match self {
            // As a person would type `fg`.
            Self::Press(CTRL_Z) => {
                return vec![Step::Press(CTRL_Z), Step::Signal(Signal::Continue)];
            }
            Self::Press(key) => Step::Press(*key),
            Self::Type(text) => Step::Type(text.to_string()),
            Self::Paste(text) => Step::Paste(text.to_string()),
            Self::Mouse(gesture) => Step::Mouse(*gesture),
            Self::Resize(cols, rows) => Step::Resize(*cols, *rows),
            // Unlike `settle`, this does not fail on an animation.
            Self::Pause => Step::Still("once timers have fired".into()),
            Self::Advance(time) => Step::Advance(Duration::from_millis(*time)),
            Self::Relaunch => Step::Relaunch,
        }]
    }

    /// Whether it asks for a signal, so that what follows is our own doing.
    pub fn is_signal_key(&self) -> bool {
        matches!(self, Self::Press(key) if [CTRL_C, CTRL_Z, Key::char('\\').ctrl()].contains(key))
    }

    pub fn key(&self) -> Option<Key> {
        match self {
            Self::Press(key) => Some(*key),
            _ => None,
        }
    }

    /// The text that it sends.
    pub fn text(&self) -> String {
        match self {
            Self::Press(key) => key.as_text().into_iter().collect(),
            Self::Type(text) | Self::Paste(text) => text.to_string(),
            _ => String::new(),
        }
    }

    /// About how many frames the program draws for it.
    pub fn cost(&self) -> usize {
        match self {
            Self::Type(text) | Self::Paste(text) => text.chars().count().max(1),
            Self::Pause | Self::Advance(_) | Self::Relaunch => 10,
            _ => 1,
        }
    }

    /// In words, with long text cut.
    pub fn label(&self) -> String {
        match self {
            Self::Pause => "let timers fire".into(),
            _ => self.steps()[0].describe().0,
        }
    }

    /// As statements of a scenario.
    pub fn source(&self) -> String {
        match self {
            Self::Press(CTRL_Z) => "term.press(\"ctrl+z\"); term.signal(Signal::Continue);".into(),
            Self::Press(key) => format!("term.press({:?});", key.to_string()),
            Self::Type(text) => format!("term.type_text({text:?});"),
            Self::Paste(text) => format!("term.paste({text:?});"),
            Self::Mouse(gesture) => format!("term.mouse({});", mouse_source(gesture)),
            Self::Resize(cols, rows) => format!("term.resize({cols}, {rows});"),
            Self::Pause => "term.screen();".into(),
            Self::Advance(time) => format!("term.advance(Duration::from_millis({time}));"),
            Self::Relaunch => "term.relaunch();".into(),
        }
    }
}

pub(super) fn cost(moves: &[Move]) -> usize {
    moves.iter().map(Move::cost).sum()
}

fn mouse_source(gesture: &Gesture) -> String {
    let point = |place| match place {
        Place::Cell { row, col } => format!("Point::cell({row}, {col})"),
        Place::Pixel { x, y } => format!("Point::pixel({x}, {y})"),
    };
    let (name, to) = match gesture.kind {
        GestureKind::DoubleClick => ("double_click", String::new()),
        GestureKind::WheelUp => ("wheel_up", String::new()),
        GestureKind::WheelDown => ("wheel_down", String::new()),
        GestureKind::DragTo(to) => ("drag", format!(", {}", point(to))),
        _ => ("click", String::new()),
    };
    let button = match gesture.button {
        Some(Button::Right) => ".right()",
        _ => "",
    };
    format!("Mouse::{name}({}{to}){button}", point(gesture.at))
}
