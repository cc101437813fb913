use tui_test::panes::Nav;
use tui_test::tui_scenario;

use crate::Subject;

#[tui_scenario]
fn each_tab_has_its_own_shell(mut app: Nav<Subject>) {
    app.new_instance("alpha");
    let mut pane = app.enter_interactive();
    pane.submit_line("mine=first; echo is_$mine")
        .until("is_first");
    let mut app = pane.exit_interactive();

    app.new_tab();
    app.new_tab();
    assert_eq!(app.tab_count(), 3);
    let mut shell = app.attach();
    shell
        .submit_line("echo is_${mine:-unset}")
        .until("is_unset");
    let mut app = shell.detach();

    app.select_tab(2);
    app.close_tab();
    assert_eq!(app.tab_count(), 2);
    app.select_tab(1);
    app.attach()
        .submit_line("echo still_$mine")
        .until("still_first");
}
