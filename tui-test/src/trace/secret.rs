//! Keeps secrets out of text and screens.
//!
//! A secret is searched for in pieces, because it is seldom whole: a label cuts it short, a field
//! scrolls it, a box wraps it, and an echo draws it a key at a time.

use std::collections::BTreeMap;

use crate::screen::{Position, Screen};

/// This many of a secret's characters in a row are hidden wherever they are.
const PIECE: usize = 4;

const HIDDEN: char = '•';

#[derive(Clone, Default)]
pub(crate) struct Secrets {
    texts: Vec<String>,
    /// By length less one: each piece's characters, packed into a number, sorted.
    pieces: [Vec<u128>; PIECE],
}

/// A line break, padding or a box's border may fall anywhere in a secret.
fn counts(c: char) -> bool {
    !c.is_whitespace() && !matches!(c, '|' | '\u{2500}'..='\u{259f}')
}

fn pack(chars: &[char]) -> u128 {
    chars.iter().fold(0, |key, c| key << 32 | u128::from(*c))
}

impl Secrets {
    /// These and one more, unless it is among them.
    pub fn with(&self, text: &str) -> Option<Self> {
        if text.is_empty() || self.texts.iter().any(|known| known == text) {
            return None;
        }
        let mut more = self.clone();
        more.texts.push(text.to_owned());
        // Labels and panic messages quote text as `Debug` does.
        let quoted = format!("{text:?}");
        for form in [text, &quoted[1..quoted.len() - 1]] {
            let chars: Vec<char> = form.chars().filter(|c| counts(*c)).collect();
            let length = chars.len().clamp(1, PIECE);
            let pieces = &mut more.pieces[length - 1];
            pieces.extend(chars.windows(length).map(pack));
            pieces.sort_unstable();
        }
        Some(more)
    }

    pub fn is_empty(&self) -> bool {
        self.texts.is_empty()
    }

    /// The places of the characters that are part of a secret, in order.
    fn find<P: Copy>(&self, text: impl Iterator<Item = (P, char)>) -> Vec<P> {
        let (places, chars): (Vec<P>, Vec<char>) = text.filter(|(_, c)| counts(*c)).unzip();
        let mut hit = vec![false; chars.len()];
        for (length, pieces) in (1..).zip(&self.pieces).filter(|(_, it)| !it.is_empty()) {
            for (at, window) in chars.windows(length).enumerate() {
                if pieces.binary_search(&pack(window)).is_ok() {
                    hit[at..at + length].fill(true);
                }
            }
        }
        let places = places.into_iter().zip(hit);
        places.filter_map(|(at, hit)| hit.then_some(at)).collect()
    }

    pub fn text(&self, text: &str) -> String {
        if self.is_empty() {
            return text.to_owned();
        }
        let mut found = self.find(text.char_indices()).into_iter().peekable();
        let shown = |(at, c)| found.next_if_eq(&at).map_or(c, |_| HIDDEN);
        text.char_indices().map(shown).collect()
    }

    /// For a log, which is too long to search in pieces: only whole secrets are hidden.
    pub fn file(&self, bytes: Vec<u8>) -> Vec<u8> {
        if self.is_empty() {
            return bytes;
        }
        let mut text = String::from_utf8_lossy(&bytes).into_owned();
        let mut secrets: Vec<&str> = self.texts.iter().map(|it| it.trim()).collect();
        // One secret may be the start of another.
        secrets.sort_by_key(|secret| usize::MAX - secret.len());
        for secret in secrets.into_iter().filter(|it| !it.is_empty()) {
            let quoted = format!("{secret:?}");
            for form in [secret, &quoted[1..quoted.len() - 1]] {
                text = text.replace(form, &HIDDEN.to_string().repeat(8));
            }
        }
        text.into_bytes()
    }

    pub fn screen(&self, screen: &Screen) -> Screen {
        if self.is_empty() {
            return screen.clone();
        }
        let cells = (0..screen.rows()).flat_map(|row| cells(screen, row));
        let chars = cells.flat_map(|(at, text)| text.chars().map(move |c| (at, c)));
        hidden(screen, self.find(chars)).with_title(&self.text(screen.title()))
    }
}

/// The characters of a row, without the second halves of wide ones and the blanks at its end.
fn cells(screen: &Screen, row: u16) -> impl Iterator<Item = (Position, &str)> {
    let cells = (0..screen.used_cols(row)).map(move |col| Position::new(row, col));
    let cells = cells.map(|at| (at, text_at(screen, at)));
    cells.filter(|(_, text)| !text.is_empty())
}

fn text_at(screen: &Screen, at: Position) -> &str {
    screen.cell(at.row, at.col).map_or("", |cell| cell.text())
}

fn hidden(screen: &Screen, places: impl IntoIterator<Item = Position>) -> Screen {
    let changes: Vec<_> = places.into_iter().map(|at| (at, HIDDEN)).collect();
    match changes.is_empty() {
        true => screen.clone(),
        false => screen.with_text(&changes, true),
    }
}

/// Finds the pieces that are too short to search for everywhere, by when and where they were drawn.
pub(super) struct Typing {
    secret: String,
    /// The screen before the first key, until the next input.
    before: Option<Screen>,
    drawn: BTreeMap<Position, String>,
}

impl Typing {
    pub fn new(secret: String, before: &Screen) -> Self {
        Self {
            secret,
            before: Some(before.clone()),
            drawn: BTreeMap::new(),
        }
    }

    /// Notes each new word that is part of the secret. It stays hidden while it stays in its place.
    pub fn see(&mut self, screen: &Screen) {
        self.drawn.retain(|at, text| text_at(screen, *at) == text);
        let Some(before) = &self.before else {
            return;
        };
        let ends_word = |(at, text): &(Position, &str)| {
            let is_letter = text.starts_with(char::is_alphanumeric) || self.secret.contains(text);
            *text == " " || text_at(before, *at) == *text || !is_letter
        };
        for row in (0..screen.rows()).filter(|row| screen.row_str(*row) != before.row_str(*row)) {
            let cells: Vec<_> = cells(screen, row).collect();
            for word in cells.split(ends_word).filter(|word| !word.is_empty()) {
                let text: String = word.iter().map(|(_, text)| *text).collect();
                if self.secret.contains(&text) {
                    let word = word.iter().map(|(at, text)| (*at, (*text).to_owned()));
                    self.drawn.extend(word);
                }
            }
        }
    }

    /// Another input has begun. Returns whether anything is still to be hidden.
    pub fn finish(&mut self) -> bool {
        self.before = None;
        !self.drawn.is_empty()
    }

    pub fn hide(&self, screen: &Screen) -> Screen {
        hidden(screen, self.drawn.keys().copied())
    }
}
