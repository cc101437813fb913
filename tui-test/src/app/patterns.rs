//! Moves that most terminal apps need, to build helpers from.
//!
//! Each looks before it acts, waits for the effect of each key, and has a bound. Like a method of
//! [`Terminal`], it panics at the caller's line when it fails.

use std::hash::{DefaultHasher, Hash, Hasher};

use crate::condition::Short;
use crate::error::OrPanic;
use crate::step::{KeyName, Select, Step};
use crate::trace::HelperGuard;
use crate::{Condition, IntoKey, Key, Region, Screen, Terminal, gone, predicate, text};

/// The most presses in one direction.
const MAX_PRESSES: usize = 2000;

/// Moves a list's selection to the row with this text, by the up and down arrows.
///
/// It learns what marks the selection, a style or a pointer such as `>`, from what its own keys
/// change, so it moves the selection even if that is on the row already. The list may scroll, wrap
/// or run from the bottom up. It must be on the screen, and have the focus.
///
/// A row or a table's cell that is exactly `row` wins at once. One that only has its words wins if
/// no other in the whole list has them. Otherwise it fails, and lists the rows.
///
/// ```no_run
/// # fn f(term: &mut tui_test::Terminal) {
/// tui_test::patterns::select(term, "plum");
/// term.press("enter").until("You chose plum");
/// # }
/// ```
#[track_caller]
pub fn select(term: &mut Terminal, row: &str) {
    term.step(&Step::Select(Short(row.to_owned().into())));
}

/// As [`select`], with other keys: `select_with(term, "plum", "k", "j")`.
#[track_caller]
pub fn select_with(term: &mut Terminal, row: &str, back: impl IntoKey, forward: impl IntoKey) {
    let (row, keys) = (row.to_owned(), Some([key(back), key(forward)].map(KeyName)));
    term.step(&Step::Select(Short(Select { row, keys })));
}

/// Moves the selection of a list, which may scroll or wrap around, until `selected` holds.
///
/// It works from any start: it presses `back` to one end and then `forward` to the other. An end
/// is where the `list` region, styles included, stays the same after a key, so leave any clock or
/// spinner out of it. It fails after 2,000 presses in one direction.
///
/// ```no_run
/// # use tui_test::{Region, Terminal, patterns, text};
/// # fn f(term: &mut Terminal) {
/// patterns::seek(term, Region::first_cols(30), "k", "j", text("> beta").whole_word());
/// # }
/// ```
#[track_caller]
pub fn seek(
    term: &mut Terminal,
    list: Region,
    back: impl IntoKey,
    forward: impl IntoKey,
    selected: impl Into<Condition>,
) {
    let (back, forward, selected) = (key(back), key(forward), selected.into());
    let _step = step("seek", &selected);
    // A list that is not there never changes, which would pass for both of its ends.
    if list.bounds(&term.screen()).is_none() {
        let list = list.clone();
        term.wait_for(predicate(format!("a list in {list}"), move |screen| {
            list.bounds(screen).is_some()
        }));
    }
    if !walk(term, &list, back, &selected) && !walk(term, &list, forward, &selected) {
        panic!("no row shows {selected}, pressing {back} and then {forward} to the list's ends");
    }
}

/// Presses `next` until `focused` holds, looking before each press. It fails when the screen
/// comes back to one it has shown, or after 2,000 presses.
#[track_caller]
pub fn cycle_focus(term: &mut Terminal, next: impl IntoKey, focused: impl Into<Condition>) {
    let (next, focused) = (key(next), focused.into());
    let _step = step("cycle_focus", &focused);
    if !walk(term, &Region::all(), next, &focused) {
        panic!("pressed {next} all the way round, and never saw {focused}");
    }
}

/// Waits for `dialog`, and only then presses `answer` and waits for the dialog to go.
#[track_caller]
pub fn confirm(term: &mut Terminal, dialog: impl Into<Condition>, answer: impl IntoKey) {
    let dialog = dialog.into();
    let _step = step("confirm", &dialog);
    term.wait_for(&dialog);
    term.press(answer).until(gone(dialog));
}

/// Counts the matches of `item`, runs `action`, and waits until there are more. Returns how many.
#[track_caller]
pub fn count_rises(
    term: &mut Terminal,
    item: impl Into<Condition>,
    action: impl FnOnce(&mut Terminal),
) -> usize {
    let item = item.into();
    let _step = step("count_rises", &item);
    let before = item.find(&term.screen()).len();
    action(term);
    term.wait_for(item.clone().at_least(before + 1));
    item.find(&term.screen()).len()
}

/// Counts the matches of `item`, runs `action`, and waits until there are fewer. Returns how many.
#[track_caller]
pub fn count_falls(
    term: &mut Terminal,
    item: impl Into<Condition>,
    action: impl FnOnce(&mut Terminal),
) -> usize {
    let item = item.into();
    let _step = step("count_falls", &item);
    let before = item.find(&term.screen()).len();
    assert!(before > 0, "the count of {item} cannot fall: there is none");
    action(term);
    term.wait_gone(item.clone().at_least(before));
    item.find(&term.screen()).len()
}

/// Text inside any one drawn box, however the program has wrapped it over the box's rows.
///
/// For a box with a known title, `text(..).wrapped().within(Region::boxed(title))` does the same
/// and explains a miss.
#[track_caller]
pub fn in_a_box(wanted: impl Into<String>) -> Condition {
    let wanted = wanted.into();
    assert!(
        !wanted.trim().is_empty(),
        "cannot look for empty text in a box"
    );
    let wrapped = text(&wanted).wrapped();
    predicate(format!("{wanted:?} in a box"), move |screen| {
        let mut boxes = screen.boxes().into_iter();
        boxes.any(|inside| wrapped.clone().within(inside).holds(screen))
    })
}

/// Presses `key` until `target` holds. False at the end, or on coming round again.
#[track_caller]
fn walk(term: &mut Terminal, region: &Region, key: Key, target: &Condition) -> bool {
    let mut screen = term.screen();
    let mut seen = Vec::new();
    for _ in 0..=MAX_PRESSES {
        // Either verdict may rest on a screen that the program is about to paint over.
        if target.holds(&screen) || seen.contains(&look(&screen, region)) {
            term.settle();
            screen = term.screen();
            if target.holds(&screen) {
                return true;
            }
            if seen.contains(&look(&screen, region)) {
                return false;
            }
        }
        seen.push(look(&screen, region));
        term.press(key);
        screen = term.screen();
    }
    panic!("pressed {key} {MAX_PRESSES} times, and never saw {target}");
}

/// A digest of a region's text and styles, and of the cursor if it is there.
fn look(screen: &Screen, region: &Region) -> u64 {
    let mut digest = DefaultHasher::new();
    let (rows, cols) = region.bounds(screen).unwrap_or_default();
    for row in rows.clone() {
        for cell in cols.clone().filter_map(|col| screen.cell(row, col)) {
            (cell.text(), cell.style()).hash(&mut digest);
        }
    }
    let cursor = screen.cursor();
    let inside = rows.contains(&cursor.row) && cols.contains(&cursor.col);
    (inside && screen.cursor_visible())
        .then_some(cursor)
        .hash(&mut digest);
    digest.finish()
}

#[track_caller]
fn key(key: impl IntoKey) -> Key {
    key.into_key().or_panic()
}

#[track_caller]
fn step(name: &str, about: &Condition) -> HelperGuard {
    HelperGuard::enter(name, &[about.to_string()])
}
