//! What is known of the program now, and how messages put it.

use std::fmt::Display;
use std::process::ExitStatus;
use std::time::{Duration, Instant};

use super::{Event, Frame, Life, Next, Program, Redraws};
use crate::condition::apply_masks;
use crate::driver::Observer;
use crate::driver::crashes::Crash;
use crate::driver::transport::Tty;
use crate::emulator::Emulator;
use crate::error::{Error, ErrorKind, Result};
use crate::process::{Activity, describe_exit};
use crate::sandbox::Deadline;
use crate::screen::Screen;

/// How long a program that has printed a traceback, and is not reading, gets to exit.
const DYING: Duration = Duration::from_millis(500);

impl Program {
    /// The last complete frame, without reading on.
    pub fn screen(&self) -> &Screen {
        &self.display.screen
    }

    pub fn masked(&self, screen: &Screen) -> Screen {
        apply_masks(screen, &self.masks)
    }

    pub fn emulator(&self) -> &Emulator {
        &self.display.emulator
    }

    pub fn scrollback(&mut self) -> Vec<String> {
        self.display.emulator.scrollback()
    }

    /// What the screen is. A busy program's is whole only at the end of a synchronized frame.
    pub(in crate::driver) fn frame(&self) -> Frame {
        self.display.frame
    }

    /// When output last reached the screen.
    pub(in crate::driver) fn drawn_at(&self) -> Instant {
        self.display.drawn_at
    }

    pub(in crate::driver) fn redraws_mut(&mut self) -> &mut Redraws {
        &mut self.display.redraws
    }

    pub(in crate::driver) fn redraws(&self) -> &Redraws {
        &self.display.redraws
    }

    /// Whether an observer has yet to be told that the screen is whole.
    #[cfg(feature = "workflow")]
    pub fn is_mid_frame(&self) -> bool {
        self.display.frame != Frame::Whole
    }

    pub fn bytes_read(&self) -> u64 {
        self.inbox.total
    }

    /// How many of those have reached the screen.
    pub fn bytes_drawn(&self) -> u64 {
        self.display.drawn
    }

    /// How many bytes of input the program has yet to take.
    #[cfg(feature = "workflow")]
    pub fn bytes_unread(&self) -> u64 {
        self.transport.unread()
    }

    /// The latest sample.
    pub(in crate::driver) fn activity(&self) -> Activity {
        self.samples.last
    }

    /// How long we have seen it sleep or work. Unlike the clock, this all but stands still while
    /// either of us waits for a processor. It moves with [`is_idle`](Self::is_idle).
    pub(in crate::driver) fn time_had(&self) -> Duration {
        self.samples.time_had
    }

    /// Set once all of the program's output is on the screen.
    pub fn exit(&self) -> Option<ExitStatus> {
        match self.life {
            Life::Exited(status) => Some(status),
            _ => None,
        }
    }

    /// Whether its exit is still to be heard of.
    pub fn may_exit(&self) -> bool {
        matches!(self.life, Life::Running)
    }

    /// It has exited, and its last output is still being read.
    pub(in crate::driver) fn is_ending(&self) -> bool {
        matches!(self.life, Life::Ending(..))
    }

    pub fn tty(&self) -> Option<&Tty> {
        self.transport.tty()
    }

    pub(in crate::driver) fn is_in_tmux(&self) -> bool {
        self.tty().is_some_and(Tty::is_in_tmux)
    }

    /// Puts a front end's observer in place of the last one.
    pub fn set_observer(&mut self, mut observer: Option<Box<dyn Observer>>) -> Result<()> {
        let events = [
            Some(Event::Started(&self.name, self.transport.tty())),
            Some(Event::Screen(self.screen(), Frame::Partial)),
            self.exit().map(Event::Exit),
        ];
        if let Some(observer) = &mut observer {
            (events.iter().flatten()).try_for_each(|event| observer.observe(event))?;
        }
        self.observers.front_end = observer;
        Ok(())
    }

