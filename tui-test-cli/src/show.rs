//! `tui-test show`: rebuilds pages from traces, and opens one.

use std::fs;
use std::io::{self, IsTerminal};
use std::path::{self, Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use tui_test::__private::StoredRun;

use crate::error::{Context, Error, Result};

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A run's folder, or directories of runs to list on one index page
    #[arg(value_name = "DIR", default_value = "target/tui-test")]
    directories: Vec<PathBuf>,
    /// Where to write the index [default: DIR/index.html, or tui-test-index.html for several]
    #[arg(long, value_name = "FILE")]
    index: Option<PathBuf>,
    /// Rebuild every listed run, not only those that have no page
    #[arg(long)]
    rebuild: bool,
    /// Only print the page's path, as happens anyway when the output is not a terminal
    #[arg(long)]
    no_open: bool,
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    let page = match (&args.directories[..], &args.index) {
        (_, Some(path)) => index(&args, path.clone())?,
        ([run], None) if StoredRun::find(run) == [run.clone()] => {
            StoredRun::open(run, true)?;
            run.join("summary.html")
        }
        ([suite], None) => index(&args, suite.join("index.html"))?,
        _ => index(&args, "tui-test-index.html".into())?,
    };
    println!("{}", page.display());
    if !args.no_open && io::stdout().is_terminal() {
        open(&path::absolute(page)?);
    }
    Ok(ExitCode::SUCCESS)
}

/// Writes the index of all the runs at `path`. A run that cannot be read is left out.
fn index(args: &Args, path: PathBuf) -> Result<PathBuf> {
    let (mut runs, mut left_out) = (Vec::new(), Vec::new());
    for directory in &args.directories {
        fs::read_dir(directory).failed_to(format!("read `{}`", directory.display()))?;
        for folder in StoredRun::find(directory) {
            match StoredRun::open(&folder, args.rebuild) {
                Ok(run) => runs.push(run),
                Err(error) => left_out.push(error.to_string()),
            }
        }
    }
    for error in &left_out {
        eprintln!("warning: left out a run: {error}");
    }
    if runs.is_empty() {
        let names = args
            .directories
            .iter()
            .map(|it| format!("`{}`", it.display()));
        return Err(Error::new(format!(
            "found no run in {}\na run is written when a test fails, or always with TUI_TEST_RECORD=1",
            names.collect::<Vec<_>>().join(", ")
        )));
    }
    StoredRun::write_index(&path, runs, &left_out)?;
    Ok(path)
}

fn open(page: &Path) {
    let opener = match cfg!(target_os = "macos") {
        true => "open",
        false => "xdg-open",
    };
    let mut command = Command::new(opener);
    command.arg(page).stdin(Stdio::null());
    // Not waited for: some openers return only when the browser closes.
    if let Err(error) = command.stdout(Stdio::null()).stderr(Stdio::null()).spawn() {
        eprintln!("open it in a browser; failed to start `{opener}`: {error}");
    }
}
