//! What a drive's threads share. It never needs the executor's lock, which a wait holds.

use std::io::{self, PipeReader, PipeWriter, Write};
use std::ops::Range;
use std::os::fd::{AsFd, BorrowedFd};
use std::os::unix::net::UnixStream;
use std::process::ExitStatus;
use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use super::keyboard::Keyboard;
use super::secret;
use super::variables::Variables;
use super::wire::Played;
use crate::driver::{Event, Executor, Needs, Observer};
use crate::error::{Context, ErrorKind, Result};
use crate::process::{describe_exit, wait_readable};
use crate::screen::Screen;
use crate::step::Step;

/// Far above a day's play-test, and a bound on what a stuck key can take.
pub(super) const MAX_STEPS: usize = 100_000;

/// How long a wait sleeps before it asks whether its command is still there.
const ASK_EVERY: Duration = Duration::from_millis(50);

/// Why a drive has ended.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Ending {
    Stopped,
    Resumed,
    Expired,
    Unreachable,
}

impl Ending {
    pub fn describe(self) -> &'static str {
        match self {
            Self::Stopped => "the drive was stopped",
            Self::Resumed => "the scenario has resumed",
            Self::Expired => "the drive has reached its maximum lifetime",
            Self::Unreachable => "the drive's socket was deleted",
        }
    }
}

pub(super) struct State {
    pub screen: Screen,
    name: String,
    pub exit: Option<ExitStatus>,
    /// Counts changes, for those who wait for one.
    pub version: u64,
    pub ending: Option<Ending>,
    /// The typed app's mode.
    pub mode: Option<String>,
    pub script: Vec<Played>,
    /// That of the command which is being served, if it has its own.
    pub timeout: Option<Duration>,
    /// The one that the script has last set.
    scripted_timeout: Option<Duration>,
    pub variables: Variables,
    /// A step has failed part of the way, so the program has had input that the script lacks.
    pub has_unsaved_input: bool,
    /// How many attached people may type. For them a virtual clock runs.
    pub typists: usize,
    /// It has, which the script lacks too.
    pub has_unsaved_time: bool,
    /// How many commands are waiting for the worker, or being served.
    pub queued: usize,
    /// How many of those steps a scenario can hold, if not all, and why.
    pub cut: Option<(usize, String)>,
    /// The command that is being served. Its hanging up cancels it.
    pub client: Option<Arc<UnixStream>>,
    /// The screen before an attached person's last key.
    before_key: Option<Screen>,
    unanswered: Option<Typing>,
}

/// Text from an attached person, for which the program has yet to draw anything but masks.
struct Typing {
    /// Its place in the script.
    steps: Range<usize>,
    text: String,
    /// The screen's text as it began.
    before: String,
}

const SECRET: Played = Played::Step(Step::Secret(String::new()));

impl State {
    /// Such as "vim still running".
    pub fn program(&self) -> String {
        let state = self.exit.map_or("still running".into(), describe_exit);
        format!("{} {state}", self.name)
    }

    /// Whether `until` can come next.
    pub fn ends_in_input(&self) -> bool {
        match self.script.last() {
            Some(Played::Step(step)) => step.is_input(),
            Some(Played::Helper { is_action, .. }) => *is_action,
            _ => false,
        }
    }

    fn ends_in_secret(&self) -> bool {
        matches!(self.script.last(), Some(Played::Step(Step::Secret(_))))
    }

    /// Adds a step that has been played to the script.
    pub fn log(&mut self, step: Step, is_secret: bool) {
        for step in if is_secret {
            secret::conceal(step)
        } else {
            vec![step]
        } {
            if !(matches!(step, Step::Secret(_)) && self.ends_in_secret()) {
                self.push(Played::Step(step));
            }
        }
    }

    pub fn push(&mut self, played: Played) {
        if self.script.len() > MAX_STEPS {
            return;
        }
        if std::mem::replace(&mut self.scripted_timeout, self.timeout) != self.timeout {
            // Nothing may come between an input and its `until`.
            let is_until = matches!(played, Played::Step(Step::Until(_)));
            let at = self.script.len().saturating_sub(is_until.into());
            self.script.insert(at, Played::Timeout(self.timeout));
        }
        self.script.push(played);
    }

    /// Notes that the script's last step typed `text`.
    fn note_typing(&mut self, text: &str, before: &Screen) {
        let end = self.script.len();
        match &mut self.unanswered {
            Some(it) if it.steps.end + 1 == end => {
                it.steps.end = end;
                it.text += text;
            }
            other => {
                *other = Some(Typing {
                    steps: end - 1..end,
                    text: text.into(),
                    before: before.text(),
                });
            }
        }
        self.review_typing();
    }

