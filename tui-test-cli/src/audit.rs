//! `tui-test audit`: runs the fixed checks, and prints a line for each.

use std::fmt::Write;
use std::num::NonZero;
use std::path::PathBuf;
use std::process::ExitCode;
use std::sync::OnceLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::thread;
use std::time::Instant;

use clap::builder::PossibleValuesParser;
use clap::builder::styling::{AnsiColor, Style};
use serde_json::json;
use tui_test::__private::explore::{CHECKS, Check, Report, Verdict};
use tui_test::Fixture;

use crate::drive::refused;
use crate::error::{Error, Result};
use crate::setup::Program;
use crate::workflows::console::say;
use crate::workflows::junit::{document, escaped};
use crate::workflows::run::write;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The keys that end the program from its first screen, such as q or ':q<enter>'
    #[arg(long, value_name = "KEYS", allow_hyphen_values = true)]
    quit: String,
    /// Leave out these checks
    #[arg(long, value_name = "CHECK", value_delimiter = ',', value_parser = names())]
    skip: Vec<String>,
    /// Run just these checks
    #[arg(long, value_name = "CHECK", value_delimiter = ',', value_parser = names(), hide_possible_values = true)]
    only: Vec<String>,
    /// How many checks run at once [default: 3 for each processor]
    #[arg(short, long, value_name = "N")]
    jobs: Option<NonZero<usize>>,
    /// Print the result as JSON, and all else to standard error
    #[arg(long)]
    json: bool,
    /// Write the result as JUnit XML
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    #[command(flatten)]
    program: Program,
    /// The program and its arguments
    #[arg(trailing_var_arg = true, required = true)]
    command: Vec<String>,
}

fn names() -> PossibleValuesParser {
    PossibleValuesParser::new(CHECKS.iter().map(|it| it.name))
}

/// One for each check. A skipped one has no report.
type Results = Vec<(&'static Check, OnceLock<Report>)>;

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    let is_among = |names: &[String], check: &Check| names.iter().any(|it| it == check.name);
    let is_chosen = |it: &Check| {
        !is_among(&args.skip, it) && (args.only.is_empty() || is_among(&args.only, it))
    };
    if !CHECKS.iter().any(is_chosen) {
        return Err(Error::usage("every check is skipped"));
    }
    // An earlier run's report must not pass for this one's, should we be stopped.
    write(args.junit.as_deref(), String::new)?;
    let suite = format!("audit {}", args.command.join(" "));
    let fixture = (args.program.setup(args.command).fixture()).map_err(refused)?;
    let (began, results) = (
        Instant::now(),
        Results::from_iter(CHECKS.iter().map(|it| (it, OnceLock::new()))),
    );
    let chosen = Vec::from_iter(results.iter().filter(|it| is_chosen(it.0)));

    // One mistake in the command or in its keys would fail them all.
    let (check, slot) = chosen[0];
    let first = slot.get_or_init(|| check.run(&fixture, &args.quit));
    if first.verdict == Verdict::Blocked || (check.name == "quit" && first.has_stayed) {
        let hint = first
            .has_stayed
            .then_some("\ndo the keys of --quit end it?");
        let screen = first.screen().map(|it| format!("\n{it}"));
        let (hint, screen) = (hint.unwrap_or_default(), screen.unwrap_or_default());
        return Err(Error::usage(format!("{}{hint}{screen}", first.message)));
    }
    // They mostly wait.
    let usual = thread::available_parallelism().map_or(1, NonZero::get) * 3;
    let jobs = args.jobs.map_or(usual, NonZero::get);
    run_all(&chosen[1..], &fixture, &args.quit, jobs);

    say(args.json, &listing(&results, began));
    write(args.junit.as_deref(), || junit(&suite, &results, began))?;
    if args.json {
        let checks = Vec::from_iter(results.iter().map(|it| as_json(it.0, it.1.get())));
        say(
            false,
            &format!("{:#}\n", json!({ "version": 1, "checks": checks })),
        );
    }
    Ok(u8::from(count(&results, "failed") > 0).into())
}

