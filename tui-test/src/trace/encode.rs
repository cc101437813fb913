//! Events as lines of JSON. Every text passes through the secrets here.

use std::collections::HashMap;
use std::os::unix::process::ExitStatusExt;
use std::sync::Arc;
use std::time::Instant;

use serde_json::{Map, Value, json};

use super::Secrets;
use super::log::{Entry, Event};
use super::steps::Step;
use crate::screen::{Color, Screen, Style, Underline, shown};

pub(crate) const ATTRIBUTES: [(&str, u8); 6] = [
    ("bold", Style::BOLD),
    ("dim", Style::DIM),
    ("italic", Style::ITALIC),
    ("inverse", Style::INVERSE),
    ("strikethrough", Style::STRIKETHROUGH),
    ("blinking", Style::BLINKING),
];

pub(crate) const UNDERLINES: [(&str, Underline); 5] = [
    ("single", Underline::Single),
    ("double", Underline::Double),
    ("curly", Underline::Curly),
    ("dotted", Underline::Dotted),
    ("dashed", Underline::Dashed),
];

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
        at.saturating_duration_since(self.began).as_micros() as u64
    }

    fn line(&self, kind: &str, at: Instant, terminal: usize, mut fields: Value) -> String {
        if let Some(fields) = fields.as_object_mut() {
            fields.retain(|_, it| !it.is_null() && it.as_array().is_none_or(|it| !it.is_empty()));
        }
        // These three come first, for a person who reads the file.
        let (time, fields) = (self.time(at), fields.to_string());
        let (comma, rest) = (if fields == "{}" { "" } else { "," }, &fields[1..]);
        format!("{{\"time\":{time},\"type\":\"{kind}\",\"terminal\":{terminal}{comma}{rest}\n")
    }

    pub fn step(&self, step: &Step, origin: Option<&str>) -> String {
        let hide = |text: &str| self.secrets.text(text);
        let helpers = step.helpers.iter().map(|call| {
            json!({"id": call.id, "label": hide(&call.label), "location": call.location.to_string()})
        });
        let fields = json!({
            "id": step.id,
            "label": hide(&step.label),
            "description": step.description.as_deref().map(hide),
            "location": step.place(origin),
            "helpers": helpers.collect::<Vec<_>>(),
            "wait": step.is_wait.then_some(true),
            "sent": step.sent.map(|at| self.time(at)),
            "end": step.end.map(|at| self.time(at)),
            "key_to_screen": step.key_to_screen.map(|it| it.as_micros() as u64),
            "clicks": step.clicks,
        });
        self.line("step", step.at, step.terminal, fields)
    }

    /// `None` for a screen that shows nothing new.
    pub fn entry(&mut self, entry: &Entry) -> Option<String> {
        let hide = |text: &str| self.secrets.text(text);
        let whole = |screen| screen_json(&self.secrets.screen(screen), None);
        let (kind, fields) = match &entry.event {
            Event::Launch(command) => {
                let command: Vec<_> = command.iter().map(|word| hide(word)).collect();
                ("launch", json!({"command": command}))
            }
            Event::Exit(it) => ("exit", json!({"code": it.code(), "signal": it.signal()})),
            Event::Resize(cols, rows) => ("resize", json!({"cols": cols, "rows": rows})),
            Event::Notice(text) => ("notice", json!({"text": hide(text)})),
            Event::Output(bytes) => ("output", self.bytes(bytes)),
            Event::Input(bytes) => ("input", self.bytes(bytes)),
            Event::Still(name, screen) => {
                let mut fields = whole(screen);
                fields["name"] = hide(name).into();
                ("still", fields)
            }
            Event::Failure(screen) => ("failure", whole(screen)),
            Event::Check {
                name,
                ok,
                detail,
                step,
            } => (
                "check",
                json!({"name": hide(name), "ok": ok, "detail": hide(detail), "step": step}),
            ),
            Event::Screen(screen) => {
                let screen = self.secrets.screen(screen);
                let last = self.screens.get(&entry.terminal);
                if last.is_some_and(|last| looks_the_same(last, &screen)) {
                    return None;
                }
                let fields = screen_json(&screen, last);
                self.screens.insert(entry.terminal, screen);
                ("screen", fields)
            }
        };
        #[cfg(feature = "graphics")]
        let fields = match &entry.event {
            Event::Screen(screen) | Event::Still(_, screen) | Event::Failure(screen) => {
                let mut fields = fields;
                fields["images"] = self.images.json(screen);
                fields
            }
            _ => fields,
        };
        Some(self.line(kind, entry.at, entry.terminal, fields))
    }

    fn bytes(&self, bytes: &[u8]) -> Value {
        match str::from_utf8(bytes) {
            // Escape sequences can scatter a secret through a stream in any order.
            _ if !self.secrets.is_empty() => json!({"withheld": bytes.len()}),
            Ok(text) => json!({"text": text}),
            Err(_) => json!({"base64": base64(bytes)}),
        }
    }
}

