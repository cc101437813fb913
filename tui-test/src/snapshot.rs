//! Snapshots as they are stored (docs/reference/snapshots.md).

use std::path::Path;
use std::{env, fs, io};

use crate::driver::Timing;
use crate::error::{Context, Result};

/// The descriptions in a snapshot's header. Release 0.1 wrote none.
const DESCRIPTIONS: [(Timing, &str); 2] = [
    (Timing::Finished, "Taken once the program had finished."),
    (
        Timing::BeforeTimer,
        "Taken before a timer removed what the test had waited for.",
    ),
];

pub(crate) struct Stored {
    /// What is under the header.
    pub text: String,
    pub timing: Timing,
}

impl Stored {
    pub fn read(path: &Path) -> Result<Option<Self>> {
        let file = match fs::read_to_string(path) {
            Err(error) if error.kind() == io::ErrorKind::NotFound => return Ok(None),
            other => other
                .failed_to(|| format!("read `{}`", path.display()))?
                .replace("\r\n", "\n"),
        };
        let (header, text) = file.split_once("\n---\n").unwrap_or(("", &file));
        let described = DESCRIPTIONS.iter().find(|(_, it)| header.contains(it));
        Ok(Some(Self {
            text: text.trim().into(),
            timing: described.map_or(Timing::Unknown, |(timing, _)| *timing),
        }))
    }
}

pub(crate) fn description(timing: Timing) -> Option<&'static str> {
    let described = DESCRIPTIONS.iter().find(|(it, _)| *it == timing);
    described.map(|(_, description)| *description)
}

/// Whether insta's variable says to store each snapshot in place of the old one.
pub(crate) fn is_updating() -> bool {
    env::var("INSTA_UPDATE").is_ok_and(|mode| ["always", "1", "force"].contains(&&*mode))
}
