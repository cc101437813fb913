//! The command's arguments.

use std::path::PathBuf;
use std::process::ExitCode;

use tui_test::Key;

use super::Recorder;
use crate::boxes::interrupt;
use crate::drive::{refused, remark};
use crate::error::{Error, Result};
use crate::setup::Program;
use crate::write::Output;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// The scenario to write, in Rust (.rs) or YAML (.yaml)
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Replace the file if it exists
    #[arg(long)]
    force: bool,
    #[command(flatten)]
    program: Program,
    /// The key that adds a snapshot
    #[arg(long, value_name = "KEY", default_value = "f12")]
    snapshot_key: Key,
    /// The key that ends the recording, as the program's exit does
    #[arg(long, value_name = "KEY", default_value = "ctrl+\\")]
    stop_key: Key,
    /// The program and its arguments
    #[arg(trailing_var_arg = true, required = true)]
    command: Vec<String>,
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    if args.snapshot_key == args.stop_key {
        return Err(Error::usage("--snapshot-key and --stop-key must differ"));
    }
    let output = Output::new(&args.output, args.force).map_err(refused)?;
    let recorder = Recorder {
        follows_size: args.program.size.is_none(),
        setup: args.program.setup(args.command),
        stop_key: args.stop_key,
        snapshot_key: args.snapshot_key,
    };
    interrupt::watch()?;
    let is_interrupted = || interrupt::status().is_some();
    let recorded = recorder
        .record(&output, &is_interrupted, &|stage| eprintln!("{stage}"))
        .map_err(refused)?;
    remark(&recorded.remarks);
    eprintln!("wrote {}", recorded.path.display());
    recorded
        .problem
        .map_or(Ok(ExitCode::SUCCESS), |problem| Err(refused(problem)))
}
