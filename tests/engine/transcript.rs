//! A shell's own drawing of our commands is not its output.

use tui_test::{Fixture, Terminal, patterns};

use crate::support::{fails_with, script, sh, times_out};

const ONLY_ECHO: &str = "only as the echo";

fn at_prompt(fixture: &mut Fixture) -> Terminal {
    let mut term = fixture.launch().unwrap();
    term.wait_for("$");
    term
}

fn bash() -> Terminal {
    at_prompt(script("").command(["bash", "--norc"]))
}

#[test]
fn a_command_satisfies_no_wait_however_it_was_entered() {
    let mut term = bash();
    term.keys(": ONE<enter>");
    term.type_text(": TWO 日本");
    term.press("enter");
    term.submit_line(&format!(": {} THREE", "x".repeat(90)));
    term.submit_line("true");
    for word in ["ONE", "TWO", "THREE"] {
        times_out(&mut term, ONLY_ECHO, |term| term.wait_for(word));
    }
    term.keys("echo ONE<enter>");
    term.wait_for("ONE");
}

#[test]
fn nor_does_a_command_typed_ahead_and_drawn_again() {
    let mut term = bash();
    term.submit_line("until [ -e go ]; do sleep .05; done");
    term.submit_line("touch ran # DONE");
    term.sandbox().write("go", "");
    term.wait_file("ran");
    assert_eq!(term.screen().text().matches("DONE").count(), 2);
    times_out(&mut term, ONLY_ECHO, |term| term.wait_for("DONE"));
}

#[test]
fn nor_does_one_that_tmux_redraws() {
    let mut term = at_prompt(script("").command(["sh"]).in_tmux());
    term.submit_line(": DONE");
    term.resize(60, 20);
    term.settle();
    times_out(&mut term, ONLY_ECHO, |term| term.wait_for("DONE"));
}

#[test]
fn nor_does_the_first_one_after_a_letter_that_opened_the_shell() {
    let mut term = sh("bash -c 'read -rsn1 -p menu'; echo; exec bash --norc");
    term.wait_for("menu");
    term.press("o").until("$");
    term.keys(": DONE<enter>");
    term.submit_line("true");
    times_out(&mut term, ONLY_ECHO, |term| term.wait_for("DONE"));
}

#[test]
fn ctrl_j_enters_a_line_too() {
    let mut term = bash();
    fails_with("our own typing", || term.keys(": DONE<c-j>").until("DONE"));
}

#[test]
fn a_count_leaves_out_the_commands_before_and_after() {
    let mut term = bash();
    for count in 1..=3 {
        let echo = |term: &mut Terminal| {
            term.submit_line("echo item");
        };
        assert_eq!(patterns::count_rises(&mut term, "item", echo), count);
    }
}

#[test]
fn an_answer_that_a_form_shows_back_is_output() {
    let mut term = sh(r"printf 'Name: '; read x; printf '\033[2J\033[HName: %s' $x; read x");
    term.wait_for("Name:");
    term.keys("Bob<enter>");
    term.wait_for("Name: Bob");
}
