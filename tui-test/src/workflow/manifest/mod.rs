//! A manifest: its workflows, or every reason to refuse it.

mod problem;
mod reader;
mod rules;
#[cfg(test)]
mod tests;
mod values;
mod workflow;

use std::path::{self, Path, PathBuf};
use std::time::Duration;

use tui_test_yaml::Place;

pub use problem::{Problem, Refusal};

use super::keys::Entry;
use super::phrase::{Expectation, Forbidden};
use problem::Code;
use reader::Reader;

/// The JSON Schema of a manifest, for editors.
pub const SCHEMA: &str = include_str!("../../../manifest.schema.json");

/// The workflows of one file.
#[derive(Debug)]
pub struct Manifest {
    /// As it was given.
    pub path: PathBuf,
    /// The entries of `terminal_workflows`. There is at least one.
    pub workflows: Vec<Workflow>,
    /// The entries of `workflows`, which are for another tool.
    foreign: Vec<Foreign>,
    text: String,
}

#[derive(Debug)]
struct Foreign {
    name: String,
    surface: String,
    place: Place,
}

/// One program, what is typed at it, and what it must and must not show.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Workflow {
    /// Unique in its manifest.
    pub name: String,
    /// For people. It may be empty.
    pub description: String,
    /// Where it starts in the manifest.
    pub line: usize,
    /// The program and its arguments.
    pub command: Vec<String>,
    /// As written; empty for the manifest's folder.
    pub cwd: String,
    /// Columns and rows; `None` for pipes.
    pub screen: Option<(u16, u16)>,
    /// Keystrokes on a screen, and lines through a pipe.
    pub input: Vec<Entry>,
    pub(super) expect: Vec<Expectation>,
    pub(super) never: Vec<Forbidden>,
    pub(super) budget: Duration,
    pub(super) env: Vec<(String, String)>,
    pub(super) inherit: Vec<String>,
    pub(super) files: Vec<(String, String)>,
    pub(super) exit: Option<u8>,
    pub(super) allow_panics: bool,
    pub(super) snapshot: bool,
    pub(super) masks: Vec<String>,
    /// The absolute path of its manifest.
    pub(super) manifest: PathBuf,
}

impl Manifest {
    /// Reads a manifest and checks all of it. Nothing is run.
    pub fn load(path: &Path) -> Result<Self, Refusal> {
        match tui_test_yaml::read(path) {
            Ok(text) => Self::parse(path, text),
            Err(error) => Err(Refusal::new(path, "", vec![error.into()])),
        }
    }

    /// As [`load`](Self::load), for the text that the file at `path` has or would have.
    pub fn parse(path: &Path, text: String) -> Result<Self, Refusal> {
        let root = tui_test_yaml::parse(&text)
            .map_err(|error| Refusal::new(path, &text, vec![error.into()]))?;
        let mut reader = Reader::default();
        let (mut workflows, foreign) = reader.manifest(root.as_deref());
        if !reader.problems.is_empty() {
            return Err(Refusal::new(path, &text, reader.problems));
        }
        for workflow in &mut workflows {
            workflow.manifest = path::absolute(path).unwrap_or_else(|_| path.to_owned());
        }
        Ok(Self {
            path: path.to_owned(),
            workflows,
            foreign,
            text,
        })
    }

    /// How many entries under `workflows` are left to another tool.
    pub fn left_alone(&self) -> usize {
        self.foreign.len()
    }

    /// The workflows with these names, in the manifest's order. With no names, all of them.
    pub fn select(&self, names: &[String]) -> Result<Vec<&Workflow>, Refusal> {
        let ours = || self.workflows.iter().map(|it| it.name.as_str());
        let missing = names.iter().filter(|name| !ours().any(|it| it == *name));
        let problems: Vec<Problem> = missing
            .map(
                |name| match self.foreign.iter().find(|it| it.name == *name) {
                    Some(it) => Problem::new(
                        Code::Surface,
                        it.place,
                        format!(
                            "`{name}` drives the surface `{}`, and tui-test drives only terminals",
                            it.surface
                        ),
                        "choose a name from `terminal_workflows`",
                    ),
                    None => {
                        let all = || {
                            format!(
                                "choose from: {}",
                                ours().take(20).collect::<Vec<_>>().join(", ")
                            )
                        };
                        let fix = reader::nearest(name, ours())
                            .map_or_else(all, |it| format!("did you mean `{it}`?"));
                        Problem::new(
                            Code::NoSuchWorkflow,
                            Place::START,
                            format!("no workflow is named `{name}`"),
                            fix,
                        )
                    }
                },
            )
            .collect();
        if !problems.is_empty() {
            return Err(Refusal::new(&self.path, &self.text, problems));
        }
        Ok(self
            .workflows
            .iter()
            .filter(|it| names.is_empty() || names.contains(&it.name))
            .collect())
    }
}

impl Workflow {
    pub(super) fn folder(&self) -> &Path {
        self.manifest.parent().unwrap_or(Path::new("/"))
    }

    /// The working directory within the private home, if `cwd` starts with `~`.
    pub(super) fn cwd_in_home(&self) -> Option<&str> {
        let rest = self.cwd.strip_prefix('~')?;
        (rest.is_empty() || rest.starts_with('/')).then(|| rest.trim_start_matches('/'))
    }
}
