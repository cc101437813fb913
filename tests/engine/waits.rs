//! Waits, and the ways they refuse to pass.

use std::os::unix::process::ExitStatusExt;

use tui_test::{Region, any, changes, exited, gone, predicate, regex, text};

use crate::support::*;

#[test]
fn the_line_disciplines_echo_satisfies_no_wait() {
    let mut term = sh("read x; read y; echo $x");
    term.type_text("hello\n");
    assert_eq!(term.screen().text(), "hello");
    times_out(&mut term, "echo", |term| term.wait_for("hello"));
    term.press("enter");
    term.wait_for("hello");
}

#[test]
fn pasted_and_raw_echo_satisfy_no_wait_either() {
    let mut term = sh("cat > /dev/null");
    term.paste("one\ntwo\n");
    term.send_bytes(b"three\x01\n");
    assert_eq!(term.screen().text(), "one\ntwo\nthree^A");
    times_out(&mut term, "waited", |term| {
        term.wait_for(any(["one", "two", "three", "^A"]))
    });
}

#[test]
fn a_line_typed_with_its_enter_is_refused_as_proof() {
    let mut term = script("exec bash --norc").launch().unwrap();
    term.wait_for("$ ");
    fails_with("our own typing shows it", || {
        term.keys(": ONE<enter>").until("ONE")
    });
    fails_with("our own typing shows it", || {
        term.type_text(": 77\n").until(regex(r"\d+"))
    });
    fails_with("our own typing shows it", || {
        term.paste(": TWO\n").until("TWO")
    });
    term.keys("<ctrl-c>echo $((40+2))<enter>").until("42");
}

#[test]
fn the_effect_of_an_earlier_key_is_not_taken_for_the_next_ones() {
    // The first key's answer takes work, and no wait follows that key.
    let mut term = sh(
        "RAW echo ready; head -c1 >/dev/null; i=0; while [ $((i += 1)) -lt 5000 ]; do :; done; echo answer; cat",
    );
    term.wait_for("ready");
    term.press("a");
    fails_with("already there before pressing b", || {
        term.press("b").until("answer")
    });
}

#[test]
fn text_wiped_in_the_middle_of_a_redraw_is_not_gone() {
    let redraw =
        r"printf '\033[2J\033[H'; i=0; while [ $((i += 1)) -lt 5000 ]; do :; done; printf menu";
    let mut term = sh(&format!(
        r"RAW printf menu; head -c1 >/dev/null; {redraw}; head -c1; printf '\033[2J'; cat"
    ));
    term.wait_for("menu");
    times_out(&mut term, "to be gone", |term| {
        term.press("x").until(gone("menu"))
    });
    term.press("y").until(gone("menu"));
}

#[test]
fn a_crash_does_not_pass_for_text_going_away() {
    let clears = |then: &str| {
        sh(&format!(
            r"stty -echo; echo saving; read x; printf '\033[2J'; {then}"
        ))
    };
    let mut term = clears("kill -SEGV $$");
    fails_with("sh was killed by signal 11", || {
        term.press("enter").until(gone("saving"))
    });
    clears("exit 0").press("enter").until(gone("saving"));
    clears("exit 1")
        .press("enter")
        .until(gone("saving").and(exited()));
}

#[test]
fn a_wait_fails_at_once_when_the_program_has_died() {
    let mut term = sh("echo oops; exit 3");
    term.set_timeout(std::time::Duration::MAX);
    fails_with(
        "sh exited with status 3 while we waited for \"never\"",
        || term.wait_for("never"),
    );
    fails_with("sh exited with status 3 before pressing x", || {
        _ = term.press("x")
    });
    fails_with("while we waited for the file `x`", || term.wait_file("x"));
    term.wait_for("oops");
}

#[test]
fn a_crash_on_the_last_key_fails_the_test() {
    let ends_with_a_key = |then: &str| _ = sh(&format!("read x; {then}")).press("enter");
    fails_with("killed by signal 11", || ends_with_a_key("kill -SEGV $$"));
    ends_with_a_key("exit 1");
}

#[test]
fn death_by_signal_keeps_its_number() {
    let status = sh("kill -ABRT $$").wait_exit();
    assert_eq!((status.code(), status.signal()), (None, Some(6)));
}

#[test]
fn never_fails_a_wait_even_for_text_erased_at_once() {
    let mut term = sh(r"read x; printf 'pan\033[1micked\r\033[K'; echo fine; read x");
    term.never("panicked");
    fails_with("erased or scrolled away", || {
        term.press("enter").until("fine")
    });

    let mut term = sh("read x; echo fine; read x");
    term.never("panicked");
    term.submit_line("panicked").until("fine");
}

#[test]
fn never_covers_the_start_and_the_last_key() {
    let mut term = script("echo ERROR 7; echo up; read x")
        .never(regex(r"ERROR \d"))
        .launch()
        .unwrap();
    fails_with("which must never appear", || term.wait_for("up"));

    fails_with("which must never appear", || {
        let mut term = sh("read x; echo panicked; read x");
        term.never("panicked");
        term.press("enter");
    });
}

#[test]
fn concealed_text_satisfies_no_wait() {
    let mut term = sh(r"printf '\033[8msecret\033[m shown'; read x");
    term.wait_for("shown");
    times_out(&mut term, "conceal", |term| term.wait_for("secret"));
}

