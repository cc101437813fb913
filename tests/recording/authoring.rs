//! Descriptions, soft checks, stills and key-to-screen times.

use std::panic;

use serde_json::json;
use tui_test::Fixture;

use crate::support::*;

#[test]
fn steps_carry_descriptions_and_helpers() {
    let steps = tour().events("step");
    assert_eq!(steps[1]["description"], "Add one");
    assert_eq!(steps[3]["helpers"][0]["label"], "count_to(2)");
    assert!(steps[3]["description"].is_null());
    assert!(tour().read("steps.txt").contains("press +: Add one"));
}

#[test]
fn only_an_until_has_a_key_to_screen_time() {
    let steps = tour().events("step");
    for (before, step) in steps.iter().zip(&steps[1..]) {
        let time = step["key_to_screen"].as_u64();
        let is_until = step["label"].as_str().unwrap().starts_with("until");
        assert_eq!(time.is_some(), is_until, "{step}");
        if let Some(time) = time {
            let most = step["end"].as_u64().unwrap() - before["sent"].as_u64().unwrap();
            assert!((1..=most).contains(&time), "{step}");
        }
    }
}

#[test]
fn a_failed_check_lets_the_scenario_go_on_and_fails_it_at_the_end() {
    let suite = Suite::new();
    let run = suite.run("soft_checks", &[]);
    assert!(!run.passed);
    let report = run.read("report.txt");
    assert!(
        report.starts_with("the check \"first\" failed: saw 1\n  --> tests/recording/subjects.rs")
    );
    assert!(report.contains("also: the check \"third\" failed: 3") && !report.contains("second"));
    assert_eq!(run.all("check", "ok"), json!([false, true, false]));
    assert!(run.step("until \"count 1\"")["end"].is_u64());
}

#[test]
fn outside_a_scenario_a_check_fails_when_the_terminal_is_dropped() {
    let checked = |ok| {
        let term = Fixture::new().command(["cat"]).launch().unwrap();
        term.check("the sum", ok, "it was 3");
        panic::catch_unwind(panic::AssertUnwindSafe(|| drop(term)))
    };
    assert!(checked(true).is_ok());
    let report = checked(false).unwrap_err().downcast::<String>().unwrap();
    assert!(report.starts_with("the check \"the sum\" failed: it was 3"));
}
