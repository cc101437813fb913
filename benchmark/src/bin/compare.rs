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

struct Work {
    arguments: &'static [&'static str],
    /// One for each figure that it prints.
    titles: &'static [&'static str],
    rounds: usize,
    /// How many of the harnesses take part.
    harnesses: usize,
}

const fn work(
    arguments: &'static [&'static str],
    titles: &'static [&'static str],
    rounds: usize,
    harnesses: usize,
) -> Work {
    Work {
        arguments,
        titles,
        rounds,
        harnesses,
    }
}

const WORK: [Work; 9] = [
    work(&["key"], &["key to matched screen, ms"], 5, 6),
    work(
        &["launch"],
        &["launch, first screen, quit, teardown, ms"],
        15,
        6,
    ),
    work(&["first"], &["the first launch in a process, ms"], 41, 6),
    work(
        &["parallel", "50"],
        &["50 launches, 16 at a time, ms"],
        7,
        6,
    ),
    work(
        &["flood", "20"],
        &[
            "20 MB of coloured lines, s",
            "peak memory in that flood, MiB",
        ],
        3,
        6,
    ),
    work(
        &["flood", "200"],
        &["200 MB of coloured lines, s", "peak memory at 200 MB, MiB"],
        1,
        1,
    ),
    work(&["settle"], &["settle on a blocked program, ms"], 5, 1),
    work(
        &["scenarios", "100"],
        &[
            "100 scenarios in a row, ms",
            "descriptors in the last of 100",
            "threads in the last of 100",
        ],
        3,
        1,
    ),
    work(
        &["scenarios", "1000"],
        &[
            "1,000 scenarios in a row, ms",
            "descriptors in the last of 1,000",
            "threads in the last of 1,000",
        ],
        3,
        1,
    ),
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
    for work in &WORK {
        if !wanted.is_empty() && !wanted.iter().any(|word| work.titles[0].contains(word)) {
            continue;
        }
        let mut samples = vec![[Vec::new(), Vec::new()]; work.harnesses];
        for _ in 0..work.rounds {
            for (harness, samples) in HARNESSES.iter().zip(&mut samples) {
                for (profile, samples) in PROFILES.iter().zip(samples) {
                    samples.push(sample(&target, profile, harness, work, home.path()));
                }
            }
        }
        for (figure, title) in work.titles.iter().enumerate() {
            let cell = |samples: &Vec<Vec<f64>>| {
                shown(median(samples.iter().map(|it| it[figure]).collect()))
            };
            let cells = samples
                .iter()
                .map(|both| both.each_ref().map(cell).join(" / "));
            let cells: Vec<String> = cells
                .chain(std::iter::repeat(String::new()))
                .take(names.len())
                .collect();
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

fn sample(target: &Path, profile: &str, harness: &str, work: &Work, home: &Path) -> Vec<f64> {
    let (directory, app) = (target.join(profile), target.join("release/app"));
    let mut command;
    if let ["scenarios", count] = work.arguments {
        command = Command::new(directory.join("scenarios"));
        command.env("APP", app).env("TUI_TEST_REPEAT", count);
    } else {
        command = Command::new(directory.join(harness));
        command.arg(app).args(work.arguments);
    }
    let output = command
        .stderr(Stdio::inherit())
        .env("HOME", home)
        .env_remove("LD_LIBRARY_PATH")
        .output()
        .unwrap();
    assert!(
        output.status.success(),
        "{harness} failed on {:?}",
        work.arguments
    );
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
