//! Makes everything that can be made from a trace.

use std::fs;
use std::path::{Path, PathBuf};

use super::cast::{CAST, cast};
use super::events::Events;
use super::folder::{self, Lock};
use super::index;
use super::media::{self, Effort};
use super::page::{self, SUMMARY};
use super::run::{RUN, RunFile, write};
use super::timeline::Timeline;
use crate::error::{Context, Error, Result};

/// How far below a directory `show` looks for runs.
const DEPTH: usize = 6;

/// The caller holds the folder's lock.
pub(super) fn build(folder: &Path, effort: Effort) -> Result<()> {
    let (mut run, events) = (RunFile::read(folder)?, Events::read(folder)?);
    let timeline = Timeline::new(&run, &events);
    write(&folder.join(CAST), cast(&run, &events))?;
    let media = media::make(folder, &mut run, &events, &timeline, effort)?;
    write(
        &folder.join(SUMMARY),
        page::summary(&run, &events, &timeline, &media),
    )?;
    run.0["steps"] = events.steps.len().into();
    run.0["bytes"] = folder::size(folder).into();
    run.write(folder)
}

fn rebuild(folder: &Path) -> Result<()> {
    RunFile::read(folder)?;
    match Lock::if_free(folder) {
        Some(_lock) => build(folder, Effort::Full),
        None => Err(Error::new(format!(
            "`{}` is still being written; try again when its test has ended",
            folder.display()
        ))),
    }
}

/// The body of `tui-test show`. Returns the page to open, and a warning for each run left out.
///
/// One run's folder is rebuilt. Anything else gets an index at `index`, and of its runs only those
/// without a page are rebuilt, unless `all`.
///
/// # Errors
///
/// If a directory has no run that can be read, or a page cannot be written.
pub fn show(
    directories: &[PathBuf],
    index: Option<&Path>,
    all: bool,
) -> Result<(PathBuf, Vec<Error>), Error> {
    let index = match (directories, index) {
        (_, Some(index)) => index.to_owned(),
        ([run], None) if run.join(RUN).exists() => {
            return rebuild(run).map(|()| (run.join(SUMMARY), Vec::new()));
        }
        ([suite], None) => suite.join(index::INDEX),
        _ => PathBuf::from("tui-test-index.html"),
    };
    let (mut runs, mut warnings) = (Vec::new(), Vec::new());
    for directory in directories {
        let what = || format!("read `{}`", directory.display());
        fs::read_dir(directory).failed_to(what)?;
        let found = match directory.join(RUN).exists() {
            true => vec![directory.clone()],
            false => folder::find(directory, DEPTH),
        };
        for folder in found {
            let built = match all || !folder.join(SUMMARY).exists() {
                true => rebuild(&folder),
                false => Ok(()),
            };
            match built.and_then(|()| RunFile::read(&folder)) {
                Ok(run) => runs.push((fs::canonicalize(folder).failed_to(what)?, run)),
                Err(error) => warnings.push(error),
            }
        }
    }
    if runs.is_empty() {
        let names = directories.iter().map(|it| format!("`{}`", it.display()));
        let names = names.collect::<Vec<_>>().join(", ");
        return Err(Error::new(format!("found no run in {names}"))
            .with_notes(warnings.iter().map(Error::to_string))
            .note("a run is written when a test fails, or always with TUI_TEST_RECORD=1"));
    }
    runs.sort_by(|a, b| a.0.cmp(&b.0));
    runs.dedup_by(|a, b| a.0 == b.0);
    index::merge(&index, runs, &warnings)?;
    Ok((index, warnings))
}
