//! One timer and one ticker, in each kind of program.

use std::ffi::OsString;
use std::path::PathBuf;
use std::sync::LazyLock;

use tui_test::Fixture;

use super::{C, build, fires_after_a_minute, ms, on_clock, source};

static GO: LazyLock<PathBuf> = LazyLock::new(|| build(&["go", "build"], "timers.go", "timers-go"));

fn check(command: fn() -> Vec<OsString>) {
    let mut fixture = Fixture::new();
    let Some(fixture) = on_clock(&mut fixture) else {
        return;
    };
    let mut start = |mode| fixture.command(command()).args([mode]).launch().unwrap();
    fires_after_a_minute(&mut start("timer"));
    let mut term = start("ticker");
    term.advance(ms(3_599_900));
    term.assert("ticks 3599.");
    term.advance(ms(100));
    term.assert("ticks 3600.");
}

macro_rules! runtimes {
    ($($name:ident: [$($word:expr),*],)*) => {$(
        #[test]
        fn $name() {
            check(|| vec![$($word.into()),*]);
        }
    )*};
}

runtimes! {
    c: [&*C],
    static_c: [build(&["cc", "-pthread", "-static"], "timers.c", "timers-static")],
    rust: [env!("CARGO_BIN_EXE_timers"), "std"],
    tokio: [env!("CARGO_BIN_EXE_timers"), "tokio"],
    go: [&*GO],
    go_on_one_processor: ["env", "GOMAXPROCS=1", &*GO],
    python: ["python3", source("timers.py")],
    node: ["node", source("timers.js")],
    shell: ["sh", source("timers.sh")],
}
