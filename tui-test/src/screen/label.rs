//! Where a label such as `alpha-2` or `notes.txt` ends.

use unicode_normalization::UnicodeNormalization;

fn is_word(c: char) -> bool {
    c.is_alphanumeric() || c == '_'
}

/// Whether a label goes on past `edge`, given the characters beyond it, nearest first.
pub(crate) fn label_continues(edge: Option<char>, mut beyond: impl Iterator<Item = char>) -> bool {
    edge.is_some_and(is_word)
        && match beyond.next() {
            Some('-' | '.') => beyond.next().is_some_and(is_word),
            // The label was cut short, so it is a longer one.
            Some('…') => true,
            next => next.is_some_and(is_word),
        }
}

pub(super) fn has_label(text: &str, label: &str) -> bool {
    text.match_indices(label).any(|(at, _)| {
        !label_continues(label.chars().next(), text[..at].chars().rev())
            && !label_continues(label.chars().last(), text[at + label.len()..].chars())
    })
}

/// How much of its surroundings a label is, from least to most.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Fit {
    Part,
    Word,
    /// All of a table's cell, marks such as `>` aside.
    Cell,
    Row,
}

pub(super) fn is_border(c: char) -> bool {
    matches!(c, '│' | '┃' | '║')
}

/// Each place at which `label` is in the text of a row.
pub(super) fn fits<'a>(text: &'a str, label: &'a str) -> impl Iterator<Item = (usize, Fit)> + 'a {
    let has_words = |text: &str| text.contains(char::is_alphanumeric);
    text.match_indices(label).map(move |(at, _)| {
        let (left, right) = (&text[..at], &text[at + label.len()..]);
        let is_cut = label_continues(label.chars().next(), left.chars().rev())
            || label_continues(label.chars().last(), right.chars())
            || (label.starts_with(|c: char| c.is_ascii_digit()) && left.ends_with(['-', '+', '−']));
        let near_left = (left.rsplit("  ").next()).and_then(|it| it.rsplit(is_border).next());
        let near_right = (right.split("  ").next()).and_then(|it| it.split(is_border).next());
        let [near_left, near_right] = [near_left, near_right].map(Option::unwrap_or_default);
        // `c++` and `.git` are other names than `c` and `git`.
        let is_joined = near_right.starts_with(|c: char| c.is_ascii_punctuation())
            || near_left.ends_with(['.', '/', '_', '-', '@', '#']);
        let fit = match () {
            () if is_cut => Fit::Part,
            () if is_joined || has_words(near_left) || has_words(near_right) => Fit::Word,
            () if has_words(left) || has_words(right) => Fit::Cell,
            () => Fit::Row,
        };
        (at, fit)
    })
}

/// How well `label` names a row with this text, if it is there as whole words.
pub(crate) fn fit(text: &str, label: &str) -> Option<Fit> {
    let label = plain(label.trim());
    (fits(text, &label).map(|it| it.1).max()).filter(|it| *it > Fit::Part)
}

/// In one normal form, and with a space for each kind of blank.
pub(super) fn plain(text: &str) -> String {
    let each = text.nfc();
    each.map(|c| if c.is_whitespace() { ' ' } else { c })
        .collect()
}

#[test]
fn a_label_fits_a_row_a_cell_or_words() {
    for (row, wanted) in [
        ("❯ plum", Some(Fit::Row)),
        ("│[ ] plum ✓   │", Some(Fit::Row)),
        ("3  plum│ripe", Some(Fit::Cell)),
        ("plum jam", Some(Fit::Word)),
        ("plum/", Some(Fit::Word)),
        ("plum jam  plum", Some(Fit::Cell)),
        ("plums", None),
        ("plum…", None),
    ] {
        assert_eq!(fit(row, "plum"), wanted, "{row}");
    }
    assert_eq!(
        ["> -1", "- 1"].map(|row| fit(row, "1")),
        [None, Some(Fit::Row)]
    );
}
