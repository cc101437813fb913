//! Waits for a condition, and refuses one that could pass for the wrong reason.

mod judge;
mod lasting;
mod missed;
mod waits;

use std::process::ExitStatus;
use std::time::Duration;

use super::input::Input;
use super::readiness::{Patience, Readiness, Whole};
use super::{Next, Program};
use crate::condition::{Condition, Scene, all};
use crate::error::{Error, ErrorKind, Result};
use crate::sandbox::Deadline;
use crate::screen::{Position, Region, Screen};
use judge::Judge;
pub(super) use waits::Waits;

pub(super) const FACT_TICK: Duration = Duration::from_millis(10);

/// A program that has this much time after a text has gone did not take it away by failing.
const LIVES_ON: Duration = Duration::from_millis(50);

/// How many of the test's latest waits say what it wants to see.
const MAX_AWAITED: usize = 8;

/// Makes one step's wait.
pub(super) struct Waiter<'a> {
    pub program: &'a mut Program,
    pub readiness: &'a mut Readiness,
    pub input: &'a Input,
    pub waits: &'a mut Waits,
    pub deadline: Deadline,
}

impl Waiter<'_> {
    /// Waits for `condition`, which may hold already. Says which part of an `any` has met it.
    pub fn wait_for(&mut self, condition: &Condition) -> Result<usize> {
        // With no action before it, `changes` compares with the screen as the wait begins.
        let before = self
            .input
            .screen_before()
            .unwrap_or(self.program.screen())
            .clone();
        let judge = Judge {
            condition,
            before: &before,
            input: self.input,
        };
        // It may hold only because the screen does not show the last input yet.
        if self.input.last.is_some() && judge.holds(self.program) {
            self.readiness.await_idle(self.program)?;
            // What stood there before the input does not show that the program survived it.
            if self.program.exit().is_some() && condition.judge(&Scene::of(&before)) {
                self.program.refuse_crash()?;
            }
        }
        self.wait(judge, false)
    }

    /// Waits for `condition` as the effect of the last input.
    pub fn until(&mut self, condition: &Condition) -> Result<usize> {
        let Some(action) = &self.input.last else {
            return self.wait_for(condition);
        };
        let before = action.before.clone();
        #[cfg(feature = "graphics")]
        let before = before.with_last_frame();
        let held = condition.judge(&Scene::of(&before));
        let is_typing = |(line, screen): &(String, Option<Screen>)| {
            shown_by_typing(condition, line, screen.as_ref(), &before)
        };
        let may_echo = before.has_echo() && !held;
        if action.entered.iter().any(is_typing)
            || (may_echo && condition.judge(&Scene::with_echo(&before)))
        {
            return Err(refusal(condition, "our own typing shows it")
                .note("wait for text that only the program can produce: submit `echo OK_$((6*7))`, and wait for `OK_42`"));
        }
        if held {
            return Err(self.was_there(condition, &before, "before"));
        }
        let part = self.wait(
            Judge {
                condition,
                before: &before,
                input: self.input,
            },
            action.is_unheard,
        )?;
        self.program.observers.trace.effect_seen();
        Ok(part)
    }

    fn was_there(&self, condition: &Condition, screen: &Screen, when: &str) -> Error {
        let place = condition
            .matches(&Scene::of(screen))
            .first()
            .map(|cells| cells[0]);
        let how = if place.is_some() { "there" } else { "so" };
        let doing = self.program.doing.as_deref().unwrap_or_default();
        refusal(condition, &format!("it was already {how} {when} {doing}"))
            .with_notes(place.map(|at| format!("it was at row {}, column {}", at.row, at.col)))
            .note("wait for something that the input changes; a plain wait (`wait_for`, or `wait` in YAML) accepts what is already there")
    }

    /// With `is_unheard`, what shows while the input is still unread is not its effect.
    fn wait(&mut self, judge: Judge<'_>, is_unheard: bool) -> Result<usize> {
        let (condition, program) = (judge.condition, &mut *self.program);
        let (is_now, holds) = (self.deadline.timeout.is_zero(), |it: &_| {
            judge.holds_on(program, it)
        });
        let was_so = is_now && condition.is_presence() && self.waits.missed.has(holds);
        let missed = self.waits.catch_up(program, condition, is_now, holds);
        if missed.is_none() {
            let met = self.await_met(judge, is_unheard);
            let note = was_so.then_some(
                "it was there before the screen settled: wait for text that does not stay",
            );
            (self.explain(judge, met?))
                .map_err(|error| error.with_notes(note.map(String::from)))?;
        }
        let program = &mut *self.program;
        if program.exit().is_some()
            && condition.names_exit()
            && !judge.holds_if_alive(program, program.screen())
        {
            program.observers.crashes.note_exit_awaited();
        }
        program.observers.crashes.note_awaited(condition);
        let part = match condition.alternatives() {
            [_] => None,
            parts => {
                let earlier = missed.as_ref().or(self.waits.kept(program, false));
                let screen = earlier.unwrap_or(program.screen());
                let holds = |condition| Judge { condition, ..judge }.holds_on(program, screen);
                let scrolled = program.scrolled.last_match().unwrap_or_default();
                let has_scrolled = |it: &Condition| it.end_in_text(scrolled).is_some();
                parts
                    .iter()
                    .position(holds)
                    .or_else(|| parts.iter().position(has_scrolled))
            }
        };
        self.note_places(condition, judge.before);
        if self.waits.awaited.len() == MAX_AWAITED {
            _ = self.waits.awaited.remove(0);
        }
        self.waits
            .awaited
            .push((condition.clone(), judge.before.clone()));
        self.waits.has_met_any = true;
        self.waits.idle_screens.clear();
        Ok(part.unwrap_or(0))
    }

    fn note_places(&mut self, condition: &Condition, before: &Screen) {
        let places = condition.places_of_absence().into_iter();
        let unseen = places.filter(|it| !it.is_on(self.program.screen()) && !it.is_on(before));
        (self.waits.unseen_places).extend(unseen.map(|it| (it, condition.clone())));
    }

    /// False if the program has exited first, and `None` at the deadline.
    fn await_met(&mut self, judge: Judge<'_>, is_unheard: bool) -> Result<Option<bool>> {
        let (condition, deadline) = (judge.condition, self.deadline);
        self.program.scrolled.begin_wait();
        loop {
            let mut has_scrolled_by = false;
            let met = self.program.wait(deadline, |program| {
                let is_on_screen = judge.holds(program);
                has_scrolled_by = !is_on_screen && judge.has_scrolled_by(program);
                let holds = is_on_screen || has_scrolled_by;
                Next::done_or(
                    (holds || program.exit().is_some()).then_some(holds),
                    Next::Output,
                )
            })?;
            if met != Some(true) {
                return Ok(met);
            }
            let program = &mut *self.program;
            if is_unheard && program.has_unread_input() {
                // A wait for the frame's end would let it read the input.
                let screen = match condition.is_presence() {
                    true => program.screen().clone(),
                    false => program.last_whole_screen(),
                };
                if condition.is_presence() || judge.holds_on(program, &screen) {
                    return Err(self.was_there(
                        condition,
                        &screen,
                        "before the program had read the input from",
                    ));
                }
            }
            if program.observers.crashes.may_quote() && judge.is_only_quoted(program) != Some(false)
            {
                self.readiness
                    .finish(program, &Patience::LOOK, self.deadline, |_| true)?;
                program.refuse_crash()?;
                if judge.is_only_quoted(program) == Some(true) {
                    let read = program.bytes_read();
                    let more = program.wait(deadline, |it| {
                        let has_more = it.bytes_read() > read;
                        let is_over = has_more || it.exit().is_some();
                        Next::done_or(is_over.then_some(has_more), Next::Output)
                    })?;
                    match more {
                        Some(true) => continue,
                        other => return Ok(other),
                    }
                }
            }
            // Text that has been drawn is a fact. Absence, a count or a change may be only the
            // middle of a redraw.
            if condition.is_presence() {
                return Ok(met);
            }
            if has_scrolled_by {
                // Some parts of an `all` have scrolled by. The others still need a whole frame.
                let is_left = |condition: &&Condition| {
                    !condition.is_presence() || Judge { condition, ..judge }.holds(program)
                };
                let parts = condition.parts_of_all();
                let left = Vec::from_iter(parts.iter().filter(is_left).cloned());
                if left.len() < parts.len() {
                    let condition = &all(left);
                    return self.await_met(Judge { condition, ..judge }, is_unheard);
                }
            }
            let (met, is_in_real_time) = self.confirm(judge)?;
            if met.is_some() {
                return Ok(met);
            }
            let clock = &self.program.clock;
            if clock.program_time() >= deadline.due
                || clock.overdue().is_some()
                || (is_in_real_time && clock.now() >= deadline.end)
            {
                return Ok(None);
            }
        }
    }

    /// As [`await_met`](Self::await_met), for a condition that holds now, with `None` if no whole
    /// frame bears that out. Also says whether that was judged on the real clock.
    fn confirm(&mut self, judge: Judge<'_>) -> Result<(Option<bool>, bool)> {
        let (program, missed) = (&mut *self.program, &mut self.waits.missed);
        let (began, must_last) = (program.clock.now(), judge.condition.needs_whole_frame());
        let (mut held_since, mut has_lived_on) = (program.time_had(), false);
        let mut holds = |it: &Program| {
            let is_held = judge.holds(it);
            if is_held {
                missed.note(it.screen());
                has_lived_on |= it.may_exit() && it.time_had() >= held_since + LIVES_ON;
            } else {
                missed.forget();
                (held_since, has_lived_on) = (it.time_had(), false);
            }
            is_held
        };
        let on_clock =
            (self.readiness).confirm_on_clock(program, self.deadline, must_last, &mut holds)?;
        let is_in_real_time = on_clock.is_none();
        let whole = match on_clock {
            Some(whole) => whole,
            None => (self.readiness).confirm(program, self.deadline.end, must_last, holds)?,
        };
        missed.keep(began, program);
        match whole {
            Whole::Fails => {
                missed.forget();
                return Ok((None, is_in_real_time));
            }
            Whole::HeldEarlier(screen) => self.waits.keep(screen, began, program, false),
            Whole::Holds => {}
        }
        // A crash empties or changes the screen too, which must not pass for the text going.
        let is_by_crash = program.exit().is_some_and(|status| !status.success())
            && !has_lived_on
            && judge.condition.may_hold_on_blank()
            && judge.holds_if_alive(program, program.screen());
        Ok((Some(!is_by_crash), is_in_real_time))
    }

    fn explain(&mut self, judge: Judge<'_>, met: Option<bool>) -> Result<()> {
        let (condition, program) = (judge.condition, &mut *self.program);
        let error = match met {
            Some(true) => return Ok(()),
            Some(false) => program.ended(format!(
                " while we waited for {condition}{}",
                program.after()
            )),
            None => program.timed_out(self.deadline, condition),
        };
        let mut notes = judge.explain(program);
        if judge.is_only_quoted(program) == Some(true) {
            notes.push("only the source code in a traceback shows it".into());
        } else if met.is_none() && judge.holds(program) {
            notes.push("it was so only in the middle of a redraw".into());
        }
        Err(error.with_notes(notes).with_notes(program.stall_notes()))
    }

    /// Waits for `target`, and gives the middle of its one match.
    pub fn locate(&mut self, target: &Condition) -> Result<Position> {
        // A place is only of use on the screen as it is.
        let on_screen = target.clone().within(Region::rows(0..));
        let before = self.program.screen().clone();
        let judge = Judge {
            condition: target,
            before: &before,
            input: self.input,
        };
        self.wait_for(target)?;
        // The rest of the frame may move it, or bring a second one.
        self.readiness.await_idle(self.program)?;
        let met = self.await_met(
            Judge {
                condition: &on_screen,
                ..judge
            },
            false,
        )?;
        self.explain(judge, met)?;
        match judge
            .on(self.program, self.program.screen(), |it| target.matches(it))
            .as_slice()
        {
            [cells] => Ok(cells[(cells.len() - 1) / 2]),
            all => {
                let starts = all.iter().map(|cells| cells[0]).take(10);
                let places: Vec<_> = starts
                    .map(|at| format!("row {}, column {}", at.row, at.col))
                    .collect();
                Err(ErrorKind::Refused
                    .error(format!(
                        "{target} is ambiguous: it is in {} places",
                        all.len()
                    ))
                    .note(format!("at {}", places.join("; ")))
                    .note("narrow it with `within(Region)`, `whole_word()`, a style or `nth(i)`"))
            }
        }
    }

    /// Waits for the exit, which then is no crash, whatever it is.
    pub fn exit(&mut self) -> Result<ExitStatus> {
        let status = self.end_of_program()?;
        self.program.observers.crashes.note_exit_awaited();
        Ok(status)
    }

    pub fn end_of_program(&mut self) -> Result<ExitStatus> {
        let program = &mut *self.program;
        let exit = program.wait(self.deadline, |it| Next::done_or(it.exit(), Next::Output))?;
        exit.ok_or_else(|| {
            let what = format!("{} to exit", program.name());
            program
                .timed_out(self.deadline, what)
                .with_notes(program.stall_notes())
        })
    }

    /// Waits for something that is not on the screen. It fails early only when nothing is left
    /// running that could bring it about.
    pub fn fact(
        &mut self,
        label: &str,
        mut holds: impl FnMut(&Program) -> Result<bool>,
    ) -> Result<()> {
        let program = &mut *self.program;
        if holds(program)? {
            self.readiness.await_idle(program)?;
        }
        let met = program.wait(self.deadline, |it| {
            let exit = it.exit();
            let is_hopeless = exit
                .is_some_and(|status| !status.success() || it.transport.activity().threads == 0);
            let holds = holds(it)?;
            Next::done_or(
                (holds || is_hopeless).then_some(holds),
                Next::Tick(FACT_TICK),
            )
        })?;
        match met {
            Some(true) => Ok(()),
            Some(false) => {
                Err(program.ended(format!(" while we waited for {label}{}", program.after())))
            }
            None => Err(program.timed_out(self.deadline, label)),
        }
    }
}

fn refusal(condition: &Condition, why: &str) -> Error {
    ErrorKind::Refused.error(format!("refused to wait for {condition}: {why}"))
}

/// Whether the typed `line` alone satisfies `condition`. `screen` is the one just before Enter.
fn shown_by_typing(
    condition: &Condition,
    line: &str,
    screen: Option<&Screen>,
    like: &Screen,
) -> bool {
    if condition.may_hold_on_blank() {
        return false;
    }
    let alone = || {
        condition.judge(&Scene::with_echo(&Screen::from_text(
            like.cols(),
            like.rows(),
            line,
        )))
    };
    let Some(screen) = screen else {
        return alone();
    };
    let is_typed = |cells: &Vec<Position>| {
        let cells = cells.iter().filter_map(|at| screen.cell(at.row, at.col));
        line.contains(cells.map(|cell| cell.text()).collect::<String>().trim())
    };
    let scene = Scene::with_echo(screen);
    condition.judge(&scene) && (condition.matches(&scene).iter().any(is_typed) || alone())
}
