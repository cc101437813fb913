//! Focus, selection and tabs.

use std::collections::BTreeSet;
use std::time::Instant;

use super::reading::{Dialog, Focus, Mode, Reading};
use super::session::{Session, or_fail};
use super::{Marker, Nav, Verb};
use crate::{Mouse, patterns, tui_steps};

const LONGEST_RING: usize = 64;
const MAX_MOVES: usize = 2000;

impl Session {
    /// Walks the focus ring, looking before each press.
    ///
    /// [`patterns::cycle_focus`] takes any change on the screen for a key's effect. These apps
    /// flash the footer first and act later, so only a real move counts here.
    #[track_caller]
    pub(super) fn focus(&mut self, wanted: Focus) -> Reading {
        let mut visited = Vec::new();
        loop {
            let now = self.expect(Mode::Nav);
            if now.focus == wanted {
                return now;
            }
            if visited.first() == Some(&now.ring_place()) || visited.len() == LONGEST_RING {
                let what = if wanted == Focus::Tree {
                    "the rail"
                } else {
                    "a pane"
                };
                panic!(
                    "pressed {} all the way round, and {what} never took the focus",
                    self.key(Verb::NextFocus)
                );
            }
            visited.push(now.ring_place());
            let before = now.ring_place();
            self.press_until(Verb::NextFocus, "the focus to move", move |now| {
                now.ring_place() != before
            });
        }
    }

    /// Puts the cursor on the instance that looks selected, since keys for a row do nothing on
    /// the header.
    #[track_caller]
    pub(super) fn focus_row(&mut self) -> Reading {
        let now = self.focus(Focus::Tree);
        match now.selected() {
            _ if now.on_row => now,
            Some(row) => self.select(&row.label),
            None => panic!("no instance is selected"),
        }
    }

    #[track_caller]
    fn select(&mut self, name: &str) -> Reading {
        let (mut been_to_top, mut seen) = (false, BTreeSet::new());
        // While moving down through the tabs of an instance that was revealed: the last tab.
        let mut passing_tab = None;
        for _ in 0..MAX_MOVES {
            // Landing on an instance whose pane is open gives that pane the focus.
            let mut now = self.focus(Focus::Tree);
            if now.is_blind() && passing_tab.is_some() && now.active_tab() > passing_tab {
                passing_tab = now.active_tab();
            } else {
                passing_tab = now.is_blind().then_some(0);
                now = self.reveal(now);
            }
            or_fail(now.find(name));
            if now.is_on(name) {
                return now;
            }
            been_to_top |= !now.more_above;
            seen.extend(now.instances.iter().map(|row| row.label.clone()));
            let missing = format!(
                "the rail has no instance {name:?}; it has {:?}",
                Vec::from_iter(&seen)
            );
            let Some(verb) = now.way_to(name, been_to_top) else {
                panic!("{missing}");
            };
            passing_tab.take_if(|_| verb == Verb::Up);
            let label = match been_to_top && now.named(name).next().is_none() {
                true => format!("the selection to move (so far {missing})"),
                false => "the selection to move".to_owned(),
            };
            let before = now.cursor();
            self.press_until(verb, &label, move |now| now.cursor() != before);
        }
        panic!("moved {MAX_MOVES} times, and never reached {name:?}");
    }

    /// Brings the selected instance's own row into sight, if the app has keys for that.
    #[track_caller]
    fn reveal(&mut self, now: Reading) -> Reading {
        if !now.is_blind() || !self.reader.blueprint.keys.contains_key(&Verb::Expand) {
            return now;
        }
        if !now.tabs.is_empty() {
            self.press_until(Verb::Collapse, "the tabs to fold away", |now| {
                now.tabs.is_empty()
            });
        }
        self.press_until(Verb::Expand, "the selected row to show", |now| {
            now.selected().is_some()
        });
        self.focus(Focus::Tree)
    }

