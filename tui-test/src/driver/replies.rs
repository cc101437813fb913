//! Answers to the program's queries.
//!
//! No real terminal answers before the program has gone on, and some programs depend on that: vim
//! loses its ruler, and `kitty icat` gets the answer echoed. So an answer waits until the program
//! is idle, which costs one that is blocked on it nothing.

use std::collections::VecDeque;
use std::time::{Duration, Instant};

use super::transport::Transport;
use crate::error::Result;
use crate::process::Activity;

/// Replies to a program that asks and never reads are dropped past this.
const MAX_REPLIES: usize = 1024;

/// A program that stays busy is answered once it has had this much processor time.
const MAX_WORK: Duration = Duration::from_millis(30);
/// The same by the clock, for one that starves or whose processor time cannot be told.
const MAX_DELAY: Duration = Duration::from_millis(400);

#[derive(Default)]
pub(super) struct Replies {
    queue: VecDeque<Vec<u8>>,
    /// When the oldest was first held back, and the program's processor time then.
    held_since: Option<(Instant, Duration)>,
}

impl Replies {
    pub fn add(&mut self, replies: Vec<Vec<u8>>) {
        self.queue.extend(replies);
        self.queue.truncate(MAX_REPLIES);
    }

    pub fn are_waiting(&self) -> bool {
        !self.queue.is_empty()
    }

    /// How long to sleep before looking again. It grows with the time that they have waited.
    pub fn next_look(&self, now: Instant) -> Option<Duration> {
        let waited = self.held_since.map_or(Duration::ZERO, |(at, _)| now - at);
        let interval = (waited / 4).clamp(Duration::from_micros(50), Duration::from_millis(50));
        self.are_waiting().then_some(interval)
    }

    pub fn are_overdue(&mut self, now: Instant, activity: &Activity) -> bool {
        let (since, cpu) = *self.held_since.get_or_insert((now, activity.cpu));
        activity.cpu.abs_diff(cpu) >= MAX_WORK || now - since >= MAX_DELAY
    }

    /// Sends them in order, each in one write, and never waits to. False if none went.
    pub fn send(&mut self, transport: &mut dyn Transport) -> Result<bool> {
        let mut any = false;
        while let Some(reply) = self.queue.front_mut() {
            let count = transport.write(reply)?;
            any |= count > 0;
            if count < reply.len() {
                reply.drain(..count);
                return Ok(any);
            }
            self.queue.pop_front();
        }
        self.held_since = None;
        Ok(any)
    }
}
