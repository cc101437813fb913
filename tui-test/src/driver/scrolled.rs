//! The text that has been shown since the last input, and has scrolled off the screen. Whether a
//! read happened to end while it was in view must not decide a wait.

use std::ops::RangeInclusive;

use crate::condition::Condition;
use crate::emulator::Emulator;
use crate::screen::Screen;

/// This much is kept of what no wait has searched yet, and this much of what one has.
const MAX_UNSEARCHED: usize = 16 << 20;
const MAX_SEARCHED: usize = 128 << 10;

/// A phrase may begin this far back in what has been searched.
const OVERLAP: usize = 1024;

#[derive(Default)]
pub(super) struct Scrolled {
    text: String,
    /// The screen before the input, and those of its rows that have yet to scroll off.
    old: Option<(Screen, RangeInclusive<u16>)>,
    /// How much of `text` has been cleared of those.
    clean: usize,
    /// How much of `text` the wait in hand has searched.
    searched: usize,
}

impl Scrolled {
    /// Input is about to be sent to a program that shows `screen`.
    pub fn restart(&mut self, screen: &Screen) {
        self.text.clear();
        (self.clean, self.searched) = (0, 0);
        self.old = Some((screen.clone(), 0..=screen.cursor().row));
    }

    pub fn begin_wait(&mut self) {
        self.searched = 0;
    }

    pub fn take_from(&mut self, emulator: &mut Emulator) {
        emulator.take_scrolled_off(&mut self.text);
        while self.clean < self.text.len()
            && let Some((screen, rows)) = &mut self.old
            && let Some(row) = rows.next()
        {
            let (old, rest) = (screen.row_str(row), &self.text[self.clean..]);
            // Echo is blank in the text that has scrolled.
            let same = |((_, new), old): &((usize, char), char)| new == old || *new == ' ';
            let common = rest.char_indices().zip(old.chars()).take_while(same).last();
            let common = common.map_or(0, |((at, c), _)| at + c.len_utf8());
            let is_old = rest[..common].chars().count() == old.chars().count();
            let end = rest.find('\n').map_or(rest.len(), |at| at + 1);
            let cut = if is_old { common } else { 0 };
            self.text.drain(self.clean..self.clean + cut);
            // The rest of a row that wrapped is the next of the old ones.
            self.clean += if is_old && screen.is_wrapped(row) {
                0
            } else {
                end - cut
            };
        }
        if self.text.len() > MAX_UNSEARCHED {
            self.forget(self.text.len() - MAX_UNSEARCHED / 2);
        }
    }

    /// Whether it meets `condition`, other than in a line that `is_ours`. A match serves one wait.
    pub fn take_match(&mut self, condition: &Condition, is_ours: impl Fn(&str) -> bool) -> bool {
        if self.searched == self.text.len() {
            return false;
        }
        let mut from = self.line_start(self.searched.saturating_sub(OVERLAP));
        while let Some(end) = condition
            .end_in_text(&self.text[from..])
            .map(|end| from + end)
        {
            if !is_ours(&self.text[self.line_start(end - 1)..end]) {
                // Later waits may be for what came before it.
                let start = self.line_start(end - 1);
                self.text.drain(start..end);
                self.clean = if self.clean >= end {
                    self.clean - (end - start)
                } else {
                    self.clean.min(start)
                };
                return true;
            }
            from = end;
        }
        self.searched = self.text.len();
        if self.searched > 2 * MAX_SEARCHED {
            self.forget(self.searched - MAX_SEARCHED);
        }
        false
    }

    /// Near `at`, if the line is a very long one.
    fn line_start(&self, at: usize) -> usize {
        let at = (0..=at)
            .rfind(|at| self.text.is_char_boundary(*at))
            .unwrap_or(0);
        let near = (at.saturating_sub(OVERLAP)..=at)
            .find(|at| self.text.is_char_boundary(*at))
            .unwrap_or(at);
        self.text[near..at]
            .rfind('\n')
            .map_or(near, |end| near + end + 1)
    }

    fn forget(&mut self, count: usize) {
        let count = self.line_start(count);
        self.text.drain(..count);
        self.old = None;
        self.searched = self.searched.saturating_sub(count);
    }
}
