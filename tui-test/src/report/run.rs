//! `run.json`: which run a folder holds, and how it ended.

use std::fs::{self, File};
use std::io::{self, Read, Seek, SeekFrom};
use std::path::Path;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::error::{Context, Error, Result};
use crate::trace::replace_entry;

pub(super) const RUN: &str = "run.json";
const FORMAT: &str = "tui-test-trace";
const VERSION: u64 = 1;
const WRITER: &str = concat!("tui-test ", env!("CARGO_PKG_VERSION"));
const MAX_BYTES: u64 = 16 << 20;

/// In the order of the index page.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub(super) enum Verdict {
    Failed,
    /// Still running, or killed.
    #[default]
    Unfinished,
    Passed,
}

impl Verdict {
    pub fn word(self) -> &'static str {
        match self {
            Self::Failed => "failed",
            Self::Unfinished => "unfinished",
            Self::Passed => "passed",
        }
    }
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(super) struct RunFile {
    pub name: String,
    pub suite: String,
    pub rerun: String,
    pub started: Option<u64>,
    pub verdict: Verdict,
    pub duration: Option<u64>,
    pub steps: Option<usize>,
    pub bytes: Option<u64>,
    pub failure: Option<Failure>,
    pub video: Option<VideoRange>,
    /// The format, its version and writer, and the fields of a later release, which a rebuild keeps.
    #[serde(flatten)]
    other: Map<String, Value>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Failure {
    pub message: String,
    pub location: Option<String>,
    pub source: Option<Excerpt>,
    /// It is the first failed check or snapshot. Release 0.1 does not say.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub soft: Option<bool>,
}

#[derive(Serialize, Deserialize)]
pub(super) struct Excerpt {
    pub first: usize,
    pub line: usize,
    pub text: String,
}

/// In ticks of the timeline.
#[derive(Clone, Copy, Serialize, Deserialize)]
pub(super) struct VideoRange {
    pub from: u64,
    pub to: u64,
}

impl RunFile {
    pub fn new(name: &str, suite: &str, started: u64) -> Self {
        let other = [
            ("format", FORMAT.into()),
            ("version", VERSION.into()),
            ("writer", WRITER.into()),
        ];
        Self {
            name: name.to_owned(),
            suite: suite.to_owned(),
            started: Some(started),
            other: Map::from_iter(other.map(|(key, value)| (key.to_owned(), value))),
            ..Self::default()
        }
    }

    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(RUN);
        let what = || format!("read `{}`", path.display());
        let bytes = read_file(&path, MAX_BYTES)?;
        // Another version may give the fields other types.
        let run: Value = serde_json::from_slice(&bytes).failed_to(what)?;
        match run["version"].as_u64().filter(|_| run["format"] == FORMAT) {
            Some(VERSION) => serde_json::from_value(run).map_err(|it| it.to_string()),
            Some(version) => Err(format!(
                "it is a version {version} trace, and this tui-test reads version {VERSION}"
            )),
            None => Err("it is not a tui-test trace".into()),
        }
        .failed_to(what)
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        let mut run = serde_json::to_value(self).failed_to(|| "encode the run")?;
        if let Value::Object(fields) = &mut run {
            fields.retain(|_, it| !it.is_null());
        }
        write(&folder.join(RUN), format!("{run:#}\n"))
    }

    /// The first line of the failure's message.
    pub fn headline(&self) -> &str {
        let line = self
            .failure
            .as_ref()
            .and_then(|it| it.message.lines().next());
        line.unwrap_or_default()
    }
}

pub(super) fn to_json(value: &impl Serialize) -> String {
    serde_json::to_string(value).expect("every map's keys are strings")
}

/// Reads a plain file. A link could bring any file on this machine into a page that is then shared.
pub(super) fn read_file(path: &Path, max_bytes: u64) -> Result<Vec<u8>> {
    let what = || format!("read `{}`", path.display());
    let about = fs::symlink_metadata(path).failed_to(what)?;
    let problem = match about.len() {
        _ if !about.is_file() => "it is not a plain file".to_owned(),
        size if size > max_bytes => format!("it is over {} MiB", max_bytes >> 20),
        _ => {
            let mut bytes = Vec::new();
            let read = File::open(path).and_then(|it| it.take(max_bytes).read_to_end(&mut bytes));
            return read.map(|_| bytes).failed_to(what);
        }
    };
    Err(Error::new(format!("failed to {}: {problem}", what())))
}

/// The end of a file, and where that begins.
pub(super) fn read_end(path: &Path, max_bytes: u64) -> io::Result<(u64, Vec<u8>)> {
    let (mut file, mut bytes) = (File::open(path)?, Vec::new());
    let start = file.metadata()?.len().saturating_sub(max_bytes);
    file.seek(SeekFrom::Start(start))?;
    file.take(max_bytes).read_to_end(&mut bytes)?;
    Ok((start, bytes))
}

pub(super) fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let written = replace_entry(path, contents.as_ref()).map(drop);
    written.failed_to(|| format!("write `{}`", path.display()))
}
