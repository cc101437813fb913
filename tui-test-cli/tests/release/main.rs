//! Holds today's code to what release 0.1 did. All in `v0_1/` is frozen: the release wrote it, or
//! passed it. See docs/compatibility.md.

mod compare;
mod flags;
mod frozen;
#[rustfmt::skip]
#[path = "v0_1/scenarios.rs"]
mod scenarios;

/// The scenario that the release's `drive save` wrote.
mod saved {
    include!("v0_1/saved.rs");
}

use std::path::{Path, PathBuf};
use std::time::Duration;

use tui_test::{Fixture, Terminal, bin, tui_scenario};

fn released(path: &str) -> PathBuf {
    let package = std::env::var_os("CARGO_MANIFEST_DIR").unwrap();
    Path::new(&package).join("tests/release/v0_1").join(path)
}

/// The project, with `tui-test` and this test's own executable, as `scenarios`, on `PATH`.
fn project(fx: &mut Fixture) {
    let wrapper = |path: &Path| format!("exec '{}' \"$@\"", path.display());
    fx.copy(released("project"), "project")
        .copy(released("scripts"), "scripts")
        .copy(released("trace"), "trace")
        .cwd("project")
        .dir("out")
        .dir("tmp")
        .env_path("OUT", "out")
        .env_path("TUI_TEST_DRIVE_DIR", "drives")
        .env_path("TUI_TEST_TMPDIR", "tmp")
        .env_inherit("TUI_TEST_TIMEOUT_SCALE")
        .timeout(Duration::from_secs(120))
        .executable("tui-test", wrapper(&bin!("tui-test")))
        .executable("scenarios", wrapper(&std::env::current_exe().unwrap()))
        .executable("ends", include_str!("v0_1/scripts/ends"))
        // No real container engine is reached.
        .executable("docker", "exit 1")
        .executable("podman", "exit 1");
}

/// The script must succeed, and leave in `$OUT` all that it left there under the release.
#[track_caller]
fn writes_as_released(term: &mut Terminal, name: &str) {
    let status = term.wait_exit();
    assert!(status.success(), "scripts/{name}.sh ended with {status}");
    let then = released("written").join(name);
    let differences = compare::folders(&then, &term.sandbox().path("out"));
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[tui_scenario(command = ["sh", "-e", "../scripts/run.sh"], fixture = project)]
fn manifests_give_the_same_results(term: &mut Terminal) {
    writes_as_released(term, "run");
}

#[tui_scenario(command = ["sh", "-e", "../scripts/drive.sh"], fixture = project)]
fn drive_gives_the_same_answers(term: &mut Terminal) {
    writes_as_released(term, "drive");
}

#[tui_scenario(command = ["sh", "-e", "../scripts/show.sh"], fixture = project)]
fn a_released_trace_gives_the_same_cast_and_frames(term: &mut Terminal) {
    writes_as_released(term, "show");
}

#[tui_scenario(command = ["sh", "-e", "../scripts/others.sh"], fixture = project)]
fn the_other_commands_keep_their_statuses(term: &mut Terminal) {
    writes_as_released(term, "others");
}

#[tui_scenario(command = ["sh", "-e", "../scripts/variables.sh"], fixture = project)]
fn the_variables_keep_their_effects(term: &mut Terminal) {
    writes_as_released(term, "variables");
}

#[tui_scenario(command = ["sh", "-e", "../scripts/trace.sh"], fixture = project)]
fn a_new_trace_has_all_that_the_released_one_has(term: &mut Terminal) {
    assert!(term.wait_exit().success());
    let differences = compare::traces(&released("trace"), &term.sandbox().path("out/trace"));
    assert!(differences.is_empty(), "{}", differences.join("\n"));
}

#[tui_scenario(
    command = ["tui-test", "record", "-o", "new.yaml", "--copy", "menu.sh", "--stop-key", "f2", "--", "sh", "menu.sh"],
    fixture = project,
)]
fn record_writes_a_workflow_that_passes(term: &mut Terminal) {
    term.wait_for("item 0");
    term.press("j").until("item 1");
    term.press("f2");
    assert_eq!(term.wait_exit().code(), Some(0));
    let ran = term.sandbox().run(["tui-test", "run", "new.yaml"]);
    assert!(ran.status.success(), "{ran:?}");
}
