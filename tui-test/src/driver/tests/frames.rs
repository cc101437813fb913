//! A program that clears and draws without rest, while we are the ones who wait for a processor.

use std::time::Duration;

use super::{CLEAR, Rig, fails, rig};
use crate::condition::gone;
use crate::driver::Program;
use crate::driver::readiness::Whole;
use crate::driver::transport::scripted::Fake;
use crate::error::ErrorKind;

/// Each write ends one frame and begins the next, so every read leaves half a frame on the screen.
fn draw(it: &mut Fake) {
    let is_closed = it.received.iter().any(|(_, key)| key == "x");
    let last_row = if is_closed { "closed" } else { "DIALOG" };
    it.print(&format!("two\n{last_row}{CLEAR}one\n"));
}

fn never_rests() -> Rig {
    let start = |it: &mut Fake| {
        (it.busy_until, it.listens) = (Duration::MAX, false);
        it.print("one\n");
        it.every(10, draw);
    };
    let mut rig = rig(start, |_| {});
    rig.wait("DIALOG").unwrap();
    rig
}

#[test]
fn half_a_frame_is_not_what_stood_before_an_unread_key() {
    let until_gone = |key| {
        let mut rig = never_rests();
        rig.keys(key);
        rig.script.fake().stall(Duration::from_secs(3));
        rig.script.fake().after(50, |it| it.listens = true);
        rig.until(gone("DIALOG"))
    };
    until_gone("x").unwrap();
    fails(until_gone("y"), ErrorKind::Timeout, "to be gone");
}

#[test]
fn a_loop_is_over_once_the_program_has_taken_a_key_and_cleared_no_more() {
    let start = |it: &mut Fake| {
        it.busy_until = Duration::MAX;
        it.print("one\n");
        (1..=4).for_each(|n| it.after(n * 10, draw));
    };
    let mut rig = rig(start, |it| it.listens = false);
    rig.wait("DIALOG").unwrap();
    rig.driver
        .program
        .pass_time(Duration::from_secs(1), |_| false)
        .unwrap();
    assert_eq!(rig.driver.program.whole_screen().text(), "one\ntwo\nDIALOG");
    rig.keys("a");
    assert_eq!(rig.driver.program.whole_screen().text(), "one");
    rig.keys("b");
    assert_eq!(rig.driver.program.whole_screen().text(), "one");
}

#[test]
fn time_that_we_lose_does_not_make_half_a_frame_whole() {
    let confirm = |rest: &'static str| {
        let mut rig = rig(|it| it.print("one\n"), |_| {});
        rig.wait("one").unwrap();
        rig.script.fake().busy_until = Duration::MAX;
        rig.script.fake().print(rest);
        let (end, script) = (rig.deadline().end, rig.script.clone());
        let is_gone = |it: &Program| {
            script.fake().stall(Duration::from_secs(3));
            !it.screen().text().contains("DIALOG")
        };
        let driver = &mut rig.driver;
        (driver.readiness).confirm(&mut driver.program, end, true, is_gone)
    };
    assert!(matches!(confirm("DIALOG"), Ok(Whole::Fails)));
    assert!(matches!(confirm("closed"), Ok(Whole::Holds)));
}
