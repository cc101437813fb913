//! How waits, settling and input move the time.

use std::io::{BufRead, BufReader, Write};
use std::net::TcpListener;
use std::thread;

use tui_test::{Fixture, gone};

use super::{c_program, elapsed, launch, ms};
use crate::support::{fails_with, failure};

const SPINNER: &str = r"n=0; while printf '\rframe %d.' $n; do sleep .01; n=$((n + 1)); done";

#[test]
fn a_wait_stops_at_the_timer_that_meets_it() {
    let mut term = launch!(sh SPINNER);
    term.wait_for("frame 137.");
    assert_eq!(elapsed(&term), ms(1370));
    term.wait_for("frame");
    assert_eq!(elapsed(&term), ms(1370));
}

#[test]
fn a_timeout_counts_in_the_programs_time() {
    let mut term = launch!(sh "sleep 600; echo late; read x");
    let report = failure(|| term.with_timeout(ms(599_000), |it| it.wait_for("late")));
    assert!(report.contains("waited 599s for \"late\""), "{report}");
    assert!(
        report.contains("clock stands at 2031-03-04T09:09:59Z\n"),
        "{report}"
    );
    term.with_timeout(ms(1000), |it| it.wait_for("late"));
}

#[test]
fn waits_for_an_exit_a_file_and_a_command_move_time_too() {
    let mut term = launch!(sh "sleep 5; touch done; sleep 5; exit 3");
    term.wait_file("done");
    assert_eq!(elapsed(&term), ms(5000));
    assert_eq!(term.wait_exit().code(), Some(3));
    let output = term.sandbox().run(["sh", "-c", "sleep 20; date +%T"]);
    assert_eq!(output.stdout, b"09:00:30\n");
    let report = failure(|| term.sandbox().run(["sleep", "26"]));
    assert!(report.contains("waited 25s for it to exit"), "{report}");
}

#[test]
fn settling_gives_a_quick_timer_50_ms_once_for_each_input() {
    let mut term = launch!(sh SPINNER);
    assert_eq!(term.screen().text(), "frame 5.");
    term.settle();
    term.assert("frame 5.");
    term.advance(ms(1000));
    assert_eq!(term.screen().text(), "frame 110.");
    assert_eq!(elapsed(&term), ms(1100));
}

#[test]
fn settling_leaves_a_long_timer_alone_unless_there_is_a_settle_time() {
    let debounce = "echo ready; read x; echo typed; sleep .3; echo found; read x";
    let mut term = launch!(sh debounce);
    term.press("enter");
    term.assert(gone("found"));
    term.advance(ms(299));
    term.assert(gone("found"));
    assert_eq!(elapsed(&term), ms(299));

    let mut term = launch!(super::script(debounce).settle_time(ms(400)));
    term.press("enter");
    term.assert("found");
}

#[test]
fn a_program_that_draws_only_on_a_tick_is_seen_to_answer() {
    let mut term =
        launch!(sh "RAW echo ready; while head -c1 >/dev/null; do sleep .2; printf moved; done");
    term.press("j");
    assert!(term.screen().text().contains("moved"));
    assert_eq!(elapsed(&term), ms(200));
}

#[test]
fn an_animation_that_comes_back_to_its_first_screen_settles() {
    let mut term = launch!(sh r"RAW exec 3<&0; cat <&3 >/dev/null & while printf '\ra'; do sleep .06; printf '\rb'; sleep .03; done");
    term.wait_for("a");
    term.press("x");
    term.settle();
    assert_eq!(elapsed(&term), ms(110));
}

#[test]
fn holds_for_is_exact() {
    let toast = "read x; echo Saved; sleep 2; clear; read x";
    let mut term = launch!(sh toast);
    term.press("enter").until("Saved");
    term.holds_for("Saved", ms(1999));
    assert_eq!(elapsed(&term), ms(1999));
    fails_with("but that ended after 1ms", || {
        term.holds_for("Saved", ms(2))
    });
}

#[test]
fn text_between_two_timers_is_seen() {
    let mut term = launch!(sh "sleep 1; echo Error; sleep .001; clear; read x");
    term.never("Error");
    fails_with("Error", || term.advance(ms(5000)));
}

#[test]
fn half_a_frame_is_no_absence() {
    let mut term = launch!(sh "while :; do clear; seq 5; sleep .1; echo DIALOG; sleep .1; done");
    term.advance(ms(1150));
    term.assert("DIALOG");
    term.set_timeout(ms(2000));
    fails_with("waited 2s for", || term.wait_gone("DIALOG"));
}

#[test]
fn half_a_frame_is_no_absence_from_the_first_and_in_a_program_that_never_rests() {
    for pause in ["sleep .12", ":"] {
        let draws = format!(
            "exec 3<&0; {{ read x <&3; : >closed; }} &
             while :; do printf '\\033[H\\033[Jone\\n'; {pause}; [ -e closed ] || echo DIALOG; {pause}; done"
        );
        let mut term = launch!(sh & draws);
        term.wait_for("DIALOG");
        let usual = term.set_timeout(ms(300));
        fails_with("waited 300ms for", || term.wait_gone("DIALOG"));
        term.set_timeout(usual);
        term.press("enter");
        term.wait_gone("DIALOG");
    }
}

