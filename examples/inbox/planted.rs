//! Ten bugs that `scripts/explore-bugs` builds into a copy of this app. `BUG` switches one on.
//! The number after each is the fewest steps that bring it about.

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

    let strikes = match BUG.as_str() {
        "narrow" => cols < 8,                                                           // 1
        "low-dialog" => folder.is_some() && rows < 5,                                   // 2
        "long-query" => is_searching && app.query.chars().count() > 60,                 // 2
        "erase-wide" => is_searching && key == Some(KeyCode::Backspace) && last > '⺀', // 3
        "hang-reading" => is_reading && row == Some(3) && key == Some(KeyCode::PageDown), // 3
        "after-restart" => had_archive && folder == Some(0) && key == Some(KeyCode::Down), // 5
        "emoji-dialog" => has_emoji && folder.is_some() && cols < 30,                   // 5
        "move-no-match" => is_enter && folder.is_some() && app.shown.is_empty() && last != '\0', // 6
        "trash-then-file" => is_enter && folder == Some(1) && mail::path("Trash").exists(), // 7
        "resize-then-trash" => is_enter && folder == Some(2) && was_resized && row == Some(2), // 7
        _ => false,
    };
    while strikes && BUG.starts_with("hang") {
        std::thread::park();
    }
    assert!(!strikes, "the planted bug `{}`", *BUG);
}
