//! The shortest known way to each kind of screen, so that a new launch can go on from a rare one.

use std::collections::HashMap;

use fastrand::Rng;

use super::moves::{Move, cost};

/// These two bound the memory, for a program whose screens never repeat.
const MAX_KINDS: usize = 20_000;
const LONGEST_ROUTE: usize = 48;

#[derive(Default)]
struct Route {
    /// They have been played, and have led here.
    moves: Option<Vec<Move>>,
    /// Fewer, pieced together from other routes. The program may know what its screen does not show.
    shortcut: Option<Vec<Move>>,
    /// It was the first to show some word.
    is_landmark: bool,
    visits: u32,
    starts: u32,
}

impl Route {
    fn best(&self) -> Option<&Vec<Move>> {
        self.shortcut.as_ref().or(self.moves.as_ref())
    }
}

#[derive(Default)]
pub(super) struct Routes {
    /// In the order of their discovery, so that a seed gives the same choices.
    all: Vec<Route>,
    by_kind: HashMap<u64, usize>,
}

/// An index, each as likely as its weight.
pub(super) fn pick(weights: &[f32], rng: &mut Rng) -> Option<usize> {
    let mut left = rng.f32() * weights.iter().sum::<f32>();
    weights.iter().position(|weight| {
        left -= weight;
        left < 0.0
    })
}

impl Routes {
    pub fn len(&self) -> usize {
        self.all.len()
    }

    fn get(&self, kind: u64) -> Option<&Route> {
        self.by_kind.get(&kind).map(|&at| &self.all[at])
    }

    pub fn visits(&self, kind: u64) -> u32 {
        self.get(kind).map_or(0, |it| it.visits)
    }

    pub fn shortest(&self, kind: u64) -> Option<&Vec<Move>> {
        self.get(kind)?.best()
    }

    /// `moves` have led to `kind`, the last of them from the kind `from`. True the first time.
    pub fn arrive(&mut self, kind: u64, from: u64, moves: &[Move], is_landmark: bool) -> bool {
        let is_new = self.get(kind).is_none();
        if is_new && self.len() < MAX_KINDS {
            self.by_kind.insert(kind, self.len());
            self.all.push(Route::default());
        }
        let Some(&at) = self.by_kind.get(&kind) else {
            return false;
        };
        let length = |moves: Option<&Vec<Move>>| moves.map_or(LONGEST_ROUTE, Vec::len);
        let known = length(self.all[at].best()).min(moves.len());
        let shortcut = (self.shortest(from).zip(moves.last()))
            .filter(|(start, _)| start.len() + 1 < known)
            .map(|(start, last)| [start, std::slice::from_ref(last)].concat());
        let route = &mut self.all[at];
        if moves.len() < length(route.moves.as_ref()) {
            route.moves = Some(moves.into());
            route.shortcut.take_if(|it| it.len() >= moves.len());
        }
        route.shortcut = shortcut.or(route.shortcut.take());
        route.is_landmark |= is_landmark;
        route.visits += 1;
        is_new
    }

    /// The moves to a screen that has been seen little.
    pub fn choose(&mut self, rng: &mut Rng) -> Vec<Move> {
        let wants_landmark = rng.bool();
        let weight = |it: &Route| match it.best() {
            Some(moves) if it.is_landmark || !wants_landmark => {
                ((it.visits + 20 * it.starts + 5) as f32 * (cost(moves) + 5) as f32).recip()
            }
            _ => 0.0,
        };
        let Some(at) = pick(&Vec::from_iter(self.all.iter().map(weight)), rng) else {
            return Vec::new();
        };
        let route = &mut self.all[at];
        route.starts += 1;
        // A shortcut that does lead there becomes the route.
        (route.shortcut.take().or(route.moves.clone())).unwrap_or_default()
    }
}
