//! `tui-test record`: from a person's session to a test with inferred waits.

mod actions;
mod capture;
mod command;
mod markers;
mod replay;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::time::Duration;

use tui_test::__private::engine::wire::{Answer, Played, Refusal};
use tui_test::__private::engine::{Executor, Gesture, Place, ScreenExt, Step, secret};
use tui_test::{Key, Mouse, Position, Screen, text};

use crate::console::Console;
use crate::setup::Setup;
use crate::write::{self, Output, Script};
use actions::Action;
pub(crate) use command::{Args, run};
use markers::Marker;

/// How many times the markers are chosen again after a replay has failed at one.
const MAX_REPLAYS: usize = 6;

/// A wait gets this, and 4 times what it took in the recording.
const LEAST_TIMEOUT: Duration = Duration::from_secs(10);

/// What a scenario gives each wait unless it is told otherwise.
const USUAL_TIMEOUT: Duration = Duration::from_secs(25);

/// What to record.
#[derive(Debug)]
pub struct Recorder {
    /// How to start the program.
    pub setup: Setup,
    /// The program takes the size of the person's terminal, in place of the setup's.
    pub follows_size: bool,
    /// Ends the recording.
    pub stop_key: Key,
    /// Adds a snapshot.
    pub snapshot_key: Key,
}

/// What came of a recording.
#[derive(Debug)]
pub struct Recorded {
    /// The file that was written.
    pub path: PathBuf,
    /// What its reader should know, such as the steps without a marker.
    pub remarks: Vec<String>,
    /// Why the file is not the passing test that was asked for.
    pub problem: Option<Refusal>,
}

/// An action, and what is known of how to wait for it.
struct Plan {
    action: Action,
    /// What a click can name in place of its position.
    label: Option<String>,
    /// The best first.
    markers: Vec<Marker>,
    had_markers: bool,
    failures: usize,
    /// The screen settles after it.
    settles: bool,
    /// For a snapshot: its text, and whether that differed in the second run.
    snapshot: String,
    varies: bool,
}

impl Recorder {
    /// Records, replays and writes. `say` is told of each stage.
    ///
    /// # Errors
    ///
    /// If there is no terminal, the program cannot start or nothing can be written, and once
    /// `is_interrupted` says so.
    pub fn record(
        mut self,
        output: &Output,
        is_interrupted: &dyn Fn() -> bool,
        say: &dyn Fn(&str),
    ) -> Answer<Recorded> {
        Console::require("record")?;
        self.setup.takes_snapshots = true;
        if self.follows_size {
            self.setup.size = Console::size();
        }
        let mut executor = launch(&self.setup)?;
        say(&format!(
            "recording: {} adds a snapshot, and {} or the program's exit ends it",
            self.snapshot_key, self.stop_key
        ));
        let capture = capture::capture(&self, &mut executor, &mut Console::open(is_interrupted)?)?;
        say("replaying, to find what to wait for");
        let mut plans = plan(actions::group(&capture, self.setup.size), |it| {
            executor.masked(it)
        });
        drop(executor);
        let go_on = || {
            if is_interrupted() {
                Err(Refusal::failed("interrupted"))
            } else {
                Ok(())
            }
        };
        let checked = self.check(&mut plans, capture.exit, &go_on);
        go_on()?;

        // From here on the person's work is written out, whatever else has gone wrong.
        let (script, _) = self.script(&plans, capture.exit);
        let mut recorded = Recorded {
            path: output.path.clone(),
            remarks: remarks(&plans),
            problem: checked.err(),
        };
        if capture.exit == Some(None) {
            let remark = "a signal ended the program: if that was a crash, do not keep this test";
            recorded.remarks.push(remark.into());
        }
        if capture.inputs.len() >= capture::MAX_INPUTS {
            recorded.remarks.push(format!(
                "the recording ended at its limit of {} inputs",
                capture::MAX_INPUTS
            ));
        }
        let written = output
            .draft(&script)
            .and_then(|draft| output.write(&draft.text).map(|()| draft));
        let draft = written.or_else(|refusal| {
            let spare = output.spare();
            let draft = spare.draft(&script)?;
            spare.write(&draft.text)?;
            let headline = refusal.message.lines().next().unwrap_or_default();
            recorded.problem = Some(Refusal::failed(format!(
                "{headline}\nso that it is not lost, the recording is in `{}`",
                spare.path.display()
            )));
            recorded.path = spare.path;
            Ok::<_, Refusal>(draft)
        })?;
        recorded.remarks.extend(draft.remarks);
        Ok(recorded)
    }

    /// Narrows the plans down until their script passes.
    fn check(
        &mut self,
        plans: &mut [Plan],
        exit: Option<Option<i32>>,
        go_on: &dyn Fn() -> Answer<()>,
    ) -> Answer<()> {
        let needed = |plans: &[Plan]| {
            let slowest = plans
                .iter()
                .filter_map(|it| Some(it.markers.first()?.delay))
                .max();
            LEAST_TIMEOUT + Duration::from_secs(slowest.unwrap_or_default().as_secs() * 4)
        };
        let mut quick = self.setup.clone();
        quick.timeout = quick.timeout.or(Some(needed(plans)));
        replay::probe(&mut launch(&quick)?, plans, go_on)?;
        self.setup.timeout = self
            .setup
            .timeout
            .or(Some(needed(plans)).filter(|it| *it > USUAL_TIMEOUT));
        for replays in 1.. {
            let (script, owners) = self.script(plans, exit);
            let Some((index, report)) = replay::play(&mut launch(&quick)?, &script, go_on)? else {
                break;
            };
            match (
                &script.steps[index],
                owners.get(index).map(|it| &mut plans[*it]),
            ) {
                _ if replays == MAX_REPLAYS => return Err(report),
                (Played::Step(Step::Until(_) | Step::Wait(_)), Some(plan)) => plan.drop_marker(),
                (Played::Step(Step::Click(_)), Some(plan)) => plan.label = None,
                (Played::Step(Step::Settle), Some(plan)) => plan.settles = false,
                _ => return Err(report),
            }
        }
        Ok(())
    }

