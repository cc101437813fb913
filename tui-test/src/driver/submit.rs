//! Types a line, and presses Enter only once all of it has been echoed.

use std::time::{Duration, Instant};

use super::Next;
use super::input::Sender;
use super::readiness::Cause;
use crate::condition::{Condition, Scene, text};
use crate::error::{Error, ErrorKind, Result};
use crate::input::Key;
use crate::screen::{Position, Region, Screen};

const RETRIES: u32 = 4;

/// An echo that has begun and then stood still for this long is mangled. Each retry waits longer.
const STILL: Duration = Duration::from_millis(200);

const TICK: Duration = Duration::from_millis(10);

/// A submitted line as a program such as bash drew it, prompt and all.
pub(super) struct OwnEcho {
    with_prompt: Condition,
    prompt_cells: usize,
    copies: usize,
}

impl OwnEcho {
    /// `None` if the line discipline echoed it, since such cells are marked already.
    fn find(screen: &Screen, line: &str, cells: &[Position]) -> Option<Self> {
        let start = cells.first()?;
        if screen.cell(start.row, start.col)?.is_echo() {
            return None;
        }
        // The end of the prompt tells this copy from the program's output, wherever it scrolls.
        let row = (0..start.col).filter_map(|col| screen.cell(start.row, col));
        let row: String = row.map(|cell| cell.text()).collect();
        let last_mark = row.trim_end().char_indices().last();
        let prompt = &row[last_mark.map_or(row.len(), |(at, _)| at)..];
        let with_prompt = text(format!("{prompt}{line}"));
        let found = with_prompt.matches(&Scene::with_echo(screen));
        Some(Self {
            prompt_cells: found.first()?.len().saturating_sub(cells.len()),
            copies: found.len(),
            with_prompt,
        })
    }

    pub fn mark(&self, screen: &Screen) -> Screen {
        let found = self.with_prompt.matches(&Scene::with_echo(screen));
        let copies = found.into_iter().take(self.copies);
        let cells: Vec<_> = copies
            .flat_map(|it| it.into_iter().skip(self.prompt_cells))
            .collect();
        screen.with_echo(&cells)
    }
}

/// Every whole copy of `line`, also where the program has wrapped it inside a box.
fn copies(screen: &Screen, line: &str) -> Vec<Vec<Position>> {
    let scene = Scene::with_echo(screen);
    let mut found = text(line).matches(&scene);
    for region in screen.boxes().into_iter().chain([Region::all()]) {
        for cells in text(line).wrapped().within(region).matches(&scene) {
            if !found.iter().any(|known| known.first() == cells.first()) {
                found.push(cells);
            }
        }
    }
    found
}

/// Whether the cursor stands where typing `cells`, and then `spaces`, would leave it.
pub(super) fn ends_at_cursor(screen: &Screen, cells: &[Position], spaces: usize) -> bool {
    let (cursor, Some(last)) = (screen.cursor(), cells.last()) else {
        return false;
    };
    let width = screen
        .cell(last.row, last.col)
        .map_or(1, |cell| cell.width().max(1));
    let next = usize::from(last.col) + usize::from(width) + spaces;
    let cols = usize::from(screen.cols());
    match cursor.row.checked_sub(last.row) {
        Some(0) => usize::from(cursor.col) == next.min(cols - 1),
        Some(1) => usize::from(cursor.col) + cols == next,
        _ => false,
    }
}

/// The copy of `line` that `now` has and `before` had not. An earlier, identical line is not it.
fn new_copy(before: &Screen, now: &Screen, line: &str) -> Option<Vec<Position>> {
    let spaces = line.len() - line.trim_end().len();
    let (old, mut new) = (copies(before, line.trim()), copies(now, line.trim()));
    let moved = now.cursor() != before.cursor();
    let was_at_cursor = old
        .iter()
        .any(|cells| ends_at_cursor(before, cells, spaces));
    if let Some(at) = new
        .iter()
        .position(|cells| ends_at_cursor(now, cells, spaces))
        && (moved || !was_at_cursor)
    {
        return Some(new.swap_remove(at));
    }
    // For a program that draws a cursor of its own. A real cursor inside the line means that the
    // rest is only a suggestion, as fish makes.
    let is_suggestion =
        |cells: &Vec<Position>| now.cursor_visible() && cells.contains(&now.cursor());
    new.retain(|cells| !is_suggestion(cells));
    let rose = new.len() > old.len();
    new.into_iter().rfind(|cells| rose && !old.contains(cells))
}

