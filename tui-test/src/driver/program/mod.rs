//! A running program as we see it: its output taken in, one frame at a time. This holds the only
//! loop that waits on a transport.

mod display;
mod inbox;
mod pane;
mod redraws;
mod samples;
mod state;
mod time;

use std::process::ExitStatus;
use std::time::{Duration, Instant};

use super::chaos::Chaos;
use super::echo::Expected;
use super::observer::{Event, Frame, Observers};
use super::replies::Replies;
use super::scrolled::Scrolled;
use super::transport::{Ready, Transport};
use crate::condition::Mask;
use crate::emulator::Emulator;
use crate::error::{Error, Result};
use crate::process::{State, Status};
use crate::sandbox::Clock;
use display::Display;
use inbox::Inbox;
use pane::PaneText;
use redraws::Redraws;
pub(super) use redraws::{goes_further, only_adds};
pub(super) use samples::LEAST_SHARE;
use samples::Samples;
pub(super) use time::Turn;

/// The most that the kernel holds for us, in a terminal and in a pipe. Reading this much empties
/// what was written before.
const KERNEL_BUFFER: [u64; 2] = [128 << 10, 1 << 20];

/// A drain ends after emptying the terminal this often. On a loaded machine a trickle of output
/// can refill it every time, and would take minutes to reach [`KERNEL_BUFFER`].
const MAX_CATCH_UPS: u8 = 8;

/// A busy program's screen counts as whole once it has stood for this long.
const LASTING: Duration = Duration::from_millis(40);

/// How long a program that has exited in a pane waits for tmux: at least, and at most.
const TMUX_CATCH_UP: [Duration; 2] = [Duration::from_millis(50), Duration::from_millis(250)];

/// What a wait does after one look. Output and the exit always end its sleep.
pub(crate) enum Next<T> {
    Done(T),
    /// Sleep until there is output.
    Output,
    /// Look again at intervals that grow to this. The kernel gives no event when a program reads
    /// a key, goes to sleep or writes a file.
    Tick(Duration),
    /// Look again after this long.
    After(Duration),
}

impl<T> Next<T> {
    pub fn done_or(value: Option<T>, otherwise: Self) -> Result<Self> {
        Ok(value.map_or(otherwise, Self::Done))
    }
}

#[derive(Clone, Copy)]
enum Life {
    Running,
    /// It has exited at this time, and output up to this count may still be its own.
    Ending(ExitStatus, Instant, u64),
    /// All of its output is on the screen.
    Exited(ExitStatus),
}

pub(crate) struct Program {
    name: String,
    /// The last input, such as "pressing o".
    pub(super) doing: Option<String>,
    pub clock: Clock,
    pub masks: Vec<Mask>,
    pub observers: Observers,
    pub(super) transport: Box<dyn Transport>,
    pub(super) chaos: Option<Chaos>,
    pub(super) scrolled: Scrolled,
    life: Life,
    /// Fails every later call.
    broken: Option<Error>,
    inbox: Inbox,
    display: Display,
    /// With `in_tmux`, for as long as tmux gives us the pane's output.
    pane: Option<PaneText>,
    outbox: Outbox,
    samples: Samples,
    /// See [`rest`](Self::rest).
    rest: Option<Status>,
    unrested: Option<time::Unrested>,
    /// A virtual clock has had to move although the program was not idle.
    has_moved_busy: bool,
}

#[derive(Default)]
struct Outbox {
    echo: Expected,
    replies: Replies,
    /// A reply must not land inside our own input.
    mid_write: bool,
    /// We have written input, and not yet seen the queue empty.
    maybe_unread: bool,
}

impl Program {
    pub(super) fn new(
        name: String,
        transport: Box<dyn Transport>,
        mut emulator: Emulator,
        observers: Observers,
        clock: Clock,
    ) -> Self {
        if transport.is_pipe() {
            emulator.feed(b"\x1b[20h");
        }
        let is_in_tmux = transport.tty().is_some_and(|tty| tty.is_in_tmux());
        Self {
            name,
            doing: None,
            masks: Vec::new(),
            observers,
            chaos: None,
            scrolled: Scrolled::default(),
            life: Life::Running,
            broken: None,
            inbox: Inbox::default(),
            pane: is_in_tmux.then(|| PaneText::like(&emulator.screen())),
            display: Display::new(emulator, clock.now()),
            outbox: Outbox {
                maybe_unread: transport.is_pipe(),
                ..Outbox::default()
            },
            samples: Samples::default(),
            rest: None,
            unrested: None,
            has_moved_busy: false,
            transport,
            clock,
        }
    }

