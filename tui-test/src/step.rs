//! What can be done to a program. Every front end makes these, and the executor plays them.

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitStatus;

use serde::{Deserialize, Serialize};

use crate::condition::{Condition, ConditionForm};
use crate::error::Result;
use crate::input::{Gesture, Key, Signal, SignalName};
use crate::screen::{Position, Region};

/// One input, wait or check. Those that serde skips can only be made from Rust.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Step {
    /// One key.
    #[serde(skip)]
    Press(Key),
    /// Text with named keys.
    Keys(String),
    /// Text as it stands.
    Type(String),
    /// Text that is typed, but never sent back, written out or reported.
    Secret(#[serde(skip)] String),
    /// A line, and Enter once it has echoed.
    Submit(String),
    /// Text in one piece.
    Paste(String),
    /// Input that has no name.
    Bytes(Vec<u8>),
    /// A click on text.
    Click(#[serde(with = "ConditionForm")] Condition),
    /// The mouse at a place.
    Mouse(Gesture),
    /// The window gains or loses focus.
    Focus(bool),
    /// A signal to the program itself.
    Signal(#[serde(with = "SignalName")] Signal),
    /// Columns and rows.
    Resize(u16, u16),
    /// Start the program again.
    Relaunch,
    /// Start this command in place of the program.
    #[serde(skip)]
    RelaunchWith(Vec<OsString>),
    /// Wait for the effect of the last input.
    Until(#[serde(with = "ConditionForm")] Condition),
    /// Wait for what may be so already.
    Wait(#[serde(with = "ConditionForm")] Condition),
    /// Wait for text, and give its place.
    #[serde(skip)]
    Locate(Condition),
    /// Wait for a path in the sandbox to exist.
    #[serde(skip)]
    WaitFile(PathBuf),
    /// Wait until the program has finished and its screen stands still.
    Settle,
    /// The same for one region.
    #[serde(skip)]
    SettleWithin(Region),
    /// Settle, for the snapshot of this name.
    Snapshot(String),
    /// Pin the screen on the summary page.
    #[serde(skip)]
    Still(String),
    /// No process may have outlived its parent.
    NoOrphans,
    /// Wait for the exit, and give its status.
    #[serde(skip)]
    WaitExit,
    /// Wait for the exit, which must be with this code, or else by a signal.
    Exit(Option<i32>),
}

/// What a step gives back.
#[derive(Debug)]
pub enum Outcome {
    /// Nothing.
    Done,
    /// From [`Step::Locate`].
    Place(Position),
    /// From [`Step::WaitExit`].
    Exit(ExitStatus),
}

impl Step {
    /// Refuses a step that is wrong whatever the program does.
    ///
    /// # Errors
    ///
    /// If its condition is invalid.
    pub fn validate(&self) -> Result<()> {
        match self {
            Self::Click(it) | Self::Until(it) | Self::Wait(it) | Self::Locate(it) => it.validate(),
            _ => Ok(()),
        }
    }

    /// How the trace lists it, such as `press o`. An input also has the words for "after …".
    pub(crate) fn describe(&self) -> (String, Option<String>) {
        let input = |verb: &str, doing: &str, what: String| {
            (format!("{verb} {what}"), Some(format!("{doing} {what}")))
        };
        let label = match self {
            Self::Press(key) => return input("press", "pressing", key.to_string()),
            Self::Keys(keys) => return input("keys", "the keys", quoted(keys)),
            Self::Type(text) => return input("type", "typing", quoted(text)),
            Self::Secret(_) => return input("type", "typing", "a secret".into()),
            Self::Submit(line) => return input("submit", "submitting", quoted(line)),
            Self::Paste(text) => return input("paste", "pasting", quoted(text)),
            Self::Bytes(bytes) => {
                let shown = bytes[..bytes.len().min(40)].escape_ascii();
                let cut = if bytes.len() > 40 { "…" } else { "" };
                return input("send", "sending", format!("b\"{shown}\"{cut}"));
            }
            Self::Click(target) => return input("click", "clicking", target.to_string()),
            Self::Mouse(gesture) => return input("mouse", "the mouse", gesture.to_string()),
            Self::Focus(true) => return input("gain", "gaining", "focus".into()),
            Self::Focus(false) => return input("lose", "losing", "focus".into()),
            Self::Signal(signal) => return input("signal", "the signal", format!("{signal:?}")),
            Self::Resize(cols, rows) => {
                return input("resize", "resizing", format!("to {cols}x{rows}"));
            }
            Self::Relaunch | Self::RelaunchWith(_) => "relaunch".into(),
            Self::Until(condition) => format!("until {condition}"),
            Self::Wait(condition) => format!("wait {condition}"),
            Self::Locate(target) => format!("locate {target}"),
            Self::WaitFile(path) => format!("wait for the file `{}`", path.display()),
            Self::Settle => "settle".into(),
            Self::SettleWithin(region) => format!("settle {region}"),
            Self::Snapshot(name) => format!("snapshot {name:?}"),
            Self::Still(name) => format!("still {}", quoted(name)),
            Self::NoOrphans => "no orphans".into(),
            Self::WaitExit | Self::Exit(_) => "wait for exit".into(),
        };
        (label, None)
    }
}

/// Text as a report quotes it: escaped, and cut if it is long.
pub(crate) fn quoted(text: &str) -> String {
    match text.char_indices().nth(60) {
        Some((cut, _)) => format!("{:?}…", &text[..cut]),
        None => format!("{text:?}"),
    }
}
