//! What a scenario leaves when it fails in a roundabout way. Each runs in a process of its own.

use std::process::Command;

use tempfile::TempDir;
use tui_test::{Fixture, Terminal, tui_scenario};

/// The output of one of the ignored scenarios below, and the folder of its files.
fn run(scenario: &str) -> (String, TempDir) {
    let files = tempfile::tempdir().unwrap();
    let output = Command::new("sh")
        .args(["-c", "umask 077; exec \"$@\"", "sh"])
        .arg(std::env::current_exe().unwrap())
        .args(["--exact", "--ignored", &format!("evidence::{scenario}")])
        .env("INSTA_UPDATE", "no")
        .env("TUI_TEST_OUTPUT", files.path())
        .output()
        .unwrap();
    (String::from_utf8(output.stdout).unwrap(), files)
}

fn saved(scenario: &str, file: &str) -> String {
    let (output, files) = run(scenario);
    let path = format!("tui-test-suite/engine__evidence__{scenario}/{file}");
    std::fs::read_to_string(files.path().join(path)).expect(&output)
}

#[tui_scenario(command = ["sh", "-c", "read x; echo boom; read x"])]
#[ignore = "run by the tests below"]
fn ends_on_forbidden_text(term: &mut Terminal) {
    term.never("boom");
    term.press("enter");
}

#[tui_scenario(command = ["echo", "first"])]
#[ignore = "run by the tests below"]
fn fails_on_a_thread(term: &mut Terminal) {
    std::thread::scope(|scope| drop(scope.spawn(|| term.wait_for("second"))));
}

#[tui_scenario(command = ["sh", "-c", "echo first > log"], fixture = |fx| { fx.log("log"); })]
#[ignore = "run by the tests below"]
fn fails_beside_another_sandbox(term: &mut Terminal) {
    let _other = Fixture::new().command(["cat"]).launch().unwrap();
    term.wait_for("second");
}

#[test]
fn a_failure_found_at_the_end_points_at_the_last_step() {
    let report = saved("ends_on_forbidden_text", "report.txt");
    assert!(report.contains("--> tests/engine/evidence.rs"), "{report}");
}

#[test]
fn a_failure_on_another_thread_leaves_its_screen() {
    assert_eq!(saved("fails_on_a_thread", "screen.txt").trim(), "first");
}

#[test]
fn the_logs_are_those_of_the_terminal_that_failed() {
    assert_eq!(saved("fails_beside_another_sandbox", "logs/log"), "first\n");
}

#[tui_scenario(command = ["sh", "-c", "touch made; ls -ld made a a/b"], fixture = |fx| { fx.file("a/b", ""); })]
#[ignore = "run by the test below"]
fn lists_modes(term: &mut Terminal) {
    term.wait_exit();
    let listing = term.screen().text();
    let modes: Vec<_> = listing.lines().map(|line| &line[..10]).collect();
    assert_eq!(modes, ["drwxr-xr-x", "-rw-r--r--", "-rw-r--r--"]);
}

#[test]
fn the_users_umask_does_not_reach_the_sandbox() {
    let (output, _) = run("lists_modes");
    assert!(output.contains("1 passed"), "{output}");
}
