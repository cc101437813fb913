//! The terminal that a test drives: the engine, behind calls that panic.

mod actions;
mod catch;
mod failure;
mod launch;
mod notes;
mod run;
mod session;
mod sharing;
mod time;
mod waits;

use std::io::{self, Write};
use std::panic::Location;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, MutexGuard};
use std::time::Duration;
use std::{fmt, thread};

pub use actions::Action;
pub(crate) use catch::{Panic, catch, note_booted};
pub(crate) use failure::Failure;
pub(crate) use run::{Run, RunState, SnapshotSite};

use crate::condition::{Condition, Mask};
use crate::driver::{Executor, View};
use crate::error::{Error, Result};
use crate::sandbox::Sandbox;
use crate::screen::{Region, Screen};
use crate::step::{Outcome, Step};
use session::Session;

/// A real program, running on a terminal of its own in a [`Sandbox`].
///
/// A [scenario](crate::tui_scenario) receives one, and [`Fixture::launch`](crate::Fixture::launch)
/// returns one. Send input, then wait for its effect:
///
/// ```
/// # let mut term = tui_test::Fixture::new().command(["sh"]).launch().unwrap();
/// term.submit_line("echo $((6 * 7))").until("42");
/// ```
///
/// # Panics
///
/// A method that fails panics at the caller's line, with a report that shows the screen. Any wait
/// fails at its timeout, or at once if the program has died or a [`never`](Self::never) text appears.
pub struct Terminal {
    session: Session,
    sandbox: Sandbox,
    run: Arc<Run>,
    /// A report has already shown this terminal's screen.
    failed: AtomicBool,
}

impl Terminal {
    /// The screen, once the program has finished with the input so far and has no timer about to
    /// fire. Right after a wait it is the screen that met that, so that a toast can be read.
    ///
    /// A program that paints when a server answers needs a wait first.
    #[track_caller]
    pub fn screen(&self) -> Screen {
        self.engine(Executor::look)
    }

    /// The last 2,000 rows that have scrolled off the top of the main screen, oldest first.
    #[track_caller]
    pub fn scrollback(&self) -> Vec<String> {
        self.engine(|it| it.look().map(|_| it.driver.program.scrollback()))
    }

    /// Whether the terminal is in raw mode, in which the program gets each key and not whole lines.
    ///
    /// ```
    /// # use {std::time::Duration, tui_test::*};
    /// # let mut term = Fixture::new().command(["sh", "-c", r#"stty raw -echo; echo ready; head -c1"#]).launch().unwrap();
    /// term.wait_for("ready");
    /// assert!(term.is_raw() && !term.echoes());
    /// ```
    #[track_caller]
    pub fn is_raw(&self) -> bool {
        !self.engine(Executor::mode).is_cooked()
    }

    /// Whether the terminal itself shows what is typed.
    #[track_caller]
    pub fn echoes(&self) -> bool {
        self.engine(Executor::mode).echoes()
    }

    /// What the program has written to its standard output so far, under
    /// [`Fixture::capture_stdout`](crate::Fixture::capture_stdout). A byte that is not UTF-8 reads as `�`.
    #[track_caller]
    pub fn stdout(&self) -> String {
        self.engine(Executor::stdout)
    }

    /// The files, processes and tmux server around the program.
    pub fn sandbox(&self) -> &Sandbox {
        &self.sandbox
    }

    /// Sets how long each later wait may take, and returns the timeout until now.
    pub fn set_timeout(&mut self, timeout: Duration) -> Duration {
        std::mem::replace(&mut self.session.shared.lock().launch.timeout, timeout)
    }

    /// Fails the test if `condition` holds now or at any later time.
    ///
    /// Text is caught even if it is erased at once. To cover the program's start too, use
    /// [`Fixture::never`](crate::Fixture::never).
    ///
    /// ```
    /// # use {std::time::Duration, tui_test::*};
    /// # let mut term = Fixture::new().command(["sh", "-c", r#"read x"#]).launch().unwrap();
    /// term.never(regex("(?i)error|panic"));
    /// ```
    #[track_caller]
    pub fn never(&mut self, condition: impl Into<Condition>) {
        self.engine(|it| it.add_never(condition.into()));
    }

