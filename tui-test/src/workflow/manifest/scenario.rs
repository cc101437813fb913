//! One entry of `terminal_scenarios`.

use std::time::Duration;

use tui_test_yaml::Node;

use super::problem::Code;
use super::reader::{NEEDS_QUOTES, Reader};
use super::steps::WrittenStep;
use super::{Form, Test, fixture};
use crate::duration;
use crate::sandbox::Fixture;
use crate::step::parse_size;

/// The keys that are not the fixture's.
pub(super) const KEYS: [&str; 8] = [
    "name",
    "description",
    "command",
    "cwd",
    "size",
    "sizes",
    "secrets",
    "steps",
];

const MAX_TIME: Duration = Duration::from_secs(24 * 3600);

/// The steps of a Rust scenario, at one size.
#[derive(Clone, Debug)]
pub struct Scenario {
    /// As written, without the size that `sizes` adds to the test's name.
    pub(crate) name: String,
    /// In the private home; empty for the home itself.
    pub cwd: String,
    /// Columns and rows.
    pub size: (u16, u16),
    /// It has no command yet.
    pub(crate) fixture: Fixture,
    pub(crate) steps: Vec<WrittenStep>,
    /// The variables that hold its secrets.
    pub(crate) secrets: Vec<String>,
    /// It has stand-ins, or a `PATH` of its own.
    pub(crate) has_own_programs: bool,
}

impl Scenario {
    /// Each item of `steps`, as a report names it.
    pub fn describe(&self) -> impl Iterator<Item = String> {
        let label =
            |it: &WrittenStep| Vec::from_iter(it.steps.iter().map(|it| it.describe().0)).join(", ");
        self.steps.iter().map(label)
    }
}

impl Reader {
    /// A test for each size.
    pub(super) fn scenario(&mut self, node: &Node) -> Vec<Test> {
        let Some(mut fields) = self.mapping(node, "terminal_scenarios", "- name: my-scenario")
        else {
            return Vec::new();
        };
        let (problems, secrets) = (self.problems.len(), self.secrets.len());
        let known = [&KEYS[..], &fixture::KEYS].concat();
        for (key, place, _) in fields.iter().filter(|it| !known.contains(&it.0)) {
            self.unknown_scenario_key(key, *place, &known);
        }
        // Taking `never: null` or `never: #404` for absent would drop a check.
        if let Some((key, _, value)) = fields.iter().find(|it| it.0 == "never" && it.2.is_null()) {
            self.wrong_shape(value, key, "a condition, or a list of them", NEEDS_QUOTES);
        }
        fields.retain(|(.., value)| !value.is_null());
        let field = |name: &str| fields.iter().find(|it| it.0 == name).map(|it| it.2);
        self.require(
            node,
            "scenario",
            &[("name", "my-scenario"), ("command", "[./bin/app, --demo]")],
        );

        let name = field("name")
            .and_then(|it| self.one_line(it, "name"))
            .unwrap_or_default();
        field("description").map(|it| self.text(it, "description"));
        let command = field("command")
            .map(|it| self.texts(it, "command"))
            .unwrap_or_default();
        if let Some((_, place)) = command.first().filter(|it| it.0.trim().is_empty()) {
            self.refuse(
                Code::BadValue,
                *place,
                "the program's name is blank",
                "start the list with the program",
            );
        }
        let cwd = field("cwd")
            .and_then(|it| self.home_path(it, "cwd"))
            .unwrap_or_default();
        let mut fixture = self.fixture(node, &fields);
        fixture.dir(&cwd).cwd(&cwd);
        for (name, place) in field("secrets")
            .map(|it| self.texts(it, "secrets"))
            .unwrap_or_default()
        {
            self.secret(name, place);
        }
        let steps = field("steps").map(|it| self.steps(it)).unwrap_or_default();
        self.check_steps(&steps, &fixture, &cwd);
        for checks in [field("steps"), field("never")].into_iter().flatten() {
            self.warn_of_comments(checks);
        }
        let has_check = steps
            .iter()
            .flat_map(|it| &it.steps)
            .any(|it| it.is_check());
        // A check that was refused, or is under a misspelt key, is reported already.
        if !has_check && fixture.launch.never.is_empty() && self.problems.len() == problems {
            let fix =
                "add a step that says what the program must show or do, as in `- wait: Saved`";
            let place = field("steps").map_or(node.place, |it| it.place);
            self.refuse(
                Code::NoExpectation,
                place,
                "this scenario checks nothing",
                fix,
            );
        }

        let sizes = self.sizes(field("size"), field("sizes"));
        let test = |(suffix, size): (String, Option<(u16, u16)>)| {
            let (mut fixture, (cols, rows)) =
                (fixture.clone(), size.unwrap_or(fixture.launch.size));
            fixture.size(cols, rows);
            let scenario = Scenario {
                name: name.into(),
                cwd: cwd.clone(),
                size: (cols, rows),
                fixture,
                steps: steps.clone(),
                secrets: self.secrets[secrets..].to_vec(),
                has_own_programs: field("executables")
                    .or(field("env").and_then(|it| it.get("PATH")))
                    .is_some(),
            };
            let command = command.iter().map(|it| it.0.to_owned()).collect();
            Test::new(
                format!("{name}{suffix}"),
                node,
                command,
                Form::Scenario(scenario.into()),
            )
        };
        sizes.into_iter().map(test).collect()
    }