#[test]
fn normal_forms_counts_and_predicates() {
    let mut term = sh(r"printf 'cafe\314\201 x x'; read x");
    term.wait_for("caf\u{e9}");
    term.wait_for(text("x").count(2));
    term.wait_for(predicate("one row", |screen| {
        screen.text().lines().count() == 1
    }));
    times_out(&mut term, "waited", |term| {
        term.wait_for(text("x").count(1))
    });
    times_out(&mut term, "for two rows", |term| {
        term.wait_for(predicate("two rows", |_| false))
    });
}

#[test]
fn changes_watches_only_its_region() {
    let mut term = sh(r"stty -echo; echo a; read x; echo b; read x; echo c; read x");
    term.wait_for("a");
    times_out(&mut term, "to change", |term| {
        term.press("enter").until(changes(Region::row(0)))
    });
    term.press("enter").until(changes(Region::row(2)));
}

#[test]
fn settle_outwaits_work_and_a_paint_from_a_timer() {
    let work = "i=0; while [ $((i += 1)) -lt 20000 ]; do :; done";
    let mut fixture = script(&format!("read x; {work}; sleep .02; echo painted; read x"));
    let mut term = fixture
        .settle_time(std::time::Duration::from_millis(300))
        .launch()
        .unwrap();
    term.press("enter");
    term.settle();
    assert!(term.screen().text().contains("painted"));
}

#[test]
fn settle_waits_for_input_to_be_read() {
    let mut term = sh("RAW echo ready; sleep .4; head -c1 >/dev/null; echo taken; cat");
    term.wait_for("ready");
    term.press("x");
    term.settle();
    assert!(term.screen().text().contains("taken"));
}

/// The kernel lists the shell as asleep while it reaps. A look falls there once in about 25 keys.
#[test]
fn a_shell_that_is_reaping_a_child_has_not_finished() {
    if is_portable() {
        return skip("`ps` does not show that a parent is reaping its child");
    }
    let mut term = sh(r#"RAW echo ready; n=0
        while head -c1 >/dev/null; do
            i=0; while [ $i -lt 1000 ]; do i=$((i + 1)); done
            n=$((n + 1)); printf '\033[H\033[K%s' $n
        done"#);
    term.wait_for("ready");
    for count in 1..=300 {
        term.press("x");
        assert_eq!(term.screen().row(0), count.to_string());
    }
}

/// The same holds for the supervisor, once in about 200 exits.
#[test]
fn a_program_that_is_being_reaped_takes_no_key() {
    if is_portable() {
        return skip("`ps` does not show that a parent is reaping its child");
    }
    for _ in 0..400 {
        let mut term = sh("RAW echo ready; head -c1 >/dev/null; exit 3");
        term.wait_for("ready");
        term.press("x");
        fails_with("sh exited with status 3 before pressing y", || {
            _ = term.press("y")
        });
    }
}

#[test]
fn the_program_is_served_while_the_test_is_busy_elsewhere() {
    // More output than the kernel holds, then a query that must be answered.
    let term = sh(r"mkfifo done; RAW seq 50000; printf '\033[5n'; head -c4 > done");
    term.sandbox()
        .run(["sh", "-c", "until [ -p done ]; do :; done"]);
    assert_eq!(term.sandbox().run(["cat", "done"]).stdout, b"\x1b[0n");
}

#[test]
fn title_bell_clipboard_and_scrollback() {
    let mut term = sh(r"seq 30; printf '\033]2;my title\007\007\033]52;c;aGk=\007end'; read x");
    term.wait_for("end");
    let screen = term.screen();
    assert_eq!(
        (screen.title(), screen.bells(), screen.clipboard()),
        ("my title", 1, Some("hi"))
    );
    assert_eq!(term.scrollback(), ["1", "2", "3", "4", "5", "6", "7"]);
}

#[test]
fn the_deadline_cuts_a_wait_short() {
    let mut term = script("read x").deadline(BRIEF).launch().unwrap();
    fails_with("waited until the scenario's deadline of", || {
        term.wait_for("never")
    });
}

#[test]
fn a_crashed_program_has_not_settled_unless_its_exit_was_awaited() {
    let ended_by = |ending: &str| {
        let mut term = sh(&format!(
            "ulimit -c 0; echo menu; read x; echo bye; {ending}"
        ));
        term.wait_for("menu");
        term.press("enter");
        let ended = tui_test::predicate("anything", |_| false);
        fails_with("while we waited", || term.wait_for(ended));
        term
    };
    let mut term = ended_by("kill -SEGV $$");
    term.wait_for("bye");
    fails_with("SIGSEGV", || term.wait_for("menu"));
    fails_with("SIGSEGV", || term.settle());
    fails_with("SIGSEGV", || term.snapshot("crashed"));
    term.wait_exit();
    term.settle();

    let mut term = ended_by("exit 101");
    fails_with("status 101, after pressing enter", || term.settle());
    term.wait_for(tui_test::exited());
    term.settle();

    ended_by("exit 2").settle();
}

#[test]
fn a_region_settles_while_the_rest_keeps_changing() {
    let mut fixture =
        script(r"echo still; while :; do printf '\r%s' $((n = n + 1)); sleep .01; done");
    let mut term = fixture.settle_time(BRIEF / 2).launch().unwrap();
    term.wait_for("still");
    term.settle_within(Region::row(0));
    times_out(&mut term, "to settle", |term| {
        term.settle_within(Region::row(1))
    });
    times_out(&mut term, "for the screen to settle", |term| term.settle());
    term.set_timeout(BRIEF);
    fails_with("row 99: it is not one place on the screen", || {
        term.settle_within(Region::row(99))
    });
}
