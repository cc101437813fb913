//! Runs one scenario to its verdict.

use std::backtrace::Backtrace;
use std::sync::Arc;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::thread;
use std::time::{Duration, Instant};

use super::evidence::{Evidence, remove_accepted_failures};
use super::{Scenario, ShouldPanic};
use crate::Fixture;
use crate::driver::{RunVariant, RunVariants, View};
use crate::sandbox::{pass_backtrace, wants_backtrace};
use crate::terminal::{Failure, Panic, Run, SnapshotSite, catch};

/// A wait ends at the deadline by itself, with a better report. This is for code that does not.
const OVERRUN: Duration = Duration::from_secs(2);

/// As much as a main thread has, since the scenario may call deep into the user's own code.
const STACK: usize = 8 << 20;

pub(super) enum Verdict {
    Passed,
    Skipped(String),
    Failed(String),
}

enum Ending {
    Returned(Result<(), String>),
    Panicked(Box<Panic>),
    Overran(String),
}

pub(super) fn run(scenario: Scenario) -> Verdict {
    if let Some(reason) = scenario.skip_reason() {
        return Verdict::Skipped(reason);
    }
    if let Some(missing) = scenario.missing_programs() {
        return Verdict::Failed(format!(
            "{missing}\nCI is set, so that is a failure and not a skip"
        ));
    }
    let report = match RunVariants::from_env() {
        Ok(variants) => variants.rounds().find_map(|(variant, round)| {
            let report = run_variant(scenario, variant, true)?;
            Some(
                round
                    .into_iter()
                    .fold(report, |it, round| it + "\n" + &round),
            )
        }),
        Err(error) => Some(error.to_string()),
    };
    report.map_or(Verdict::Passed, Verdict::Failed)
}

/// The report, if it fails.
fn run_variant(
    scenario: Scenario,
    variant: RunVariant,
    may_pass_backtrace: bool,
) -> Option<String> {
    let module = scenario.source.module.replace("::", "__");
    let case = scenario
        .case
        .map(|it| format!("-{}", it.0.trim_start_matches("r#")))
        .unwrap_or_default();
    let site = SnapshotSite {
        directory: scenario.source.path().with_file_name("snapshots"),
        prefix: format!(
            "{module}__{}{case}",
            scenario.function.trim_start_matches("r#")
        ),
        assert: scenario.assert_snapshot,
        assert_binary: scenario.assert_binary_snapshot,
    };
    remove_accepted_failures(&site);
    let passes_backtrace = may_pass_backtrace && wants_backtrace() && !has_snapshots(&site);
    let run = match Run::new(Some(site)) {
        Ok(run) => run,
        Err(error) => return Some(error.to_string()),
    };
    run.state().variant = variant;
    run.state().passes_backtrace = passes_backtrace;

    let mut evidence = match Evidence::start(&scenario, &run) {
        Ok(evidence) => evidence,
        Err(error) => return Some(error.to_string()),
    };

    let (failure, backtrace) = judge(&scenario, run_body(scenario, &run)).unzip();
    if run.state().needs_plain_run {
        drop(evidence);
        drop(run);
        return run_variant(scenario, variant, false);
    }
    evidence.record(failure, backtrace.flatten());
    crate::remote::pause_at_failure(&run, &scenario.test_name(), evidence.report());
    let sandbox = run.state().sandbox.take();
    let teardown = sandbox.map_or(Ok(()), |sandbox| sandbox.supervisor().tear_down());
    evidence.finish(teardown)
}

/// Whether any is stored, which a backtrace on the screen could change.
fn has_snapshots(site: &SnapshotSite) -> bool {
    site.stored().next().is_some()
}

/// Runs the scenario on a thread of its own, which is left behind if it outlasts the deadline.
fn run_body(scenario: Scenario, run: &Arc<Run>) -> Ending {
    run.clock
        .set_deadline(Some(Fixture::new().scenario_deadline()));
    let (sender, receiver) = mpsc::channel();
    let theirs = Arc::clone(run);
    let body = move || {
        Run::set_current(Some(Arc::clone(&theirs)));
        let ending = catch(|| {
            let mut fixture = Fixture::new();
            if theirs.state().passes_backtrace {
                pass_backtrace(&mut fixture);
            }
            (scenario.fixture)(&mut fixture);
            scenario
                .case
                .iter()
                .for_each(|(_, change)| change(&mut fixture));
            if let Some((cols, rows)) = scenario.size {
                fixture.size(cols, rows);
            }
            theirs.clock.set_deadline(Some(fixture.scenario_deadline()));
            // The deadline has moved, so the watcher must look again.
            let _ = sender.send(None);
            (scenario.body)(&mut fixture)
        });
        Run::set_current(None);
        let _ = sender.send(Some(ending.map_or_else(Ending::Panicked, Ending::Returned)));
    };
    let builder = thread::Builder::new()
        .name(scenario.test_name())
        .stack_size(STACK);
    if let Err(error) = builder.spawn(body) {
        return Ending::Returned(Err(format!(
            "failed to start the scenario's thread: {error}"
        )));
    }
    loop {
        let end = run
            .clock
            .deadline()
            .map(|(end, _)| end + run.clock.scaled(OVERRUN));
        let left = end.map_or(OVERRUN, |end| end.saturating_duration_since(Instant::now()));
        match (receiver.recv_timeout(left), run.clock.overdue()) {
            (Ok(Some(Ending::Returned(Ok(())))), Some(deadline)) => {
                return Ending::Overran(deadline);
            }
            (Ok(Some(ending)), _) => return ending,
            (Err(RecvTimeoutError::Disconnected), _) => {
                return Ending::Returned(Err("the scenario's thread ended with no result".into()));
            }
            (Err(RecvTimeoutError::Timeout), Some(deadline)) => {
                let active = run.state().active.upgrade();
                let view = active.and_then(|shared| Some(View::of(&*shared.try_lock()?)));
                run.state().view = view;
                return Ending::Overran(deadline);
            }
            _ => {}
        }
    }
}

fn judge(scenario: &Scenario, ending: Ending) -> Option<(Failure, Option<Backtrace>)> {
    let at_attribute = |message: String| Failure {
        location: Some(format!("{}:{}", scenario.source.file, scenario.line)),
        ..Failure::here(message, None)
    };
    match (ending, scenario.should_panic) {
        (Ending::Returned(Ok(())), ShouldPanic::No) => None,
        (Ending::Returned(Ok(())), _) => Some((
            at_attribute("the scenario did not panic as expected".into()),
            None,
        )),
        (Ending::Returned(Err(message)), _) => Some((at_attribute(message), None)),
        (Ending::Overran(deadline), _) => {
            Some((at_attribute(format!("ran past {deadline}")), None))
        }
        // A program that never booted has not shown the failure that the test is about. And only
        // the message counts: the rest of a report repeats the test's own words.
        (Ending::Panicked(mut panic), ShouldPanic::With(expected)) if panic.after_boot => {
            if panic.failure.message.contains(expected) {
                return None;
            }
            panic.failure.message +=
                &format!("\nthe scenario should have panicked with {expected:?}");
            Some((panic.failure, panic.backtrace))
        }
        (Ending::Panicked(panic), _) => Some((panic.failure, panic.backtrace)),
    }
}
