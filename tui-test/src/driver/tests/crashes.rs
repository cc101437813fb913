use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;

use super::*;

const PYTHON: &str = "Traceback (most recent call last):\n  File \"app.py\", line 3, in <module>\n    print(\"Saved\", 1 / 0)\nZeroDivisionError: division by zero\n";
const GO: &str = "panic: boom\n\ngoroutine 1 [running]:\nmain.main()\n";
const NODE: &str = "/app.js:2\nthrow new Error(why) // Saved\n^\n\nError: boom\n    at /app.js:2:7\n\nNode.js v20.1.0\n";
const JAVA: &str =
    "Exception in thread \"main\" java.lang.Error: boom\n\tat App.main(App.java:3)\n";
const RUST: &str = "\nthread 'worker' (7) panicked at src/main.rs:4:9:\nboom\n";

fn code(code: i32) -> ExitStatus {
    ExitStatus::from_raw(code << 8)
}

/// It answers a key with `output`, and then ends, if with a status.
fn ending(output: &'static str, status: Option<ExitStatus>) -> Rig {
    rig(ready, move |it| {
        it.print(output);
        it.exit = status;
    })
}

#[test]
fn a_signal_is_a_crash_unless_the_test_caused_it() {
    let by_signal = |signal| ending("", Some(ExitStatus::from_raw(signal)));
    fails(
        by_signal(libc::SIGINT).keys("x").end(),
        ErrorKind::Crashed,
        "SIGINT",
    );
    by_signal(libc::SIGINT).keys("<ctrl+c>").end().unwrap();
    fails(
        by_signal(libc::SIGSEGV).keys("<ctrl+c>").end(),
        ErrorKind::Crashed,
        "SIGSEGV",
    );
}

#[test]
fn only_some_statuses_are_crashes() {
    let is_crash = |status| ending("usage", Some(code(status))).keys("x").end().is_err();
    assert_eq!([101, 134, 137, 139].map(is_crash), [true; 4]);
    assert_eq!([0, 1, 2, 129, 130].map(is_crash), [false; 5]);
}

#[test]
fn a_report_makes_a_crash_of_a_failure_and_is_quoted_whole() {
    for report in [PYTHON, GO, NODE, JAVA] {
        let error = ending(report, Some(code(1)))
            .keys("x")
            .end()
            .unwrap_err()
            .to_string();
        assert!(report.lines().all(|line| error.contains(line)), "{error}");
        ending(report, Some(code(0))).keys("x").end().unwrap();
        ending(report, None).keys("x").end().unwrap();
    }
}

#[test]
fn a_test_may_wait_for_the_report_but_is_not_met_by_quoted_source() {
    for (report, message) in [(PYTHON, "division by zero"), (NODE, "Error: boom")] {
        let mut meant = ending(report, Some(code(1)));
        meant.keys("x").until(message).unwrap();
        meant.end().unwrap();
        fails(
            ending(report, Some(code(1))).keys("x").until("Saved"),
            ErrorKind::Crashed,
            "status 1",
        );
        let lives_on = ending(PYTHON, None).keys("x").until("Saved");
        fails(lives_on, ErrorKind::Timeout, "only the source code");
    }
}

#[test]
fn a_threads_panic_is_remembered_unless_it_is_awaited_or_allowed() {
    let panicking = || {
        rig(ready, |it| {
            it.print(if it.received.len() == 1 { RUST } else { CLEAR })
        })
    };
    fails(
        panicking().keys("x").keys("y").end(),
        ErrorKind::Crashed,
        "| boom",
    );
    let mut awaited = panicking();
    awaited.keys("x").until("boom").unwrap();
    awaited.keys("y").end().unwrap();
    let mut allowed = panicking();
    allowed.driver.program.observers.crashes = Crashes::new(true);
    allowed.keys("x").end().unwrap();
}

#[test]
fn a_flood_does_not_push_a_panic_out() {
    let mut rig = rig(ready, |it| {
        it.print(&format!("{RUST}\n{}", "filler\n".repeat(50_000)))
    });
    fails(rig.keys("x").end(), ErrorKind::Crashed, "| boom");
}

#[test]
fn the_end_sees_a_crash_that_a_tick_hides() {
    let start = |fake: &mut Fake| {
        ready(fake);
        fake.every(20, |_| {});
    };
    let mut rig = rig(start, |it| {
        it.hides_next_timer = true;
        it.after(200, |it| it.exit = Some(code(101)));
    });
    fails(rig.keys("x").end(), ErrorKind::Crashed, "status 101");
}
