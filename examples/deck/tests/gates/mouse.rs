use tui_test::panes::Nav;
use tui_test::tui_scenario;

use crate::Subject;

#[tui_scenario]
fn clicks_in_quick_succession_stay_single(mut app: Nav<Subject>) {
    app.new_instance("alpha");
    app.new_instance("beta");
    app.click_instance("alpha");
    app.click_instance("alpha");
    app.expect_selected("alpha");
    app.select("beta");
    app.expect_selected("beta");
}

#[tui_scenario]
fn a_double_click_gives_the_pane_the_keyboard(mut app: Nav<Subject>) {
    app.new_instance("alpha");
    let row = tui_test::text("alpha").within(tui_test::Region::first_cols(12));
    let at = app.terminal().locate(row);
    // One write, so that a busy machine cannot put 400 ms between the two.
    let (col, row) = (at.col + 1, at.row + 1);
    let clicks = format!("\x1b[<0;{col};{row}M\x1b[<0;{col};{row}m").repeat(2);
    app.terminal().send_bytes(clicks.as_bytes()).until("ctrl+]");
    app.ensure_nav();
    app.expect_selected("alpha");
}

#[tui_scenario]
fn the_wheel_scrolls_a_pane(mut app: Nav<Subject>) {
    app.new_instance("alpha");
    let mut pane = app.enter_interactive();
    pane.submit_line("seq -f line_%g. 100").until("line_100.");
    let mut app = pane.exit_interactive();
    app.scroll(-4);
    assert!(!app.screen().text().contains("line_100."));
    let top = app.screen().text();
    app.scroll(1);
    assert_ne!(app.screen().text(), top);
}
