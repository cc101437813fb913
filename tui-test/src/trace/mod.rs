//! The append-only log of what a run did.

mod helper;

use std::collections::VecDeque;
use std::fmt::Write;
use std::panic::Location;
use std::sync::Arc;
use std::time::{Duration, Instant};

pub use helper::HelperGuard;
pub(crate) use helper::{HelperCall, open_helpers};

/// Older steps are dropped, so that a scenario that loops does not grow without bound.
const MOST_STEPS: usize = 10_000;

/// How many steps the line in a failure report shows.
const STEPS_IN_SUMMARY: usize = 12;

/// One call on a terminal.
#[derive(Clone, Debug)]
pub(crate) struct Step {
    /// Such as `press o` or `wait "old"`.
    pub label: String,
    pub location: &'static Location<'static>,
    /// The `#[tui_steps]` helpers it ran in, outermost first.
    pub helpers: Vec<Arc<HelperCall>>,
    /// Since the run began.
    pub at: Duration,
    /// How long a wait took.
    pub waited: Option<Duration>,
}

#[derive(Debug)]
pub(crate) struct Trace {
    began: Instant,
    steps: VecDeque<Step>,
    dropped: usize,
}

impl Trace {
    pub fn new() -> Self {
        Self {
            began: Instant::now(),
            steps: VecDeque::new(),
            dropped: 0,
        }
    }

    /// Logs a step that began at `started` and has just succeeded.
    pub fn push(
        &mut self,
        label: String,
        location: &'static Location<'static>,
        started: Instant,
        is_wait: bool,
    ) {
        if self.steps.len() == MOST_STEPS {
            self.steps.pop_front();
            self.dropped += 1;
        }
        self.steps.push_back(Step {
            label,
            location,
            helpers: open_helpers(),
            at: started.saturating_duration_since(self.began),
            waited: is_wait.then(|| started.elapsed()),
        });
    }

    /// The latest steps on one line. A helper stands for its steps, unless it is still `open`.
    pub fn summary(&self, open: &[Arc<HelperCall>]) -> String {
        let mut parts: Vec<String> = Vec::new();
        let mut last_helper = None;
        for step in &self.steps {
            let is_open = |call: &&Arc<HelperCall>| open.iter().any(|it| Arc::ptr_eq(it, call));
            let helper = step.helpers.iter().find(|call| !is_open(call));
            match helper {
                Some(call) if last_helper.is_some_and(|last| Arc::ptr_eq(last, call)) => {}
                Some(call) => parts.push(call.label.clone()),
                None => parts.push(step.text()),
            }
            last_helper = helper;
        }
        let hidden = parts.len().saturating_sub(STEPS_IN_SUMMARY);
        if hidden + self.dropped > 0 {
            parts.splice(..hidden, [format!("({} earlier)", hidden + self.dropped)]);
        }
        parts.join(", ")
    }

    /// Every step on a line of its own, under the helpers it ran in.
    pub fn listing(&self) -> String {
        let mut text = String::new();
        if self.dropped > 0 {
            let _ = writeln!(text, "({} earlier steps dropped)", self.dropped);
        }
        let mut shown: &[Arc<HelperCall>] = &[];
        for step in &self.steps {
            let mut line = |depth: usize, label: &str, at: &Location<'_>| {
                let (time, indent) = (step.at.as_secs_f64(), "  ".repeat(depth));
                let _ = writeln!(text, "{time:8.3}s  {indent}{label}  ({at})");
            };
            let pairs = shown.iter().zip(&step.helpers);
            let shared = pairs.take_while(|(a, b)| Arc::ptr_eq(a, b)).count();
            for (depth, call) in step.helpers.iter().enumerate().skip(shared) {
                line(depth, &call.label, call.location);
            }
            line(step.helpers.len(), &step.text(), step.location);
            shown = &step.helpers;
        }
        text
    }
}

impl Step {
    fn text(&self) -> String {
        match self.waited {
            Some(waited) => format!("{} {}ms", self.label, waited.as_millis()),
            None => self.label.clone(),
        }
    }
}
