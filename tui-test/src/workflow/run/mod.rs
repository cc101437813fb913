//! Runs one test of a manifest to its verdict, in a sandbox of its own.

mod record;
mod scenario;
mod workflow;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use super::{Form, Options, Outcome, Test, Verdict};
use crate::driver::{RunVariant, RunVariants, secret_from};
use crate::error::{Error, ErrorKind, Result};
use crate::sandbox::find_on_host;
use crate::terminal::Run;

impl Test {
    /// Runs it as often as the options and the variables ask, up to its first failure. When this
    /// returns, its processes and its private home are gone.
    pub fn run(&self, options: &Options) -> Outcome {
        let started = Instant::now();
        let outcome = match Run::current() {
            // The harness repeats it, and writes its folder.
            Some(run) => Ok(self.run_in(&run, options)),
            None => self.run_variants(options),
        };
        let mut outcome = outcome.unwrap_or_else(|error| Outcome::new(Verdict::Blocked, error));
        if outcome.duration.is_zero() {
            outcome.duration = started.elapsed();
        }
        outcome
    }

    fn run_variants(&self, options: &Options) -> Result<Outcome> {
        let variants = RunVariants::chosen(options.repeat, options.chaos.as_deref())?;
        let (mut last, mut rounds) = (Outcome::new(Verdict::Passed, ""), 0);
        for (variant, round) in variants.rounds() {
            let (before, outcome) = (last.duration, self.run_variant(variant, options));
            last = outcome.unwrap_or_else(|error| Outcome::new(Verdict::Blocked, error));
            (rounds, last.duration) = (rounds + 1, before + last.duration);
            if last.verdict != Verdict::Passed {
                last.notes.extend(round);
                return Ok(last);
            }
        }
        if rounds > 1 {
            last.reason += &format!("; in each of {rounds} rounds");
        }
        Ok(last)
    }

    fn run_variant(&self, variant: RunVariant, options: &Options) -> Result<Outcome> {
        let run = Run::new(None)?;
        run.state().variant = variant;
        Run::set_current(Some(Arc::clone(&run)));
        let outcome = self.run_recorded(&run, options);
        Run::set_current(None);
        Ok(Outcome {
            variables: variant.to_string(),
            ..outcome?
        })
    }

    fn run_in(&self, run: &Arc<Run>, options: &Options) -> Outcome {
        let trace = run.state().trace.clone();
        trace.set_origin(self.place(self.line));
        let hide = |name: &String| secret_from(name).iter().for_each(|it| trace.add_secret(it));
        // Hiding goes by pieces, which could change a snapshot. So a secret that the program is not
        // given is hidden only once the snapshots are taken.
        self.secrets
            .iter()
            .filter(|it| self.inherits(it))
            .for_each(hide);
        let options = &options.without(self.known_secrets());
        let mut outcome = match &self.form {
            Form::Workflow(it) => workflow::run(self, it, run, options),
            Form::Scenario(it) => scenario::run(self, it, run, options),
        };
        self.secrets.iter().for_each(hide);
        outcome.hide(&trace.secrets());
        outcome
    }

    fn inherits(&self, variable: &str) -> bool {
        match &self.form {
            Form::Workflow(it) => it.inherit.iter().any(|name| name == variable),
            Form::Scenario(it) => it.fixture.inherits(variable),
        }
    }

    fn cannot_start(&self, error: &Error) -> Outcome {
        let mut outcome = Outcome::new(Verdict::Blocked, error);
        let is_workflow = matches!(self.form, Form::Workflow(_));
        // The engine's advice on a test's settings is for keys that a workflow lacks.
        if is_workflow && ErrorKind::of(error) != ErrorKind::System {
            outcome.notes.clear();
        }
        if self.command[0].contains(' ') {
            outcome.notes.push(match is_workflow {
                true => "no shell reads `command`: list its arguments under `args`".into(),
                false => {
                    "no shell reads `command`: write it as a list, as in `[sh, -c, 'one; two']`"
                        .into()
                }
            });
        }
        outcome
    }

    /// Where a relative `command` starts from.
    fn host_directory(&self) -> PathBuf {
        let below = match &self.form {
            Form::Workflow(it) if it.cwd_in_home().is_none() => &*it.cwd,
            _ => "",
        };
        self.folder().join(below).components().collect()
    }

    fn program(&self) -> PathBuf {
        let name = &self.command[0];
        match (&self.form, name.strip_prefix("~/")) {
            // The home's own path is not known yet.
            (Form::Scenario(it), Some(path)) => {
                let depth = it
                    .cwd
                    .split('/')
                    .filter(|it| !["", "."].contains(it))
                    .count();
                format!("./{}{path}", "../".repeat(depth)).into()
            }
            _ if name.contains('/') => self.host_directory().join(name).components().collect(),
            _ => name.into(),
        }
    }

    /// Why it could not start on this machine now, if that can be told without trying.
    pub fn obstacle(&self) -> Option<String> {
        let program = &self.command[0];
        let has_own_programs = match &self.form {
            Form::Workflow(it) if !self.host_directory().is_dir() => {
                return Some(format!("the working directory `{}` does not exist", it.cwd));
            }
            Form::Workflow(it) => it.env.iter().any(|(name, _)| name == "PATH"),
            Form::Scenario(it) => {
                if let Some(unset) = it.secrets.iter().find(|it| secret_from(it).is_err()) {
                    return Some(format!("the variable {unset} is not set"));
                } else if program.starts_with("~/") {
                    return None;
                }
                it.has_own_programs
            }
        };
        let problem = match program.contains('/') {
            true => "is not an executable file",
            false if has_own_programs => return None,
            false => "is not on PATH",
        };
        find_on_host(self.program().to_str()?)
            .is_none()
            .then(|| format!("`{program}` {problem}"))
    }
}
