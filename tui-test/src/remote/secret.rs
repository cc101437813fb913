//! Tells a password prompt from other places where a person types.

use once_cell::sync::Lazy;
use regex::Regex;

use crate::input::{Key, parse_keys, spell_keys};
use crate::process::LineMode;
use crate::screen::{Position, Screen};
use crate::step::Step;

const MASKS: [&str; 4] = ["*", "•", "●", "∙"];

static PROMPT: Lazy<Regex> = Lazy::new(|| {
    let asks = r"pass(word|phrase|code)|\bpin\b|\bsecret\b|\btoken\b|\bapi[ _-]?key\b";
    Regex::new(&format!(r"(?i)({asks}).{{0,120}}[:?>›»][\s*•●∙]*$")).expect("a valid regex")
});

fn first_prompt_row(screen: &Screen) -> Option<u16> {
    (0..screen.rows()).find(|row| PROMPT.is_match(screen.row_str(*row)))
}

/// Whether what is typed now is a secret: the terminal collects a line without echo, or the cursor
/// follows a prompt that asks for one.
pub(super) fn is_asked_for(screen: &Screen, mode: Option<&LineMode>) -> bool {
    let Position { row, col } = screen.cursor();
    let cells = (0..col).filter_map(|col| screen.cell(row, col));
    let before_cursor: String = cells.map(|cell| cell.text()).collect();
    // A program that draws its own cursor leaves the real one anywhere.
    let is_on_any_row = || first_prompt_row(screen).is_some();
    mode.is_some_and(|mode| mode.is_cooked() && !mode.echoes())
        || PROMPT.is_match(&before_cursor)
        || (!screen.cursor_visible() && is_on_any_row())
}

/// Whether all of a step's text has gone into a field above the one that asks for a password, as
/// a login form's name does.
pub(super) fn went_above_prompt(step: &Step, before: &Screen, after: &Screen) -> bool {
    let typed: String = keys_of(step)
        .iter()
        .filter_map(|key| key.as_text())
        .collect();
    let copies_above = |screen: &Screen| {
        let rows = 0..first_prompt_row(screen)?;
        Some(
            rows.filter(|row| screen.row_str(*row).contains(&typed))
                .count(),
        )
    };
    // One or two letters could be part of anything.
    typed.chars().count() > 2
        && typed == leading_text(step)
        && first_prompt_row(before) == first_prompt_row(after)
        && copies_above(after) > copies_above(before)
}

/// Whether the program answered `typed` by drawing masks in its place. One mask alone could be a
/// tick in a box, so a first letter is known for a secret only when the second has been typed.
pub fn was_masked(typed: &str, before: &Screen, after: &Screen) -> bool {
    let (old, new, length) = (before.text(), after.text(), typed.chars().count());
    let rose_by = |text: &str| {
        new.matches(text)
            .count()
            .saturating_sub(old.matches(text).count())
    };
    // Overlapping copies count, so that a third mask shows as well as a second.
    let runs = |text: &str, run: &str| {
        text.char_indices()
            .filter(|(at, _)| text[*at..].starts_with(run))
            .count()
    };
    let rose_by_any = |run: &str| runs(&new, run) > runs(&old, run);
    let in_a_row = |mask: &&str| {
        !typed.contains(*mask)
            && rose_by(mask) == length
            && rose_by_any(&mask.repeat(length.max(2)))
    };
    length > 0 && MASKS.iter().any(in_a_row)
}

/// Whether two or more of the `typed` keys have come out as masks, when the program lags behind.
pub(super) fn some_were_masked(typed: &str, before: &str, after: &str) -> bool {
    let rose_by = |text: &str| {
        let count = |screen: &str| screen.matches(text).count();
        count(after).saturating_sub(count(before))
    };
    MASKS.iter().any(|mask| {
        (2..=typed.chars().count()).contains(&rose_by(mask))
            && rose_by(&mask.repeat(2)) > 0
            && rose_by(typed) == 0
    })
}

/// Whether `text` could give away the length of a password.
pub fn has_masks(text: &str) -> bool {
    MASKS.iter().any(|mask| text.contains(&mask.repeat(2)))
}

/// Whether two texts differ in masks and blanks at most.
pub(super) fn same_but_for_masks(one: &str, two: &str) -> bool {
    let counts = |c: &char| !c.is_whitespace() && !MASKS.iter().any(|it| it.starts_with(*c));
    one.chars().filter(counts).eq(two.chars().filter(counts))
}

/// The text that a step types before its first other key.
pub fn leading_text(step: &Step) -> String {
    let text_of = |key: &Key| key.as_text();
    keys_of(step).iter().map_while(text_of).collect()
}

fn keys_of(step: &Step) -> Vec<Key> {
    match step {
        Step::Keys(keys) => parse_keys(keys),
        Step::Press(key) => vec![*key],
        Step::Type(text) | Step::TypeSlowly { text, .. } | Step::Paste(text) => {
            text.chars().map(Key::char).collect()
        }
        Step::Submit(line) => line.chars().map(Key::char).chain([Key::ENTER]).collect(),
        _ => Vec::new(),
    }
}

/// The steps to keep for one that was made at a password prompt. All of its text is left out: what
/// follows Ctrl-U or Enter may be the password again.
pub fn conceal(step: Step) -> Vec<Step> {
    let keys = keys_of(&step);
    let is_edit = |key: &Key| key.as_text().is_some() || *key == Key::BACKSPACE;
    if !keys.iter().any(is_edit) {
        return vec![step];
    }
    let typed = |key: &Key| key.as_text().unwrap_or('\x7f');
    keys.chunk_by(|one, two| is_edit(one) == is_edit(two))
        .map(|run| match is_edit(&run[0]) {
            true => Step::Secret(run.iter().map(typed).collect()),
            false => Step::Keys(spell_keys(run)),
        })
        .collect()
}
