//! A nextest archive runs in partitions far from where it was built, as in docs/how-to/ci.md.
#![cfg(target_os = "linux")]

use std::fs;
use std::path::Path;
use std::process::Command;

use tui_test_suite::project::{Project, ROOT, Ran, at_a_desk};

const PROGRAM: &str = r#"fn main() { println!("hello {}", std::env::args().nth(1).unwrap()); }"#;

const NAMES: [&str; 6] = ["ann", "bob", "cat", "dan", "eve", "fay"];

fn scenario(name: &str) -> String {
    format!(
        "#[tui_test::tui_scenario(bin = \"far-away\", args = [\"{name}\"], size = \"20x3\")]\n\
         fn greets_{name}(term: &mut tui_test::Terminal) {{ term.wait_exit(); term.snapshot(\"end\"); }}\n"
    )
}

/// Runs one partition in `machine`, with empty directories over the project and over this
/// repository, which holds the project's target directory.
fn run_partition(project: &Project, machine: &Path, part: u32) -> Ran {
    let checkout = machine.join("checkout");
    let mut command = at_a_desk("bwrap");
    command.args(["--dev-bind", "/", "/", "--tmpfs", ROOT, "--tmpfs"]);
    command.arg(project.path("")).current_dir(&checkout);
    command.args("cargo-nextest nextest run --archive-file ../tests.tar.zst".split(' '));
    command.args(["--workspace-remap", ".", "--no-fail-fast", "--partition"]);
    command.arg(format!("count:{part}/3"));
    command.envs([("CI", "true"), ("TUI_TEST_RECORD", "1")]);
    command.env("INSTA_WORKSPACE_ROOT", &checkout);
    Ran::of(command.env("TUI_TEST_OUTPUT", machine.join(format!("runs-{part}"))))
}

#[test]
fn three_partitions_of_a_moved_archive_make_one_index() {
    let project = Project::new("far-away", "");
    project.write("src/main.rs", PROGRAM);
    project.write("tests/greet.rs", &NAMES.map(scenario).concat());
    project
        .cargo("INSTA_UPDATE=always test --test greet")
        .passed(&["6 passed"]);
    project
        .cargo("nextest archive --archive-file tests.tar.zst")
        .passed(&[]);

    let machine = tempfile::tempdir().unwrap();
    let (machine, checkout) = (machine.path(), machine.path().join("checkout"));
    fs::copy(project.path("tests.tar.zst"), machine.join("tests.tar.zst")).unwrap();
    let mut copy = Command::new("cp");
    Ran::of(copy.arg("-R").arg(project.path("")).arg(&checkout)).passed(&[]);
    // Only a run that reads this checkout's snapshots can fail.
    let snapshot = checkout.join("tests/snapshots/greet__greets_fay@20x3__end.snap");
    let text = fs::read_to_string(&snapshot).unwrap();
    fs::write(snapshot, text.replace("hello", "howdy")).unwrap();

    run_partition(&project, machine, 1).passed(&["2 passed"]);
    run_partition(&project, machine, 2).passed(&["2 passed"]);
    run_partition(&project, machine, 3).failed(&[
        "1 passed, 1 failed",
        "the snapshot \"end\" has changed",
        "rerun: cargo test --test greet greets_fay",
    ]);

    let mut show = Command::new(env!("CARGO_BIN_EXE_tui-test"));
    show.args("show runs-1 runs-2 runs-3 --index index.html".split(' '));
    Ran::of(show.current_dir(machine))
        .passed(&["index.html"])
        .without("warning");
    let index = fs::read_to_string(machine.join("index.html")).unwrap();
    for (at, name) in NAMES.iter().enumerate() {
        let part = at % 3 + 1;
        let page = format!("runs-{part}/far-away/greet__greets_{name}/summary.html");
        assert!(
            index.contains(&format!("href=\"{page}?index=../../../index.html\"")),
            "{page}\n{index}"
        );
        assert!(machine.join(page).is_file());
    }
}
