//! Runs a recording again: once to see which markers hold, and then as it will be written.

use std::time::Duration;

use tui_test::__private::engine::wire::{Answer, Played, Refusal};
use tui_test::__private::engine::{Executor, Step, printable};

use super::Plan;
use super::markers::Marker;
use crate::write::Script;

/// What a second run gets, beyond twice the time that the first took, to show every marker.
const FOR_ALL: Duration = Duration::from_millis(500);

/// The same, to show any.
const FOR_ANY: Duration = Duration::from_secs(3);

/// A screen that has not stood still by then is animated.
const FOR_SETTLING: Duration = Duration::from_secs(2);

/// Keeps the markers and labels that a second run has too, as far as that run gets.
pub(super) fn probe(
    executor: &mut Executor,
    plans: &mut [Plan],
    go_on: &dyn Fn() -> Answer<()>,
) -> Answer<()> {
    for plan in plans {
        go_on()?;
        let mut before = plan
            .action
            .step
            .as_ref()
            .map(|_| executor.screen().text())
            .unwrap_or_default();
        plan.label
            .take_if(|label| before.matches(label.as_str()).count() != 1);
        // A virtual clock ran on while the person thought, and is the same in every test.
        if let Some(Step::Snapshot(_)) = plan.action.step
            && executor.now().is_err()
        {
            plan.varies = executor.masked(executor.screen()).text() != plan.snapshot;
        }
        if let Some(step) = plan.step().filter(|_| plan.action.is_input()) {
            if executor.run(&step, None).is_err() {
                break;
            }
            before = executor.screen_before().map_or(before, |it| it.text());
        }
        plan.settles = follow(executor, plan, &before)?;
        let after = executor.screen().text();
        plan.markers.retain(|marker| marker.marks(&before, &after));
    }
    Ok(())
}

/// Waits until the program has got as far as it had in the recording. False if it is animated.
fn follow(executor: &mut Executor, plan: &Plan, before: &str) -> Answer<bool> {
    let (markers, seen) = (&plan.markers, plan.action.after.screen.text());
    let took = markers.iter().map(|it| it.delay).max().unwrap_or_default();
    let mut wait = |extra: Duration, enough: usize, among: &[&Marker]| {
        executor.watch(took * 2 + extra, |screen| {
            let now = screen.text();
            now == seen || among.iter().filter(|it| it.marks(before, &now)).count() >= enough
        })
    };
    let (went, came): (Vec<_>, Vec<_>) = markers.iter().partition(|it| it.gone);
    let best = if came.is_empty() { went } else { came };
    if !wait(FOR_ALL, best.len(), &best)? {
        wait(FOR_ANY, 1, &best)?;
    }
    Ok(executor.run(&Step::Settle, Some(FOR_SETTLING)).is_ok())
}

/// Plays a script. If a step fails, gives its index and the report.
pub(super) fn play(
    executor: &mut Executor,
    script: &Script,
    go_on: &dyn Fn() -> Answer<()>,
) -> Answer<Option<(usize, Refusal)>> {
    for (index, step) in script.steps.iter().enumerate() {
        go_on()?;
        if let Played::Step(step) = step
            && let Err(error) = executor.run(step, None)
        {
            let lines: Vec<_> = error.to_string().lines().map(printable).collect();
            let report = format!(
                "the replay failed: {}\n{}",
                lines.join("\n"),
                executor.framed()
            );
            return Ok(Some((index, Refusal::failed(report))));
        }
    }
    Ok(None)
}
