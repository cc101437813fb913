//! Feeds each read to vt100, and looks for the text in the last two rows.

use benchmark::bare::{Bare, Matcher};
use benchmark::{COLS, ROWS};

struct Screen(vt100::Parser);

impl Default for Screen {
    fn default() -> Self {
        Self(vt100::Parser::new(
            ROWS.try_into().unwrap(),
            COLS.try_into().unwrap(),
            0,
        ))
    }
}

impl Matcher for Screen {
    fn sees(&mut self, bytes: &[u8], text: &str) -> bool {
        self.0.process(bytes);
        self.0
            .screen()
            .contents_between(ROWS - 2, 0, ROWS - 1, COLS)
            .contains(text)
    }
}

fn main() {
    benchmark::main::<Bare<Screen>>();
}
