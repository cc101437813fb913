//! Chooses the next move, from the screen's hints and from what moves have done before.

use std::collections::{HashMap, HashSet};

use fastrand::Rng;

use super::Explore;
use super::actions::{self, Action, Size};
use super::moves::Move;
use super::reading::Reading;
use super::routes::{Routes, pick};
use crate::input::Key;

/// What is added to a key's weight while the screen names it, and once any screen has.
const HINT: [f32; 2] = [6.0, 1.0];

/// Beyond these the tallies start again, and no more words or keys are learned.
const MAX_SCOPES: usize = 5000;
const MAX_WORDS: usize = 200_000;
const MAX_ACTIONS: usize = 300;

/// How often each thing has followed an action, or how likely it is to.
#[derive(Clone, Copy, Default)]
struct Odds {
    change: f32,
    discovery: f32,
    ending: f32,
}

#[derive(Clone, Copy, Default)]
struct Tally {
    tries: f32,
    odds: Odds,
    /// The kind of screen to which it last led.
    leads_to: Option<u64>,
}

impl Tally {
    /// What is `known` from a wider scope counts as this many tries.
    fn refine(&self, known: Odds, tries: f32) -> Odds {
        let mix = |seen: f32, known: f32| (seen + known * tries) / (self.tries + tries);
        Odds {
            change: mix(self.odds.change, known.change),
            discovery: mix(self.odds.discovery, known.discovery),
            ending: mix(self.odds.ending, known.ending),
        }
    }
}

/// What is known of one context or one kind of screen, or of all.
#[derive(Clone, Default)]
struct Scope {
    /// By action.
    tallies: Vec<Tally>,
    /// How often text was sent, and how often it was drawn.
    typing: (f32, f32),
}

/// All that the jobs of one search have learned.
pub(super) struct Guide {
    actions: Vec<(Action, f32)>,
    index: HashMap<Action, usize>,
    hinted: HashSet<usize>,
    scopes: HashMap<Option<u64>, Scope>,
    words: HashSet<u64>,
    pub routes: Routes,
    /// How often a renderer's tick was waited for, and how often it has brought a change.
    pub glances: (u32, u32),
}

impl Guide {
    pub fn new(plan: &Explore) -> Self {
        let actions = actions::all(plan);
        Self {
            index: actions.iter().map(|it| it.0).zip(0..).collect(),
            actions,
            hinted: HashSet::new(),
            scopes: HashMap::new(),
            words: HashSet::new(),
            routes: Routes::default(),
            glances: (0, 0),
        }
    }

    /// Whether the program draws on a tick, and not as it reads a key.
    pub fn paints_late(&self) -> bool {
        let (glances, changes) = self.glances;
        changes * 8 > glances || glances < 30
    }

    /// Notes a screen that `moves` have led to. True if its kind is new.
    pub fn arrive(&mut self, now: &Reading, from: u64, moves: &[Move]) -> bool {
        let known = self.words.len();
        if known < MAX_WORDS {
            self.words.extend(&now.words);
        }
        (self.routes).arrive(now.kind, from, moves, self.words.len() > known)
    }

    /// Notes what an action has done. Without a screen `after` it, it has ended the program's run.
    pub fn learn(&mut self, action: Action, before: &Reading, after: Option<(&Reading, bool)>) {
        if self.scopes.len() > MAX_SCOPES {
            self.scopes.retain(|scope, _| scope.is_none());
        }
        let at = self.index[&action];
        for scope in scopes_of(before) {
            let scope = self.scopes.entry(scope).or_default();
            scope.tallies.resize(self.actions.len(), Tally::default());
            let tally = &mut scope.tallies[at];
            tally.tries += 1.0;
            let Some((now, is_new)) = after else {
                tally.odds.ending += 1.0;
                continue;
            };
            // In a field one letter is much like another.
            let is_letter = matches!(action, Action::Key(key) if key.as_text().is_some());
            let worth = if is_letter && now.is_echo { 0.1 } else { 1.0 };
            tally.odds.change += worth * f32::from(now.has_changed);
            tally.odds.discovery += worth * f32::from(is_new);
            tally.leads_to = Some(now.kind);
            if is_letter {
                scope.typing.0 += 1.0;
                scope.typing.1 += f32::from(now.is_echo);
            }
        }
    }

