//! Reads `events.jsonl`. Unknown events and fields are skipped, as is a last line that is cut short.

use std::collections::{BTreeMap, HashMap};
use std::path::Path;
use std::sync::Arc;

use serde_json::Value;

use super::run::read_file;
use crate::error::{Error, Result};
use crate::screen::{Cell, Color, Position, Row, Screen, Status, Style};
use crate::trace::{ATTRIBUTES, EVENTS, UNDERLINES};

const MAX_BYTES: u64 = 512 << 20;

/// Each screen takes a pointer a row, however short its line in the file.
const MAX_ROWS: usize = 32 << 20;

/// Well above what the emulator puts in a cell. Each mark is drawn, so more could take minutes.
const MAX_IN_CELL: usize = 32;

/// A screen, and when and where it was drawn.
pub(super) struct TimedScreen {
    pub time: u64,
    pub terminal: u64,
    pub screen: Screen,
}

#[derive(Default)]
pub(super) struct Events {
    /// By time.
    pub screens: Vec<TimedScreen>,
    /// In order, as they are stored.
    pub steps: Vec<Value>,
    pub stills: Vec<(String, TimedScreen)>,
    pub failure: Option<Screen>,
    /// Launches, exits, checks, notices and losses, as they are stored.
    pub notes: Vec<Value>,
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
        for (number, line) in (1..).zip(bytes.split_inclusive(|byte| *byte == b'\n')) {
            let event: Value = match serde_json::from_slice(line) {
                Ok(event) => event,
                Err(_) if !line.ends_with(b"\n") || line.trim_ascii().is_empty() => continue,
                Err(error) => {
                    return Err((number, format!("bad JSON at column {}", error.column())));
                }
            };
            let terminal = event["terminal"].as_u64().unwrap_or(0);
            let mut drawn = |last: Option<&Screen>| {
                let screen = screen(&event, last).map_err(|it| (number, it.to_owned()))?;
                #[cfg(feature = "graphics")]
                let screen = self
                    .images
                    .place(screen, &event)
                    .map_err(|it| (number, it))?;
                rows += usize::from(screen.rows());
                if rows > MAX_ROWS {
                    return Err((number, "the trace has too many screens".to_owned()));
                }
                Ok(TimedScreen {
                    time: time(&event, "time").unwrap_or(0),
                    terminal,
                    screen,
                })
            };
            match event["type"].as_str().unwrap_or_default() {
                "screen" => {
                    let drawn = drawn(latest.get(&terminal))?;
                    latest.insert(terminal, drawn.screen.clone());
                    self.screens.push(drawn);
                }
                "still" => {
                    let name = event["name"].as_str().unwrap_or_default();
                    let still = (name.to_owned(), drawn(None)?);
                    self.stills.push(still);
                }
                "failure" => self.failure = Some(drawn(None)?.screen),
                "step" => drop(steps.insert(event["id"].as_u64(), event)),
                "launch" | "exit" | "check" | "notice" | "dropped" => self.notes.push(event),
                _ => {}
            }
        }
        self.screens.sort_by_key(|drawn| drawn.time);
        self.steps = steps.into_values().collect();
        Ok(())
    }
}

/// A field in microseconds.
pub(super) fn time(event: &Value, key: &str) -> Option<u64> {
    event[key].as_u64()
}

fn small(value: &Value) -> Option<u16> {
    value.as_u64()?.try_into().ok()
}

fn screen(event: &Value, last: Option<&Screen>) -> Result<Screen, &'static str> {
    let side = |key| small(&event[key]).filter(|side| (1..=1000).contains(side));
    let size = side("cols").zip(side("rows"));
    let (cols, rows) = size.ok_or("a screen's `cols` and `rows` must be from 1 to 1000")?;
    let mut lines = match last.filter(|last| (last.cols(), last.rows()) == (cols, rows)) {
        Some(last) => last.shared_rows().to_vec(),
        None => vec![Arc::default(); rows.into()],
    };
    for (number, spans) in event["lines"].as_object().into_iter().flatten() {
        let line = number.parse().ok().and_then(|it: usize| lines.get_mut(it));
        *line.ok_or("a row is not on the screen")? = Arc::new(row(spans, cols));
    }
    let cursor = small(&event["cursor"][0]).zip(small(&event["cursor"][1]));
    let (row, col) = cursor.unwrap_or_default();
    let status = Status {
        cursor: Position::new(row.min(rows - 1), col.min(cols - 1)),
        cursor_visible: cursor.is_some(),
        title: event["title"].as_str().unwrap_or_default().into(),
        ..Status::default()
    };
    Ok(Screen::new(cols, lines.into(), status))
}

fn row(spans: &Value, cols: u16) -> Row {
    let (mut row, mut room) = (Row::default(), usize::from(cols));
    for span in spans.as_array().into_iter().flatten() {
        let text = span["text"].as_str().unwrap_or_default();
        // No cell holds one, and in the cast it would act on the viewer's terminal.
        let text = &*text.replace(char::is_control, "\u{fffd}");
        let cell = Cell {
            style: style(span),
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
        match small(&span["width"]) {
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

fn style(span: &Value) -> Style {
    let mut style = Style::PLAIN;
    for (key, value) in span.as_object().into_iter().flatten() {
        match key.as_str() {
            "text" | "width" => {}
            "fg" => style.fg = color(value),
            "bg" => style.bg = color(value),
            "underline_color" => style.underline_color = color(value),
            "underline" => {
                let known = UNDERLINES.iter().find(|(name, _)| value == name);
                style.underline = known.unwrap_or(&UNDERLINES[0]).1;
            }
            _ => {
                let known = ATTRIBUTES.iter().find(|(name, _)| name == key);
                style.flags |= known.filter(|_| value == true).map_or(0, |(_, bit)| *bit);
            }
        }
    }
    style
}

fn color(value: &Value) -> Color {
    let digits = value.as_str().and_then(|text| text.strip_prefix('#'));
    let rgb = digits.and_then(|digits| u32::from_str_radix(digits, 16).ok());
    match (value.as_u64().map(u8::try_from), rgb.map(u32::to_be_bytes)) {
        (Some(Ok(index)), _) => Color::Indexed(index),
        (_, Some([_, r, g, b])) => Color::Rgb(r, g, b),
        _ => Color::Default,
    }
}
