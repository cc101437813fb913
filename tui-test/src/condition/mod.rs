//! Conditions: what a test waits for, as values that can judge a screen and explain a miss.

mod build;
mod describe;
mod explain;
mod form;
mod haystack;
mod judge;
mod mask;
mod nearest;
mod pattern;
#[cfg(feature = "graphics")]
mod pixels;
mod place;
mod search;
mod text;

#[cfg(test)]
mod tests;

use std::sync::Arc;

use crate::error::{Error, Result};
use crate::screen::{Position, Region, Screen};

pub use build::{
    all, any, changes, cursor_at, exited, gone, predicate, regex, selected, text, title,
};
pub(crate) use explain::no_region;
pub(crate) use form::written;
pub use form::{ConditionForm, Short};
#[cfg(feature = "workflow")]
pub(crate) use haystack::blank_as_space;
pub(crate) use mask::{Mask, apply_masks};
#[cfg(feature = "graphics")]
pub use pixels::{frame, new_frame, pixel, pixel_near};
pub(crate) use place::Place;
use search::{Count, Search};

/// Something that is true or false of a screen, made by [`text`], [`regex()`] and their siblings.
/// A string converts to literal text.
///
/// ```
/// use tui_test::{Region, gone, text};
///
/// let ready = text("INSERT").within(Region::last_rows(1)).and(gone("Loading"));
/// assert_eq!(ready.to_string(), r#""INSERT" in the last row and "Loading" to be gone"#);
/// ```
///
/// Making one never fails. One that is meaningless, such as empty text or an invalid regex, is
/// refused when it is used.
#[derive(Clone)]
#[must_use = "a condition checks nothing until it is waited for"]
pub struct Condition(Node);

#[derive(Clone)]
enum Node {
    Search(Box<Search>),
    All(Vec<Condition>),
    Any(Vec<Condition>),
    Gone(Box<Condition>),
    Changes(Region),
    Exited,
    CursorAt(Position),
    Title(String),
    Selected(String),
    #[cfg(feature = "graphics")]
    Pixels(pixels::Pixels),
    Predicate(String, Arc<dyn Fn(&Screen) -> bool + Send + Sync>),
    /// A condition, and the name of a method called on it that does not apply to it.
    Misused(Box<Condition>, &'static str),
}

/// Everything that a condition is judged against.
#[derive(Clone, Copy)]
pub(crate) struct Scene<'a> {
    pub(crate) screen: &'a Screen,
    /// What [`changes`] compares with.
    pub(crate) before: &'a Screen,
    pub(crate) exited: bool,
    /// The cells that [`changes`] leaves out.
    pub(crate) masks: &'a [Mask],
    /// Whether the line discipline's echo of the test's typing counts as the program's output.
    pub(crate) echo_counts: bool,
    /// Whether it is enough to be true of one of the places that a region may mean.
    pub(crate) any_place: bool,
}

impl<'a> Scene<'a> {
    /// One screen of a running program.
    pub(crate) fn of(screen: &'a Screen) -> Self {
        Self {
            screen,
            before: screen,
            exited: false,
            masks: &[],
            echo_counts: false,
            any_place: false,
        }
    }

    /// The same, on which our own typing counts as the program's.
    pub(crate) fn with_echo(screen: &'a Screen) -> Self {
        Self {
            echo_counts: true,
            ..Self::of(screen)
        }
    }
}

impl Condition {
    /// Whether the condition is true of this screen. As in a wait, the terminal's echo of the
    /// test's own typing does not make it so.
    ///
    /// # Panics
    ///
    /// If the condition is invalid, or uses [`changes`] or [`exited`], which one screen cannot tell.
    ///
    /// ```
    /// # let term = tui_test::Fixture::new().command(["printf", "3 unread"]).launch().unwrap();
    /// assert!(tui_test::regex(r"\d unread").holds(&term.screen()));
    /// ```
    #[track_caller]
    pub fn holds(&self, screen: &Screen) -> bool {
        let scene = self.scene_of(screen);
        assert!(
            !self.compares() && !self.names_exit(),
            "one screen cannot tell whether this holds, so wait for it: {self}"
        );
        self.judge(&scene)
    }

    /// The first cell of each match, in reading order.
    ///
    /// # Panics
    ///
    /// If the condition is invalid, or is not [`text`], [`regex()`] or [`any`] of those.
    ///
    /// ```
    /// # let term = tui_test::Fixture::new().command(["printf", "a.rs b.rs"]).launch().unwrap();
    /// assert_eq!(tui_test::text(".rs").find(&term.screen()).len(), 2);
    /// ```
    #[track_caller]
    pub fn find(&self, screen: &Screen) -> Vec<Position> {
        let scene = self.scene_of(screen);
        assert!(
            self.is_locatable(),
            "only text and regexes have a place on the screen, and this is not one: {self}"
        );
        self.matches(&scene).iter().map(|cells| cells[0]).collect()
    }

