//! Replacing and pruning run folders, and the index, beside other processes.

use std::fs::{self, File};
use std::os::unix::fs::symlink;
use std::path::{Path, PathBuf};
use std::process::Stdio;
use std::time::{Duration, SystemTime};

use serde_json::json;

use crate::support::*;

/// A folder as a run `days` ago would have left it.
fn old_run(parent: &Path, name: &str, format: &str, days: u64, bytes: u64) -> PathBuf {
    let folder = parent.join(name);
    fs::create_dir_all(folder.join("frames")).unwrap();
    fs::write(folder.join("frames/step-0001.png"), "").unwrap();
    // What a kill in the middle of a write leaves.
    fs::write(folder.join(".tmpAb12Cd.tui-test-partial"), "").unwrap();
    let run =
        json!({"format": format, "version": 1, "name": name, "verdict": "passed", "bytes": bytes});
    fs::write(folder.join("run.json"), run.to_string()).unwrap();
    let then = SystemTime::now() - Duration::from_secs(days * 24 * 3600);
    let file = File::open(folder.join("run.json")).unwrap();
    file.set_modified(then).unwrap();
    folder
}

#[test]
fn pruning_takes_old_runs_and_nothing_else() {
    const OURS: &str = "tui-test-trace";
    let (suite, elsewhere) = (Suite::new(), Suite::new());
    let root = suite.root();
    let old = old_run(root, "old", OURS, 15, 0);
    let recent = old_run(root, "recent", OURS, 1, 600 << 20);
    let over_the_size = old_run(root, "large", OURS, 2, 600 << 20);
    let foreign = old_run(root, "foreign", "another tool", 15, 0);
    let annotated = old_run(root, "annotated", OURS, 15, 0);
    fs::write(annotated.join("notes.txt"), "mine").unwrap();
    let linked = old_run(elsewhere.root(), "linked", OURS, 15, 0);
    symlink(&linked, root.join("link")).unwrap();
    fs::write(root.join("index.html"), "mine").unwrap();

    suite.run("fails_if_asked", &[("FAIL", "1")]);
    assert!(!old.exists() && !over_the_size.exists());
    for kept in [recent, foreign, linked] {
        assert_eq!(files(&kept).len(), 3, "{kept:?}");
    }
    assert_eq!(files(&annotated), [annotated.join("notes.txt")]);
    assert_eq!(suite.index(), "mine");
}

#[test]
fn a_folder_that_is_not_ours_is_left_alone() {
    let suite = Suite::new();
    let folder = suite.folder("fails_if_asked");
    fs::create_dir_all(&folder).unwrap();
    fs::write(folder.join("report.txt"), "mine").unwrap();
    let run = suite.run("fails_if_asked", &[("FAIL", "1")]);
    assert!(
        run.printed.contains("fails_if_asked-2\n"),
        "{}",
        run.printed
    );
    assert!(suite.run("fails_if_asked", &[]).passed);
    assert_eq!(run.read("report.txt"), "mine");
}

#[test]
fn parallel_processes_all_reach_the_index_failures_first() {
    let suite = Suite::new();
    let subjects = ["fails_if_asked", "three_terminals", "soft_checks"];
    let children = subjects.map(|subject| {
        let mut command = suite.command(subject);
        command.env("TUI_TEST_RECORD", "1").stderr(Stdio::null());
        command.stdout(Stdio::null()).spawn().unwrap()
    });
    let passed = children.map(|mut child| child.wait().unwrap().success());
    assert_eq!(passed, [true, true, false]);
    let index = suite.index();
    let [a, b, failed] = subjects.map(|it| index.find(&format!("{it}/summary.html")).expect(it));
    assert!(failed < a && a < b);
    assert!(index.contains("1 failed") && index.contains("2 passed"));
}

#[test]
fn a_recording_that_cannot_be_written_fails_the_test() {
    let suite = Suite::new();
    fs::write(suite.root().join("tui-test-suite"), "in the way").unwrap();
    let run = suite.run("three_terminals", &[]);
    assert!(
        !run.passed && run.printed.contains("failed to write `"),
        "{}",
        run.printed
    );
}