    /// Takes in output, one frame at a time, until `look` is done. `None` if `end` comes first.
    pub fn wait_until<T>(
        &mut self,
        end: Instant,
        mut look: impl FnMut(&mut Self) -> Result<Next<T>>,
    ) -> Result<Option<T>> {
        let mut tick = Duration::from_micros(20);
        loop {
            self.check()?;
            let sleep = match look(self)? {
                Next::Done(value) => return Ok(Some(value)),
                Next::Output => Duration::MAX,
                Next::Tick(longest) => {
                    tick = (tick * 3 / 2).min(longest);
                    tick
                }
                Next::After(time) => {
                    tick = Duration::from_micros(20);
                    self.doubt_idle();
                    time
                }
            };
            let left = end.saturating_duration_since(self.clock.now());
            if left.is_zero() {
                return Ok(None);
            }
            let interval = self.tell_waiting()?.unwrap_or(Duration::MAX);
            self.advance(left.min(sleep).min(interval));
        }
    }

    /// Gives the observers a turn, if any wants one during a wait. Says how soon it wants the next.
    fn tell_waiting(&mut self) -> Result<Option<Duration>> {
        let interval = self.observers.needs().wake_every;
        if interval.is_some() {
            self.observers.tell(&Event::Waiting)?;
        }
        Ok(interval)
    }

    /// Takes in the output that is already there, without waiting. False if more kept coming.
    pub fn drain(&mut self) -> bool {
        let enough = self.inbox.total + self.kernel_buffer();
        let mut emptied = 0;
        while self.advance(Duration::ZERO) {
            // An exit's own drain is bounded, and must not be left half done.
            if self.inbox.is_empty() && !self.is_ending() {
                emptied += u8::from(!self.inbox.was_full());
                if self.inbox.total > enough || emptied > MAX_CATCH_UPS {
                    return false;
                }
            }
        }
        true
    }

    /// Takes in one frame or the exit, waiting up to `limit` for it. False if nothing came.
    pub fn advance(&mut self, limit: Duration) -> bool {
        self.try_advance(limit).unwrap_or_else(|error| {
            self.broken.get_or_insert(error);
            false
        })
    }

    fn try_advance(&mut self, limit: Duration) -> Result<bool> {
        if self.inbox.is_empty() {
            if let Life::Ending(status, since, last_byte) = self.life {
                // A descendant may go on writing for ever, so the drain has a bound.
                if self.inbox.total > last_byte || !self.read()? || self.inbox.is_empty() {
                    return self.make_exit_known(status, since, limit);
                }
            } else if !self.await_output(limit)? {
                return Ok(self.is_ending());
            }
        }
        if !self.inbox.is_empty() {
            self.feed();
        }
        Ok(true)
    }

    fn await_output(&mut self, mut limit: Duration) -> Result<bool> {
        if self.outbox.replies.are_waiting() {
            let is_asleep = self.sample();
            self.reply(is_asleep)?;
            limit = limit.min(self.next_look().unwrap_or(limit));
        }
        if !self.inbox.is_empty() {
            return Ok(true);
        }
        let is_running = matches!(self.life, Life::Running);
        match self.transport.wait(limit, is_running)? {
            Ready::Exit(status) => {
                let last_byte = self.inbox.total + self.kernel_buffer();
                self.life = Life::Ending(status, self.clock.now(), last_byte);
                self.doubt_idle();
            }
            Ready::Output if self.read()? => return Ok(true),
            _ if self.clock.now() - self.display.drawn_at >= LASTING => self.call_whole(),
            _ => {}
        }
        Ok(false)
    }

    /// How soon [`advance`](Self::advance) must be called, even if no output comes.
    pub fn next_look(&self) -> Option<Duration> {
        let for_tmux = self.is_ending().then_some(Duration::from_millis(1));
        let for_replies = self.outbox.replies.next_look(self.clock.now());
        let for_pipes = self.tty().and_then(|tty| tty.next_look());
        [for_tmux, for_replies, for_pipes]
            .into_iter()
            .flatten()
            .min()
    }

    /// Answers queries, if the time has come. Says whether it did.
    fn reply(&mut self, is_asleep: bool) -> Result<bool> {
        let is_overdue = (self.outbox.replies).are_overdue(self.clock.now(), &self.samples.last);
        // A program that is blocked on a full terminal is asleep too.
        let is_due = is_overdue || (is_asleep && !self.has_output());
        // A reply in the queue would pass for our input, so look for that first.
        self.has_unread_input();
        let sent =
            is_due && !self.outbox.mid_write && self.outbox.replies.send(&mut *self.transport)?;
        if sent {
            self.transport.unread();
            self.samples.doubt();
        }
        Ok(sent)
    }

    /// False if there was no output. The inbox stays empty if all of it was a pane's.
    fn read(&mut self) -> Result<bool> {
        let bytes = self.inbox.fill(&mut *self.transport)?;
        let has_read = !bytes.is_empty();
        if has_read {
            self.observers.tell(&Event::Output(bytes))?;
        }
        Ok(self.read_pane() || has_read)
    }

