//! The screens that went by while we, and not the test, were waiting. Any may be half drawn, so they
//! only show that text was there.

use std::time::Instant;

use super::waits::time_given_back;
use crate::driver::Program;
use crate::driver::program::only_adds;
use crate::screen::Screen;

/// More than an animation of 60 frames a second draws while one frame is confirmed.
const MAX_SCREENS: usize = 256;

#[derive(Default)]
pub(in crate::driver) struct Missed {
    screens: Vec<Screen>,
    /// When the test will have had that time back.
    until: Option<Instant>,
}

impl Missed {
    pub fn note(&mut self, screen: &Screen) {
        self.screens.pop_if(|last| only_adds(last, screen));
        if self.screens.len() < MAX_SCREENS {
            self.screens.push(screen.clone());
        }
    }

    /// We have been waiting since `began`.
    pub fn keep(&mut self, began: Instant, program: &Program) {
        let owed = (self.until.filter(|_| program.clock.virtual_clock.is_none()))
            .map(|until| until.saturating_duration_since(began));
        self.until = Some(time_given_back(began, program) + owed.unwrap_or_default());
    }

    pub fn forget(&mut self) {
        *self = Self::default();
    }

    pub fn forget_if_old(&mut self, program: &Program) {
        if (self.until).is_none_or(|until| program.clock.program_time() >= until) {
            self.forget();
        }
    }

    pub(super) fn has(&self, holds: impl Fn(&Screen) -> bool) -> bool {
        self.screens.iter().any(holds)
    }

    /// The first screen on which a condition `holds`. Those before it are forgotten.
    pub(super) fn skip_to(&mut self, holds: impl Fn(&Screen) -> bool) -> Option<&Screen> {
        let first = self.screens.iter().position(holds);
        self.screens.drain(..first.unwrap_or(self.screens.len()));
        self.screens.first()
    }

    /// Forgets all up to the screen from which a condition always `holds`.
    pub(super) fn skip_all_before(&mut self, holds: impl Fn(&Screen) -> bool) {
        let last = self.screens.iter().rposition(|it| !holds(it));
        self.screens.drain(..last.map_or(0, |at| at + 1));
    }
}
