//! The summary page: one file, with the run as JSON and a script that draws it.
//!
//! The script only ever sets text, so nothing that a program prints can become markup. The page's
//! policy forbids loading anything from the network.

use std::collections::HashMap;
use std::sync::Arc;

use serde::Serialize;

use super::events::Events;
use super::media::Media;
use super::run::{RunFile, to_json};
use super::timeline::{Chapter, TICKS_PER_SECOND, Timeline};
use crate::screen::{Screen, Theme, printable};
use crate::trace::{Line, Span};

/// Marks a page as ours to replace.
pub(super) const GENERATOR: &str = r#"<meta name="generator" content="tui-test">"#;

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; \
                      img-src data: file: 'self'; media-src blob: file: 'self'";

pub(super) fn escape(text: &str) -> String {
    let text = printable(text).replace('&', "&amp;");
    text.replace('<', "&lt;").replace('"', "&quot;")
}

pub(super) fn document(title: &str, body: &str) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n{GENERATOR}\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{}</title>\n<style>\n{}</style>\n{body}\n</html>\n",
        escape(title),
        include_str!("style.css"),
    )
}

/// What the script reads.
#[derive(Serialize)]
struct Data<'a> {
    run: &'a RunFile,
    notes: &'a [Line],
    ticks: u64,
    rate: u64,
    /// Each one's tick, screen, chapter and time on a virtual clock.
    shots: Vec<(u64, usize, usize, Option<u64>)>,
    chapters: Vec<Chapter<'a>>,
    /// Each one's name, time and screen.
    stills: Vec<(&'a str, u64, usize)>,
    failure: Option<usize>,
    media: &'a Media,
    #[cfg(feature = "graphics")]
    images: std::collections::BTreeMap<String, super::images::Source>,
    rows: Vec<Vec<Span>>,
    screens: Vec<PageScreen>,
}

#[derive(Serialize)]
struct PageScreen {
    cols: u16,
    /// Indexes into [`Data::rows`], where each row is stored once.
    rows: Vec<usize>,
    cursor: Option<(u16, u16)>,
    title: String,
    light: bool,
    terminal: Option<usize>,
    #[cfg(feature = "graphics")]
    images: Vec<crate::trace::Piece>,
}

pub(super) fn summary(
    run: &RunFile,
    events: &Events,
    timeline: &Timeline,
    media: &Media,
) -> String {
    let (mut rows, mut screens) = (Vec::new(), Vec::new());
    let (mut known_rows, mut known_screens) = (HashMap::new(), HashMap::new());
    let mut add = |screen: &Screen, terminal| {
        *known_screens
            .entry(std::ptr::from_ref(screen))
            .or_insert_with(|| {
                let indexes = (0..).zip(screen.shared_rows()).map(|(row, line)| {
                    *known_rows.entry(Arc::as_ptr(line)).or_insert_with(|| {
                        rows.push(Span::of_row(screen, row));
                        rows.len() - 1
                    })
                });
                let cursor = screen.cursor();
                screens.push(PageScreen {
                    cols: screen.cols(),
                    rows: indexes.collect(),
                    cursor: screen.cursor_visible().then_some((cursor.row, cursor.col)),
                    title: screen.title().to_owned(),
                    light: screen.theme() == Theme::Light,
                    terminal,
                    #[cfg(feature = "graphics")]
                    images: events.images.pieces(screen),
                });
                screens.len() - 1
            })
    };
    let mut drawn = |at: usize| {
        add(
            &events.screens[at].screen,
            Some(events.screens[at].terminal),
        )
    };
    let shots = timeline.shots.iter();
    let shots = shots
        .map(|it| (it.tick, drawn(it.screen), it.chapter, it.clock))
        .collect();
    let mut chapters = timeline.chapters.clone();
    for it in &mut chapters {
        (it.before, it.after) = (it.before.map(&mut drawn), it.after.map(&mut drawn));
    }
    let stills = events.stills.iter();
    let stills = stills.map(|(name, it)| (&**name, it.time, add(&it.screen, None)));
    let data = Data {
        run,
        notes: &events.notes,
        ticks: timeline.ticks,
        rate: TICKS_PER_SECOND,
        shots,
        chapters,
        stills: stills.collect(),
        failure: events.failure.as_ref().map(|screen| add(screen, None)),
        media,
        #[cfg(feature = "graphics")]
        images: (events.images).sources(screens.iter().rev().flat_map(|it| &it.images)),
        rows,
        screens,
    };
    let body = format!(
        "{}<script type=\"application/json\" id=\"data\">{}</script>\n<script>\n{}{}{}</script>",
        include_str!("summary.html"),
        to_json(&data).replace('<', "\\u003c"),
        include_str!("screen.js"),
        include_str!("sections.js"),
        include_str!("player.js"),
    );
    let title = format!("{}: {}", run.verdict.word(), run.name);
    document(&title, &body)
}
