//! Conditions in words that follow "waited 5s for ".

use std::fmt;

use super::search::{Count, Look, Search};
use super::{Condition, Node};
use crate::screen::{Style, printable};

/// How many characters of a text a message quotes.
const LONGEST_QUOTE: usize = 200;

pub(super) fn quoted(text: &str) -> String {
    match text.char_indices().nth(LONGEST_QUOTE) {
        Some((cut, _)) => format!("{:?}…", &text[..cut]),
        None => format!("{text:?}"),
    }
}

pub(super) fn times(n: usize) -> String {
    match n {
        1 => "once".to_owned(),
        2 => "twice".to_owned(),
        n => format!("{n} times"),
    }
}

impl Condition {
    /// Describes the condition being `truth`.
    pub(super) fn phrase(&self, truth: bool) -> String {
        let either = |yes, no| if truth { yes } else { no };
        match &self.0 {
            Node::Search(search) => format!("{search}{}", either("", " to be gone")),
            Node::All(parts) => list(parts, truth, either(" and ", " or ")),
            Node::Any(parts) => list(parts, truth, either(" or ", " and ")),
            Node::Gone(part) => part.phrase(!truth),
            Node::Changes(region) => format!("{region} to {}", either("change", "stay the same")),
            Node::Exited => format!("the program to {}", either("exit", "be running")),
            Node::CursorAt(at) => format!("the cursor {} {at}", either("at", "to leave")),
            Node::Title(text) => format!("a title {} {}", either("with", "without"), quoted(text)),
            Node::Selected(row) => {
                format!("{} {} selected", quoted(row), either("to be", "not to be"))
            }
            Node::Predicate(label, _) => {
                format!("{}{}", printable(label), either("", " to be false"))
            }
            #[cfg(feature = "graphics")]
            Node::Pixels(pixels) => pixels.phrase(truth),
            Node::Misused(part, _) => part.phrase(truth),
        }
    }

    pub(super) fn is_list(&self) -> bool {
        self.parts().len() > 1 || self.parts().iter().any(Condition::is_list)
    }
}

fn list(parts: &[Condition], truth: bool, separator: &str) -> String {
    let phrases = parts.iter().map(|part| match part.phrase(truth) {
        phrase if part.is_list() => format!("({phrase})"),
        phrase => phrase,
    });
    phrases.collect::<Vec<_>>().join(separator)
}

/// Reads after "waited 5s for ": `"INSERT" in the last row`.
impl fmt::Display for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.phrase(true))
    }
}

impl fmt::Debug for Condition {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Condition({self})")
    }
}

impl fmt::Display for Search {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if let Some(variable) = &self.secret {
            write!(f, "the secret in {}", printable(variable))?;
        } else if self.pattern.is_regex {
            write!(f, "/{}/", printable(&self.pattern.source))?;
        } else {
            f.write_str(&quoted(&self.pattern.source))?;
        }
        let look = self.look.to_string();
        let nth = format!("match {}, counting from 0", self.nth.unwrap_or(0));
        let manner = [
            (self.nth.is_some(), nth.as_str()),
            (!look.is_empty(), look.as_str()),
            (self.whole_word, "whole word"),
            (self.pattern.ignores_case, "any case"),
            (self.wrapped, "wrapped"),
        ];
        let manner: Vec<&str> = manner.iter().filter(|m| m.0).map(|m| m.1).collect();
        if !manner.is_empty() {
            write!(f, " ({})", manner.join(", "))?;
        }
        match self.count {
            Count::AtLeast(1) => {}
            Count::AtLeast(n) => write!(f, " at least {}", times(n))?,
            Count::Exactly(n) => write!(f, " exactly {}", times(n))?,
        }
        if !self.region.is_all() {
            write!(f, " in {}", self.region)?;
        }
        Ok(())
    }
}

impl fmt::Display for Look {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let words = [
            (self.attributes != Style::PLAIN).then(|| self.attributes.to_string()),
            self.fg.map(|fg| fg.to_string()),
            self.bg.map(|bg| format!("on {bg}")),
        ];
        f.write_str(&words.into_iter().flatten().collect::<Vec<_>>().join(" "))
    }
}
