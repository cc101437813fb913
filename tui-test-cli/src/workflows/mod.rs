//! `tui-test run` and `tui-test check`.

pub(crate) mod check;
pub(crate) mod console;
mod json;
pub(crate) mod junit;
mod markdown;
pub(crate) mod run;

use std::path::{Path, PathBuf};

use tui_test::__private::workflow::{Form, Manifest, Outcome, Refusal, Test, Verdict, shell_word};

/// What a manifest is called, in the order in which a folder is searched.
pub(crate) const FILE_NAMES: [&str; 4] = [
    "tui-test.yaml",
    "tui-test.yml",
    "antifailure.yaml",
    "antifailure.yml",
];

/// The exit status for a manifest that is refused.
const REFUSED: u8 = 2;

/// A test that has run.
type Finished<'a> = (&'a Test, Outcome);

pub(crate) fn find_in(folder: &Path) -> Option<PathBuf> {
    FILE_NAMES
        .iter()
        .map(|name| folder.join(name))
        .find(|path| path.exists())
}

/// The file that a command's argument means. It may not exist.
fn locate(file: Option<&Path>) -> PathBuf {
    match file {
        Some(file) if !file.is_dir() => file.to_owned(),
        folder => {
            let folder = folder.unwrap_or(Path::new(""));
            find_in(folder).unwrap_or_else(|| folder.join(FILE_NAMES[0]))
        }
    }
}

fn load(file: Option<&Path>) -> Result<Manifest, Refusal> {
    Manifest::load(&locate(file))
}

fn count(results: &[Finished<'_>], verdict: Verdict) -> usize {
    results
        .iter()
        .filter(|(_, outcome)| outcome.verdict == verdict)
        .count()
}

/// "2 passed, 1 failed, 0 blocked".
fn tally(results: &[Finished<'_>]) -> String {
    let verdicts = [Verdict::Passed, Verdict::Failed, Verdict::Blocked];
    verdicts
        .map(|verdict| format!("{} {verdict}", count(results, verdict)))
        .join(", ")
}

/// "1 workflow", or "2 scenarios and 1 workflow".
pub(crate) fn counted<'a>(tests: impl IntoIterator<Item = &'a Test>) -> String {
    let (scenarios, workflows): (Vec<_>, Vec<_>) = tests
        .into_iter()
        .partition(|it| matches!(it.form, Form::Scenario(_)));
    let counts = [(scenarios.len(), "scenario"), (workflows.len(), "workflow")]
        .into_iter()
        .filter(|it| it.0 > 0);
    let counts =
        counts.map(|(count, noun)| format!("{count} {noun}{}", if count == 1 { "" } else { "s" }));
    Vec::from_iter(counts).join(" and ")
}

fn invocation(test: &Test) -> String {
    let words = test.command.iter().map(|word| shell_word(word));
    test.hide(&Vec::from_iter(words).join(" "))
}

/// The command that runs one test again.
fn rerun(manifest: &Path, test: &Test, outcome: &Outcome) -> String {
    let separator = if test.name.starts_with('-') { '=' } else { ' ' };
    format!(
        "{}tui-test run {} --only{separator}{}",
        outcome.variables,
        shell_word(&manifest.to_string_lossy()),
        shell_word(&test.name)
    )
}
