//! The program under one check.

use std::sync::MutexGuard;
use std::time::Duration;

use crate::condition::predicate;
use crate::driver::{Executor, View};
use crate::error::{ErrorKind, Result};
use crate::sandbox::Fixture;
use crate::screen::Screen;
use crate::step::Step;
use crate::terminal::Terminal;

/// How long a program that has started gets for each thing, unless the fixture sets a timeout.
const PATIENCE: Duration = Duration::from_secs(5);

pub(super) struct Subject<'a> {
    /// A check may change it before a launch.
    pub fixture: Fixture,
    quit: &'a str,
    term: Option<Terminal>,
    /// A failure from here on is the program's, and not that of the way in which it was started.
    pub has_started: bool,
    pub has_stayed: bool,
}

impl<'a> Subject<'a> {
    pub fn new(fixture: &Fixture, quit: &'a str) -> Self {
        Self {
            fixture: fixture.clone(),
            quit,
            term: None,
            has_started: false,
            has_stayed: false,
        }
    }

    pub fn executor(&self) -> MutexGuard<'_, Executor> {
        let term = self.term.as_ref();
        term.expect("each check launches first").executor()
    }

    pub fn view(&self) -> Option<View> {
        self.term.as_ref().map(|it| View::of(&it.executor()))
    }

    pub fn patience(&self) -> Duration {
        match self.fixture.launch.timeout {
            usual if usual == Fixture::new().launch.timeout => PATIENCE,
            chosen => chosen,
        }
    }

    /// Launches the program in a fresh sandbox, and lets it finish. It may draw nothing, or exit.
    pub fn launch(&mut self) -> Result<Screen> {
        self.term = None;
        self.term = Some(self.fixture.launch()?.without_verdict());
        self.has_started = true;
        self.look()
    }

    /// The same, and gives a program that starts slowly the time to meet its size, at which it may show nothing.
    pub fn launch_slowly(&mut self) -> Result<()> {
        let is_drawn = |screen: &Screen| !screen.text().is_empty();
        let is_up = |screen: &Screen| is_drawn(screen) || screen.modes().alternate_screen();
        if !is_up(&self.launch()?) && self.is_running() && self.executor().mode()?.is_cooked() {
            self.executor().watch(self.fixture.launch.timeout, is_up)?;
        }
        if !is_drawn(&self.look()?) && !self.executor().becomes_idle()? {
            self.executor().watch(self.patience(), is_drawn)?;
        }
        self.look().map(drop)
    }

    /// As [`launch`](Self::launch), and waits for its first screen, with `timeout` or else the fixture's.
    pub fn start_within(&mut self, timeout: Option<Duration>) -> Result<Screen> {
        let mut screen = self.launch()?;
        if screen.text().is_empty() && self.is_running() {
            let drawn = predicate("its first screen", |it| !it.text().is_empty());
            self.executor().run(&Step::Wait(drawn), timeout)?;
            screen = self.look()?;
        }
        self.refuse_exit(" as it started").map(|()| screen)
    }

    /// For a launch as the fixture has it, where no screen means that it is set up wrongly.
    pub fn start(&mut self) -> Result<Screen> {
        let started = self.start_within(None);
        if started.is_err() && self.term.is_some() {
            let has_crashed = self.executor().driver.program.crash().is_some();
            self.has_started = has_crashed;
        }
        started
    }

    /// The finished screen of a program that has not crashed.
    pub fn look(&self) -> Result<Screen> {
        let mut executor = self.executor();
        let screen = executor.look()?;
        executor.driver.program.refuse_crash().map(|()| screen)
    }

    pub fn play(&self, step: Step) -> Result<()> {
        self.executor().run(&step, Some(self.patience())).map(drop)
    }

    pub fn is_running(&self) -> bool {
        self.executor().exit().is_none()
    }

    pub fn refuse_exit(&self, when: &str) -> Result<()> {
        if self.is_running() {
            return Ok(());
        }
        Err(ErrorKind::Crashed.error(self.executor().driver.program.state() + when))
    }

    /// Waits for an exit that is no crash.
    pub fn await_exit(&self) -> Result<()> {
        let mut executor = self.executor();
        executor.await_exit(self.patience())?;
        executor.driver.program.refuse_crash()
    }

    /// Sends the keys that end the program, and waits until they have.
    pub fn quit(&mut self) -> Result<()> {
        let sent = self.play(Step::Keys(self.quit.into()));
        // It may well quit before the last of the keys.
        let ended = match sent {
            Err(error) if self.is_running() => Err(error),
            _ => self.await_exit(),
        };
        let is_crash = |error| ErrorKind::of(error) == ErrorKind::Crashed;
        self.has_stayed = ended.as_ref().is_err_and(|it| !is_crash(it));
        ended
    }
}
