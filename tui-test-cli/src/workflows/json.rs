//! The JSON result (docs/cli.md).

use std::io::{self, Write};

use serde::Serialize;
use tui_test::__private::workflow::{Problem, Refusal};

use super::Finished;
use crate::error::{Error, Result};

const VERSION: u32 = 1;

#[derive(Serialize)]
struct Report<'a> {
    version: u32,
    workflows: Vec<Entry<'a>>,
    #[serde(skip_serializing_if = "Option::is_none")]
    problems: Option<Vec<ProblemIn<'a>>>,
}

#[derive(Serialize)]
struct Entry<'a> {
    name: &'a str,
    verdict: String,
    reason: &'a str,
    screens: &'a [String],
}

#[derive(Serialize)]
struct ProblemIn<'a> {
    file: String,
    #[serde(flatten)]
    problem: &'a Problem,
}

pub(super) fn print(results: &[Finished<'_>], refusal: Option<&Refusal>) -> Result<()> {
    let workflows = results.iter().map(|(workflow, outcome)| Entry {
        name: &workflow.name,
        verdict: outcome.verdict.to_string(),
        reason: &outcome.reason,
        screens: &outcome.screens,
    });
    let problems = refusal.map(|Refusal { path, problems }| {
        let file = || path.to_string_lossy().into_owned();
        problems
            .iter()
            .map(|problem| ProblemIn {
                file: file(),
                problem,
            })
            .collect()
    });
    let result = serde_json::to_value(Report {
        version: VERSION,
        workflows: workflows.collect(),
        problems,
    })?;
    match writeln!(io::stdout(), "{result:#}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::usage(format!("failed to print the result: {error}")))
        }
        _ => Ok(()),
    }
}
