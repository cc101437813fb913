//! The command on a virtual clock.

use tui_test::{Terminal, tui_scenario};

use crate::recording::{has, record};
use crate::support::{about, desk, drive, drive_all, exits, sh};

const LOCKS: &str = "date +%T; sleep 60; echo Locked; while sleep 1; do date +%F; done";

#[tui_scenario(fixture = desk)]
fn a_drive_moves_the_time_and_saves_that(term: &mut Terminal) {
    term.sandbox().write("app.sh", LOCKS);
    drive_all(
        term,
        &[
            "start --clock '2031-03-04 10:00:00+01:00' --copy app.sh -- sh app.sh",
            "assert 09:00:00",
            "advance 59.9s",
            "refute Locked",
            "advance 200ms",
            "assert Locked",
            "jump 2d --until 2031-03-06",
        ],
    );
    assert_eq!(about(term.sandbox())["clock"], "2031-03-06T09:01:00.100Z");
    drive(term, "screen --json").passed(&[r#""clock":"2031-03-06T09:01:00.100Z""#]);
    drive_all(term, &["save flow.rs", "save flow.yaml", "stop"]);
    let calls = [
        r#"clock("2031-03-04T09:00:00Z")"#,
        "term.advance(std::time::Duration::from_millis(59900));",
        "term.jump(",
    ];
    has(term, "flow.rs", &calls);
    let yaml = has(term, "flow.yaml", &["clock: 2031-03-04T09:00:00Z", "59.9s"]);
    sh(term.sandbox(), "tui-test run flow.yaml").passed(&[]);

    for (old, new, status, why) in [
        ("59.9s", "60s", 1, "Locked"),
        (
            "2031-03-04T09:00:00Z",
            "soon",
            2,
            "a clock cannot start at \"soon\"",
        ),
    ] {
        term.sandbox().write("flow.yaml", yaml.replace(old, new));
        exits(sh(term.sandbox(), "tui-test run flow.yaml"), status, &[why]);
    }
}

#[tui_scenario(fixture = desk)]
fn a_drive_without_one_says_so(term: &mut Terminal) {
    exits(
        drive(term, "start --clock soon -- cat"),
        2,
        &["write a date such as"],
    );
    drive_all(term, &["start -- cat"]);
    assert!(about(term.sandbox())["clock"].is_null());
    exits(drive(term, "advance 1s"), 1, &["runs on the real clock"]);
}

const SAVES: &str = "date +'ready in %Y'; read x; sleep .2; echo Saved; read x";

#[tui_scenario(fixture = desk, size = "120x20")]
fn time_runs_for_a_person_who_records(term: &mut Terminal) {
    term.sandbox().write("app.sh", SAVES);
    record(
        term,
        "-o flow.yaml --clock 2031-03-04 --copy app.sh -- sh app.sh",
    );
    term.wait_for("ready in 2031");
    term.press("enter").until("Saved");
    term.press("ctrl+\\");
    term.wait_for("ended=0");
    has(
        term,
        "flow.yaml",
        &["clock: 2031-03-04T00:00:00Z", "until: 'Saved'"],
    );
    sh(term.sandbox(), "tui-test run flow.yaml").passed(&[]);
}

#[tui_scenario(fixture = desk, size = "120x20")]
fn time_runs_for_a_person_who_attaches(term: &mut Terminal) {
    term.sandbox().write("app.sh", SAVES);
    drive_all(
        term,
        &[
            "start --clock 2031-03-04 --copy app.sh -- sh app.sh",
            "wait ready",
        ],
    );
    term.submit_line("tui-test drive attach")
        .until("ready in 2031");
    term.press("enter").until("Saved");
    term.press("ctrl+\\").until("detached");
    drive(term, "save flow.rs").passed(&["the clock ran while someone was attached"]);
}
