//! What the program is given: its arguments, folder, variables, files and input.

use std::process::Command;

use serde_json::json;

use crate::rig::*;

#[test]
fn the_example_manifest_passes() {
    let examples = concat!(env!("CARGO_MANIFEST_DIR"), "/../examples");
    let output = Command::new(BINARY)
        .args(["run", examples, "--jobs", "2"])
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&output.stdout);
    assert!(
        output.status.success() && said.contains("5 passed"),
        "{said}"
    );
}

#[test]
fn no_shell_reads_the_arguments() {
    let args = ["[%s]", "$HOME", "*", "a b; c", ""];
    passes(piped(
        "",
        json!({ "command": "printf", "args": args, "expect": exactly("[$HOME][*][a b; c][]") }),
    ));
    is_blocked(
        piped("", json!({ "command": "echo hello", "expect": "hello" })),
        "is not on PATH",
    );
}

#[test]
fn cwd_is_relative_to_the_manifest() {
    let cat = |name, cwd, text| {
        piped(
            "cat here",
            json!({ "name": name, "cwd": cwd, "expect": exactly(text) }),
        )
    };
    let folder = Folder::with([
        cat("default", None, "beside"),
        cat("below", Some("sub"), "below"),
        cat("wrong", None, "caller"),
    ]);
    folder.write("app/tui-test.yaml", folder.read("tui-test.yaml"));
    for (path, text) in [
        ("here", "caller"),
        ("app/here", "beside"),
        ("app/sub/here", "below"),
    ] {
        folder.write(path, text);
    }
    folder
        .run("run app")
        .ends(1, &["passed default", "passed below", "failed wrong"]);
}

#[test]
fn a_program_that_cannot_start_is_blocked() {
    for mode in BOTH_MODES {
        is_blocked(
            mode("", json!({ "command": "./absent", "expect": "hello" })),
            "does not exist",
        );
        is_blocked(
            mode(
                "",
                json!({ "command": "./tui-test.yaml", "expect": "hello" }),
            ),
            "not an executable",
        );
        is_blocked(
            mode("echo hello", json!({ "cwd": "absent", "expect": "hello" })),
            "working directory",
        );
    }
}

#[test]
fn the_base_url_comes_from_the_flag_or_from_our_environment() {
    let folder = Folder::with([piped(
        "echo url=${AF_BASE_URL-unset}",
        json!({ "expect": "url" }),
    )]);
    let ours = [("AF_BASE_URL", "ours")];
    folder.run("run --watch").ends(0, &["│ url=unset"]);
    folder
        .run_with("run --watch", &ours)
        .ends(0, &["│ url=ours"]);
    folder
        .run_with("run --watch --base-url flag", &ours)
        .ends(0, &["│ url=flag"]);
}

#[test]
fn only_named_variables_reach_the_program() {
    let keys = json!({ "env": { "SET": 1 }, "inherit": ["KEPT"], "expect": exactly("[1][yes][]") });
    let folder = Folder::with([piped("echo \"[$SET][$KEPT][$SECRET]\"", keys)]);
    folder
        .run_with("run", &[("KEPT", "yes"), ("SECRET", "leak")])
        .ends(0, &[]);
    folder.run("run").ends(1, &["[1][][]"]);
}

#[test]
fn files_go_in_the_private_home() {
    let keys = |cwd| json!({ "files": { "in/a.txt": "planted" }, "cwd": cwd, "expect": "planted" });
    passes(piped("cat a.txt", keys("~/in")));
    passes(piped("cat ~/in/a.txt", keys(".")));
    fails(piped("cat in/a.txt", keys(".")), "exited with status 1");
}

#[test]
fn a_pipe_takes_lines_and_a_screen_takes_keys() {
    let script = "test -t 0 && stty size; read a; read b; echo \"[$a][$b]\"";
    let result = passes(piped(
        script,
        json!({ "input": ["<up>", "two"], "expect": exactly("[<up>][two]") }),
    ));
    assert_eq!(result["screens"], json!(["[<up>][two]"]));
    let input = ["<b><space>x<backspace>", "<enter>two<enter>"];
    passes(on_screen(
        script,
        json!({ "input": input, "expect": ["\"8 40\"", "\"[<b>][two]\""] }),
    ));
}

