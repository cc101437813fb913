//! Waits until an idle program has no timer left that may paint.

use std::time::{Duration, Instant};

use super::frames::MID_FRAME;
use super::patience::{HIDDEN_TIMERS, Patience};
use super::timers::{SLACK, SeenTimers};
use super::{Cause, HORIZON, NAP, Readiness, TICK, Work, nap};
use crate::condition::{Scene, changes};
use crate::driver::{Next, Program};
use crate::error::Result;
use crate::process::{Sleep, Timer};
use crate::sandbox::Deadline;
use crate::screen::{Region, Screen};

/// How long a program that is known to be animated is followed.
const ANIMATED: Duration = Duration::from_millis(250);

/// One reading may miss a timer that threads hand to each other. So a new screen is looked at again
/// after a moment, and timers prove a pause only if this many readings in a row agree.
const MOMENT: Duration = Duration::from_micros(1);
const LONG_SLEEPS: u32 = 3;

pub(crate) enum Finish {
    Finished,
    /// The caller has seen enough.
    Interrupted,
    /// With the last change of the masked screen, if there was one.
    TimedOut(Option<Box<(Screen, Screen)>>),
}

/// A screen, and since when it has stood, masked cells aside.
struct Standing {
    screen: Screen,
    masked: Option<Screen>,
    since: Instant,
}

impl Standing {
    fn new(screen: &Screen, now: Instant) -> Self {
        Self {
            screen: screen.clone(),
            masked: None,
            since: now,
        }
    }

    /// The masked screens before and after, if it has changed.
    fn follow(
        &mut self,
        screen: &Screen,
        program: &Program,
        now: Instant,
    ) -> Option<(Screen, Screen)> {
        if self.screen.same_cells(screen) {
            return None;
        }
        let old = std::mem::replace(&mut self.screen, screen.clone());
        let new = program.masked(&self.screen);
        let old = (self.masked.replace(new.clone())).unwrap_or_else(|| program.masked(&old));
        (!old.same_cells(&new)).then(|| {
            self.since = now;
            (old, new)
        })
    }
}

/// One wait for the program to finish.
struct Watch<'a> {
    readiness: &'a mut Readiness,
    patience: Patience,
    began: Instant,
    work: Work,
    /// How many frames the program had drawn and cleared as it began, and the time that it had had.
    redraws: u64,
    time_had: Duration,
    /// Every screen counts for a busy program. Otherwise those between two idle moments may be
    /// half drawn, and do not.
    any_screen: Standing,
    idle_screen: Option<Standing>,
    /// The processor time and the output count at a busy program's last change.
    at_change: Option<(Duration, u64)>,
    timers: SeenTimers,
    /// When a row that is not known to move last changed, and when one first did.
    changed_at: Instant,
    moving_since: Option<Instant>,
    /// Each change of a row after the program had been idle.
    changed_rows: Vec<(u16, Instant)>,
    is_answered: bool,
    /// When the screen last changed although the input had been answered already.
    late_change: Option<Instant>,
    /// It has had a timer at its latest idle moment.
    is_ticking: bool,
    is_animated: bool,
    /// How many looks in a row have found no timer that could end a pause early.
    long_sleeps: u32,
}

impl Readiness {
    /// Whether the screen shows anything of the last input, other than its echo.
    pub(super) fn shows_answer(&self, program: &Program) -> bool {
        let screen = program.screen();
        match &self.last_input {
            None => !screen.text().is_empty(),
            Some(sent) => sent.screen.as_ref().is_none_or(|before| {
                let echoes = || program.transport.mode().is_ok_and(|mode| mode.echoes());
                (before.cursor() != screen.cursor() && !echoes())
                    || (!before.same_cells(screen) && !screen.has_echo())
                    || changes(Region::all()).judge(&Scene {
                        before,
                        ..Scene::of(screen)
                    })
            }),
        }
    }

