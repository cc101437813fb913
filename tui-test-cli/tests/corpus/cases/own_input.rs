//! What the test typed is no evidence, for a wait or against a `never`.

use super::{ENTER, FORBIDDEN, READY};
use crate::case::Front::Yaml;
use crate::case::Step::*;
use crate::case::Want::{AnyCase, Text};
use crate::case::{Case, Step, case};
use crate::program::{Program, file, installed, sh};

/// A wait runs out, and an `until` or a workflow may be refused at once.
const NOT_MET: &str = "waited|WF022|typ";

const DONE: Step = Wait(Text("DONE"));

/// It draws what is typed by itself, with the terminal's echo off.
fn bash(prompt: &str) -> Program {
    sh(format!("echo ready; PS1='{prompt} ' exec bash --norc")).needs("bash")
}

pub fn cases() -> Vec<Case> {
    let mut cases = Vec::new();
    let [prints, types_only] = ["echo DO''NE", ": DONE"];
    for (name, send) in [("paste", Paste as fn(_) -> _), ("bytes", Bytes)] {
        let at_a_prompt = |line| [READY, Wait(Text("$ ")), send(line), ENTER, DONE];
        let reader = |then| sh(format!("echo ready; read x; {then}; read x"));
        cases.extend([
            case(
                format!("{name}_at_a_prompt"),
                bash("$"),
                &at_a_prompt(prints),
            )
            .broken_steps(&at_a_prompt(types_only), NOT_MET),
            case(
                format!("{name}_echoed_by_the_terminal"),
                reader("echo $x | tr -d ' '"),
                &[READY, send("DO NE\n"), DONE],
            )
            .broken_steps(&[READY, send("it is DONE"), DONE], NOT_MET),
        ]);
    }
    let until_done = |line| [READY, Wait(Text("$ ")), Bytes(line), Until(Text("DONE"))];
    cases.push(
        case(
            "bytes_with_a_line_end",
            bash("$"),
            &until_done("echo DO''NE\r"),
        )
        .broken_steps(&until_done(": DONE\r"), NOT_MET),
    );
    for (name, prompt) in [("angle", "> "), ("chevron", "❯ "), ("dollar", "$ ")] {
        let typed = |line| [READY, Wait(Text(prompt)), Keys(line), ENTER, DONE];
        let program = bash(prompt.trim());
        let at_a_prompt = case(format!("typed_at_{name}_prompt"), program, &typed(prints));
        cases.push(at_a_prompt.broken_steps(&typed(types_only), NOT_MET));
    }
    let sent = |send: &[Step]| [&[READY, Wait(Text("$ "))], send, &[DONE]].concat();
    let flashes = |word| {
        let flash = format!(r"\0337\033[5H{word}: no index\033[2K\0338");
        sh(format!(
            "stty -icanon -echo; printf 'ready\\n$ '\n\
             while key=$(head -c1); do [ $key = x ] && printf '{flash}\\nDONE' || printf $key; done"
        ))
    };
    cases.extend([
        case(
            "pasted_with_a_tab",
            bash("$"),
            &sent(&[Paste("echo\tDO''NE"), ENTER]),
        )
        .broken_steps(&sent(&[Paste(":\tDONE"), ENTER]), NOT_MET),
        case(
            "cancelled",
            bash("$"),
            &sent(&[Keys(": DONE<ctrl-c>echo DO''NE<enter>")]),
        )
        .broken_steps(&sent(&[Keys(": DONE<ctrl-c>")]), NOT_MET)
        .not_in(Yaml),
        case(
            "flash_beside_our_typing",
            flashes("note"),
            &[&[Never(Text("error"))], &sent(&[Keys("errorx")])[..]].concat(),
        )
        .broken_program(flashes("error"), FORBIDDEN)
        .not_in(Yaml),
    ]);
    let in_python = |line| [Wait(Text(">>> ")), Keys(line), DONE];
    cases.extend([
        case(
            "typed_in_a_repl",
            installed("python3", &["-q"]),
            &in_python("'done'.upper()<enter>"),
        )
        .broken_steps(&in_python("x = 'DONE'<enter>"), NOT_MET),
        // A search box that draws the query has answered, although it looks like a prompt.
        case(
            "drawn_by_a_search_box",
            file("search.c poll"),
            &[READY, Keys("ba"), Until(Text("> ba"))],
        )
        .broken_program(sh("printf 'ready\\n> '; read x"), NOT_MET)
        .not_in(Yaml),
    ]);
    for (name, send, never) in [
        ("keys", Keys as fn(_) -> _, Text("error")),
        ("paste", Paste, Text("error")),
        ("keys_ignoring_case", Keys, AnyCase("ERROR")),
    ] {
        let greps = |line| {
            [
                Never(never),
                READY,
                Wait(Text("$ ")),
                send(line),
                ENTER,
                DONE,
            ]
        };
        cases.push(
            case(
                format!("grep_error_by_{name}"),
                bash("$"),
                &greps("echo fine | grep error; echo DO''NE"),
            )
            .broken_steps(
                &greps("echo an err''or | grep error; echo DO''NE"),
                FORBIDDEN,
            )
            // A workflow that types its own `never` is refused.
            .not_in(Yaml),
        );
    }
    let at_the_prompt = [READY, Wait(Text("$ "))];
    for (name, keys) in [
        (
            "corrected",
            "grpe<backspace><backspace>ep error /dev/null<enter>",
        ),
        ("edited_at_its_start", "rep error /dev/null<home>g<enter>"),
        ("recalled", "grep error /dev/null<enter><up><enter>"),
        (
            "searched_for",
            "grep error /dev/null<enter><ctrl-r>grep<enter>",
        ),
        (
            "wrapped",
            "grep -e aaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaaa -e error /dev/null<enter>",
        ),
    ] {
        let then = |last| {
            [
                &[Never(Text("error"))],
                &at_the_prompt[..],
                &[Keys(keys), Submit(last), DONE],
            ]
            .concat()
        };
        let greps = case(
            format!("grep_error_{name}"),
            bash("$"),
            &then("echo DO''NE"),
        );
        cases.push(
            greps
                .broken_steps(&then("echo err''or DO''NE"), FORBIDDEN)
                .not_in(Yaml),
        );
    }
    let then = |steps: &[Step]| [&at_the_prompt[..], steps].concat();
    let flashes = |word| {
        sh(format!(
            r"stty -icanon -echo; printf 'ready\n> '; read x; printf '\r\033[K{word}: no index\r\033[KDONE\n'; read x"
        ))
    };
    cases.extend([
        case(
            "corrected_at_a_prompt",
            bash("$"),
            &then(&[Keys("echo DO''NEx<backspace><enter>"), DONE]),
        )
        .broken_steps(
            &then(&[Keys(": DONEx<backspace> now<enter>"), DONE]),
            NOT_MET,
        )
        .not_in(Yaml),
        case(
            "pasted_and_not_entered",
            bash("$"),
            &then(&[Paste("echo DO''NE"), ENTER, DONE]),
        )
        .broken_steps(&then(&[Paste("echo DONE"), Until(Text("DONE"))]), NOT_MET),
        case(
            "erased_text_with_our_word",
            flashes("note"),
            &[
                Never(Text("error")),
                Wait(Text("> ")),
                Keys("error<enter>"),
                DONE,
            ],
        )
        .broken_program(flashes("error"), FORBIDDEN)
        .not_in(Yaml),
    ]);
    let greps = |line| {
        [
            Never(Text("error")),
            READY,
            Submit(line),
            Submit("echo DO''NE"),
            DONE,
        ]
    };
    cases.push(
        case(
            "grep_error_by_submit",
            bash("$"),
            &greps("echo fine | grep error"),
        )
        .broken_steps(&greps("echo err''or | grep error"), FORBIDDEN)
        .not_in(Yaml),
    );
    cases.extend(later_lines());
    cases.extend(moved_lines());
    cases
}