    /// Presses a key that changes the number of tabs by one, and answers its dialog if one opens.
    #[track_caller]
    fn change_tabs(&mut self, verb: Verb, change: isize, dialog: Marker, answer: Verb) {
        self.require(&[Marker::TabRow]);
        let now = self.focus_row();
        let before = now.tab_count();
        assert!(
            before > 0,
            "no tab is in sight to count: the rail is too short"
        );
        let all_in_sight = !now.more_below;
        let label = format!(
            "the number of tabs to {} from {before}",
            if change > 0 {
                "rise by one"
            } else {
                "fall by one"
            }
        );
        let done = self.when(&label, move |now| {
            let moved = now.tab_count() as isize - before as isize;
            // A dialog may hide tab rows.
            now.mode == Mode::Nav
                && (moved == change || (!all_in_sight && moved.signum() == change))
        });
        let dialog = self.in_mode(Mode::Dialog(Dialog::Marked(dialog)));
        self.press(verb).until(done.clone().or(&dialog));
        self.steady();
        if dialog.holds(&self.term.screen()) {
            let answer = self.key(answer);
            patterns::confirm(&mut self.term, dialog, answer);
        }
        self.term.wait_for(done);
    }
}

#[tui_steps]
impl<P> Nav<P> {
    /// Gives the rail the focus.
    pub fn focus_tree(&mut self) {
        self.session.focus(Focus::Tree);
    }

    /// Moves the cursor to an instance, from wherever it is, and leaves the focus on the rail.
    ///
    /// The name must be whole: `alpha` is not `alpha2`. Where the rail cuts names short, it can
    /// compare only what is shown, and refuses a name that two rows in sight could be.
    pub fn select(&mut self, name: &str) {
        self.session.select(name);
    }

    /// Gives the rail the focus, and checks that the cursor is on this instance.
    pub fn expect_selected(&mut self, name: &str) {
        let now = self.session.focus(Focus::Tree);
        let now = self.session.reveal(now);
        or_fail(now.find(name));
        if !now.is_on(name) {
            let (label, name) = (
                format!("{name:?} to be selected ({})", now.selection()),
                name.to_owned(),
            );
            self.session.wait(&label, move |now| now.is_on(&name));
        }
    }

    /// The names in sight in the rail, as it shows them.
    pub fn instances(&mut self) -> Vec<String> {
        let rows = self.session.expect(Mode::Nav).instances;
        rows.into_iter().map(|row| row.label).collect()
    }

    /// Selects an instance in sight with a single click. It first lets the time for a double
    /// click pass since the last one.
    pub fn click_instance(&mut self, name: &str) {
        if let Some(clicked) = self.session.last_click {
            let window = self.session.reader.blueprint.double_click;
            self.session
                .term
                .wait_sandbox("the double-click time to pass", |_| {
                    clicked.elapsed() > window
                });
        }
        let now = self.session.expect(Mode::Nav);
        let Some(row) = or_fail(now.find(name)) else {
            panic!("no instance {name:?} is in sight to click; `select` scrolls to one");
        };
        self.session.term.mouse(Mouse::click(row.at));
        let (label, name) = (format!("{name:?} to be selected"), name.to_owned());
        self.session.wait(&label, move |now| {
            now.is_on(&name)
                || (now.focus == Focus::Pane && now.named(&name).any(|row| row.selected))
        });
        self.session.expect(Mode::Nav);
        self.session.last_click = Some(Instant::now());
    }

    /// Adds a tab to the selected instance. If a picker opens, it takes the first choice.
    pub fn new_tab(&mut self) {
        self.session
            .change_tabs(Verb::NewTab, 1, Marker::NewTabDialog, Verb::Accept);
    }

    /// Closes the selected tab. If the app asks first, it answers yes once the question shows.
    pub fn close_tab(&mut self) {
        self.session
            .change_tabs(Verb::CloseTab, -1, Marker::CloseTabDialog, Verb::Confirm);
    }

    /// Jumps to one of the first nine tabs of the selected instance, by its digit.
    pub fn select_tab(&mut self, number: usize) {
        assert!(
            (1..=9).contains(&number),
            "tab {number} has no digit: they go from 1 to 9"
        );
        self.session.require(&[Marker::TabRow]);
        let is_active = move |now: &Reading| now.active_tab() == Some(number);
        if !is_active(&self.session.focus_row()) {
            let active = self
                .session
                .when(&format!("tab {number} to be the current one"), is_active);
            self.session.term.press(number.to_string()).until(active);
        }
    }

    /// The number of the selected instance's last tab in sight.
    pub fn tab_count(&mut self) -> usize {
        self.session.require(&[Marker::TabRow]);
        self.session.expect(Mode::Nav).tab_count()
    }
}
