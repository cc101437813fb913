//! The summary page: one file, with the run as JSON and a script that draws it.
//!
//! The script only ever sets text, so nothing that a program prints can become markup. The page's
//! policy forbids loading anything from the network.

use std::collections::{BTreeMap, HashMap};
use std::sync::Arc;

use serde::Serialize;

use super::events::Events;
use super::files::Files;
use super::media::Media;
use super::run::{RunFile, to_json};
use super::shell::shell_word;
use super::timeline::{Chapter, TICKS_PER_SECOND, Timeline};
use crate::screen::{Screen, Theme, printable};
use crate::trace::{Line, Record, Span};

/// Marks a page as ours to replace.
pub(super) const GENERATOR: &str = r#"<meta name="generator" content="tui-test">"#;

const POLICY: &str = "default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'; \
                      img-src data: file: 'self'; media-src blob: file: 'self'";

/// Each part uses those before it.
const SCRIPT: &str = concat!(
    include_str!("common.js"),
    include_str!("cells.js"),
    include_str!("screen.js"),
    include_str!("view.js"),
    include_str!("snapshots.js"),
    include_str!("failure.js"),
    include_str!("sections.js"),
    include_str!("steps.js"),
    include_str!("player.js"),
    include_str!("navigation.js"),
);

pub(super) fn escape(text: &str) -> String {
    let text = printable(text).replace('&', "&amp;");
    text.replace('<', "&lt;").replace('"', "&quot;")
}

pub(super) fn document(title: &str, body: &str) -> String {
    format!(
        "<!doctype html>\n<html lang=\"en\">\n<meta charset=\"utf-8\">\n{GENERATOR}\n\
         <meta http-equiv=\"Content-Security-Policy\" content=\"{POLICY}\">\n\
         <meta name=\"viewport\" content=\"width=device-width, initial-scale=1\">\n\
         <title>{}</title>\n<style>\n{}</style>\n<script>\n{}</script>\n{body}\n</html>\n",
        escape(title),
        concat!(
            include_str!("style.css"),
            include_str!("summary.css"),
            include_str!("screen.css")
        ),
        include_str!("theme.js"),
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
    /// The chapter of the failure in the headline.
    blamed: usize,
    snapshots: Vec<Snapshot<'a>>,
    /// By terminal, quoted for a shell.
    commands: BTreeMap<usize, String>,
    files: &'a Files,
    index: Option<String>,
    media: &'a Media,
    #[cfg(feature = "graphics")]
    images: BTreeMap<String, super::images::Source>,
    rows: Vec<Vec<Span>>,
    screens: Vec<PageScreen>,
}

#[derive(Serialize)]
struct Snapshot<'a> {
    name: &'a str,
    file: &'a str,
    step: Option<u64>,
    /// The stored side and the new one.
    screens: [Option<usize>; 2],
    cells: Option<&'a [(u32, u32)]>,
    first_difference: Option<[&'a str; 2]>,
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

fn command(note: &Line) -> Option<(usize, String)> {
    let Record::Launch { command } = &note.record else {
        return None;
    };
    let words: Vec<String> = command.iter().map(|it| shell_word(it)).collect();
    Some((note.terminal.unwrap_or(0), words.join(" ")))
}

pub(super) fn summary(
    run: &RunFile,
    events: &Events,
    timeline: &Timeline,
    media: &Media,
    files: &Files,
    index: Option<String>,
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
    let snapshots = events.mismatches.iter().map(|it| Snapshot {
        name: &it.record.name,
        file: &it.record.file,
        step: it.record.step,
        screens: (it.screens.each_ref()).map(|side| side.as_ref().map(|it| add(it, None))),
        cells: it.cells.as_deref(),
        first_difference: it.first_difference(),
    });
    let snapshots = snapshots.collect();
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
        blamed: timeline.headline_chapter(run),
        snapshots,
        commands: events.notes.iter().filter_map(command).collect(),
        files,
        index,
        media,
        #[cfg(feature = "graphics")]
        images: (events.images).sources(screens.iter().rev().flat_map(|it| &it.images)),
        rows,
        screens,
    };
    let body = format!(
        "{}<script type=\"application/json\" id=\"data\">{}</script>\n<script>\n{SCRIPT}</script>",
        include_str!("summary.html"),
        to_json(&data).replace('<', "\\u003c"),
    );
    let title = format!("{}: {}", run.verdict.word(), run.name);
    document(&title, &body)
}
