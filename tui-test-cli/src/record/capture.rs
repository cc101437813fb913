//! Lets a person work the program, and notes each input with the screen that they saw.

use std::rc::Rc;
use std::time::{Duration, Instant};

use tui_test::__private::engine::wire::{Answer, Refusal};
use tui_test::__private::engine::{
    Executor, GestureKind, Keyboard, Painter, ScreenExt, Step, screen_after, spell_keys,
};
use tui_test::{Position, Screen};

use super::Recorder;
use crate::console::Console;

/// The recording ends by itself at this many inputs.
pub(super) const MAX_INPUTS: usize = 20_000;

/// A screen, and when the text of each cell last changed.
#[derive(Clone)]
pub(super) struct Moment {
    pub screen: Screen,
    /// Since the program started.
    pub at: Duration,
    changed_ms: Vec<Rc<Vec<u32>>>,
}

impl Moment {
    pub fn blank(size: (u16, u16)) -> Self {
        Self {
            screen: screen_after(size, ""),
            at: Duration::ZERO,
            changed_ms: Vec::new(),
        }
    }

    pub fn move_on(&mut self, screen: &Screen, at: Duration) {
        self.changed_ms
            .resize_with(screen.rows().into(), Rc::default);
        for (row, times) in (0..).zip(&mut self.changed_ms) {
            if screen.row_str(row) == self.screen.row_str(row) {
                continue;
            }
            let times = Rc::make_mut(times);
            times.resize(screen.cols().into(), 0);
            for (col, time) in (0..).zip(times) {
                if screen.cell(row, col).map(|it| it.text())
                    != self.screen.cell(row, col).map(|it| it.text())
                {
                    *time = at.as_millis() as u32;
                }
            }
        }
        (self.screen, self.at) = (screen.clone(), at);
    }

    pub fn changed_at(&self, at: Position) -> Duration {
        let time = self
            .changed_ms
            .get(usize::from(at.row))
            .and_then(|row| row.get(usize::from(at.col)));
        Duration::from_millis(time.map_or(0, |ms| (*ms).into()))
    }
}

pub(super) struct Input {
    pub step: Step,
    pub before: Moment,
    pub at_password_prompt: bool,
}

pub(super) struct Capture {
    pub inputs: Vec<Input>,
    pub end: Moment,
    /// The program exited, with this code unless a signal ended it.
    pub exit: Option<Option<i32>>,
}

pub(super) fn capture(
    recorder: &Recorder,
    executor: &mut Executor,
    console: &mut Console<'_>,
) -> Answer<Capture> {
    let (began, mut keyboard) = (Instant::now(), Keyboard::of(executor)?);
    let (stop, snapshot) = (
        spell_keys(&[recorder.stop_key]),
        spell_keys(&[recorder.snapshot_key]),
    );
    let is_key = |step: &Step, key: &str| matches!(step, Step::Keys(keys) if keys == key);
    let (mut next_look, mut paced) = (executor.drain()?.or(Some(Duration::ZERO)), began);
    let (mut now, mut inputs) = (Moment::blank(recorder.setup.size), Vec::new());
    let (mut painter, mut snapshots) = (Painter::new(Console::size()), 0);
    'recording: while executor.exit().is_none() && inputs.len() < MAX_INPUTS {
        let output = executor
            .output()
            .ok_or_else(|| Refusal::failed("the program has no terminal"))?;
        let mut steps = console.read(output, next_look)?;
        let size = Console::size();
        if recorder.follows_size && size != (now.screen.cols(), now.screen.rows()) {
            steps.insert(0, Step::Resize(size.0, size.1));
        }
        for mut step in steps {
            // The screen before a key must show all that the key before it did.
            executor.await_idle()?;
            now.move_on(executor.screen(), began.elapsed());
            if is_key(&step, &stop) || executor.exit().is_some() {
                break 'recording;
            }
            let before = now.clone();
            let at_password_prompt = keyboard.is_at_password_prompt(&now.screen);
            let is_kept = match &step {
                _ if is_key(&step, &snapshot) => {
                    snapshots += 1;
                    step = Step::Snapshot(format!("screen_{snapshots}").into());
                    console.show("\x07").map(|()| true)?
                }
                Step::Resize(..) => executor.run(&step, None).is_ok(),
                Step::Mouse(gesture) => {
                    keyboard.send(&step, &now.screen).is_ok() && gesture.kind != GestureKind::MoveTo
                }
                _ => keyboard.send(&step, &now.screen).is_ok(),
            };
            inputs.extend(is_kept.then_some(Input {
                step,
                before,
                at_password_prompt,
            }));
        }
        let looks = [executor.keep_pace(&mut paced)?, executor.drain()?];
        next_look = looks.into_iter().flatten().min();
        now.move_on(executor.screen(), began.elapsed());
        painter.set_view(size);
        console.show(&painter.paint(&now.screen, true))?;
    }
    Ok(Capture {
        inputs,
        end: now,
        exit: executor.exit().map(|status| status.code()),
    })
}
