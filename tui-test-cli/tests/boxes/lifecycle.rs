//! Real boxes from start to end, and what is left afterwards.

use std::fs::File;

use rustix::process::Signal;

use crate::podman::{BASE, Podman};
use crate::rig::{BIN, Rig, Run, eventually, now, owner};

/// A tmux server on a socket of the test's own.
struct DecoyTmux<'a>(&'a Rig);

impl DecoyTmux<'_> {
    fn call(&self, args: &str) -> std::process::Command {
        let mut command = self.0.command("tmux");
        command
            .arg("-S")
            .arg(self.0.path("tmux"))
            .args(args.split(' '));
        command
    }
}

impl Drop for DecoyTmux<'_> {
    fn drop(&mut self) {
        let _ = self.call("kill-server").output();
    }
}

#[test]
fn decoys_survive_every_command() {
    let rig = Podman::new();
    let tmux = DecoyTmux(&rig);
    tmux.call("new-session -d sleep 600").expect(0);
    let expired = format!(
        "--label=tui-test.box={} --label=tui-test.box.mode=detached --label=tui-test.box.started={} --label=tui-test.box.lifetime=1",
        owner(),
        now() - 60
    );
    // Our prefix without our label, and our label without our prefix.
    rig.decoy("--name=tui-test-box-theirs");
    rig.decoy(&format!("--name=heir {expired}"));
    rig.podman(&format!("create --name=stopped --network=none {BASE} sh"));
    rig.podman("volume create tui-test-box-theirs");
    rig.podman(&format!(
        "volume create --label=tui-test.box={} heir",
        owner()
    ));
    rig.podman("commit --quiet stopped");
    rig.podman(&format!(
        "commit --quiet --change=LABEL=tui-test.box={} stopped localhost/heir",
        owner()
    ));
    let held = || {
        (
            rig.containers(),
            rig.podman("ps --quiet"),
            rig.images(),
            rig.volumes(),
        )
    };
    let before = held();

    rig.decoy(&format!("--name=tui-test-box-expired {expired}"));
    rig.podman("pause tui-test-box-expired");
    let report =
        String::from_utf8(rig.command(BIN).arg("doctor").output().unwrap().stdout).unwrap();
    assert!(
        report.contains("tui-test-box-expired has expired") && !report.contains("heir"),
        "{report}"
    );

    let socket = rig.path("tmux").display().to_string();
    let mut run = rig.script(
        &format!("run --base {BASE}"),
        &format!("tmux kill-server; tmux -S {socket} kill-server"),
    );
    run.env("TMUX", format!("{socket},1,0"))
        .expect(1)
        .says("removed tui-test-box-expired");

    rig.write("keys", "git log --oneline; echo in $PWD; exit 3\n");
    rig.boxed("shell")
        .stdin(File::open(rig.path("keys")).unwrap())
        .expect(3)
        .says("a STAND-IN git repository")
        .says("Start the stand-in repository")
        .says("in /box/mock");

    rig.boxed("start --name theirs")
        .expect(125)
        .says("The name is taken, and nothing was removed");
    rig.boxed("stop theirs")
        .expect(125)
        .says("no detached box tui-test-box-theirs");
    assert_eq!(
        rig.boxed("start --name play").expect(0).out,
        "tui-test-box-play\n"
    );
    rig.boxed("start --name play")
        .expect(125)
        .says("The name is taken");
    rig.script("exec play", "echo kept >note; echo new >a.snap.new; exit 4")
        .expect(4);
    assert_eq!(rig.read("repo/a.snap.new"), "new\n");
    rig.boxed("clean")
        .expect(0)
        .says("removed image localhost/tui-test-box:")
        .says("podman rm --force tui-test-box-play");
    assert_eq!(rig.boxed("exec play -- cat note").expect(0).out, "kept\n");
    let saved = rig.podman("commit --quiet tui-test-box-play");
    rig.boxed("stop play").expect(0);
    rig.podman(&format!(
        "create --name=tui-test-box-done --network=none --label=tui-test.box={} {BASE} sh",
        owner()
    ));
    rig.boxed("clean")
        .expect(0)
        .says("removed container tui-test-box-done")
        .says("removed volume");

    // This fails if the user's untagged commit of a box has been taken for one of our images.
    rig.podman(&format!("rmi --no-prune {saved}"));
    assert_eq!(held(), before);
    tmux.call("has-session").expect(0);
}

