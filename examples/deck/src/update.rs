//! What each event does.

use std::time::{Duration, Instant};

use ratatui::layout::Position;

use crate::attach::Attach;
use crate::config::{Command, LEAVE_KEY};
use crate::dialog::{Dialog, Form};
use crate::fault::Fault;
use crate::input::{Meaning, Token};
use crate::layout::{self, RailRow};
use crate::model::{Deck, Focus};
use crate::store::Tip;
use crate::terminal::Display;
use crate::{Event, Result};

const DOUBLE_CLICK: Duration = Duration::from_millis(400);

impl Deck {
    pub fn handle(&mut self, event: Event, display: &mut Display) -> Result<()> {
        match event {
            Event::Input(token) if self.attached.is_some() => self.attached_input(&token, display),
            Event::Input(token) if self.typing => self.typed_input(&token),
            Event::Input(token) => self.input(token, display),
            Event::Output(id) => self.output(&id),
            Event::WindowClosed => self.prune(),
            Event::Resized => {
                self.area = display.area()?;
                let Some(attach) = &self.attached else {
                    return Ok(());
                };
                self.tmux
                    .resize(&attach.pane, self.area.width, self.area.height)?;
                attach.resize(self.area)
            }
            Event::AttachEnded(number) => {
                match self.attached.take_if(|attach| attach.number == number) {
                    Some(_) => self.come_back(display),
                    None => Ok(()),
                }
            }
            Event::Lost(_) => Ok(()),
        }
    }

    fn output(&mut self, id: &str) -> Result<()> {
        for pane in &mut self.panes {
            pane.stale |= pane.id == id;
        }
        let shell = self.shells.iter_mut().find(|shell| shell.tabs[0] == id);
        match shell.and_then(|shell| shell.starting.take()) {
            Some(command) if !command.is_empty() => {
                self.tmux.send(id, format!("{command}\r").as_bytes())
            }
            _ => Ok(()),
        }
    }

    fn attached_input(&mut self, token: &Token, display: &mut Display) -> Result<()> {
        let Some(attach) = &mut self.attached else {
            return Ok(());
        };
        let known = token.bytes.len() == 1 || self.fault != Some(Fault::LegacyDetach);
        match &token.meaning {
            Meaning::Key(key) if known && key == self.config.key(Command::Detach) => {
                if self.fault != Some(Fault::LeakClient) {
                    return attach.detach(&mut self.tmux);
                }
                self.attached.take().into_iter().for_each(Attach::leak);
                self.come_back(display)
            }
            _ if self.sieve.passes(self.fault, &token.bytes) => attach.send(&token.bytes),
            _ => Ok(()),
        }
    }

    fn typed_input(&mut self, token: &Token) -> Result<()> {
        match (&token.meaning, self.target()) {
            (Meaning::Key(key), _) if key == LEAVE_KEY => self.typing = false,
            (&Meaning::Wheel { col, row, up }, _) => self.wheel(Position::new(col, row), up),
            _ if token.bytes.starts_with(b"\x1b[<") => {}
            (_, Some(tab)) if self.sieve.passes(self.fault, &token.bytes) => {
                self.scroll_to_end();
                self.tmux.send(&tab, &token.bytes)?;
            }
            _ => {}
        }
        Ok(())
    }

    fn input(&mut self, token: Token, display: &mut Display) -> Result<()> {
        let modal = self.dialog.is_some() || self.form.is_some();
        let key = match &token.meaning {
            Meaning::Key(key) => key.as_str(),
            &Meaning::Click { col, row } if !modal => return self.click(Position::new(col, row)),
            &Meaning::Wheel { col, row, up } if !modal => {
                self.wheel(Position::new(col, row), up);
                return Ok(());
            }
            _ => return Ok(()),
        };
        self.notice.clear();
        if self.dialog.is_some() {
            return self.dialog_key(key, display);
        }
        if self.form.is_some() {
            return self.form_key(key);
        }
        match (key, self.config.command(key)) {
            (_, Some(_)) if self.fault == Some(Fault::LateKeys) && !token.delayed => {
                self.post_later(token)
            }
            (_, Some(command)) => return self.command(command, display),
            ("tab", _) => self.move_focus(1),
            ("shift+tab", _) => self.move_focus(self.panes.len() + 1),
            ("enter", _) if self.focus == Focus::Tasks => {
                return self.command(Command::Tasks, display);
            }
            ("enter", _) => return self.start_typing(),
            _ => self.jump_to_tab(key),
        }
        Ok(())
    }

    fn post_later(&self, token: Token) {
        let events = self.events.clone();
        std::thread::spawn(move || {
            std::thread::sleep(Duration::from_millis(120));
            let _ = events.send(Event::Input(Token {
                delayed: true,
                ..token
            }));
        });
    }

