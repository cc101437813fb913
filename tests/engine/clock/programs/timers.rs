//! `timers std|tokio timer|ticker`: one timer of a minute, or a tick each second.

use std::io::{Write, stdout};
use std::sync::mpsc;
use std::time::Duration;
use std::{env, thread};

const SECOND: Duration = Duration::from_secs(1);

fn show(text: &str) {
    print!("\r{text}");
    stdout().flush().unwrap();
}

#[tokio::main(flavor = "current_thread")]
async fn on_tokio(is_timer: bool) {
    if is_timer {
        return tokio::time::sleep(SECOND * 60).await;
    }
    let mut ticker = tokio::time::interval_at(tokio::time::Instant::now() + SECOND, SECOND);
    for ticks in 1.. {
        ticker.tick().await;
        show(&format!("ticks {ticks}."));
    }
}

fn main() {
    let has = |word: &str| env::args().any(|it| it == word);
    show("ready");
    match (has("tokio"), has("timer")) {
        (true, is_timer) => on_tokio(is_timer),
        (false, true) => {
            let (_sender, receiver) = mpsc::channel::<()>();
            receiver.recv_timeout(SECOND * 60).unwrap_err();
        }
        (false, false) => (1..u32::MAX).for_each(|ticks| {
            thread::sleep(SECOND);
            show(&format!("ticks {ticks}."));
        }),
    }
    show("fired");
}
