//! Keys in the kitty keyboard protocol.

use super::key::{CTRL, Code, Key, Motion, SHIFT, SUPER, only};
use super::xterm;

const DISAMBIGUATE: u8 = 1;
const EVENT_TYPES: u8 = 2;
const ALTERNATES: u8 = 4;
const ALL_KEYS: u8 = 8;
const TEXT: u8 = 16;

/// The protocol's number for F13; the later function keys follow it.
const F13: u32 = 57376;

/// Whether `flags` decide how this key is sent. Alternates and text only add to other flags.
pub(super) fn applies(key: Key, flags: u8) -> bool {
    flags & (DISAMBIGUATE | EVENT_TYPES | ALL_KEYS) != 0 || flags != 0 && key.has(SUPER)
}

pub(super) fn encode(key: Key, flags: u8, motion: Motion) -> String {
    // These stay usable in a shell that a crashed program left in this mode.
    let is_plain = flags & ALL_KEYS == 0 && matches!(key, Key::ENTER | Key::TAB | Key::BACKSPACE);
    let has_types = flags & EVENT_TYPES != 0 && !is_plain;
    match motion {
        Motion::Release if !has_types => String::new(),
        Motion::Release => event(key, flags, motion),
        _ if is_plain
            || (keeps_old_bytes(key, flags)
                && (motion == Motion::Press || !has_types || key.as_text().is_some())) =>
        {
            xterm::ordinary(key)
        }
        _ => event(key, flags, if has_types { motion } else { Motion::Press }),
    }
}

fn keeps_old_bytes(key: Key, flags: u8) -> bool {
    if flags & ALL_KEYS != 0 {
        return false;
    }
    let has_old_bytes = match key.code {
        Code::Char(c) => c.is_ascii() && !key.has(SUPER) && !(key.has(CTRL) && key.has(SHIFT)),
        _ => key == Key::ESC,
    };
    key.as_text().is_some() || flags & DISAMBIGUATE == 0 && has_old_bytes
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
