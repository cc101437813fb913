//! The text on a screen that is most like a needle.

use unicode_normalization::UnicodeNormalization;

use super::haystack::{Haystack, Layout};
use crate::screen::{Area, Position, Screen};

/// Only this much of a needle is compared, which bounds the time taken.
const LONGEST_NEEDLE: usize = 100;
/// How far a near miss is extended at each end to show whole words.
const CONTEXT: usize = 16;

pub(super) struct Near {
    pub(super) text: String,
    /// Never empty.
    pub(super) cells: Vec<Position>,
    /// How many characters differ, case aside.
    pub(super) distance: usize,
}

pub(super) fn nearest(needle: &str, screen: &Screen, area: &Area) -> Option<Near> {
    let fold = |c: char| c.to_lowercase().next().unwrap_or(c);
    let needle: Vec<char> = needle.trim().nfc().take(LONGEST_NEEDLE).map(fold).collect();
    let hay = Haystack::new(screen, area, Layout::default());
    let one_line = !needle.contains(&'\n');

    // For each prefix of the needle: the fewest edits that turn it into text ending here, and
    // where that text starts.
    let fresh = |start| (0..=needle.len()).map(|edits| (edits, start)).collect();
    let mut column: Vec<(usize, usize)> = fresh(0);
    let mut best = (needle.len() * 2 / 5 + 1, 0..0);
    for (at, c) in hay.text.char_indices() {
        let end = at + c.len_utf8();
        if c == '\n' && one_line {
            column = fresh(end);
            continue;
        }
        let c = fold(c);
        let mut diagonal = std::mem::replace(&mut column[0], (0, end));
        let mut above = column[0];
        for (cell, wanted) in column[1..].iter_mut().zip(&needle) {
            let replaced = (diagonal.0 + usize::from(*wanted != c), diagonal.1);
            let skipped = if cell.0 < above.0 { *cell } else { above };
            above = if replaced.0 <= skipped.0 + 1 {
                replaced
            } else {
                (skipped.0 + 1, skipped.1)
            };
            diagonal = std::mem::replace(cell, above);
        }
        // On a tie the longer text from the same start wins: "item 9" and not "item ".
        if above.0 < best.0 || above.0 == best.0 && above.1 == best.1.start && !best.1.is_empty() {
            best = (above.0, above.1..end);
        }
    }

    let (distance, bytes) = best;
    let text = hay.text[bytes.clone()].trim_start();
    let start = bytes.end - text.len();
    let end = start + text.trim_end().len();
    if start == end {
        return None;
    }
    let bytes =
        start - word_len(hay.text[..start].chars().rev())..end + word_len(hay.text[end..].chars());
    Some(Near {
        cells: hay.positions(&bytes),
        text: hay.text[bytes].to_owned(),
        distance,
    })
}

fn word_len(chars: impl Iterator<Item = char>) -> usize {
    let word = chars.take(CONTEXT).take_while(|c| c.is_alphanumeric());
    word.map(char::len_utf8).sum()
}
