//! The one way to watch a program. The trace, `never`, the crash test, an attached person and a
//! workflow's `expect` are all observers.

use std::process::ExitStatus;
use std::time::Duration;

use super::crashes::Crashes;
use super::never::Never;
use super::transport::Tty;
use crate::emulator::{Cut, Transcript};
use crate::error::{Error, Result};
use crate::screen::Screen;
use crate::trace::TraceWriter;

/// How sure it is that a screen is one which the program meant.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(crate) enum Frame {
    /// A read ended here, perhaps in the middle of a redraw.
    Partial,
    /// Rows that nobody has seen are about to scroll away.
    Scrolling,
    /// It is about to be erased.
    Fleeting,
    /// The program has finished it.
    Whole,
}

/// The ways in which output is read as text. A phrase may be whole in only one of them.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Stream {
    /// As the emulator printed it, which knows whether two pieces touch.
    Printed,
    /// As it was written, concealed text included.
    Written,
    /// Titles, links and notifications.
    Labels,
}

pub(crate) enum Event<'a> {
    /// From now on it is a program of this name, on this terminal if any.
    Started(&'a str, Option<&'a Tty>),
    Output(&'a [u8]),
    Text(Stream, &'a str),
    /// The same screen comes again as [`Frame::Whole`] once that is known.
    Screen(
        &'a Screen,
        #[cfg_attr(not(feature = "workflow"), allow(dead_code))] Frame,
    ),
    /// Something that the program did wrong, and that the screen does not show.
    Notice(&'a str),
    Exit(ExitStatus),
    /// A wait is about to sleep. An error ends that wait, and no later one.
    Waiting,
}

/// The events that cost something, and so come only on request.
#[derive(Clone, Copy, Default)]
pub(crate) struct Needs {
    /// [`Stream::Printed`].
    pub printed: bool,
    /// The other streams, and each screen that is about to be erased or is known to be whole.
    pub frames: bool,
    /// [`Frame::Scrolling`].
    pub scrolling: bool,
    /// [`Event::Waiting`], at least this often.
    pub wake_every: Option<Duration>,
}

pub(crate) trait Observer: Send {
    /// An error ends the wait in hand, and fails every later step.
    fn observe(&mut self, event: &Event<'_>) -> Result<()>;

    fn needs(&self) -> Needs {
        Needs::default()
    }
}

impl Observer for TraceWriter {
    fn observe(&mut self, event: &Event<'_>) -> Result<()> {
        match event {
            Event::Output(bytes) => self.output(bytes),
            Event::Screen(screen, _) => self.screen(screen),
            Event::Notice(text) => self.notice(text),
            Event::Exit(status) => self.exit(*status),
            _ => {}
        }
        Ok(())
    }
}

/// All who watch one program.
pub(crate) struct Observers {
    pub trace: TraceWriter,
    pub crashes: Crashes,
    pub never: Never,
    /// A `never` for one step, and what it has seen. It fails no other.
    pub meanwhile: Option<(Never, Option<Error>)>,
    pub front_end: Option<Box<dyn Observer>>,
}

impl Observers {
    /// Each gets the event, whatever the others make of it.
    pub(super) fn tell(&mut self, event: &Event<'_>) -> Result<()> {
        let told = self.trace.observe(event);
        let told = told.and(self.crashes.observe(event));
        let told = told.and(self.never.observe(event));
        if let Some((never, seen @ None)) = &mut self.meanwhile {
            *seen = never.observe(event).err();
        }
        match &mut self.front_end {
            Some(front_end) => told.and(front_end.observe(event)),
            None => told,
        }
    }

    pub(super) fn needs(&self) -> Needs {
        let mut needs = (self.front_end.as_ref()).map_or_else(Needs::default, |it| it.needs());
        needs.printed |= self.never.needs().printed || self.meanwhile.is_some();
        needs
    }
}

/// Reads ahead of the emulator, to find the next place at which a screen must be looked at.
#[derive(Default)]
pub(super) struct Lookahead {
    pub transcript: Transcript,
    /// How many bytes it has read that the emulator has not.
    ahead: usize,
    /// How many bytes are left before the next cut.
    cut: Option<(usize, Cut)>,
}

impl Lookahead {
    /// How much of `bytes`, which the emulator has yet to see, it may take at once.
    pub fn portion(&mut self, bytes: &[u8], size: (u16, u16), scrolling: bool) -> usize {
        while self.cut.is_none() && self.ahead < bytes.len() {
            let (count, cut) = self.transcript.read(&bytes[self.ahead..], size);
            self.ahead += count;
            let cut = cut.filter(|cut| *cut != Cut::Scroll || scrolling);
            self.cut = cut.map(|cut| (self.ahead - usize::from(cut != Cut::Frame), cut));
        }
        self.cut.map_or(bytes.len(), |(at, _)| bytes.len().min(at))
    }

    /// The emulator has taken `count` bytes. Says what its screen now is.
    pub fn follow(&mut self, count: usize) -> Frame {
        self.ahead -= count;
        self.cut = self.cut.map(|(at, cut)| (at - count, cut));
        match self.cut.take_if(|(at, _)| *at == 0) {
            Some((_, Cut::Frame)) => Frame::Whole,
            Some((_, Cut::Wipe)) => Frame::Fleeting,
            Some((_, Cut::Scroll)) => Frame::Scrolling,
            None => Frame::Partial,
        }
    }
}
