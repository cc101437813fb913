//! The shortest known way to each kind of screen, so that a new launch can go on from a rare one.

use std::cmp::Reverse;
use std::collections::HashMap;

use fastrand::Rng;

use super::line::hash;
use super::moves::{Move, cost};
use super::reading::Reading;

/// These bound the memory, for a program whose screens never repeat.
const MAX_KINDS: usize = 20_000;
const MAX_FEATURES: usize = 200_000;
const LONGEST_ROUTE: usize = 48;

/// Of more landmarks, this many are drawn to choose from.
const SAMPLE: usize = 200;

#[derive(Default)]
struct Route {
    /// They have been played, and have led here.
    moves: Option<Vec<Move>>,
    /// Fewer, pieced together from other routes. The program may know what its screen does not show.
    shortcut: Option<Vec<Move>>,
    visits: u32,
    /// Of how many features this is the nearest screen. With any, it is a landmark.
    features: u32,
    /// Shared by landmarks that one key has led to in one context, as in a long list.
    /// A large family must not crowd out the others.
    family: u64,
    /// How often a launch has made for it.
    starts: u32,
}

impl Route {
    fn best(&self) -> Option<&Vec<Move>> {
        self.shortcut.as_ref().or(self.moves.as_ref())
    }
}

#[derive(Default)]
pub(super) struct Routes {
    by_kind: HashMap<u64, Route>,
    /// For each feature, the kind with the shortest route that has it.
    nearest: HashMap<u64, u64>,
    /// In the order of their discovery, so that a seed gives the same choices.
    landmarks: Vec<u64>,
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
        self.by_kind.len()
    }

    pub fn visits(&self, kind: u64) -> u32 {
        self.by_kind.get(&kind).map_or(0, |it| it.visits)
    }

    pub fn shortest(&self, kind: u64) -> Option<Vec<Move>> {
        self.by_kind.get(&kind)?.best().cloned()
    }

    /// The shortest way to each of these features, or with `None` to each that is known. The longest
    /// comes first: what is hardest to reach is most likely to be what a failure needs.
    pub fn to_each(&self, features: Option<&[u64]>) -> Vec<&Vec<Move>> {
        let nearest = |all: &[u64]| {
            all.iter()
                .flat_map(|it| self.nearest.get(it))
                .copied()
                .collect()
        };
        let mut kinds: Vec<u64> = features.map_or_else(|| self.landmarks.clone(), nearest);
        kinds.sort_by_key(|&it| (Reverse(self.length(it)), it));
        kinds.dedup();
        kinds
            .iter()
            .filter_map(|it| self.by_kind.get(it)?.best())
            .collect()
    }

    fn length(&self, kind: u64) -> usize {
        let best = self.by_kind.get(&kind).and_then(Route::best);
        best.map_or(LONGEST_ROUTE, Vec::len)
    }

    /// Notes a screen that `moves` have led to, the last of them from the kind `from`. True if it has
    /// a new feature.
    pub fn arrive(&mut self, now: &Reading, from: Option<u64>, moves: &[Move]) -> bool {
        let (is_known, known) = (self.visits(now.kind) > 0, self.length(now.kind));
        // Each size shows other words, and most of them fewer.
        if now.is_resized || (self.len() >= MAX_KINDS && !is_known) {
            return false;
        }
        let shortcut = (from
            .and_then(|it| self.by_kind.get(&it)?.best())
            .zip(moves.last()))
        .filter(|(start, _)| start.len() + 1 < known.min(moves.len()))
        .map(|(start, last)| [start, std::slice::from_ref(last)].concat());
        let route = self.by_kind.entry(now.kind).or_default();
        if moves.len() < route.moves.as_ref().map_or(LONGEST_ROUTE, Vec::len) {
            route.moves = Some(moves.into());
            route.shortcut.take_if(|it| it.len() >= moves.len());
        }
        route.shortcut = shortcut.or(route.shortcut.take());
        route.visits += 1;
        let way = route.best().and_then(|it| it.last());
        route.family = hash((way.map(Move::key), now.context));
        (!is_known || self.length(now.kind) < known) && self.claim_features(now)
    }

    fn claim_features(&mut self, now: &Reading) -> bool {
        let (known, length) = (self.nearest.len(), self.length(now.kind));
        for &feature in &now.features {
            let old = self.nearest.get(&feature).copied();
            if old.map_or(known < MAX_FEATURES, |it| length < self.length(it)) {
                self.nearest.insert(feature, now.kind);
                old.inspect(|&it| self.count_feature(it, -1));
                self.count_feature(now.kind, 1);
            }
        }
        self.nearest.len() > known
    }

    fn count_feature(&mut self, kind: u64, change: i32) {
        let route = self.by_kind.entry(kind).or_default();
        route.features = route.features.saturating_add_signed(change);
        match (route.features, change) {
            (0, _) => self.landmarks.retain(|it| *it != kind),
            (1, 1) => self.landmarks.push(kind),
            _ => {}
        }
    }

    /// The moves from a launch to a landmark that has been seen little.
    pub fn choose_start(&mut self, rng: &mut Rng) -> Vec<Move> {
        let sample = match self.landmarks.len() {
            ..=SAMPLE => self.landmarks.clone(),
            all => Vec::from_iter((0..SAMPLE).map(|_| self.landmarks[rng.usize(..all)])),
        };
        let routes = Vec::from_iter(sample.iter().map(|it| &self.by_kind[it]));
        let mut families: HashMap<u64, f32> = HashMap::new();
        (routes.iter()).for_each(|it| *families.entry(it.family).or_default() += 1.0);
        let weight = |it: &&Route| {
            it.best().map_or(0.0, |moves| {
                let seen = it.visits as f32 / 10.0 + it.starts as f32 + 1.0;
                let crowd = families[&it.family].sqrt();
                1.0 / (seen.powf(1.5) * crowd * (cost(moves) + 5) as f32)
            })
        };
        let at = pick(&Vec::from_iter(routes.iter().map(weight)), rng);
        let Some(route) = at.and_then(|at| self.by_kind.get_mut(&sample[at])) else {
            return Vec::new();
        };
        route.starts += 1;
        // A shortcut that does lead there becomes the route.
        (route.shortcut.take().or(route.moves.clone())).unwrap_or_default()
    }
}
