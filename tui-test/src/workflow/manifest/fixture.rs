//! The keys of a scenario that are methods of [`Fixture`].

use std::fmt::Display;
use std::path::Path;
use std::str::FromStr;

use serde::Deserialize;
use tui_test_yaml::Node;

use super::data;
use super::problem::Code;
use super::reader::{Fields, Reader};
use crate::condition::{Condition, Mask, written};
use crate::date;
use crate::driver::check_mask;
use crate::error::Error;
use crate::input::{Signal, SignalName};
use crate::sandbox::{Fixture, GitRepo};
use crate::screen::RegionForm;
use crate::step::named;

/// In the order in which they are applied, however they are written.
pub(super) const KEYS: [&str; 32] = [
    "git_repo",
    "dirs",
    "copy",
    "files",
    "executables",
    "merge_toml",
    "merge_json",
    "inherit",
    "env",
    "env_path",
    "env_remove",
    "stdin",
    "capture_stdout",
    "emulation",
    "theme",
    "clock",
    "timeout",
    "deadline",
    "settle_time",
    "key_gap",
    "mask",
    "mask_region",
    "never",
    "allow_panics",
    "quit_keys",
    "quit_signal",
    "in_tmux",
    "confine",
    "expose",
    "daemons",
    "logs",
    "keep_on_failure",
];

