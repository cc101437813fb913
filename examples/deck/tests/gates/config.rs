use tui_test::panes::Nav;
use tui_test::tui_scenario;

use crate::Subject;

#[tui_scenario]
fn the_helpers_follow_rebound_keys(mut app: Nav<Subject>) {
    app.new_instance("alpha");
    app.set_config(crate::OTHER_KEYS);
    app.new_instance("beta");
    app.select("alpha");
    app.select("beta");
    app.open_pane();
    app.hide_pane();
    app.new_tab();
    app.close_tab();
    app.open_tasks();
    app.close_tasks();
    app.open_help();
    app.close_help();
    app = app.attach().detach();
    // The app itself has the new keys, and not only the helpers.
    app = app.attach().detach_with("\x07");
    app.terminal().press("Q");
    assert!(app.terminal().wait_exit().success());
}

#[tui_scenario]
fn shells_outlive_the_app(mut app: Nav<Subject>) {
    app.new_instance("alpha");
    let mut shell = app.attach();
    shell
        .submit_line("kept=$((6*7)); echo set_$kept")
        .until("set_42");
    let mut app = shell.detach();
    assert!(app.quit().success());
    app.relaunch();
    app.select("alpha");
    app.attach()
        .submit_line("echo still_$kept")
        .until("still_42");
}
