//! The commands that act on a drive and judge it.

use tui_test::{Terminal, tui_scenario};

use crate::support::{about, desk, drive, drive_all, exits, names, sh};

#[tui_scenario(fixture = desk, requires = ["vim"])]
fn separate_commands_drive_vim_and_leave_nothing(term: &mut Terminal) {
    drive_all(
        term,
        &[
            "start --name t --size 80x24 -- vim notes.txt",
            "keys --name t o --until INSERT",
            "type --name t 'hello <esc>'",
            "wait --name t hello",
            "keys --name t '<esc>' --until-gone INSERT",
            "screen --name t --png shot.png",
        ],
    );
    assert!(
        drive(term, "screen --name t")
            .text
            .starts_with("\nhello <esc>\n~")
    );
    let json: serde_json::Value =
        serde_json::from_str(&drive(term, "screen --name t --json").text).unwrap();
    assert_eq!(
        (&json["cols"], &json["lines"][1], &json["cursor"]["row"]),
        (&80.into(), &"hello <esc>".into(), &1.into())
    );
    let png = std::fs::read(term.sandbox().path("shot.png")).unwrap();
    assert_eq!(
        (&png[1..4], &png[16..24]),
        (&b"PNG"[..], &[0, 0, 3, 32, 0, 0, 1, 224][..])
    );
    drive(term, "list").passed(&["t  vim still running, 80x24, 6h00m left"]);

    drive(term, "stop --name t").passed(&[]);
    assert_eq!(names(term.sandbox(), "drives"), [""; 0]);
    assert_eq!(names(term.sandbox(), "boxes"), [""; 0]);
    term.assert_no_orphans();
}

#[tui_scenario(fixture = desk)]
fn checks_pass_and_fail_and_show_the_screen(term: &mut Terminal) {
    drive_all(
        term,
        &[
            "start --size 40x6 --env 'PS1=in> ' -- sh",
            "submit 'echo n=$((6*7))' --until n=42",
            r"wait --regex 'n=\d\d$'",
            "wait --gone absent",
            "assert n=42",
            "refute n=43",
        ],
    );
    let screen = "│ n=42\n";
    exits(
        drive(term, "wait n=43 --timeout 50ms"),
        1,
        &["for \"n=43\"", screen],
    );
    exits(drive(term, "wait --gone n=42 --timeout 50ms"), 1, &[screen]);
    exits(
        drive(term, "assert n=43"),
        1,
        &["expected \"n=43\"", screen],
    );
    exits(drive(term, r"refute --regex 'n=4\d'"), 1, &[screen]);
    exits(
        drive(term, "keys '<enter>' --until n=42"),
        1,
        &["already there"],
    );
    exits(
        drive(term, "submit 'echo DONE' --until DONE"),
        1,
        &["our own typing"],
    );
    drive(term, "submit 'exit 3'").passed(&[]);
    exits(drive(term, "wait more"), 1, &["sh exited with status 3"]);
    drive_all(term, &["relaunch", "wait 'in>'", "refute n=42"]);
}

#[tui_scenario(fixture = desk)]
fn bad_usage_exits_2_and_sends_nothing(term: &mut Terminal) {
    drive(term, "start -- cat").passed(&[]);
    for (line, message) in [
        ("start --name ../x -- cat", "a name is"),
        ("start --name x --size 1x1 -- cat", "2x2"),
        ("start --name x --copy missing -- cat", "does not exist"),
        ("start --name x", "COMMAND"),
        ("wait x --timeout 5", "5s"),
        ("wait ''", "blank"),
        ("keys typed --regex --until '('", "("),
        ("save flow.txt", ".rs"),
        ("save no/flow.rs", "folder"),
        ("attach", "must be a terminal"),
        ("resume", "not a paused scenario"),
        ("call select beta", "no helper `select`"),
    ] {
        exits(drive(term, line), 2, &[message]);
    }
    assert_eq!(drive(term, "screen").text, "");
    exits(
        drive(term, "screen --name other"),
        1,
        &["no drive is named `other`", "running: default"],
    );
    exits(
        drive(term, "start --name x -- no-such-program"),
        1,
        &["not on PATH"],
    );
    exits(
        drive(term, "start --name x --profile agent-factory"),
        1,
        &["AF_BIN"],
    );
    assert_eq!(
        names(term.sandbox(), "drives"),
        ["default.lock", "default.sock"]
    );
    assert_eq!(names(term.sandbox(), "boxes").len(), 1);
}

#[tui_scenario(fixture = desk, requires = ["fzf"])]
fn the_mouse_and_a_resize_reach_the_program(term: &mut Terminal) {
    drive_all(
        term,
        &[
            "start --size 40x10 --env 'FZF_DEFAULT_COMMAND=seq -f row%g 9' -- fzf",
            "click row3 --regex --until '[>▌] row3'",
            "scroll up 2",
            "wait --regex '[>▌] row5'",
            "click --at 7,3 --regex --until '[>▌] row1'",
            "resize 40x14 --until row9",
        ],
    );
    exits(drive(term, "click row"), 1, &["ambiguous"]);
    assert_eq!(about(term.sandbox())["rows"], 14);
}

#[tui_scenario(fixture = desk)]
fn ps_and_orphans_see_the_sandbox(term: &mut Terminal) {
    drive_all(term, &["start -- sh", "orphans"]);
    drive(term, "submit '(sleep 4321 &); echo $((6*7))' --until 42").passed(&[]);
    exits(drive(term, "orphans"), 1, &["orphan:", "sleep 4321"]);
    drive(term, "ps").passed(&[" sh\n", "sleep 4321  (orphan)"]);
    drive(term, "stop").passed(&[]);
    term.assert_no_orphans();
}

#[tui_scenario(fixture = desk)]
fn a_long_wait_holds_up_neither_looking_nor_stopping(term: &mut Terminal) {
    drive(term, "start -- sh -c 'echo here; exec cat'").passed(&[]);
    let wait_in_the_shell = |term: &mut Terminal| {
        term.submit_line("tui-test drive wait never --timeout 1h; echo ended=$?");
        term.wait_sandbox("the wait to begin", |it| about(it)["busy"] == true);
    };
    wait_in_the_shell(term);
    drive(term, "screen").passed(&["here"]);
    drive(term, "ps").passed(&["cat"]);

    // Its user gives up, which frees the drive for the next command.
    term.press("ctrl+c");
    drive(term, "assert here").passed(&[]);

    wait_in_the_shell(term);
    drive(term, "stop").passed(&[]);
    term.wait_for("the drive was stopped");
    term.wait_for("ended=1");
}

#[tui_scenario(fixture = desk)]
fn a_programs_text_stays_text(term: &mut Terminal) {
    term.sandbox().write(
        "app",
        "#!/bin/sh\nprintf '\\033]2;a\\342\\200\\256b\\007shown'; exec cat\n",
    );
    sh(term.sandbox(), "chmod +x app").passed(&[]);
    drive_all(term, &["start -- ./app", "wait shown"]);
    let json = drive(term, "screen --json");
    json.passed(&[r"a\u202eb"]).without("\u{202e}");
}
