//! Whether a condition holds.

use std::borrow::Cow;

use super::haystack::blank_as_space;
use super::mask::SHADE;
use super::search::{Count, Search};
use super::{Condition, Mask, Node, Scene, apply_masks};
use crate::screen::{Area, Missing, Position, Region, Screen, Style, shown, visible_style};

impl Condition {
    pub(crate) fn judge(&self, scene: &Scene<'_>) -> bool {
        self.is_surely(true, scene)
    }

    /// Whether the condition is known to be `truth`. It can be neither true nor false: text that
    /// only our own typing shows is not there, but it is not gone either.
    pub(super) fn is_surely(&self, truth: bool, scene: &Scene<'_>) -> bool {
        let is_so = |part: &Condition| part.is_surely(truth, scene);
        match (&self.0, truth) {
            (Node::Search(search), _) => search.is_surely(truth, scene),
            (Node::All(parts), true) | (Node::Any(parts), false) => parts.iter().all(is_so),
            (Node::All(parts), false) | (Node::Any(parts), true) => parts.iter().any(is_so),
            (Node::Gone(part), _) => part.is_surely(!truth, scene),
            (Node::Changes(region), _) => has_changed(region, scene) == Some(truth),
            (Node::Exited, _) => scene.exited == truth,
            (Node::CursorAt(at), _) => {
                (scene.screen.cursor() == *at) == truth
                    && !scene.cursor_follows_echo()
                    && Area::of(scene.screen).contains(*at)
            }
            (Node::Title(title), _) => {
                let plain = |it: &str| String::from_iter(it.chars().map(blank_as_space));
                plain(scene.screen.title()).contains(&plain(title)) == truth
            }
            (Node::Selected(row), _) => scene.without_echo().is_selected(row) == Some(truth),
            (Node::Predicate(_, test), _) => match scene.without_echo() {
                Cow::Borrowed(screen) => test(screen) == truth,
                Cow::Owned(blanked) => test(&blanked) == truth && (truth || !test(scene.screen)),
            },
            #[cfg(feature = "graphics")]
            (Node::Pixels(pixels), _) => pixels.judge(scene) == Some(truth),
            (Node::Misused(..), _) => false,
        }
    }
}

impl Scene<'_> {
    pub(super) fn hides_echo(&self) -> bool {
        !self.echo_counts && self.screen.has_echo()
    }

    /// Whether our own typing put the cursor where it is.
    pub(super) fn cursor_follows_echo(&self) -> bool {
        let Position { row, col } = self.screen.cursor();
        let left = col
            .checked_sub(1)
            .and_then(|col| self.screen.cell(row, col));
        let is_inside = self.screen.cell(row, col).is_some_and(|it| it.is_echo());
        !self.echo_counts && !is_inside && left.is_some_and(|cell| cell.is_echo())
    }

    fn without_echo(&self) -> Cow<'_, Screen> {
        if !self.hides_echo() {
            return Cow::Borrowed(self.screen);
        }
        let is_echo = |at: &Position| {
            self.screen
                .cell(at.row, at.col)
                .is_some_and(|c| c.is_echo())
        };
        let whole = Area::of(self.screen);
        let blanks: Vec<_> = whole
            .positions()
            .filter(is_echo)
            .map(|at| (at, ' '))
            .collect();
        Cow::Owned(self.screen.with_text(&blanks, false))
    }
}

impl Search {
    fn is_surely(&self, truth: bool, scene: &Scene<'_>) -> bool {
        let is_so_in = |area| self.is_surely_in(Some(area), truth, scene);
        match self.region.areas(scene.screen) {
            Ok(areas) if scene.any_place => areas.into_iter().any(is_so_in),
            Ok(areas) => areas.into_iter().all(is_so_in),
            Err(Missing::OffScreen) => false,
            Err(_) => self.is_surely_in(None, truth, scene),
        }
    }

    fn is_surely_in(&self, area: Option<Area>, truth: bool, scene: &Scene<'_>) -> bool {
        let count = |with_echo, limit| {
            let find = |area| self.find(scene.screen, area, with_echo, limit).len();
            area.as_ref().map_or(0, find)
        };
        match (self.count, truth) {
            (Count::AtLeast(n), true) => count(scene.echo_counts, n) >= n,
            (Count::AtLeast(n), false) => count(true, n) < n,
            (Count::Exactly(n), _) => {
                let agrees = |with_echo| (count(with_echo, n.saturating_add(1)) == n) == truth;
                agrees(true) && (!scene.hides_echo() || agrees(false))
            }
        }
    }
}

/// `None` if the region is on neither screen.
fn has_changed(region: &Region, scene: &Scene<'_>) -> Option<bool> {
    let (old, new) = match (region.resolve(scene.before), region.resolve(scene.screen)) {
        (Ok(old), Ok(new)) => (old, new),
        (Ok(_), Err(Missing::NoBox(_) | Missing::NoText(_)))
        | (Err(Missing::NoBox(_) | Missing::NoText(_)), Ok(_)) => return Some(true),
        _ => return None,
    };
    if !scene.before.has_echo() && scene.before.same_cells(scene.screen) {
        return Some(false);
    }
    // The sandbox's own name is masked everywhere, and does not move.
    let is_masked = scene.masks.iter().any(|it| !matches!(it, Mask::Id(_)));
    let [before, screen] = [scene.before, scene.screen].map(|screen| match is_masked {
        true => apply_masks(screen, scene.masks),
        false => screen.clone(),
    });
    // Offsets, not places, are compared: a region that only grew by blanks has not changed.
    let offsets = Area {
        rows: 0..old.rows.len().max(new.rows.len()) as u16,
        cols: 0..old.cols.len().max(new.cols.len()) as u16,
    };
    // `None` for our own typing.
    let look = |screen, area: &Area, row: u16, col: u16| {
        let row = area.rows.start.saturating_add(row);
        let col = area.cols.start.saturating_add(col);
        match Screen::cell(screen, row, col).filter(|_| area.contains(Position::new(row, col))) {
            Some(cell) if cell.is_echo() && !scene.echo_counts => None,
            Some(cell) => Some((shown(cell), visible_style(cell))),
            None => Some(BLANK),
        }
    };
    // A masked value that gets wider moves the rest of its row.
    let squeezed = |screen, area, row| {
        let cells = offsets.cols.clone().map(|col| look(screen, area, row, col));
        let mut cells = Vec::from_iter(cells);
        cells.dedup_by(|a, b| a == b && a.is_some_and(|it| it.0.starts_with(SHADE)));
        cells.truncate(
            cells
                .iter()
                .rposition(|it| *it != Some(BLANK))
                .map_or(0, |at| at + 1),
        );
        cells
    };
    let hides_matches = scene.masks.iter().any(|it| matches!(it, Mask::Matches(_)));
    let has_changed = |row| {
        let differs = |col| {
            let then = || look(&before, &old, row, col).unwrap_or(BLANK);
            look(&screen, &new, row, col).is_some_and(|now| now != then())
        };
        offsets.cols.clone().any(differs)
            && !(hides_matches && squeezed(&before, &old, row) == squeezed(&screen, &new, row))
    };
    Some(offsets.rows.clone().any(has_changed))
}

const BLANK: (&str, Style) = (" ", Style::PLAIN);
