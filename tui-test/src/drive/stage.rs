//! The thread that owns the terminal and the typed app, and makes each step on them.

use std::any::{Any, TypeId};
use std::sync::Arc;
use std::time::Duration;

use serde_json::{Value, json};

use super::helpers::{Call, Held, Helpers, Ready};
use super::script::{Check, Step};
use super::window::{Ending, Window};
use super::wire::{Answer, Refusal};
use super::{attempt, secret};
use crate::error::Result;
use crate::sandbox::Sandbox;
use crate::screen::printable;
use crate::terminal::{Terminal, View};

/// How long `assert` lets a screen that keeps changing go on before it judges.
const MAX_SETTLING: Duration = Duration::from_secs(2);

/// Whose drive it is.
pub(super) enum Owner {
    /// The command line's. The function boots the built-in profile, if that is what runs.
    #[cfg_attr(not(feature = "__cli"), allow(dead_code))]
    Shell(Option<fn(Terminal) -> Held>),
    /// A scenario's, which goes on when it gets back the type of app that it gave, if any.
    Scenario(Option<(TypeId, String)>),
}

pub(super) struct Stage<'a> {
    term: &'a mut Terminal,
    /// `None` also after a helper that consumed it has failed.
    pub app: Option<Held>,
    /// The mode that the script has left the app in, which a failed helper does not change.
    scripted_mode: String,
    owner: Owner,
    helpers: Helpers,
    window: Arc<Window>,
}

impl<'a> Stage<'a> {
    pub fn new(term: &'a mut Terminal, app: Option<Held>, owner: Owner) -> Result<Self> {
        let window = Window::new(&term.driver())?;
        let mut stage = Self {
            term,
            scripted_mode: app.as_ref().map(|app| app.name.clone()).unwrap_or_default(),
            app,
            owner,
            helpers: Helpers::find_all(),
            window,
        };
        stage.catch_up()?;
        Ok(stage)
    }

    pub fn window(&self) -> Arc<Window> {
        Arc::clone(&self.window)
    }

    pub fn sandbox(&self) -> Sandbox {
        self.term.sandbox().clone()
    }

    fn is_typed(&self) -> bool {
        matches!(self.owner, Owner::Shell(Some(_)) | Owner::Scenario(Some(_)))
    }

    /// Lets the program finish with the last step, so that the next `screen` shows all of it.
    fn catch_up(&mut self) -> Result<()> {
        // A helper may have started the program again.
        if self.is_typed() && self.term.driver().exit_status().is_some() {
            let active = self.term.run().state().active.upgrade();
            if let Some(active) = active {
                *self.term = Terminal::onto(self.term.run(), active)?;
            }
        }
        self.window.state().mode = self.app.as_ref().map(|app| app.name.clone());
        let mut driver = self.term.driver();
        self.window.look_at(&mut driver)?;
        // A failure stays with the driver, for the next step to report.
        let _ = driver.rest();
        Ok(())
    }

    pub fn serve(&mut self, request: &Value) -> Answer {
        if let Some(ending) = self.window.state().ending {
            return Err(Refusal::failed(ending.describe()));
        }
        match request["do"].as_str() {
            Some("steps") => self.make_all(request),
            Some("resume") => self.resume(),
            Some("helpers") => {
                let (mode, name) = self.mode()?;
                Ok(json!({ "mode": name, "helpers": self.helpers.usages(mode) }))
            }
            _ => Err(Refusal::usage("this drive does not know that command")),
        }
    }