    fn command(&mut self, command: Command, display: &mut Display) -> Result<()> {
        let on_rail = self.focus == Focus::Rail;
        match (command, self.cursor) {
            (Command::Exit, _) => self.done = true,
            (Command::Help, _) => {
                self.store.take(Tip::Keys)?;
                self.dialog = Some(Dialog::Tip(Tip::Keys));
            }
            (Command::Tasks, _) => {
                self.dialog = Some(Dialog::Tasks {
                    cursor: 0,
                    draft: None,
                })
            }
            (Command::Create, _) if on_rail => self.form = Some(Form::default()),
            (Command::Up, Some(index @ 1..)) if on_rail => self.land(index - 1),
            (Command::Down, cursor) if on_rail => {
                let next = cursor.map_or(0, |index| index + 1);
                if next < self.shells.len() {
                    self.land(next);
                }
            }
            (Command::View, _) => self.target().into_iter().for_each(|tab| self.show(tab)),
            (Command::Hide, _) => {
                if let Focus::Pane(index) = self.focus {
                    self.hide(index);
                }
            }
            (Command::Attach, _) => self.attach(display)?,
            (Command::AddTab, Some(index)) if on_rail => {
                let name = self.shells[index].name.clone();
                self.start_tab(&name, 0)?;
            }
            (Command::CloseTab, Some(index)) if on_rail => {
                let shell = &self.shells[index];
                if shell.active == 0 {
                    return Err("the first tab stays; remove the shell instead".into());
                }
                let question = format!("Close tab {}?", shell.active + 1);
                self.dialog = Some(Dialog::Confirm(
                    question,
                    vec![shell.tabs[shell.active].clone()],
                ));
            }
            (Command::Remove, Some(index)) if on_rail => {
                let shell = &self.shells[index];
                self.dialog = Some(Dialog::Confirm(
                    format!("Remove {}?", shell.name),
                    shell.tabs.clone(),
                ));
            }
            _ => {}
        }
        Ok(())
    }

    /// The ring is the rail, each pane, then the tasks line.
    fn move_focus(&mut self, steps: usize) {
        let mut ring = vec![Focus::Rail];
        ring.extend((0..self.panes.len()).map(Focus::Pane));
        ring.push(Focus::Tasks);
        let at = ring.iter().position(|focus| *focus == self.focus);
        self.focus = ring[(at.unwrap_or(0) + steps) % ring.len()];
    }

    fn jump_to_tab(&mut self, key: &str) {
        if let (Ok(number @ 1..), Some(index)) = (key.parse::<usize>(), self.cursor)
            && number <= self.shells[index].tabs.len()
        {
            self.shells[index].active = number - 1;
            self.land(index);
        }
    }

    pub fn start_typing(&mut self) -> Result<()> {
        if let Some(tab) = self.target()
            && !self.tip(Tip::Typing)?
        {
            self.show(tab);
            self.scroll_to_end();
            self.typing = true;
        }
        Ok(())
    }

    pub fn attach(&mut self, display: &mut Display) -> Result<()> {
        if let Some(tab) = self.target()
            && !self.tip(Tip::Attach)?
        {
            self.tmux.resize(&tab, self.area.width, self.area.height)?;
            self.attaches += 1;
            display.suspend()?;
            match Attach::start(
                self.attaches,
                &tab,
                self.area,
                self.fault,
                self.events.clone(),
            ) {
                Ok(attach) => self.attached = Some(attach),
                Err(error) => return self.come_back(display).and(Err(error)),
            }
        }
        Ok(())
    }

    fn come_back(&mut self, display: &mut Display) -> Result<()> {
        if self.fault == Some(Fault::SelectionDrift) && !self.shells.is_empty() {
            self.cursor = Some(0);
        }
        for pane in &mut self.panes {
            pane.size = (0, 0);
        }
        display.resume()
    }

    fn pane_at(&self, place: Position) -> Option<usize> {
        let frames = layout::panes(self.area, self.panes.len());
        let found = frames.iter().position(|frame| frame.contains(place));
        found.filter(|index| *index < self.panes.len())
    }

    fn click(&mut self, place: Position) -> Result<()> {
        if let Some(index) = self.pane_at(place) {
            self.focus = Focus::Pane(index);
        }
        let rail = layout::rail(self.area);
        if !rail.contains(place) {
            return Ok(());
        }
        match layout::rail_rows(self).get(usize::from(place.y - rail.y)) {
            Some(&RailRow::Shell(index)) => {
                self.land(index);
                let last = self.last_click.replace((index, Instant::now()));
                if last.is_some_and(|(same, at)| same == index && at.elapsed() < DOUBLE_CLICK) {
                    return self.start_typing();
                }
            }
            Some(&RailRow::Tab { shell, tab }) => {
                self.shells[shell].active = tab;
                self.land(shell);
            }
            _ => {}
        }
        Ok(())
    }

    fn wheel(&mut self, place: Position, up: bool) {
        if let Some(index) = self.pane_at(place) {
            let pane = &mut self.panes[index];
            pane.scrolled = pane.scrolled.saturating_add_signed(if up { 3 } else { -3 });
            pane.stale = true;
        }
    }

    fn scroll_to_end(&mut self) {
        if let Focus::Pane(index) = self.focus {
            let pane = &mut self.panes[index];
            pane.stale |= std::mem::take(&mut pane.scrolled) > 0;
        }
    }
}
