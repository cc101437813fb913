//! The text that has been shown since the last input, and has scrolled off the screen. Whether a
//! read happened to end while it was in view must not decide a wait.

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
    /// The screen before the input, until something scrolls.
    before: Option<Screen>,
    /// Its lines that have yet to scroll off, and for how many more lines they may.
    old: (Vec<String>, usize),
    /// How much of `text` has been cleared of those.
    clean: usize,
    /// Each line that the program has added to, and what it held before.
    continued: Vec<(String, String)>,
    /// How much of `text` the wait in hand has searched.
    searched: usize,
    /// Which parts of that wait's `all` have been found.
    found: Vec<bool>,
    /// Each condition that has been met here, and where that match's line ends.
    served: Vec<(String, usize)>,
}

/// What `new` has beyond `old`, if it begins with that. Echo is blank in text that has scrolled.
fn beyond<'a>(new: &'a str, old: &str) -> Option<&'a str> {
    let mut rest = new.chars();
    let is_same = |old: char| rest.next().is_none_or(|new| new == old || new == ' ');
    old.chars().all(is_same).then_some(rest.as_str())
}

fn lines_of(screen: &Screen) -> Vec<String> {
    let (mut lines, mut line) = (Vec::new(), String::new());
    for row in 0..screen.rows() {
        line += screen.row_str(row);
        if !screen.is_wrapped(row) || row + 1 == screen.rows() {
            lines.extend(Some(std::mem::take(&mut line)).filter(|it| !it.is_empty()));
        }
    }
    lines
}

impl Scrolled {
    /// Input is about to be sent to a program that shows `screen`.
    pub fn restart(&mut self, screen: &Screen) {
        *self = Self {
            before: Some(screen.clone()),
            ..Self::default()
        };
    }

    pub fn begin_wait(&mut self) {
        (self.searched, self.found) = (0, Vec::new());
    }

    pub fn take_from(&mut self, emulator: &mut Emulator) {
        emulator.take_scrolled_off(&mut self.text);
        if let Some(screen) = self.before.take_if(|_| !self.text.is_empty()) {
            self.old = (lines_of(&screen), usize::from(screen.rows()) * 2);
        }
        while self.may_be_old()
            && let Some(length) = self.text[self.clean..].find('\n')
        {
            let (old, line) = (&mut self.old.0, &self.text[self.clean..][..length]);
            let is_blank = line.trim().is_empty();
            let found = (old.iter().enumerate())
                .find_map(|(index, it)| Some((index, beyond(line, it).filter(|_| !is_blank)?)));
            self.old.1 -= 1;
            match found {
                Some((index, rest)) if rest.trim().is_empty() => {
                    old.remove(index);
                    self.text.drain(self.clean..self.clean + length);
                    self.clean += 1;
                    continue;
                }
                Some((index, _)) => self.continued.push((line.into(), old.remove(index))),
                None => {}
            }
            self.clean += length + 1;
        }
        if self.text.len() > MAX_UNSEARCHED {
            self.forget(self.text.len() - MAX_UNSEARCHED / 2);
        }
    }

    fn may_be_old(&self) -> bool {
        !self.old.0.is_empty() && self.old.1 > 0
    }

    /// How much of `text` is known to be new. The start of a wrapped line may not be.
    fn known(&self) -> usize {
        let is_old = |it: &String| beyond(&self.text[self.clean..], it).is_some();
        match self.may_be_old() && self.old.0.iter().any(is_old) {
            true => self.clean,
            false => self.text.len(),
        }
    }

    /// Whether it meets `condition`, other than in a line that `is_ours`. Some parts of an `all`
    /// may instead be still `on_screen`.
    pub fn meets(
        &mut self,
        condition: &Condition,
        is_ours: impl Fn(&str) -> bool,
        on_screen: impl Fn(&Condition) -> bool,
    ) -> bool {
        let (parts, known) = (condition.parts_of_all(), self.known());
        if self.searched < known {
            self.found.resize(parts.len(), false);
            for (index, part) in parts.iter().enumerate() {
                self.found[index] = self.found[index] || self.take_match(part, known, &is_ours);
            }
            self.searched = known;
        }
        let mut found = self.found.iter().zip(parts);
        let is_met = self.found.contains(&true) && found.all(|(was, it)| *was || on_screen(it));
        if is_met {
            self.begin_wait();
        } else if self.searched > 2 * MAX_SEARCHED {
            self.forget(self.searched - MAX_SEARCHED);
        }
        is_met
    }

    /// Searches up to `known`. A match serves a condition once.
    fn take_match(
        &mut self,
        condition: &Condition,
        known: usize,
        is_ours: impl Fn(&str) -> bool,
    ) -> bool {
        let name = condition.to_string();
        let served = self.served.iter().rfind(|it| it.0 == name);
        let from = self.line_start(self.searched.saturating_sub(OVERLAP));
        let mut from = from.max(served.map_or(0, |it| it.1.min(known)));
        while let Some(end) = condition.end_in_text(&self.text[from..known]) {
            from += end;
            let line = &self.text[self.line_start(from - 1)..from];
            let is_stale = |(whole, old): &(String, String)| {
                let holds = |text: &str| condition.end_in_text(text).is_some();
                line.trim_end_matches('\n') == whole
                    && holds(old)
                    && !holds(beyond(whole, old).unwrap_or_default())
            };
            if !is_ours(line) && !self.continued.iter().any(is_stale) {
                self.served.push((name, from));
                return true;
            }
        }
        false
    }

    /// The line that has last met a wait.
    pub fn last_match(&self) -> Option<&str> {
        let end = self.served.last()?.1;
        self.text.get(self.line_start(end.checked_sub(1)?)..end)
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
        self.old.0.clear();
        let served = self.served.iter_mut().map(|it| &mut it.1);
        for at in served.chain([&mut self.searched]) {
            *at = at.saturating_sub(count);
        }
    }
}
