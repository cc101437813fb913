//! `tui-test explore` and `Explore`. A search ends at its finding or after a count of steps, so none
//! depends on the machine's speed.

use std::fs::{self, Permissions};
use std::io::{BufRead, BufReader, Read};
use std::os::unix::fs::PermissionsExt;
use std::process::{Command, Stdio};
use std::sync::{Arc, Mutex};
use std::time::Duration;

use rustix::process::{Pid, Signal, kill_process};
use tui_test::{Explore, Fixture, tui_scenario};

use crate::rig::{BINARY, Folder, Ran};
use crate::subject::{command, fixture};

const FIND: &str = "explore --seed 1 --jobs 1 --budget 4m --fail-fast";

fn steps(ran: &Ran) -> Vec<&str> {
    let numbered = ran.stdout.lines().filter_map(|it| it.split_once(". "));
    let steps = numbered.filter(|it| it.0.trim().parse::<u8>().is_ok());
    steps.map(|it| it.1).collect()
}

/// The test must fail as it was written, and pass without the program's fault.
fn fails_until_fixed(folder: &Folder, fault: &str, part: &str) {
    folder.play("run bug.yaml", &[]).ends(1, &[part]);
    let (test, fault) = (folder.read("bug.yaml"), format!(", '{fault}']"));
    assert!(
        test.contains("confine: true") && test.contains(&fault),
        "{test}"
    );
    folder.write("bug.yaml", test.replace(&fault, "]"));
    folder.run("run bug.yaml").ends(0, &[]);
}

#[test]
fn a_crash_behind_a_hinted_key_is_shrunk_and_written() {
    let folder = Folder::with_subject();
    let ran = folder.on_subject(&format!("{FIND} -o bug.yaml"), "dialog");
    ran.ends(
        1,
        &["IndexError: no row", "recurred in 5 of 5", "findings 1"],
    );
    assert_eq!(steps(&ran), ["press s", "press alt+n", "resize to 60x5"]);
    let page = ran.stdout.lines().find_map(|it| it.strip_prefix("page: "));
    assert!(folder.read(page.unwrap()).contains("no row for the field"));
    fails_until_fixed(&folder, "dialog", "IndexError");
}

#[test]
#[cfg(target_arch = "x86_64")]
fn on_a_clock_it_advances_to_a_timer() {
    let folder = Folder::with_subject();
    let ran = folder.on_subject(
        &format!("{FIND} --clock 2031-03-04T09:00:00Z --key z=20 -o bug.yaml"),
        "timer",
    );
    ran.ends(1, &["ZeroDivisionError", "recurred in 5 of 5"]);
    assert!(
        steps(&ran).iter().any(|it| it.starts_with("advance")),
        "{}",
        ran.stdout
    );
    fails_until_fixed(&folder, "timer", "ZeroDivisionError");
}

#[test]
fn a_hang_is_found_once_for_each_screen() {
    let folder = Folder::with_subject();
    let flags = "explore --seed 1 --jobs 1 --budget 4m --max-steps 60 --hang-after 1s -o bug.yaml";
    let ran = folder.on_subject(
        &format!("{flags} --key z=30 --key s=100 --key +=1000"),
        "hang",
    );
    ran.ends(1, &["it has hung", "findings 2"]);
    let mut steps = steps(&ran);
    steps.sort_unstable();
    assert_eq!(
        steps.join(", ").replace("press ", ""),
        "+, right, right, s, z"
    );
    fails_until_fixed(&folder, "hang", "it has hung");
}

#[test]
fn what_a_program_saves_is_there_at_its_relaunch() {
    let folder = Folder::with_subject();
    let ran = folder.on_subject(&format!("{FIND} --key q=100 -o bug.yaml"), "saves");
    ran.ends(1, &["EOFError"]);
    assert_eq!(steps(&ran), ["press q", "relaunch"]);
    fails_until_fixed(&folder, "saves", "EOFError");
}

#[test]
fn a_never_is_found_and_written_as_rust() {
    let folder = Folder::with_subject();
    let ran = folder.on_subject(&format!(r"{FIND} --key +=30 --never \(2\) -o bug.rs"), "");
    ran.ends(1, &["must never appear"]);
    let test = folder.read("bug.rs");
    let body = "term.press(\"s\");\n    term.press(\"+\");\n    term.press(\"+\");\n}";
    for part in ["fx.confine()", r#"term.never(regex("\\(2\\)"))"#, body] {
        assert!(test.contains(part), "{test}");
    }
}

/// It passes, on the sound program.
mod written {
    include!("explored.rs.txt");
}

