//! `expect`, `never` and the budget.

use serde_json::{Value, json};

use crate::rig::*;

const CLEAR: &str = "printf '\\033[H\\033[2J';";

fn within(duration: &str, mut workflow: Value) -> Value {
    workflow["budget"] = json!({ "duration": duration });
    workflow
}

#[test]
fn quoted_text_must_appear_character_for_character() {
    for mode in BOTH_MODES {
        let wanting = |text| {
            mode(
                "printf 'Eleven \\033[1mposts\\033[m.\\n'",
                json!({ "expect": exactly(text) }),
            )
        };
        passes(wanting("Eleven posts."));
        fails(wanting("eleven posts"), "without showing \"eleven posts\"");
        fails(wanting("Eleven  posts"), "without showing");
    }
}

#[test]
fn an_unquoted_sentence_needs_two_thirds_of_its_words() {
    for mode in BOTH_MODES {
        let wanting = |text| mode("echo 'ORDER saved: total_cents'", json!({ "expect": text }));
        passes(wanting("The order was saved, and then shipped!"));
        passes(wanting("(total_cents)"));
        fails(wanting("order saved, shipped, billed"), "without showing");
        fails(wanting("total-cents"), "without showing");
    }
}

#[test]
fn every_screen_counts_and_no_two_join() {
    let script =
        format!("{RAW} printf Eleven; key >/dev/null; {CLEAR} printf ' posts'; key >/dev/null");
    let wanting = |expect| on_screen(&script, json!({ "input": ["j", "q"], "expect": expect }));
    let result = passes(wanting(json!(["\"Eleven\"", "\"posts\""])));
    assert_eq!(result["screens"], json!(["Eleven", " posts"]));
    fails(wanting(exactly("Eleven posts")), "without showing");
    fails(wanting(json!("Eleven posts")), "without showing");
}

#[test]
fn a_screen_that_is_wiped_or_scrolls_away_within_one_write_counts() {
    passes(on_screen(
        "printf 'flash\\033[2Jother'",
        json!({ "expect": "flash" }),
    ));
    passes(on_screen(
        "seq 1000 1500",
        json!({ "expect": ["\"1000\"", "\"1007\n1008\"", "\"1234\""] }),
    ));
    fails(
        on_screen("seq 1000 1500", json!({ "expect": "1000 1500" })),
        "without showing",
    );
}

#[test]
fn the_middle_of_a_synchronized_frame_is_not_a_screen() {
    let script = "printf '\\033[?2026hdraft'; sleep .2; printf '\\rfinal\\033[?2026l'";
    passes(on_screen(script, json!({ "expect": "final" })));
    fails(
        on_screen(script, json!({ "expect": "draft" })),
        "without showing",
    );
}

#[test]
fn the_echo_of_our_typing_completes_no_expectation() {
    let keys = json!({ "input": ["Ada<enter>"], "expect": exactly("Name: Ada") });
    fails(
        on_screen("printf 'Name: '; read name", keys.clone()),
        "without showing",
    );
    passes(on_screen("read name; echo Name: $name", keys));
}

#[test]
fn a_pass_needs_no_exit_and_does_not_wait_out_the_budget() {
    for mode in BOTH_MODES {
        passes(within(
            "24h",
            mode("echo ready; sleep 600", json!({ "expect": "ready" })),
        ));
        passes(within(
            "24h",
            mode(
                "echo ready; while :; do printf .; sleep .02; done",
                json!({ "expect": "ready" }),
            ),
        ));
    }
}

#[test]
fn an_unmet_expectation_is_watched_for_until_the_budget_ends() {
    for mode in BOTH_MODES {
        passes(mode(
            "echo working; sleep 1.5; echo finished; sleep 600",
            json!({ "expect": "finished" }),
        ));
        let idle = mode("echo working; sleep 600", json!({ "expect": "finished" }));
        fails(
            within("500ms", idle),
            "the budget of 500ms ended with no sign of `finished`",
        );
    }
}

