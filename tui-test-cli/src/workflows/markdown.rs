//! A pull-request comment that says how to see each failure for oneself. It has no screens.
//!
//! Whatever comes from the manifest or the program is in a code span, where it cannot become a
//! link, a mention or markup.

use std::fmt::Write;
use std::path::Path;

use tui_test::__private::workflow::{Form, Refusal, Test, Verdict, printable};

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

fn steps(test: &Test) -> Vec<String> {
    let code = |text: &str| code(&test.hide(text));
    let (cwd, screen) = match &test.form {
        Form::Workflow(it) => (it.cwd.clone(), it.screen),
        Form::Scenario(it) => (format!("~/{}", it.cwd), Some(it.size)),
    };
    let cwd = Some(cwd).filter(|it| !it.is_empty() && it != ".");
    let cwd = cwd.map_or(String::new(), |it| format!(" in {}", code(&it)));
    let place = match screen {
        Some((cols, rows)) => format!("on a {cols}x{rows} terminal ({rows} rows, {cols} columns)"),
        None => "through pipes".to_owned(),
    };
    let mut steps = vec![format!("Run {}{cwd} {place}", code(&invocation(test)))];
    let input = match &test.form {
        Form::Workflow(it) => &it.input,
        Form::Scenario(it) => {
            return steps
                .into_iter()
                .chain(it.describe().map(|it| code(&it)))
                .collect();
        }
    };
    for entry in input {
        match (screen, entry.as_str()) {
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
    for (test, outcome) in results.iter().filter(|it| it.1.verdict != Verdict::Passed) {
        let _ = writeln!(
            text,
            "\n#### {} {}\n\n{}\n",
            code(&test.name),
            outcome.verdict,
            code(&outcome.reason)
        );
        for (index, step) in steps(test).iter().enumerate() {
            let _ = writeln!(text, "{}. {step}", index + 1);
        }
        let _ = writeln!(text, "\nRerun: {}", code(&rerun(manifest, test, outcome)));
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
