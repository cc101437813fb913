//! `tui-test check`: validates a manifest, and runs nothing.

use std::path::PathBuf;
use std::process::ExitCode;

use tui_test::__private::workflow::printable;

use super::{REFUSED, console, counted, json, load};
use crate::error::Result;

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A manifest, or a folder that has one [default: tui-test.yaml or antifailure.yaml]
    #[arg(value_hint = clap::ValueHint::AnyPath)]
    file: Option<PathBuf>,
    /// Print the problems as JSON
    #[arg(long)]
    json: bool,
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    let loaded = load(args.file.as_deref());
    match (&loaded, args.json) {
        (_, true) => json::print(&[], loaded.as_ref())?,
        (Err(refusal), _) => console::refuse(refusal),
        (Ok(manifest), _) => {
            console::warn(manifest);
            let path = printable(&manifest.path.to_string_lossy());
            console::say(
                false,
                &format!("{path} is valid: {}\n", counted(&manifest.tests)),
            );
        }
    }
    Ok(loaded.map_or(REFUSED.into(), |_| ExitCode::SUCCESS))
}
