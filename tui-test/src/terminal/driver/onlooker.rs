//! Shows an onlooker every screen and every byte, as they come.

use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::time::{Duration, Instant};

use super::Driver;
use crate::emulator::{Cut, Transcript};
use crate::error::Result;
use crate::screen::Screen;

/// A busy program's screen counts as shown once it has stood for this long.
const LASTING: Duration = Duration::from_millis(40);

/// How sure it is that a screen is one which the program meant.
#[derive(Clone, Copy, PartialEq)]
pub(crate) enum Sight {
    /// A read ended here, perhaps in the middle of a redraw.
    Passing,
    /// It is whole, and about to be erased or to scroll away.
    Fleeting,
    /// The program has finished it.
    Shown,
}

/// The ways in which output is read as text. A phrase may be whole in only one of them.
#[derive(Clone, Copy)]
pub(crate) enum Stream {
    /// As the emulator printed it, which knows whether two pieces touch.
    Printed,
    /// As it was written, concealed text included.
    Written,
    /// Titles, links and notifications.
    Labels,
}

/// An error from it ends the wait in hand, and fails every later call.
pub(crate) trait Onlooker: Send {
    fn text(&mut self, stream: Stream, text: &str) -> Result<()>;
    fn screen(&mut self, screen: &Screen, sight: Sight) -> Result<()>;
    /// Whether it still has use for the screens that scroll by, which are costly to stop at.
    fn wants_scrolled(&self) -> bool;
}

pub(super) struct Watch {
    onlooker: Arc<Mutex<dyn Onlooker>>,
    transcript: Transcript,
    /// Counts of output bytes. The transcript runs ahead of the emulator, to find the next cut.
    scanned: usize,
    fed: usize,
    cut: Option<(usize, Cut)>,
    /// When the screen last changed, unless it has been [shown](Sight::Shown) since.
    unshown_since: Option<Instant>,
    /// How many pieces of output have had text in them.
    pub texts: u64,
    /// How many bytes have reached the screen. Those of an open synchronized frame have not.
    pub drawn: u64,
}

impl Watch {
    fn onlooker(&self) -> MutexGuard<'_, dyn Onlooker + 'static> {
        self.onlooker.lock().unwrap_or_else(PoisonError::into_inner)
    }

    /// How much of the output in `bytes` the emulator may take before the screen is looked at.
    fn portion(&mut self, bytes: &[u8], size: (u16, u16)) -> usize {
        while self.cut.is_none() && self.scanned - self.fed < bytes.len() {
            let (count, cut) = self
                .transcript
                .read(&bytes[self.scanned - self.fed..], size);
            self.scanned += count;
            self.cut = cut
                .filter(|cut| *cut != Cut::Scroll || self.onlooker().wants_scrolled())
                .map(|cut| (self.scanned - usize::from(cut != Cut::Frame), cut));
        }
        self.cut
            .map_or(bytes.len(), |(at, _)| bytes.len().min(at - self.fed))
    }
}

impl Driver {
    /// Call it before any output is read. It takes the place of `never`.
    pub fn set_onlooker(&mut self, onlooker: Option<Arc<Mutex<dyn Onlooker>>>) {
        self.emulator.set_tap(onlooker.is_some());
        self.watch = onlooker.map(|onlooker| Watch {
            onlooker,
            transcript: Transcript::default(),
            scanned: 0,
            fed: 0,
            cut: None,
            unshown_since: None,
            texts: 0,
            drawn: 0,
        });
    }

    /// Draws the next `count` bytes of the inbox, as far as the next cut. Gives how many it took.
    pub(super) fn feed_watched(&mut self, count: usize) -> usize {
        let Some(watch) = &mut self.watch else {
            return 0;
        };
        let bytes = &self.inbox[self.fed..][..count];
        let used = self
            .emulator
            .feed_frame(&bytes[..watch.portion(bytes, self.launch.size)]);
        watch.fed += used;
        used
    }

    /// There is a new frame.
    pub(super) fn tell_onlooker(&mut self) {
        let Some(watch) = &mut self.watch else {
            return;
        };
        if !self.emulator.in_frame() {
            watch.drawn = self.bytes_read - (self.inbox.len() - self.fed) as u64;
        }
        let printed = self.emulator.take_printed();
        watch.texts += u64::from(!printed.trim().is_empty());
        let written = std::mem::take(&mut watch.transcript.text);
        let labels = std::mem::take(&mut watch.transcript.labels);
        let sight = match watch.cut.take_if(|(at, _)| *at == watch.fed) {
            _ if self.exit.is_some() => Sight::Shown,
            Some((_, Cut::Frame)) => Sight::Shown,
            Some(_) => Sight::Fleeting,
            None => Sight::Passing,
        };
        watch.unshown_since = (sight != Sight::Shown).then(Instant::now);
        let mut onlooker = watch.onlooker();
        let streams = [
            (Stream::Printed, printed),
            (Stream::Written, written),
            (Stream::Labels, labels),
        ];
        let told = onlooker.screen(&self.screen, sight).and_then(|()| {
            streams
                .iter()
                .try_for_each(|(stream, text)| onlooker.text(*stream, text))
        });
        if let Err(error) = told {
            self.broken.get_or_insert(error);
        }
    }

    /// No output is waiting. The screen is a finished one if the program rests, or has let it stand.
    pub(super) fn tell_onlooker_of_lull(&mut self, at_rest: bool) {
        if let Some(watch) = &mut self.watch
            && watch
                .unshown_since
                .take_if(|since| at_rest || since.elapsed() >= LASTING)
                .is_some()
            && let Err(error) = watch.onlooker().screen(&self.screen, Sight::Shown)
        {
            self.broken.get_or_insert(error);
        }
    }

    pub(super) fn has_unshown_screen(&self) -> bool {
        self.watch
            .as_ref()
            .is_some_and(|watch| watch.unshown_since.is_some())
    }
}
