//! The one answer to "has the program crashed?". A program that crashes leaves its last screen
//! standing, which must not pass for a calm one.

mod panic;
mod report;

use std::process::ExitStatus;

pub(super) use panic::Panic;

use super::observer::{Event, Observer};
use super::transport::Transport;
use crate::condition::{Condition, Scene};
use crate::emulator::Transcript;
use crate::error::{Error, ErrorKind, Result};
use crate::input::Signal;
use crate::process::{describe_exit, find_bytes};
use crate::screen::Screen;
use crate::system::{ExitStatusExt, signals};
use report::Report;

/// At least this much of the output since the last input is kept, to find a report in.
const RECENT: usize = 64 << 10;

/// How many lines of a report are quoted.
const MAX_QUOTED: usize = 200;

/// How many of the test's latest waits may stand for a report.
const MAX_AWAITED: usize = 16;

const RUST_PANIC: i32 = 101;

/// The signals that a shell reports as 128 and their number, and that no program exits with by
/// choice. Many exit with 129 for bad usage, and with 130 when they are cancelled.
const FATAL: [i32; 8] = [
    signals::SIGABRT,
    signals::SIGBUS,
    signals::SIGFPE,
    signals::SIGILL,
    signals::SIGKILL,
    signals::SIGSEGV,
    signals::SIGTERM,
    signals::SIGTRAP,
];

const PANICKED: &[u8] = b"panicked at";

#[derive(Default)]
pub(crate) struct Crashes {
    pub(super) allows_panics: bool,
    exit: Option<ExitStatus>,
    /// The test has asked for the exit, so a crash is no surprise to it.
    is_exit_awaited: bool,
    /// The signals that the test has caused.
    caused: Vec<i32>,
    /// Since the last input, and since the one before.
    recent: Turn,
    earlier: Turn,
    /// The program has had its time to die of a traceback in the recent output.
    has_had_time: bool,
    /// The last screen before an input that had no traceback on it, and whether a later one had.
    calm_screen: Option<Screen>,
    shows_traceback: bool,
    /// Where in the recent output a panic's report may begin.
    suspect: Option<usize>,
    /// The first panic of a thread that the test has not waited for.
    thread_panic: Option<Report>,
}

/// What followed one input.
#[derive(Default)]
struct Turn {
    output: Vec<u8>,
    awaited: Vec<Condition>,
}

impl Turn {
    fn has_awaited(&self, report: &Report) -> bool {
        self.awaited.iter().any(|it| report.is_meant_by(it))
    }
}

pub(crate) struct Crash {
    /// `None` if only a thread has died.
    exit: Option<ExitStatus>,
    report: Option<Report>,
}

impl Crash {
    pub fn headline(&self, name: &str) -> String {
        match self.exit {
            Some(status) => format!("{name} {}", describe_exit(status)),
            None => format!("a thread of {name} panicked"),
        }
    }

    pub fn error(&self, name: &str) -> Error {
        let error = ErrorKind::Crashed.error(self.headline(name));
        error.with_notes(self.quote()).note(match self.exit {
            Some(_) => "if it is meant to crash, wait for its exit first",
            None => {
                "if it is meant to, wait for the panic's message, or call `Fixture::allow_panics` (`allow_panics: true` in YAML)"
            }
        })
    }

    /// All of the program's own report.
    pub fn text(&self) -> Option<&str> {
        self.report.as_ref().map(|it| it.text.trim_end())
    }

    /// The program's own report, for ours.
    pub fn quote(&self) -> Vec<String> {
        let lines = self.text().into_iter().flat_map(str::lines);
        let mut lines: Vec<String> = lines
            .map(|it| format!("  | {it}").trim_end().into())
            .collect();
        if lines.len() > MAX_QUOTED {
            let cut = format!("  | ({} lines left out)", lines.len() - MAX_QUOTED);
            lines.splice(MAX_QUOTED / 2..lines.len() - MAX_QUOTED / 2, [cut]);
        }
        lines
    }
}

fn plain_text(bytes: &[u8]) -> String {
    let mut transcript = Transcript::default();
    transcript.read_all(bytes);
    // A report may have been swallowed by a control string that the crash left open.
    transcript.text + &transcript.labels
}

impl Crashes {
    pub fn new(allows_panics: bool) -> Self {
        Self {
            allows_panics,
            ..Self::default()
        }
    }

    /// Input is about to be sent. A report from before it counts only if nothing is printed after it.
    pub(super) fn note_input(&mut self, transport: &dyn Transport, screen: &Screen) {
        self.find_thread_panic(transport);
        self.shows_traceback = (self.shows_traceback
            || report::may_quote_source(&self.recent.output))
            && report::may_quote_source(screen.text().as_bytes());
        if !self.shows_traceback {
            self.calm_screen = Some(screen.clone());
        }
        self.earlier = std::mem::take(&mut self.recent);
        (self.suspect, self.has_had_time) = (None, false);
    }

    pub(super) fn note_signal(&mut self, signal: Signal) {
        if !self.caused.contains(&signal.number()) {
            self.caused.push(signal.number());
        }
    }

    pub fn note_exit_awaited(&mut self) {
        self.is_exit_awaited = true;
    }

    /// The test has been told of the crash, and goes on.
    pub fn forgive(&mut self) {
        (self.is_exit_awaited, self.allows_panics, self.thread_panic) = (true, true, None);
    }

