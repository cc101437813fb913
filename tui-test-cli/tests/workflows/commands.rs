//! Refusals, and the commands around `run`.

use std::process::Command;

use serde_json::json;

use crate::rig::*;

const MISTAKES: &str = "\
workflows:
  - name: inbox
terminal_workflows:
  - name: fine
    command: touch
    args: [ran]
    expect: [anything]
  - name: inbox
    command: ./bin/inbox
    screen: { rows: 24, columns: 80 }
    input: [hello<enter>]
    expect: ['\"hello\"', it is]
    nevr: [panicked]
    budget: { duration: 45 }
";

#[test]
fn a_refusal_lists_every_problem_and_runs_nothing() {
    let folder = Folder::empty();
    folder.write("antifailure.yaml", MISTAKES);
    let ran = folder.run("run --only fine --json --junit j.xml --markdown m.md");
    insta::assert_snapshot!("refusal", ran.ends(2, &[]).stderr);
    assert!(!folder.path("ran").exists());
    assert!(folder.read("j.xml").contains("errors=\"1\"") && folder.read("m.md").contains("WF014"));

    let problem = json!({
        "file": "antifailure.yaml", "line": 13, "column": 5, "code": "WF010",
        "message": "a workflow has no key `nevr`", "mend": "did you mean `never`?",
    });
    assert_eq!(ran.json()["problems"][4], problem);
    assert_eq!(folder.run("check").ends(2, &[]).stderr, ran.stderr);
    assert_eq!(folder.run("check --json").ends(2, &[]).json(), ran.json());
    folder.run("doctor").ends(
        1,
        &[
            "FAIL  manifest: antifailure.yaml is refused: 6 problems",
            "WF022",
        ],
    );
}

#[test]
fn check_and_doctor_run_nothing() {
    let absent = piped(
        "",
        json!({ "name": "other", "command": "./absent", "expect": "hello" }),
    );
    let folder = Folder::with([piped("touch ran", json!({ "expect": "hello" })), absent]);
    folder
        .run("check")
        .ends(0, &["tui-test.yaml is valid: 2 workflows"]);
    let ran = folder.run("doctor");
    ran.ends(
        0,
        &[
            "ok    tmux",
            "ok    manifest",
            "warn  workflow other: `./absent` is not an executable file",
        ],
    );
    assert!(!folder.path("ran").exists() && !ran.stdout.contains("workflow it"));
    Folder::empty()
        .run("check")
        .ends(2, &["WF001", "tui-test init"]);
}

#[test]
fn init_adds_a_manifest_that_passes_and_overwrites_nothing() {
    let folder = Folder::empty();
    folder.run("init").ends(0, &["created tui-test.yaml"]);
    folder.run("run").ends(0, &["2 passed"]);
    folder.write("tui-test.yaml", "mine");
    folder.run("init").ends(2, &["already here"]);
    assert_eq!(folder.read("tui-test.yaml"), "mine");
}

#[test]
fn init_adds_a_scenario_to_a_cargo_package() {
    let package = "# mine\n[package]\nname = \"app\" # kept\nedition = \"2021\"\n";
    let folder = Folder::empty();
    folder.write("Cargo.toml", package);
    folder.write("src/lib.rs", "");
    folder.run("init --library nowhere").ends(2, &["--library"]);
    assert!(!folder.path("tests").exists());
    folder.run("init").ends(0, &["cargo test --test tui"]);
    let edited = folder.read("Cargo.toml");
    assert!(
        edited.starts_with(package) && edited.contains("harness = false"),
        "{edited}"
    );

    let metadata = Command::new(env!("CARGO"))
        .args(["metadata", "--no-deps", "--offline"])
        .current_dir(folder.path(""))
        .output();
    let metadata: serde_json::Value = serde_json::from_slice(&metadata.unwrap().stdout).unwrap();
    assert_eq!(
        metadata["packages"][0]["dependencies"][0]["name"],
        "tui-test"
    );
    assert_eq!(metadata["packages"][0]["targets"][1]["name"], "tui");

    folder
        .run("init")
        .ends(2, &["already has a test named `tui`"]);
    folder
        .run("init --manifest")
        .ends(0, &["created tui-test.yaml"]);
    assert_eq!(folder.read("Cargo.toml"), edited);
}

#[test]
fn bash_completes_a_flag() {
    let folder = Folder::empty();
    folder.write(
        "complete.bash",
        &folder.run("completions bash").ends(0, &[]).stdout,
    );
    let script = "source complete.bash; COMP_WORDS=(tui-test run --ju); COMP_CWORD=2; \
        $(complete -p tui-test | sed 's/.*-F \\([^ ]*\\).*/\\1/') tui-test --ju run; echo $COMPREPLY";
    let output = Command::new("bash")
        .args(["-c", script])
        .current_dir(folder.path(""))
        .output();
    assert_eq!(output.unwrap().stdout, b"--junit\n");
    folder.run("completions cmd").ends(2, &["zsh"]);
    assert_eq!(
        folder.run("schema").json()["anyOf"][0],
        json!({ "required": ["terminal_scenarios"] })
    );
}

#[test]
fn the_manual_has_every_flag_and_its_manifests_are_valid() {
    let folder = Folder::empty();
    let manual = include_str!("../../../docs/reference/cli.md");
    for command in ["run", "check", "init", "doctor"] {
        let help = folder.run(&format!("{command} --help")).stdout;
        let words = help.split(|c: char| !c.is_alphabetic() && c != '-');
        for flag in words.filter(|word| word.starts_with("--")) {
            assert!(
                manual.contains(flag),
                "docs/reference/cli.md lacks {command} {flag}"
            );
        }
    }
    let pages = [
        include_str!("../../../docs/reference/workflows.md"),
        include_str!("../../../docs/reference/yaml.md"),
        include_str!("../../../README.md"),
    ];
    for block in pages.iter().flat_map(|it| it.split("```yaml\n").skip(1)) {
        folder.write("tui-test.yaml", block.split_once("```").unwrap().0);
        assert_eq!(folder.run("check").ends(0, &[]).stderr, "");
    }
}
