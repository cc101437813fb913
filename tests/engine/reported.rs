//! Failures that users of other harnesses have reported, each with its right result.
//! A `sleep` here is the program being slow, never the test waiting.

use std::process::Command;

use tui_test::{Key, regex, text};

use crate::support::*;

#[test]
fn text_that_was_already_there_is_refused() {
    let mut term = sh("echo idle; read x; sleep .3; echo crashed");
    fails_with("it was already there before pressing enter", || {
        term.press("enter").until("idle")
    });
    term.wait_for("crashed");
}

#[test]
fn text_that_our_own_typing_shows_is_refused() {
    let mut term = sh("sh");
    fails_with("our own typing shows it", || {
        term.submit_line("echo DONE").until("DONE")
    });
    term.submit_line("echo OK_$((6*7))").until("OK_42");
}

#[test]
fn half_a_synchronized_frame_is_never_judged() {
    let mut term = sh(r"printf '\033[?2026hTOP'; sleep .3; printf 'END\033[?2026l'; read x");
    term.wait_for("TOP");
    assert_eq!(term.screen().text(), "TOPEND");
}

#[test]
fn the_last_output_of_a_program_that_exits_at_once_is_found() {
    for _ in 0..5 {
        let mut term = sh("seq 20000; echo END");
        assert!(term.wait_exit().success());
        term.wait_for("20000\nEND");
    }
}

#[test]
fn an_exit_is_seen_though_a_stubborn_child_holds_the_terminal() {
    let mut term = sh(r#"trap "" HUP TERM; sleep 600 & echo $! > pid; echo bye"#);
    assert_eq!(term.wait_exit().code(), Some(0));
    let pid = term.sandbox().read("pid").trim().parse().unwrap();
    assert!(is_alive(pid));
    drop(term);
    assert!(!is_alive(pid));
}

#[test]
fn closing_the_terminal_is_not_an_exit() {
    let mut term = sh("exec <&- >&- 2>&-; sleep .3; exit 7");
    assert_eq!(term.wait_exit().code(), Some(7));
}

#[test]
fn an_ambiguous_click_is_refused_with_both_places() {
    let mut term = sh("echo err err; read x");
    fails_with("at row 0, column 0; row 0, column 4", || {
        _ = term.click("err")
    });
}

#[test]
fn text_is_found_across_a_soft_wrap() {
    let mut term = sh("printf %078d 0; echo NEEDLE");
    term.wait_for("NEEDLE");
    assert_eq!(term.screen().row(1), "EDLE");
}

#[test]
fn a_line_past_the_kernels_limit_is_an_error() {
    let mut term = sh("read x; echo length ${#x}");
    fails_with("line limit of", || _ = term.type_text(&"a".repeat(5000)));
    term.type_text(&"a".repeat(1000));
    term.press("enter").until("length 1000");
}

#[test]
fn arrows_follow_application_cursor_mode() {
    let up = |term: &mut tui_test::Terminal| _ = term.press(Key::UP);
    assert_eq!(received(r"\033[?1h", 3, up), "\x1bOA");
    assert_eq!(received("", 3, up), "\x1b[A");
}

#[test]
fn ctrl_w_follows_the_keyboard_protocol() {
    let ctrl_w = |term: &mut tui_test::Terminal| _ = term.press("ctrl+w");
    assert_eq!(received(r"\033[>1u", 8, ctrl_w), "\x1b[119;5u");
    assert_eq!(received(r"\033[>4;2m", 11, ctrl_w), "\x1b[27;5;119~");
    assert_eq!(received("", 1, ctrl_w), "\x17");
}

#[test]
fn a_paste_is_bracketed_and_enter_follows_its_end() {
    let paste = |term: &mut tui_test::Terminal| {
        term.paste("hi");
        term.press("enter");
    };
    assert_eq!(
        received(r"\033[?2004h", 15, paste),
        "\x1b[200~hi\x1b[201~\r"
    );
    assert_eq!(received("", 3, paste), "hi\r");
}

#[test]
fn a_line_that_always_loses_a_byte_is_never_entered() {
    let mut term = lossy_reader(99, 4);
    fails_with("not echoed whole in 5 tries, so Enter was not sent", || {
        term.submit_line("deploy staging");
    });
    assert_eq!(term.sandbox().read("cleared"), "\n".repeat(4));
    assert!(!term.sandbox().path("entered").exists());
}

#[test]
fn a_masked_counter_settles_and_keeps_its_columns() {
    let counter = r"i=0; while :; do printf '\rticks %-8d| end' $((i += 1)); done";
    let mut term = sh(counter);
    term.wait_for("end");
    times_out(&mut term, "for the screen to settle", |term| term.settle());
    term.mask(regex(r"\d+"));
    term.snapshot("counter");
}

#[test]
fn styled_snapshots_differ_where_plain_ones_do_not() {
    let (mut inverse, mut plain) = (sh(r"printf '\033[7mA'"), sh("printf A"));
    inverse.wait_for(text("A").inverse());
    plain.wait_for("A");
    assert_eq!(inverse.screen().text(), plain.screen().text());
    inverse.snapshot_styled("inverse");
    plain.snapshot_styled("plain");
    let stored = |name: &str| {
        std::fs::read_to_string(format!(
            "tests/engine/snapshots/reported@80x24__{name}.snap"
        ))
    };
    assert_ne!(stored("inverse").unwrap(), stored("plain").unwrap());
}

/// The environment under test is the test binary's own, so this runs a copy of the binary.
#[test]
fn a_decoy_tmux_server_survives() {
    let mut decoy = sh(
        "tmux new -d -s decoy; tmux display -p '#{socket_path},#{pid},0' > tmux; echo up; read x",
    );
    decoy.wait_for("up");
    let output = Command::new(std::env::current_exe().unwrap())
        .args([
            "--exact",
            "reported::kills_its_own_tmux_server",
            "--ignored",
        ])
        .env("TMUX", decoy.sandbox().read("tmux").trim())
        .env("TMUX_TMPDIR", decoy.sandbox().home().with_file_name("run"))
        .output()
        .unwrap();
    assert!(
        String::from_utf8_lossy(&output.stdout).contains("1 passed"),
        "{output:?}"
    );
    assert_eq!(decoy.sandbox().tmux_sessions(), ["decoy"]);

    // The same command does kill a server that it can reach.
    assert!(
        decoy
            .sandbox()
            .run(["tmux", "kill-server"])
            .status
            .success()
    );
    decoy.wait_sandbox("the server to end", |sandbox| {
        sandbox.tmux_sessions().is_empty()
    });
}

#[test]
#[ignore = "run by a_decoy_tmux_server_survives"]
fn kills_its_own_tmux_server() {
    let mut term = sh("tmux new -d; tmux kill-server");
    assert!(term.wait_exit().success());
}
