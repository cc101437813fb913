//! The traces of `tui-test run`.

use std::fs;

use super::Desk;

const MANIFEST: &str = r#"terminal_workflows:
  - name: greets
    command: sh
    args: [-c, 'printf "name? "; read name; echo "hello $name"']
    screen: {rows: 6, cols: 30}
    input: ["moon<enter>"]
    expect: ['"hello moon"']
  - name: ../it's piped
    command: echo
    args: [pong]
    expect: ['"ping"']
"#;

fn desk() -> Desk {
    let desk = Desk::new(&[]);
    fs::write(desk.path("tui-test.yaml"), MANIFEST).unwrap();
    desk
}

#[test]
fn trace_writes_every_workflow_under_its_name() {
    let desk = desk();
    let (code, printed) = desk.command("run --trace out --jobs 2", true);
    assert!(
        code == 1 && printed.contains("files: out/greets\n"),
        "{printed}"
    );
    assert!(
        desk.read("out/greets/run.json")
            .contains(r#""verdict": "passed""#)
    );
    assert!(desk.read("out/greets/replay.cast").contains("hello moon"));
    assert!(
        desk.read("out/greets/steps.txt")
            .contains("keys \"moon<enter>\"  (tui-test.yaml:2)")
    );
    assert!(desk.path("out/greets/verification.mp4").is_file());

    let piped = "out/---it-s piped.8";
    assert!(
        desk.read(&format!("{piped}/replay.cast"))
            .contains("2Kpong")
    );
    let run = desk.read(&format!("{piped}/run.json"));
    assert!(
        run.contains("- name: ../it's piped") && run.contains(r"--only='../it'\\''s piped'"),
        "{run}"
    );
    let index = desk.read("out/index.html");
    assert!(index.contains("1 failed") && index.contains("1 passed"));
    assert!(!desk.path("target").exists());
}

#[test]
fn without_it_only_a_failure_is_written() {
    let desk = desk();
    assert_eq!(desk.command("run --only greets", true).0, 0);
    assert!(!desk.path("target").exists());
    let (_, printed) = desk.command("run", true);
    assert!(
        printed.contains("files: target/tui-test/tui-test.yaml/---it"),
        "{printed}"
    );
    assert_eq!(desk.command("show", true).1, "target/tui-test/index.html\n");
    assert!(!desk.read("target/tui-test/index.html").contains("greets"));

    let (code, printed) = desk.command("run --only greets --trace tui-test.yaml", true);
    assert!(
        code == 3 && printed.contains("failed to write `tui-test.yaml/greets`"),
        "{printed}"
    );
}

#[test]
fn a_full_screen_program_that_has_exited_fails_on_its_last_screen() {
    let desk = Desk::new(&[]);
    let manifest = r#"terminal_workflows:
  - name: full
    command: /bin/sh
    args: [-c, 'printf "\033[?1049hthe menu"; read line; printf "\033[?1049l"']
    screen: {rows: 6, cols: 30}
    input: ["<enter>"]
    expect: ['"absent"']
"#;
    fs::write(desk.path("tui-test.yaml"), manifest).unwrap();
    let (code, printed) = desk.command("run --trace out", false);
    assert_eq!(code, 1, "{printed}");
    assert_eq!(desk.read("out/full/screen.txt").trim_end(), "the menu");
}

#[test]
fn a_pass_clears_its_failure_from_a_numbered_folder_and_no_other() {
    let desk = Desk::new(&[]);
    let manifest = r#"terminal_workflows:
  - {name: a, command: /bin/echo, args: [bad], expect: ['"good"']}
  - {name: a-3, command: /bin/echo, args: [worse], expect: ['"good"']}
"#;
    fs::write(desk.path("tui-test.yaml"), manifest).unwrap();
    let path = |name: &str| desk.path("target/tui-test/tui-test.yaml").join(name);
    fs::create_dir_all(path("a")).unwrap();
    fs::write(path("a/.DS_Store"), "").unwrap();
    assert_eq!(desk.command("run", false).0, 1);
    assert!(path("a-2/run.json").exists());

    desk.edit("tui-test.yaml", "[bad]", "[good]");
    desk.edit("tui-test.yaml", "name: a-3", "name: b");
    let (_, printed) = desk.command("run", false);
    assert!(printed.contains("1 passed"), "{printed}");
    assert!(!path("a-2").exists());
    assert!(path("a/.DS_Store").exists() && path("a-3/run.json").exists());
}

#[test]
fn a_changed_snapshot_is_in_the_trace_and_the_pages_command_accepts_it() {
    let desk = Desk::new(&[]);
    let write = |word: &str| {
        let manifest = format!(
            "terminal_scenarios:
  - {{ name: it's drawn, command: [/bin/echo, say {word}], size: 20x2, steps: [wait: say, snapshot: end] }}
terminal_workflows:
  - {{ name: piped, command: /bin/echo, args: [say {word}], expect: ['\"say\"'], snapshot: true }}"
        );
        fs::write(desk.path("tui-test.yaml"), manifest).unwrap();
    };
    write("old");
    assert_eq!(desk.command("run --update-snapshots", false).0, 0);
    write("new");
    assert_eq!(desk.command("run", false).0, 1);
    for (folder, step) in [("it-s drawn.2", Some(1)), ("piped", None)] {
        let read = |name| desk.read(&format!("target/tui-test/tui-test.yaml/{folder}/{name}"));
        let json = |text: &str| serde_json::from_str::<serde_json::Value>(text).unwrap();
        let (run, events) = (json(&read("run.json")), read("events.jsonl"));
        let event = (events.lines().map(json)).find(|it| it["type"] == "snapshot");
        let event = event.expect(&events);
        assert!(event["stored"].to_string().contains("│ say old"), "{event}");
        assert!(event["new"].to_string().contains("│ say new"), "{event}");
        assert!(event["step"].as_u64() == step && run["failure"]["soft"] == true);

        let rerun = run["rerun"]
            .as_str()
            .unwrap()
            .replacen("tui-test", "\"$0\"", 1);
        let mut accept = std::process::Command::new("sh");
        accept.args([
            "-c",
            &format!("INSTA_UPDATE=always {rerun}"),
            env!("CARGO_BIN_EXE_tui-test"),
        ]);
        assert!(
            accept
                .current_dir(desk.path(""))
                .output()
                .unwrap()
                .status
                .success()
        );
    }
    assert_eq!(desk.command("run", false).0, 0);
}
