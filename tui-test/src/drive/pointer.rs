//! A mouse action by the names of the [`Mouse`] methods that build it.

use serde_json::{Value, json};

use super::wire::{pair, strings};
use crate::input::Mouse;
use crate::screen::Position;

type Gesture = fn(Position, Position) -> Mouse;
type Modifier = fn(Mouse) -> Mouse;

const GESTURES: [(&str, Gesture); 10] = [
    ("click", |at, _| Mouse::click(at)),
    ("double_click", |at, _| Mouse::double_click(at)),
    ("press", |at, _| Mouse::press(at)),
    ("release", |at, _| Mouse::release(at)),
    ("drag", Mouse::drag),
    ("move_to", |at, _| Mouse::move_to(at)),
    ("wheel_up", |at, _| Mouse::wheel_up(at)),
    ("wheel_down", |at, _| Mouse::wheel_down(at)),
    ("wheel_left", |at, _| Mouse::wheel_left(at)),
    ("wheel_right", |at, _| Mouse::wheel_right(at)),
];

const MODIFIERS: [(&str, Modifier); 5] = [
    ("right", Mouse::right),
    ("middle", Mouse::middle),
    ("ctrl", Mouse::ctrl),
    ("alt", Mouse::alt),
    ("shift", Mouse::shift),
];

fn entry<T: Copy>(table: &[(&'static str, T)], name: &str) -> Option<(&'static str, T)> {
    table.iter().copied().find(|(known, _)| *known == name)
}

/// The mouse at a cell.
#[derive(Clone, Debug, PartialEq)]
pub struct Pointer {
    pub(super) gesture: &'static str,
    pub(super) at: Position,
    /// Where a drag ends.
    pub(super) to: Position,
    pub(super) with: Vec<&'static str>,
}

impl Pointer {
    /// `gesture` is a constructor of [`Mouse`], such as `"wheel_up"`.
    pub fn new(gesture: &'static str, at: Position) -> Self {
        Self {
            gesture,
            at,
            to: at,
            with: Vec::new(),
        }
    }

    pub(super) fn mouse(&self) -> Mouse {
        let (_, gesture) = entry(&GESTURES, self.gesture).unwrap_or(GESTURES[0]);
        let modifiers = self.with.iter().filter_map(|name| entry(&MODIFIERS, name));
        modifiers.fold(gesture(self.at, self.to), |mouse, (_, add)| add(mouse))
    }

    pub(super) fn to_json(&self) -> Value {
        let Self { at, to, .. } = self;
        json!([self.gesture, [at.row, at.col], [to.row, to.col], self.with])
    }

    pub(super) fn from_json(value: &Value) -> Option<Self> {
        let place = |value| pair(value).map(|(row, col)| Position::new(row, col));
        let with = strings(&value[3])?.into_iter();
        Some(Self {
            gesture: entry(&GESTURES, value[0].as_str()?)?.0,
            at: place(&value[1])?,
            to: place(&value[2])?,
            with: with
                .map(|name| Some(entry(&MODIFIERS, &name)?.0))
                .collect::<Option<_>>()?,
        })
    }
}
