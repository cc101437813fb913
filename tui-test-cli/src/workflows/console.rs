//! What a person sees of a run: progress, steps, failures and a summary.

use std::fmt::Write as _;
use std::io::{IsTerminal, Write};
use std::path::PathBuf;
use std::sync::{Mutex, PoisonError};
use std::time::Instant;

use clap::builder::styling::{AnsiColor, Style};
use tui_test::__private::workflow::{Event, Manifest, Outcome, Refusal, Test, Verdict, printable};

use super::{Finished, counted, invocation, rerun, tally};

const BOLD: Style = Style::new().bold();

fn style_of(verdict: Verdict) -> Style {
    let color = match verdict {
        Verdict::Passed => AnsiColor::Green,
        Verdict::Failed => AnsiColor::Red,
        Verdict::Blocked => AnsiColor::Yellow,
    };
    color.on_default().bold()
}

/// Styles are dropped for a pipe and under `NO_COLOR`. A reader that has gone does not stop the run.
pub(crate) fn say(to_stderr: bool, text: &str) {
    let _ = match to_stderr {
        true => anstream::stderr().write_all(text.as_bytes()),
        false => anstream::stdout().write_all(text.as_bytes()),
    };
}

pub(super) fn refuse(refusal: &Refusal) {
    let red = style_of(Verdict::Failed);
    let painted = |line: &str| match line.split_once(':') {
        Some((code, rest)) if code.starts_with("error[") => {
            format!("{red}{code}{red:#}{BOLD}:{rest}{BOLD:#}\n")
        }
        _ => format!("{line}\n"),
    };
    say(
        true,
        &refusal.to_string().lines().map(painted).collect::<String>(),
    );
}

pub(super) fn warn(manifest: &Manifest) {
    manifest
        .warnings
        .iter()
        .for_each(|it| say(true, &it.render("warning", &manifest.path)));
}

pub(super) struct Console {
    manifest: PathBuf,
    total: usize,
    to_stderr: bool,
    /// Whether a last line says what is running.
    is_live: bool,
    started: Instant,
    progress: Mutex<Progress>,
}

#[derive(Default)]
struct Progress {
    done: usize,
    running: Vec<String>,
    /// The length of the live line now on the screen.
    shown: usize,
}

impl Console {
    pub fn start(manifest: &Manifest, tests: &[&Test], to_stderr: bool) -> Self {
        let mut heading = format!(
            "running {} from {}",
            counted(tests.iter().copied()),
            printable(&manifest.path.to_string_lossy())
        );
        if manifest.left_alone() > 0 {
            let _ = write!(
                heading,
                " (not the {} under `workflows`)",
                manifest.left_alone()
            );
        }
        say(to_stderr, &(heading + "\n"));
        Self {
            manifest: manifest.path.clone(),
            total: tests.len(),
            to_stderr,
            is_live: std::io::stderr().is_terminal(),
            started: Instant::now(),
            progress: Mutex::default(),
        }
    }

    /// Prints `text` above the live line.
    fn update(&self, text: &str, change: impl FnOnce(&mut Progress)) {
        let mut progress = self.progress.lock().unwrap_or_else(PoisonError::into_inner);
        change(&mut progress);
        if progress.shown > 0 {
            let _ = write!(
                std::io::stderr(),
                "\r{}\r",
                " ".repeat(std::mem::take(&mut progress.shown))
            );
        }
        say(self.to_stderr, text);
        if self.is_live && !progress.running.is_empty() {
            let line = format!(
                "[{}/{}] {}",
                progress.done,
                self.total,
                progress.running.join(", ")
            );
            // Short and one cell a character, so that it does not wrap and can be erased.
            let line: String = line
                .chars()
                .take(39)
                .map(|c| if c.is_ascii() { c } else { '?' })
                .collect();
            progress.shown = line.len();
            say(true, &line);
        }
    }

    pub fn begin(&self, test: &Test, watching: bool) {
        let name = printable(&test.name);
        let text = watching.then(|| {
            format!(
                "{BOLD}{name}{BOLD:#}: run {}\n",
                printable(&invocation(test))
            )
        });
        self.update(&text.unwrap_or_default(), |progress| {
            progress.running.push(name)
        });
    }

    pub fn step(&self, name: &str, event: Event<'_>) {
        let name = format!("{BOLD}{}{BOLD:#}", printable(name));
        let text = match event {
            Event::Input(entry) => format!("{name}: input {entry:?}\n"),
            Event::Step(label) => format!("{name}: {}\n", printable(label)),
            Event::Screen(screen) => format!("{name}:\n{screen}\n"),
            Event::Output(text) => text
                .lines()
                .map(|line| format!("{name}: │ {}\n", printable(line)))
                .collect(),
        };
        self.update(&text, |_| {});
    }

    pub fn end(&self, test: &Test, outcome: &Outcome) {
        let (name, style, verdict) = (
            printable(&test.name),
            style_of(outcome.verdict),
            outcome.verdict,
        );
        let seconds = outcome.duration.as_secs_f64();
        let mut text = format!(
            "{style}{verdict:>7}{style:#} {BOLD}{name}{BOLD:#} ({seconds:.2}s): {}\n",
            outcome.reason
        );
        for warning in &outcome.warnings {
            text += &format!(
                "        warning: {}\n",
                Vec::from_iter(warning.lines().map(printable)).join("\n        ")
            );
        }
        if let Some(folder) = &outcome.files {
            text += &format!("        files: {}\n", printable(&folder.to_string_lossy()));
        }
        self.update(&text, |progress| {
            progress.done += 1;
            progress.running.retain(|it| *it != name);
        });
    }

    pub fn summarise(&self, results: &[Finished<'_>]) {
        let mut text = String::new();
        let path = printable(&self.manifest.to_string_lossy());
        for (test, outcome) in results.iter().filter(|it| it.1.verdict != Verdict::Passed) {
            let (style, name) = (style_of(outcome.verdict), printable(&test.name));
            let _ = writeln!(
                text,
                "\n{style}{name} {}{style:#}: {}",
                outcome.verdict, outcome.reason
            );
            let _ = writeln!(text, "  --> {path}:{}", outcome.line.unwrap_or(test.line));
            for line in outcome.notes.iter().chain(&outcome.last_view) {
                let _ = writeln!(text, "{line}");
            }
            let _ = writeln!(
                text,
                "rerun: {}",
                printable(&rerun(&self.manifest, test, outcome))
            );
        }
        let _ = writeln!(
            text,
            "\n{BOLD}{}{BOLD:#} in {:.2}s",
            tally(results),
            self.started.elapsed().as_secs_f64()
        );
        self.update(&text, |_| {});
    }
}