impl Sender<'_> {
    pub fn submit_line(&mut self, line: &str) -> Result<()> {
        if let Some(control) = line.chars().find(|c| c.is_control()) {
            return Err(
                Error::new(format!("cannot submit {line:?}: it holds {control:?}"))
                    .note("a line is plain text; `keys` and `paste` send the rest"),
            );
        }
        let keys: Vec<Key> = line.chars().map(Key::char).collect();
        if line.trim().is_empty() {
            return self.keys(&[&keys[..], &[Key::ENTER]].concat(), false);
        }
        let mut attempts = 0;
        let cells = loop {
            attempts += 1;
            self.begin(true)?;
            let before = self.program.screen().clone();
            self.type_keys(&keys, Cause::Typing)?;
            let share = self.timeout / (RETRIES + 1);
            let echoed =
                self.await_echo(&before, attempts, share, |now| new_copy(&before, now, line))?;
            if let Some(cells) = echoed {
                break cells;
            }
            if attempts > RETRIES || !self.clear_line(&before, attempts)? {
                return Err(self.not_echoed(line, &before, attempts));
            }
        };
        let own_echo = OwnEcho::find(self.program.screen(), line.trim(), &cells);
        self.keys(&[Key::ENTER], false)?;
        if let Some(action) = &mut self.input.last {
            action
                .entered
                .push((line.to_owned(), Some(action.before.clone())));
            action.own_echo = own_echo;
        }
        Ok(())
    }

    /// Waits for `find`, until the screen has changed and then stood still, or for `limit`.
    fn await_echo<T>(
        &mut self,
        before: &Screen,
        attempt: u32,
        limit: Duration,
        find: impl Fn(&Screen) -> Option<T>,
    ) -> Result<Option<T>> {
        self.await_idle()?;
        let clock = &self.program.clock;
        let deadline = clock.deadline_in(limit);
        let still = clock.program_limit(STILL * attempt);
        let mut seen: Option<(Screen, Instant)> = None;
        let found = self.program.wait(deadline, |program| {
            let (now, time) = (program.screen(), program.clock.program_time());
            seen.take_if(|(screen, _)| !screen.same_cells(now) || screen.cursor() != now.cursor());
            if seen.is_none()
                && let Some(found) = find(now)
            {
                return Ok(Next::Done(Some(found)));
            }
            let (_, since) = seen.get_or_insert_with(|| (now.clone(), time));
            let stalled = time - *since > still && !now.same_cells(before);
            Next::done_or(
                (stalled || program.exit().is_some()).then_some(None),
                Next::Tick(TICK),
            )
        })?;
        match found.flatten() {
            Some(found) => Ok(Some(found)),
            // On a loaded machine the program may not have had its turn.
            None => self.await_idle().map(|()| find(self.program.screen())),
        }
    }

    /// False if the partial line stays, when typing it again would only add to it.
    fn clear_line(&mut self, before: &Screen, attempt: u32) -> Result<bool> {
        let partial = self.program.screen().clone();
        self.type_keys(&[Key::char('u').ctrl()], Cause::Other)?;
        if partial.text() == before.text() {
            return Ok(true);
        }
        let follows_cursor = partial.cursor_visible() && partial.cursor() != before.cursor();
        let cleared = |now: &Screen| match follows_cursor {
            true => now.cursor().col <= before.cursor().col && now.text() != partial.text(),
            false => now.text() != partial.text(),
        };
        // No retry follows this wait, so a program that is only slow gets the whole timeout.
        let limit = self.timeout;
        let cleared =
            self.await_echo(&partial, attempt, limit, |now| cleared(now).then_some(()))?;
        Ok(cleared.is_some())
    }

    fn not_echoed(&mut self, line: &str, before: &Screen, attempts: u32) -> Error {
        let mut notes = Vec::new();
        if self.program.screen().text() == before.text() {
            notes.push(
                "nothing was echoed; at a password prompt, use `type_text` and press Enter".into(),
            );
        } else {
            notes.extend(text(line.trim()).explain(&Scene::with_echo(self.program.screen())));
        }
        if attempts <= RETRIES {
            notes.push("Ctrl-U did not clear it, so it could not be typed again".into());
        }
        let tries = if attempts == 1 {
            "1 try".into()
        } else {
            format!("{attempts} tries")
        };
        let line = crate::step::quoted(line);
        ErrorKind::Refused
            .error(format!(
                "the line {line} was not echoed whole in {tries}, so Enter was not sent"
            ))
            .with_notes(notes)
    }
}
