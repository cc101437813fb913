//! `Fixture::in_tmux`.

use std::os::unix::process::ExitStatusExt;

use tui_test::{Signal, Terminal};

use crate::support::*;

fn in_tmux(text: &str) -> Terminal {
    script(text).size(70, 9).in_tmux().launch().unwrap()
}

#[test]
fn the_pane_has_a_size_that_sticks() {
    let mut term =
        in_tmux(r#"echo "${TMUX:+inside}"; while read x; do echo "$x: $(stty size)"; done"#);
    term.wait_for("inside");
    let mut small = term.open_terminal(["sh", "-c", "stty cols 20 rows 5; exec tmux attach"]);
    small.wait_for("inside");
    small.submit_line("a");
    term.wait_for("a: 9 70");
    term.resize(50, 14);
    term.submit_line("b").until("b: 14 50");

    sh(r#"echo "[${TMUX:+inside}]""#).wait_for("[]");
}

#[test]
fn the_last_screen_and_the_status_come_through() {
    let mut fixture = script(r#"seq 3000; echo "$0" "$1"; exit 9"#);
    let mut term = fixture.args(["-x", "a;"]).in_tmux().launch().unwrap();
    assert_eq!(term.wait_exit().code(), Some(9));
    term.wait_for("3000\n-x a;");
}

#[test]
fn signals_and_the_prefix_key_reach_the_program() {
    let mut term =
        in_tmux("RAW echo ready; dd bs=64 count=3 of=got 2> log; echo done; exec sleep 600");
    term.wait_for("ready");
    term.keys("<ctrl-b>d;").until("done");
    assert_eq!(term.sandbox().read("got"), "\x02d;");
    term.signal(Signal::Terminate);
    assert_eq!(term.wait_exit().signal(), Some(15));
}

#[test]
fn echo_in_the_pane_satisfies_no_wait() {
    let mut term = in_tmux("echo ready; read x; echo $x");
    term.wait_for("ready");
    term.type_text("hello");
    times_out(&mut term, "echo", |term| term.wait_for("hello"));
    term.press("enter");
    term.wait_for("hello");
}

#[test]
fn a_relaunch_gets_a_new_pane() {
    let mut term = in_tmux("echo x >> runs; echo run $(wc -l < runs); read x");
    term.wait_for("run 1");
    term.relaunch();
    term.wait_for("run 2");
    assert_eq!(term.sandbox().tmux_sessions().len(), 1);
    term.assert_no_orphans();
}
