//! Runs the jobs of a search, and tells of what they find.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, AtomicU64, AtomicUsize, Ordering};
use std::sync::mpsc::{self, RecvTimeoutError};
use std::sync::{Mutex, MutexGuard, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use fastrand::Rng;

use super::Explore;
use super::confirm::confirm;
use super::finding::{Finding, Kind};
use super::guide::Guide;
use super::line::hash;
use super::moves::Move;
use super::trial::{Ending, Trial};
use super::walk::{Witness, walk};
use crate::driver::RunVariant;
use crate::error::{Context, Error, Result};
use crate::sandbox::Fixture;
use crate::screen::printable;
use crate::terminal::Run;

const PROGRESS_INTERVAL: Duration = Duration::from_millis(250);

/// What the command can say of a search, and Rust cannot.
#[derive(Default)]
pub struct Limits {
    /// Ends it after this many steps.
    pub steps: Option<u64>,
    /// Ends it, and any shrinking, once this is true.
    pub is_interrupted: Option<fn() -> bool>,
    /// Every step is drawn by its first weight, for comparison.
    pub is_unguided: bool,
}

/// How far a search has come.
#[derive(Clone, Copy)]
#[allow(missing_docs)]
pub struct Progress {
    pub seed: u64,
    pub elapsed: Duration,
    /// Without those that shrinking has played.
    pub steps: u64,
    /// Kinds of screen.
    pub screens: usize,
    pub findings: usize,
}

/// What a search tells, from any of its threads.
pub enum Event<'a> {
    /// As it starts, and a few times a second.
    Progress(Progress),
    /// A new failure with this headline is being shrunk.
    Seen(&'a str, Progress),
    /// That is done.
    Found(&'a Finding),
    /// Something that is no finding, but that the user should know.
    Remark(&'a str),
}

pub(super) struct Search<'a> {
    pub plan: &'a Explore,
    pub limits: &'a Limits,
    /// The program draws a first screen, for which each launch waits.
    pub draws: bool,
    tell: &'a (dyn Fn(Event<'_>) + Sync),
    variant: Option<RunVariant>,
    seed: u64,
    began: Instant,
    guide: Mutex<Guide>,
    steps: AtomicU64,
    is_ended: AtomicBool,
    /// The signatures that have been reported, or are being shrunk.
    seen: Mutex<HashSet<String>>,
    found: Mutex<Vec<Identity>>,
    /// How many failures are being shrunk.
    shrinking: AtomicUsize,
    /// Held while a search that fails fast shrinks its one failure, so that the other jobs rest.
    turn: Mutex<()>,
}

/// What tells findings apart once they are shrunk.
#[derive(PartialEq)]
enum Identity {
    /// A report that is wrapped at another width may name its place in other words.
    Moves(Kind, Vec<Move>),
    /// A hang has no report, only the context of the screen at which it has stopped.
    Hang(Option<u64>),
}

fn hang_signature(context: Option<u64>) -> String {
    format!("Hang {context:?}")
}

pub(super) fn lock<T>(mutex: &Mutex<T>) -> MutexGuard<'_, T> {
    mutex.lock().unwrap_or_else(PoisonError::into_inner)
}

