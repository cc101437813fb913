use std::time::Duration;

use tui_test::__private::engine::{Step, screen_after};
use tui_test::{Position, Screen};

use super::capture::{Capture, Input, Moment};
use super::{Plan, actions, markers, plan};

const SIZE: (u16, u16) = (40, 4);

fn screen(text: &str) -> Screen {
    screen_after(SIZE, &text.replace('\n', "\r\n"))
}

/// Each key, with the frames that followed it, 100 ms apart.
fn planned(start: &str, keys: &[(&str, &[&str])]) -> Vec<Plan> {
    let (mut now, mut inputs) = (Moment::blank(SIZE), Vec::new());
    let show = |now: &mut Moment, text: &str| {
        now.move_on(&screen(text), now.at + Duration::from_millis(100));
    };
    show(&mut now, start);
    for (key, frames) in keys {
        inputs.push(Input {
            step: Step::Keys((*key).into()),
            before: now.clone(),
            at_password_prompt: false,
        });
        frames.iter().for_each(|frame| show(&mut now, frame));
    }
    let capture = Capture {
        inputs,
        end: now,
        exit: None,
    };
    plan(actions::group(&capture, SIZE), Screen::clone)
}

fn best(plan: &Plan) -> Option<(&str, bool)> {
    plan.markers.first().map(|it| (it.text.as_str(), it.gone))
}

#[test]
fn a_marker_is_new_and_unique() {
    let plans = planned("old words", &[("x", &["old words\ntwice  twice  once"])]);
    assert_eq!(best(&plans[1]), Some(("once", false)));
    let plans = planned("old words", &[("x", &["old words\ntwice│twice"])]);
    assert_eq!(plans[1].why_unmarked(), Some("no new text is unique"));
}

#[test]
fn what_is_drawn_last_wins() {
    let plans = planned(
        "idle",
        &[("<enter>", &["a long heading\nbusy", "a long heading\ndone"])],
    );
    assert_eq!(best(&plans[1]), Some(("done", false)));
}

#[test]
fn a_status_that_is_not_unique_is_taken_with_its_row() {
    let frames = ["one   live\ntwo   wait", "one   live\ntwo   live"];
    let plans = planned("one   live", &[("<enter>", &frames)]);
    assert_eq!(best(&plans[1]), Some(("two   live", false)));
}

#[test]
fn text_that_goes_serves_when_none_comes() {
    let plans = planned("text\nINSERT", &[("<esc>", &["text"])]);
    assert_eq!(best(&plans[1]), Some(("INSERT", true)));
}

#[test]
fn times_and_hosts_are_no_markers() {
    let plans = planned("", &[("x", &["12:30  2026-01-02  15ms  me@host  Dec"])]);
    assert_eq!(best(&plans[1]), None);
}

#[test]
fn typing_is_one_action_and_its_echo_is_no_marker() {
    let plans = planned(
        "menu",
        &[
            ("n", &["Name:"]),
            ("a", &["Name: a"]),
            ("b", &["Name: ab"]),
            (" ", &[]),
            ("c", &["Name: ab c"]),
            ("d", &["Name: ab cd"]),
            ("e", &["Name: ab cde"]),
        ],
    );
    let steps: Vec<_> = plans.iter().filter_map(Plan::step).collect();
    assert_eq!(format!("{steps:?}"), r#"[Keys("n"), Type("ab cde")]"#);
    assert_eq!(best(&plans[1]), Some(("Name:", false)));
    assert_eq!(plans[2].why_unmarked(), Some("only its own echo is new"));
}

#[test]
fn masked_typing_is_a_secret_but_a_ticked_box_is_not() {
    let keys: [(&str, &[&str]); 4] = [
        ("h", &["> *"]),
        ("u", &["> **"]),
        ("h", &["> ***"]),
        ("<enter>", &["was huh"]),
    ];
    let plans = planned(">", &keys);
    assert!(matches!(plans[1].step(), Some(Step::Secret(it)) if it == "huh"));
    assert_eq!(best(&plans[2]), Some(("was", false)));
    let plans = planned("[ ] one", &[("x", &["[*] one"])]);
    assert!(matches!(plans[1].step(), Some(Step::Keys(it)) if it == "x"));
}

#[test]
fn a_click_is_named_only_by_a_label_in_one_place() {
    let screen = screen("Save  Open  Open\n│Quit│");
    let label = |row, col| markers::label(&screen, Position::new(row, col), &[]);
    assert_eq!(label(0, 1).as_deref(), Some("Save"));
    assert_eq!(label(1, 2).as_deref(), Some("Quit"));
    assert_eq!((label(0, 7), label(0, 4)), (None, None));
}
