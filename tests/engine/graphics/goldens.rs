//! PNG snapshots through real insta and cargo-insta, in a project made for the purpose.

use std::path::Path;
use std::process::Command;
use std::{env, fs};

use tui_test::{Fixture, Terminal, Tolerance, frame, tui_scenario};

use super::kitty_script;

fn swatch(fx: &mut Fixture) {
    let color = env::var("COLOR").unwrap_or("/wAA".into());
    *fx = kitty_script(&format!("show {color}; printf ' swatch'; key"));
    fx.size(14, 3);
}

#[tui_scenario(fixture = swatch)]
#[ignore = "run by the test below"]
fn subject(term: &mut Terminal) {
    term.wait_for(frame().and("swatch"));
    term.snapshot_png("swatch", Tolerance::EXACT.channel(2));
}

fn in_project(command: &mut Command, project: &Path) -> Result<(), String> {
    command
        .current_dir(project)
        .env_remove("CI")
        .env_remove("TF_BUILD")
        .env("INSTA_UPDATE", "new");
    command
        .env_remove("INSTA_FORCE_PASS")
        .env_remove("TUI_TEST_RECORD");
    command
        .env("INSTA_WORKSPACE_ROOT", project)
        .env("TUI_TEST_OUTPUT", project.join("out"));
    let output = command.output().unwrap();
    let text = String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned();
    if output.status.success() {
        Ok(())
    } else {
        Err(text)
    }
}

#[test]
fn a_golden_is_reviewed_compared_within_its_tolerance_and_diffed() {
    let project = tempfile::tempdir().unwrap();
    let (project, source) = (project.path(), project.path().join(file!()));
    fs::create_dir_all(source.parent().unwrap()).unwrap();
    fs::write(&source, "").unwrap();
    let manifest = format!(
        "[package]\nname = 'user'\n[lib]\npath = '{}'\n[workspace]\n",
        file!()
    );
    fs::write(project.join("Cargo.toml"), manifest).unwrap();
    let run = |color: &str| {
        let mut test = Command::new(env::current_exe().unwrap());
        in_project(
            test.args(["goldens::subject", "--ignored"])
                .env("COLOR", color),
            project,
        )
    };
    let accept = || in_project(Command::new("cargo").args(["insta", "accept"]), project).unwrap();
    let stem = "engine__graphics__goldens__subject@14x3__swatch";
    let golden = source.with_file_name(format!("snapshots/{stem}.snap.png"));
    let diff = project.join(format!("out/diffs/{stem}.png"));
    let fails = |color, wanted: &str| {
        let report = run(color).unwrap_err();
        assert!(report.contains(wanted), "wanted {wanted:?} in:\n{report}");
    };

    fails("/wAA", "the snapshot \"swatch\" is new");
    accept();
    let accepted = fs::read(&golden).unwrap();
    run("/wAA").unwrap();

    // Blue is 3, then 2.
    fails(
        "/wAD",
        "pixels off by more than 2: 1600, of 0 allowed; the first is at x 0, y 0",
    );
    assert!(fs::read(&diff).unwrap().starts_with(b"\x89PNG"));
    run("/wAC").unwrap();
    assert!(!diff.exists() && fs::read(&golden).unwrap() == accepted);

    fails("AAD/", &format!("diff: {}", diff.display()));
    accept();
    run("AAD/").unwrap();

    fs::write(&golden, "a pointer to large file storage").unwrap();
    fails("AAD/", "its PNG file is missing, or is not a PNG");
}
