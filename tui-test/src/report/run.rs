//! `run.json`: which run a folder holds, and how it ended.

use std::fs::{self, File};
use std::io::Read;
use std::path::Path;

use serde_json::{Value, json};

use crate::error::{Context, Error, Result};
use crate::trace::write_whole;

pub(super) const RUN: &str = "run.json";
const FORMAT: &str = "tui-test-trace";
const VERSION: u64 = 1;
const MAX_BYTES: u64 = 16 << 20;

/// In the order of the index page.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Verdict {
    Failed,
    /// Still running, or killed.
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

/// Kept as JSON, so that fields from a later release survive a rebuild.
pub(super) struct RunFile(pub Value);

impl RunFile {
    pub fn new(name: &str, suite: &str, started: u64) -> Self {
        Self(json!({
            "format": FORMAT,
            "version": VERSION,
            "writer": concat!("tui-test ", env!("CARGO_PKG_VERSION")),
            "name": name,
            "suite": suite,
            "started": started,
            "verdict": Verdict::Unfinished.word(),
        }))
    }

    pub fn read(folder: &Path) -> Result<Self> {
        let path = folder.join(RUN);
        let what = || format!("read `{}`", path.display());
        let bytes = read_file(&path, MAX_BYTES)?;
        let run: Value = serde_json::from_slice(&bytes).failed_to(what)?;
        match run["version"].as_u64() {
            Some(VERSION) if run["format"] == FORMAT => Ok(Self(run)),
            Some(version) if run["format"] == FORMAT => Err(format!(
                "it is a version {version} trace, and this tui-test reads version {VERSION}"
            )),
            _ => Err("it is not a tui-test trace".into()),
        }
        .failed_to(what)
    }

    pub fn write(&self, folder: &Path) -> Result<()> {
        write(&folder.join(RUN), format!("{:#}\n", self.0))
    }

    pub fn verdict(&self) -> Verdict {
        let mut ended = [Verdict::Passed, Verdict::Failed].into_iter();
        let ended = ended.find(|verdict| self.0["verdict"] == verdict.word());
        ended.unwrap_or(Verdict::Unfinished)
    }

    pub fn text(&self, key: &str) -> &str {
        self.0[key].as_str().unwrap_or_default()
    }

    /// The first line of the failure's message.
    pub fn headline(&self) -> &str {
        let message = self.0["failure"]["message"].as_str().unwrap_or_default();
        message.lines().next().unwrap_or_default()
    }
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

pub(super) fn write(path: &Path, contents: impl AsRef<[u8]>) -> Result<()> {
    let written = write_whole(path, contents.as_ref()).map(drop);
    written.failed_to(|| format!("write `{}`", path.display()))
}
