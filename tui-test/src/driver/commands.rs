//! Remembers the commands typed at a shell, whose copies on the screen are not its output.
//!
//! A line editor draws our typing itself, and tmux draws it again, so neither is marked as echo.
//! Only rows with a shell's prompt are taken for ours: a form may well show an answer back.

use std::collections::VecDeque;

use super::submit::ends_at_cursor;
use crate::condition::{Scene, text};
use crate::screen::{Position, Screen};

/// Older commands have scrolled off any but the tallest screen.
const MAX_COMMANDS: usize = 100;

const TAB_WIDTH: u16 = 8;

/// Text that we have typed after a prompt.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Command {
    pub prompt: String,
    pub line: String,
}

/// How text reaches the program.
#[derive(Clone, Copy, PartialEq)]
pub(super) enum Entry {
    Keys,
    /// A line editor does not run the lines of one that `is_bracketed`.
    Piece {
        is_bracketed: bool,
    },
}

#[derive(Default)]
pub(super) struct Commands {
    /// The text typed since the last named key.
    typing: String,
    /// What stood before the cursor as the line began, if that was a shell's prompt.
    prompt: Option<String>,
    /// The last key was not Enter, so a command under the cursor is one that the shell has recalled.
    editing: bool,
    /// A named key or a tab has been sent on this line, so only the screen knows what it holds.
    is_edited: bool,
    /// The lines that the last input, in one piece, has left after a prompt.
    pasted: Vec<Command>,
    /// Oldest first.
    entered: VecDeque<Command>,
}

impl Commands {
    pub fn has_any(&self) -> bool {
        !self.entered.is_empty()
    }

    /// The prompt after which a line is being edited.
    pub fn open_prompt(&self) -> Option<String> {
        self.prompt.clone().filter(|_| self.editing)
    }

    /// `text` is about to be sent to a program that shows `screen`. It is empty for a named key.
    /// Gives the lines that it puts after a prompt.
    pub fn note_text(
        &mut self,
        text: &str,
        screen: &Screen,
        may_be_shell: bool,
        entry: Entry,
    ) -> Vec<Command> {
        let is_bracketed = entry == Entry::Piece { is_bracketed: true };
        // After a key such as Backspace, the line goes on after the same prompt.
        let goes_on = |it: &String| self.editing && Command::at_cursor(screen, it).is_some();
        if self.typing.is_empty() && !self.prompt.as_ref().is_some_and(goes_on) {
            let left = may_be_shell.then(|| left_of(screen, screen.cursor()));
            let is_open =
                |it: &String| is_shell_prompt(it) && (screen.cursor_visible() || !is_pointer(it));
            (self.prompt, self.is_edited) = (left.filter(is_open), false);
        }
        self.pasted.clear();
        self.editing = is_bracketed || !text.ends_with('\n');
        if text.is_empty() {
            self.typing.clear();
            self.is_edited = true;
            return Vec::new();
        }
        if text == "\n" && may_be_shell && !self.typing.contains('\n') {
            let edited = self.prompt.as_ref().filter(|_| self.is_edited);
            let edited = edited.and_then(|prompt| Command::at_cursor(screen, prompt));
            let shown = edited.or_else(|| self.shown_command(screen));
            self.remember(shown.filter(|it| !it.line.is_empty()));
            self.typing.clear();
            return Vec::new();
        }
        self.typing += text;
        self.is_edited |= text.contains('\t');
        let mut typed = Vec::new();
        for (index, line) in self.typing.lines().map(str::trim_end).enumerate() {
            // The later lines of a bracketed paste are drawn with no prompt.
            let bare = (index > 0 && (is_bracketed || text == "\n")).then(String::new);
            let prompt = self.prompt.clone().map(|prompt| bare.unwrap_or(prompt));
            let line = Some(line.to_owned()).filter(|it| !it.is_empty());
            typed.extend(
                prompt
                    .zip(line)
                    .map(|(prompt, line)| Command { prompt, line }),
            );
        }
        if let Some(last) = self.typing.rfind('\n').filter(|_| !is_bracketed) {
            self.remember(typed.iter().cloned());
            self.typing.drain(..=last);
        }
        // After a lone pointer it may as well be a search box, which answers by drawing the text.
        if entry != Entry::Keys && !self.prompt.as_deref().is_some_and(is_pointer) {
            self.pasted.clone_from(&typed);
        }
        typed
    }

    /// Ctrl-C is about to be sent. A shell leaves the line that it abandons on the screen.
    pub fn note_interrupt(&mut self, screen: &Screen) {
        let line = (self.open_prompt()).and_then(|prompt| Command::at_cursor(screen, &prompt));
        self.remember(line.filter(|it| !it.line.is_empty()));
    }

    fn remember(&mut self, commands: impl IntoIterator<Item = Command>) {
        self.entered.extend(commands);
        self.entered
            .drain(..self.entered.len().saturating_sub(MAX_COMMANDS));
    }

