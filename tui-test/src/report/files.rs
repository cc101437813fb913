//! The other files of a run's folder: what the page links to, and the logs that it shows.

use std::fs;
use std::path::Path;

use serde::Serialize;

use super::folder::{CAST, VIDEO};
use super::link::url;
use super::run::{RUN, read_end};
use crate::trace::EVENTS;

const LOGS: &str = "logs";

/// How much of a log's end the page shows, and of how many logs.
const MAX_SHOWN: u64 = 256 << 10;
const MAX_LOGS: usize = 20;

/// How far below `logs/` they are looked for.
const DEPTH: usize = 16;

const LINKED: [&str; 9] = [
    "report.txt",
    "screen.txt",
    "steps.txt",
    "backtrace.txt",
    CAST,
    VIDEO,
    "frames",
    EVENTS,
    RUN,
];

#[derive(Serialize)]
pub(super) struct Files {
    links: Vec<&'static str>,
    logs: Vec<Log>,
    /// How many more logs there are.
    more_logs: usize,
}

#[derive(Serialize)]
struct Log {
    path: String,
    /// Only where a browser is sure to open it as text.
    url: Option<String>,
    text: String,
    /// How many bytes come before `text`.
    left_out: u64,
}

impl Files {
    pub fn read(folder: &Path) -> Self {
        let mut paths = Vec::new();
        find(folder, Path::new(LOGS), &mut paths);
        paths.sort();
        let logs = paths.iter().take(MAX_LOGS).map(|it| Log::read(folder, it));
        Self {
            links: Vec::from_iter(LINKED.into_iter().filter(|it| folder.join(it).exists())),
            logs: logs.collect(),
            more_logs: paths.len().saturating_sub(MAX_LOGS),
        }
    }
}

/// Plain files only: a link could bring any file on this machine into the page.
fn find(folder: &Path, path: &Path, found: &mut Vec<std::path::PathBuf>) {
    match fs::symlink_metadata(folder.join(path)) {
        Ok(about) if about.is_file() => found.push(path.to_owned()),
        Ok(about) if about.is_dir() && path.components().count() <= DEPTH => {
            for entry in fs::read_dir(folder.join(path))
                .into_iter()
                .flatten()
                .flatten()
            {
                find(folder, &path.join(entry.file_name()), found);
            }
        }
        _ => {}
    }
}

impl Log {
    fn read(folder: &Path, path: &Path) -> Self {
        let (left_out, bytes) = read_end(&folder.join(path), MAX_SHOWN)
            .unwrap_or_else(|error| (0, format!("failed to read it: {error}").into()));
        let is_text = path
            .extension()
            .is_some_and(|it| it == "log" || it == "txt");
        Self {
            path: path.display().to_string(),
            url: is_text.then(|| url(path)),
            text: String::from_utf8_lossy(&bytes).into_owned(),
            left_out,
        }
    }
}

#[test]
#[cfg(unix)]
fn the_page_gets_only_so_many_logs_and_none_through_a_link() {
    let folder = tempfile::tempdir().unwrap();
    let [logs, other] = [LOGS, "other"].map(|it| folder.path().join(it));
    fs::create_dir(&other).unwrap();
    for number in 0..MAX_LOGS + 2 {
        fs::write(other.join(number.to_string()), "text").unwrap();
    }
    std::os::unix::fs::symlink(&other, &logs).unwrap();
    assert!(Files::read(folder.path()).logs.is_empty());

    fs::remove_file(&logs).unwrap();
    fs::rename(&other, &logs).unwrap();
    std::os::unix::fs::symlink(logs.join("0"), logs.join("link")).unwrap();
    let files = Files::read(folder.path());
    assert_eq!((files.logs.len(), files.more_logs), (MAX_LOGS, 2));
}
