//! The trace of a workflow that no test harness is running.

use std::env;
use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::error::Result;
use crate::report::{Fault, Plan, Recorder, chosen_root};
use crate::terminal::Run;
use crate::workflow::{Options, Outcome, Verdict, Workflow};

/// In characters. Even at four bytes each, a name stays under any file system's limit.
const LONGEST_FOLDER: usize = 56;

impl Workflow {
    /// From the current directory if it is below it, since a page is read on other machines too.
    fn shown_manifest(&self) -> String {
        let here = env::current_dir().unwrap_or_default();
        let path = self.manifest.strip_prefix(here).unwrap_or(&self.manifest);
        path.display().to_string()
    }

    /// `file:line`.
    pub(super) fn place(&self) -> String {
        format!("{}:{}", self.shown_manifest(), self.line)
    }

    /// Runs it in a run of its own, and writes its folder if it is recorded or does not pass.
    pub(super) fn run_recorded(&self, run: &Run, options: &Options) -> Outcome {
        let started = Instant::now();
        let mut recorder = match self.recorder(run, options) {
            Ok(recorder) => recorder,
            Err(error) => return Outcome::new(Verdict::Blocked, error),
        };
        let mut outcome = self.run_in(run, options);
        // Without the time that its page takes to make.
        outcome.duration = started.elapsed();
        let headline = match outcome.verdict {
            Verdict::Blocked => format!("blocked: {}", outcome.reason),
            _ => outcome.reason.clone(),
        };
        let message = [&[headline][..], &outcome.notes].concat().join("\n");
        let (place, view) = (self.place(), run.state().view.take());
        let fault = (outcome.verdict != Verdict::Passed).then(|| Fault {
            message: &message,
            location: Some(&place),
            base: Path::new(""),
            screen: view.as_ref().map(|view| &view.screen),
        });
        if fault.is_some() {
            let view = outcome.last_view.as_deref().unwrap_or_default();
            recorder.attach("report.txt", format!("{message}\n{view}\n"));
        }
        match recorder.finish(fault) {
            Ok(folder) => outcome.files = folder,
            Err(error) if outcome.verdict == Verdict::Passed => {
                (outcome.verdict, outcome.reason) = (Verdict::Blocked, error.to_string());
            }
            Err(error) => outcome.notes.push(error.to_string()),
        }
        outcome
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
        let suite = self.shown_manifest();
        let plan = Plan {
            root,
            folder,
            rerun: format!("tui-test run {} --only={}", word(&suite), word(&self.name)),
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
            if c.is_alphanumeric() || " _".contains(c) {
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

/// `text` as one word of a shell command.
fn word(text: &str) -> String {
    match text
        .chars()
        .all(|c| c.is_ascii_alphanumeric() || "_./-".contains(c))
    {
        true => text.to_owned(),
        false => format!("'{}'", text.replace('\'', r"'\''")),
    }
}
