//! tui-test as a user writes it, with its sandbox and every check on.

use std::time::Duration;

use benchmark::{COLS, Harness, ROWS};
use tui_test::{Fixture, Terminal};

struct Ours(Terminal);

impl Harness for Ours {
    fn launch(app: &str, argument: &str, text: &str) -> Self {
        let mut term = Fixture::new()
            .command([app, argument])
            .size(COLS, ROWS)
            .timeout(Duration::from_secs(600))
            .launch()
            .unwrap();
        term.wait_for(text);
        Self(term)
    }

    fn press(&mut self, key: char, text: &str) {
        self.0.press(key).until(text);
    }

    fn quit(mut self) {
        self.0.press('q');
        assert!(self.0.wait_exit().success());
    }
}

fn main() {
    benchmark::main::<Ours>();
}
