//! Finding literal text or a regex in a string.

use std::ops::Range;
use std::sync::Arc;

use once_cell::sync::OnceCell;
use regex::{Regex, RegexBuilder};
use unicode_normalization::UnicodeNormalization;

use super::haystack::{JOINT, Layout, is_stable};
use crate::screen::printable;

#[derive(Clone)]
pub(super) struct Pattern {
    pub(super) source: String,
    pub(super) is_regex: bool,
    pub(super) ignores_case: bool,
    /// Made on first use, and shared between clones.
    compiled: Arc<OnceCell<Compiled>>,
}

enum Compiled {
    Literal(Literal),
    Regex(Regex),
    Invalid(String),
}

struct Literal {
    /// In the form that the haystack has.
    needle: String,
    /// A part of it that any row with a match must contain, byte for byte.
    fragment: String,
    /// The same without spaces, which the end of a soft-wrapped row loses.
    word: String,
    layout: Layout,
}

impl Pattern {
    pub(super) fn text(source: String) -> Pattern {
        Pattern {
            source,
            is_regex: false,
            ignores_case: false,
            compiled: Arc::default(),
        }
    }

    pub(super) fn regex(source: String) -> Pattern {
        Pattern {
            is_regex: true,
            ..Pattern::text(source)
        }
    }

    pub(super) fn ignore_case(&mut self) {
        self.ignores_case = true;
        self.compiled = Arc::default();
    }

    fn compiled(&self) -> &Compiled {
        self.compiled.get_or_init(|| {
            let compiled = if self.is_regex {
                compile_regex(&self.source, self.ignores_case).map(Compiled::Regex)
            } else {
                Literal::new(&self.source, self.ignores_case).map(Compiled::Literal)
            };
            compiled.unwrap_or_else(Compiled::Invalid)
        })
    }

    pub(super) fn problem(&self) -> Option<String> {
        match self.compiled() {
            Compiled::Invalid(problem) => Some(problem.clone()),
            _ => None,
        }
    }

    pub(super) fn layout(&self) -> Layout {
        match self.compiled() {
            Compiled::Literal(literal) => literal.layout,
            _ => Layout::default(),
        }
    }

    /// Text that a row with a match contains, and text that soft-wrapped rows do when joined.
    /// `None` if the pattern has to see all rows at once.
    pub(super) fn fragments(&self) -> Option<(&str, &str)> {
        match self.compiled() {
            Compiled::Literal(literal) if !literal.needle.contains('\n') => {
                Some((&literal.fragment, &literal.word))
            }
            _ => None,
        }
    }

    /// The first match that starts at or after `from`.
    pub(super) fn find_at(&self, hay: &str, from: usize) -> Option<Range<usize>> {
        match self.compiled() {
            Compiled::Literal(literal) => literal.find_at(hay, from),
            Compiled::Regex(regex) => regex.find_at(hay, from).map(|found| found.range()),
            Compiled::Invalid(_) => None,
        }
    }
}

fn compile_regex(source: &str, ignore_case: bool) -> Result<Regex, String> {
    let shown = printable(source);
    let regex = RegexBuilder::new(&source.nfc().collect::<String>())
        .multi_line(true)
        .case_insensitive(ignore_case)
        .build()
        .map_err(|error| {
            let error = error.to_string();
            let cause = error.lines().last().unwrap_or_default();
            format!(
                "/{shown}/ is not a regex: {}",
                cause.trim_start_matches("error: ")
            )
        })?;
    if regex.is_match("") {
        return Err(format!(
            "/{shown}/ matches empty text, so it proves nothing"
        ));
    }
    Ok(regex)
}

impl Literal {
    fn new(source: &str, fold_case: bool) -> Result<Literal, String> {
        let text = source.replace("\r\n", "\n");
        if text.trim().is_empty() {
            return Err(format!(
                "the text {source:?} is blank, so it proves nothing"
            ));
        }
        if let Some(c) = text.chars().find(|c| c.is_control() && *c != '\n') {
            return Err(format!(
                "the text {source:?} has the control character {c:?}, which no cell can hold"
            ));
        }
        let layout = Layout {
            literal: true,
            fold_case,
            padded: text.split('\n').any(|line| line.ends_with(' ')),
            ..Layout::default()
        };
        let mut needle = String::new();
        layout.append(&mut needle, &text);
        let composed: String = if text.is_ascii() {
            text
        } else {
            text.nfc().collect()
        };
        let varies = |c: char| !is_stable(c) || fold_case && c.is_alphabetic();
        let fragment = longest(composed.split(varies).map(str::trim));
        Ok(Literal {
            needle,
            word: longest(fragment.split(' ')),
            fragment,
            layout,
        })
    }

    fn find_at(&self, hay: &str, mut from: usize) -> Option<Range<usize>> {
        let first = self.needle.chars().next()?;
        loop {
            let start = from
                + match first {
                    ' ' | '\n' => hay[from..].find([first, JOINT])?,
                    _ => hay[from..].find(first)?,
                };
            if let Some(rest) = strip(&hay[start..], &self.needle) {
                return Some(start..hay.len() - rest.len());
            }
            from = start + first.len_utf8();
        }
    }
}

fn longest<'a>(parts: impl Iterator<Item = &'a str>) -> String {
    parts.max_by_key(|p| p.len()).unwrap_or_default().to_owned()
}

/// What follows `needle` in `hay`, if `hay` starts with it.
fn strip<'a>(mut hay: &'a str, mut needle: &str) -> Option<&'a str> {
    while let Some(c) = needle.chars().next() {
        if let Some(next_row) = hay.strip_prefix(JOINT) {
            let rest = needle.trim_start_matches([' ', '\n']);
            // Only a line end in the needle reaches over blank rows.
            let ends_line = needle[..needle.len() - rest.len()].contains('\n');
            hay = next_row.trim_start_matches(|c| ends_line && c == '\n');
            needle = rest;
            continue;
        }
        if c == '\n' {
            hay = hay.trim_start_matches(' ');
        }
        hay = hay.strip_prefix(c)?;
        needle = &needle[c.len_utf8()..];
    }
    Some(hay)
}
