//! A manifest's test as a `cargo test` entry.

use std::env;
use std::path::{Path, PathBuf};

use super::{Source, bin_path};
use crate::terminal::{Failure, Run, warn};
use crate::workflow::{Manifest, Options, Verdict};

/// The body of each test that `workflows!` makes. `names` are all those it was compiled with.
pub fn run_workflow(source: Source, file: &str, names: &[&str], name: &str) -> Result<(), String> {
    // A nextest archive may run far from where it was built.
    let package = env::var_os("CARGO_MANIFEST_DIR").unwrap_or_else(|| source.manifest_dir.into());
    let manifest = Manifest::load(&Path::new(&package).join(file)).map_err(|it| it.to_string())?;
    let is_current = manifest
        .tests
        .iter()
        .map(|it| &*it.name)
        .eq(names.iter().copied());
    let workflow = manifest.tests.into_iter().find(|it| it.name == name);
    let Some(mut workflow) = workflow.filter(|_| is_current) else {
        return Err(format!(
            "the tests in {file} are not those that this test was built with\nbuild it again"
        ));
    };
    if let Some(own) = own_binary(&workflow.command[0]) {
        workflow.command[0] = own.to_string_lossy().into_owned();
    }

    let outcome = workflow.run(&Options::default());
    outcome
        .warnings
        .iter()
        .for_each(|it| warn(&format!("{name}: {it}")));
    // `cargo insta test` offers a review only if the tests pass, and itself fails if any is pending.
    let is_for_review = env::var_os("INSTA_FORCE_PASS").is_some_and(|it| it == "1");
    if outcome.verdict == Verdict::Passed || (outcome.is_mismatch && is_for_review) {
        return Ok(());
    }
    let mut lines = vec![
        format!("{}: {}", outcome.verdict, outcome.reason),
        format!(
            "{}: {file}:{}",
            workflow.noun(),
            outcome.line.unwrap_or(workflow.line)
        ),
    ];
    lines.extend(outcome.notes);
    let run = Run::current().ok_or_else(|| lines.join("\n"))?;
    let mut state = run.state();
    // The harness shows the final screen by itself, but a full-screen program leaves a blank one.
    if state
        .view
        .as_ref()
        .is_none_or(|view| view.screen.text().is_empty())
    {
        lines.extend(outcome.last_view);
    }
    if !outcome.is_mismatch {
        return Err(lines.join("\n"));
    }
    // As with a scenario's snapshot, this leaves no second pending one of the failure.
    let failure = Failure {
        view: state.view.take(),
        ..Failure::here(lines.join("\n"), None)
    };
    state.mismatches.push(failure);
    Ok(())
}

/// The binary of that name which cargo has built for this test, if there is one.
fn own_binary(name: &str) -> Option<PathBuf> {
    let executable = env::current_exe().ok().filter(|_| !name.contains('/'))?;
    let beside = executable.parent()?.parent()?.join(name);
    Some(bin_path(name, beside.to_str()?)).filter(|path| path.is_file())
}
