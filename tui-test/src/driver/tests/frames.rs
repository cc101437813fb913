//! Programs that draw slowly or without rest, on a machine where they or we wait for a processor.

use std::time::Duration;

use super::{CLEAR, Rig, fails, rig};
use crate::condition::gone;
use crate::driver::Program;
use crate::driver::readiness::Whole;
use crate::driver::transport::scripted::Fake;
use crate::error::{ErrorKind, Result};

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

/// It draws four frames, and stays busy on the first row of a fifth. The rest comes after this long.
fn computes_in_mid_frame(millis: u64) -> Rig {
    let start = move |it: &mut Fake| {
        it.busy_until = Duration::MAX;
        it.print("one\n");
        (1..=4).for_each(|n| it.after(n * 10, draw));
        it.after(40 + millis, |it| it.every(10, draw));
    };
    let mut rig = rig(start, |_| {});
    let four_frames = Duration::from_millis(45);
    rig.driver
        .program
        .pass_time(four_frames, |_| false)
        .unwrap();
    rig
}

#[test]
fn a_busy_program_may_compute_in_mid_frame_but_not_for_ever() {
    let shown = |millis| {
        computes_in_mid_frame(millis)
            .driver
            .program
            .whole_screen()
            .unwrap()
            .text()
    };
    assert_eq!(shown(300), "one\ntwo\nDIALOG");
    assert_eq!(shown(60_000), "one");

    let wait_gone = |millis| computes_in_mid_frame(millis).wait(gone("DIALOG"));
    fails(wait_gone(300), ErrorKind::Timeout, "to be gone");
    wait_gone(60_000).unwrap();
}

#[test]
fn a_frame_from_a_loop_that_is_over_is_not_what_stood_before_a_key() {
    let until_gone = |millis| {
        computes_in_mid_frame(millis)
            .keys("x")
            .until(gone("DIALOG"))
    };
    until_gone(20).unwrap();
    fails(until_gone(60_000), ErrorKind::Refused, "already so before");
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
            if script.fake().elapsed() < Duration::from_secs(3) {
                script.fake().stall(Duration::from_secs(3));
            }
            !it.screen().text().contains("DIALOG")
        };
        let driver = &mut rig.driver;
        (driver.readiness).confirm(&mut driver.program, end, true, is_gone)
    };
    assert!(matches!(confirm("DIALOG"), Ok(Whole::Fails)));
    assert!(matches!(confirm("closed"), Ok(Whole::Holds)));
}

#[test]
fn slow_looks_do_not_wait_for_the_end_of_a_flood() {
    let mut rig = rig(|it| it.print("one"), |_| {});
    rig.wait("one").unwrap();
    rig.script.fake().busy_until = Duration::MAX;
    let (end, script) = (rig.deadline().end, rig.script.clone());
    let holds = |_: &Program| {
        script.fake().stall(Duration::from_millis(200));
        script.fake().print("\rone");
        true
    };
    let driver = &mut rig.driver;
    let whole = (driver.readiness).confirm(&mut driver.program, end, true, holds);
    assert!(matches!(whole, Ok(Whole::Holds)));
}

/// Prints each piece in turn, for ever. After each it sleeps for 20 ms, and then waits this long
/// for a processor.
fn prints_in_turn(pieces: Vec<String>, starved: u64) -> Rig {
    fn next(it: &mut Fake, mut pieces: Vec<String>, starved: u64) {
        it.print(&pieces[0]);
        pieces.rotate_left(1);
        it.after(20, move |it| {
            let pieces = pieces.clone();
            (it.busy_until, it.is_starved) = (it.elapsed() + Duration::from_millis(starved), true);
            it.after(starved, move |it| next(it, pieces.clone(), starved));
        });
    }
    rig(|it| next(it, pieces, starved), |_| {})
}

#[test]
fn time_that_the_program_loses_does_not_make_half_a_frame_whole() {
    for starved in [0, 200, 900] {
        let wait_gone = |last: &str| {
            let pieces = [&format!("{CLEAR}a"), "\rb", "\rc", last];
            prints_in_turn(pieces.map(Into::into).into(), starved).wait(gone("DIALOG"))
        };
        fails(wait_gone("\nDIALOG"), ErrorKind::Timeout, "to be gone");
        wait_gone("\nclosed").unwrap();
    }
}

