//! What goes into a run, and what comes out.

use std::fmt;
use std::path::PathBuf;
use std::sync::Arc;
use std::time::Duration;

use crate::trace::Secrets;

/// What a run takes from outside the manifest.
#[derive(Clone, Default)]
pub struct Options {
    /// The value of `AF_BASE_URL`, in place of our own.
    pub base_url: Option<String>,
    /// Stores each snapshot instead of comparing it.
    pub update_snapshots: bool,
    /// Records the run, in a folder of its name here.
    pub trace: Option<PathBuf>,
    /// In place of `TUI_TEST_REPEAT`.
    pub repeat: Option<u32>,
    /// In place of `TUI_TEST_CHAOS`.
    pub chaos: Option<String>,
    /// Told of each step as it happens.
    pub watcher: Option<Watcher>,
}

type Watcher = Arc<dyn Fn(Event<'_>) + Send + Sync>;

impl Options {
    /// The same, with a watcher that is told none of these.
    pub(super) fn without(&self, secrets: Secrets) -> Self {
        let watcher = self.watcher.clone().map(|watcher| -> Watcher {
            Arc::new(move |event| match event {
                Event::Input(text) => watcher(Event::Input(&secrets.text(text))),
                Event::Step(text) => watcher(Event::Step(&secrets.text(text))),
                Event::Screen(text) => watcher(Event::Screen(&secrets.text(text))),
                Event::Output(text) => watcher(Event::Output(&secrets.text(text))),
            })
        });
        Self {
            watcher,
            ..self.clone()
        }
    }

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
    /// A scenario's step is being played.
    Step(&'a str),
    /// A screen that differs from the last, in a frame.
    Screen(&'a str),
    /// Whole lines from a pipe.
    Output(&'a str),
}

/// How a test ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Verdict {
    /// The program did all that the test says.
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

/// The result of one test.
#[derive(Clone, Debug)]
pub struct Outcome {
    /// How it ended.
    pub verdict: Verdict,
    /// Why, in one line.
    pub reason: String,
    /// Lines that help to explain it. They may quote the screen.
    pub notes: Vec<String>,
    /// What the user should know, whatever the verdict.
    pub warnings: Vec<String>,
    /// The line of the step that failed.
    pub line: Option<usize>,
    /// The variables that replay this run, each followed by a space.
    pub variables: String,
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
    pub(super) fn hide(&mut self, secrets: &Secrets) {
        let texts = [&mut self.notes, &mut self.warnings, &mut self.screens]
            .into_iter()
            .flatten();
        for text in texts.chain([&mut self.reason]).chain(&mut self.last_view) {
            *text = secrets.text(text);
        }
    }

    /// For a failure of ours after the verdict, which a pass does not survive.
    pub(super) fn note_failure(&mut self, error: impl fmt::Display) {
        match self.verdict {
            Verdict::Passed => (self.verdict, self.reason) = (Verdict::Blocked, error.to_string()),
            _ => self.notes.push(error.to_string()),
        }
    }

    /// The first line of `message` is the reason, and the rest are notes.
    pub(super) fn new(verdict: Verdict, message: impl fmt::Display) -> Self {
        let message = message.to_string();
        let mut lines = message.lines().map(super::printable);
        Self {
            verdict,
            reason: lines.next().unwrap_or_default(),
            notes: lines.collect(),
            warnings: Vec::new(),
            line: None,
            variables: String::new(),
            screens: Vec::new(),
            last_view: None,
            files: None,
            duration: Duration::ZERO,
            is_mismatch: false,
        }
    }
}
