//! Waits in the program's time. On a virtual clock that means moving it, from one timer to the
//! next, whenever the program is idle and all of its output has been judged.

use std::sync::Arc;
use std::time::{Duration, Instant};

use super::{Event, Next, PaneText, Program};
use crate::driver::chaos::Chaos;
use crate::error::Result;
use crate::process::{Request, State, Status, VirtualClock};
use crate::sandbox::Deadline;
use crate::screen::Screen;
use crate::{date, duration};

/// Most waits are met by the answer to a key, which is not worth asking the tracer about.
const FIRST_NAP: Duration = Duration::from_micros(300);
/// After a read of this much, more is likely to follow.
const BURST: u64 = 1024;
/// A program that changes its screen this often, and for this long, without a pause may never make one.
const FLOOD: (u32, Duration) = (500, Duration::from_secs(2));

const TICK: Duration = Duration::from_millis(5);

/// A server that keeps talking holds time up for no longer than this. Then it moves as it really does.
const MAX_HOLD: Duration = Duration::from_secs(1);

/// How much real time a wait that has run out leaves for something from outside, such as a file.
const GRACE: Duration = Duration::from_millis(500);
/// However short its timeout, a program may work this long between two timers.
const MIN_STALL: Duration = Duration::from_secs(10);

/// The least move for a program that waits by reading the clock.
const SPIN_STEP: Duration = Duration::from_millis(1);

const MOVED_BUSY: &str =
    "the clock has moved while the program was busy, so its time may differ from run to run";

/// What to do after one look, on a virtual clock.
pub(in crate::driver) enum Turn<T> {
    Done(T),
    /// Move to the next timer, but not beyond this.
    MoveTo(Instant),
}

#[derive(Clone, Copy, PartialEq)]
enum Goal {
    /// The time is only a limit, and what the test waits for may come from outside.
    Wait,
    /// The time is to pass, but no faster than a server outside could answer.
    Pass,
    /// The test has asked to skip it.
    Skip,
}

enum Ended<T> {
    Done(T),
    Moved,
    TimeIsUp,
}

/// What a program has drawn since it was last found idle.
pub(super) struct Unrested {
    since: Instant,
    screen: Screen,
    changes: u32,
}

/// One wait on a virtual clock.
struct Mover {
    clock: Arc<VirtualClock>,
    goal: Goal,
    timeout: Duration,
    began: Duration,
    /// `None` before the first nap.
    request: Option<Request>,
    /// The answer to the last move, until there is output.
    answer: Option<Status>,
    /// The output count at the last turn.
    read: u64,
    /// Since when an answer from outside has been expected.
    held_since: Option<Instant>,
    /// In real time: the last move, and since when there has been nothing to move to.
    moved_at: Instant,
    stuck_since: Option<Instant>,
}

fn turn_of<T>(next: Next<T>, end: Instant) -> Turn<T> {
    match next {
        Next::Done(value) => Turn::Done(value),
        _ => Turn::MoveTo(end),
    }
}

impl Program {
    /// As [`wait_until`](Self::wait_until), for something that a timer may bring about.
    pub fn wait<T>(
        &mut self,
        deadline: Deadline,
        mut look: impl FnMut(&mut Self) -> Result<Next<T>>,
    ) -> Result<Option<T>> {
        if self.clock.virtual_clock.is_none() || deadline.timeout.is_zero() {
            return self.wait_until(deadline.end, look);
        }
        self.move_clock(Goal::Wait, deadline.timeout, |it| {
            look(it).map(|next| turn_of(next, deadline.due))
        })
    }

    /// Lets the program's time pass until `end`, unless `look` is done first. On the real clock
    /// that is a wait until `limit`.
    pub(in crate::driver) fn pass<T>(
        &mut self,
        end: Instant,
        limit: Deadline,
        mut look: impl FnMut(&mut Self) -> Result<Next<T>>,
    ) -> Result<Option<T>> {
        match self.clock.virtual_clock {
            Some(_) => self.pass_by(limit.timeout, |it| look(it).map(|next| turn_of(next, end))),
            None => self.wait_until(limit.end, look),
        }
    }

    /// Lets `time` of the program's pass, unless it has had `enough` before. Says whether it had.
    pub(in crate::driver) fn pass_time(
        &mut self,
        time: Duration,
        enough: impl Fn(&Self) -> bool,
    ) -> Result<bool> {
        let end = self.clock.program_time_in(time);
        let limit = Deadline {
            end,
            due: end,
            timeout: time,
        };
        let look = |it: &mut Self| Next::done_or(enough(it).then_some(()), Next::Output);
        Ok(self.pass(end, limit, look)?.is_some())
    }

