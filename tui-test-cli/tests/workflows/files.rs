//! Stored files are replaced whole or not at all, and otherwise as a plain write would do it.

use std::fs::{self, Permissions};
use std::os::unix::fs::{MetadataExt, PermissionsExt, chown, symlink};
use std::os::unix::process::CommandExt;
use std::process::Command;

use serde_json::json;
use tui_test_suite::project::Ran;

use crate::rig::{BINARY, Folder, piped};

const SNAPSHOT: &str = "snapshots/tui-test__it.snap";
const NOBODY: u32 = 65534;

/// A workflow that prints the file `text`, with its snapshot accepted.
fn accepted() -> Folder {
    let keys = json!({"expect": "text", "snapshot": true, "exit": 0});
    let folder = Folder::with([piped("cat text", keys)]);
    folder.write("text", "old text");
    folder.run("run --update-snapshots").ends(0, &[]);
    folder.write("text", "new text\n".repeat(2000));
    folder
}

fn shell(folder: &Folder, script: &str) -> Command {
    let mut command = Command::new("sh");
    command
        .args(["-c", script, BINARY])
        .current_dir(folder.path(""));
    command
}

/// A write past `blocks` of 512 or 1,024 bytes fails part-way, as on a full disk.
fn with_size_limit(folder: &Folder, blocks: u32, arguments: &str) -> Ran {
    let script = format!("trap '' XFSZ; ulimit -f {blocks}; exec \"$0\" {arguments}");
    Ran::of(&mut shell(folder, &script))
}

fn count(folder: &Folder, directory: &str) -> usize {
    fs::read_dir(folder.path(directory)).unwrap().count()
}

#[test]
fn a_write_that_fails_keeps_the_accepted_snapshot() {
    let folder = accepted();
    let old = folder.read(SNAPSHOT);
    with_size_limit(&folder, 8, "run --update-snapshots").failed(&[SNAPSHOT, "File too large"]);
    assert_eq!(folder.read(SNAPSHOT), old);
    assert_eq!(count(&folder, "snapshots"), 1);

    with_size_limit(&folder, 800, "run --update-snapshots").passed(&[]);
    assert!(folder.read(SNAPSHOT).contains("new text"));
}

#[test]
fn a_write_that_fails_leaves_no_part_of_a_report_or_a_first_manifest() {
    let folder = accepted();
    folder.write("text", format!("{}\n", "<".repeat(300)).repeat(30));
    with_size_limit(&folder, 8, "run --junit out/r.xml").failed(&["out/r.xml", "File too large"]);
    assert_eq!((&*folder.read("out/r.xml"), count(&folder, "out")), ("", 1));

    let folder = Folder::empty();
    with_size_limit(&folder, 0, "init").failed(&["File too large"]);
    assert_eq!(count(&folder, ""), 0);
}

#[test]
fn a_link_is_followed_and_the_mode_stays() {
    let folder = accepted();
    fs::rename(folder.path(SNAPSHOT), folder.path("real")).unwrap();
    symlink("../real", folder.path(SNAPSHOT)).unwrap();
    symlink("not-yet.xml", folder.path("r.xml")).unwrap();
    fs::set_permissions(folder.path("real"), Permissions::from_mode(0o640)).unwrap();
    folder
        .run("run --update-snapshots --junit r.xml")
        .ends(0, &[]);
    assert!(folder.path(SNAPSHOT).is_symlink() && folder.path("r.xml").is_symlink());
    assert!(folder.read("real").contains("new text"));
    assert!(folder.read("not-yet.xml").contains("<testcase"));
    let mode = |name| folder.path(name).metadata().unwrap().mode() & 0o777;
    assert_eq!((mode("real"), mode("not-yet.xml")), (0o640, mode("text")));

    symlink("loop", folder.path("loop")).unwrap();
    folder
        .run("run --junit loop")
        .ends(2, &["failed to write `loop`"]);
}

#[test]
fn a_report_can_go_to_standard_output() {
    let folder = accepted();
    let run = "\"$0\" run --update-snapshots --markdown /dev/stdout";
    Ran::of(&mut shell(&folder, run)).passed(&["### tui-test: 1 passed"]);
    Ran::of(&mut shell(
        &folder,
        &format!("{{ {run}; echo end; }} >>log"),
    ))
    .passed(&[]);
    assert!(folder.read("log").ends_with("Passed: `it`\nend\n"));
}

#[test]
fn permissions_count_as_for_a_plain_write() {
    let folder = accepted();
    folder.write("closed/r.md", "");
    // Root may write anything, so under root this runs as another user.
    let is_root = rustix::process::geteuid().is_root();
    let mut update = shell(
        &folder,
        "./copy run --update-snapshots --markdown closed/r.md",
    );
    Ran::of(&mut shell(&folder, "ln \"$0\" copy || cp \"$0\" copy")).passed(&[]);
    if is_root {
        for name in ["", "snapshots", SNAPSHOT, "closed/r.md"] {
            chown(folder.path(name), Some(NOBODY), Some(NOBODY)).unwrap();
        }
        update.uid(NOBODY).gid(NOBODY).env("PATH", "/usr/bin:/bin");
    }
    let set = |name, mode| fs::set_permissions(folder.path(name), Permissions::from_mode(mode));
    set(SNAPSHOT, 0o444).and(set("closed", 0o555)).unwrap();
    let refused = Ran::of(&mut update);
    set("closed", 0o755).unwrap();
    refused.failed(&[SNAPSHOT, "Permission denied"]);
    assert!(folder.read(SNAPSHOT).contains("old text"));
    assert!(folder.read("closed/r.md").starts_with("### tui-test"));

    set(SNAPSHOT, 0o644).unwrap();
    let owner = || folder.path(SNAPSHOT).metadata().unwrap().uid();
    let before = owner();
    folder.run("run --update-snapshots").ends(0, &[]);
    assert_eq!(owner(), before);
}
