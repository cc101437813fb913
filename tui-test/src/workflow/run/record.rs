//! The trace of a manifest's test that no test harness is running.

use std::env;
use std::path::{Path, PathBuf};
use std::sync::Arc;
use std::time::Instant;

use crate::error::Result;
use crate::remote::pause_at_failure;
use crate::report::{Fault, Plan, Recorder, chosen_root, shell_word};
use crate::terminal::Run;
use crate::workflow::{Options, Outcome, Test, Verdict, printable};

/// In characters. Even at four bytes each, a name stays under any file system's limit.
const LONGEST_FOLDER: usize = 56;

impl Test {
    /// From the current directory if it is below it, since a page is read on other machines too.
    fn shown_manifest(&self) -> String {
        let here = env::current_dir().unwrap_or_default();
        let path = self.manifest.strip_prefix(here).unwrap_or(&self.manifest);
        path.display().to_string()
    }

    /// `file:line`.
    pub(super) fn place(&self, line: usize) -> String {
        format!("{}:{line}", self.shown_manifest())
    }

    /// Runs it in a run of its own, and writes its folder if it is recorded or does not pass.
    pub(super) fn run_recorded(&self, run: &Arc<Run>, options: &Options) -> Result<Outcome> {
        let started = Instant::now();
        let mut recorder = self.recorder(run, options)?;
        let mut outcome = self.run_in(run, options);
        self.end_sandbox(run, &mut outcome, &mut recorder);
        // Without the time that its page takes to make.
        outcome.duration = started.elapsed();
        let message = message(&outcome);
        let (place, view) = (
            self.place(outcome.line.unwrap_or(self.line)),
            run.state().view.take(),
        );
        let fault = (outcome.verdict != Verdict::Passed).then(|| Fault {
            message: &message,
            location: Some(&place),
            base: Path::new(""),
            screen: view.as_ref().map(|view| &view.screen),
        });
        if outcome.is_mismatch {
            recorder.failed_softly();
        }
        if fault.is_some() {
            recorder.attach("report.txt", report(&outcome));
        }
        match recorder.finish(fault) {
            Ok(folder) => outcome.files = folder,
            Err(error) => outcome.note_failure(error),
        }
        Ok(outcome)
    }

    /// Takes what a failure needs from the sandbox that a scenario has left, and ends it.
    fn end_sandbox(&self, run: &Arc<Run>, outcome: &mut Outcome, recorder: &mut Recorder) {
        let Some(sandbox) = run.state().sandbox.take() else {
            return;
        };
        let has_failed = outcome.verdict != Verdict::Passed;
        if has_failed {
            let steps = Some(run.state().trace.summary(&[])).filter(|it| !it.is_empty());
            outcome
                .notes
                .extend(steps.map(|it| printable(&format!("steps: {it}"))));
            outcome.notes.extend(
                sandbox
                    .mark_failed()
                    .map(|root| format!("sandbox kept: {}", root.display())),
            );
            recorder.attach_logs(&sandbox);
        }
        pause_at_failure(
            run,
            &self.name,
            has_failed.then(|| report(outcome)).as_deref(),
        );
        if let Err(error) = sandbox.supervisor().tear_down() {
            outcome.note_failure(error);
        }
    }

    fn recorder(&self, run: &Run, options: &Options) -> Result<Recorder> {
        let (root, folder) = match &options.trace {
            Some(root) => (root.clone(), self.folder_name()),
            None => {
                let manifest = Path::new(self.manifest.file_name().unwrap_or_default());
                let root = chosen_root().unwrap_or_else(|| "target/tui-test".into());
                (root, manifest.join(self.folder_name()))
            }
        };
        let (suite, variant) = (self.shown_manifest(), run.state().variant);
        let plan = Plan {
            root,
            folder,
            rerun: format!(
                "{variant}tui-test run {} --only={}",
                shell_word(&suite),
                shell_word(&self.name)
            ),
            name: self.name.clone(),
            suite,
            record: options.trace.is_some(),
            prune: options.trace.is_none(),
        };
        Recorder::start(plan, &run.state().trace.clone())
    }

    /// The name, if a folder can have it anywhere. Otherwise the line tells similar ones apart.
    fn folder_name(&self) -> PathBuf {
        let chars = self.name.chars().take(LONGEST_FOLDER);
        let chars = chars.map(|c| {
            if c.is_alphanumeric()
                || " _".contains(c)
                || (c == '@' && self.written_name() != self.name)
            {
                c
            } else {
                '-'
            }
        });
        match chars.collect::<String>() {
            name if name == self.name => name.into(),
            name => format!("{name}.{}", self.line).into(),
        }
    }
}

fn message(outcome: &Outcome) -> String {
    let headline = match outcome.verdict {
        Verdict::Blocked => format!("blocked: {}", outcome.reason),
        _ => outcome.reason.clone(),
    };
    [&[headline][..], &outcome.notes].concat().join("\n")
}

fn report(outcome: &Outcome) -> String {
    format!(
        "{}\n{}\n",
        message(outcome),
        outcome.last_view.as_deref().unwrap_or_default()
    )
}
