//! Runs one workflow to its verdict, in a sandbox of its own.

mod play;
mod record;
mod verdict;

use std::path::PathBuf;
use std::sync::Arc;
use std::time::Instant;

use super::{Options, Outcome, Verdict, Workflow};
use crate::condition::regex;
use crate::error::{Error, ErrorKind};
use crate::sandbox::{Clock, Fixture, Sandbox, find_on_host, pass_backtrace};
use crate::terminal::Run;

const BASE_URL: &str = "AF_BASE_URL";

/// What both modes work with.
struct Job<'a> {
    workflow: &'a Workflow,
    options: &'a Options,
    run: &'a Run,
    /// Its deadline is the end of the budget.
    clock: Clock,
}

impl Job<'_> {
    fn is_over_budget(&self) -> bool {
        self.clock.overdue().is_some()
    }

    /// Whether meeting the expectations is not yet the end.
    fn watches_to_the_end(&self) -> bool {
        !self.workflow.never.is_empty() || self.workflow.exit.is_some()
    }
}

impl Workflow {
    /// Runs it. When this returns, its processes and its private home are gone.
    pub fn run(&self, options: &Options) -> Outcome {
        let started = Instant::now();
        let outer = Run::current();
        let mut outcome = match outer.clone().map_or_else(|| Run::new(None), Ok) {
            Ok(run) => {
                Run::set_current(Some(Arc::clone(&run)));
                let outcome = match outer {
                    Some(_) => self.run_in(&run, options),
                    None => self.run_recorded(&run, options),
                };
                Run::set_current(outer);
                outcome
            }
            Err(error) => Outcome::new(Verdict::Blocked, error),
        };
        if outcome.duration.is_zero() {
            outcome.duration = started.elapsed();
        }
        outcome
    }

    fn run_in(&self, run: &Run, options: &Options) -> Outcome {
        let mut fixture = self.fixture(options);
        run.state().trace.set_origin(self.place());
        fixture.launch.trace = Some(run.state().trace.clone());
        // Not the run's own clock: a spent budget is one way to pass, and a missed deadline is not.
        let sandbox = match Clock::from_env().and_then(|clock| Sandbox::create(&fixture, clock)) {
            Ok(sandbox) => sandbox,
            Err(error) => return Outcome::new(Verdict::Blocked, error),
        };
        let job = Job {
            workflow: self,
            options,
            run,
            clock: sandbox.clock().clone(),
        };
        let outcome = sandbox.populate(&fixture).and_then(|()| {
            job.clock.set_deadline(Some(self.budget));
            play::run(&job, &sandbox, fixture.launch)
        });
        let mut outcome = outcome.unwrap_or_else(|error| self.cannot_start(&error));
        if outcome.verdict != Verdict::Passed {
            outcome.notes.extend(
                sandbox
                    .mark_failed()
                    .map(|root| format!("sandbox kept: {}", root.display())),
            );
        }
        if let Err(error) = sandbox.supervisor().tear_down() {
            match outcome.verdict {
                Verdict::Passed => {
                    (outcome.verdict, outcome.reason) = (Verdict::Blocked, error.to_string())
                }
                _ => outcome.notes.push(error.to_string()),
            }
        }
        outcome
    }

    fn cannot_start(&self, error: &Error) -> Outcome {
        let mut outcome = Outcome::new(Verdict::Blocked, error);
        // The engine's advice on a test's settings is for Rust scenarios.
        if ErrorKind::of(error) != ErrorKind::System {
            outcome.notes.clear();
        }
        if self.command[0].contains(' ') {
            outcome
                .notes
                .push("no shell reads `command`: list its arguments under `args`".into());
        }
        outcome
    }

    /// Where a relative `command` starts from. No program of the user's is in the private home.
    fn host_directory(&self) -> PathBuf {
        self.folder()
            .join(self.cwd_in_home().map_or(&*self.cwd, |_| ""))
            .components()
            .collect()
    }

    fn program(&self) -> PathBuf {
        match self.command[0].contains('/') {
            true => self
                .host_directory()
                .join(&self.command[0])
                .components()
                .collect(),
            false => self.command[0].clone().into(),
        }
    }

    /// Why the program could not start on this machine now, if that can be told without trying.
    pub fn obstacle(&self) -> Option<String> {
        if !self.host_directory().is_dir() {
            return Some(format!(
                "the working directory `{}` does not exist",
                self.cwd
            ));
        }
        let program = &self.command[0];
        let problem = match program.contains('/') {
            true => "is not an executable file",
            false if self.env.iter().any(|(name, _)| name == "PATH") => return None,
            false => "is not on PATH",
        };
        find_on_host(self.program().to_str()?)
            .is_none()
            .then(|| format!("`{program}` {problem}"))
    }

    fn fixture(&self, options: &Options) -> Fixture {
        let mut fixture = Fixture::new();
        fixture
            .command([self.program()])
            .args(&self.command[1..])
            .timeout(self.budget);
        match self.cwd_in_home() {
            Some(path) => fixture.dir(path).cwd(path),
            None => fixture.host_cwd(self.host_directory()),
        };
        if let Some((cols, rows)) = self.screen {
            fixture.size(cols, rows);
        }
        if self.allow_panics {
            fixture.allow_panics();
        }
        if !self.snapshot {
            pass_backtrace(&mut fixture);
        }
        fixture.env_inherit(BASE_URL);
        self.inherit.iter().fold(&mut fixture, Fixture::env_inherit);
        let base_url = options.base_url.iter().map(|url| (BASE_URL, url));
        for (name, value) in self
            .env
            .iter()
            .map(|(name, value)| (&**name, value))
            .chain(base_url)
        {
            fixture.env(name, value);
        }
        for (path, text) in &self.files {
            fixture.file(path, text);
        }
        self.masks
            .iter()
            .map(regex)
            .fold(&mut fixture, Fixture::mask);
        fixture
    }
}