    /// As [`pass`](Self::pass), on a virtual clock, with `look` saying how far each time.
    pub(in crate::driver) fn pass_by<T>(
        &mut self,
        timeout: Duration,
        look: impl FnMut(&mut Self) -> Result<Turn<T>>,
    ) -> Result<Option<T>> {
        self.move_clock(Goal::Pass, timeout, look)
    }

    /// Moves a virtual clock to `end` at full speed. False if the program is never idle.
    pub(in crate::driver) fn skip_to(&mut self, end: Instant, timeout: Duration) -> Result<bool> {
        let reached = self.move_clock(Goal::Skip, timeout, |it| match it.has_reached(end) {
            true => Ok(Turn::Done(())),
            false => Ok(Turn::MoveTo(end)),
        })?;
        Ok(reached.is_some())
    }

    /// Set during a look at a program that has done all it can at this virtual time.
    pub(in crate::driver) fn rest(&self) -> Option<Status> {
        self.rest
    }

    /// Whether the program's time has come to `end`, and the program has had its turn at that.
    pub(in crate::driver) fn has_reached(&self, end: Instant) -> bool {
        self.clock.program_time() >= end
            && (self.clock.virtual_clock.is_none() || self.rest.is_some())
    }

    /// Whether it has gone on drawing for so long that it may never be idle.
    fn is_flooding(&mut self) -> bool {
        let (now, screen) = (self.clock.now(), &self.display.screen);
        let unrested = self.unrested.get_or_insert_with(|| Unrested {
            since: now,
            screen: screen.clone(),
            changes: 0,
        });
        if unrested.changes < FLOOD.0 && !unrested.screen.same_cells(screen) {
            (unrested.screen, unrested.changes) = (screen.clone(), unrested.changes + 1);
        }
        unrested.changes == FLOOD.0 && now >= unrested.since + self.clock.scaled(FLOOD.1)
    }

    /// `None` when the time is up, or has stood for `timeout` of real time.
    fn move_clock<T>(
        &mut self,
        goal: Goal,
        timeout: Duration,
        mut look: impl FnMut(&mut Self) -> Result<Turn<T>>,
    ) -> Result<Option<T>> {
        let Some(clock) = self.clock.virtual_clock.clone() else {
            return Ok(None);
        };
        let mut mover = Mover {
            began: clock.elapsed(),
            clock,
            goal,
            timeout,
            request: (goal != Goal::Wait).then_some(Request::Begin),
            answer: None,
            read: self.bytes_read(),
            held_since: None,
            moved_at: self.clock.now(),
            stuck_since: None,
        };
        loop {
            let end = self
                .clock
                .after(timeout.max(MIN_STALL).saturating_add(GRACE));
            match self.wait_until(end, |it| mover.turn(it, &mut look))? {
                Some(Ended::Done(value)) => return Ok(Some(value)),
                Some(Ended::Moved) if self.clock.overdue().is_none() => {}
                _ => return Ok(None),
            }
        }
    }

    /// What a failure should say of a virtual clock. `due` is where a wait was to end.
    pub(super) fn clock_notes(&self, due: Option<Instant>) -> Vec<String> {
        let Some(clock) = &self.clock.virtual_clock else {
            return Vec::new();
        };
        let status = clock.ask(Request::Begin).ok();
        let mut notes = vec![format!(
            "the program's clock stands at {}",
            date::format(clock.date())
        )];
        let is_busy = status.is_some_and(|it| it.state != State::Idle);
        if let Some(due) = due.filter(|due| is_busy && *due > clock.now()) {
            let short = duration::format(due - clock.now());
            notes[0] += &format!(", {short} short: time moves only while the program is idle");
        }
        notes.extend(self.has_moved_busy.then(|| MOVED_BUSY.into()));
        let is_connected = status.is_some_and(|it| it.outside != Default::default());
        let outside =
            "it has a connection to the outside, whose later answers its clock may have overtaken";
        notes.extend(is_connected.then(|| outside.into()));
        let io_uring = "it has asked for io_uring, which a virtual clock does not allow";
        notes.extend(
            status
                .is_some_and(|it| it.lacks_io_uring)
                .then(|| io_uring.into()),
        );
        notes
    }
}

impl Mover {
    fn turn<T>(
        &mut self,
        program: &mut Program,
        look: &mut impl FnMut(&mut Program) -> Result<Turn<T>>,
    ) -> Result<Next<Ended<T>>> {
        if let Turn::Done(value) = look(program)? {
            return Ok(Next::Done(Ended::Done(value)));
        }
        let status = match self.await_rest(program)? {
            Next::Done(status) => status,
            Next::After(time) => {
                self.stuck_since = None;
                return Ok(Next::After(time));
            }
            _ => return Ok(Next::Tick(TICK)),
        };
        // All that is due at one moment is one event.
        if status.next.is_some_and(|next| next <= status.now) {
            return self.step(program, status.now);
        }
        program.rest = Some(status);
        let turn = look(program);
        program.rest = None;
        match turn? {
            Turn::Done(value) => Ok(Next::Done(Ended::Done(value))),
            Turn::MoveTo(limit) => self.go_on(program, status, self.clock.since_start(limit)),
        }
    }

