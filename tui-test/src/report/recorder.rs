//! Takes one run from its start to a folder with everything in it.

use std::env;
use std::fs;
use std::path::{Path, PathBuf};
use std::time::{Instant, SystemTime};

use super::build::build;
use super::folder::{self, Lock};
use super::index;
use super::link::{relative, url};
use super::media::Effort;
use super::run::{Excerpt, Failure, RunFile, Verdict, read_end, write};
use crate::error::{Context, Result};
use crate::sandbox::Sandbox;
use crate::screen::Screen;
use crate::trace::{Stream, Trace};

/// The lines of source shown on either side of the one that failed.
const CONTEXT: usize = 3;

/// Of a longer log, the end is kept.
const MAX_LOG: u64 = 8 << 20;

/// `TUI_TEST_OUTPUT`, which takes the place of `target/tui-test`.
pub(crate) fn chosen_root() -> Option<PathBuf> {
    let chosen = env::var_os("TUI_TEST_OUTPUT").filter(|it| !it.is_empty());
    chosen.map(PathBuf::from)
}

/// Where a run goes, and what it is called.
pub(crate) struct Plan {
    /// Holds the runs of a suite, and their index.
    pub root: PathBuf,
    /// The run's folder: one or two names below the root.
    pub folder: PathBuf,
    pub name: String,
    pub suite: String,
    /// Whether to write a run that passes, too. `TUI_TEST_RECORD` also turns this on.
    pub record: bool,
    /// Whether old runs under the root may be deleted.
    pub prune: bool,
    /// The command that runs it again.
    pub rerun: String,
}

/// Why a run failed.
pub(crate) struct Fault<'a> {
    pub message: &'a str,
    /// `file:line:column`, or less.
    pub location: Option<&'a str>,
    /// What the location's file is relative to.
    pub base: &'a Path,
    pub screen: Option<&'a Screen>,
}

pub(crate) struct Recorder {
    plan: Plan,
    trace: Trace,
    began: Instant,
    run: RunFile,
    stream: Option<Stream>,
    claimed: Option<(PathBuf, Lock)>,
    /// Further files for the folder, each with its path there.
    attached: Vec<(PathBuf, Vec<u8>)>,
    is_soft: bool,
}

impl Recorder {
    /// Touches the disk only if the run is recorded.
    pub fn start(mut plan: Plan, trace: &Trace) -> Result<Self> {
        let asked = env::var_os("TUI_TEST_RECORD");
        plan.record |= asked.is_some_and(|it| !["", "0", "false"].iter().any(|no| it == *no));
        let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default();
        let mut run = RunFile::new(&plan.name, &plan.suite, now.as_secs());
        run.rerun = plan.rerun.clone();
        let mut recorder = Self {
            plan,
            trace: trace.clone(),
            began: Instant::now(),
            run,
            stream: None,
            claimed: None,
            attached: Vec::new(),
            is_soft: false,
        };
        if recorder.plan.record {
            let folder = recorder.folder()?;
            let stream = trace.stream(&folder);
            recorder.stream = Some(stream.failed_to(|| format!("write `{}`", folder.display()))?);
        }
        Ok(recorder)
    }

    /// Adds a file to the folder, if there is to be one.
    pub fn attach(&mut self, name: &str, text: String) {
        self.attached.push((name.into(), text.into_bytes()));
    }

    /// The test ran to its end, and the fault is its first failed check or snapshot.
    pub fn failed_softly(&mut self) {
        self.is_soft = true;
    }

    /// Reads the logs that the fixture named, for `logs/`.
    pub fn attach_logs(&mut self, sandbox: &Sandbox) {
        let secrets = self.trace.secrets();
        let logs = sandbox.logs().iter().filter_map(|log| {
            // A program that failed early may not have written its log.
            let path = sandbox
                .resolve_file(log)
                .ok()
                .filter(|path| path.exists())?;
            let name = path.strip_prefix(sandbox.home());
            let name = name.or(path.strip_prefix(sandbox.root())).ok()?;
            let (_, bytes) = read_end(&path, MAX_LOG)
                .unwrap_or_else(|it| (0, format!("failed to read it: {it}\n").into()));
            Some((Path::new("logs").join(name), secrets.file(bytes)))
        });
        self.attached.extend(logs);
    }

