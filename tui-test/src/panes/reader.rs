//! Turns a screen into a [`Reading`], by a blueprint and the keys in force.

use std::collections::HashMap;
use std::ops::Range;

use regex::Regex;
use unicode_width::UnicodeWidthStr;

use super::keymap::Keymap;
use super::reading::{Dialog, Focus, Instance, Mode, Pane, Reading, Tab};
use super::{Area, Blueprint, Marker};
use crate::{Position, Region, Screen};

/// Without these, no screen can be read. The rest are asked for by the helpers that need them.
const NEEDED: [Marker; 5] = [
    Marker::Chrome,
    Marker::Nav,
    Marker::TreeFocus,
    Marker::OnRow,
    Marker::InstanceRow,
];

const GROUPS: [(Marker, &[&str]); 3] = [
    (Marker::InstanceRow, &["name", "selected", "ready"]),
    (Marker::TabRow, &["number", "active"]),
    (Marker::FormName, &["name"]),
];

const DIALOGS: [Marker; 4] = [
    Marker::NewTabDialog,
    Marker::CloseTabDialog,
    Marker::TasksDialog,
    Marker::OtherDialog,
];

pub(super) struct Reader {
    pub blueprint: Blueprint,
    pub keymap: Keymap,
    markers: HashMap<Marker, Regex>,
    titles: Vec<(Dialog, Regex)>,
}

/// One row of an area, and where it starts.
type Line = (Position, String);

impl Reader {
    pub fn new(blueprint: Blueprint, config: &str) -> Result<Self, String> {
        let keymap = Keymap::new(&blueprint, config)?;
        let compile = |what: String, pattern: &str| match Regex::new(&keymap.expand(pattern)) {
            Ok(regex) if regex.is_match("") => {
                Err(format!("the blueprint's {what} matches an empty row"))
            }
            Ok(regex) => Ok(regex),
            Err(error) => Err(format!(
                "the blueprint's {what} is wrong; a name in braces must be a verb with a key\n{error}"
            )),
        };
        let (mut markers, mut titles) = (HashMap::new(), Vec::new());
        for (marker, pattern) in &blueprint.markers {
            markers.insert(*marker, compile(format!("Marker::{marker:?}"), pattern)?);
        }
        for (help, (_, title)) in &blueprint.overlays {
            titles.push((
                Dialog::Help(*help),
                compile(format!("title of Help::{help:?}"), title)?,
            ));
        }
        for (name, (_, title)) in &blueprint.fields {
            titles.push((
                Dialog::Field(name.clone()),
                compile(format!("title of the field {name:?}"), title)?,
            ));
        }
        titles.extend(
            DIALOGS
                .iter()
                .filter_map(|it| Some((Dialog::Marked(*it), markers.get(it)?.clone()))),
        );
        let reader = Self {
            blueprint,
            keymap,
            markers,
            titles,
        };
        reader.check().map(|()| reader)
    }

    fn check(&self) -> Result<(), String> {
        self.require(&NEEDED)?;
        for area in [Area::Rail, Area::Footer] {
            if !self.blueprint.areas.contains_key(&area) {
                return Err(format!("the blueprint has no Area::{area:?}"));
            }
        }
        for (marker, groups) in GROUPS {
            let Some(regex) = self.markers.get(&marker) else {
                continue;
            };
            if let Some(group) = groups
                .iter()
                .find(|it| !regex.capture_names().any(|name| name == Some(it)))
            {
                return Err(format!(
                    "the blueprint's Marker::{marker:?} has no group (?<{group}>…)"
                ));
            }
        }
        Ok(())
    }

    pub fn require(&self, markers: &[Marker]) -> Result<(), String> {
        match markers
            .iter()
            .find(|marker| !self.markers.contains_key(marker))
        {
            Some(marker) => Err(format!("the blueprint has no Marker::{marker:?}")),
            None => Ok(()),
        }
    }

    pub fn area(&self, area: Area, screen: &Screen) -> Option<Region> {
        let place = &self.blueprint.areas.get(&area)?.0;
        Some(place(screen.cols(), screen.rows()))
    }

    pub fn read(&self, screen: &Screen) -> Reading {
        let lines_of = |area| {
            self.area(area, screen)
                .map_or(Vec::new(), |region| lines(screen, &region))
        };
        let (rail, footer) = (lines_of(Area::Rail), lines_of(Area::Footer));
        let has = |marker, lines: &[Line]| self.captures(marker, lines).next().is_some();
        let boxes: Vec<_> = screen
            .boxes()
            .iter()
            .filter_map(|inside| inside.bounds(screen))
            .collect();
        let dialog = boxes.iter().find_map(|inside| self.dialog(screen, inside));
        let (chrome, nav, form) = (
            has(Marker::Chrome, &rail),
            has(Marker::Nav, &footer),
            has(Marker::Form, &footer),
        );
        // An attached program can print anything anywhere, so one marker alone proves no mode.
        // A dialog may cover the rail or the footer, and the footer stays painted under it.
        let mode = match &dialog {
            _ if chrome && has(Marker::Interactive, &footer) => Mode::Interactive,
            Some((dialog, _)) if chrome || nav || form => Mode::Dialog(dialog.clone()),
            _ if chrome && form => Mode::Form,
            _ if chrome && nav => Mode::Nav,
            _ => Mode::Attached,
        };
        let focus = match (
            has(Marker::TreeFocus, &footer),
            has(Marker::PaneFocus, &footer),
        ) {
            (true, _) => Focus::Tree,
            (_, true) => Focus::Pane,
            _ => Focus::Elsewhere,
        };
        let typed = self
            .captures(Marker::FormName, &rail)
            .chain(self.captures(Marker::FormName, &footer));
        let hints = self
            .captures(Marker::Nav, &footer)
            .map(|((_, text), _)| text.as_str());
        let marks = self
            .captures(Marker::MoreAbove, &rail)
            .chain(self.captures(Marker::MoreBelow, &rail));
        Reading {
            booted: !self.markers.contains_key(&Marker::Booted) || has(Marker::Booted, &rail),
            on_row: focus == Focus::Tree && has(Marker::OnRow, &footer),
            prompt: mode == Mode::Attached && self.has_new_prompt(screen),
            more_above: has(Marker::MoreAbove, &rail),
            more_below: has(Marker::MoreBelow, &rail),
            scroll_marks: marks.map(|((_, text), _)| text.as_str()).collect(),
            instances: self.instances(&rail),
            tabs: self.tabs(screen, &rail),
            panes: self.panes(screen, boxes),
            form_names: typed
                .filter_map(|(_, found)| Some(found.name("name")?.as_str().to_owned()))
                .collect(),
            hints: hints.collect(),
            pane_header: lines_of(Area::PaneHeader)
                .into_iter()
                .map(|(_, text)| text)
                .collect(),
            dialog_text: dialog.map(|(_, text)| text).unwrap_or_default(),
            mode,
            focus,
        }
    }

