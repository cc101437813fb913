//! Bad input, engines that fail, and the rules of the sweep and the lock, on the stand-in.

use std::io::Write;

use rustix::process::Signal;
use serde_json::json;

use crate::rig::{BIN, Run, now};
use crate::stand_in::{StandIn, container};

fn removals(rig: &StandIn) -> Vec<String> {
    let mut lines = rig.take_lines();
    lines.retain(|line| {
        line.split(' ')
            .any(|word| ["rm", "rmi", "prune"].contains(&word))
    });
    lines
}

#[test]
fn a_bad_setting_is_named_with_its_place_before_any_engine_is_called() {
    let rig = StandIn::new();
    for (args, message) in [
        (
            "run --pids 0",
            r#"--pids is "0": expected a number from 16"#,
        ),
        (
            "run --memory 8",
            r#"--memory is "8": expected a size such as 8g"#,
        ),
        ("run --engine lxc", "expected docker or podman"),
        ("run --image=--privileged", "expected a name"),
        (
            "run --image a --base b",
            "--image uses an image as it is, and --base builds one",
        ),
        ("run --containerfile absent", "expected a file that exists"),
        (
            "run -e TOKEN=secret",
            "--env takes names only: export TOKEN",
        ),
        ("run -e AWS*", "not a variable's name"),
        ("run -e TMUX", "cannot be passed"),
        ("start --lifetime 0s", "expected a time from 1s"),
        ("start --name a/b", "is not a box's name"),
    ] {
        rig.boxed(args).expect(2).says(message).omits("secret");
    }
    rig.boxed("run")
        .env("TUI_TEST_BOX_CACHE_LIMIT", "big")
        .expect(2)
        .says(r#"TUI_TEST_BOX_CACHE_LIMIT is "big""#);
    for (line, message) in [
        (
            "pid = 1",
            "`pid` in [package.metadata.tui-test.box] of /tmp/",
        ),
        ("env = [1]", "wrong type"),
        ("=", "line 2"),
    ] {
        rig.write(
            "repo/Cargo.toml",
            &format!("[package.metadata.tui-test.box]\n{line}\n"),
        );
        rig.boxed("run").expect(2).says(message);
    }
    assert_eq!(rig.take_lines(), [""; 0]);
}

#[test]
fn a_home_is_never_the_project() {
    let rig = StandIn::new();
    rig.git(&["init", "--quiet", "../home"]);
    rig.boxed("run")
        .current_dir(rig.path("home"))
        .expect(2)
        .says("holds your home directory");
    rig.boxed("run")
        .current_dir(rig.path("home/.cargo"))
        .expect(2)
        .says("neither a git checkout nor a cargo package");
}

#[test]
fn the_first_engine_that_works_is_used() {
    let rig = StandIn::new();
    rig.reply(
        "info-docker.out",
        json!({"ServerVersion": "", "ServerErrors": ["Cannot connect to the Docker daemon"]}),
    );
    rig.boxed("run").expect(0);
    assert!(
        rig.take_lines()[1..]
            .iter()
            .all(|line| line.starts_with("podman "))
    );
    rig.boxed("run --engine docker")
        .expect(125)
        .says("docker: Cannot connect")
        .omits("podman");
    rig.reply("info-podman.err", "cannot clone");
    rig.boxed("run").expect(125).says("no container engine works\n  docker: Cannot connect to the Docker daemon\n  podman: cannot clone");
    rig.boxed("run")
        .env("PATH", rig.path("home"))
        .expect(125)
        .says("podman: not on PATH");
}

#[test]
fn an_engine_that_cannot_cap_is_refused() {
    let rig = StandIn::new();
    rig.reply(
        "info-docker.out",
        json!({"ServerVersion": "1", "PidsLimit": true, "MemoryLimit": false}),
    );
    rig.reply(
        "info-podman.out",
        json!({"version": {"Version": "4"}, "host": {"cgroupControllers": []}}),
    );
    rig.boxed("run --engine docker")
        .expect(125)
        .says("docker cannot cap memory here");
    rig.boxed("run --engine podman")
        .expect(125)
        .says("podman cannot cap pids here");
}

#[test]
fn a_failed_start_is_explained_and_its_container_removed() {
    let rig = StandIn::new();
    for (said, advice) in [
        (
            "Error response from daemon: network bridge not found",
            "`--network none` needs none",
        ),
        (
            "Error: OCI runtime error: crun: cgroups in hybrid mode not supported",
            "Choose another with `--runtime`",
        ),
    ] {
        rig.reply("start.err", said);
        for verb in ["run", "start"] {
            assert_eq!(rig.boxed(verb).expect(125).says(said).says(advice).out, "");
            assert_eq!(removals(&rig), ["docker rm --force --volumes ID"]);
        }
    }
}

#[test]
fn a_pass_whose_results_are_lost_fails() {
    let rig = StandIn::new();
    rig.reply(
        "exec.sh",
        r#"case "$*" in *'# collect'*) echo 'no space' >&2; exit 2 ;; *'ID false') exit 1 ;; esac"#,
    );
    rig.boxed("run -- true")
        .expect(125)
        .says("failed to bring the results back: no space");
    rig.boxed("run -- false").expect(1);
}

#[test]
fn the_sweep_takes_only_our_expired_detached_boxes() {
    let rig = StandIn::new();
    let started = (now() - 3600).to_string();
    let aged = |id, name, mode, lifetime| {
        container(
            id,
            name,
            &[
                ("mode", mode),
                ("started", &started),
                ("lifetime", lifetime),
            ],
        )
    };
    let mut foreign = aged("FOREIGN", "tui-test-box-f", "detached", "60");
    foreign["Config"]["Labels"]["tui-test.box"] = json!("uid-4242");
    rig.holds(&[
        json!({"Id": "UNREADABLE"}),
        aged("GARBLED", "tui-test-box-g", "detached", "soon"),
        aged(
            "ENDLESS",
            "tui-test-box-n",
            "detached",
            "18446744073709551615",
        ),
        aged("EXPIRED", "/tui-test-box-e", "detached", "60"),
        aged("LONGER", "tui-test-box-l", "detached", "7200"),
        aged("SHELL", "tui-test-box-s", "interactive", "60"),
        aged("HEIR", "their-own", "detached", "60"),
        foreign,
    ]);
    let report =
        String::from_utf8(rig.command(BIN).arg("doctor").output().unwrap().stdout).unwrap();
    assert!(
        report.contains("tui-test-box-e has expired") && report.matches("expired").count() == 1,
        "{report}"
    );
    assert_eq!(removals(&rig), [""; 0]);
    rig.boxed("start --lifetime 1s")
        .expect(0)
        .says("removed tui-test-box-e");
    assert_eq!(removals(&rig), ["docker rm --force --volumes EXPIRED"]);
}

#[test]
fn the_ceiling_keeps_caches_in_use_and_then_the_newest() {
    let rig = StandIn::new();
    let names = ["new", "old", "busy"].map(|stem| format!("tui-test-box-{stem}-target"));
    rig.reply("volume-ls.out", names.join("\n"));
    rig.reply(
        "run.out",
        names.map(|name| format!("{}\t{name}\n", 4 << 20)).concat(),
    );
    rig.holds(&[container(
        "B",
        "tui-test-box-b",
        &[("cache", "tui-test-box-busy")],
    )]);
    rig.boxed("start")
        .expect(0)
        .says("removed cache volume tui-test-box-old-target (4.0 GB) to stay under 10.0 GB");
    assert_eq!(removals(&rig), ["docker volume rm tui-test-box-old-target"]);
    for limit in ["12g", "off"] {
        rig.boxed("start --cache-limit").arg(limit).expect(0);
        assert_eq!(removals(&rig), [""; 0]);
    }
}

#[test]
fn low_disk_is_a_warning_and_an_unknown_disk_is_not() {
    let rig = StandIn::new();
    let small = ["/dev", "/dev/shm", "/run", "/proc/sys"]
        .into_iter()
        .find(|path| {
            rustix::fs::statvfs(*path)
                .is_ok_and(|disk| disk.f_blocks > 0 && disk.f_bavail * disk.f_frsize < 20 << 30)
        });
    for (storage, warns) in small
        .map(|path| (path, true))
        .into_iter()
        .chain([("/in/a/virtual/machine", false)])
    {
        rig.reply(
            "info-docker.out",
            json!({"ServerVersion": "1", "DockerRootDir": storage}),
        );
        assert_eq!(
            rig.boxed("run").expect(0).err.contains(" is free in "),
            warns,
            "{storage}"
        );
    }
}

#[test]
fn worktrees_take_turns_from_the_build_until_the_container_runs() {
    let rig = StandIn::new();
    rig.git(&["commit", "--quiet", "--message", "First"]);
    rig.git(&["worktree", "add", "--quiet", "../other"]);
    rig.command("mkfifo").arg(rig.path("engine/gate")).expect(0);
    rig.reply("build.sh", r#"echo compiling; read -r _ <"$STAND_IN/gate""#);
    rig.reply(
        "start.sh",
        r#"flock --nonblock "$HOME/.cache/tui-test/box.lock" true && exit 9"#,
    );
    rig.reply(
        "exec.sh",
        r#"case "$*" in *'ID hold') echo holding; read -r _ ;; esac"#,
    );

    let mut first = rig.boxed("run -- hold").until("compiling");
    let mut impatient = rig
        .boxed("clean")
        .until("waiting for another `tui-test box`");
    impatient.signal(Signal::INT);
    impatient.expect(130);
    let mut second = rig
        .boxed("run --image ready")
        .current_dir(rig.path("other"))
        .until("waiting for another");
    assert!(rig.is_locked() && !rig.take_lines().iter().any(|line| line.contains("create")));

    rig.write("engine/gate", "open\n");
    // The second ends while the first's command is still running.
    second.expect(0);
    first
        .child
        .stdin
        .take()
        .unwrap()
        .write_all(b"done\n")
        .unwrap();
    first.expect(0);
    let mut volumes: Vec<_> = rig
        .take_calls()
        .into_iter()
        .filter(|call| call[1..3] == ["volume", "create"])
        .collect();
    volumes.sort();
    volumes.dedup();
    assert_eq!(
        volumes.len(),
        2,
        "worktrees share their caches: {volumes:?}"
    );
}

#[test]
fn doctor_tries_confinement_and_fails_only_if_it_is_required() {
    let rig = StandIn::new();
    let report = |switch: &str| {
        let output = rig
            .command(BIN)
            .arg("doctor")
            .env("TUI_TEST_CONFINE", switch)
            .output()
            .unwrap();
        String::from_utf8(output.stdout).unwrap()
    };
    assert!(report("1").contains("ok    confinement: bubblewrap works"));
    std::os::unix::fs::symlink("/bin/false", rig.path("engine/bwrap")).unwrap();
    assert!(report("0").contains("warn  confinement: failed to confine"));
    assert!(report("1").contains("FAIL  confinement: failed to confine"));
}

#[test]
fn a_hangup_ends_a_run_unless_it_is_ignored() {
    let rig = StandIn::new();
    rig.reply(
        "exec.sh",
        r#"case "$*" in *'ID hold') kill -s HUP $PPID ;; esac"#,
    );
    for (disposition, status) in [("--default-signal=HUP", 129), ("--ignore-signal=HUP", 0)] {
        rig.command("env")
            .args([disposition, BIN, "box", "run", "--", "hold"])
            .expect(status);
    }
}

#[test]
fn the_commands_that_start_suggests_name_a_chosen_engine() {
    let rig = StandIn::new();
    rig.boxed("start --name play --engine podman")
        .expect(0)
        .says("tui-test box exec --engine podman tui-test-box-play")
        .says("tui-test box stop --engine podman tui-test-box-play");
    rig.boxed("start --name play").expect(0).omits("--engine");
}