#[test]
fn a_screen_that_goes_on_gaining_text_is_whole_in_the_end() {
    let mut dots = rig(|it| it.every(100, |it| it.print(".")), |_| {});
    let time = dots.time(|it| it.wait(gone("DIALOG")).unwrap());
    assert!((3000..3100).contains(&time), "{time}");

    let wait_gone = |dots| {
        let mut pieces = vec![CLEAR.to_owned()];
        pieces.extend(vec![".".to_owned(); dots]);
        pieces.push("DIALOG".into());
        let mut rig = prints_in_turn(pieces, 0);
        rig.wait("DIALOG").unwrap();
        rig.wait(gone("DIALOG"))
    };
    fails(wait_gone(140), ErrorKind::Timeout, "to be gone");
    wait_gone(160).unwrap();
}

/// A key makes it clear the screen and print `piece(0)`, then the others at intervals, and then `last`.
fn until_gone_in_a_redraw(
    start: fn(&mut Fake),
    (count, millis): (u64, u64),
    piece: fn(u64) -> String,
    last: &'static str,
) -> Result<()> {
    let redraw = move |it: &mut Fake| {
        it.print(CLEAR);
        for n in 0..=count {
            let text = if n < count { piece(n) } else { last.into() };
            it.hides_next_timer = true;
            it.after(n * millis, move |it| it.print(&text));
        }
    };
    let start = |it: &mut Fake| {
        it.print("DIALOG");
        start(it);
    };
    rig(start, redraw).keys("x").until(gone("DIALOG"))
}

#[test]
fn the_rest_of_a_frame_is_awaited_behind_a_tick_a_scroll_or_work() {
    let ticks: fn(&mut Fake) = |it| it.every(16, |_| {});
    let works: fn(&mut Fake) = |it| it.busy_until = Duration::MAX;
    let row: fn(u64) -> String = |n| format!("row {n}\n");
    let placeholder: fn(u64) -> String = |n| format!("\rrow {n}  \nloading");
    for (start, pace, piece) in [
        (ticks, (1, 300), row),
        (ticks, (4, 300), row),
        (ticks, (40, 20), row),
        (ticks, (4, 200), placeholder),
        (works, (10, 100), row),
    ] {
        let until_gone = |last| until_gone_in_a_redraw(start, pace, piece, last);
        fails(until_gone("DIALOG"), ErrorKind::Timeout, "to be gone");
        until_gone("closed").unwrap();
    }
}

#[test]
fn a_tick_is_doubted_once_for_each_clear() {
    let start = |it: &mut Fake| {
        it.print("DIALOG");
        it.every(100, |_| {});
    };
    let mut rig = rig(start, |it| it.print(&format!("{CLEAR}closed")));
    rig.keys("x");
    let times = [(); 2].map(|()| rig.time(|it| it.wait(gone("DIALOG")).unwrap()));
    assert!((330..400).contains(&times[0]) && times[1] == 0, "{times:?}");
}

#[test]
fn a_frame_from_a_loop_that_is_over_is_not_what_a_ticking_program_showed_before_a_key() {
    let until = |text| {
        let start = |it: &mut Fake| {
            (0..4).for_each(|n| it.after(n * 10, |it| it.print(&format!("{CLEAR}one\nworking"))));
            it.after(40, |it| it.print(&format!("{CLEAR}done")));
            it.every(100, |_| {});
        };
        let mut rig = rig(start, |it| it.print("\nworking"));
        rig.wait("done").unwrap();
        rig.keys("r").until(text)
    };
    until("working").unwrap();
    fails(until("done"), ErrorKind::Refused, "already there before");
}

#[test]
fn time_that_we_lose_does_not_make_a_look_take_a_frame_from_before_the_key() {
    let mut rig = never_rests();
    rig.driver
        .program
        .pass_time(Duration::from_millis(50), |_| false)
        .unwrap();
    rig.keys("x");
    rig.script.fake().after(15, |it| it.listens = true);
    rig.script
        .fake()
        .after(1, |it| it.stall(Duration::from_secs(3)));
    assert_eq!(rig.look(), "one\ntwo\nclosed");
}

#[test]
fn what_shows_while_the_key_is_unread_is_not_its_effect() {
    let until_late = |reads_after| {
        let mut rig = never_rests();
        rig.keys("x");
        rig.script.fake().after(reads_after, |it| it.listens = true);
        rig.script.fake().after(55, |it| it.print("late"));
        rig.until("late")
    };
    until_late(20).unwrap();
    fails(
        until_late(500),
        ErrorKind::Refused,
        "before the program had read the input from the keys x",
    );
}
