//! Why a manifest is refused.

use std::fmt;
use std::path::{Path, PathBuf};

use tui_test_yaml::{Fault, Place};
use unicode_width::UnicodeWidthStr;

use crate::screen::printable;
use crate::trace::Secrets;

/// Past this, the rest are counted and not shown.
const MAX_SHOWN: usize = 200;

/// A longer line of the manifest is not quoted.
const LONGEST_EXCERPT: usize = 200;

/// The numbers are public, and listed in docs/reference/cli.md. One is never reused.
#[derive(Clone, Copy, Debug)]
pub(super) enum Code {
    Unreadable = 1,
    Encoding = 2,
    Syntax = 3,
    Size = 4,
    Depth = 5,
    Expansion = 6,
    Version = 7,
    NoWorkflows = 8,
    UnknownKey = 10,
    RepeatedKey = 11,
    MissingKey = 12,
    BadValue = 13,
    RepeatedName = 14,
    Surface = 15,
    NoSuchWorkflow = 16,
    NoExpectation = 20,
    NoMeaningfulWord = 21,
    TypedExpectation = 22,
    TypedNever = 23,
    NeverInExpectation = 24,
    MisspeltKey = 25,
    UntilWithoutInput = 26,
    WrittenSecret = 27,
    // Warnings.
    LooseNumber = 40,
    TypedKeyName = 41,
    CutByComment = 42,
    AbsentFromHome = 43,
}

/// One mistake.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord, serde::Serialize)]
pub struct Problem {
    /// From 1.
    pub line: usize,
    /// From 1, in characters.
    pub column: usize,
    /// Such as `WF010`.
    pub code: String,
    /// What is wrong.
    pub message: String,
    /// What to do about it.
    #[serde(rename = "mend")]
    pub fix: String,
    #[serde(skip)]
    excerpt: Option<String>,
    /// Its line must not be quoted.
    #[serde(skip)]
    is_private: bool,
}

impl Problem {
    pub(super) fn new(
        code: Code,
        Place(line, column): Place,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) -> Self {
        Self {
            line,
            column,
            code: format!("WF{:03}", code as u8),
            message: message.into(),
            fix: fix.into(),
            excerpt: None,
            is_private: matches!(code, Code::WrittenSecret),
        }
    }
}

impl From<tui_test_yaml::Error> for Problem {
    fn from(error: tui_test_yaml::Error) -> Self {
        let (code, fix) = match error.fault {
            Fault::Unreadable => (
                Code::Unreadable,
                "name a manifest that exists, or make one with `tui-test init`",
            ),
            Fault::Encoding => (Code::Encoding, "save it as UTF-8"),
            Fault::Syntax => (
                Code::Syntax,
                "keep to one document, indent with plain spaces, and put quotes around text that has punctuation",
            ),
            Fault::Size => (Code::Size, "split it into several manifests"),
            Fault::Depth => (Code::Depth, "flatten it; a test needs only a few levels"),
            Fault::Expansion => (
                Code::Expansion,
                "use fewer aliases inside other aliased values",
            ),
        };
        Self::new(code, error.place, error.message, fix)
    }
}

/// All that is wrong with a manifest, in the order of its lines.
#[derive(Debug)]
pub struct Refusal {
    /// The manifest, as it was given.
    pub path: PathBuf,
    /// There is at least one.
    pub problems: Vec<Problem>,
}

impl Refusal {
    pub(super) fn new(path: &Path, text: &str, mut problems: Vec<Problem>) -> Self {
        // A mistake under an anchor is found again at each alias.
        problems.sort();
        problems.dedup();
        let lines: Vec<&str> = text.lines().collect();
        let private = Vec::from_iter(problems.iter().filter(|it| it.is_private).map(|it| it.line));
        for problem in problems.iter_mut().filter(|it| !private.contains(&it.line)) {
            let is_whole_file = Place(problem.line, problem.column) == Place::START;
            let line = lines
                .get(problem.line - 1)
                .filter(|it| !is_whole_file && it.len() <= LONGEST_EXCERPT);
            problem.excerpt = line.map(|it| it.replace('\t', " "));
        }
        Self {
            path: path.to_owned(),
            problems,
        }
    }

    /// For text that is no file: each problem, and its fix.
    pub fn brief(&self) -> String {
        let each = self.problems.iter().take(MAX_SHOWN).map(|it| {
            let place = format!(
                "{}, line {}, column {}",
                self.path.display(),
                it.line,
                it.column
            );
            format!(
                "{} ({place})\nhelp: {}",
                printable(&it.message),
                printable(&it.fix)
            )
        });
        Vec::from_iter(each).join("\n")
    }

    pub(super) fn without(mut self, secrets: &Secrets) -> Self {
        for it in &mut self.problems {
            for text in [&mut it.message, &mut it.fix]
                .into_iter()
                .chain(&mut it.excerpt)
            {
                *text = secrets.text(text);
            }
        }
        self
    }
}

impl Problem {
    /// As a compiler would show it, under a `level` such as `error`. It ends in a blank line.
    pub fn render(&self, level: &str, path: &Path) -> String {
        let (
            Self {
                line, column, code, ..
            },
            path,
        ) = (self, path.to_string_lossy());
        let mut text = format!(
            "{level}[{code}]: {}\n  --> {}:{line}:{column}\n",
            printable(&self.message),
            printable(&path)
        );
        if let Some(excerpt) = &self.excerpt {
            let before: String = excerpt.chars().take(column - 1).collect();
            let indent = " ".repeat(printable(&before).width());
            text += &format!("   | {}\n   | {indent}^\n", printable(excerpt));
        }
        text + &format!("help: {}\n\n", printable(&self.fix))
    }
}

impl fmt::Display for Refusal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let path = self.path.to_string_lossy();
        let path = printable(&path);
        for problem in self.problems.iter().take(MAX_SHOWN) {
            f.write_str(&problem.render("error", &self.path))?;
        }
        match self.problems.len() {
            1 => write!(f, "{path} is refused: 1 problem"),
            count @ ..=MAX_SHOWN => write!(f, "{path} is refused: {count} problems"),
            count => write!(
                f,
                "{path} is refused: {count} problems, of which these are the first {MAX_SHOWN}"
            ),
        }
    }
}
