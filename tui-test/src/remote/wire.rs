//! What a command and a drive say to each other: one JSON value a line.
#![allow(missing_docs)]

use std::io::{self, BufRead, Read, Write};
use std::os::unix::process::ExitStatusExt;
use std::process::ExitStatus;
use std::time::Duration;

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::error::ErrorKind;
use crate::step::Step;

/// Above a 1000x1000 screen with a style for every cell.
const MAX_LINE: u64 = 128 << 20;

/// A paused scenario may have been built with another release than the command.
#[derive(Serialize, Deserialize)]
pub struct Versioned<T> {
    pub version: u64,
    #[serde(flatten)]
    pub body: T,
}

#[derive(Serialize, Deserialize)]
#[serde(tag = "do", rename_all = "snake_case")]
pub enum Request {
    About,
    Screen {
        #[serde(default)]
        picture: bool,
        #[serde(default)]
        styles: bool,
    },
    Ps,
    Helpers,
    Resume,
    Stop,
    Script,
    Attach {
        read_only: bool,
        view: (u16, u16),
    },
    Steps {
        steps: Vec<Order>,
        timeout_ms: Option<u64>,
    },
}

impl Request {
    /// Each has its own, so that any release can at least look at a drive and stop it.
    pub fn version(&self) -> u64 {
        match self {
            Self::Script | Self::Attach { .. } | Self::Steps { .. } => 2,
            _ => 1,
        }
    }
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Order {
    Play(Step),
    /// Text to type, and the variable of the command's that it came from.
    Secret {
        env: String,
        text: String,
    },
    /// A variable that the next step's condition reads, and the command's value of it.
    Seeks {
        env: String,
        text: String,
    },
    /// A typed helper, with its arguments as words.
    Call(String, Vec<String>),
}

/// One thing that has been done to the program.
#[derive(Clone, Debug, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum Played {
    Step(Step),
    /// The waits from here on had this timeout, or else the usual one.
    Timeout(Option<Duration>),
    Helper {
        /// Such as `app.select("beta")`.
        source: String,
        /// It consumed the app, and gave another mode.
        rebinds: bool,
        /// It returned an [`Action`](crate::Action), which `until` can follow.
        is_action: bool,
    },
}

#[derive(Serialize, Deserialize)]
pub struct SavedScript {
    /// As the command gave it. `None` in a paused scenario.
    pub setup: Option<String>,
    pub steps: Vec<Played>,
    /// Why some are left out.
    pub remark: Option<String>,
    /// Why the test may not do as the drive has done.
    #[serde(default)]
    pub warnings: Vec<String>,
}

/// An entry of `drive list --json`.
#[derive(Serialize, Deserialize)]
pub struct About {
    pub name: String,
    pub pid: u32,
    pub cols: u16,
    pub rows: u16,
    pub program: String,
    pub running: bool,
    pub mode: Option<String>,
    /// The program's time, on a virtual clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock: Option<String>,
    pub paused: bool,
    pub busy: bool,
    pub home: String,
    pub seconds_left: u64,
    #[serde(flatten)]
    pub exit: Exit,
}

/// Both are `None` while the program runs.
#[derive(Serialize, Deserialize)]
pub struct Exit {
    pub exit_code: Option<i32>,
    pub signal: Option<i32>,
}

impl From<Option<ExitStatus>> for Exit {
    fn from(status: Option<ExitStatus>) -> Self {
        Self {
            exit_code: status.and_then(|it| it.code()),
            signal: status.and_then(|it| it.signal()),
        }
    }
}

/// What `drive screen --json` prints.
#[derive(Serialize, Deserialize)]
pub struct ScreenText {
    pub version: u64,
    pub cols: u16,
    pub rows: u16,
    pub lines: Vec<String>,
    pub cursor: Cursor,
    pub title: String,
    /// The program's time, on a virtual clock.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub clock: Option<String>,
    pub running: bool,
    #[serde(flatten)]
    pub exit: Exit,
    #[serde(skip_serializing_if = "Option::is_none")]
    pub styles: Option<Vec<Styled>>,
}

/// A stretch of a row in one style, other than plain.
#[derive(Serialize, Deserialize)]
pub struct Styled {
    pub row: u16,
    pub col: u16,
    pub text: String,
    /// As a styled snapshot has it.
    pub style: String,
}

#[derive(Serialize, Deserialize)]
pub struct Cursor {
    pub row: u16,
    pub col: u16,
    pub visible: bool,
}

/// A PNG if the drive can draw one, and otherwise what the command needs to draw it.
#[derive(Serialize, Deserialize)]
#[serde(untagged)]
pub enum Picture {
    Png { png: Vec<u8> },
    Paint { size: (u16, u16), paint: String },
}

#[derive(Serialize, Deserialize)]
pub struct HelperList {
    pub mode: String,
    pub helpers: Vec<String>,
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum FromPerson {
    Input(Step),
    View((u16, u16)),
}

#[derive(Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
pub enum ToPerson {
    Paint(String),
    Ended(String),
}

/// Why a command did not do its job.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct Refusal {
    /// A headline, and any lines of detail.
    #[serde(rename = "error")]
    pub message: String,
    /// The command was wrong, rather than the program.
    #[serde(rename = "usage")]
    pub is_usage: bool,
    /// The engine's [`ErrorKind`], in lower case, if it was the engine that failed.
    pub kind: Option<String>,
}

impl Refusal {
    pub fn failed(message: impl ToString) -> Self {
        Self {
            message: message.to_string(),
            is_usage: false,
            kind: None,
        }
    }

    pub fn usage(message: impl ToString) -> Self {
        Self {
            is_usage: true,
            ..Self::failed(message)
        }
    }
}

impl From<crate::Error> for Refusal {
    fn from(error: crate::Error) -> Self {
        Self {
            kind: Some(format!("{:?}", ErrorKind::of(&error)).to_lowercase()),
            ..Self::failed(error)
        }
    }
}

pub type Answer<T> = Result<T, Refusal>;

#[derive(Serialize, Deserialize)]
#[serde(untagged)]
enum Reply<T> {
    Refused(Refusal),
    Done { ok: T },
}

pub fn send(mut to: impl Write, message: &impl Serialize) -> io::Result<()> {
    to.write_all((serde_json::to_string(message)? + "\n").as_bytes())
}

pub fn send_answer(to: impl Write, answer: &Answer<impl Serialize>) -> io::Result<()> {
    let reply = answer.as_ref().map(|ok| Reply::Done { ok });
    send(to, &reply.unwrap_or_else(|it| Reply::Refused(it.clone())))
}

/// `None` once the other side has gone, or has said something that is not a `T`.
pub fn receive<T: DeserializeOwned>(from: &mut impl BufRead) -> Option<T> {
    let mut line = Vec::new();
    from.take(MAX_LINE).read_until(b'\n', &mut line).ok()?;
    serde_json::from_slice(&line).ok()
}

pub fn receive_answer<T: DeserializeOwned>(from: &mut impl BufRead) -> Option<Answer<T>> {
    Some(match receive(from)? {
        Reply::Refused(refusal) => Err(refusal),
        Reply::Done { ok } => Ok(ok),
    })
}

/// An answer of any type, for the one place that sends them all.
pub(super) fn any(answer: impl Serialize) -> Answer<Value> {
    serde_json::to_value(answer).map_err(Refusal::failed)
}
