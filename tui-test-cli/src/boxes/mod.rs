//! `tui-test box`: suites and play-tests inside a docker or podman container.
//!
//! A box is a container whose main process only keeps it alive. Copying the project in, the user's
//! command and collecting results are each an `exec`, so no part of the host is ever writable.

mod cleanup;
mod commands;
mod console;
mod container;
mod engine;
mod explain;
mod files;
mod image;
pub(crate) mod interrupt;
mod inventory;
mod lock;
mod project;
mod results;
mod settings;
mod units;

use std::process::ExitCode;

use commands::Action;
pub(crate) use commands::diagnose;
use console::BOX_FAILED;
use settings::CommonFlags;

use crate::error::Result;

#[derive(clap::Args)]
#[command(after_help = "\
A setting comes from its flag, else from TUI_TEST_BOX_<NAME>, else from
[workspace.metadata.tui-test.box] or [package.metadata.tui-test.box] in Cargo.toml.")]
pub(crate) struct Args {
    #[command(flatten)]
    common: CommonFlags,
    #[command(subcommand)]
    action: Action,
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    interrupt::watch()?;
    let result = commands::dispatch(args.common, args.action);
    match (result, interrupt::status()) {
        (_, Some(status)) => Ok(ExitCode::from(status)),
        (Ok(status), None) => Ok(ExitCode::from(status)),
        (Err(error), None) if error.status() == 1 => Err(error.with_status(BOX_FAILED)),
        (Err(error), None) => Err(error),
    }
}
