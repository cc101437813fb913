use std::sync::atomic::{AtomicUsize, Ordering::Relaxed};

use super::*;
use crate::condition::gone;
use crate::driver::{Reference, Timing};
use crate::screen::{Region, Screen};

fn ticking(fake: &mut Fake) {
    ready(fake);
    fake.every(250, |_| {});
}

/// Shows a new number on the last row at each tick.
fn counting(millis: u64) -> impl Fn(&mut Fake) {
    move |fake| {
        ready(fake);
        fake.every(millis, |it| {
            it.print(&format!("\x1b7\x1b[6;3H{}\x1b8", it.elapsed().as_millis()))
        });
    }
}

fn debounced(is_hidden: bool) -> impl Fn(&mut Fake) + Send + Sync {
    move |fake| {
        fake.print("typed ");
        fake.hides_next_timer = is_hidden;
        fake.after(300, |it| it.print("filtered "));
    }
}

#[test]
fn a_program_that_is_blocked_on_its_terminal_has_settled_at_once() {
    let mut rig = rig(ready, |it| it.print("moved"));
    assert_eq!(
        rig.time(|it| assert_eq!(it.keys("j").settle().unwrap(), "ready\nmoved")),
        0
    );
    let patience = Patience {
        least_quiet: Duration::from_millis(80),
        ..Patience::SETTLE
    };
    assert_eq!(
        rig.time(|it| {
            let deadline = it.deadline();
            it.keys("j").driver.settle(patience, deadline)
        }),
        80
    );
}

#[test]
fn a_timer_is_outwaited_only_if_it_is_near() {
    let mut near = rig(ready, debounced(false));
    assert!(near.keys("a").look().contains("filtered"));
    let mut far = rig(ready, |it| it.after(3000, |it| it.print("late")));
    assert_eq!(far.time(|it| assert_eq!(it.keys("a").look(), "ready")), 0);
}

#[test]
fn a_tick_that_changes_nothing_is_paid_for_once() {
    let mut rig = rig(ticking, |it| it.print("."));
    assert!(rig.time(|it| it.keys("j").look()) >= 500);
    assert_eq!(rig.time(|it| it.keys("j").look()), 0);
    assert!(rig.time(|it| it.keys("j").settle()) <= 51);
}

#[test]
fn a_known_tick_is_still_waited_for_while_the_key_is_unanswered() {
    let start =
        |fake: &mut Fake| fake.every(250, |it| it.print(&format!("\r{} keys", it.received.len())));
    let mut rig = rig(start, |_| {});
    for count in 1..=4 {
        assert_eq!(rig.keys("j").look(), format!("{count} keys"));
    }
}

#[test]
fn a_debounce_that_hides_behind_a_tick_is_learned() {
    let mut rig = rig(ticking, debounced(true));
    rig.look();
    for count in 1..=3 {
        assert_eq!(
            rig.keys("a")
                .look()
                .replace('\n', "")
                .matches("filtered")
                .count(),
            count
        );
    }
}

#[test]
fn a_hidden_debounce_is_watched_for_from_when_a_slow_program_has_taken_the_key() {
    let mut rig = rig(ticking, |it| {
        it.busy_until = it.elapsed() + Duration::from_millis(90);
        it.hides_next_timer = true;
        it.after(90, |it| {
            it.print("typed ");
            it.hides_next_timer = true;
            it.after(450, |it| it.print("filtered"));
        });
    });
    rig.look();
    assert_eq!(rig.keys("a").look(), "ready\ntyped filtered");
}

#[test]
fn a_debounce_that_fired_unwatched_does_not_teach_that_there_is_none() {
    let mut rig = rig(ticking, |it| {
        it.print(".");
        it.hides_next_timer = true;
        it.after(60, |it| it.print("filtered "));
        if it.received.len() == 1 {
            it.busy_until = it.elapsed() + Duration::from_millis(70);
        }
    });
    rig.look();
    rig.keys("a").look();
    assert_eq!(rig.keys("b").look(), "ready\n.filtered .filtered");
}

