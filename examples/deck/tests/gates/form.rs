use tui_test::panes::Nav;
use tui_test::tui_scenario;

use crate::Subject;

#[tui_scenario]
fn cancelling_creates_nothing(mut app: Nav<Subject>) {
    app.open_form();
    app.terminal().type_text("ghost").until("ghost");
    app.cancel_form();
    app.new_instance("alpha");
    assert_eq!(app.instances(), ["alpha"]);
    assert!(app.sandbox().path("repo-alpha/.git").exists());
    assert!(!app.sandbox().path("repo-ghost").exists());
}

#[tui_scenario]
fn the_first_prompt_reaches_the_shell(mut app: Nav<Subject>) {
    app.open_form();
    app.open_field("program");
    app.close_field();
    app.open_field("prompt");
    app.terminal().type_text("echo hi_$((6*7))").until("(6*7))");
    app.close_field();
    app.submit_form("alpha");
    app.enter_interactive().expect_output("hi_42");
}

#[tui_scenario]
fn a_name_too_long_for_the_rail_still_works(mut app: Nav<Subject>) {
    app.new_instance("a-name-that-the-rail-must-cut");
    app.new_instance("short");
    assert!(app.instances()[0].ends_with('…'));
    app.select("a-name-that-the-rail-must-cut");
    let mut pane = app.enter_interactive();
    pane.submit_line("basename $PWD");
    pane.expect_output("repo-a-name-that-the-rail-must-cut");
}

#[tui_scenario]
fn tasks_close_from_inside_a_field(mut app: Nav<Subject>) {
    let (key, field) = crate::TASK_FIELD;
    app.open_tasks();
    app.close_tasks();
    app.open_tasks();
    app.terminal().press(key).until(field);
    app.close_tasks();
    app.new_instance("alpha");
}
