//! Checks that could not fail.

use super::{ENTER, FORBIDDEN, READY, TIMED_OUT};
use crate::case::Front::Yaml;
use crate::case::Step::*;
use crate::case::Want::{Boxed, Change, Gone, Regex, Text};
use crate::case::{Case, case};
use crate::program::{file, sh};

const BOX: &str = r"printf '┌ Files ─┐\n│ a.txt  │\n└────────┘\n'";

pub fn cases() -> Vec<Case> {
    let closes = || {
        sh(format!(
            "{BOX}; echo ready; read x; clear; echo closed; read x"
        ))
    };
    let opens = sh(format!("echo ready; read x; {BOX}; read x"));
    let goes = |want| [READY, ENTER, Wait(Gone(want))];
    let never_in = |title| {
        [
            Never(Boxed("Error", title)),
            READY,
            ENTER,
            Until(Text("a.txt")),
        ]
    };
    let changes = [Mask(r"up \d+"), READY, Keys("j"), Until(Change(10))];
    let shows = |text| sh(format!("echo ready; read x; echo '{text}'; echo done"));
    let stays = |text| sh(format!("echo '{text}'; echo ready; read x"));
    let greets = || sh("echo ready; read x; echo \"got $x\"; read x");
    let mut cases = vec![
        case(
            "gone_from_a_box_that_never_was",
            closes(),
            &goes(&Boxed("a.txt", "Files")),
        )
        .broken_steps(&goes(&Boxed("a.txt", "Filez")), "Filez")
        .runs_out(),
        case("never_in_a_box_that_never_was", opens, &never_in("Files"))
            .broken_steps(&never_in("Filez"), "Filez"),
        case("change_in_masked_cells", file("list.c 100 clock"), &changes)
            .broken_program(file("list.c 100 clock deaf"), TIMED_OUT),
        case(
            "no_break_space_is_not_gone",
            stays("Found"),
            &[READY, Wait(Gone(&Text("Not found")))],
        )
        .broken_program(stays("Not\u{a0}found"), TIMED_OUT),
        case(
            "thin_space_is_not_gone_for_a_regex",
            stays("Found"),
            &[READY, Wait(Gone(&Regex("Not +found$")))],
        )
        .broken_program(stays("Not\u{2009}found\u{a0}"), TIMED_OUT),
        case(
            "no_break_space_is_found",
            shows("Not\u{a0}found"),
            &[READY, ENTER, Until(Text("Not found"))],
        )
        .broken_program(shows("Not_found"), "\"Not found\""),
        case(
            "no_break_space_is_forbidden",
            shows("Found"),
            &[Never(Text("Not found")), READY, ENTER, Until(Text("done"))],
        )
        .broken_program(shows("Not\u{202f}found"), FORBIDDEN),
        case(
            "misspelt_key",
            greets(),
            &[READY, Keys("hi<enter>"), Until(Text("got hi"))],
        )
        .broken_steps(
            &[READY, Keys("hi<entr>"), Until(Text("got hi"))],
            "<enter>|\"enter\"|`enter`",
        )
        .runs_out(),
    ];
    for (name, delay) in [("300ms", ".3"), ("1500ms", "1.5")] {
        let key = "dd bs=1 count=1 >/dev/null 2>&1";
        let starts = |then: String| sh(format!("stty raw -echo; sleep {delay}; {then}; {key}"));
        cases.push(
            case(
                format!("first_paint_after_{name}"),
                starts(format!("printf Loading; {key}; printf Menu")),
                &[Keys("x"), Until(Text("Menu"))],
            )
            .broken_program(
                starts(format!("printf Menu; sleep .2; {key}")),
                "waited|before",
            )
            // A workflow's `expect` is about the whole run.
            .not_in(Yaml),
        );
    }
    cases
}
