//! From a failure that was seen once to a finding: it is replayed, shrunk and confirmed.

use std::thread;
use std::time::{Duration, Instant};

use super::finding::{Failure, Finding, Kind};
use super::guesses::{Failed, with_pause};
use super::moves::Move;
use super::reading::Reader;
use super::routes::Routes;
use super::search::Search;
use super::shrink::Shrinker;
use super::trial::Ending;
use super::walk::{Footprint, Trail, Witness};
use crate::error::Result;

/// How long one failure is shrunk for at most.
const MAX_SHRINKING: Duration = Duration::from_secs(120);

/// In how many fresh sandboxes a finding is played: if it fails in each, and otherwise.
const RUNS: [usize; 2] = [5, 20];
const RUNS_OF_A_HANG: [usize; 2] = [2, 5];

/// How many times shorter moves get to fail, when the longer ones do not always.
const TRIES_WHEN_FLAKY: usize = 5;

#[derive(Clone, Copy)]
struct Manner {
    /// It waits for a renderer's tick after each move, as the search does and a test does not.
    glances: bool,
    /// It gives the program the time that the end of a test does.
    ends: bool,
    patience: Duration,
    /// It fails if it does so in one of this many runs, and that this many times in a row.
    tries: usize,
    times: usize,
    /// It leaves a trail.
    reads: bool,
}

struct Case<'a> {
    search: &'a Search<'a>,
    /// Of the shortest run that has failed so far.
    failure: Failure,
    give_up: Instant,
    /// Of the last run that was read, and has failed.
    trail: Trail,
    /// A launch has failed.
    broken: Result<()>,
}

/// A replay that has failed in the same way.
struct Recurrence {
    failure: Failure,
    /// How many of the moves that took.
    count: usize,
    trail: Option<Trail>,
}

/// `None` for a hang that does not recur, which the machine may have caused.
pub(super) fn confirm(search: &Search<'_>, witness: Witness) -> (Option<Finding>, Result<()>) {
    let Witness {
        failure,
        moves: found,
        trail,
    } = witness;
    let is_hang = failure.kind == Kind::Hang;
    let mut case = Case {
        search,
        failure,
        give_up: Instant::now() + MAX_SHRINKING,
        trail,
        broken: Ok(()),
    };
    let as_test = Manner {
        glances: false,
        ends: true,
        patience: search.plan.hang_after,
        tries: 1,
        times: 1,
        reads: false,
    };
    let mut manner = Manner {
        glances: search.guide().paints_late() && !search.limits.is_unguided,
        patience: search.short_patience(),
        ..as_test
    };
    let mut best = (found.clone(), (0, 0));
    let hasty = Manner {
        ends: false,
        ..manner
    };
    let guess = (case.guess(&found, hasty, |it, routes| it.endings(routes)))
        .or_else(|| case.recurs(&found, manner).map(|_| found.clone()))
        .or_else(|| case.first_to_recur(&with_pause(&found), hasty));
    let recurs_at = match guess {
        Some(_) => Some(0),
        None => (1..TRIES_WHEN_FLAKY).find(|_| case.recurs(&found, manner).is_some()),
    };
    if let Some(tries) = recurs_at {
        manner.tries = if tries > 0 { TRIES_WHEN_FLAKY } else { 1 };
        let moves = case.shrink(guess.unwrap_or_else(|| found.clone()), manner);
        best = (moves.clone(), case.rate(&moves, as_test));
    }
    // Steps at a test's pace may outrun the program, or shrinking may have been misled by chance.
    if recurs_at.is_some() && best.1.0 < best.1.1 {
        let paced = best.0.iter().flat_map(|it| [Move::Pause, it.clone()]);
        let paced = Vec::from_iter(paced);
        let is_steady = case
            .recurs(
                &paced,
                Manner {
                    times: 3,
                    ..as_test
                },
            )
            .is_some();
        let (moves, tries) = match best.1.0 {
            _ if is_steady => (paced, 1),
            0 => (found.clone(), 1),
            _ => (best.0.clone(), TRIES_WHEN_FLAKY),
        };
        let times = if is_steady { 3 } else { 1 };
        let moves = case.reduce(
            moves,
            Manner {
                tries,
                times,
                ..as_test
            },
        );
        let rate = case.rate(&moves, as_test);
        if rate.0 > 0 && (rate.0 == rate.1 || best.1.0 == 0 || moves.len() < best.0.len()) {
            best = (moves, rate);
        }
    }
    let is_cut_short = case.is_cut_short();
    let (moves, rate) = match recurs_at {
        None if !is_cut_short => (found.clone(), (0, TRIES_WHEN_FLAKY)),
        _ => best,
    };
    let finding = Finding {
        context: case.trail.last().map(|it| it.context),
        failure: case.failure,
        draws: search.draws,
        found_in: found.len(),
        is_shrunk: recurs_at.is_some() && !is_cut_short,
        moves,
        rate,
    };
    let is_believed = !is_hang || rate.0 > 0 || rate.1 == 0;
    (is_believed.then_some(finding), case.broken)
}

