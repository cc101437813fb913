//! `tui-test show`, on `v1/`: a version 1 trace that every release must open. Never regenerate it.

mod ffmpeg;
mod workflows;

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};
use std::path::Path;
use std::process::Command;

use tempfile::TempDir;

struct Desk(TempDir);

impl Desk {
    /// With a copy of the trace in each of these folders.
    fn new(folders: &[&str]) -> Self {
        let desk = Self(tempfile::tempdir().unwrap());
        let trace = Path::new(env!("CARGO_MANIFEST_DIR")).join("tests/show/v1/.");
        for folder in folders.iter().map(|it| desk.0.path().join(it)) {
            fs::create_dir_all(&folder).unwrap();
            let copied = Command::new("cp")
                .arg("-R")
                .args([&trace, &folder])
                .status();
            assert!(copied.unwrap().success());
        }
        desk
    }

    fn path(&self, path: &str) -> std::path::PathBuf {
        self.0.path().join(path)
    }

    fn read(&self, path: &str) -> String {
        fs::read_to_string(self.path(path)).expect(path)
    }

    fn edit(&self, path: &str, from: &str, to: &str) {
        let text = self.read(path);
        assert!(text.contains(from), "{from} is not in {path}");
        fs::write(self.path(path), text.replace(from, to)).unwrap();
    }

    fn show(&self, arguments: &str, ffmpeg: bool) -> (i32, String) {
        self.command(&format!("show {arguments}"), ffmpeg)
    }

    /// The exit code and all that it printed. Without `ffmpeg`, `PATH` is the desk's own `bin`.
    fn command(&self, arguments: &str, ffmpeg: bool) -> (i32, String) {
        let mut command = Command::new(env!("CARGO_BIN_EXE_tui-test"));
        command.args(arguments.split(' '));
        command
            .env_remove("TUI_TEST_OUTPUT")
            .env_remove("TUI_TEST_RECORD");
        if !ffmpeg {
            command.env("PATH", self.path("bin"));
        }
        let output = command.current_dir(self.0.path()).output().unwrap();
        let printed = String::from_utf8([output.stderr, output.stdout].concat());
        (output.status.code().unwrap(), printed.unwrap())
    }

    #[track_caller]
    fn refuses(&self, arguments: &str, wanted: &str) {
        let (code, printed) = self.show(arguments, false);
        assert!(code == 1 && printed.contains(wanted), "{code}: {printed}");
    }
}

