//! What each action has done, and where.

use std::collections::HashMap;

use fastrand::Rng;

use super::Explore;
use super::actions::{self, Action};
use super::choice::{Bias, Candidate, Choice};
use super::reading::Reading;
use super::routes::{Routes, pick};

/// The scope of all screens.
const ANYWHERE: u64 = 0;

/// Beyond these the tallies start again, and no more keys are learned.
const MAX_SCOPES: usize = 5000;
const MAX_ACTIONS: usize = 300;

/// How often each thing has followed an action, or how likely it is to.
#[derive(Clone, Copy, Default)]
pub(super) struct Odds {
    pub change: f32,
    pub discovery: f32,
    pub ending: f32,
}

#[derive(Clone, Copy, Default)]
pub(super) struct Tally {
    pub tries: f32,
    pub odds: Odds,
    /// The spot to which it last led.
    leads_to: Option<u64>,
}

impl Tally {
    /// What is `known` from a wider scope counts as this many tries.
    pub fn refine(&self, known: Odds, tries: f32) -> Odds {
        let mix = |seen: f32, known: f32| (seen + known * tries) / (self.tries + tries);
        Odds {
            change: mix(self.odds.change, known.change),
            discovery: mix(self.odds.discovery, known.discovery),
            ending: mix(self.odds.ending, known.ending),
        }
    }
}

/// What is known of one spot, one page or one context, or of all screens.
#[derive(Clone, Default)]
pub(super) struct Scope {
    /// By action.
    tallies: Vec<Tally>,
    /// How often text was sent, and how often it was drawn.
    pub typing: (f32, f32),
    /// How many actions have been played.
    pub steps: f32,
}

/// All that the jobs of one search have learned.
pub(super) struct Guide {
    actions: Vec<(Action, f32)>,
    index: HashMap<Action, usize>,
    scopes: HashMap<u64, Scope>,
    pub routes: Routes,
    /// The latest action to make the program exit, by context.
    pub quits: HashMap<u64, Action>,
    /// How often a renderer's tick was waited for, and how often it has brought a change.
    pub glances: (u32, u32),
}

impl Guide {
    pub fn new(plan: &Explore) -> Self {
        let actions = actions::all(plan);
        Self {
            index: actions.iter().map(|it| it.0).zip(0..).collect(),
            actions,
            scopes: HashMap::new(),
            routes: Routes::default(),
            quits: HashMap::new(),
            glances: (0, 0),
        }
    }

    /// Whether the program draws on a tick, and not as it reads a key.
    pub fn paints_late(&self) -> bool {
        let (glances, changes) = self.glances;
        changes * 8 > glances || glances < 30
    }

    /// Notes what an action has done. Without a screen `after` it, it has ended the program's run.
    pub fn learn(&mut self, action: Action, before: &Reading, after: Option<(&Reading, bool)>) {
        // A tiny screen may show nothing of what a key does.
        if before.is_resized && after.is_some() {
            return;
        }
        if self.scopes.len() > MAX_SCOPES {
            self.scopes.retain(|scope, _| *scope == ANYWHERE);
        }
        let at = self.index[&action];
        let is_text = match action {
            Action::Key(key) => key.as_text().is_some(),
            _ => matches!(action, Action::Type(_)),
        };
        for scope in scopes_of(before) {
            let scope = self.scopes.entry(scope).or_default();
            scope.tallies.resize(self.actions.len(), Tally::default());
            let tally = &mut scope.tallies[at];
            tally.tries += 1.0;
            scope.steps += 1.0;
            let Some((now, is_new)) = after else {
                tally.odds.ending += 1.0;
                continue;
            };
            // In a field one letter is much like another.
            if !now.is_echo {
                tally.odds.change += f32::from(now.has_changed);
                tally.odds.discovery += f32::from(is_new);
            }
            tally.leads_to = Some(now.spot);
            if is_text {
                scope.typing.0 += 1.0;
                scope.typing.1 += f32::from(now.is_echo);
            }
        }
    }

    /// By the first weights alone.
    pub fn choose_blindly(&self, now: &Reading, rng: &mut Rng) -> Action {
        let weight = |it: &(Action, f32)| it.1 * f32::from(it.0.is_possible(now));
        self.pick(&Vec::from_iter(self.actions.iter().map(weight)), rng)
    }

    pub fn choose(&mut self, now: &Reading, plan: &Explore, bias: &Bias, rng: &mut Rng) -> Action {
        let (hints, blank) = (self.take_hints(now, plan), Scope::default());
        let scope = |id: u64| self.scopes.get(&id).unwrap_or(&blank);
        let scopes = scopes_of(now).map(scope);
        let candidate = |(at, &(action, weight)): (usize, &(Action, f32))| {
            let tallies = scopes.map(|it| it.tallies.get(at).copied().unwrap_or_default());
            Candidate {
                action,
                weight,
                is_given: matches!(action, Action::Key(key) if plan.weight_of(key).is_some()),
                is_hinted: hints.contains(&at),
                steps_there: tallies[3].leads_to.map(|it| scope(it).steps),
                tallies,
            }
        };
        let candidates = self.actions.iter().enumerate().map(candidate);
        self.pick(&Choice { now, scopes, bias }.weights(candidates), rng)
    }

    fn pick(&self, weights: &[f32], rng: &mut Rng) -> Action {
        pick(weights, rng).map_or(Action::Pause, |at| self.actions[at].0)
    }

    /// The actions that the screen names, which are added if they are new.
    fn take_hints(&mut self, now: &Reading, plan: &Explore) -> Vec<usize> {
        let mut hints = Vec::new();
        for action in now.hints().filter(|it| !plan.forbids(*it)).map(Action::Key) {
            if !self.index.contains_key(&action) && self.actions.len() < MAX_ACTIONS {
                self.index.insert(action, self.actions.len());
                self.actions.push((action, 0.3));
            }
            hints.extend(self.index.get(&action));
        }
        hints.sort_unstable();
        hints.dedup();
        hints
    }
}

fn scopes_of(reading: &Reading) -> [u64; 4] {
    [ANYWHERE, reading.context, reading.page, reading.spot]
}
