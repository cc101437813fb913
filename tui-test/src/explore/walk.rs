//! One launch of the search: to a screen that has been seen little, and on from there.

use fastrand::Rng;

use super::actions::{Action, Size};
use super::choice::Bias;
use super::finding::Failure;
use super::moves::Move;
use super::reading::{Reader, Reading};
use super::search::Search;
use super::trial::{Ending, Trial};
use crate::error::Result;
use crate::screen::Position;

/// The most moves of one launch.
const LONGEST_WALK: usize = 400;

/// A walk ends at one of these. Each move that shows nothing new adds to its dullness, and the more
/// for a screen that has been seen often.
const MAX_DULLNESS: [f32; 4] = [10.0, 25.0, 60.0, 200.0];

/// The most moves on the screen that a launch was made for, and in search of one from which to quit.
const LONGEST_SWEEP: usize = 20;
const LONGEST_WAY_OUT: usize = 10;

/// A key that is held is pressed until it changes nothing, or this often.
const MAX_REPEATS: usize = 40;

/// What is known of a move that has been played.
pub(super) struct Footprint {
    /// Of the screen before it.
    pub kind: u64,
    pub context: u64,
    pub features: Vec<u64>,
    /// It has changed the screen, or ended the run.
    pub is_effective: bool,
    /// See [`Reading::redrawn_since`]. Only a replay fills it.
    pub redrawn: Vec<Position>,
}

impl Footprint {
    pub fn new(before: &Reading, is_effective: bool) -> Self {
        Self {
            kind: before.kind,
            context: before.context,
            features: before.features.clone(),
            is_effective,
            redrawn: Vec::new(),
        }
    }
}

pub(super) type Trail = Vec<Footprint>;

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
    /// Those of them that have changed the screen, other than by its size.
    route: Vec<Move>,
    dullness: f32,
}

