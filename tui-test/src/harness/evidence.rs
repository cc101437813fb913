//! What a failure leaves for a person: the report, a pending snapshot, and files under `target/`.

use std::backtrace::Backtrace;
use std::env;
use std::fmt::Write as _;
use std::fs;
use std::io::{self, Write as _};
use std::path::{Path, PathBuf};

use super::Scenario;
use super::snapshot::{FAILURE, file_stem};
use crate::driver::{RunVariant, View};
use crate::error::Result;
use crate::report::{Fault, Plan, Recorder, shell_word};
use crate::sandbox::Sandbox;
use crate::screen::render::snapshot_text;
use crate::terminal::{Failure, Run, RunState, SnapshotSite, warn};
use crate::trace::Trace;

/// How the description of a failure's snapshot begins.
const AT_A_FAILURE: &str = "The screen at a failure;";

/// `cargo insta accept` takes those too. They are no expectation, and must not be committed.
pub(super) fn remove_accepted_failures(site: &SnapshotSite) {
    let end = format!("__{FAILURE}.snap");
    for path in site
        .stored()
        .filter(|it| it.to_string_lossy().ends_with(&end))
    {
        let is_ours = fs::read_to_string(&path).is_ok_and(|it| it.contains(AT_A_FAILURE));
        if is_ours && fs::remove_file(&path).is_ok() {
            warn(&format!(
                "removed `{}`: it was the screen at a failure, which is not to be accepted",
                path.display()
            ));
        }
    }
}

pub(super) struct Evidence<'a> {
    scenario: &'a Scenario,
    run: &'a Run,
    trace: Trace,
    recorder: Recorder,
    /// The scenario's failure, and the report so far.
    failed: Option<(Failure, String)>,
}

fn rerun(scenario: &Scenario, variant: RunVariant) -> String {
    let (target, name) = (
        scenario.source.cargo_target(),
        shell_word(&scenario.test_name()),
    );
    let ignored = scenario.ignore.map_or("", |_| " --ignored");
    format!("{variant}cargo test {target}{name} -- --exact{ignored}")
}

impl<'a> Evidence<'a> {
    /// A recorded scenario's trace is written from here on.
    pub fn start(scenario: &'a Scenario, run: &'a Run) -> Result<Self> {
        let (source, name) = (&scenario.source, scenario.test_name());
        let krate = source.module.split("::").next().unwrap_or_default();
        let plan = Plan {
            root: source.output_directory(),
            folder: Path::new(source.package)
                .join(format!("{krate}__{}", name.replace("::", "__"))),
            name,
            suite: source.file.to_owned(),
            record: scenario.record,
            prune: true,
            rerun: rerun(scenario, run.state().variant),
        };
        let trace = run.state().trace.clone();
        Ok(Self {
            scenario,
            run,
            recorder: Recorder::start(plan, &trace)?,
            trace,
            failed: None,
        })
    }

    /// Takes the scenario's ending, and all that needs its sandbox.
    pub fn record(&mut self, failure: Option<Failure>, backtrace: Option<Backtrace>) {
        let mut state = self.run.state();
        let pending = self.pending_snapshot(&state);
        let _ = pending.as_ref().map(fs::remove_file);

        // A snapshot that differs is itself pending, and a second copy would be accepted with it.
        let pending = pending.filter(|_| failure.is_some());
        let failure = failure.map(|failure| Failure {
            view: state.view.take(),
            location: state.blamed.map(ToString::to_string).or(failure.location),
            ..failure
        });
        if failure.is_none() && !state.mismatches.is_empty() {
            self.recorder.failed_softly();
        }
        let mismatches = std::mem::take(&mut state.mismatches);
        let Some(mut failure) = Failure::merge(failure, mismatches) else {
            return;
        };
        let secrets = self.trace.secrets();
        failure.message = secrets.text(&failure.message);
        failure.view = failure.view.map(|view| view.without(&secrets));

        let mut report = failure.report(&self.trace);
        if let Some(root) = state.sandbox.as_ref().and_then(Sandbox::mark_failed) {
            let _ = writeln!(report, "sandbox kept: {}", root.display());
        }
        if let (Some(path), Some(view)) = (&pending, &failure.view)
            && let Err(error) = self.write_pending(path, &failure, view)
        {
            let _ = writeln!(report, "failed to write `{}`: {error}", path.display());
        }
        let whole = format!("{report}rerun: {}\n", rerun(self.scenario, state.variant));
        self.recorder.attach("report.txt", whole);
        if let Some(backtrace) = backtrace {
            self.recorder.attach("backtrace.txt", backtrace.to_string());
        }
        if let Some(sandbox) = &state.sandbox {
            self.recorder.attach_logs(sandbox);
        }
        self.failed = Some((failure, report));
    }

