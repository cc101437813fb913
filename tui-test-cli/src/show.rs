//! `tui-test show`: rebuilds pages from traces, and opens one.

use std::io::{self, IsTerminal};
use std::path::{self, Path, PathBuf};
use std::process::{Command, ExitCode, Stdio};

use crate::error::Result;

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
    let (page, left_out) =
        tui_test::__private::show(&args.directories, args.index.as_deref(), args.rebuild)?;
    for error in &left_out {
        eprintln!("warning: left out a run: {error}");
    }
    println!("{}", page.display());
    if !args.no_open && io::stdout().is_terminal() {
        open(&path::absolute(page)?);
    }
    Ok(ExitCode::SUCCESS)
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
