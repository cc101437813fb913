//! A secret reaches the program, and nothing that a run prints or writes.

use std::fs;
use std::path::Path;

use crate::rig::{Folder, Ran};

const SECRET: &str = "Zq7-xK9w-Vj3";
const SET: [(&str, &str); 1] = [("TOKEN", SECRET)];

fn has_a_piece(text: &str) -> bool {
    (0..=SECRET.len() - 6).any(|at| text.contains(&SECRET[at..at + 6]))
}

/// The files below `path` that give some of the secret away, and how many there are in all.
fn search(path: &Path, leaks: &mut Vec<String>) -> usize {
    if let Ok(entries) = fs::read_dir(path) {
        return entries.map(|it| search(&it.unwrap().path(), leaks)).sum();
    }
    if has_a_piece(&String::from_utf8_lossy(&fs::read(path).unwrap())) {
        leaks.push(path.display().to_string());
    }
    1
}

#[track_caller]
fn leaks_nothing(folder: &Folder, ran: &Ran, least_files: usize) {
    assert!(
        !has_a_piece(&format!("{ran:?}")),
        "{}{}",
        ran.stdout,
        ran.stderr
    );
    let mut leaks = Vec::new();
    let files = search(&folder.path(""), &mut leaks);
    leaks.retain(|it| !it.ends_with("/tui-test.yaml"));
    assert!(
        leaks.is_empty() && files >= least_files,
        "{leaks:?} of {files}"
    );
}

#[test]
fn a_password_that_is_drawn_fails_its_scenario() {
    let table = r#"
        stty $ECHO; echo Token; read t; echo Got ${#t} ¦ env: { ECHO: @ }, never: { secret: { env: TOKEN } }, steps: [wait: Token, secret: { env: TOKEN }, { press: enter, until: Got 12 }] ¦ -echo ¦ echo ¦ must never appear
        stty -echo; echo Token; read t; printf "$FORM\r\033[KDone" "$t" ¦ env: { FORM: '@' }, never: { secret: { env: TOKEN } }, steps: [wait: Token, secret: { env: TOKEN }, { press: enter, until: Done }] ¦ %.0s ¦ %s ¦ must never appear
        echo "$TOKEN" Ready; read t ¦ inherit: [@], steps: [wait: Ready, assert: { secret: { env: TOKEN } }] ¦ TOKEN ¦ OTHER ¦ TOKEN
    "#;
    Folder::empty().judges(table, &SET);
}

#[test]
fn nothing_that_a_run_leaves_has_the_secret_of_any_of_its_tests() {
    let folder = Folder::of(&format!(
        r#"terminal_scenarios:
- name: types
  command: [sh, -c, 'echo Token; read t; printf "\033]2;$t\007"; echo "got $t" | tee app.log; read t']
  logs: app.log
  size: 10x8
  steps:
  - wait: Token
  - secret: {{ env: TOKEN }}
  - {{ press: enter, until: got }}
  - snapshot: typed
  - {{ file: {{ path: app.log, contains: other }}, timeout: 50ms }}
- {{ name: inherits, command: [sh, -c, 'echo $TOKEN'], inherit: TOKEN, steps: [exit: 0, snapshot: it] }}
- {{ name: spells, command: [sh, -c, 'echo {SECRET}; read t'], size: 8x8, steps: [wait: {SECRET}, keys: {SECRET}, snapshot: it] }}
- {{ name: blocked, command: ./{SECRET}, steps: [exit: 0] }}
terminal_workflows:
- {{ name: piped, command: sh, args: [-c, 'echo $TOKEN'], inherit: TOKEN, snapshot: true }}
- {{ name: lines, command: cat, input: [{SECRET}], snapshot: true }}
- {{ name: keys, command: sh, args: [-c, 'echo Ready; read t'], screen: {{}}, input: [{SECRET}<enter>], exit: 0, snapshot: true }}
- {{ name: warned, command: 'true', expect: [Total {SECRET} 42] }}
"#
    ));
    let flags = "run --jobs 4 --watch --json --junit j.xml --markdown m.md --trace trace";
    let ran = folder.play(flags, &SET);
    ran.ends(1, &["0 passed, 7 failed, 1 blocked", "••••", "WF040"]);
    assert_eq!(fs::read_dir(folder.path("snapshots")).unwrap().count(), 6);
    leaks_nothing(&folder, &ran, 30);
}

#[test]
fn a_refusal_quotes_no_secret() {
    let folder = Folder::of(&format!(
        "terminal_scenarios:\n- {{ name: a, command: app, secrets: TOKEN, steps: [kyes: {SECRET}, resize: {SECRET}] }}"
    ));
    let ran = folder.run_with("run --json --junit j.xml --markdown m.md", &SET);
    leaks_nothing(&folder, ran.ends(2, &["WF010", "WF013"]), 3);
    assert!(has_a_piece(&folder.run("check").stderr));
}

#[test]
fn a_neighbour_keeps_its_snapshot_and_its_verdict() {
    let folder = Folder::of(
        "terminal_scenarios:
- { name: a, command: 'true', secrets: TOKEN, steps: [exit: 0] }
- { name: b, command: [echo, xK9w], steps: [exit: 0, snapshot: it] }
",
    );
    let unset = folder.play("run --update-snapshots", &[]);
    unset.ends(3, &["blocked a", "TOKEN holds no secret", "passed b"]);
    folder
        .run("doctor")
        .ends(0, &["the variable TOKEN is not set"]);
    folder.play("run", &SET).ends(0, &["2 passed"]);
}
