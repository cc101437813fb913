//! Knows from the kernel when the program has nothing left to do.

use std::time::{Duration, Instant};

use super::{Driver, Wake};
use crate::condition::{Mask, apply_masks};
use crate::error::{Error, Result};
use crate::process::{Activity, ActivityProbe};
use crate::screen::{Region, Screen};

const TICK: Wake = Wake::Tick(Duration::from_millis(2));

/// A program that works this long without a pause is treated as one that never rests. It is
/// processor time, so a loaded machine does not make a program seem restless.
const MAX_WORK: Duration = Duration::from_millis(100);
const MAX_WORK_AT_START: Duration = Duration::from_millis(1000);
/// The same, for a program whose work is ours: one that floods the terminal.
const MAX_OUTPUT: u64 = 256 << 10;
/// The same, where processor time cannot be told.
const MAX_TIME: Duration = Duration::from_secs(2);
/// What a program that is known to be restless gets.
const RESTLESS_TIME: Duration = Duration::from_millis(10);

/// A restless program has settled when its screen has stayed the same for this long.
const RESTLESS_SETTLE: Duration = Duration::from_secs(1);
/// One that is silent too may only be waiting for its turn on a loaded machine, so it must also
/// have had this much processor time, or [`MAX_STARVED`] in all.
const RESTLESS_WORK: Duration = Duration::from_millis(500);
const MAX_STARVED: Duration = Duration::from_secs(10);

/// How long a program that has exited in a pane waits for a restless sandbox.
const TMUX_CATCH_UP: Duration = Duration::from_millis(250);

pub(super) struct State {
    probe: ActivityProbe,
    /// How many samples in a row found nothing to do.
    idle_samples: u8,
    last: Activity,
    pub restless: bool,
    has_rested: bool,
    /// The output count at the last settle, unless there has been input since.
    settled_at: Option<u64>,
    /// When a program in a pane was seen to exit.
    ended_at: Option<Instant>,
    /// For this long, only output can make another sample worth its cost.
    nap: Option<Duration>,
}

impl State {
    pub fn new(probe: ActivityProbe) -> Self {
        Self {
            probe,
            idle_samples: 0,
            last: Activity::default(),
            restless: false,
            has_rested: false,
            settled_at: None,
            ended_at: None,
            nap: None,
        }
    }

    pub fn unsettle(&mut self) {
        self.settled_at = None;
    }

    /// How long the next sleep may last in place of a tick. Samples from before it no longer count.
    pub fn take_nap(&mut self) -> Option<Duration> {
        self.nap.take().inspect(|_| self.idle_samples = 0)
    }

    /// A walk over several threads can miss work that is being handed from one to another, so
    /// they must be found asleep twice.
    fn sample(&mut self) -> bool {
        self.last = self.probe.sample();
        self.idle_samples = match self.last.busy {
            true => 0,
            false => self.idle_samples.saturating_add(1),
        };
        self.idle_samples >= if self.last.threads > 1 { 2 } else { 1 }
    }
}

impl Driver {
    /// Whether the last sample found more than the program's one thread.
    pub(super) fn has_several_threads(&self) -> bool {
        self.rest.last.threads > 1
    }

    /// Whether no thread in the sandbox is runnable and no output is unread.
    pub(super) fn is_resting(&mut self) -> bool {
        // This also wakes a reader for whom input was still on its way.
        self.has_unread_input();
        if self.is_stalled() || !self.rest.sample() {
            return false;
        }
        // A read, unlike a poll, also waits for output that the kernel is still moving.
        let more = self.fed < self.inbox.len() || self.read().unwrap_or(false);
        if more {
            self.rest.idle_samples = 0;
        }
        #[cfg(feature = "workflow")]
        if !more {
            self.tell_onlooker_of_lull(true);
        }
        !more && self.ending.is_none()
    }

    /// Waits until the program has done all that it will do for now, so that the screen shows the
    /// whole effect of what was sent. Gives up on a program that never rests.
    pub fn rest(&mut self) -> Result<()> {
        let limit = if self.rest.restless {
            RESTLESS_TIME
        } else {
            MAX_TIME
        };
        let work = if self.rest.has_rested {
            MAX_WORK
        } else {
            MAX_WORK_AT_START
        };
        let enough_output = self.bytes_read + MAX_OUTPUT;
        let (mut worked, mut cpu) = (Duration::ZERO, None);
        self.rest.idle_samples = 0;
        let rested = self.drive(self.sandbox.clock().after(limit), TICK, |driver| {
            if driver.is_resting() {
                return Ok(Some(true));
            }
            let now = driver.rest.last.cpu;
            worked += now.saturating_sub(cpu.replace(now).unwrap_or(now));
            Ok((worked >= work || driver.bytes_read > enough_output).then_some(false))
        })?;
        self.rest.restless = rested != Some(true);
        self.rest.has_rested = true;
        // The supervisor may have reported an exit that we have not heard yet.
        self.drain();
        self.check()
    }

