//! When each entry is sent. These programs report a key that comes too early.

use serde_json::json;

use crate::rig::*;

/// A bash program in raw mode. `early T` reports any key that comes within T seconds.
fn in_bash(script: &str, input: &[&str]) -> serde_json::Value {
    let prelude = "stty raw -echo; early() { read -rsn1 -t $1 && echo TOO-EARLY && exit; };";
    let args = [
        "-c".to_owned(),
        format!("{prelude} {script}; echo finished"),
    ];
    on_screen(
        "",
        json!({ "command": "bash", "args": args, "input": input, "expect": "finished", "never": "too-early" }),
    )
}

#[test]
fn the_first_entry_waits_for_the_first_screen() {
    passes(in_bash("early .7; echo menu; read -n1", &["x"]));
    // The guard can fire: this program has drawn, and its timer is too far off to be for a redraw.
    fails(in_bash("echo menu; early 60", &["x"]), "must never appear");
}

#[test]
fn the_first_entry_waits_until_something_reads_the_terminal() {
    let script = "echo starting; sleep 1.3; read -t 0 && echo TOO-EARLY; read line; echo got $line";
    let keys = json!({ "command": "bash", "input": ["x<enter>"], "expect": exactly("got x"), "never": "too-early" });
    passes(on_screen(script, keys));
}

#[test]
fn an_entry_waits_for_a_redraw_that_comes_from_a_timer() {
    passes(in_bash(
        "echo menu; read -n1; early .3; echo detail; read -n1",
        &["j", "q"],
    ));
}

#[test]
#[cfg(target_os = "linux")]
fn an_entry_waits_for_the_second_half_of_a_redraw() {
    passes(in_bash(
        "echo menu; read -n1; echo loading; early .4; echo detail; read -n1",
        &["j", "q"],
    ));
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_with_no_timer_is_given_no_quiet_window() {
    // A window of 120 ms for each would need twice the default budget.
    let script = "printf menu; for ((n = 1; n <= 500; n++)); do read -n1; printf '\\r%d' $n; done";
    passes(in_bash(script, &["j"; 500]));
}

#[test]
fn an_animation_does_not_hold_the_keys_back() {
    let script = "while :; do printf '\\r%d ' $((n++)); sleep .02; done & read -n3";
    passes(in_bash(script, &["a", "b", "c"]));
}

#[test]
fn ctrl_c_reaches_a_program_that_is_not_reading() {
    let script = "trap 'echo interrupted; exit' INT; echo running; sleep 600";
    passes(on_screen(
        script,
        json!({ "input": ["<ctrl-c>"], "expect": "interrupted" }),
    ));
}
