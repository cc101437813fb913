//! A snapshot that did not match, with both of its sides, so that a run explains itself without the source.

#[cfg(feature = "graphics")]
use crate::screen::Image;

/// Of each side of a text.
const MAX_TEXT: usize = 1 << 20;

/// How many equal lines are kept above the first that differs.
const CONTEXT: usize = 5;

#[derive(Clone)]
pub(crate) struct Mismatch {
    pub name: String,
    /// The stored file's name, without its directory.
    pub file: String,
    pub sides: Sides,
}

/// The stored side, unless the snapshot is new, and then this run's.
#[derive(Clone)]
pub(crate) enum Sides {
    Text(Option<String>, String),
    /// Also by how much a channel may be off.
    #[cfg(feature = "graphics")]
    Picture(Option<Image>, Image, u8),
}

impl Sides {
    pub fn text(stored: Option<&str>, new: &str) -> Self {
        let mut texts = [stored.unwrap_or_default(), new];
        if texts.iter().any(|it| it.len() > MAX_TEXT) {
            texts = near_first_difference(texts).map(|text| {
                let end = (0..=MAX_TEXT).rfind(|end| text.is_char_boundary(*end));
                &text[..end.unwrap_or(0)]
            });
        }
        Self::Text(stored.map(|_| texts[0].into()), texts[1].into())
    }

    pub(super) fn bytes(&self) -> usize {
        match self {
            Self::Text(stored, new) => stored.iter().chain([new]).map(String::len).sum(),
            #[cfg(feature = "graphics")]
            Self::Picture(stored, new, _) => {
                stored.iter().chain([new]).map(|it| it.rgba().len()).sum()
            }
        }
    }
}

/// Both texts, from a few lines above the first in which they differ.
pub(crate) fn near_first_difference(texts: [&str; 2]) -> [&str; 2] {
    let [stored, new] = texts.map(|it| it.split_inclusive('\n'));
    let equal = stored.clone().zip(new).take_while(|(a, b)| a == b).count();
    let start = (stored.take(equal.saturating_sub(CONTEXT)).map(str::len)).sum();
    texts.map(|it| &it[start..])
}

#[test]
fn a_long_text_is_kept_from_near_its_first_difference() {
    let long = |word: &str| ["same\n".repeat(300_000), word.into(), "é".repeat(MAX_TEXT)].concat();
    let Sides::Text(Some(stored), new) = Sides::text(Some(&long("old")), &long("newer")) else {
        panic!("a side is lost");
    };
    assert!(stored.starts_with(&("same\n".repeat(CONTEXT) + "oldé")));
    assert!(new.starts_with(&("same\n".repeat(CONTEXT) + "neweré")));
    assert!(stored.len().max(new.len()) <= MAX_TEXT);
    let short = "same\n".repeat(20);
    assert_eq!(Sides::text(Some(&short), &short).bytes(), 2 * short.len());
}
