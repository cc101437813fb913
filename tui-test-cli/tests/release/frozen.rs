//! The release's own files are unchanged, so that what passes today is what passed then.

use std::fs;
use std::process::Command;

use tui_test_suite::project::ROOT;

const ADVICE: &str = "\
These files stand for release 0.1, and must work unchanged. If a test of theirs fails, fix the library.
To develop an example further, first copy it to tests/release-examples/, add the copy to the workspace
under another package name, and give its new paths in frozen.txt. New files need nothing.";

#[test]
fn the_released_files_are_unchanged() {
    let lines = include_str!("frozen.txt").lines();
    let (ids, paths): (Vec<_>, Vec<_>) = lines.map(|it| it.split_once(' ').unwrap()).unzip();
    let mut git = Command::new("git");
    git.args(["hash-object", "--no-filters", "--"]).args(&paths);
    let output = git.current_dir(ROOT).output().unwrap();
    let problem = String::from_utf8_lossy(&output.stderr);
    assert!(output.status.success(), "{problem}{ADVICE}");
    let now = String::from_utf8(output.stdout).unwrap();
    let pairs = paths.iter().zip(ids.into_iter().zip(now.lines()));
    let changed = pairs.filter_map(|(path, (then, now))| (then != now).then_some(path));
    let changed: Vec<_> = changed.collect();
    assert!(changed.is_empty(), "changed: {changed:#?}\n{ADVICE}");
}

/// Their `Cargo.toml` is not frozen, so that their other dependencies can move.
#[test]
fn the_released_examples_are_tested_as_they_were() {
    let read = |path: &str| {
        let text = fs::read_to_string(format!("{ROOT}/{path}/Cargo.toml")).unwrap();
        text.parse::<toml_edit::DocumentMut>().unwrap()
    };
    let examples = [
        ("examples/deck", "selftest gates regressions faults", ""),
        ("examples/paint", "scenarios", r#"["graphics"]"#),
    ];
    for (path, tests, features) in examples {
        let members = read(".")["workspace"]["members"].to_string();
        assert!(members.contains(&format!("\"{path}\"")), "{ADVICE}");
        let package = read(path);
        let asked = package["dev-dependencies"]["tui-test"].get("features");
        let asked = asked.map(ToString::to_string).unwrap_or_default();
        assert_eq!(asked.trim(), features, "{ADVICE}");
        let targets = package["test"].as_array_of_tables().unwrap();
        for name in tests.split(' ') {
            let wanted = format!("name = \"{name}\"\nharness = false\n");
            let is_wanted = |target: &toml_edit::Table| target.to_string() == wanted;
            assert!(targets.iter().any(is_wanted), "{name}: {ADVICE}");
        }
    }
}
