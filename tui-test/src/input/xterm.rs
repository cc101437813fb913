//! Keys as xterm sends them, with Alt as a leading Escape.

use super::key::{ALT, CTRL, Code, Key, SHIFT};
use crate::screen::Modes;

/// How a key that types no character is told apart: `CSI number ; modifiers letter`.
pub(super) fn sequence(code: Code) -> (u32, char) {
    const F5_TO_F20: [u32; 16] = [
        15, 17, 18, 19, 20, 21, 23, 24, 25, 26, 28, 29, 31, 32, 33, 34,
    ];
    match code {
        Code::Char(c) => (c.into(), 'u'),
        Code::Enter => (13, 'u'),
        Code::Tab => (9, 'u'),
        Code::Esc => (27, 'u'),
        Code::Backspace => (127, 'u'),
        Code::Up => (1, 'A'),
        Code::Down => (1, 'B'),
        Code::Right => (1, 'C'),
        Code::Left => (1, 'D'),
        Code::End => (1, 'F'),
        Code::Home => (1, 'H'),
        Code::Insert => (2, '~'),
        Code::Delete => (3, '~'),
        Code::PageUp => (5, '~'),
        Code::PageDown => (6, '~'),
        Code::F(n @ ..=4) => (1, char::from(b'O' + n)),
        Code::F(n @ 5..=20) => (F5_TO_F20[usize::from(n) - 5], '~'),
        Code::F(n) => (u32::from(n) + 21, '~'),
    }
}

pub(super) fn encode(key: Key, modes: Modes) -> String {
    let (number, letter) = sequence(key.code);
    let mods = key.mods + 1;
    match (letter, key.mods) {
        ('u', _) if is_modified_other(key, modes.modify_other_keys) => {
            let code = key.symbol().map_or(number, u32::from);
            format!("\x1b[27;{mods};{code}~")
        }
        ('u', _) => ordinary(key),
        ('~', 0) => format!("\x1b[{number}~"),
        ('P'..='S', 0) => format!("\x1bO{letter}"),
        (_, 0) if modes.application_cursor => format!("\x1bO{letter}"),
        (_, 0) => format!("\x1b[{letter}"),
        _ => format!("\x1b[{number};{mods}{letter}"),
    }
}

/// A character, Enter, Tab, Escape or Backspace in the oldest encoding, which loses some modifiers.
pub(super) fn ordinary(key: Key) -> String {
    let mut out = String::from(if key.has(ALT) { "\x1b" } else { "" });
    match key.code {
        Code::Enter => out.push('\r'),
        Code::Tab if key.has(SHIFT) => out.push_str("\x1b[Z"),
        Code::Tab => out.push('\t'),
        Code::Esc => out.push('\x1b'),
        Code::Backspace if key.has(CTRL) => out.push('\x08'),
        Code::Backspace => out.push('\x7f'),
        _ => out.extend(key.symbol().map(|c| match control(c) {
            Some(control) if key.has(CTRL) => control,
            _ => c,
        })),
    }
    out
}

/// The control character that Ctrl makes of `c`.
fn control(c: char) -> Option<char> {
    Some(char::from(match c {
        '@'..='~' => c as u8 & 0x1f,
        ' ' | '2' => 0,
        '3'..='7' => c as u8 - b'3' + 0x1b,
        '8' | '?' => 0x7f,
        '/' => 0x1f,
        _ => return None,
    }))
}

/// Whether this level of modifyOtherKeys sends the key as `CSI 27 ; modifiers ; code ~`.
fn is_modified_other(key: Key, level: u8) -> bool {
    if level == 0 || key.mods == 0 || key == Key::BACKTAB {
        return false;
    }
    match (level, key.code, key.symbol()) {
        (1, Code::Enter | Code::Tab, _) => !key.has(ALT),
        (1, _, Some(c)) => key.has(CTRL) && control(c).is_none(),
        (1, _, None) => false,
        (_, Code::Backspace, _) => key.mods != CTRL,
        (_, _, Some(c)) => key.mods != SHIFT || matches!(c, ' ' | '@'..='~'),
        _ => true,
    }
}
