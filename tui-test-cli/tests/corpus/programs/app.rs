//! A search box with a debounce, or a program whose save goes wrong. An argument says which.

use std::io::{stdin, Read};
use std::process::Command;
use std::sync::mpsc::{channel, Receiver};
use std::time::{Duration, Instant};
use std::{env, panic, thread};

const DEBOUNCE: Duration = Duration::from_millis(300);

fn has(word: &str) -> bool {
    env::args().any(|it| it == word)
}

fn draw(query: &str, filtered: bool) {
    let mut lines = vec!["apple", "banana", "cherry"];
    lines.retain(|it| !filtered || it.contains(query));
    lines.extend((filtered && has("broken")).then_some("Error: no index"));
    let frame = format!("\x1b[H\x1b[2Jready\n> {query}\n{}\n", lines.join("\n"));
    print!("{frame}");
}

/// As an async runtime does it: one wait, for the earliest of its timers.
fn search(keys: Receiver<char>, tick: Duration) {
    let (mut query, mut due, mut next_tick) = (String::new(), None, Instant::now() + tick);
    draw(&query, false);
    loop {
        let earliest = due.unwrap_or(next_tick).min(next_tick);
        match keys.recv_timeout(earliest.saturating_duration_since(Instant::now())) {
            Ok(key) => {
                query.push(key);
                draw(&query, false);
                due = Some(Instant::now() + DEBOUNCE);
            }
            Err(_) if due == Some(earliest) => {
                draw(&query, true);
                due = None;
            }
            Err(_) => next_tick += tick,
        }
    }
}

fn write_out() {
    if has("late") {
        thread::sleep(Duration::from_millis(200));
    }
    if has("broken") {
        panic!("the journal has no room for another entry\nsecond line of the message");
    }
}

fn save(keys: Receiver<char>) {
    if has("clears") {
        let report = panic::take_hook();
        panic::set_hook(Box::new(move |info| {
            report(info);
            eprint!("\x1b[H\x1b[2J\x1b[3J");
        }));
    }
    println!("ready");
    for _ in keys {
        let state = if has("broken") { "Failed" } else { "Saved" };
        if has("asserts") {
            assert!(state == "Saved");
        }
        println!("Saved");
        if has("thread") {
            let mut worker = thread::Builder::new();
            if has("named") {
                worker = worker.name("the journal's writer".into());
            }
            let worker = worker.spawn(write_out).unwrap();
            if has("quits") {
                let _ = worker.join();
                return;
            }
        } else if has("task") {
            // A runtime catches a task's panic, and its worker goes on.
            let worker = thread::Builder::new().name("tokio-runtime-worker".into());
            let work = || {
                let _ = panic::catch_unwind(write_out);
                thread::park();
            };
            worker.spawn(work).unwrap();
        } else {
            write_out();
        }
    }
}

fn main() {
    Command::new("stty")
        .args(["-icanon", "-echo"])
        .status()
        .unwrap();
    let (sender, keys) = channel();
    thread::spawn(move || {
        for byte in stdin().lock().bytes() {
            sender.send(char::from(byte.unwrap())).unwrap();
        }
    });
    match (has("search"), has("tick")) {
        (true, true) => search(keys, Duration::from_millis(100)),
        (true, false) => search(keys, Duration::from_secs(3600)),
        (false, _) => save(keys),
    }
}
