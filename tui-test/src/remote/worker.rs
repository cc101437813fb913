//! The thread that owns the terminal and the typed app, and plays each step on them.

use std::any::{Any, TypeId};
use std::sync::Arc;
use std::time::{Duration, Instant};

use serde_json::Value;

use super::helpers::{Call, Held, Helpers, Ready};
use super::monitor::{Ending, Monitor};
use super::wire::{self, Answer, HelperList, Order, Played, Refusal, Request};
use super::{Boot, attempt, secret};
use crate::driver::secret_from;
use crate::error::{ErrorKind, Result};
use crate::sandbox::Sandbox;
use crate::screen::{Screen, printable};
use crate::step::Step;
use crate::terminal::Terminal;

/// How long `save` lets the program finish with its last input.
const FOR_LAST_INPUT: Duration = Duration::from_secs(1);

/// Whose drive it is.
pub(super) enum Owner {
    /// The command line's. The function boots a profile, if that is what runs.
    Shell(Option<Boot>),
    /// A scenario's, which goes on when it gets back the type of app that it gave, if any.
    Scenario(Option<(TypeId, String)>),
}

pub(super) struct Worker<'a> {
    term: &'a mut Terminal,
    /// `None` also after a helper that consumed it has failed.
    pub app: Option<Held>,
    /// The mode that the script has left the app in, which a failed helper does not change.
    scripted_mode: String,
    owner: Owner,
    helpers: Helpers,
    monitor: Arc<Monitor>,
    /// A command has failed for the program's end, so a relaunch need not.
    has_told_of_crash: bool,
}

impl<'a> Worker<'a> {
    pub fn new(term: &'a mut Terminal, app: Option<Held>, owner: Owner) -> Result<Self> {
        let monitor = Monitor::new(&term.executor())?;
        (term.executor().driver.program).set_observer(Some(Box::new(monitor.clone())))?;
        Ok(Self {
            term,
            scripted_mode: app.as_ref().map(|app| app.name.clone()).unwrap_or_default(),
            app,
            owner,
            helpers: Helpers::find_all(),
            monitor,
            has_told_of_crash: false,
        })
    }

    /// Boots the profile, if there is one, on a program that has just started.
    pub fn boot(&mut self) -> Answer<()> {
        if let Owner::Shell(Some(boot)) = self.owner {
            let twin = self.term.twin()?;
            let app = attempt(|| boot(twin)).map_err(Refusal::failed)?;
            if self.scripted_mode.is_empty() {
                self.scripted_mode.clone_from(&app.name);
            }
            (self.app, self.helpers) = (Some(app), Helpers::find_all());
        }
        self.catch_up();
        Ok(())
    }

    pub fn monitor(&self) -> Arc<Monitor> {
        Arc::clone(&self.monitor)
    }

    pub fn sandbox(&self) -> Sandbox {
        self.term.sandbox().clone()
    }

    fn is_typed(&self) -> bool {
        matches!(self.owner, Owner::Shell(Some(_)) | Owner::Scenario(Some(_)))
    }

    /// Lets the program take the last step in. A failure stays, for the next step to report.
    pub fn catch_up(&mut self) {
        self.monitor.state().mode = self.app.as_ref().map(|app| app.name.clone());
        let _ = self.term.executor().await_idle();
    }

    /// The screen once the program has finished, or else as it is.
    pub fn look(&mut self) -> Screen {
        let mut executor = self.term.executor();
        executor
            .look()
            .unwrap_or_else(|_| executor.screen().clone())
    }

    /// Lets a virtual clock run from `since`, if someone is attached. A failure stays, as above.
    pub fn keep_pace(&mut self, since: &mut Instant) {
        let mut state = self.monitor.state();
        if state.typists == 0 {
            *since = Instant::now();
            return;
        }
        state.has_unsaved_time = true;
        drop(state);
        let _ = self.term.executor().keep_pace(since);
    }

    /// What a scenario that ended here would fail for, though none of its steps had.
    pub fn doubt(&mut self) -> Option<String> {
        let usual = self.term.set_timeout(FOR_LAST_INPUT);
        let ended = self.term.executor().end();
        self.term.set_timeout(usual);
        let error = ended
            .err()
            .filter(|it| ErrorKind::of(it) != ErrorKind::Timeout)?;
        let message = self.hidden(&error.to_string());
        Some(format!(
            "the saved test may fail: {}",
            message.lines().next()?
        ))
    }

    fn hidden(&self, text: &str) -> String {
        self.term.executor().trace().secrets().text(text)
    }

    pub fn serve(&mut self, request: Request) -> Answer<Value> {
        if let Some(ending) = self.monitor.state().ending {
            return Err(Refusal::failed(ending.describe()));
        }
        match request {
            Request::Steps { steps, timeout_ms } => {
                wire::any(self.obey_all(steps, timeout_ms.map(Duration::from_millis))?)
            }
            Request::Resume => wire::any(self.resume()?),
            _ => {
                let (id, mode) = self.mode()?;
                wire::any(HelperList {
                    mode,
                    helpers: self.helpers.usages(id),
                })
            }
        }
    }

