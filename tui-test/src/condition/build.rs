//! The functions and methods that make conditions.

use std::sync::Arc;

use super::pattern::Pattern;
use super::search::{Count, Search};
use super::{Condition, Node};
use crate::screen::{Color, Position, Region, Screen, Style, Underline};

/// This text is on the screen, perhaps across a soft wrap or in another Unicode normal form.
/// A space also matches a blank cell, and `\n` matches the end of a row.
pub fn text(text: impl Into<String>) -> Condition {
    searching(Pattern::text(text.into()))
}

/// This regular expression, in the syntax of the `regex` crate, matches the screen.
/// Rows are right-trimmed and end in `\n` unless they soft-wrap; `^` and `$` match at each.
pub fn regex(pattern: impl Into<String>) -> Condition {
    searching(Pattern::regex(pattern.into()))
}

fn searching(pattern: Pattern) -> Condition {
    Condition(Node::Search(Box::new(Search::new(pattern))))
}

/// Every one of these holds on the same screen.
pub fn all(conditions: impl IntoIterator<Item = impl Into<Condition>>) -> Condition {
    Condition(Node::All(conditions.into_iter().map(Into::into).collect()))
}

/// At least one of these holds.
pub fn any(conditions: impl IntoIterator<Item = impl Into<Condition>>) -> Condition {
    Condition(Node::Any(conditions.into_iter().map(Into::into).collect()))
}

/// This does not hold. Text in a box is gone when the box is; text in a region that lies off the
/// screen is neither there nor gone.
pub fn gone(condition: impl Into<Condition>) -> Condition {
    Condition(Node::Gone(Box::new(condition.into())))
}

/// The text or style of this region differs from what it was before the action or wait began.
pub fn changes(region: Region) -> Condition {
    Condition(Node::Changes(region))
}

/// The program has exited.
pub fn exited() -> Condition {
    Condition(Node::Exited)
}

/// The cursor is in this cell, shown or not.
pub fn cursor_at(row: u16, col: u16) -> Condition {
    Condition(Node::CursorAt(Position::new(row, col)))
}

/// The window title contains this text.
pub fn title(text: impl Into<String>) -> Condition {
    Condition(Node::Title(text.into()))
}

/// The row with this text is the selected one of its list. A row that is exactly this text wins
/// over a longer one.
///
/// It goes by the marks that [`patterns::select`](crate::patterns::select) has last learned, or else
/// by a pointer such as `>` or a bar of colour. Where it finds neither, it is neither true nor gone.
///
/// ```
/// # let mut term = tui_test::Fixture::new().command(["printf", "  fig\\n> plum\\n"]).launch().unwrap();
/// term.wait_for(tui_test::selected("plum"));
/// ```
pub fn selected(row: impl Into<String>) -> Condition {
    Condition(Node::Selected(row.into()))
}

/// This function returns true. `label` completes "waited 5s for …" in a failure.
pub fn predicate(
    label: impl Into<String>,
    test: impl Fn(&Screen) -> bool + Send + Sync + 'static,
) -> Condition {
    Condition(Node::Predicate(label.into(), Arc::new(test)))
}

/// Apart from the counts and `nth`, these methods reach through [`all`], [`any`] and [`gone`] to each text
/// and regex inside. Style filters apply to every cell of a match that is not blank.
impl Condition {
    /// Looks only in this region.
    ///
    /// ```
    /// # use tui_test::*;
    /// # let mut term = Fixture::new().command(["printf", "Inbox"]).launch().unwrap();
    /// term.wait_for(text("Inbox").within(Region::first_rows(1)));
    /// ```
    pub fn within(self, region: Region) -> Condition {
        self.refine("within", &|search| {
            search.region = search.region.clone().intersect(region.clone());
        })
    }

    /// There are exactly `n` matches that do not overlap.
    ///
    /// ```
    /// # use tui_test::*;
    /// # let mut term = Fixture::new().command(["printf", "[x] a [x] b"]).launch().unwrap();
    /// term.wait_for(text("[x]").count(2));
    /// ```
    pub fn count(self, n: usize) -> Condition {
        self.counted("count", Count::Exactly(n))
    }

    /// There are `n` or more matches that do not overlap.
    pub fn at_least(self, n: usize) -> Condition {
        self.counted("at_least", Count::AtLeast(n))
    }

    /// Only the match with this index, from 0 in reading order. It lets `click` and `locate` take
    /// text that is in several places.
    ///
    /// ```
    /// # use tui_test::*;
    /// # let mut term = Fixture::new().command(["printf", "Open  Open"]).launch().unwrap();
    /// assert_eq!(term.locate(text("Open").nth(1)), Position::new(0, 7));
    /// ```
    pub fn nth(self, index: usize) -> Condition {
        match self.0 {
            Node::Search(_) => self.refine("nth", &|search| search.nth = Some(index)),
            _ => Condition(Node::Misused(Box::new(self), "nth")),
        }
    }

