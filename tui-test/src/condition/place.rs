//! The room that a text needs. Where there is none it is always absent, whatever the program does.

use super::haystack::is_stable;
use super::{Condition, Node, no_region};
use crate::screen::{Region, Screen};

/// Where a text is sought.
#[derive(Clone)]
pub(crate) struct Place {
    region: Region,
    /// The text takes at least this many columns.
    width: usize,
}

impl Place {
    pub fn is_on(&self, screen: &Screen) -> bool {
        self.region.areas(screen).is_ok() && !self.is_too_narrow(screen)
    }

    fn is_too_narrow(&self, screen: &Screen) -> bool {
        (self.region.fixed_width(screen)).is_some_and(|cols| cols < self.width)
    }

    /// Why a check proves nothing if no screen had this, and what `screen` has in its place.
    pub fn explain(&self, screen: &Screen) -> (String, Option<String>) {
        let region = &self.region;
        match region.areas(screen) {
            Ok(_) => (format!("the text is wider than {region}"), None),
            Err(missing) => (
                format!("no screen ever had {region}"),
                Some(no_region(region, missing, screen)),
            ),
        }
    }
}

impl Condition {
    /// Each place in which it looks for text.
    pub(crate) fn places(&self) -> Vec<Place> {
        let Node::Search(search) = &self.0 else {
            return self.parts().iter().flat_map(Condition::places).collect();
        };
        let is_plain = !(search.pattern.is_regex || search.wrapped);
        // Other characters may share a cell.
        let width = |line: &str| line.trim().chars().filter(|it| is_stable(*it)).count();
        let lines = search.pattern.source.lines().filter(|_| is_plain);
        vec![Place {
            region: search.region.clone(),
            width: lines.map(width).max().unwrap_or(0),
        }]
    }

    /// Those of them whose lack would meet it.
    pub(crate) fn places_of_absence(&self) -> Vec<Place> {
        match &self.0 {
            Node::All(parts) | Node::Any(parts) => {
                parts.iter().flat_map(Self::places_of_absence).collect()
            }
            _ if self.is_presence() => Vec::new(),
            _ => self.places(),
        }
    }
}
