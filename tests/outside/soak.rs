//! `scripts/soak` and `scripts/corpus` notice each kind of bad round. A stand-in plays cargo.

use std::os::unix::fs::PermissionsExt;
use std::path::Path;
use std::process::Command;
use std::{env, fs};

use tui_test_suite::project::{ROOT, Ran};

/// Three rounds, in which the `nth` run of tests ends with `fault`. `$HELD` is a file that goes afterwards.
fn rounds(name: &str, nth: u8, fault: &str) -> Ran {
    let tools = tempfile::tempdir().unwrap();
    let (cargo, held) = (tools.path().join("cargo"), tools.path().join("held"));
    let script = format!(
        "#!/bin/sh\ncase $* in *--no-run) exit; esac\n\
         echo \"$TUI_TEST_TMPDIR\" >> \"$HELD\"\n\
         if [ $(wc -l < \"$HELD\") = {nth} ]; then {fault}\nfi\n\
         echo 'test result: ok. 5 passed'\n"
    );
    fs::write(&cargo, script).unwrap();
    fs::set_permissions(&cargo, fs::Permissions::from_mode(0o755)).unwrap();
    let path = format!("{}:{}", tools.path().display(), env::var("PATH").unwrap());
    let mut command = Command::new(format!("{ROOT}/scripts/{name}"));
    command
        .args(["3", "1"])
        .env("PATH", path)
        .env("HELD", &held);
    let ran = Ran::of(&mut command);
    let sandboxes = fs::read_to_string(held).unwrap();
    let scratch = Path::new(sandboxes.lines().next().unwrap())
        .parent()
        .unwrap();
    assert_eq!(
        scratch.exists(),
        fault.starts_with("mkdir") || ran.text.contains("the logs are in")
    );
    let _ = fs::remove_dir_all(scratch);
    ran
}

#[test]
fn a_failure_or_a_leftover_ends_the_soak() {
    let soak = |fault| rounds("soak", 3, fault);
    rounds("soak", 4, r#"echo "$CORPUS_SOAK $*"; exit 1"#).failed(&[
        "1 test",
        "--test corpus",
        "round 2 of 3 failed",
    ]);
    soak(":").passed(&["round 3 of 3: 10 passed", "left nothing"]);
    soak("echo the report; exit 1")
        .failed(&["the report", "round 2 of 3 failed"])
        .without("round 3");
    soak("exit").failed(&["round 2 of 3 ran no tests"]);
    soak("mkdir \"$TUI_TEST_TMPDIR/box\"").failed(&["round 2 of 3 left these behind", "/s/box"]);
    soak("while [ -e \"$HELD\" ]; do sleep .05; done >/dev/null &")
        .failed(&["left these behind", "cargo test"]);
}

#[test]
fn the_corpus_goes_on_and_counts_each_failure() {
    let corpus = |fault| rounds("corpus", 2, fault);
    corpus(":").passed(&["round 3 of 3: 5 passed and 0 failed", "left nothing"]);
    corpus("printf 'test %s ... FAILED\\n' a::broken::yaml rust::plays; exit 1")
        .failed(&["and 1 failed", "round 3 of 3", " 1 a::broken::yaml"])
        .without("rust::plays");
    corpus("exit").failed(&["1 a round that ran no tests"]);
    corpus("mkdir \"$TUI_TEST_TMPDIR/box\"").failed(&["round 2 of 3 left these behind"]);
}