/// Searches until the budget is spent.
///
/// # Errors
///
/// If a setting is wrong, or the program cannot be launched, confined or prepared, or exits at once.
pub fn search(
    plan: &Explore,
    limits: &Limits,
    tell: &(dyn Fn(Event<'_>) + Sync),
) -> Result<Progress> {
    plan.validate()?;
    let mut search = Search {
        plan,
        limits,
        draws: false,
        tell,
        variant: Run::current().map(|it| it.state().variant),
        seed: plan.seed.unwrap_or_else(|| fastrand::u64(1..1_000_000_000)),
        began: Instant::now(),
        guide: Mutex::new(Guide::new(plan)),
        steps: AtomicU64::new(0),
        is_ended: AtomicBool::new(false),
        seen: Mutex::default(),
        found: Mutex::default(),
        shrinking: AtomicUsize::new(0),
        turn: Mutex::default(),
    };
    tell(Event::Progress(search.progress()));
    search.draws = search.look_at_start()?;
    thread::scope(|scope| {
        let (sender, results) = mpsc::channel();
        for job in 0..plan.jobs {
            let (search, sender) = (&search, sender.clone());
            let work = move || sender.send(search.work(job));
            let spawned = thread::Builder::new().spawn_scoped(scope, work);
            spawned
                .failed_to(|| "start a job")
                .inspect_err(|_| search.end())?;
        }
        drop(sender);
        loop {
            match results.recv_timeout(PROGRESS_INTERVAL) {
                Ok(result) => result.inspect_err(|_| search.end())?,
                Err(RecvTimeoutError::Timeout) => tell(Event::Progress(search.progress())),
                Err(RecvTimeoutError::Disconnected) => return Ok(()),
            }
        }
    })?;
    match search.progress() {
        it if it.steps + it.findings as u64 == 0 && !search.is_interrupted() => Err(Error::new(
            "no step was played: the program's start has taken the whole budget",
        )),
        progress => Ok(progress),
    }
}

impl<'a> Search<'a> {
    /// Says whether the program draws anything.
    fn look_at_start(&mut self) -> Result<bool> {
        let mut trial = self.launch().map_err(|error| {
            let mut shell = Fixture::new();
            let shell = shell.command(["/bin/sh", "-c", ":"]).confine();
            let outer = Run::current();
            Run::set_current(None);
            let is_unavailable = self.plan.is_confined && shell.launch().is_err();
            Run::set_current(outer);
            error.with_notes(is_unavailable.then(|| {
                "random keys can run any command; if that can do no harm here, as in a container, \
                 add --unconfined (`unconfined()` in Rust)"
                    .into()
            }))
        })?;
        match trial.begin(false) {
            Ok(()) => {
                // The budget is for steps.
                self.began = Instant::now();
                Ok(!trial.screen().text().is_empty())
            }
            Err(Ending::Failed(failure)) => {
                self.end();
                self.report(Witness {
                    failure: *failure,
                    moves: Vec::new(),
                    trail: Vec::new(),
                })
                .map(|()| false)
            }
            Err(_) => {
                let hint = "a confined program sees little of your home: see `copy` and `expose`";
                Err(Error::new("the program has ended before any step")
                    .with_notes(self.plan.is_confined.then(|| hint.into()))
                    .note(trial.view().framed()))
            }
        }
    }

    fn work(&self, job: usize) -> Result<()> {
        let mut rng = Rng::with_seed(hash((self.seed, job as u64)));
        while !self.is_over() {
            walk(self, &mut rng)?.map_or(Ok(()), |it| self.report(it))?;
            drop(lock(&self.turn));
        }
        Ok(())
    }

    fn report(&self, witness: Witness) -> Result<()> {
        let Witness { failure, moves, .. } = &witness;
        let signature = match failure.kind {
            Kind::Hang => hang_signature(witness.trail.last().map(|it| it.context)),
            _ => failure.signature.clone(),
        };
        {
            let mut seen = lock(&self.seen);
            if (self.plan.fails_fast && !seen.is_empty()) || !seen.insert(signature.clone()) {
                return Ok(());
            }
        }
        // A hang may yet prove to be none.
        if self.plan.fails_fast && failure.kind != Kind::Hang {
            self.end();
        }
        let headline = failure.message.lines().next().unwrap_or_default();
        (self.tell)(Event::Seen(headline, self.progress()));
        let last = Vec::from_iter(moves.iter().rev().take(3).rev().map(Move::label)).join(", ");
        let _turn = self.plan.fails_fast.then(|| lock(&self.turn));
        self.shrinking.fetch_add(1, Ordering::Relaxed);
        let (finding, result) = confirm(self, witness);
        self.shrinking.fetch_sub(1, Ordering::Relaxed);
        let Some(finding) = finding else {
            lock(&self.seen).remove(&signature);
            let remark = format!("a key was left unread after {last}, but that did not recur");
            (self.tell)(Event::Remark(&printable(&remark)));
            return result;
        };
        let same = match finding.kind() {
            Kind::Hang => {
                lock(&self.seen).insert(hang_signature(finding.context));
                Identity::Hang(finding.context)
            }
            kind => Identity::Moves(kind, finding.moves.clone()),
        };
        let mut found = lock(&self.found);
        if !found.contains(&same) {
            found.push(same);
            (self.tell)(Event::Found(&finding));
        }
        if self.plan.fails_fast {
            self.end();
        }
        result
    }

    fn progress(&self) -> Progress {
        let screens = self.guide().routes.len();
        Progress {
            seed: self.seed,
            elapsed: self.began.elapsed(),
            steps: self.steps.load(Ordering::Relaxed),
            screens,
            findings: lock(&self.found).len(),
        }
    }

    fn end(&self) {
        self.is_ended.store(true, Ordering::Relaxed);
    }

    pub fn launch(&self) -> Result<Trial<'a>> {
        let run = Run::new(None)?;
        self.variant.inspect(|it| run.state().variant = *it);
        Trial::launch(self.plan, run)
    }

    pub fn guide(&self) -> MutexGuard<'_, Guide> {
        lock(&self.guide)
    }

    pub fn count_step(&self) {
        self.steps.fetch_add(1, Ordering::Relaxed);
    }

    pub fn is_interrupted(&self) -> bool {
        self.limits.is_interrupted.is_some_and(|it| it())
    }

    pub fn is_over(&self) -> bool {
        let steps = self.steps.load(Ordering::Relaxed);
        self.is_ended.load(Ordering::Relaxed)
            || self.is_interrupted()
            || self.began.elapsed() >= self.plan.budget
            || self.limits.steps.is_some_and(|most| steps >= most)
    }

    /// How many replays one shrinking may run at once. The other jobs need their share while they search.
    pub fn room(&self) -> usize {
        let shrinking = self.shrinking.load(Ordering::Relaxed).max(1);
        (usize::from(self.is_over() || self.plan.fails_fast) * self.plan.jobs / shrinking).max(1)
    }

    /// How long a key may stay unread in the search. A hang that is known is not waited out again.
    pub fn patience_in(&self, context: u64) -> Duration {
        match lock(&self.seen).contains(&hang_signature(Some(context))) {
            true => self.short_patience(),
            false => self.plan.hang_after,
        }
    }

    /// How long a key may stay unread where a mistake does no harm. Only the full time makes a finding.
    pub fn short_patience(&self) -> Duration {
        self.plan.hang_after / 6
    }
}
