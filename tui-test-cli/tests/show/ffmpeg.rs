//! An ffmpeg that hangs.

use std::fs::{self, File};
use std::io::Read;
use std::process::{Child, Command, Stdio};

use rustix::fs::{Mode, OFlags, open};

use super::Desk;

/// Starts `show` with `script` as its ffmpeg. All that the script starts holds the pipe `alive`.
fn show_with(desk: &Desk, script: &str, scale: &str) -> Child {
    fs::create_dir(desk.path("bin")).unwrap();
    let (path, alive) = (std::env::var("PATH").unwrap(), desk.path("alive"));
    let script = format!("#!/bin/sh\nPATH='{path}'\nexec 3<>{alive:?}\n{script}\n");
    // Written by another process, so that no child of ours can be holding it open.
    let write = r#"mkfifo alive && printf %s "$0" > bin/ffmpeg && chmod +x bin/ffmpeg"#;
    let mut shell = Command::new("sh");
    let shell = shell.args(["-c", write, &script]);
    assert!(shell.current_dir(desk.path("")).status().unwrap().success());

    let mut show = Command::new(env!("CARGO_BIN_EXE_tui-test"));
    show.args(["show", "run"]).current_dir(desk.path(""));
    show.env("PATH", desk.path("bin")).stdout(Stdio::null());
    show.env("TUI_TEST_TIMEOUT_SCALE", scale).spawn().unwrap()
}

#[test]
fn one_that_stops_reading_or_never_ends_is_stopped_with_its_children() {
    for script in ["sleep 600; :", "cat >/dev/null; sleep 600; :"] {
        let desk = Desk::new(&["run"]);
        assert!(show_with(&desk, script, "0.1").wait().unwrap().success());
        let page = desk.read("run/summary.html");
        assert!(page.contains("no video: ffmpeg failed: it hung for 3s"));
        assert!(!desk.path("run/encoding").exists());
        let flags = OFlags::NONBLOCK | OFlags::CLOEXEC;
        let mut alive = File::from(open(desk.path("alive"), flags, Mode::empty()).unwrap());
        assert_eq!(alive.read(&mut [0]).ok(), Some(0), "{script}");
    }
}

#[test]
fn it_ends_when_we_are_killed() {
    let desk = Desk::new(&["run"]);
    let mut show = show_with(&desk, "sleep 60; echo outlived >&3", "10");
    let mut alive = File::open(desk.path("alive")).unwrap();
    show.kill().unwrap();
    show.wait().unwrap();
    let mut said = String::new();
    alive.read_to_string(&mut said).unwrap();
    assert_eq!(said, "");
}
