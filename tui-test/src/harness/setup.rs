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
    let declared = declared_in(main);
    for (shown, path) in (sources.chain(beside).chain(declared)).collect::<BTreeSet<_>>() {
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

/// The file of each module that `main` declares, at any depth: as it is shown, and where it is.
fn declared_in(main: &Source) -> Vec<(PathBuf, PathBuf)> {
    let workspace = main.workspace();
    let mut found = Vec::new();
    let mut seen = BTreeSet::new();
    let mut pending = vec![(PathBuf::from(main.file), true)];
    while let Some((shown, owns_directory)) = pending.pop() {
        let path = workspace.join(&shown);
        if path.canonicalize().is_ok_and(|it| seen.insert(it)) {
            let text = fs::read_to_string(&path).unwrap_or_default();
            pending.extend(module_files(&shown, owns_directory, &text));
            found.push((shown, path));
        }
    }
    found
}

/// Where the modules that `text` declares may be, each with whether its own modules are beside it.
/// It goes by lines, as rustfmt leaves them.
fn module_files(file: &Path, owns_directory: bool, text: &str) -> Vec<(PathBuf, bool)> {
    let beside = file.with_file_name("");
    let below = match owns_directory {
        true => beside.clone(),
        false => file.with_extension(""),
    };
    let mut files = Vec::new();
    // The inline modules that are open, each with its indent.
    let mut inline: Vec<(usize, &str)> = Vec::new();
    let mut chosen = None;
    for line in text.lines() {
        let mut code = line.trim_start();
        let indent = line.len() - code.len();
        if code.starts_with('}') {
            inline.retain(|(opened_at, _)| *opened_at < indent);
        }
        while let Some((attribute, rest)) =
            code.strip_prefix("#[").and_then(|it| it.split_once(']'))
        {
            if attribute.starts_with("path") {
                chosen = attribute.split('"').nth(1);
            }
            code = rest.trim_start();
        }
        let Some((visibility, rest)) = code.split_once("mod ") else {
            continue;
        };
        let is_visibility = visibility.starts_with("pub") && !visibility.contains(['=', '{', '/']);
        let Some(end) = rest
            .find([';', '{'])
            .filter(|_| visibility.is_empty() || is_visibility)
        else {
            continue;
        };
        let name = rest[..end].trim().trim_start_matches("r#");
        let directory = (inline.iter()).fold(below.clone(), |path, (_, name)| path.join(name));
        match (rest[end..].starts_with(';'), chosen.take()) {
            (true, Some(path)) if inline.is_empty() => files.push((beside.join(path), true)),
            (true, Some(path)) => files.push((directory.join(path), true)),
            (true, None) => files.extend([
                (directory.join(format!("{name}.rs")), false),
                (directory.join(name).join("mod.rs"), true),
            ]),
            (false, path) if !rest.contains('}') => inline.push((indent, path.unwrap_or(name))),
            (false, _) => {}
        }
    }
    files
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn modules_are_sought_where_the_compiler_seeks_them() {
        let text = "// mod old;\npub const A: &str = \"mod text;\";\n\
                    #[path = \"../x.rs\"]\n#[allow(unused)]\npub(crate) mod x;\n\
                    mod outer {\n    fn f() {\n    }\n    #[path = \"y.rs\"] mod y;\n}\n\
                    mod empty {}\n#[macro_use] mod last; // why\n";
        let files = |owns_directory| {
            let files = module_files(Path::new("t/a.rs"), owns_directory, text).into_iter();
            Vec::from_iter(files.map(|it| it.0.display().to_string())).join(" ")
        };
        assert_eq!(
            files(true),
            "t/../x.rs t/outer/y.rs t/last.rs t/last/mod.rs"
        );
        assert_eq!(
            files(false),
            "t/../x.rs t/a/outer/y.rs t/a/last.rs t/a/last/mod.rs"
        );
    }
}