fn looks_the_same(a: &Screen, b: &Screen) -> bool {
    (a.cursor(), a.cursor_visible(), a.title()) == (b.cursor(), b.cursor_visible(), b.title())
        && a.same_cells(b)
}

/// The rows that differ from `last`, or from a blank screen if there is none of this size.
fn screen_json(screen: &Screen, last: Option<&Screen>) -> Value {
    let last = last.filter(|it| (it.cols(), it.rows()) == (screen.cols(), screen.rows()));
    let changed = (0..screen.rows()).filter(|row| match last {
        Some(last) => !screen.same_row(*row, last),
        None => screen.used_cols(*row) > 0,
    });
    let lines = changed.map(|row| (row.to_string(), row_json(screen, row)));
    let cursor = screen.cursor();
    let mut fields = json!({
        "cols": screen.cols(),
        "rows": screen.rows(),
        "cursor": screen.cursor_visible().then_some([cursor.row, cursor.col]),
        "title": Some(screen.title()).filter(|title| !title.is_empty()),
    });
    fields["lines"] = Value::Object(lines.collect());
    fields
}

/// A row as spans. One with a `width` is a single character; in any other, each takes one cell.
pub(crate) fn row_json(screen: &Screen, row: u16) -> Value {
    let mut spans: Vec<(String, Style, Option<u16>)> = Vec::new();
    for cell in (0..screen.used_cols(row)).filter_map(|col| screen.cell(row, col)) {
        let text = shown(cell);
        let is_simple = text.len() == 1 || text.chars().count() == 1;
        let width = Some(cell.width()).filter(|width| *width != 1 || !is_simple);
        match spans.last_mut() {
            _ if cell.width() == 0 => {}
            Some((run, style, None)) if width.is_none() && *style == cell.style() => *run += text,
            _ => spans.push((text.to_owned(), cell.style(), width)),
        }
    }
    spans.into_iter().map(span_json).collect()
}

fn span_json((text, style, width): (String, Style, Option<u16>)) -> Value {
    let mut span = Map::new();
    let mut set = |key: &str, value: Option<Value>| span.extend(value.map(|it| (key.into(), it)));
    set("text", Some(text.into()));
    set("width", width.map(Value::from));
    set("fg", color_json(style.fg));
    set("bg", color_json(style.bg));
    set("underline_color", color_json(style.underline_color));
    let underline = UNDERLINES.iter().find(|(_, it)| *it == style.underline);
    set("underline", underline.map(|(name, _)| (*name).into()));
    for (name, _) in ATTRIBUTES.iter().filter(|(_, bit)| style.flags & bit != 0) {
        set(name, Some(true.into()));
    }
    Value::Object(span)
}

fn color_json(color: Color) -> Option<Value> {
    match color {
        Color::Default => None,
        Color::Indexed(index) => Some(index.into()),
        Color::Rgb(..) => Some(color.to_string().into()),
    }
}

pub(crate) fn base64(bytes: &[u8]) -> String {
    const DIGITS: &[u8] = b"ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";
    let mut text = Vec::with_capacity(bytes.len().div_ceil(3) * 4);
    for group in bytes.chunks(3) {
        let byte = |at: usize| {
            if at < group.len() {
                group[at].into()
            } else {
                0
            }
        };
        let bits: usize = byte(0) << 16 | byte(1) << 8 | byte(2);
        let digit = |shift: usize| DIGITS[bits >> shift & 63];
        let mut digits = [digit(18), digit(12), digit(6), digit(0)];
        if group.len() < 3 {
            digits[group.len() + 1..].fill(b'=');
        }
        text.extend_from_slice(&digits);
    }
    String::from_utf8(text).unwrap_or_default()
}
