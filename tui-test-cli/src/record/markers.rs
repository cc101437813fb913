//! Text that shows an action has had its effect: new, unique, and not our own echo.

use std::cmp::Reverse;
use std::ops::Range;
use std::sync::LazyLock;
use std::time::Duration;

use regex::Regex;

use tui_test::__private::engine::ScreenExt;
use tui_test::{Condition, Position, Screen, gone, text};

use super::actions::Action;

const MAX_WORDS: usize = 3;
const LONGEST: usize = 40;
const MAX_MARKERS: usize = 100;

/// Text drawn this close together counts as drawn at once.
const ONE_FRAME: Duration = Duration::from_millis(5);

/// A marker may not share this many characters in a row with a password.
const SECRET_PIECE: usize = 4;

#[derive(Clone, Debug)]
pub(super) struct Marker {
    pub text: String,
    /// The action took it away.
    pub gone: bool,
    /// How long after the input it was drawn.
    pub delay: Duration,
}

impl Marker {
    pub fn condition(&self) -> Condition {
        let found = text(&self.text);
        if self.gone { gone(found) } else { found }
    }

    /// Whether it marks the change from one screen's text to the other's.
    pub fn marks(&self, before: &str, after: &str) -> bool {
        let text = &self.text;
        match self.gone {
            true => before.contains(text) && !after.contains(text),
            false => !before.contains(text) && after.matches(text).count() == 1,
        }
    }
}

/// A few words in a row, with the blanks between them.
struct Phrase {
    text: String,
    row: u16,
    cols: Range<u16>,
    words: usize,
}

fn phrases(screen: &Screen) -> Vec<Phrase> {
    let is_gap =
        |text: &str| text == " " || text.starts_with(|c| matches!(c, '\u{2500}'..='\u{259f}'));
    let mut phrases: Vec<Phrase> = Vec::new();
    for row in 0..screen.rows() {
        let text_at = |col| screen.shown_at(row, col);
        let mut col = 0;
        // The phrases that end with the last word.
        let mut open = phrases.len()..phrases.len();
        while let Some(start) = (col..screen.cols()).find(|&col| !is_gap(text_at(col))) {
            col = (start..)
                .find(|&col| is_gap(text_at(col)))
                .unwrap_or(start + 1);
            let word: String = (start..col).map(text_at).collect();
            let gap = |it: &Phrase| (it.cols.end..start).map(text_at).collect::<String>();
            let adjoins = |it: &&Phrase| it.words < MAX_WORDS && gap(it).trim().is_empty();
            let longer = phrases[open].iter().filter(adjoins).map(|it| Phrase {
                text: format!("{}{}{word}", it.text, gap(it)),
                cols: it.cols.start..col,
                words: it.words + 1,
                row,
            });
            let mut new: Vec<Phrase> = longer.collect();
            new.push(Phrase {
                text: word,
                row,
                cols: start..col,
                words: 1,
            });
            open = phrases.len()..phrases.len() + new.len();
            phrases.extend(new);
        }
    }
    phrases
}

/// A second run, moments later on the same machine, would show these the same.
fn is_of_time_or_place(text: &str) -> bool {
    static PATTERN: LazyLock<Regex> = LazyLock::new(|| {
        let clock = r"\d:\d\d|\d{4}[-/]\d|\d[-/.]\d{4}|\b20\d\d\b|\d ?([mµn]?s|m|h|d|secs?|seconds?|mins?|minutes?)\b";
        let calendar =
            r"\b(Mon|Tue|Wed|Thu|Fri|Sat|Sun|Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)\b";
        Regex::new(&format!(r"{clock}|{calendar}|\w@\w|\d\.\d+\.\d")).expect("a valid regex")
    });
    PATTERN.is_match(text)
}

