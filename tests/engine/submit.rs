//! `submit_line`.

use tui_test::{Fixture, text};

use crate::support::*;

fn bash() -> tui_test::Terminal {
    let mut term = script("exec bash --norc").launch().unwrap();
    term.wait_for("$ ");
    term
}

#[test]
fn a_mangled_line_is_typed_again_and_entered_once() {
    let mut term = lossy_reader(2, 4);
    term.submit_line("deploy staging").until("taken");
    assert_eq!(term.sandbox().read("entered"), "deploy staging\n");
    assert_eq!(term.sandbox().read("cleared"), "\n\n");
}

#[test]
fn a_lost_space_or_last_letter_counts_as_mangled() {
    for at in [3, 5] {
        let mut term = lossy_reader(1, at);
        term.submit_line("ab cd").until("taken");
        assert_eq!(term.sandbox().read("entered"), "ab cd\n");
    }
}

#[test]
fn an_earlier_identical_line_does_not_confirm_a_new_one() {
    let reader = format!("echo '> deploy staging'; {LOSSY_READER}");
    let mut fixture = Fixture::new();
    fixture
        .command(["bash", "-c", &reader])
        .env("DROPS", "1")
        .env("DROP_AT", "2");
    let mut term = fixture.launch().unwrap();
    term.wait_for(text("> ").count(2));
    term.submit_line("deploy staging").until("taken");
    assert_eq!(term.sandbox().read("entered"), "deploy staging\n");
}

#[test]
fn the_same_line_goes_through_again_and_again_as_the_screen_scrolls() {
    let mut term = bash();
    term.resize(20, 3);
    for count in 1..=6 {
        term.submit_line("echo n=$((n += 1)) ")
            .until(format!("n={count}"));
    }
}

#[test]
fn lines_of_every_length_around_the_margin_go_through() {
    for mut term in [bash(), sh("exec sh")] {
        term.resize(30, 10);
        for pad in 9..=14 {
            let line = format!("echo $((100+{pad:2})) {}", "é".repeat(pad));
            term.submit_line(&line).until(format!("{}", 100 + pad));
        }
    }
}

#[test]
fn a_shells_own_echo_of_the_line_satisfies_no_later_wait() {
    let mut term = bash();
    term.submit_line("read x; echo DONE");
    times_out(&mut term, "echo", |term| term.wait_for("DONE"));

    let mut term = bash();
    term.submit_line("echo DONE");
    term.wait_for("DONE");
}

#[test]
fn a_prompt_that_does_not_echo_gets_no_enter() {
    let mut term = sh("stty -echo; echo password:; read x; touch entered");
    term.wait_for("password:");
    times_out(&mut term, "nothing was echoed", |term| {
        _ = term.submit_line("hunter2")
    });
    assert!(!term.sandbox().path("entered").exists());
}

#[test]
fn a_line_that_cannot_be_cleared_is_not_typed_twice() {
    let mut term = sh("RAW echo ready; stdbuf -o0 tr -d 'p\\025'");
    term.wait_for("ready");
    fails_with("Ctrl-U did not clear it", || {
        term.set_timeout(std::time::Duration::from_secs(2));
        term.submit_line("deploy");
    });
    assert_eq!(term.screen().row(1).trim(), "deloy");
}

#[test]
fn a_program_that_is_slow_to_clear_a_line_gets_the_whole_timeout() {
    let mut term = sh(r"RAW echo ready; take() { head -c $1 >/dev/null; }
          take 2; printf a; take 1; sleep 2.5; printf '\b \b'
          head -c 2; take 1; echo taken; take 1");
    term.wait_for("ready");
    term.set_timeout(std::time::Duration::from_secs(10));
    term.submit_line("ab").until("taken");
}

#[test]
fn a_line_with_a_control_character_is_refused() {
    fails_with(r"it holds '\n'", || _ = sh("cat").submit_line("a\nb"));
}
