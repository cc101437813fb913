//! One launch in a fresh sandbox, on which moves are played and judged.

use std::sync::Arc;
use std::time::Duration;

use super::finding::{Failure, Kind};
use super::moves::{CTRL_C, Move};
use super::{Explore, signature};
use crate::condition::regex;
use crate::driver::{Executor, View};
use crate::error::{Error, ErrorKind, Result};
use crate::input::Key;
use crate::screen::{Modes, Screen};
use crate::step::Step;
use crate::terminal::{Run, Terminal, catch};

/// Holds once the program has drawn anything.
pub(super) fn first_wait() -> Step {
    Step::Wait(regex(r"\S"))
}

/// Programs to which others hand the terminal. Their screens would pass for endless discoveries.
const GUESTS: [&str; 14] = [
    "editor",
    "emacs",
    "hx",
    "less",
    "man",
    "micro",
    "more",
    "nano",
    "nvim",
    "pager",
    "vi",
    "view",
    "vim",
    "vim.basic",
];

/// Why no more can be played.
pub(super) enum Ending {
    /// The program has exited, and can be relaunched.
    Quit,
    /// It is no failure, but a test could not go on either.
    Stuck,
    Failed(Box<Failure>),
}

pub(super) struct Trial<'a> {
    plan: &'a Explore,
    term: Terminal,
    /// How long a key may stay unread.
    pub patience: Duration,
    follows_signal: bool,
}

impl<'a> Trial<'a> {
    /// Launches and prepares the program, as a part of `run`.
    pub fn launch(plan: &'a Explore, run: Arc<Run>) -> Result<Self> {
        let mut fixture = plan.fixture.clone();
        if plan.is_confined {
            fixture.confine();
        }
        let outer = Run::current();
        Run::set_current(Some(Arc::clone(&run)));
        let launched = catch(|| {
            let mut term = fixture.launch()?.without_verdict();
            plan.preparation.iter().for_each(|it| it(&mut term));
            Ok(term)
        });
        Run::set_current(outer);
        let term = launched.unwrap_or_else(|panic| {
            let message = format!("the preparation failed: {}", panic.failure.message);
            let view = run.state().view.take().map(|it| it.framed());
            Err(Error::new(message).with_notes(view))
        })?;
        run.state().trace.set_origin("explore".into());
        Ok(Self {
            plan,
            term,
            patience: plan.hang_after,
            follows_signal: false,
        })
    }

    /// Waits for the first screen, if the program is known to draw one.
    pub fn begin(&mut self, draws: bool) -> Result<(), Ending> {
        self.judge(|it| match draws {
            true => it.run(&first_wait(), None).map(drop),
            false => it.look().map(drop),
        })
    }

    /// With `glances`, it waits for a renderer's next tick if the screen has not changed. Says
    /// whether that brought a change.
    pub fn play(&mut self, action: &Move, glances: bool) -> Result<bool, Ending> {
        self.follows_signal = action.is_signal_key();
        let (patience, mut was_late) = (self.patience, false);
        self.judge(|it| {
            let before = it.screen().clone();
            for step in action.steps() {
                it.run(&step, step.is_input().then_some(patience))?;
            }
            it.await_idle()?;
            // A program may take its time to die of it.
            if action.is_signal_key() {
                it.glance()?;
            } else if glances && it.screen().same_cells(&before) {
                it.glance()?;
                was_late = !it.screen().same_cells(&before);
            }
            Ok(())
        })
        .map(|()| was_late)
    }

    /// Gives the program the time that the end of a test does.
    pub fn end(&mut self) -> Result<(), Ending> {
        self.judge(|it| it.driver.end(it.deadline(None)))
    }

    /// Without what the fixture masks.
    pub fn screen(&self) -> Screen {
        let executor = self.term.executor();
        executor.masked(executor.screen())
    }

    pub fn view(&self) -> View {
        View::of(&self.term.executor())
    }

    /// How many editors and pagers are running.
    pub fn guests(&self) -> usize {
        let processes = self.term.sandbox().processes();
        (processes.iter().filter(|it| GUESTS.contains(&it.name()))).count()
    }

    /// Whether `key` can be sent, and will not freeze the terminal as Ctrl-S may.
    pub fn takes(&self, key: Key, modes: Modes) -> bool {
        key.encode(modes)
            .is_ok_and(|it| it != [0x13] || !self.term.executor().terminal_acts_on(0x13))
    }

