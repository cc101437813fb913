use tui_test::{tui_scenario, Fixture, Terminal};

fn greeting(fx: &mut Fixture) {
    fx.args(std::env::var("NAME")).log("app.log");
}

#[tui_scenario(bin = "review", size = "20x3", fixture = greeting)]
fn greets(term: &mut Terminal) {
    term.wait_for("hello");
    term.snapshot("first");
    term.snapshot_styled("second");
    assert!(std::env::var("BREAK").is_err(), "the app is broken");
}

tui_test::main!();