#[test]
fn a_reading_that_misses_the_timers_is_not_believed() {
    for threads in [1, 2] {
        let tear = |rig: &mut Rig| {
            let mut fake = rig.script.fake();
            (fake.threads, fake.tears_next_reading) = (threads, true);
        };
        let mut search = rig(ready, debounced(false));
        tear(search.keys("a"));
        assert_eq!(search.look(), "ready\ntyped filtered");

        let mut redraws = rig(ready, |it| {
            it.print(CLEAR);
            it.after(100, ready);
        });
        tear(redraws.keys("a"));
        fails(redraws.wait(gone("ready")), ErrorKind::Timeout, "ready");
    }
}

#[test]
fn an_animation_is_followed_once_and_settles_only_if_it_pauses() {
    let mut slow = rig(counting(100), |it| it.print("."));
    assert!(slow.time(|it| it.settle().unwrap()) >= 2200);
    slow.keys("j").look();
    assert_eq!(slow.time(|it| it.keys("j").look()), 0);

    let mut fast = rig(counting(10), |_| {});
    fails(fast.settle(), ErrorKind::Timeout, "row 5 last went from");
}

#[test]
fn an_animation_that_pauses_settles_although_we_see_each_frame_late() {
    let seen_late = |tick, late| {
        let start = move |fake: &mut Fake| {
            fake.wakes_us_after = Duration::from_millis(late);
            fake.every(tick, |it| {
                it.print(&format!("\r{}", it.elapsed().as_millis()))
            });
        };
        rig(start, |_| {})
    };
    for late in [0, 30, 75, 90, 200] {
        let mut slow = seen_late(80, late);
        slow.settle().unwrap();
        let again = slow.time(|it| drop(it.keys("jj").settle().unwrap()));
        assert!(again < 1500, "{again} ms, when woken after {late}");
        let fast = seen_late(40, late).settle();
        fails(fast, ErrorKind::Timeout, "row 0 last went");
    }
}

#[test]
fn a_timer_that_has_run_out_is_waited_for_until_it_fires() {
    let mut search = rig(ready, debounced(false));
    search.script.fake().fires_late_by = Duration::from_millis(50);
    assert_eq!(search.keys("a").look(), "ready\ntyped filtered");

    let mut redraws = rig(ready, |it| {
        it.print(CLEAR);
        it.after(100, ready);
    });
    redraws.script.fake().fires_late_by = Duration::from_millis(50);
    fails(
        redraws.keys("a").wait(gone("ready")),
        ErrorKind::Timeout,
        "ready",
    );
}

#[test]
fn timers_that_take_turns_make_no_pause() {
    let start = |fake: &mut Fake| {
        for worker in 1..=4 {
            fake.after(worker * 20, |it| {
                it.every(80, |it| {
                    it.print(&format!("\r{}", it.elapsed().as_millis()))
                })
            });
        }
    };
    let mut workers = rig(start, |_| {});
    fails(workers.settle(), ErrorKind::Timeout, "row 0 last went");
}

#[test]
fn a_debounce_beside_an_animation_is_waited_for_after_each_key() {
    let mut rig = rig(counting(100), |it| {
        for (millis, text) in [(150, "searching"), (300, "found")] {
            it.hides_next_timer = true;
            it.after(millis, move |it| {
                it.print(&format!("\r\x1b[K{text} {}", it.received.len()))
            });
        }
    });
    for count in 1..=6 {
        let screen = rig.keys("a").look();
        assert!(screen.contains(&format!("found {count}")), "{screen}");
    }
}

#[test]
fn a_busy_program_is_waited_for_until_it_seems_endless() {
    let works = |millis| rig(|it| it.busy_until = Duration::from_millis(millis), |_| {});
    let await_idle = |rig: &mut Rig| {
        rig.driver
            .readiness
            .await_idle(&mut rig.driver.program)
            .unwrap()
    };
    assert!(await_idle(&mut works(900)));
    let mut endless = works(60_000);
    assert!(!await_idle(&mut endless));
    assert!(endless.time(await_idle) <= 11);
}

#[test]
fn a_steady_reading_does_not_watch_again_what_a_wait_has_watched() {
    let steady = |it: &mut Rig| {
        let deadline = it.deadline();
        let screen = (it.driver).steady(&Region::all(), Patience::STEADY, deadline);
        screen.unwrap().text()
    };
    let mut rig = rig(ticking, |it| it.print(&format!("{CLEAR}other")));
    rig.keys("j").until(gone("ready")).unwrap();
    assert_eq!(rig.time(steady), 0);
    assert_eq!(rig.time(steady), 50);

    let mut search = super::rig(ready, debounced(false));
    assert_eq!(steady(search.keys("a")), "ready\ntyped filtered");
}

