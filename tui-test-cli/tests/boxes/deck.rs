//! The example product's own scenarios, built and run by a real `cargo test` in a box with no network.

use std::path::{Path, PathBuf};
use std::process::Command;

use crate::podman::{BASE, Podman, RootFs};
use crate::rig::Run;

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
#[ignore = "deck has no selftest yet"]
fn decks_selftest_passes_with_no_network() {
    let rig = Podman::with(with_toolchain());
    let cargo_home = std::env::var_os("CARGO_HOME").map_or_else(
        || std::env::home_dir().unwrap().join(".cargo"),
        PathBuf::from,
    );
    let mut run = rig.boxed(&format!("run --network none --base {BASE} -e TUI_TEST_TIMEOUT_SCALE -- cargo test -p deck --test selftest"));
    run.current_dir(concat!(env!("CARGO_MANIFEST_DIR"), "/.."));
    run.env("CARGO_HOME", cargo_home)
        .env("CARGO_TARGET_DIR", rig.path("target"));
    run.envs(
        std::env::var_os("TUI_TEST_TIMEOUT_SCALE").map(|scale| ("TUI_TEST_TIMEOUT_SCALE", scale)),
    );
    run.expect(0)
        .says("Compiling deck")
        .says("test result: ok.")
        .omits("ok. 0 passed");
    assert_eq!(rig.containers(), [""; 0]);
}
