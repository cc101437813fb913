//! Waits for a program's answer when nobody has said what the answer will be.
//!
//! An idle program that has answered, and has no timer set, is done: most keys cost no more than
//! the program's own work. Only a program that could still paint is given a quiet window.

use std::time::{Duration, Instant};

use super::{Driver, Wake};
use crate::error::Result;
use crate::process::Sleep;
use crate::screen::Screen;

const TICK: Wake = Wake::Tick(Duration::from_millis(4));

/// How long the screen of a program with a timer must stand still.
const QUIET: Duration = Duration::from_millis(120);
/// How long a program gets to begin its answer to a key, and to draw its first screen.
const FIRST_ANSWER: Duration = Duration::from_millis(500);
const FIRST_SCREEN: Duration = Duration::from_secs(3);
/// How long a screen that keeps moving is waited on; and again, once it is known to be animated.
const MOVING: Duration = Duration::from_millis(1500);
const ANIMATED: Duration = Duration::from_millis(250);
/// How long a program that has drawn something gets to begin reading its terminal.
const DEAF: Duration = Duration::from_secs(5);

/// A program that writes this much more after the end, without once resting, is still writing.
const STILL_WRITING: u64 = 4 << 10;

/// What has been learnt of one program's habits.
#[derive(Default)]
pub(crate) struct Habits {
    /// It sets a timer again and again without painting, so a timer promises nothing.
    ticks: bool,
    animated: bool,
    deaf: bool,
}

/// The state of the output at one moment.
pub(crate) struct Mark {
    screen: Screen,
    bytes_read: u64,
    texts: u64,
}

fn looks_same(a: &Screen, b: &Screen) -> bool {
    a.same_cells(b) && a.cursor() == b.cursor()
}

impl Driver {
    pub fn exit(&self) -> Option<std::process::ExitStatus> {
        self.exit
    }

    pub fn mark(&self) -> Mark {
        let texts = self.watch.as_ref().map_or(0, |watch| watch.texts);
        Mark {
            screen: self.screen.clone(),
            bytes_read: self.bytes_read,
            texts,
        }
    }

    fn sleep(&self) -> Sleep {
        Sleep::of(self.sandbox.processes().iter().map(|it| it.pid()))
    }

    /// `limit`, scaled, but never so long that it uses up the time for all that is still to do.
    fn patience(&self, limit: Duration) -> Duration {
        self.sandbox
            .clock()
            .scaled(limit.min(self.launch.timeout / 4))
    }

    /// Waits while the terminal is in its first, cooked mode and nothing reads it. A key sent now
    /// could be thrown away when the program sets its own mode.
    pub fn await_listener(&mut self, habits: &mut Habits) -> Result<()> {
        let give_up = Instant::now()
            + self
                .sandbox
                .clock()
                .scaled(DEAF.min(self.launch.timeout / 2));
        let before = self.mark();
        let hears = self.drive(self.time_limit(), TICK, |driver| {
            if habits.deaf || driver.exit.is_some() || !driver.line().mode()?.is_cooked() {
                return Ok(Some(true));
            }
            // A thread that woke between the two looks would pass for a listener.
            let resting = driver.is_resting();
            if resting && driver.sleep().listens && driver.is_resting() {
                return Ok(Some(true));
            }
            Ok((driver.bytes_read > 0 && Instant::now() >= give_up).then_some(false))
        })?;
        habits.deaf |= hears == Some(false);
        match self.bytes_read > before.bytes_read {
            true => self.await_redraw(&before, habits),
            false => Ok(()),
        }
    }