    /// Gives what to print.
    fn obey_all(&mut self, orders: Vec<Order>, timeout: Option<Duration>) -> Answer<Vec<String>> {
        self.validate(&orders)?;
        let has_check =
            (orders.iter()).any(|it| matches!(it, Order::Play(step) if step.is_check()));
        let logged = self.monitor.state().script.len();
        let usual = timeout.map(|timeout| self.term.set_timeout(timeout));
        self.monitor.state().timeout = timeout;
        let each = orders.into_iter().map(|order| match order {
            Order::Play(Step::Relaunch) => self.relaunch().map(|()| None),
            Order::Play(step) => self.play_and_log(step).map(|()| None),
            Order::Secret { env, text } => self.type_secret(env, text).map(|()| None),
            Order::Seeks { .. } => Ok(None),
            Order::Call(name, words) => self.call(&name, &words),
        });
        let mut printed: Answer<Vec<_>> = each.filter_map(Answer::transpose).collect();
        self.catch_up();
        // What `never` forbids is the failure of the input that brought it up.
        let allowed = self.term.executor().driver.program.check();
        printed = printed.and_then(|it| self.tell(allowed).map(|()| it));
        // A command has no later end at which a crash, or a misspelt region, could be found.
        if has_check && printed.is_ok() {
            let mut executor = self.term.executor();
            let alive = executor
                .driver
                .program
                .refuse_crash()
                .and(executor.refuse_waits_in_unknown_regions());
            drop(executor);
            if alive.is_err() {
                // Its checks have not passed, and so are not to be saved.
                let is_check =
                    |it: &mut Played| matches!(it, Played::Step(step) if step.is_check());
                let mut state = self.monitor.state();
                while state.script.len() > logged && state.script.pop_if(is_check).is_some() {}
            }
            printed = self.tell(alive).and(printed);
        }
        self.monitor.state().timeout = None;
        usual.map(|usual| self.term.set_timeout(usual));
        let printed = printed.map_err(|refusal| self.with_screen(refusal))?;
        let secrets = &self.monitor.state().variables.secrets;
        Ok(printed.iter().map(|it| secrets.text(it)).collect())
    }

    /// Refuses orders that are wrong, before any is played. Their secrets are hidden from here on.
    fn validate(&self, orders: &[Order]) -> Answer<()> {
        for order in orders {
            if let Order::Secret { env, text } | Order::Seeks { env, text } = order {
                self.term.executor().trace().add_secret(text);
                self.monitor.state().variables.add(env, text);
            }
        }
        let state = self.monitor.state();
        if matches!(orders, [Order::Play(Step::Until(_)), ..]) && !state.ends_in_input() {
            return Err(Refusal::usage(
                "`until` waits for the effect of an input, and follows none: use `wait`",
            ));
        }
        orders.iter().try_for_each(|order| match order {
            Order::Play(step) => {
                state.variables.refuse_in(step, "this step")?;
                step.validate().map_err(Refusal::usage)
            }
            Order::Call(_, words) => state.variables.refuse_in(words, "this call"),
            // A condition reads this process's variables, and could pass for seeking the wrong text.
            Order::Seeks { env, text } if secret_from(env).ok().as_ref() != Some(text) => {
                Err(Refusal::usage(format!(
                    "the drive did not start with this value of {env}: set it before `drive start`"
                )))
            }
            Order::Seeks { .. } | Order::Secret { .. } => Ok(()),
        })
    }

    pub fn with_screen(&self, refusal: Refusal) -> Refusal {
        let message = self.hidden(&refusal.message);
        let mut lines: Vec<String> = message.lines().map(|it| printable(it).into()).collect();
        lines.extend((!refusal.is_usage).then(|| self.term.executor().framed()));
        let message = lines.join("\n");
        Refusal { message, ..refusal }
    }

    fn tell<T>(&mut self, result: Result<T>) -> Answer<T> {
        self.has_told_of_crash |= result
            .as_ref()
            .is_err_and(|it| ErrorKind::of(it) == ErrorKind::Crashed);
        Ok(result?)
    }

    fn play(&mut self, step: &Step) -> Answer<()> {
        let played = self.term.executor().run(step, None);
        let may_have_sent = match (step, played.as_ref().map_err(ErrorKind::of)) {
            (_, Ok(_)) | (Step::Click(_) | Step::MouseOn { .. }, _) => false,
            (Step::Select(_), _) => true,
            (_, Err(kind)) => {
                step.is_input() && matches!(kind, ErrorKind::Timeout | ErrorKind::Forbidden)
            }
        };
        self.monitor.state().has_unsaved_input |= may_have_sent;
        self.tell(played).map(drop)
    }

    fn type_secret(&mut self, env: String, text: String) -> Answer<()> {
        self.play(&Step::Secret(text))?;
        self.monitor.state().log(Step::SecretFrom { env }, false);
        Ok(())
    }

