//! Ten bugs that `scripts/explore-bugs` builds into a copy of this app. `BUG` names one, or `all`.

use std::sync::LazyLock;
use std::sync::atomic::{AtomicBool, Ordering};

use crossterm::event::{Event, KeyCode};

use crate::app::{App, Mode};
use crate::mail;

static BUG: LazyLock<String> = LazyLock::new(|| std::env::var("BUG").unwrap_or_default());
static HAD_ARCHIVE: LazyLock<bool> = LazyLock::new(|| mail::path("Archive").exists());
static WAS_RESIZED: AtomicBool = AtomicBool::new(false);

/// Called with each event, before the app handles it.
pub fn strike(app: &App, event: &Event) {
    let had_archive = *HAD_ARCHIVE;
    let key = event.as_key_press_event().map(|it| it.code);
    let (cols, rows) = event.as_resize_event().unwrap_or((u16::MAX, u16::MAX));
    let folder = match &app.mode {
        Mode::Folders(list) => list.selected(),
        _ => None,
    };
    let was_resized = WAS_RESIZED.load(Ordering::Relaxed);
    let is_resized = folder.is_some() && (was_resized || event.is_resize());
    WAS_RESIZED.store(is_resized, Ordering::Relaxed);
    let (row, is_enter) = (app.table.selected(), key == Some(KeyCode::Enter));
    let is_searching = matches!(app.mode, Mode::Search);
    let is_reading = matches!(app.mode, Mode::Reading);
    let last = app.query.chars().last().unwrap_or_default();
    let has_emoji = app.query.chars().any(|it| it > '\u{1f000}');

    let (is_dialog, is_wide) = (folder.is_some(), last > '⺀');
    let has_no_match = app.shown.is_empty() && last != '\0';
    let has_trash = mail::path("Trash").exists();

    bug("narrow", 1, cols < 8);
    bug("low-dialog", 2, is_dialog && rows < 5);
    bug("long-query", 1, is_searching && app.query.chars().count() > 60);
    bug("erase-wide", 2, is_searching && is_wide && key == Some(KeyCode::Backspace));
    bug("hang-reading", 3, is_reading && row == Some(3) && key == Some(KeyCode::PageDown));
    bug("after-restart", 4, had_archive && folder == Some(0) && key == Some(KeyCode::Down));
    bug("emoji-dialog", 4, has_emoji && is_dialog && cols < 30);
    bug("move-no-match", 5, is_enter && is_dialog && has_no_match);
    bug("trash-then-file", 7, is_enter && folder == Some(1) && has_trash);
    bug("resize-then-trash", 7, is_enter && folder == Some(2) && was_resized && row == Some(2));
}

/// The number is the fewest steps that bring it about, where `/` and the text after it are one.
#[track_caller]
fn bug(name: &str, _shortest: u8, is_due: bool) {
    let strikes = is_due && [name, "all"].contains(&BUG.as_str());
    while strikes && name.starts_with("hang") {
        std::thread::park();
    }
    assert!(!strikes, "the planted bug `{name}`");
}
