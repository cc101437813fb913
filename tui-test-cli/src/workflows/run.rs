//! `tui-test run`.

use std::fs;
use std::num::NonZeroUsize;
use std::path::{Path, PathBuf};
use std::process::ExitCode;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, OnceLock};
use std::thread;

use tui_test::__private::workflow::{Manifest, Options, Refusal, Test, Verdict};
use tui_test::__private::write_file;

use super::console::{self, Console};
use super::{Finished, REFUSED, count, json, junit, locate, markdown};
use crate::error::{Context, Error, Result};

const FAILED: u8 = 1;
const BLOCKED: u8 = 3;

#[derive(clap::Args)]
#[command(
    after_help = "Exit status: 0 all passed, 1 any failed, 2 refused or bad usage, 3 blocked and none failed."
)]
pub(crate) struct Args {
    /// A manifest, or a folder that has one [default: tui-test.yaml or antifailure.yaml]
    #[arg(value_hint = clap::ValueHint::AnyPath)]
    file: Option<PathBuf>,
    /// Run only this scenario or workflow; repeat it for several
    #[arg(long, value_name = "NAME")]
    only: Vec<String>,
    /// How many run at once
    #[arg(long, short, value_name = "N", default_value = "1")]
    jobs: NonZeroUsize,
    /// Show each step and each screen as it happens
    #[arg(long)]
    watch: bool,
    /// Set AF_BASE_URL for the programs [default: our own AF_BASE_URL]
    #[arg(long, value_name = "URL")]
    base_url: Option<String>,
    /// Print the result as JSON; all else goes to standard error
    #[arg(long)]
    json: bool,
    /// Write a JUnit XML report
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// Write a pull-request comment
    #[arg(long, value_name = "FILE")]
    markdown: Option<PathBuf>,
    /// Record every run in DIR/<name>/ [default: only failures, in target/tui-test/]
    #[arg(long, value_name = "DIR")]
    trace: Option<PathBuf>,
    /// Store each snapshot instead of comparing it
    #[arg(long)]
    update_snapshots: bool,
    /// Run each this many times, up to its first failure [default: TUI_TEST_REPEAT, or 1]
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=1_000_000))]
    repeat: Option<u32>,
    /// Disturb the timing of input and output, with a seed or `random` [default: TUI_TEST_CHAOS]
    #[arg(long, value_name = "SEED", num_args = 0..=1, default_missing_value = "random", value_parser = seed)]
    chaos: Option<String>,
}

fn seed(text: &str) -> std::result::Result<String, &'static str> {
    match text == "random" || text.parse::<u32>().is_ok() {
        true => Ok(text.into()),
        false => Err("write `random` or a number, or put --chaos after the manifest"),
    }
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    let path = locate(args.file.as_deref());
    for report in args.junit.iter().chain(&args.markdown) {
        prepare(report, &path)?;
    }
    let manifest = match Manifest::load(&path) {
        Ok(manifest) => manifest,
        Err(refusal) => return refuse(&args, &refusal),
    };
    let tests = match manifest.select(&args.only) {
        Ok(tests) => tests,
        Err(refusal) => return refuse(&args, &refusal),
    };

    console::warn(&manifest);
    let console = Arc::new(Console::start(&manifest, &tests, args.json));
    let results = run_all(&args, &tests, &console);
    console.summarise(&results);
    write(args.junit.as_deref(), || junit::report(&path, &results))?;
    write(args.markdown.as_deref(), || {
        markdown::report(&path, &results)
    })?;
    if args.json {
        json::print(&results, Ok(&manifest))?;
    }
    Ok(
        match (
            count(&results, Verdict::Failed),
            count(&results, Verdict::Blocked),
        ) {
            (0, 0) => ExitCode::SUCCESS,
            (0, _) => BLOCKED.into(),
            _ => FAILED.into(),
        },
    )
}

/// The results are in the manifest's order, whichever ends first.
fn run_all<'a>(args: &Args, tests: &[&'a Test], console: &Arc<Console>) -> Vec<Finished<'a>> {
    let outcomes: Vec<_> = tests.iter().map(|_| OnceLock::new()).collect();
    let next = AtomicUsize::new(0);
    let work = || {
        while let Some((test, slot)) = tests
            .iter()
            .zip(&outcomes)
            .nth(next.fetch_add(1, Ordering::Relaxed))
        {
            let mut options = Options {
                base_url: args.base_url.clone(),
                update_snapshots: args.update_snapshots,
                trace: args.trace.clone(),
                repeat: args.repeat,
                chaos: args.chaos.clone(),
                ..Options::default()
            };
            if args.watch {
                let (console, name) = (Arc::clone(console), test.name.clone());
                options.watcher = Some(Arc::new(move |event| console.step(&name, event)));
            }
            console.begin(test, args.watch);
            console.end(test, slot.get_or_init(|| test.run(&options)));
        }
    };
    thread::scope(|scope| {
        for _ in 1..args.jobs.get().min(tests.len()) {
            // Without this thread, the others do its share.
            let _ = thread::Builder::new().spawn_scoped(scope, work);
        }
        work();
    });
    let outcomes = outcomes.into_iter().filter_map(OnceLock::into_inner);
    tests.iter().copied().zip(outcomes).collect()
}

fn refuse(args: &Args, refusal: &Refusal) -> Result<ExitCode> {
    console::refuse(refusal);
    write(args.junit.as_deref(), || junit::refusal(refusal))?;
    write(args.markdown.as_deref(), || markdown::refusal(refusal))?;
    if args.json {
        json::print(&[], Err(refusal))?;
    }
    Ok(REFUSED.into())
}

/// Finds a report that cannot be written before the run, and not after it.
fn prepare(report: &Path, manifest: &Path) -> Result<()> {
    // `--junit m.yaml` takes the manifest for its value when the report's name is forgotten.
    let is_yaml = report
        .extension()
        .is_some_and(|it| it == "yaml" || it == "yml");
    let is_manifest =
        fs::canonicalize(report).is_ok_and(|it| fs::canonicalize(manifest).ok() == Some(it));
    if is_manifest || (is_yaml && report.exists()) {
        return Err(Error::usage(format!(
            "a report would overwrite `{}`; give it a file of its own",
            report.display()
        )));
    }
    // An earlier run's report must not pass for this one's, should we be stopped.
    write(Some(report), String::new)
}

pub(crate) fn write(path: Option<&Path>, text: impl FnOnce() -> String) -> Result<()> {
    let Some(path) = path else {
        return Ok(());
    };
    write_file(path, text().as_bytes())
        .failed_to(format!("write `{}`", path.display()))
        .map_err(Error::usage)
}
