//! A workflow with a `screen`: keystrokes on a terminal.

use std::panic::Location;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::Instant;

use super::Job;
use super::verdict::Ending;
use crate::error::Result;
use crate::input::Key;
use crate::sandbox::{Launch, Sandbox};
use crate::screen::render::{framed, snapshot_text};
use crate::terminal::driver::{Driver, Habits};
use crate::terminal::{View, quoted};
use crate::workflow::judge::Judge;
use crate::workflow::{Event, Outcome, Verdict};

/// These reach a program that is not reading, which is what they are for.
const SIGNALLING: [Key; 2] = [Key::char('c').ctrl(), Key::char('z').ctrl()];

struct Player<'a> {
    job: &'a Job<'a>,
    driver: Driver,
    judge: Arc<Mutex<Judge>>,
    habits: Habits,
    /// How many entries of `input` have been sent.
    sent: usize,
}

fn lock(judge: &Mutex<Judge>) -> MutexGuard<'_, Judge> {
    judge.lock().unwrap_or_else(PoisonError::into_inner)
}

/// An error means that the program did not start.
pub(super) fn run(job: &Job<'_>, sandbox: &Sandbox, launch: Launch) -> Result<Outcome> {
    let started = Instant::now();
    job.run.state().size.get_or_insert(launch.size);
    let judge = Arc::new(Mutex::new(Judge::new(job.workflow, job.options)));
    let mut driver = Driver::start(sandbox.clone(), launch)?;
    driver.set_onlooker(Some(judge.clone()));
    let mut player = Player {
        job,
        driver,
        judge,
        habits: Habits::default(),
        sent: 0,
    };
    let played = player.send_input().and_then(|()| player.watch());
    let watched = started.elapsed();

    let Player {
        mut driver,
        judge,
        sent,
        ..
    } = player;
    let (mut undrawn, mut error) = (None, played.err());
    let mut unsent = Some(sent).filter(|sent| *sent < job.workflow.input.len());
    let ran_out = job.is_over_budget();
    job.clock.set_deadline(None);
    if error.is_none() && unsent.is_none() && ran_out && driver.exit().is_none() {
        unsent = sent.checked_sub(1).filter(|_| driver.is_input_unread());
        match driver.undrawn() {
            Ok(found) => undrawn = found,
            Err(cause) => error = Some(cause),
        }
    }
    let ending = Ending {
        exit: driver.exit(),
        unsent,
        undrawn,
        watched,
        error,
    };
    driver.set_onlooker(None);

    let mut judge = lock(&judge);
    let mut outcome = job.conclude(&judge, ending, || Ok(snapshot_text(&driver.masked())));
    let mut view = View::of(&driver);
    // A full-screen program leaves a blank screen when it exits.
    outcome.last_view = Some(
        match judge.last_shown().filter(|_| view.screen.text().is_empty()) {
            Some(screen) => {
                view.screen = screen.clone();
                let heading = format!("the last screen shown; {}", driver.program_state());
                framed(screen, &heading)
            }
            None => view.framed(),
        },
    );
    if outcome.verdict != Verdict::Passed {
        job.run.state().view = Some(view);
    }
    outcome.screens = std::mem::take(&mut judge.screens).into();
    // Whatever outlasts a hangup ends with the sandbox.
    let _ = driver.stop();
    Ok(outcome)
}

impl Player<'_> {
    /// Stops early, with no error, if the program exits or the budget ends.
    fn send_input(&mut self) -> Result<()> {
        let (job, driver) = (self.job, &mut self.driver);
        let mut before = driver.mark();
        // A step lasts from its keys to the end of their redraw.
        driver
            .trace
            .begin_step("start".into(), Location::caller(), true);
        for entry in &job.workflow.input {
            let keys = entry.keys();
            driver.await_redraw(&before, &mut self.habits)?;
            if !keys.first().is_some_and(|key| SIGNALLING.contains(key)) {
                driver.await_listener(&mut self.habits)?;
            }
            driver.trace.end_step();
            if job.is_over_budget() || driver.exit().is_some() {
                return Ok(());
            }

            job.options.tell(Event::Input(entry.as_str()));
            let label = quoted(entry.as_str());
            driver
                .trace
                .begin_step(format!("keys {label}"), Location::caller(), false);
            before = driver.mark();
            if let Err(error) = driver.send_keys(&keys, format!("sending {label}")) {
                driver.check()?;
                // `q<enter>` is one act, and may be more than a program needs in order to quit.
                let may_quit_midway = self.sent + 1 == job.workflow.input.len() && keys.len() > 1;
                match driver.exit() {
                    Some(status) if status.success() && may_quit_midway => {}
                    None if !job.is_over_budget() => return Err(error),
                    _ => return Ok(()),
                }
            }

            self.sent += 1;
        }
        // With no input, the expectations say when the program has drawn.
        if self.sent > 0 || job.workflow.snapshot {
            driver.await_redraw(&before, &mut self.habits)?;
        }
        driver.trace.end_step();
        Ok(())
    }

    fn watch(&mut self) -> Result<()> {
        let (job, driver) = (self.job, &mut self.driver);
        if self.sent < job.workflow.input.len() {
            return Ok(());
        }
        driver
            .trace
            .begin_step("watch".into(), Location::caller(), true);
        driver.watch_until(|| !job.watches_to_the_end() && lock(&self.judge).all_met())?;
        while driver.exit().is_none()
            && !job.is_over_budget()
            && !driver.settle_or_animate(&self.habits)?
        {}
        driver.trace.end_step();
        Ok(())
    }
}