    fn judge(&mut self, work: impl FnOnce(&mut Executor) -> Result<()>) -> Result<(), Ending> {
        let it = &mut *self.term.executor();
        let played = work(it);
        let is_whole = played.is_ok();
        let read = match played {
            Err(error) if ErrorKind::of(&error) != ErrorKind::Timeout => Err(error),
            _ => it.await_idle().and_then(|()| it.refuse_hang(self.patience)),
        };
        let error = it.driver.program.refuse_crash().and(read).err();
        let failure = match error.as_ref().map(|error| (ErrorKind::of(error), error)) {
            Some((ErrorKind::Forbidden, error)) => {
                let message = error.to_string();
                let condition = message.split(", which must").next().unwrap_or_default();
                self.failure(it, Kind::Never, condition, message.clone())
            }
            Some((ErrorKind::Crashed, error)) if it.driver.program.crash().is_some() => {
                self.crash(it, error)
            }
            Some((ErrorKind::Timeout, error)) => {
                let failure = self.failure(it, Kind::Hang, "", error.to_string());
                if self.can_be_woken(it) {
                    return Err(Ending::Stuck);
                }
                failure
            }
            None if is_whole && it.exit().is_some() => return Err(Ending::Quit),
            None if is_whole => match self.broken_invariant(it) {
                Some(failure) => failure,
                None => return Ok(()),
            },
            _ => return Err(Ending::Stuck),
        };
        Err(match self.follows_signal && failure.kind != Kind::Hang {
            true => Ending::Stuck,
            false => Ending::Failed(failure),
        })
    }

    fn crash(&self, it: &mut Executor, error: &Error) -> Box<Failure> {
        let whole = error.to_string();
        let mut lines = whole.lines();
        let headline = lines.next().unwrap_or_default();
        // The advice that follows the quotation is for those who meant to crash.
        let report = Vec::from_iter(lines.filter(|line| line.starts_with("  |"))).join("\n");
        let place = signature::place(&report.replace(&it.sandbox.id(), ""));
        let signature = place.unwrap_or_else(|| it.driver.program.state());
        let message = format!("{headline}\n{report}").trim_end().into();
        self.failure(it, Kind::Crash, &signature, message)
    }

    /// A program may have stopped itself, or notice a key only with the next. A pager that follows a
    /// file reads none, and says to press Ctrl-C.
    fn can_be_woken(&self, it: &mut Executor) -> bool {
        let allowed = |key: &Key| !self.plan.forbids(*key);
        let Some(key) = [Key::RIGHT, Key::LEFT, Key::SPACE]
            .into_iter()
            .find(allowed)
        else {
            return it.activity().stopped;
        };
        let mut type_on = || {
            it.type_ahead(&key.encode(it.screen().modes())?)?;
            it.refuse_hang(self.patience / 6)
        };
        if type_on().is_ok() || it.activity().stopped {
            return true;
        }
        if !it.terminal_acts_on(0x03) || !allowed(&CTRL_C) {
            return false;
        }
        let steps = [Step::Press(CTRL_C), Step::Press(key)];
        let deadline = it.deadline(Some(self.patience));
        let sent = (steps.iter()).try_for_each(|step| {
            it.play(step, String::new(), deadline)?;
            it.await_idle()
        });
        sent.and_then(|()| it.refuse_hang(self.patience)).is_ok() && it.exit().is_none()
    }

    fn broken_invariant(&self, it: &mut Executor) -> Option<Box<Failure>> {
        let sandbox = self.term.sandbox();
        let first_broken = |screen: &Screen| {
            self.plan.invariants.iter().find_map(|(name, holds)| {
                match catch(|| holds(screen, sandbox)) {
                    Ok(true) => None,
                    Ok(false) => Some((name, String::new())),
                    Err(panic) => Some((name, format!("\n{}", panic.failure.message))),
                }
            })
        };
        // It may be only the middle of a redraw.
        first_broken(it.screen())?;
        let (name, detail) = first_broken(&it.look().ok().filter(|_| it.exit().is_none())?)?;
        let message = format!("the invariant {name:?} is broken{detail}");
        Some(self.failure(it, Kind::Invariant, name, message))
    }

    fn failure(&self, it: &Executor, kind: Kind, signature: &str, message: String) -> Box<Failure> {
        let trace = self.term.run().state().trace.clone();
        Box::new(Failure {
            kind,
            signature: format!("{kind:?} {signature}"),
            message: trace.secrets().text(&message),
            view: View::of(it),
            trace,
        })
    }
}