    /// What each adds to the name, and the size unless it is the usual one.
    fn sizes(
        &mut self,
        one: Option<&Node>,
        many: Option<&Node>,
    ) -> Vec<(String, Option<(u16, u16)>)> {
        let Some(many) = many else {
            return vec![(String::new(), one.and_then(|it| self.size(it)))];
        };
        if one.is_some() {
            self.refuse(
                Code::RepeatedKey,
                many.place,
                "this scenario has both `size` and `sizes`",
                "keep one",
            );
        } else if many.as_list().is_empty() {
            self.wrong_shape(
                many,
                "sizes",
                "one size or more",
                "write `sizes: [80x24, 120x40]`",
            );
        }
        let mut sizes: Vec<(String, _)> = Vec::new();
        for item in many.as_list() {
            let size = self.size(item);
            if size.is_some() && sizes.iter().any(|it| it.1 == size) {
                self.refuse(
                    Code::RepeatedKey,
                    item.place,
                    "this size is given twice",
                    "keep one",
                );
            }
            sizes.push((format!("@{}", item.text().unwrap_or_default().trim()), size));
        }
        sizes
    }

    fn size(&mut self, node: &Node) -> Option<(u16, u16)> {
        let size = parse_size(node.text().unwrap_or_default());
        size.map_err(|fix| self.wrong_shape(node, "size", "a size", &fix))
            .ok()
    }

    pub(super) fn duration(&mut self, node: &Node, key: &str) -> Option<Duration> {
        let allowed = Duration::from_millis(1)..=MAX_TIME;
        let time = node
            .text()
            .and_then(duration::parse)
            .filter(|it| allowed.contains(it));
        if time.is_none() {
            self.wrong_shape(
                node,
                key,
                "a time from 1ms to 24h",
                "give it a unit, as in `500ms`, `45s` or `1m30s`",
            );
        }
        time
    }

    fn unknown_scenario_key(
        &mut self,
        key: &str,
        place: tui_test_yaml::Place,
        known: &[&'static str],
    ) {
        if key == "args" {
            let fix = "list them after the program, as in `command: [./app, --demo]`";
            return self.refuse(Code::UnknownKey, place, "a scenario has no key `args`", fix);
        }
        let usual = match key {
            "cmd" | "run" | "program" => "command",
            "input" | "expect" | "keys" | "exit" | "snapshot" => "steps",
            "screen" => "size",
            "budget" => "timeout",
            "git" => "git_repo",
            "stand_ins" | "stubs" => "executables",
            "toml" => "merge_toml",
            "json" => "merge_json",
            other => other,
        };
        self.no_such_key((key, usual), place, "a scenario", known);
    }
}
