//! What the program does while we, and not the test, are waiting.

use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use super::{CLEAR, Rig, fails, rig};
use crate::condition::gone;
use crate::driver::transport::scripted::Fake;
use crate::error::ErrorKind;

/// A key closes the dialog, and three steps follow each other.
fn in_steps(busy_until: Duration) -> Rig {
    let steps = move |it: &mut Fake| {
        it.busy_until = busy_until;
        it.print(&format!("{CLEAR}step 1\nbusy"));
        it.after(100, |it| it.print(&format!("{CLEAR}step 2")));
        it.after(200, |it| it.print("\rstep 3\nbusy"));
    };
    let mut rig = rig(|it| it.print("DIALOG"), steps);
    rig.keys("x");
    rig
}

/// Each way in which the test is held up until the last step shows.
fn held_up() -> [Rig; 3] {
    let [mut asleep, mut busy, mut refuted] =
        [0, 300, 0].map(|it| in_steps(Duration::from_millis(it)));
    asleep.until(gone("DIALOG")).unwrap();
    busy.until(gone("DIALOG")).unwrap();
    refuted.assert(gone("DIALOG")).unwrap();
    [asleep, busy, refuted].map(|rig| {
        assert_eq!(rig.driver.program.screen().text(), "step 3\nbusy");
        rig
    })
}

#[test]
fn text_that_went_by_meets_the_next_waits() {
    for mut rig in held_up() {
        rig.wait("step 1").unwrap();
        rig.wait(gone("step 1")).unwrap();
        rig.assert(gone("error")).unwrap();
        rig.wait("step 2").unwrap();
        rig.wait("step 3").unwrap();
    }
}

#[test]
fn it_does_not_once_the_test_has_seen_what_came_later() {
    let moves_on: [fn(&mut Rig); 4] = [
        |it| it.wait("step 2").unwrap(),
        |it| it.wait(gone("step 1")).unwrap(),
        |it| _ = it.settle().unwrap(),
        |it| it.script.fake().stall(Duration::from_secs(1)),
    ];
    for move_on in moves_on {
        for mut rig in held_up() {
            move_on(&mut rig);
            fails(rig.wait("step 1"), ErrorKind::Timeout, "step 1");
        }
    }
}

#[test]
fn it_meets_neither_an_absence_nor_an_assertion() {
    for mut rig in held_up() {
        fails(rig.wait(gone("busy")), ErrorKind::Timeout, "to be gone");
    }
    for mut rig in held_up() {
        fails(
            rig.assert("step 2"),
            ErrorKind::Timeout,
            "it was there before the screen settled",
        );
    }
}

#[test]
fn text_that_went_well_before_a_failing_exit_did_not_go_by_that() {
    let until_gone = |millis| {
        let fails_later = move |it: &mut Fake| {
            it.print(&format!("{CLEAR}checking"));
            it.after(millis, |it| it.exit = Some(ExitStatus::from_raw(1 << 8)));
        };
        rig(|it| it.print("DIALOG"), fails_later)
            .keys("x")
            .until(gone("DIALOG"))
    };
    until_gone(100).unwrap();
    fails(until_gone(20), ErrorKind::Crashed, "exited with status 1");
}
