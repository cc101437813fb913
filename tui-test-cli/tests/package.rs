//! What `scripts/package` makes installs and runs without Rust, as in docs/how-to/install.md.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::process::Command;
use std::{env, fs, io, thread};

use tui_test_suite::project::{ROOT, Ran, at_a_desk};

const BINARY: &str = env!("CARGO_BIN_EXE_tui-test");
const VERSION: &str = env!("CARGO_PKG_VERSION");

/// pip does not check the RECORD that it is given.
const CHECK_RECORD: &str = r#"
import base64, csv, hashlib, sys, zipfile
wheel = zipfile.ZipFile(sys.argv[1])
[record] = [it for it in wheel.namelist() if it.endswith(".dist-info/RECORD")]
rows = {name: rest for name, *rest in csv.reader(wheel.read(record).decode().splitlines())}
assert sorted(rows) == sorted(wheel.namelist()) and rows.pop(record) == ["", ""]
for name, (digest, size) in rows.items():
    data = wheel.read(name)
    assert base64.urlsafe_b64decode(digest[len("sha256="):] + "=") == hashlib.sha256(data).digest()
    assert int(size) == len(data)
    print(name)
"#;

const LICENCES: [(&str, &str); 4] = [
    ("LICENSE-APACHE", "Apache License"),
    ("LICENSE-MIT", "Permission is hereby granted"),
    ("LICENSE-FONTS", "DejaVu"),
    ("LICENSE-THIRD-PARTY", "portable-pty"),
];

fn manifest(expected: &str) -> String {
    format!(
        r#"terminal_scenarios:
  - name: greets
    command: [/bin/sh, -c, "echo 'name?'; read name; echo hello $name"]
    size: 40x10
    steps:
      - wait: name?
      - {{ keys: ada<enter>, until: {expected} }}
      - exit: 0
"#
    )
}

/// Whether to skip, for want of Python. In CI that is a failure.
fn lacks_python(test: &str) -> bool {
    let mut python = Command::new("python3");
    let found = python.args(["-c", "import ensurepip, venv"]).output();
    if found.is_ok_and(|it| it.status.success()) {
        return false;
    }
    let reason = "it needs python3 with venv; see scripts/tools";
    let is_ci = env::var("CI").is_ok_and(|it| !matches!(&*it, "" | "0" | "false"));
    assert!(!is_ci, "{reason}");
    // The harness would hide what `eprintln!` prints.
    io::stderr()
        .write_all(format!("skipped {test}: {reason}\n").as_bytes())
        .unwrap();
    true
}

fn package(binary: impl AsRef<Path>, out: &Path, more: &[&str]) -> Ran {
    let mut script = at_a_desk(&format!("{ROOT}/scripts/package"));
    script.arg("--binary").arg(binary.as_ref());
    Ran::of(script.arg("--out").arg(out).args(more))
}

fn the_one(folder: &Path, ending: &str) -> PathBuf {
    let paths = fs::read_dir(folder).unwrap().map(|it| it.unwrap().path());
    let mut paths: Vec<_> = paths
        .filter(|it| it.to_string_lossy().ends_with(ending))
        .collect();
    assert_eq!(paths.len(), 1, "{paths:?}");
    paths.remove(0)
}

/// Runs a manifest that passes and one that fails, with nothing but `bin` on `PATH`.
fn runs_manifests(bin: &Path) {
    let project = tempfile::tempdir().unwrap();
    let project = project.path();
    let run = |expected| {
        fs::write(project.join("tui-test.yaml"), manifest(expected)).unwrap();
        let mut command = Command::new("tui-test");
        command.env_clear().env("PATH", bin).env("HOME", project);
        command.envs(env::vars_os().filter(|it| it.0 == "TUI_TEST_TIMEOUT_SCALE"));
        command.args(["run", "--junit", "junit.xml"]);
        let ran = Ran::of(command.current_dir(project));
        let junit = fs::read_to_string(project.join("junit.xml"));
        (junit.expect(&ran.text), ran)
    };

    let (junit, ran) = run("hello ada");
    ran.passed(&["1 passed"]);
    assert!(junit.contains("greets") && !junit.contains("<failure"));

    let (junit, ran) = run("hello bob");
    ran.failed(&["1 failed", "hello ada"]);
    assert_eq!(ran.code, Some(1));
    assert!(junit.contains("<failure"), "{junit}");
}

#[test]
fn the_wheel_and_the_archive_run_without_rust() {
    if lacks_python("the_wheel_and_the_archive_run_without_rust") {
        return;
    }
    let scratch = tempfile::tempdir().unwrap();
    let [dist, venv, unpacked] = ["dist", "a venv", "unpacked"].map(|it| scratch.path().join(it));
    // Each takes seconds.
    thread::scope(|scope| {
        scope.spawn(|| {
            Ran::of(Command::new("python3").args(["-m", "venv"]).arg(&venv)).passed(&[]);
        });
        package(BINARY, &dist, &["--tag", &format!("v{VERSION}")]).passed(&[".tar.gz", ".whl"]);
    });

    let wheel = the_one(&dist, ".whl");
    if cfg!(all(target_os = "linux", not(target_feature = "crt-static"))) {
        let tag = format!("-py3-none-linux_{}.whl", env::consts::ARCH);
        assert!(wheel.to_string_lossy().ends_with(&tag), "{wheel:?}");
    }
    let mut check = Command::new("python3");
    Ran::of(check.args(["-c", CHECK_RECORD]).arg(&wheel)).passed(&LICENCES.map(|it| it.0));
    let mut pip = Command::new(venv.join("bin/python"));
    pip.args("-I -m pip --isolated install --no-index --no-cache-dir".split(' '));
    Ran::of(pip.arg(&wheel)).passed(&["Successfully installed"]);
    runs_manifests(&venv.join("bin"));

    fs::create_dir(&unpacked).unwrap();
    let mut tar = Command::new("tar");
    tar.arg("-xzf").arg(the_one(&dist, ".tar.gz"));
    Ran::of(tar.current_dir(&unpacked)).passed(&[]);
    let folder = the_one(&unpacked, "");
    for (name, words) in LICENCES {
        let text = fs::read_to_string(folder.join(name)).unwrap();
        assert!(text.contains(words), "{name}");
    }
    runs_manifests(&folder);
}

#[test]
fn bad_input_is_refused_and_nothing_is_written() {
    if lacks_python("bad_input_is_refused_and_nothing_is_written") {
        return;
    }
    let scratch = tempfile::tempdir().unwrap();
    let [dist, missing, cut] = ["dist", "missing", "cut"].map(|it| scratch.path().join(it));
    fs::write(&cut, b"\x7fELF\x02\x01").unwrap();
    let refused = |ran: Ran, words| {
        ran.failed(&["error: ", words]).without("Traceback");
        assert!(!dist.exists());
    };

    refused(package(&missing, &dist, &[]), "missing: No such file");
    refused(package(&cut, &dist, &[]), "not a Linux or macOS executable");
    if cfg!(target_os = "linux") {
        refused(package("/bin/bash", &dist, &[]), "is not tui-test");
    }
    refused(package(BINARY, &cut, &[]), "is not a folder");
    refused(package(BINARY, &dist, &["--tag", "v0"]), "the tag is v0");
}
