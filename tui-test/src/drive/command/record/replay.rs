//! Runs a recording again: once to see which markers hold, and then as it will be written.

use std::time::Duration;

use super::Plan;
use super::markers::Marker;
use crate::drive::attempt;
use crate::drive::command::write::Script;
use crate::drive::script::Step;
use crate::drive::wire::{Answer, Refusal};
use crate::error::Result;
use crate::screen::printable;
use crate::terminal::driver::{Driver, Wake};
use crate::terminal::{Terminal, View};

/// What a second run gets, beyond twice the time that the first took, to show every marker.
const FOR_ALL: Duration = Duration::from_millis(500);

/// The same, to show any.
const FOR_ANY: Duration = Duration::from_secs(3);

/// A screen that has not stood still by then is animated.
const FOR_SETTLING: Duration = Duration::from_secs(2);

/// Keeps the markers and labels that a second run has too, as far as that run gets.
pub(super) fn probe(
    term: &mut Terminal,
    plans: &mut [Plan],
    go_on: &dyn Fn() -> Answer<()>,
) -> Answer<()> {
    for plan in plans {
        go_on()?;
        let shown = |term: &Terminal| term.driver().screen().text();
        let mut before = if plan.action.step.is_some() {
            shown(term)
        } else {
            String::new()
        };
        plan.label
            .take_if(|label| before.matches(label.as_str()).count() != 1);
        if let Some(Step::Snapshot(_)) = plan.action.step {
            plan.varies = term.driver().masked().text() != plan.snapshot;
        }
        if let Some(step) = plan.step().filter(|_| plan.action.is_input()) {
            if attempt(|| step.play(term)).is_err() {
                break;
            }
            let driver = term.driver();
            before = driver
                .last_action
                .as_ref()
                .map_or(before, |it| it.before.text());
        }
        let mut driver = term.driver();
        plan.settles = follow(&mut driver, plan, &before)?;
        let after = driver.screen().text();
        plan.markers.retain(|marker| marker.marks(&before, &after));
    }
    Ok(())
}

/// Waits until the program has got as far as it had in the recording. False if it is animated.
fn follow(driver: &mut Driver, plan: &Plan, before: &str) -> Result<bool> {
    let (markers, seen) = (&plan.markers, plan.action.after.screen.text());
    let took = markers.iter().map(|it| it.delay).max().unwrap_or_default();
    let mut wait = |extra: Duration, enough: usize, among: &[&Marker]| {
        let end = driver.sandbox().clock().after(took * 2 + extra);
        driver.drive(end, Wake::Output, |driver| {
            let now = driver.screen().text();
            let holding = among.iter().filter(|it| it.marks(before, &now)).count();
            Ok((now == seen || holding >= enough || driver.exit_status().is_some()).then_some(()))
        })
    };
    let (went, came): (Vec<_>, Vec<_>) = markers.iter().partition(|it| it.check.gone);
    let best = if came.is_empty() { went } else { came };
    if wait(FOR_ALL, best.len(), &best)?.is_none() {
        wait(FOR_ANY, 1, &best)?;
    }
    let usual = std::mem::replace(&mut driver.launch.timeout, FOR_SETTLING);
    let settles = driver.settle().is_ok();
    driver.launch.timeout = usual;
    Ok(settles)
}

/// Plays a script. If a step fails, gives its index and the report.
pub(super) fn play(
    term: &mut Terminal,
    script: &Script,
    go_on: &dyn Fn() -> Answer<()>,
) -> Answer<Option<(usize, Refusal)>> {
    for (index, step) in script.steps.iter().enumerate() {
        go_on()?;
        // There is no snapshot to compare with yet, but it must be possible to take one.
        let step = if let Step::Snapshot(_) = step {
            &Step::Settle
        } else {
            step
        };
        if let Err(message) = attempt(|| step.play(term)) {
            let lines: Vec<_> = message.lines().map(printable).collect();
            let screen = View::of(&term.driver()).framed();
            let report = format!("the replay failed: {}\n{screen}", lines.join("\n"));
            return Ok(Some((index, Refusal::failed(report))));
        }
    }
    Ok(None)
}