    /// Hides text or a [`regex`](crate::regex) from snapshots and from [`settle`](Self::settle).
    ///
    /// Each match, and the blanks on either side, become `▒`. No column moves, and a value that
    /// varies in width gives the same result. Waits still see the text.
    ///
    /// ```
    /// # use {std::time::Duration, tui_test::*};
    /// # let mut term = Fixture::new().command(["sh", "-c", r#"read x"#]).launch().unwrap();
    /// term.mask(regex(r"\d+ min ago"));
    /// ```
    #[track_caller]
    pub fn mask(&mut self, pattern: impl Into<Condition>) {
        self.engine(|it| it.add_mask(Mask::Matches(pattern.into())));
    }

    /// Hides every cell of a region, as [`mask`](Self::mask) hides text.
    ///
    /// ```
    /// # use {std::time::Duration, tui_test::*};
    /// # let mut term = Fixture::new().command(["sh", "-c", r#"read x"#]).launch().unwrap();
    /// term.mask_region(Region::right_of("Uptime:"));
    /// ```
    #[track_caller]
    pub fn mask_region(&mut self, region: Region) {
        self.engine(|it| it.add_mask(Mask::Region(region)));
    }

    pub(crate) fn run(&self) -> &Arc<Run> {
        &self.run
    }

    pub(crate) fn executor(&self) -> MutexGuard<'_, Executor> {
        self.become_active();
        self.session.shared.lock()
    }

    /// Runs `work` on the engine, and fails the test if it fails.
    #[track_caller]
    pub(crate) fn engine<T>(&self, work: impl FnOnce(&mut Executor) -> Result<T>) -> T {
        let result = work(&mut self.executor());
        match result {
            Ok(value) => value,
            Err(error) => self.fail(&error),
        }
    }

    /// Plays a step, and fails the test if it fails.
    #[track_caller]
    pub(crate) fn step(&self, step: &Step) -> Outcome {
        let result = self.executor().run(step, None);
        match result {
            Ok(outcome) => outcome,
            Err(error) => self.fail(&error),
        }
    }

    #[track_caller]
    pub(crate) fn fail(&self, error: &Error) -> ! {
        self.failed.store(true, Ordering::Relaxed);
        let view = View::of(&self.session.shared.lock());
        // Also from another thread, whose panic the scenario then reports.
        self.run.state().view = Some(view.clone());
        if self.run.is_current() {
            panic!("{error}");
        }
        let state = self.run.state();
        let location = state.blamed.unwrap_or(Location::caller());
        let report = Failure::of(error, location, view, &state.trace).report(&state.trace);
        drop(state);
        panic!("{}", report.trim_end());
    }

    /// Leaves the last screen where a report will find it.
    fn hand_over_screen(&self, executor: &Executor) {
        let failed = self.failed.load(Ordering::Relaxed);
        if self.run.site.is_some() {
            let mut state = self.run.state();
            let is_active = state.active.as_ptr() == Arc::as_ptr(&self.session.shared);
            if is_active && !(failed && thread::panicking()) {
                state.view = Some(View::of(executor));
            }
            // The logs to save are those behind the screen that the report shows.
            if is_active && thread::panicking() {
                state.sandbox = Some(self.sandbox.clone());
            }
        } else if thread::panicking() {
            if !failed {
                let steps = self.run.state().trace.summary(&[]);
                eprintln!("{}\nsteps: {steps}", View::of(executor).framed());
            }
            if let Some(root) = self.sandbox.mark_failed() {
                eprintln!("sandbox kept: {}", root.display());
            }
        }
    }
}

/// Not by `eprintln!`, which the stock harness hides for a test that passes.
pub(crate) fn warn(text: &str) {
    let _ = io::stderr().write_all(format!("warning: {text}\n").as_bytes());
}

impl Drop for Terminal {
    fn drop(&mut self) {
        self.keep_for_pause();
        let mut executor = self.session.shared.lock();
        // The last key's effect is still to come, and a crash or a forbidden text may be part of it.
        let is_passing = !thread::panicking() && !self.failed.load(Ordering::Relaxed);
        let mut verdict = if is_passing { executor.end() } else { Ok(()) };
        self.hand_over_screen(&executor);
        // A failure's report, and a pause, want the program as the test has left it.
        if is_passing && verdict.is_ok() && self.run.state().mismatches.is_empty() {
            verdict = executor
                .quit()
                .map(|warning| warning.iter().for_each(|it| warn(it)));
        }
        drop(executor);
        if let Err(error) = verdict {
            let mut state = self.run.state();
            state.blamed = state.trace.last_location();
            drop(state);
            self.fail(&error);
        }
        self.fail_for_checks();
    }
}

impl fmt::Debug for Terminal {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Terminal")
            .field("sandbox", &self.sandbox)
            .finish_non_exhaustive()
    }
}
