//! Finds the copies of one command on a screen.

use unicode_width::UnicodeWidthChar;

use super::prompt::{QUERY_END, after_later_prompt, split_search};
use crate::screen::{Position, Screen};

const TAB_WIDTH: u16 = 8;

/// Text that we have typed after a prompt.
#[derive(Clone, Debug, PartialEq)]
pub(in crate::driver) struct Command {
    pub prompt: String,
    pub line: String,
    /// It was sent before its prompt was drawn, so that may be another than `prompt`.
    pub is_later: bool,
}

impl Command {
    pub fn new(prompt: &str, line: &str) -> Self {
        Self {
            prompt: prompt.into(),
            line: line.trim_end().into(),
            is_later: false,
        }
    }

    /// What follows `prompt` on the line under the cursor, or what a search of the history has found.
    pub fn at_cursor(screen: &Screen, prompt: &str) -> Option<Self> {
        let whole = line_at_cursor(screen);
        let found = split_search(&whole).and_then(|it| it.1.split_once(QUERY_END));
        let line = found.map(|it| it.1).or(whole.strip_prefix(prompt))?;
        Some(Self::new(prompt, line))
    }

    /// The search of the history under the cursor: its query, and what that has found.
    pub fn search_at_cursor(screen: &Screen) -> Option<Self> {
        split_search(&line_at_cursor(screen)).map(|(prompt, rest)| Self::new(prompt, rest))
    }

    /// The cells of the line wherever it follows its prompt. With `partly`, its start is enough.
    pub fn copies(&self, screen: &Screen, partly: bool) -> impl Iterator<Item = Vec<Position>> {
        let from_prompt = (0..screen.rows()).filter_map(move |row| {
            let after = |prompt: &str, line: &str, partly: bool| {
                let mut cells = cells_from(screen, row);
                spell(screen, &mut cells, prompt, false)?;
                spell(screen, &mut cells, line, partly).filter(|it| !it.is_empty())
            };
            let after_another_prompt = || {
                let shown = Some(screen.row_str(row)).filter(|_| self.is_later)?;
                let prompt = shown.strip_suffix(after_later_prompt(shown)?)?;
                after(prompt, self.line.trim_start(), partly).filter(|it| ends_row(screen, it))
            };
            after(&self.prompt, &self.line, partly).or_else(after_another_prompt)
        });
        self.rest_at_top(screen).into_iter().chain(from_prompt)
    }

    /// The last rows of a wrapped line whose first have scrolled off.
    fn rest_at_top(&self, screen: &Screen) -> Option<Vec<Position>> {
        let cols = usize::from(screen.cols());
        let mut col = 0;
        let mut begins_row = |c: char| {
            let width = c.width().unwrap_or(0);
            let wraps = col + width > cols;
            col = width + if wraps { 0 } else { col };
            wraps
        };
        self.prompt.chars().for_each(|c| _ = begins_row(c));
        let mut starts = self.line.char_indices().filter(|it| begins_row(it.1));
        starts.find_map(|(at, _)| {
            let cells = spell(screen, &mut cells_from(screen, 0), &self.line[at..], false);
            cells.filter(|it| ends_row(screen, it))
        })
    }

    /// Whether a line of text is this one after its prompt. One with no line end may be its first rows.
    pub fn is_line(&self, text: &str) -> bool {
        let is_same = |shown: &str, line: &str| {
            shown == line || !(shown.is_empty() || text.ends_with('\n')) && line.starts_with(shown)
        };
        let shown = text.trim_end();
        let later = after_later_prompt(shown).filter(|_| self.is_later);
        (shown.strip_prefix(&self.prompt)).is_some_and(|it| is_same(it, &self.line))
            || later.is_some_and(|it| is_same(it, self.line.trim_start()))
    }

    /// Whether a line editor may have printed `piece` to draw this line, or to search for it.
    pub fn has_piece(&self, piece: &str) -> bool {
        let packed = |text: &str| text.replace(char::is_whitespace, "");
        let whole = packed(&self.prompt) + &packed(&self.line);
        let later = after_later_prompt(piece).filter(|_| self.is_later);
        let found = piece.split_once(QUERY_END).map(|it| it.1);
        whole.contains(&packed(piece))
            || later.is_some_and(|it| whole.contains(&packed(it)))
            || found.is_some_and(|it| packed(it) == packed(&self.line))
    }
}

pub(super) fn left_of(screen: &Screen, at: Position) -> String {
    let cells = (0..at.col).filter_map(|col| screen.cell(at.row, col));
    cells.map(|cell| cell.text()).collect()
}

/// Whether only blanks follow `cells` on their last row.
pub(super) fn ends_row(screen: &Screen, cells: &[Position]) -> bool {
    cells.last().is_some_and(|last| {
        let mut rest = (last.col + 1..screen.cols()).filter_map(|col| screen.cell(last.row, col));
        rest.all(|cell| cell.text().trim().is_empty())
    })
}

/// With all the rows over which it wraps.
fn line_at_cursor(screen: &Screen) -> String {
    let row = screen.cursor().row;
    let first = (0..row)
        .rfind(|it| !screen.is_wrapped(*it))
        .map_or(0, |it| it + 1);
    let last = (row..screen.rows()).find(|it| !screen.is_wrapped(*it));
    let rows = first..=last.unwrap_or(row);
    rows.map(|row| left_of(screen, Position::new(row, screen.cols())))
        .collect()
}

fn cells_from(screen: &Screen, row: u16) -> impl Iterator<Item = Position> {
    (row..screen.rows()).flat_map(|row| (0..screen.cols()).map(move |col| Position::new(row, col)))
}

/// Takes the next of `cells`, if they spell `text`.
fn spell(
    screen: &Screen,
    cells: &mut impl Iterator<Item = Position>,
    mut text: &str,
    partly: bool,
) -> Option<Vec<Position>> {
    let mut taken = Vec::new();
    while !text.is_empty() {
        let rest = |at: Position| {
            let cell = screen.cell(at.row, at.col)?.text();
            let after_tab = text.strip_prefix('\t').filter(|_| cell == " ");
            let is_at_stop = (at.col + 1).is_multiple_of(TAB_WIDTH);
            match after_tab {
                Some(rest) => Some((at, if is_at_stop { rest } else { text })),
                None => Some((at, text.strip_prefix(cell)?)),
            }
        };
        let Some((at, rest)) = cells.next().and_then(rest) else {
            return partly.then_some(taken);
        };
        text = rest;
        taken.push(at);
    }
    Some(taken)
}
