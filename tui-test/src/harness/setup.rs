//! Catches the set-up mistakes that would run no tests and say "ok".

use std::collections::BTreeSet;
use std::fs;
use std::path::{Path, PathBuf};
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
    let modules = modules_beside(main);
    let sources = scenarios
        .iter()
        .map(|scenario| &scenario.source)
        .chain([main])
        .map(|source| (PathBuf::from(source.file), source.path()));
    let beside = modules.iter().map(|it| (it.shown.clone(), it.path.clone()));
    for (shown, path) in sources.chain(beside).collect::<BTreeSet<_>>() {
        if let Some(line) = line_with(&path, &["#[test]", "#[tokio::test"]) {
            return Err(Error::new("a plain #[test] never runs under `harness = false`")
                .note(format!("  --> {}:{line}", shown.display()))
                .note("move it to another file, or remove `harness = false`: scenarios run under both"));
        }
    }
    if let Some(Module { name, shown, .. }) = forgotten(&main.path(), &modules) {
        return Err(Error::new(format!(
            "the scenarios in {} would never run",
            shown.display()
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

/// A file that `mod NAME;` in a `main.rs` would bring in.
struct Module {
    name: String,
    path: PathBuf,
    /// From the workspace's root.
    shown: PathBuf,
}

/// Each `NAME.rs` and `NAME/mod.rs` beside a `main.rs` that has a directory to itself.
fn modules_beside(main: &Source) -> Vec<Module> {
    let path = main.path();
    if !path.ends_with("main.rs") || path.ends_with("tests/main.rs") {
        return Vec::new();
    }
    let entries = fs::read_dir(path.with_file_name("")).into_iter().flatten();
    let entries: BTreeSet<_> = entries.flatten().map(|it| it.file_name()).collect();
    let module = |entry: &str| {
        let (name, file) = match entry.strip_suffix(".rs") {
            Some(name) => (name, entry.to_owned()),
            None => (entry, format!("{entry}/mod.rs")),
        };
        Module {
            name: name.to_owned(),
            path: path.with_file_name(&file),
            shown: Path::new(main.file).with_file_name(&file),
        }
    };
    entries
        .iter()
        .filter_map(|it| it.to_str())
        .filter(|entry| *entry != "main.rs")
        .map(module)
        .collect()
}

/// A module of scenarios that `main` does not mention.
fn forgotten<'a>(main: &Path, modules: &'a [Module]) -> Option<&'a Module> {
    let text = fs::read_to_string(main).ok()?;
    let code = text
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"));
    let code = code.collect::<Vec<_>>().join("\n");
    modules.iter().find(|Module { name, path, .. }| {
        let declared =
            code.contains(&format!("mod {name};")) || code.contains(&format!("{name}.rs\""));
        let registered = || {
            scenario::all()
                .iter()
                .any(|it| path.ends_with(it.source.file))
        };
        let has_scenarios =
            || line_with(path, &["#[tui_scenario", "#[tui_test::tui_scenario"]).is_some();
        !declared && has_scenarios() && !registered()
    })
}
