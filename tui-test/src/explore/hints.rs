//! The keys that a row of the screen names.

use crate::input::Key;

const NAMES: [&str; 19] = [
    "enter",
    "return",
    "ret",
    "tab",
    "backtab",
    "esc",
    "escape",
    "space",
    "spc",
    "backspace",
    "del",
    "delete",
    "insert",
    "home",
    "end",
    "pgup",
    "pgdn",
    "pageup",
    "pagedown",
];

const SYMBOLS: [(char, Key); 11] = [
    ('↑', Key::UP),
    ('↓', Key::DOWN),
    ('←', Key::LEFT),
    ('→', Key::RIGHT),
    ('⏎', Key::ENTER),
    ('↵', Key::ENTER),
    ('⇥', Key::TAB),
    ('⎋', Key::ESC),
    ('␣', Key::SPACE),
    ('⌫', Key::BACKSPACE),
    ('⌦', Key::DELETE),
];

const BRACKETS: [(char, char); 5] = [('[', ']'), ('(', ')'), ('<', '>'), ('\'', '\''), ('"', '"')];

/// As in `q quit`, `j/k`, `[Y]es`, `^X`, `<C-w>`, `M-U`, `F10Quit`, `esc: back` and `↑`.
pub(super) fn in_row(row: &str) -> Vec<Key> {
    let symbols = SYMBOLS.iter().filter(|it| row.contains(it.0));
    let mut keys = Vec::from_iter(symbols.map(|it| it.1));
    // Between two arrows a slash is no key.
    let row = row.replace("↑/", "").replace("←/", "");
    for word in row.split(|c: char| c == ' ' || !c.is_ascii()) {
        if word.len() == 1 || word.starts_with('^') {
            keys.extend(named(word));
        } else if word.len() > 1 {
            let inside = BRACKETS.iter().find_map(|(open, close)| {
                let (inside, _) = word.split_once(*open)?.1.split_once(*close)?;
                Some(inside).filter(|it| !it.is_empty())
            });
            let word = inside.unwrap_or(word.strip_suffix([':', ',']).unwrap_or(word));
            match word.len() {
                1 => keys.extend(named(word)),
                _ => keys.extend(word.split(['/', '|', ',', ':']).filter_map(named)),
            }
        }
    }
    keys
}

fn named(word: &str) -> Option<Key> {
    if let Some(rest) = word.strip_prefix('F')
        && let Ok(number @ 1..=12) = rest.trim_end_matches(char::is_alphabetic).parse()
    {
        return Some(Key::f(number));
    }
    // Parsing is slow when it fails, since it then looks for the nearest name.
    let modifiers = ["c", "m", "a", "s", "ctrl", "alt", "shift", "meta"];
    let is_among =
        |names: &[&str], word: &str| names.iter().any(|it| it.eq_ignore_ascii_case(word));
    let is_key = word.len() == 1
        || (word.len() == 2 && word.starts_with('^'))
        || is_among(&NAMES, word)
        || (word.split_once(['+', '-'])).is_some_and(|it| is_among(&modifiers, it.0));
    // nano's `M-U` means no Shift.
    let word = if word.len() > 1 {
        word.to_ascii_lowercase()
    } else {
        word.into()
    };
    is_key.then(|| word.parse().ok()).flatten()
}
