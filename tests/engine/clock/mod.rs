//! The virtual clock.

mod calls;
mod refusals;
mod runtimes;
mod sandbox;
mod waits;

use std::path::{Path, PathBuf};
use std::process::Command;
use std::sync::LazyLock;
use std::time::{Duration, SystemTime};

use tui_test::{Fixture, Terminal};

use crate::support::{is_portable, script, skip};

const START: &str = "2031-03-04T09:00:00Z";
const START_SECONDS: u64 = 1_930_381_200;

fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

/// How far the clock has moved.
fn elapsed(term: &Terminal) -> Duration {
    let start = SystemTime::UNIX_EPOCH + Duration::from_secs(START_SECONDS);
    term.now().duration_since(start).unwrap()
}

/// `None`, and says so, where there can be no clock.
fn on_clock(fixture: &mut Fixture) -> Option<&mut Fixture> {
    if is_portable() || !cfg!(target_arch = "x86_64") {
        skip("a virtual clock needs Linux on x86-64");
        return None;
    }
    Some(fixture.clock(START))
}

/// Starts the fixture or the script on a clock, or else ends the test.
macro_rules! launch {
    (sh $script:expr) => {
        launch!(&mut super::script($script))
    };
    ($fixture:expr) => {
        match super::on_clock($fixture) {
            Some(fixture) => fixture.launch().unwrap(),
            None => return,
        }
    };
}
use launch;

fn source(name: &str) -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join(format!("tests/engine/clock/programs/{name}"))
}

/// Tests that run as processes of their own may build it at the same time.
fn build(compiler: &[&str], source_name: &str, name: &str) -> PathBuf {
    let folder = tempfile::tempdir_in(env!("CARGO_TARGET_TMPDIR")).unwrap();
    let (built, kept) = (folder.path().join(name), folder.path().with_file_name(name));
    let mut command = Command::new(compiler[0]);
    command.args(&compiler[1..]).arg("-o").arg(&built);
    assert!(command.arg(source(source_name)).status().unwrap().success());
    std::fs::rename(built, &kept).unwrap();
    kept
}

static C: LazyLock<PathBuf> = LazyLock::new(|| build(&["cc", "-pthread"], "timers.c", "timers-c"));

/// The C program, in one of its modes. It is built only where it can run.
fn c_program(mode: &str) -> Fixture {
    let mut fixture = Fixture::new();
    if let Some(fixture) = on_clock(&mut fixture) {
        fixture.command([C.as_os_str(), mode.as_ref()]);
    }
    fixture
}

/// The program says `fired` after a minute, and not before.
#[track_caller]
fn fires_after_a_minute(term: &mut Terminal) {
    term.wait_for("ready");
    term.advance(ms(59_900));
    term.assert("ready");
    term.advance(ms(200));
    term.assert("fired");
}