    /// The report so far, if the scenario has failed.
    pub fn report(&self) -> Option<&str> {
        self.failed.as_ref().map(|(_, report)| report.as_str())
    }

    /// Writes the run's folder, or clears what an earlier failure left. Returns the report of a
    /// run that has failed, if only in its `teardown`.
    pub fn finish(self, teardown: Result<()>) -> Option<String> {
        let failed = match (self.failed, teardown) {
            (Some((failure, report)), Err(error)) => Some((failure, format!("{report}{error}\n"))),
            (None, Err(error)) => {
                Some((Failure::here(error.to_string(), None), format!("{error}\n")))
            }
            (failed, Ok(())) => failed,
        };
        let workspace = self.scenario.source.workspace();
        let shown = |path: &Path| path.strip_prefix(&workspace).unwrap_or(path).to_owned();
        let fault = failed.as_ref().map(|(failure, _)| Fault {
            message: &failure.message,
            location: failure.location.as_deref(),
            base: &workspace,
            screen: failure.view.as_ref().map(|view| &view.screen),
        });
        let (report, files) = match (self.recorder.finish(fault), failed) {
            (Ok(None), _) => return None,
            (Ok(Some(folder)), None) => {
                let (name, page) = (self.scenario.test_name(), folder.join("summary.html"));
                // Not `eprintln!`, which the stock harness hides for a test that passes.
                let line = format!("recorded {name}: {}\n", shown(&page).display());
                let _ = io::stderr().write_all(line.as_bytes());
                return None;
            }
            (Ok(Some(folder)), failed) => (failed, format!("files: {}", shown(&folder).display())),
            (Err(error), failed) => (failed, error.to_string()),
        };
        let report = report.map(|(_, report)| report).unwrap_or_default();
        let rerun = rerun(self.scenario, self.run.state().variant);
        Some(format!("{report}{files}\nrerun: {rerun}"))
    }

    fn pending_snapshot(&self, state: &RunState) -> Option<PathBuf> {
        let site = self.run.site.as_ref()?;
        let stem = file_stem(&site.prefix, state.size?, FAILURE);
        Some(site.directory.join(format!("{stem}.snap.new")))
    }

    /// Written directly, not asserted: an assertion could pass against an accepted failure, or
    /// under `INSTA_UPDATE=always` store one as if it were expected.
    fn write_pending(&self, path: &Path, failure: &Failure, view: &View) -> io::Result<()> {
        if env::var_os("INSTA_UPDATE").is_some_and(|mode| mode == "no") {
            return Ok(());
        }
        // A JSON string is a YAML string too.
        let yaml = |text: &str| serde_json::Value::from(text).to_string();
        let headline = failure.message.lines().next().unwrap_or_default();
        let text = format!(
            "---\nsource: {}\ndescription: {}\n---\n{}\n",
            yaml(self.scenario.source.file),
            yaml(&format!(
                "{AT_A_FAILURE} accepting it changes nothing. {headline}"
            )),
            snapshot_text(&view.masked).trim_end(),
        );
        crate::trace::write_file(path, text.as_bytes())
    }
}
