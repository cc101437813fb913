//! Shows a search's progress, and prints and saves each finding as soon as it is made.

use std::env;
use std::fmt::Write;
use std::io::{self, IsTerminal, Write as _};
use std::path::Path;
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::time::Duration;

use clap::builder::styling::{AnsiColor, Style};
use tui_test::__private::engine::wire::{Answer, Played};
use tui_test::__private::engine::{Step, printable};
use tui_test::__private::explore::{Event, Finding, Kind, Progress};
use tui_test::__private::workflow::shell_word;
use tui_test::Condition;

use crate::drive::refused;
use crate::error::Result;
use crate::setup::Setup;
use crate::workflows::console::say;
use crate::write::{Output, Script};

const RED: Style = AnsiColor::Red.on_default().bold();

/// Between two lines of progress, where one cannot be drawn over the last.
const LOG_INTERVAL: Duration = Duration::from_secs(10);

/// Of more steps, the last are listed.
const MAX_LISTED: usize = 40;

pub(super) struct Reporter {
    setup: Setup,
    never: Vec<Condition>,
    hang_after: Duration,
    output: Option<Output>,
    is_live: bool,
    state: Mutex<State>,
}

#[derive(Default)]
struct State {
    seed: Option<u64>,
    findings: usize,
    logged_at: Duration,
}

fn counts(progress: &Progress) -> String {
    let seconds = progress.elapsed.as_secs_f64();
    let rate = progress.steps as f64 / seconds.max(0.001);
    let Progress {
        steps,
        screens,
        findings,
        ..
    } = progress;
    format!(
        "{seconds:.0}s: steps {steps} ({rate:.0} a second), screens {screens}, findings {findings}"
    )
}

impl Reporter {
    /// Fails now, and not at the first finding, if the file cannot hold the setup.
    pub fn new(
        setup: Setup,
        never: Vec<Condition>,
        hang_after: Duration,
        output: Option<Output>,
    ) -> Result<Self> {
        let reporter = Self {
            setup,
            never,
            hang_after,
            output,
            is_live: io::stderr().is_terminal(),
            state: Mutex::default(),
        };
        if let Some(output) = &reporter.output {
            let script = reporter.script(vec![Step::WaitExit], false);
            output.draft(&script).map_err(refused)?;
        }
        Ok(reporter)
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// Draws over the line of progress.
    fn status(&self, text: &str) {
        if self.is_live {
            let _ = write!(io::stderr(), "\r\x1b[K{text}");
        }
    }

    pub fn tell(&self, event: Event<'_>) {
        let mut state = self.state();
        self.status("");
        match event {
            Event::Progress(progress) => {
                if state.seed.replace(progress.seed).is_none() {
                    say(true, &format!("exploring with --seed {}\n", progress.seed));
                }
                self.status(&counts(&progress));
                if !self.is_live && progress.elapsed >= state.logged_at + LOG_INTERVAL {
                    state.logged_at = progress.elapsed;
                    say(true, &(counts(&progress) + "\n"));
                }
            }
            Event::Seen(headline, Progress { elapsed, steps, .. }) => {
                let (seconds, headline) = (elapsed.as_secs_f64(), printable(headline));
                say(
                    true,
                    &format!("{seconds:.1}s, step {steps}: {headline}; shrinking\n"),
                );
            }
            Event::Remark(remark) => say(true, &format!("note: {remark}\n")),
            Event::Found(finding) => {
                state.findings += 1;
                say(false, &self.keep(finding, &state));
            }
        }
    }

    /// Gives the number of findings.
    pub fn finish(&self, progress: Option<&Progress>) -> usize {
        self.status("");
        progress.inspect(|it| say(false, &(counts(it) + "\n")));
        self.state().findings
    }

    /// Writes its test and its page, and gives the report.
    fn keep(&self, finding: &Finding, state: &State) -> String {
        let (number, summary) = (state.findings, finding.summary());
        let mut report = format!("\n{RED}finding {number}{RED:#}: {}\n", finding.message());
        let _ = writeln!(report, "{}\n{summary}", finding.screen());
        let labels = finding.labels();
        let skipped = labels.len().saturating_sub(MAX_LISTED);
        for (label, at) in labels.iter().zip(1..).skip(skipped) {
            let _ = writeln!(report, "{at:4}. {}", printable(label));
        }
        let mut rerun = self.invocation(state.seed);
        match self
            .output
            .as_ref()
            .map(|it| self.save(it, finding, number))
        {
            Some(Ok(path)) => {
                let _ = writeln!(report, "test: {path}");
                if !path.ends_with(".rs") {
                    rerun = format!("tui-test run {}", shell_word(&path));
                }
            }
            Some(Err(refusal)) => _ = writeln!(report, "error: {}", refusal.message),
            None => {}
        }
        let program = Path::new(&self.setup.command[0]).file_name();
        let program = program.unwrap_or_default().to_string_lossy();
        let name = program.replace(|c: char| !c.is_alphanumeric(), "-");
        let _ = match finding.write_page(&format!("{name:.50}-{number}"), &rerun) {
            Ok(folder) => writeln!(report, "page: {}", folder.join("summary.html").display()),
            Err(error) => writeln!(report, "error: {error}"),
        };
        report + "\n"
    }

    /// The command that repeats this search.
    fn invocation(&self, seed: Option<u64>) -> String {
        let mut words = Vec::from_iter(env::args().skip(2).map(|it| shell_word(&it)));
        let mut ours = words.iter().take_while(|it| *it != "--");
        if let Some(seed) = seed.filter(|_| !ours.any(|it| it.starts_with("--seed"))) {
            words.insert(0, format!("--seed {seed}"));
        }
        format!("tui-test explore {}", words.join(" "))
    }

    fn save(&self, output: &Output, finding: &Finding, number: usize) -> Answer<String> {
        let numbered = (number > 1).then(|| output.numbered(number));
        let output = numbered.as_ref().unwrap_or(output);
        let mut script = self.script(finding.test(), finding.kind() == Kind::Hang);
        let headline = finding.message().lines().next().map(str::to_owned);
        let comment = format!("Found by explore: {}", headline.unwrap_or_default());
        script.comments.insert(0, comment);
        output.write(&output.draft(&script)?.text)?;
        Ok(output.path.display().to_string())
    }

    fn script(&self, steps: Vec<Step>, is_hang: bool) -> Script {
        let mut setup = self.setup.clone();
        // So that it fails soon, and the program still has time to start.
        setup.timeout = (setup.timeout).or(is_hang.then(|| self.hang_after.saturating_mul(2)));
        let never = self.never.iter().cloned().map(Step::Never);
        Script {
            setup: Some(setup),
            steps: never.chain(steps).map(Played::Step).collect(),
            ..Script::default()
        }
    }
}
