//! The git repository that deck was started in.

use std::path::Path;
use std::process::Command;

use crate::Result;

pub struct Repo {
    root: String,
}

impl Repo {
    pub fn find() -> Result<Self> {
        let root = git(&["rev-parse", "--show-toplevel"])
            .map_err(|error| format!("start deck in a git repository ({error})"))?;
        Ok(Self { root })
    }

    /// A tmux session name that is the same on every start in this repository.
    pub fn session(&self) -> String {
        let step = |hash: u32, byte: u8| hash.wrapping_mul(31).wrapping_add(byte.into());
        format!("deck_{:08x}", self.root.bytes().fold(0, step))
    }

    /// The worktree of a shell, beside the repository. Removing a shell keeps its worktree, so no
    /// work is lost and the name can be used again.
    pub fn worktree(&self, name: &str) -> Result<String> {
        let path = format!("{}-{name}", self.root);
        if !Path::new(&path).join(".git").exists() {
            git(&[
                "worktree",
                "add",
                "-q",
                "-b",
                &format!("deck/{name}"),
                &path,
            ])?;
        }
        Ok(path)
    }
}

fn git(args: &[&str]) -> Result<String> {
    let output = Command::new("git").args(args).output();
    let output = output.map_err(|error| format!("cannot run git: {error}"))?;
    if !output.status.success() {
        return Err(String::from_utf8_lossy(&output.stderr).trim().into());
    }
    Ok(String::from_utf8(output.stdout)?.trim_end().to_owned())
}