#[test]
fn a_version_1_trace_is_rebuilt_whole() {
    let desk = Desk::new(&["run"]);
    assert_eq!(desk.show("run", true), (0, "run/summary.html\n".into()));
    let page = desk.read("run/summary.html");
    let parts = [
        "Draw it in blue",
        "it is quiet",
        "ENODATA",
        "second terminal",
        "data:image/png;base64,iVBOR",
        r#""base64":"AAAA"#,
        r#"nearest: \"done"#,
    ];
    for part in parts {
        assert!(page.contains(part), "{part}");
    }
    assert!(desk.read("run/replay.cast").contains("日本"));
    for frame in ["failure", "still-1-blue", "step-0001"] {
        assert!(
            desk.path(&format!("run/frames/{frame}.png")).is_file(),
            "{frame}"
        );
    }

    // A video from CI is still shown on a machine that could not make one.
    assert_eq!(desk.show("run", false).0, 0);
    assert!(desk.read("run/summary.html").contains(r#""base64":"AAAA"#));
}

#[test]
fn the_page_says_why_there_is_no_video() {
    let desk = Desk::new(&["run"]);
    assert_eq!(desk.show("run", false).0, 0);
    assert!(
        desk.read("run/summary.html")
            .contains("no video: ffmpeg is not on PATH")
    );
    assert!(desk.path("run/frames/failure.png").is_file());

    let ffmpeg = desk.path("bin/ffmpeg");
    fs::create_dir(desk.path("bin")).unwrap();
    // Written by another process, so that no child of ours can be holding it open.
    let write = r#"printf '#!/bin/sh\necho Unknown encoder >&2; exit 1' > "$0""#;
    Command::new("sh")
        .args(["-c", write])
        .arg(&ffmpeg)
        .status()
        .unwrap();
    fs::set_permissions(&ffmpeg, fs::Permissions::from_mode(0o755)).unwrap();
    assert_eq!(desk.show("run", false).0, 0);
    assert!(
        desk.read("run/summary.html")
            .contains("ffmpeg failed: Unknown encoder")
    );
    assert!(!desk.path("run/verification.mp4").exists());
}

#[test]
fn partitions_merge_into_one_index_failures_first() {
    let desk = Desk::new(&["a/app/one", "b/app/two #2", "c/app/three", "c/app/broken"]);
    desk.edit(
        "a/app/one/run.json",
        r#""verdict": "failed""#,
        r#""verdict": "passed""#,
    );
    desk.edit("c/app/broken/run.json", "{", "[");
    let (code, printed) = desk.show("a b c a --index out/all.html", false);
    assert!(
        code == 0 && printed.ends_with("\nout/all.html\n"),
        "{printed}"
    );
    assert!(printed.contains("left out a run: failed to read `c/app/broken/run.json`"));

    let index = desk.read("out/all.html");
    let links = index.split("<a href=\"").skip(1);
    let links: Vec<_> = links
        .map(|it| it.split_once("/summary.html").unwrap().0)
        .collect();
    assert_eq!(
        links,
        ["../b/app/two%20%232", "../c/app/three", "../a/app/one"]
    );
    assert!(desk.path("c/app/three/summary.html").is_file() && index.contains("Left out"));

    assert_eq!(desk.show("a b", false).1, "tui-test-index.html\n");
    assert_eq!(desk.show("a", false).1, "a/index.html\n");
    fs::write(desk.path("a/index.html"), "mine").unwrap();
    desk.refuses("a", "tui-test did not write it");
    assert_eq!(desk.read("a/index.html"), "mine");
}

#[test]
fn what_a_later_release_adds_is_skipped_and_kept() {
    let desk = Desk::new(&["run"]);
    desk.edit(
        "run/run.json",
        r#""version": 1"#,
        r#""version": 1, "mood": "good""#,
    );
    desk.edit(
        "run/events.jsonl",
        r#""type":"output""#,
        r#""type":"sound""#,
    );
    desk.edit("run/events.jsonl", r#""cols""#, r#""depth":3,"cols""#);
    desk.edit("run/events.jsonl", "\n", "\r\n");
    assert_eq!(desk.show("run", false).0, 0);
    assert!(desk.read("run/run.json").contains("mood"));
}

#[test]
fn a_bad_trace_is_an_error_that_names_the_place() {
    let cases = [
        (
            "run.json",
            r#""version": 1"#,
            r#""version": 2"#,
            "a version 2 trace",
        ),
        (
            "run.json",
            "tui-test-trace",
            "other",
            "not a tui-test trace",
        ),
        (
            "events.jsonl",
            r#""launch""#,
            "launch",
            "events.jsonl`: line 1: bad JSON",
        ),
        (
            "events.jsonl",
            r#""rows":6"#,
            r#""rows":60000"#,
            "line 2: a screen's `cols` and `rows`",
        ),
        (
            "events.jsonl",
            r#""rows":6"#,
            r#""rows":"six""#,
            r#"line 2: invalid type: string "six", expected u16"#,
        ),
        (
            "events.jsonl",
            r#"{"0":"#,
            r#"{"99":"#,
            "a row is not on the screen",
        ),
        (
            "events.jsonl",
            r#""file":""#,
            r#""file":"../"#,
            "is not in images/",
        ),
    ];
    for (file, from, to, wanted) in cases {
        let desk = Desk::new(&["run"]);
        desk.edit(&format!("run/{file}"), from, to);
        desk.refuses("run", wanted);
    }

    let desk = Desk::new(&["run"]);
    desk.refuses("nowhere", "failed to read `nowhere`");
    desk.refuses("run/images", "found no run in `run/images`");
    fs::rename(desk.path("run/events.jsonl"), desk.path("mine")).unwrap();
    symlink("../mine", desk.path("run/events.jsonl")).unwrap();
    desk.refuses("run", "not a plain file");
}

#[test]
fn a_cell_with_endless_marks_is_cut() {
    let desk = Desk::new(&["run"]);
    let text = format!("e{}", "\u{301}".repeat(100_000));
    let span = serde_json::json!({"text": text, "width": 1});
    let screen = format!(r#"{{"type":"screen","cols":8,"rows":2,"lines":{{"0":[{span}]}}}}"#);
    fs::write(desk.path("run/events.jsonl"), screen).unwrap();
    assert_eq!(desk.show("run", false).0, 0);
    assert_eq!(desk.read("run/replay.cast").matches('\u{301}').count(), 31);
}