    /// The test has seen `condition` met, perhaps by a crash's report.
    pub fn note_awaited(&mut self, condition: &Condition) {
        self.thread_panic
            .take_if(|report| report.is_meant_by(condition));
        if self.recent.awaited.len() == MAX_AWAITED {
            _ = self.recent.awaited.remove(0);
        }
        self.recent.awaited.push(condition.clone());
    }

    /// Whether the output may hold a report, or the start of one, that quotes the program's code.
    pub fn may_quote(&self) -> bool {
        [&self.recent, &self.earlier]
            .iter()
            .any(|it| report::may_quote_source(&it.output))
    }

    /// Whether `condition` is met only by such a quotation. `None` if there is no report, though
    /// Node's is known for one only by its last line. A pager, an editor or a shell `may_show` a
    /// report that is not its own.
    pub fn only_quotes(&self, condition: &Condition, may_show: bool) -> Option<bool> {
        let recent = plain_text(&self.recent.output);
        let with_earlier = || Report::in_output(&(plain_text(&self.earlier.output) + &recent));
        let report = Report::in_output(&recent).or_else(with_earlier)?;
        let was_there = self
            .calm_screen
            .iter()
            .any(|it| condition.judge(&Scene::of(it)));
        Some(!was_there && report.only_quotes(condition) && (!may_show || report.is_from_here()))
    }

    /// Whether there may be a traceback that the program is about to die of. True once an input.
    pub(super) fn take_suspicion(&mut self) -> bool {
        !self.has_had_time
            && report::may_quote_source(&self.recent.output)
            && !std::mem::replace(&mut self.has_had_time, true)
    }

    /// Whether a Rust program's output may differ by `RUST_BACKTRACE`.
    pub fn may_show_backtrace(&self) -> bool {
        self.suspect.is_some() || self.thread_panic.is_some()
    }

    fn find_thread_panic(&mut self, transport: &dyn Transport) {
        if self.suspect.is_none() || self.thread_panic.is_some() || self.allows_panics {
            return;
        }
        let text = plain_text(&self.recent.output);
        let reports = Panic::all_in(&text).filter(|(_, panic)| transport.has_panicked(panic));
        let mut reports = reports.map(|(at, _)| Report::of_panic(&text, at));
        self.thread_panic = reports.find(|report| !self.recent.has_awaited(report));
    }

    /// The report that the output ends with. A dying program may have waited for one more key.
    fn last_report(&self) -> Option<Report> {
        let text = plain_text(&self.recent.output);
        // A shell or a pager has only been showing it.
        let was_shown =
            self.allows_panics || find_bytes(&self.recent.output, b"\x1b[?1049l").is_some();
        let is_status_of_a_report = matches!(self.exit.and_then(|it| it.code()), Some(1 | 2));
        if !text.trim().is_empty() || was_shown || !is_status_of_a_report {
            return Report::in_output(&text);
        }
        Report::in_output(&plain_text(&self.earlier.output))
            .filter(|it| !self.earlier.has_awaited(it))
    }

    /// The exit and any report, whether they are meant or not.
    pub(super) fn report(&self) -> Crash {
        let report = self.last_report();
        Crash {
            exit: self.exit,
            report,
        }
    }

    pub(super) fn find(&mut self, transport: &dyn Transport) -> Option<Crash> {
        if let Some(status) = self.exit {
            let report = self.last_report();
            if self.is_crash(status, report.as_ref()) {
                let is_meant = self.is_exit_awaited
                    || report
                        .as_ref()
                        .is_some_and(|it| self.recent.has_awaited(it));
                let report = report.or(self.thread_panic.clone());
                return (!is_meant).then_some(Crash {
                    exit: self.exit,
                    report,
                });
            }
        }
        self.find_thread_panic(transport);
        let report = Some(self.thread_panic.clone()?);
        Some(Crash { exit: None, report })
    }

    /// Any other failure may be the very screen that a test wants, such as a usage message.
    fn is_crash(&self, status: ExitStatus, report: Option<&Report>) -> bool {
        let by_shell = status
            .code()
            .map(|code| code - 128)
            .filter(|it| FATAL.contains(it));
        let is_interrupt =
            |report: &Report| report.is_interrupt() && self.caused.contains(&signals::SIGINT);
        match status.signal().or(by_shell) {
            Some(signal) => !self.caused.contains(&signal),
            None => {
                status.code() == Some(RUST_PANIC)
                    || report.is_some_and(|it| it.explains(status) && !is_interrupt(it))
            }
        }
    }
}

impl Observer for Crashes {
    fn observe(&mut self, event: &Event<'_>) -> Result<()> {
        match event {
            Event::Output(bytes) => {
                let recent = &mut self.recent.output;
                if recent.len() > 2 * RECENT {
                    // A flood must not push out the start of a report that has yet to be judged.
                    let oldest = &recent[..recent.len() - RECENT + 256];
                    let start = self.suspect.or_else(|| report::first_opening(oldest));
                    let kept = start.map_or(0..0, |at| {
                        at.saturating_sub(256)..(at + 4096).min(recent.len())
                    });
                    recent.drain(kept.end..(recent.len() - RECENT).max(kept.end));
                    recent.drain(..kept.start);
                    self.suspect = self.suspect.map(|at| at - kept.start);
                }
                let from = recent.len().saturating_sub(PANICKED.len());
                recent.extend_from_slice(bytes);
                let found = || Some(from + find_bytes(&recent[from..], PANICKED)?);
                self.suspect = self.suspect.or_else(found);
            }
            Event::Exit(status) => self.exit = Some(*status),
            _ => {}
        }
        Ok(())
    }
}
