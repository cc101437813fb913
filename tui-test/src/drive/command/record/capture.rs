//! Lets a person work the program, and notes each input with the screen that they saw.

use std::os::fd::AsFd;
use std::rc::Rc;
use std::time::{Duration, Instant};

use super::Recorder;
use crate::drive::command::console::Console;
use crate::drive::command::decode::key_step;
use crate::drive::keyboard::Keyboard;
use crate::drive::paint::Painter;
use crate::drive::script::Step;
use crate::drive::secret;
use crate::drive::wire::Answer;
use crate::screen::{Position, Screen};
use crate::terminal::driver::Driver;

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
    pub fn blank((cols, rows): (u16, u16)) -> Self {
        Self {
            screen: Screen::from_text(cols, rows, ""),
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
    driver: &mut Driver,
    console: &mut Console<'_>,
) -> Answer<Capture> {
    let (began, mut keyboard) = (Instant::now(), Keyboard::of(driver)?);
    let (stop, snapshot) = (key_step(recorder.stop_key), key_step(recorder.snapshot_key));
    let (mut now, mut inputs) = (Moment::blank(driver.launch.size), Vec::new());
    let (mut painter, mut snapshots) = (Painter::new(Console::size()), 0);
    'recording: while driver.exit_status().is_none() && inputs.len() < MAX_INPUTS {
        let mut steps = console.read(driver.pty().as_fd())?;
        let size = Console::size();
        if recorder.follows_size && size != driver.launch.size {
            steps.insert(0, Step::Resize(size.0, size.1));
        }
        for mut step in steps {
            // The screen before a key must show all that the key before it did.
            driver.rest()?;
            now.move_on(driver.screen(), began.elapsed());
            if step == stop || driver.exit_status().is_some() {
                break 'recording;
            }
            let before = now.clone();
            let at_password_prompt = secret::is_asked_for(&now.screen, keyboard.mode().as_ref());
            let is_kept = match &step {
                _ if step == snapshot => {
                    snapshots += 1;
                    step = Step::Snapshot(format!("screen_{snapshots}"));
                    console.show("\x07").map(|()| true)?
                }
                Step::Resize(cols, rows) => {
                    driver.resize((*cols, *rows), "resizing".into()).is_ok()
                }
                Step::Mouse(pointer) => {
                    keyboard.send(&step, &now.screen).is_ok() && pointer.gesture != "move_to"
                }
                _ => keyboard.send(&step, &now.screen).is_ok(),
            };
            inputs.extend(is_kept.then_some(Input {
                step,
                before,
                at_password_prompt,
            }));
        }
        driver.drain();
        driver.check()?;
        now.move_on(driver.screen(), began.elapsed());
        painter.set_view(size);
        console.show(&painter.paint(&now.screen, true))?;
    }
    Ok(Capture {
        inputs,
        end: now,
        exit: driver.exit_status().map(|status| status.code()),
    })
}
