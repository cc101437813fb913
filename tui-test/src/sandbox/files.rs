//! Files in the sandbox, and the check that a path stays inside it.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Component, Path, PathBuf};

use super::Sandbox;
use crate::error::{Context, Error, Result};
use crate::system::{FlockOperation, lock, mode_of, permissions, symlink};

/// The absolute form of `path`, going by its text alone.
pub(super) fn locate(root: &Path, path: &Path) -> Result<PathBuf> {
    let home = root.join("home");
    let full = normalize(&home.join(path));
    match full.starts_with(if path.is_absolute() { root } else { &home }) {
        true => Ok(full),
        false => Err(
            Error::new(format!("the path `{}` leaves the sandbox", path.display()))
                .note("paths are relative to the private home"),
        ),
    }
}

fn normalize(path: &Path) -> PathBuf {
    let mut normal = PathBuf::new();
    for component in path.components() {
        match component {
            Component::ParentDir => drop(normal.pop()),
            Component::CurDir => {}
            other => normal.push(other),
        }
    }
    normal
}

impl Sandbox {
    /// The absolute form of `path`, unless it leaves the sandbox, by `..` or through a link.
    pub(crate) fn resolve(&self, path: &Path) -> Result<PathBuf> {
        let full = locate(self.root(), path)?;
        match self.holds(&full, 0) {
            true => Ok(full),
            false => Err(Error::new(format!(
                "the path `{}` leaves the sandbox through a symbolic link",
                path.display()
            ))),
        }
    }

    fn holds(&self, path: &Path, links: u8) -> bool {
        let Some(existing) = path.ancestors().find(|it| it.symlink_metadata().is_ok()) else {
            return false;
        };
        match (
            existing.canonicalize(),
            existing.read_link(),
            existing.parent(),
        ) {
            (Ok(real), ..) => real.starts_with(self.root()),
            // A dangling link: a write would create its target.
            (_, Ok(target), Some(parent)) => {
                links < 40 && self.holds(&parent.join(target), links + 1)
            }
            _ => false,
        }
    }

    /// As [`resolve`](Self::resolve), but refuses a pipe or device, on which I/O could block.
    pub(crate) fn resolve_file(&self, path: &Path) -> Result<PathBuf> {
        let full = self.resolve(path)?;
        match full.metadata() {
            Ok(found) if !found.is_file() => Err(Error::new(format!(
                "`{}` is not a regular file",
                path.display()
            ))),
            _ => Ok(full),
        }
    }

    pub(super) fn create_dir(&self, path: &Path) -> Result<PathBuf> {
        let full = self.resolve(path)?;
        create_directories(&full).failed_to(|| format!("create `{}`", path.display()))?;
        Ok(full)
    }

    pub(super) fn try_write(&self, path: &Path, contents: &[u8]) -> Result<()> {
        let full = self.resolve_file(path)?;
        write(&full, None, |file| file.write_all(contents))
            .failed_to(|| format!("write `{}`", path.display()))
    }

    pub(super) fn install(&self, name: &str, contents: &[u8]) -> Result<()> {
        if matches!(name, "" | "." | "..") || name.contains('/') {
            return Err(Error::new(format!(
                "an executable needs a bare name, not `{name}`"
            )));
        }
        let is_script = !contents.starts_with(b"#!") && !contents.contains(&0);
        let head: &[u8] = if is_script { b"#!/bin/sh\n" } else { b"" };
        let path = self.resolve_file(&self.root().join("bin").join(name))?;
        write(&path, Some(0o755), |file| {
            file.write_all(&[head, contents].concat())
        })
        .failed_to(|| format!("write the executable `{name}`"))
    }

