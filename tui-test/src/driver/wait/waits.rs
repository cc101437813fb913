//! What earlier waits have seen, for the steps that follow them.

use std::time::{Duration, Instant};

use super::missed::Missed;
use crate::condition::{Condition, Place, Scene};
use crate::driver::Program;
use crate::screen::Screen;

const MAX_IDLE_SCREENS: usize = 16;

/// What the test has waited for.
#[derive(Default)]
pub(in crate::driver) struct Waits {
    pub has_met_any: bool,
    /// The first and the latest screens on which the program has been idle since the last input.
    pub idle_screens: Vec<Screen>,
    /// The places that were not there when a text was found absent from them.
    pub unseen_places: Vec<(Place, Condition)>,
    /// Since the last input, each with the screen that `changes` compared with.
    pub awaited: Vec<(Condition, Screen)>,
    /// A screen that a timer took away while we, and not the test, were waiting. It stands in for
    /// the real one until the test has had that time back.
    kept: Option<(Screen, Instant, bool)>,
    pub missed: Missed,
}

impl Waits {
    /// There is new input.
    pub fn forget(&mut self) {
        self.awaited.clear();
        self.idle_screens.clear();
        self.kept = None;
        self.missed.forget();
    }

    pub fn note_idle_screen(&mut self, screen: &Screen) {
        if self.idle_screens.len() == MAX_IDLE_SCREENS {
            self.idle_screens.remove(MAX_IDLE_SCREENS / 2);
        }
        if !self
            .idle_screens
            .last()
            .is_some_and(|it| it.same_cells(screen))
        {
            self.idle_screens.push(screen.clone());
        }
    }

    /// We have been waiting since `began`. Unless it `is_finished`, the screen serves only waits.
    pub fn keep(&mut self, screen: Screen, began: Instant, program: &Program, is_finished: bool) {
        self.kept = Some((screen, time_given_back(began, program), is_finished));
    }

    pub fn kept(&self, program: &Program, as_finished: bool) -> Option<&Screen> {
        let (screen, until, is_finished) = self.kept.as_ref()?;
        (program.clock.program_time() < *until && *is_finished >= as_finished).then_some(screen)
    }

    /// The screen from the past on which `condition` `holds`, if the test would have seen one had we
    /// not held it up. An assertion `is_now`, and takes only a screen that stands for the finished one.
    pub fn catch_up(
        &mut self,
        program: &Program,
        condition: &Condition,
        is_now: bool,
        holds: impl Fn(&Screen) -> bool,
    ) -> Option<Screen> {
        if let Some(kept) = self.kept(program, is_now).filter(|it| holds(it)) {
            return Some(kept.clone());
        }
        self.kept = None;
        self.missed.forget_if_old(program);
        if condition.is_presence() && !is_now {
            return self.missed.skip_to(holds).cloned();
        }
        self.missed.skip_all_before(holds);
        None
    }

    /// Which of the awaited conditions hold.
    pub fn holding(&self, screen: &Screen) -> Vec<bool> {
        let holds = |(condition, before): &(Condition, Screen)| {
            condition.judge(&Scene {
                before,
                ..Scene::of(screen)
            })
        };
        self.awaited.iter().map(holds).collect()
    }
}

/// When the test will have had as long as we have been waiting, since `began`.
pub(super) fn time_given_back(began: Instant, program: &Program) -> Instant {
    let now = program.clock.now();
    match &program.clock.virtual_clock {
        // The test's own work takes none of that time.
        Some(clock) => clock.after(Duration::from_nanos(1)),
        None => now + (now - began),
    }
}