impl Case<'_> {
    fn is_stopped(&self) -> bool {
        self.broken.is_err() || self.search.is_interrupted()
    }

    fn is_cut_short(&self) -> bool {
        self.is_stopped() || Instant::now() > self.give_up
    }

    fn replay(&self, moves: &[Move], manner: Manner) -> Result<Option<Recurrence>> {
        if self.is_stopped() {
            return Ok(None);
        }
        let mut trial = self.search.launch()?;
        trial.patience = manner.patience;
        let mut state = trial.begin(self.search.draws);
        let (mut reader, mut trail, mut count) = (Reader::default(), Vec::new(), 0);
        let mut now = manner.reads.then(|| reader.read(trial.screen(), None));
        for step in moves {
            match state {
                Ok(()) if !self.search.is_interrupted() => {}
                Err(Ending::Quit) if *step == Move::Relaunch => {}
                _ => break,
            }
            (state, count) = (trial.play(step, manner.glances).map(drop), count + 1);
            if let Some(before) = now.take() {
                let after = now.insert(reader.read(trial.screen(), Some((&before, step))));
                let is_effective = after.has_changed || state.is_err() || *step == Move::Relaunch;
                trail.push(Footprint {
                    redrawn: after.redrawn_since(&before),
                    ..Footprint::new(&before, is_effective)
                });
            }
        }
        if state.is_ok() && manner.ends {
            state = trial.end();
        }
        Ok(match state {
            Err(Ending::Failed(it)) if it.signature == self.failure.signature => Some(Recurrence {
                failure: *it,
                count,
                trail: manner.reads.then_some(trail),
            }),
            _ => None,
        })
    }

    fn replay_often(&self, moves: &[Move], manner: Manner) -> Result<Option<Recurrence>> {
        let mut longest: Option<Recurrence> = None;
        for _ in 0..manner.times {
            let mut tries = (0..manner.tries).map(|_| self.replay(moves, manner));
            let Some(run) = tries.find_map(Result::transpose).transpose()? else {
                return Ok(None);
            };
            longest = longest.filter(|it| it.count > run.count).or(Some(run));
        }
        Ok(longest)
    }

    /// Plays them side by side, and says of each after how many of its moves the failure has recurred.
    /// It keeps the failure of the first.
    fn recur(&mut self, all: &[Vec<Move>], manner: Manner) -> Vec<Option<usize>> {
        let case = &*self;
        let runs = thread::scope(|scope| {
            let spawn = |it| scope.spawn(move || case.replay_often(it, manner));
            let threads = Vec::from_iter(all.iter().map(Vec::as_slice).map(spawn));
            Vec::from_iter(threads.into_iter().map(|it| it.join()))
        });
        let mut counts = vec![None; all.len()];
        for (at, run) in runs.into_iter().enumerate().rev() {
            match run.unwrap_or_else(|it| std::panic::resume_unwind(it)) {
                Ok(Some(run)) => {
                    (self.failure, counts[at]) = (run.failure, Some(run.count));
                    run.trail.into_iter().for_each(|it| self.trail = it);
                }
                Ok(None) => {}
                Err(error) => self.broken = Err(error),
            }
        }
        counts
    }

    fn recurs(&mut self, moves: &[Move], manner: Manner) -> Option<usize> {
        self.recur(&[moves.to_vec()], manner)[0]
    }

    fn rate(&mut self, moves: &[Move], manner: Manner) -> (usize, usize) {
        let [least, most] = match self.failure.kind {
            Kind::Hang => RUNS_OF_A_HANG,
            _ => RUNS,
        };
        let (mut failed, mut runs) = (0, 0);
        while let left @ 1.. = (if failed == runs { least } else { most }) - runs {
            let counts = self.recur(&vec![moves.to_vec(); left.min(self.search.room())], manner);
            if self.is_stopped() {
                break;
            }
            (failed, runs) = (
                failed + counts.iter().flatten().count(),
                runs + counts.len(),
            );
        }
        (failed, runs)
    }

    fn reduce(&mut self, moves: Vec<Move>, manner: Manner) -> Vec<Move> {
        let search = self.search;
        let mut shrinker = Shrinker {
            moves,
            fail: &mut |all| match self.is_cut_short() {
                true => vec![None; all.len()],
                false => self.recur(all, manner),
            },
            room: &|| search.room(),
            forbids: &|key| search.plan.forbids(key),
            size: search.plan.fixture.launch.size,
            passing: Vec::new(),
        };
        shrinker.shrink();
        shrinker.moves
    }

    fn shrink(&mut self, mut moves: Vec<Move>, patient: Manner) -> Vec<Move> {
        let hasty = Manner {
            ends: false,
            ..patient
        };
        loop {
            // The end of a test is slow, and needed only if the last move is not what fails.
            let is_late =
                self.recurs(&moves, hasty).is_none() || self.drop_last(&mut moves, patient);
            let manner = if is_late { patient } else { hasty };
            moves = self.reduce(moves, manner);
            if self.is_cut_short()
                || self
                    .recurs(
                        &moves,
                        Manner {
                            reads: true,
                            ..manner
                        },
                    )
                    .is_none()
            {
                return moves;
            }
            let shorter = self.guess(&moves, manner, |it, routes| {
                [it.endings(routes), it.clicks(), it.reroutes(routes)].concat()
            });
            match shorter {
                Some(shorter) => moves = shorter,
                None if !is_late && self.drop_last(&mut moves, patient) => {}
                None => return moves,
            }
        }
    }

    fn drop_last(&mut self, moves: &mut Vec<Move>, manner: Manner) -> bool {
        let earlier = moves.split_last().map(|it| it.1);
        let count = earlier.and_then(|it| self.recurs(it, manner));
        count.map(|it| moves.truncate(it)).is_some()
    }

    /// Tries what `make` guesses from `moves`, whose `trail` is the last.
    fn guess(
        &mut self,
        moves: &[Move],
        manner: Manner,
        make: fn(Failed<'_>, &Routes) -> Vec<Vec<Move>>,
    ) -> Option<Vec<Move>> {
        let trail = &self.trail;
        let all = match self.search.limits.is_unguided {
            true => make(Failed { moves, trail }, &Routes::default()),
            false => make(Failed { moves, trail }, &self.search.guide().routes),
        };
        self.first_to_recur(&all, manner)
    }

    fn first_to_recur(&mut self, all: &[Vec<Move>], manner: Manner) -> Option<Vec<Move>> {
        all.chunks(self.search.room()).find_map(|some| {
            let some = Some(some).filter(|_| !self.is_cut_short())?;
            let counts = self.recur(some, Manner { tries: 1, ..manner });
            (some.iter().zip(counts)).find_map(|(guess, count)| Some(guess[..count?].to_vec()))
        })
    }
}
