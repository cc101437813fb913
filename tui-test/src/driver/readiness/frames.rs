//! Tells a whole frame from the middle of a redraw, in which any text may be missing.

use std::time::{Duration, Instant};

use super::timers::SeenTimers;
use super::{MAX_TIME, MAX_WORK, Readiness, TICK, Work};
use crate::driver::observer::Frame;
use crate::driver::{Next, Program};
use crate::error::Result;
use crate::screen::{Screen, shown};

/// The longest sleep that may be in the middle of a frame. Text that is away for longer blinks.
const MID_FRAME: Duration = Duration::from_millis(350);

/// A program that is never idle must draw this many frames in a row that agree.
const FRAMES: u32 = 3;

/// Whether `new` only fills blank cells of `old`, as the rest of a frame does.
fn only_adds(old: &Screen, new: &Screen) -> bool {
    let mut rows = (0..old.rows()).filter(|row| old.row_str(*row) != new.row_str(*row));
    rows.all(|row| {
        (0..old.used_cols(row)).all(|col| {
            let [was, is] = [old, new].map(|it| it.cell(row, col).map_or(" ", shown));
            was == " " || was == is
        })
    })
}

impl Readiness {
    /// Whether `holds`, which is true of the screen now, is true of a whole frame. If so, gives the
    /// first on which the program was idle, unless the later ones have only added to it.
    pub(in crate::driver) fn confirm(
        &mut self,
        program: &mut Program,
        end: Instant,
        holds: impl Fn(&Program) -> bool,
    ) -> Result<Option<Screen>> {
        let cpu = self.work(program).left.max(MAX_WORK);
        let mut work = Work::start(program, cpu, MAX_TIME);
        // Of the frames that the program has ended itself: how many, and how many in a row hold.
        let (mut frames, mut holding, mut judged_at) = (0, 0, None);
        let mut has_always_held = true;
        let mut asleep_on: Option<(Screen, Instant)> = None;
        let mut timers = SeenTimers::default();
        let ticks = &mut self.hints.ticks;
        program.doubt_idle();
        let whole = program.wait_until(end, |program| {
            let screen = program.screen().clone();
            let is_new = judged_at.replace(program.bytes_drawn()) != Some(program.bytes_drawn());
            let is_ended = is_new && program.frame() != Frame::Partial && !screen.text().is_empty();
            let is_held = holds(program);
            has_always_held &= is_held;
            if is_ended {
                (frames, holding) = (frames + 1, if is_held { holding + 1 } else { 0 });
            }
            if !program.is_idle() {
                let is_known = work.is_endless(program) && program.frame() != Frame::Scrolling;
                let verdict = if frames > 1 {
                    holding >= FRAMES.min(frames)
                } else {
                    has_always_held
                };
                return Next::done_or(
                    is_known.then(|| verdict.then_some(screen)),
                    Next::Tick(TICK),
                );
            }
            let (now, mut sleep) = (program.clock.now(), program.transport.sleep());
            work = Work::start(program, MAX_WORK, MAX_TIME);
            if let Some((earlier, _)) = asleep_on.take_if(|(it, _)| !it.same_cells(&screen)) {
                timers.sources().for_each(|source| ticks.forget(source));
                timers = SeenTimers::default();
                if is_held && has_always_held && !only_adds(&earlier, &screen) && frames < 2 {
                    return Ok(Next::Done(Some(earlier)));
                }
            }
            let (_, since) = asleep_on.get_or_insert((screen.clone(), now));
            let may_go_on = program.exit().is_none() && now < *since + MID_FRAME * 2;
            sleep
                .timers
                .retain(|timer| may_go_on && timer.length <= MID_FRAME);
            let pending = sleep
                .timers
                .iter()
                .filter(|it| timers.may_paint(it, now, ticks, false));
            Ok(match pending.map(|timer| timer.length).min() {
                _ if !is_held => Next::Done(None),
                Some(soonest) if holding < FRAMES => {
                    Next::After(soonest.clamp(TICK / 2, TICK * 10))
                }
                _ if program.is_idle() => Next::Done(Some(screen)),
                _ => Next::Tick(TICK),
            })
        })?;
        self.has_started = true;
        program.drain();
        program.check().map(|()| whole.flatten())
    }
}
