//! A supervisor serves one sandbox after another. Which one a sandbox gets depends on the other
//! tests in the process, so each case runs alone, in a copy of the test binary.

use std::{env, fs};

use tui_test::{Fixture, Terminal, regex};

use crate::support::*;

fn fixture() -> Fixture {
    script(r#"echo "$PPID is the parent"; read x"#)
}

/// A terminal, and the pid of its supervisor, which is our own child.
fn launch(fixture: &Fixture) -> (Terminal, u32) {
    let mut term = fixture.launch().unwrap();
    term.wait_for("is the parent");
    let text = term.screen().text();
    let pid = text.split(' ').next().unwrap().parse().unwrap();
    (term, pid)
}

fn end_supervisor(pid: u32, signal: &str, bystander: &mut Terminal) {
    let kill = format!("kill -{signal} {pid}");
    bystander.sandbox().run(["sh", "-c", &kill]);
    bystander.wait_sandbox("the supervisor to end", |_| !is_alive(pid));
}

#[test]
#[ignore = "run by the test below"]
fn alone_it_serves_in_turn_and_never_two_at_once() {
    let (first, pid) = launch(&fixture());
    let old = first.sandbox().home().to_owned();
    drop(first);
    let (second, same) = launch(&fixture());
    let (third, other) = launch(&fixture());
    assert_eq!(same, pid);
    assert_ne!(other, pid);
    assert!(!old.exists());
    drop(third);
    assert_eq!(second.sandbox().processes().len(), 1);
}

#[test]
#[ignore = "run by the test below"]
fn alone_it_keeps_only_the_files_that_it_was_asked_to() {
    let (failed, pid) = launch(fixture().keep_on_failure());
    let kept = failed.sandbox().home().parent().unwrap().to_owned();
    failure(move || panic!("{failed:?}"));
    let (next, same) = launch(&fixture());
    let home = next.sandbox().home().to_owned();
    drop(next);
    fs::remove_dir_all(kept).unwrap();
    assert_eq!(same, pid);
    assert!(!home.exists());
}

#[test]
#[ignore = "run by the test below"]
fn alone_it_is_replaced_once_it_has_ended() {
    let (mut bystander, _) = launch(&fixture());
    for signal in ["KILL", "TERM"] {
        let (_, idle) = launch(&fixture());
        end_supervisor(idle, signal, &mut bystander);
        assert_ne!(launch(&fixture()).1, idle);
    }
    let (busy, pid) = launch(&fixture());
    end_supervisor(pid, "TERM", &mut bystander);
    assert!(!busy.sandbox().home().exists());
    fails_with("lost the program", move || drop(busy));
    assert_ne!(launch(&fixture()).1, pid);
}

#[test]
#[ignore = "run by the test below"]
fn alone_it_ends_if_32_are_idle() {
    // Each has exited, since the fallback would watch 34 running programs through `ps`.
    let launch = |_| {
        let mut term = sh("printf $PPID >parent");
        term.wait_exit();
        let pid: u32 = term.sandbox().read("parent").parse().unwrap();
        (term, pid)
    };
    let (terminals, pids): (Vec<_>, Vec<_>) = (0..34).map(launch).unzip();
    drop(terminals);
    assert_eq!(pids.into_iter().filter(|pid| is_alive(*pid)).count(), 32);
}

#[test]
#[ignore = "run by the test below"]
fn alone_it_ends_with_a_test_that_is_killed() {
    let is_alone = env::args().any(|arg| arg == "--exact");
    assert!(is_alone, "this would kill the other tests too");
    let (bystander, _) = launch(&fixture());
    let (_, idle) = launch(&fixture());
    assert!(is_alive(idle));
    let kill = format!("kill -KILL {}", std::process::id());
    bystander.sandbox().run(["sh", "-c", &kill]);
}

#[test]
fn each_case_holds_and_leaves_no_process() {
    for (case, status) in [
        ("serves_in_turn_and_never_two_at_once", 0),
        ("keeps_only_the_files_that_it_was_asked_to", 0),
        ("is_replaced_once_it_has_ended", 0),
        ("ends_if_32_are_idle", 0),
        ("ends_with_a_test_that_is_killed", 137),
    ] {
        let mut fixture = script(r#""$0" "$@"; echo "ended with $?"; read x"#);
        fixture.args([env::current_exe().unwrap()]).size(120, 80);
        fixture.args(["--ignored", "--exact", &format!("reuse::alone_it_{case}")]);
        fixture.env_inherit("TUI_TEST_TIMEOUT_SCALE");
        fixture.env_inherit("TUI_TEST_PORTABLE");
        let mut term = fixture.launch().unwrap();
        term.wait_for("running 1 test");
        term.wait_for(regex(format!("ended with {status}$")));
        term.wait_sandbox("only our shell to be left", |sandbox| {
            sandbox.processes().len() == 1
        });
    }
}
