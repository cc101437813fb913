//! Names, privacy, the lifetime and what a crash leaves.

use std::os::unix::fs::PermissionsExt;
use std::os::unix::net::UnixListener;

use tui_test::{Terminal, tui_scenario};

use crate::support::{about, desk, drive, drive_all, exits, names, sh};

#[tui_scenario(fixture = desk)]
fn a_name_in_use_is_refused_never_replaced(term: &mut Terminal) {
    drive(term, "start -- sh -c 'echo first; exec cat'").passed(&[]);
    exits(
        drive(term, "start -- echo second"),
        1,
        &["`default` is already running"],
    );
    drive_all(
        term,
        &["wait first", "stop", "start -- echo second", "wait second"],
    );

    let race = "for n in 1 2 3 4; do (tui-test drive start --name one -- cat 2>&- && echo won) & done; wait";
    assert_eq!(sh(term.sandbox(), race).text, "won\n");
}

#[tui_scenario(fixture = desk)]
fn only_the_owner_can_reach_the_socket(term: &mut Terminal) {
    drive(term, "start -- cat").passed(&[]);
    let mode = |path| {
        term.sandbox()
            .path(path)
            .metadata()
            .unwrap()
            .permissions()
            .mode()
            & 0o777
    };
    assert_eq!(
        (mode("drives"), mode("drives/default.sock")),
        (0o700, 0o600)
    );

    sh(term.sandbox(), "mkdir -m 755 open && ln -s drives link").passed(&[]);
    for directory in ["open", "link", "link/"] {
        let line = format!("TUI_TEST_DRIVE_DIR={directory} tui-test drive start --name x -- cat");
        exits(sh(term.sandbox(), &line), 1, &["nobody else can enter"]);
    }
    assert_eq!(names(term.sandbox(), "open"), [""; 0]);
}

#[tui_scenario(fixture = desk)]
fn a_drive_ends_itself_at_its_lifetime(term: &mut Terminal) {
    drive_all(
        term,
        &[
            "start --name long -- cat",
            "start --name short --lifetime 200ms -- sleep 4322",
        ],
    );
    term.wait_sandbox("the short one to end", |it| {
        names(it, "drives") == ["long.lock", "long.sock"]
    });
    assert_eq!(names(term.sandbox(), "boxes").len(), 1);
    assert!(
        !term
            .sandbox()
            .processes()
            .iter()
            .any(|it| it.name() == "sleep")
    );
}

#[tui_scenario(fixture = desk)]
fn what_a_crash_leaves_is_removed_and_nothing_else(term: &mut Terminal) {
    drive_all(
        term,
        &[
            "start --name crashed -- sleep 4323",
            "start --name live -- cat",
        ],
    );
    let sandbox = term.sandbox().clone();
    sandbox.write("drives/other.lock", "another program's");
    sandbox.write("drives/notes.txt", "mine");
    let _decoy = UnixListener::bind(sandbox.path("drives/other.sock")).unwrap();

    let pid = about(&sandbox)["pid"].as_u64().unwrap();
    let is_running =
        |it: &tui_test::Sandbox| it.processes().iter().any(|it| u64::from(it.pid()) == pid);
    assert!(is_running(&sandbox));
    sh(&sandbox, &format!("kill -9 {pid}")).passed(&[]);
    term.wait_sandbox("its sandbox to go", |it| {
        !is_running(it) && names(it, "boxes").len() == 1
    });
    assert!(!sandbox.processes().iter().any(|it| it.name() == "sleep"));
    assert!(sandbox.path("drives/crashed.sock").exists());

    drive(term, "list")
        .passed(&["live  cat"])
        .without("crashed")
        .without("other");
    exits(
        drive(term, "start --name other -- cat"),
        1,
        &["not ours to remove"],
    );
    assert_eq!(
        names(&sandbox, "drives"),
        [
            "live.lock",
            "live.sock",
            "notes.txt",
            "other.lock",
            "other.sock"
        ]
    );
    drive(term, "start --name crashed -- cat").passed(&[]);
}