pub(super) fn walk(search: &Search<'_>, rng: &mut Rng) -> Result<Option<Witness>> {
    let mut trial = search.launch()?;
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
        dullness: 0.0,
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
        search.guide().routes.arrive(&self.now, None, &[]);
        if is_guided && self.rng.u8(..8) > 0 {
            let route = search.guide().routes.choose_start(self.rng);
            for step in route.into_iter().take_while(|_| !search.is_over()) {
                self.play(step, None)?;
            }
            self.sweep()?;
        }
        let bias = Bias::draw(self.rng);
        self.wander(&bias)?;
        match self.rng.u8(..10) {
            _ if search.is_over() => Ok(()),
            // These two take half a second of a program that ticks.
            0 if self.may_relaunch() => {
                self.play(Move::Relaunch, None)?;
                self.wander(&bias)
            }
            1 => self.trial.end(),
            2..5 if is_guided => self.quit(&bias),
            _ => Ok(()),
        }
    }

    /// A walk avoids the keys that quit, but it is then that many programs save. It goes on in the relaunch.
    fn quit(&mut self, bias: &Bias) -> Result<(), Ending> {
        let search = self.search;
        for _ in 0..LONGEST_WAY_OUT {
            let mut guide = search.guide();
            let quit = guide.quits.get(&self.now.context).copied();
            let action =
                quit.unwrap_or_else(|| guide.choose(&self.now, search.plan, bias, self.rng));
            drop(guide);
            self.act(action)?;
            if self.played.last() == Some(&Move::Relaunch) {
                return self.wander(bias);
            }
            if quit.is_some() {
                break;
            }
        }
        Ok(())
    }

    /// A walk soon leaves the rare screen that it was launched for, and would seldom try a key there
    /// that does nothing elsewhere.
    fn sweep(&mut self) -> Result<(), Ending> {
        let (search, kind) = (self.search, self.now.kind);
        for _ in 0..self.rng.usize(..=LONGEST_SWEEP) {
            if self.now.kind != kind || search.is_over() {
                break;
            }
            let action = (search.guide()).choose(&self.now, search.plan, &Bias::SWEEP, self.rng);
            self.act(action)?;
        }
        Ok(())
    }

    /// Plays moves until they stop leading anywhere new.
    fn wander(&mut self, bias: &Bias) -> Result<(), Ending> {
        let (search, limit) = (
            self.search,
            MAX_DULLNESS[self.rng.usize(..MAX_DULLNESS.len())],
        );
        self.dullness = 0.0;
        while self.dullness < limit && self.played.len() < LONGEST_WALK && !search.is_over() {
            if search.limits.is_unguided {
                let (action, dullness) = (
                    search.guide().choose_blindly(&self.now, self.rng),
                    self.dullness,
                );
                self.act(action)?;
                self.dullness = dullness + 1.0;
                continue;
            }
            let action = (search.guide()).choose(&self.now, search.plan, bias, self.rng);
            match (action, self.rng.usize(..32)) {
                (Action::Key(_), 0) => self.repeat(action, MAX_REPEATS)?,
                (Action::Key(_), it @ 1..6) => self.repeat(action, 2 + it % 3)?,
                // Mostly there and back, since the guide can read only the usual size.
                (Action::Resize(size), ..24) if size != Size::Usual => {
                    self.act(action)?;
                    self.act(Action::Resize(Size::Usual))?;
                }
                _ => self.act(action)?,
            }
        }
        Ok(())
    }

    /// Stops once it changes nothing, only types, or goes back and forth.
    fn repeat(&mut self, action: Action, times: usize) -> Result<(), Ending> {
        let (page, mut screens) = (self.now.page, Vec::new());
        for _ in 0..times {
            screens.push(self.now.screen.clone());
            self.act(action)?;
            let now = &self.now;
            let is_back = matches!(&screens[..], [_, .., it, _] if it.same_cells(&now.screen));
            let has_left = now.page != page && times < 4;
            if !now.has_changed || now.is_echo || is_back || has_left || self.search.is_over() {
                break;
            }
        }
        Ok(())
    }

    fn act(&mut self, action: Action) -> Result<(), Ending> {
        match action.make(&self.now, self.search.plan, self.rng) {
            Move::Press(key) if !self.trial.takes(key, self.now.screen.modes()) => {
                self.search.guide().learn(action, &self.now, None);
                self.dullness += 1.0;
                Ok(())
            }
            step => self.play(step, Some(action)),
        }
    }

    /// An `action` is learned from.
    fn play(&mut self, step: Move, action: Option<Action>) -> Result<(), Ending> {
        let search = self.search;
        let glances = !search.limits.is_unguided && search.guide().paints_late();
        search.count_step();
        self.played.push(step.clone());
        self.trial.patience = search.patience_in(self.now.context);
        let played = self.trial.play(&step, glances).and_then(|was_late| {
            let now = (self.reader).read(self.trial.screen(), Some((&self.now, &step)));
            let is_known = now.kind == self.now.kind || search.guide().routes.visits(now.kind) > 0;
            match is_known || self.trial.guests() <= self.guests {
                true => Ok((now, was_late)),
                false => Err(Ending::Stuck),
            }
        });
        let is_effective =
            step == Move::Relaunch || played.as_ref().map_or(true, |it| it.0.has_changed);
        self.trail.push(Footprint::new(&self.now, is_effective));
        let (now, was_late) = match played {
            Ok(both) => both,
            Err(ending) => {
                if let Some(action) = action {
                    let mut guide = search.guide();
                    guide.learn(action, &self.now, None);
                    let is_key = step.key().is_some() && !step.is_signal_key();
                    if is_key && matches!(ending, Ending::Quit) {
                        guide.quits.insert(self.now.context, action);
                    }
                }
                return self.relaunch(step, ending);
            }
        };
        let before = std::mem::replace(&mut self.now, now);
        let is_on_route = is_effective && !matches!(step, Move::Resize(..));
        let from = (is_on_route && !before.is_resized).then_some(before.kind);
        if is_on_route {
            self.route.push(step);
        }
        let mut guide = search.guide();
        guide.glances.0 += u32::from(glances && (was_late || !self.now.has_changed));
        guide.glances.1 += u32::from(was_late);
        let is_new = guide.routes.arrive(&self.now, from, &self.route);
        if let Some(action) = action {
            guide.learn(action, &before, Some((&self.now, is_new)));
        }
        let visits = guide.routes.visits(self.now.kind) as f32;
        self.dullness = match is_new {
            true => 0.0,
            false => self.dullness + ((visits + 2.0) / 20.0).powf(0.6),
        };
        Ok(())
    }

    /// In the same sandbox, where the program finds what it has saved. A preparation is for a fresh one.
    fn may_relaunch(&self) -> bool {
        self.search.plan.preparation.is_none()
    }

    fn relaunch(&mut self, last: Move, ending: Ending) -> Result<(), Ending> {
        match ending {
            Ending::Quit if last != Move::Relaunch && self.may_relaunch() => {
                self.route.push(last);
                self.play(Move::Relaunch, None)
            }
            other => Err(other),
        }
    }
}
