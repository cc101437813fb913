//! Reads `events.jsonl`. Unknown events and fields are skipped, as is a last line that is cut short.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use super::mismatch::Mismatch;
use super::run::read_file;
use crate::error::{Error, Result};
use crate::screen::{Cell, Position, Row, Screen, Status, Theme};
use crate::trace::{EVENTS, Line, Record, ScreenRecord, Span, StepRecord};

const MAX_BYTES: u64 = 512 << 20;

/// Each screen takes a pointer a row, however short its line in the file.
const MAX_ROWS: usize = 32 << 20;

/// Well above what the emulator puts in a cell. Each mark is drawn, so more could take minutes.
const MAX_IN_CELL: usize = 32;

/// Of the snapshots that did not match, the first are shown.
const MAX_MISMATCHES: usize = 200;

pub(super) type Step = Line<StepRecord>;

/// A screen, and when and where it was drawn.
pub(super) struct TimedScreen {
    pub time: u64,
    pub clock: Option<u64>,
    pub terminal: usize,
    pub screen: Screen,
}

#[derive(Default)]
pub(super) struct Events {
    /// By time.
    pub screens: Vec<TimedScreen>,
    pub steps: Vec<Step>,
    pub stills: Vec<(String, TimedScreen)>,
    pub failure: Option<Screen>,
    pub mismatches: Vec<Mismatch>,
    /// Launches, exits, checks, crashes, notices and losses.
    pub notes: Vec<Line>,
    #[cfg(feature = "graphics")]
    pub images: super::images::ImageStore,
}

impl Events {
    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(EVENTS);
        // A run may be killed before it has written any.
        let bytes = match path.exists() {
            true => read_file(&path, MAX_BYTES)?,
            false => Vec::new(),
        };
        let mut events = Self {
            #[cfg(feature = "graphics")]
            images: super::images::ImageStore::new(folder),
            ..Self::default()
        };
        events
            .parse(&bytes)
            .map(|()| events)
            .map_err(|(line, problem)| {
                let path = path.display();
                Error::new(format!("failed to read `{path}`: line {line}: {problem}"))
            })
    }

    fn parse(&mut self, bytes: &[u8]) -> Result<(), (usize, String)> {
        let (mut steps, mut latest, mut rows) = (BTreeMap::new(), HashMap::new(), 0);
        for (number, text) in (1..).zip(bytes.split_inclusive(|byte| *byte == b'\n')) {
            let line: Line = match serde_json::from_slice(text) {
                Ok(line) => line,
                Err(_) if !text.ends_with(b"\n") || text.trim_ascii().is_empty() => continue,
                Err(error) => return Err((number, describe(&error))),
            };
            let (time, clock, terminal) = (line.time, line.clock, line.terminal.unwrap_or(0));
            let mut draw = |record: &ScreenRecord, last: Option<&Screen>| {
                let screen = screen(record, last).map_err(|it| (number, it.to_owned()))?;
                #[cfg(feature = "graphics")]
                let screen =
                    (self.images.place(screen, &record.images)).map_err(|it| (number, it))?;
                rows += usize::from(screen.rows());
                if rows > MAX_ROWS {
                    return Err((number, "the trace has too many screens".to_owned()));
                }
                Ok(TimedScreen {
                    time,
                    clock,
                    terminal,
                    screen,
                })
            };
            match line.record {
                Record::Screen(record) => {
                    let drawn = draw(&record, latest.get(&terminal))?;
                    latest.insert(terminal, drawn.screen.clone());
                    self.screens.push(drawn);
                }
                Record::Still(record) => {
                    let drawn = draw(&record, None)?;
                    self.stills.push((record.name.unwrap_or_default(), drawn));
                }
                Record::Failure(record) => self.failure = Some(draw(&record, None)?.screen),
                Record::Snapshot(record) if self.mismatches.len() < MAX_MISMATCHES => {
                    let mismatch = Mismatch::of_texts(record, latest.get(&terminal));
                    #[cfg(feature = "graphics")]
                    let mismatch = mismatch
                        .with_pictures(&mut self.images)
                        .map_err(|it| (number, it))?;
                    self.mismatches.push(mismatch);
                }
                Record::Step(step) => drop(steps.insert(
                    step.id,
                    Line::new(time, line.terminal, step).at_clock(clock),
                )),
                Record::Resize { .. } | Record::Snapshot(_) | Record::Skipped => {}
                _ => self.notes.push(line),
            }
        }
        self.screens.sort_by_key(|drawn| drawn.time);
        self.steps = steps.into_values().collect();
        Ok(())
    }
}

/// Without serde's own place, which is always on line 1.
fn describe(error: &serde_json::Error) -> String {
    match error.to_string().rsplit_once(" at line ") {
        Some((problem, _)) if error.is_data() => problem.to_owned(),
        _ => format!("bad JSON at column {}", error.column()),
    }
}

fn screen(record: &ScreenRecord, last: Option<&Screen>) -> Result<Screen, &'static str> {
    let (cols @ 1..=1000, rows @ 1..=1000) = (record.cols, record.rows) else {
        return Err("a screen's `cols` and `rows` must be from 1 to 1000");
    };
    let mut lines = match last.filter(|last| (last.cols(), last.rows()) == (cols, rows)) {
        Some(last) => last.shared_rows().to_vec(),
        None => vec![Arc::default(); rows.into()],
    };
    for (number, spans) in &record.lines {
        let line = number.parse().ok().and_then(|it: usize| lines.get_mut(it));
        *line.ok_or("a row is not on the screen")? = Arc::new(row(spans, cols));
    }
    let (row, col) = record.cursor.unwrap_or_default();
    let status = Status {
        cursor: Position::new(row.min(rows - 1), col.min(cols - 1)),
        cursor_visible: record.cursor.is_some(),
        title: record.title.as_str().into(),
        theme: if record.light {
            Theme::Light
        } else {
            Theme::Dark
        },
        ..Status::default()
    };
    Ok(Screen::new(cols, lines.into(), status))
}

fn row(spans: &[Span], cols: u16) -> Row {
    let (mut row, mut room) = (Row::default(), usize::from(cols));
    for span in spans {
        // No cell holds one, and in the cast it would act on the viewer's terminal.
        let text = &*span.text.replace(char::is_control, "\u{fffd}");
        let cell = Cell {
            style: span.style(),
            ..Cell::BLANK
        };
        let mut push = |text, width: u8| {
            if let Some(left) = room.checked_sub(width.into()) {
                row.push_character(Cell {
                    text,
                    width,
                    ..cell
                });
                room = left;
            }
        };
        match span.width {
            Some(width) => {
                let end = text.char_indices().nth(MAX_IN_CELL);
                let text = end.map_or(text, |(end, _)| &text[..end]);
                push(text, width.clamp(1, 2) as u8);
            }
            None if text.is_ascii() => {
                let text = &text[..text.len().min(room)];
                row.push_ascii(Cell { text, ..cell });
                room -= text.len();
            }
            None => text.split_inclusive(|_| true).for_each(|c| push(c, 1)),
        }
    }
    row.finish(false)
}
