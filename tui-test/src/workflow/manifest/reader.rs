//! The top of a manifest, and the shapes that values come in. Reading goes on after a mistake, so
//! that all of them are reported together.

use std::collections::{HashMap, HashSet};
use std::path::PathBuf;

use tui_test_yaml::{Node, Place, Value};

use super::problem::{Code, Problem};
use super::{Foreign, Test};
use crate::error::Result;

const LIST: &str = "terminal_workflows";
const SCENARIOS: &str = "terminal_scenarios";
const VERSION: &str = "terminal_workflows_version";

/// Surfaces that Antifailure drives from `workflows`. Those entries are left to it.
const FOREIGN_SURFACES: [&str; 3] = ["web", "desktop", "ios"];

pub(super) const NEEDS_QUOTES: &str = "put it in quotes: YAML reads `#`, `!`, `: `, `[` and `{` as its own, and an empty line is `\"\"`";

#[derive(Default)]
pub(super) struct Reader {
    /// The manifest's.
    pub folder: PathBuf,
    /// As written, with their comments.
    pub lines: Vec<String>,
    pub problems: Vec<Problem>,
    pub warnings: Vec<Problem>,
    /// The variables that hold secrets, as often as they are named.
    pub secrets: Vec<String>,
}

/// What is there, for a message that says what should be.
pub(super) fn found(node: &Node) -> String {
    match &node.value {
        Value::Scalar(text, _) if text.is_empty() => "nothing".to_owned(),
        Value::Scalar(text, _) => crate::step::quoted(text),
        Value::Tagged(text) => format!("the YAML tag in {}", crate::step::quoted(text)),
        Value::List(_) => "a list".to_owned(),
        Value::Map(_) => "a mapping".to_owned(),
    }
}

/// A mapping's entries: the key's text and place, and the value.
pub(super) type Fields<'a> = Vec<(&'a str, Place, &'a Node)>;

/// The candidate that `word` is most likely a typo of.
pub(super) fn nearest<'a>(
    word: &str,
    candidates: impl Iterator<Item = &'a str>,
) -> Option<&'a str> {
    let word: String = word.to_lowercase().chars().take(64).collect();
    let scored = candidates.map(|it| (strsim::osa_distance(&word, it), it));
    let near = scored.filter(|(distance, it)| {
        *distance <= (it.len() / 3).clamp(1, 3) || (it.len() > 2 && word.starts_with(it))
    });
    near.min().map(|(_, it)| it)
}

impl Reader {
    pub fn refuse(
        &mut self,
        code: Code,
        place: Place,
        message: impl Into<String>,
        fix: impl Into<String>,
    ) {
        self.problems.push(Problem::new(code, place, message, fix));
    }

    pub fn warn(&mut self, code: Code, place: Place, message: String, fix: impl Into<String>) {
        self.warnings.push(Problem::new(code, place, message, fix));
    }

    /// Refuses what the engine would.
    pub fn valid(&mut self, verdict: Result<()>, place: Place) -> Option<()> {
        let words =
            |error: crate::Error| Vec::from_iter(error.to_string().split_whitespace()).join(" ");
        verdict
            .map_err(|error| self.refuse(Code::BadValue, place, words(error), "correct this value"))
            .ok()
    }

    /// Refuses a test that lacks any of these keys, each with an example.
    pub fn require(&mut self, test: &Node, noun: &str, keys: &[(&str, &str)]) {
        for (key, example) in keys
            .iter()
            .filter(|(key, _)| test.get(key).is_none_or(Node::is_empty))
        {
            let (message, fix) = (
                format!("this {noun} has no `{key}`"),
                format!("add one, as in `{key}: {example}`"),
            );
            self.refuse(Code::MissingKey, test.place, message, fix);
        }
    }

    pub fn manifest(&mut self, root: Option<&Node>) -> (Vec<Test>, Vec<Foreign>) {
        let entries = root.and_then(Node::entries).unwrap_or_default();
        let under = |name: &'static str| {
            entries
                .iter()
                .filter(move |(key, _)| key.text() == Some(name))
        };
        if let Some((_, version)) = under(VERSION).find(|(_, it)| it.text() != Some("1")) {
            // The rest may mean something else in that version.
            let fix = format!("upgrade tui-test, or write `{VERSION}: 1`");
            self.refuse(
                Code::Version,
                version.place,
                "this tui-test reads only version 1 of the format",
                fix,
            );
            return Default::default();
        }
        let mut items = Vec::new();
        for name in [LIST, SCENARIOS] {
            for (key, _) in under(name).skip(1) {
                self.refuse(
                    Code::RepeatedKey,
                    key.place,
                    format!("`{name}` is given twice"),
                    "join the two lists",
                );
            }
            for (_, list) in under(name).filter(|(_, it)| !it.is_null()) {
                match list.items() {
                    Some(list) => items.extend(list.iter().map(|item| (name, item))),
                    None => {
                        self.wrong_shape(list, name, "a list", "start each entry with `- name:`")
                    }
                }
            }
        }
        let keys = entries
            .iter()
            .filter_map(|(key, _)| Some((key.text()?, key.place)));
        let mut misspelt = keys
            .filter(|(key, _)| ![LIST, SCENARIOS, VERSION].contains(key))
            .filter_map(|(key, place)| {
                let near = nearest(key, [LIST, SCENARIOS].into_iter())?;
                Some((key, place, format!("did you mean `{near}` for `{key}`?")))
            });
        if items.is_empty() && self.problems.is_empty() {
            let usual = format!(
                "list them under the top-level key `{SCENARIOS}`; `tui-test init` writes an example"
            );
            let empty = under(LIST)
                .chain(under(SCENARIOS))
                .next()
                .map_or(Place::START, |it| it.0.place);
            let (_, place, fix) = misspelt.next().unwrap_or(("", empty, usual));
            self.refuse(
                Code::NoWorkflows,
                place,
                "the manifest has no terminal scenarios or workflows",
                fix,
            );
        }
        for (key, place, fix) in misspelt {
            self.warn(
                Code::UnknownKey,
                place,
                format!("nothing under `{key}` is run"),
                fix,
            );
        }
        items.sort_by_key(|(_, item)| item.place);
        let tests: Vec<Test> = items
            .iter()
            .flat_map(|(list, item)| match *list {
                LIST => self.workflow(item).into_iter().collect(),
                _ => self.scenario(item),
            })
            .collect();

