//! Checks that something other than the program's answer could decide.

use tui_test::{Fixture, Region, Terminal, all, changes, gone, regex, text, title};

use crate::support::*;

const SAMPLE_LOG: &str = "Traceback (most recent call last):\n  File \"/old/a.py\", line 1, in <module>\n    Saved()\nOSError\n";

fn launch(command: &[&str], files: &[(&str, &str)]) -> Terminal {
    let mut fixture = Fixture::new();
    fixture.command(command);
    for (name, contents) in files {
        fixture.file(name, contents);
    }
    fixture.launch().unwrap()
}

#[test]
fn a_shell_may_show_a_log_but_a_fresh_traceback_meets_no_wait() {
    let files = [("log", SAMPLE_LOG), ("app.py", "print('Saved', count)\n")];
    let mut term = launch(&["env", "PS1=$ ", "bash", "--norc"], &files);
    term.wait_for("$");
    term.submit_line("cat log").until("Saved");
    term.submit_line("clear").until(gone("Saved"));
    term.submit_line("python3 app.py").until("NameError");
    times_out(&mut term, "only the source code in a traceback", |term| {
        term.wait_for("Saved")
    });
}

#[test]
fn a_traceback_from_before_the_last_key_meets_no_wait() {
    let app = "import traceback\ntry: print('Saved', count)\nexcept NameError: traceback.print_exc()\n\
               input(); input(); print('Sav' + 'ed'); input()\n";
    let mut term = launch(&["python3", "app.py"], &[("app.py", app)]);
    term.wait_for("NameError: ");
    term.press("enter");
    times_out(&mut term, "only the source code in a traceback", |term| {
        term.wait_for("Saved")
    });
    term.press("enter");
    term.wait_for(regex("^Saved$"));
}

#[test]
fn text_that_stood_there_before_a_traceback_still_counts() {
    let app = "import traceback\ninput('Inbox')\ntry: load('Inbox', 'Sent')\n\
               except NameError: traceback.print_exc()\ninput(); input()\n";
    let mut term = launch(&["python3", "app.py"], &[("app.py", app)]);
    term.wait_for("Inbox");
    term.press("enter").until("NameError: ");
    term.press("enter");
    term.wait_for("Inbox");
    times_out(&mut term, "only the source code in a traceback", |term| {
        term.wait_for("Sent")
    });
}

#[test]
fn a_pager_shows_a_traceback_but_a_full_screen_program_may_raise_one() {
    let files = [("app.py", "print('Saved', count)\n")];
    launch(&["sh", "-c", "python3 app.py 2>log; exec less log"], &files).wait_for("Saved");
    if is_portable() {
        return skip("it needs to see executables");
    }
    let app = "import threading\nprint('\\033[?1049h')\n\
               threading.Thread(target=lambda: print('Saved', count)).start(); input()\n";
    let mut term = launch(&["python3", "app.py"], &[("app.py", app)]);
    term.wait_for("NameError: ");
    times_out(&mut term, "only the source code in a traceback", |term| {
        term.wait_for("Saved")
    });
}

#[test]
fn a_failure_that_unittest_reports_is_no_crash() {
    let suite = "import unittest\nclass T(unittest.TestCase):\n def test(self): self.fail()\n";
    let run = |last: &str, wanted| {
        let mut term = launch(&["python3", "t.py"], &[("t.py", &format!("{suite}{last}"))]);
        term.wait_for(wanted);
    };
    run("unittest.main()", "FAILED (failures=1)");
    fails_with("exited with status 1", || {
        run("print('FAILED'); T().test()", "FAILED")
    });
}

#[test]
fn a_first_paint_is_no_answer_to_a_resize() {
    if is_portable() {
        return skip("it needs to see timers");
    }
    let resized = |then: &str| {
        let mut term = sh(&format!(
            "trap 'echo Menu' WINCH; sleep .3; {then}; read x; read x"
        ));
        term.resize(50, 10).until("Menu");
    };
    resized("echo Loading");
    fails_with("already there", || resized("echo Menu"));
}

#[test]
fn a_masked_value_that_gets_wider_is_no_change() {
    let draws = r#"RAW for s in '9s | idle' '10s | idle' '11s | busy'; do
        printf '\rup %s' "$s"; head -c1 >/dev/null; done"#;
    let mut term = script(draws).mask(regex(r"\d+s")).launch().unwrap();
    term.wait_for("idle");
    term.press("j");
    term.wait_for("10s");
    times_out(&mut term, "to change", |term| {
        term.wait_for(changes(Region::all()))
    });
    term.press("j").until(changes(Region::all()));
}

#[test]
fn a_change_cannot_be_forbidden() {
    fails_with("use `holds_for`", || {
        sh("read x").never(changes(Region::row(0)))
    });
}

#[test]
fn any_blank_in_a_title_is_a_space() {
    let mut term = sh("printf '\\033]0;Not\u{a0}found\\007'; read x");
    term.wait_for(title("Not found"));
    times_out(&mut term, "a title without", |term| {
        term.wait_gone(title("Not found"))
    });
}

#[test]
fn text_that_has_scrolled_off_counts_beside_an_absence() {
    let mut term = sh("read x; printf \"MARKER\\n$(seq 99)\\nLoading\\n\"; read x");
    term.press("enter");
    times_out(&mut term, "Loading", |term| {
        term.wait_for(all([text("MARKER"), gone("Loading")]))
    });
    let mut term = sh("echo Loading; read x; printf \"MARKER\\n$(seq 99)\\n\"; read x");
    term.wait_for("Loading");
    (term.press("enter")).until(all([text("MARKER"), gone("Loading")]));
}
