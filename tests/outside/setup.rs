//! No set-up mistake runs nothing and says "ok".

use tui_test_suite::project::Project;

const SCENARIO: &str =
    "#[tui_test::tui_scenario(command = [\"true\"])]\nfn runs(_: &mut tui_test::Terminal) {}\n";
const MAIN: &str = "tui_test::main!();\n";

#[test]
fn each_mistake_is_an_error() {
    let project = Project::new("setup", "[[test]]\nname = \"suite\"\nharness = false\n");
    let with = |parts: &[&str]| {
        project.write("tests/suite/main.rs", &parts.concat());
        project.cargo("test --test suite")
    };
    with(&[SCENARIO]).failed(&["`main` function not found"]);
    with(&[SCENARIO, "fn main() {}"]).failed(&["the scenarios in tests/suite/main.rs never ran"]);
    with(&[MAIN]).failed(&["has `tui_test::main!()` but no #[tui_scenario]"]);
    with(&[SCENARIO, MAIN, "#[test]\nfn plain() {}"])
        .failed(&["a plain #[test] never runs", "tests/suite/main.rs:4"]);

    project.write("tests/suite/fix_crash.rs", SCENARIO);
    with(&[SCENARIO, MAIN]).failed(&["add `mod fix_crash;` to tests/suite/main.rs"]);
    with(&[SCENARIO, MAIN, "mod fix_crash;"]).passed(&["2 passed"]);

    // These are found at run time, so nothing is built again.
    let again = || project.cargo("test --test suite");
    project.write("tests/suite/fix_hang/mod.rs", SCENARIO);
    again().failed(&["add `mod fix_hang;` to tests/suite/main.rs"]);
    project.write("tests/suite/fix_leak.rs", "#[test]\nfn plain() {}");
    again().failed(&["a plain #[test] never runs", "tests/suite/fix_leak.rs:1"]);
}

#[test]
fn a_plain_test_in_a_shared_module_is_an_error() {
    let project = Project::new("shared", "[[test]]\nname = \"suite\"\nharness = false\n");
    let modules = "mod common;\n#[path = \"../support/far.rs\"]\nmod far;\n";
    project.write("tests/suite.rs", &[modules, SCENARIO, MAIN].concat());
    let plain = "#[test]\nfn plain() {}\n";
    let files = [
        ("tests/common/mod.rs", "pub mod deep;\n"),
        ("tests/common/deep.rs", "\n"),
        ("tests/../support/far.rs", "\n"),
    ];
    for (file, text) in files {
        project.write(file, text);
    }
    // Other targets run these.
    project.write("tests/other.rs", plain);
    project.write("tests/common/undeclared.rs", plain);
    project.cargo("test --test suite").passed(&["1 passed"]);
    for (file, text) in files {
        project.write(file, &[text, plain].concat());
        let ran = project.cargo("test --test suite");
        ran.failed(&["a plain #[test] never runs", &format!("{file}:2")]);
        project.write(file, text);
    }
}
