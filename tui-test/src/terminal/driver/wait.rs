//! Waits for a condition, and refuses one that could pass for the wrong reason.

use std::process::ExitStatus;
use std::time::Duration;

use super::{Driver, Wake};
use crate::condition::{Condition, Scene};
use crate::error::{Error, Result};
use crate::sandbox::Sandbox;
use crate::screen::{Position, Screen};

/// How long processes that are already on their way out get, before they count as orphans.
const ORPHAN_GRACE: Duration = Duration::from_secs(1);

const FACT_TICK: Wake = Wake::Tick(Duration::from_millis(10));

impl Driver {
    /// Waits for `condition`, which may hold already.
    pub fn wait_for(&mut self, condition: &Condition) -> Result<()> {
        condition.validate()?;
        // With no action before it, `changes` compares with the screen as the wait begins.
        let before = match &self.last_action {
            Some(action) => action.before.clone(),
            None => self.screen.clone(),
        };
        // It may hold only because the screen does not show the last input yet.
        if self.last_action.is_some() && self.holds(condition, &before) {
            self.rest()?;
            // What stood there before the input does not show that the program survived it.
            let as_it_was = Scene {
                exited: false,
                ..self.scene(&before, &before)
            };
            if condition.judge(&as_it_was) {
                self.refuse_crash()?;
            }
        }
        self.wait(condition, &before)
    }

    /// Waits for `condition` as the effect of the last action.
    pub fn until(&mut self, condition: &Condition) -> Result<()> {
        condition.validate()?;
        let Some(action) = &self.last_action else {
            return self.wait_for(condition);
        };
        let (before, doing) = (action.before.clone(), &action.doing);
        #[cfg(feature = "graphics")]
        let before = before.with_last_frame();
        let still = |screen, echo_counts| Scene {
            screen,
            before: screen,
            exited: false,
            echo_counts,
        };
        let held = condition.judge(&still(&before, false));
        let is_typing = |(line, screen): &(String, Option<Screen>)| {
            shown_by_typing(condition, line, screen.as_ref(), self.launch.size)
        };
        if action.entered.iter().any(is_typing) || (!held && condition.judge(&still(&before, true)))
        {
            return Err(Error::new(format!("refused to wait for {condition}: our own typing shows it"))
                .note("wait for text that only the program can produce: submit `echo OK_$((6*7))`, and wait for `OK_42`"));
        }
        if held {
            let place = condition.matches(&still(&before, false));
            let place = place.first().and_then(|cells| cells.first());
            let how = if place.is_some() { "there" } else { "so" };
            return Err(Error::new(format!("refused to wait for {condition}: it was already {how} before {doing}"))
                .with_notes(place.map(|at| format!("it was at row {}, column {}", at.row, at.col)))
                .note("wait for something that the input changes; `wait_for` accepts what is already there"));
        }
        self.wait(condition, &before)?;
        self.trace.effect_seen();
        Ok(())
    }

    /// The screen to judge: a submitted line counts as echo, whoever drew it.
    fn judged_screen(&self) -> Screen {
        let own_echo = self
            .last_action
            .as_ref()
            .and_then(|it| it.own_echo.as_ref());
        let screen = self.marked_screen();
        own_echo.map(|echo| echo.mark(&screen)).unwrap_or(screen)
    }

    fn holds(&self, condition: &Condition, before: &Screen) -> bool {
        condition.judge(&self.scene(&self.judged_screen(), before))
    }

    fn wait(&mut self, condition: &Condition, before: &Screen) -> Result<()> {
        let end = self.time_limit();
        let met = loop {
            let met = self.drive(end, Wake::Output, |driver| {
                let holds = driver.holds(condition, before);
                Ok((holds || driver.exit.is_some()).then_some(holds))
            })?;
            // Text that has been drawn is a fact. Absence, a count or a change may be only the
            // middle of a redraw, so it must still hold when the program has finished drawing.
            if met != Some(true) || condition.is_presence() {
                break met;
            }
            self.rest()?;
            if self.holds(condition, before) {
                break Some(!self.holds_only_by_crash(condition, before));
            }
        };
        let (after, state) = (self.after_last_action(), self.program_state());
        let message = match met {
            Some(true) => {
                self.exit_awaited |= self.exit.is_some() && !self.holds_if_alive(condition, before);
                return Ok(());
            }
            Some(false) => format!("{state} while we waited for {condition}{after}"),
            None => format!("waited {} for {condition}{after}", self.spent()),
        };
        let screen = self.judged_screen();
        let mut notes = match self.holds(condition, before) {
            true => Vec::new(),
            false => condition.explain(&self.scene(&screen, before)),
        };
        notes.extend(self.stall_notes());
        Err(Error::new(message).with_notes(notes))
    }

    /// A crash empties or changes the screen too, which must not pass for the text going away.
    fn holds_only_by_crash(&self, condition: &Condition, before: &Screen) -> bool {
        self.exit.is_some_and(|status| !status.success())
            && condition.may_hold_on_blank()
            && self.holds_if_alive(condition, before)
    }

