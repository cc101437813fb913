//! The state, and what each key does to it.

use std::io;
use std::time::Duration;

use crossterm::event::{Event, KeyCode, MouseEventKind};
use ratatui::widgets::{ListState, TableState};
use tokio::time::Instant;

use crate::mail::{self, Mail};

const DEBOUNCE: Duration = Duration::from_millis(300);
const TOAST: Duration = Duration::from_millis(2000);

pub const FOLDERS: [&str; 3] = ["Archive", "Receipts", "Trash"];

/// The screen's row that has the first mail.
const FIRST_ROW: u16 = 1;

pub enum Request {
    Quit,
    Edit,
}

pub enum Mode {
    List,
    Search,
    Folders(ListState),
    Reading,
}

pub struct App {
    all: Vec<Mail>,
    /// Those that the search has left.
    pub shown: Vec<Mail>,
    pub table: TableState,
    pub mode: Mode,
    pub query: String,
    search_at: Option<Instant>,
    pub toast: Option<(String, Instant)>,
}

impl App {
    pub fn open() -> io::Result<Self> {
        let all = mail::read("Inbox")?;
        Ok(Self {
            shown: all.clone(),
            all,
            table: TableState::new().with_selected(0),
            mode: Mode::List,
            query: String::new(),
            search_at: None,
            toast: None,
        })
    }

    pub fn selected(&self) -> Option<&Mail> {
        self.shown.get(self.table.selected()?)
    }

    pub fn next_timer(&self) -> Option<Instant> {
        self.search_at
            .into_iter()
            .chain(self.toast.as_ref().map(|it| it.1))
            .min()
    }

    pub fn fire_timers(&mut self) -> io::Result<()> {
        let now = Instant::now();
        self.toast.take_if(|it| it.1 <= now);
        if self.search_at.take_if(|it| *it <= now).is_some() {
            // A real one would ask a server here, which is why it waits for the typing to pause.
            mail::append("searches.log", &self.query)?;
            let query = self.query.to_lowercase();
            self.shown.clone_from(&self.all);
            self.shown
                .retain(|it| it.subject.to_lowercase().contains(&query));
            self.table.select_first();
        }
        Ok(())
    }

    pub fn handle(&mut self, event: &Event) -> io::Result<Option<Request>> {
        if let (Event::Mouse(mouse), Mode::List) = (event, &self.mode)
            && let (MouseEventKind::Down(_), Some(row)) =
                (mouse.kind, mouse.row.checked_sub(FIRST_ROW))
        {
            self.table
                .select(Some(self.table.offset() + usize::from(row)));
            self.mode = Mode::Reading;
        }
        if let (Event::Paste(text), Mode::Search) = (event, &self.mode) {
            self.query.extend(text.chars().filter(|c| !c.is_control()));
            self.search_at = Some(Instant::now() + DEBOUNCE);
        }
        let Some(key) = event.as_key_press_event() else {
            return Ok(None);
        };
        match (&mut self.mode, key.code) {
            (_, KeyCode::Esc) | (Mode::Search, KeyCode::Enter) => self.mode = Mode::List,
            (Mode::Search, code) => {
                match code {
                    KeyCode::Backspace => _ = self.query.pop(),
                    other => self.query.extend(other.as_char()),
                }
                self.search_at = Some(Instant::now() + DEBOUNCE);
            }
            (Mode::Folders(list), KeyCode::Down) => list.select_next(),
            (Mode::Folders(list), KeyCode::Up) => list.select_previous(),
            (Mode::Folders(list), KeyCode::Enter) => {
                let folder = FOLDERS[list.selected().unwrap_or(0).min(FOLDERS.len() - 1)];
                self.mode = Mode::List;
                self.move_to(folder, &format!("Moved to {folder}"))?;
            }
            (Mode::List, KeyCode::Down) => self.table.select_next(),
            (Mode::List, KeyCode::Up) => self.table.select_previous(),
            (Mode::List, KeyCode::Enter) => self.mode = Mode::Reading,
            (Mode::List, KeyCode::Char('/')) => self.mode = Mode::Search,
            (Mode::List, KeyCode::Char('a')) => self.move_to("Archive", "Archived")?,
            (Mode::List, KeyCode::Char('m')) => {
                self.mode = Mode::Folders(ListState::default().with_selected(Some(0)))
            }
            (Mode::List, KeyCode::Char('r')) => return Ok(self.selected().map(|_| Request::Edit)),
            (_, KeyCode::Char('q')) => return Ok(Some(Request::Quit)),
            _ => {}
        }
        Ok(None)
    }

    fn move_to(&mut self, folder: &str, toast: &str) -> io::Result<()> {
        let Some(mail) = self.selected().cloned() else {
            return Ok(());
        };
        mail::append(folder, &mail.line())?;
        self.all.retain(|it| *it != mail);
        self.shown.retain(|it| *it != mail);
        mail::write("Inbox", &self.all)?;
        self.say(toast);
        Ok(())
    }

    pub fn reply(&mut self, text: Option<String>) -> io::Result<()> {
        match self.selected().zip(text) {
            Some((mail, text)) => {
                mail::append("Sent", &format!("Re: {}|{}", mail.subject, text.trim()))?;
                self.say("Sent");
            }
            None => self.say("Discarded"),
        }
        Ok(())
    }

    fn say(&mut self, text: &str) {
        self.toast = Some((text.into(), Instant::now() + TOAST));
    }
}
