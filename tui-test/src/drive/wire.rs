//! What a command and a drive say to each other: one JSON value a line.

use std::io::{self, BufRead, Read, Write};

use serde_json::{Value, json};

/// A paused scenario may have been built with another release than the command.
pub(super) const VERSION: u64 = 1;

/// Above a 1000x1000 screen with a style for every cell.
const LONGEST_LINE: u64 = 128 << 20;

pub(super) fn send(mut to: impl Write, message: &Value) -> io::Result<()> {
    to.write_all(format!("{message}\n").as_bytes())
}

/// `None` once the other side has gone, or has said something that is not a message.
pub(super) fn receive(from: &mut impl BufRead) -> Option<Value> {
    let mut line = Vec::new();
    from.take(LONGEST_LINE).read_until(b'\n', &mut line).ok()?;
    serde_json::from_slice(&line).ok()
}

/// Why a command did not do its job.
#[derive(Debug)]
pub struct Refusal {
    /// A headline, and any lines of detail.
    pub message: String,
    /// The command was wrong, rather than the program.
    pub is_usage: bool,
}

impl Refusal {
    pub(super) fn failed(message: impl ToString) -> Self {
        Self {
            message: message.to_string(),
            is_usage: false,
        }
    }

    pub(super) fn usage(message: impl ToString) -> Self {
        Self {
            is_usage: true,
            ..Self::failed(message)
        }
    }
}

impl From<crate::Error> for Refusal {
    fn from(error: crate::Error) -> Self {
        Self::failed(error)
    }
}

pub(super) type Answer<T = Value> = Result<T, Refusal>;

pub(super) fn encode(answer: &Answer) -> Value {
    match answer {
        Ok(value) => json!({ "ok": value }),
        Err(refusal) => json!({ "error": refusal.message, "usage": refusal.is_usage }),
    }
}

#[cfg(feature = "__cli")]
pub(super) fn decode(mut message: Value) -> Answer {
    match message["error"].as_str() {
        None => Ok(message["ok"].take()),
        Some(error) => Err(Refusal {
            message: error.into(),
            is_usage: message["usage"] == true,
        }),
    }
}

pub(super) fn string(value: &Value) -> Option<String> {
    value.as_str().map(str::to_owned)
}

pub(super) fn strings(value: &Value) -> Option<Vec<String>> {
    value.as_array()?.iter().map(string).collect()
}

pub(super) fn pair(value: &Value) -> Option<(u16, u16)> {
    let part = |index: usize| value[index].as_u64()?.try_into().ok();
    part(0).zip(part(1))
}
