//! A real scenario on `$APP`, run `$TUI_TEST_REPEAT` times. The last run prints the time so far,
//! and how many descriptors and threads the process has.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;
use std::{env, fs};

use tui_test::{Fixture, Terminal, tui_scenario};

static STARTED: LazyLock<Instant> = LazyLock::new(Instant::now);
static RUNS: AtomicUsize = AtomicUsize::new(0);

fn app(fx: &mut Fixture) {
    LazyLock::force(&STARTED);
    fx.command([&env::var("APP").unwrap(), "0"]);
}

#[tui_scenario(fixture = app)]
fn starts_and_quits(term: &mut Terminal) {
    term.wait_for("count 0.");
    term.press('q');
    assert!(term.wait_exit().success());
    let run = RUNS.fetch_add(1, Ordering::Relaxed) + 1;
    if env::var("TUI_TEST_REPEAT") == Ok(run.to_string()) {
        let time = STARTED.elapsed().as_secs_f64() * 1000.0;
        let descriptors = fs::read_dir("/proc/self/fd").unwrap().count();
        println!("\n{time} {descriptors} {}", benchmark::status("Threads:"));
    }
}

tui_test::main!();
