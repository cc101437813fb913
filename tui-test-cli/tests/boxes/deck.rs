//! The example product's own scenarios, built and run by a real `cargo test` in a box with no network.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::podman::{BASE, Podman, RootFs};
use crate::rig::Run;

const SCALE: &str = "TUI_TEST_TIMEOUT_SCALE";

const UNREVIEWED: &str = r#"
#[tui_test::tui_scenario(command = ["sh", "-c", "echo from the box"])]
fn greets(term: &mut tui_test::Terminal) {
    term.wait_exit();
    term.snapshot("new");
}
"#;

fn ask(program: &str, flag: &str) -> PathBuf {
    Command::new(program).arg(flag).expect(0).out.trim().into()
}

/// The host's Rust, and as much of its C toolchain as linking takes.
fn with_toolchain() -> RootFs {
    let mut image = RootFs::new();
    image.programs("bash cc cut dirname env ld mv ps sed seq stty tail tr uname wc");
    let sysroot = ask("rustc", "--print=sysroot");
    let target = ask("rustc", "--print=target-libdir");
    let in_image = |path: &Path| Path::new("/rust").join(path.strip_prefix(&sysroot).unwrap());
    let target = target.parent().unwrap();
    image.add(target, &in_image(target));
    for entry in sysroot
        .join("lib")
        .read_dir()
        .unwrap()
        .map(|entry| entry.unwrap().path())
    {
        if entry.is_file() {
            image.add(&entry, &in_image(&entry));
        }
    }
    for program in ["bin/cargo", "bin/rustc"].map(|name| sysroot.join(name)) {
        image.program(&program, &in_image(&program));
    }
    for program in ["collect2", "lto-wrapper", "liblto_plugin.so"] {
        let path = ask("cc", &format!("-print-prog-name={program}"));
        let path = if path.is_absolute() {
            path
        } else {
            ask("cc", "-print-prog-name=collect2").with_file_name(program)
        };
        image.program(&path, &path);
    }
    let parts = "Scrt1.o crti.o crtn.o crtbeginS.o crtendS.o libgcc.a libgcc_s.so libc.so libc_nonshared.a libm.so \
                 libmvec.so.1 libdl.a libpthread.a librt.a libutil.a";
    for part in parts.split(' ') {
        let path = ask("cc", &format!("-print-file-name={part}"));
        if let Some(Ok(directory)) = path
            .is_absolute()
            .then(|| path.parent().unwrap().canonicalize())
        {
            image.add(&path, &directory.join(part));
        }
    }
    for data in [
        "/usr/lib/locale/C.utf8",
        "/lib/terminfo",
        "/usr/share/terminfo/x",
        "/usr/share/terminfo/t",
    ] {
        image.add(data.as_ref(), data.as_ref());
    }
    image
}

#[test]
fn decks_selftest_passes_with_no_network_and_a_failure_comes_back() {
    let rig = Podman::with(with_toolchain());
    // A copy, since results are written into the checkout.
    let copy = r#"tar -C "$0" --exclude=target --exclude=.git -c . | tar -x"#;
    let checkout = concat!(env!("CARGO_MANIFEST_DIR"), "/..");
    rig.command("sh").args(["-c", copy, checkout]).expect(0);
    rig.write("repo/examples/deck/tests/unreviewed.rs", UNREVIEWED);

    let cargo_home = std::env::var_os("CARGO_HOME").map_or_else(
        || std::env::home_dir().unwrap().join(".cargo"),
        PathBuf::from,
    );
    let mut run = rig.script(
        &format!("run --network none --base {BASE} --env {SCALE}"),
        "cargo test -p deck --test selftest && echo selftest passed && cargo test -p deck --test unreviewed",
    );
    run.env("CARGO_HOME", cargo_home)
        .envs(std::env::var_os(SCALE).map(|scale| (SCALE, scale)));
    run.expect(101)
        .says("Compiling deck")
        .says("selftest passed")
        .omits("ok. 0 passed")
        .says("1 pending snapshot(s)");

    let first_in = |directory| {
        rig.path(directory)
            .read_dir()
            .unwrap()
            .next()
            .unwrap()
            .unwrap()
            .path()
    };
    let pending = std::fs::read_to_string(first_in("repo/examples/deck/tests/snapshots")).unwrap();
    assert!(pending.contains("from the box"), "{pending}");
    assert!(first_in("repo/target/tui-test").exists());
    assert_eq!(rig.containers(), [""; 0]);
}
