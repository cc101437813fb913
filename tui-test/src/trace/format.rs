//! The lines of `events.jsonl`, as they are written and read (docs/reference/trace-format.md).

use std::collections::BTreeMap;

use serde::{Deserialize, Serialize};

use super::span::{Span, is_empty};

#[derive(Serialize, Deserialize)]
pub(crate) struct Line<T = Record> {
    #[serde(default)]
    pub time: u64,
    #[serde(skip_serializing_if = "is_empty")]
    pub terminal: Option<usize>,
    /// The program's time, on a virtual clock.
    #[serde(skip_serializing_if = "is_empty")]
    pub clock: Option<u64>,
    #[serde(flatten)]
    pub record: T,
}

impl<T> Line<T> {
    pub fn new(time: u64, terminal: Option<usize>, record: T) -> Self {
        Self {
            time,
            terminal,
            clock: None,
            record,
        }
    }

    pub fn at_clock(self, clock: Option<u64>) -> Self {
        Self { clock, ..self }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "type", rename_all = "lowercase")]
pub(crate) enum Record {
    Launch {
        command: Vec<String>,
    },
    Exit(Exit),
    Resize {
        cols: u16,
        rows: u16,
    },
    Step(StepRecord),
    Check(Check),
    Screen(ScreenRecord),
    Still(ScreenRecord),
    Failure(ScreenRecord),
    Snapshot(SnapshotRecord),
    Crash {
        text: String,
    },
    Notice {
        text: String,
    },
    Dropped {
        what: String,
        count: usize,
    },
    #[serde(skip_deserializing)]
    Output(Bytes),
    #[serde(skip_deserializing)]
    Input(Bytes),
    /// The two above, which no report shows, and the types of a later release.
    #[serde(other)]
    Skipped,
}

#[derive(Serialize)]
#[serde(rename_all = "lowercase")]
pub(crate) enum Bytes {
    Text(String),
    Base64(String),
    Withheld(usize),
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Exit {
    #[serde(skip_serializing_if = "is_empty")]
    pub code: Option<i32>,
    #[serde(skip_serializing_if = "is_empty")]
    pub signal: Option<i32>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct Check {
    pub name: String,
    pub ok: bool,
    #[serde(default)]
    pub detail: String,
    #[serde(skip_serializing_if = "is_empty")]
    pub step: Option<u64>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct StepRecord {
    pub id: u64,
    pub label: String,
    #[serde(skip_serializing_if = "is_empty")]
    pub description: Option<String>,
    pub location: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub helpers: Vec<HelperRecord>,
    #[serde(skip_serializing_if = "is_empty")]
    pub wait: bool,
    #[serde(skip_serializing_if = "is_empty")]
    pub moves_clock: bool,
    #[serde(skip_serializing_if = "is_empty")]
    pub sent: Option<u64>,
    #[serde(skip_serializing_if = "is_empty")]
    pub end: Option<u64>,
    #[serde(skip_serializing_if = "is_empty")]
    pub clock_end: Option<u64>,
    #[serde(skip_serializing_if = "is_empty")]
    pub key_to_screen: Option<u64>,
    #[serde(skip_serializing_if = "is_empty")]
    pub clicks: Vec<(u32, u32)>,
}

/// A snapshot that is new or has changed. It has texts or images.
#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct SnapshotRecord {
    pub name: String,
    pub file: String,
    #[serde(skip_serializing_if = "is_empty")]
    pub step: Option<u64>,
    #[serde(skip_serializing_if = "is_empty")]
    pub stored: Option<String>,
    #[serde(skip_serializing_if = "is_empty")]
    pub new: Option<String>,
    #[serde(skip_serializing_if = "is_empty")]
    pub stored_image: Option<String>,
    #[serde(skip_serializing_if = "is_empty")]
    pub new_image: Option<String>,
    #[serde(skip_serializing_if = "is_empty")]
    pub tolerance: u8,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct HelperRecord {
    pub id: u64,
    pub label: String,
    pub location: String,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct ScreenRecord {
    /// Of a still.
    #[serde(skip_serializing_if = "is_empty")]
    pub name: Option<String>,
    pub cols: u16,
    pub rows: u16,
    #[serde(skip_serializing_if = "is_empty")]
    pub cursor: Option<(u16, u16)>,
    #[serde(skip_serializing_if = "is_empty")]
    pub title: String,
    /// The theme is the light one.
    #[serde(skip_serializing_if = "is_empty")]
    pub light: bool,
    /// By the row's number.
    pub lines: BTreeMap<String, Vec<Span>>,
    #[cfg(feature = "graphics")]
    #[serde(skip_serializing_if = "Vec::is_empty")]
    pub images: Vec<super::images::Piece>,
}
