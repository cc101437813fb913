//! Runs that are already on disk, for `tui-test show`.

use std::fs;
use std::path::{Path, PathBuf};

use super::build::build;
use super::folder::{self, Lock, SUMMARY};
use super::index;
use super::media::Effort;
use super::run::{RUN, RunFile, write};
use crate::error::{Context, Error, Result};

/// How far below a directory runs are looked for.
const DEPTH: usize = 6;

/// A run whose `run.json` can be read.
pub struct StoredRun(PathBuf, RunFile);

impl StoredRun {
    /// The folders of the runs in `directory`, or that alone if it is one.
    pub fn find(directory: &Path) -> Vec<PathBuf> {
        match directory.join(RUN).exists() {
            true => vec![directory.to_owned()],
            false => folder::find(directory, DEPTH),
        }
    }

    /// Opens a run, and builds its page and media if it has no page, or if `rebuild`.
    pub fn open(folder: &Path, rebuild: bool) -> Result<Self> {
        let name = folder.display();
        if rebuild || !folder.join(SUMMARY).exists() {
            RunFile::read(folder)?;
            let busy =
                format!("`{name}` is still being written; try again when its test has ended");
            let _lock = Lock::if_free(folder).ok_or_else(|| Error::new(busy))?;
            build(folder, Effort::Full, index::above(folder))?;
        }
        let run = RunFile::read(folder)?;
        Ok(Self(
            fs::canonicalize(folder).failed_to(|| format!("read `{name}`"))?,
            run,
        ))
    }

    /// Writes an index of `runs`, with a note for each of `left_out`.
    pub fn write_index(path: &Path, runs: Vec<Self>, left_out: &[String]) -> Result<()> {
        let mut runs: Vec<_> = runs.into_iter().map(|it| (it.0, it.1)).collect();
        runs.sort_by(|a, b| a.0.cmp(&b.0));
        runs.dedup_by(|a, b| a.0 == b.0);
        let what = || format!("write `{}`", path.display());
        let parent = path.parent().filter(|it| !it.as_os_str().is_empty());
        let parent = parent.unwrap_or(Path::new("."));
        fs::create_dir_all(parent).failed_to(what)?;
        let _root = Lock::wait(parent).failed_to(what)?;
        if !index::may_replace(path) {
            let error = Err("it exists, and tui-test did not write it").failed_to(what);
            return error.map_err(|error| error.note("choose another file with --index"));
        }
        let base = fs::canonicalize(parent).failed_to(what)?;
        let whole = base.join(path.file_name().unwrap_or_default());
        write(path, index::html(&whole, runs, left_out))
    }
}
