//! Remembers the commands typed at a shell, whose copies on the screen are not its output.
//!
//! A line editor draws our typing itself, and tmux draws it again, so neither is marked as echo.
//! Only rows with a shell's prompt are taken for ours: a form may well show an answer back.

mod command;
mod prompt;

use std::collections::VecDeque;

pub(super) use self::command::Command;
use self::command::{ends_row, left_of};
use self::prompt::{after_later_prompt, is_pointer, is_shell_prompt};
use super::submit::ends_at_cursor;
use crate::condition::{Scene, text};
use crate::screen::{Position, Screen};

/// Older commands have scrolled off any but the tallest screen.
const MAX_COMMANDS: usize = 100;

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
    /// The lines that input in one piece has left after a prompt, while they stand as it left them.
    pasted: Vec<Command>,
    /// A key has followed them. What it makes of them, such as a completion, is the program's answer.
    is_paste_old: bool,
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
        let is_open = |it: &Command| it.copies(screen, false).any(|it| has_cursor(screen, &it));
        if !(self.editing && self.pasted.iter().any(is_open)) {
            self.pasted.clear();
        }
        self.is_paste_old = true;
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
            let pasted = std::mem::take(&mut self.pasted);
            match shown {
                Some(shown) => self.remember(Some(shown).filter(|it| !it.line.is_empty())),
                // The cursor is on a later line of the paste.
                None => self.remember(pasted),
            }
            self.typing.clear();
            return Vec::new();
        }
        // A paste after a named key goes on from what the line holds by now.
        if entry != Entry::Keys && self.typing.is_empty() && !text.starts_with(char::is_control) {
            let left = left_of(screen, screen.cursor());
            let held = self.prompt.as_ref().and_then(|it| left.strip_prefix(it));
            self.typing += held.unwrap_or_default();
        }
        self.typing += text;
        self.is_edited |= text.contains('\t');
        let mut typed = Vec::new();
        for (index, line) in self.typing.lines().map(str::trim_end).enumerate() {
            // The later lines of a bracketed paste are drawn with no prompt.
            let bare = (index > 0 && (is_bracketed || text == "\n")).then(String::new);
            let prompt = self.prompt.clone().map(|prompt| bare.unwrap_or(prompt));
            typed.extend(prompt.filter(|_| !line.is_empty()).map(|prompt| Command {
                is_later: index > 0,
                ..Command::new(&prompt, line)
            }));
        }
        if let Some(last) = self.typing.rfind('\n').filter(|_| !is_bracketed) {
            self.remember(typed.iter().cloned());
            self.typing.drain(..=last);
        }
        // After a lone pointer it may as well be a search box, which answers by drawing the text.
        if entry != Entry::Keys && !self.prompt.as_deref().is_some_and(is_pointer) {
            (self.pasted, self.is_paste_old) = (typed.clone(), false);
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
        Some(Command::new(&prompt, line))
    }

    /// `screen`, with each command that follows its prompt marked as echo.
    pub fn mark(&self, screen: &Screen) -> Screen {
        let pasted = (self.pasted.iter()).flat_map(|it| it.copies(screen, !self.is_paste_old));
        let pasted = pasted.filter(|it| !self.is_paste_old || ends_row(screen, it));
        let mut ours: Vec<_> = pasted.flatten().collect();
        for command in &self.entered {
            let is_recalled = |cells: &[Position]| self.editing && has_cursor(screen, cells);
            // A pointer or dots like the prompt may stand before the same text in the output.
            let prompt = &*command.prompt;
            let is_common = is_pointer(prompt) || after_later_prompt(prompt).is_some();
            let copies = match prompt.is_empty() || is_common {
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
        self.entered.iter().any(|it| it.is_line(line))
    }
}

fn has_cursor(screen: &Screen, cells: &[Position]) -> bool {
    let rows = cells.first().zip(cells.last());
    rows.is_some_and(|(a, b)| (a.row..=b.row).contains(&screen.cursor().row))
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
