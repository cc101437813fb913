//! The run as an asciinema cast, version 2, in real time.
//!
//! It is drawn from the trace's screens rather than copied from the program's output. So it has no
//! secret and no sequence that would act on the viewer's terminal, and it survives a gap.

use std::fmt::Write;

use serde::Serialize;

use super::events::Events;
use super::run::{RunFile, to_json};
use crate::screen::{Screen, Style, printable, sgr};

#[derive(Serialize)]
struct Header<'a> {
    version: u8,
    width: u16,
    height: u16,
    timestamp: Option<u64>,
    title: &'a str,
}

pub(super) fn cast(run: &RunFile, events: &Events) -> String {
    let size = |screen: &Screen| (screen.cols(), screen.rows());
    let first = events.screens.first();
    let (width, height) = first.map_or((80, 24), |drawn| size(&drawn.screen));
    let header = Header {
        version: 2,
        width,
        height,
        timestamp: run.started,
        title: &run.name,
    };
    let mut cast = to_json(&header) + "\n";
    let mut line = |time: u64, kind: &str, data: &str| {
        cast += &(to_json(&(time as f64 / 1e6, kind, data)) + "\n");
    };

    let screens = events.screens.iter();
    let screens = screens.map(|drawn| (drawn.time, drawn.terminal, Ok(&drawn.screen)));
    let steps = events.steps.iter().map(|step| {
        let label = step
            .record
            .description
            .as_ref()
            .unwrap_or(&step.record.label);
        (step.time, step.terminal.unwrap_or(0), Err(label))
    });
    let mut moments: Vec<_> = screens.chain(steps).collect();
    moments.sort_by_key(|(time, ..)| *time);

    // A cast has one screen: it follows the terminal that was last opened or used.
    let mut latest = std::collections::HashMap::new();
    let (mut active, mut shown) = (0, None::<&Screen>);
    for (time, terminal, moment) in moments {
        match moment {
            Ok(screen) if latest.insert(terminal, screen).is_some() => {}
            Ok(_) => active = terminal,
            Err(label) => {
                line(time, "m", &printable(label));
                active = terminal;
            }
        }
        let Some(&screen) = latest.get(&active) else {
            continue;
        };
        if shown.map_or((width, height), size) != size(screen) {
            line(time, "r", &format!("{}x{}", screen.cols(), screen.rows()));
        }
        if !shown.is_some_and(|shown| std::ptr::eq(shown, screen)) {
            let last = shown.filter(|shown| size(shown) == size(screen));
            line(time, "o", &paint(screen, last));
        }
        shown = Some(screen);
    }
    cast
}

/// The output that turns `last` into `screen`.
fn paint(screen: &Screen, last: Option<&Screen>) -> String {
    let mut out = String::new();
    for row in (0..screen.rows()).filter(|row| !last.is_some_and(|it| screen.same_row(*row, it))) {
        let _ = write!(out, "\x1b[{}H\x1b[2K", row + 1);
        let mut pen = Style::PLAIN;
        for cell in (0..screen.used_cols(row)).filter_map(|col| screen.cell(row, col)) {
            if cell.style() != pen {
                pen = cell.style();
                out += &sgr(pen);
            }
            out += cell.text();
        }
        out += "\x1b[m";
    }
    let (cursor, mode) = (
        screen.cursor(),
        ['l', 'h'][usize::from(screen.cursor_visible())],
    );
    out + &format!("\x1b[{};{}H\x1b[?25{mode}", cursor.row + 1, cursor.col + 1)
}
