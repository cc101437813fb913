//! Weighs each action on one screen, from what the guide has learned.

use fastrand::Rng;

use super::actions::{Action, Size};
use super::guide::{Odds, Scope, Tally};
use super::reading::Reading;
use crate::input::Key;

/// The least weight of a key that the screen names, and of one that is known to do something.
const HINTED: f32 = 6.0;
const BOUND: f32 = 4.0;

/// What the likely actions weigh together, and the most that the long shots do on a known page.
const LIKELY: f32 = 40.0;
const LONG_SHOTS: f32 = 12.0;

/// How one walk leans, since a bug may need much of one action and none of another. Typing, above
/// all, tends to leave a program with an empty list.
pub(super) struct Bias {
    /// By an action's index, round and round.
    each: [f32; 251],
    text: f32,
    resizes: f32,
    /// Of all that is expected to change the screen.
    likely: f32,
}

impl Bias {
    pub fn draw(rng: &mut Rng) -> Self {
        let is_uneven = rng.u8(..5) < 3;
        Self {
            each: [0; 251].map(|_| match rng.u8(..6) {
                0 | 1 if is_uneven => 0.1,
                2 if is_uneven => 3.0,
                _ => 1.0,
            }),
            text: [0.01, 1.0, 1.0, 1.0][rng.usize(..4)],
            resizes: [0.2, 0.3, 1.0, 5.0][rng.usize(..4)],
            likely: 1.0,
        }
    }

    /// Stays on one screen, and tries what has not been tried there.
    pub const SWEEP: Self = Self {
        each: [1.0; 251],
        text: 1.0,
        resizes: 0.3,
        likely: 0.01,
    };
}

enum Weight {
    /// It is expected to change the screen.
    Likely(f32),
    /// It is expected to do nothing, and is tried in case it does.
    LongShot(f32),
    /// Its share does not depend on how much else there is to do.
    Fixed(f32),
}

/// One action, as it stands on this screen.
pub(super) struct Candidate {
    pub action: Action,
    /// Before anything is learned.
    pub weight: f32,
    /// The user has given that weight.
    pub is_given: bool,
    pub is_hinted: bool,
    /// As [`Choice::scopes`].
    pub tallies: [Tally; 4],
    /// How many steps have been played at the spot to which it last led from this one.
    pub steps_there: Option<f32>,
}

impl Candidate {
    /// Many fields take Ctrl and a letter for the letter.
    fn is_letter(&self) -> bool {
        let is_rare = |key: Key| key.as_text().is_some() || !self.is_common();
        matches!(self.action, Action::Key(key) if is_rare(key))
    }

    fn is_common(&self) -> bool {
        self.is_hinted || self.weight > 1.0
    }

    /// It has changed this page more often than a timer could explain.
    fn is_bound(&self) -> bool {
        let page = self.tallies[2];
        page.odds.change > 0.05 * page.tries + 0.5
    }

    fn odds(&self) -> Odds {
        let [anywhere, context, page, spot] = self.tallies;
        let unknown = Odds {
            change: 0.5 * f32::from(self.is_common()),
            ..Odds::default()
        };
        // Down does nothing in an empty list, and must not be given up for that.
        let at_least = |odds: Odds, least: f32| Odds {
            change: odds.change.max(least * f32::from(self.is_bound())),
            ..odds
        };
        let odds = page.refine(context.refine(anywhere.refine(unknown, 1.0), 0.3), 0.3);
        at_least(spot.refine(at_least(odds, 0.7), 2.0), 0.2)
    }

    /// A key that most programs bind is tried at each spot, and any other in each context.
    fn long_shot(&self) -> f32 {
        let [anywhere, context, page, spot] = self.tallies;
        let misses = (1.0 + anywhere.tries - anywhere.odds.change).min(4.0);
        let due = match (context.tries, page.tries, spot.tries) {
            (.., 0.0) if self.is_common() => 0.6,
            _ if self.is_common() => 0.03,
            (0.0, ..) => self.weight / misses,
            (_, 0.0, _) => self.weight * 0.05,
            _ => 0.002,
        };
        // What it does may not show, or may need some state.
        due + 1.5 * f32::from(self.is_hinted)
    }
}

