//! Seeded bad luck: output in pieces, a program that is held up, and a test that is.
//!
//! Each is something that a loaded machine or a slow link does by itself, so a sound scenario
//! passes under all of them. That is why a stall is flow control and not `SIGSTOP`: a shell
//! reports a stopped job, and many programs redraw on `SIGCONT`.

use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use super::Driver;
use crate::error::{Context, Result};
use crate::process::Line;
use crate::terminal::RunVariant;

/// Most delays are short, so that typing stays quick. One in four may be this long.
const LONGEST_DELAY_MS: u64 = 80;
const SHORT_DELAY_MS: u64 = 8;

const XOFF: &[u8] = b"\x13";

/// SplitMix64. It is our own so that a seed outlives any update of a dependency.
struct Dice(u64);

impl Dice {
    fn below(&mut self, limit: u64) -> u64 {
        self.0 = self.0.wrapping_add(0x9e37_79b9_7f4a_7c15);
        let mixed = (self.0 ^ (self.0 >> 30)).wrapping_mul(0xbf58_476d_1ce4_e5b9);
        let mixed = (mixed ^ (mixed >> 27)).wrapping_mul(0x94d0_49bb_1331_11eb);
        (mixed ^ (mixed >> 31)) % limit
    }
}

/// Cuts the output that follows one input, at offsets that do not depend on how it was read.
struct Cutter {
    dice: Dice,
    longest: u64,
    /// The offset of the next cut, and of the next byte.
    cut: u64,
    at: u64,
}

impl Cutter {
    fn allowance(&mut self) -> usize {
        if self.at >= self.cut {
            // Pieces grow, or a flood would take for ever.
            self.cut = self.at + 1 + self.dice.below(self.longest + self.at / 16);
        }
        usize::try_from(self.cut - self.at).unwrap_or(usize::MAX)
    }
}

/// The program's writes block until this ends. A thread ends it, since the test may be elsewhere.
struct Stall(JoinHandle<()>);

impl Stall {
    fn start(line: &Arc<Line>, length: Duration) -> Result<Self> {
        line.hold_output(true);
        let theirs = Arc::clone(line);
        let release = move || {
            thread::sleep(length);
            theirs.hold_output(false);
        };
        let thread = thread::Builder::new().name("tui-test stall".into());
        let thread = thread
            .spawn(release)
            .inspect_err(|_| line.hold_output(false));
        thread.map(Self).failed_to(|| "stall the program")
    }
}

pub(super) struct Chaos {
    /// Thrown the same number of times for each input, whatever the timing.
    dice: Dice,
    line: Arc<Line>,
    cutter: Option<Cutter>,
    stall: Option<Stall>,
    /// How long the test is held up once the input is written.
    lag: Duration,
    /// The test uses flow control itself, which the end of a stall would undo.
    saw_xoff: bool,
}

impl Chaos {
    /// Picks what befalls the next input, or the program's start.
    fn throw(&mut self, input: &[u8]) -> Result<()> {
        if let Some(Stall(thread)) = self.stall.take() {
            let _ = thread.join();
        }
        let dice = &mut self.dice;
        let longest = match dice.below(4) {
            0 => LONGEST_DELAY_MS,
            _ => SHORT_DELAY_MS,
        };
        let delay = Duration::from_millis(1 + dice.below(longest));
        let cutter = Cutter {
            longest: [2, 16, 128][dice.below(3) as usize],
            dice: Dice(dice.below(u64::MAX)),
            cut: 0,
            at: 0,
        };
        let (lags, stalls) = (dice.below(4) == 0, dice.below(2) == 0);
        // A test that lags finds many frames in one read, and cuts would show it each of them.
        self.cutter = (!lags).then_some(cutter);
        self.lag = if lags { delay } else { Duration::ZERO };
        let mode = self.line.mode()?;
        self.saw_xoff |= input == XOFF && mode.acts_at_once(XOFF[0]);
        // The kernel would keep the echo back until the program's next write, however late.
        let is_echoed = mode.echoes() && !input.is_empty();
        if stalls && !lags && !is_echoed && !self.saw_xoff {
            self.stall = Some(Stall::start(&self.line, delay)?);
        }
        Ok(())
    }
}

impl Driver {
    /// Call it before any output is read.
    pub fn with_variant(mut self, variant: RunVariant) -> Result<Self> {
        self.variant = variant;
        self.emulator.set_keyboard(variant.keyboard);
        if let Some(seed) = variant.chaos {
            self.chaos = Some(Chaos {
                dice: Dice(seed.into()),
                line: Arc::new(self.pty.open_line()?),
                cutter: None,
                stall: None,
                lag: Duration::ZERO,
                saw_xoff: false,
            });
        }
        self.chaos_before(&[])?;
        self.chaos_after();
        Ok(self)
    }

    pub(super) fn chaos_before(&mut self, input: &[u8]) -> Result<()> {
        self.chaos.as_mut().map_or(Ok(()), |it| it.throw(input))
    }

    pub(super) fn chaos_after(&self) {
        if let Some(chaos) = &self.chaos {
            thread::sleep(chaos.lag);
        }
    }

    /// A stalled program is asleep to the kernel, but stands for one that waits for a processor.
    pub(super) fn is_stalled(&self) -> bool {
        let stall = self.chaos.as_ref().and_then(|it| it.stall.as_ref());
        stall.is_some_and(|stall| !stall.0.is_finished())
    }

    /// Where in the inbox the next piece for the emulator ends.
    pub(super) fn piece_end(&mut self) -> usize {
        let allowance = self.cutter().map_or(usize::MAX, Cutter::allowance);
        self.fed.saturating_add(allowance).min(self.inbox.len())
    }

    pub(super) fn note_fed(&mut self, count: usize) {
        self.fed += count;
        if let Some(cutter) = self.cutter() {
            cutter.at += count as u64;
        }
    }

    fn cutter(&mut self) -> Option<&mut Cutter> {
        self.chaos.as_mut()?.cutter.as_mut()
    }
}