    /// Done once the program can do no more without time, and nothing is on its way to it.
    fn await_rest(&mut self, program: &mut Program) -> Result<Next<Status>> {
        let read = program.bytes_read();
        let fresh = read - std::mem::replace(&mut self.read, read);
        let has_pane_output = program.pane.as_mut().is_some_and(PaneText::take_freshness);
        self.answer.take_if(|_| fresh > 0 || has_pane_output);
        let is_flood = program.is_flooding();
        if !program.inbox.is_empty() {
            self.answer = None;
            return Ok(Next::After(Duration::ZERO));
        }
        if program.is_ending() || program.chaos.as_ref().is_some_and(Chaos::is_stalling) {
            return Ok(Next::Tick(TICK));
        }
        let Some(request) = self.request.filter(|_| fresh < BURST || is_flood) else {
            self.request.get_or_insert(Request::Begin);
            return Ok(Next::After(FIRST_NAP));
        };
        // This also wakes a reader for whom input was still on its way.
        program.has_unread_input();
        self.request = Some(Request::Look);
        let mut status = match self.answer.take() {
            Some(status) => status,
            None => (self.clock).ask(if is_flood { Request::Begin } else { request })?,
        };
        match status.state {
            State::Busy if is_flood => status.state = State::Spinning,
            State::Busy => return Ok(Next::After(Duration::ZERO)),
            State::Spinning => {}
            State::Idle => {
                let has_more = program.read()?
                    || (program.outbox.replies.are_waiting() && program.reply(true)?)
                    || program.advance(Duration::ZERO);
                if has_more {
                    return Ok(Next::After(Duration::ZERO));
                }
                program.unrested = None;
                program.call_whole();
            }
        }
        let now = program.clock.now();
        let is_expected = program.clock.awaits_outside(&status);
        self.held_since = is_expected.then(|| self.held_since.unwrap_or(now));
        let is_held = (self.held_since).is_some_and(|it| now < it + program.clock.scaled(MAX_HOLD));
        Next::done_or((!is_held).then_some(status), Next::Tick(TICK))
    }

    fn go_on<T>(
        &mut self,
        program: &mut Program,
        status: Status,
        limit: Duration,
    ) -> Result<Next<Ended<T>>> {
        let (now, real_now) = (status.now, program.clock.now());
        let (is_spinning, real_time) = (status.state == State::Spinning, real_now - self.moved_at);
        let is_paced = self.held_since.is_some()
            || (self.goal != Goal::Skip && program.clock.follows_outside(&status));
        if is_spinning && now < limit && !std::mem::replace(&mut program.has_moved_busy, true) {
            program.tell(&Event::Notice(MOVED_BUSY));
        }
        if self.goal != Goal::Wait {
            // Each move is a share of the time so far, so an hour takes a few hundred.
            let step = ((now - self.began) / 16).max(SPIN_STEP);
            let next = status.next.map_or(limit, |it| it.min(limit));
            return match (now < limit, is_spinning) {
                (true, _) if is_paced && next - now > real_time => Ok(Next::Tick(TICK)),
                (false, _) => Ok(Next::Done(Ended::TimeIsUp)),
                (true, true) => self.step(program, limit.min(now + step)),
                (true, false) => self.step(program, limit),
            };
        }
        // It may only be doing long work, which its own timeouts must not overtake.
        if is_spinning && now < limit {
            return self.step(program, limit.min(now + real_time.max(SPIN_STEP)));
        }
        match status.next.filter(|next| *next <= limit) {
            Some(next) if is_paced && next - now > real_time => {
                Ok(Next::After((next - now - real_time).min(TICK)))
            }
            Some(_) => self.step(program, limit),
            None => {
                let grace = match is_paced {
                    true => limit.saturating_sub(now).max(GRACE),
                    false => GRACE.min(self.timeout),
                };
                let since = *self.stuck_since.get_or_insert(real_now);
                if !is_spinning && real_now < since + program.clock.scaled(grace) {
                    return Ok(Next::Tick(TICK));
                }
                self.clock.ask(Request::Step(limit))?;
                Ok(Next::Done(Ended::TimeIsUp))
            }
        }
    }

    fn step<T>(&mut self, program: &mut Program, limit: Duration) -> Result<Next<Ended<T>>> {
        self.answer = Some(self.clock.ask(Request::Step(limit))?);
        (self.moved_at, self.stuck_since) = (program.clock.now(), None);
        program.doubt_idle();
        program.tell_waiting()?;
        Ok(Next::Done(Ended::Moved))
    }
}