    /// `goes_on` sees each screen on which the program is idle, and may end the wait.
    pub(in crate::driver) fn finish(
        &mut self,
        program: &mut Program,
        patience: &Patience,
        deadline: Deadline,
        mut goes_on: impl FnMut(&Screen) -> bool,
    ) -> Result<Finish> {
        program.drain();
        if let Some(finish) =
            self.finish_on_clock(program, patience, deadline, |it| goes_on(it.screen()))?
        {
            return Ok(finish);
        }
        program.doubt_idle();
        let mut patience = *patience;
        if self.settled_at == Some(program.bytes_read()) && patience.must_stand {
            [
                patience.least_quiet,
                patience.quiet_with_timer,
                patience.quiet_with_events,
            ] = [Duration::ZERO; 3];
        }
        patience.moving = patience.moving.min(deadline.timeout / 2);
        let began = program.clock.now();
        let mut watch = Watch {
            work: self.work(program),
            readiness: self,
            patience,
            began,
            any_screen: Standing::new(program.screen(), began),
            redraws: program.redraws().count,
            time_had: program.time_had(),
            idle_screen: None,
            at_change: None,
            timers: SeenTimers::default(),
            changed_at: began,
            moving_since: None,
            changed_rows: Vec::new(),
            is_answered: false,
            late_change: None,
            is_ticking: false,
            is_animated: false,
            long_sleeps: 0,
        };
        let finish = program.wait_until(deadline.end, |it| Ok(watch.look(it, &mut goes_on)))?;
        let last_change = || watch.readiness.last_change.clone().map(Box::new);
        let finish = finish.unwrap_or_else(|| Finish::TimedOut(last_change()));
        if matches!(finish, Finish::Finished) {
            watch.learn(program);
        }
        self.has_started = true;
        // The supervisor may have reported an exit that we have not heard yet.
        program.drain();
        program.check().map(|()| finish)
    }
}