    /// The run's folder, made now if need be.
    fn folder(&mut self) -> Result<PathBuf> {
        if let Some((folder, _)) = &self.claimed {
            return Ok(folder.clone());
        }
        let wanted = self.plan.root.join(&self.plan.folder);
        let what = || format!("write `{}`", wanted.display());
        fs::create_dir_all(&self.plan.root).failed_to(what)?;
        let _root = Lock::wait(&self.plan.root).failed_to(what)?;
        let (folder, lock) = folder::claim(&wanted).failed_to(what)?;
        self.run.write(&folder)?;
        self.claimed = Some((folder.clone(), lock));
        Ok(folder)
    }

    /// Returns the run's folder, unless it passed unrecorded. That clears its earlier failure.
    pub fn finish(mut self, fault: Option<Fault<'_>>) -> Result<Option<PathBuf>> {
        self.stream = None;
        if fault.is_none() && !self.plan.record {
            return self.clear_failure().map(|()| None);
        }
        // A finding's trace is whole before its recorder starts.
        let duration = self.began.elapsed().max(self.trace.length());
        self.run.duration = Some(duration.as_micros() as u64);
        let folder = self.folder()?;
        self.run.verdict = fault.as_ref().map_or(Verdict::Passed, |_| Verdict::Failed);
        if let Some(fault) = fault {
            self.run.failure = Some(self.describe(&fault));
            if let Some(screen) = fault.screen {
                self.trace.failed_on(screen);
                self.attach(
                    "screen.txt",
                    self.trace.secrets().screen(screen).text() + "\n",
                );
            }
        }
        self.attach("steps.txt", self.trace.listing());
        for (name, contents) in &self.attached {
            write(&folder.join(name), contents)?;
        }
        let saved = self.trace.save(&folder);
        saved.failed_to(|| format!("write `{}`", folder.display()))?;
        self.run.write(&folder)?;
        let effort = match self.plan.record {
            true => Effort::Full,
            false => Effort::Quick,
        };
        let index = self.plan.root.join(index::INDEX);
        let link = index::may_replace(&index).then(|| url(&relative(&folder, &index)));
        build(&folder, effort, link)?;
        index::refresh(&self.plan.root, self.plan.prune)?;
        Ok(Some(folder))
    }

    fn clear_failure(&self) -> Result<()> {
        let (root, wanted) = (&self.plan.root, self.plan.root.join(&self.plan.folder));
        // Another test's own name may end in `-2`.
        let is_stale = |run: RunFile| run.verdict != Verdict::Passed && run.name == self.plan.name;
        for folder in folder::claimed(&wanted) {
            if RunFile::read(&folder).is_ok_and(is_stale)
                && Lock::wait(root).is_ok_and(|_root| folder::remove(&folder))
            {
                index::refresh(root, self.plan.prune)?;
            }
        }
        Ok(())
    }

    fn describe(&self, fault: &Fault<'_>) -> Failure {
        let secrets = self.trace.secrets();
        let source = fault.location.and_then(|location| {
            let mut parts = location.split(':');
            let (file, line) = (parts.next()?, parts.next()?.parse::<usize>().ok()?);
            let text = fs::read_to_string(fault.base.join(file)).ok()?;
            let first = line.saturating_sub(CONTEXT).max(1);
            let lines = text.lines().take(line + CONTEXT).skip(first - 1);
            let text = cut(&secrets.text(&lines.collect::<Vec<_>>().join("\n")));
            Some(Excerpt { first, line, text })
        });
        Failure {
            message: cut(&secrets.text(fault.message)),
            location: fault.location.map(str::to_owned),
            source,
            soft: Some(self.is_soft),
        }
    }
}

/// An `assert_eq!` of two large values would make `run.json` slow for the index to read.
fn cut(text: &str) -> String {
    match text.char_indices().nth(20_000) {
        Some((end, _)) => format!("{}…", &text[..end]),
        None => text.to_owned(),
    }
}
