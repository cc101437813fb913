//! A small mail reader. It keeps each folder in `~/Mail`, one mail a line.

mod app;
mod mail;
mod view;

use std::io::{self, stdout};
use std::process::Command;
use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;
use std::{env, fs};

use crossterm::event::{
    DisableBracketedPaste, DisableMouseCapture, EnableBracketedPaste, EnableMouseCapture,
    EventStream,
};
use crossterm::terminal::{self, EnterAlternateScreen, LeaveAlternateScreen};
use crossterm::{cursor, execute};
use ratatui::Terminal;
use ratatui::backend::CrosstermBackend;
use tokio::time::{interval, sleep_until};
use tokio_stream::StreamExt;

use app::{App, Request};

/// How often the ages of the mails are drawn again.
const TICK: Duration = Duration::from_millis(250);

fn take_terminal() -> io::Result<()> {
    terminal::enable_raw_mode()?;
    // Without this a paste would be taken for commands.
    execute!(stdout(), EnableBracketedPaste)?;
    execute!(stdout(), EnterAlternateScreen, EnableMouseCapture)
}

fn give_terminal_back() -> io::Result<()> {
    terminal::disable_raw_mode()?;
    execute!(stdout(), DisableBracketedPaste)?;
    execute!(stdout(), DisableMouseCapture)?;
    execute!(stdout(), LeaveAlternateScreen, cursor::Show)
}

/// The reply that the user writes in `$EDITOR`, unless that fails.
fn edit() -> io::Result<Option<String>> {
    let (editor, draft) = (
        env::var("EDITOR").unwrap_or("vi".into()),
        mail::path("draft"),
    );
    fs::write(&draft, "")?;
    give_terminal_back()?;
    let status = Command::new(editor).arg(&draft).status();
    take_terminal()?;
    let is_written = status.is_ok_and(|it| it.success());
    is_written.then(|| fs::read_to_string(draft)).transpose()
}

async fn run(must_end: &AtomicBool) -> io::Result<()> {
    let mut screen = Terminal::new(CrosstermBackend::new(stdout()))?;
    let (mut app, mut events, mut tick) = (App::open()?, EventStream::new(), interval(TICK));
    while !must_end.load(Ordering::Relaxed) {
        screen.draw(|frame| view::draw(frame, &mut app))?;
        let due = app.next_timer();
        let event = tokio::select! {
            event = events.next() => event.unwrap_or(Err(io::ErrorKind::UnexpectedEof.into()))?,
            () = sleep_until(due.unwrap_or_else(tokio::time::Instant::now)), if due.is_some() => {
                app.fire_timers()?;
                continue;
            }
            _ = tick.tick() => continue,
        };
        match app.handle(&event)? {
            Some(Request::Quit) => return Ok(()),
            Some(Request::Edit) => {
                // The stream's thread would take the editor's keys.
                drop(events);
                app.reply(edit()?)?;
                events = EventStream::new();
                // A new one knows that the screen is blank.
                screen = Terminal::new(CrosstermBackend::new(stdout()))?;
            }
            None => {}
        }
    }
    Ok(())
}

#[tokio::main(flavor = "current_thread")]
async fn main() -> io::Result<()> {
    // The next tick sees it.
    let must_end = Arc::new(AtomicBool::new(false));
    signal_hook::flag::register(signal_hook::consts::SIGTERM, Arc::clone(&must_end))?;
    take_terminal()?;
    let result = run(&must_end).await;
    give_terminal_back().and(result)
}
