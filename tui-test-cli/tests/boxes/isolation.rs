//! What a command in a real box can and cannot do to the host.

use rustix::process::Signal;

use crate::podman::Podman;
use crate::rig::{Run, eventually};

#[test]
fn the_checkout_cannot_be_changed_and_only_results_come_back() {
    let mut rig = Podman::new();
    rig.write("repo/src/it's \"odd\".rs", "original\n");
    rig.git(&["add", "."]);
    let odd = rig.path("a, \"b\": c");
    rig.move_repo(&odd);
    let script = format!(
        r#"
        echo "user $(id -u) $(id -un), $(grep CapEff /proc/self/status), $(grep NoNewPrivs /proc/self/status)"
        echo "first $(cat /proc/1/comm), network $(ls /sys/class/net), passed $PASSED, kept ${{KEPT-out}} ${{http_proxy-out}}"
        echo files $(ls -A . "$HOME" "$CARGO_HOME") $(cat src/*)
        grep ' /box/host/repo ' /proc/self/mountinfo | grep -q ' ro,' && echo mounted read-only
        cat /box/host/repo/.env {home}/.cargo/credentials.toml
        echo changed >/box/host/repo/Cargo.toml
        echo changed >Cargo.toml && rm -r src Cargo.lock && echo changed the copy
        mkdir -p target/tui-test/one tests/snapshots
        echo report >target/tui-test/one/index.html
        echo pending >tests/snapshots/a.snap.new
        echo picture >tests/snapshots/a.snap.new.png
        echo inline >tests/.a.rs.pending-snap
        kill -s KILL -- -1
        exit 7"#,
        home = rig.path("home").display()
    );
    let mut run = rig.script("run -e PASSED", &script);
    run.envs([
        ("PASSED", "yes"),
        ("KEPT", "secret"),
        ("http_proxy", "secret"),
    ]);
    run.expect(7)
        .says("user 1000 box, CapEff:\t0000000000000000, NoNewPrivs:\t1")
        .says("init, network lo, passed yes, kept out out")
        .says("files .: .gitignore Cargo.lock Cargo.toml src target /box/cargo: /box/home: original\n")
        .says("mounted read-only")
        .says("changed the copy")
        .says("2 pending snapshot(s)")
        .omits("secret");
    let status = rig
        .command("git")
        .args(["status", "--short", "--untracked-files", "--no-renames"])
        .expect(0)
        .out;
    let changed: Vec<_> = status
        .lines()
        .filter(|line| !line.starts_with("A  "))
        .collect();
    assert_eq!(
        changed,
        [
            "?? target/tui-test/one/index.html",
            "?? tests/.a.rs.pending-snap",
            "?? tests/snapshots/a.snap.new",
            "?? tests/snapshots/a.snap.new.png"
        ]
    );
    assert_eq!(
        std::fs::read_to_string(odd.join("tests/snapshots/a.snap.new")).unwrap(),
        "pending\n"
    );
    assert_eq!(rig.containers(), [""; 0]);
}

#[test]
fn forks_memory_and_tmp_hit_their_caps() {
    let rig = Podman::new();
    let burst = "mkdir target/tui-test; i=0; while [ $i -lt 100 ]; do sleep 600 >/dev/null 2>&1 & i=$((i+1)); echo $i >target/tui-test/forks; done";
    let forks = || {
        rig.read("repo/target/tui-test/forks")
            .trim()
            .parse::<u32>()
            .unwrap()
    };
    rig.script("run --cache-limit off", burst).expect(0);
    assert_eq!(forks(), 100);
    // The count comes back although the sleepers still hold the whole allowance.
    rig.script("run --cache-limit off --pids 40", burst)
        .expect(2)
        .says("fork");
    assert!((20..40).contains(&forks()), "{}", forks());

    let greedy = "head -c 50000000 /dev/zero >/tmp/big; rm /tmp/big; x=x; for i in $(ls /bin /bin | head -n 28); do x=$x$x; done";
    rig.script("run --cache-limit off --memory 64m", greedy)
        .expect(137)
        .says("No space left")
        .says("memory cap");
    assert_eq!(rig.containers(), [""; 0]);
}

#[test]
fn an_interrupted_or_killed_run_leaves_no_container() {
    let rig = Podman::new();
    let stubborn = "trap '' INT TERM HUP; mkdir target/tui-test; echo so far >target/tui-test/log; echo running; sleep 600";
    let mut run = rig.script("run", stubborn).until("running");
    assert_eq!(rig.containers().len(), 1);
    run.signal(Signal::INT);
    run.expect(130).omits("warning: failed");
    assert_eq!(rig.read("repo/target/tui-test/log"), "so far\n");
    assert_eq!(rig.containers(), [""; 0]);

    let run = rig.script("run", stubborn).until("running");
    run.signal(Signal::KILL);
    eventually("the container is removed", || rig.containers().is_empty());
}

#[test]
fn real_failures_are_explained() {
    let rig = Podman::new();
    rig.boxed("run --network absent")
        .expect(125)
        .says("`--network none` needs none");
    rig.boxed("run --runtime /bin/false")
        .expect(125)
        .says("Choose another with `--runtime`");
    rig.boxed("run -- absent").expect(127).says("absent");
    assert_eq!(rig.containers(), [""; 0]);
}