    /// The match is not part of a longer label: `alpha` is not `alpha2`, `alpha-2`, `alpha.txt`
    /// or `alpha…`.
    ///
    /// ```
    /// # use tui_test::*;
    /// # let mut term = Fixture::new().command(["printf", "alpha2"]).launch().unwrap();
    /// term.wait_for("alpha2");
    /// term.wait_gone(text("alpha").whole_word());
    /// ```
    pub fn whole_word(self) -> Condition {
        self.refine("whole_word", &|search| search.whole_word = true)
    }

    /// Upper and lower case match each other.
    pub fn ignore_case(self) -> Condition {
        self.refine("ignore_case", &|search| search.pattern.ignore_case())
    }

    /// For text that the program wrapped itself, as in a pane: the rows of the region are joined,
    /// and white space is optional where they meet. It does not apply to a regex.
    ///
    /// ```
    /// # use tui_test::*;
    /// # let mut term = Fixture::new().command(["printf", "Really delete\\nthis file?"]).launch().unwrap();
    /// term.wait_for(text("delete this file").wrapped());
    /// ```
    pub fn wrapped(self) -> Condition {
        self.refine("wrapped", &|search| search.wrapped = true)
    }

    /// Both this and `other` hold on the same screen.
    ///
    /// ```
    /// # use tui_test::*;
    /// # let mut term = Fixture::new().command(["printf", "3 results"]).launch().unwrap();
    /// term.wait_for(text("3 results").and(gone("Loading")));
    /// ```
    pub fn and(self, other: impl Into<Condition>) -> Condition {
        match self.0 {
            Node::All(parts) if !parts.is_empty() => all(parts.into_iter().chain([other.into()])),
            node => all([Condition(node), other.into()]),
        }
    }

    /// This or `other` holds.
    pub fn or(self, other: impl Into<Condition>) -> Condition {
        match self.0 {
            Node::Any(parts) if !parts.is_empty() => any(parts.into_iter().chain([other.into()])),
            node => any([Condition(node), other.into()]),
        }
    }

    /// The match has this foreground colour, as the program set it before any inverse.
    ///
    /// ```
    /// # use tui_test::*;
    /// # let mut term = Fixture::new().command(["printf", "\\033[1;31mfailed"]).launch().unwrap();
    /// term.wait_for(text("failed").fg(Color::RED).bold());
    /// ```
    pub fn fg(self, color: Color) -> Condition {
        self.refine("fg", &|search| search.look.fg = Some(color))
    }

    /// The match has this background colour, as the program set it before any inverse.
    pub fn bg(self, color: Color) -> Condition {
        self.refine("bg", &|search| search.look.bg = Some(color))
    }

    /// The match is bold.
    pub fn bold(self) -> Condition {
        self.flagged("bold", Style::BOLD)
    }

    /// The match is faint.
    pub fn dim(self) -> Condition {
        self.flagged("dim", Style::DIM)
    }

    /// The match is italic.
    pub fn italic(self) -> Condition {
        self.flagged("italic", Style::ITALIC)
    }

    /// The match has an underline of any kind.
    pub fn underlined(self) -> Condition {
        self.refine("underlined", &|search| {
            search.look.attributes.underline = Underline::Single;
        })
    }

    /// The match is in inverse video.
    pub fn inverse(self) -> Condition {
        self.flagged("inverse", Style::INVERSE)
    }

    /// The match is crossed out.
    pub fn strikethrough(self) -> Condition {
        self.flagged("strikethrough", Style::STRIKETHROUGH)
    }

    fn flagged(self, method: &'static str, flag: u8) -> Condition {
        self.refine(method, &|search| search.look.attributes.flags |= flag)
    }

    fn counted(self, method: &'static str, count: Count) -> Condition {
        match self.0 {
            Node::Search(_) => self.refine(method, &|search| search.count = count),
            _ => Condition(Node::Misused(Box::new(self), method)),
        }
    }

    fn refine(self, method: &'static str, change: &dyn Fn(&mut Search)) -> Condition {
        let each = |part: Condition| part.refine(method, change);
        match self.0 {
            Node::Search(mut search) => {
                change(&mut search);
                Condition(Node::Search(search))
            }
            Node::All(parts) => all(parts.into_iter().map(each)),
            Node::Any(parts) => any(parts.into_iter().map(each)),
            Node::Gone(part) => gone(each(*part)),
            _ => Condition(Node::Misused(Box::new(self), method)),
        }
    }
}

impl From<&str> for Condition {
    fn from(literal: &str) -> Condition {
        text(literal)
    }
}

impl From<String> for Condition {
    fn from(literal: String) -> Condition {
        text(literal)
    }
}

impl From<&String> for Condition {
    fn from(literal: &String) -> Condition {
        text(literal)
    }
}

impl From<&Condition> for Condition {
    fn from(condition: &Condition) -> Condition {
        condition.clone()
    }
}
