//! One entry of `terminal_workflows`.

use std::time::Duration;

use tui_test_yaml::Node;

use super::Workflow;
use super::problem::Code;
use super::reader::Reader;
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

const DEFAULT_BUDGET: Duration = Duration::from_secs(30);

impl Reader {
    pub(super) fn workflow(&mut self, node: &Node) -> Option<Workflow> {
        let fields = self.mapping(node, "terminal_workflows", "- name: my-workflow")?;
        let mut workflow = Workflow {
            line: node.place.0,
            budget: DEFAULT_BUDGET,
            ..Workflow::default()
        };
        let (mut args, mut expect, mut never) = (Vec::new(), Vec::new(), Vec::new());
        let owned = |text: Option<&str>| text.unwrap_or_default().to_owned();
        for &(key, place, value) in &fields {
            match key {
                _ if !KEYS.contains(&key) => self.unknown_key(key, place, "a workflow", &KEYS),
                // A bare `~` is YAML's null, but here it can only mean the home.
                "cwd" if value.is_bare(&["~"]) => workflow.cwd = "~".into(),
                _ if value.is_null() => {}
                "name" => workflow.name = owned(self.one_line(value, key)),
                "description" => workflow.description = owned(self.text(value, key).map(str::trim)),
                "command" => workflow.command = vec![owned(self.one_line(value, key))],
                "args" => args = self.args(value),
                "cwd" => workflow.cwd = owned(self.text(value, key)),
                "screen" => workflow.screen = Some(self.screen(value)),
                "input" => {
                    workflow.input = self
                        .texts(value, key)
                        .iter()
                        .map(|it| Entry(it.0.into()))
                        .collect()
                }
                "expect" => expect = self.phrases(value, key, Expectation::new),
                "never" => never = self.phrases(value, key, Forbidden::new),
                "budget" => workflow.budget = self.budget(value).unwrap_or(DEFAULT_BUDGET),
                "env" => workflow.env = self.env(value),
                "inherit" => workflow.inherit = self.inherit(value),
                "files" => workflow.files = self.files(value),
                "exit" => workflow.exit = self.number(value, key, 0..=255),
                "allow_panics" => workflow.allow_panics = self.flag(value, key),
                "snapshot" => workflow.snapshot = self.flag(value, key),
                "mask" => workflow.masks = self.masks(value),
                _ => self.surface(value),
            }
        }

        let field = |name: &str| fields.iter().find(|(key, ..)| *key == name);
        let is_absent = |name: &str| {
            field(name)
                .is_none_or(|(.., it)| it.is_null() || it.items().is_some_and(<[_]>::is_empty))
        };
        for (key, example) in [("name", "my-workflow"), ("command", "./bin/app")] {
            if is_absent(key) {
                self.refuse(
                    Code::MissingKey,
                    node.place,
                    format!("this workflow has no `{key}`"),
                    format!("add one, as in `{key}: {example}`"),
                );
            }
        }
        if is_absent("expect") {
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
        workflow.command.extend(args);
        workflow.expect = expect.into_iter().map(|it| it.0).collect();
        workflow.never = never.into_iter().map(|it| it.0).collect();
        Some(workflow)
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