pub(super) struct Choice<'a> {
    pub now: &'a Reading,
    /// Of all screens, and of this one's context, page and spot.
    pub scopes: [&'a Scope; 4],
    pub bias: &'a Bias,
}

impl Choice<'_> {
    pub fn weights(&self, candidates: impl Iterator<Item = Candidate>) -> Vec<f32> {
        let is_field = self.is_field();
        let leans = self.bias.each.iter().cycle();
        let weigh = |(it, lean): (Candidate, &f32)| self.weigh(&it, *lean, is_field);
        let weights = Vec::from_iter(candidates.zip(leans).map(weigh));
        let (mut likely, mut long_shots) = (0.0, 0.0);
        for weight in &weights {
            match weight {
                Weight::Likely(it) => likely += it,
                Weight::LongShot(it) => long_shots += it,
                Weight::Fixed(_) => {}
            }
        }
        let most = LONG_SHOTS * (1.0 + 60.0 / (20.0 + self.scopes[2].steps));
        let scale = |weight: Weight| match weight {
            Weight::Likely(it) => it * (LIKELY / likely).min(20.0) * self.bias.likely,
            Weight::LongShot(it) => it * (most / long_shots).min(1.0),
            Weight::Fixed(it) => it,
        };
        weights.into_iter().map(scale).collect()
    }

    /// Whether text is likely to be drawn as it is typed. A field that is full shows none of it.
    fn is_field(&self) -> bool {
        let guess = [0.1, 0.4][usize::from(self.now.screen.cursor_visible())];
        let refine = |guess, it: &&Scope| (it.typing.1 + guess) / (it.typing.0 + 1.0);
        self.now.is_echo || self.scopes[1..3].iter().fold(guess, refine) > 0.25
    }

    fn weigh(&self, it: &Candidate, lean: f32, is_field: bool) -> Weight {
        use Weight::{Fixed, Likely, LongShot};
        let (odds, [_, context, page, _]) = (it.odds(), it.tallies);
        let goes_on = (1.0 - odds.ending).powi(2).max(0.02);
        let weight = it.weight * goes_on;
        let (seldom, text) = (1.0 + 3.0 / (1.0 + page.tries), self.bias.text * lean);
        match it.action {
            action if !action.is_possible(self.now) => Fixed(0.0),
            Action::Resize(Size::Usual) => Fixed(25.0 * f32::from(self.now.is_resized)),
            Action::Resize(_) => Fixed(weight * 0.6 * seldom * self.bias.resizes),
            action if action.is_slow() => {
                Fixed(weight * text * [0.3, 12.0][usize::from(is_field)] / (1.0 + context.tries))
            }
            Action::Pause => Fixed(weight * lean * (0.25 + 1.25 * odds.change)),
            Action::Type(_) | Action::Paste(_) if is_field => Likely(weight * text * seldom * 3.0),
            Action::Type(_) | Action::Paste(_) => LongShot(weight * text * seldom * 0.015),
            _ if it.is_given => Fixed(weight * (0.25 + odds.change)),
            // Text is most often mishandled as it is edited.
            Action::Key(Key::BACKSPACE | Key::DELETE | Key::LEFT | Key::HOME) if is_field => {
                Likely((weight + goes_on) * text * (0.6 + odds.change))
            }
            _ if is_field && it.is_letter() => {
                Likely(weight * (0.03 * text + 0.3 * lean * odds.change))
            }
            _ if odds.change > 0.15 => {
                let least = match it.action {
                    _ if it.is_hinted => HINTED,
                    Action::Key(_) if it.is_bound() => BOUND,
                    _ => 0.0,
                };
                // This spreads the steps over the spots, however deep they lie.
                let rarity = (it.steps_there).map_or(1.5, |there| {
                    ((self.scopes[3].steps + 5.0) / (there + 5.0)).powf(0.4)
                });
                let promise = (odds.change + 2.0 * odds.discovery) * rarity.clamp(0.33, 4.0);
                Likely(it.weight.max(least) * goes_on * lean * promise)
            }
            _ if self.now.is_resized => Fixed(0.0),
            // This is due only once for each page, and fades where the pages never end.
            _ if it.is_common() && page.tries == 0.0 => {
                Fixed(goes_on * 20.0 / (5.0 + context.tries))
            }
            _ => LongShot(it.long_shot() * goes_on),
        }
    }
}