    pub(super) fn copy_in(&self, from: &Path, to: &Path) -> Result<()> {
        let what = |path: &Path| format!("copy `{}`", path.display());
        let tree = from.canonicalize().failed_to(|| what(from))?;
        if self.root().starts_with(&tree) {
            return Err(Error::new(format!(
                "cannot {}: the sandbox is inside it",
                what(from)
            )));
        }
        let mut pending = vec![(tree.clone(), to.to_owned())];
        while let Some((source, target)) = pending.pop() {
            let found = source.symlink_metadata().failed_to(|| what(&source))?;
            if found.is_dir() {
                self.create_dir(&target)?;
                for entry in fs::read_dir(&source).failed_to(|| what(&source))? {
                    let name = entry.failed_to(|| what(&source))?.file_name();
                    pending.push((source.join(&name), target.join(&name)));
                }
                continue;
            }
            let target = self.resolve_file(&target)?;
            let copied = if found.is_symlink() {
                copy_link(&source, &target, &tree)
            } else if let Some(cause) = outside_repository(&source, &tree) {
                Err(io::Error::other(cause))
            } else if found.is_file() {
                let mode = mode_of(&found) & 0o777 | 0o600;
                write(&target, Some(mode), |file| {
                    io::copy(&mut File::open(&source)?, file).map(drop)
                })
            } else {
                Err(io::Error::other("it is not a file, a directory or a link"))
            };
            copied.failed_to(|| what(&source))?;
        }
        Ok(())
    }
}

/// Through a link that leaves the tree, the program could write to the user's own files.
fn copy_link(source: &Path, target: &Path, tree: &Path) -> io::Result<()> {
    let link = source.read_link()?;
    if !stays_inside(source, &link, tree) {
        let cause = format!("it links to `{}`, outside the copied tree", link.display());
        return Err(io::Error::other(cause));
    }
    let _ = fs::remove_file(target);
    symlink(link, target)
}

/// Whether `link`, written in the file `source`, names a place in `tree` wherever that is copied to.
fn stays_inside(source: &Path, link: &Path, tree: &Path) -> bool {
    let parent = source.parent().unwrap_or(tree);
    // One that leaves the tree and re-enters it by name would lead from the copy to the original.
    let mut steps = link.ancestors().map(|part| parent.join(part));
    link.is_relative()
        && steps.all(|step| {
            let real = step.canonicalize();
            normalize(&step).starts_with(tree) && real.map_or(true, |it| it.starts_with(tree))
        })
}

/// In a git worktree or submodule, `.git` is a file that links to the user's own repository.
fn outside_repository(source: &Path, tree: &Path) -> Option<String> {
    let is_git_file = source.ends_with(".git") && source.is_file();
    let text = is_git_file.then(|| fs::read_to_string(source).ok())??;
    let repository = text.strip_prefix("gitdir:")?.trim();
    (!stays_inside(source, Path::new(repository), tree))
        .then(|| format!("git would write through it to `{repository}`, outside the copied tree"))
}

/// With the same mode whatever the user's umask is.
fn create_directories(path: &Path) -> io::Result<()> {
    let new: Vec<_> = path.ancestors().take_while(|it| !it.exists()).collect();
    fs::create_dir_all(path)?;
    new.iter()
        .try_for_each(|it| fs::set_permissions(it, permissions(0o755)?))
}

fn write(
    path: &Path,
    mode: Option<u32>,
    fill: impl FnOnce(&mut File) -> io::Result<()>,
) -> io::Result<()> {
    path.parent().map_or(Ok(()), create_directories)?;
    let mode = mode.or((!path.exists()).then_some(0o644));
    let mut file = File::create(path)?;
    fill(&mut file)?;
    let Some(mode) = mode else { return Ok(()) };
    file.set_permissions(permissions(mode)?)?;
    if mode & 0o111 != 0 {
        // A child that another thread has just forked holds our descriptor until it execs, and
        // meanwhile running this file fails with ETXTBSY. The lock goes with the last copy.
        lock(&file, FlockOperation::LockExclusive)?;
        drop(file);
        lock(&File::open(path)?, FlockOperation::LockShared)?;
    }
    Ok(())
}