    /// The script, and the plan that each of its steps comes from.
    fn script(&self, plans: &[Plan], exit: Option<Option<i32>>) -> (Script, Vec<usize>) {
        let (mut script, mut owners) = (Script::default(), Vec::new());
        for (index, plan) in plans.iter().enumerate() {
            let ends_program = exit.is_some() && index + 1 == plans.len();
            if let Some(reason) = plan
                .why_unmarked()
                .filter(|_| !ends_program && plan.action.is_input())
            {
                script
                    .comments
                    .insert(script.steps.len(), format!("No marker: {reason}."));
            }
            script.steps.extend(plan.step().map(Played::Step));
            let changed = !plan
                .action
                .before
                .screen
                .same_cells(&plan.action.after.screen);
            // Text that goes as the program exits would go in a crash too.
            script.steps.extend(
                match plan.markers.first().filter(|it| !(ends_program && it.gone)) {
                    Some(marker) if plan.action.is_input() => Some(Step::Until(marker.condition())),
                    Some(marker) => Some(Step::Wait(marker.condition())),
                    None => (changed && plan.settles && !ends_program).then_some(Step::Settle),
                }
                .map(Played::Step),
            );
            owners.resize(script.steps.len(), index);
        }
        script.steps.extend(exit.map(Step::Exit).map(Played::Step));
        script.setup = Some(self.setup.clone());
        (script, owners)
    }
}

/// In a new sandbox, which ends when the executor is dropped.
fn launch(setup: &Setup) -> Answer<Executor> {
    Ok(Executor::launch(&setup.fixture()?)?)
}

fn plan(actions: Vec<Action>, masked: impl Fn(&Screen) -> Screen) -> Vec<Plan> {
    let secrets = actions.iter().filter_map(|action| match &action.step {
        Some(Step::Secret(secret)) => Some(secret.clone()),
        _ => None,
    });
    let secrets: Vec<String> = secrets.collect();
    let mut line = String::new();
    let plans = actions.into_iter().map(|action| {
        let mut markers = markers::markers(&action, &line, &secrets);
        markers.retain(|it| secrets.is_empty() || !secret::has_masks(&it.text));
        line = if action.typed().is_empty() {
            String::new()
        } else {
            format!("{line}{}", action.typed())
        };
        let (screen, mut label, mut snapshot) = (&action.before.screen, None, String::new());
        match &action.step {
            Some(Step::Mouse(
                it @ Gesture {
                    at: Place::Cell { row, col },
                    ..
                },
            )) => {
                let at = Position::new(*row, *col);
                let is_click = *it == Gesture::of(Mouse::click(at));
                label = markers::label(screen, at, &secrets).filter(|_| is_click);
            }
            Some(Step::Snapshot(_)) => snapshot = masked(screen).text(),
            _ => {}
        }
        Plan {
            had_markers: !markers.is_empty(),
            action,
            label,
            markers,
            failures: 0,
            settles: true,
            snapshot,
            varies: false,
        }
    });
    plans.collect()
}

impl Plan {
    fn step(&self) -> Option<Step> {
        let by_label = self.label.clone().map(|it| Step::Click(text(it)));
        by_label.or_else(|| self.action.step.clone())
    }

    /// Its neighbours are likely to fail alike, so the next try is the last.
    fn drop_marker(&mut self) {
        self.failures += 1;
        let failed = self.markers.remove(0).text;
        let overlaps = |it: &Marker| it.text.split_whitespace().any(|word| failed.contains(word));
        self.markers.retain(|it| self.failures < 2 && !overlaps(it));
    }

    fn why_unmarked(&self) -> Option<&'static str> {
        let Action { before, after, .. } = &self.action;
        Some(match &self.action.step {
            _ if !self.markers.is_empty() => return None,
            _ if self.had_markers => "the new text differed in another run",
            Some(Step::Snapshot(_) | Step::Secret(_)) => return None,
            _ if before.screen.text() == after.screen.text() => "no text changed",
            _ if !self.action.typed().is_empty() => "only its own echo is new",
            _ => "no new text is unique",
        })
    }
}

fn remarks(plans: &[Plan]) -> Vec<String> {
    let mut remarks = Vec::new();
    for (number, plan) in plans.iter().enumerate() {
        let what = match plan.step() {
            None => "the start".into(),
            Some(step) => format!("step {number}, {}", write::describe(&step)),
        };
        if let Some(reason) = plan.why_unmarked() {
            remarks.push(format!("no reliable marker for {what}: {reason}"));
        }
        if plan.varies {
            remarks.push(format!("{what}, differed in another run: mask what varies"));
        }
    }
    remarks
}
