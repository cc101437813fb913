//! Pipes beside the terminal, a graceful end, and a window that closes.

use std::process::Command;

use tui_test::{Fixture, Signal, exited};

use crate::support::*;

#[test]
fn pipes_carry_more_than_they_hold_while_the_terminal_takes_keys() {
    let lines = "0123456789abcde\n".repeat(50_000);
    let both = "[ -p /dev/stdin ] && cat; echo copied >&2; read x </dev/tty; echo got $x";
    let mut term = script(both)
        .stdin(&lines)
        .capture_stdout()
        .launch()
        .unwrap();
    term.wait_for("copied");
    assert!(term.stdout() == lines);
    term.keys("y<enter>").until(exited());
    assert!(term.stdout().ends_with("e\ngot y\n") && !term.screen().text().contains("got"));
    term.relaunch();
    term.wait_for("copied");
    assert!(term.stdout() == lines);
}

#[test]
fn pipes_are_served_while_the_test_is_elsewhere() {
    let copies = script("cat; : > copied; read x </dev/tty")
        .stdin(vec![b'x'; 1 << 20])
        .capture_stdout()
        .launch()
        .unwrap();
    let waited = copies
        .sandbox()
        .run(["sh", "-c", "until [ -e copied ]; do :; done"]);
    assert!(waited.status.success());
}

#[test]
fn captured_output_can_be_waited_for() {
    let mut fx = script("sleep 1.1; echo late; read x");
    let mut term = fx.capture_stdout().launch().unwrap();
    term.wait_stdout("late");
    term.set_timeout(std::time::Duration::from_millis(50));
    fails_with(r#"it holds "late\n""#, || term.wait_stdout("early"));
    fails_with("standard output is captured", || term.wait_for("late"));
}

#[test]
fn a_mistake_with_pipes_is_explained() {
    fails_with("capture_stdout", || sh("echo hi").stdout());
    let error = script("cat").stdin("").in_tmux().launch().unwrap_err();
    assert!(error.to_string().contains("tmux pane cannot have `stdin`"));
}

#[test]
fn a_program_that_is_told_to_quit_writes_its_coverage() {
    let folder = tempfile::tempdir().unwrap();
    let (source, program) = (folder.path().join("app.rs"), folder.path().join("app"));
    std::fs::write(
        &source,
        "fn main() { println!(\"ready\"); std::io::stdin().lines().next(); }",
    )
    .unwrap();
    let built = Command::new("rustc")
        .args(["-C", "instrument-coverage", "-o"])
        .args([&program, &source])
        .status();
    assert!(built.unwrap().success());
    let writes_a_profile = |quit: fn(&mut Fixture)| {
        let profile = folder.path().join("app.profraw");
        let mut fx = Fixture::new();
        quit(fx.command([&program]).env("LLVM_PROFILE_FILE", &profile));
        fx.launch().unwrap().wait_for("ready");
        profile.metadata().is_ok_and(|it| it.len() > 0)
    };
    assert!(!writes_a_profile(|fx| _ = fx.quit_signal(Signal::Kill)));
    assert!(writes_a_profile(|fx| _ = fx.quit_keys("<enter>")));
}

#[test]
fn a_relaunch_lets_the_program_quit_first() {
    let has_quit = |change: fn(&mut Fixture)| {
        let mut fx = script("echo ready; read x; touch quit");
        change(&mut fx);
        let mut term = fx.launch().unwrap();
        term.wait_for("ready");
        term.relaunch();
        term.sandbox().path("quit").exists()
    };
    assert!(has_quit(|fx| _ = fx.quit_keys("<enter>")));
    assert!(!has_quit(|_| ()));
}

#[test]
fn a_crash_on_the_way_out_fails_and_a_program_that_stays_does_not() {
    let quits = |action: &str| {
        let mut fx = script(&format!(
            "trap '{action}' TERM; echo ready; while :; do read x; done"
        ));
        fx.quit_signal(Signal::Terminate)
            .never("bye")
            .launch()
            .unwrap()
            .wait_for("ready");
    };
    quits("echo bye; exit");
    quits(":");
    fails_with("SIGSEGV), after the signal Terminate, to quit", || {
        quits("kill -SEGV $$")
    });
}

#[test]
fn a_test_that_only_forbids_fails_if_its_program_does() {
    let start = |status: u8| {
        let mut fx = script(&format!("echo no such file; exit {status}"));
        fx.never("Traceback").launch().unwrap()
    };
    fails_with("status 2, which no step checks", || drop(start(2)));
    drop(start(0));
    start(2).wait_for("no such file");
    assert_eq!(start(2).wait_exit().code(), Some(2));
}

#[test]
fn closing_the_terminal_hangs_up_and_fails_its_reads() {
    let mut term = sh("trap '' HUP; echo ready; read x || echo $? > failed");
    term.wait_for("ready");
    term.close().until(exited());
    assert_eq!(term.sandbox().read("failed"), "1\n");

    let mut spins = sh("trap '' HUP; echo ready; exec sleep 100");
    spins.wait_for("ready");
    spins.close();
    times_out(&mut spins, "to exit, after closing the terminal", |term| {
        term.wait_exit()
    });
    fails_with("the terminal has been closed", || _ = spins.press("q"));
}
