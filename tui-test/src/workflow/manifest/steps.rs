//! The items of a scenario's `steps`.

use std::collections::HashSet;
use std::path::Path;
use std::time::Duration;

use tui_test_yaml::{Node, Place};

use super::form::{AFTER_A_COMMA, WRITTEN_SECRET, usual_name};
use super::problem::{Code, Refusal};
use super::reader::{Reader, nearest};
use crate::condition::Short;
use crate::input::misspelt_key;
use crate::step::Step;

/// What a step may have beside its own key.
const MODIFIERS: [&str; 2] = ["until", "timeout"];

/// In bytes, since it is part of a file's name.
const LONGEST_SNAPSHOT_NAME: usize = 80;

/// One item of `steps`.
#[derive(Clone, Debug)]
pub struct WrittenStep {
    /// Where it is in the manifest.
    pub line: usize,
    /// The step, and the `until` that is written with it, if any.
    pub steps: Vec<Step>,
    /// For each of its waits, in place of the scenario's.
    pub timeout: Option<Duration>,
}

impl WrittenStep {
    /// Reads one step, or a list of them, that is not in a manifest. `source` names the text.
    pub fn parse(source: &str, text: &str) -> Result<Vec<Self>, Refusal> {
        let refusal = |problems| Refusal::new(Path::new(source), text, problems);
        let root = tui_test_yaml::parse(text).map_err(|error| refusal(vec![error.into()]))?;
        let mut reader = Reader::default();
        let items = root.as_deref().map(Node::as_list).unwrap_or_default();
        if items.is_empty() {
            reader.refuse(
                Code::MissingKey,
                Place::START,
                "there is no step",
                "write one, as in `wait: Ready`",
            );
        }
        let steps = items.iter().filter_map(|it| reader.step(it)).collect();
        match reader.problems.is_empty() {
            true => Ok(steps),
            false => Err(refusal(reader.problems)),
        }
    }
}

impl Reader {
    pub(super) fn steps(&mut self, node: &Node) -> Vec<WrittenStep> {
        let Some(items) = node.items() else {
            self.wrong_shape(node, "steps", "a list", "start each step with `- `");
            return Vec::new();
        };
        let (mut all, mut snapshots) = (Vec::new(), HashSet::new());
        let mut follows_input = false;
        for item in items {
            let written = self.step(item);
            match written.as_ref().map(|it| &it.steps[0]) {
                Some(Step::Until(_)) if !follows_input => self.until_without_input(item.place),
                Some(Step::Snapshot(it)) if !snapshots.insert(it.name.to_lowercase()) => {
                    let message =
                        format!("this scenario already has a snapshot named `{}`", it.name);
                    self.refuse(Code::RepeatedName, item.place, message, "rename one");
                }
                _ => {}
            }
            follows_input = written
                .as_ref()
                .is_none_or(|it| it.steps.last().is_some_and(Step::is_input));
            all.extend(written);
        }
        all
    }

    fn until_without_input(&mut self, place: Place) {
        let message = "`until` waits for the effect of an input, and follows none";
        self.refuse(Code::UntilWithoutInput, place, message, "use a `wait` step");
    }

    fn step(&mut self, node: &Node) -> Option<WrittenStep> {
        let mut keys = match node.text() {
            Some(name) => vec![(name, node.place, None)],
            None => {
                let fields = self.mapping(node, "steps", "- wait: Ready")?.into_iter();
                fields
                    .map(|(key, place, value)| (key, place, Some(value)))
                    .collect()
            }
        };
        // Before any other refusal, which would quote it.
        let is_written = |(name, _, value): &&(&str, _, Option<&Node>)| {
            usual_name(name) == "secret" && value.is_none_or(|it| it.get("env").is_none())
        };
        if let Some((_, place, _)) = keys.iter().find(is_written) {
            let (message, fix) = WRITTEN_SECRET;
            self.refuse(Code::WrittenSecret, *place, message, fix);
            return None;
        }
        let mut take = |name: &str| Some(keys.remove(keys.iter().position(|it| it.0 == name)?));
        let (until, timeout) = (take("until"), take("timeout"));
        let timeout = timeout.and_then(|it| self.duration(it.2.unwrap_or(node), "timeout"));
        if let Some(&(extra, place, value)) = keys.get(1) {
            let near = keys
                .iter()
                .find_map(|it| Some((it.0, nearest(it.0, MODIFIERS.into_iter())?)));
            let fix = match near {
                _ if value.is_some_and(|it| it.is_bare(&[""])) => AFTER_A_COMMA.into(),
                Some((key, near)) => format!("did you mean `{near}` for `{key}`?"),
                None => {
                    "start each step with `- `; only `until` and `timeout` can go with one".into()
                }
            };
            self.refuse(
                Code::UnknownKey,
                place,
                format!("this step has both `{}` and `{extra}`", keys[0].0),
                fix,
            );
            return None;
        }
        keys.extend(until);
        if keys.is_empty() {
            self.refuse(
                Code::MissingKey,
                node.place,
                "this step does nothing",
                "name a step, as in `wait: Ready`",
            );
            return None;
        }
        let steps: Vec<_> = keys.iter().map(|key| self.one_step(*key)).collect();
        let steps: Vec<Step> = steps.into_iter().collect::<Option<_>>()?;
        if let Some((_, place, _)) = keys.get(1).filter(|_| !steps[0].is_input()) {
            self.until_without_input(*place);
        }
        Some(WrittenStep {
            line: node.place.0,
            steps,
            timeout,
        })
    }

    fn one_step(&mut self, key @ (_, place, value): (&str, Place, Option<&Node>)) -> Option<Step> {
        let (step, place): (Step, _) =
            (self.read_variant(key)?, value.map_or(place, |it| it.place));
        self.valid(step.validate(), place)?;
        match &step {
            Step::Keys(keys) => {
                self.key_names(keys, place);
                self.warn_of_bare_key(keys, place);
            }
            Step::File(Short(it)) => self.path_in_home(it.path.trim_start_matches("~/"), place),
            Step::Snapshot(it) if !(1..=LONGEST_SNAPSHOT_NAME).contains(&it.name.trim().len()) => {
                let message =
                    format!("a snapshot's name is 1 to {LONGEST_SNAPSHOT_NAME} bytes long");
                self.refuse(
                    Code::BadValue,
                    place,
                    message,
                    "write a short one, as in `snapshot: menu`",
                );
            }
            _ => {}
        }
        for name in step.secret_variables() {
            self.secret(name, place);
        }
        Some(step)
    }

    /// Refuses what would be typed as text, but is nearly a key's name.
    pub(super) fn key_names(&mut self, keys: &str, place: Place) {
        if let Some((word, key)) = misspelt_key(keys) {
            let fix =
                format!("did you mean `<{key}>`? To type it as text, write `<lt>` for its `<`");
            self.refuse(
                Code::MisspeltKey,
                place,
                format!("`{word}` is not a key"),
                fix,
            );
        }
    }
}
