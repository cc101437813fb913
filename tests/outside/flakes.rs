//! Repeats, chaos, keyboards and emulations.

use std::fs;

use tui_test_suite::project::{Project, Ran};

fn test(project: &Project, variables: &str, filter: &str) -> Ran {
    project.cargo(format!("{variables} test --test flakes {filter}").trim_start())
}

/// Runs the command that a failure's report gives.
fn rerun(project: &Project, failed: &Ran) -> Ran {
    let line = failed
        .text
        .lines()
        .find_map(|it| it.strip_prefix("rerun: "));
    project.cargo(&line.unwrap().replace("cargo ", ""))
}

fn take_notes(project: &Project) -> Vec<String> {
    let notes = fs::read_to_string(project.path("notes")).unwrap();
    fs::remove_file(project.path("notes")).unwrap();
    notes.lines().map(str::to_owned).collect()
}

fn repeats(project: &Project) {
    test(project, "INSTA_UPDATE=always", "counted").passed(&["1 passed"]);
    assert_eq!(take_notes(project).len(), 1);
    test(project, "TUI_TEST_REPEAT=4", "counted").passed(&["1 passed"]);
    assert_eq!(take_notes(project).len(), 4);
    test(project, "TUI_TEST_REPEAT=9", "counted").failed(&["failed in round 6 of 9"]);
    assert_eq!(take_notes(project).len(), 6);
}

fn chaos(project: &Project) {
    test(project, "TUI_TEST_REPEAT=20 TUI_TEST_CHAOS=0", "torn").passed(&["2 passed"]);
    test(project, "TUI_TEST_REPEAT=40 TUI_TEST_CHAOS=1", "sound").passed(&["2 passed"]);
    let hunt = "TUI_TEST_REPEAT=500 TUI_TEST_CHAOS=1";
    test(project, hunt, "slow::racy").failed(&["not saved yet"]);
    let caught = test(project, hunt, "torn::racy");
    caught.failed(&["\"error\"", "rerun: TUI_TEST_CHAOS="]);
    let seed = caught.text.lines().find(|it| it.starts_with("under: "));
    for _ in 0..3 {
        rerun(project, &caught).failed(&["\"error\"", seed.unwrap()]);
    }
    test(project, "TUI_TEST_CHAOS=7", "outside").failed(&["under: TUI_TEST_CHAOS=7\n"]);
    test(project, "TUI_TEST_CHAOS=random", "outside")
        .failed(&["under: TUI_TEST_CHAOS="])
        .without("CHAOS=random");
}

fn keyboards(project: &Project) {
    test(project, "", "keys").passed(&[]);
    assert_eq!(take_notes(project), ["^[?1u^[>4;2m^[0n^[119;5u"]);
    test(project, "TUI_TEST_KEYBOARD=all", "keys").passed(&["1 passed"]);
    assert_eq!(
        take_notes(project),
        ["^[0nETB", "^[>4;2m^[0n^[27;5;119~", "^[?1u^[0n^[119;5u"]
    );
    test(project, "TUI_TEST_KEYBOARD=kitty", "needs").passed(&["1 passed"]);
    let failed = test(project, "TUI_TEST_KEYBOARD=all", "needs");
    failed.failed(&["round 1 of 3"]).without("not implemented");
    rerun(project, &failed).failed(&["under: TUI_TEST_KEYBOARD=legacy"]);
}

fn emulations(project: &Project) {
    test(project, "TUI_TEST_EMULATION=xterm,silent", "assumes").passed(&["1 passed"]);
    test(project, "TUI_TEST_EMULATION=16-color", "assumes").failed(&[]);
    let failed = test(project, "TUI_TEST_EMULATION=all", "assumes");
    failed.failed(&["round 2 of 4", "rerun: TUI_TEST_EMULATION=modern "]);
    let usual = "xterm-256color 19";
    assert_eq!(
        take_notes(project),
        [usual, usual, "xterm-16color 18", usual, "xterm-256color 17"]
    );
}

#[test]
fn the_variables_flush_out_what_passes_by_luck() {
    let project = Project::new("flakes", "");
    project.write("tests/flakes.rs", include_str!("project/tests/flakes.rs"));
    repeats(&project);
    chaos(&project);
    keyboards(&project);
    emulations(&project);
    for (name, value) in [
        ("REPEAT", "0"),
        ("CHAOS", "yes"),
        ("KEYBOARD", "vt52"),
        ("EMULATION", "vt52"),
    ] {
        test(&project, &format!("TUI_TEST_{name}={value}"), "keys")
            .failed(&[&format!("TUI_TEST_{name} is \"{value}\", not ")]);
    }
}
