//! Output that has been read, and that the emulator has yet to see.

use crate::driver::transport::Transport;
use crate::error::Result;
use crate::process::find_bytes;

/// The most output taken in between two looks at the screen.
const CHUNK: usize = 64 << 10;

#[derive(Default)]
pub(super) struct Inbox {
    bytes: Vec<u8>,
    fed: usize,
    /// How many bytes have been read in all.
    pub total: u64,
    /// The last read has a sequence that may clear the screen.
    pub may_clear: bool,
}

impl Inbox {
    pub fn is_empty(&self) -> bool {
        self.fed == self.bytes.len()
    }

    /// Whether the last read may have left some behind.
    pub fn was_full(&self) -> bool {
        self.bytes.len() >= CHUNK
    }

    /// Call it only when it is empty.
    pub fn fill(&mut self, transport: &mut dyn Transport) -> Result<&[u8]> {
        self.bytes.clear();
        self.fed = 0;
        let mut buffer = [0; 4096];
        while !self.was_full() {
            let count = transport.read(&mut buffer)?;
            self.bytes.extend_from_slice(&buffer[..count]);
            // A large write arrives in pieces. Taking them together shows fewer torn screens.
            if count < buffer.len() / 4 {
                break;
            }
        }
        self.total += self.bytes.len() as u64;
        let has = |sequence: &[u8]| find_bytes(&self.bytes, sequence).is_some();
        let erases = || has(b"[2J") || has(b"[J") || has(b"[0J");
        self.may_clear = (self.bytes.contains(&b'J') && erases())
            || (self.bytes.contains(&0x1b) && has(b"\x1bc"));
        Ok(&self.bytes)
    }

    pub fn unfed(&self, limit: usize) -> &[u8] {
        &self.bytes[self.fed..self.fed.saturating_add(limit).min(self.bytes.len())]
    }

    pub fn consume(&mut self, count: usize) {
        self.fed += count;
    }

    pub fn consumed(&self) -> u64 {
        self.total - (self.bytes.len() - self.fed) as u64
    }
}
