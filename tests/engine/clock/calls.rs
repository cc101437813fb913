//! Each way in which a program can read the time or wait for it.

use super::{START_SECONDS, c_program, elapsed, fires_after_a_minute, launch, ms};

macro_rules! take_a_minute {
    ($($mode:ident),*) => {$(
        #[test]
        fn $mode() {
            let mut fixture = c_program(&stringify!($mode).replace('_', "-"));
            fires_after_a_minute(&mut launch!(&mut fixture));
        }
    )*};
}

take_a_minute!(
    ppoll,
    select,
    old_select,
    epoll,
    sleep,
    nanosleep,
    sleep_until,
    semaphore,
    steady_semaphore,
    past_deadline,
    sigtimedwait,
    alarm,
    setitimer,
    posix_timer,
    timer_thread,
    timerfd,
    socket,
    vtime,
    ignored_signal,
    endless_epoll,
    handled_signal,
    spin
);

#[test]
fn every_clock_stands_still_and_agrees_with_the_others() {
    let mut term = launch!(&mut c_program("clocks"));
    let shown = |millis: u64| {
        let (wall, steady) = (START_SECONDS + millis / 1000, 1e6 + millis as f64 / 1e3);
        let ticks = 100_000_000 + millis / 10;
        format!(
            "wall {wall} {wall} {wall} {wall} {wall}\nsteady {steady:.3} {steady:.3} {steady:.3} {ticks}"
        )
    };
    term.press("enter");
    assert_eq!(term.screen().text().matches(&shown(0)).count(), 2);
    term.advance(ms(90_250));
    term.press("enter");
    assert!(term.screen().text().ends_with(&shown(90_250)));
    assert_eq!(elapsed(&term), ms(90_250));
}

#[test]
fn input_ends_a_timed_wait_early_and_moves_no_time() {
    let mut term = launch!(&mut c_program("select"));
    term.advance(ms(1000));
    term.press("enter").until("wrong");
    assert_eq!(elapsed(&term), ms(1000));
}

#[test]
fn a_jump_fires_a_ticker_once_and_an_advance_every_time() {
    let mut term = launch!(&mut c_program("ticker"));
    term.advance(ms(10_000)).until("ticks 10. wakes 10.");
    term.jump(ms(10_500)).until("ticks 20. wakes 11.");
    assert_eq!(elapsed(&term), ms(20_500));
    term.wait_for("ticks 21.");
    assert_eq!(elapsed(&term), ms(21_000));
}
