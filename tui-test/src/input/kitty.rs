//! Keys in the kitty keyboard protocol.

use super::key::{ALT, CTRL, Code, Key, Motion, SHIFT, SUPER, only};
use super::xterm;
use crate::screen::Modes;

const DISAMBIGUATE: u8 = 1;
const EVENT_TYPES: u8 = 2;
const ALTERNATES: u8 = 4;
const ALL_KEYS: u8 = 8;
const TEXT: u8 = 16;

/// The protocol's number for F13; the later function keys follow it.
const F13: u32 = 57376;

/// Whether a key is sent as kitty would. That differs from xterm even without a flag.
pub(super) fn applies(modes: Modes) -> bool {
    let flags = modes.kitty_keyboard;
    flags & (DISAMBIGUATE | EVENT_TYPES | ALL_KEYS) != 0
        || (flags != 0 || modes.is_kitty) && modes.modify_other_keys == 0
}

pub(super) fn encode(key: Key, modes: Modes, motion: Motion) -> String {
    let flags = modes.kitty_keyboard;
    // These stay usable in a shell that a crashed program left in this mode.
    let is_plain = flags & ALL_KEYS == 0 && matches!(key, Key::ENTER | Key::TAB | Key::BACKSPACE);
    let motion = match motion {
        _ if flags & EVENT_TYPES != 0 && !is_plain => motion,
        Motion::Release => return String::new(),
        _ => Motion::Press,
    };
    let is_text = flags & ALL_KEYS == 0 && key.as_text().is_some() && motion != Motion::Release;
    if is_plain || is_text {
        return xterm::ordinary(key);
    }
    old_bytes(key, modes, motion).unwrap_or_else(|| event(key, flags, motion))
}

/// Without flags 1 and 8 a key keeps its old bytes, if it has any that say all that was asked for.
fn old_bytes(key: Key, modes: Modes, motion: Motion) -> Option<String> {
    let flags = modes.kitty_keyboard;
    if flags & (DISAMBIGUATE | ALL_KEYS) != 0 {
        return None;
    }
    let Code::Char(c) = key.code else {
        let has_none =
            matches!(key.code, Code::F(13..)) || (key.code == Code::F(3) && key.mods != 0);
        let keeps = key == Key::ESC || (flags & EVENT_TYPES == 0 && !has_none);
        return keeps.then(|| {
            xterm::encode(
                key,
                Modes {
                    modify_other_keys: 0,
                    ..modes
                },
            )
        });
    };
    let symbol = key.symbol()?;
    let loses_shift = key.has(SHIFT)
        && match c {
            ' ' => key.has(CTRL) && key.has(ALT),
            _ => key.has(CTRL) && c.is_ascii_alphabetic(),
        };
    let has_alternate = flags & ALTERNATES != 0 && symbol != c;
    if motion != Motion::Press || !c.is_ascii() || key.has(SUPER) || loses_shift || has_alternate {
        return None;
    }
    // xterm makes control characters of these, and kitty does not.
    let mods = match symbol {
        '`' | '{' | '|' | '}' => key.mods & !CTRL,
        _ => key.mods,
    };
    Some(xterm::ordinary(Key { mods, ..key }))
}

/// `CSI number:shifted ; modifiers:event ; text letter`, without the parts that have their default.
fn event(key: Key, flags: u8, motion: Motion) -> String {
    let mut mods = key.mods;
    let (number, letter) = match key.code {
        Code::Char(c) => {
            let lower = only(c.to_lowercase(), c);
            mods |= if lower == c { 0 } else { SHIFT };
            (lower.into(), 'u')
        }
        // `CSI R` would be a cursor position report.
        Code::F(3) => (13, '~'),
        Code::F(n @ 13..) => (F13 + u32::from(n - 13), 'u'),
        code => xterm::sequence(code),
    };
    let mut fields = [number.to_string(), String::new(), String::new()];
    if let Some(shifted) = key.symbol().map(u32::from)
        && flags & ALTERNATES != 0
        && shifted != number
    {
        fields[0] += &format!(":{shifted}");
    }
    if motion != Motion::Press {
        fields[1] = format!("{}:{}", mods + 1, motion as u8);
    } else if mods != 0 {
        fields[1] = (mods + 1).to_string();
    }
    if let Some(text) = key.as_text()
        && flags & TEXT != 0
        && motion != Motion::Release
    {
        fields[2] = u32::from(text).to_string();
    }
    match fields.join(";").trim_end_matches(';') {
        "1" => format!("\x1b[{letter}"),
        fields => format!("\x1b[{fields}{letter}"),
    }
}