    /// Waits until the program has drawn its answer to whatever was sent after `before`.
    pub fn await_redraw(&mut self, before: &Mark, habits: &mut Habits) -> Result<()> {
        self.rest()?;
        let is_start = self.last_action.is_none();
        let clock = self.sandbox.clock().clone();
        let began = Instant::now();
        let silence_ends =
            began + self.patience(if is_start { FIRST_SCREEN } else { FIRST_ANSWER });
        let moving = self.patience(if habits.animated { ANIMATED } else { MOVING });
        let (mut shown, mut changed_at) = (self.screen.clone(), began);
        let (mut timer_due, mut drew_at) = (None, None);

        self.drive(self.time_limit(), TICK, |driver| {
            let mode = driver.line().mode()?;
            // In cooked mode the program has not seen a line that is unfinished.
            if driver.exit.is_some() || (mode.is_cooked() && driver.outbox.line_length > 0) {
                driver.tell_onlooker_of_lull(true);
                return Ok(Some(()));
            }
            let resting =
                driver.is_resting() && !driver.has_unread_input() && !driver.emulator.in_frame();
            let (now, mark) = (Instant::now(), driver.mark());
            if !looks_same(&mark.screen, &shown) {
                (shown, changed_at, timer_due) = (mark.screen, now, None);
            }
            let spoke = mark.texts > before.texts
                || (!mode.echoes() && mark.bytes_read > before.bytes_read);
            let drew = spoke && !looks_same(&shown, &before.screen);
            let give_up = match drew {
                true => *drew_at.get_or_insert(now) + moving,
                false => silence_ends + moving,
            };
            let sleep = match resting {
                true => driver.sleep(),
                false => Sleep::UNKNOWN,
            };
            let answered = drew || (spoke && !is_start);
            let end = match sleep.timer {
                None if answered || !sleep.other_events => now,
                None => silence_ends,
                Some(timer) => {
                    // What follows a lone Esc is a timer that waits for the rest of a sequence.
                    let timer = if habits.ticks || driver.lone_esc.is_some() {
                        Duration::ZERO
                    } else {
                        timer
                    };
                    if !timer.is_zero() {
                        timer_due.get_or_insert(now + timer + clock.scaled(QUIET / 2));
                    }
                    let quiet = if drew {
                        changed_at + clock.scaled(QUIET)
                    } else {
                        silence_ends
                    };
                    quiet.max(timer_due.unwrap_or(quiet))
                }
            };
            // It may have woken, and drawn, while we were finding out what it sleeps on.
            let settled = now >= end && (!resting || driver.is_resting());
            if settled && (resting || driver.rest.restless) {
                habits.ticks |= sleep.timer.is_some() && timer_due.is_some();
                habits.animated = false;
                return Ok(Some(()));
            }
            habits.animated |= now >= give_up;
            Ok((now >= give_up).then_some(()))
        })?;
        Ok(())
    }

    /// Takes in output until `done` holds, the program exits or the time is up.
    pub fn watch_until(&mut self, done: impl Fn() -> bool) -> Result<()> {
        let end = self.time_limit();
        let is_over = |driver: &Self| done() || driver.exit.is_some() || Instant::now() >= end;
        while !is_over(self) {
            // Only a new screen needs the kernel's word on whether it is finished.
            self.drive(end, Wake::Output, |it| {
                Ok((is_over(it) || it.has_unshown_screen()).then_some(()))
            })?;
            self.drive(end, TICK, |it| {
                Ok((is_over(it) || it.is_resting() || !it.has_unshown_screen()).then_some(()))
            })?;
        }
        self.check()
    }

    /// [`settle`](Self::settle), for no longer than an animation is waited on. False if the
    /// program has yet to read its input, or to finish writing.
    pub fn settle_or_animate(&mut self, habits: &Habits) -> Result<bool> {
        let limit = if habits.animated { ANIMATED } else { MOVING };
        let limit = limit.min(self.launch.timeout / 4);
        let timeout = std::mem::replace(&mut self.launch.timeout, limit);
        let _ = self.settle();
        self.launch.timeout = timeout;
        Ok(self.undrawn()?.is_none() && !self.is_input_unread())
    }

    pub fn is_input_unread(&mut self) -> bool {
        self.exit.is_none() && self.has_unread_input()
    }

    /// Lets the program finish writing. If it does not: how many bytes were not on the screen
    /// when this was called, and how many it has written.
    pub fn undrawn(&mut self) -> Result<Option<(u64, u64)>> {
        let drawn = self.watch.as_ref().map_or(0, |watch| watch.drawn);
        let read = self.bytes_read;
        // A program that is known to be restless would be given too little time to show it.
        self.rest.restless = false;
        self.rest()?;
        let floods = self.rest.restless && self.bytes_read > read + STILL_WRITING;
        let behind = (floods && self.exit.is_none()) || self.emulator.in_frame();
        Ok(behind.then(|| (self.bytes_read - drawn, self.bytes_read)))
    }
}
