//! Runs an entry of `terminal_workflows`.

mod play;
mod verdict;

use std::env;

use crate::condition::regex;
use crate::sandbox::{Clock, Fixture, Sandbox, pass_backtrace};
use crate::terminal::Run;
use crate::workflow::snapshot::SnapshotFile;
use crate::workflow::{Options, Outcome, Test, Verdict, Workflow};

pub(super) const BASE_URL: &str = "AF_BASE_URL";

/// What both modes work with.
struct Job<'a> {
    test: &'a Test,
    workflow: &'a Workflow,
    options: &'a Options,
    run: &'a Run,
    /// Its deadline is the end of the budget.
    clock: Clock,
}

impl Job<'_> {
    fn is_over_budget(&self) -> bool {
        self.clock.overdue().is_some()
    }

    /// Whether meeting the expectations is not yet the end.
    fn watches_to_the_end(&self) -> bool {
        let Workflow {
            never,
            exit,
            expect,
            screen,
            ..
        } = self.workflow;
        // Nothing else says when a pipe has carried all that its snapshot is to hold.
        !never.is_empty() || exit.is_some() || (expect.is_empty() && screen.is_none())
    }

    fn snapshot_file(&self) -> SnapshotFile<'_> {
        SnapshotFile::new(self.test, &self.test.name, self.workflow.screen, None)
    }
}

pub(super) fn run(test: &Test, workflow: &Workflow, run: &Run, options: &Options) -> Outcome {
    let mut fixture = fixture(test, workflow, options);
    if workflow.screen.is_some() {
        fixture = fixture.under(run.state().variant.emulation).into_owned();
    }
    fixture.launch.trace = Some(run.state().trace.clone());
    // Not the run's own clock: a spent budget is one way to pass, and a missed deadline is not.
    let sandbox = match Clock::from_env().and_then(|clock| Sandbox::create(&fixture, clock)) {
        Ok(sandbox) => sandbox,
        Err(error) => return Outcome::new(Verdict::Blocked, error),
    };
    let job = Job {
        test,
        workflow,
        options,
        run,
        clock: sandbox.clock().clone(),
    };
    let outcome = sandbox.populate(&fixture).and_then(|()| {
        job.clock.set_deadline(Some(workflow.budget));
        play::run(&job, &sandbox, fixture.launch)
    });
    let mut outcome = outcome.unwrap_or_else(|error| test.cannot_start(&error));
    if outcome.verdict != Verdict::Passed {
        outcome.notes.extend(
            sandbox
                .mark_failed()
                .map(|root| format!("sandbox kept: {}", root.display())),
        );
        if env::var_os("TUI_TEST_PAUSE").is_some_and(|it| !it.is_empty()) {
            outcome
                .warnings
                .push("TUI_TEST_PAUSE pauses a scenario, but not a workflow".into());
        }
    }
    if let Err(error) = sandbox.supervisor().tear_down() {
        outcome.note_failure(error);
    }
    outcome
}

fn fixture(test: &Test, workflow: &Workflow, options: &Options) -> Fixture {
    let mut fixture = Fixture::new();
    fixture
        .command([test.program()])
        .args(&test.command[1..])
        .timeout(workflow.budget);
    match workflow.cwd_in_home() {
        Some(path) => fixture.dir(path).cwd(path),
        None => fixture.host_cwd(test.host_directory()),
    };
    if let Some((cols, rows)) = workflow.screen {
        fixture.size(cols, rows);
    }
    if workflow.allow_panics {
        fixture.allow_panics();
    }
    if !workflow.snapshot {
        pass_backtrace(&mut fixture);
    }
    fixture.env_inherit(BASE_URL);
    workflow
        .inherit
        .iter()
        .fold(&mut fixture, Fixture::env_inherit);
    let base_url = options.base_url.iter().map(|url| (BASE_URL, url));
    for (name, value) in workflow
        .env
        .iter()
        .map(|(name, value)| (&**name, value))
        .chain(base_url)
    {
        fixture.env(name, value);
    }
    for (path, text) in &workflow.files {
        fixture.file(path, text);
    }
    workflow
        .masks
        .iter()
        .map(regex)
        .fold(&mut fixture, Fixture::mask);
    fixture
}