    /// By the first weights alone.
    pub fn choose_blindly(&self, now: &Reading, rng: &mut Rng) -> Action {
        let weight = |it: &(Action, f32)| it.1 * f32::from(is_possible(it.0, now));
        self.pick(&Vec::from_iter(self.actions.iter().map(weight)), rng)
    }

    /// `bias` weighs each action for one whole walk, since a bug may need much of one and none of
    /// another.
    pub fn choose(&mut self, now: &Reading, plan: &Explore, bias: &[f32], rng: &mut Rng) -> Action {
        let hints = self.take_hints(now, plan);
        let blank = Scope::default();
        let [anywhere, context, kind] =
            scopes_of(now).map(|it| self.scopes.get(&it).unwrap_or(&blank));
        let guess = if now.screen.cursor_visible() {
            0.5
        } else {
            0.1
        };
        let is_field = (context.typing.1 + guess) / (context.typing.0 + 1.0);
        let is_resized = (now.screen.cols(), now.screen.rows()) != plan.fixture.launch.size;
        let visits = self.routes.visits(now.kind);
        let weight = |(at, &(action, weight)): (usize, &(Action, f32))| {
            let weight = match action {
                _ if !is_possible(action, now) => return 0.0,
                Action::Resize(Size::Usual) => return 15.0 * f32::from(is_resized),
                Action::Key(key) if plan.weight_of(key).is_some() => weight,
                // Text is most often mishandled as it is edited.
                Action::Key(Key::BACKSPACE | Key::LEFT) if now.is_echo => weight * 5.0,
                Action::Key(_) if hints.contains(&at) => weight + HINT[0],
                Action::Key(_) if self.hinted.contains(&at) => weight + HINT[1],
                Action::Type(_) | Action::Paste(_) => weight * (0.05 + 4.0 * is_field),
                _ => weight,
            };
            let tally = |scope: &Scope| scope.tallies.get(at).copied().unwrap_or_default();
            let unknown = Odds {
                change: 0.7,
                discovery: 0.3,
                ending: 0.0,
            };
            let here = tally(kind);
            let odds = tally(anywhere).refine(unknown, 2.0);
            let odds = here.refine(tally(context).refine(odds, 1.0), 0.5);
            let untried = if here.tries == 0.0 { 0.15 } else { 0.01 };
            let curiosity = match (action.is_slow(), tally(context).tries) {
                (true, tries) => 3.0 / (1.0 + tries),
                (false, tries) => 1.0 + 2.0 / (1.0 + tries),
            };
            // This spreads the steps over the kinds of screen, however deep they lie.
            let rarity = here.leads_to.map_or(1.0, |it| {
                ((visits + 10) as f32 / (self.routes.visits(it) + 10) as f32).sqrt()
            });
            weight
                * bias[at % bias.len()]
                * curiosity
                * (untried + odds.change + 2.0 * odds.discovery)
                * (1.02 - odds.ending).powi(2).max(0.02)
                * rarity.clamp(0.25, 4.0)
        };
        let weights = Vec::from_iter(self.actions.iter().enumerate().map(weight));
        self.pick(&weights, rng)
    }

    fn pick(&self, weights: &[f32], rng: &mut Rng) -> Action {
        pick(weights, rng).map_or(Action::Pause, |at| self.actions[at].0)
    }

    /// The actions that the screen names, which are added if they are new.
    fn take_hints(&mut self, now: &Reading, plan: &Explore) -> HashSet<usize> {
        let mut hints = HashSet::new();
        for action in now.hints().filter(|it| !plan.forbids(*it)).map(Action::Key) {
            if !self.index.contains_key(&action) && self.actions.len() < MAX_ACTIONS {
                self.index.insert(action, self.actions.len());
                self.actions.push((action, 0.3));
            }
            hints.extend(self.index.get(&action));
        }
        self.hinted.extend(&hints);
        hints
    }
}

fn scopes_of(reading: &Reading) -> [Option<u64>; 3] {
    [None, Some(reading.context), Some(reading.kind)]
}

fn is_possible(action: Action, now: &Reading) -> bool {
    !action.needs_mouse() || now.screen.modes().mouse_tracking()
}
