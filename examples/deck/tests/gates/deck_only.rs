//! Gates that depend on deck's own words.

use tui_test::panes::{Nav, Profile};
use tui_test::{Fixture, Terminal, tui_scenario};

use crate::profile::Deck;

#[tui_scenario]
fn the_form_picks_a_shell_and_refuses_a_taken_name(mut app: Nav<Deck>) {
    app.open_form();
    app.open_field("program");
    app.terminal().keys("<down><enter>").until("shell: plain");
    app.submit_form("alpha");
    app.open_pane();
    app.wait_for("plain$");
    app.open_form();
    app.terminal().keys("alpha<enter>").until("alpha is taken");
}

#[tui_scenario]
fn a_saved_task_runs_after_a_restart(mut app: Nav<Deck>) {
    app.new_instance("alpha");
    app.open_tasks();
    app.terminal()
        .keys("aecho ran_$((6*7))<enter>")
        .until("Tasks [1]");
    app.close_tasks();
    app.relaunch();
    app.open_pane();
    app.open_tasks();
    app.terminal().press("enter").until("ran_42");
}

#[tui_scenario]
fn a_shell_that_exits_gives_the_keyboard_back(mut app: Nav<Deck>) {
    app.new_instance("alpha");
    app.new_instance("beta");
    let mut shell = app.attach();
    shell.submit_line("exit");
    let mut app = shell.wait_for_nav();
    assert_eq!(app.instances(), ["alpha"]);
    let mut pane = app.enter_interactive();
    pane.submit_line("exit");
    let mut app = pane.wait_for_nav();
    assert!(app.quit().success());
    assert_eq!(app.sandbox().tmux_sessions(), [""; 0]);
}

#[tui_scenario(fixture = |fx| { fx.merge_toml(".deck/config.toml", "keys.create = 'n'"); })]
fn a_key_rebound_in_the_fixture_is_used(mut app: Nav<Deck>) {
    app.wait_for("n create");
    app.new_instance("alpha");
}

fn clashing_keys(fx: &mut Fixture) {
    Deck::fixture(fx);
    fx.merge_toml(".deck/config.toml", "keys.create = 'q'");
}

#[tui_scenario(fixture = clashing_keys, size = "140x10")]
fn a_clash_of_keys_is_refused(term: &mut Terminal) {
    assert_eq!(term.wait_exit().code(), Some(1));
    term.wait_for(r#"config.toml: keys.create and keys.exit are both "q""#);
}
