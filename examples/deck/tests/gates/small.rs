use tui_test::panes::Nav;
use tui_test::tui_scenario;

use crate::Subject;

#[tui_scenario]
fn everything_works_at_60x15_and_then_40x10(mut app: Nav<Subject>) {
    app.new_instance("alpha");
    app.new_instance("beta");
    for (cols, rows, name) in [(60, 15, "alpha"), (40, 10, "beta"), (100, 30, "alpha")] {
        app.resize(cols, rows);
        app.select(name);
        app.open_pane();
        let mut pane = app.enter_interactive();
        pane.submit_line(&format!("echo $(({cols}+1))w"));
        pane.expect_output(&format!("{}w", cols + 1));
        app = pane.exit_interactive().attach().detach();
        app.expect_selected(name);
        app.hide_pane();
    }
}
