//! `tui-test doctor`: independent checks, none of which changes anything.

mod confinement;
mod manifest;
mod tools;

use std::io::Write;
use std::process::ExitCode;

use crate::error::Result;

/// Every check, in the order of the report.
const CHECKS: &[fn() -> Vec<Finding>] = &[
    // One line for each.
    tools::check,
    confinement::check,
    crate::boxes::diagnose,
];

#[derive(clap::Args)]
pub(crate) struct Args {
    /// A manifest, or a folder that has one [default: tui-test.yaml or antifailure.yaml]
    #[arg(value_hint = clap::ValueHint::AnyPath)]
    file: Option<std::path::PathBuf>,
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Level {
    Ok,
    /// Something optional is missing, or wants attention.
    Warn,
    /// Scenarios cannot run; `doctor` exits with status 1.
    Fail,
}

/// One line of the report. Further lines of `detail` say what to do about it.
#[derive(Debug)]
pub(crate) struct Finding {
    level: Level,
    subject: String,
    detail: String,
}

impl Finding {
    pub(crate) fn new(level: Level, subject: impl Into<String>, detail: impl Into<String>) -> Self {
        Self {
            level,
            subject: subject.into(),
            detail: detail.into(),
        }
    }

    fn render(&self) -> String {
        let level = match self.level {
            Level::Ok => "ok",
            Level::Warn => "warn",
            Level::Fail => "FAIL",
        };
        format!(
            "{level:<5} {}: {}",
            self.subject,
            self.detail.replace('\n', "\n      ")
        )
    }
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
