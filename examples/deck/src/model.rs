//! What deck knows: shells and their tabs, open panes, and who has the keyboard.

use std::sync::mpsc::Sender;
use std::time::Instant;

use ratatui::layout::{Position, Rect};

use crate::attach::Attach;
use crate::config::Config;
use crate::dialog::{Dialog, Form};
use crate::fault::{self, Fault, Sieve};
use crate::repo::Repo;
use crate::store::Store;
use crate::tmux::Tmux;
use crate::{Event, Result, layout};

pub struct Shell {
    pub name: String,
    /// The id of each tab's tmux pane. Never empty.
    pub tabs: Vec<String>,
    pub active: usize,
    /// Set until the shell first prints: what to type then.
    pub starting: Option<String>,
}

/// A tab on show.
#[derive(Default)]
pub struct Pane {
    pub id: String,
    pub lines: Vec<String>,
    pub cursor: Position,
    pub scrolled: u16,
    pub stale: bool,
    /// The size that its tmux window was last given.
    pub size: (u16, u16),
}

#[derive(Clone, Copy, PartialEq)]
pub enum Focus {
    Rail,
    Pane(usize),
    Tasks,
}

pub struct Deck {
    pub config: Config,
    pub store: Store,
    pub repo: Repo,
    pub tmux: Tmux,
    pub events: Sender<Event>,
    pub fault: Option<Fault>,
    pub sieve: Sieve,
    pub area: Rect,
    pub shells: Vec<Shell>,
    /// The selected shell, or `None` on the header.
    pub cursor: Option<usize>,
    pub panes: Vec<Pane>,
    pub focus: Focus,
    /// Whether keys go to the focused pane.
    pub typing: bool,
    pub attached: Option<Attach>,
    pub attaches: usize,
    pub form: Option<Form>,
    pub dialog: Option<Dialog>,
    pub last_click: Option<(usize, Instant)>,
    pub notice: String,
    pub done: bool,
}

impl Deck {
    pub fn open(events: Sender<Event>) -> Result<Self> {
        let (config, store, repo) = (Config::load()?, Store::load()?, Repo::find()?);
        let mut deck = Self {
            fault: fault::from_env()?,
            tmux: Tmux::connect(repo.session(), events.clone())?,
            config,
            store,
            repo,
            events,
            sieve: Sieve::default(),
            area: Rect::default(),
            shells: Vec::new(),
            cursor: None,
            panes: Vec::new(),
            focus: Focus::Rail,
            typing: false,
            attached: None,
            attaches: 0,
            form: None,
            dialog: None,
            last_click: None,
            notice: String::new(),
            done: false,
        };
        for (id, name) in deck.windows()? {
            deck.adopt(id, &name);
        }
        deck.cursor = (!deck.shells.is_empty()).then_some(0);
        Ok(deck)
    }

    /// Shells go on running. With none, nothing is left behind.
    pub fn close(mut self) -> Result<()> {
        if self.shells.is_empty() {
            // tmux may hang up before it answers.
            let _ = self.tmux.run(&["kill-session"]);
        }
        self.tmux.disconnect()
    }

    /// tmux is the record of which shells exist: a window for each tab, named after its shell.
    fn windows(&mut self) -> Result<Vec<(String, String)>> {
        let lines = self
            .tmux
            .run(&["list-windows", "-F", "#{pane_id} #{window_name}"])?;
        let windows = lines.iter().filter_map(|line| line.split_once(' '));
        let tabs = windows.filter(|(_, name)| *name != ".");
        Ok(tabs.map(|(id, name)| (id.into(), name.into())).collect())
    }

    fn adopt(&mut self, id: String, name: &str) -> usize {
        let known = self.shells.iter().position(|shell| shell.name == name);
        let index = known.unwrap_or(self.shells.len());
        if known.is_none() {
            self.shells.push(Shell {
                name: name.into(),
                tabs: Vec::new(),
                active: 0,
                starting: None,
            });
        }
        self.shells[index].tabs.push(id);
        index
    }

    /// Starts a tab, and with it the shell if the name is new. Returns the shell's index.
    pub fn start_tab(&mut self, name: &str, program: usize) -> Result<usize> {
        let directory = self.repo.worktree(name)?.replace('#', "##");
        let last = format!("{}:{{end}}", self.tmux.session);
        let command = &self.config.shells[program].1;
        let reply = self.tmux.run(&[
            "new-window",
            "-adP",
            "-F",
            "#{pane_id}",
            "-t",
            &last,
            "-n",
            name,
            "-c",
            &directory,
            command,
        ])?;
        let index = self.adopt(reply.concat(), name);
        self.shells[index].active = self.shells[index].tabs.len() - 1;
        Ok(index)
    }

