//! tui-test as a user writes it, with its sandbox and every check on.

use std::env;
use std::time::Duration;

use benchmark::{Harness, SIZE, median, milliseconds};
use tui_test::{Fixture, Terminal};

struct Ours(Terminal);

impl Harness for Ours {
    fn launch(app: &str, argument: &str, text: &str) -> Self {
        let mut term = Fixture::new()
            .command([app, argument])
            .size(SIZE.0, SIZE.1)
            .timeout(Duration::from_secs(600))
            .launch()
            .unwrap();
        term.wait_for(text);
        Self(term)
    }

    fn press(&mut self, key: char, text: &str) {
        self.0.press(key).until(text);
    }

    fn snapshot(&mut self) -> String {
        self.0.settle();
        self.0.screen().text()
    }

    fn quit(mut self) {
        self.0.press('q');
        assert!(self.0.wait_exit().success());
    }
}

/// The others have nothing like it.
fn settle(app: &str) {
    let mut ours = Ours::launch(app, "0", "count 0.");
    let times = (1..=Ours::REPEATS).map(|count| {
        ours.press('j', &format!("count {count}."));
        milliseconds(|| _ = ours.0.settle())
    });
    println!("{}", median(times.collect()));
    ours.quit();
}

fn main() {
    match &Vec::from_iter(env::args())[..] {
        [_, app, work] if work == "settle" => settle(app),
        _ => benchmark::main::<Ours>(),
    }
}