#[test]
fn never_sees_through_erasure_splits_colours_case_and_spacing() {
    let hiding = [
        "printf 'ROLLBACK  \\t started\\r\\033[K'",
        "printf rollb; sleep .1; printf 'ack started\\r\\033[K'",
        "printf 'roll\\033[31m\\033[Kback\\nstarted\\033[2J'",
        "printf '\\033[8mrollback started'",
        "printf '\\033]0;rollback started\\007'",
    ];
    for mode in BOTH_MODES {
        // With this budget, only a failure at once lets the test end.
        let after = |script| {
            within(
                "24h",
                mode(
                    &format!("echo applied; {script}"),
                    json!({ "expect": "applied", "never": ["\"Rollback started\""] }),
                ),
            )
        };
        for script in hiding {
            fails(
                after(format!("{script}; sleep 600")),
                "saw \"Rollback started\", which must never appear",
            );
        }
        passes(after("echo rollback not started".into()));
    }
}

#[test]
fn never_sees_text_that_only_the_screen_puts_together() {
    let keys = json!({ "expect": "applied", "never": "panic" });
    fails(
        on_screen("printf 'applied\\n   ic\\rpan'", keys.clone()),
        "must never appear",
    );
    passes(on_screen("printf 'applied\\n    ic\\rpan'", keys));
}

#[test]
fn never_keeps_the_watch_going_and_the_pass_says_for_how_long() {
    for mode in BOTH_MODES {
        let keys = json!({ "expect": "applied", "never": "rollback" });
        fails(
            mode(
                "echo applied; sleep 1; echo rollback; sleep 600",
                keys.clone(),
            ),
            "must never appear",
        );
        let result = passes(within("2s", mode("echo applied; sleep 600", keys)));
        let reason = result["reason"].as_str().unwrap();
        let seconds = reason
            .split_once("watched for ")
            .unwrap()
            .1
            .split_once(", until the budget ended")
            .unwrap()
            .0;
        assert!(
            seconds.trim_end_matches('s').parse::<f64>().unwrap() >= 1.9,
            "{reason}"
        );
    }
}

#[test]
fn a_pipe_can_forbid_what_it_was_given() {
    let keys = json!({ "input": ["hunter2"], "expect": "stored", "never": "hunter2" });
    passes(piped("read secret; echo stored", keys.clone()));
    fails(
        piped("read secret; echo stored $secret", keys),
        "must never appear",
    );
}

#[test]
fn keys_left_unsent_are_never_a_pass() {
    let keys = json!({ "input": ["a", "b", "c"], "expect": "ready" });
    is_blocked(
        within(
            "1s",
            on_screen(&format!("{RAW} echo ready; sleep 600"), keys.clone()),
        ),
        "the budget of 1s ended with keys unsent",
    );
    fails(
        on_screen(&format!("{RAW} echo ready; key"), keys.clone()),
        "with keys unsent, at input 2 of 3",
    );
    passes(on_screen(&format!("{RAW} echo ready; key; key; key"), keys));
}

#[test]
fn output_left_undrawn_is_never_a_pass() {
    let flood = |mode: fn(&str, Value) -> Value| {
        mode(
            "echo ready; exec yes flood",
            json!({ "expect": "ready", "never": "panic" }),
        )
    };
    let open_frame = on_screen(
        "printf 'ready\\033[?2026hhidden'; sleep 600",
        json!({ "expect": "ready" }),
    );
    for workflow in [flood(piped), flood(on_screen), open_frame] {
        let result = is_blocked(within("2s", workflow), "ended with output undrawn: ");
        let counts = result["reason"]
            .as_str()
            .unwrap()
            .split_once("undrawn: ")
            .unwrap()
            .1;
        let (undrawn, all) = counts.split_once(" bytes of ").unwrap();
        assert!(
            (1..=all.parse::<u64>().unwrap()).contains(&undrawn.parse().unwrap()),
            "{counts}"
        );
    }
    for mode in BOTH_MODES {
        passes(mode(
            "echo ready; seq 30000",
            json!({ "expect": "ready", "never": "panic" }),
        ));
    }
}

#[test]
fn never_sees_what_an_open_control_string_swallows_and_not_image_data() {
    for mode in BOTH_MODES {
        let writing = |format| {
            mode(
                &format!("echo ready; printf '{format}'"),
                json!({ "expect": "ready", "never": "panicked" }),
            )
        };
        for swallowed in [
            "\\033]0;title\\npanicked\\n",
            "\\033Pq~~~~main panicked\\033[?1049l",
            "\\033_it panicked\\033\\\\",
        ] {
            fails(writing(swallowed), "must never appear");
        }
        passes(writing("\\033]1337;File=inline=1:AAPanickedAA\\007"));
        passes(writing("\\033_Gq=2;AAPanickedAA\\033\\\\"));
    }
}
