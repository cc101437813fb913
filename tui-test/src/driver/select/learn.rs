//! Finds out, by pressing the two keys, what marks a list's selection.

use std::sync::Arc;

use super::{Place, Walk};
use crate::error::Result;
use crate::screen::{Highlight, Move, Screen};

/// Which of back and forward to press until the marks are known. The first press may only bring
/// a selection into being, and either may be at an end.
const TRIALS: [usize; 6] = [1, 0, 1, 1, 0, 0];

/// A smaller difference in prominence does not say which of two looks is the selection's.
const CLEARLY: i32 = 2;

/// A key, by its direction, and each way to see what it did.
type Pressed = (usize, Vec<Move>);

fn shows_a_move(old: &Screen, new: &Screen) -> bool {
    !Move::all_between(old, new).is_empty()
}

fn highlights(moves: &[Move]) -> impl Iterator<Item = &Arc<Highlight>> {
    moves.iter().flat_map(|it| &it.highlight)
}

impl Walk<'_> {
    /// The marks, and the direction to try first.
    pub(super) fn learn(&mut self) -> Result<Option<(Arc<Highlight>, usize)>> {
        for direction in TRIALS {
            let Some(pressed) = self.there_and_back(direction)? else {
                continue;
            };
            let (
                direction,
                Move {
                    from,
                    to,
                    highlight,
                },
            ) = self.choose(pressed)?;
            let Some(highlight) = highlight else {
                continue;
            };
            self.driver.program.set_highlight(Arc::clone(&highlight));
            let rivals = highlight.rivals(&self.screen, to, self.target);
            let best = rivals.into_iter().max_by_key(|it| it.1);
            let goes_on = best.map(|(row, _)| (row > to) == (to >= from));
            let first = goes_on.map_or(1, |it| if it { direction } else { 1 - direction });
            return Ok(Some((highlight, first)));
        }
        Ok(None)
    }

    fn try_key(&mut self, direction: usize) -> Result<Vec<Move>> {
        let before = self.press(direction, shows_a_move)?;
        Ok(Move::all_between(&before, &self.screen))
    }

    /// The move back, if one key has moved some marks and the other the same ones. Two meters that
    /// rise and fall by themselves can look like a selection, but they do not follow our keys.
    fn there_and_back(&mut self, direction: usize) -> Result<Option<Pressed>> {
        let start = self.press(direction, shows_a_move)?;
        let mut there = Move::all_between(&start, &self.screen);
        if there.is_empty() {
            return Ok(None);
        }
        let is_back = |screen: &Screen| {
            let places = |it: &Arc<Highlight>| Place::of(it, screen).zip(Place::of(it, &start));
            highlights(&there)
                .filter_map(places)
                .any(|(now, then)| now.is(&then, true))
        };
        let before = self.press(1 - direction, |old, new| {
            shows_a_move(old, new) || is_back(new)
        })?;
        let back = Move::all_between(&before, &self.screen);
        if back.is_empty() && is_back(&self.screen) {
            there
                .iter_mut()
                .for_each(|it| (it.from, it.to) = (it.to, it.from));
            return Ok(Some((1 - direction, there)));
        }
        let is_same =
            highlights(&back).any(|one| highlights(&there).any(|other| one.shares_a_look(other)));
        Ok(is_same.then_some((1 - direction, back)))
    }

    /// Of two moves in a row that touch three items, the selection was on the one that both touch.
    fn choose(&mut self, (mut direction, mut moves): Pressed) -> Result<(usize, Move)> {
        let mut has_ends = false;
        for key in [direction, 1 - direction, 1 - direction] {
            if moves.len() == 1 {
                break;
            }
            let next = self.try_key(key)?;
            let follows = |it: &&Move| moves.iter().any(|last| last.to == it.from);
            match &Vec::from_iter(next.iter().filter(follows).cloned())[..] {
                _ if next.is_empty() => has_ends = true,
                [one] => (direction, moves) = (key, vec![one.clone()]),
                _ => (direction, moves) = (key, next),
            }
        }
        let [one, other] = &moves[..] else {
            return Ok((direction, moves.remove(0)));
        };
        // There are only two items. Unless they wrap, forward is most likely down.
        let prominence = |it: &Move| it.highlight.as_ref().map(|it| it.prominence());
        let lead = prominence(one)
            .zip(prominence(other))
            .map(|(one, other)| one - other);
        let by_look = lead.filter(|it| it.abs() >= CLEARLY).map(|it| it > 0);
        let by_key = has_ends.then_some((one.to > one.from) == (direction == 1));
        match by_look
            .or(by_key)
            .filter(|it| by_key.is_none_or(|other| other == *it))
        {
            Some(is_one) => Ok((direction, if is_one { one } else { other }.clone())),
            None => Err(self
                .refusal(
                    "the list's two rows swap their looks, and either could be the selected one",
                )
                .note("press the key yourself, and wait for the row's style")),
        }
    }
}
