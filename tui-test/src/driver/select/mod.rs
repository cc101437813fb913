//! Moves a list's selection to a row, with no description of the list.

mod learn;

use std::time::Duration;

use super::{Driver, Patience};
use crate::error::{Error, ErrorKind, Result};
use crate::input::Key;
use crate::screen::{Fit, Highlight, Screen, fit};
use crate::step::quoted;

/// The most presses in one direction.
const MAX_PRESSES: usize = 2000;

/// How many rows a message lists.
const MAX_LISTED: usize = 8;

/// The selection at one moment.
#[derive(Clone)]
struct Place {
    row: u16,
    text: String,
    /// The same for the rows around it, above first.
    around: Vec<String>,
}

impl Place {
    fn of(highlight: &Highlight, screen: &Screen) -> Option<Self> {
        let row = highlight.row(screen)?;
        let near = (row.saturating_sub(3)..row + 4).filter(|it| *it != row);
        Some(Self {
            row,
            text: highlight.text(screen, row),
            around: near.map(|row| highlight.text(screen, row)).collect(),
        })
    }

    /// With `digits_tick`, numbers after the first cell may have changed by themselves.
    fn is_item(&self, other: &Self, digits_tick: bool) -> bool {
        let name = |it: &Self| {
            it.text
                .split("  ")
                .find(|it| it.contains(char::is_alphanumeric))
                .map(str::to_owned)
        };
        self.text == other.text
            || (digits_tick
                && name(self) == name(other)
                && letters(&self.text) == letters(&other.text))
    }

    fn is(&self, other: &Self, digits_tick: bool) -> bool {
        let around = |it: &Self| Vec::from_iter(it.around.iter().map(|it| letters(it)));
        self.row == other.row && self.is_item(other, digits_tick) && around(self) == around(other)
    }

    /// Whether the item that was selected at `earlier` is now beside the selection.
    fn has_beside(&self, earlier: &Self) -> bool {
        let words = |text: &str| text.replace(|c: char| !c.is_alphanumeric(), "");
        self.text != earlier.text
            && self
                .around
                .iter()
                .any(|it| words(it) == words(&earlier.text))
    }
}

fn letters(text: &str) -> String {
    text.replace(|c: char| !c.is_alphabetic(), "")
}

/// How a pass in one direction has ended.
#[derive(PartialEq)]
enum Pass {
    Stopped,
    AtEnd,
    CameRound,
}

/// One `select`.
struct Walk<'a> {
    driver: &'a mut Driver,
    target: &'a str,
    /// Back and forward.
    keys: [Key; 2],
    timeout: Duration,
    screen: Screen,
    /// False once two rows are known to differ in their numbers only.
    digits_tick: bool,
    /// The rows that the selection has been on.
    visited: Vec<Place>,
}

impl Driver {
    /// `timeout` is for each key.
    pub(super) fn select(&mut self, target: &str, keys: [Key; 2], timeout: Duration) -> Result<()> {
        self.waits.forget();
        let screen = self.look(self.program.clock.deadline_in(timeout))?;
        let mut walk = Walk {
            driver: self,
            target,
            keys,
            timeout,
            screen,
            digits_tick: true,
            visited: Vec::new(),
        };
        match walk.learn()? {
            Some((highlight, first)) => walk.go(&highlight, first),
            // No key can move the selection of a list of one.
            None if walk.screen.is_selected(target) == Some(true) => Ok(()),
            None => {
                let why = format!("pressing {} and {} moved no selection", keys[0], keys[1]);
                Err(walk.refusal(&why).note(
                    "wait until the list is there and has the focus, or name the keys that move it",
                ).note("a selection is known by a style, the cursor or a symbol, before a row that has a letter or a digit"))
            }
        }
    }
}