#[derive(Deserialize)]
struct WrittenCondition(#[serde(with = "written")] Condition);

#[derive(Deserialize)]
struct Named<T: FromStr<Err: Display>>(#[serde(with = "named")] T);

/// One at which a clock can start.
struct Date(String);

impl FromStr for Date {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        date::parse(text).map(|_| Self(text.into()))
    }
}

#[derive(Deserialize)]
struct WrittenSignal(#[serde(with = "SignalName")] Signal);

#[derive(Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
pub(super) enum GitStep {
    File { path: String, text: String },
    Commit(String),
    Branch(String),
    Checkout(String),
}

impl Reader {
    pub(super) fn fixture(&mut self, scenario: &Node, fields: &Fields<'_>) -> Fixture {
        let (mut fixture, problems) = (Fixture::new(), self.problems.len());
        for key in KEYS {
            if let Some((.., value)) = fields.iter().find(|it| it.0 == key) {
                self.apply(&mut fixture, key, value);
            }
        }
        if self.problems.len() == problems {
            self.valid(fixture.launch.validate(), scenario.place);
        }
        fixture
    }

    fn apply(&mut self, fx: &mut Fixture, key: &str, node: &Node) -> Option<()> {
        match key {
            "inherit" => _ = self.names(node, key).iter().fold(fx, Fixture::env_inherit),
            "env_remove" => _ = self.names(node, key).iter().fold(fx, Fixture::env_remove),
            "env" => self
                .env(node)
                .iter()
                .for_each(|(name, value)| _ = fx.env(name, value)),
            "env_path" => {
                for (name, path) in self.env(node) {
                    fx.env_path(name, self.in_home(&path, node.place));
                }
            }
            "files" => self
                .files(node)
                .iter()
                .for_each(|(path, text)| _ = fx.file(path, text)),
            "copy" => node.as_list().iter().for_each(|it| _ = self.copy(fx, it)),
            "git_repo" | "executables" | "merge_toml" | "merge_json" => {
                for (name, place, value) in
                    self.mapping(node, key, &format!("{key}: {{ NAME: VALUE }}"))?
                {
                    let name = self.in_home(name, place);
                    self.apply_named(fx, key, &name, value);
                }
            }
            "dirs" | "logs" | "expose" | "daemons" | "mask" | "mask_region" | "never" => {
                node.as_list()
                    .iter()
                    .for_each(|it| _ = self.apply_item(fx, key, it));
            }
            "stdin" => _ = fx.stdin(self.text(node, key)?),
            "emulation" => _ = fx.emulation(self.read::<Named<_>>(node)?.0),
            "theme" => _ = fx.theme(self.read::<Named<_>>(node)?.0),
            "clock" => _ = fx.clock(&self.read::<Named<Date>>(node)?.0.0),
            "timeout" => _ = fx.timeout(self.duration(node, key)?),
            "deadline" => _ = fx.deadline(self.duration(node, key)?),
            "settle_time" => _ = fx.settle_time(self.duration(node, key)?),
            "key_gap" => _ = fx.key_gap(self.duration(node, key)?),
            "quit_signal" if fx.launch.quit.is_some() => {
                let message = "this scenario has both `quit_keys` and `quit_signal`";
                self.refuse(Code::RepeatedKey, node.place, message, "keep one");
            }
            "quit_signal" => _ = fx.quit_signal(self.read::<WrittenSignal>(node)?.0),
            "quit_keys" => {
                let keys = self.text(node, key)?;
                self.key_names(keys, node.place);
                fx.quit_keys(keys);
            }
            _ if !self.flag(node, key) => {}
            "capture_stdout" => _ = fx.capture_stdout(),
            "allow_panics" => _ = fx.allow_panics(),
            "in_tmux" => _ = fx.in_tmux(),
            "confine" => _ = fx.confine(),
            _ => _ = fx.keep_on_failure(),
        }
        Some(())
    }

    /// One entry of a key that takes a mapping.
    fn apply_named(&mut self, fx: &mut Fixture, key: &str, name: &str, node: &Node) -> Option<()> {
        match key {
            "executables" => fx.executable(name, self.text(node, name)?),
            "merge_toml" => fx.merge_toml(name, &self.data(data::toml(node), node)?),
            "merge_json" => fx.merge_json(name, &self.data(data::json(node), node)?),
            _ => {
                let steps: Vec<GitStep> = self.read(node)?;
                let repo = steps.iter().fold(GitRepo::new(), |repo, step| match step {
                    GitStep::File { path, text } => repo.file(path, text),
                    GitStep::Commit(message) => repo.commit(message),
                    GitStep::Branch(name) => repo.branch(name),
                    GitStep::Checkout(name) => repo.checkout(name),
                });
                fx.git_repo(name, repo)
            }
        };
        Some(())
    }

    fn data(&mut self, text: Result<String, String>, node: &Node) -> Option<String> {
        let fix = "write the settings as a mapping, or as the file's own text";
        text.map_err(|why| self.refuse(Code::BadValue, node.place, why, fix))
            .ok()
    }

    /// One item of a key that takes a list.
    fn apply_item(&mut self, fx: &mut Fixture, key: &str, node: &Node) -> Option<()> {
        match key {
            "dirs" => fx.dir(self.home_path(node, key)?),
            "logs" => fx.log(self.home_path(node, key)?),
            "daemons" => fx.daemon(self.text(node, key)?),
            "expose" => {
                let path = self.text(node, key)?;
                fx.expose(self.folder.join(path))
            }
            "mask_region" => {
                let region = self.read::<RegionForm>(node)?.region();
                self.valid(check_mask(&Mask::Region(region.clone())), node.place)?;
                fx.mask_region(region)
            }
            _ => {
                let WrittenCondition(condition) = self.read(node)?;
                condition
                    .secret_variables()
                    .iter()
                    .for_each(|it| self.secret(it, node.place));
                if key == "never" {
                    self.valid(condition.validate_for_never(), node.place)?;
                    fx.never(condition)
                } else {
                    self.valid(check_mask(&Mask::Matches(condition.clone())), node.place)?;
                    fx.mask(condition)
                }
            }
        };
        Some(())
    }

    /// A path, which keeps its name or its place below the manifest's folder, or `FROM: TO`.
    fn copy(&mut self, fx: &mut Fixture, node: &Node) -> Option<()> {
        if node.entries().is_some() {
            for (from, _, to) in self.mapping(node, "copy", "copy: { FROM: TO }")? {
                let to = self.home_path(to, "copy")?;
                fx.copy(self.folder.join(from), to);
            }
            return Some(());
        }
        let from = Path::new(self.text(node, "copy")?);
        let to = Some(from.as_os_str())
            .filter(|_| super::values::stays_inside(from))
            .or(from.file_name());
        if to.is_none() {
            self.refuse(
                Code::BadValue,
                node.place,
                "this does not say where the copy goes",
                "write `copy: { FROM: TO }`",
            );
        }
        fx.copy(self.folder.join(from), to?);
        Some(())
    }
}
