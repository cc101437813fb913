//! What an `expect` or `never` entry asks for, and how it is found in text.

use std::fmt;

use unicode_normalization::UnicodeNormalization;

use crate::condition::{Condition, blank_as_space, text};

/// Words that join or narrate a sentence, and that a screen need not repeat.
const CONNECTIVES: &str = "after also and are because been before but can for from had has have \
    into its must nor not onto rather should show shows than that the their then there these \
    this those was were when which while will with you your";

/// Text with its case and its runs of white space made uniform.
pub(super) fn fold(text: &str) -> String {
    let lowered = match text.is_ascii() {
        true => text.to_ascii_lowercase(),
        false => text.to_lowercase().replace('ς', "σ").nfc().collect(),
    };
    let mut folded = String::with_capacity(lowered.len());
    for (index, word) in lowered.split(char::is_whitespace).enumerate() {
        if index > 0 && !folded.ends_with(' ') {
            folded.push(' ');
        }
        folded.push_str(word);
    }
    folded
}

/// Text with each accent written one way, and each blank as a space.
pub(super) fn exact(text: &str) -> String {
    match text.is_ascii() {
        true => text.to_owned(),
        false => text.nfc().map(blank_as_space).collect(),
    }
}

/// What is between the quotes. Curly ones count, or a pasted sentence would be judged loosely.
fn unquote(written: &str) -> Option<&str> {
    written.strip_prefix(['"', '“'])?.strip_suffix(['"', '”'])
}

/// One entry of `expect`.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Expectation {
    written: String,
    pub is_quoted: bool,
    /// The quoted text in [`exact`] form, or else each meaningful word, [folded](fold).
    pub parts: Vec<String>,
}

impl Expectation {
    pub fn new(written: &str) -> Self {
        let written = written.trim();
        let quoted = unquote(written);
        let parts = match quoted {
            Some(blank) if blank.trim().is_empty() => Vec::new(),
            Some(quoted) => vec![exact(quoted)],
            None => meaningful_words(written),
        };
        Self {
            written: written.to_owned(),
            is_quoted: quoted.is_some(),
            parts,
        }
    }

    pub fn has_loose_number(&self) -> bool {
        !self.is_quoted && self.written.contains(char::is_numeric)
    }

    /// How many parts must appear together.
    pub fn needed(&self) -> usize {
        (self.parts.len() * 2).div_ceil(3)
    }

    /// Each part, as it is sought on a screen.
    pub fn conditions(&self) -> impl Iterator<Item = Condition> {
        self.parts.iter().map(|part| match self.is_quoted {
            true => text(part),
            false => text(part).ignore_case(),
        })
    }

    /// Its words in their order, which only a text that is meant by all of them has.
    pub fn as_one_condition(&self) -> Option<Condition> {
        let words = text(self.parts.join(" "));
        (!self.parts.is_empty()).then(|| {
            if self.is_quoted {
                words
            } else {
                words.ignore_case()
            }
        })
    }

    /// Whether each part is in a text, given in both its forms.
    pub fn parts_in<'a>(&'a self, exact: &'a str, folded: &'a str) -> impl Iterator<Item = bool> {
        let text = if self.is_quoted { exact } else { folded };
        self.parts.iter().map(move |part| text.contains(part))
    }
}

impl fmt::Display for Expectation {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let written = crate::screen::printable(&self.written);
        match self.is_quoted {
            true => write!(f, "{written}"),
            false => write!(f, "`{written}`"),
        }
    }
}

fn meaningful_words(sentence: &str) -> Vec<String> {
    let mut seen = std::collections::HashSet::new();
    let sentence = fold(sentence);
    let words = sentence
        .split(' ')
        .map(|word| word.trim_matches(|c: char| !c.is_alphanumeric()));
    words
        .filter(|word| word.chars().count() >= 3 && !CONNECTIVES.split(' ').any(|it| it == *word))
        .filter(|word| seen.insert(*word))
        .map(str::to_owned)
        .collect()
}

/// One entry of `never`.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Forbidden {
    written: String,
    pub folded: String,
}

impl Forbidden {
    pub fn new(written: &str) -> Self {
        let written = unquote(written.trim()).unwrap_or(written).trim();
        Self {
            written: written.to_owned(),
            folded: fold(written),
        }
    }
}

impl fmt::Display for Forbidden {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{}\"", crate::screen::printable(&self.written))
    }
}

/// A stream of text, of which enough is kept to find a phrase that two pieces share.
pub(super) struct Window {
    form: fn(&str) -> String,
    longest: usize,
    tail: String,
}

impl Window {
    /// `longest` is in bytes.
    pub fn new(form: fn(&str) -> String, longest: usize) -> Self {
        Self {
            form,
            longest,
            tail: String::new(),
        }
    }

    /// The end of what came before, and then `piece`, in this window's form.
    pub fn advance(&mut self, piece: &str) -> String {
        let text = (self.form)(&(std::mem::take(&mut self.tail) + piece));
        let from = text.len().saturating_sub(self.longest);
        let from = (0..=from).rfind(|&at| text.is_char_boundary(at));
        self.tail = text[from.unwrap_or(0)..].to_owned();
        text
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn words_are_trimmed_at_the_edges_only() {
        let expectation = Expectation::new("The (total_cents) of v1.2.3, is ÉTÉ: été, OK!");
        assert_eq!(expectation.parts, ["total_cents", "v1.2.3", "été"]);
    }

    #[test]
    fn every_blank_is_a_space() {
        let is_in = |written: &str, text: &str| {
            let expectation = Expectation::new(written);
            (expectation.parts_in(&exact(text), &fold(text))).all(|found| found)
        };
        assert!(is_in("\"Not found\"", "Not\u{a0}found"));
        assert!(is_in("\"Not\u{202f}found\"", "Not found"));
        assert!(!is_in("\"Not found\"", "Not\u{a0} found"));
        assert_eq!(Forbidden::new("Not found").folded, fold("NOT\u{a0}found"));
    }

    #[test]
    fn two_thirds_rounds_up() {
        let needed = |words: &str| Expectation::new(words).needed();
        let sentences = [
            "aaa",
            "aaa bbb",
            "aaa bbb ccc",
            "aaa bbb ccc ddd",
            "aaa bbb ccc ddd eee fff",
        ];
        assert_eq!(sentences.map(needed), [1, 2, 2, 3, 4]);
    }

    #[test]
    fn a_window_finds_a_phrase_however_it_is_cut() {
        let stream = "…then ROLLBACK \n\n\t  Starte\u{301}d now";
        let phrase = Forbidden::new("\"rollback  startéd\"").folded;
        let mut window = Window::new(fold, phrase.len());
        assert!(
            stream
                .chars()
                .any(|c| window.advance(&c.to_string()).contains(&phrase))
        );
        let mut window = Window::new(fold, phrase.len());
        assert!(
            !["rollback", " not ", "startéd"]
                .iter()
                .any(|it| window.advance(it).contains(&phrase))
        );
    }
}
