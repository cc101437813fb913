//! Scenarios that pause. The ignored ones are run by the others, in a second copy of this binary.

use std::marker::PhantomData;
use std::time::Duration;

use tui_test::{Action, App, Fixture, Terminal, pause, tui_scenario, tui_steps};

use crate::support::{about, desk, drive, drive_all, exits, names};

pub trait Dialect {
    const PROMPT: &'static str;
}

pub struct Posix;

impl Dialect for Posix {
    const PROMPT: &'static str = "posix> ";
}

pub struct Shell<D>(Terminal, PhantomData<D>);

/// `cat` has the keyboard.
pub struct Cat<D>(Shell<D>);

impl<D: Dialect> App for Shell<D> {
    fn fixture(fx: &mut Fixture) {
        fx.command(["sh"]).env("PS1", D::PROMPT).size(60, 20);
    }

    fn ready(mut term: Terminal) -> Self {
        term.wait_for(D::PROMPT);
        Self(term, PhantomData)
    }
}

#[tui_steps]
impl<D: Dialect> Shell<D> {
    fn add(&mut self, a: i32, b: i32) -> i32 {
        self.0
            .submit_line(&format!("echo sum=$(({a} + {b}))"))
            .until(format!("sum={}", a + b));
        a + b
    }

    fn run(&mut self, line: &str) -> Action<'_> {
        self.0.submit_line(line)
    }

    fn each(&mut self, visit: impl Fn(&mut Terminal)) {
        visit(&mut self.0);
    }
}

#[tui_steps]
impl<D> Shell<D> {
    fn start_cat(mut self) -> Result<Cat<D>, String> {
        self.0.submit_line("echo cat-$((1+1)); cat").until("cat-2");
        Ok(Cat(self))
    }

    fn lose_it(self) -> Cat<D> {
        panic!("it went wrong");
    }
}

#[tui_steps]
impl<D> Cat<D> {
    fn leave(mut self) -> Shell<D> {
        self.0.0.press("ctrl+d");
        self.0
    }
}

#[tui_steps]
fn restart(shell: &mut Shell<Posix>, patience: Duration) {
    shell.0.set_timeout(patience);
    shell.0.relaunch();
}

#[tui_scenario]
#[ignore = "run by another test"]
fn typed(mut shell: Shell<Posix>) {
    shell = pause(shell);
    shell.each(|term| term.wait_for("sum=7"));
}

#[tui_scenario(command = ["sh"])]
#[ignore = "run by another test"]
fn plain(term: &mut Terminal) {
    term.submit_line("echo $((6*7))").until("42");
    term.pause();
    term.wait_for("set-9");
}

#[tui_scenario(command = ["sh"])]
#[ignore = "run by another test"]
fn failing(term: &mut Terminal) {
    term.submit_line("kept=yes; echo $((6*7))").until("42");
    term.never("42");
}

/// Starts an ignored scenario at the desk.
fn begin(term: &mut Terminal, variables: &str, name: &str) {
    let binary = std::env::current_exe().unwrap();
    let script = format!(
        "{variables} '{}' --ignored --exact paused::{name}; echo ended=$?",
        binary.display()
    );
    term.sandbox().write("scenario", script);
    term.submit_line("TUI_TEST_OUTPUT=$PWD/out INSTA_UPDATE=no sh scenario");
}

const NAMED: &str = "TUI_TEST_DRIVE_NAME=default";

