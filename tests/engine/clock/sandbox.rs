//! The clock together with the rest of a sandbox.

use tui_test::{Signal, gone};

use super::{c_program, elapsed, fires_after_a_minute, launch, ms, script};
use crate::support::{is_alive, sh};

const MINUTE: &str = "echo ready; sleep 60; clear; echo fired; read x";

#[test]
fn a_relaunch_and_a_second_terminal_share_the_time() {
    let mut term = launch!(sh "date +%T; read x");
    term.advance(ms(3_600_000));
    term.relaunch();
    term.wait_for("10:00:00");
    // Its output is more than a terminal holds, and no call of the test's is reading that.
    let mut second = term.open_terminal([
        "sh",
        "-c",
        "for n in 1 2 3; do seq 30000; sleep 1; done; date +%T",
    ]);
    term.advance(ms(60_000));
    second.assert("10:00:03");
}

#[test]
fn it_works_in_tmux() {
    let mut term = launch!(script(MINUTE).in_tmux());
    term.wait_for("ready");
    term.advance(ms(59_000));
    term.assert(gone("fired"));
    term.advance(ms(1000));
    term.assert("fired");
    term.press("enter");
    assert!(term.wait_exit().success());
}

#[test]
fn the_timers_of_tmux_hold_no_key_back() {
    let mut term = launch!(script("echo ready; sleep 10; echo fired; read x").in_tmux());
    term.wait_for("ready");
    term.press("a");
    term.advance(ms(9900));
    term.assert(gone("fired"));
}

#[test]
fn it_works_under_confinement() {
    fires_after_a_minute(&mut launch!(script(MINUTE).confine()));
}

#[test]
fn it_works_in_namespaces_of_the_programs_own() {
    let mut fixture = script("");
    fixture.command(["unshare", "-Urpf", "--mount-proc", "sh", "-c", MINUTE]);
    fires_after_a_minute(&mut launch!(&mut fixture));
}

#[test]
fn a_stopped_program_keeps_its_deadline() {
    let mut term = launch!(&mut c_program("timer"));
    term.wait_for("ready");
    term.press("ctrl+z");
    term.advance(ms(30_000));
    term.signal(Signal::Continue);
    term.advance(ms(29_999));
    term.assert(gone("fired"));
    term.signal(Signal::Stop);
    term.advance(ms(10_000));
    term.assert(gone("fired"));
    term.signal(Signal::Continue).until("fired");
    assert_eq!(elapsed(&term), ms(69_999));
}

#[test]
fn a_shell_stops_and_resumes_a_job() {
    let mut term = launch!(script("").command(["bash", "--norc"]));
    term.submit_line("sh -c 'sleep 10; date +%T'");
    term.press("ctrl+z").until("Stopped");
    term.advance(ms(4000));
    term.submit_line("fg").until("09:00:10");
}

fn tracer_of(pid: u32) -> String {
    let status = std::fs::read_to_string(format!("/proc/{pid}/status")).unwrap();
    let line = status.lines().find(|it| it.starts_with("TracerPid:"));
    line.unwrap().split_whitespace().nth(1).unwrap().to_owned()
}

#[test]
fn only_a_sandbox_with_a_clock_is_traced_and_nothing_of_it_is_left() {
    let program = "(setsid sleep 1000 &); echo ready; sleep 1000";
    let (mut traced, mut other) = (launch!(sh program), sh(program));
    let pids = [&mut traced, &mut other].map(|term| {
        term.wait_sandbox("both sleeps", |it| {
            it.processes()
                .iter()
                .filter(|it| it.name() == "sleep")
                .count()
                == 2
        });
        Vec::from_iter(term.sandbox().processes().iter().map(|it| it.pid()))
    });
    assert!(pids[0].iter().all(|it| tracer_of(*it) != "0"));
    assert!(pids[1].iter().all(|it| tracer_of(*it) == "0"));
    let home = traced.sandbox().home().to_owned();
    drop(traced);
    assert!(!pids[0].iter().any(|it| is_alive(*it)) && !home.exists());
    assert!(pids[1].iter().all(|it| is_alive(*it)));

    // It may get the supervisor that has just had a clock.
    let mut next = sh("grep -E 'TracerPid|Seccomp_filters' /proc/self/status; date +%Y; read x");
    let ours = std::fs::read_to_string("/proc/self/status").unwrap();
    let words = |text: &str| Vec::from_iter(text.split_whitespace().map(str::to_owned)).join(" ");
    let screen = next.screen().text();
    assert!(
        screen
            .lines()
            .take(2)
            .all(|it| words(&ours).contains(&words(it))),
        "{screen}"
    );
    next.assert(gone("2031"));
}
