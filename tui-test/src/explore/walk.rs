//! One launch of the search: to a screen that has been seen little, and on from there.

use fastrand::Rng;

use super::actions::Action;
use super::finding::Failure;
use super::moves::Move;
use super::reading::{Reader, Reading};
use super::search::Search;
use super::trial::{Ending, Trial};
use crate::error::Result;

/// The most moves of one launch.
const LONGEST_WALK: usize = 400;

/// A walk ends after one of these counts of moves without a new kind of screen.
const DULL_MOVES: [usize; 3] = [30, 60, 120];

/// A key that is held is pressed until it changes nothing, or this often.
const MAX_REPEATS: usize = 40;

/// For each move: the kind of screen before it, and whether it has changed that or ended the run.
pub(super) type Trail = Vec<(u64, bool)>;

/// A failure as it was first seen.
pub(super) struct Witness {
    pub failure: Failure,
    pub moves: Vec<Move>,
    pub trail: Trail,
}

struct Walk<'a> {
    search: &'a Search<'a>,
    rng: &'a mut Rng,
    trial: Trial<'a>,
    reader: Reader,
    now: Reading,
    /// At the start, since the program may itself be one.
    guests: usize,
    played: Vec<Move>,
    trail: Trail,
    /// Those of them that have changed the screen.
    route: Vec<Move>,
}

pub(super) fn walk(search: &Search<'_>, rng: &mut Rng) -> Result<Option<Witness>> {
    let mut trial = search.launch()?;
    if search.knows_a_hang() {
        trial.patience = search.short_patience();
    }
    let began = trial.begin(search.draws);
    let mut reader = Reader::default();
    let mut walk = Walk {
        now: reader.read(trial.screen(), None),
        guests: trial.guests(),
        search,
        rng,
        trial,
        reader,
        played: Vec::new(),
        trail: Vec::new(),
        route: Vec::new(),
    };
    Ok(match began.and_then(|()| walk.go()) {
        Err(Ending::Failed(failure)) => Some(Witness {
            failure: *failure,
            moves: walk.played,
            trail: walk.trail,
        }),
        _ => None,
    })
}

impl Walk<'_> {
    fn go(&mut self) -> Result<(), Ending> {
        let (search, is_guided) = (self.search, !self.search.limits.is_unguided);
        search.guide().arrive(&self.now, self.now.kind, &[]);
        if is_guided && self.rng.u8(..8) > 0 {
            let route = search.guide().routes.choose(self.rng);
            for step in route.into_iter().take_while(|_| !search.is_over()) {
                self.play(step, None)?;
            }
        }
        let is_biased = self.rng.bool();
        let bias = [0; 251].map(|_| match self.rng.u8(..6) {
            0 | 1 if is_biased => 0.1,
            2 if is_biased => 4.0,
            _ => 1.0,
        });
        self.wander(&bias)?;
        // Either takes half a second of a program that ticks.
        match self.rng.u8(..3) {
            0 if self.may_relaunch() && !search.is_over() => {
                self.play(Move::Relaunch, None)?;
                self.wander(&bias)
            }
            0 => self.trial.end(),
            _ => Ok(()),
        }
    }

    /// Plays moves until they stop leading anywhere new.
    fn wander(&mut self, bias: &[f32]) -> Result<(), Ending> {
        let (search, is_guided) = (self.search, !self.search.limits.is_unguided);
        let patience = DULL_MOVES[self.rng.usize(..DULL_MOVES.len())];
        let (mut dull, mut repeats, mut action) = (0, 0, Action::Pause);
        while dull < patience && self.played.len() < LONGEST_WALK && !search.is_over() {
            if repeats == 0 {
                action = match is_guided {
                    true => (search.guide()).choose(&self.now, search.plan, bias, self.rng),
                    false => search.guide().choose_blindly(&self.now, self.rng),
                };
                repeats = match (action, self.rng.u8(..24)) {
                    (Action::Key(_), 0) if is_guided => MAX_REPEATS,
                    (Action::Key(_), 1..4) if is_guided => 3,
                    _ => 1,
                };
            }
            (dull, repeats) = (dull + 1, repeats - 1);
            let step = action.make(&self.now, search.plan, self.rng);
            let modes = self.now.screen.modes();
            if matches!(step, Move::Press(key) if !self.trial.takes(key, modes)) {
                continue;
            }
            if self.play(step, Some(action))? && is_guided {
                dull = 0;
            }
            if !self.now.has_changed || self.now.is_echo {
                repeats = 0;
            }
        }
        Ok(())
    }

    /// Says whether it has led to a new kind of screen. An `action` is learned from.
    fn play(&mut self, step: Move, action: Option<Action>) -> Result<bool, Ending> {
        let search = self.search;
        let glances = !search.limits.is_unguided && search.guide().paints_late();
        search.count_step();
        self.played.push(step.clone());
        let played = self.trial.play(&step, glances).and_then(|was_late| {
            let now = (self.reader).read(self.trial.screen(), Some((&self.now, &step)));
            let is_known = search.guide().routes.visits(now.kind) > 0;
            match is_known || self.trial.guests() <= self.guests {
                true => Ok((now, was_late)),
                false => Err(Ending::Stuck),
            }
        });
        let is_effective =
            step == Move::Relaunch || played.as_ref().map_or(true, |it| it.0.has_changed);
        self.trail.push((self.now.kind, is_effective));
        let (now, was_late) = match played {
            Ok(both) => both,
            Err(ending) => {
                if let Some(action) = action {
                    search.guide().learn(action, &self.now, None);
                }
                return self.relaunch(step, ending);
            }
        };
        let before = std::mem::replace(&mut self.now, now);
        if is_effective {
            self.route.push(step);
        }
        let mut guide = search.guide();
        guide.glances.0 += u32::from(glances && (was_late || !self.now.has_changed));
        guide.glances.1 += u32::from(was_late);
        let is_new = guide.arrive(&self.now, before.kind, &self.route);
        if let Some(action) = action {
            guide.learn(action, &before, Some((&self.now, is_new)));
        }
        Ok(is_new)
    }

    /// In the same sandbox, where the program finds what it has saved. A preparation is for a fresh one.
    fn may_relaunch(&self) -> bool {
        self.search.plan.preparation.is_none()
    }

    fn relaunch(&mut self, last: Move, ending: Ending) -> Result<bool, Ending> {
        match ending {
            Ending::Quit if last != Move::Relaunch && self.may_relaunch() => {
                self.route.push(last);
                self.play(Move::Relaunch, None)
            }
            other => Err(other),
        }
    }
}
