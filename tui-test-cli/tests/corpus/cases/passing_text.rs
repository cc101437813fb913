//! Text that is erased or scrolls away was still shown.

use super::{ENTER, FORBIDDEN, READY, TIMED_OUT};
use crate::case::Front::Yaml;
use crate::case::Step::*;
use crate::case::Want::{AllOf, AnyCase, AnyOf, Regex, Text};
use crate::case::{Case, case};
use crate::program::sh;

pub fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    for (kind, want) in [
        ("text", Text("Error 42")),
        ("regex", Regex(r"Error \d+")),
        ("anchored_regex", Regex(r"^Error \d+$")),
        ("ignore_case", AnyCase("ERROR 42")),
        ("any", AnyOf(&["Fatal", "Error 42"])),
    ] {
        // Each is one write, so no read can end while the text is on the screen.
        for (how, format) in [
            ("erased", r"%s 42\r\033[K"),
            ("cleared", r"\033[31m%s\033[m 42\n\033[H\033[2J"),
            ("scrolled", r"%s 42\n1\n2\n3\n4\n5\n6\n7\n8\n9\n"),
        ] {
            let prints = |word| {
                sh(format!(
                    "echo ready; read x; printf '{format}' {word}; echo done"
                ))
            };
            let steps = [Size(40, 6), Never(want), READY, ENTER, Until(Text("done"))];
            let never = case(format!("never_{kind}_{how}"), prints("Step"), &steps);
            cases.push(never.broken_program(prints("Error"), FORBIDDEN));
        }
    }
    let prints = |word, lines| sh(format!("read x; echo {word}; seq {lines}"));
    let until = |want| [Size(40, 6), ENTER, Until(want)];
    let missing = "\"MARKER\"|/MARK";
    cases.extend([
        case(
            "marker_scrolls_off",
            prints("MARKER", 30),
            &until(Text("MARKER")),
        )
        .broken_program(prints("OTHER", 30), missing),
        case(
            "marker_scrolls_far_off",
            prints("MARKER", 20000),
            &until(Text("MARKER")),
        )
        .broken_program(prints("OTHER", 20000), missing),
        case(
            "marker_scrolls_off_regex",
            prints("MARKER", 30),
            &until(Regex("MARK[A-Z]+")),
        )
        .broken_program(prints("OTHER", 30), missing),
        case(
            "all_scroll_off",
            prints("MARKER one", 50),
            &until(AllOf(&["MARKER", "one"])),
        )
        .broken_program(prints("OTHER one", 50), missing),
        case(
            "part_of_all_scrolls_off",
            prints("MARKER", 50),
            &until(AllOf(&["MARKER", "50"])),
        )
        .broken_program(prints("MARKER", 49), "\"50\""),
        // A workflow's `expect` is about the whole run.
        case(
            "marker_from_before_the_input",
            sh(r"read x; printf 'MARKER\n1\n2\n3\n4\n5\n6\n7\n'; read x"),
            &until(Text("MARKER")),
        )
        .broken_program(sh("echo MARKER; seq 30; read x; seq 30; read x"), TIMED_OUT)
        .not_in(Yaml),
    ]);
    for (name, before, keys, after, wanted) in [
        (
            "ends_like_our_answer",
            r"ready\n",
            "y<enter>",
            "Ready to deploy",
            "Ready to deploy",
        ),
        (
            "continues_a_line",
            "ready...",
            "<enter>",
            " done",
            "ready... done",
        ),
        (
            "follows_a_clear",
            r"ready\n",
            "<enter>",
            r"\033[H\033[2Jready: OK",
            "ready: OK",
        ),
        (
            "is_under_a_header",
            r"\033[2;5r\033[2Hready\n",
            "<enter>",
            "MARKER",
            "MARKER",
        ),
    ] {
        let prints = |after| {
            sh(format!(
                r#"stty -echo; printf '{before}'; read x; printf "{after}\n$(seq 30)\n"; read x"#
            ))
        };
        let steps = [Size(40, 6), READY, Keys(keys), Until(Text(wanted))];
        let scrolls = case(format!("scrolled_text_{name}"), prints(after), &steps);
        cases.push(
            scrolls
                .broken_program(prints("OTHER"), TIMED_OUT)
                .not_in(Yaml),
        );
    }
    let counts = |passed| {
        sh(format!(
            r#"echo ready; read x; printf "{passed} passed, 0 failed\n$(seq 30)\n"; read x"#
        ))
    };
    let both = [
        Size(40, 6),
        READY,
        ENTER,
        Until(Text("0 failed")),
        Wait(Text("3 passed")),
    ];
    cases.push(
        case("two_waits_on_one_line", counts(3), &both)
            .broken_program(counts(2), TIMED_OUT)
            .not_in(Yaml),
    );
    cases
}
