use tui_test::{Terminal, tui_scenario};

#[tui_scenario(command = ["sh"])]
fn returns_a_verdict(_: &mut Terminal) -> bool {
    false
}

fn not_a_fixture() {}

#[tui_scenario(fixture = not_a_fixture)]
fn wrong_fixture(_: &mut Terminal) {}

#[tui_scenario]
fn not_an_app(_: String) {}

fn main() {}
