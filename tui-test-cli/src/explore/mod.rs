//! `tui-test explore`: its arguments, and the search that they describe.

mod reporter;

use std::path::PathBuf;
use std::process::ExitCode;
use std::time::Duration;

use tui_test::__private::explore::{Limits, search};
use tui_test::__private::steps::duration;
use tui_test::{Condition, Explore, Key, regex};

use crate::boxes::interrupt;
use crate::drive::refused;
use crate::error::{Error, Result};
use crate::setup::{Program, Setup};
use crate::write::Output;
use reporter::Reporter;

/// The weight of a key that is added without one.
const USUAL_WEIGHT: u32 = 8;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// Write each finding as a test, in Rust (.rs) or YAML (.yaml); later ones get a number
    #[arg(short, long, value_name = "FILE")]
    output: Option<PathBuf>,
    /// Replace the file if it exists
    #[arg(long, requires = "output")]
    force: bool,
    /// With one job, a seed gives the same steps again [default: a random one]
    #[arg(long, value_name = "N")]
    seed: Option<u64>,
    /// How long to search
    #[arg(long, value_name = "TIME", value_parser = duration, default_value = "60s")]
    budget: Duration,
    /// Also end the search after this many steps
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u64).range(1..))]
    max_steps: Option<u64>,
    /// How many copies of the program run at once [default: two for each processor, up to 8]
    #[arg(short, long, value_name = "N")]
    jobs: Option<usize>,
    /// Stop at the first finding
    #[arg(long)]
    fail_fast: bool,
    /// Add a key, or weigh it from 1 to 1000; a letter has 1, and Enter 8
    #[arg(long, value_name = "KEY[=WEIGHT]", value_parser = weighted, allow_hyphen_values = true)]
    key: Vec<(Key, u32)>,
    /// Never send this key, by itself or in text
    #[arg(long, value_name = "KEY", allow_hyphen_values = true)]
    forbid: Vec<Key>,
    /// Text that is a finding if it appears, as a regular expression
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    never: Vec<String>,
    /// Text that makes no new kind of screen, as a regular expression
    #[arg(long, value_name = "REGEX", allow_hyphen_values = true)]
    mask: Vec<String>,
    /// How long a key may stay unread before that is a hang
    #[arg(long, value_name = "TIME", value_parser = duration, default_value = "3s")]
    hang_after: Duration,
    /// Do not confine the program: random keys can then do all that you can
    #[arg(long, conflicts_with = "confine")]
    unconfined: bool,
    /// For measuring what guidance gains
    #[arg(long, hide = true)]
    unguided: bool,
    /// Make the program's standard output a pipe
    #[arg(long)]
    capture_stdout: bool,
    #[command(flatten)]
    program: Program,
    /// The program and its arguments
    #[arg(trailing_var_arg = true, required = true)]
    command: Vec<String>,
}

fn weighted(text: &str) -> std::result::Result<(Key, u32), String> {
    let split = text
        .rsplit_once('=')
        .filter(|it| !it.0.is_empty() && !it.1.is_empty());
    let (key, weight) = match split {
        Some((key, weight)) => (key, weight.parse().map_err(|_| "the weight is no number")?),
        None => (text, USUAL_WEIGHT),
    };
    Ok((key.parse().map_err(|it| format!("{it}"))?, weight))
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    let output = args.output.map(|it| Output::new(&it, args.force));
    let mut setup = args.program.setup(args.command);
    (setup.confine, setup.captures_stdout) = (!args.unconfined, args.capture_stdout);
    // A backtrace can take longer than a whole replay. The test that is written prints one.
    let plain = Setup {
        takes_snapshots: true,
        ..setup.clone()
    };
    let mut fixture = plain.fixture().map_err(refused)?;
    let never: Vec<Condition> = args.never.into_iter().map(regex).collect();
    never.iter().for_each(|it| _ = fixture.never(it.clone()));
    args.mask.iter().for_each(|it| _ = fixture.mask(regex(it)));

    let mut plan = Explore::new(&fixture);
    plan.budget(args.budget).hang_after(args.hang_after);
    args.seed.map(|it| plan.seed(it));
    args.jobs.map(|it| plan.jobs(it));
    args.fail_fast.then(|| plan.fail_fast());
    args.unconfined.then(|| plan.unconfined());
    args.key.iter().for_each(|it| _ = plan.key(it.0, it.1));
    args.forbid.iter().for_each(|it| _ = plan.forbid(it));
    let limits = Limits {
        steps: args.max_steps,
        is_interrupted: Some(|| interrupt::status().is_some()),
        is_unguided: args.unguided,
    };

    let output = output.transpose().map_err(refused)?;
    let reporter = Reporter::new(setup, never, args.hang_after, output)?;
    interrupt::watch()?;
    let searched = search(&plan, &limits, &|event| reporter.tell(event));
    match (reporter.finish(searched.as_ref().ok()), searched) {
        (0, Ok(_)) => Ok(ExitCode::SUCCESS),
        (0, Err(error)) => Err(Error::usage(error)),
        (_, Ok(_)) => Ok(ExitCode::FAILURE),
        (_, Err(error)) => Err(Error::new(error)),
    }
}
