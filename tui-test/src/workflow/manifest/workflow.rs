//! One entry of `terminal_workflows`.

use std::time::Duration;

use tui_test_yaml::Node;

use super::problem::Code;
use super::reader::Reader;
use super::{Form, Test, Workflow};
use crate::workflow::keys::Entry;
use crate::workflow::phrase::{Expectation, Forbidden};

pub(super) const KEYS: [&str; 18] = [
    "name",
    "description",
    "command",
    "args",
    "cwd",
    "screen",
    "input",
    "expect",
    "never",
    "budget",
    "env",
    "inherit",
    "files",
    "exit",
    "allow_panics",
    "snapshot",
    "mask",
    "surface",
];

const MOVE_IT: &str =
    "for steps, move this entry to `terminal_scenarios`, and list them under `steps`";

const DEFAULT_BUDGET: Duration = Duration::from_secs(30);

impl Reader {
    pub(super) fn workflow(&mut self, node: &Node) -> Option<Test> {
        let fields = self.mapping(node, "terminal_workflows", "- name: my-workflow")?;
        let mut workflow = Workflow {
            budget: DEFAULT_BUDGET,
            ..Workflow::default()
        };
        let (mut args, mut expect, mut never) = (Vec::new(), Vec::new(), Vec::new());
        let (mut name, mut command) = (String::new(), Vec::new());
        let owned = |text: Option<&str>| text.unwrap_or_default().to_owned();
        for &(key, place, value) in &fields {
            match key {
                "steps" => self.refuse(
                    Code::UnknownKey,
                    place,
                    "a workflow has no key `steps`",
                    MOVE_IT,
                ),
                _ if !KEYS.contains(&key) => self.unknown_key(key, place, "a workflow", &KEYS),
                // A bare `~` is YAML's null, but here it can only mean the home.
                "cwd" if value.is_bare(&["~"]) => workflow.cwd = "~".into(),
                _ if value.is_null() => {}
                "name" => name = owned(self.one_line(value, key)),
                "description" => _ = self.text(value, key),
                "command" => command = vec![owned(self.one_line(value, key))],
                "args" => args = self.args(value),
                "cwd" => workflow.cwd = owned(self.text(value, key)),
                "screen" => workflow.screen = Some(self.screen(value)),
                "input" => {
                    workflow.input =
                        self.input(value, node.get("screen").is_some_and(|it| !it.is_null()))
                }
                "expect" => expect = self.phrases(value, key, Expectation::new),
                "never" => never = self.phrases(value, key, Forbidden::new),
                "budget" => workflow.budget = self.budget(value).unwrap_or(DEFAULT_BUDGET),
                "env" => workflow.env = self.env(value),
                "inherit" => workflow.inherit = self.names(value, key),
                "files" => workflow.files = self.files(value),
                "exit" => workflow.exit = self.number(value, key, 0..=255),
                "allow_panics" => workflow.allow_panics = self.flag(value, key),
                "snapshot" => workflow.snapshot = self.flag(value, key),
                "mask" => workflow.masks = self.masks(value),
                _ => self.surface(value),
            }
        }

        let field = |name: &str| fields.iter().find(|(key, ..)| *key == name);
        self.require(
            node,
            "workflow",
            &[("name", "my-workflow"), ("command", "./bin/app")],
        );
        let is_absent = |name: &str| field(name).is_none_or(|it| it.2.is_empty());
        if is_absent("expect") && is_absent("exit") && !workflow.snapshot {
            let place = field("expect").map_or(node.place, |it| it.1);
            let fix = "say what the program must show, as in `expect: ['\"Saved\"']`";
            self.refuse(
                Code::NoExpectation,
                place,
                "this workflow has no expectation, so nothing could make it fail",
                fix,
            );
        }
        if let (Some(path), Some((.., value))) = (workflow.cwd_in_home(), field("cwd")) {
            self.path_in_home(path, value.place);
        }
        self.check_phrases(&workflow, &expect, &never);
        command.extend(args);
        workflow.expect = expect.into_iter().map(|it| it.0).collect();
        workflow.never = never.into_iter().map(|it| it.0).collect();
        Some(Test::new(
            name,
            node,
            command,
            Form::Workflow(workflow.into()),
        ))
    }

    fn input(&mut self, node: &Node, has_screen: bool) -> Vec<Entry> {
        let mut entries = Vec::new();
        for item in node.as_list() {
            let key = item.entries().and_then(|it| it.first()?.0.text());
            if let Some(key) = key {
                let message = format!("`input` takes text, not a step such as `{key}`");
                self.refuse(
                    Code::BadValue,
                    item.place,
                    message,
                    format!("{MOVE_IT}; or if this is text, put it in quotes"),
                );
            } else if let Some(text) = self.text(item, "input") {
                let entry = Entry(text.into());
                if let Some(name) = entry.typed_name().filter(|_| has_screen) {
                    let fix = "a workflow knows fewer names than `terminal_scenarios`; if the text is meant, split it between two entries";
                    self.warn(
                        Code::TypedKeyName,
                        item.place,
                        format!("`{name}` will be typed as text"),
                        fix,
                    );
                }
                entries.push(entry);
            }
        }
        entries
    }

    fn surface(&mut self, value: &Node) {
        if let Some(surface) = self.text(value, "surface").filter(|it| *it != "terminal") {
            let message = format!("tui-test does not drive the surface `{surface}`");
            self.refuse(
                Code::Surface,
                value.place,
                message,
                "remove `surface`, or write `surface: terminal`",
            );
        }
    }
}