#[test]
fn a_detached_box_ends_itself_after_its_grace() {
    let rig = Podman::new();
    let name = rig
        .boxed("start --lifetime 1h --cache-limit off")
        .expect(0)
        .out;
    // On a slow machine this one may expire before it is ready, and is then removed at once.
    let started = std::time::Instant::now();
    let mut short = rig.boxed("start --lifetime 1s --name short --cache-limit off");
    let was_ready = short.output().unwrap().status.success();
    eventually("the short one is gone", || {
        rig.containers() == [name.trim()]
    });
    assert!(
        !was_ready || started.elapsed().as_secs() >= 6,
        "it had its lifetime and its grace"
    );
    assert_eq!(
        rig.volumes().len(),
        4,
        "boxes that run at once have caches of their own"
    );
    rig.boxed("exec short -- ls")
        .expect(125)
        .says("its lifetime may have ended")
        .says(name.trim());

    // Ending the first clock by hand shows the order of events without a race against it.
    let mut stubborn = rig
        .script(
            &format!("exec {name}"),
            "trap 'echo warned; exit 9' TERM; echo running; sleep 600 & wait",
        )
        .until("running");
    let expire = r#"for p in /proc/[0-9]*; do grep -qsax 'sleep.3600.' $p/cmdline && kill ${p#/proc/}; done; :"#;
    rig.command("podman")
        .args(["exec", name.trim(), "sh", "-c", expire])
        .output()
        .unwrap();
    stubborn.expect(9).says("warned");
}

#[test]
fn five_runs_leave_what_one_leaves() {
    let rig = Podman::new();
    let run = |round: u32| {
        rig.write(
            "repo/ci/Containerfile",
            "ARG BASE\nFROM $BASE\nCOPY round /round\n",
        );
        rig.write("repo/ci/round", &format!("{round}\n"));
        let script = "cat /round; echo >>target/runs; grep -c '' target/runs; head -c 2000000 /dev/zero >target/big; exit 1";
        rig.script(
            &format!("run --containerfile ci/Containerfile --base {BASE}"),
            script,
        )
        .expect(1)
    };
    let left = || {
        (
            rig.podman("ps --all --external --quiet"),
            rig.images(),
            rig.volumes(),
            std::fs::read_dir(rig.path("tmp")).unwrap().count(),
        )
    };
    assert_eq!(run(1).out, "1\n1\n");
    let after_one = left();
    assert_eq!(
        (after_one.0.len(), after_one.1.len(), after_one.2.len()),
        (0, 2, 2)
    );
    // A changed input builds a new image under the same tag; the cache counts the runs.
    assert_eq!(run(1).omits("building").out, "1\n2\n");
    for round in 3..=5 {
        assert_eq!(run(round).out, format!("{round}\n{round}\n"));
    }
    assert_eq!(left(), after_one);

    let build = |step: &str| {
        rig.write(
            "repo/ci/Containerfile",
            &format!("FROM {BASE}\nRUN {step}\n"),
        );
        rig.boxed("run --containerfile ci/Containerfile")
    };
    build("exit 3")
        .expect(125)
        .says("failed to build the image");
    let mut slow = build("echo step $((6*7)) && sleep 600").until("step 42");
    slow.signal(Signal::INT);
    slow.expect(130);
    assert_eq!(left(), after_one);

    build("exit 3")
        .args(["--cache-limit", "1m"])
        .expect(125)
        .says("-target (1.9 MB) to stay under 1.0 MB");
    assert_eq!(rig.volumes(), after_one.2[..1]);
}

#[test]
fn an_interrupted_exec_ends_its_own_command_and_no_other() {
    let rig = Podman::new();
    rig.boxed("start --name play --cache-limit off").expect(0);
    let sleeper = |seconds: u32| {
        let script = format!("trap '' INT TERM HUP; sleep {seconds} & echo running; wait");
        rig.script("exec play", &script).until("running")
    };
    let sleeps = |seconds: u32| {
        let script = format!("grep -qsax 'sleep.{seconds}.' /proc/[0-9]*/cmdline && echo yes; :");
        rig.script("exec play", &script).expect(0).out == "yes\n"
    };
    let (_other, mut interrupted) = (sleeper(601), sleeper(602));
    eventually("both are asleep", || sleeps(601) && sleeps(602));
    interrupted.signal(Signal::TERM);
    interrupted.expect(143).omits("warning");
    assert_eq!((sleeps(601), sleeps(602)), (true, false));
}