    #[track_caller]
    fn scene_of<'a>(&self, screen: &'a Screen) -> Scene<'a> {
        if let Err(error) = self.validate() {
            panic!("{error}");
        }
        Scene::of(screen)
    }

    fn parts(&self) -> &[Condition] {
        match &self.0 {
            Node::All(parts) | Node::Any(parts) => parts,
            Node::Gone(part) | Node::Misused(part, _) => std::slice::from_ref(part),
            _ => &[],
        }
    }

    /// Whether it compares the screen with an earlier one.
    fn compares(&self) -> bool {
        #[cfg(feature = "graphics")]
        if matches!(self.0, Node::Pixels(pixels::Pixels::NewFrame)) {
            return true;
        }
        matches!(self.0, Node::Changes(_)) || self.parts().iter().any(Condition::compares)
    }

    pub(crate) fn names_exit(&self) -> bool {
        matches!(self.0, Node::Exited) || self.parts().iter().any(Condition::names_exit)
    }

    /// The variables that hold the secrets which it seeks.
    pub(crate) fn secret_variables(&self) -> Vec<&str> {
        match &self.0 {
            Node::Search(search) => search.secret.as_deref().into_iter().collect(),
            _ => self
                .parts()
                .iter()
                .flat_map(Condition::secret_variables)
                .collect(),
        }
    }

    /// Refuses a condition that would hold on every screen or on none.
    pub(crate) fn validate(&self) -> Result<()> {
        self.parts().iter().try_for_each(Condition::validate)?;
        let problem = match &self.0 {
            Node::Search(search) => search.problem(),
            Node::All(parts) if parts.is_empty() => Some("all() of nothing always holds".into()),
            Node::Any(parts) if parts.is_empty() => Some("any() of nothing never holds".into()),
            Node::Changes(region) => empty_region(region),
            Node::Title(title) if title.trim().is_empty() => Some("the title is blank".into()),
            Node::Selected(row) if row.trim().is_empty() => Some("the row's text is blank".into()),
            #[cfg(feature = "graphics")]
            Node::Pixels(pixels) => pixels.problem(),
            Node::Misused(part, method) => Some(format!("{method}() does not apply to {part}")),
            _ => None,
        };
        problem.map_or(Ok(()), |problem| {
            Err(Error::new(format!("invalid condition: {problem}")))
        })
    }

    /// The same, for one that is to be forbidden.
    pub(crate) fn validate_for_never(&self) -> Result<()> {
        match self.compares() {
            true => Err(Error::new(format!(
                "invalid condition: `never` judges each screen alone, so it cannot forbid {self}; use `holds_for` with `gone(changes(..))`"
            ))),
            false => self.validate(),
        }
    }

    /// The cells of each match, in reading order. No match is empty.
    pub(crate) fn matches(&self, scene: &Scene<'_>) -> Vec<Vec<Position>> {
        let mut found = Vec::new();
        for search in self.searches() {
            for area in search.region.areas(scene.screen).unwrap_or_default() {
                found.extend(search.find(scene.screen, &area, scene.echo_counts, usize::MAX));
            }
        }
        found.sort();
        found.dedup();
        found
    }

    fn searches(&self) -> Vec<&Search> {
        match &self.0 {
            Node::Search(search) => vec![search],
            Node::Any(parts) => parts.iter().flat_map(Condition::searches).collect(),
            _ => Vec::new(),
        }
    }

    /// Whether it is of a kind that has [`matches`](Condition::matches).
    pub(crate) fn is_locatable(&self) -> bool {
        match &self.0 {
            Node::Search(_) => true,
            Node::Any(parts) => parts.iter().all(Condition::is_locatable),
            _ => false,
        }
    }

    /// The parts of an [`all`], or else itself.
    pub(crate) fn parts_of_all(&self) -> &[Self] {
        match &self.0 {
            Node::All(parts) => parts,
            _ => std::slice::from_ref(self),
        }
    }

    /// Whether it asks only that something be there, which half a redraw cannot fake.
    pub(crate) fn is_presence(&self) -> bool {
        match &self.0 {
            Node::Search(search) => matches!(search.count, Count::AtLeast(_)),
            Node::All(parts) | Node::Any(parts) => parts.iter().all(Condition::is_presence),
            Node::Exited | Node::Title(_) => true,
            _ => false,
        }
    }

    /// Whether it asks for absence, a count or a change, which half a redraw can fake.
    pub(crate) fn needs_whole_frame(&self) -> bool {
        match &self.0 {
            Node::Search(search) => matches!(search.count, Count::Exactly(_)),
            Node::Gone(_) | Node::Changes(_) | Node::Selected(_) => true,
            _ => self.parts().iter().any(Condition::needs_whole_frame),
        }
    }

    /// What it asks to be absent, if that is all that it asks.
    pub(crate) fn forbids(&self) -> Option<&Condition> {
        match &self.0 {
            Node::Gone(part) if part.is_presence() => Some(part),
            _ => None,
        }
    }

    /// The parts of an [`any`], or else itself.
    pub(crate) fn alternatives(&self) -> &[Condition] {
        match &self.0 {
            Node::Any(parts) => parts,
            _ => std::slice::from_ref(self),
        }
    }

    /// Whether clearing the screen could be enough to make it hold.
    pub(crate) fn may_hold_on_blank(&self) -> bool {
        match &self.0 {
            Node::Search(search) => search.count == Count::Exactly(0),
            Node::All(parts) => parts.iter().all(Condition::may_hold_on_blank),
            Node::Any(parts) => parts.iter().any(Condition::may_hold_on_blank),
            Node::Gone(_) | Node::Changes(_) => true,
            _ => false,
        }
    }
}

fn empty_region(region: &Region) -> Option<String> {
    let problem = || format!("the region is empty on every screen: {region}");
    region.is_empty().then(problem)
}