#[test]
fn a_test_in_rust_compiles_and_fails_until_the_bug_is_fixed() {
    let (folder, program) = (Folder::empty(), "tests/workflows/quits.sh");
    let broken = include_str!("quits.sh").replace("exit", "kill -SEGV $$");
    folder.write(program, broken);
    let line = format!("{FIND} --key x=1000 -o explored.rs --copy {program} -- sh quits.sh");
    folder.play(&line, &[]).ends(1, &[]);
    assert_eq!(folder.read("explored.rs"), include_str!("explored.rs.txt"));
    let path = std::env::var("PATH").unwrap();
    let mut test = Command::new(std::env::current_exe().unwrap());
    test.args(["--exact", "explore::written::explored"])
        .env("CARGO_MANIFEST_DIR", folder.path(""))
        .env("PATH", format!("{}:{path}", folder.path("tools").display()))
        .env("TUI_TEST_OUTPUT", folder.path("pages"));
    let ran = test.current_dir(folder.path("")).output().unwrap();
    let report = String::from_utf8_lossy(&ran.stdout);
    assert!(
        !ran.status.success() && report.contains("SIGSEGV"),
        "{ran:?}"
    );
}

#[test]
fn a_confined_program_sees_its_runtime_and_no_more_of_the_home() {
    for (program, sign, sees) in [
        (".pyenv/shims/app", ".pyenv/versions/3", true),
        ("venv/bin/app", "venv/pyvenv.cfg", true),
        (".nvm/v22/bin/app", ".nvm/v22/include/node.h", true),
        ("conda/bin/app", "conda/conda-meta/history", true),
        (".cargo/bin/app", ".cargo/credentials.toml", false),
        (".local/bin/app", ".local/include/secret.h", false),
    ] {
        let home = Folder::empty();
        home.write(sign, "runtime");
        home.write("diary", "private");
        let [app, sign, diary] = [program, sign, "diary"].map(|it| home.path(it));
        home.write(
            program,
            "#!/bin/sh\necho \"read <$(cat \"$@\" 2>/dev/null)>\"",
        );
        fs::set_permissions(&app, Permissions::from_mode(0o755)).unwrap();
        let (sign, diary) = (sign.display(), diary.display());
        let folder = app.parent().unwrap().display();
        let path = format!("{folder}:{}", std::env::var("PATH").unwrap());
        let line = format!("explore -- app {sign} {diary}");
        let shown = if sees { "read <runtime>" } else { "read <>" };
        (Folder::empty().run_with(&line, &[("PATH", &path)])).ends(2, &[shown]);
    }
}

#[test]
fn a_crash_that_does_not_always_recur_has_its_rate() {
    let ran = Folder::with_subject().on_subject(&format!("{FIND} --key z=1000"), "flaky");
    let (_, rate) = ran
        .ends(1, &["KeyError"])
        .stdout
        .split_once("recurred in ")
        .unwrap();
    let numbers = Vec::from_iter(rate.split(' ').take(3).flat_map(str::parse::<u8>));
    // By chance it may fail in all of the first five, or in none.
    assert!(
        matches!(numbers[..], [1..20, 20] | [0 | 5, 5]),
        "{}",
        ran.stdout
    );
}

#[test]
fn each_crash_is_reported_once_in_a_file_of_its_own() {
    let folder = Folder::with_subject();
    let flags = "explore --seed 1 --jobs 2 --budget 4m --max-steps 30 --key tab=200 --key z=200 -o bug.yaml";
    let ran = folder.on_subject(flags, "letter tab");
    ran.ends(1, &["ValueError", "LookupError", "findings 2"]);
    for test in ["bug.yaml", "bug_2.yaml"] {
        folder
            .play(&format!("run {test}"), &[])
            .ends(1, &["Error: "]);
    }
}

#[test]
fn our_own_signals_and_a_wait_that_ctrl_c_ends_are_no_findings() {
    let folder = Folder::with_subject();
    let flags = "explore --seed 1 --jobs 1 --budget 4m --max-steps";
    let keys = r"--key ctrl+c=5 --key ctrl+z=9 --key ctrl+\=5";
    let ran = folder.on_subject(&format!("{flags} 150 {keys}"), "raises");
    ran.ends(0, &["findings 0"]);
    let ran = folder.on_subject(
        &format!("{flags} 4 --key F=1000 --hang-after 1s"),
        "follows",
    );
    ran.ends(0, &["findings 0"]);
    assert!(!ran.stderr.contains("shrinking"), "{}", ran.stderr);
}

#[test]
fn a_crash_at_the_start_needs_no_step() {
    let folder = Folder::with_subject();
    let line = command("explore -o bug.yaml", "tiny_launch").replace("60x10", "7x7");
    folder.play(&line, &[]).ends(1, &["ValueError", "0 steps"]);
    fails_until_fixed(&folder, "tiny_launch", "ValueError");
}

