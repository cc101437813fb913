//! Builds every harness in release and debug, runs them in turn, and prints the medians as Markdown.
//! Arguments, if any, pick rows by a word of their title.

use std::env;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use benchmark::median;

const PROFILES: [&str; 2] = ["release", "debug"];
const HARNESSES: [&str; 6] = [
    "with-tui-test",
    "bare-pty",
    "bare-vt100",
    "with-termlens",
    "with-tui-test-rs",
    "with-tmux",
];

const ALL: &[usize] = &[0, 1, 2, 3, 4, 5];
const WITH_SCREENS: &[usize] = &[0, 3, 4, 5];
const OURS: &[usize] = &[0];

/// The harness's arguments, a title for each figure that it prints, the rounds, and who takes part.
type Work = (
    &'static str,
    &'static [&'static str],
    usize,
    &'static [usize],
);

#[rustfmt::skip]
const WORK: [Work; 13] = [
    ("key", &["key to matched screen, ms"], 5, ALL),
    ("line", &["key to one redrawn line at 80x24, ms"], 5, ALL),
    ("launch", &["launch, first screen, quit, teardown, ms"], 15, ALL),
    ("first", &["the first launch in a process, ms"], 41, ALL),
    ("parallel 50", &["50 launches, 16 at a time, ms"], 7, ALL),
    ("flood 20", &["20 MB of coloured lines, s", "peak memory in that flood, MiB"], 3, ALL),
    ("redraws 20", &["20 MB of full redraws, s"], 3, ALL),
    ("blocking 20", &["20 keys with a snapshot after each, blocking app, ms"], 3, WITH_SCREENS),
    ("ticking 20", &["20 keys with a snapshot after each, ticking app, ms"], 3, WITH_SCREENS),
    ("flood 200", &["200 MB of coloured lines, s", "peak memory at 200 MB, MiB"], 1, OURS),
    ("settle", &["settle on a blocked program, ms"], 5, OURS),
    ("scenarios 100", &["100 scenarios in a row, ms", "descriptors in the last of 100", "threads in the last of 100"], 3, OURS),
    ("scenarios 1000", &["1,000 scenarios in a row, ms", "descriptors in the last of 1,000", "threads in the last of 1,000"], 3, OURS),
];

fn main() {
    let wanted: Vec<String> = env::args().skip(1).collect();
    let target = build();
    // tui-test-rs keeps state in the home directory.
    let home = tempfile::tempdir().unwrap();
    let names = HARNESSES.map(|name| name.trim_start_matches("with-"));
    println!(
        "| Release / debug | {} |\n|---|{}",
        names.join(" | "),
        "---|".repeat(names.len())
    );
    for (arguments, titles, rounds, harnesses) in WORK {
        if !wanted.is_empty() && !wanted.iter().any(|word| titles[0].contains(word)) {
            continue;
        }
        let mut samples = HARNESSES.map(|_| [Vec::new(), Vec::new()]);
        for _ in 0..rounds {
            for &harness in harnesses {
                for (profile, samples) in PROFILES.iter().zip(&mut samples[harness]) {
                    samples.push(sample(
                        &target,
                        profile,
                        HARNESSES[harness],
                        arguments,
                        home.path(),
                    ));
                }
            }
        }
        for (figure, title) in titles.iter().enumerate() {
            let cell = |samples: &Vec<Vec<f64>>| {
                shown(median(samples.iter().map(|it| it[figure]).collect()))
            };
            let cells = samples.each_ref().map(|both| match both[0].is_empty() {
                true => String::new(),
                false => both.each_ref().map(cell).join(" / "),
            });
            println!("| {title} | {} |", cells.join(" | "));
        }
    }
}

fn build() -> PathBuf {
    for profile in ["release", "dev"] {
        let mut cargo = Command::new(env!("CARGO"));
        cargo.args(["build", "--quiet", "--bins", "--profile", profile]);
        assert!(
            cargo
                .current_dir(env!("CARGO_MANIFEST_DIR"))
                .status()
                .unwrap()
                .success()
        );
    }
    env::current_exe()
        .unwrap()
        .ancestors()
        .nth(2)
        .unwrap()
        .to_owned()
}

fn sample(target: &Path, profile: &str, harness: &str, arguments: &str, home: &Path) -> Vec<f64> {
    let (directory, app) = (target.join(profile), target.join("release/app"));
    let mut command;
    if let Some(count) = arguments.strip_prefix("scenarios ") {
        command = Command::new(directory.join("scenarios"));
        command.env("APP", app).env("TUI_TEST_REPEAT", count);
    } else {
        command = Command::new(directory.join(harness));
        command.arg(app).args(arguments.split(' '));
    }
    let output = command
        .stderr(Stdio::inherit())
        .env("HOME", home)
        .env_remove("LD_LIBRARY_PATH")
        .output()
        .unwrap();
    assert!(output.status.success(), "{harness} failed on {arguments}");
    let printed = String::from_utf8(output.stdout).unwrap();
    let figures = |line: &str| line.split(' ').map(|it| it.parse().ok()).collect();
    printed.lines().find_map(figures).unwrap()
}

/// Two or three significant digits.
fn shown(value: f64) -> String {
    match value {
        _ if value >= 20.0 || value.fract() == 0.0 => format!("{value:.0}"),
        1.0.. => format!("{value:.1}"),
        0.1.. => format!("{value:.2}"),
        _ => format!("{value:.3}"),
    }
}
