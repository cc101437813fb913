//! The JSON result (docs/cli.md).

use std::io::{self, Write};

use serde_json::{Value, json};
use tui_test::__private::workflow::Refusal;

use super::Finished;
use crate::error::{Error, Result};

const VERSION: u32 = 1;

pub(super) fn print(results: &[Finished<'_>], refusal: Option<&Refusal>) -> Result<()> {
    let workflows = results.iter().map(|(workflow, outcome)| {
        json!({
            "name": workflow.name,
            "verdict": outcome.verdict.to_string(),
            "reason": outcome.reason,
            "screens": outcome.screens,
        })
    });
    let mut result = json!({ "version": VERSION, "workflows": workflows.collect::<Value>() });
    if let Some(Refusal { path, problems }) = refusal {
        let problems = problems.iter().map(|it| {
            json!({
                "file": path.to_string_lossy(),
                "line": it.line,
                "column": it.column,
                "code": it.code,
                "message": it.message,
                "mend": it.fix,
            })
        });
        result["problems"] = problems.collect();
    }
    match writeln!(io::stdout(), "{result:#}") {
        Err(error) if error.kind() != io::ErrorKind::BrokenPipe => {
            Err(Error::usage(format!("failed to print the result: {error}")))
        }
        _ => Ok(()),
    }
}
