//! What a trace holds, and when it is written.

use std::fs;
use std::process::Stdio;

use serde_json::{Value, json};
use tui_test::Fixture;

use crate::support::*;

#[test]
fn a_recorded_run_has_every_part() {
    let run = tour();
    assert_eq!(run.json()["verdict"], "passed");
    assert_eq!(run.json()["version"], 1);
    for name in [
        "summary.html",
        "verification.mp4",
        "frames/still-1-saved.png",
    ] {
        assert!(run.folder.join(name).is_file(), "{name}");
    }
    let clicks = ["\x1b[<0;3;3M", "\x1b[<0;3;3m"];
    assert_eq!(
        run.all("input", "text"),
        json!(["+", "+", clicks[0], clicks[1], "q"])
    );
    assert!(
        run.all("output", "text")
            .to_string()
            .contains(r"\u001b[41mSaved")
    );
    assert_eq!(run.all("resize", "cols"), json!([44]));
    assert_eq!(run.all("exit", "code"), json!([0]));
    assert_eq!(run.step("click \"[Save]\"")["clicks"], json!([[25, 50]]));
    assert!(run.rows().contains(&"menu 日本".to_owned()));
}

#[test]
fn a_pass_is_written_only_when_asked_and_clears_an_old_failure() {
    let suite = Suite::new();
    assert!(
        suite
            .run("fails_if_asked", &[("TUI_TEST_RECORD", "0")])
            .passed
    );
    assert_eq!(files(suite.root()).len(), 0);

    let run = suite.run("fails_if_asked", &[("FAIL", "1")]);
    assert!(!run.passed);
    assert!(
        run.printed
            .contains(&format!("files: {}", run.folder.display()))
    );
    assert_eq!(run.json()["verdict"], "failed");
    assert!(run.step("wait \"cuont 1\"")["end"].is_null());
    assert!(run.folder.join("frames/failure.png").is_file());
    assert!(suite.index().contains("1 failed"));

    assert!(suite.run("fails_if_asked", &[]).passed);
    assert!(!run.folder.exists() && !suite.index().contains("fails_if_asked"));

    let run = suite.run("fails_if_asked", &[("TUI_TEST_RECORD", "1")]);
    assert!(run.passed && run.printed.contains("summary.html"));
    assert_eq!(run.json()["verdict"], "passed");
}

#[test]
fn second_terminals_and_relaunches_are_in_the_trace_and_the_cast() {
    let suite = Suite::new();
    let run = suite.run("three_terminals", &[]);
    let commands = json!([["sh"], ["echo", "two_2"], ["echo", "three_3"]]);
    assert_eq!(run.all("launch", "command"), commands);
    assert_eq!(run.step("wait \"two_2\"")["terminal"], 1);
    assert_eq!(run.step("wait \"three_3\"")["terminal"], 2);
    let cast = run.read("replay.cast");
    let drawn = |text| cast.find(&format!(r"2K{text}")).expect(text);
    assert!(drawn("one_1") < drawn("two_2") && drawn("two_2") < drawn("three_3"));
}

#[test]
fn the_cast_plays_back_to_the_same_screen() {
    let cast = tour().read("replay.cast");
    let mut lines = cast
        .lines()
        .map(|it| serde_json::from_str::<Value>(it).unwrap());
    let header = lines.next().unwrap();
    assert_eq!(
        (&header["version"], &header["width"]),
        (&json!(2), &json!(40))
    );
    let lines: Vec<Value> = lines.collect();
    assert!(lines.is_sorted_by_key(|line| line[0].as_f64().unwrap()));
    assert!(lines.iter().any(|line| line[1] == "r" && line[2] == "44x7"));
    assert!(
        lines
            .iter()
            .any(|line| line[1] == "m" && line[2] == "Add one")
    );

    let output = lines.iter().filter(|line| line[1] == "o");
    let output: String = output.map(|line| line[2].as_str().unwrap()).collect();
    let mut fixture = Fixture::new();
    fixture.command(["cat", "cast"]).file("cast", output);
    let mut term = fixture.size(44, 7).launch().unwrap();
    term.wait_exit();
    let screen = term.screen();
    assert_eq!(screen.text(), "menu 日本\ncount 2\n[Save]\nSaved");
    assert_eq!(screen.cell(0, 0).unwrap().style().to_string(), "bold green");
}

#[test]
fn a_killed_run_still_opens() {
    let suite = Suite::new();
    let mut command = suite.command("hangs");
    let mut child = command.stdout(Stdio::null()).spawn().unwrap();
    let folder = suite.folder("hangs");
    let events = folder.join("events.jsonl");
    let mut waiter = Fixture::new().command(["cat"]).launch().unwrap();
    waiter.wait_sandbox("the last step to be on disk", |_| {
        fs::read_to_string(&events).is_ok_and(|it| it.contains("what never comes"))
    });
    let while_running = show(&folder);
    child.kill().unwrap();
    child.wait().unwrap();
    assert!(
        while_running
            .unwrap_err()
            .to_string()
            .contains("still being written")
    );

    // As if the kill had come in the middle of a line.
    let torn = fs::read_to_string(&events).unwrap() + r#"{"time":9,"type":"scr"#;
    fs::write(&events, torn).unwrap();
    let mut page = crate::browser::Page::open(&show(&folder).unwrap());
    assert_eq!(page.text("#verdict"), "unfinished");
    assert!(page.text("#step-title").contains("what never comes"));
    assert!(page.text("#replay").contains("so_2_far"));
}

#[test]
fn a_flood_loses_old_output_but_no_step() {
    let suite = Suite::new();
    let run = suite.run("floods", &[]);
    assert!(run.printed.contains("after the flood"), "{}", run.printed);
    assert!(run.read("events.jsonl").len() < 2 << 20);
    assert!(run.all("dropped", "what").to_string().contains("output"));
    assert!(run.rows().contains(&"early_2".to_owned()));
    assert_eq!(run.events("step").len(), 4);
}
