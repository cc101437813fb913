//! Divides a trace into chapters and shots, slowed to a pace that a person can follow.
//!
//! The page's replay and the video both follow this timeline, so one position seeks both.

use std::collections::{HashMap, HashSet};

use serde::Serialize;

use super::events::{Events, Step};
use super::run::{RunFile, Verdict};
use crate::trace::{Record, StepRecord};

/// Time on the timeline is counted in ticks.
pub(super) const TICKS_PER_SECOND: u64 = 10;

/// How long an input's chapter shows the screen before it, and any chapter its last screen.
const LEAD_IN: u64 = 4;
const HOLD: u64 = 7;

/// A screen that stayed up for longer is cut to this.
const MAX_SHOT_TICKS: u64 = 10;

/// A chapter in which a virtual clock moves further than this is played faster.
const MAX_CLOCK_TICKS: u64 = 100;

/// A step, or the end of the run. Screens are indexes into [`Events::screens`].
#[derive(Clone, Default, Serialize)]
pub(super) struct Chapter<'a> {
    /// `None` for the end.
    pub step: Option<&'a Step>,
    pub caption: String,
    pub failed: bool,
    pub before: Option<usize>,
    pub after: Option<usize>,
    /// The tick at which it begins, and the one at which its last screen comes up.
    pub start: u64,
    pub result: u64,
}

pub(super) struct Shot {
    pub tick: u64,
    pub screen: usize,
    pub chapter: usize,
    /// The program's time, on a virtual clock.
    pub clock: Option<u64>,
}

#[derive(Default)]
pub(super) struct Timeline<'a> {
    pub chapters: Vec<Chapter<'a>>,
    pub shots: Vec<Shot>,
    pub ticks: u64,
}

/// One terminal's screens.
#[derive(Default)]
struct Track {
    /// Each one's time, its index, and its time on a virtual clock.
    screens: Vec<(u64, usize, Option<u64>)>,
    /// How many of them the timeline has passed.
    played: usize,
    /// The screen before the latest input.
    before_input: Option<usize>,
}

impl Track {
    fn count_by(&self, time: u64) -> usize {
        self.screens.partition_point(|(drawn, ..)| *drawn <= time)
    }

    fn at(&self, time: u64) -> Option<usize> {
        Some(self.screens[self.count_by(time).checked_sub(1)?].1)
    }
}

fn terminal(step: &Step) -> usize {
    step.terminal.unwrap_or(0)
}

/// For each step, the time of the screen that shows its result.
fn result_times(steps: &[Step]) -> Vec<u64> {
    let mut next_on: HashMap<usize, u64> = HashMap::new();
    let mut times = vec![0; steps.len()];
    for (index, step) in steps.iter().enumerate().rev() {
        let StepRecord {
            sent,
            end,
            moves_clock,
            ..
        } = step.record;
        // An input shows its effect only later: when the next wait ends or the next input begins.
        let next = next_on.get(&terminal(step)).copied().unwrap_or(u64::MAX);
        // One that moves the clock has waited for the program itself, and that wait may move it on.
        times[index] = end
            .filter(|_| sent.is_none() || moves_clock)
            .unwrap_or(next);
        next_on.insert(terminal(step), sent.unwrap_or(times[index]));
    }
    times
}

