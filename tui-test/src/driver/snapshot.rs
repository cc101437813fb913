//! Chooses the screen for a snapshot. One that is new or differs is worth a second look: a timer
//! that no system call shows may be about to paint.

use std::ops::Range;

use super::{Driver, Finish, Patience};
use crate::error::Result;
use crate::sandbox::Deadline;
use crate::screen::{Region, Screen};

/// When a snapshot was taken.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Timing {
    /// Once the program had finished.
    Finished,
    /// Before a timer took away what the test had waited for.
    BeforeTimer,
    /// By a release that did not wait for timers.
    Unknown,
}

/// The snapshot that is stored.
pub(crate) struct Reference<'a> {
    pub timing: Timing,
    /// Takes a screen before masks.
    pub matches: &'a dyn Fn(&Screen) -> bool,
}

pub(crate) struct Shot {
    /// Before masks.
    pub screen: Screen,
    pub timing: Timing,
    /// What the user should know, whether or not it matches.
    pub warning: Option<String>,
}

const STALE: &str = "it matches only the screen before a timer fired, which then changed";

impl Driver {
    /// Settles, and chooses the screen.
    pub fn snapshot(
        &mut self,
        stored: Option<&Reference<'_>>,
        patience: Patience,
        deadline: Deadline,
    ) -> Result<Shot> {
        // The test may be about to act on a toast, so that is not outwaited without need.
        if let Some(stored) =
            stored.filter(|it| it.timing != Timing::Finished && self.has_just_waited())
        {
            let (screen, _) = self.finish(Patience::GLANCE, deadline)?;
            if (stored.matches)(&screen) {
                return self
                    .program
                    .refuse_crash()
                    .map(|()| Shot::of(screen, stored.timing));
            }
        }
        let began = self.program.clock.now();
        let screen = self.settle(patience, deadline)?;
        let shot = self.reconsider(screen, stored, deadline)?;
        if shot.timing == Timing::Unknown && shot.warning.is_some() {
            self.waits
                .keep(shot.screen.clone(), began, &self.program, true);
        }
        self.program.refuse_crash().map(|()| shot)
    }

    /// `screen` is the one on which the program seems to have finished.
    pub fn reconsider(
        &mut self,
        screen: Screen,
        stored: Option<&Reference<'_>>,
        deadline: Deadline,
    ) -> Result<Shot> {
        let matches = |screen: &Screen| stored.is_some_and(|it| (it.matches)(screen));
        if let Some(stored) = stored.filter(|_| matches(&screen)) {
            return Ok(Shot::of(screen, stored.timing));
        }
        let is_old = stored.is_some_and(|it| it.timing == Timing::Unknown);
        if let Some(earlier) = self
            .waits
            .idle_screens
            .iter()
            .find(|it| is_old && matches(it))
        {
            return Ok(Shot {
                warning: Some(STALE.into()),
                ..Shot::of(earlier.clone(), Timing::Unknown)
            });
        }
        self.readiness.forget_animation();
        let (mut screen, finish) = self.finish_unless(Patience::SECOND_LOOK, deadline, matches)?;
        if matches!(finish, Finish::Interrupted) {
            // The stored screen may have been only passing.
            (screen, _) = self.finish(Patience::LOOK, deadline)?;
        }
        let timing = match self.waits.kept(&self.program, true) {
            Some(_) => Timing::BeforeTimer,
            None => Timing::Finished,
        };
        let masked = self
            .waits
            .idle_screens
            .iter()
            .map(|it| self.program.masked(it));
        let moving = moving_cells(&masked.collect::<Vec<_>>());
        let is_settled = matches(&screen) || !self.readiness.is_animated();
        let warning = moving.filter(|_| !is_settled).map(|(rows, cols)| {
            let (words, code) = (Region::rect(rows.clone(), cols.clone()), format!("Region::rect({rows:?}, {cols:?})"));
            format!("the screen was still moving, in {words}: hide that with a mask, such as `mask_region({code})`, or in YAML `mask_region: {{ rows: {rows:?}, cols: {cols:?} }}`")
        });
        Ok(Shot {
            screen,
            timing,
            warning,
        })
    }
}

impl Shot {
    fn of(screen: Screen, timing: Timing) -> Self {
        Self {
            screen,
            timing,
            warning: None,
        }
    }
}

/// The rectangle around the changes in the rows that have changed more than once.
fn moving_cells(screens: &[Screen]) -> Option<(Range<u16>, Range<u16>)> {
    let (last, mut moving) = (screens.last()?, Vec::new());
    for row in 0..last.rows() {
        let changes: Vec<_> = screens
            .windows(2)
            .filter(|it| !it[0].same_row(row, &it[1]))
            .collect();
        let look = |screen: &'_ Screen, col| {
            screen
                .cell(row, col)
                .map(|it| (it.text().to_owned(), it.style()))
        };
        let has_changed = |col: &u16| {
            changes.len() > 1
                && changes
                    .iter()
                    .any(|it| look(&it[0], *col) != look(&it[1], *col))
        };
        moving.extend((0..last.cols()).filter(has_changed).map(|col| (row, col)));
    }
    let cols = moving.iter().map(|(_, col)| *col);
    Some((
        moving.first()?.0..moving.last()?.0 + 1,
        cols.clone().min()?..cols.max()? + 1,
    ))
}
