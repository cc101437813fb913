//! Feeds each read to vt100, and looks for the text in the last two rows.

use benchmark::SIZE;
use benchmark::bare::{Bare, Matcher};

struct Screen(vt100::Parser);

impl Default for Screen {
    fn default() -> Self {
        Self(vt100::Parser::new(
            SIZE.1.try_into().unwrap(),
            SIZE.0.try_into().unwrap(),
            0,
        ))
    }
}

impl Matcher for Screen {
    fn sees(&mut self, bytes: &[u8], text: &str) -> bool {
        self.0.process(bytes);
        self.0
            .screen()
            .contents_between(SIZE.1 - 2, 0, SIZE.1 - 1, SIZE.0)
            .contains(text)
    }
}

fn main() {
    benchmark::main::<Bare<Screen>>();
}
