//! Conditions on text that is not on the screen: what was printed, or has scrolled away.

use std::borrow::Cow;
use std::ops::Range;

use super::haystack::Layout;
use super::search::{Count, Search, has_word};
use super::{Condition, Node};
use crate::screen::label_continues;

impl Condition {
    /// Where a match ends in `text`, if the condition asks only that some text be somewhere. One
    /// that names a region, a style or a count needs a screen.
    pub(crate) fn end_in_text(&self, text: &str) -> Option<usize> {
        let anywhere = |it: &&Search| !it.is_placed() && it.count == Count::AtLeast(1);
        let searches = self.searches().into_iter().filter(anywhere);
        searches.filter_map(|search| search.end_in(text)).min()
    }

    /// Whether any text that the condition asks for is in `text`, in whatever place or style.
    pub(crate) fn mentions(&self, text: &str) -> bool {
        match &self.0 {
            Node::Search(search) => search.end_in(text).is_some(),
            Node::Gone(_) => false,
            _ => self.parts().iter().any(|part| part.mentions(text)),
        }
    }
}

impl Search {
    /// The end of the line on which the first match ends.
    fn end_in(&self, text: &str) -> Option<usize> {
        // A flood is searched piece by piece, and most pieces are quickly ruled out.
        let is_missing = |word: &String| word.is_ascii() && !has_word(text, word);
        if (self.pattern.words()).is_some_and(|words| words.iter().any(is_missing)) {
            return None;
        }
        let hay = normalized(text, self.pattern.layout());
        let is_whole = |found: &Range<usize>| {
            let (inside, before) = (&hay[found.clone()], hay[..found.start].chars().rev());
            !label_continues(inside.chars().next(), before)
                && !label_continues(inside.chars().next_back(), hay[found.end..].chars())
        };
        let mut from = 0;
        let found = loop {
            let found = self.pattern.find_at(&hay, from)?;
            if !found.is_empty() && (!self.whole_word || is_whole(&found)) {
                break found;
            }
            from = found.start + hay[found.start..].chars().next()?.len_utf8();
        };
        // Normalizing moves bytes, but not line ends.
        let line = hay[..found.end]
            .trim_end_matches('\n')
            .matches('\n')
            .count();
        let end = text.match_indices('\n').nth(line);
        Some(end.map_or(text.len(), |(at, _)| at + 1))
    }
}

fn normalized(text: &str, layout: Layout) -> Cow<'_, str> {
    match (text.is_ascii(), layout.fold_case) {
        (true, false) => text.into(),
        (true, true) => text.to_ascii_lowercase().into(),
        _ => {
            let mut out = String::with_capacity(text.len());
            (text.split_inclusive('\n')).for_each(|line| layout.append(&mut out, line));
            out.into()
        }
    }
}
