//! `assert_restored`, and the terminal's mode.

use tui_test::CursorShape;

use crate::support::*;

#[test]
fn each_thing_that_is_left_changed_is_named() {
    for (set, reset, words) in [
        ("?1049h", "?1049l", "the alternate screen is still showing"),
        ("?25l", "?25h", "the cursor is still hidden"),
        ("6 q", "0 q", "the cursor's shape"),
        ("?1002h", "?1002l", "the mouse is still tracked"),
        ("?2004h", "?2004l", "bracketed paste"),
        ("?1004h", "?1004l", "focus events"),
        (">1u", "<u", "kitty keyboard flags"),
        (">4;2m", ">4m", "modifyOtherKeys"),
        ("2;9r", "r", "limited to rows 1 to 8"),
        ("1;31m", "m", "still drawn bold red"),
        ("?7l", "?7h", "line wrapping"),
    ] {
        sh(&format!(r"printf '\033[{set}\033[{reset}'")).assert_restored();
        fails_with(words, || {
            sh(&format!(r"printf '\033[{set}'")).assert_restored()
        });
    }
}

#[test]
fn termios_must_be_as_it_was() {
    sh("was=$(stty -g); RAW stty $was").assert_restored();
    fails_with("raw mode is still on\necho is still off", || {
        sh("RAW").assert_restored()
    });
    fails_with("termios still differs in ONLCR, VINTR", || {
        sh("stty -onlcr intr ^G").assert_restored()
    });
}

#[test]
fn flags_pushed_on_one_screen_are_not_popped_on_the_other() {
    let crossed = r"printf '\033[>1u\033[?1049h\033[<u\033[?1049l'";
    fails_with("kitty keyboard", || sh(crossed).assert_restored());
}

#[test]
fn it_waits_for_the_exit_and_excuses_no_crash() {
    times_out(&mut sh("read x"), "sh to exit", |term| {
        term.assert_restored()
    });
    fails_with("SIGSEGV", || sh("kill -SEGV $$").assert_restored());
    let mut in_a_pane = script("true").in_tmux().launch().unwrap();
    fails_with("tmux restores it", || in_a_pane.assert_restored());
}

#[test]
fn a_test_can_read_the_mode() {
    let mut term = sh(r"echo cooked; read x; RAW printf '\033[5 qraw'; head -c1");
    let mode = |term: &tui_test::Terminal| {
        (
            term.is_raw(),
            term.echoes(),
            term.screen().modes().cursor_shape(),
        )
    };
    term.wait_for("cooked");
    assert_eq!(mode(&term), (false, true, CursorShape::Block));
    term.press("enter").until("raw");
    assert_eq!(mode(&term), (true, false, CursorShape::Bar));
}