    pub(super) fn tell(&mut self, event: &Event<'_>) {
        let told = self.observers.tell(event);
        self.break_on(told);
    }

    fn break_on(&mut self, result: Result<()>) {
        if let Err(error) = result
            && self.broken.is_none()
        {
            self.broken = Some(error.followed_by(&self.after()));
        }
    }

    /// The terminal is empty. False if the exit must wait all the same: what a program printed in
    /// a pane is still inside tmux until tmux is idle.
    fn make_exit_known(
        &mut self,
        status: ExitStatus,
        since: Instant,
        limit: Duration,
    ) -> Result<bool> {
        if self.is_in_tmux() {
            let is_idle = self.sample() && !self.read()?;
            let [least, most] = TMUX_CATCH_UP.map(|it| since + self.clock.scaled(it));
            if !self.inbox.is_empty() {
                self.feed();
            }
            if self.clock.now() <= if is_idle { least } else { most } {
                (self.transport).wait(limit.min(Duration::from_millis(1)), false)?;
                return Ok(false);
            }
        }
        self.flush_pane();
        // A `never` hit in a pane waits for the screen, and may have got this far already.
        if self.exit().is_some() {
            return Ok(true);
        }
        self.life = Life::Exited(status);
        self.tell(&Event::Exit(status));
        self.display.emulator.end_frame();
        self.display.frame = Frame::Whole;
        self.take_frame();
        Ok(true)
    }

    /// Whether no thread in the sandbox is runnable.
    fn sample(&mut self) -> bool {
        // A stalled program is asleep to the kernel, but stands for one that waits for a processor.
        if self.chaos.as_ref().is_some_and(Chaos::is_stalling) {
            return false;
        }
        (self.samples).add(self.transport.activity(), self.clock.now());
        self.samples.are_asleep()
    }

    /// Makes [`is_idle`](Self::is_idle) rest on new samples only.
    pub(super) fn doubt_idle(&mut self) {
        self.samples.doubt();
    }

    /// Whether no thread in the sandbox is runnable, no output is unread and no query unanswered.
    pub fn is_idle(&mut self) -> bool {
        if let Some(rest) = self.rest {
            return rest.state == State::Idle;
        }
        // This also wakes a reader for whom input was still on its way.
        self.has_unread_input();
        if !self.sample() {
            return false;
        }
        if self.has_output() {
            self.doubt_idle();
            return false;
        }
        if self.outbox.replies.are_waiting() && self.reply(true).unwrap_or(false) {
            return false;
        }
        self.unrested = None;
        self.call_whole();
        self.display.redraws.note_idle();
        self.inbox.is_empty() && !self.is_ending()
    }

    /// Whether there is output that has yet to reach the screen.
    fn has_output(&mut self) -> bool {
        // A read, unlike a poll, also waits for output that the kernel is still moving.
        !self.inbox.is_empty() || self.read().unwrap_or(false)
    }

    /// Whether the program has yet to read some of our input.
    pub fn has_unread_input(&mut self) -> bool {
        self.outbox.maybe_unread = self.outbox.maybe_unread && self.transport.unread() > 0;
        self.outbox.maybe_unread
    }

    /// tmux has passed our input on, to a queue that we may have seen empty before.
    pub(super) fn expect_unread(&mut self) {
        self.outbox.maybe_unread = true;
    }

    /// Writes what the terminal takes of `bytes`, which are one unit of input or the rest of it.
    pub(super) fn write(&mut self, bytes: &[u8]) -> Result<usize> {
        let count = self.transport.write(bytes)?;
        self.outbox.mid_write = count < bytes.len();
        self.display.redraws.note_input();
        self.expect_unread();
        Ok(count)
    }

    /// The line discipline is about to echo a write, and those cells are to be marked.
    pub(super) fn expect_echo(&mut self, echo: Expected) {
        self.drain();
        self.pane.iter_mut().for_each(|it| it.echo = echo.clone());
        self.outbox.echo = echo;
    }

    /// The echo is due. Once the stream is empty, what has not come of it never will.
    pub(super) fn take_echo(&mut self) {
        if self.drain() && self.inbox.is_empty() && self.read().unwrap_or(false) {
            self.drain();
        }
        (self.pane.iter_mut()).for_each(|it| it.echo = Expected::default());
        self.outbox.echo = Expected::default();
    }

    /// Hangs the terminal up. Nothing can be sent or shown from then on.
    pub(super) fn close(&mut self) -> Result<()> {
        self.drain();
        self.transport.close()?;
        self.outbox = Outbox::default();
        // An observer may hold a copy of our end.
        let told = self
            .observers
            .tell(&Event::Started(&self.name, self.transport.tty()));
        self.doubt_idle();
        told
    }

    fn kernel_buffer(&self) -> u64 {
        KERNEL_BUFFER[usize::from(self.transport.is_pipe())]
    }
}
