//! Deck keeps a shell for each line of work in a git repository. Each has its own worktree and
//! lives in tmux, so it outlasts the program.

mod attach;
mod config;
mod dialog;
mod fault;
mod input;
mod layout;
mod model;
mod repo;
mod store;
mod terminal;
mod tmux;
mod update;
mod view;

use std::io::Read;
use std::process::ExitCode;
use std::sync::mpsc::{self, Sender};
use std::thread;

use crate::input::{Parser, Token};
use crate::model::Deck;
use crate::terminal::Display;

type Result<T> = std::result::Result<T, Box<dyn std::error::Error>>;

/// Everything that wakes the main loop.
enum Event {
    Input(Token),
    Resized,
    /// The tmux pane with this id printed something.
    Output(String),
    WindowClosed,
    /// The full-screen client with this number ended.
    AttachEnded(usize),
    /// The terminal or the tmux server went away.
    Lost(&'static str),
}

fn main() -> ExitCode {
    match run() {
        Ok(()) => ExitCode::SUCCESS,
        Err(error) => {
            eprintln!("deck: {error}");
            ExitCode::FAILURE
        }
    }
}

fn run() -> Result<()> {
    let (events, inbox) = mpsc::channel();
    let mut deck = Deck::open(events.clone())?;
    watch_size(events.clone())?;
    let mut display = Display::open(deck.fault)?;
    watch_input(events);
    while !deck.done {
        deck.area = display.area()?;
        deck.sync_panes()?;
        if deck.attached.is_none() {
            display.draw(|frame| view::draw(frame, &deck))?;
        }
        let first = inbox.recv()?;
        // Bounded, so that a shell that prints without end cannot starve the display.
        for event in std::iter::once(first).chain(inbox.try_iter().take(256)) {
            if let Event::Lost(what) = event {
                return Err(format!("{what} went away").into());
            }
            if let Err(error) = deck.handle(event, &mut display) {
                deck.notice = error.to_string();
            }
            if deck.done {
                break;
            }
        }
    }
    deck.close()
}

fn watch_input(events: Sender<Event>) {
    thread::spawn(move || {
        let mut parser = Parser::default();
        let mut buffer = [0; 4096];
        while let Ok(count @ 1..) = std::io::stdin().read(&mut buffer) {
            for token in parser.feed(&buffer[..count]) {
                let _ = events.send(Event::Input(token));
            }
        }
        let _ = events.send(Event::Lost("the terminal"));
    });
}

fn watch_size(events: Sender<Event>) -> Result<()> {
    let mut signals = signal_hook::iterator::Signals::new([signal_hook::consts::SIGWINCH])?;
    thread::spawn(move || {
        for _ in signals.forever() {
            let _ = events.send(Event::Resized);
        }
    });
    Ok(())
}