        let others: Vec<_> = under("workflows")
            .filter_map(|(_, it)| it.items())
            .flatten()
            .collect();
        let foreign = others.iter().map(|item| self.foreign(item)).collect();
        self.repeated_names(
            items
                .iter()
                .map(|(_, item)| item)
                .chain(&others)
                .filter_map(|item| item.get("name")),
        );
        (tests, foreign)
    }

    fn foreign(&mut self, item: &Node) -> Foreign {
        let value = |key| {
            item.get(key)
                .filter(|it| !it.is_null())
                .and_then(|it| Some((it.text()?, it.place)))
        };
        let (surface, place) = value("surface").unwrap_or(("web", item.place));
        if surface == "terminal" {
            let message = "an entry of `workflows` cannot drive the surface `terminal`";
            self.refuse(
                Code::Surface,
                place,
                message,
                format!("move it to `{LIST}`, and give it a `command`"),
            );
        } else if !FOREIGN_SURFACES.contains(&surface) {
            let fix = "remove the entry; tui-test drives terminals, and leaves `web`, `desktop` and `ios` entries to Antifailure";
            self.refuse(
                Code::Surface,
                place,
                format!("nothing drives the surface `{surface}`"),
                fix,
            );
        }
        Foreign {
            name: value("name").map_or("", |it| it.0).trim().to_owned(),
            surface: surface.to_owned(),
            place,
        }
    }

    fn repeated_names<'a>(&mut self, names: impl Iterator<Item = &'a Node>) {
        let mut names: Vec<_> = names
            .filter_map(|it| Some((it.place, it.text()?.trim())))
            .collect();
        names.sort();
        let mut seen = HashMap::new();
        for (place, name) in names.into_iter().filter(|(_, name)| !name.is_empty()) {
            if let Some(Place(line, _)) = seen.insert(name, place) {
                let message = format!("the name `{name}` is already used at line {line}");
                self.refuse(
                    Code::RepeatedName,
                    place,
                    message,
                    "rename one; all the lists of a manifest share their names",
                );
            }
        }
    }

    pub fn wrong_shape(&mut self, node: &Node, key: &str, wanted: &str, fix: &str) {
        self.refuse(
            Code::BadValue,
            node.place,
            format!("`{key}` takes {wanted}, not {}", found(node)),
            fix,
        );
    }

    /// The entries of a mapping, each key once.
    pub fn mapping<'a>(&mut self, node: &'a Node, key: &str, example: &str) -> Option<Fields<'a>> {
        let Some(entries) = node.entries() else {
            self.wrong_shape(node, key, "a mapping", &format!("write it as `{example}`"));
            return None;
        };
        let (mut fields, mut seen) = (Vec::new(), HashSet::new());
        for (name, value) in entries {
            match self.text(name, key) {
                Some(text) if seen.insert(text) => fields.push((text, name.place, value)),
                Some(text) => {
                    let fix = "keep one; a new entry starts with `- `";
                    self.refuse(
                        Code::RepeatedKey,
                        name.place,
                        format!("`{text}` is given twice"),
                        fix,
                    );
                }
                None => {}
            }
        }
        Some(fields)
    }

    pub fn unknown_key(&mut self, key: &str, place: Place, owner: &str, known: &[&'static str]) {
        let usual = match key {
            "cmd" | "run" | "program" => "command",
            "arguments" | "argv" => "args",
            "keys" | "steps" | "stdin" => "input",
            "timeout" | "duration" => "budget",
            "size" | "rows" | "cols" => "screen",
            "columns" | "width" => "cols",
            "lines" | "height" => "rows",
            "status" => "exit",
            other => other,
        };
        self.no_such_key((key, usual), place, owner, known);
    }

    /// `usual` is our word for `key`, or else `key` itself.
    pub fn no_such_key(
        &mut self,
        (key, usual): (&str, &str),
        place: Place,
        owner: &str,
        known: &[&'static str],
    ) {
        let fix = match nearest(usual, known.iter().copied()) {
            Some(near) => format!("did you mean `{near}`?"),
            None => format!("remove it; the keys are {}", known.join(", ")),
        };
        self.refuse(
            Code::UnknownKey,
            place,
            format!("{owner} has no key `{key}`"),
            fix,
        );
    }

    /// A scalar as it was written, whatever type YAML would give it.
    pub fn text<'a>(&mut self, node: &'a Node, key: &str) -> Option<&'a str> {
        let text = node.text().filter(|_| !node.is_bare(&[""]));
        if text.is_none() {
            self.wrong_shape(node, key, "text", NEEDS_QUOTES);
        }
        text
    }

    /// A list of texts, or one text alone.
    pub fn texts<'a>(&mut self, node: &'a Node, key: &str) -> Vec<(&'a str, Place)> {
        node.as_list()
            .into_iter()
            .filter_map(|item| Some((self.text(item, key)?, item.place)))
            .collect()
    }
}