impl Watch<'_> {
    fn look(
        &mut self,
        program: &mut Program,
        goes_on: &mut impl FnMut(&Screen) -> bool,
    ) -> Next<Finish> {
        let is_unread = program.has_unread_input() && program.exit().is_none();
        let sleep = program.idle_sleep();
        let now = program.clock.now();
        let whole = program.frame_before_this_one(sleep.as_ref());
        let is_half = whole.is_some();
        if let Some(change) =
            self.any_screen
                .follow(whole.unwrap_or(program.screen()), program, now)
        {
            (self.readiness.last_change, self.at_change) = (Some(change), None);
            self.moving_since.get_or_insert(now);
        }
        let Patience {
            first_answer,
            moving,
            must_stand,
            ..
        } = self.patience;
        let insists = !first_answer.is_zero() && now < self.after(program, first_answer + moving);
        if (is_unread || program.emulator().in_frame()) && (must_stand || insists) {
            (self.idle_screen, self.any_screen.since) = (None, now);
            return Next::Tick(TICK);
        }
        let Some(sleep) = sleep else {
            return match self.has_busy_program_finished(program, now) {
                true => Next::Done(Finish::Finished),
                false => Next::Tick(TICK),
            };
        };
        if is_half && (must_stand || now < self.after(program, moving.max(HORIZON))) {
            return Next::After(TICK);
        }
        self.readiness.is_never_idle = false;
        self.readiness.note_idle(program);
        let is_new =
            (self.idle_screen.as_ref()).is_none_or(|it| !it.screen.same_cells(program.screen()));
        if is_new && !goes_on(program.screen()) {
            return Next::Done(Finish::Interrupted);
        }
        match self
            .idle_screen
            .as_mut()
            .map(|it| it.follow(program.screen(), program, now))
        {
            None => {
                (self.idle_screen, self.changed_at) =
                    (Some(Standing::new(program.screen(), now)), now)
            }
            Some(Some((old, new))) => self.note_change(&old, &new, now),
            Some(None) => {}
        }
        let sleep = match program.exit() {
            Some(_) if program.activity().threads == 0 => return Next::Done(Finish::Finished),
            // A daemon's timers are not the program's, but what it still prints is on the screen.
            Some(_) => Sleep::EVENTS,
            None => sleep,
        };
        self.count_long_sleep(program, &sleep);
        match self.time_left(program, sleep, now) {
            Some(left) => {
                // Not once its time is up: one that ticks faster than we can look twice must end as a busy one.
                self.work = self.readiness.work(program);
                Next::After(left)
            }
            // It may have woken, and drawn, while we were finding out what it sleeps on.
            None if program.is_idle() => {
                if !is_half {
                    program.redraws_mut().note_finished();
                }
                Next::Done(Finish::Finished)
            }
            None => Next::Tick(TICK),
        }
    }

    fn after(&self, program: &Program, time: Duration) -> Instant {
        self.began + program.clock.scaled(time)
    }

    /// Whether the screen has gone on changing for as long as that is followed.
    fn has_moved_enough(&self, program: &Program, now: Instant) -> bool {
        let is_known = self.readiness.hints.moving_rows.is_some()
            && self.patience.hidden_timers.is_none_or(|it| it.is_zero())
            && (self.changed_rows.len() > 1 || !self.patience.first_answer.is_zero());
        let limit = match is_known {
            true => ANIMATED.min(self.patience.moving),
            false => self.patience.moving,
        };
        (self.moving_since).is_some_and(|since| now >= since + program.clock.scaled(limit))
    }

    fn has_busy_program_finished(&mut self, program: &Program, now: Instant) -> bool {
        let is_endless = self.work.is_endless(program);
        let (cpu, bytes) = (program.activity().cpu, program.bytes_read());
        let (cpu_then, bytes_then) = *self.at_change.get_or_insert((cpu, bytes));
        let quiet = self.patience.quiet_when_busy.max(self.patience.least_quiet);
        let (quiet, stood) = (program.clock.scaled(quiet), now - self.any_screen.since);
        // One that is silent too may only be waiting for its turn on a loaded machine.
        let has_run =
            bytes > bytes_then || cpu.abs_diff(cpu_then) >= quiet / 2 || stood >= quiet * 10;
        let gives_up = !self.patience.must_stand && self.has_moved_enough(program, now);
        let least = match self.is_answered(program) {
            true => self.patience.hidden_timers.unwrap_or_default(),
            false => self
                .patience
                .hidden_timers
                .unwrap_or_default()
                .max(self.patience.first_answer),
        };
        // The frame in hand, and the one in the terminal's buffer, may be older than the input.
        let redraws = program.redraws();
        let is_behind = redraws.is_loop
            && redraws.count < self.redraws + 3
            && (now < self.after(program, HORIZON)
                || program.time_had() < self.time_had + MID_FRAME);
        self.readiness.is_never_idle |= is_endless;
        self.is_animated |= gives_up && self.patience.moving >= ANIMATED;
        is_endless
            && !is_behind
            && now >= self.after(program, least)
            && (gives_up || (has_run && stood >= quiet))
    }

    fn note_change(&mut self, old: &Screen, new: &Screen, now: Instant) {
        let moving = self
            .readiness
            .hints
            .moving_rows
            .as_deref()
            .unwrap_or_default();
        let rows = (0..new.rows().min(old.rows())).filter(|row| !old.same_row(*row, new));
        let (known, rows): (Vec<u16>, Vec<u16>) = rows.partition(|row| moving.contains(row));
        if rows.is_empty() && !known.is_empty() {
            return;
        }
        let plain = |screen: &Screen, row| screen.row_str(row).replace(char::is_numeric, "");
        let is_clock =
            |&row: &u16| old.row_str(row) != new.row_str(row) && plain(old, row) == plain(new, row);
        if self.is_answered && !rows.iter().all(is_clock) {
            self.late_change = Some(now);
        }
        self.changed_rows.extend(rows.iter().map(|row| (*row, now)));
        (self.changed_at, self.timers) = (now, SeenTimers::default());
    }

    fn is_answered(&mut self, program: &Program) -> bool {
        self.is_answered = self.is_answered || self.readiness.shows_answer(program);
        self.is_answered
    }

    /// Whether an animation's timers show that it stands still for long enough. On a loaded machine
    /// we see each frame late, and may never watch a whole pause.
    fn is_in_a_pause(&self, program: &Program, now: Instant) -> bool {
        let followed = program.clock.scaled(ANIMATED);
        self.long_sleeps >= LONG_SLEEPS && self.moving_since.is_some_and(|it| now >= it + followed)
    }

    fn count_long_sleep(&mut self, program: &Program, sleep: &Sleep) {
        let pause = program.clock.scaled(self.patience.quiet_with_timer);
        // Several long timers may take turns, with no pause between them.
        let is_long = !(sleep.events || sleep.hides_timers)
            && matches!(&*sleep.timers, [only] if only.length > pause);
        self.long_sleeps = if is_long { self.long_sleeps + 1 } else { 0 };
    }

    /// How long to sleep before the next look at an idle program. `None` if it has finished.
    fn time_left(&mut self, program: &Program, mut sleep: Sleep, now: Instant) -> Option<Duration> {
        self.timers.add_overdue(&mut sleep);
        let Patience { first_answer, .. } = self.patience;
        let may_wake = sleep.events || !sleep.timers.is_empty();
        let is_answered = !may_wake || self.is_answered(program);
        let horizon = match is_answered || self.patience.moving < ANIMATED {
            true => self.patience.horizon,
            false => self.patience.horizon.max(HORIZON),
        };
        // A far timer shows its whole length, so one that does not wait for us may be due.
        let is_far = |timer: &Timer| sleep.listens && timer.length > Patience::LOOK.horizon;
        let is_blocked = !sleep.events && sleep.timers.iter().all(is_far);
        sleep.timers.retain(|timer| timer.length <= horizon);
        self.is_ticking = sleep.hides_timers || !sleep.timers.is_empty();

        let quiet = match self.is_ticking {
            true if self.is_in_a_pause(program, now) => Duration::ZERO,
            true => self.patience.quiet_with_timer.max(MOMENT),
            false if is_blocked => MOMENT,
            false => self.patience.quiet_with_events.max(MOMENT),
        };
        let stood_since = self.idle_screen.as_ref().map_or(now, |it| it.since);
        let mut end = stood_since + program.clock.scaled(quiet.max(self.patience.least_quiet));
        let has_moved_enough = self.has_moved_enough(program, now);
        if has_moved_enough && !self.patience.must_stand {
            end = now;
        }
        if has_moved_enough && self.is_ticking && self.changed_rows.len() > 1 {
            // A glance is too short to tell an animation from a slow redraw.
            self.is_animated = self.patience.moving >= ANIMATED;
            let ticks = sleep.timers.iter().filter(|_| self.is_animated);
            ticks.for_each(|timer| self.readiness.hints.ticks.learn(timer));
            end = end.max(self.end_of_hidden_timers(program));
            return (now < end).then(|| end - now);
        }
        if !is_answered && (sleep.listens || self.is_ticking) {
            end = end.max(self.after(program, first_answer));
        }
        if !self.is_ticking {
            return (now < end).then(|| end - now);
        }
        end = end.max(self.end_of_hidden_timers(program));
        let ticks = &mut self.readiness.hints.ticks;
        // A chain of timers that never paints must end somewhere.
        if now > self.changed_at + HORIZON + SLACK * 3 {
            sleep.timers.drain(..).for_each(|timer| ticks.learn(&timer));
        }
        if !sleep.listens {
            (sleep.timers.iter()).for_each(|timer| self.timers.restart_if_shorter(timer));
        }
        let pending = sleep.timers.iter();
        let pending =
            pending.filter(|timer| self.timers.may_paint(timer, now, ticks, !is_answered));
        match pending.map(|timer| timer.length).min() {
            Some(soonest) => Some(nap(program, soonest)),
            None => (now < end).then(|| (end - now).min(NAP)),
        }
    }

    /// The last input, and when the program had taken it. On a loaded machine that may be long after
    /// it was sent, and the program's timers begin only then.
    fn cause(&self) -> (Cause, Instant) {
        match &self.readiness.last_input {
            Some(sent) => (sent.cause, sent.taken.map_or(sent.at, |it| it.0)),
            None => (Cause::Start, self.began),
        }
    }

    fn end_of_hidden_timers(&self, program: &Program) -> Instant {
        let (cause, taken) = self.cause();
        let learned = self.readiness.hints.late_paint[cause as usize];
        match self.patience.hidden_timers {
            Some(time) => self.began.max(taken) + program.clock.scaled(time),
            None => taken + program.clock.scaled(learned.unwrap_or(HIDDEN_TIMERS)),
        }
    }

    fn learn(&mut self, program: &Program) {
        let (cause, taken) = self.cause();
        let sent = self.readiness.last_input.as_ref();
        let at = sent.map_or(taken, |it| it.at);
        // What was drawn before the program was found idle may have come from a timer.
        let unwatched = (sent.and_then(|it| it.taken)).map_or(Duration::ZERO, |it| it.1 - at);
        let hints = &mut self.readiness.hints;
        if self.is_animated {
            self.changed_rows.sort_unstable();
            // A row that went from "Searching" to the result has come to rest.
            let since = self.moving_since.unwrap_or(self.began);
            let halfway = since + (program.clock.now() - since) / 2;
            let rows = self.changed_rows.chunk_by(|a, b| a.0 == b.0);
            let moving = rows.filter(|changes| {
                let (first, last) = (changes[0].1, changes[changes.len() - 1].1);
                last >= halfway && (changes.len() > 2 || last - first >= HIDDEN_TIMERS)
            });
            (hints.moving_rows.get_or_insert_default()).extend(moving.map(|it| it[0].0));
        } else if !self.is_ticking && self.patience.moving >= ANIMATED {
            hints.moving_rows = None;
        }
        // A late answer cannot be told from an animation until the rows of that are known.
        if self.is_ticking && !self.is_animated && self.patience.hidden_timers.is_none() {
            let late = (self.late_change).filter(|_| cause != Cause::Start);
            let late = late.map(|late| ((late - at) * 2).min(HORIZON));
            let known = &mut hints.late_paint[cause as usize];
            // Only a watch that began with the input has seen all that followed it.
            if self.began - at < HIDDEN_TIMERS / 4 && unwatched < HIDDEN_TIMERS / 4 {
                *known = late.max(known.or(Some(unwatched * 2)));
            }
        }
        if self.patience.must_stand {
            self.readiness.settled_at = Some(program.bytes_read());
            self.readiness.last_change = None;
        }
    }
}
