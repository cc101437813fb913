//! A run of scenarios: sizes, snapshots, reports, repeats and variables, and the warnings for workflows.

use std::fs;

use serde_json::json;

use crate::rig::*;

#[test]
fn the_first_manifest_of_the_manual_and_the_readme_pass() {
    for page in [
        include_str!("../../../docs/reference/yaml.md"),
        include_str!("../../../README.md"),
    ] {
        let block = page.split("```yaml\n").nth(1).unwrap();
        let block = block.split_once("```").unwrap().0;
        Folder::of(block).play("run", &[]).ends(0, &["1 passed"]);
    }
}

#[test]
fn each_size_is_a_test_with_snapshots_of_its_own() {
    let folder = Folder::of(
        "terminal_scenarios:
- name: a
  command: [sh, -c, 'stty size; printf \"$TEXT\\\\n\"; echo $$; read n']
  inherit: TEXT
  sizes: [20x4, 30x5]
  mask_region: { row: 2 }
  steps:
  - wait: { cursor_at: [3, 0] }
  - snapshot: plain
  - snapshot: { name: styled, styled: true }
  - snapshot: { name: top, within: { row: 0 } }
",
    );
    let run = |flags: &str, text| folder.play(&format!("run {flags}"), &[("TEXT", text)]);
    let new = run("--only a@20x4", "fig");
    new.ends(
        1,
        &[
            "a@20x4__plain.snap is new",
            "also: ",
            "--update-snapshots",
            ".yaml:9",
        ],
    );
    assert!(!new.stdout.contains("cargo"), "{}", new.stdout);
    run("--update-snapshots", "fig").ends(0, &["2 passed"]);
    assert_eq!(fs::read_dir(folder.path("snapshots")).unwrap().count(), 6);
    let top = folder.read("snapshots/tui-test__a@30x5__top.snap");
    assert!(top.contains("5 30") && !top.contains("fig"), "{top}");
    run("--only a", "fig").ends(0, &["2 passed"]);

    let bold = run("--only a@20x4", r"\033[1mfig\033[m");
    bold.ends(1, &["__styled.snap has changed"]);
    assert!(!bold.stdout.contains("also: "), "{}", bold.stdout);
    let other = run("--only a@20x4", "figs");
    other.ends(1, &["__plain.snap has changed", "+ │ figs"]);
    assert!(!other.stdout.contains("__top"), "{}", other.stdout);
}

#[test]
fn every_report_names_the_step_that_failed() {
    let folder = Folder::of(
        "terminal_scenarios:
- name: a
  command: [sh, -c, 'echo Ready; read n; echo Saved']
  steps:
  - wait: Ready
  - { press: enter, until: Savd }
  - exit: 0
",
    );
    let ran = folder.play("run --json --watch --junit j.xml --markdown m.md", &[]);
    ran.ends(
        1,
        &[
            "tui-test.yaml:6",
            "nearest: \"Saved\"",
            "a: press enter",
            "│ Saved",
        ],
    );
    assert_eq!(ran.json()["workflows"][0]["line"], 6);
    assert_eq!(ran.json()["workflows"][0]["screens"][0], "Ready");
    assert!(folder.read("j.xml").contains("line=\"6\""));
    assert!(
        folder
            .read("m.md")
            .contains("3. `press enter, until \"Savd\"`")
    );
}

#[test]
fn similar_text_is_not_offered_from_a_crash() {
    for (opening, has_crashed) in [("Traceback (most recent call last):", true), ("No", false)] {
        let script = format!("'echo \"{opening}\"; echo Error: not enclosed; exit 1'");
        let folder = Folder::of(&format!(
            "terminal_scenarios:
- {{ name: a, command: [sh, -c, {script}], steps: [wait: saved] }}
terminal_workflows:
- {{ name: b, command: sh, args: [-c, {script}], screen: {{}}, expect: '\"saved\"' }}
"
        ));
        let ran = folder.play("run", &[]);
        ran.ends(1, &["2 failed"]);
        let counts =
            ["| Traceback", "nearest: \"enclosed\""].map(|it| ran.stdout.matches(it).count());
        let wanted = if has_crashed { [2, 0] } else { [0, 2] };
        assert_eq!(counts, wanted, "{}", ran.stdout);
    }
}

#[test]
fn never_costs_no_wait() {
    // Neither would end within the life of this test if it waited for its timeout.
    let folder = Folder::of(
        "terminal_scenarios:
- { name: a, command: [sh, -c, 'echo Ready; read n'], timeout: 5h, never: Oops, steps: [wait: Ready] }
- { name: b, command: [sh, -c, 'echo Oops; read n'], timeout: 5h, never: Oops, steps: [wait: Ready] }
",
    );
    folder
        .play("run", &[])
        .ends(1, &["passed a", "failed b", "must never appear"]);
}

#[test]
fn a_failing_status_that_no_step_checks_is_a_warning() {
    for (status, steps, is_warned) in [(2, "", true), (0, "", false), (2, ", exit: 2", false)] {
        let folder = Folder::of(&format!(
            "terminal_scenarios:\n- {{ name: a, command: [sh, -c, exit {status}], steps: [wait: {{ exited: true }}{steps}] }}"
        ));
        let ran = folder.play("run", &[]);
        assert_eq!(
            ran.ends(0, &[]).stdout.contains("exited with status"),
            is_warned
        );
    }
}

