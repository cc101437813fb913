//! Reads a YAML file into a tree that knows its lines. Internal to `tui-test`: it may change in
//! any release.
//!
//! It is a crate of its own because `workflows!` reads a manifest when it is compiled, and the
//! library reads it again when it runs. A scalar stays the text it was written as, so `no`, `010`
//! and `1.50` are never turned into something else.

mod decode;
mod parse;

use std::collections::HashSet;
use std::fs::File;
use std::io::Read;
use std::path::Path;
use std::rc::Rc;

/// The size of the largest file.
pub const MAX_BYTES: usize = 4 << 20;
/// The deepest nesting of lists and mappings.
pub const MAX_DEPTH: usize = 64;
/// The most that aliases may add, counting 1 for each byte of text and 16 for each value.
pub const MAX_EXPANSION: usize = 16 << 20;

/// A line and a column, both from 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Place(pub usize, pub usize);

impl Place {
    /// The start of the file.
    pub const START: Place = Place(1, 1);
}

/// Which rule a file breaks.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fault {
    /// It cannot be opened or read.
    Unreadable,
    /// It is neither UTF-8 nor UTF-16.
    Encoding,
    /// It is not one YAML document.
    Syntax,
    /// It is past [`MAX_BYTES`].
    Size,
    /// It is past [`MAX_DEPTH`].
    Depth,
    /// It is past [`MAX_EXPANSION`].
    Expansion,
}

/// Why a file gives no tree.
#[derive(Debug)]
pub struct Error {
    /// The rule.
    pub fault: Fault,
    /// Where it is broken.
    pub place: Place,
    /// What is wrong.
    pub message: String,
}

impl Error {
    fn new(fault: Fault, place: Place, message: impl Into<String>) -> Self {
        Self {
            fault,
            place,
            message: message.into(),
        }
    }
}

/// One value. An alias shares the node of its anchor.
#[derive(Debug)]
pub struct Node {
    /// Where it starts.
    pub place: Place,
    /// What it holds.
    pub value: Value,
    /// Its size and depth with every alias written out.
    weight: usize,
    depth: usize,
}

/// The shapes of YAML.
#[derive(Debug)]
pub enum Value {
    /// The text, and whether it was written bare, without quotes or a block marker.
    Scalar(String, bool),
    /// A scalar after a tag of the writer's own, such as `!ls -l`. The tag is in the text.
    Tagged(String),
    /// A list.
    List(Vec<Rc<Node>>),
    /// Keys and values in turn, as written.
    Map(Vec<Rc<Node>>),
}

impl Node {
    /// A scalar's text.
    pub fn text(&self) -> Option<&str> {
        match &self.value {
            Value::Scalar(text, _) => Some(text),
            _ => None,
        }
    }

    /// Whether it is one of these words, written bare.
    pub fn is_bare(&self, words: &[&str]) -> bool {
        matches!(&self.value, Value::Scalar(text, true) if words.contains(&text.as_str()))
    }

    /// Whether YAML reads it as no value.
    pub fn is_null(&self) -> bool {
        self.is_bare(&["", "~", "null", "Null", "NULL"])
    }

    /// A list's items.
    pub fn items(&self) -> Option<&[Rc<Node>]> {
        match &self.value {
            Value::List(items) => Some(items),
            _ => None,
        }
    }

    /// A list's items, or else this alone.
    pub fn as_list(&self) -> Vec<&Node> {
        self.items()
            .map_or(vec![self], |items| items.iter().map(|it| &**it).collect())
    }

    /// Whether it is null, or a list of nothing.
    pub fn is_empty(&self) -> bool {
        self.is_null() || self.as_list().is_empty()
    }

    /// A mapping's own entries, repeats included, and then those that `<<` adds to them.
    pub fn entries(&self) -> Option<Vec<(&Node, &Node)>> {
        let Value::Map(nodes) = &self.value else {
            return None;
        };
        let (mut entries, mut merged) = (Vec::new(), Vec::new());
        for pair in nodes.chunks_exact(2) {
            let sources = pair[1].items().unwrap_or(&pair[1..]);
            let are_maps = || sources.iter().all(|it| matches!(it.value, Value::Map(_)));
            if pair[0].is_bare(&["<<"]) && are_maps() {
                merged.extend(sources.iter().filter_map(|it| it.entries()).flatten());
            } else {
                entries.push((&*pair[0], &*pair[1]));
            }
        }
        let mut seen: HashSet<_> = entries.iter().map(|(key, _)| key.text()).collect();
        entries.extend(
            merged
                .into_iter()
                .filter(|(key, _)| seen.insert(key.text())),
        );
        Some(entries)
    }

    /// The value of a mapping's key.
    pub fn get(&self, key: &str) -> Option<&Node> {
        let mut entries = self.entries()?.into_iter();
        entries
            .find(|(it, _)| it.text() == Some(key))
            .map(|(_, value)| value)
    }
}

/// The text of a file, with `\n` ending its lines.
pub fn read(path: &Path) -> Result<String, Error> {
    let mut bytes = Vec::new();
    File::open(path)
        .and_then(|file| file.take(MAX_BYTES as u64 + 1).read_to_end(&mut bytes))
        .map_err(|cause| {
            Error::new(
                Fault::Unreadable,
                Place::START,
                format!("the file cannot be read: {cause}"),
            )
        })?;
    if bytes.len() > MAX_BYTES {
        let message = format!(
            "the file is larger than the limit of {} MiB",
            MAX_BYTES >> 20
        );
        return Err(Error::new(Fault::Size, Place::START, message));
    }
    decode::decode(&bytes)
}

pub use parse::parse;
