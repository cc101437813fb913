//! `workflows!` under each harness, as its manifest changes.

use std::fs;

use tui_test_suite::project::Project;

fn manifest(workflows: &[(&str, &str)]) -> String {
    let entry = |(name, word): &(&str, &str)| {
        format!("- {{ name: {name}, command: echo, args: [hello], expect: {word} }}\n")
    };
    format!(
        "terminal_workflows:\n{}",
        workflows.iter().map(entry).collect::<String>()
    )
}

fn project(name: &str, targets: &str) -> Project {
    let project = Project::new(name, targets);
    let cargo = fs::read_to_string(project.path("Cargo.toml")).unwrap();
    project.write(
        "Cargo.toml",
        &cargo.replace("/tui-test\" }", "/tui-test\", features = [\"workflow\"] }"),
    );
    project
}

#[test]
fn each_workflow_is_a_test_and_there_are_never_none() {
    let project = project("workflows", "[[test]]\nname = \"own\"\nharness = false\n");
    let line = "tui_test::workflows!(\"app.yaml\");\n";
    project.write("tests/stock.rs", line);
    project.write("tests/own.rs", &format!("{line}tui_test::main!();\n"));
    project
        .cargo("test --test stock")
        .failed(&["app.yaml:1:1: the file cannot be read"]);

    project.write(
        "app.yaml",
        &manifest(&[("says-hello", "hello"), ("type", "hello")]),
    );
    for target in ["stock", "own"] {
        let ran = project.cargo(&format!("test --test {target}"));
        ran.passed(&[
            "app_workflows::says_hello",
            "app_workflows::type_",
            "2 passed",
        ])
        .without("warning");
    }

    project.write(
        "app.yaml",
        &manifest(&[("says-hello", "hello"), ("added", "goodbye")]),
    );
    project.cargo("test --test own").failed(&[
        "1 passed; 1 failed",
        "without showing `goodbye`",
        "app.yaml:3",
        "│ hello",
    ]);
    project
        .cargo("nextest run --no-fail-fast")
        .failed(&["4 tests run: 2 passed", "2 failed"]);

    let scenario = "terminal_scenarios:\n- name: sized\n  command: [stty, size]\n  \
        sizes: [20x5, 30x6]\n  steps:\n  - wait: 5 20\n";
    project.write(
        "app.yaml",
        &(manifest(&[("says-hello", "hello")]) + scenario),
    );
    project.cargo("test --test own").failed(&[
        "2 passed; 1 failed",
        "app_workflows::sized_30x6",
        "scenario: app.yaml:8",
        "│ 6 30",
    ]);

    project.write("app.yaml", &manifest(&[("says-hello", "hi")]));
    project.cargo("test --test stock").failed(&["WF021"]);
    project.write("app.yaml", "terminal_workflows: []");
    project
        .cargo("test --test stock")
        .failed(&["there would be no tests"]);
}

#[test]
fn snapshots_and_failures_of_workflows_go_through_cargo_insta() {
    let project = project("workflow-review", "");
    project.write("tests/it.rs", "tui_test::workflows!(\"app.yaml\");\n");
    project.write(
        "app.yaml",
        "terminal_workflows:\n- { name: shows, command: cat, args: [text], screen: { rows: 3, cols: 20 }, \
         expect: hello, exit: 0, snapshot: true }\n",
    );
    let snapshot = "app__shows@20x3.snap";
    let folder = project.output().join("it__app_workflows__shows");

    project.write("text", "hello world");
    project
        .cargo("test")
        .failed(&["is new", "app.yaml:2", "│ hello world"]);
    assert_eq!(project.list("snapshots"), [format!("{snapshot}.new")]);
    assert!(project.list("tests/snapshots").is_empty());
    project.cargo("insta accept").passed(&["accepted:"]);
    project.cargo("test").passed(&["1 passed"]);

    project.write("text", "hello moon");
    project.cargo("insta test --check").failed(&["has changed"]);
    project
        .cargo("insta test")
        .failed(&["1 passed", "1 snapshot to review"]);
    project
        .cargo("insta test --accept --unreferenced reject")
        .passed(&["accepted:"]);

    // Only a snapshot is forgiven. The last screen is blank, so the report has the one before.
    project.write("text", "\x1b[?2026hgoodbye\x1b[?2026l\x1b[2J");
    project
        .cargo("insta test")
        .failed(&["without showing `hello`"]);
    project.cargo("test").failed(&[
        "│ goodbye",
        "rerun: cargo test --test it app_workflows::shows",
    ]);
    assert!(folder.join("report.txt").exists() && folder.join("summary.html").exists());
    assert_eq!(project.list("tests/snapshots").len(), 1);

    project.write("text", "hello moon");
    project.cargo("test").passed(&["1 passed"]);
    assert_eq!(project.list("snapshots"), [snapshot]);
    assert!(project.list("tests/snapshots").is_empty() && !folder.exists());
}
