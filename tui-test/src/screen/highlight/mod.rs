//! What marks the selected row of a list.

mod fields;
mod guess;
mod learn;
#[cfg(test)]
mod tests;

use std::mem::{Discriminant, discriminant};
use std::ops::Range;

use super::label::{Fit, fit};
use super::{Color, Position, Screen, Style, shown, visible_style};
use fields::{fields, neighbours};
pub(crate) use learn::Move;

/// One thing about a cell that can be a mark.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum Look {
    Symbol(char),
    Cursor,
    Bg(Color),
    Inverse(bool),
    Fg(Color),
    Bold(bool),
    Dim(bool),
    Italic(bool),
    Underlined(bool),
}

impl Look {
    /// All that a cell shows. A blank one shows less.
    fn all_at(screen: &Screen, row: u16, col: u16) -> Vec<Self> {
        let Some(cell) = screen.cell(row, col) else {
            return Vec::new();
        };
        let (style, first) = (
            visible_style(cell),
            shown(cell).chars().next().unwrap_or(' '),
        );
        let mut looks = vec![Self::Inverse(style.is_inverse())];
        looks.extend((!style.is_inverse()).then_some(Self::Bg(style.bg)));
        if screen.cursor_visible() && screen.cursor() == Position::new(row, col) {
            looks.push(Self::Cursor);
        }
        if first != ' ' {
            looks.extend((!first.is_alphanumeric()).then_some(Self::Symbol(first)));
            looks.extend([
                Self::Fg(style.fg),
                Self::Bold(style.is_bold()),
                Self::Dim(style.is_dim()),
                Self::Italic(style.flags & Style::ITALIC != 0),
                Self::Underlined(style.is_underlined()),
            ]);
        }
        looks
    }

    /// A list's items seldom differ among themselves in the heavier ones.
    fn weight(self) -> usize {
        match self {
            Self::Symbol(_) | Self::Cursor | Self::Bg(_) | Self::Inverse(_) => 2,
            _ => 1,
        }
    }
}

/// How one list shows its selection, as learned from a key that moved it.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Highlight {
    /// In the order of their columns.
    marks: Vec<(u16, Look)>,
    /// How many rows in a run may have them all, for an item of several lines.
    height: u16,
    /// Rows that have them too, and are not the list's: a header, or a prompt.
    fixed: Vec<u16>,
    /// Where the list's text may begin.
    cols: Range<u16>,
}

impl Highlight {
    /// How many of the marks a row has, if it has half of them or more. Each kind counts once.
    fn score(&self, screen: &Screen, row: u16) -> Option<usize> {
        let mut kinds: Vec<(Discriminant<Look>, usize, i32)> = Vec::new();
        for marks in self.marks.chunk_by(|a, b| a.0 == b.0) {
            let looks = Look::all_at(screen, row, marks[0].0);
            for (_, mark) in marks {
                let kind = discriminant(mark);
                let at = kinds.iter().position(|it| it.0 == kind).unwrap_or_else(|| {
                    kinds.push((kind, mark.weight(), 0));
                    kinds.len() - 1
                });
                // A bar may end with the text.
                let has_text = looks.iter().any(|it| matches!(it, Look::Fg(_)));
                let differs = has_text && looks.iter().any(|it| discriminant(it) == kind);
                kinds[at].2 += if looks.contains(mark) {
                    1
                } else {
                    -i32::from(differs)
                };
            }
        }
        let had: usize = kinds.iter().filter(|it| it.2 > 0).map(|it| it.1).sum();
        (had * 2 >= kinds.iter().map(|it| it.1).sum::<usize>()).then_some(had)
    }

    pub fn shares_a_look(&self, other: &Self) -> bool {
        self.marks
            .iter()
            .any(|(_, look)| other.marks.iter().any(|it| it.1 == *look))
    }

    /// The selected row, if exactly one is.
    pub fn row(&self, screen: &Screen) -> Option<u16> {
        let rows = (0..screen.rows()).filter(|row| !self.fixed.contains(row));
        let scored: Vec<_> = rows
            .filter_map(|row| Some((self.score(screen, row)?, row)))
            .collect();
        let best = scored.iter().map(|it| it.0).max()?;
        let mut rows = scored.iter().filter(|it| it.0 == best).map(|it| it.1);
        let first = rows.next()?;
        rows.all(|row| row < first + self.height).then_some(first)
    }

    /// The list's part of a row, with two spaces between its cells.
    pub fn text(&self, screen: &Screen, row: u16) -> String {
        fields::text(&fields(screen, row), &self.cols)
    }

    /// The other rows in view that seem to be of the same list as `row`, and that `label` fits.
    pub fn rivals(&self, screen: &Screen, row: u16, label: &str) -> Vec<(u16, Fit)> {
        let rows = neighbours(screen, row, &self.cols).into_iter();
        let rows = rows.filter(|row| !self.fixed.contains(row));
        rows.filter_map(|row| Some((row, fit(&self.text(screen, row), label)?)))
            .collect()
    }
}

impl Screen {
    /// Whether the row that `label` names best is selected. `None` if no mark can be told.
    pub(crate) fn is_selected(&self, label: &str) -> Option<bool> {
        let learned = self.status.highlight.as_deref();
        if let Some((highlight, row)) = learned.and_then(|it| Some((it, it.row(self)?))) {
            let (own, rivals) = (
                fit(&highlight.text(self, row), label),
                highlight.rivals(self, row, label),
            );
            if own.is_some() || !rivals.is_empty() {
                return Some(rivals.iter().all(|it| Some(it.1) <= own));
            }
        }
        guess::is_selected(self, label)
    }

    /// The text of the row that the learned marks are on.
    pub(crate) fn selected_text(&self) -> Option<String> {
        let highlight = self.status.highlight.as_deref()?;
        Some(highlight.text(self, highlight.row(self)?))
    }
}