#[test]
fn a_pipe_ends_its_input_and_carries_standard_error() {
    let lines = vec!["a line that is long enough to fill a pipe many times over"; 5000];
    passes(piped(
        "wc -l >&2",
        json!({ "input": lines, "expect": exactly("5000") }),
    ));
    passes(piped(
        "cat; echo finished",
        json!({ "input": lines, "expect": "finished" }),
    ));
    fails(
        piped(
            "echo finished",
            json!({ "input": lines, "expect": "finished" }),
        ),
        "with lines unsent",
    );
}

#[test]
fn named_keys_follow_the_programs_modes() {
    let reader = |mode| format!("{RAW} printf '{mode}ready '; head -c 9 | od -An -tx1 | tr -d ' '");
    let keys = |hex| json!({ "input": ["<up>", "<f5><ctrl-a>"], "expect": exactly(hex) });
    passes(on_screen(&reader(""), keys("1b5b411b5b31357e01")));
    passes(on_screen(&reader("\\033[?1h"), keys("1b4f411b5b31357e01")));
}

#[test]
fn the_exit_status_is_judged_only_when_it_is_named() {
    for mode in BOTH_MODES {
        let result = passes(mode(
            "echo done; exit 4",
            json!({ "expect": "done", "never": "panic" }),
        ));
        assert!(
            result["reason"]
                .as_str()
                .unwrap()
                .ends_with("sh exited with status 4")
        );
        passes(mode(
            "echo done; sleep .2; exit 4",
            json!({ "expect": "done", "exit": 4 }),
        ));
        fails(
            mode("echo done; exit 4", json!({ "expect": "done", "exit": 0 })),
            "should have exited with status 0",
        );
        fails(
            mode(
                "echo done; kill -9 $$",
                json!({ "expect": "done", "exit": 0 }),
            ),
            "signal 9",
        );
    }
    let keys = json!({ "expect": "done", "exit": 0, "budget": { "duration": "2s" } });
    fails(piped("echo done; sleep 600", keys), "still running");
}

#[test]
fn nothing_outlives_a_workflow() {
    for mode in BOTH_MODES {
        let script =
            "(trap '' HUP; exec sleep 600) & echo $! >pid; echo $HOME >home; echo started; wait";
        let folder = Folder::with([mode(script, json!({ "expect": "started" }))]);
        folder.run("run").ends(0, &[]);
        let pid = rustix::process::Pid::from_raw(folder.read("pid").trim().parse().unwrap());
        assert!(rustix::process::test_kill_process(pid.unwrap()).is_err());
        assert!(!std::path::Path::new(folder.read("home").trim()).exists());
    }
}

#[test]
fn a_snapshot_fails_until_it_is_accepted_and_when_it_changes() {
    for (mode, file) in BOTH_MODES
        .into_iter()
        .zip(["tui-test__it.snap", "tui-test__it@40x8.snap"])
    {
        let keys = json!({ "expect": "pid", "snapshot": true, "mask": "\\d+", "exit": 0 });
        // A mask keeps its columns, so the pid has a fixed width.
        let folder = Folder::with([mode("printf 'pid %08d\\n' $$; cat word", keys)]);
        let pending = folder.path(&format!("snapshots/{file}.new"));
        folder.write("word", "first");
        folder
            .run_with("run", &[("CI", "true")])
            .ends(1, &["is new"]);
        folder
            .run_with("run", &[("TF_BUILD", "True")])
            .ends(1, &["is new"]);
        assert!(!pending.exists());
        folder.run("run --json").ends(1, &["is new"]).json();
        insta::Snapshot::from_file(&pending).unwrap();
        folder.run("run --update-snapshots").ends(0, &[]);
        assert!(!pending.exists());
        folder.run("run").ends(0, &[]);
        folder.write("word", "second");
        folder
            .run("run")
            .ends(1, &["has changed", "- │ first", "+ │ second"]);
    }
}

#[test]
fn a_crash_fails_though_every_expectation_is_met() {
    for mode in BOTH_MODES {
        let ending_with = |signal| {
            mode(
                &format!("ulimit -c 0; echo ready; read line; kill -{signal} $$"),
                json!({ "input": "<enter>", "expect": "ready", "never": "panic" }),
            )
        };
        fails(
            ending_with("SEGV"),
            "(SIGSEGV), and a crash is never a pass",
        );
        fails(ending_with("TERM"), "(SIGTERM), and a crash is never");
        passes(ending_with("WINCH"));
    }
}
