//! `tui-test record`: from a person's session to a test with inferred waits.

mod actions;
mod capture;
mod markers;
mod replay;
#[cfg(test)]
mod tests;

use std::path::PathBuf;
use std::time::Duration;

use super::console::Console;
use super::write::{self, Script};
use super::{Output, Setup};
use crate::condition::{Mask, apply_masks};
use crate::drive::script::{Check, Step};
use crate::drive::secret;
use crate::drive::wire::{Answer, Refusal};
use crate::terminal::Run;
use crate::{Key, Terminal};
use actions::Action;
use markers::Marker;

/// How many times the markers are chosen again after a replay has failed at one.
const MAX_REPLAYS: usize = 6;

/// A wait gets this, and 4 times what it took in the recording.
const LEAST_TIMEOUT: Duration = Duration::from_secs(10);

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
    /// The screen comes to rest after it.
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
        if self.follows_size {
            self.setup.size = Console::size();
        }
        if output.is_yaml {
            write::check_setup(&self.setup)?;
        }
        let (capture, sandbox) = launch(&self.setup, |term| {
            say(&format!(
                "recording: {} adds a snapshot, and {} or the program's exit ends it",
                self.snapshot_key, self.stop_key
            ));
            let mut console = Console::open(is_interrupted)?;
            let capture = capture::capture(&self, &mut term.driver(), &mut console)?;
            Ok((capture, term.sandbox().id()))
        })?;
        say("replaying, to find what to wait for");
        let mut plans = plan(actions::group(&capture, self.setup.size), sandbox);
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
        let written = output.draft(&script).and_then(|draft| {
            if output.is_yaml {
                write::replay(&draft.text, &output.path)?;
            }
            output.write(&draft.text).map(|()| draft)
        });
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
        launch(&quick, |term| replay::probe(term, plans, go_on))?;
        let usual = crate::Fixture::new().launch.timeout;
        self.setup.timeout = self
            .setup
            .timeout
            .or(Some(needed(plans)).filter(|it| *it > usual));
        for replays in 1.. {
            let (script, owners) = self.script(plans, exit);
            let Some((index, report)) = launch(&quick, |term| replay::play(term, &script, go_on))?
            else {
                break;
            };
            match (
                &script.steps[index],
                owners.get(index).map(|it| &mut plans[*it]),
            ) {
                _ if replays == MAX_REPLAYS => return Err(report),
                (Step::Until(_) | Step::Wait(_), Some(plan)) => plan.drop_marker(),
                (Step::Click(_), Some(plan)) => plan.label = None,
                (Step::Settle, Some(plan)) => plan.settles = false,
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
            script.steps.extend(plan.step());
            let changed = !plan
                .action
                .before
                .screen
                .same_cells(&plan.action.after.screen);
            // Text that goes as the program exits would go in a crash too.
            script.steps.extend(
                match plan
                    .markers
                    .first()
                    .filter(|it| !(ends_program && it.check.gone))
                {
                    Some(marker) if plan.action.is_input() => {
                        Some(Step::Until(marker.check.clone()))
                    }
                    Some(marker) => Some(Step::Wait(marker.check.clone())),
                    None => (changed && plan.settles && !ends_program).then_some(Step::Settle),
                },
            );
            owners.resize(script.steps.len(), index);
        }
        script.steps.extend(exit.map(Step::Exit));
        script.setup = Some(self.setup.clone());
        (script, owners)
    }
}

/// Runs `work` on a new sandbox, which is gone when this returns.
fn launch<T>(setup: &Setup, work: impl FnOnce(&mut Terminal) -> Answer<T>) -> Answer<T> {
    // A failure is then only its message, as in a scenario.
    Run::set_current(Some(Run::new(None)?));
    let done = setup
        .fixture()
        .and_then(|fx| fx.launch())
        .map_err(Refusal::from)
        .and_then(|term| work(&mut term.without_verdict()));
    Run::set_current(None);
    done
}

fn plan(actions: Vec<Action>, sandbox: String) -> Vec<Plan> {
    let secrets = actions.iter().filter_map(|action| match &action.step {
        Some(Step::Secret(secret)) => Some(secret.clone()),
        _ => None,
    });
    let (secrets, masks): (Vec<String>, _) = (secrets.collect(), [Mask::Id(sandbox)]);
    let mut line = String::new();
    let plans = actions.into_iter().map(|action| {
        let mut markers = markers::markers(&action, &line, &secrets);
        markers.retain(|it| secrets.is_empty() || !secret::has_masks(&it.check.text));
        line = if action.typed().is_empty() {
            String::new()
        } else {
            format!("{line}{}", action.typed())
        };
        let (screen, mut label, mut snapshot) = (&action.before.screen, None, String::new());
        match &action.step {
            Some(Step::Mouse(it)) if it.gesture == "click" && it.with.is_empty() => {
                label = markers::label(screen, it.at, &secrets)
            }
            Some(Step::Snapshot(_)) => snapshot = apply_masks(screen, &masks).text(),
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
        let by_label = self.label.clone().map(|text| {
            Step::Click(Check {
                text,
                ..Check::default()
            })
        });
        by_label.or_else(|| self.action.step.clone())
    }

    /// Its neighbours are likely to fail alike, so the next try is the last.
    fn drop_marker(&mut self) {
        self.failures += 1;
        let failed = self.markers.remove(0).check.text;
        let overlaps = |it: &Marker| {
            it.check
                .text
                .split_whitespace()
                .any(|word| failed.contains(word))
        };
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
