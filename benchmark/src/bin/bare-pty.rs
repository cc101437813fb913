//! Looks for the text in the last bytes read, with no screen at all.

use benchmark::bare::{Bare, Matcher};

#[derive(Default)]
struct Tail(Vec<u8>);

impl Matcher for Tail {
    fn sees(&mut self, bytes: &[u8], text: &str) -> bool {
        self.0
            .extend_from_slice(&bytes[bytes.len().saturating_sub(64)..]);
        self.0.drain(..self.0.len().saturating_sub(64));
        String::from_utf8_lossy(&self.0).contains(text)
    }
}

fn main() {
    benchmark::main::<Bare<Tail>>();
}
