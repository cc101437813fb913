//! A manifest: its tests, or every reason to refuse it.

mod data;
mod doubts;
mod fixture;
mod form;
mod problem;
mod reader;
mod rules;
mod scenario;
#[cfg(test)]
mod scenario_tests;
mod steps;
#[cfg(test)]
mod tests;
mod values;
mod workflow;

use std::path::{self, Path, PathBuf};
use std::sync::Arc;
use std::time::Duration;

use tui_test_yaml::{Node, Place};

pub use problem::{Problem, Refusal};
pub use scenario::Scenario;
pub use steps::WrittenStep;

use super::keys::Entry;
use super::phrase::{Expectation, Forbidden};
use crate::driver::secret_from;
use crate::trace::Secrets;
use problem::Code;
use reader::Reader;

/// The JSON Schema of a manifest, for editors.
pub const SCHEMA: &str = include_str!("../../../manifest.schema.json");

/// The tests of one file.
#[derive(Debug)]
pub struct Manifest {
    /// As it was given.
    pub path: PathBuf,
    /// In the order of their lines. There is at least one.
    pub tests: Vec<Test>,
    /// What is valid, but may not mean what its writer thinks.
    pub warnings: Vec<Problem>,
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

/// One entry of a manifest, which has one verdict.
#[derive(Clone, Debug)]
pub struct Test {
    /// Unique in its manifest.
    pub name: String,
    /// Where it starts in the manifest.
    pub line: usize,
    /// The program and its arguments.
    pub command: Vec<String>,
    /// What it does with the program.
    pub form: Form,
    /// The absolute path of its manifest.
    pub(super) manifest: PathBuf,
    /// The variables that hold the secrets of the whole manifest.
    pub(super) secrets: Arc<[String]>,
}

/// The list that a test is in.
#[derive(Clone, Debug)]
pub enum Form {
    /// `terminal_workflows`.
    Workflow(Box<Workflow>),
    /// `terminal_scenarios`.
    Scenario(Box<Scenario>),
}

/// What is typed at a program, and what it must and must not show.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Workflow {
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
        let absolute = path::absolute(path).unwrap_or_else(|_| path.to_owned());
        let mut reader = Reader {
            folder: absolute.with_file_name(""),
            lines: text.lines().map(str::to_owned).collect(),
            ..Reader::default()
        };
        let (mut tests, foreign) = reader.manifest(root.as_deref());
        let secrets = secrets_in(&reader.secrets);
        if !reader.problems.is_empty() {
            return Err(Refusal::new(path, &text, reader.problems).without(&secrets));
        }
        let variables: Arc<[String]> = reader.secrets.into();
        for test in &mut tests {
            (test.manifest, test.secrets) = (absolute.clone(), Arc::clone(&variables));
        }
        let warnings = Refusal::new(path, &text, reader.warnings)
            .without(&secrets)
            .problems;
        Ok(Self {
            path: path.to_owned(),
            tests,
            warnings,
            foreign,
            text,
        })
    }

    /// How many entries under `workflows` are left to another tool.
    pub fn left_alone(&self) -> usize {
        self.foreign.len()
    }

    /// The tests with these names, in the manifest's order. With no names, all of them.
    pub fn select(&self, names: &[String]) -> Result<Vec<&Test>, Refusal> {
        let ours = || self.tests.iter().map(|it| it.name.as_str());
        let missing = names
            .iter()
            .filter(|name| !self.tests.iter().any(|it| it.is_named(name)));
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
                        "choose a name from `terminal_scenarios` or `terminal_workflows`",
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
                            format!("no scenario or workflow is named `{name}`"),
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
            .tests
            .iter()
            .filter(|it| names.is_empty() || names.iter().any(|name| it.is_named(name)))
            .collect())
    }
}

/// Those of the variables that are set.
fn secrets_in(variables: &[String]) -> Secrets {
    let values = variables.iter().flat_map(|it| secret_from(it));
    values.fold(Secrets::default(), |all, it| all.with(&it).unwrap_or(all))
}

impl Test {
    fn new(name: String, node: &Node, command: Vec<String>, form: Form) -> Self {
        Self {
            name,
            line: node.place.0,
            command,
            form,
            manifest: PathBuf::new(),
            secrets: Arc::default(),
        }
    }

    pub(super) fn folder(&self) -> &Path {
        self.manifest.parent().unwrap_or(Path::new("/"))
    }

    /// Without the size that `sizes` adds.
    pub(super) fn written_name(&self) -> &str {
        match &self.form {
            Form::Scenario(it) => &it.name,
            Form::Workflow(_) => &self.name,
        }
    }

    /// "scenario" or "workflow".
    pub fn noun(&self) -> &'static str {
        match self.form {
            Form::Scenario(_) => "scenario",
            Form::Workflow(_) => "workflow",
        }
    }

    fn is_named(&self, name: &str) -> bool {
        self.name == name || self.written_name() == name
    }

    pub(super) fn known_secrets(&self) -> Secrets {
        secrets_in(&self.secrets)
    }

    /// `text` without those secrets that are in it whole, though perhaps wrapped. A mere piece of
    /// one may be chance, and hiding that would make a snapshot depend on a neighbour's variable.
    pub(super) fn hide_whole(&self, text: &str) -> String {
        let is_padding = |c: char| c.is_whitespace() || matches!(c, '|' | '─'..='▟');
        let joined = text.replace(is_padding, "");
        let is_shown = |name: &&String| {
            secret_from(name).is_ok_and(|it| joined.contains(&it.replace(is_padding, "")))
        };
        secrets_in(&Vec::from_iter(
            self.secrets.iter().filter(is_shown).cloned(),
        ))
        .text(text)
    }

    /// `text` without the secrets of its manifest.
    pub fn hide(&self, text: &str) -> String {
        self.known_secrets().text(text)
    }
}

impl Workflow {
    /// The working directory within the private home, if `cwd` starts with `~`.
    pub(super) fn cwd_in_home(&self) -> Option<&str> {
        let rest = self.cwd.strip_prefix('~')?;
        (rest.is_empty() || rest.starts_with('/')).then(|| rest.trim_start_matches('/'))
    }
}
