//! Watches for what must never appear.

use super::Driver;
use crate::condition::Condition;
use crate::error::{Error, Result};

/// The end of the text printed so far, so that a phrase split between two reads is still seen.
#[derive(Default)]
pub(super) struct Watch {
    tail: String,
}

impl Driver {
    pub fn add_never(&mut self, condition: Condition) -> Result<()> {
        condition.validate()?;
        self.launch.never.push(condition);
        self.emulator.set_tap(true);
        self.watch_never();
        self.check()
    }

    /// Judges the frame. Plain text is also sought in all that was printed, since it may have been
    /// erased, or scrolled away, within one read.
    pub(super) fn watch_never(&mut self) {
        if self.launch.never.is_empty() {
            return;
        }
        let mut printed = std::mem::take(&mut self.never.tail);
        printed.push_str(&self.emulator.take_printed());
        let scene = self.scene(&self.screen, &self.screen);
        let mut longest = 0;
        for condition in &self.launch.never {
            let literal = condition.as_literal();
            longest = longest.max(literal.map_or(0, str::len));
            let on_screen = condition.judge(&scene);
            if self.broken.is_none()
                && (on_screen || literal.is_some_and(|it| printed.contains(it)))
            {
                let after = self.after_last_action();
                let error = Error::new(format!("saw {condition}, which must never appear{after}"));
                let note = match condition.matches(&scene).first().and_then(|it| it.first()) {
                    Some(at) => Some(format!("it was at row {}, column {}", at.row, at.col)),
                    None => {
                        (!on_screen).then(|| "it was printed, then erased or scrolled away".into())
                    }
                };
                self.broken = Some(error.with_notes(note));
            }
        }
        let from = printed.len().saturating_sub(longest);
        let from = (0..=from).rfind(|&at| printed.is_char_boundary(at));
        self.never.tail = printed.split_off(from.unwrap_or(0));
    }
}