    /// Forgets the tabs whose windows have closed.
    pub fn prune(&mut self) -> Result<()> {
        let windows = self.windows()?;
        let alive = |id: &String| windows.iter().any(|(live, _)| live == id);
        let selected = self.selected().map(|shell| shell.name.clone());
        self.shells.retain_mut(|shell| {
            shell.tabs.retain(alive);
            shell.active = shell.active.min(shell.tabs.len().saturating_sub(1));
            !shell.tabs.is_empty()
        });
        let kept = self
            .shells
            .iter()
            .position(|shell| Some(&shell.name) == selected.as_ref());
        self.cursor = kept.or(self.cursor.min(self.shells.len().checked_sub(1)));
        while let Some(index) = self.panes.iter().position(|pane| !alive(&pane.id)) {
            self.hide(index);
        }
        match &self.attached {
            Some(attach) if !alive(&attach.pane) => attach.detach(&mut self.tmux),
            _ => Ok(()),
        }
    }

    pub fn selected(&self) -> Option<&Shell> {
        self.shells.get(self.cursor?)
    }

    /// The tab that a command acts on: the focused pane's, or else the selected shell's.
    pub fn target(&self) -> Option<String> {
        match self.focus {
            Focus::Pane(index) => Some(self.panes[index].id.clone()),
            _ => self
                .selected()
                .map(|shell| shell.tabs[shell.active].clone()),
        }
    }

    /// Selects a shell. If it is on show, its pane takes the focus.
    pub fn land(&mut self, index: usize) {
        self.cursor = Some(index);
        self.focus = Focus::Rail;
        let target = self.target();
        let open = self
            .panes
            .iter()
            .position(|pane| Some(&pane.id) == target.as_ref());
        self.focus = open.map_or(Focus::Rail, Focus::Pane);
    }

    pub fn show(&mut self, id: String) {
        let open = self.panes.iter().position(|pane| pane.id == id);
        self.focus = Focus::Pane(open.unwrap_or(self.panes.len()));
        if open.is_none() {
            self.panes.push(Pane {
                id,
                ..Pane::default()
            });
        }
        self.fit_panes();
    }

    pub fn hide(&mut self, index: usize) {
        self.panes.remove(index);
        match self.focus {
            Focus::Pane(focused) if focused == index => {
                (self.focus, self.typing) = (Focus::Rail, false)
            }
            Focus::Pane(focused) if focused > index => self.focus = Focus::Pane(focused - 1),
            _ => {}
        }
    }

    /// Hides the oldest panes that there is no room for, but never the focused one.
    fn fit_panes(&mut self) {
        while self.panes.len() > layout::room_for_panes(self.area) {
            self.hide(usize::from(self.focus == Focus::Pane(0)));
        }
    }

    /// Gives each window the size of its pane, and reads those that have changed.
    pub fn sync_panes(&mut self) -> Result<()> {
        if self.attached.is_some() {
            return Ok(());
        }
        self.fit_panes();
        let frames = layout::panes(self.area, self.panes.len());
        let mut closed = false;
        for (pane, frame) in self.panes.iter_mut().zip(frames) {
            let size = (
                frame.width.saturating_sub(2),
                frame.height.saturating_sub(2),
            );
            closed |= pane.sync(&mut self.tmux, size).is_err();
        }
        if closed { self.prune() } else { Ok(()) }
    }
}

impl Pane {
    fn sync(&mut self, tmux: &mut Tmux, size: (u16, u16)) -> Result<()> {
        if self.size != size {
            tmux.resize(&self.id, size.0, size.1)?;
            (self.size, self.stale) = (size, true);
        }
        if !std::mem::take(&mut self.stale) {
            return Ok(());
        }
        let format = "#{cursor_x} #{cursor_y} #{history_size}";
        let facts = tmux
            .run(&["display-message", "-p", "-t", &self.id, format])?
            .concat();
        let mut facts = facts
            .split(' ')
            .map(|number| number.parse().unwrap_or(u16::MAX));
        let mut next = || facts.next().unwrap_or(0);
        self.cursor = Position::new(next(), next());
        self.scrolled = self.scrolled.min(next());
        let top = (-i32::from(self.scrolled)).to_string();
        self.lines = tmux.run(&["capture-pane", "-p", "-t", &self.id, "-S", &top])?;
        Ok(())
    }
}
