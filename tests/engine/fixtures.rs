//! The state that a fixture sets up, and a test's view of the sandbox.

use std::fs;
use std::os::unix::fs::{PermissionsExt, symlink};

use tui_test::{Fixture, GitRepo, Sandbox};

use crate::support::*;

fn stdout(sandbox: &Sandbox, script: &str) -> String {
    let output = sandbox.run(["sh", "-c", script]);
    assert!(output.status.success(), "{output:?}");
    String::from_utf8(output.stdout).unwrap()
}

#[test]
fn a_tree_is_copied_with_its_modes_and_inner_links() {
    let tree = tempfile::tempdir().unwrap();
    fs::create_dir_all(tree.path().join("a/empty")).unwrap();
    fs::write(tree.path().join("a/run"), "#!/bin/sh\necho ran\n").unwrap();
    fs::set_permissions(tree.path().join("a/run"), fs::Permissions::from_mode(0o555)).unwrap();
    symlink("a/run", tree.path().join("link")).unwrap();
    let mut fixture = script("test -d t/a/empty && t/link && echo changed > t/link");
    let mut term = fixture.copy(tree.path(), "t").launch().unwrap();
    term.wait_for("ran");
    assert!(term.wait_exit().success());
    assert_eq!(term.sandbox().read("t/a/run"), "changed\n");
    assert!(
        fs::read_to_string(tree.path().join("a/run"))
            .unwrap()
            .contains("ran")
    );

    symlink("../outside", tree.path().join("escape")).unwrap();
    assert!(
        fixture
            .launch()
            .unwrap_err()
            .to_string()
            .contains("outside the copied tree")
    );
}

#[test]
fn a_stand_in_comes_before_the_real_program() {
    let mut fixture = script("date");
    fixture
        .executable("date", "echo the stand-in")
        .env("PATH", "/usr/bin:/bin");
    fixture.launch().unwrap().wait_for("the stand-in");
}

#[test]
fn stand_ins_start_while_other_threads_fork() {
    std::thread::scope(|scope| {
        for _ in 0..8 {
            scope.spawn(|| {
                for _ in 0..15 {
                    let mut fixture = Fixture::new();
                    fixture.executable("app", "exit 5").command(["app"]);
                    assert_eq!(fixture.launch().unwrap().wait_exit().code(), Some(5));
                }
            });
        }
    });
}

