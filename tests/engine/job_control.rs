//! Ctrl-Z and `Signal::Suspend` stop a program as they do under a shell.

use std::os::unix::process::ExitStatusExt;

use tui_test::{Fixture, Sandbox, Signal, Terminal, tui_scenario};

use crate::support::*;

const ECHOES: &str = "echo ready; while read x; do echo got-$x; done";

fn both_ways(fixture: &Fixture) -> [Terminal; 2] {
    [fixture.launch(), fixture.clone().in_tmux().launch()].map(Result::unwrap)
}

/// How many processes with this name are stopped.
fn stopped(sandbox: &Sandbox, name: &str) -> usize {
    let processes = sandbox.processes().into_iter();
    let named = processes.filter(|it| it.name() == name);
    named.filter(|it| state(it.pid()) == Some(b'T')).count()
}

fn wait_stopped(term: &mut Terminal, name: &str) {
    term.wait_sandbox("it to stop", |sandbox| stopped(sandbox, name) == 1);
}

#[test]
fn the_key_and_the_signal_stop_a_program_until_it_is_continued() {
    let stops: [fn(&mut Terminal); 2] = [
        |term| _ = term.press("ctrl+z"),
        |term| _ = term.signal(Signal::Suspend),
    ];
    for mut term in both_ways(&script(ECHOES)) {
        term.wait_for("ready");
        for (stop, word) in stops.into_iter().zip(["one", "two"]) {
            assert_eq!(stopped(term.sandbox(), "sh"), 0);
            stop(&mut term);
            wait_stopped(&mut term, "sh");
            term.signal(Signal::Continue);
            term.submit_line(word).until(format!("got-{word}"));
        }
        term.press("ctrl+d");
        assert!(term.wait_exit().success());
    }
}

#[test]
fn a_program_that_ignores_the_signal_or_reads_the_key_goes_on() {
    let mut term = sh(&format!("trap '' TSTP; {ECHOES}"));
    term.wait_for("ready");
    term.press("ctrl+z");
    term.signal(Signal::Suspend);
    term.submit_line("a").until("got-a");
    assert_eq!(received("", 1, |term| _ = term.press("ctrl+z")), "\x1a");
}

#[test]
fn a_program_can_stop_itself_as_it_starts() {
    for _ in 0..10 {
        let mut term = sh("kill -TSTP 0; echo resumed; exit 5");
        wait_stopped(&mut term, "sh");
        term.signal(Signal::Continue).until("resumed");
        assert_eq!(term.wait_exit().code(), Some(5));
    }
}

#[test]
fn a_wrapper_script_stops_and_resumes_with_its_program() {
    for mut term in both_ways(&script("echo ready; head -n1; echo done")) {
        term.wait_for("ready");
        term.settle();
        term.signal(Signal::Suspend);
        wait_stopped(&mut term, "sh");
        wait_stopped(&mut term, "head");
        term.signal(Signal::Continue);
        term.press("enter").until("done");
    }
}

#[test]
fn a_stopped_program_is_hung_up_on_and_can_be_killed() {
    let traps = format!("cat log; trap 'echo hung up > log; exit' HUP; {ECHOES}");
    for mut term in both_ways(script(&traps).file("log", "")) {
        term.wait_for("ready");
        term.press("ctrl+z");
        wait_stopped(&mut term, "sh");
        term.relaunch();
        term.wait_for("hung up\nready");
        term.press("ctrl+z");
        wait_stopped(&mut term, "sh");
        term.signal(Signal::Kill);
        assert_eq!(term.wait_exit().signal(), Some(9));
    }
}

#[test]
fn the_program_has_no_child_and_its_terminal_no_process_of_ours() {
    let mut term = sh("exec sh -c 'echo $$ > pid; exec cat'");
    term.settle();
    let pid = term.sandbox().read("pid");
    let list = format!(
        "ps -A -o pid=,ppid=,tty= | awk -v tty=$(ps -o tty= -p {0}) '$3 == tty || $2 == {0} {{ print $1 }}'",
        pid.trim()
    );
    assert_eq!(
        term.sandbox().run(["sh", "-c", &list]).stdout,
        pid.as_bytes()
    );
    assert_eq!(term.sandbox().processes().len(), 1);
}

#[test]
fn nothing_is_left_of_a_session_once_its_program_has_ended() {
    let mut term = sh("echo $$ > pid; echo ready; read x");
    term.wait_for("ready");
    let pid = term.sandbox().read("pid");
    let count = |sandbox: &Sandbox| {
        let list = sandbox.run(["ps", "-A", "-o", "pgid=,state="]).stdout;
        let list = String::from_utf8(list).unwrap();
        let group = list.lines().map(|it| it.split_whitespace().next());
        group.filter(|it| *it == Some(pid.trim())).count()
    };
    assert_eq!(count(term.sandbox()), 2);
    term.press("enter");
    term.wait_exit();
    term.wait_sandbox("its group to be empty", |sandbox| count(sandbox) == 0);
}

fn notes(fixture: &mut Fixture) {
    fixture.file("notes.txt", "first line\n");
}

/// These programs restore the terminal, and then raise the signal again.
fn suspends_and_redraws(term: &mut Terminal, name: &str) {
    term.wait_for("first line");
    for by_key in [true, false] {
        match by_key {
            true => _ = term.press("ctrl+z"),
            false => _ = term.signal(Signal::Suspend),
        }
        term.wait_gone("first line");
        wait_stopped(term, name);
        term.signal(Signal::Continue).until("first line");
        assert_eq!(stopped(term.sandbox(), name), 0);
    }
}

#[tui_scenario(command = ["vim", "notes.txt"], fixture = notes, requires = ["vim"])]
fn vim_is_suspended(term: &mut Terminal) {
    suspends_and_redraws(term, "vim");
    term.keys(":q<enter>");
    assert!(term.wait_exit().success());
}

#[tui_scenario(command = ["less", "notes.txt"], fixture = notes, requires = ["less"])]
fn less_is_suspended(term: &mut Terminal) {
    suspends_and_redraws(term, "less");
    term.press("q");
    assert!(term.wait_exit().success());
}