    /// A fast typist, or a password manager, is done before the first mask shows.
    fn review_typing(&mut self) {
        let Some(typing) = self.unanswered.take() else {
            return;
        };
        let now = self.screen.text();
        if secret::some_were_masked(&typing.text, &typing.before, &now) {
            self.script.splice(typing.steps, [SECRET]);
        } else if secret::same_but_for_masks(&typing.before, &now) {
            self.unanswered = Some(typing);
        }
    }

    /// Starts a secret that masks have given away, with the lone letter before it, if any.
    pub fn conceal_first_letter(&mut self) {
        self.unanswered = None;
        self.script.pop_if(|last| {
            matches!(last, Played::Step(Step::Keys(it) | Step::Type(it)) if it.chars().count() == 1)
                || matches!(last, Played::Step(Step::Secret(_)))
        });
        self.script.push(SECRET);
    }
}

pub(super) struct Monitor {
    state: Mutex<State>,
    changed: Condvar,
    keyboard: Mutex<Keyboard>,
    /// Readable once the drive has ended.
    ended: (PipeReader, PipeWriter),
}

impl Monitor {
    pub fn new(executor: &Executor) -> Result<Arc<Self>> {
        Ok(Arc::new(Self {
            state: Mutex::new(State {
                screen: executor.screen().clone(),
                name: String::new(),
                exit: None,
                queued: 0,
                version: 0,
                ending: None,
                mode: None,
                script: Vec::new(),
                timeout: None,
                scripted_timeout: None,
                variables: Variables::default(),
                has_unsaved_input: false,
                typists: 0,
                has_unsaved_time: false,
                cut: None,
                client: None,
                before_key: None,
                unanswered: None,
            }),
            changed: Condvar::new(),
            keyboard: Mutex::new(Keyboard::of(executor)?),
            ended: io::pipe().failed_to(|| "start the drive")?,
        }))
    }

    pub fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn keyboard(&self) -> MutexGuard<'_, Keyboard> {
        self.keyboard.lock().unwrap_or_else(PoisonError::into_inner)
    }

    pub fn change(&self, change: impl FnOnce(&mut State)) {
        let mut state = self.state();
        change(&mut state);
        state.version += 1;
        self.changed.notify_all();
    }

    /// Waits until the state is not the one that had `version`.
    pub fn after(&self, version: Option<u64>) -> MutexGuard<'_, State> {
        let state = self
            .changed
            .wait_while(self.state(), |it| Some(it.version) == version);
        state.unwrap_or_else(PoisonError::into_inner)
    }

    pub fn end(&self, ending: Ending) {
        self.change(|state| _ = state.ending.get_or_insert(ending));
        let _ = (&self.ended.1).write(b"!");
    }

    pub fn ended(&self) -> BorrowedFd<'_> {
        self.ended.0.as_fd()
    }

    pub fn is_at_password_prompt(&self) -> bool {
        let screen = self.state().screen.clone();
        self.keyboard().is_at_password_prompt(&screen)
    }

    /// Sends an attached person's input, and logs it.
    pub fn press(&self, step: Step) {
        let mut is_secret = self.is_at_password_prompt();
        let mut state = self.state();
        let screen = state.screen.clone();
        // Only now can we see whether the last key came out as a mask.
        if let Some(before) = state.before_key.replace(screen.clone())
            && let Some(Played::Step(last)) = state.script.last()
            && secret::was_masked(&secret::leading_text(last), &before, &screen)
        {
            state.script.pop();
            state.conceal_first_letter();
        }
        drop(state);
        if self.keyboard().send(&step, &screen).is_err() {
            return;
        }
        let (text, mut state) = (secret::leading_text(&step), self.state());
        is_secret |= state.ends_in_secret();
        state.log(step, is_secret);
        if !is_secret && !text.is_empty() {
            state.note_typing(&text, &screen);
        }
    }
}

impl Observer for Arc<Monitor> {
    fn observe(&mut self, event: &Event<'_>) -> Result<()> {
        match event {
            Event::Started(name, Some(tty)) => {
                *self.keyboard() = Keyboard::new(tty.handles()?);
                self.change(|state| (state.name, state.exit) = ((*name).into(), None));
            }
            Event::Screen(screen, _) => self.change(|state| {
                state.screen = (*screen).clone();
                state.review_typing();
            }),
            Event::Exit(status) => self.change(|state| state.exit = Some(*status)),
            Event::Waiting => {
                let state = self.state();
                let has_left =
                    |it: &Arc<UnixStream>| wait_readable(&[it.as_fd()], Some(Duration::ZERO))[0];
                let left = state.client.as_ref().is_some_and(has_left);
                let why = state
                    .ending
                    .map(Ending::describe)
                    .or(left.then_some("the command was interrupted"));
                return why.map_or(Ok(()), |why| Err(ErrorKind::Refused.error(why)));
            }
            _ => {}
        }
        Ok(())
    }

    fn needs(&self) -> Needs {
        Needs {
            wake_every: Some(ASK_EVERY),
            ..Needs::default()
        }
    }
}
