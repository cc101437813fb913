//! A mock git repository.

use std::ffi::OsString;
use std::path::{Path, PathBuf};

use super::{Sandbox, owned_args};
use crate::error::Result;

/// 2020-01-01 00:00 UTC. Each commit is a minute after the one before.
const FIRST_COMMIT: usize = 1_577_836_800;

/// The history for [`Fixture::git_repo`](crate::Fixture::git_repo), starting on the branch `main`.
///
/// Authors and dates are fixed, so the commit hashes are the same in every run.
///
/// ```
/// let repo = tui_test::GitRepo::new()
///     .file("README.md", "# demo\n")
///     .commit("Start")
///     .branch("feature")
///     .file("src/new.rs", "")
///     .commit("Add a module")
///     .checkout("main");
/// ```
#[derive(Clone, Debug, Default)]
#[must_use]
pub struct GitRepo {
    steps: Vec<Step>,
}

#[derive(Clone, Debug)]
enum Step {
    File(PathBuf, Vec<u8>),
    Commit(String),
    Branch(String),
    Checkout(String),
}

impl GitRepo {
    /// A repository with no commits.
    pub fn new() -> Self {
        Self::default()
    }

    /// Writes a file in the work tree. With no commit after it, it is an uncommitted change.
    pub fn file(self, path: impl AsRef<Path>, contents: impl AsRef<[u8]>) -> Self {
        self.then(Step::File(path.as_ref().into(), contents.as_ref().into()))
    }

    /// Commits everything in the work tree, even if nothing has changed.
    pub fn commit(self, message: &str) -> Self {
        self.then(Step::Commit(message.into()))
    }

    /// Starts a branch at the current commit, and switches to it.
    pub fn branch(self, name: &str) -> Self {
        self.then(Step::Branch(name.into()))
    }

    /// Switches to an existing branch.
    pub fn checkout(self, name: &str) -> Self {
        self.then(Step::Checkout(name.into()))
    }

    fn then(mut self, step: Step) -> Self {
        self.steps.push(step);
        self
    }

    pub(super) fn create(&self, sandbox: &Sandbox, path: &Path) -> Result<()> {
        let directory = sandbox.create_dir(path)?;
        let git = |args: &[&str], commits: usize| {
            let date = OsString::from(format!("{} +0000", FIRST_COMMIT + 60 * commits));
            let dates =
                ["GIT_AUTHOR_DATE", "GIT_COMMITTER_DATE"].map(|it| (it.into(), date.clone()));
            // Maintenance would detach, and show up as an orphan.
            let command = owned_args(["git", "-c", "maintenance.auto=false"].iter().chain(args));
            sandbox.run_checked(&command, &directory, &dates).map(drop)
        };
        git(&["init", "--quiet", "--initial-branch=main"], 0)?;
        // libgit2 does not read the file that gives git itself its identity.
        git(&["config", "user.name", "Tester"], 0)?;
        git(&["config", "user.email", "tester@example.com"], 0)?;
        let mut commits = 0;
        for step in &self.steps {
            match step {
                Step::File(file, contents) => sandbox.try_write(&path.join(file), contents)?,
                Step::Commit(message) => {
                    git(&["add", "--all"], commits)?;
                    git(
                        &["commit", "--quiet", "--allow-empty", "-m", message],
                        commits,
                    )?;
                    commits += 1;
                }
                Step::Branch(name) => git(&["switch", "--quiet", "--create", name], commits)?,
                Step::Checkout(name) => git(&["switch", "--quiet", "--", name], commits)?,
            }
        }
        Ok(())
    }
}