    fn make_all(&mut self, request: &Value) -> Answer {
        let steps = request["steps"].as_array().into_iter().flatten();
        let steps: Option<Vec<Step>> = steps.map(Step::from_json).collect();
        let steps = steps.ok_or_else(|| Refusal::usage("this drive does not know that step"))?;
        for check in steps.iter().filter_map(Step::check) {
            check.condition().validate().map_err(Refusal::usage)?;
        }
        let timeout = request["timeout_ms"].as_u64().map(Duration::from_millis);
        let usual = timeout.map(|timeout| self.term.set_timeout(timeout));
        let mut printed = Vec::new();
        let made = steps.into_iter().try_for_each(|step| {
            printed.extend(self.make(step)?);
            Ok(())
        });
        let caught_up = self.catch_up();
        if let Some(usual) = usual {
            self.term.set_timeout(usual);
        }
        match made {
            Ok(()) => Ok(caught_up.map(|()| printed.into())?),
            Err(Refusal { message, is_usage }) => {
                let mut lines: Vec<String> =
                    message.lines().map(|it| printable(it).into()).collect();
                lines.extend((!is_usage).then(|| View::of(&self.term.driver()).framed()));
                let message = lines.join("\n");
                Err(Refusal { message, is_usage })
            }
        }
    }

    /// Makes and logs a step, and gives what to print.
    fn make(&mut self, step: Step) -> Answer<Option<String>> {
        let (is_asked, before) = (
            self.window.is_at_password_prompt(),
            self.window.state().screen.clone(),
        );
        match &step {
            Step::Call(name, words) => return self.call(name, words),
            Step::Relaunch if self.is_typed() => self.relaunch_app()?,
            Step::Assert(check) => self.assert(check)?,
            // A paused scenario may be keeping a trace.
            _ if is_asked => {
                let steps = secret::conceal(step.clone());
                attempt(|| steps.iter().for_each(|step| step.play(self.term)))
                    .map_err(Refusal::failed)?;
            }
            _ => attempt(|| step.play(self.term)).map_err(Refusal::failed)?,
        }
        let typed = secret::leading_text(&step);
        let mut driver = self.term.driver();
        let was_masked = !typed.is_empty()
            && driver.rest().is_ok()
            && secret::was_masked(&typed, &before, driver.screen());
        drop(driver);
        if was_masked && typed.chars().count() == 1 {
            self.window.state().conceal_first_letter();
        }
        self.window.log(step, is_asked || was_masked);
        Ok(None)
    }

    fn assert(&mut self, check: &Check) -> Answer<()> {
        let (mut driver, condition) = (self.term.driver(), check.condition());
        let usual = std::mem::replace(&mut driver.launch.timeout, MAX_SETTLING);
        let has_settled = driver.settle().is_ok();
        driver.launch.timeout = Duration::ZERO;
        let verdict = driver.wait_for(&condition);
        driver.launch.timeout = usual;
        // Saved without it, the check would pass before the text has had time to come.
        if check.gone && has_settled && verdict.is_ok() {
            self.window.log(Step::Settle, false);
        }
        verdict.map_err(|error| {
            Refusal::failed(error.to_string().replacen("waited 0ms for", "expected", 1))
        })
    }

    fn relaunch_app(&mut self) -> Answer<()> {
        let Owner::Shell(Some(boot)) = self.owner else {
            return Err(Refusal::usage(
                "a restart would leave the scenario's app in the wrong mode: call a helper that relaunches it",
            ));
        };
        self.app = None;
        attempt(|| self.term.relaunch()).map_err(Refusal::failed)?;
        self.window.look_at(&mut self.term.driver())?;
        let twin = self.term.twin()?;
        let app = attempt(|| boot(twin)).map_err(Refusal::failed)?;
        if self.scripted_mode != app.name {
            let why = format!(
                "left out the relaunch in {} and all after it: a scenario can relaunch only in {}",
                self.scripted_mode, app.name
            );
            let mut state = self.window.state();
            let length = state.script.len();
            state.cut.get_or_insert((length, why));
        }
        self.app = Some(app);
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
        let called = Step::Called {
            source: source + returned.suffix,
            rebinds: returned.next.is_some(),
            is_action: returned.is_action,
        };
        self.window.log(called, false);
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

    fn resume(&mut self) -> Answer {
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
        self.window.end(Ending::Resumed);
        Ok(Value::Null)
    }
}

impl Drop for Stage<'_> {
    fn drop(&mut self) {
        self.term.driver().set_spectator(None);
    }
}