#[test]
fn settings_merge_in_the_order_of_the_calls() {
    let mut fixture = script("read x");
    fixture.file("app/config.toml", "[keys]\nquit = \"q\"\nup = \"k\"\n");
    fixture.merge_toml("app/config.toml", "keys.quit = \"x\"");
    fixture.merge_json("state.json", r#"{"seen": 15, "theme": "dark"}"#);
    fixture.merge_json("state.json", r#"{"seen": 7}"#);
    let term = fixture.launch().unwrap();
    term.sandbox()
        .merge_toml("app/config.toml", "[keys]\nup = \"w\"");
    assert_eq!(
        term.sandbox().read("app/config.toml"),
        "[keys]\nquit = \"x\"\nup = \"w\"\n"
    );
    assert_eq!(
        term.sandbox().read("state.json"),
        "{\n  \"seen\": 7,\n  \"theme\": \"dark\"\n}\n"
    );
    fails_with("failed to merge into `state.json`", || {
        term.sandbox().merge_json("state.json", "{")
    });
    assert!(term.sandbox().read("state.json").contains("dark"));
}

#[test]
fn a_mock_repo_has_branches_and_the_same_hashes_every_time() {
    let repo = GitRepo::new()
        .file("a", "1")
        .commit("First")
        .branch("topic");
    let repo = repo
        .file("b", "2")
        .commit("Second")
        .checkout("main")
        .file("a", "dirty");
    let mut fixture = script("read x");
    fixture.git_repo("repo", repo).cwd("repo");
    let term = fixture.launch().unwrap();
    let log = "git log --format='%h %s %an%d' topic; git status --short";
    let seen = stdout(term.sandbox(), log);
    let plain: Vec<&str> = seen
        .lines()
        .map(|line| line.split_once(' ').unwrap().1)
        .collect();
    assert_eq!(
        plain,
        [
            "Second Tester (topic)",
            "First Tester (HEAD -> main)",
            "M a"
        ]
    );
    assert_eq!(stdout(fixture.launch().unwrap().sandbox(), log), seen);

    let error = script("")
        .git_repo("r", GitRepo::new().checkout("nope"))
        .launch()
        .unwrap_err();
    assert!(
        error.to_string().contains("invalid reference: nope"),
        "{error}"
    );
}

#[test]
fn a_path_that_leaves_the_sandbox_is_refused() {
    let outside = tempfile::tempdir().unwrap();
    let target = outside.path().join("x");
    let attempts = [
        script("").file("../x", "").launch(),
        script("").file("a/../../../x", "").launch(),
        script("").file(&target, "").launch(),
        script("").cwd("..").launch(),
        script("").env_path("A", "/etc").launch(),
        script("").log("../../x").launch(),
        script("")
            .git_repo("r", GitRepo::new().file("../../x", ""))
            .launch(),
    ];
    for attempt in attempts {
        assert!(
            attempt
                .unwrap_err()
                .to_string()
                .contains("leaves the sandbox")
        );
    }
    assert!(script("").executable("../x", "").launch().is_err());

    let term = sh("read x");
    let sandbox = term.sandbox();
    symlink(outside.path(), sandbox.path("out")).unwrap();
    symlink(&target, sandbox.path("dangling")).unwrap();
    fails_with("through a symbolic link", || sandbox.write("out/x", ""));
    fails_with("through a symbolic link", || sandbox.write("dangling", ""));
    assert!(!target.exists());
    sandbox.write("a/../b", "inside");
    assert_eq!(sandbox.read(sandbox.home().join("b")), "inside");
}

#[test]
fn a_test_reads_waits_for_and_runs_things() {
    let mut fixture = script("read x; echo saved > out.txt; mkfifo pipe; read x");
    fixture.setup(|sandbox| sandbox.write("where", sandbox.home().to_str().unwrap()));
    let mut term = fixture.env_path("DATA", "data").launch().unwrap();
    fails_with("failed to read `out.txt`", || {
        term.sandbox().read("out.txt")
    });
    times_out(&mut term, "for the file `out.txt`", |term| {
        term.wait_file("out.txt")
    });
    term.press("enter");
    term.wait_file("pipe");
    assert_eq!(term.sandbox().read("out.txt"), "saved\n");
    fails_with("not a regular file", || term.sandbox().read("pipe"));
    assert_eq!(
        stdout(term.sandbox(), "printf $DATA"),
        term.sandbox().read("where") + "/data"
    );

    let output = term
        .sandbox()
        .run(["sh", "-c", "sleep 600 & echo no >&2; exit 2"]);
    assert_eq!(
        (output.status.code(), &*output.stderr),
        (Some(2), &b"no\n"[..])
    );
}

#[test]
fn the_process_tree_names_parents() {
    let mut term = sh("sleep 600 & echo up; wait");
    term.wait_sandbox("sleep to start", |it| {
        it.processes().iter().any(|it| it.name() == "sleep")
    });
    let [shell, sleep] = term.sandbox().processes().try_into().unwrap();
    assert_eq!(
        (shell.name(), shell.parent(), shell.is_orphan()),
        ("sh", None, false)
    );
    assert_eq!(
        (sleep.args(), sleep.parent()),
        (
            &["sleep".to_owned(), "600".to_owned()][..],
            Some(shell.pid())
        )
    );
}

#[test]
fn sandbox_paths_are_masked_in_snapshots() {
    if !cfg!(target_os = "linux") || std::env::var_os("TUI_TEST_TMPDIR").is_some() {
        return skip("the snapshot has the length of a path in Linux's /tmp");
    }
    let mut term = script("pwd; echo $TMPDIR").size(12, 8).launch().unwrap();
    term.wait_exit();
    term.snapshot("paths");
}

#[test]
fn a_copy_keeps_no_way_back_to_the_original() {
    let outside = tempfile::tempdir().unwrap();
    let tree = outside.path().join("tree");
    std::fs::create_dir(&tree).unwrap();
    std::fs::write(tree.join("data"), "mine").unwrap();
    let copy = || crate::support::script("true").copy(&tree, "copy").launch();

    std::fs::write(tree.join(".git"), "gitdir: /repo/.git/worktrees/tree\n").unwrap();
    let error = copy().unwrap_err().to_string();
    assert!(error.contains("git would write through it"), "{error}");
    std::fs::write(tree.join(".git"), "gitdir: modules/tree\n").unwrap();
    copy().unwrap();

    std::os::unix::fs::symlink("../tree/data", tree.join("link")).unwrap();
    let error = copy().unwrap_err().to_string();
    assert!(error.contains("outside the copied tree"), "{error}");
}
