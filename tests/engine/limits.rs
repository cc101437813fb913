//! Process namespaces and resource limits. These hold for a whole process, so each case runs in a
//! copy of the test binary. The copy never uses the portable fallback, which has no namespaces.

use std::{env, fs};

use tui_test::{Fixture, Terminal, regex, tui_scenario};

use crate::support::*;

/// Runs `line` to a successful end. In it `"$@"` runs the named case, with its sandboxes in `boxes`.
fn run_case(term: &mut Terminal, case: &str, line: &str) {
    let executable = env::current_exe().unwrap().display().to_string();
    let line = format!("export TUI_TEST_TMPDIR=$HOME/boxes; {line}; echo ended with $?; read x");
    let case = format!("limits::{case}");
    let command = [
        "sh",
        "-c",
        &line,
        "sh",
        &executable,
        "--ignored",
        "--exact",
        &case,
    ];
    let mut copy = term.open_terminal(command);
    copy.wait_for(regex(r"ended with \d"));
    assert!(copy.screen().text().contains("ended with 0"));
    assert_eq!(
        fs::read_dir(term.sandbox().path("boxes")).unwrap().count(),
        0
    );
}

fn host(fixture: &mut Fixture) {
    fixture.command(["cat"]).size(160, 80).dir("boxes");
    fixture.env_inherit("TUI_TEST_TIMEOUT_SCALE");
}

#[test]
#[ignore = "run by the tests below"]
fn case_of_a_program_and_its_orphan() {
    let mut term = sh("(setsid sleep 600 &); echo ready; read x; echo got-$x; read x");
    term.wait_for("ready");
    term.submit_line("a").until("got-a");
    let processes = term.sandbox().processes();
    let mut found: Vec<_> = processes
        .iter()
        .map(|it| (it.name(), it.is_orphan()))
        .collect();
    found.sort();
    assert_eq!(found, [("sh", false), ("sleep", true)]);
    drop(term);
    assert!(
        !processes
            .iter()
            .any(|it| fs::exists(format!("/proc/{}", it.pid())).unwrap())
    );
}

/// In each of these the test's process group lies outside the namespace, and reads as 0.
#[cfg(target_os = "linux")]
const NAMESPACES: [&str; 3] = [
    "unshare -Urpf",
    "unshare -Urpf --mount-proc",
    "bwrap --unshare-pid --dev-bind / / --proc /proc",
];

#[cfg(target_os = "linux")]
#[tui_scenario(fixture = host, requires = ["unshare", "bwrap"])]
fn a_program_runs_and_is_cleaned_up_in_a_process_namespace(term: &mut Terminal) {
    for namespace in NAMESPACES {
        let line = format!(
            r#"{namespace} "$@" | grep ' 1 passed\|panicked' -A9 | tee log; grep -q ' 1 passed' log"#
        );
        run_case(term, "case_of_a_program_and_its_orphan", &line);
    }
}

#[test]
#[ignore = "run by the test below"]
fn case_of_a_launch_that_hangs() {
    sh("read x").wait_exit();
}

#[cfg(target_os = "linux")]
#[tui_scenario(fixture = host, requires = ["unshare", "bwrap"])]
fn a_kill_as_the_directory_appears_leaves_nothing(term: &mut Terminal) {
    // Process 1 stays until the supervisor has done its work, since its end would kill that too.
    let kills = r#"has_sandbox() { set -- boxes/*; [ -e "$1" ]; }
        for round in 1 2 3 4 5; do
            "$@" >/dev/null & until has_sandbox; do :; done; kill -KILL $!; wait $!
            while has_sandbox; do sleep .01; done
        done"#;
    term.sandbox().write("kills", kills);
    for namespace in NAMESPACES {
        let line = format!(r#"{namespace} sh kills "$@""#);
        run_case(term, "case_of_a_launch_that_hangs", &line);
    }
}

#[test]
#[ignore = "run by the test below"]
fn case_of_a_deep_tree() {
    let outside = tempfile::tempdir().unwrap();
    fs::write(outside.path().join("kept"), "").unwrap();
    // Its path is longer than any that the system takes, and its last directories are locked.
    let digs = r#"hundred=$(printf 'dir/%.0s' $(seq 100)); mkdir -p ../deep-0 bottom/locked/x
        ln -s "$0" bottom/link; chmod 0 bottom/locked
        for _ in $(seq 15); do mkdir -p "top/$hundred"; mv bottom "top/$hundred"; mv top bottom; done"#;
    let mut term = script(digs).args([outside.path()]).launch().unwrap();
    assert!(term.wait_exit().success());
    let root = term.sandbox().home().parent().unwrap().to_owned();
    drop(term);
    assert!(!root.exists() && outside.path().join("kept").exists());
}

#[tui_scenario(fixture = host)]
fn a_tree_deeper_than_the_descriptor_limit_is_removed(term: &mut Terminal) {
    let line = r#"ulimit -n 256; "$@" | tee log; grep -q ' 1 passed' log"#;
    run_case(term, "case_of_a_deep_tree", line);
}

#[test]
#[ignore = "run by the test below"]
fn case_of_too_few_descriptors() {
    let mut taken: Vec<_> = std::iter::from_fn(|| fs::File::open("/dev/null").ok()).collect();
    // With one more free each time, the launch fails at each place that needs one.
    let mut failures = 0;
    let mut term = loop {
        match script("echo ready; read x").launch() {
            Ok(term) => break term,
            Err(error) => assert!(error.to_string().contains("ulimit -n"), "{error}"),
        }
        failures += 1;
        taken.pop().unwrap();
    };
    drop(taken);
    term.wait_for("ready");
    assert!(failures > 5);
    let other = Fixture::new().command(["/no/such/program"]).launch();
    assert!(!other.unwrap_err().to_string().contains("ulimit"));
}

#[tui_scenario(fixture = host)]
fn running_out_of_descriptors_names_the_remedy(term: &mut Terminal) {
    let line = r#"ulimit -n 64; "$@" | tee log; grep -q ' 1 passed' log"#;
    run_case(term, "case_of_too_few_descriptors", line);
}
