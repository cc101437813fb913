//! What one screen says about the app's state.

use std::fmt;
use std::ops::Range;

use super::{Help, Marker, Verb};
use crate::{Position, Region, Style};

/// Who has the keyboard.
#[derive(Clone, Debug, PartialEq)]
pub(super) enum Mode {
    Nav,
    Interactive,
    Form,
    Dialog(Dialog),
    /// The app's own frame is not there.
    Attached,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) enum Dialog {
    Marked(Marker),
    Help(Help),
    Field(String),
}

#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) enum Focus {
    Tree,
    Pane,
    Elsewhere,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Instance {
    pub label: String,
    pub selected: bool,
    pub ready: bool,
    /// Where its name starts.
    pub at: Position,
}

#[derive(Clone, Debug, PartialEq)]
pub(super) struct Tab {
    pub number: usize,
    pub active: bool,
    /// A cursor that moves from an instance to its own first tab changes no text.
    pub style: Option<Style>,
}

/// The inside of a box that lies beside the rail.
#[derive(Clone, Debug, PartialEq)]
pub(super) struct Pane {
    pub rows: Range<u16>,
    pub cols: Range<u16>,
    pub live: bool,
    /// Focus that moves between two panes changes no text.
    pub frame: Option<Style>,
}

#[derive(Clone, Debug)]
pub(super) struct Reading {
    pub mode: Mode,
    pub focus: Focus,
    pub booted: bool,
    pub on_row: bool,
    pub prompt: bool,
    pub more_above: bool,
    pub more_below: bool,
    /// The rows that say so. In a short rail, their counts may be all that a move changes.
    pub scroll_marks: String,
    pub instances: Vec<Instance>,
    pub tabs: Vec<Tab>,
    pub panes: Vec<Pane>,
    pub form_names: Vec<String>,
    /// The footer's row of hints, without any notice beside it.
    pub hints: String,
    pub pane_header: String,
    pub dialog_text: String,
}

/// Whether a label is this whole name, or the name cut short.
pub(super) fn shows(label: &str, name: &str) -> bool {
    let cut = label.strip_suffix('…').filter(|start| !start.is_empty());
    label == name || cut.is_some_and(|start| name.len() > start.len() && name.starts_with(start))
}

impl Pane {
    pub fn region(&self) -> Region {
        Region::rect(self.rows.clone(), self.cols.clone())
    }
}

impl Reading {
    pub fn named<'a>(&'a self, name: &'a str) -> impl Iterator<Item = &'a Instance> {
        self.instances
            .iter()
            .filter(move |row| shows(&row.label, name))
    }

    /// The one row of this name, if it is in sight.
    pub fn find<'a>(&'a self, name: &'a str) -> Result<Option<&'a Instance>, String> {
        let mut rows = self.named(name);
        match (rows.next(), rows.next()) {
            (Some(row), Some(_)) => Err(format!(
                "{name:?} is ambiguous: several rows read {:?}\nuse names that differ before the rail cuts them",
                row.label
            )),
            (row, _) => Ok(row),
        }
    }

    pub fn selected(&self) -> Option<&Instance> {
        self.instances.iter().find(|row| row.selected)
    }

    /// The arrow alone is not enough: it also shows while the cursor is on the header.
    pub fn is_on(&self, name: &str) -> bool {
        self.mode == Mode::Nav
            && self.on_row
            && matches!(self.find(name), Ok(Some(row)) if row.selected)
    }

    /// What is selected, for a failure message.
    pub fn selection(&self) -> String {
        match self.selected() {
            Some(row) if self.on_row => format!("the selection is on {:?}", row.label),
            Some(row) => format!(
                "{:?} looks selected, but the cursor is on the header",
                row.label
            ),
            None => "nothing is selected".into(),
        }
    }

    /// The key that brings the cursor nearer to `name`, or `None` if it is nowhere.
    ///
    /// It goes by what the rail says is out of sight, since a key pressed against an end of the
    /// list has no effect to wait for.
    pub fn way_to(&self, name: &str, been_to_top: bool) -> Option<Verb> {
        let target = self.named(name).next();
        match (target, self.selected()) {
            _ if self.instances.is_empty() && self.tabs.is_empty() => None,
            _ if !self.on_row => Some(Verb::Down),
            (Some(target), Some(selected)) if target.at < selected.at => Some(Verb::Up),
            (Some(_), _) => Some(Verb::Down),
            (None, _) if self.more_above && !been_to_top => Some(Verb::Up),
            (None, _) => self.more_below.then_some(Verb::Down),
        }
    }

    /// All that a move in the rail can change, and nothing that changes by itself.
    pub fn cursor(&self) -> impl PartialEq + Send + Sync + use<> {
        let rows = self
            .instances
            .iter()
            .map(|row| (row.label.clone(), row.selected, row.at));
        (
            rows.collect::<Vec<_>>(),
            self.tabs.clone(),
            self.on_row,
            self.scroll_marks.clone(),
        )
    }

    /// The same, for a move of the focus.
    pub fn ring_place(&self) -> impl PartialEq + Send + Sync + use<> {
        let frames = self
            .panes
            .iter()
            .filter(|_| self.focus == Focus::Pane)
            .map(|pane| pane.frame);
        (self.hints.clone(), frames.collect::<Vec<_>>())
    }

    /// The highest tab number in sight.
    pub fn tab_count(&self) -> usize {
        self.tabs.iter().map(|tab| tab.number).max().unwrap_or(0)
    }

    pub fn active_tab(&self) -> Option<usize> {
        let active = self.tabs.iter().find(|tab| tab.active);
        active.map(|tab| tab.number)
    }

    /// The cursor is on an instance, but no row in sight says which.
    pub fn is_blind(&self) -> bool {
        self.on_row && self.selected().is_none()
    }

    pub fn live_pane(&self) -> Option<&Pane> {
        self.panes.iter().find(|pane| pane.live)
    }
}

impl fmt::Display for Mode {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Nav => f.write_str("nav mode"),
            Self::Interactive => f.write_str("interactive mode"),
            Self::Form => f.write_str("the naming form"),
            Self::Attached => f.write_str("a screen without the app's frame"),
            Self::Dialog(Dialog::Marked(Marker::TasksDialog)) => f.write_str("the tasks dialog"),
            Self::Dialog(Dialog::Marked(Marker::NewTabDialog)) => f.write_str("the new-tab picker"),
            Self::Dialog(Dialog::Marked(Marker::CloseTabDialog)) => {
                f.write_str("the close-tab question")
            }
            Self::Dialog(Dialog::Marked(_)) => f.write_str("a dialog"),
            Self::Dialog(Dialog::Help(help)) => write!(f, "the {help:?} help"),
            Self::Dialog(Dialog::Field(name)) => write!(f, "the form's {name} field"),
        }
    }
}
