//! Finding literal text or a regex in a string.

use std::ops::Range;
use std::sync::Arc;

use once_cell::sync::OnceCell;
use regex::{Regex, RegexBuilder};
use regex_syntax::ast::{self, AssertionKind, Ast, ClassSetItem, Span};
use unicode_normalization::UnicodeNormalization;

use super::haystack::{JOINT, Layout, blank_as_space, is_stable};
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
    /// The parts of it that any row with a match must contain, byte for byte. They have no space,
    /// which may be any blank there, and which the end of a soft-wrapped row loses.
    words: Vec<String>,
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

    /// Text that a row with a match contains, as soft-wrapped rows do when joined.
    /// `None` if the pattern has to see all rows at once.
    pub(super) fn words(&self) -> Option<&[String]> {
        match self.compiled() {
            Compiled::Literal(literal) if !literal.needle.contains('\n') => Some(&literal.words),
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
    let source: String = source.nfc().collect();
    let build = |source: &str| {
        RegexBuilder::new(source)
            .multi_line(true)
            .case_insensitive(ignore_case)
            .build()
    };
    // A mistake is reported as it was written, and `(?-u)` allows no blank but the space.
    let regex = with_any_blanks(&source)
        .and_then(|widened| build(&widened).ok())
        .map_or_else(|| build(&source), Ok)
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

/// The regex with each space matching any blank, and `$` passing over blanks. The text is left as
/// it is, so that an escape such as `\xA0` still finds just that character.
fn with_any_blanks(source: &str) -> Option<String> {
    struct Edits(Vec<(Span, &'static str)>);

    impl Edits {
        fn literal(&mut self, literal: &ast::Literal) {
            let is_verbatim = literal.kind == ast::LiteralKind::Verbatim;
            if literal.c == ' ' || is_verbatim && blank_as_space(literal.c) == ' ' {
                self.0.push((literal.span, r"\p{Zs}"));
            }
        }
    }

    impl ast::Visitor for Edits {
        type Output = Self;
        type Err = ();

        fn finish(self) -> Result<Self, ()> {
            Ok(self)
        }

        fn visit_pre(&mut self, ast: &Ast) -> Result<(), ()> {
            match ast {
                Ast::Literal(literal) => self.literal(literal),
                Ast::Assertion(end) if end.kind == AssertionKind::EndLine => {
                    self.0.push((end.span, r"(?:\p{Zs}*$)"));
                }
                _ => {}
            }
            Ok(())
        }

        fn visit_class_set_item_pre(&mut self, item: &ClassSetItem) -> Result<(), ()> {
            if let ClassSetItem::Literal(literal) = item {
                self.literal(literal);
            }
            Ok(())
        }
    }

    let ast = ast::parse::Parser::new().parse(source).ok()?;
    let mut widened = source.to_owned();
    for (span, text) in ast::visit(&ast, Edits(Vec::new())).ok()?.0.iter().rev() {
        widened.replace_range(span.start.offset..span.end.offset, text);
    }
    Some(widened)
}

impl Literal {
    fn new(source: &str, fold_case: bool) -> Result<Literal, String> {
        let text: String = (source.replace("\r\n", "\n").chars().map(blank_as_space)).collect();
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
        let varies = |c: char| c == ' ' || !is_stable(c) || fold_case && c.is_alphabetic();
        let words = composed.split(varies).filter(|it| !it.is_empty());
        Ok(Literal {
            needle,
            words: words.map(str::to_owned).collect(),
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
