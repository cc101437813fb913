//! Watches for what must never appear.

use super::commands::Command;
use super::observer::{Event, Needs, Observer, Stream};
use crate::condition::{Condition, Scene};
use crate::error::{ErrorKind, Result};
use crate::screen::Screen;

/// This much of the text printed so far is searched again with the next piece, so that a phrase
/// which two reads share is still seen.
const OVERLAP: usize = 2048;

/// Older typing has scrolled off any but the tallest screen.
const MAX_TYPED: usize = 100;

#[derive(Default)]
pub(crate) struct Never {
    pub conditions: Vec<Condition>,
    tail: String,
    /// What we have typed at a prompt that would meet a condition. The shell's drawing of it is ours.
    typed: Vec<Command>,
    /// How many line ends are still to be printed before the last of that has been drawn.
    own_lines: usize,
    /// The prompt after which we are editing a line, and whether that has met a condition.
    editing: Option<(String, bool)>,
    has_exited: bool,
    /// The secrets that we have typed. Unlike our other typing, their echo counts.
    secrets: Vec<String>,
    /// The conditions that one of them would meet.
    about_secrets: Vec<Condition>,
    /// The end of all that was printed since the first of them.
    printed: String,
}

impl Never {
    pub fn of(conditions: Vec<Condition>) -> Self {
        Self {
            conditions,
            ..Self::default()
        }
    }

    pub(super) fn add(&mut self, condition: Condition) {
        self.conditions.push(condition);
        self.match_secrets();
        // What has come and gone before now is no concern of the new one.
        self.tail.clear();
    }

    pub(super) fn note_secret(&mut self, text: &str) {
        self.secrets.push(text.into());
        self.match_secrets();
    }

    fn match_secrets(&mut self) {
        let is_about = |it: &&Condition| self.secrets.iter().any(|secret| it.mentions(secret));
        self.about_secrets = self.conditions.iter().filter(is_about).cloned().collect();
    }

    /// Whether this text would meet a condition.
    pub(super) fn forbids(&self, text: &str) -> bool {
        self.conditions.iter().any(|it| it.mentions(text))
    }

    /// Fails if one of the conditions that a typed secret would meet `is_met`.
    fn judge_secrets(&self, is_met: impl Fn(&Condition) -> bool) -> Result<()> {
        let seen = self.about_secrets.iter().find(|it| is_met(it));
        seen.map_or(Ok(()), |it| {
            forbid(it, Some("what was typed as a secret was drawn".into()))
        })
    }

    /// `prompt` is that of a line which is still being edited.
    pub(super) fn note_typing(&mut self, lines: Vec<Command>, prompt: Option<String>) {
        let was_forbidden = self.editing.take().is_some_and(|it| it.1);
        self.editing = prompt.map(|prompt| (prompt, was_forbidden));
        self.remember(lines);
    }

    fn remember(&mut self, lines: Vec<Command>) {
        let is_forbidden =
            |it: &Command| self.conditions.iter().any(|never| never.mentions(&it.line));
        if let Some(last) = lines.iter().rposition(is_forbidden) {
            self.own_lines = last + 1;
            self.editing.iter_mut().for_each(|it| it.1 = true);
            self.typed.retain(|it| !lines.contains(it));
            self.typed.extend(lines);
            self.typed
                .drain(..self.typed.len().saturating_sub(MAX_TYPED));
        }
    }

