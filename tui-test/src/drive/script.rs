//! What was done to a program, as values that can be sent, played and written out.

use serde_json::{Value, json};

use super::pointer::Pointer;
use super::wire::{pair, string, strings};
use crate::condition::{Condition, gone, regex, text};
use crate::terminal::Terminal;

/// Text to look for.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Check {
    /// The text, or a pattern.
    pub text: String,
    /// It is a pattern.
    pub regex: bool,
    /// It must not be there.
    pub gone: bool,
}

impl Check {
    pub(super) fn condition(&self) -> Condition {
        let found = if self.regex {
            regex(&self.text)
        } else {
            text(&self.text)
        };
        if self.gone { gone(found) } else { found }
    }

    fn to_json(&self) -> Value {
        json!({ "text": self.text, "regex": self.regex, "gone": self.gone })
    }

    fn from_json(value: &Value) -> Option<Self> {
        Some(Self {
            text: string(&value["text"])?,
            regex: value["regex"] == true,
            gone: value["gone"] == true,
        })
    }
}

/// One call on a terminal.
#[derive(Clone, Debug, PartialEq)]
pub enum Step {
    /// Text with named keys.
    Keys(String),
    /// Text as it stands.
    Type(String),
    /// Text for a password prompt. It is played, but never sent back or written out.
    Secret(String),
    /// A line, and Enter once it has echoed.
    Submit(String),
    /// Text in one piece.
    Paste(String),
    /// Input that has no name.
    Bytes(Vec<u8>),
    /// A click on text.
    Click(Check),
    /// The mouse at a place.
    Mouse(Pointer),
    /// Columns and rows.
    Resize(u16, u16),
    /// Start the program again.
    Relaunch,
    /// Wait for the effect of the step before.
    Until(Check),
    /// Wait for what may be so already.
    Wait(Check),
    /// Judge the screen once it has settled, without waiting for more.
    Assert(Check),
    /// Wait for the screen to stand still.
    Settle,
    /// Compare the screen with the snapshot of this name.
    Snapshot(String),
    /// No process may have outlived its parent.
    NoOrphans,
    /// Wait for the exit, with this code or else by a signal.
    Exit(Option<i32>),
    /// A typed helper, with its arguments as words.
    Call(String, Vec<String>),
    /// A call that has been made, as Rust. `until` can follow it if `is_action`.
    Called {
        /// Such as `app.select("beta")`.
        source: String,
        /// It consumed the app, and gave another mode.
        rebinds: bool,
        /// It returned an [`Action`](crate::Action).
        is_action: bool,
    },
}

impl Step {
    pub(super) fn check(&self) -> Option<&Check> {
        match self {
            Self::Click(it) | Self::Until(it) | Self::Wait(it) | Self::Assert(it) => Some(it),
            _ => None,
        }
    }

    /// Makes the very call that the written scenario will make, and so panics if it fails.
    /// Snapshots and helpers need more than a terminal, and do nothing here.
    pub(super) fn play(&self, term: &mut Terminal) {
        match self {
            Self::Keys(keys) => _ = term.keys(keys),
            Self::Type(text) => _ = term.type_text(text),
            Self::Secret(text) => _ = term.type_secret(text),
            Self::Submit(line) => _ = term.submit_line(line),
            Self::Paste(text) => _ = term.paste(text),
            Self::Bytes(bytes) => _ = term.send_bytes(bytes),
            Self::Click(target) => _ = term.click(target.condition()),
            Self::Mouse(pointer) => _ = term.mouse(pointer.mouse()),
            Self::Resize(cols, rows) => _ = term.resize(*cols, *rows),
            Self::Relaunch => term.relaunch(),
            Self::Until(check) => term.last_action().until(check.condition()),
            Self::Wait(check) | Self::Assert(check) => term.wait_for(check.condition()),
            Self::Settle => term.settle(),
            Self::NoOrphans => term.assert_no_orphans(),
            Self::Exit(code) => {
                let status = term.wait_exit();
                assert!(status.code() == *code, "the program ended with {status}");
            }
            Self::Snapshot(_) | Self::Call(..) | Self::Called { .. } => {}
        }
    }

    pub(super) fn to_json(&self) -> Value {
        match self {
            Self::Keys(keys) => json!(["keys", keys]),
            Self::Type(text) => json!(["type", text]),
            Self::Secret(_) => json!(["secret"]),
            Self::Submit(line) => json!(["submit", line]),
            Self::Paste(text) => json!(["paste", text]),
            Self::Bytes(bytes) => json!(["bytes", bytes]),
            Self::Click(target) => json!(["click", target.to_json()]),
            Self::Mouse(pointer) => json!(["mouse", pointer.to_json()]),
            Self::Resize(cols, rows) => json!(["resize", [cols, rows]]),
            Self::Relaunch => json!(["relaunch"]),
            Self::Until(check) => json!(["until", check.to_json()]),
            Self::Wait(check) => json!(["wait", check.to_json()]),
            Self::Assert(check) => json!(["assert", check.to_json()]),
            Self::Settle => json!(["settle"]),
            Self::Snapshot(name) => json!(["snapshot", name]),
            Self::NoOrphans => json!(["orphans"]),
            Self::Exit(code) => json!(["exit", code]),
            Self::Call(name, words) => json!(["call", name, words]),
            Self::Called {
                source,
                rebinds,
                is_action,
            } => json!(["called", source, rebinds, is_action]),
        }
    }

    pub(super) fn from_json(value: &Value) -> Option<Self> {
        let first = &value[1];
        Some(match value[0].as_str()? {
            "keys" => Self::Keys(string(first)?),
            "type" => Self::Type(string(first)?),
            "secret" => Self::Secret(String::new()),
            "submit" => Self::Submit(string(first)?),
            "paste" => Self::Paste(string(first)?),
            "bytes" => Self::Bytes(serde_json::from_value(first.clone()).ok()?),
            "click" => Self::Click(Check::from_json(first)?),
            "mouse" => Self::Mouse(Pointer::from_json(first)?),
            "resize" => pair(first).map(|(cols, rows)| Self::Resize(cols, rows))?,
            "relaunch" => Self::Relaunch,
            "until" => Self::Until(Check::from_json(first)?),
            "wait" => Self::Wait(Check::from_json(first)?),
            "assert" => Self::Assert(Check::from_json(first)?),
            "settle" => Self::Settle,
            "snapshot" => Self::Snapshot(string(first)?),
            "orphans" => Self::NoOrphans,
            "exit" => Self::Exit(serde_json::from_value(first.clone()).ok()?),
            "call" => Self::Call(string(first)?, strings(&value[2])?),
            "called" => Self::Called {
                source: string(first)?,
                rebinds: value[2] == true,
                is_action: value[3] == true,
            },
            _ => return None,
        })
    }
}
