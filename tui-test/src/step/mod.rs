//! What can be done to a program. Every front end makes these, and the executor plays them.

mod form;
mod values;

use std::ffi::OsString;
use std::path::PathBuf;
use std::process::ExitStatus;
use std::time::Duration;

use serde::{Deserialize, Serialize};

#[cfg(feature = "workflow")]
pub(crate) use form::named;
pub use form::size::parse as parse_size;
pub use values::{Contents, FileCheck, KeyName, ModeCheck, Select, Snapshot};

use crate::condition::{Condition, Short, written};
use crate::duration;
use crate::error::{Error, Result};
use crate::input::{Button, Gesture, GestureKind, Key, Signal, SignalName};
use crate::screen::{Position, Region, Theme};

/// The most repeats of a held key.
const MAX_REPEATS: u32 = 10_000;

/// One input, wait or check. Its serde form is the one in a manifest. Those that serde skips can
/// only be made from Rust.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case", deny_unknown_fields)]
#[allow(missing_docs)]
pub enum Step {
    /// One key.
    Press(#[serde(with = "form::named")] Key),
    /// Text with named keys.
    Keys(String),
    /// Text as it stands.
    Type(String),
    /// The same, with a pause before each key.
    TypeSlowly {
        text: String,
        #[serde(with = "duration::form")]
        gap: Duration,
    },
    /// A key that is held down until it has come this many times.
    Hold {
        #[serde(with = "form::named")]
        key: Key,
        times: u32,
    },
    /// Text that is typed, but never sent back, written out or reported.
    #[serde(rename = "concealed")]
    Secret(#[serde(skip)] String),
    /// The same, from one of our own variables.
    #[serde(rename = "secret")]
    SecretFrom { env: String },
    /// A line, and Enter once it has echoed.
    Submit(String),
    /// Text in one piece.
    Paste(String),
    /// Input that has no name.
    Bytes(#[serde(with = "form::bytes")] Vec<u8>),
    /// A click on text.
    Click(#[serde(with = "written")] Condition),
    /// The mouse at a place.
    Mouse(Gesture),
    /// The mouse on text.
    MouseOn {
        #[serde(with = "written")]
        target: Condition,
        action: GestureKind,
        #[serde(default, skip_serializing_if = "Option::is_none")]
        button: Option<Button>,
    },
    /// The window gains or loses focus.
    Focus(bool),
    /// The terminal's colours change.
    Theme(#[serde(with = "form::named")] Theme),
    /// A signal to the program itself.
    Signal(#[serde(with = "SignalName")] Signal),
    /// Columns and rows.
    #[serde(with = "form::size")]
    Resize(u16, u16),
    /// Time passes on a virtual clock, and each timer fires at its own moment.
    Advance(#[serde(with = "duration::form")] Duration),
    /// Time passes at once, and each timer that is then due fires once.
    Jump(#[serde(with = "duration::form")] Duration),
    /// The terminal goes away, as when its window is closed.
    Close,
    /// Move a list's selection to a row.
    Select(Short<Select>),
    /// Start the program again.
    Relaunch,
    /// Start this command in place of the program.
    #[serde(skip)]
    RelaunchWith(Vec<OsString>),
    /// Wait for the effect of the last input.
    Until(#[serde(with = "written")] Condition),
    /// Wait for what may be so already.
    Wait(#[serde(with = "written")] Condition),
    /// Judge the settled screen, with no further wait.
    Assert(#[serde(with = "written")] Condition),
    /// Watch that it stays so.
    HoldsFor {
        #[serde(with = "written")]
        condition: Condition,
        #[serde(with = "duration::form")]
        time: Duration,
    },
    /// Forbid it from now on.
    Never(#[serde(with = "written")] Condition),
    /// Wait for text, and give its place.
    #[serde(skip)]
    Locate(Condition),
    /// Wait for a path in the sandbox to exist.
    #[serde(skip)]
    WaitFile(PathBuf),
    /// Wait for a file in the sandbox to be so.
    File(Short<FileCheck>),
    /// Wait for the captured standard output to be so.
    Stdout(Short<Contents>),
    /// Judge the terminal's mode, once the program has finished.
    Mode(ModeCheck),
    /// Wait until the program has finished and its screen stands still.
    Settle,
    /// The same for one region.
    SettleWithin(#[serde(with = "form::region")] Region),
    /// Settle, for a snapshot.
    Snapshot(Snapshot),
    /// Pin the screen on the summary page.
    Still(String),
    /// No process may have outlived its parent.
    NoOrphans,
    /// Wait for the exit, after which the terminal must be as it was.
    Restored,
    /// Wait for the exit, and give its status.
    WaitExit,
    /// Wait for the exit, which must be with this code, or else by a signal.
    Exit(#[serde(with = "form::exit")] Option<i32>),
}

/// What a step gives back.
#[derive(Debug)]
pub enum Outcome {
    /// Nothing.
    Done,
    /// From a wait: which part of an `any` has met it.
    Met(usize),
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
    /// If its condition is invalid, or it could not fail.
    pub fn validate(&self) -> Result<()> {
        let problem = match self {
            Self::Click(it) | Self::Locate(it) | Self::MouseOn { target: it, .. }
                if !it.is_locatable() =>
            {
                it.validate()?;
                format!("{it} has no place: a target is text or a regex")
            }
            Self::MouseOn {
                action: GestureKind::DragTo(_),
                ..
            } => "a drag needs two places: use `mouse`".into(),
            Self::HoldsFor { time, .. } if time.is_zero() => {
                "the time must be more than zero".into()
            }
            Self::Hold { times, .. } if !(1..=MAX_REPEATS).contains(times) => {
                format!("a key can be held for 1 to {MAX_REPEATS} repeats, not {times}")
            }
            Self::Select(Short(it)) if it.row.trim().is_empty() => {
                "the row to select is blank".into()
            }
            Self::Never(it) => return it.validate_for_never(),
            Self::File(Short(it)) => return it.validate(),
            Self::Stdout(Short(it)) => return it.validate(),
            Self::Mode(it) if *it == ModeCheck::default() => {
                "name one of `raw`, `echo` and `cursor`".into()
            }
            Self::SettleWithin(region)
            | Self::Snapshot(Snapshot {
                within: Some(region),
                ..
            }) if region.is_empty() => {
                format!("the region is empty on every screen: {region}")
            }
            _ => return self.condition().map_or(Ok(()), Condition::validate),
        };
        Err(Error::new(problem))
    }

    fn condition(&self) -> Option<&Condition> {
        match self {
            Self::Click(it)
            | Self::Until(it)
            | Self::Wait(it)
            | Self::Assert(it)
            | Self::Never(it)
            | Self::Locate(it) => Some(it),
            Self::MouseOn { target: it, .. } | Self::HoldsFor { condition: it, .. } => Some(it),
            _ => None,
        }
    }

    /// The variables that hold the secrets which it types or seeks.
    pub fn secret_variables(&self) -> Vec<&str> {
        match self {
            Self::SecretFrom { env } => vec![env],
            _ => self
                .condition()
                .map(Condition::secret_variables)
                .unwrap_or_default(),
        }
    }

    /// Whether `until` can follow it.
    pub fn is_input(&self) -> bool {
        self.describe().1.is_some()
    }

    /// Whether it can fail for what the program shows or does.
    pub fn is_check(&self) -> bool {
        let is_passive = matches!(
            self,
            Self::Relaunch
                | Self::RelaunchWith(_)
                | Self::Still(_)
                | Self::Settle
                | Self::SettleWithin(_)
        );
        !self.is_input() && !is_passive
    }

    /// How the trace lists it, such as `press o`. An input also has the words for "after …".
    pub(crate) fn describe(&self) -> (String, Option<String>) {
        let input = |verb: &str, doing: &str, what: String| {
            (format!("{verb} {what}"), Some(format!("{doing} {what}")))
        };
        let label = match self {
            Self::Press(key) => return input("press", "pressing", key.to_string()),
            Self::Keys(keys) => return input("keys", "the keys", quoted(keys)),
            Self::Type(text) | Self::TypeSlowly { text, .. } => {
                return input("type", "typing", quoted(text));
            }
            Self::Hold { key, times } => {
                return input("hold", "holding", format!("{key} for {times}"));
            }
            Self::Secret(_) | Self::SecretFrom { .. } => {
                return input("type", "typing", "a secret".into());
            }
            Self::Submit(line) => return input("submit", "submitting", quoted(line)),
            Self::Paste(text) => return input("paste", "pasting", quoted(text)),
            Self::Bytes(bytes) => {
                let shown = bytes[..bytes.len().min(40)].escape_ascii();
                let cut = if bytes.len() > 40 { "…" } else { "" };
                return input("send", "sending", format!("b\"{shown}\"{cut}"));
            }
            Self::Click(target) => return input("click", "clicking", target.to_string()),
            Self::Mouse(gesture) => return input("mouse", "the mouse", gesture.to_string()),
            Self::MouseOn { target, .. } => {
                return input("mouse", "the mouse", format!("on {target}"));
            }
            Self::Focus(true) => return input("gain", "gaining", "focus".into()),
            Self::Focus(false) => return input("lose", "losing", "focus".into()),
            Self::Theme(theme) => {
                return input("switch", "switching", format!("to the {theme} theme"));
            }
            Self::Signal(signal) => return input("signal", "the signal", format!("{signal:?}")),
            Self::Resize(cols, rows) => {
                return input("resize", "resizing", format!("to {cols}x{rows}"));
            }
            Self::Advance(time) => return input("advance", "advancing", duration::format(*time)),
            Self::Jump(time) => return input("jump", "jumping", duration::format(*time)),
            Self::Close => return input("close", "closing", "the terminal".into()),
            Self::Select(Short(it)) => format!("select {}", quoted(&it.row)),
            Self::Relaunch | Self::RelaunchWith(_) => "relaunch".into(),
            Self::Until(condition) => format!("until {condition}"),
            Self::Wait(condition) => format!("wait {condition}"),
            Self::Assert(condition) => format!("assert {condition}"),
            Self::HoldsFor { condition, time } => {
                format!("{condition} for {}", duration::format(*time))
            }
            Self::Never(condition) => format!("never {condition}"),
            Self::Locate(target) => format!("locate {target}"),
            Self::WaitFile(path) => format!("wait for the file `{}`", path.display()),
            Self::File(Short(it)) => format!("wait for {it}"),
            Self::Stdout(Short(it)) => format!("wait for standard output {it}"),
            Self::Mode(_) => "assert the mode".into(),
            Self::Settle => "settle".into(),
            Self::SettleWithin(region) => format!("settle {region}"),
            Self::Snapshot(it) => format!("snapshot {:?}", it.name),
            Self::Still(name) => format!("still {}", quoted(name)),
            Self::NoOrphans => "no orphans".into(),
            Self::Restored => "assert restored".into(),
            Self::Exit(Some(code)) => format!("wait for exit with status {code}"),
            Self::WaitExit | Self::Exit(None) => "wait for exit".into(),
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
