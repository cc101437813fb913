//! A person at a drive's screen.

use tui_test::{Color, Terminal, text, tui_scenario};

use crate::support::{about, desk, drive, drive_all, sh};

/// Attaches, to a drive that shows "inner".
fn attach(term: &mut Terminal, flags: &str) {
    term.submit_line(&format!("clear; stty -g >before; tui-test drive attach {flags}; echo ended=$? $(stty -g | cmp before && echo same)"));
    term.wait_gone("ended=");
    term.wait_for("inner");
    assert!(term.screen().modes().alternate_screen());
}

/// A program that has turned on the mouse and hidden its cursor, and shows each byte it gets.
fn start(term: &Terminal) {
    let program = r#"stty raw -echo; printf "\033[?1h\033[?1000h\033[?1006h\033[?25l\033[31minner\033[m "; exec cat -v"#;
    drive_all(
        term,
        &[
            &format!("start --size 60x8 -- sh -c '{program}'"),
            "wait inner",
        ],
    );
}

#[track_caller]
fn expect_restored(term: &mut Terminal, status: u8) {
    term.wait_for(format!("ended={status} same"));
    assert_eq!(term.screen().modes(), Default::default());
    assert!(term.screen().cursor_visible());
}

#[tui_scenario(fixture = desk, size = "120x12")]
fn input_reaches_the_program_in_its_own_modes(term: &mut Terminal) {
    start(term);
    attach(term, "");
    term.wait_for(text("inner").fg(Color::RED));
    term.keys("é<up><ctrl+c>").until("M-CM-)^[OA^C");
    term.click("inner").until("^[[<0;3;1M^[[<0;3;1m");
    term.paste("pasted").until("1mpasted");
    drive(term, "type from-a-script").passed(&[]);
    term.wait_for("from-a");
    term.press("ctrl+\\").until("detached");
    expect_restored(term, 0);
    drive(term, "save flow.rs").passed(&[]);
    assert!(
        term.sandbox()
            .read("flow.rs")
            .contains("term.press(\"up\");")
    );
}

#[tui_scenario(fixture = desk, size = "120x12")]
fn one_who_only_watches_cannot_type(term: &mut Terminal) {
    start(term);
    attach(term, "--read-only");
    assert!(!term.screen().modes().mouse_tracking());
    term.type_text("mine");
    drive(term, "type theirs").passed(&[]);
    term.wait_for("inner theirs");
    term.press("q").until("detached");
    expect_restored(term, 0);
    drive(term, "refute mine").passed(&[]);
}

#[tui_scenario(fixture = desk, size = "120x12")]
fn a_person_can_answer_a_wait_that_is_running(term: &mut Terminal) {
    start(term);
    let mut waiter = term.open_terminal(["tui-test", "drive", "wait", "answer", "--timeout", "1h"]);
    term.wait_sandbox("the wait to begin", |it| about(it)["busy"] == true);
    attach(term, "");
    term.type_text("answer");
    assert!(waiter.wait_exit().success());
}

#[tui_scenario(fixture = desk, size = "120x12")]
fn the_terminal_is_restored_on_every_way_out(term: &mut Terminal) {
    let signal = |term: &Terminal, name: &str, word: &str| {
        let processes = term.sandbox().processes();
        let ours = processes
            .iter()
            .find(|it| it.args().get(2).is_some_and(|it| it == word));
        sh(
            term.sandbox(),
            &format!("kill -{name} {}", ours.unwrap().pid()),
        )
        .passed(&[]);
    };
    start(term);
    for (name, status) in [("TERM", 143), ("INT", 130), ("HUP", 129)] {
        attach(term, "");
        assert!(term.screen().modes().mouse_tracking());
        signal(term, name, "attach");
        expect_restored(term, status);
    }
    attach(term, "");
    drive(term, "stop").passed(&[]);
    expect_restored(term, 0);
    term.wait_for("the drive was stopped");

    start(term);
    attach(term, "");
    signal(term, "KILL", "host");
    expect_restored(term, 1);
    term.wait_for("has gone");
}

#[tui_scenario(fixture = desk)]
fn a_password_typed_ahead_of_its_masks_is_left_out(term: &mut Terminal) {
    let late =
        "stty raw -echo; printf 'ready '; head -c 8 >/dev/null; printf '******* welcome'; exec cat";
    term.sandbox().write("app.sh", late);
    drive(term, "start --copy app.sh -- sh app.sh").passed(&[]);
    term.submit_line("tui-test drive attach").until("ready");
    term.keys("hunter2<enter>").until("welcome");
    drive(term, "save saved.rs").passed(&["a password was left out"]);
    let steps =
        "{\n    term.type_secret(&secret(\"TUI_TEST_SECRET_1\"));\n    term.press(\"enter\");\n}";
    crate::recording::has(term, "saved.rs", &[steps]);
}
