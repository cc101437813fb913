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

/// For each list of moves that fails in the same way, how many of them that takes.
type Replay<'a> = dyn FnMut(&[Vec<Move>]) -> Vec<Option<usize>> + 'a;

/// Moves to put in the place of others.
type Change = (Range<usize>, Vec<Move>);

pub(super) struct Shrinker<'a> {
    pub moves: Vec<Move>,
    pub fail: &'a mut Replay<'a>,
    /// How many lists can be replayed at once.
    pub room: &'a dyn Fn() -> usize,
    pub forbids: &'a dyn Fn(Key) -> bool,
    /// The fixture's, which is the simplest.
    pub size: (u16, u16),
    /// Those that do not fail.
    pub passing: Vec<Vec<Move>>,
}

impl Shrinker<'_> {
    /// Takes the first of `all` that fails, and gives its index.
    fn attempt(&mut self, all: impl IntoIterator<Item = Vec<Move>>) -> Option<usize> {
        let mut all = all.into_iter().enumerate();
        loop {
            let untried =
                (all.by_ref()).filter(|(_, it)| *it != self.moves && !self.passing.contains(it));
            let (indexes, some): (Vec<_>, Vec<_>) = untried.take((self.room)()).unzip();
            let counts = (self.fail)(Some(&some).filter(|it| !it.is_empty())?);
            let mut first = None;
            for ((index, mut moves), count) in indexes.into_iter().zip(some).zip(counts) {
                match count {
                    None => self.passing.push(moves),
                    Some(count) if first.is_none() => {
                        moves.truncate(count);
                        (self.moves, first) = (moves, Some(index));
                    }
                    Some(_) => {}
                }
            }
            if first.is_some() {
                return first;
            }
        }
    }

    /// Makes the first of these changes that keeps the failure, and gives its index.
    fn replace(&mut self, changes: impl IntoIterator<Item = Change>) -> Option<usize> {
        let moves = self.moves.clone();
        self.attempt(changes.into_iter().map(|(range, with)| {
            let [start, end] = [range.start, range.end].map(|it| it.min(moves.len()));
            [&moves[..start], &with, &moves[end..]].concat()
        }))
    }

    /// Goes on until nothing can be dropped or made simpler. Each replay may wait for timers, so
    /// what drops many moves at once comes first.
    pub fn shrink(&mut self) {
        loop {
            let before = self.moves.clone();
            self.drop_runs(4);
            if self.moves.len() > FEW && (self.gather_text() || self.pause_for_a_run()) {
                continue;
            }
            self.drop_runs(1);
            if self.moves.len() <= FEW {
                self.drop_any_run();
            }
            if self.gather_text() {
                continue;
            }
            self.simplify();
            if self.moves == before && !self.drop_any_two() && !self.pause_for_any_two() {
                return;
            }
        }
    }

    /// Halves, then quarters, and so on down to runs of the `shortest` length.
    fn drop_runs(&mut self, shortest: usize) {
        let mut length = self.moves.len().div_ceil(2);
        while length >= shortest {
            let mut from = 0;
            let runs = |from, count| {
                (from..count)
                    .step_by(length)
                    .map(|it| (it..it + length, vec![]))
            };
            while let Some(index) = self.replace(runs(from, self.moves.len())) {
                from += index * length;
            }
            length /= 2;
        }
    }

    fn drop_any_run(&mut self) {
        let runs = |count: usize| {
            let at_each =
                move |length| (0..count - length).map(move |it| (it..it + length, vec![]));
            (2..count).rev().flat_map(at_each)
        };
        while self.replace(runs(self.moves.len())).is_some() {}
    }

    fn drop_any_two(&mut self) -> bool {
        let moves = self.moves.clone();
        let count = Some(moves.len()).filter(|it| *it <= FEW).unwrap_or(0);
        let pairs = (0..count).flat_map(|first| (first + 2..count).map(move |it| (first, it)));
        let changes = pairs.map(|(first, last)| (first..last + 1, moves[first + 1..last].to_vec()));
        self.replace(changes).is_some()
    }

    /// Moves may be needed only because they take time, in which a timer fires.
    fn pause_for_a_run(&mut self) -> bool {
        let count = self.moves.len();
        let runs = [count / 2, count / 4].into_iter().flat_map(|length| {
            let starts = (0..count - length).step_by(length.div_ceil(2));
            starts.map(move |it| (it..it + length, vec![Move::Pause]))
        });
        self.replace(runs).is_some()
    }

    fn pause_for_any_two(&mut self) -> bool {
        let last = self.moves.len().saturating_sub(1).min(4 * FEW);
        let changes = (1..last).map(|at| (at - 1..at + 1, vec![Move::Pause]));
        self.replace(changes).is_some()
    }

    /// Text may be long enough only with all the rest, which then goes into one move.
    fn gather_text(&mut self) -> bool {
        let is_text = |it: &Move| matches!(it, Move::Type(_) | Move::Paste(_));
        let moves = self.moves.clone();
        let places = Vec::from_iter((0..moves.len()).filter(|&at| is_text(&moves[at])));
        let text = String::from_iter(moves.iter().map(Move::text)).replace(char::is_control, "");
        let gathered = |&place: &usize| {
            let each = moves.iter().enumerate().filter_map(|(at, it)| match it {
                _ if at == place => Some(Move::Type(text.as_str().into())),
                other => Some(other.clone()).filter(|it| !is_text(it)),
            });
            Vec::from_iter(each)
        };
        places.len() > 1
            && self
                .attempt(places.iter().rev().take(4).map(gathered))
                .is_some()
    }

    fn simplify(&mut self) {
        let mut at = 0;
        while let Some(step) = self.moves.get(at).cloned() {
            let simpler = (self.simpler(&step).into_iter()).map(|it| (at..at + 1, vec![it]));
            let is_simpler =
                self.join_text(at) || self.replace(simpler).is_some() || self.lessen(at, &step);
            at += usize::from(!is_simpler);
        }
    }

    /// Cuts text at either end, takes a size towards the usual one, and the mouse towards the top.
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
            Move::Mouse(gesture) => match gesture.at {
                Place::Cell { row, col } => self.bisect(at, row.into(), 0, |row| {
                    let at = Place::Cell {
                        row: row as u16,
                        col,
                    };
                    Move::Mouse(Gesture { at, ..gesture })
                }),
                Place::Pixel { .. } => false,
            },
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
        let mut fails = |it| self.replace([(at..at + 1, vec![make(it)])]).is_some();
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
        let change = joined.map(|it| (at..at + 2, vec![Move::Type(it.into())]));
        self.replace(change).is_some()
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
    let at_edge = match gesture.at {
        Place::Cell { row, .. } => Some(Place::Cell { row, col: 0 }),
        Place::Pixel { .. } => None,
    };
    let moved = at_edge.map(|at| Gesture { at, ..gesture });
    (!is_wheel).then_some(plain).into_iter().chain(moved)
}