    fn judge_screen(&mut self, screen: &Screen) -> Result<()> {
        self.judge_secrets(|it| {
            it.judge(&Scene {
                any_place: true,
                ..Scene::with_echo(screen)
            })
        })?;
        // The shell may have recalled the line, or we may have corrected it.
        let edited = (self.editing.as_ref()).and_then(|it| Command::at_cursor(screen, &it.0));
        let search = (edited.as_ref()).and_then(|_| Command::search_at_cursor(screen));
        self.remember(edited.into_iter().collect());
        self.remember(search.into_iter().collect());
        let ours = self.typed.iter().flat_map(|it| it.copies(screen, true));
        let ours: Vec<_> = ours.flatten().collect();
        let marked = (!ours.is_empty()).then(|| screen.with_echo(&ours));
        let scene = Scene {
            exited: self.has_exited,
            any_place: true,
            ..Scene::of(marked.as_ref().unwrap_or(screen))
        };
        let Some(seen) = self.conditions.iter().find(|it| it.judge(&scene)) else {
            return Ok(());
        };
        let at = seen.matches(&scene).first().map(|cells| cells[0]);
        forbid(
            seen,
            at.map(|at| format!("it was at row {}, column {}", at.row, at.col)),
        )
    }

    /// Text may have been erased, or have scrolled away, within one read.
    fn judge_text(&mut self, piece: &str) -> Result<()> {
        if !self.secrets.is_empty() {
            self.printed += &piece.replace('\r', "\n");
            self.judge_secrets(|it| it.end_in_text(&self.printed).is_some())?;
            let from = self.printed.len().saturating_sub(OVERLAP);
            let from = (0..=from).rfind(|&at| self.printed.is_char_boundary(at));
            self.printed.drain(..from.unwrap_or(0));
        }
        let mut text = std::mem::take(&mut self.tail);
        // A line editor redraws the line in any number of pieces.
        let is_editing = self.editing.as_ref().is_some_and(|it| it.1);
        let mut lines = piece.split_inclusive(['\n', '\r']);
        while (is_editing || self.own_lines > 0)
            && let Some(line) = lines.next()
        {
            self.own_lines -= usize::from(!is_editing && line.ends_with('\n'));
            text += if self.typed.iter().any(|it| it.has_piece(line)) {
                "\n"
            } else {
                line
            };
        }
        text.extend(lines);
        let mut text = text.replace('\r', "\n");
        let seen = (self.met_by(&text)).and_then(|_| self.met_by(&self.without_typed(&text)));
        let seen = seen.cloned();
        let from = text.len().saturating_sub(OVERLAP);
        let line_start = text.as_bytes()[from..].iter().position(|it| *it == b'\n');
        let from = line_start.filter(|_| from > 0).map_or(from, |at| from + at);
        self.tail = text.split_off(
            (0..=from)
                .rfind(|&at| text.is_char_boundary(at))
                .unwrap_or(0),
        );
        seen.map_or(Ok(()), |it| {
            forbid(
                &it,
                Some("it was printed, then erased or scrolled away".into()),
            )
        })
    }

    fn met_by(&self, text: &str) -> Option<&Condition> {
        // A word or a line may go on in the next piece, and then no longer be what is forbidden.
        let goes_on = format!("{text}_");
        (self.conditions.iter())
            .find(|it| it.end_in_text(text).is_some() && it.end_in_text(&goes_on).is_some())
    }

    /// A shell may draw a line after its prompt long after we sent it, and more than once.
    fn without_typed(&self, text: &str) -> String {
        let is_ours =
            |line: &str| (self.typed.iter()).any(|it| !it.prompt.is_empty() && it.is_line(line));
        let lines = text.split_inclusive('\n');
        lines
            .map(|it| if is_ours(it) { "\n" } else { it })
            .collect()
    }
}

fn forbid(seen: &Condition, note: Option<String>) -> Result<()> {
    let error = ErrorKind::Forbidden.error(format!("saw {seen}, which must never appear"));
    Err(error.with_notes(note))
}

impl Observer for Never {
    fn observe(&mut self, event: &Event<'_>) -> Result<()> {
        match event {
            _ if self.conditions.is_empty() => {}
            Event::Screen(screen, _) => self.judge_screen(screen)?,
            Event::Text(Stream::Printed, text) => self.judge_text(text)?,
            Event::Exit(_) => self.has_exited = true,
            _ => {}
        }
        Ok(())
    }

    fn needs(&self) -> Needs {
        Needs {
            printed: !self.conditions.is_empty(),
            ..Needs::default()
        }
    }
}
