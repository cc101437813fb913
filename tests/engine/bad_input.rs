//! Each mistake ends in a clear error.

use tui_test::{Fixture, changes, gone, regex};

use crate::support::*;

#[track_caller]
fn cannot_launch(wanted: &str, fixture: &Fixture) {
    let error = fixture.launch().unwrap_err().to_string();
    assert!(error.contains(wanted), "wanted {wanted:?} in: {error}");
}

#[test]
fn a_program_that_cannot_start() {
    cannot_launch("the command is empty", &Fixture::new());
    cannot_launch(
        "failed to start `no-such-thing`: it is not on PATH",
        Fixture::new().command(["no-such-thing"]),
    );
    cannot_launch(
        "no shell reads the command",
        Fixture::new().command(["ls -l"]),
    );
    cannot_launch(
        "for your own binary use `bin`",
        Fixture::new().command(["target/debug/app"]),
    );
    cannot_launch(
        "not an executable file",
        Fixture::new().command(["./a"]).file("a", ""),
    );
    cannot_launch("NUL byte", Fixture::new().command(["echo", "a\0b"]));
    cannot_launch("cannot be a variable's name", script("").env("A=B", "c"));
}

#[test]
fn a_bad_shebang_names_the_interpreter() {
    let with = |text: &str| {
        Fixture::new()
            .command(["app"])
            .executable("app", text)
            .clone()
    };
    cannot_launch(
        "its #! line names `/no/such/python`",
        &with("#!/no/such/python -u\n"),
    );
    cannot_launch("ends in a carriage return", &with("#!/bin/sh\r\necho\r\n"));
    assert!(with("#!/bin/sh\n").launch().unwrap().wait_exit().success());
}

#[test]
fn a_missing_directory_is_not_replaced_by_the_home() {
    cannot_launch(
        "/home/nowhere` does not exist",
        script("pwd").cwd("nowhere"),
    );
    cannot_launch(
        "failed to use `/no/where` as the working directory",
        script("pwd").host_cwd("/no/where"),
    );
    script("pwd")
        .dir("somewhere")
        .cwd("somewhere")
        .launch()
        .unwrap()
        .wait_for("/home/somewhere");
}

#[test]
fn a_zero_or_absurd_size() {
    cannot_launch("cannot be 0x24", script("").size(0, 24));
    cannot_launch("cannot be 80x60000", script("").size(80, 60_000));
    let mut term = script("echo hi; read x").size(1000, 1000).launch().unwrap();
    term.wait_for("hi");
    fails_with("cannot be 1x0", || _ = term.resize(1, 0));
    term.resize(2, 2);
}

#[test]
fn a_meaningless_condition() {
    let mut term = sh("echo hi; read x");
    fails_with("unclosed group", || term.wait_for(regex("(a")));
    fails_with("invalid condition", || term.wait_for(""));
    fails_with("invalid condition", || term.wait_gone(""));
    fails_with("invalid condition", || term.never(regex("x*")));
    fails_with("a mask is text or a regex", || term.mask(gone("x")));
    fails_with("has no place", || {
        term.locate(changes(tui_test::Region::all()))
    });
    cannot_launch("invalid condition", script("").mask(regex("[")));
}

#[test]
fn a_program_that_never_reads() {
    let mut term = sh("RAW echo ready; exec sleep 600");
    term.wait_for("ready");
    times_out(&mut term, "of 1000000 bytes", |term| {
        _ = term.paste(&"x".repeat(1_000_000))
    });
}

#[test]
fn a_program_that_floods_for_ever() {
    let mut term = sh("i=0; while :; do seq $((i += 1000)) $((i + 999)); done");
    term.wait_for(regex(r"\d{4}"));
    times_out(&mut term, "waited", |term| term.wait_for("end"));
    times_out(&mut term, "to settle", |term| term.settle());
    times_out(&mut term, "to exit", |term| term.wait_exit());
    assert!(term.scrollback().len() <= 2000);
    term.press("ctrl+c");
    assert!(!term.wait_exit().success());
}

#[test]
fn a_program_that_asks_for_ever_and_never_reads_the_answers() {
    let mut term = sh(
        r"RAW i=0; while [ $((i += 1)) -lt 5000 ]; do printf '\033[c\033[6n'; done; echo end; exec sleep 600",
    );
    term.wait_for("end");
}

#[test]
fn an_exit_is_seen_though_a_descendant_floods_on() {
    assert_eq!(sh("trap '' HUP; yes & exit 4").wait_exit().code(), Some(4));
}

#[test]
fn a_command_that_hangs_or_floods() {
    let term = script("read x").timeout(BRIEF).launch().unwrap();
    fails_with("failed to run `sleep 600`: waited", || {
        term.sandbox().run(["sleep", "600"])
    });
    fails_with("printed more than 64 MiB", || {
        sh("read x").sandbox().run(["yes"])
    });
}

#[test]
fn a_snapshot_name_that_would_lose_a_screen() {
    let mut term = sh("echo hi");
    fails_with("kept for the screen at a failure", || {
        term.snapshot("failure")
    });
    fails_with("1 to 80 bytes", || term.snapshot(""));
    term.snapshot("../once");
    fails_with("already used it", || term.snapshot("../ONCE"));
}
