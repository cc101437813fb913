//! Key names, and text with `<named>` keys in it.

use std::fmt;
use std::str::FromStr;

use super::key::{ALT, CTRL, Code, Key, LAST_FUNCTION_KEY, SHIFT, SUPER};
use crate::error::{Error, Result};

/// The first name of each is the canonical one.
const KEYS: &[(Key, &[&str])] = &[
    (Key::ENTER, &["enter", "return", "ret", "cr"]),
    (Key::TAB, &["tab"]),
    (Key::BACKTAB, &["backtab", "btab"]),
    (Key::ESC, &["esc", "escape"]),
    (Key::SPACE, &["space", "spc"]),
    (Key::BACKSPACE, &["backspace", "bs", "bspace"]),
    (Key::DELETE, &["delete", "del"]),
    (Key::INSERT, &["insert", "ins"]),
    (Key::UP, &["up", "arrowup"]),
    (Key::DOWN, &["down", "arrowdown"]),
    (Key::LEFT, &["left", "arrowleft"]),
    (Key::RIGHT, &["right", "arrowright"]),
    (Key::HOME, &["home"]),
    (Key::END, &["end"]),
    (Key::PAGE_UP, &["pageup", "pgup", "ppage"]),
    (Key::PAGE_DOWN, &["pagedown", "pgdn", "pgdown", "npage"]),
    (Key::char('<'), &["lt"]),
    (Key::char('>'), &["gt"]),
    (Key::char('+'), &["plus"]),
    (Key::char('-'), &["minus"]),
];

/// In the order they are printed.
const MODIFIERS: &[(u8, &[&str])] = &[
    (CTRL, &["ctrl", "control", "ctl", "c"]),
    (ALT, &["alt", "meta", "option", "opt", "m", "a"]),
    (SUPER, &["super", "cmd", "command", "win", "d"]),
    (SHIFT, &["shift", "s"]),
];

/// Longer than any name, so that looking for a closing `>` takes constant time.
const LONGEST_NAME: usize = 64;

fn look_up<T: Copy>(table: &[(T, &[&str])], name: &str) -> Option<T> {
    let known = |names: &[&str]| names.iter().any(|n| n.eq_ignore_ascii_case(name));
    table.iter().find(|(_, names)| known(names)).map(|e| e.0)
}

fn lone_char(s: &str) -> Option<char> {
    let mut chars = s.chars();
    chars.next().filter(|_| chars.next().is_none())
}

/// Splits `ctrl+rest` or `C-rest` at the separator.
fn split_word(name: &str) -> Option<(&str, &str)> {
    name.split_once(['+', '-'])
        .filter(|(word, rest)| !word.is_empty() && !rest.is_empty())
}

fn parse(mut name: &str) -> Option<Key> {
    let mut mods = 0;
    while let Some((word, rest)) = split_word(name)
        && let Some(modifier) = look_up(MODIFIERS, word)
    {
        mods |= modifier;
        name = rest;
    }
    if let Some(rest) = name.strip_prefix('^')
        && lone_char(rest).is_some_and(|c| ('@'..='z').contains(&c))
    {
        mods |= CTRL;
        name = rest;
    }
    let key = match lone_char(name) {
        // People write Ctrl+C and Cmd+Z without meaning Shift.
        Some(c) if mods & (CTRL | SUPER) != 0 => Key::char(c.to_ascii_lowercase()),
        Some(c) => Key::char(c),
        None => function_key(name).or_else(|| named_key(name))?,
    };
    Some(key.with(mods))
}

fn function_key(name: &str) -> Option<Key> {
    let digits = name.strip_prefix(['f', 'F'])?;
    let n = digits.parse().ok().filter(|_| !digits.starts_with('+'))?;
    (1..=LAST_FUNCTION_KEY).contains(&n).then(|| Key::f(n))
}

fn named_key(name: &str) -> Option<Key> {
    let joined = match name.split_once(['_', '-', ' ']) {
        Some((page, way)) if page.eq_ignore_ascii_case("page") => [page, way].concat(),
        _ => name.to_owned(),
    };
    look_up(KEYS, &joined)
}

