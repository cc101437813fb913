//! termlens, with its defaults.

use std::time::Duration;

use benchmark::{Harness, SIZE};
use termlens::{Key, Terminal};

struct Termlens(Terminal);

impl Harness for Termlens {
    fn launch(app: &str, argument: &str, text: &str) -> Self {
        let builder = Terminal::builder()
            .size(SIZE.0, SIZE.1)
            .timeout(Duration::from_secs(600));
        let mut term = builder.arg(argument).spawn(app).unwrap();
        term.wait_until(|screen| screen.contains(text)).unwrap();
        Self(term)
    }

    fn press(&mut self, key: char, text: &str) {
        self.0.send(Key::Char(key)).unwrap();
        self.0.wait_until(|screen| screen.contains(text)).unwrap();
    }

    fn snapshot(&mut self) -> String {
        self.0.snapshot_after(|_| true).unwrap().text()
    }

    fn quit(mut self) {
        self.0.send(Key::Char('q')).unwrap();
        assert!(self.0.wait_exit().unwrap().success());
    }
}

fn main() {
    benchmark::main::<Termlens>();
}
