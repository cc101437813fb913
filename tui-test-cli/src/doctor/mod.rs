//! `tui-test doctor`: independent checks, none of which changes anything.

mod boxes;
mod clock;
mod confinement;
mod finding;
mod manifest;
mod tools;

use std::io::Write;
use std::process::ExitCode;

use crate::error::Result;
use finding::{Finding, Level};

/// Every check, in the order of the report.
const CHECKS: &[fn() -> Vec<Finding>] =
    &[tools::check, confinement::check, clock::check, boxes::check];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A manifest, or a folder that has one [default: tui-test.yaml or antifailure.yaml]
    #[arg(value_hint = clap::ValueHint::AnyPath)]
    file: Option<std::path::PathBuf>,
}

pub(crate) fn run(args: Args) -> Result<ExitCode> {
    let mut status = ExitCode::SUCCESS;
    let findings = CHECKS.iter().flat_map(|check| check());
    for finding in findings.chain(manifest::check(args.file.as_deref())) {
        writeln!(std::io::stdout(), "{}", finding.render())?;
        if finding.level == Level::Fail {
            status = ExitCode::FAILURE;
        }
    }
    Ok(status)
}
