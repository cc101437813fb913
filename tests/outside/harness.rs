//! The same scenarios under `main!`, the stock harness and nextest.

use tui_test_suite::project::Project;

fn project(name: &str, harness: bool) -> Project {
    let targets = format!(
        "[[bin]]\nname = \"{name}\"\npath = \"src/main.rs\"\n[[test]]\nname = \"entries\"\nharness = {harness}\n"
    );
    let project = Project::new(name, &targets);
    project.write("src/main.rs", include_str!("project/src/main.rs"));
    project.write(
        "tests/entries.rs",
        &include_str!("project/tests/entries.rs").replace("greeter", name),
    );
    project
}

/// What holds under either harness.
fn check_entries(project: &Project) {
    let test = |variables: &str, flags: &str| {
        project.cargo(&format!("{variables}test --test entries -- {flags}"))
    };

    test("", "ok_")
        .passed(&["4 passed", "ok_sizes::at_40x10"])
        .without("warning");
    test("", "--exact ok_panics ok_sizes::at_80x24 ok_ --no-capture")
        .passed(&["2 passed", "12 filtered out"]);
    test("", "ok_ --skip sizes -q").passed(&["2 passed"]);
    test("", "--list").passed(&["bad::hangs: test"]);
    test("", "slow").passed(&["1 ignored", "too slow"]);
    test("", "slow --ignored").passed(&["1 passed"]);
    test("", "ok_ slow --include-ignored").passed(&["5 passed"]);
    test("RUST_TEST_THREADS=2 ", "together --ignored").passed(&["2 passed"]);
    test(
        "RUST_TEST_THREADS=1 TUI_TEST_TIMEOUT_SCALE=0.02 ",
        "together --ignored",
    )
    .failed(&["deadline of 400ms"]);
    test("", "--test-threads 0").failed(&["must not be 0"]);

    let missing = "requires `no-such-tool`, which is not on PATH";
    test("", "needs").passed(&[missing]);
    test("CI=true ", "needs").failed(&[missing, "CI is set"]);

    test("", "bad:: --test-threads=6").failed(&[
        "0 passed; 6 failed",
        "the scenario returned an error: \"no good\"\n  --> tests/entries.rs:37\n┌─",
        "the scenario did not panic as expected",
        "the scenario should have panicked with \"hello\"",
        "failed to start `no-such-tool`: it is not on PATH",
        "waited 100ms for \"goodbye\"",
        "ran past the scenario's deadline of 300ms",
    ]);
    test("TUI_TEST_TIMEOUT_SCALE=2.5 ", "times_out").failed(&["waited 250ms"]);
    test("TUI_TEST_TIMEOUT_SCALE=fast ", "ok_").failed(&["TUI_TEST_TIMEOUT_SCALE is \"fast\""]);

    project
        .cargo("nextest run ok_")
        .passed(&["4 passed"])
        .without("LEAK");
    project
        .cargo("nextest run times_out")
        .failed(&["waited 100ms"]);
}

#[test]
fn under_main() {
    let project = project("custom", false);
    check_entries(&project);
    project
        .cargo("test --test entries needs")
        .passed(&["0 passed; 0 failed; 1 ignored"]);
    project
        .cargo("nextest run ok_default needs")
        .passed(&["1 passed, 13 skipped"]);
}

#[test]
fn under_the_stock_harness() {
    check_entries(&project("stock", true));
}
