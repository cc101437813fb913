//! One timer and one ticker, in each kind of program.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::LazyLock;

use tui_test::Fixture;

use super::{C, build, fires_after_a_minute, ms, on_clock, source};

static GO: LazyLock<PathBuf> = LazyLock::new(|| build(&["go", "build"], "timers.go", "timers-go"));

fn check(seconds: u64, command: fn() -> Vec<OsString>) {
    let mut fixture = Fixture::new();
    let Some(fixture) = on_clock(&mut fixture) else {
        return;
    };
    let mut start = |mode| fixture.command(command()).args([mode]).launch().unwrap();
    fires_after_a_minute(&mut start("timer"));
    let mut term = start("ticker");
    term.advance(ms(seconds * 1000 - 100));
    term.assert(format!("ticks {}.", seconds - 1));
    term.advance(ms(100));
    term.assert(format!("ticks {seconds}."));
}

macro_rules! runtimes {
    ($($name:ident: $seconds:literal of [$($word:expr),*],)*) => {$(
        #[test]
        fn $name() {
            check($seconds, || vec![$($word.into()),*]);
        }
    )*};
}

// The benchmark runs an hour of each.
runtimes! {
    c: 3600 of [&*C],
    static_c: 120 of [build(&["cc", "-pthread", "-static"], "timers.c", "timers-static")],
    rust: 120 of [env!("CARGO_BIN_EXE_timers"), "std"],
    tokio: 120 of [env!("CARGO_BIN_EXE_timers"), "tokio"],
    go: 3600 of [&*GO],
    go_on_one_processor: 120 of ["env", "GOMAXPROCS=1", &*GO],
    python: 120 of ["python3", source("timers.py")],
    node: 120 of ["node", source("timers.js")],
    shell: 120 of ["sh", source("timers.sh")],
}
