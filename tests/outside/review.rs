//! Fail, `cargo insta accept`, pass.

use std::fs;

use tui_test_suite::project::Project;

#[test]
fn snapshots_and_failures_go_through_cargo_insta() {
    let project = Project::new("review", "");
    project.write("src/main.rs", include_str!("project/src/main.rs"));
    project.write("tests/my-app.rs", include_str!("project/tests/review.rs"));
    let snapshots = || project.list("tests/snapshots");
    let named = |names: &[&str]| -> Vec<String> {
        names
            .iter()
            .map(|it| format!("my_app__greets@20x3__{it}"))
            .collect()
    };
    let test = |variables: &str| project.cargo(&format!("{variables}test --test my-app"));

    // One run leaves every new screen to review.
    test("")
        .failed(&[
            "the snapshot \"first\" is new\n  --> tests/my-app.rs:10:10",
            "also: the snapshot \"second\" is new",
        ])
        .without("warning");
    assert_eq!(snapshots(), named(&["first.snap.new", "second.snap.new"]));
    project.cargo("insta accept").passed(&[]);
    test("").passed(&["1 passed"]);

    test("CI=true NAME=moon ").failed(&["the snapshot \"first\" has changed", "INSTA_UPDATE=new"]);
    assert_eq!(snapshots(), named(&["first.snap", "second.snap"]));

    // A plain assertion gets the whole report, and in CI too the files.
    let rerun = "cargo test --test my-app greets -- --exact";
    let report = [
        "the app is broken\n  --> tests/my-app.rs:12:5\n┌─ 20x3, cursor 1:0, review still running",
        "│ hello world",
        "steps: wait \"hello\"",
        rerun,
    ];
    test("CI=true BREAK=1 ").failed(&report);
    let folder = project.output().join("my_app__greets");
    let saved = |name: &str| fs::read_to_string(folder.join(name)).unwrap();
    assert_eq!(saved("screen.txt"), "hello world\n");
    assert_eq!(saved("logs/app.log"), "started\n");
    assert!(saved("summary.html").contains("need tui-test's cargo feature `render`"));
    assert!(saved("replay.cast").contains("hello world") && !folder.join("frames").exists());
    assert!(
        saved("steps.txt").contains("snapshot \"second\"") && saved("report.txt").contains(rerun)
    );
    project
        .cargo("insta pending-snapshots")
        .passed(&["my_app__greets@20x3__failure.snap"]);

    // The next pass removes both.
    project
        .cargo(rerun.trim_start_matches("cargo "))
        .passed(&["1 passed"]);
    assert_eq!(snapshots(), named(&["first.snap", "second.snap"]));
    assert!(!folder.join("report.txt").exists());

    // Accepting a failure's screen does not make the test pass.
    test("BREAK=1 ").failed(&report);
    project.cargo("insta accept").passed(&[]);
    let accepted =
        fs::read_to_string(project.path("tests/snapshots/my_app__greets@20x3__failure.snap"));
    assert!(accepted.unwrap().contains("│ hello world"));
    test("BREAK=1 ").failed(&report);
    project.cargo("insta accept").passed(&[]);
    test("").passed(&["1 passed", "warning: removed `", "__failure.snap`"]);
    assert_eq!(snapshots(), named(&["first.snap", "second.snap"]));
    project
        .cargo("BREAK=1 insta test --accept --test my-app")
        .failed(&report);

    // The user's own insta settings apply.
    project.write("insta.yaml", "behavior:\n  update: always\n");
    test("NAME=moon ").passed(&["1 passed"]);
}