#[test]
fn it_is_confined_or_refuses() {
    let folder = Folder::empty();
    // The program takes no key, so it can be left unconfined.
    let outside = folder.path("outside");
    let script = format!("echo > {}; echo done", outside.display());
    folder.write("write.sh", script);
    let line = |flag| format!("explore {flag} --copy write.sh -- /bin/sh write.sh");
    folder
        .run(&line(""))
        .ends(2, &["ended before any step", "done"]);
    let no_bwrap = [("PATH", "/nonexistent")];
    (folder.run_with(&line(""), &no_bwrap)).ends(2, &["failed to confine", "--unconfined"]);
    assert!(!outside.exists());
    (folder.run_with(&line("--unconfined"), &no_bwrap)).ends(2, &["ended before any step"]);
    assert!(outside.exists());
}

#[test]
fn bad_usage_exits_with_2() {
    let folder = Folder::empty();
    folder.write("taken.yaml", "");
    for (flags, part) in [
        ("--jobs 0", "1 to 64 jobs"),
        ("--budget soon", "a time"),
        ("--key entr", "enter"),
        ("--key a=0", "from 1 to 1000"),
        ("--key a=b", "no number"),
        ("--never (", "regex"),
        ("--confine --unconfined", "cannot be used"),
        ("-o taken.yaml", "--force"),
        ("-o bug.txt", ".yaml"),
    ] {
        folder
            .run(&format!("explore {flags} -- cat"))
            .ends(2, &[part]);
    }
    let ran = folder.run("explore -- no-such-program");
    assert!(
        !ran.ends(2, &["no-such-program"])
            .stderr
            .contains("--unconfined")
    );
}

#[test]
fn ctrl_c_keeps_what_was_found() {
    let folder = Folder::with_subject();
    let line = command("explore --budget 1h --jobs 1 -o bug.yaml", "tiny_resize");
    let mut search = Command::new(BINARY);
    search
        .args(line.split_whitespace())
        .current_dir(folder.path(""));
    let mut search = search
        .stdout(Stdio::null())
        .stderr(Stdio::piped())
        .spawn()
        .unwrap();
    let mut progress = BufReader::new(search.stderr.take().unwrap());
    let mut lines = progress.by_ref().lines();
    assert!(lines.any(|it| it.unwrap().ends_with("shrinking")));
    kill_process(Pid::from_child(&search), Signal::INT).unwrap();
    assert_eq!(search.wait().unwrap().code(), Some(1));
    fails_until_fixed(&folder, "tiny_resize", "ValueError");
}

fn search(fx: &Fixture) -> Explore {
    let mut search = Explore::new(fx);
    search
        .seed(1)
        .jobs(1)
        .fail_fast()
        .budget(Duration::from_secs(240));
    search
}

#[tui_scenario(fixture = fixture)]
#[should_panic(
    expected = "fresh sandboxes\n    term.press(\"+\");\n    term.press(\"+\");\nfound with"
)]
fn a_broken_invariant_is_shrunk_from_the_prepared_state(fx: Fixture) {
    search(&fx)
        .key('+', 30)
        .prepare(|term| term.press("s").until("Settings"))
        .invariant("it is under 2", |screen, _| !screen.row(0).contains("(2)"))
        .run();
}

#[tui_scenario(fixture = fixture)]
fn invariants_that_hold_pass(fx: Fixture) {
    let home = |_: &_, sandbox: &tui_test::Sandbox| sandbox.path("subject.py").exists();
    let mut search = search(&fx);
    search
        .budget(Duration::from_secs(1))
        .invariant("the file stays", home)
        .run();
}

#[test]
#[should_panic(expected = "the preparation failed: ")]
fn a_preparation_that_fails_fails_the_test() {
    let mut fx = Fixture::new();
    fixture(&mut fx);
    search(&fx)
        .prepare(|term| term.press("q").until("Never"))
        .run();
}

/// What the launch of the 25th step has read by then.
fn keys_of(seed: u64, change: fn(&mut Explore)) -> String {
    let (mut fx, first) = (Fixture::new(), Arc::new(Mutex::new(Vec::new())));
    fixture(fx.env("KEYS", "keys").file("keys", ""));
    let (mut search, kept) = (search(&fx), Arc::clone(&first));
    change(search.seed(seed).forbid('q'));
    search.invariant("enough", move |_, sandbox| {
        let mut logs = kept.lock().unwrap();
        logs.push(sandbox.read("keys"));
        // Broken from then on, so that there is nothing to shrink.
        logs.len() < 25
    });
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| search.run())).unwrap_err();
    first.lock().unwrap()[24].clone()
}

#[test]
fn a_seed_repeats_and_keys_can_be_added_and_forbidden() {
    let likes_s = |it: &mut Explore| _ = it.key('s', 1000);
    let usual = keys_of(1, likes_s);
    assert_eq!(usual, keys_of(1, likes_s));
    assert_ne!(usual, keys_of(2, likes_s));
    assert!(usual.contains('s') && !usual.contains('ø'), "{usual:?}");
    let changed = keys_of(1, |it| _ = it.key('ø', 1000).key('s', 1000).forbid('s'));
    assert!(
        changed.contains('ø') && !changed.contains(['s', 'q']),
        "{changed:?}"
    );
}