impl<'a> Timeline<'a> {
    pub fn new(run: &RunFile, events: &'a Events) -> Self {
        let mut tracks: HashMap<usize, Track> = HashMap::new();
        for (index, drawn) in events.screens.iter().enumerate() {
            let track = tracks.entry(drawn.terminal).or_default();
            track.screens.push((drawn.time, index, drawn.clock));
        }
        let failed_checks = events.notes.iter().filter_map(|note| match &note.record {
            Record::Check(check) if !check.ok => check.step,
            _ => None,
        });
        let snapshots = events.mismatches.iter().filter_map(|it| it.record.step);
        let failed_softly: HashSet<u64> = failed_checks.chain(snapshots).collect();
        let mut timeline = Self::default();
        let mut purpose = None;
        for (step, result) in events.steps.iter().zip(result_times(&events.steps)) {
            let track = tracks.entry(terminal(step)).or_default();
            let record = &step.record;
            let mut before = track.at(record.sent.unwrap_or(step.time));
            if record.sent.is_some() {
                track.before_input = before;
            } else if record.wait {
                // The effect may be up before the wait for it begins.
                before = track.before_input.take().or(before);
            }
            let helper = record.helpers.last().map(|helper| &helper.label);
            // An `until` is the second half of its input.
            let inherited = purpose.filter(|_| record.label.starts_with("until "));
            purpose = record.description.as_ref().or(helper).or(inherited);
            let chapter = Chapter {
                step: Some(step),
                caption: purpose.unwrap_or(&record.label).clone(),
                failed: record.end.is_none() || failed_softly.contains(&record.id),
                before,
                after: track.at(result),
                ..Chapter::default()
            };
            timeline.add(chapter, track, result);
        }

        let last = events.steps.last().map_or(0, terminal);
        // After a relaunch, the last step is on a terminal that has gone.
        let newest = events.screens.last().map_or(last, |drawn| drawn.terminal);
        let has_steps = events.steps.iter().any(|step| terminal(step) == newest);
        let track = tracks.entry(if has_steps { last } else { newest });
        let track = track.or_default();
        let end = Chapter {
            caption: match run.verdict {
                Verdict::Passed => "Passed".into(),
                Verdict::Failed => format!("Failed: {}", run.headline()),
                Verdict::Unfinished => "The trace stops here".into(),
            },
            failed: run.verdict != Verdict::Passed,
            // An input that nothing has waited for is what led here.
            before: (track.before_input).or(timeline.chapters.last().and_then(|it| it.after)),
            after: track.at(u64::MAX),
            ..Chapter::default()
        };
        timeline.add(end, track, u64::MAX);
        timeline
    }

    /// The chapter of the failure in the run's headline, or the last one if no step is to blame.
    pub fn headline_chapter(&self, run: &RunFile) -> usize {
        let steps = || self.chapters.iter().filter_map(|it| it.step).enumerate();
        let last_steps: HashMap<usize, usize> =
            steps().map(|(at, it)| (terminal(it), at)).collect();
        // A test that has gone on from a failed step did not end there.
        let is_last = |at, step| last_steps[&terminal(step)] == at;
        let hard = steps()
            .filter(|(at, it)| it.record.end.is_none() && is_last(*at, it))
            .last();
        let soft = steps().find(|(at, it)| it.record.end.is_some() && self.chapters[*at].failed);
        let blamed = match run.failure.as_ref().and_then(|it| it.soft) {
            Some(true) => soft,
            Some(false) => hard,
            None => hard.or(soft),
        };
        blamed.map_or(self.chapters.len() - 1, |(at, _)| at)
    }

    /// Plays the track on to `result`.
    fn add(&mut self, mut chapter: Chapter<'a>, track: &mut Track, result: u64) {
        chapter.start = self.ticks;
        if let Some(sent) = chapter.step.and_then(|step| step.record.sent) {
            self.add_shot(
                chapter.before,
                LEAD_IN,
                chapter.step.and_then(|it| it.clock),
            );
            track.played = track.played.max(track.count_by(sent));
        }
        let end = track.count_by(result).max(track.played);
        let screens = &track.screens[track.played..end];
        let [first, last] = [screens.first(), screens.last()].map(|it| it.and_then(|it| it.2));
        let moved = last
            .zip(first)
            .map_or(0, |(last, first)| last.saturating_sub(first));
        let tick = (1_000_000 / TICKS_PER_SECOND).max(moved / MAX_CLOCK_TICKS);
        for pair in screens.windows(2) {
            let [from, to] =
                [pair[0], pair[1]].map(|(time, _, clock)| clock.unwrap_or(time) / tick);
            let ticks = to.saturating_sub(from).min(MAX_SHOT_TICKS);
            self.add_shot(Some(pair[0].1), ticks, pair[0].2);
        }
        track.played = end;
        chapter.result = self.ticks;
        let left_at = chapter
            .step
            .map_or(self.shots.last().and_then(|it| it.clock), |it| {
                it.record.clock_end
            });
        self.add_shot(chapter.after, HOLD, left_at.max(last));
        self.chapters.push(chapter);
    }

    fn add_shot(&mut self, screen: Option<usize>, ticks: u64, clock: Option<u64>) {
        if let Some(screen) = screen.filter(|_| ticks > 0) {
            self.shots.push(Shot {
                tick: self.ticks,
                screen,
                chapter: self.chapters.len(),
                clock,
            });
            self.ticks += ticks;
        }
    }
}
