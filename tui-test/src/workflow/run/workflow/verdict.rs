//! From how a run ended to what it means.

use std::process::ExitStatus;
use std::time::Duration;

use super::Job;
use crate::driver::{Crash, Timing};
use crate::duration;
use crate::error::{Error, Result};
use crate::process::describe_exit;
use crate::step::quoted;
use crate::workflow::judge::Judge;
use crate::workflow::{Outcome, Verdict};

/// What is known when the driving has stopped.
pub(super) struct Ending {
    pub exit: Option<ExitStatus>,
    /// Unless the workflow asks for it.
    pub crash: Option<Crash>,
    /// The index of the first entry of `input` that the program did not get.
    pub unsent: Option<usize>,
    /// How many bytes of output were not looked at in time, and of how many.
    pub undrawn: Option<(u64, u64)>,
    pub watched: Duration,
    /// What stopped the engine. A `never` that was seen comes before it.
    pub error: Option<Error>,
}

impl Job<'_> {
    /// `picture` is what a snapshot would hold.
    pub(super) fn conclude(
        &self,
        judge: &Judge,
        ending: Ending,
        picture: impl FnOnce() -> Result<String>,
    ) -> Outcome {
        let outcome = self.verdict(judge, ending);
        if outcome.verdict != Verdict::Passed || !self.workflow.snapshot {
            return outcome;
        }
        match picture().and_then(|text| {
            self.snapshot_file()
                .compare(&text, Timing::Finished, self.options)
        }) {
            Ok(None) => outcome,
            Ok(Some((difference, mismatch))) => {
                self.run.state().trace.mismatch(mismatch);
                Outcome {
                    is_mismatch: true,
                    ..Outcome::new(Verdict::Failed, difference)
                }
            }
            Err(error) => Outcome::new(Verdict::Blocked, error),
        }
    }

    fn verdict(&self, judge: &Judge, ending: Ending) -> Outcome {
        let workflow = self.workflow;
        let name = self.test.command[0].rsplit('/').next().unwrap_or_default();
        let budget = format!(
            "the budget of {}",
            duration::format(self.clock.scaled(workflow.budget))
        );
        let exited = ending
            .exit
            .map(|status| format!("{name} {}", describe_exit(status)));
        let failed = |reason: String| {
            let mut outcome = Outcome::new(Verdict::Failed, reason);
            let quote = ending.crash.iter().flat_map(Crash::quote);
            outcome
                .notes
                .extend(quote.map(|line| crate::workflow::printable(&line)));
            outcome
        };
        let blocked = |reason: String| Outcome::new(Verdict::Blocked, reason);

        if let Some(hit) = &judge.hit {
            return failed(hit.clone());
        }
        if let Some(error) = &ending.error {
            return blocked(error.to_string());
        }
        if let Some(index) = ending.unsent {
            let what = if workflow.screen.is_some() {
                "keys"
            } else {
                "lines"
            };
            let entry = quoted(workflow.input[index].as_str());
            let unsent = format!(
                "with {what} unsent, at input {} of {}: {entry}",
                index + 1,
                workflow.input.len()
            );
            return match exited {
                Some(exited) => failed(format!("{exited} {unsent}")),
                None => blocked(format!("{budget} ended {unsent}")),
            };
        }
        if let Some((undrawn, all)) = ending.undrawn {
            return blocked(format!(
                "{budget} ended with output undrawn: {undrawn} bytes of {all}"
            ));
        }
        if !judge.all_met() {
            let (missing, notes) = judge.missing(ending.crash.is_some());
            let lead = exited.map_or_else(
                || format!("{budget} ended with no sign of"),
                |it| format!("{it} without showing"),
            );
            return failed(format!("{lead} {missing}\n{}", notes.join("\n")));
        }
        let code = ending.exit.and_then(|status| status.code());
        if let Some(wanted) = workflow.exit.filter(|it| code != Some((*it).into())) {
            let state =
                exited.unwrap_or_else(|| format!("{name} was still running when {budget} ended"));
            return failed(format!(
                "{state}, and should have exited with status {wanted}"
            ));
        }
        if let Some(crash) = &ending.crash {
            return failed(format!(
                "{}, and a crash is never a pass",
                crash.headline(name)
            ));
        }

        let mut reason = match workflow.expect.is_empty() {
            true => "every check passed".to_owned(),
            false => "every expectation was met".to_owned(),
        };
        if !workflow.never.is_empty() {
            let until = if ending.exit.is_some() {
                "the program exited"
            } else {
                "the budget ended"
            };
            reason += &format!(
                "; watched for {}, until {until}, and nothing forbidden showed",
                duration::format(ending.watched)
            );
        }
        if let Some(exited) = exited.filter(|_| code != Some(0)) {
            reason += &format!("; {exited}");
        }
        Outcome::new(Verdict::Passed, reason)
    }
}
