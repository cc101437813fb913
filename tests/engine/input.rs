//! What the program receives.

use tui_test::{Mouse, Point, Signal, Terminal};

use crate::support::*;

#[test]
fn keys_never_merge_into_one_read() {
    // dd counts a read that gives fewer bytes than it asked for as a partial record.
    let mut term = sh("RAW echo ready; dd bs=64 count=500 of=got 2> log");
    term.wait_for("ready");
    term.type_text(&"x".repeat(500));
    assert!(term.wait_exit().success());
    assert_eq!(term.sandbox().read("got").len(), 500);

    let mut term = sh("RAW echo ready; dd bs=64 count=1 of=got 2> log");
    term.wait_for("ready");
    term.send_bytes(b"merged");
    term.wait_exit();
    assert_eq!(term.sandbox().read("got"), "merged");
}

#[test]
fn esc_does_not_join_the_keys_after_it() {
    let mut fixture = tui_test::Fixture::new();
    let mut term = fixture
        .command(["vim", "a.txt"])
        .file("a.txt", "x\n")
        .launch()
        .unwrap();
    term.wait_for("a.txt");
    // Read together, Esc O A is the Up key.
    term.keys("ay<esc>OAbove<esc>:wq<enter>");
    assert!(term.wait_exit().success());
    assert_eq!(term.sandbox().read("a.txt"), "Above\nxy\n");
}

#[test]
fn a_program_that_is_not_reading_still_gets_ctrl_c() {
    let mut term = sh("stty -icanon; echo ready; exec sleep 600");
    term.wait_for("ready");
    term.press("x");
    times_out(
        &mut term,
        "for sh to read its input, while pressing y",
        |term| _ = term.press("y"),
    );
    term.press("ctrl+c");
    assert_eq!(
        std::os::unix::process::ExitStatusExt::signal(&term.wait_exit()),
        Some(2)
    );
}

#[test]
fn type_text_interprets_nothing_and_keys_does() {
    assert_eq!(
        received("", 9, |term| _ = term.type_text("<enter>é")),
        "<enter>é"
    );
    assert_eq!(
        received("", 7, |term| _ = term.keys("a<enter><div>")),
        "a\r<div>"
    );
}

#[test]
fn an_unknown_key_name_gets_a_suggestion() {
    fails_with("enter", || _ = sh("cat").press("entr"));
}

#[test]
fn the_mouse_is_encoded_for_the_mode_the_program_set() {
    let click = |term: &mut Terminal| _ = term.click("ready");
    assert_eq!(
        received(r"\033[?1000h\033[?1006h", 18, click),
        "\x1b[<0;3;1M\x1b[<0;3;1m"
    );
    assert_eq!(received(r"\033[?1000h", 12, click), "\x1b[M #!\x1b[M##!");
    let wheel = |term: &mut Terminal| _ = term.mouse(Mouse::wheel_down(Point::cell(1, 1)));
    assert_eq!(
        received(r"\033[?1000h\033[?1006h", 10, wheel),
        "\x1b[<65;2;2M"
    );
    let hover = |term: &mut Terminal| _ = term.mouse(Mouse::move_to(Point::pixel(14, 24)));
    assert_eq!(
        received(r"\033[?1003h\033[?1016h", 12, hover),
        "\x1b[<35;15;25M"
    );
}

#[test]
fn the_mouse_and_focus_are_errors_until_the_program_asks_for_them() {
    let mut term = sh("echo button; read x");
    fails_with("track", || _ = term.click("button"));
    fails_with("focus", || _ = term.focus(true));
    assert_eq!(
        received(r"\033[?1004h", 3, |term| _ = term.focus(false)),
        "\x1b[O"
    );
}

#[test]
fn signals_and_resizes_arrive() {
    let mut term = sh(
        "trap 'echo got one' USR1; trap 'stty size' WINCH; echo ready; sleep 600 & while :; do wait; done",
    );
    term.wait_for("ready");
    term.signal(Signal::User1).until("got one");
    term.resize(50, 12).until("12 50");
    assert_eq!((term.screen().cols(), term.screen().rows()), (50, 12));
    term.signal(Signal::Terminate);
    assert!(!term.wait_exit().success());
}

#[test]
fn a_large_paste_arrives_whole_while_the_program_prints_it_back() {
    let text = "0123456789".repeat(30_000);
    let mut term = sh("RAW echo ready; head -c 300000 | tee got");
    term.wait_for("ready");
    term.paste(&text);
    assert!(term.wait_exit().success());
    assert!(term.sandbox().read("got") == text);
}

#[test]
fn closing_a_terminal_does_not_submit_what_was_half_typed() {
    let mut first = sh("read x");
    let mut second = first.open_terminal([
        "sh",
        "-c",
        "trap '' HUP; read x && touch submitted; touch ended",
    ]);
    second.type_text("rm -rf");
    drop(second);
    first.wait_file("ended");
    assert!(!first.sandbox().path("submitted").exists());
}
