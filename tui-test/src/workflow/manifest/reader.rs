//! The top of a manifest, and the shapes that values come in. Reading goes on after a mistake, so
//! that all of them are reported together.

use std::collections::{HashMap, HashSet};

use tui_test_yaml::{Node, Place, Value};

use super::problem::{Code, Problem};
use super::{Foreign, Workflow};

const LIST: &str = "terminal_workflows";
const VERSION: &str = "terminal_workflows_version";

/// Surfaces that Antifailure drives from `workflows`. Those entries are left to it.
const FOREIGN_SURFACES: [&str; 3] = ["web", "desktop", "ios"];

#[derive(Default)]
pub(super) struct Reader {
    pub problems: Vec<Problem>,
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

    pub fn manifest(&mut self, root: Option<&Node>) -> (Vec<Workflow>, Vec<Foreign>) {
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
        for (key, _) in under(LIST).skip(1) {
            self.refuse(
                Code::RepeatedKey,
                key.place,
                format!("`{LIST}` is given twice"),
                "join the two lists",
            );
        }

        let mut items = Vec::new();
        for (_, list) in under(LIST).filter(|(_, it)| !it.is_null()) {
            match list.items() {
                Some(list) => items.extend(list),
                None => {
                    self.wrong_shape(list, LIST, "a list", "start each workflow with `- name:`")
                }
            }
        }
        if items.is_empty() && self.problems.is_empty() {
            let keys = entries
                .iter()
                .filter_map(|(key, _)| Some((key.text()?, key.place)));
            let near = keys
                .into_iter()
                .find(|(key, _)| nearest(key, [LIST].into_iter()).is_some() && *key != VERSION);
            let fix = match near {
                Some((key, _)) if key != LIST => format!("did you mean `{LIST}` for `{key}`?"),
                _ => format!(
                    "list them under the top-level key `{LIST}`; `tui-test init` writes an example"
                ),
            };
            let place = near.map_or(Place::START, |(_, place)| place);
            self.refuse(
                Code::NoWorkflows,
                place,
                "the manifest has no terminal workflows",
                fix,
            );
        }
        let workflows = items
            .iter()
            .filter_map(|item| self.workflow(item))
            .collect();

        let others: Vec<_> = under("workflows")
            .filter_map(|(_, it)| it.items())
            .flatten()
            .collect();
        let foreign = others.iter().map(|item| self.foreign(item)).collect();
        self.repeated_names(
            items
                .iter()
                .chain(&others)
                .filter_map(|item| item.get("name")),
        );
        (workflows, foreign)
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
                    format!("rename one; `workflows` and `{LIST}` share their names"),
                );
            }
        }
    }

    pub fn wrong_shape(&mut self, node: &Node, key: &str, wanted: &str, fix: &str) {
        let found = match &node.value {
            Value::Scalar(text, _) if text.is_empty() => "nothing".to_owned(),
            Value::Scalar(text, _) => crate::step::quoted(text),
            Value::Tagged(text) => format!("the YAML tag in {}", crate::step::quoted(text)),
            Value::List(_) => "a list".to_owned(),
            Value::Map(_) => "a mapping".to_owned(),
        };
        self.refuse(
            Code::BadValue,
            node.place,
            format!("`{key}` takes {wanted}, not {found}"),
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
                    let fix = "keep one; a new workflow starts with `- `";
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
            let fix = "put it in quotes: YAML reads `#`, `!`, `: `, `[` and `{` as its own, and an empty line is `\"\"`";
            self.wrong_shape(node, key, "text", fix);
        }
        text
    }

    /// A list of texts, or one text alone.
    pub fn texts<'a>(&mut self, node: &'a Node, key: &str) -> Vec<(&'a str, Place)> {
        let items = node
            .items()
            .map_or(vec![node], |items| items.iter().map(|it| &**it).collect());
        items
            .into_iter()
            .filter_map(|item| Some((self.text(item, key)?, item.place)))
            .collect()
    }
}