#[test]
fn never_alone_is_not_met_by_a_program_that_could_not_run() {
    for (script, status) in [("exit 127", 1), ("exit 0", 0)] {
        let folder = Folder::of(&format!(
            "terminal_scenarios:\n- {{ name: a, command: [sh, -c, {script}], never: Oops, steps: [settle] }}"
        ));
        folder.play("run", &[]).ends(status, &[]);
    }
}

/// A manifest of each form, whose one test runs `script` and wants it to succeed.
fn in_both_forms(script: &str) -> [Folder; 2] {
    let script = format!("cd \"$HERE\"; {script}");
    let scenario = json!({ "name": "it", "command": ["sh", "-c", script], "inherit": "HERE", "steps": [{ "exit": 0 }] });
    [
        Folder::of(&json!({ "terminal_scenarios": [scenario] }).to_string()),
        Folder::with([on_screen(&script, json!({ "inherit": "HERE", "exit": 0 }))]),
    ]
}

fn run_here(folder: &Folder, flags: &str, env: &[(&str, &str)]) -> Ran {
    let here = folder.path("");
    let env = [env, &[("HERE", here.to_str().unwrap())]].concat();
    folder.play(&format!("run {flags}"), &env)
}

#[test]
fn both_forms_repeat_up_to_the_first_failure() {
    for folder in in_both_forms("echo >>runs; [ $(wc -l <runs) != 4 ]") {
        let run = |flags, env| {
            folder.write("runs", "");
            (run_here(&folder, flags, env), folder.read("runs").len())
        };
        assert_eq!(run("", &[]).1, 1);
        let (ran, runs) = run("--repeat 3", &[("TUI_TEST_REPEAT", "9")]);
        ran.ends(0, &["in each of 3 rounds"]);
        assert_eq!(runs, 3);
        let (ran, runs) = run("--chaos 7", &[("TUI_TEST_REPEAT", "9")]);
        ran.ends(
            1,
            &[
                "failed in round 4 of 9",
                "rerun: TUI_TEST_CHAOS=10 tui-test run",
            ],
        );
        assert_eq!(runs, 4);
        let variables = [("TUI_TEST_CHAOS", "7"), ("TUI_TEST_KEYBOARD", "all")];
        let (ran, _) = run("--repeat 2", &variables);
        ran.ends(1, &["failed in round 4 of 6", "rerun: TUI_TEST_CHAOS=8 "]);
        run("--repeat 0", &[]).0.ends(2, &["--repeat"]);
        run("--chaos tui-test.yaml", &[])
            .0
            .ends(2, &["after the manifest"]);
    }
}

#[test]
fn both_forms_follow_the_variables_and_are_blocked_by_a_wrong_one() {
    for folder in in_both_forms("true") {
        let page = folder.path("out/tui-test.yaml/it/summary.html");
        let output = ("TUI_TEST_OUTPUT", "out");
        run_here(&folder, "", &[output]).ends(0, &[]);
        assert!(!page.exists());
        run_here(&folder, "", &[output, ("TUI_TEST_RECORD", "1")]).ends(0, &[]);
        assert!(page.exists());
        for name in ["REPEAT", "CHAOS", "KEYBOARD", "TIMEOUT_SCALE", "CONFINE"] {
            let name = format!("TUI_TEST_{name}");
            run_here(&folder, "", &[(&name, "often")]).ends(3, &[&name]);
        }
    }
}

#[test]
fn a_workflow_is_warned_of_and_keeps_its_verdict() {
    let script = "echo Total: 99; read n; echo Done";
    let keys = json!({ "input": ["<entr><enter>"], "expect": ["Total: 42", "Done"] });
    let folder = Folder::with([on_screen(script, keys)]);
    folder
        .run("check")
        .ends(0, &["warning[WF040]", "warning[WF041]"]);
    let ran = folder.run("run --json");
    ran.ends(0, &["warning[WF040]", "held before any input"]);
    assert_eq!(ran.json()["warnings"].as_array().unwrap().len(), 2);
    let warnings = ran.json()["workflows"][0]["warnings"].to_string();
    assert!(
        warnings.contains("Total") && !warnings.contains("Done"),
        "{warnings}"
    );

    let keys = json!({ "input": ["<enter>"], "expect": ["Done"] });
    let ran = Folder::with([on_screen(script, keys)]).run("run --json");
    assert!(!format!("{:?}", ran.ends(0, &[])).contains("warning"));
}

#[test]
fn a_workflow_may_check_only_its_exit_or_its_snapshot() {
    for mode in BOTH_MODES {
        let exits = |status| Folder::with([mode("exit 3", json!({ "exit": status }))]);
        exits(3).play("run", &[]).ends(0, &["every check passed"]);
        exits(0).play("run", &[]).ends(1, &["status 3"]);

        let folder = Folder::with([mode("cat text", json!({ "snapshot": true }))]);
        folder.write("text", "fig");
        folder.play("run --update-snapshots", &[]).ends(0, &[]);
        folder.play("run", &[]).ends(0, &[]);
        folder.write("text", "plum");
        folder.play("run", &[]).ends(1, &["has changed", "plum"]);
    }
}