#[test]
fn a_server_that_keeps_talking_does_not_stop_time_for_good() {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    thread::spawn(move || {
        let (mut connection, _) = listener.accept().unwrap();
        while connection.write_all(b"more\n").is_ok() {
            thread::sleep(ms(20));
        }
    });
    let script = format!(
        "cat </dev/tcp/127.0.0.1/{port} >/dev/null & sleep .2; echo one; sleep .2; echo two; read x"
    );
    let mut term = launch!(Fixture::new().command(["bash", "-c", &script]));
    term.wait_for("one");
    term.advance(ms(200));
    term.assert("two");
}

#[test]
fn a_crash_just_after_the_last_step_is_found() {
    let mut term = launch!(sh "echo ready; sleep .2; kill -SEGV $$");
    term.wait_for("ready");
    fails_with("SIGSEGV", || drop(term));
}

#[test]
fn paced_typing_takes_the_programs_time() {
    let mut term = launch!(sh "RAW echo ready; while head -c1 >/dev/null; do date +%S.%1N; done");
    term.wait_for("ready");
    term.type_slowly("abc", ms(20_500)).until("41.0");
    term.assert("20.5");
}

#[test]
fn a_wait_on_a_program_that_spins_moves_time_as_it_really_passes() {
    let mut term = launch!(&mut c_program("spin"));
    term.advance(ms(59_990));
    term.wait_for("fired");
    fails_with("moved while the program was busy", || term.wait_for("more"));
}

/// The program asks a server of the test's, and gives it 5 s. That answers with `answer` once it
/// has been told to, which the program's clock must not take for no time at all.
fn asks_a_server(delay: Option<u64>) -> Fixture {
    let mut fixture = Fixture::new();
    fixture.command(["bash", "-c", &client_of_a_server(delay)]);
    fixture
}

fn client_of_a_server(delay: Option<u64>) -> String {
    let listener = TcpListener::bind("127.0.0.1:0").unwrap();
    let port = listener.local_addr().unwrap().port();
    thread::spawn(move || {
        let (mut connection, _) = listener.accept().unwrap();
        let mut lines = BufReader::new(connection.try_clone().unwrap()).lines();
        while let (Some(Ok(_)), Some(delay)) = (lines.next(), delay) {
            // The server's slowness is what is tested.
            thread::sleep(ms(delay));
            connection.write_all(b"pong\n").unwrap();
        }
        lines.count()
    });
    format!(
        "exec 3<>/dev/tcp/127.0.0.1/{port}; echo ready; n=0
         while read x; do echo ping >&3; read -t 5 -u 3 got || got=timeout; echo $got $((++n)); done"
    )
}

#[test]
fn a_command_does_not_outrun_a_slow_server() {
    let term = launch!(sh "read x");
    let script = format!("echo | ({})", client_of_a_server(Some(1500)));
    let output = term.sandbox().run(["bash", "-c", &script]);
    assert_eq!(String::from_utf8_lossy(&output.stdout), "ready\npong 1\n");
}

#[test]
fn an_answer_from_outside_is_not_overtaken() {
    let mut term = launch!(&mut asks_a_server(Some(50)));
    term.never("timeout");
    term.press("enter").until("pong 1");
    term.press("enter");
    term.advance(ms(10_000));
    term.assert("pong 2");
    term.press("enter");
    term.assert("pong 3");
    assert_eq!(elapsed(&term), ms(10_000));
}

#[test]
fn a_wait_outlasts_a_slow_server_and_an_advance_times_a_silent_one_out() {
    let mut term = launch!(&mut asks_a_server(Some(1500)));
    term.press("enter").until("pong 1");

    let mut term = launch!(&mut asks_a_server(None));
    term.press("enter");
    term.advance(ms(5000));
    term.assert("timeout 1");
}

#[test]
fn holds_for_does_not_outrun_a_slow_server() {
    let mut term = launch!(&mut asks_a_server(Some(1500)));
    term.press("enter");
    fails_with("but that ended after", || {
        term.holds_for(gone("pong"), ms(4000))
    });
}

#[test]
fn an_answer_by_udp_is_not_overtaken() {
    let server = std::net::UdpSocket::bind("127.0.0.1:0").unwrap();
    let port = server.local_addr().unwrap().port();
    thread::spawn(move || {
        let (_, client) = server.recv_from(&mut [0; 8]).unwrap();
        thread::sleep(ms(50));
        server.send_to(b"pong", client).unwrap();
    });
    let script = format!(
        "from socket import *; s = socket(type=SOCK_DGRAM); s.settimeout(5); s.sendto(b'?', ('127.0.0.1', {port})); print(s.recv(8))"
    );
    launch!(Fixture::new().command(["python3", "-c", &script])).wait_for("b'pong'");
}

#[test]
fn work_that_often_reads_the_clock_takes_no_time() {
    let script = "from time import time; rows = [time() for _ in range(200000)]; print('took', rows[-1] - rows[0])";
    let mut term = launch!(Fixture::new().command(["python3", "-c", script]));
    term.wait_for("took");
    term.assert("took 0.0");
    assert_eq!(elapsed(&term), ms(0));
}
