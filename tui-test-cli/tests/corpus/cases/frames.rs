//! Absence, a count or a change must hold on whole frames.

use super::{ENTER, TIMED_OUT};
use crate::case::Front::Rust;
use crate::case::Step::*;
use crate::case::Want::{Change, Count, Gone, Text};
use crate::case::{Case, Step, Want, case};
use crate::program::{file, sh};

const OPEN: Step = Wait(Text("DIALOG"));
const CLOSED: Want = Gone(&Text("DIALOG"));

pub fn cases() -> Vec<Case> {
    let closes = "exec 3<&0; { read x <&3; : >closed; } &\n\
                  while :; do clear; seq 20; [ -e closed ] || echo DIALOG; done";
    let spins = |unless| {
        sh(format!(
            "exec 3<&0; {{ read x <&3; : >closed; }} &\n\
             while :; do printf '\\033[H\\033[J'; for c in a b c; do printf \"\\r$c\"; sleep .02; done\n\
             {unless} printf '\\nDIALOG'; sleep .1; done"
        ))
    };
    let dots = |text| sh(format!("echo {text}; while :; do printf .; sleep .1; done"));
    let redraws = |middle: &str, last: &str| {
        sh(format!(
            "echo DIALOG; read x; clear; echo head; {middle}; echo {last}; read x"
        ))
    };
    let mut cases = vec![
        case(
            "shell_loop",
            sh(closes),
            &[Size(40, 24), OPEN, ENTER, Wait(CLOSED)],
        )
        .broken_program(
            sh("while :; do clear; seq 20; echo DIALOG; done"),
            TIMED_OUT,
        )
        .in_soak(true),
        case(
            "draws_over_itself",
            spins("[ -e closed ] ||"),
            &[OPEN, ENTER, Wait(CLOSED)],
        )
        .broken_program(spins(""), TIMED_OUT),
        case(
            "only_gains_text",
            dots(""),
            &[Wait(Text("..")), Wait(CLOSED)],
        )
        .broken_program(dots("DIALOG"), TIMED_OUT),
    ];
    for (name, erase) in [("reset", r"\033c"), ("erase_from_above", r"\033[3A\033[J")] {
        let draws = |unless| {
            sh(format!(
                "stty -echo; exec 3<&0; {{ read x <&3; : >closed; }} &\n\
                 while :; do seq 2; sleep .1; {unless} printf DIALOG; printf '\n{erase}'; done"
            ))
        };
        let steps = [Wait(Text("2")), ENTER, Wait(CLOSED)];
        let case = case(name, draws("[ -e closed ] ||"), &steps);
        cases.push(case.broken_program(draws(""), TIMED_OUT));
    }
    for (name, middle) in [
        ("sleeps_often_in_a_frame", "sleep .05; sleep .05; sleep .05"),
        (
            "scrolls_in_a_frame",
            "for i in $(seq 12); do echo $i; sleep .05; done",
        ),
    ] {
        let steps = [Size(40, 4), OPEN, ENTER, Until(CLOSED)];
        let case = case(name, redraws(middle, "closed"), &steps);
        cases.push(case.broken_program(redraws(middle, "DIALOG"), TIMED_OUT));
    }
    for (name, program, cols, rows) in [
        ("never_rests", "frames.c 18 30", 40, 24),
        ("60fps_200x50", "frames.c 45 199 60fps", 200, 50),
        ("sleeps_in_mid_frame", "frames.c 18 30 stalls", 40, 24),
        (
            "sleeps_long_in_mid_frame",
            "frames.c 18 30 stalls-long home",
            40,
            24,
        ),
    ] {
        let after_a_key = |check, last| {
            let steps = [Size(cols, rows), OPEN, Keys("x"), last];
            case(format!("{name}_{check}"), file(program), &steps)
        };
        cases.extend([
            after_a_key("gone", Wait(CLOSED))
                .broken(TIMED_OUT)
                .in_soak(cols == 200),
            after_a_key("until_gone", Until(CLOSED)).broken(TIMED_OUT),
            after_a_key("count", Wait(Count("item", 2))).broken(TIMED_OUT),
            after_a_key("change", Until(Change(rows))).broken(TIMED_OUT),
            // A scenario has `gone`, above.
            after_a_key("refute", Refute("DIALOG"))
                .broken("\"DIALOG\"")
                .not_in(Rust),
        ]);
    }
    let steps = [Wait(Text("slow")), Keys("x"), Wait(CLOSED)];
    cases.push(case("computes_in_mid_frame", file("computes.c"), &steps).broken(TIMED_OUT));
    let steps = [Wait(Text("Ended")), NewSnapshot("Ended")];
    cases.push(
        case("stays_busy_after_its_loop", file("computes.c ends"), &steps).broken("Ended badly"),
    );
    let steps = [OPEN, Keys("x"), NewSnapshot("...\nitem one\nitem two")];
    let snapshot = case(
        "sleeps_in_mid_frame_snapshot",
        file("frames.c 1 3 stalls"),
        &steps,
    );
    cases.push(snapshot.broken("item DIALOG"));
    cases
}
