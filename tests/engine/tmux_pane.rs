//! `Fixture::in_tmux`.

use std::os::unix::process::ExitStatusExt;
use std::time::Duration;

use tui_test::{Signal, Terminal, gone};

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

/// A pane whose program runs `answer` after Enter.
fn answering(answer: &str) -> Terminal {
    let mut term = in_tmux(&format!("echo ready; read x; {answer}; read x"));
    term.wait_for("ready");
    term
}

#[test]
fn never_sees_text_that_tmux_does_not_draw() {
    for answer in [
        r"printf 'Error\r\033[K'",
        r#"printf "Error\n$(seq 300)\n""#,
        r"seq 50000; printf 'Error\r\033[K'; exit",
    ] {
        let mut term = answering(answer);
        term.never("Error");
        fails_with("then erased or scrolled away", || {
            term.press("enter");
            term.wait_for("what never comes");
        });
    }
}

#[test]
fn never_says_where_text_that_stays_is() {
    let mut term = answering("echo Error");
    term.never("Error");
    fails_with("it was at row 2", || {
        term.press("enter");
        term.wait_for("what never comes");
    });
}

#[test]
fn never_ignores_our_typing_a_name_and_the_past() {
    let mut term = in_tmux(
        r"printf 'Error\r\033[Kready\n'; read x; printf '\033kError\033\\'; seq 30; exec bash --norc",
    );
    term.wait_for("ready");
    term.never("Error");
    term.submit_line("an Error").until("30\n$");
    term.submit_line(": Error; seq 40 70").until("70\n$");
    term.holds_for(gone("Error"), Duration::from_millis(10));
    term.assert_no_orphans();
}

#[test]
fn text_that_scrolled_by_meets_a_wait_if_it_is_new() {
    let mut term = answering(r#"printf "MARKER\n$(seq 300)\nOLD\n"; read x; seq 400 700"#);
    term.press("enter").until("MARKER");
    term.wait_for("OLD");
    term.submit_line("TYPED").until("700");
    for stale in ["MARKER", "OLD", "TYPED"] {
        times_out(&mut term, stale, |term| term.wait_for(stale));
    }
}

#[test]
fn the_program_may_pipe_its_own_pane() {
    let mut term = answering("tmux pipe-pane 'cat > log'; echo piped; read x; echo Error");
    term.never("Error");
    term.press("enter").until("piped");
    fails_with("must never appear", || {
        term.press("enter");
        term.wait_for("what never comes");
    });
}

#[test]
fn a_late_first_paint_is_not_the_effect_of_a_key() {
    if is_portable() {
        return skip("only Linux shows whether the program reads");
    }
    let mut term = in_tmux("echo starting; sleep 0.5; echo Menu; read x; echo Next; read x");
    term.wait_for("starting");
    fails_with("already there", || term.press("enter").until("Menu"));
    term.wait_for("Next");
}
