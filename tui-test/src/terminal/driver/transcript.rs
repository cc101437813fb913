//! Remembers the commands typed at a shell, whose copies on the screen are not its output.
//!
//! A line editor draws our typing itself, and tmux draws it again, so neither is marked as echo.
//! Only rows with a shell's prompt are taken for ours: a form may well show an answer back.

use std::collections::VecDeque;

use super::submit::{ends_at_cursor, with_echo};
use crate::condition::text;
use crate::screen::{Position, Screen};

/// Older commands have scrolled off any but the tallest screen.
const MAX_COMMANDS: usize = 100;

#[derive(Default)]
pub(super) struct Transcript {
    /// The text typed since the last named key.
    pub typing: String,
    /// The last key was not Enter, so a command under the cursor is one that the shell has recalled.
    pub editing: bool,
    /// Each with its prompt, oldest first.
    commands: VecDeque<(String, String)>,
}

impl Transcript {
    /// Enter is about to be pressed on `screen`.
    pub fn enter(&mut self, screen: &Screen) {
        let Some((line, cells)) = shown_part(&self.typing, screen) else {
            return;
        };
        let Position { row, col } = cells[0];
        let left = (0..col).filter_map(|col| screen.cell(row, col));
        let left: String = left.map(|cell| cell.text()).collect();
        let typed_ahead = screen.cell(row, col).is_some_and(|cell| cell.is_echo());
        let prompt = match self.commands.back() {
            _ if is_shell_prompt(&left) => left,
            // The shell is busy, and will draw the line again after its next prompt.
            Some((last_prompt, _)) if typed_ahead => last_prompt.clone(),
            _ => return,
        };
        if self.commands.len() == MAX_COMMANDS {
            self.commands.pop_front();
        }
        self.commands.push_back((prompt, line.to_owned()));
    }

    /// `screen`, with each command that follows its prompt marked as echo.
    pub fn mark(&self, screen: &Screen) -> Screen {
        let mut ours = Vec::new();
        for (prompt, line) in &self.commands {
            for row in 0..screen.rows() {
                let mut cells = (row..screen.rows())
                    .flat_map(|row| (0..screen.cols()).map(move |col| Position::new(row, col)));
                let command =
                    spell(screen, &mut cells, prompt).and_then(|_| spell(screen, &mut cells, line));
                let is_recalled = |cells: &Vec<Position>| {
                    let last_row = cells.last().map_or(row, |at| at.row);
                    self.editing && (row..=last_row).contains(&screen.cursor().row)
                };
                ours.extend(command.filter(|it| !is_recalled(it)).into_iter().flatten());
            }
        }
        match ours.is_empty() {
            true => screen.clone(),
            false => screen.with_echo(&ours),
        }
    }
}

/// As much of the end of `typing` as stands before the cursor, and its cells. The letters before
/// that were keys, like the one that made an app attach to the shell.
fn shown_part<'a>(typing: &'a str, screen: &Screen) -> Option<(&'a str, Vec<Position>)> {
    let typed = typing.trim_end();
    let spaces = typing.len() - typed.len();
    let find = |line: &'a str| {
        let mut copies = text(line).matches(&with_echo(screen)).into_iter();
        Some((line, copies.find(|it| ends_at_cursor(screen, it, spaces))?))
    };
    let ends: Vec<_> = typed.char_indices().map(|(at, _)| &typed[at..]).collect();
    find(ends.first()?).or_else(|| find(ends.get(ends.partition_point(|it| find(it).is_none()))?))
}

/// A bare `>` is as often the pointer of a list.
fn is_shell_prompt(text: &str) -> bool {
    let text = text.trim();
    text.ends_with(['$', '#', '%', '>']) && text != ">"
}

/// Takes the next of `cells`, if they spell `text`.
fn spell(
    screen: &Screen,
    cells: &mut impl Iterator<Item = Position>,
    mut text: &str,
) -> Option<Vec<Position>> {
    let mut taken = Vec::new();
    while !text.is_empty() {
        let at = cells.next()?;
        text = text.strip_prefix(screen.cell(at.row, at.col)?.text())?;
        taken.push(at);
    }
    Some(taken)
}
