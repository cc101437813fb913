//! What deck looks like. Review changes with `cargo insta review`.

use tui_test::panes::{Help, Nav, first_run};
use tui_test::tui_scenario;

use crate::profile::Deck;

#[tui_scenario(size = "110x16")]
fn layout(mut app: Nav<Deck>) {
    app.snapshot("empty");
    app.new_instance("alpha");
    app.open_pane();
    app.new_instance("beta");
    app.new_tab();
    let mut pane = app.enter_interactive();
    pane.wait_for(tui_test::text("deck$").count(2));
    pane.submit_line("echo $((6*7))").until("42");
    pane.wait_for(tui_test::text("deck$").count(3));
    pane.snapshot("typing");
    let mut app = pane.exit_interactive();
    app.hide_pane();
    app.hide_pane();
    app.resize(60, 15);
    app.snapshot("at_60x15");
    app.resize(40, 10);
    app.snapshot("at_40x10");
}

#[tui_scenario(size = "72x14", fixture = |fx| first_run::<Deck>(fx, Help::ATTACH))]
fn dialogs(mut app: Nav<Deck>) {
    app.open_form();
    app.open_field("program");
    app.snapshot("pick_a_shell");
    app.close_field();
    app.submit_form("alpha");
    app.open_help();
    app.snapshot("keys");
    app.close_help();
    app.terminal().press("a").until("Going full screen");
    app.snapshot("first_attach");
}
