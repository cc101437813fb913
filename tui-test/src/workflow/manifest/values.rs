//! The values of a test's keys.

use std::fmt::Display;
use std::ops::RangeInclusive;
use std::path::{Component, Path};
use std::str::FromStr;
use std::time::Duration;

use tui_test_yaml::{Node, Place};

use super::form::flag_of;
use super::problem::Code;
use super::reader::Reader;
use crate::condition::regex;

/// Each screen is searched for each entry of `expect` and `never`.
const MAX_PHRASES: usize = 1000;

pub(super) fn stays_inside(path: &Path) -> bool {
    path.components()
        .all(|part| matches!(part, Component::Normal(_) | Component::CurDir))
}

impl Reader {
    pub(super) fn one_line<'a>(&mut self, node: &'a Node, key: &str) -> Option<&'a str> {
        let text = node
            .text()
            .map(str::trim)
            .filter(|it| !it.is_empty() && !it.contains(char::is_control));
        if text.is_none() {
            let fix = match key {
                "command" => "name only the program, and list its arguments under `args`",
                _ => "write a short name, as in `name: inbox`",
            };
            self.wrong_shape(node, key, "one line of text", fix);
        }
        text
    }

    pub(super) fn args(&mut self, node: &Node) -> Vec<String> {
        if node.text().is_some() {
            self.wrong_shape(
                node,
                "args",
                "a list",
                "no shell splits it: write each argument as an item, as in `[\"-n\", \"3\"]`",
            );
        }
        self.texts(node, "args")
            .iter()
            .map(|it| it.0.to_owned())
            .collect()
    }

    pub(super) fn phrases<T>(
        &mut self,
        node: &Node,
        key: &str,
        make: fn(&str) -> T,
    ) -> Vec<(T, Place)> {
        let texts = self.texts(node, key);
        if let Some((_, place)) = texts.get(MAX_PHRASES) {
            let message = format!("`{key}` has more than the limit of {MAX_PHRASES} entries");
            self.refuse(
                Code::Size,
                *place,
                message,
                "split the workflow, or use `snapshot`",
            );
        }
        texts
            .into_iter()
            .take(MAX_PHRASES)
            .map(|(text, place)| (make(text), place))
            .collect()
    }

    pub(super) fn number<T>(
        &mut self,
        node: &Node,
        key: &str,
        range: RangeInclusive<T>,
    ) -> Option<T>
    where
        T: FromStr + PartialOrd + Display,
    {
        let number = node
            .text()
            .and_then(|it| it.trim().parse().ok())
            .filter(|it| range.contains(it));
        if number.is_none() {
            let span = format!("from {} to {}", range.start(), range.end());
            let wanted = format!("a whole number {span}");
            self.wrong_shape(node, key, &wanted, &format!("write one {span}"));
        }
        number
    }

    pub(super) fn flag(&mut self, node: &Node, key: &str) -> bool {
        let flag = flag_of(node);
        if flag.is_none() {
            self.wrong_shape(node, key, "true or false", &format!("write `{key}: true`"));
        }
        flag == Some(true)
    }

    pub(super) fn screen(&mut self, node: &Node) -> (u16, u16) {
        let (mut cols, mut rows) = (80, 24);
        for (key, place, value) in self
            .mapping(node, "screen", "screen: { rows: 24, cols: 80 }")
            .unwrap_or_default()
        {
            match key {
                "rows" | "cols" if value.is_null() => {}
                "rows" => rows = self.number(value, key, 2..=1000).unwrap_or(rows),
                "cols" => cols = self.number(value, key, 2..=1000).unwrap_or(cols),
                _ => self.unknown_key(key, place, "`screen`", &["rows", "cols"]),
            }
        }
        (cols, rows)
    }

    pub(super) fn budget(&mut self, node: &Node) -> Option<Duration> {
        let mut budget = None;
        for (key, place, value) in self.mapping(node, "budget", "budget: { duration: 45s }")? {
            if key != "duration" {
                self.unknown_key(key, place, "`budget`", &["duration"]);
            } else if !value.is_null() {
                budget = self.duration(value, key);
            }
        }
        budget
    }

    fn variable(&mut self, name: &str, place: Place) {
        if name.is_empty() || name.contains(['=', '\0']) {
            self.refuse(
                Code::BadValue,
                place,
                format!("{name:?} cannot be a variable's name"),
                "set a value with `env: { NAME: value }`",
            );
        } else if ["TMUX", "TMUX_PANE", "TMUX_TMPDIR"].contains(&name) {
            let message = format!(
                "a manifest cannot change {name}: it keeps the program off your own tmux server"
            );
            self.refuse(Code::BadValue, place, message, "remove it");
        }
    }

    /// A mapping to texts, in which a key alone has the empty text.
    fn named_texts(
        &mut self,
        node: &Node,
        key: &str,
        example: &str,
        check: fn(&mut Self, &str, Place),
    ) -> Vec<(String, String)> {
        let fields = self.mapping(node, key, example).unwrap_or_default();
        let pairs = fields.into_iter().filter_map(|(name, place, value)| {
            check(self, name, place);
            Some((
                name.to_owned(),
                value.text().or_else(|| self.text(value, name))?.to_owned(),
            ))
        });
        pairs.collect()
    }

    pub(super) fn env(&mut self, node: &Node) -> Vec<(String, String)> {
        self.named_texts(node, "env", "env: { NAME: value }", Self::variable)
    }

    /// Of variables.
    pub(super) fn names(&mut self, node: &Node, key: &str) -> Vec<String> {
        let names = self.texts(node, key);
        names
            .iter()
            .for_each(|(name, place)| self.variable(name, *place));
        names.iter().map(|it| it.0.to_owned()).collect()
    }

    pub(super) fn files(&mut self, node: &Node) -> Vec<(String, String)> {
        let check = |reader: &mut Self, path: &str, place| {
            reader.path_in_home(path.trim_start_matches("~/"), place)
        };
        let files = self.named_texts(node, "files", "files: { notes.txt: text }", check);
        files
            .into_iter()
            .map(|(path, text)| (path.trim_start_matches("~/").to_owned(), text))
            .collect()
    }

    /// Notes a variable that holds a secret.
    pub(super) fn secret(&mut self, name: &str, place: Place) {
        self.variable(name, place);
        self.secrets.push(name.into());
    }

    pub(super) fn home_path(&mut self, node: &Node, key: &str) -> Option<String> {
        let path = self.text(node, key)?;
        Some(self.in_home(path, node.place))
    }

    /// A path in the private home, without the `~` that it may start with.
    pub(super) fn in_home(&mut self, path: &str, place: Place) -> String {
        let path = if path == "~" {
            ""
        } else {
            path.trim_start_matches("~/")
        };
        self.path_in_home(path, place);
        path.into()
    }

    pub(super) fn path_in_home(&mut self, path: &str, place: Place) {
        if !stays_inside(path.as_ref()) {
            self.refuse(
                Code::BadValue,
                place,
                format!("the path `{path}` leaves the private home"),
                "write it relative to the home, without `..`",
            );
        }
    }

    pub(super) fn masks(&mut self, node: &Node) -> Vec<String> {
        let masks = self.texts(node, "mask");
        for (pattern, place) in &masks {
            if let Err(error) = regex(*pattern).validate() {
                let message = error
                    .to_string()
                    .split_whitespace()
                    .collect::<Vec<_>>()
                    .join(" ");
                self.refuse(
                    Code::BadValue,
                    *place,
                    message,
                    "a mask is a regular expression, as in `'\\d+ ms'`",
                );
            }
        }
        masks.iter().map(|it| it.0.to_owned()).collect()
    }
}
