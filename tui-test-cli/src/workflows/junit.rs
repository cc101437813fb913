//! JUnit XML: a failed test is a `failure`, and a blocked one an `error`.

use std::fmt::Write;
use std::path::Path;

use tui_test::__private::workflow::{Refusal, Verdict};

use super::{Finished, count};

/// Text for an element or an attribute. XML cannot hold most control characters in any form.
pub(crate) fn escaped(text: &str) -> String {
    let mut out = String::new();
    for c in text.chars() {
        match c {
            '&' => out += "&amp;",
            '<' => out += "&lt;",
            '>' => out += "&gt;",
            '"' => out += "&quot;",
            '\n' | '\t' => out.push(c),
            c if c.is_control() || matches!(c, '\u{fffe}' | '\u{ffff}') => {
                out.extend(c.escape_default())
            }
            c => out.push(c),
        }
    }
    out
}

pub(crate) fn document(
    suite: &str,
    [tests, failures, errors]: [usize; 3],
    seconds: f64,
    cases: &str,
) -> String {
    let counts =
        format!(r#"tests="{tests}" failures="{failures}" errors="{errors}" time="{seconds:.3}""#);
    format!(
        "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n<testsuites name=\"tui-test\" {counts}>\n  \
         <testsuite name=\"{suite}\" {counts}>\n{cases}  </testsuite>\n</testsuites>\n"
    )
}

pub(super) fn report(manifest: &Path, results: &[Finished<'_>]) -> String {
    let suite = escaped(&manifest.to_string_lossy());
    let mut cases = String::new();
    for (workflow, outcome) in results {
        let (name, line, seconds) = (
            escaped(&workflow.name),
            outcome.line.unwrap_or(workflow.line),
            outcome.duration.as_secs_f64(),
        );
        let _ = writeln!(
            cases,
            r#"    <testcase name="{name}" classname="{suite}" file="{suite}" line="{line}" time="{seconds:.3}">"#
        );
        let (verdict, reason) = (outcome.verdict, escaped(&outcome.reason));
        let details: Vec<_> = outcome
            .notes
            .iter()
            .chain(&outcome.last_view)
            .map(|it| escaped(it))
            .collect();
        let element = if verdict == Verdict::Failed {
            "failure"
        } else {
            "error"
        };
        let _ = match verdict {
            Verdict::Passed => writeln!(cases, "      <system-out>{reason}</system-out>"),
            _ => writeln!(
                cases,
                r#"      <{element} type="{verdict}" message="{reason}">{}</{element}>"#,
                details.join("\n")
            ),
        };
        cases += "    </testcase>\n";
    }
    let counts = [
        results.len(),
        count(results, Verdict::Failed),
        count(results, Verdict::Blocked),
    ];
    document(
        &suite,
        counts,
        results.iter().map(|it| it.1.duration.as_secs_f64()).sum(),
        &cases,
    )
}

pub(super) fn refusal(refusal: &Refusal) -> String {
    let (suite, text) = (
        escaped(&refusal.path.to_string_lossy()),
        escaped(&refusal.to_string()),
    );
    let case = format!(
        "    <testcase name=\"manifest\" classname=\"{suite}\">\n      \
         <error type=\"refused\" message=\"the manifest is refused\">{text}</error>\n    </testcase>\n"
    );
    document(&suite, [1, 0, 1], 0.0, &case)
}