fn gives_away(text: &str, secrets: &[String]) -> bool {
    secrets.iter().any(|secret| {
        let chars: Vec<char> = secret.chars().collect();
        let mut pieces = chars.windows(SECRET_PIECE.min(chars.len()).max(1));
        secret.contains(text) || pieces.any(|piece| text.contains(&String::from_iter(piece)))
    })
}

fn is_fit(text: &str, secrets: &[String]) -> bool {
    let letters = text.chars().filter(|c| c.is_alphanumeric()).count();
    (2..=LONGEST).contains(&text.chars().count())
        && letters >= 2
        && !is_of_time_or_place(text)
        && !gives_away(text, secrets)
}

/// The best first. `line` is what was typed just before the action.
pub(super) fn markers(action: &Action, line: &str, secrets: &[String]) -> Vec<Marker> {
    let (before, after) = (&action.before, &action.after);
    let (old, new) = (before.screen.text(), after.screen.text());
    if old == new {
        return Vec::new();
    }
    let is_echo = |text: &str| {
        let typed = action.typed();
        line.contains(text)
            || typed.split_whitespace().any(|word| text.contains(word))
            || text.split_whitespace().any(|word| typed.contains(word))
    };
    let came = phrases(&after.screen)
        .into_iter()
        .map(|phrase| (phrase, false));
    let went = phrases(&before.screen)
        .into_iter()
        .map(|phrase| (phrase, true));
    let mut found = Vec::new();
    for (
        Phrase {
            text,
            row,
            cols,
            words,
        },
        gone,
    ) in came.chain(went)
    {
        let drawn = cols
            .map(|col| after.changed_at(Position::new(row, col)))
            .max();
        let marker = Marker {
            delay: drawn.unwrap_or_default().saturating_sub(action.sent_at()),
            text,
            gone,
        };
        let text = &marker.text;
        // Typing changes the word under the cursor, which is its echo by another name.
        let is_retyped = gone && !action.typed().is_empty();
        if marker.marks(&old, &new) && is_fit(text, secrets) && !is_echo(text) && !is_retyped {
            found.push((marker, words));
        }
    }
    // What is drawn last shows that all of the work is done. Padding and numbers vary most.
    let last = found
        .iter()
        .filter(|(it, _)| !it.gone)
        .map(|(it, _)| it.delay)
        .max();
    found.sort_by_cached_key(|(marker, words)| {
        let earliness = last
            .unwrap_or_default()
            .saturating_sub(marker.delay)
            .as_millis()
            / ONE_FRAME.as_millis();
        let letters = marker.text.chars().filter(|c| c.is_alphabetic()).count();
        let signs = marker
            .text
            .chars()
            .filter(char::is_ascii_punctuation)
            .count();
        let has_digit = marker.text.contains(|c: char| c.is_ascii_digit());
        (
            marker.gone,
            earliness,
            marker.text.contains("  "),
            has_digit,
            Reverse(letters.min(10).saturating_sub(signs)),
            *words,
        )
    });
    let (came, went): (Vec<_>, Vec<_>) = found.into_iter().map(|it| it.0).partition(|it| !it.gone);
    came.into_iter()
        .take(MAX_MARKERS)
        .chain(went.into_iter().take(MAX_MARKERS))
        .collect()
}

/// The shortest text that is in one place, and whose middle is in the word at `at`.
pub(super) fn label(screen: &Screen, at: Position, secrets: &[String]) -> Option<String> {
    let mut under = phrases(screen);
    under.retain(|it| it.row == at.row && it.cols.contains(&at.col));
    under.sort_by_key(|it| it.words);
    let word = under.first().filter(|it| it.words == 1)?.cols.clone();
    let text = screen.text();
    let is_label = |it: &Phrase| {
        let is_one_label = !it.text.contains("  ");
        let middle = it.cols.start + (it.cols.end - it.cols.start - 1) / 2;
        is_one_label
            && word.contains(&middle)
            && text.matches(&it.text).count() == 1
            && is_fit(&it.text, secrets)
    };
    under.into_iter().find(is_label).map(|it| it.text)
}
