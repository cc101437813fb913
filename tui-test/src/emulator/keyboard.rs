//! A terminal that lacks a keyboard protocol.

use super::Emulator;
use super::scanner::Sequence;

/// The key encodings that the terminal has. Each is off until the program asks for it.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Keyboard {
    #[default]
    Every,
    Legacy,
    ModifyOtherKeys,
    Kitty,
}

impl Keyboard {
    /// A terminal neither obeys nor answers a protocol that it lacks. Programs detect that when
    /// their next query is answered first.
    pub(super) fn ignores(self, sequence: &Sequence) -> bool {
        let protocol = match (sequence.private, sequence.intermediate, sequence.last) {
            (b'>' | b'<' | b'=' | b'?', 0, b'u') => Self::Kitty,
            (b'>' | b'?', 0, b'm') | (b'>', 0, b'n') => Self::ModifyOtherKeys,
            _ => return false,
        };
        self != Self::Every && self != protocol
    }
}

impl Emulator {
    pub(crate) fn set_keyboard(&mut self, keyboard: Keyboard) {
        self.machine.keyboard = keyboard;
    }
}
