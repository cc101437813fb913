//! Plays generated steps in search of a failure, and shrinks what it finds (docs/how-to/explore.md).

mod actions;
mod choice;
mod confirm;
mod finding;
mod guesses;
mod guide;
mod hints;
mod line;
mod moves;
mod reading;
mod routes;
mod search;
mod shrink;
mod signature;
#[cfg(test)]
mod tests;
mod trial;
mod walk;

use std::fmt::{self, Write};
use std::num::NonZero;
use std::sync::Arc;
use std::time::Duration;
use std::{env, thread};

pub use finding::{Finding, Kind};
pub use search::{Event, Limits, Progress, search};

use crate::error::{Error, OrPanic, Result};
use crate::input::{IntoKey, Key};
use crate::sandbox::{Fixture, Sandbox};
use crate::screen::{Modes, Screen};
use crate::terminal::{Run, Terminal, warn};

const SEED: &str = "TUI_TEST_EXPLORE_SEED";
const BUDGET: &str = "TUI_TEST_EXPLORE_BUDGET";

const MAX_JOBS: usize = 64;
const MAX_WEIGHT: u32 = 1000;

type Invariant = Arc<dyn Fn(&Screen, &Sandbox) -> bool + Send + Sync>;
type Preparation = Arc<dyn Fn(&mut Terminal) + Send + Sync>;

/// A search for bugs by random steps. It needs the `explore` feature.
///
/// It launches the fixture again and again, [confined](Fixture::confine), and plays keys, text,
/// pastes, the mouse and resizes. A crash, a hang, a [`never`](Fixture::never) or a broken
/// [`invariant`](Self::invariant) is shrunk to the fewest steps, and fails the test.
///
/// ```no_run
/// use tui_test::{Explore, Fixture, tui_scenario};
///
/// #[tui_scenario(command = ["my-app"])]
/// fn survives_anything(fx: Fixture) {
///     Explore::new(&fx)
///         .prepare(|term| _ = term.press("s").until("Settings"))
///         .invariant("no count is negative", |screen, _| !screen.text().contains("(-"))
///         .run();
/// }
/// ```
#[derive(Clone)]
pub struct Explore {
    fixture: Fixture,
    seed: Option<u64>,
    budget: Duration,
    jobs: usize,
    hang_after: Duration,
    fails_fast: bool,
    is_confined: bool,
    /// The last word on a key counts. A weight of 0 forbids it.
    keys: Vec<(Result<Key>, u32)>,
    preparation: Option<Preparation>,
    invariants: Vec<(String, Invariant)>,
}

impl Explore {
    /// A search of 60 seconds from a random seed, with two jobs for each processor and at most 8.
    pub fn new(fixture: &Fixture) -> Self {
        let processors = thread::available_parallelism().map_or(1, NonZero::get);
        Self {
            fixture: fixture.clone(),
            seed: None,
            budget: Duration::from_secs(60),
            // A job often waits for the program's timers.
            jobs: (2 * processors).min(8),
            hang_after: Duration::from_secs(3),
            fails_fast: false,
            is_confined: true,
            keys: Vec::new(),
            preparation: None,
            invariants: Vec::new(),
        }
    }

    /// With one job, a seed gives the same steps for as long as the program gives the same
    /// screens. `TUI_TEST_EXPLORE_SEED` takes its place.
    pub fn seed(&mut self, seed: u64) -> &mut Self {
        self.seed = Some(seed);
        self
    }

    /// How long to search. Shrinking may go on after it, and neither counts towards the scenario's
    /// deadline. `TUI_TEST_EXPLORE_BUDGET` takes its place.
    pub fn budget(&mut self, budget: Duration) -> &mut Self {
        self.budget = budget;
        self
    }

    /// How many copies of the program run at once, from 1 to 64.
    pub fn jobs(&mut self, jobs: usize) -> &mut Self {
        self.jobs = jobs;
        self
    }

    /// How long a key may stay unread before that is a hang. The default is 3 seconds.
    pub fn hang_after(&mut self, time: Duration) -> &mut Self {
        self.hang_after = time;
        self
    }

    /// Stops at the first finding.
    pub fn fail_fast(&mut self) -> &mut Self {
        self.fails_fast = true;
        self
    }

    /// Adds a key, or sets its weight, from 1 to 1000. A letter has 1, and Enter has 8.
    pub fn key(&mut self, key: impl IntoKey, weight: u32) -> &mut Self {
        let key = key.into_key().and_then(|key| match weight {
            1..=MAX_WEIGHT => Ok(key),
            _ => Err(Error::new(format!(
                "the weight of {key} is {weight}, and must be from 1 to {MAX_WEIGHT}"
            ))),
        });
        self.keys.push((key, weight));
        self
    }

