//! Other moves that may lead to the same failure, where dropping some of them would not.

use super::moves::{Move, cost};
use super::routes::Routes;
use super::walk::Footprint;
use crate::input::{Gesture, Mouse};

/// How many moves before the failure a guess begins.
const DISTANCES: [usize; 8] = [1, 2, 3, 5, 8, 14, 30, 60];

/// How many other beginnings are tried that lead to a part of the same screens, and as many that do not.
const MAX_REROUTES: usize = 32;

/// Moves that have failed, and what is known of each.
#[derive(Clone, Copy)]
pub(super) struct Failed<'a> {
    pub moves: &'a [Move],
    pub trail: &'a [Footprint],
}

fn places_near_end(count: usize) -> impl Iterator<Item = usize> {
    DISTANCES
        .into_iter()
        .flat_map(move |it| count.checked_sub(it))
}

/// The same moves with a pause near the end. A replay is quicker than the search, and may outrun a timer.
pub(super) fn with_pause(moves: &[Move]) -> Vec<Vec<Move>> {
    let paused = |at| [&moves[..at], &[Move::Pause], &moves[at..]].concat();
    places_near_end(moves.len()).map(paused).collect()
}

impl Failed<'_> {
    /// The end of the moves, alone or after one of the search's routes, without those that changed nothing.
    pub fn endings(self, routes: &Routes) -> Vec<Vec<Move>> {
        let effective = |from: usize| {
            let rest = self.moves.iter().zip(self.trail).skip(from);
            rest.filter(|it| it.1.is_effective).map(|it| it.0.clone())
        };
        let mut all: Vec<Vec<Move>> = vec![effective(0).collect()];
        for at in places_near_end(self.trail.len()) {
            let route = routes.shortest(self.trail[at].kind);
            all.push(route.into_iter().flatten().chain(effective(at)).collect());
            all.push(effective(at).collect());
        }
        all.retain(|it| it.len() < self.moves.len());
        all.sort_by_key(|it| cost(it));
        all.dedup();
        all
    }

    /// One click in place of the keys that reach a row, and of the key that then opens it.
    pub fn clicks(self) -> Vec<Vec<Move>> {
        let (moves, mut all, mut end) = (self.moves, Vec::new(), 0);
        for run in moves.chunk_by(|a, b| a == b && a.key().is_some()) {
            end += run.len();
            let last = self.trail.get(end - 1).filter(|_| run[0].key().is_some());
            let rows = last.map_or(&[][..], |it| &it.redrawn);
            // Where a selection has moved, all that came before may have been the way to its row.
            let starts = [Some(0).filter(|_| rows.len() == 2), Some(end - run.len())];
            for start in starts.into_iter().flatten().filter(|it| it + 1 < end) {
                for &place in rows {
                    let click = [Move::Mouse(Gesture::of(Mouse::click(place)))];
                    let rests = [end + 1, end].into_iter().flat_map(|it| moves.get(it..));
                    all.extend(rests.map(|rest| [&moves[..start], &click, rest].concat()));
                }
            }
        }
        all
    }

    /// The search's own routes in place of the first moves, which may be a long way to what matters, as when
    /// they empty a list item by item.
    pub fn reroutes(self, routes: &Routes) -> Vec<Vec<Move>> {
        let mut all = Vec::new();
        for is_related in [true, false] {
            let (from, mut guesses) = (all.len(), Vec::new());
            for (at, footprint) in self.trail.iter().enumerate().take(self.moves.len()).rev() {
                let routes = routes.to_each(is_related.then_some(&footprint.features));
                let routes = routes.into_iter().filter(|it| it.len() + 1 < at);
                // A timer may have fired on the route when the search took it.
                let joined = |it: &Vec<Move>| [it, &[Move::Pause][..], &self.moves[at..]].concat();
                guesses.extend(routes.map(joined).enumerate());
            }
            // Each place gets its turn, the last one first.
            guesses.sort_by_key(|(rank, _)| *rank);
            for (_, guess) in guesses {
                if all.len() < from + MAX_REROUTES && !all.contains(&guess) {
                    all.push(guess);
                }
            }
        }
        all
    }
}
