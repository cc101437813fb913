//! Plays a scenario's steps, as [`Terminal`] would for a Rust one.

use std::path::Path;
use std::sync::Arc;

use crate::driver::{Executor, Reference, View, secret_from};
use crate::error::{Error, ErrorKind, Result};
use crate::sandbox::pass_backtrace;
use crate::screen::Screen;
use crate::screen::render::snapshot_as;
use crate::step::{Snapshot, Step};
use crate::terminal::{Run, Terminal};
use crate::workflow::screens::Screens;
use crate::workflow::snapshot::SnapshotFile;
use crate::workflow::{Event, Options, Outcome, Scenario, Test, Verdict, printable};

struct Player<'a> {
    test: &'a Test,
    scenario: &'a Scenario,
    options: &'a Options,
    run: &'a Run,
    /// Of the step that is being played, or was last.
    line: usize,
    screens: Screens,
    /// Snapshots that did not match. As in Rust, the scenario goes on, and fails at its end.
    mismatches: Vec<(usize, String, View)>,
    warnings: Vec<String>,
}

/// The sandbox is left in `run`, for whoever reports a failure to look at and then end.
pub(super) fn run(test: &Test, scenario: &Scenario, run: &Arc<Run>, options: &Options) -> Outcome {
    let term = match launch(test, scenario, run, options) {
        Ok(term) => term.without_verdict(),
        Err(error) => return test.cannot_start(&error),
    };
    let mut player = Player {
        test,
        scenario,
        options,
        run,
        line: test.line,
        screens: Screens::new(options),
        mismatches: Vec::new(),
        warnings: Vec::new(),
    };
    let mut executor = term.executor();
    let played = player.play(&mut executor);
    player.conclude(&executor, played)
}

fn launch(test: &Test, scenario: &Scenario, run: &Run, options: &Options) -> Result<Terminal> {
    let mut fixture = scenario.fixture.clone();
    fixture.command([test.program()]).args(&test.command[1..]);
    for variable in &scenario.secrets {
        fixture.secret(&secret_from(variable)?);
    }
    if let Some(url) = &options.base_url {
        fixture.env(super::workflow::BASE_URL, url);
    }
    let mut steps = scenario.steps.iter().flat_map(|it| &it.steps);
    if !steps.any(|it| matches!(it, Step::Snapshot(_))) {
        pass_backtrace(&mut fixture);
    }
    run.clock.set_deadline(Some(fixture.scenario_deadline()));
    fixture.launch()
}

impl Player<'_> {
    fn play(&mut self, executor: &mut Executor) -> Result<()> {
        for written in &self.scenario.steps {
            self.line = written.line;
            self.run
                .state()
                .trace
                .set_origin(self.test.place(written.line));
            let usual = executor.launch.timeout;
            executor.launch.timeout = written.timeout.unwrap_or(usual);
            for step in &written.steps {
                self.options.tell(Event::Step(&step.describe().0));
                match step {
                    Step::Snapshot(snapshot) => self.compare(executor, snapshot)?,
                    _ => _ = executor.run(step, None)?,
                }
                // An input's effect is yet to come.
                if !step.is_input() {
                    self.note_screen(executor);
                }
            }
            executor.launch.timeout = usual;
        }
        executor.end()?;
        self.note_screen(executor);
        let mut steps = self.scenario.steps.iter().flat_map(|it| &it.steps);
        if !steps.any(|it| matches!(it, Step::Exit(_) | Step::WaitExit)) {
            self.warnings.extend(executor.failure_status());
        }
        if self.mismatches.is_empty() {
            self.warnings.extend(executor.quit()?);
        }
        Ok(())
    }

    fn note_screen(&mut self, executor: &Executor) {
        let trace = &executor.driver.program.observers.trace;
        self.screens.add(&trace.hide(executor.screen()));
    }

    fn compare(&mut self, executor: &mut Executor, snapshot: &Snapshot) -> Result<()> {
        let Scenario { name, size, .. } = self.scenario;
        let file = SnapshotFile::new(self.test, name, Some(*size), Some(&snapshot.name));
        let render = snapshot_as(snapshot.styled);
        let stored = file.stored(self.options)?;
        let matches = |screen: &Screen| {
            stored
                .as_ref()
                .is_some_and(|it| it.text == render(screen).trim())
        };
        let reference = stored.as_ref().map(|it| Reference {
            timing: it.timing,
            matches: &matches,
        });
        let (shot, picture) = executor.snapshot(snapshot, reference)?;
        let warning = shot
            .warning
            .map(|it| format!("the snapshot {:?}: {it}", snapshot.name));
        self.warnings.extend(warning);
        if let Some((difference, mismatch)) =
            file.compare(render(&picture).trim(), shot.timing, self.options)?
        {
            executor.trace().mismatch(mismatch);
            self.mismatches
                .push((self.line, difference, View::showing(&shot.screen, executor)));
        }
        Ok(())
    }

    fn conclude(mut self, executor: &Executor, played: Result<()>) -> Outcome {
        let (is_mismatch, now) = (
            played.is_ok() && !self.mismatches.is_empty(),
            View::of(executor),
        );
        let verdict = played.as_ref().err().map_or(Verdict::Failed, verdict_of);
        let hard = played
            .err()
            .map(|error| (self.line, error.to_string(), now.clone()));
        let mut failures = hard.into_iter().chain(self.mismatches);
        self.screens.add(&now.screen);
        let mut outcome = match failures.next() {
            None => Outcome::new(Verdict::Passed, "every step passed"),
            Some((line, message, view)) => {
                let mut outcome = Outcome {
                    line: Some(line),
                    is_mismatch,
                    ..Outcome::new(verdict, message)
                };
                let headline =
                    |message: &str| message.lines().next().unwrap_or_default().to_owned();
                outcome
                    .notes
                    .extend(failures.map(|it| format!("also: {}", headline(&it.1))));
                outcome
                    .notes
                    .extend(left_behind(self.test, self.scenario, executor));
                outcome.last_view = Some(self.screens.last_view(&view));
                self.run.state().view = Some(view);
                outcome
            }
        };
        outcome.screens = self.screens.take();
        outcome.warnings = self.warnings;
        outcome
    }
}

/// Names an argument that is a file beside the manifest, and not where the program has looked.
fn left_behind(test: &Test, scenario: &Scenario, executor: &Executor) -> Option<String> {
    let is_missing = |argument: &&String| {
        let there = (executor.sandbox).resolve(&Path::new(&scenario.cwd).join(argument));
        test.folder().join(argument).is_file() && there.is_ok_and(|it| !it.exists())
    };
    let file = printable(test.command[1..].iter().find(is_missing)?);
    Some(format!(
        "`{file}` is beside the manifest, but the program starts in a private home: bring it in with `copy`"
    ))
}

fn verdict_of(error: &Error) -> Verdict {
    match ErrorKind::of(error) {
        ErrorKind::System => Verdict::Blocked,
        _ => Verdict::Failed,
    }
}