impl Walk<'_> {
    fn refusal(&self, why: &str) -> Error {
        ErrorKind::Refused.error(format!("cannot select {}: {why}", quoted(self.target)))
    }

    /// Waits until the program has finished, or an idle screen `is_answer` to the one before the
    /// key. Gives that one.
    fn press(
        &mut self,
        direction: usize,
        is_answer: impl Fn(&Screen, &Screen) -> bool,
    ) -> Result<Screen> {
        let (driver, key) = (&mut *self.driver, self.keys[direction]);
        let doing = format!("pressing {key} to select {}", quoted(self.target));
        driver
            .sender(doing, driver.program.clock.deadline_in(self.timeout))
            .keys(&[key], false)?;
        let before = driver.input.screen_before().unwrap_or(&self.screen).clone();
        let deadline = driver.program.clock.deadline_in(self.timeout);
        (self.screen, _) =
            driver.finish_unless(Patience::LOOK, deadline, |it| is_answer(&before, it))?;
        match driver.program.exit() {
            Some(_) => Err(driver.program.ended(driver.program.after())),
            None => Ok(before),
        }
    }

    fn go(&mut self, highlight: &Highlight, first: usize) -> Result<()> {
        let target = self.target;
        // Each item that the target fits, once.
        let mut found: Vec<(Fit, Place)> = Vec::new();
        let is_there = self.search(highlight, first, |place, screen, digits_tick| {
            let Some(own) = fit(&place.text, target) else {
                return false;
            };
            let rivals = highlight.rivals(screen, place.row, target);
            let is_known = |(_, it): &(Fit, Place)| {
                // Two rows may read the same.
                let is_twin = it.row != place.row && rivals.iter().any(|rival| rival.0 == it.row);
                it.is(place, digits_tick) || (it.is_item(place, digits_tick) && !is_twin)
            };
            if !found.iter().any(is_known) {
                found.push((own, place.clone()));
            }
            // A row that only has the words may lose to one that is out of view.
            own >= Fit::Cell && rivals.iter().all(|it| it.1 < own)
        })?;
        let best = found.iter().map(|it| it.0).max();
        found.retain(|it| Some(it.0) == best);
        let wanted = match &found[..] {
            _ if is_there => self.place(highlight)?,
            [] => {
                return Err(self
                    .refusal("no row has it")
                    .note(format!("the rows are {}", listed(&self.visited))));
            }
            [(_, wanted)] => {
                if !self.search(highlight, first, |it, _, digits_tick| {
                    it.is_item(wanted, digits_tick)
                })? {
                    return Err(self.refusal("its row has left the list"));
                }
                wanted.clone()
            }
            all => {
                let rows = listed(&Vec::from_iter(all.iter().map(|it| it.1.clone())));
                return Err(self
                    .refusal(&format!("{} rows have it", all.len()))
                    .note(format!("they are {rows}")));
            }
        };
        // A key that seemed to do nothing may only have been slow.
        self.screen = self
            .driver
            .look(self.driver.program.clock.deadline_in(self.timeout))?;
        match self.place(highlight)? {
            place if place.is_item(&wanted, true) => Ok(()),
            place => Err(self.refusal(&format!(
                "the selection moved on by itself, to {}",
                quoted(&place.text)
            ))),
        }
    }

    fn place(&self, highlight: &Highlight) -> Result<Place> {
        let lost = || self.refusal("the selection can no longer be told from the other rows");
        Place::of(highlight, &self.screen).ok_or_else(lost)
    }

    /// Goes over the whole list, unless the selection comes to a place that `stops`.
    fn search(
        &mut self,
        highlight: &Highlight,
        first: usize,
        mut stops: impl FnMut(&Place, &Screen, bool) -> bool,
    ) -> Result<bool> {
        Ok(match self.pass(highlight, first, &mut stops)? {
            Pass::AtEnd => self.pass(highlight, 1 - first, &mut stops)?,
            other => other,
        } == Pass::Stopped)
    }

    fn pass(
        &mut self,
        highlight: &Highlight,
        direction: usize,
        stops: &mut impl FnMut(&Place, &Screen, bool) -> bool,
    ) -> Result<Pass> {
        let (mut place, mut seen) = (self.place(highlight)?, Vec::<Place>::new());
        for _ in 0..=MAX_PRESSES {
            if stops(&place, &self.screen, self.digits_tick) {
                return Ok(Pass::Stopped);
            }
            if !self.visited.iter().any(|it| it.text == place.text) {
                self.visited.push(place.clone());
            }
            let digits_tick = self.digits_tick;
            let has_moved = |new: &Place| !new.is(&place, digits_tick) || new.has_beside(&place);
            self.press(direction, |_, new| {
                Place::of(highlight, new).is_some_and(|it| has_moved(&it))
            })?;
            let next = self.place(highlight)?;
            if !has_moved(&next) {
                return Ok(Pass::AtEnd);
            }
            self.digits_tick &= !(next.is_item(&place, true) && next.has_beside(&place));
            if seen.iter().any(|it| it.is(&next, self.digits_tick)) {
                return Ok(Pass::CameRound);
            }
            seen.push(std::mem::replace(&mut place, next));
        }
        let key = self.keys[direction];
        Err(self.refusal(&format!(
            "the list has not ended after {MAX_PRESSES} presses of {key}"
        )))
    }
}

fn listed(places: &[Place]) -> String {
    let is_mark = |c: char| !c.is_alphanumeric() && !"+-./".contains(c);
    let name = |it: &Place| quoted(it.text.trim_start_matches(is_mark));
    let more =
        (places.len() > MAX_LISTED).then(|| format!("and {} more", places.len() - MAX_LISTED));
    Vec::from_iter(places.iter().take(MAX_LISTED).map(name).chain(more)).join(", ")
}
