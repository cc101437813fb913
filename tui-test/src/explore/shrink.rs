//! Makes the moves to a failure as few and as simple as they can be.

use std::ops::Range;

use super::moves::Move;
use crate::input::{Gesture, GestureKind, Key, Place};

/// Up to this many moves, any run of them and any two are dropped too, such as Down and Up.
const FEW: usize = 12;

/// Up to this many characters, each is dropped by itself.
const SHORT: usize = 8;

/// Stands for any key, as a hang needs one that stays unread.
const ANY_KEY: Key = Key::RIGHT;

pub(super) struct Shrinker<'a> {
    pub moves: Vec<Move>,
    /// If the moves fail in the same way, how many of them that takes.
    pub fails: &'a mut dyn FnMut(&[Move]) -> Option<usize>,
    pub forbids: &'a dyn Fn(Key) -> bool,
    /// The fixture's, which is the simplest.
    pub size: (u16, u16),
    /// Those that do not fail.
    pub passing: Vec<Vec<Move>>,
}

impl Shrinker<'_> {
    /// Takes `moves` if they fail.
    fn attempt(&mut self, mut moves: Vec<Move>) -> bool {
        if moves == self.moves || self.passing.contains(&moves) {
            return false;
        }
        let Some(count) = (self.fails)(&moves) else {
            self.passing.push(moves);
            return false;
        };
        moves.truncate(count);
        self.moves = moves;
        true
    }

    fn replace(&mut self, range: Range<usize>, with: &[Move]) -> bool {
        range.end <= self.moves.len()
            && self.attempt([&self.moves[..range.start], with, &self.moves[range.end..]].concat())
    }

    /// Goes on until nothing can be dropped or made simpler.
    pub fn shrink(&mut self) {
        loop {
            let before = self.moves.clone();
            self.drop_runs();
            self.simplify();
            if self.moves == before && !self.drop_any_two() && !self.pause_for_any_two() {
                return;
            }
        }
    }

    fn drop_runs(&mut self) {
        let mut length = self.moves.len().div_ceil(2);
        while length > 0 {
            let mut start = 0;
            while start < self.moves.len() {
                let end = (start + length).min(self.moves.len());
                if !self.replace(start..end, &[]) {
                    start += if self.moves.len() > FEW { length } else { 1 };
                }
            }
            length = match self.moves.len() > FEW {
                true => length / 2,
                false => (length - 1).min(self.moves.len().saturating_sub(1)),
            };
        }
    }

    fn drop_any_two(&mut self) -> bool {
        let count = Some(self.moves.len()).filter(|it| *it <= FEW).unwrap_or(0);
        let mut pairs = (0..count).flat_map(|first| (first + 2..count).map(move |it| (first, it)));
        pairs.any(|(first, second)| {
            let between = self.moves[first + 1..second].to_vec();
            self.replace(first..second + 1, &between)
        })
    }

    /// Moves may be needed only because they take time, in which a timer fires.
    fn pause_for_any_two(&mut self) -> bool {
        let last = self.moves.len().saturating_sub(1).min(4 * FEW);
        (1..last).any(|at| self.replace(at - 1..at + 1, &[Move::Pause]))
    }

    fn simplify(&mut self) {
        let mut at = 0;
        while let Some(step) = self.moves.get(at).cloned() {
            let mut simpler = self.simpler(&step).into_iter();
            let is_simpler = self.join_text(at)
                || simpler.any(|it| self.replace(at..at + 1, &[it]))
                || self.lessen(at, &step);
            at += usize::from(!is_simpler);
        }
    }

    /// Cuts text at either end, and takes a size towards the usual one.
    fn lessen(&mut self, at: usize, step: &Move) -> bool {
        let letters = Vec::from_iter(step.text().chars());
        let (count, usual) = (letters.len(), self.size);
        let with = |text: &[char]| match step {
            Move::Paste(_) => Move::Paste(String::from_iter(text).into()),
            _ => Move::Type(String::from_iter(text).into()),
        };
        match *step {
            Move::Type(_) | Move::Paste(_) => {
                self.bisect(at, count, 0, |it| with(&letters[..it]))
                    || self.bisect(at, count, 0, |it| with(&letters[count - it..]))
            }
            Move::Resize(cols, rows) => {
                let (wide, high) = (
                    |it| Move::Resize(it as u16, rows),
                    |it| Move::Resize(cols, it as u16),
                );
                self.bisect(at, cols.into(), usual.0.into(), wide)
                    || self.bisect(at, rows.into(), usual.1.into(), high)
            }
            _ => false,
        }
    }

    /// Finds the value that is nearest to `goal` and still fails, as `value` does.
    fn bisect(
        &mut self,
        at: usize,
        value: usize,
        goal: usize,
        make: impl Fn(usize) -> Move,
    ) -> bool {
        let mut fails = |it| self.replace(at..at + 1, &[make(it)]);
        if value == goal || fails(goal) {
            return value != goal;
        }
        let (mut failing, mut passing) = (if goal > value { value + 1 } else { value - 1 }, goal);
        if !fails(failing) {
            return false;
        }
        while failing.abs_diff(passing) > 1 {
            let middle = failing.midpoint(passing);
            *(if fails(middle) {
                &mut failing
            } else {
                &mut passing
            }) = middle;
        }
        true
    }

    /// Text may be long enough only with the key or the text beside it.
    fn join_text(&mut self, at: usize) -> bool {
        let is_text = |it: &Move| matches!(it, Move::Type(_) | Move::Paste(_));
        let joined = match self.moves.get(at..at + 2) {
            Some([first, second]) if first.text().is_empty() || second.text().is_empty() => None,
            Some([first, second]) if is_text(first) => Some(first.text() + &second.text()),
            // The key itself may be the one that opens the field.
            Some([_, second]) if is_text(second) => {
                let text = second.text();
                Some(text.chars().take(1).chain(text.chars()).collect())
            }
            _ => None,
        };
        joined.is_some_and(|it| self.replace(at..at + 2, &[Move::Type(it.into())]))
    }

    /// The simplest first. None of them leads back to `step`.
    fn simpler(&self, step: &Move) -> Vec<Move> {
        let mut all = vec![Move::Press(ANY_KEY)];
        match step {
            Move::Type(text) => {
                let mut letters = text.chars();
                let only = letters.next().filter(|_| letters.next().is_none());
                all.extend(only.map(|it| Move::Press(Key::char(it))));
                all.extend(simpler_texts(text).map(|it| Move::Type(it.into())));
            }
            Move::Paste(text) => {
                all.push(Move::Type(text.clone()));
                all.extend(simpler_texts(text).map(|it| Move::Paste(it.into())));
            }
            Move::Mouse(gesture) => all.extend(simpler_gestures(*gesture).map(Move::Mouse)),
            Move::Press(_) | Move::Resize(..) => {}
            Move::Pause | Move::Advance(_) | Move::Relaunch => all.clear(),
        }
        all.retain(|it| match it {
            Move::Press(key) => !(self.forbids)(*key),
            _ => !it.text().chars().map(Key::char).any(self.forbids),
        });
        all
    }
}

