//! The checkout that goes into the box.

use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use super::inventory::{digest, owner_label};
use crate::error::{Context, Error, Result};

pub(super) struct Project {
    /// What is copied: the git checkout, or else the cargo workspace.
    pub(super) root: PathBuf,
    pub(super) workspace: PathBuf,
    pub(super) package: PathBuf,
    pub(super) current: PathBuf,
}

impl Project {
    pub(super) fn find() -> Result<Self> {
        let current = std::env::current_dir().failed_to("find the current directory")?;
        // A home that is itself a repository of dotfiles is not the project.
        let mut within = current
            .ancestors()
            .take_while(|directory| !holds_home(directory));
        let checkout = within
            .clone()
            .find(|directory| directory.join(".git").exists());
        let manifests: Vec<&Path> = within
            .by_ref()
            .filter(|directory| directory.starts_with(checkout.unwrap_or(Path::new("/"))))
            .filter(|directory| directory.join("Cargo.toml").is_file())
            .collect();
        let package = manifests.first().copied().or(checkout).unwrap_or(&current);
        let workspace = manifests
            .iter()
            .copied()
            .find(|directory| is_workspace(directory))
            .unwrap_or(package);
        Ok(Self {
            root: checkout.unwrap_or(workspace).to_owned(),
            workspace: workspace.to_owned(),
            package: package.to_owned(),
            current: current.clone(),
        })
    }

    /// Refuses to copy a directory that is plainly not a project.
    pub(super) fn check(&self) -> Result<()> {
        let problem = if holds_home(&self.root) {
            "holds your home directory, which never goes into a box"
        } else if !self.root.join(".git").exists() && !self.root.join("Cargo.toml").exists() {
            "is in neither a git checkout nor a cargo package"
        } else if self.current.to_str().is_none() {
            "has a path that is not UTF-8, which the engines cannot mount"
        } else {
            return Ok(());
        };
        Err(Error::usage(format!(
            "`{}` {problem}; run this in your project",
            self.root.display()
        )))
    }

    /// The target directory, relative to the root.
    pub(super) fn target(&self) -> PathBuf {
        self.relative(&self.workspace).join("target")
    }

    pub(super) fn relative<'a>(&self, path: &'a Path) -> &'a Path {
        path.strip_prefix(&self.root).unwrap_or(path)
    }

    /// The same for all worktrees of a repository, and different for each user.
    pub(super) fn key(&self) -> String {
        let common = git(&self.root)
            .args(["rev-parse", "--git-common-dir"])
            .output()
            .ok();
        let common = common
            .filter(|output| output.status.success())
            .and_then(|output| {
                let path = std::ffi::OsStr::from_bytes(output.stdout.trim_ascii_end());
                self.root.join(path).canonicalize().ok()
            });
        let shared = common
            .filter(|_| self.root.join(".git").exists())
            .unwrap_or_else(|| self.root.clone());
        digest([owner_label().as_bytes(), shared.as_os_str().as_bytes()])
    }
}

/// git in `directory`, even when we are run from a hook of another repository.
pub(super) fn git(directory: &Path) -> Command {
    let mut git = Command::new("git");
    git.current_dir(directory).stdin(Stdio::null());
    for name in [
        "GIT_DIR",
        "GIT_WORK_TREE",
        "GIT_INDEX_FILE",
        "GIT_COMMON_DIR",
    ] {
        git.env_remove(name);
    }
    git
}

fn holds_home(directory: &Path) -> bool {
    let home = std::env::home_dir().and_then(|home| home.canonicalize().ok());
    directory.parent().is_none() || home.is_some_and(|home| home.starts_with(directory))
}

fn is_workspace(directory: &Path) -> bool {
    let text = std::fs::read_to_string(directory.join("Cargo.toml")).unwrap_or_default();
    text.parse::<toml_edit::DocumentMut>()
        .is_ok_and(|manifest| manifest.contains_key("workspace"))
}