fn toast(fake: &mut Fake) {
    fake.print("Saved");
    fake.after(400, |it| it.print("\r\x1b[K"));
}

#[test]
fn a_toast_that_was_waited_for_stays_on_the_settled_screen() {
    let mut rig = rig(ready, toast);
    rig.keys("s").until("Saved").unwrap();
    assert_eq!(rig.time(|it| assert_eq!(it.look(), "ready\nSaved")), 0);
    assert_eq!(rig.settle().unwrap(), "ready\nSaved");
    rig.wait("Saved").unwrap();
    assert_eq!(rig.keys("s").settle().unwrap(), "ready");
}

fn shot(rig: &mut Rig, stored: Option<(Timing, &str)>) -> (String, Option<String>) {
    let matches = |screen: &Screen| stored.is_some_and(|(_, text)| screen.text() == text);
    let stored = stored.map(|(timing, _)| Reference {
        timing,
        matches: &matches,
    });
    let shot = (rig.driver)
        .snapshot(stored.as_ref(), Patience::SETTLE, rig.deadline())
        .unwrap();
    (shot.screen.text(), shot.warning)
}

#[test]
fn only_a_snapshot_of_unknown_timing_may_match_the_screen_before_a_timer() {
    let taken = |timing| {
        shot(
            rig(ready, debounced(false)).keys("a"),
            Some((timing, "ready\ntyped")),
        )
    };
    assert_eq!(
        taken(Timing::Finished),
        ("ready\ntyped filtered".into(), None)
    );
    let (screen, warning) = taken(Timing::Unknown);
    assert_eq!(screen, "ready\ntyped");
    assert!(warning.unwrap().contains("before a timer"));
}

#[test]
fn a_new_snapshot_gets_a_second_look() {
    let keys = AtomicUsize::new(0);
    let late_the_second_time = move |fake: &mut Fake| match keys.fetch_add(1, Relaxed) {
        0 => fake.print("first "),
        _ => debounced(true)(fake),
    };
    let mut late = rig(ticking, late_the_second_time);
    late.keys("a").look();
    assert_eq!(
        shot(late.keys("b"), None),
        ("ready\nfirst typed filtered".into(), None)
    );

    let (_, warning) = shot(&mut rig(counting(1000), |_| {}), None);
    assert!(warning.unwrap().contains("Region::rect(5..6, 2.."));
}

#[test]
fn a_screen_that_was_cleared_long_ago_does_not_stand_in_for_a_shorter_one() {
    let mut rig = rig(
        |it| (1..=4).for_each(|n| it.after(n * 10, |it| it.print(&format!("{CLEAR}old\nstatus")))),
        |it| {
            it.print("\x1b[Hnew\n\x1b[K");
            it.busy_until = Duration::from_secs(60);
        },
    );
    rig.settle().unwrap();
    rig.keys("x");
    assert_eq!(rig.look(), "new");
}

#[test]
fn a_tick_does_not_bring_back_the_frame_before_the_finished_one() {
    let mut rig = rig(ticking, |it| {
        it.print(&format!("{CLEAR}searching\n..."));
        it.after(10, |it| it.print(&format!("{CLEAR}apple\nbanana")));
        it.after(20, |it| it.print(&format!("{CLEAR}banana")));
    });
    assert_eq!(rig.keys("b").look(), "banana");
    rig.script.fake().busy_until = Duration::from_secs(60);
    assert_eq!(rig.driver.program.whole_screen().unwrap().text(), "banana");
}

#[test]
fn late_frames_for_several_keys_are_no_loop() {
    let draws_by_itself = |keys| {
        let mut rig = rig(ready, |it| {
            let frames = if it.received.len() == 1 { 3 } else { 0 };
            (1..=frames).for_each(|n| it.after(n * 10, |it| it.print(&format!("{CLEAR}list"))));
        });
        rig.keys(keys).look();
        rig.driver.program.redraws().is_loop
    };
    assert!(draws_by_itself("b"));
    assert!(!draws_by_itself("ba"));
}
