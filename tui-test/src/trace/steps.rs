//! Steps, and how a failure report lists them.

use std::fmt::Write;
use std::panic::Location;
use std::sync::Arc;
use std::time::{Duration, Instant};

use super::HelperCall;
use super::log::Log;

/// How many steps the line in a failure report shows.
const STEPS_IN_SUMMARY: usize = 12;

/// One call on a terminal.
#[derive(Clone)]
pub(super) struct Step {
    pub id: u64,
    pub serial: u64,
    pub terminal: usize,
    /// Such as `press o` or `wait "old"`.
    pub label: String,
    pub description: Option<String>,
    pub location: &'static Location<'static>,
    /// Where it is written, if not in Rust.
    pub origin: Option<Arc<str>>,
    /// The `#[tui_steps]` helpers it ran in, outermost first.
    pub helpers: Vec<Arc<HelperCall>>,
    pub is_wait: bool,
    /// It moves a virtual clock, and waits for the program to follow.
    pub moves_clock: bool,
    pub at: Instant,
    /// When the program was ready for this step's input.
    pub sent: Option<Instant>,
    /// `None` while it runs, and for good if it fails.
    pub end: Option<Instant>,
    /// The program's time as it began and as it was left, on a virtual clock.
    pub clock: Option<[Duration; 2]>,
    pub key_to_screen: Option<Duration>,
    /// The pixels at which a mouse button went down or up.
    pub clicks: Vec<(u32, u32)>,
}

impl Step {
    pub fn place(&self) -> String {
        self.origin
            .as_deref()
            .map_or_else(|| self.location.to_string(), str::to_owned)
    }

    fn text(&self) -> String {
        match self.end.filter(|_| self.is_wait) {
            Some(end) => {
                let took = self.clock.map_or(end - self.at, |[from, to]| to - from);
                format!("{} {}ms", self.label, took.as_millis())
            }
            None => self.label.clone(),
        }
    }
}

fn finished(log: &Log) -> impl Iterator<Item = &Step> {
    log.steps.iter().filter(|step| step.end.is_some())
}

pub(super) fn summary(log: &Log, open: &[Arc<HelperCall>]) -> String {
    let mut parts: Vec<String> = Vec::new();
    let mut last_helper = None;
    for step in finished(log) {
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
    let earlier = hidden + log.dropped_steps;
    let earlier = (earlier > 0).then(|| format!("({earlier} earlier)"));
    let shown = parts[hidden..].iter().map(|part| log.secrets.text(part));
    let parts: Vec<String> = earlier.into_iter().chain(shown).collect();
    parts.join(", ")
}

pub(super) fn listing(log: &Log) -> String {
    let mut text = String::new();
    if log.dropped_steps > 0 {
        let _ = writeln!(text, "({} earlier steps dropped)", log.dropped_steps);
    }
    let mut shown: &[Arc<HelperCall>] = &[];
    for step in finished(log) {
        let mut line = |depth: usize, label: &str, at: String| {
            let (time, indent) = ((step.at - log.began).as_secs_f64(), "  ".repeat(depth));
            let label = log.secrets.text(label);
            let _ = writeln!(text, "{time:8.3}s  {indent}{label}  ({at})");
        };
        let pairs = shown.iter().zip(&step.helpers);
        let shared = pairs.take_while(|(a, b)| Arc::ptr_eq(a, b)).count();
        for (depth, call) in step.helpers.iter().enumerate().skip(shared) {
            line(depth, &call.label, call.location.to_string());
        }
        let label = match &step.description {
            Some(description) => format!("{}: {description}", step.text()),
            None => step.text(),
        };
        line(step.helpers.len(), &label, step.place());
        shown = &step.helpers;
    }
    text
}