    fn holds_if_alive(&self, condition: &Condition, before: &Screen) -> bool {
        condition.judge(&Scene {
            exited: false,
            ..self.scene(&self.judged_screen(), before)
        })
    }

    /// Reasons for a timeout that the screen does not show.
    pub(super) fn stall_notes(&mut self) -> Vec<String> {
        let mut notes = Vec::new();
        if self.exit.is_none() && self.has_unread_input() {
            notes.push(format!(
                "{} has not read the last input",
                self.program_name()
            ));
        }
        if self.emulator.in_frame() {
            notes.push(
                "a synchronized frame (mode 2026) is still open; this is the last whole one".into(),
            );
        }
        notes
    }

    /// Waits for `target`, and gives the middle of its one match.
    pub fn locate(&mut self, target: &Condition) -> Result<Position> {
        target.validate()?;
        if !target.is_locatable() {
            return Err(Error::new(format!(
                "{target} has no place: a target is text or a regex"
            )));
        }
        self.wait_for(target)?;
        // The rest of the frame may move it, or bring a second one.
        self.rest()?;
        self.wait_for(target)?;
        let screen = self.judged_screen();
        match target.matches(&self.scene(&screen, &screen)).as_slice() {
            [cells] if !cells.is_empty() => Ok(cells[(cells.len() - 1) / 2]),
            all => {
                let starts = all.iter().filter_map(|cells| cells.first()).take(10);
                let places: Vec<_> = starts
                    .map(|at| format!("row {}, column {}", at.row, at.col))
                    .collect();
                Err(Error::new(format!(
                    "{target} is ambiguous: it is in {} places",
                    all.len()
                ))
                .note(format!("at {}", places.join("; ")))
                .note("narrow it with `within(Region)`, `whole_word()` or a style"))
            }
        }
    }

    pub fn wait_exit(&mut self) -> Result<ExitStatus> {
        let exit = self.drive(self.time_limit(), Wake::Output, |driver| Ok(driver.exit))?;
        self.exit_awaited = exit.is_some();
        exit.ok_or_else(|| {
            let (spent, name, after) =
                (self.spent(), self.program_name(), self.after_last_action());
            Error::new(format!("waited {spent} for {name} to exit{after}"))
                .with_notes(self.stall_notes())
        })
    }

    /// Waits for something that is not on the screen. It fails early only when nothing is left
    /// running that could bring it about.
    pub fn wait_fact(
        &mut self,
        label: &str,
        mut fact: impl FnMut(&Sandbox) -> Result<bool>,
    ) -> Result<()> {
        if fact(&self.sandbox)? {
            self.rest()?;
        }
        let met = self.drive(self.time_limit(), FACT_TICK, |driver| {
            let hopeless = driver
                .exit
                .is_some_and(|status| !status.success() || driver.sandbox.processes().is_empty());
            let holds = fact(&driver.sandbox)?;
            Ok((holds || hopeless).then_some(holds))
        })?;
        let (after, state) = (self.after_last_action(), self.program_state());
        match met {
            Some(true) => Ok(()),
            Some(false) => Err(Error::new(format!(
                "{state} while we waited for {label}{after}"
            ))),
            None => Err(Error::new(format!(
                "waited {} for {label}{after}",
                self.spent()
            ))),
        }
    }

    pub fn assert_no_orphans(&mut self) -> Result<()> {
        self.rest()?;
        let mut orphans = Vec::new();
        self.drive(
            self.sandbox.clock().after(ORPHAN_GRACE),
            FACT_TICK,
            |driver| {
                orphans = driver.sandbox.orphans();
                Ok(orphans.is_empty().then_some(()))
            },
        )?;
        let message = match orphans.as_slice() {
            [] => return Ok(()),
            [_] => "1 process has outlived its parent".to_owned(),
            all => format!("{} processes have outlived their parents", all.len()),
        };
        Err(Error::new(message)
            .with_notes(orphans.iter().take(20).map(|it| format!("orphan: {it}")))
            .note("if one is meant to, declare it with `Fixture::daemon`"))
    }
}

/// Whether the typed `line` alone satisfies `condition`. `screen` is the one just before Enter.
fn shown_by_typing(
    condition: &Condition,
    line: &str,
    screen: Option<&Screen>,
    size: (u16, u16),
) -> bool {
    let canned = Screen::from_text(size.0, size.1, line);
    let scene = |screen| Scene {
        screen,
        before: screen,
        exited: false,
        echo_counts: true,
    };
    if condition.may_hold_on_blank() {
        return false;
    }
    let Some(screen) = screen else {
        return condition.judge(&scene(&canned));
    };
    let is_typed = |cells: &Vec<Position>| {
        let cells = cells.iter().filter_map(|at| screen.cell(at.row, at.col));
        line.contains(cells.map(|cell| cell.text()).collect::<String>().trim())
    };
    condition.judge(&scene(screen))
        && (condition.matches(&scene(screen)).iter().any(is_typed)
            || condition.judge(&scene(&canned)))
}
