//! The macros in a project that renames the library, and the flags that IDEs pass.

use std::fs;

use tui_test_suite::project::Project;

#[test]
fn cases_fixtures_and_a_renamed_library() {
    let project = Project::new("renamed", "[[test]]\nname = \"macros\"\nharness = false\n");
    let manifest = fs::read_to_string(project.path("Cargo.toml")).unwrap();
    project.write(
        "Cargo.toml",
        &manifest.replace("tui-test = { ", "e2e = { package = \"tui-test\", "),
    );
    project.write("src/lib.rs", "");
    project.write("tests/macros.rs", include_str!("project/tests/macros.rs"));
    let test = |variables: &str, flags: &str| {
        project.cargo(&format!("{variables}test --test macros -- {flags}"))
    };

    test("INSTA_UPDATE=always ", "themes")
        .passed(&["4 passed", "themes::light::at_20x3"])
        .without("warning");
    let stored = |name: &str| {
        fs::read_to_string(project.path(&format!("tests/snapshots/macros__themes-{name}.snap")))
            .unwrap()
    };
    assert!(stored("dark@30x4__row").ends_with("┌─ 30x1 ───\n│ dark\n└─ v1 ───\n"));
    assert!(stored("light@20x3__row").contains("│ light\n"));
    test("", "themes").passed(&["4 passed"]);

    test("TUI_TEST_REPEAT=3 TUI_TEST_CHAOS=7 ", "with_a_server").passed(&["1 passed"]);
    test("ANSWER=no TUI_TEST_CHAOS=7 ", "with_a_server").failed(&[
        "  --> tests/macros.rs:",
        "│ said no",
        "rerun: TUI_TEST_CHAOS=7 cargo test --test macros with_a_server -- --exact",
    ]);
    test("", "never_launches").failed(&["before the launch"]);
    test("", "never_ready")
        .failed(&["in: ready", "  --> tests/macros.rs:"])
        .without("/library/core/");

    let ide = "--exact --show-output --nocapture --no-capture --color=always --color never --format=json \
               -Zunstable-options -Z unstable-options --report-time --ensure-time --show-output --exact";
    test("", &format!("with_a_server {ide}")).passed(&[r#""passed": 1"#]);
    test(
        "",
        "themes never_launches --exclude-should-panic --shuffle-seed 3",
    )
    .passed(&["4 passed"]);
    test("", "--no-such-flag").failed(&["--no-such-flag"]);
}
