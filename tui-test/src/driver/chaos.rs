//! Seeded bad luck: output in pieces, a program that is held up, and a test that is.
//!
//! Each is something that a loaded machine or a slow link does by itself, so a sound scenario
//! passes under all of them. That is why a stall is flow control and not `SIGSTOP`: a shell
//! reports a stopped job, and many programs redraw on `SIGCONT`.

use std::sync::Arc;
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::error::{Context, Result};
use crate::process::Line;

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
    /// Call it before any output is read.
    pub fn start(seed: u32, line: Line) -> Result<Self> {
        let mut chaos = Self {
            dice: Dice(seed.into()),
            line: Arc::new(line),
            cutter: None,
            stall: None,
            lag: Duration::ZERO,
            saw_xoff: false,
        };
        chaos.throw(&[])?;
        chaos.lag();
        Ok(chaos)
    }

    /// Picks what happens to the next input, or to the program's start.
    pub fn throw(&mut self, input: &[u8]) -> Result<()> {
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

    /// Holds the test up, once the input is written.
    pub fn lag(&self) {
        thread::sleep(self.lag);
    }

    pub fn is_stalling(&self) -> bool {
        (self.stall.as_ref()).is_some_and(|stall| !stall.0.is_finished())
    }

    /// How much output the emulator may take in one piece.
    pub fn allowance(&mut self) -> usize {
        self.cutter.as_mut().map_or(usize::MAX, Cutter::allowance)
    }

    pub fn note_fed(&mut self, count: usize) {
        self.cutter.iter_mut().for_each(|it| it.at += count as u64);
    }
}