    /// The error that a `never` hit or a fault has left, if any.
    pub fn check(&self) -> Result<()> {
        self.broken.clone().map_or(Ok(()), Err)
    }

    /// Makes the program usable again after a `never` hit, for a look at what went wrong.
    pub fn forgive(&mut self) {
        if self.broken.take().is_some() {
            self.observers.never = Default::default();
        }
    }

    /// How the program has crashed, unless the test has asked for that.
    pub fn crash(&mut self) -> Option<Crash> {
        self.observers.crashes.find(&*self.transport)
    }

    /// Fails if the program has crashed, unless the test has asked for that.
    pub fn refuse_crash(&mut self) -> Result<()> {
        // Node prints its report, and may then seem idle for a moment before it exits.
        if self.exit().is_none() && self.observers.crashes.take_suspicion() {
            self.wait(self.clock.deadline_in(DYING), |it| {
                let goes_on = it.is_idle() && it.transport.sleep().listens;
                let is_known = goes_on || it.exit().is_some();
                Next::done_or(is_known.then_some(()), Next::Tick(DYING / 50))
            })?;
        }
        match self.crash() {
            Some(crash) => Err(self
                .traced(crash)
                .error(&self.name)
                .followed_by(&self.after())),
            None => Ok(()),
        }
    }

    pub(in crate::driver) fn name(&self) -> &str {
        &self.name
    }

    /// "vim still running" or "vim exited with status 1".
    pub fn state(&self) -> String {
        let state = self.exit().map_or("still running".into(), describe_exit);
        format!("{} {state}", self.name)
    }

    /// ", after pressing o", or nothing before the first input.
    pub(in crate::driver) fn after(&self) -> String {
        (self.doing.as_ref()).map_or(String::new(), |doing| format!(", after {doing}"))
    }

    /// For a program that has exited `when` it was needed. It quotes the report of any crash.
    pub(in crate::driver) fn ended(&mut self, when: impl Display) -> Error {
        let error = ErrorKind::Crashed.error(format!("{}{when}", self.state()));
        (error.with_notes(self.crash_notes())).with_notes(self.clock_notes(None))
    }

    pub(in crate::driver) fn timed_out(&mut self, deadline: Deadline, what: impl Display) -> Error {
        let message = match deadline.timeout.is_zero() {
            true => format!("expected {what}"),
            false => format!("waited {} for {what}", self.clock.spent(deadline.timeout)),
        };
        let error = ErrorKind::Timeout.error(message + &self.after());
        let captured = self
            .tty()
            .and_then(|it| it.stdout().ok())
            .filter(|it| !it.is_empty());
        let hint = captured.map(|it| {
            format!(
                "standard output is captured, so its {} bytes are not on the screen",
                it.len()
            )
        });
        let error = error.with_notes(self.crash_notes()).with_notes(hint);
        error.with_notes(self.clock_notes(Some(deadline.due)))
    }

    /// The report of a crash that the test has been waiting for, but not in this form.
    pub(in crate::driver) fn report(&self) -> Vec<String> {
        self.traced(self.observers.crashes.report()).quote()
    }

    fn crash_notes(&mut self) -> Vec<String> {
        (self.crash().map(|it| self.traced(it).quote())).unwrap_or_default()
    }

    /// Keeps the whole report of a crash that an error is about to quote.
    fn traced(&self, crash: Crash) -> Crash {
        (crash.text().iter()).for_each(|it| self.observers.trace.crash(it));
        crash
    }

    /// Reasons for a timeout that the screen does not show.
    pub(in crate::driver) fn stall_notes(&mut self) -> Vec<String> {
        let unread = self.exit().is_none() && self.has_unread_input();
        let unread = unread.then(|| format!("{} has not read the last input", self.name));
        let open = "a synchronized frame (mode 2026) is still open; this is the last whole one";
        let open = self.emulator().in_frame().then(|| open.into());
        unread.into_iter().chain(open).collect()
    }
}
