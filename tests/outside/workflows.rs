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

#[test]
fn each_workflow_is_a_test_and_there_are_never_none() {
    let project = Project::new("workflows", "[[test]]\nname = \"own\"\nharness = false\n");
    let cargo = fs::read_to_string(project.path("Cargo.toml")).unwrap();
    project.write(
        "Cargo.toml",
        &cargo.replace("/tui-test\" }", "/tui-test\", features = [\"workflow\"] }"),
    );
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

    project.write("app.yaml", &manifest(&[("says-hello", "hi")]));
    project.cargo("test --test stock").failed(&["WF021"]);
    project.write("app.yaml", "terminal_workflows: []");
    project
        .cargo("test --test stock")
        .failed(&["there would be no tests"]);
}
