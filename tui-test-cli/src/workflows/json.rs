//! The JSON result (docs/reference/cli.md).

use std::io::{self, Write};
use std::path::Path;

use serde::Serialize;
use tui_test::__private::workflow::{Manifest, Problem, Refusal};

use super::Finished;
use crate::error::{Error, Result};

const VERSION: u32 = 1;

#[derive(Serialize)]
struct Report<'a> {
    version: u32,
    workflows: Vec<Entry<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    problems: Option<Vec<ProblemIn<'a>>>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    warnings: Vec<ProblemIn<'a>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    name: &'a str,
    verdict: String,
    reason: &'a str,
    screens: &'a [String],
    #[serde(skip_serializing_if = "Option::is_none")]
    line: Option<usize>,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    warnings: &'a [String],
}

#[derive(Serialize)]
struct ProblemIn<'a> {
    file: String,
    #[serde(flatten)]
    problem: &'a Problem,
}

pub(super) fn print<'a>(
    results: &[Finished<'_>],
    loaded: std::result::Result<&'a Manifest, &'a Refusal>,
) -> Result<()> {
    let workflows = results.iter().map(|(workflow, outcome)| Entry {
        name: &workflow.name,
        verdict: outcome.verdict.to_string(),
        reason: &outcome.reason,
        screens: &outcome.screens,
        line: outcome.line,
        warnings: &outcome.warnings,
    });
    let in_file = |path: &Path, problems: &'a [Problem]| {
        let file = || path.to_string_lossy().into_owned();
        problems
            .iter()
            .map(|problem| ProblemIn {
                file: file(),
                problem,
            })
            .collect()
    };
    let result = serde_json::to_value(Report {
        version: VERSION,
        workflows: workflows.collect(),
        problems: loaded.err().map(|it| in_file(&it.path, &it.problems)),
        warnings: loaded
            .map(|it| in_file(&it.path, &it.warnings))
            .unwrap_or_default(),
    })?;
    match writeln!(io::stdout(), "{result:#}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::usage(format!("failed to print the result: {error}")))
        }
        _ => Ok(()),
    }
}