fn simpler_texts(text: &str) -> impl Iterator<Item = String> {
    let letters = Vec::from_iter(text.chars());
    let count = letters.len();
    let mut all = Vec::from_iter((count > 1).then(|| "a".repeat(count)));
    for at in (0..count).filter(|_| count <= SHORT) {
        all.push(letters[..at].iter().chain(&letters[at + 1..]).collect());
    }
    // Half may do where one less does not, as when a byte's offset must be odd.
    let halves = [&letters[..count / 2], &letters[count / 2..]];
    all.extend(
        halves
            .iter()
            .filter(|_| count > SHORT)
            .map(|it| String::from_iter(*it)),
    );
    all.into_iter()
}

fn simpler_gestures(gesture: Gesture) -> impl Iterator<Item = Gesture> {
    let is_wheel = matches!(gesture.kind, GestureKind::WheelUp | GestureKind::WheelDown);
    let plain = Gesture {
        kind: GestureKind::Click,
        button: None,
        ..gesture
    };
    let places = match gesture.at {
        Place::Cell { row, col } => vec![Place::Cell { row, col: 0 }, Place::Cell { row: 0, col }],
        Place::Pixel { .. } => Vec::new(),
    };
    let moved = places.into_iter().map(move |at| Gesture { at, ..gesture });
    (!is_wheel).then_some(plain).into_iter().chain(moved)
}
