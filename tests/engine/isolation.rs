//! What of the host the program can see.

use std::collections::BTreeMap;
use std::path::Path;

use tui_test::Fixture;

use crate::support::*;

fn environment(fixture: &mut Fixture) -> (BTreeMap<String, String>, String) {
    let term = fixture.launch().unwrap();
    let text = String::from_utf8(term.sandbox().run(["env"]).stdout).unwrap();
    let pairs = text.lines().filter_map(|line| line.split_once('='));
    let root = term
        .sandbox()
        .home()
        .parent()
        .unwrap()
        .display()
        .to_string();
    (
        pairs
            .map(|(name, value)| (name.into(), value.into()))
            .collect(),
        root,
    )
}

#[test]
fn the_environment_is_private_and_more_is_opt_in() {
    let (vars, root) = environment(&mut script("read x"));
    for name in [
        "HOME",
        "TMPDIR",
        "TMUX_TMPDIR",
        "XDG_CONFIG_HOME",
        "XDG_CACHE_HOME",
        "XDG_DATA_HOME",
        "XDG_STATE_HOME",
        "XDG_RUNTIME_DIR",
    ] {
        assert!(Path::new(&vars[name]).starts_with(&root), "{name}");
    }
    assert!(vars["PATH"].ends_with(&std::env::var("PATH").unwrap()));
    assert!(!vars.contains_key("CARGO_MANIFEST_DIR"));

    let mut fixture = script("read x");
    let (vars, _) = environment(fixture.env_inherit("CARGO_MANIFEST_DIR").env_remove("TZ"));
    assert_eq!(
        vars["CARGO_MANIFEST_DIR"],
        std::env::var("CARGO_MANIFEST_DIR").unwrap()
    );
    assert!(!vars.contains_key("TZ"));
}

#[test]
fn the_xdg_directories_exist() {
    let mut term = sh("ls -d $XDG_CONFIG_HOME $XDG_CACHE_HOME $XDG_DATA_HOME $XDG_STATE_HOME");
    assert!(term.wait_exit().success());
}

#[test]
fn locale_time_zone_and_git_identity_are_fixed() {
    let mut term = sh(
        "locale charmap; date +%Z; git init -q; git commit -qm x --allow-empty; git log --format=%ae | cat",
    );
    term.wait_for("UTF-8\nUTC\ntester@example.com");
}

#[test]
fn a_fixture_cannot_point_the_program_at_another_tmux() {
    for attempt in [
        script("").env_inherit("TMUX").launch(),
        script("").env_remove("TMUX_TMPDIR").launch(),
    ] {
        assert!(
            attempt
                .unwrap_err()
                .to_string()
                .contains("keeps the program off your own tmux server")
        );
    }
}

#[test]
fn two_sandboxes_share_neither_files_nor_tmux() {
    let (mut one, two) = (
        sh("touch mine; tmux new -d -s one; echo up; read x"),
        sh("read x"),
    );
    one.wait_for("up");
    assert_eq!(one.sandbox().tmux_sessions(), ["one"]);
    assert!(two.sandbox().tmux_sessions().is_empty());
    assert!(
        !two.sandbox()
            .run(["tmux", "has-session", "-t", "one"])
            .status
            .success()
    );
    assert!(!two.sandbox().path("mine").exists());
}

#[test]
#[cfg(target_os = "linux")]
fn programs_started_together_inherit_no_descriptor_and_no_ignored_signal() {
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                for _ in 0..10 {
                    // A Rust test binary ignores SIGPIPE.
                    let mut term = sh("ls /proc/$$/fd; grep SigIgn /proc/$$/status");
                    term.wait_exit();
                    assert_eq!(term.screen().row(0), "0  1  2");
                    // Signals from 32 up are the C library's own.
                    term.wait_for(tui_test::regex("SigIgn: .{8}[08]0{7}$"));
                }
            });
        }
    });
}

#[test]
#[cfg(target_os = "linux")]
fn a_program_starts_with_no_signal_blocked() {
    let grep = ["grep", "SigBlk", "/proc/self/status"];
    let mut term = Fixture::new().command(grep).launch().unwrap();
    term.wait_for(tui_test::regex("SigBlk: 0{16}$"));
}

#[test]
fn a_variable_that_the_sandbox_sets_itself_is_there_once() {
    let mut fx = Fixture::new();
    fx.env("PWD", "/elsewhere").command(["true"]);
    let term = fx.launch().unwrap();
    let all = String::from_utf8(term.sandbox().run(["env"]).stdout).unwrap();
    let values: Vec<_> = all
        .lines()
        .filter_map(|it| it.strip_prefix("PWD="))
        .collect();
    assert_eq!(values, [term.sandbox().home().to_str().unwrap()]);
}

#[test]
fn a_program_has_its_arguments_as_soon_as_it_is_launched() {
    // Only `/proc` is quick enough to catch a process in the middle of `exec`.
    for _ in 0..if is_portable() { 5 } else { 100 } {
        let term = Fixture::new().command(["cat", "-"]).launch().unwrap();
        assert_eq!(term.sandbox().processes()[0].args(), ["cat", "-"]);
    }
}

#[test]
#[cfg(target_env = "gnu")]
fn a_script_with_no_interpreter_line_gets_all_of_a_long_command() {
    let mut fx = Fixture::new();
    fx.executable("count", "").setup(|sandbox| {
        let script = sandbox.home().with_file_name("bin").join("count");
        std::fs::write(script, "echo got $#").unwrap();
    });
    fx.command(["count"]).args(std::iter::repeat_n("x", 50_000));
    fx.launch().unwrap().wait_for("got 50000");
}

#[test]
fn a_terminal_outlives_the_thread_that_launched_it() {
    let mut term = std::thread::spawn(|| sh("read x; echo alive"))
        .join()
        .unwrap();
    term.press("enter").until("alive");
}
