//! The emulator's output: replies for the program, and unknown sequences for the report.

use std::fmt;

/// Replies that wait to be taken may hold this many bytes. Later ones are dropped.
pub(super) const MAX_REPLY_BYTES: usize = 256 << 10;
pub(super) const MAX_UNKNOWN: usize = 16;

#[derive(Default)]
pub(super) struct Outbox {
    /// The terminal answers no query.
    pub(super) is_silent: bool,
    replies: Vec<Vec<u8>>,
    reply_bytes: usize,
    unknown: Vec<String>,
}

impl Outbox {
    pub(super) fn reply(&mut self, reply: fmt::Arguments<'_>) {
        if self.reply_bytes < MAX_REPLY_BYTES && !self.is_silent {
            let reply = reply.to_string();
            self.reply_bytes += reply.len();
            self.replies.push(reply.into_bytes());
        }
    }

    pub(super) fn take_replies(&mut self) -> Vec<Vec<u8>> {
        self.reply_bytes = 0;
        std::mem::take(&mut self.replies)
    }

    /// Notes a sequence that was ignored, by what follows its ESC, which must be printable.
    pub(super) fn note_unknown(&mut self, sequence: fmt::Arguments<'_>) {
        if self.unknown.len() < MAX_UNKNOWN {
            let name = format!("\\e{sequence}");
            if !self.unknown.contains(&name) {
                self.unknown.push(name);
            }
        }
    }

    pub(super) fn unknown(&self) -> &[String] {
        &self.unknown
    }
}