    /// The command on which Enter is about to be pressed.
    fn shown_command(&self, screen: &Screen) -> Option<Command> {
        let (line, cells) = shown_part(&self.typing, screen)?;
        let left = left_of(screen, cells[0]);
        let typed_ahead = screen.cell(cells[0].row, cells[0].col)?.is_echo();
        let prompt = match self.entered.back() {
            _ if is_shell_prompt(&left)
                && (screen.cursor_visible() || line == self.typing.trim_end()) =>
            {
                left
            }
            // The shell is busy, and will draw the line again after its next prompt.
            Some(last) if typed_ahead => last.prompt.clone(),
            _ => return None,
        };
        let line = line.to_owned();
        Some(Command { prompt, line })
    }

    /// `screen`, with each command that follows its prompt marked as echo.
    pub fn mark(&self, screen: &Screen) -> Screen {
        let pasted = self.pasted.iter().flat_map(|it| it.copies(screen, true));
        let mut ours: Vec<_> = pasted.flatten().collect();
        for command in &self.entered {
            let is_recalled = |cells: &Vec<Position>| {
                let rows = cells.first().zip(cells.last());
                self.editing
                    && rows.is_some_and(|(a, b)| (a.row..=b.row).contains(&screen.cursor().row))
            };
            // A pointer that looks like the prompt may mark the same text in a list, further down.
            let copies = match command.prompt.is_empty() || is_pointer(&command.prompt) {
                true => self.entered.iter().filter(|it| *it == command).count(),
                false => usize::MAX,
            };
            ours.extend(
                command
                    .copies(screen, false)
                    .take(copies)
                    .filter(|it| !is_recalled(it))
                    .flatten(),
            );
        }
        match ours.is_empty() {
            true => screen.clone(),
            false => screen.with_echo(&ours),
        }
    }

    /// Whether a line of text is one of the commands, after its prompt.
    pub fn has_line(&self, line: &str) -> bool {
        (self.entered.iter()).any(|it| line.trim_end().strip_prefix(&it.prompt) == Some(&it.line))
    }
}

impl Command {
    /// What follows `prompt` on the line under the cursor, if that begins with it.
    pub fn at_cursor(screen: &Screen, prompt: &str) -> Option<Self> {
        let row = screen.cursor().row;
        let first = (0..row)
            .rfind(|it| !screen.is_wrapped(*it))
            .map_or(0, |it| it + 1);
        let last = (row..screen.rows()).find(|it| !screen.is_wrapped(*it));
        let rows = first..=last.unwrap_or(row);
        let whole: String = rows
            .map(|row| left_of(screen, Position::new(row, screen.cols())))
            .collect();
        let line = whole.strip_prefix(prompt)?.trim_end().to_owned();
        let prompt = prompt.to_owned();
        Some(Self { prompt, line })
    }

    /// The cells of the line wherever it follows the prompt. With `partly`, its start is enough.
    pub fn copies(&self, screen: &Screen, partly: bool) -> impl Iterator<Item = Vec<Position>> {
        (0..screen.rows()).filter_map(move |row| {
            let mut cells = (row..screen.rows())
                .flat_map(|row| (0..screen.cols()).map(move |col| Position::new(row, col)));
            spell(screen, &mut cells, &self.prompt, false)?;
            spell(screen, &mut cells, &self.line, partly)
        })
    }
}

fn left_of(screen: &Screen, at: Position) -> String {
    let cells = (0..at.col).filter_map(|col| screen.cell(at.row, col));
    cells.map(|cell| cell.text()).collect()
}

/// As much of the end of `typing` as stands before the cursor, and its cells. The letters before
/// that were keys, like the one that made an app attach to the shell.
fn shown_part<'a>(typing: &'a str, screen: &Screen) -> Option<(&'a str, Vec<Position>)> {
    let typed = typing.trim_end();
    let spaces = typing.len() - typed.len();
    let find = |line: &'a str| {
        let mut copies = text(line).matches(&Scene::with_echo(screen)).into_iter();
        Some((line, copies.find(|it| ends_at_cursor(screen, it, spaces))?))
    };
    let ends: Vec<_> = typed.char_indices().map(|(at, _)| &typed[at..]).collect();
    find(ends.first()?).or_else(|| find(ends.get(ends.partition_point(|it| find(it).is_none()))?))
}

const POINTERS: [char; 5] = ['>', '❯', '›', '»', '➜'];

fn is_pointer(text: &str) -> bool {
    text.trim().strip_suffix(POINTERS) == Some("")
}

/// Such as `$ `, `>>> `, `(gdb) ` or `➜  project `. A lone pointer may be a list's, which hides the cursor.
fn is_shell_prompt(text: &str) -> bool {
    let end = text.trim_end();
    let is_debugger = end.starts_with('(') && end.ends_with(')') && !end.contains(' ');
    end.ends_with(['$', '#', '%', 'λ'])
        || end.ends_with(POINTERS)
        || is_debugger
        || end.starts_with("➜  ")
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