    /// Never sends this key, by itself, in text or in a paste.
    pub fn forbid(&mut self, key: impl IntoKey) -> &mut Self {
        self.keys.push((key.into_key(), 0));
        self
    }

    /// Takes each launch to the state that the search starts from. It runs on other threads, many
    /// times, and a failure in it fails the test.
    pub fn prepare(
        &mut self,
        prepare: impl Fn(&mut Terminal) + Send + Sync + 'static,
    ) -> &mut Self {
        self.preparation = Some(Arc::new(prepare));
        self
    }

    /// Adds what must hold after every step while the program runs, at every size. It is broken if
    /// it returns false or panics on a screen that the program has finished.
    pub fn invariant(
        &mut self,
        name: &str,
        holds: impl Fn(&Screen, &Sandbox) -> bool + Send + Sync + 'static,
    ) -> &mut Self {
        self.invariants.push((name.into(), Arc::new(holds)));
        self
    }

    /// Does not confine the program. Random keys can then do all that you can, such as delete your
    /// files by `:!rm` in an editor.
    pub fn unconfined(&mut self) -> &mut Self {
        self.is_confined = false;
        self
    }

    /// Searches until the budget is spent.
    ///
    /// # Panics
    ///
    /// If anything is found, with the steps to it. Also if a setting is wrong, or the program
    /// cannot be confined or does not stay running.
    #[track_caller]
    pub fn run(&self) {
        let plan = self.with_variables().or_panic();
        let findings = std::sync::Mutex::new(Vec::new());
        let collect = |event: Event<'_>| match event {
            Event::Found(finding) => search::lock(&findings).push(finding.clone()),
            Event::Remark(remark) => warn(remark),
            _ => {}
        };
        let work = || search(&plan, &Limits::default(), &collect);
        let searched = match Run::current() {
            Some(run) => run.clock.standing_still(work),
            None => work(),
        };
        let findings = search::lock(&findings);
        let Some(first) = findings.first() else {
            searched.or_panic();
            return;
        };
        let mut report = first.to_string();
        for other in &findings[1..] {
            let _ = write!(report, "\nalso: {other}");
        }
        let _ = match searched {
            Ok(progress) => write!(report, "\nfound with {SEED}={}", progress.seed),
            Err(error) => write!(report, "\nthe search ended early: {error}"),
        };
        first.fail(&plan, report)
    }

    fn with_variables(&self) -> Result<Self> {
        fn read<T>(name: &str, wanted: &str, parse: fn(&str) -> Option<T>) -> Result<Option<T>> {
            let value = env::var_os(name).filter(|it| !it.is_empty());
            let parsed = value.map(|value| {
                (value.to_str().and_then(parse))
                    .ok_or_else(|| Error::new(format!("{name} is {value:?}, not {wanted}")))
            });
            parsed.transpose()
        }
        let budget = read(BUDGET, "a time such as 10m", crate::duration::parse)?;
        Ok(Self {
            seed: read(SEED, "a number", |it| it.parse().ok())?.or(self.seed),
            budget: budget.unwrap_or(self.budget),
            ..self.clone()
        })
    }

    fn validate(&self) -> Result<()> {
        let problem = match self.jobs {
            _ if self.budget.is_zero() => "the budget must be more than zero".into(),
            _ if self.hang_after.is_zero() => "the time for a hang must be more than zero".into(),
            1..=MAX_JOBS => return (self.keys.iter()).try_for_each(|it| it.0.clone().map(drop)),
            jobs => format!("there can be 1 to {MAX_JOBS} jobs, not {jobs}"),
        };
        Err(Error::new(problem))
    }

    /// The weight that the user has given `key`.
    fn weight_of(&self, key: Key) -> Option<u32> {
        let given = |it: &&(Result<Key>, u32)| it.0.as_ref().is_ok_and(|it| *it == key);
        self.keys.iter().rfind(given).map(|it| it.1)
    }

    /// Also by another name, as Enter is Ctrl-M and the end of a pasted line.
    fn forbids(&self, key: Key) -> bool {
        let bytes = |key: Key| key.encode(Modes::default()).ok();
        let mut named = self.keys.iter().filter_map(|it| it.0.as_ref().ok());
        named.any(|&it| {
            self.weight_of(it) == Some(0)
                && (it == key || bytes(it).is_some_and(|it| Some(it) == bytes(key)))
        })
    }
}

impl fmt::Debug for Explore {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.debug_struct("Explore")
            .field("fixture", &self.fixture)
            .field("budget", &self.budget)
            .finish_non_exhaustive()
    }
}
