//! `tui-test box`: suites and play-tests inside a docker or podman container.
//!
//! A box is a container whose main process only keeps it alive. Copying the project in, the user's
//! command and collecting results are each an `exec`, so no part of the host is ever writable.

mod cleanup;
mod commands;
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

use std::ffi::OsString;
use std::process::ExitCode;

pub(crate) use commands::diagnose;
use settings::{BoxFlags, CommonFlags};

use crate::error::Result;

/// The status when the box itself failed, as docker and podman have it.
const BOX_FAILED: u8 = 125;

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

#[derive(clap::Subcommand)]
enum Action {
    /// Run a command on a copy of the project, and bring back reports and pending snapshots
    Run {
        #[command(flatten)]
        flags: BoxFlags,
        /// Run only the scenarios whose names contain this
        #[arg(conflicts_with = "command")]
        filter: Option<OsString>,
        /// [default: cargo test]
        #[arg(last = true)]
        command: Vec<OsString>,
    },
    /// Open a shell for play-testing, in a mock repository
    Shell {
        #[command(flatten)]
        flags: BoxFlags,
    },
    /// Start a detached box, and print its name once it is ready
    Start {
        #[command(flatten)]
        flags: BoxFlags,
        /// Pin the name [default: a unique one]
        #[arg(long)]
        name: Option<String>,
        /// When the box ends itself, such as 90s, 30m or 2d [default: 6h]
        #[arg(long)]
        lifetime: Option<String>,
    },
    /// Run a command in a detached box
    Exec {
        /// What `box start` printed
        name: String,
        /// [default: the play-test shell]
        #[arg(last = true)]
        command: Vec<OsString>,
    },
    /// Bring back a detached box's results, and remove it
    Stop {
        /// What `box start` printed
        name: String,
    },
    /// Remove our stopped containers, images and volumes; only report running ones
    Clean,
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

/// Tells the user something. A closed terminal must not stop the clean-up, as `eprintln!` would.
fn note(message: impl std::fmt::Display) {
    use std::io::Write;
    let _ = writeln!(std::io::stderr(), "box: {message}");
}

/// Reports a failure that should not stop the steps after it.
fn or_warn<T>(result: Result<T>) -> Option<T> {
    result
        .map_err(|error| note(format_args!("warning: {error}")))
        .ok()
}

/// A short name for `parts` that stays the same across releases (FNV-1a).
fn digest<P: AsRef<[u8]>>(parts: impl IntoIterator<Item = P>) -> String {
    let mut hash = 0xcbf2_9ce4_8422_2325_u64;
    for part in parts {
        for byte in part.as_ref().iter().chain(&[0]) {
            hash = (hash ^ u64::from(*byte)).wrapping_mul(0x100_0000_01b3);
        }
    }
    format!("{hash:016x}")
}
