use tui_test::panes::Nav;
use tui_test::tui_scenario;

use crate::Subject;

#[tui_scenario(requires = ["tmux", "git", "bash"])]
fn selftest(mut app: Nav<Subject>) {
    app.new_instance("alpha");
    app.new_instance("beta");
    app.select("alpha");
    app.select("beta");
    app.open_pane();

    let mut pane = app.enter_interactive();
    pane.submit_line("echo in_${PWD##*/}").until("in_repo-beta");
    let app = pane.exit_interactive();

    let mut shell = app.attach();
    shell.submit_line("echo OK_$((6*7))").until("OK_42");
    let mut app = shell.detach();

    app.expect_selected("beta");
    app.assert_no_orphans();
    assert!(app.quit().success());
    app.assert_no_orphans();
}