/// The canonical name of the entry that `word` is a likely misspelling of.
fn closest<T>(table: &[(T, &[&'static str])], word: &str) -> Option<&'static str> {
    let word = word.to_ascii_lowercase();
    let limit = (word.len() / 3).clamp(1, 2);
    table
        .iter()
        .flat_map(|(_, names)| names.iter().map(|name| (*name, names[0])))
        .filter(|(name, _)| name.len() > 2 || *name == "up")
        .map(|(name, canonical)| (strsim::osa_distance(name, &word), canonical))
        .filter(|(distance, _)| *distance <= limit)
        .min_by_key(|(distance, _)| *distance)
        .map(|(_, canonical)| canonical)
}

fn suggest(name: &str) -> Option<Key> {
    if name.len() > LONGEST_NAME {
        return None;
    }
    let bare = name.trim().trim_start_matches('<').trim_end_matches('>');
    let spelled = bare.replace([' ', '_'], "+");
    if let Some(key) = parse(bare).or_else(|| parse(&spelled)) {
        return Some(key);
    }
    let (mut rest, mut mods) = (spelled.as_str(), 0);
    while let Some((word, tail)) = split_word(rest) {
        mods |=
            look_up(MODIFIERS, word).or_else(|| look_up(MODIFIERS, closest(MODIFIERS, word)?))?;
        rest = tail;
    }
    let key = parse(rest).or_else(|| parse(closest(KEYS, rest)?))?;
    Some(key.with(mods))
}

impl FromStr for Key {
    type Err = Error;

    fn from_str(name: &str) -> Result<Key> {
        parse(name).ok_or_else(|| {
            let advice = match suggest(name) {
                Some(key) => format!("did you mean {:?}?", key.to_string()),
                None => format!(
                    "a key is one character or a name such as enter, ctrl+w \
                     or f1 to f{LAST_FUNCTION_KEY}; use type_text for text"
                ),
            };
            let shown: String = name.chars().take(LONGEST_NAME).collect();
            Error::new(format!("unknown key {shown:?}: {advice}"))
        })
    }
}

impl fmt::Display for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let (mut code, mut mods) = (self.code, self.mods);
        // Shift goes without saying in `A` and `ctrl++`, but `ctrl+A` would read as `ctrl+a`.
        if let Some(symbol) = self.symbol()
            && (symbol.is_ascii_punctuation() || symbol.is_ascii_uppercase() && mods == SHIFT)
        {
            (code, mods) = (Code::Char(symbol), mods & !SHIFT);
        }
        for (_, names) in MODIFIERS.iter().filter(|(bit, _)| mods & bit != 0) {
            write!(f, "{}+", names[0])?;
        }
        match code {
            Code::Char(c) if c != ' ' => write!(f, "{c}"),
            Code::F(n) => write!(f, "f{n}"),
            _ => {
                let named = KEYS.iter().find(|(key, _)| key.code == code);
                f.write_str(named.map_or("", |(_, names)| names[0]))
            }
        }
    }
}

impl fmt::Debug for Key {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Key({self})")
    }
}

/// Reads text with `<named>` keys. Anything else in angle brackets is text.
pub fn parse_keys(mut text: &str) -> Vec<Key> {
    let mut keys = Vec::new();
    while let Some(c) = text.chars().next() {
        let (key, used) = bracketed(text).unwrap_or((Key::char(c), c.len_utf8()));
        keys.push(key);
        text = &text[used..];
    }
    keys
}

/// The first `<word>` that is typed as text, but is one letter from the name of a key.
pub(crate) fn misspelt_key(text: &str) -> Option<(String, Key)> {
    text.match_indices('<').find_map(|(at, _)| {
        let (word, _) = text[at + 1..]
            .split_once('>')
            .filter(|_| bracketed(&text[at..]).is_none())?;
        let key = suggest(word).filter(|_| word.len() > 2)?;
        let plain = |name: &str| name.to_ascii_lowercase().replace('-', "+");
        let aliases = KEYS
            .iter()
            .filter(|(it, _)| *it == key)
            .flat_map(|(_, names)| *names);
        let mut names = aliases.map(|it| it.to_string()).chain([key.to_string()]);
        let is_near = names.any(|name| strsim::osa_distance(&plain(&name), &plain(word)) == 1);
        is_near.then(|| (format!("<{word}>"), key))
    })
}

/// Keys as [`parse_keys`] reads them.
pub fn spell_keys(keys: &[Key]) -> String {
    let spelled = |escaped: bool| -> String {
        let each = keys.iter().map(|key| match key.as_text() {
            Some('<') if escaped => "<lt>".into(),
            // Shift+Space types a space, and is still another key.
            Some(c) if Key::char(c) == *key => c.into(),
            _ => format!("<{key}>"),
        });
        each.collect()
    };
    Some(spelled(false))
        .filter(|it| parse_keys(it) == keys)
        .unwrap_or_else(|| spelled(true))
}

/// The `<named>` key that `text` starts with, and its length.
fn bracketed(text: &str) -> Option<(Key, usize)> {
    let inside = text.strip_prefix('<')?;
    let close = inside.bytes().take(LONGEST_NAME).position(|b| b == b'>')?;
    // The first `>` of `<ctrl+>>` is the key.
    [close, close + 1].into_iter().find_map(|end| {
        let name = inside[end..].starts_with('>').then(|| &inside[..end])?;
        let key = parse(name).filter(|_| lone_char(name).is_none())?;
        Some((key, end + 2))
    })
}
