//! What a failure leaves for a person: the report, a pending snapshot, and files under `target/`.

use std::backtrace::Backtrace;
use std::env;
use std::fmt::Write;
use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::{Path, PathBuf};

use super::Scenario;
use super::snapshot::{FAILURE, file_stem};
use crate::sandbox::Sandbox;
use crate::screen::render::snapshot_text;
use crate::terminal::{Failure, Run, RunState, View};

/// Of a longer log, the end is kept.
const MOST_LOG: u64 = 8 << 20;

pub(super) struct Evidence<'a> {
    scenario: &'a Scenario,
    run: &'a Run,
    /// The scenario's own, under `target/tui-test/`.
    folder: PathBuf,
}

impl<'a> Evidence<'a> {
    pub fn new(scenario: &'a Scenario, run: &'a Run) -> Self {
        let source = &scenario.source;
        let krate = source.module.split("::").next().unwrap_or_default();
        let name = format!("{krate}__{}", scenario.test_name().replace("::", "__"));
        let folder = source.output_directory().join(source.package).join(name);
        Self {
            scenario,
            run,
            folder,
        }
    }

    /// Clears what an earlier failure left. Returns the report, if this run has failed too.
    pub fn record(&self, failure: Option<Failure>, backtrace: Option<Backtrace>) -> Option<String> {
        let mut state = self.run.state();
        let pending = self.pending_snapshot(&state);
        let _ = pending.as_ref().map(fs::remove_file);
        if self.folder.join("report.txt").exists() {
            let _ = fs::remove_dir_all(&self.folder);
        }

        // A snapshot that differs is itself pending, and a second copy would be accepted with it.
        let only_mismatches = failure.is_none();
        let mut mismatches = std::mem::take(&mut state.mismatches).into_iter();
        let mut failure = match failure {
            Some(failure) => Failure {
                view: state.view.take(),
                ..failure
            },
            None => mismatches.next()?,
        };
        for also in mismatches {
            let headline = also.message.lines().next().unwrap_or_default();
            let _ = write!(failure.message, "\nalso: {headline}");
        }

        let mut report = failure.report(&state.trace);
        if let Some(root) = state.sandbox.as_ref().and_then(Sandbox::mark_failed) {
            let _ = writeln!(report, "sandbox kept: {}", root.display());
        }
        if let (Some(path), Some(view), false) = (&pending, &failure.view, only_mismatches)
            && let Err(error) = self.write_pending(path, &failure, view)
        {
            let _ = writeln!(report, "failed to write `{}`: {error}", path.display());
        }
        let rerun = self.rerun();
        let saved = self.save(
            &state,
            &format!("{report}{rerun}\n"),
            failure.view.as_ref(),
            backtrace,
        );
        let workspace = self.scenario.source.workspace();
        let folder = self
            .folder
            .strip_prefix(workspace)
            .unwrap_or(&self.folder)
            .display();
        let _ = match saved {
            Ok(()) => writeln!(report, "files: {folder}"),
            Err(error) => writeln!(report, "failed to write `{folder}`: {error}"),
        };
        Some(report + &rerun)
    }

    fn rerun(&self) -> String {
        let (target, name) = (
            self.scenario.source.cargo_target(),
            self.scenario.test_name(),
        );
        let ignored = self.scenario.ignore.map_or("", |_| " --ignored");
        format!("rerun: cargo test {target}{name} -- --exact{ignored}")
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
                "The screen at a failure; accepting it changes nothing. {headline}"
            )),
            snapshot_text(&view.masked).trim_end(),
        );
        path.parent().map_or(Ok(()), fs::create_dir_all)?;
        fs::write(path, text)
    }

    fn save(
        &self,
        state: &RunState,
        report: &str,
        view: Option<&View>,
        backtrace: Option<Backtrace>,
    ) -> io::Result<()> {
        fs::create_dir_all(&self.folder)?;
        fs::write(self.folder.join("report.txt"), report)?;
        fs::write(self.folder.join("steps.txt"), state.trace.listing())?;
        if let Some(view) = view {
            fs::write(self.folder.join("screen.txt"), view.screen.text() + "\n")?;
        }
        if let Some(backtrace) = backtrace {
            fs::write(self.folder.join("backtrace.txt"), backtrace.to_string())?;
        }
        let Some(sandbox) = &state.sandbox else {
            return Ok(());
        };
        for log in sandbox.logs() {
            // A program that failed early may not have written its log.
            let Some(path) = sandbox.resolve_file(log).ok().filter(|path| path.exists()) else {
                continue;
            };
            let name = path
                .strip_prefix(sandbox.home())
                .or(path.strip_prefix(sandbox.root()));
            copy_tail(
                &path,
                &self
                    .folder
                    .join("logs")
                    .join(name.map_err(io::Error::other)?),
            )?;
        }
        Ok(())
    }
}

fn copy_tail(from: &Path, to: &Path) -> io::Result<()> {
    let mut log = File::open(from)?;
    log.seek(SeekFrom::Start(
        log.metadata()?.len().saturating_sub(MOST_LOG),
    ))?;
    to.parent().map_or(Ok(()), fs::create_dir_all)?;
    io::copy(&mut log.take(MOST_LOG), &mut File::create(to)?).map(drop)
}
