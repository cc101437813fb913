//! An `input` entry as keystrokes. The names are fewer than a scenario's, and fixed: a new one
//! would change what an existing manifest types.

use crate::input::{Key, misspelt_key, parse_keys};

const NAMED: [(&str, Key); 16] = [
    ("enter", Key::ENTER),
    ("tab", Key::TAB),
    ("esc", Key::ESC),
    ("space", Key::SPACE),
    ("backspace", Key::BACKSPACE),
    ("delete", Key::DELETE),
    ("insert", Key::INSERT),
    ("up", Key::UP),
    ("down", Key::DOWN),
    ("left", Key::LEFT),
    ("right", Key::RIGHT),
    ("home", Key::HOME),
    ("end", Key::END),
    ("pageup", Key::PAGE_UP),
    ("pagedown", Key::PAGE_DOWN),
    ("backtab", Key::BACKTAB),
];

const LONGEST_NAME: usize = "backspace".len();

/// With room for every modifier.
const LONGEST_WORD: usize = 40;

/// How much of the typing before a Backspace is looked at again.
const ERASED_CONTEXT: usize = 512;

fn named(name: &str) -> Option<Key> {
    let name = name.to_ascii_lowercase();
    match name.as_bytes() {
        [b'f', digit @ b'1'..=b'9'] => Some(Key::f(digit - b'0')),
        [b'f', b'1', digit @ b'0'..=b'2'] => Some(Key::f(10 + digit - b'0')),
        [b'c', b't', b'r', b'l', b'-', letter @ b'a'..=b'z'] => {
            Some(Key::char(char::from(*letter)).ctrl())
        }
        _ => NAMED
            .iter()
            .find(|(it, _)| *it == name)
            .map(|(_, key)| *key),
    }
}

/// One item of `input`.
#[derive(Clone, Debug, PartialEq)]
pub struct Entry(pub(super) String);

impl Entry {
    /// Each keystroke, with its name if it was written as one.
    fn strokes(&self) -> impl Iterator<Item = (Key, Result<&str, char>)> {
        let mut rest = self.0.as_str();
        std::iter::from_fn(move || {
            let first = rest.chars().next()?;
            rest = &rest[first.len_utf8()..];
            if first == '<'
                && let Some(end) = rest
                    .bytes()
                    .take(LONGEST_NAME + 1)
                    .position(|it| it == b'>')
                && let (name, after) = rest.split_at(end)
                && let Some(key) = named(name)
            {
                rest = &after[1..];
                return Some((key, Ok(name)));
            }
            Some((Key::char(first), Err(first)))
        })
    }

    pub(super) fn keys(&self) -> Vec<Key> {
        self.strokes().map(|(key, _)| key).collect()
    }

    /// The first `<word>` that is typed as text, though it is a key's name in a scenario, or nearly one.
    pub(super) fn typed_name(&self) -> Option<&str> {
        self.0.match_indices('<').find_map(|(at, _)| {
            let length = self.0[at..]
                .bytes()
                .take(LONGEST_WORD)
                .position(|it| it == b'>')?;
            let word = &self.0[at..=at + length];
            let is_key =
                parse_keys(word).len() == 1 || misspelt_key(word).is_some_and(|it| it.0 == word);
            (is_key && named(&word[1..length]).is_none()).then_some(word)
        })
    }

    /// As it was written.
    pub fn as_str(&self) -> &str {
        &self.0
    }

    /// What a person would do on a screen: `("press", "enter")` for each named key, and
    /// `("type", text)` for each run of text.
    pub fn actions(&self) -> Vec<(&'static str, String)> {
        let mut actions: Vec<(&str, String)> = Vec::new();
        for (_, stroke) in self.strokes() {
            match (stroke, actions.last_mut()) {
                (Ok(name), _) => actions.push(("press", name.to_ascii_lowercase())),
                (Err(c), Some(("type", text))) => text.push(c),
                (Err(c), _) => actions.push(("type", c.into())),
            }
        }
        actions
    }
}

/// What these entries would show by being echoed: the text in the end, and as it stood before
/// each erasure. A NUL parts the versions, so that no phrase spans two.
pub(super) fn echo_of(entries: &[Entry]) -> String {
    let (mut versions, mut typed) = (String::new(), Vec::new());
    let mut fresh = 0;
    for key in entries.iter().flat_map(Entry::keys) {
        if key == Key::BACKSPACE {
            if fresh > 0 {
                versions.extend(&typed[typed.len().saturating_sub(fresh + ERASED_CONTEXT)..]);
                versions.push('\0');
            }
            typed.pop();
            fresh = 0;
        } else if let Some(c) = match key {
            Key::ENTER => Some('\n'),
            Key::TAB => Some(' '),
            _ => key.as_text(),
        } {
            typed.push(c);
            fresh += 1;
        }
    }
    versions.extend(typed);
    versions
}

#[cfg(test)]
mod tests {
    use super::*;

    fn keys(text: &str) -> Vec<Key> {
        Entry(text.into()).keys()
    }

    #[test]
    fn the_listed_names_are_keys_in_any_case() {
        let functions = (1..=12).map(|n| format!("f{n}"));
        let controls = ('a'..='z').map(|c| format!("ctrl-{c}"));
        for name in NAMED
            .iter()
            .map(|it| it.0.to_owned())
            .chain(functions)
            .chain(controls)
        {
            let key: Key = name.parse().unwrap();
            assert_eq!(keys(&format!("<{name}>")), [key]);
            assert_eq!(keys(&format!("<{}>", name.to_uppercase())), [key]);
        }
    }

    #[test]
    fn anything_else_in_brackets_is_typed() {
        for text in [
            "<html>", "<f0>", "<f13>", "<f01>", "<ctrl-1>", "<ctrl+c>", "<alt-x>", "<cr>", "<lt>",
            "<>", "<", "<é>", "<enter",
        ] {
            assert_eq!(
                keys(text),
                text.chars().map(Key::char).collect::<Vec<_>>(),
                "{text}"
            );
        }
        assert_eq!(keys("<<up>>"), [Key::char('<'), Key::UP, Key::char('>')]);
    }

    #[test]
    fn random_text_loses_no_character() {
        let pieces: Vec<_> = "< < > > f 1 2 ctrl- a UP backspace é 日"
            .split(' ')
            .collect();
        crate::seeds::for_each_seed(2000, |rng| {
            let piece = |_| pieces[rng.usize(..pieces.len())];
            let entry = Entry((0..8).map(piece).collect());
            let written = entry.strokes().map(|(_, stroke)| match stroke {
                Ok(name) => format!("<{name}>"),
                Err(typed) => typed.to_string(),
            });
            assert_eq!(written.collect::<String>(), entry.as_str());
        });
    }

    #[test]
    fn the_echo_holds_what_was_erased_and_what_was_left() {
        let entries = ["Hel", "p<backspace>lo<space>You<up><enter>"].map(|it| Entry(it.into()));
        assert_eq!(echo_of(&entries), "Help\0Hello You\n");
    }
}
