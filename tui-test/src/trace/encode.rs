//! Events as lines of JSON. Every text passes through the secrets here.

use std::collections::HashMap;
use std::sync::Arc;
use std::time::{Duration, Instant};

use base64::prelude::{BASE64_STANDARD, Engine};

use super::format::{
    Bytes, Check, Exit, HelperRecord, Line, Record, ScreenRecord, SnapshotRecord, StepRecord,
};
use super::log::{Entry, Event};
use super::span::Span;
use super::steps::Step;
use super::{Mismatch, Secrets, Sides};
use crate::screen::{Screen, Theme};
use crate::system::ExitStatusExt;

/// Encodes the lines of one file, in order.
pub(super) struct Encoder {
    pub began: Instant,
    pub secrets: Arc<Secrets>,
    /// Each terminal's screen as the file has it so far.
    screens: HashMap<usize, Screen>,
    #[cfg(feature = "graphics")]
    pub images: super::images::ImageStore,
}

impl Encoder {
    pub fn new(began: Instant, secrets: Arc<Secrets>) -> Self {
        Self {
            began,
            secrets,
            screens: HashMap::new(),
            #[cfg(feature = "graphics")]
            images: Default::default(),
        }
    }

    fn time(&self, at: Instant) -> u64 {
        micros(at.saturating_duration_since(self.began))
    }

    pub fn step(&self, step: &Step) -> Line {
        let hide = |text: &str| self.secrets.text(text);
        let helpers = step.helpers.iter().map(|call| HelperRecord {
            id: call.id,
            label: hide(&call.label),
            location: call.location.to_string(),
        });
        let record = Record::Step(StepRecord {
            id: step.id,
            label: hide(&step.label),
            description: step.description.as_deref().map(hide),
            location: step.place(),
            helpers: helpers.collect(),
            wait: step.is_wait,
            moves_clock: step.moves_clock,
            sent: step.sent.map(|at| self.time(at)),
            end: step.end.map(|at| self.time(at)),
            clock_end: step.clock.map(|it| micros(it[1])),
            key_to_screen: step.key_to_screen.map(micros),
            clicks: step.clicks.clone(),
        });
        Line::new(self.time(step.at), Some(step.terminal), record)
            .at_clock(step.clock.map(|it| micros(it[0])))
    }

    /// `None` for a screen that shows nothing new.
    pub fn entry(&mut self, entry: &Entry) -> Option<Line> {
        let hide = |text: &String| self.secrets.text(text);
        let record = match &entry.event {
            Event::Launch(words) => Record::Launch {
                command: words.iter().map(hide).collect(),
            },
            Event::Exit(status) => Record::Exit(Exit {
                code: status.code(),
                signal: status.signal(),
            }),
            &Event::Resize(cols, rows) => Record::Resize { cols, rows },
            Event::Notice(text) => Record::Notice { text: hide(text) },
            Event::Crash(text) => Record::Crash { text: hide(text) },
            Event::Snapshot(mismatch, step, known) => Record::Snapshot(SnapshotRecord {
                step: *step,
                ..self.snapshot(mismatch, known)
            }),
            Event::Output(bytes) => Record::Output(self.bytes(bytes)),
            Event::Input(bytes) => Record::Input(self.bytes(bytes)),
            Event::Still(name, screen) => Record::Still(ScreenRecord {
                name: Some(hide(name)),
                ..self.screen(&self.secrets.screen(screen), None)
            }),
            Event::Failure(screen) => {
                Record::Failure(self.screen(&self.secrets.screen(screen), None))
            }
            Event::Check {
                name,
                ok,
                detail,
                step,
            } => Record::Check(Check {
                name: hide(name),
                ok: *ok,
                detail: hide(detail),
                step: *step,
            }),
            Event::Screen(screen) => {
                let screen = self.secrets.screen(screen);
                let last = self.screens.insert(entry.terminal, screen.clone());
                if last
                    .as_ref()
                    .is_some_and(|last| looks_the_same(last, &screen))
                {
                    return None;
                }
                Record::Screen(self.screen(&screen, last))
            }
        };
        let line = Line::new(self.time(entry.at), Some(entry.terminal), record);
        Some(line.at_clock(entry.clock.map(micros)))
    }

    /// `known` are the secrets that its pictures are without.
    #[cfg_attr(not(feature = "graphics"), allow(unused_variables))]
    fn snapshot(&mut self, mismatch: &Mismatch, known: &Arc<Secrets>) -> SnapshotRecord {
        let hide = |text: &str| self.secrets.text(text);
        let mut record = SnapshotRecord {
            name: hide(&mismatch.name),
            file: hide(&mismatch.file),
            ..SnapshotRecord::default()
        };
        match &mismatch.sides {
            Sides::Text(stored, new) => {
                (record.stored, record.new) = (stored.as_deref().map(hide), Some(hide(new)));
            }
            #[cfg(feature = "graphics")]
            Sides::Picture(stored, new, tolerance) if Arc::ptr_eq(known, &self.secrets) => {
                record.stored_image = stored.as_ref().map(|it| self.images.add_image(it));
                record.new_image = Some(self.images.add_image(new));
                record.tolerance = *tolerance;
            }
            // A later secret cannot be taken out of pixels.
            #[cfg(feature = "graphics")]
            Sides::Picture(..) => {}
        }
        record
    }

    fn bytes(&self, bytes: &[u8]) -> Bytes {
        match str::from_utf8(bytes) {
            // Escape sequences can scatter a secret through a stream in any order.
            _ if !self.secrets.is_empty() => Bytes::Withheld(bytes.len()),
            Ok(text) => Bytes::Text(text.to_owned()),
            Err(_) => Bytes::Base64(BASE64_STANDARD.encode(bytes)),
        }
    }

    /// The rows that differ from `last`, or from a blank screen if there is none of this size.
    fn screen(&mut self, screen: &Screen, last: Option<Screen>) -> ScreenRecord {
        let last = last.filter(|it| (it.cols(), it.rows()) == (screen.cols(), screen.rows()));
        let changed = (0..screen.rows()).filter(|row| match &last {
            Some(last) => !screen.same_row(*row, last),
            None => screen.used_cols(*row) > 0,
        });
        let lines = changed.map(|row| (row.to_string(), Span::of_row(screen, row)));
        let cursor = screen.cursor();
        ScreenRecord {
            name: None,
            cols: screen.cols(),
            rows: screen.rows(),
            cursor: screen.cursor_visible().then_some((cursor.row, cursor.col)),
            title: screen.title().to_owned(),
            light: screen.theme() == Theme::Light,
            lines: lines.collect(),
            #[cfg(feature = "graphics")]
            images: self.images.add(screen),
        }
    }
}

fn micros(time: Duration) -> u64 {
    time.as_micros() as u64
}

fn looks_the_same(a: &Screen, b: &Screen) -> bool {
    (a.cursor(), a.cursor_visible(), a.title()) == (b.cursor(), b.cursor_visible(), b.title())
        && a.theme() == b.theme()
        && a.same_cells(b)
}
