//! The work that each harness is timed on. Each has an executable of its own, so that its memory
//! and start-up are its own too.

pub mod bare;

use std::sync::LazyLock;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::time::Instant;
use std::{env, fs, thread};

/// The terminal's columns and rows.
pub static SIZE: LazyLock<(u16, u16)> = LazyLock::new(|| match env::args().nth(2).as_deref() {
    Some("line") => (80, 24),
    _ => (100, 30),
});

/// One way to drive the app.
pub trait Harness: Sized {
    /// How many keys and launches make a sample. A harness that polls gets fewer.
    const REPEATS: usize = 200;

    /// Starts `app` with one argument, and waits for `text`.
    fn launch(app: &str, argument: &str, text: &str) -> Self;
    /// Presses `key`, and waits for `text` on the screen.
    fn press(&mut self, key: char, text: &str);
    /// The screen's text once it has settled, by the harness's own method and defaults.
    fn snapshot(&mut self) -> String {
        panic!("this harness has no screen that settles")
    }
    /// Presses `q`, waits for the exit, and frees everything.
    fn quit(self);
}

/// Takes `APP WORK [COUNT]`, and prints the figures of one sample on a line.
pub fn main<H: Harness>() {
    let args: Vec<String> = env::args().skip(1).collect();
    let (app, count) = (
        args[0].as_str(),
        args.get(2).map_or(0, |it| it.parse().unwrap()),
    );
    let cycle = || H::launch(app, "0", "count 0.").quit();
    match args[1].as_str() {
        work @ ("key" | "line") => {
            let mut harness = H::launch(app, work, "count 0.");
            let texts = (1..=H::REPEATS * 5).map(|count| format!("count {count}."));
            let times = texts.map(|text| milliseconds(|| harness.press('j', &text)));
            println!("{}", median(times.collect()));
            harness.quit();
        }
        "launch" => println!(
            "{}",
            median(
                (0..H::REPEATS.div_ceil(4))
                    .map(|_| milliseconds(cycle))
                    .collect()
            )
        ),
        "first" => println!("{}", milliseconds(cycle)),
        "parallel" => {
            let started = AtomicUsize::new(0);
            let worker = || {
                while started.fetch_add(1, Ordering::Relaxed) < count {
                    cycle();
                }
            };
            println!(
                "{}",
                milliseconds(|| thread::scope(
                    |scope| (0..16).for_each(|_| drop(scope.spawn(worker)))
                ))
            );
        }
        work @ ("blocking" | "ticking") => {
            let mut harness = H::launch(app, work, "count 0.");
            let time = milliseconds(|| {
                for text in (1..=count).map(|count| format!("count {count}.")) {
                    harness.press('j', &text);
                    assert!(harness.snapshot().contains(&text));
                }
            });
            println!("{time}");
            harness.quit();
        }
        work @ ("flood" | "redraws") => {
            let key = if work == "flood" { 'f' } else { 'r' };
            let mut harness = H::launch(app, &count.to_string(), "count 0.");
            let time = milliseconds(|| harness.press(key, "FLOOD END"));
            println!("{} {}", time / 1000.0, status("VmHWM:") / 1024.0);
            harness.quit();
        }
        other => panic!("unknown work: {other}"),
    }
}

pub fn milliseconds(work: impl FnOnce()) -> f64 {
    let started = Instant::now();
    work();
    started.elapsed().as_secs_f64() * 1000.0
}

pub fn median(mut values: Vec<f64>) -> f64 {
    values.sort_by(f64::total_cmp);
    values[values.len() / 2]
}

/// A number from `/proc/self/status`.
pub fn status(field: &str) -> f64 {
    let status = fs::read_to_string("/proc/self/status").unwrap();
    let line = status
        .lines()
        .find_map(|line| line.strip_prefix(field))
        .unwrap();
    line.split_whitespace().next().unwrap().parse().unwrap()
}
