//! Which files go into the box: the project's, and the crates it needs from the host's cache.

use std::collections::BTreeSet;
use std::ffi::OsStr;
use std::fs::{self, File};
use std::io::ErrorKind;
use std::os::unix::ffi::OsStrExt;
use std::path::{Path, PathBuf};

use super::console::note;
use super::project::{Project, git};
use super::results::is_pending_snapshot;
use crate::error::{Context, Error, Result};

/// The parts of cargo's home that hold downloads. Its credentials and config lie beside them.
const CARGO_PARTS: [&str; 3] = ["registry/index", "registry/cache", "git/db"];

/// Read-only mounts under `/box/host`, and what to copy out of them to the same place under `/box`.
pub(super) struct Inputs {
    pub(super) mounts: Vec<(PathBuf, PathBuf)>,
    pub(super) paths: Vec<PathBuf>,
}

impl Inputs {
    pub(super) fn gather(project: &Project) -> Result<Self> {
        let target = project.target();
        let mut inputs = Self {
            mounts: vec![(project.root.clone(), "repo".into())],
            paths: Vec::new(),
        };
        for path in unignored(&project.root)? {
            if !path.starts_with(&target)
                && !is_pending_snapshot(&path)
                && can_copy(&project.root, &path)
            {
                inputs.paths.push(Path::new("repo").join(path));
            }
        }
        let home = std::env::var_os("CARGO_HOME")
            .map(PathBuf::from)
            .or_else(|| Some(std::env::home_dir()?.join(".cargo")));
        if let Some(home) = home.and_then(|home| home.canonicalize().ok()) {
            inputs.add_crates(&home, &project.workspace);
        }
        Ok(inputs)
    }

    fn add_crates(&mut self, home: &Path, workspace: &Path) {
        let wanted = match fs::read_to_string(workspace.join("Cargo.lock"))
            .ok()
            .and_then(|lock| locked_crates(home, &lock))
        {
            Some(paths) => paths,
            None if workspace.join("Cargo.toml").exists() => CARGO_PARTS.map(PathBuf::from).into(),
            None => return,
        };
        for part in CARGO_PARTS {
            let before = self.paths.len();
            let present = wanted
                .iter()
                .filter(|path| path.starts_with(part) && home.join(path).exists());
            self.paths
                .extend(present.map(|path| Path::new("cargo").join(path)));
            if self.paths.len() > before {
                self.mounts
                    .push((home.join(part), Path::new("cargo").join(part)));
            }
        }
    }

    pub(super) fn list(&self) -> Vec<u8> {
        self.paths
            .iter()
            .flat_map(|path| path.as_os_str().as_bytes().iter().chain(&[0]))
            .copied()
            .collect()
    }
}

/// Where, relative to cargo's home, the packages of a lock file may be.
fn locked_crates(home: &Path, lock: &str) -> Option<BTreeSet<PathBuf>> {
    let lock: toml_edit::DocumentMut = lock.parse().ok()?;
    let [indexes, caches, clones] = CARGO_PARTS.map(|part| {
        let entries = fs::read_dir(home.join(part))
            .into_iter()
            .flatten()
            .flatten();
        entries
            .map(|entry| Path::new(part).join(entry.file_name()))
            .collect::<Vec<_>>()
    });
    let mut paths = BTreeSet::new();
    for package in lock.get("package")?.as_array_of_tables()? {
        let field = |key| package.get(key).and_then(toml_edit::Item::as_str);
        let (Some(name), Some(version), Some(source)) =
            (field("name"), field("version"), field("source"))
        else {
            continue;
        };
        if let Some(url) = source.strip_prefix("git+") {
            let repository = url
                .split(['?', '#'])
                .next()?
                .trim_end_matches('/')
                .rsplit('/')
                .next()?;
            let prefix = format!(
                "git/db/{}-",
                repository.trim_end_matches(".git").to_lowercase()
            );
            paths.extend(
                clones
                    .iter()
                    .filter(|path| path.to_string_lossy().to_lowercase().starts_with(&prefix))
                    .cloned(),
            );
        } else if name.is_ascii() && !name.is_empty() && !format!("{name}{version}").contains('/') {
            let lower = name.to_lowercase();
            let prefix = match lower.len() {
                length @ (1 | 2) => length.to_string(),
                3 => format!("3/{}", &lower[..1]),
                _ => format!("{}/{}", &lower[..2], &lower[2..4]),
            };
            paths.extend(
                caches
                    .iter()
                    .map(|cache| cache.join(format!("{name}-{version}.crate"))),
            );
            for index in &indexes {
                paths.extend([
                    index.join("config.json"),
                    index.join(format!(".cache/{prefix}/{lower}")),
                ]);
            }
        }
    }
    Some(paths)
}

/// What git does not ignore under `directory`, tracked or not, submodules included.
pub(super) fn unignored(directory: &Path) -> Result<BTreeSet<PathBuf>> {
    let mut command = git(directory);
    // Outside a checkout, an empty repository elsewhere lets git apply .gitignore all the same.
    let scratch = tempfile::tempdir().failed_to("make a temporary directory")?;
    if !directory.join(".git").exists() {
        git(scratch.path())
            .args(["init", "--quiet", "--bare"])
            .output()
            .failed_to("run git")?;
        command
            .arg("--git-dir")
            .arg(scratch.path())
            .arg("--work-tree=.");
    }
    let output = command
        .args([
            "ls-files",
            "-z",
            "--cached",
            "--others",
            "--exclude-standard",
        ])
        .output()
        .failed_to("run git")?;
    let stderr = String::from_utf8_lossy(&output.stderr);
    if !output.status.success() {
        return Err(Error::new(format!(
            "failed to list the files of `{}`: {}",
            directory.display(),
            stderr.trim()
        )));
    }
    // These name the directories that git could not read.
    stderr.lines().for_each(note);
    let mut paths = BTreeSet::new();
    for name in output
        .stdout
        .split(|byte| *byte == 0)
        .filter(|name| !name.is_empty())
    {
        let path = Path::new(OsStr::from_bytes(name));
        let full = directory.join(path);
        if !full
            .symlink_metadata()
            .is_ok_and(|metadata| metadata.is_dir())
        {
            paths.insert(path.to_owned());
        } else if full.join(".git").exists() {
            paths.extend(unignored(&full)?.iter().map(|inner| path.join(inner)));
        }
    }
    Ok(paths)
}

/// The copy is made by the container's root, so the user's own permissions are applied here.
fn can_copy(root: &Path, path: &Path) -> bool {
    let full = root.join(path);
    let readable = full
        .symlink_metadata()
        .and_then(|metadata| match metadata.file_type() {
            kind if kind.is_symlink() => Ok(()),
            kind if kind.is_file() => File::open(&full).map(drop),
            _ => Err(std::io::Error::other("not a regular file")),
        });
    match &readable {
        // Tracked, but deleted.
        Err(error) if matches!(error.kind(), ErrorKind::NotFound | ErrorKind::NotADirectory) => {}
        Err(error) => note(format_args!("left out {path:?}: {error}")),
        Ok(()) => {}
    }
    readable.is_ok()
}
