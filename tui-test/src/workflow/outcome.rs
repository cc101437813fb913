//! What goes into a run, and what comes out.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

/// What a run takes from outside the manifest.
#[derive(Clone, Default)]
pub struct Options {
    /// The value of `AF_BASE_URL`, in place of our own.
    pub base_url: Option<String>,
    /// Stores each snapshot instead of comparing it.
    pub update_snapshots: bool,
    /// Records the run, in a folder of its name here.
    pub trace: Option<PathBuf>,
    /// Told of each step as it happens.
    pub watcher: Option<Watcher>,
}

type Watcher = Arc<dyn Fn(Event<'_>) + Send + Sync>;

impl Options {
    pub(super) fn tell(&self, event: Event<'_>) {
        if let Some(watcher) = &self.watcher {
            watcher(event);
        }
    }
}

/// One step of a run.
#[derive(Clone, Copy, Debug)]
pub enum Event<'a> {
    /// An entry of `input` is being sent.
    Input(&'a str),
    /// A screen that differs from the last, in a frame.
    Screen(&'a str),
    /// Whole lines from a pipe.
    Output(&'a str),
}

/// How a workflow ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The program did all that the workflow says.
    Passed,
    /// It did not.
    Failed,
    /// The run cannot tell.
    Blocked,
}

impl fmt::Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(match self {
            Self::Passed => "passed",
            Self::Failed => "failed",
            Self::Blocked => "blocked",
        })
    }
}

/// The result of one workflow.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// How it ended.
    pub verdict: Verdict,
    /// Why, in one line.
    pub reason: String,
    /// Lines that help to explain it. They may quote the screen.
    pub notes: Vec<String>,
    /// The text of each screen in order, or of all that a pipe carried.
    pub screens: Vec<String>,
    /// The last screen, or the end of the output, in a frame.
    pub last_view: Option<String>,
    /// The folder with its trace, if one was written.
    pub files: Option<PathBuf>,
    /// How long it took.
    pub duration: Duration,
    /// Nothing but its snapshot is wrong.
    pub(crate) is_mismatch: bool,
}

impl Outcome {
    /// The first line of `message` is the reason, and the rest are notes.
    pub(super) fn new(verdict: Verdict, message: impl fmt::Display) -> Self {
        let message = message.to_string();
        let mut lines = message.lines().map(super::printable);
        Self {
            verdict,
            reason: lines.next().unwrap_or_default(),
            notes: lines.collect(),
            screens: Vec::new(),
            last_view: None,
            files: None,
            duration: Duration::ZERO,
            is_mismatch: false,
        }
    }
}
