//! What a run prints and writes.

use serde_json::json;

use crate::rig::*;

fn one_of_each() -> Folder {
    let menu =
        format!("{RAW} printf 'Eleven <posts> & more'; key >/dev/null; head -c 8 >/dev/null");
    let folder = Folder::with([
        piped("echo fine", json!({ "name": "good", "expect": "fine" })),
        on_screen(
            "",
            json!({ "name": "bad <&>", "args": ["menu.sh", "a b"], "input": ["j", "<down>`@x`<enter>"], "expect": exactly("Eleven pests") }),
        ),
        piped(
            "",
            json!({ "name": "stuck", "command": "no-such-program", "args": [], "input": ["y", ""], "expect": "fine" }),
        ),
    ]);
    folder.write("menu.sh", &menu);
    folder
}

fn without_times(text: &str) -> String {
    let mut out = String::new();
    for piece in text.split_inclusive(['(', '"', ' ', 's']) {
        let number = piece.trim_end_matches(['"', 's']);
        let is_time = number.contains('.') && number != "1.0" && number.parse::<f64>().is_ok();
        out += &if is_time {
            piece.replace(number, "T")
        } else {
            piece.to_owned()
        };
    }
    out
}

#[test]
fn each_report_reads_as_it_should() {
    let folder = one_of_each();
    let ran = folder.run("run --watch --junit out/junit.xml --markdown out/comment.md");
    ran.ends(1, &[]);
    insta::assert_snapshot!("watch", without_times(&ran.stdout));
    insta::assert_snapshot!("junit", without_times(&folder.read("out/junit.xml")));
    insta::assert_snapshot!("markdown", folder.read("out/comment.md"));
}

#[test]
fn json_is_alone_on_standard_output_and_in_the_manifests_order() {
    let ran = one_of_each().run("run --json --watch --jobs 3");
    let workflows = json!([
        { "name": "good", "verdict": "passed", "reason": "every expectation was met", "screens": ["fine"] },
        { "name": "bad <&>", "verdict": "failed", "reason": "sh exited with status 0 without showing \"Eleven pests\"", "screens": ["Eleven <posts> & more"] },
        { "name": "stuck", "verdict": "blocked", "reason": "failed to start `no-such-program`: it is not on PATH", "screens": [] },
    ]);
    assert_eq!(ran.json(), json!({ "version": 1, "workflows": workflows }));
}

#[test]
fn only_chooses_and_the_status_follows_the_worst_verdict() {
    let folder = one_of_each();
    let ran = folder.run("run --only good");
    assert!(
        !ran.ends(0, &["1 passed, 0 failed, 0 blocked"])
            .stdout
            .contains("│")
    );
    folder
        .run("run --only good --only stuck")
        .ends(3, &["1 passed, 0 failed, 1 blocked"]);
    folder
        .run("run --only god")
        .ends(2, &["WF016", "did you mean `good`?"]);
    folder.run("run --jobs 0").ends(2, &["--jobs"]);
}

#[test]
fn jobs_run_at_once_only_when_asked() {
    let meeting = |budget: &str| {
        let keys =
            |name| json!({ "name": name, "expect": "together", "budget": { "duration": budget } });
        let folder = Folder::with([
            piped("echo together >fifo; echo together", keys("writer")),
            piped("cat fifo", keys("reader")),
        ]);
        assert!(
            std::process::Command::new("mkfifo")
                .arg(folder.path("fifo"))
                .status()
                .unwrap()
                .success()
        );
        folder
    };
    meeting("30s").run("run --jobs 2").ends(0, &[]);
    meeting("300ms").run("run").ends(1, &["2 failed"]);
}

#[test]
fn a_programs_text_stays_text() {
    let script = "printf '\\033]0;title\\007 a\\033[31m \\342\\200\\256b'";
    let folder = Folder::with([piped(script, json!({ "expect": "absent \u{1b}[2J" }))]);
    let ran = folder.run("run --watch --junit j.xml --markdown m.md");
    for text in [&ran.stdout, &folder.read("j.xml"), &folder.read("m.md")] {
        assert!(
            text.contains("absent") && !text.contains(['\u{1b}', '\u{202e}']),
            "{text:?}"
        );
    }
}

#[test]
fn a_report_that_cannot_be_written_stops_the_run_first() {
    let folder = Folder::with([piped("touch ran; echo fine", json!({ "expect": "fine" }))]);
    let manifest = folder.read("tui-test.yaml");
    folder
        .run("run --junit tui-test.yaml")
        .ends(2, &["would overwrite"]);
    folder
        .run("run --markdown tui-test.yaml/comment.md")
        .ends(2, &["failed to write"]);
    assert_eq!(folder.read("tui-test.yaml"), manifest);
    assert!(!folder.path("ran").exists());
}

#[test]
fn a_terminal_gets_colour_unless_no_color_is_set() {
    for no_color in [false, true] {
        let folder = one_of_each();
        let mut fixture = tui_test::Fixture::new();
        fixture
            .command([BINARY, "run", "--only", "good"])
            .host_cwd(folder.path(""));
        if no_color {
            fixture.env("NO_COLOR", "1");
        }
        let mut term = fixture.launch().unwrap();
        assert!(term.wait_exit().success());
        let screen = term.screen();
        assert_eq!(
            tui_test::text("passed").bold().holds(&screen),
            !no_color,
            "{screen}"
        );
        assert!(
            screen.text().contains(" passed good") && !screen.text().contains("[0/1]"),
            "{screen}"
        );
    }
}
