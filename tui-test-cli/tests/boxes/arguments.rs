//! The exact arguments that each engine gets, and that its own client accepts them.

use serde_json::json;

use crate::rig::{Rig, Run, on_path, owner};
use crate::stand_in::{StandIn, container};

/// Every kind of call that the commands make, and a transcript of them.
fn tour(engine: &str) -> (Vec<Vec<String>>, String) {
    let rig = StandIn::new();
    let (mut calls, mut transcript) = (Vec::new(), String::new());
    let mut step = |args: &str| {
        rig.boxed(args)
            .env("TUI_TEST_BOX_ENGINE", engine)
            .env("PASSED", "secret")
            .expect(0);
        transcript += &format!("$ tui-test box {args}\n");
        for call in rig.take_calls() {
            transcript += &format!("{}\n", rig.line(&call));
            calls.push(call);
        }
    };
    rig.write("repo/ci/Containerfile", "FROM scratch\n");
    step(
        "run --containerfile ci/Containerfile --base mine --rebuild --network none --runtime runc -e PASSED -e UNSET saves",
    );

    rig.reply("image-inspect.sh", r#"[ -f "$STAND_IN/pulled" ] || exit 1"#);
    rig.reply("pull.sh", r#": >"$STAND_IN/pulled""#);
    step("start --image ready --name play --lifetime 2m --pids 64 --memory 1g --cache-limit off");

    let root = rig.repo.to_str().unwrap();
    let labels = [
        ("mode", "detached"),
        ("directory", "/box/repo"),
        ("root", root),
        ("target", "target"),
    ];
    rig.holds(&[container("ID", "/tui-test-box-play", &labels)]);
    step("exec play -- ls -l");

    rig.reply("volume-ls.out", "tui-test-box-old-target\n");
    rig.reply("run.out", "11000000\ttui-test-box-old-target\n");
    rig.reply("image-ls.out", "UNTAGGED\n");
    rig.reply(
        "image-inspect.out",
        json!([{"Id": "UNTAGGED", "Config": {"Labels": {"tui-test.box": owner()}}}]),
    );
    step("stop play");

    let mut stopped = container("STOPPED", "tui-test-box-done", &[]);
    stopped["State"]["Status"] = json!("exited");
    rig.holds(&[stopped]);
    step("clean");
    (calls, transcript)
}

#[track_caller]
fn assert_transcript(engine: &str, transcript: &str) {
    insta::with_settings!({omit_expression => true, prepend_module_to_snapshot => false}, {
        insta::assert_snapshot!(engine, transcript);
    });
}

#[test]
fn docker_gets_these_and_its_client_parses_them() {
    let (calls, transcript) = tour("docker");
    assert_transcript("docker", &transcript);
    if on_path("docker").is_none() {
        return eprintln!("no docker client here, so the arguments were not put to it");
    }
    // The rig's DOCKER_HOST names no daemon. A call that gets as far as dialling it has been parsed.
    let rig = Rig::new();
    rig.write("repo/Containerfile", "FROM scratch\n");
    let parses = |args: &[String]| {
        let output = rig.command("docker").args(args).output().unwrap();
        let said = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
        if said.contains("no-daemon") {
            Ok(())
        } else {
            Err(said)
        }
    };
    for mut call in calls {
        if call[1] == "build" {
            call.splice(
                call.len() - 2..,
                ["Containerfile".to_owned(), ".".to_owned()],
            );
        }
        assert_eq!(parses(&call[1..]), Ok(()), "{call:?}");
    }
    for wrong in [
        "--http-proxy=false",
        "--mount=type=bind,wrong=1",
        "--memory=lots",
    ] {
        assert!(
            parses(&["create", wrong, "image"].map(String::from)).is_err(),
            "{wrong}"
        );
    }
}

/// Real podman runs these calls in the other modules.
#[test]
fn podman_gets_these() {
    assert_transcript("podman", &tour("podman").1);
}

fn create_line(rig: &StandIn) -> String {
    rig.take_lines()
        .into_iter()
        .find(|line| line.contains(" create --rm"))
        .unwrap()
}

#[test]
fn a_flag_beats_a_variable_which_beats_the_table() {
    let rig = StandIn::new();
    let manifest = "\u{feff}[workspace.metadata.tui-test.box]\r\nengine = 'podman'\r\npids = 100\r\nmemory = '1g'\r\n\
                    network = 'table'\r\nenv = ['A', 'B']\r\nimage = 'from-table'\r\n";
    rig.write("repo/Cargo.toml", manifest);
    rig.write(
        "repo/member/Cargo.toml",
        "[package]\nname = 'member'\nmetadata.tui-test.box.memory = '2g'\n",
    );
    let mut run = rig.boxed("run --pids 300");
    run.envs([
        ("TUI_TEST_BOX_PIDS", "200"),
        ("TUI_TEST_BOX_NETWORK", "variable"),
        ("A", "1"),
        ("B", "2"),
    ]);
    run.current_dir(rig.path("repo/member")).expect(0);
    let lines = rig.take_lines().join("\n");
    for part in [
        "podman image inspect from-table",
        "--pids-limit=300",
        "--network=variable",
        "--memory=2147483648",
        "--env=A --env=B",
        "--env=CARGO_TARGET_DIR=/box/repo/target",
        "--workdir=/box/repo/member ID cargo test\n",
    ] {
        assert!(lines.contains(part), "no {part} in {lines}");
    }
    rig.boxed("run --base mine")
        .expect(0)
        .says("building localhost/tui-test-box:");
}

#[test]
fn the_defaults_are_capped_and_name_no_network() {
    let rig = StandIn::new();
    rig.boxed("start").expect(0);
    let create = create_line(&rig);
    assert!(
        create.starts_with("docker ") && !create.contains("--network"),
        "{create}"
    );
    assert!(
        create.contains("--pids-limit=1024 --memory=8589934592")
            && create.ends_with("<timed.sh> box 21600 5"),
        "{create}"
    );
}

#[test]
fn only_the_projects_own_files_and_crates_are_copied() {
    let rig = StandIn::new();
    rig.write("repo/Cargo.lock", "[[package]]\nname = 'Serde'\nversion = '1.0.0'\nsource = 'registry+x'\n\
                                  [[package]]\nname = 'g'\nversion = '1.0.0'\nsource = 'git+file:///Tool.git?rev=1#1'\n");
    for file in [
        "home/.cargo/registry/cache/r/Serde-1.0.0.crate",
        "home/.cargo/registry/cache/r/private-1.0.0.crate",
        "home/.cargo/registry/index/r/config.json",
        "home/.cargo/registry/index/r/.cache/se/rd/serde",
        "home/.cargo/git/db/tool-1/HEAD",
        "home/.cargo/git/db/other-1/HEAD",
        "repo/new\nfile",
        "repo/deleted",
        "repo/closed",
        "repo/target/big",
        "repo/old.snap.new",
        "repo/nested/kept",
        "repo/nested/.env",
    ] {
        rig.write(file, "");
    }
    rig.git(&["add", "deleted"]);
    std::fs::remove_file(rig.path("repo/deleted")).unwrap();
    rig.git(&["init", "--quiet", "nested"]);
    rig.write("repo/nested/.git/info/exclude", ".env\n");
    rig.command("chmod").args(["0", "closed"]).expect(0);
    // Without these two capabilities, root is refused like anyone else.
    let mut run = rig.command("setpriv");
    run.args(
        rustix::process::getuid()
            .is_root()
            .then_some("--bounding-set=-dac_override,-dac_read_search"),
    );
    run.args([crate::rig::BIN, "box", "run"])
        .expect(0)
        .says(r#"left out "closed": Permission denied"#)
        .omits("deleted");
    assert_eq!(
        rig.read("engine/copied")
            .split_terminator('\0')
            .collect::<Vec<_>>(),
        [
            "repo/.gitignore",
            "repo/Cargo.lock",
            "repo/Cargo.toml",
            "repo/nested/kept",
            "repo/new\nfile",
            "cargo/registry/index/r/.cache/se/rd/serde",
            "cargo/registry/index/r/config.json",
            "cargo/registry/cache/r/Serde-1.0.0.crate",
            "cargo/git/db/tool-1",
        ]
    );
    let create = create_line(&rig);
    let binds: Vec<_> = create
        .split(' ')
        .filter_map(|word| word.strip_prefix("--mount=type=bind,source=/RIG/"))
        .collect();
    assert_eq!(
        binds,
        [
            "repo,target=/box/host/repo,ro=true",
            "home/.cargo/registry/index,target=/box/host/cargo/registry/index,ro=true",
            "home/.cargo/registry/cache,target=/box/host/cargo/registry/cache,ro=true",
            "home/.cargo/git/db,target=/box/host/cargo/git/db,ro=true",
        ]
    );
}

#[test]
fn a_package_outside_git_still_leaves_out_what_is_ignored() {
    let rig = StandIn::new();
    std::fs::remove_dir_all(rig.path("repo/.git")).unwrap();
    rig.boxed("run").expect(0);
    assert_eq!(
        rig.read("engine/copied"),
        "repo/.gitignore\0repo/Cargo.lock\0repo/Cargo.toml\0"
    );
}

#[test]
fn podman_gets_runc_only_where_crun_would_refuse() {
    let rig = StandIn::new();
    let hybrid = std::path::Path::new("/sys/fs/cgroup/unified").exists();
    for (cgroups, swapped) in [("v1", hybrid), ("v2", false)] {
        let host = json!({"cgroupVersion": cgroups, "ociRuntime": {"name": "crun"}});
        rig.reply(
            "info-podman.out",
            json!({"version": {"Version": "4"}, "host": host}),
        );
        rig.boxed("run --engine podman").expect(0);
        assert_eq!(
            create_line(&rig).starts_with("podman --runtime runc "),
            swapped,
            "{cgroups}"
        );
    }
}

#[test]
fn only_the_snap_of_docker_is_spared_no_new_privileges() {
    for (root, is_asked) in [
        ("/var/lib/docker", true),
        ("/var/snap/docker/common/var-lib-docker", false),
    ] {
        let rig = StandIn::new();
        rig.reply(
            "info-docker.out",
            json!({"ServerVersion": "28.2.2", "DockerRootDir": root}),
        );
        rig.boxed("start --image ready")
            .env("TUI_TEST_BOX_ENGINE", "docker")
            .expect(0);
        let calls = rig.take_lines().concat();
        assert!(calls.contains("--cap-drop=ALL"));
        assert_eq!(calls.contains("no-new-privileges"), is_asked);
    }
}
