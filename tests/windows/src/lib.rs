//! Each macro, as a cross-platform crate would use it.

#![cfg(test)]

use tui_test::{App, Fixture, Terminal, tui_scenario, tui_steps};

struct Shell(Terminal);

impl App for Shell {
    fn fixture(fx: &mut Fixture) {
        fx.command(["sh"]);
    }

    fn ready(term: Terminal) -> Self {
        Self(term)
    }
}

#[tui_steps]
impl Shell {
    fn add(&mut self, a: u32, b: u32) {
        let line = format!("echo sum $(({a} + {b}))");
        self.0.submit_line(&line).until(format!("sum {}", a + b));
    }
}

#[tui_scenario(sizes = ["80x24", "40x10"])]
fn adds(mut shell: Shell) {
    shell.add(1, 2);
}

#[tui_scenario(command = ["sh", "-c", "exit 3"])]
#[ignore = "its own reason"]
fn exits(term: &mut Terminal) {
    assert_eq!(term.wait_exit().code(), Some(3));
}

tui_test::workflows!("tui-test.yaml");

tui_test::audit!(command = ["less"], quit = "q", skip = [sigterm]);

tui_test::main!();
