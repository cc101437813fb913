//! A desk: a shell in a sandbox, with the command on its `PATH` and drives of its own.

use std::path::{Path, PathBuf};
use std::time::Duration;

use tui_test::{Fixture, Sandbox, Terminal, bin};
use tui_test_suite::project::Ran;

pub fn desk(fx: &mut Fixture) {
    fx.command(["sh"])
        .env("PS1", "desk$ ")
        .env_inherit("TUI_TEST_TIMEOUT_SCALE")
        .timeout(Duration::from_secs(90))
        .env_path("TUI_TEST_DRIVE_DIR", "drives")
        .env_path("TUI_TEST_TMPDIR", "boxes")
        .dir("boxes")
        .executable(
            "tui-test",
            format!("exec '{}' \"$@\"", bin!("tui-test").display()),
        );
}

/// Runs a line of shell to its end.
#[track_caller]
pub fn sh(sandbox: &Sandbox, line: &str) -> Ran {
    let output = sandbox.run(["sh", "-c", line]);
    Ran {
        code: output.status.code(),
        text: String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into(),
    }
}

/// One word of a shell line.
pub fn quoted(text: &str) -> String {
    format!("'{}'", text.replace('\'', r"'\''"))
}

/// Runs `tui-test drive` with the rest of a shell line.
#[track_caller]
pub fn drive(term: &Terminal, rest: &str) -> Ran {
    sh(term.sandbox(), &format!("tui-test drive {rest}"))
}

/// Runs each of these, which must succeed.
#[track_caller]
pub fn drive_all(term: &Terminal, lines: &[&str]) {
    for line in lines {
        drive(term, line).passed(&[]);
    }
}

#[track_caller]
pub fn exits(ran: Ran, code: i32, parts: &[&str]) -> Ran {
    assert_eq!(ran.code, Some(code), "{}", ran.text);
    ran.failed(parts);
    ran
}

/// The sorted names in a directory of the sandbox.
pub fn names(sandbox: &Sandbox, directory: &str) -> Vec<String> {
    let entries = std::fs::read_dir(sandbox.path(directory)).unwrap();
    let mut names: Vec<String> = entries
        .map(|it| it.unwrap().file_name().into_string().unwrap())
        .collect();
    names.sort();
    names
}

/// What `list --json` says of the first drive.
pub fn about(sandbox: &Sandbox) -> serde_json::Value {
    let list: serde_json::Value =
        serde_json::from_str(&sh(sandbox, "tui-test drive list --json").text).unwrap();
    list["drives"][0].clone()
}

/// The example product. A test of the whole workspace has built it already.
pub fn deck() -> PathBuf {
    let deck = bin!("tui-test").with_file_name("deck");
    if !deck.exists() {
        let mut cargo = std::process::Command::new(env!("CARGO"));
        cargo
            .args(["build", "-p", "deck"])
            .current_dir(Path::new(env!("CARGO_MANIFEST_DIR")));
        assert!(cargo.status().unwrap().success());
    }
    deck
}