    fn play_and_log(&mut self, step: Step) -> Answer<()> {
        let is_asked = self.monitor.is_at_password_prompt();
        let before = self.monitor.state().screen.clone();
        match is_asked {
            // A paused scenario may be keeping a trace.
            true => (secret::conceal(step.clone()).iter()).try_for_each(|it| self.play(it))?,
            false => self.play(&step)?,
        }
        let (typed, mut executor) = (secret::leading_text(&step), self.term.executor());
        let has_drawn = !typed.is_empty() && executor.await_idle().is_ok();
        let was_masked = has_drawn && secret::was_masked(&typed, &before, executor.screen());
        // A form may be idle before a timer has drawn the text.
        let is_other_field = is_asked
            && has_drawn
            && !before.cursor_visible()
            && (executor.look())
                .is_ok_and(|after| secret::went_above_prompt(&step, &before, &after));
        drop(executor);
        let mut state = self.monitor.state();
        if was_masked && typed.chars().count() == 1 {
            state.conceal_first_letter();
        }
        state.log(step, (is_asked && !is_other_field) || was_masked);
        Ok(())
    }

    fn relaunch(&mut self) -> Answer<()> {
        if matches!(self.owner, Owner::Scenario(Some(_))) {
            return Err(Refusal::usage(
                "a restart would leave the scenario's app in the wrong mode: call a helper that relaunches it",
            ));
        }
        if std::mem::take(&mut self.has_told_of_crash) {
            let mut executor = self.term.executor();
            executor.driver.program.observers.crashes.forgive();
            let exit = executor.exit().map(|status| Step::Exit(status.code()));
            exit.into_iter()
                .for_each(|step| self.monitor.state().log(step, false));
        }
        self.app = None;
        self.play(&Step::Relaunch)?;
        self.boot()?;
        let mut state = self.monitor.state();
        if let Some(app) = self
            .app
            .as_ref()
            .filter(|app| app.name != self.scripted_mode)
        {
            let why = format!(
                "left out the relaunch in {} and all after it: a scenario can relaunch only in {}",
                self.scripted_mode, app.name
            );
            let length = state.script.len();
            state.cut.get_or_insert((length, why));
        }
        state.log(Step::Relaunch, false);
        Ok(())
    }

    fn mode(&self) -> Answer<(TypeId, String)> {
        match &self.app {
            Some(app) => Ok((app.id(), app.name.clone())),
            None if self.is_typed() => Err(Refusal::failed(format!(
                "a helper failed while it was changing the mode, so the mode is unknown\nkeys and waits still work{}",
                if matches!(self.owner, Owner::Shell(_)) {
                    ", and `relaunch` starts over"
                } else {
                    ""
                }
            ))),
            None => Ok((TypeId::of::<Terminal>(), "Terminal".into())),
        }
    }

    fn call(&mut self, name: &str, words: &[String]) -> Answer<Option<String>> {
        let (mode, mode_name) = self.mode()?;
        let ready = self.helpers.prepare((mode, &mode_name), name, words);
        let Ready {
            call,
            mut words,
            source,
        } = ready.map_err(Refusal::usage)?;
        let outcome = match (call, &mut self.app) {
            (Call::Borrowing(call), app) => {
                let subject: &mut dyn Any =
                    app.as_mut().map_or(&mut *self.term, |app| &mut *app.value);
                attempt(|| call(subject, &mut words))
            }
            (Call::Consuming(call), app) => match app.take() {
                Some(app) => attempt(|| call(app.value, &mut words)),
                None => {
                    return Err(Refusal::usage(format!(
                        "`{name}` would consume the terminal"
                    )));
                }
            },
        };
        let returned = outcome
            .and_then(|it| it)
            .map_err(|cause| Refusal::failed(format!("{name}: {cause}")))?;
        let called = Played::Helper {
            source: source + returned.suffix,
            rebinds: returned.next.is_some(),
            is_action: returned.is_action,
        };
        self.monitor.state().push(called);
        let Some(next) = returned.next else {
            return Ok(returned.shown);
        };
        let is_mode = !self.helpers.usages(next.id()).is_empty();
        let printed = returned
            .shown
            .filter(|_| !is_mode)
            .unwrap_or_else(|| format!("now in {}", next.name));
        self.scripted_mode.clone_from(&next.name);
        self.app = Some(next);
        Ok(Some(printed))
    }

    fn resume(&mut self) -> Answer<()> {
        match &self.owner {
            Owner::Shell(_) => {
                return Err(Refusal::usage(
                    "this drive is not a paused scenario: use `stop`",
                ));
            }
            Owner::Scenario(Some((wanted, wanted_name))) => {
                let (mode, name) = self.mode()?;
                if mode != *wanted {
                    return Err(Refusal::usage(format!(
                        "cannot resume in {name}: the scenario paused in {wanted_name}\nin {name} you can call: {}",
                        self.helpers.usages(mode).join(", ")
                    )));
                }
            }
            Owner::Scenario(None) => {}
        }
        self.monitor.end(Ending::Resumed);
        Ok(())
    }
}

impl Drop for Worker<'_> {
    fn drop(&mut self) {
        let _ = self.term.executor().driver.program.set_observer(None);
    }
}