#[tui_scenario(fixture = desk, size = "120x50")]
fn helpers_are_called_by_name_in_their_own_mode(term: &mut Terminal) {
    begin(term, NAMED, "typed");
    term.wait_for("paused as the drive `default`");
    drive(term, "call").passed(&[
        "in Shell<Posix>:\n  add A B\n  lose_it\n  restart PATIENCE\n  run LINE\n  start_cat\n",
    ]);
    assert_eq!(drive(term, "call add 44 -2").text, "42\n");
    assert_eq!(
        drive(term, "call run 'echo n=$((2*4))' --until n=8").text,
        ""
    );
    exits(
        drive(term, "call add 1"),
        2,
        &["`add A B` takes 2 arguments, not 1"],
    );
    exits(
        drive(term, "call add 1 two"),
        2,
        &["\"two\" cannot be the B of `add A B`"],
    );
    exits(drive(term, "call each x"), 2, &["only be called from Rust"]);
    exits(
        drive(term, "call add 44 -2"),
        1,
        &["add: refused", "│ sum=42"],
    );
    exits(drive(term, "relaunch"), 2, &["call a helper"]);

    assert_eq!(drive(term, "call start-cat").text, "now in Cat<Posix>\n");
    let refusal = [
        "cannot call `add` in Cat<Posix>: it belongs to Shell<Posix>",
        "you can call: leave",
    ];
    exits(drive(term, "call add 1 2"), 2, &refusal);
    exits(
        drive(term, "resume"),
        2,
        &["the scenario paused in Shell<Posix>"],
    );
    drive_all(
        term,
        &[
            "call leave",
            "call restart 60s",
            "wait posix",
            "refute sum=42",
            "call add 3 4",
            "assert sum=7",
        ],
    );

    drive(term, "save steps.rs").passed(&["paste them"]);
    let steps = term.sandbox().read("steps.rs");
    let wanted = "    app.add(44, -2);\n    app.run(\"echo n=$((2*4))\").until(\"n=8\");\n    let app = app.start_cat().unwrap();\n    let mut app = app.leave();\n    restart(&mut app, ";
    assert!(steps.starts_with(wanted), "{steps}");
    drive(term, "resume").passed(&[]);
    term.wait_for("ended=0");
}

#[tui_scenario(fixture = desk, size = "120x50")]
fn a_mode_that_is_lost_leaves_the_program_to_look_at(term: &mut Terminal) {
    begin(term, NAMED, "typed");
    term.wait_for("paused as");
    exits(drive(term, "call lose_it"), 1, &["it went wrong"]);
    exits(drive(term, "resume"), 1, &["the mode is unknown"]);
    drive_all(term, &["submit 'echo $((5*5))' --until 25", "stop"]);
    term.wait_for("the drive was stopped during the pause");
    term.wait_for("ended=101");
}

#[tui_scenario(fixture = desk, size = "120x50")]
fn a_pause_is_named_for_its_test_and_can_be_attached_to(term: &mut Terminal) {
    begin(term, "", "plain");
    term.wait_for("tui-test drive attach --name paused.plain");
    assert_eq!(about(term.sandbox())["paused"], true);
    let mut person = term.open_terminal(["tui-test", "drive", "attach", "--name", "paused.plain"]);
    person.wait_for("42");
    person.submit_line("echo set-$((3*3))").until("set-9");
    drive(term, "resume --name paused.plain").passed(&[]);
    person.wait_for("the scenario has resumed");
    term.wait_for("ended=0");
    assert_eq!(names(term.sandbox(), "drives"), [""; 0]);
}

#[tui_scenario(fixture = desk, size = "120x50")]
fn a_failure_pauses_only_when_asked(term: &mut Terminal) {
    begin(term, "", "failing");
    term.wait_for("ended=101");
    assert!(!term.screen().text().contains("paused as"));

    term.relaunch();
    begin(term, &format!("{NAMED} TUI_TEST_PAUSE=failure"), "failing");
    term.wait_for("paused as");
    term.wait_for("which must never appear");
    drive_all(
        term,
        &["submit 'echo still-$kept' --until still-yes", "resume"],
    );
    term.wait_for("ended=101");
    assert_eq!(names(term.sandbox(), "boxes"), [""; 0]);
}

#[tui_scenario(fixture = desk, size = "120x60")]
fn under_ci_a_pause_is_an_error(term: &mut Terminal) {
    for (variables, name) in [
        ("CI=true", "plain"),
        ("CI=true TUI_TEST_PAUSE=failure", "failing"),
    ] {
        term.relaunch();
        begin(term, variables, name);
        term.wait_for("ended=101");
        term.wait_for("cannot pause: CI is set");
    }
}
