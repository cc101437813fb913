//! The virtual clock: the real time that a minute's timer and an hour's ticker take in each kind of
//! program, and a key with and without a clock. It runs the programs that the tests do.

use std::env;
use std::path::Path;
use std::process::Command;
use std::time::Duration;

use benchmark::{median, milliseconds};
use tui_test::{Fixture, Terminal};

const START: &str = "2031-03-04T09:00:00Z";
const SAMPLES: usize = 5;

fn launch(command: &[&str], clock: Option<&str>, text: &str) -> Terminal {
    let mut fixture = Fixture::new();
    clock.map(|it| fixture.clock(it));
    let mut term = fixture.command(command).launch().unwrap();
    term.wait_for(text);
    term.settle();
    term
}

fn timers(name: &str, command: &[&str]) {
    let time = |mode: &str, steps: &[(u64, &str)]| {
        let sample = |_| {
            let mut term = launch(&[command, &[mode]].concat(), Some(START), "ready");
            milliseconds(|| {
                for (millis, text) in steps {
                    term.advance(Duration::from_millis(*millis));
                    term.assert(*text);
                }
            })
        };
        median((0..SAMPLES).map(sample).collect())
    };
    let minute = time("timer", &[(59_900, "ready"), (200, "fired")]);
    let hour = time("ticker", &[(3_600_000, "ticks 3600.")]);
    println!("| {name} | {minute:.1} ms | {:.1} s |", hour / 1000.0);
}

fn key(name: &str, command: &[&str]) {
    let mut terms = [None, Some(START)].map(|clock| launch(command, clock, "count 0."));
    let mut times = [Vec::new(), Vec::new()];
    // In turns, so that both meet the same load.
    for hundreds in 0..10 {
        for (term, times) in terms.iter_mut().zip(&mut times) {
            let texts = (1..=100).map(|it| format!("count {}.", hundreds * 100 + it));
            times.extend(texts.map(|it| milliseconds(|| term.press('j').until(it.as_str()))));
        }
    }
    let [real, virtual_clock] = times.map(median);
    let ratio = virtual_clock / real;
    println!("| {name} | {real:.3} ms | {virtual_clock:.3} ms | {ratio:.2} |");
}

fn main() {
    let sources = Path::new(env!("CARGO_MANIFEST_DIR")).join("../tests/engine/clock/programs");
    let source = |name: &str| sources.join(name).display().to_string();
    let beside = |name: &str| {
        env::current_exe()
            .unwrap()
            .with_file_name(name)
            .display()
            .to_string()
    };
    let [c, go, rust, app] = ["timers-c", "timers-go", "timers", "app"].map(beside);
    for (compiler, built, file) in [
        (&["cc"][..], &c, "timers.c"),
        (&["go", "build"], &go, "timers.go"),
    ] {
        let mut command = Command::new(compiler[0]);
        command
            .args(&compiler[1..])
            .args(["-o", built, &source(file)]);
        assert!(command.status().unwrap().success());
    }

    println!("| Program | A timer of 60 s | An hour of a 1 s ticker |\n|---|---|---|");
    timers("C", &[&c]);
    timers("Rust", &[&rust, "std"]);
    timers("tokio", &[&rust, "tokio"]);
    timers("Go", &[&go]);
    timers("Python", &["python3", &source("timers.py")]);
    timers("Node", &["node", &source("timers.js")]);
    timers("sh", &["sh", &source("timers.sh")]);

    println!(
        "\n| A key, to a program that | Real clock | Virtual clock | Ratio |\n|---|---|---|---|"
    );
    key("blocks on a read", &[&app, "0"]);
    key("polls with a timeout", &[&c, "keys"]);
    key(
        "is written in Go",
        &["sh", "-c", r#"stty raw -echo; exec "$0" keys"#, &go],
    );
}
