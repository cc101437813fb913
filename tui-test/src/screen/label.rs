//! Where a label such as `alpha-2` or `notes.txt` ends.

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