fn run_all(checks: &[&(&Check, OnceLock<Report>)], fixture: &Fixture, quit: &str, jobs: usize) {
    let next = AtomicUsize::new(0);
    let work = || {
        while let Some((check, slot)) = checks.get(next.fetch_add(1, Ordering::Relaxed)) {
            slot.get_or_init(|| check.run(fixture, quit));
        }
    };
    thread::scope(|scope| {
        // Without a thread, the others do its share.
        (1..jobs.min(checks.len()))
            .for_each(|_| _ = thread::Builder::new().spawn_scoped(scope, work));
        work();
    });
}

fn word(report: Option<&Report>) -> &'static str {
    match report.map(|it| it.verdict) {
        None => "skipped",
        Some(Verdict::Passed) => "passed",
        Some(Verdict::Advice) => "advice",
        Some(Verdict::Failed | Verdict::Blocked) => "failed",
    }
}

fn count(results: &Results, wanted: &str) -> usize {
    let words = results.iter().map(|it| word(it.1.get()));
    words.filter(|it| *it == wanted).count()
}

/// The message, the screen and the fix. Advice needs no screen.
fn details(check: &Check, report: &Report) -> String {
    let screen = report
        .screen()
        .filter(|_| report.verdict != Verdict::Advice);
    let screen = screen.map(|it| it + "\n").unwrap_or_default();
    format!("{}\n{screen}fix: {}", report.message, check.fix)
}

fn listing(results: &Results, began: Instant) -> String {
    let (mut lines, mut faults) = (String::new(), String::new());
    for (check, report) in results {
        let word = word(report.get());
        let style = match word {
            "passed" => AnsiColor::Green.on_default(),
            "advice" => AnsiColor::Yellow.on_default(),
            "failed" => AnsiColor::Red.on_default().bold(),
            _ => Style::new().dimmed(),
        };
        let (name, promise) = (check.name, check.promise);
        let _ = write!(lines, "{style}{word:7}{style:#}  {name:11}  {promise}");
        let _ = match report.get().filter(|it| !it.message.is_empty()) {
            Some(it) if it.verdict == Verdict::Passed => write!(lines, " ({})", it.message),
            Some(it) => writeln!(faults, "\n{style}{name}{style:#}: {}", details(check, it)),
            None => Ok(()),
        };
        lines += "\n";
    }
    let tally = ["passed", "failed", "advice", "skipped"];
    let tally = tally.map(|it| format!("{} {it}", count(results, it)));
    let seconds = began.elapsed().as_secs_f64();
    format!("{lines}{faults}\n{} in {seconds:.1}s\n", tally.join(", "))
}

fn as_json(check: &Check, report: Option<&Report>) -> serde_json::Value {
    let mut entry =
        json!({ "name": check.name, "verdict": word(report), "promise": check.promise });
    if let Some(report) = report.filter(|it| !it.message.is_empty()) {
        entry["message"] = json!(report.message);
        if report.verdict != Verdict::Passed {
            (entry["screen"], entry["fix"]) = (json!(report.screen()), json!(check.fix));
        }
    }
    entry
}

fn junit(suite: &str, results: &Results, began: Instant) -> String {
    let (suite, mut cases) = (escaped(suite), String::new());
    for (check, report) in results {
        let inside = match report.get() {
            None => "<skipped/>".into(),
            Some(it) if it.verdict == Verdict::Passed => String::new(),
            Some(it) if it.verdict == Verdict::Advice => {
                format!("<system-out>{}</system-out>", escaped(&details(check, it)))
            }
            Some(it) => format!(
                r#"<failure type="failed" message="{}">{}</failure>"#,
                escaped(it.message.lines().next().unwrap_or_default()),
                escaped(&details(check, it))
            ),
        };
        let seconds = report.get().map_or(0.0, |it| it.duration.as_secs_f64());
        let _ = writeln!(
            cases,
            r#"    <testcase name="{}" classname="{suite}" time="{seconds:.3}">{inside}</testcase>"#,
            check.name
        );
    }
    let counts = [results.len(), count(results, "failed"), 0];
    document(&suite, counts, began.elapsed().as_secs_f64(), &cases)
}
