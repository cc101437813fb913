//! `tui-test audit` and `audit!`: each check on a sound program, and on one with that fault.

use std::thread;

use serde_json::Value;

use crate::rig::Folder;
use crate::subject::fixture;

/// The check, the program's fault, the verdict, and a part of the message.
const FAULTS: [(&str, &str, &str, &str); 23] = [
    ("quit", "quit", "failed", "raw mode is still on"),
    ("ctrl_c", "ctrl_c", "failed", "the mouse is still tracked"),
    ("ctrl_c", "raises", "failed", "RuntimeError: interrupted"),
    ("sigterm", "sigterm", "failed", "did not restore"),
    ("sigterm", "stays", "failed", "to exit"),
    ("ctrl_z", "ctrl_z", "failed", "did not restore"),
    ("ctrl_z", "no_redraw", "failed", "to be drawn again"),
    ("close", "close", "failed", "to exit"),
    ("close", "close_child", "failed", "sleep 600"),
    ("orphans", "quit_child", "failed", "sleep 600"),
    ("tiny_launch", "tiny_launch", "failed", "launched at 2x2"),
    ("huge_launch", "huge_launch", "failed", "OverflowError"),
    ("tiny_resize", "tiny_resize", "failed", "resizing to 5x3"),
    ("huge_resize", "huge_resize", "failed", "OverflowError"),
    ("paste", "paste", "failed", "BufferError"),
    (
        "no_replies",
        "no_replies",
        "failed",
        "10s for its first screen",
    ),
    ("no_color", "no_color", "advice", "row 0, column 0"),
    ("pipe", "pipe", "advice", "escape sequences"),
    ("idle_cpu", "idle_cpu", "advice", "of a processor"),
    ("idle_redraw", "idle_redraw", "advice", "nothing to change"),
    ("quit", "no_replies", "passed", ""),
    ("tiny_launch", "slow tiny_launch", "failed", "no room"),
    ("huge_launch", "slow", "passed", ""),
];

fn checks(json: &Value) -> impl Iterator<Item = (&str, &str, &Value)> {
    let all = json["checks"].as_array().unwrap().iter();
    all.map(|it| {
        (
            it["name"].as_str().unwrap(),
            it["verdict"].as_str().unwrap(),
            it,
        )
    })
}

#[test]
fn a_sound_program_passes_every_check_and_each_has_a_fault_here_and_a_row_in_the_manual() {
    let ran = Folder::with_subject().on_subject("audit --quit q --json", "");
    let json = ran.ends(0, &["16 passed, 0 failed, 0 advice"]).json();
    let listed = std::process::Command::new(std::env::current_exe().unwrap())
        .args(["--list", "audit::audit::"])
        .output();
    let listed = String::from_utf8(listed.unwrap().stdout).unwrap();
    for (name, verdict, check) in checks(&json) {
        // A remark would say that the check did not apply.
        assert_eq!((verdict, check.get("message")), ("passed", None), "{name}");
        assert!(FAULTS.iter().any(|it| it.0 == name && it.2 != "passed"));
        assert!(listed.contains(&format!("::{name}: test")), "{listed}");
        assert!(include_str!("../../../docs/how-to/audit.md").contains(&format!("| `{name}` |")));
    }
}

#[test]
fn each_fault_fails_its_check() {
    let folder = Folder::with_subject();
    let judge = |(name, fault, wanted, part): (&str, &str, &str, &str)| {
        let ran = folder.on_subject(&format!("audit --quit q --json --only {name}"), fault);
        let json = ran.ends((wanted == "failed").into(), &[part]).json();
        let ran: Vec<_> = checks(&json).filter(|it| it.1 != "skipped").collect();
        let [(only, verdict, check)] = ran[..] else {
            panic!("{json}")
        };
        assert_eq!((only, verdict), (name, wanted), "{json}");
        assert_eq!(check["fix"].is_string(), wanted != "passed");
        assert_eq!(check["screen"].is_string(), wanted != "passed");
    };
    // Several wait for their timeout.
    thread::scope(|scope| {
        for some in FAULTS.chunks(3) {
            scope.spawn(|| some.iter().copied().for_each(judge));
        }
    });
}

#[test]
fn it_lists_skips_and_writes_junit() {
    let folder = Folder::with_subject();
    let flags = "audit --quit q --only quit,sigterm,close,no_color --skip close --junit out.xml";
    let lines = [
        "passed   quit ",
        "failed   sigterm ",
        "skipped  close ",
        "advice   no_color ",
        "│ Home (0)",
        "fix: handle SIGTERM",
        "1 passed, 1 failed, 1 advice, 13 skipped",
    ];
    folder.on_subject(flags, "sigterm no_color").ends(1, &lines);
    let xml = folder.read("out.xml");
    assert!(xml.contains(r#"tests="16" failures="1""#), "{xml}");
    assert_eq!(xml.matches("<skipped/>").count(), 13);
    assert_eq!(xml.matches("<failure ").count(), 1);
}

#[test]
fn a_mistake_in_the_command_is_no_verdict() {
    let folder = Folder::with_subject();
    for (line, part) in [
        ("audit -- cat", "--quit"),
        ("audit --quit q --skip nope -- cat", "tiny_launch"),
        ("audit --quit q --only pipe --skip pipe -- cat", "skipped"),
        ("audit --quit q -- no-such-program", "no-such-program"),
        ("audit --quit q -- cat nothing", "No such file"),
        ("audit --quit q --only tiny_launch -- true", "as it started"),
        ("audit --quit= -- cat", "empty"),
    ] {
        folder.run(line).ends(2, &[part]);
    }
    let ran = folder.on_subject("audit --quit x --timeout 3s", "");
    ran.ends(2, &["--quit", "q quit"]);
}

tui_test::audit!(
    fixture = fixture,
    quit = "q",
    skip = [
        idle_cpu,
        idle_redraw,
        huge_launch,
        huge_resize,
        tiny_launch,
        paste
    ]
);

#[tui_test::tui_scenario(fixture = fixture)]
#[should_panic(expected = "fix: handle SIGTERM")]
fn an_entry_fails_with_its_fix(mut fx: tui_test::Fixture) {
    fx.args(["sigterm"]);
    tui_test::__private::explore::run_entry(fx, "q", "sigterm");
}
