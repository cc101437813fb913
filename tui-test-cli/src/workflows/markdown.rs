//! A pull-request comment that says how to see each failure for oneself. It has no screens.
//!
//! Whatever comes from the manifest or the program is in a code span, where it cannot become a
//! link, a mention or markup.

use std::fmt::Write;
use std::path::Path;

use tui_test::__private::workflow::{Refusal, Verdict, Workflow, printable};

use super::{Finished, invocation, rerun, tally};

fn code(text: &str) -> String {
    let text = printable(text);
    let longest_run = text.split(|c| c != '`').map(str::len).max().unwrap_or(0);
    let fence = "`".repeat(longest_run + 1);
    let is_awkward = text.starts_with(['`', ' ']) || text.ends_with(['`', ' ']);
    let pad = if is_awkward && !text.trim().is_empty() {
        " "
    } else {
        ""
    };
    format!("{fence}{pad}{text}{pad}{fence}")
}

fn steps(workflow: &Workflow) -> Vec<String> {
    let cwd = Some(&workflow.cwd).filter(|it| !it.is_empty() && *it != ".");
    let cwd = cwd.map_or(String::new(), |it| format!(" in {}", code(it)));
    let place = match workflow.screen {
        Some((cols, rows)) => format!("on a {cols}x{rows} terminal ({rows} rows, {cols} columns)"),
        None => "through pipes".to_owned(),
    };
    let mut steps = vec![format!("Run {}{cwd} {place}", code(&invocation(workflow)))];
    for entry in &workflow.input {
        match (workflow.screen, entry.as_str()) {
            (Some(_), _) => steps.extend(entry.actions().iter().map(|(verb, what)| match *verb {
                "press" => format!("Press {}", code(&format!("<{what}>"))),
                _ => format!("Type {}", code(what)),
            })),
            (None, "") => steps.push("Send an empty line".to_owned()),
            (None, line) => steps.push(format!("Send the line {}", code(line))),
        }
    }
    steps
}

pub(super) fn report(manifest: &Path, results: &[Finished<'_>]) -> String {
    let mut text = format!("### tui-test: {}\n", tally(results));
    for (workflow, outcome) in results.iter().filter(|it| it.1.verdict != Verdict::Passed) {
        let _ = writeln!(
            text,
            "\n#### {} {}\n\n{}\n",
            code(&workflow.name),
            outcome.verdict,
            code(&outcome.reason)
        );
        for (index, step) in steps(workflow).iter().enumerate() {
            let _ = writeln!(text, "{}. {step}", index + 1);
        }
        let _ = writeln!(text, "\nRerun: {}", code(&rerun(manifest, workflow)));
    }
    let passed = results.iter().filter(|it| it.1.verdict == Verdict::Passed);
    let passed: Vec<String> = passed.map(|it| code(&it.0.name)).collect();
    if !passed.is_empty() {
        let _ = writeln!(text, "\nPassed: {}", passed.join(", "));
    }
    text
}

pub(super) fn refusal(refusal: &Refusal) -> String {
    let mut text = "### tui-test: the manifest is refused\n\n".to_owned();
    for it in &refusal.problems {
        let place = format!("{}:{}", refusal.path.display(), it.line);
        let _ = writeln!(
            text,
            "- {} {}: {} ({})",
            code(&place),
            it.code,
            code(&it.message),
            code(&it.fix)
        );
    }
    text
}
