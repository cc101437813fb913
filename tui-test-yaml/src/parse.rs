//! From the parser's events to a tree, within the limits.

use std::collections::HashMap;
use std::rc::Rc;

use saphyr_parser::{Event, Marker, Parser, ScalarStyle, ScanError};

use crate::{Error, Fault, MAX_DEPTH, MAX_EXPANSION, Node, Place, Value};

/// The size that each value counts for, besides its text.
const NODE_WEIGHT: usize = 16;

/// A list or mapping whose end is still to come.
struct Open {
    place: Place,
    anchor: usize,
    children: Vec<Rc<Node>>,
}

/// The one document in `text`; `None` if it is empty.
pub fn parse(text: &str) -> Result<Option<Rc<Node>>, Error> {
    let mut open: Vec<Open> = Vec::new();
    let mut anchors: HashMap<usize, Rc<Node>> = HashMap::new();
    let (mut root, mut expansion) = (None, 0);
    for event in Parser::new_from_str(text) {
        let (event, span) = event.map_err(|error| syntax(&error, text))?;
        let place = place_of(&span.start);
        let (node, anchor) = match event {
            Event::Scalar(text, style, anchor, tag) => {
                // `!foo` is a tag on nothing, where its writer most likely meant text.
                if let Some(tag) = tag
                    .as_ref()
                    .filter(|_| text.is_empty() && style == ScalarStyle::Plain)
                {
                    let message = format!("`{tag}` is read as a tag, with no value");
                    return Err(Error::new(Fault::Syntax, place, message));
                }
                let weight = NODE_WEIGHT + text.len();
                let value = match tag {
                    Some(tag) if !tag.is_yaml_core_schema() => {
                        Value::Tagged(format!("{tag} {text}"))
                    }
                    tag => Value::Scalar(text.into(), style == ScalarStyle::Plain && tag.is_none()),
                };
                (
                    Rc::new(Node {
                        place,
                        value,
                        weight,
                        depth: 0,
                    }),
                    anchor,
                )
            }
            Event::SequenceStart(anchor, _) | Event::MappingStart(anchor, _) => {
                if open.len() == MAX_DEPTH {
                    return Err(too_deep(place));
                }
                open.push(Open {
                    place,
                    anchor,
                    children: Vec::new(),
                });
                continue;
            }
            Event::SequenceEnd | Event::MappingEnd => {
                let Some(Open {
                    place,
                    anchor,
                    children,
                }) = open.pop()
                else {
                    continue;
                };
                let weight = NODE_WEIGHT + children.iter().map(|it| it.weight).sum::<usize>();
                let depth = 1 + children.iter().map(|it| it.depth).max().unwrap_or(0);
                let value = match event {
                    Event::SequenceEnd => Value::List(children),
                    _ => Value::Map(children),
                };
                (
                    Rc::new(Node {
                        place,
                        value,
                        weight,
                        depth,
                    }),
                    anchor,
                )
            }
            Event::Alias(anchor) => {
                let endless = || {
                    Error::new(
                        Fault::Expansion,
                        place,
                        "this alias is inside the value that it names",
                    )
                };
                let node = anchors.get(&anchor).ok_or_else(endless)?;
                expansion += node.weight;
                if expansion > MAX_EXPANSION {
                    let message = format!(
                        "aliases expand past the limit of {} MiB",
                        MAX_EXPANSION >> 20
                    );
                    return Err(Error::new(Fault::Expansion, place, message));
                }
                if open.len() + node.depth > MAX_DEPTH {
                    return Err(too_deep(place));
                }
                (Rc::clone(node), 0)
            }
            _ => continue,
        };
        if anchor != 0 {
            anchors.insert(anchor, Rc::clone(&node));
        }
        match open.last_mut() {
            Some(parent) => parent.children.push(node),
            None if node.is_null() => {}
            None if root.is_none() => root = Some(node),
            None => {
                return Err(Error::new(
                    Fault::Syntax,
                    node.place,
                    "a second document starts here, after `---`",
                ));
            }
        }
    }
    Ok(root)
}

fn place_of(marker: &Marker) -> Place {
    Place(marker.line().max(1), marker.col() + 1)
}

fn too_deep(place: Place) -> Error {
    let message = format!("lists and mappings nest deeper than the limit of {MAX_DEPTH}");
    Error::new(Fault::Depth, place, message)
}

/// What copying from a web page or a chat leaves behind, of which the parser names only the effect.
fn pasted_in(text: &str, before: Place) -> Option<Error> {
    let lines: Vec<&str> = text.lines().take(before.0).collect();
    let fence = lines.iter().position(|line| line.starts_with("```"));
    let fence = fence.map(|index| {
        (
            Place(index + 1, 1),
            "this Markdown fence is not YAML; remove it and its pair",
        )
    });
    let space = lines
        .iter()
        .enumerate()
        .rev()
        .take(2)
        .find_map(|(index, line)| {
            let (head, _) = line.split_once('\u{a0}')?;
            let is_structure = head.trim().is_empty() || head.ends_with([':', '-']);
            is_structure.then(|| {
                (
                    Place(index + 1, head.chars().count() + 1),
                    "this is a no-break space, where YAML needs a plain one",
                )
            })
        });
    fence
        .or(space)
        .map(|(place, message)| Error::new(Fault::Syntax, place, message))
}

fn syntax(error: &ScanError, text: &str) -> Error {
    let place = place_of(error.marker());
    if let Some(error) = pasted_in(text, place) {
        return error;
    }
    // The scanner looks ahead, so it can meet its own limit before we meet ours.
    match error.info().contains("recursion limit") {
        true => too_deep(place),
        false => Error::new(
            Fault::Syntax,
            place,
            format!("this is not valid YAML: {}", error.info()),
        ),
    }
}