    /// What a program printed as it exited is still inside tmux until tmux is idle.
    pub(super) fn tmux_has_caught_up(&mut self) -> bool {
        let since = *self.rest.ended_at.get_or_insert_with(|| {
            self.rest.idle_samples = 0;
            Instant::now()
        });
        let idle = !self.is_stalled() && self.rest.sample() && !self.read().unwrap_or(false);
        let waited = since.elapsed();
        (idle && waited > self.sandbox.clock().scaled(self.launch.settle_time))
            || (waited > self.sandbox.clock().scaled(TMUX_CATCH_UP) && self.fed == self.inbox.len())
    }

    /// The screen with the masks applied, the sandbox's own name among them.
    pub fn masked(&self) -> Screen {
        let mut masks = vec![Mask::Id(self.sandbox.id())];
        masks.extend_from_slice(&self.launch.masks);
        apply_masks(&self.screen, &masks)
    }

    /// Waits until the input is read, the program rests, and the masked screen has stayed the same
    /// for a moment. The moment is for programs that paint from a timer, and so rest first.
    pub fn settle(&mut self) -> Result<()> {
        self.drain();
        if self.rest.settled_at == Some(self.bytes_read) && self.is_resting() {
            return self.check();
        }
        let clock = self.sandbox.clock();
        let quiet = clock.scaled(self.launch.settle_time.max(self.esc_window()));
        let restless_quiet = clock.scaled(RESTLESS_SETTLE).max(quiet);
        let (mut shown, mut masked) = (self.screen.clone(), self.masked());
        let mut changed_at = Instant::now();
        // Screens between two rests may be half drawn, so only those at rest are compared.
        let mut at_rest: Option<(Screen, Instant)> = None;
        let mut at_change: Option<(Instant, Duration, u64)> = None;
        let mut moving = None;
        self.rest.idle_samples = 0;
        let settled = self.drive(self.time_limit(), TICK, |driver| {
            let unread = driver.has_unread_input() && driver.exit.is_none();
            let resting = driver.is_resting();
            if !driver.screen.same_cells(&shown) {
                shown = driver.screen.clone();
                let now = driver.masked();
                if !now.same_cells(&masked) {
                    moving = Some((std::mem::replace(&mut masked, now), masked.clone()));
                    changed_at = Instant::now();
                }
            }
            if unread || driver.emulator.in_frame() {
                (at_rest, changed_at) = (None, Instant::now());
                return Ok(None);
            }
            if resting {
                at_rest.take_if(|(screen, _)| !screen.same_cells(&masked));
                let (_, since) = at_rest.get_or_insert_with(|| (masked.clone(), Instant::now()));
                let nothing_runs = driver.exit.is_some() && driver.rest.last.threads == 0;
                if nothing_runs || since.elapsed() >= quiet {
                    return Ok(Some(()));
                }
                driver.rest.nap = Some(quiet.saturating_sub(since.elapsed()));
                return Ok(None);
            }
            let (cpu, bytes_read) = (driver.rest.last.cpu, driver.bytes_read);
            at_change.take_if(|(at, ..)| *at != changed_at);
            let (_, cpu_then, bytes_then) = *at_change.get_or_insert((changed_at, cpu, bytes_read));
            let has_run = bytes_read > bytes_then
                || cpu.abs_diff(cpu_then) >= RESTLESS_WORK
                || changed_at.elapsed() >= MAX_STARVED;
            Ok((has_run && changed_at.elapsed() >= restless_quiet).then_some(()))
        });
        self.rest.nap = None;
        let settled = settled?;
        self.rest.has_rested = true;
        self.rest.settled_at = settled.map(|()| self.bytes_read);
        settled.ok_or_else(|| self.unsettled(moving))
    }

    /// As [`settle`](Self::settle), with everything outside `region` masked meanwhile.
    pub fn settle_within(&mut self, region: &Region) -> Result<()> {
        let Some((rows, cols)) = region.bounds(&self.screen) else {
            return Err(Error::new(format!(
                "cannot settle within {region}: it is not on the screen"
            )));
        };
        let outside = [
            Region::rows(..rows.start),
            Region::rows(rows.end..),
            Region::cols(..cols.start),
            Region::cols(cols.end..),
        ];
        let (own_masks, bytes_read) = (self.launch.masks.len(), self.bytes_read);
        self.launch.masks.extend(outside.map(Mask::Region));
        let settled = self.settle();
        self.launch.masks.truncate(own_masks);
        if self.bytes_read != bytes_read {
            // The rest of the screen may still be moving.
            self.rest.unsettle();
        }
        settled
    }

    fn unsettled(&mut self, last_change: Option<(Screen, Screen)>) -> Error {
        let (spent, after) = (self.spent(), self.after_last_action());
        let mut notes = self.stall_notes();
        if let Some((old, new)) = last_change.filter(|_| notes.is_empty()) {
            let row = (0..old.rows().min(new.rows())).find(|&row| old.row(row) != new.row(row));
            notes.push(match row {
                Some(row) => format!(
                    "row {row} last went from {:?} to {:?}",
                    old.row(row),
                    new.row(row)
                ),
                None => "its styles or images keep changing".into(),
            });
            notes.push("hide what keeps changing with `mask` or `mask_region`".into());
        }
        Error::new(format!("waited {spent} for the screen to settle{after}")).with_notes(notes)
    }
}
