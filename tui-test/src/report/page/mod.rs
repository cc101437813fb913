//! The summary page: one file, with the run as JSON and a script that draws it.
//!
//! The script only ever sets text, so nothing that a program prints can become markup. The page's
//! policy forbids loading anything from the network.

use std::collections::HashMap;
use std::sync::Arc;

use serde_json::{Value, json};

use super::events::Events;
use super::folder::VIDEO;
use super::media::Media;
use super::run::RunFile;
use super::timeline::{TICKS_PER_SECOND, Timeline};
use crate::screen::{Row, Screen, printable};
use crate::trace::{base64, row_json};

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

/// Screens for the script, with each row stored once.
struct Screens<'a> {
    events: &'a Events,
    rows: Vec<Value>,
    by_address: HashMap<*const Row, usize>,
    screens: Vec<Value>,
    by_index: HashMap<usize, usize>,
}

impl Screens<'_> {
    fn add(&mut self, screen: &Screen) -> usize {
        let rows = (0..).zip(screen.shared_rows()).map(|(row, line)| {
            *self.by_address.entry(Arc::as_ptr(line)).or_insert_with(|| {
                self.rows.push(row_json(screen, row));
                self.rows.len() - 1
            })
        });
        let (rows, cursor) = (rows.collect::<Vec<_>>(), screen.cursor());
        #[cfg(feature = "graphics")]
        let images = self.events.images.json(screen);
        #[cfg(not(feature = "graphics"))]
        let images = json!([]);
        self.screens.push(json!({
            "images": images,
            "cols": screen.cols(),
            "rows": rows,
            "cursor": screen.cursor_visible().then_some([cursor.row, cursor.col]),
            "title": screen.title(),
        }));
        self.screens.len() - 1
    }

    fn drawn(&mut self, index: usize) -> usize {
        let events = self.events;
        if !self.by_index.contains_key(&index) {
            let added = self.add(&events.screens[index].screen);
            self.screens[added]["terminal"] = events.screens[index].terminal.into();
            self.by_index.insert(index, added);
        }
        self.by_index[&index]
    }
}

pub(super) fn summary(
    run: &RunFile,
    events: &Events,
    timeline: &Timeline,
    media: &Media,
) -> String {
    let mut screens = Screens {
        events,
        rows: Vec::new(),
        by_address: HashMap::new(),
        screens: Vec::new(),
        by_index: HashMap::new(),
    };
    let mut drawn = |index| screens.drawn(index);
    let shots = timeline.shots.iter();
    let shots = shots.map(|shot| json!([shot.tick, drawn(shot.screen), shot.chapter]));
    let shots: Value = shots.collect();
    let chapters = timeline.chapters.iter().map(|chapter| {
        json!({
            "step": chapter.step,
            "caption": chapter.caption,
            "failed": chapter.failed,
            "before": chapter.before.map(&mut drawn),
            "after": chapter.after.map(&mut drawn),
            "start": chapter.start,
            "result": chapter.result,
        })
    });
    let chapters: Value = chapters.collect();
    let stills = events.stills.iter().map(
        |(name, drawn)| json!({"name": name, "time": drawn.time, "screen": screens.add(&drawn.screen)}),
    );
    let stills: Value = stills.collect();
    let video = media.video_from.map(
        |from| json!({"from": from, "file": VIDEO, "base64": media.video.as_deref().map(base64)}),
    );
    let mut data = json!({
        "run": run.0,
        "verdict": run.verdict().word(),
        "failure": events.failure.as_ref().map(|screen| screens.add(screen)),
        "notes": events.notes,
        "ticks": timeline.ticks,
        "rate": TICKS_PER_SECOND,
        "mediaNote": media.note,
    });
    #[cfg(feature = "graphics")]
    {
        data["images"] = events.images.sources(&screens.screens);
    }
    // `json!` would copy each of these.
    (data["shots"], data["chapters"], data["stills"]) = (shots, chapters, stills);
    (data["rows"], data["screens"]) = (screens.rows.into(), screens.screens.into());
    data["video"] = video.into();
    let body = format!(
        "{}<script type=\"application/json\" id=\"data\">{}</script>\n<script>\n{}{}{}</script>",
        include_str!("summary.html"),
        data.to_string().replace('<', "\\u003c"),
        include_str!("screen.js"),
        include_str!("sections.js"),
        include_str!("player.js"),
    );
    let title = format!("{}: {}", run.verdict().word(), run.text("name"));
    document(&title, &body)
}
