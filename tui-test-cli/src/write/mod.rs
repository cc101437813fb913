//! A script as a scenario, in Rust or YAML, in a file.

mod paths;
mod rust;
mod yaml;

use std::collections::{BTreeMap, HashSet};
use std::path::{Path, PathBuf};

use tui_test::__private::engine::Step;
use tui_test::__private::engine::wire::{Answer, Played, Refusal};
use tui_test::__private::{create_file, write_file};

use crate::error::Failed;
use crate::setup::Setup;

pub(crate) use rust::describe;

/// The variable from which a saved scenario reads a password that was left out. They count from 1.
fn secret_variable(number: usize) -> String {
    format!("TUI_TEST_SECRET_{number}")
}

#[derive(Clone, Default)]
pub(crate) struct Script {
    /// `None` for what was done in a paused scenario.
    pub setup: Option<Setup>,
    pub steps: Vec<Played>,
    /// By the index of their step.
    pub comments: BTreeMap<usize, String>,
}

impl Script {
    /// Numbers a snapshot whose name is taken, since each has a file. Gives a remark for each.
    fn rename_snapshots(&mut self) -> Vec<String> {
        // As Rust names its files. It keeps one name for the screen at a failure.
        let file = |name: &str| {
            name.to_lowercase()
                .replace(|c: char| !c.is_alphanumeric() && c != '-', "_")
        };
        let (mut taken, mut remarks) = (HashSet::from([file("failure")]), Vec::new());
        for step in &mut self.steps {
            let Played::Step(Step::Snapshot(snapshot)) = step else {
                continue;
            };
            let (given, mut number) = (snapshot.name.clone(), 1);
            while !taken.insert(file(&snapshot.name)) {
                number += 1;
                snapshot.name = format!("{given}_{number}");
            }
            if number > 1 {
                remarks.push(format!(
                    "the snapshot name `{given}` was taken: saved as `{}`",
                    snapshot.name
                ));
            }
        }
        remarks
    }
}

pub(crate) struct Draft {
    pub text: String,
    /// What the user should know of it.
    pub remarks: Vec<String>,
}

/// A file that may be written.
#[derive(Debug)]
pub struct Output {
    pub(crate) path: PathBuf,
    is_yaml: bool,
    overwrite: bool,
}

impl Output {
    /// Checks all that can be known before there is anything to write.
    ///
    /// # Errors
    ///
    /// If it is not named `.rs`, `.yaml` or `.yml`, has no folder, or exists without `overwrite`.
    pub fn new(path: &Path, overwrite: bool) -> Answer<Self> {
        let refuse = |why: &str| {
            Err(Refusal::usage(format!(
                "cannot write `{}`: {why}",
                path.display()
            )))
        };
        let is_yaml = match path.extension().and_then(|it| it.to_str()) {
            Some("rs") => false,
            Some("yaml" | "yml") => true,
            _ => return refuse("end its name in .rs for Rust, or in .yaml for a manifest"),
        };
        if !path.with_file_name(".").is_dir() {
            return refuse("its folder does not exist");
        } else if path.is_dir() {
            return refuse("it is a folder");
        } else if !overwrite && path.symlink_metadata().is_ok() {
            return refuse("it exists; add --force to replace it");
        }
        Ok(Self {
            path: path.into(),
            is_yaml,
            overwrite,
        })
    }

    fn stem(&self) -> String {
        self.path
            .file_stem()
            .unwrap_or_default()
            .to_string_lossy()
            .into()
    }

    /// The same with a number, for one test of several.
    pub(crate) fn numbered(&self, number: usize) -> Self {
        let extension = self.path.extension().unwrap_or_default().display();
        let mut paths = (number..).map(|it| format!("{}_{it}.{extension}", self.stem()));
        let is_free = |it: &PathBuf| self.overwrite || it.symlink_metadata().is_err();
        let path = paths.find_map(|it| Some(self.path.with_file_name(it)).filter(is_free));
        Self {
            path: path.unwrap_or_default(),
            ..*self
        }
    }

    /// A free name for a scenario beside this file.
    pub(crate) fn spare(&self) -> Self {
        let named = |suffix: String| {
            self.path
                .with_file_name(format!("{}{suffix}.rs", self.stem()))
        };
        let mut paths = [String::new()]
            .into_iter()
            .chain((2..).map(|n| format!("_{n}")))
            .map(named);
        Self {
            path: paths
                .find(|it| it.symlink_metadata().is_err())
                .unwrap_or_default(),
            is_yaml: false,
            overwrite: false,
        }
    }

    pub(crate) fn draft(&self, script: &Script) -> Answer<Draft> {
        let mut script = script.clone();
        let renamed = script.rename_snapshots();
        let mut draft = match self.is_yaml {
            true => yaml::draft(&script, &self.stem(), &self.path)?,
            false => rust::draft(&script, &self.stem(), &self.path),
        };
        draft.remarks.extend(renamed);
        Ok(draft)
    }

    pub(crate) fn write(&self, text: &str) -> Answer<()> {
        let write = if self.overwrite {
            write_file
        } else {
            create_file
        };
        let written = write(&self.path, text.as_bytes());
        written.or_refuse(format!("write `{}`", self.path.display()))
    }
}