    /// An app that leaves the alternate screen uncovers the prompt of its last attach, some time
    /// before it reads keys for this one.
    fn has_new_prompt(&self, screen: &Screen) -> bool {
        let Some(prompt) = self.markers.get(&Marker::Prompt) else {
            return false;
        };
        lines(screen, &Region::all()).iter().any(|line| {
            prompt.find_iter(&line.1).any(|found| {
                // Blanks before a prompt need not have been drawn.
                let start = place(line, found.end() - found.as_str().trim_start().len());
                start.col >= screen.left_over(start.row)
            })
        })
    }

    fn captures<'a>(
        &'a self,
        marker: Marker,
        lines: &'a [Line],
    ) -> impl Iterator<Item = (&'a Line, regex::Captures<'a>)> {
        let regex = self.markers.get(&marker);
        lines
            .iter()
            .filter_map(move |line| Some((line, regex?.captures(&line.1)?)))
    }

    fn instances(&self, rail: &[Line]) -> Vec<Instance> {
        let rows = self
            .captures(Marker::InstanceRow, rail)
            .filter_map(|(line, found)| {
                let name = found.name("name")?;
                Some(Instance {
                    label: name.as_str().to_owned(),
                    selected: is_set(&found, "selected"),
                    ready: is_set(&found, "ready"),
                    at: place(line, name.start()),
                })
            });
        rows.collect()
    }

    fn tabs(&self, screen: &Screen, rail: &[Line]) -> Vec<Tab> {
        let rows = self
            .captures(Marker::TabRow, rail)
            .filter_map(|(line, found)| {
                let number = found.name("number")?;
                let at = place(line, number.start());
                Some(Tab {
                    number: number.as_str().parse().ok()?,
                    active: is_set(&found, "active"),
                    style: screen.cell(at.row, at.col).map(|cell| cell.style()),
                })
            });
        rows.collect()
    }

    fn panes(&self, screen: &Screen, boxes: Vec<(Range<u16>, Range<u16>)>) -> Vec<Pane> {
        let rail = self
            .area(Area::Rail, screen)
            .and_then(|rail| rail.bounds(screen));
        let (_, rail) = rail.unwrap_or_default();
        let mut panes: Vec<Pane> = Vec::new();
        for (rows, cols) in boxes {
            // Boxes come in reading order, so one that a pane's program drew comes after the pane.
            let nested = panes
                .iter()
                .any(|it| it.rows.contains(&rows.start) && it.cols.contains(&cols.start));
            if nested || (cols.start < rail.end && rail.start < cols.end) {
                continue;
            }
            let corner = screen.cell(rows.start - 1, cols.start - 1);
            let live = self.markers.get(&Marker::LiveCorner).zip(corner.as_ref());
            let live = live.is_some_and(|(marker, corner)| marker.is_match(corner.text()));
            panes.push(Pane {
                rows,
                cols,
                live,
                frame: corner.map(|cell| cell.style()),
            });
        }
        panes
    }

    /// Only a box's title counts, so the same words in a pane are no dialog.
    fn dialog(
        &self,
        screen: &Screen,
        (rows, cols): &(Range<u16>, Range<u16>),
    ) -> Option<(Dialog, String)> {
        let text = screen.text_in(&Region::rect(rows.start - 1..rows.end, cols.clone()));
        let is_filler = |c: char| c == ' ' || ('─'..='╿').contains(&c);
        let title = text
            .lines()
            .map(|row| row.trim_matches(is_filler))
            .find(|row| !row.is_empty())?;
        let (dialog, _) = self
            .titles
            .iter()
            .find(|(_, known)| known.is_match(title))?;
        Some((dialog.clone(), text))
    }
}

fn lines(screen: &Screen, region: &Region) -> Vec<Line> {
    let (rows, cols) = region.bounds(screen).unwrap_or_default();
    let text = screen.text_in(region);
    let line = |(row, text): (u16, &str)| (Position::new(row, cols.start), text.to_owned());
    rows.zip(text.split('\n')).map(line).collect()
}

fn is_set(found: &regex::Captures<'_>, group: &str) -> bool {
    found.name(group).is_some_and(|it| !it.is_empty())
}

fn place((start, text): &Line, offset: usize) -> Position {
    Position::new(start.row, start.col + text[..offset].width() as u16)
}
