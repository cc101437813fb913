//! Catches the set-up mistakes that would run no tests and say "ok".

use std::collections::BTreeSet;
use std::fs;
use std::path::Path;
use std::sync::atomic::{AtomicBool, Ordering};

use super::{Scenario, Source, scenario};
use crate::error::{Error, Result};
use crate::process::exit_now;

static MAIN_RAN: AtomicBool = AtomicBool::new(false);

/// Filled from inside each `#[test]` wrapper, so it is empty unless the stock harness is built in.
#[linkme::distributed_slice]
pub static STOCK_TESTS: [u8];

/// Fails a test binary that has scenarios which no harness ever saw.
pub fn fail_if_no_harness() {
    let has_harness = MAIN_RAN.load(Ordering::Relaxed) || !STOCK_TESTS.is_empty();
    if has_harness {
        return;
    }
    if let Some(scenario) = scenario::all()
        .iter()
        .find(|it| it.source.is_integration_test)
    {
        eprintln!(
            "error: the scenarios in {} never ran\nwith `harness = false`, end the file with `tui_test::main!();` in place of `fn main`",
            scenario.source.file
        );
        exit_now(101);
    }
}

pub(super) fn check(main: &Source, scenarios: &[Scenario]) -> Result<()> {
    MAIN_RAN.store(true, Ordering::Relaxed);
    let mut seen = BTreeSet::new();
    let sources = scenarios
        .iter()
        .map(|scenario| &scenario.source)
        .chain([main]);
    for source in sources.filter(|source| seen.insert(source.file)) {
        if let Some(line) = line_with(&source.path(), &["#[test]", "#[tokio::test"]) {
            return Err(Error::new("a plain #[test] never runs under `harness = false`")
                .note(format!("  --> {}:{line}", source.file))
                .note("move it to another file, or remove `harness = false`: scenarios run under both"));
        }
    }
    if let Some(name) = forgotten_module(&main.path()) {
        let file = Path::new(main.file).with_file_name(format!("{name}.rs"));
        return Err(Error::new(format!(
            "the scenarios in {} would never run",
            file.display()
        ))
        .note(format!("add `mod {name};` to {}", main.file)));
    }
    if scenarios.is_empty() {
        return Err(Error::new(format!(
            "{} has `tui_test::main!()` but no #[tui_scenario]",
            main.file
        ))
        .note("a scenario in another file needs a `mod` line"));
    }
    Ok(())
}

/// The number of the first line that starts with one of `attributes`.
fn line_with(file: &Path, attributes: &[&str]) -> Option<usize> {
    let text = fs::read_to_string(file).ok()?;
    let has_attribute = |line: &str| {
        attributes
            .iter()
            .any(|it| line.trim_start().starts_with(it))
    };
    text.lines().position(has_attribute).map(|index| index + 1)
}

/// A file of scenarios beside a `main.rs` that does not mention it.
fn forgotten_module(main: &Path) -> Option<String> {
    if !main.ends_with("main.rs") {
        return None;
    }
    let text = fs::read_to_string(main).ok()?;
    let code = text
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"));
    let code = code.collect::<Vec<_>>().join("\n");
    let files: BTreeSet<_> = fs::read_dir(main.parent()?)
        .ok()?
        .flatten()
        .map(|it| it.path())
        .collect();
    files.iter().filter(|file| *file != main).find_map(|file| {
        let name = file.file_name()?.to_str()?.strip_suffix(".rs")?;
        let declared =
            code.contains(&format!("mod {name};")) || code.contains(&format!("{name}.rs\""));
        let registered = || {
            scenario::all()
                .iter()
                .any(|it| file.ends_with(it.source.file))
        };
        let has_scenarios =
            || line_with(file, &["#[tui_scenario", "#[tui_test::tui_scenario"]).is_some();
        (!declared && has_scenarios() && !registered()).then(|| name.to_owned())
    })
}
