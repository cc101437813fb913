//! examples/journeys, on real Bubble Tea, Textual and Inquirer.

use std::io::{self, Write};

use crate::rig::Folder;

const PASSWORD: &str = "Zq7-xK9w";

fn passes_and_catches_each_bug(name: &str) {
    if let Some(reason) = tui_test_suite::without_libraries() {
        // The harness would hide what `eprintln!` prints.
        let line = format!("skipped the journey {name}: it {reason}\n");
        return io::stderr().write_all(line.as_bytes()).unwrap();
    }
    let folder = Folder::empty();
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples/journeys");
    std::os::unix::fs::symlink(examples, folder.path("journeys")).unwrap();
    for (bug, status, says) in [
        ("", 0, "1 passed"),
        ("draws-password", 1, "must never appear"),
        ("saves-wrong", 1, "for the file"),
    ] {
        let env = [("JOURNEY_PASSWORD", PASSWORD), ("JOURNEY_BUG", bug)];
        let ran = folder.play(&format!("run journeys --watch --only {name}"), &env);
        assert!(!ran.ends(status, &[says]).stdout.contains(PASSWORD));
    }
}

#[test]
fn bubble_tea() {
    passes_and_catches_each_bug("bubble-tea");
}

#[test]
fn textual() {
    passes_and_catches_each_bug("textual");
}

#[test]
fn inquirer() {
    passes_and_catches_each_bug("inquirer");
}