/// Lines whose prompt is not that of the first.
fn later_lines() -> [Case; 4] {
    let python = || installed("python3", &["-q"]);
    let define = |body| {
        [
            Wait(Text(">>> ")),
            Keys("def f():<enter>"),
            Keys(body),
            Keys("<enter>f()<enter>"),
            DONE,
        ]
    };
    let block = |lines| [READY, Wait(Text("$ ")), Bytes(lines), DONE];
    let watched = |lines| [&[Never(Text("error"))], &block(lines)[..]].concat();
    let numbered = |line| [READY, Wait(Text("]: ")), Keys(line), ENTER, DONE];
    [
        case(
            "typed_after_dots",
            python(),
            &define(" print('DONE')<enter>"),
        )
        .broken_steps(&define(" x = 'DONE'<enter>"), NOT_MET)
        .not_in(Yaml),
        case(
            "typed_at_a_numbered_prompt",
            bash(r"In [\#]:"),
            &numbered("echo DO''NE"),
        )
        .broken_steps(&numbered(": DONE"), NOT_MET),
        case(
            "later_line_of_bytes",
            bash("$"),
            &block("if true; then\recho DONE\rfi\r"),
        )
        .broken_steps(&block("if false; then\recho DONE\rfi\r"), NOT_MET)
        .not_in(Yaml),
        case(
            "error_in_a_later_line",
            bash("$"),
            &watched("echo a\rif true; then\r: error\rfi; echo DO''NE\r"),
        )
        .broken_steps(
            &watched("echo a\rif true; then\recho error\rfi; clear; echo DO''NE\r"),
            FORBIDDEN,
        )
        .not_in(Yaml),
    ]
}

/// Lines that stay ours as the cursor or the screen moves.
fn moved_lines() -> [Case; 4] {
    let added = |then: &[Step]| {
        [
            &[
                READY,
                Wait(Text("$ ")),
                Keys("echo x<backspace>"),
                Paste("DONE"),
            ],
            then,
        ]
        .concat()
    };
    let pasted = |line, keys| [READY, Wait(Text("$ ")), Paste(line), Keys(keys), DONE];
    let scrolled = |first: &[Step], line| {
        [
            &[Size(20, 6)],
            first,
            &[READY, Wait(Text("$ ")), Keys(line), DONE],
        ]
        .concat()
    };
    let never = [Never(Text("error"))];
    [
        case("pasted_after_a_key", bash("$"), &added(&[ENTER, DONE]))
            .broken_steps(&added(&[DONE]), NOT_MET)
            .not_in(Yaml),
        // What a key makes of the paste is the line editor's answer.
        case(
            "pasted_before_a_key",
            bash("$"),
            &pasted(": DOE", "<left>N"),
        )
        .broken_steps(&pasted(": DONE", "<left><ctrl-l>"), NOT_MET)
        .not_in(Yaml),
        case(
            "wrapped_off_the_top",
            bash("$"),
            &scrolled(&[], "echo DONE; seq 3 # DONE<enter>"),
        )
        .broken_steps(&scrolled(&[], "seq 4 # at the top: DONE<enter>"), NOT_MET)
        .not_in(Yaml),
        case(
            "error_wrapped_off_the_top",
            bash("$"),
            &scrolled(&never, "echo DO''NE; seq 3 # error<enter>"),
        )
        .broken_steps(
            &scrolled(&never, "echo error DO''NE; seq 3 # error<enter>"),
            FORBIDDEN,
        )
        .not_in(Yaml),
    ]
}
