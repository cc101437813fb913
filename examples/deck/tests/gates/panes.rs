use tui_test::panes::Nav;
use tui_test::tui_scenario;

use crate::Subject;

#[tui_scenario]
fn a_hidden_pane_keeps_its_shell(mut app: Nav<Subject>) {
    app.new_instance("alpha");
    app.open_pane();
    let mut pane = app.enter_interactive();
    pane.send_to_pane("kept=$((6*7)); echo set_$kept")
        .until("set_42");
    let mut app = pane.exit_interactive();
    app.focus_tree();
    app.hide_pane();
    assert!(!app.screen().text().contains("set_42"));
    app.open_pane();
    app.enter_interactive()
        .send_to_pane("echo still_$kept")
        .until("still_42");
}

#[tui_scenario]
fn a_line_that_wraps_runs_each_time_it_is_sent(mut app: Nav<Subject>) {
    let words = "one two three four five six seven eight nine ten eleven twelve thirteen";
    let line = format!("n=$((n+1)); echo {words} | tr a-z A-Z | sed s/$/_$n/");
    app.new_instance("alpha");
    let mut pane = app.enter_interactive();
    for count in 1..=2 {
        pane.submit_line(&line);
        pane.expect_output(&format!("{}_{count}", words.to_uppercase()));
    }
}

#[tui_scenario]
fn navigation_keys_are_text_in_a_live_pane(mut app: Nav<Subject>) {
    app.new_instance("alpha");
    app.sandbox().write("repo-alpha/tab-completes-this", "");
    let mut pane = app.enter_interactive();
    pane.terminal()
        .keys(": qnxchv tab-c<tab>")
        .until("qnxchv tab-completes-this");
    pane.exit_interactive().expect_selected("alpha");
}

#[tui_scenario]
fn a_pane_that_never_stops_printing_is_no_obstacle(mut app: Nav<Subject>) {
    app.new_instance("alpha");
    let mut pane = app.enter_interactive();
    pane.submit_line("while sleep .02; do echo $((n++))_tick; done")
        .until("9_tick");
    let mut app = pane.exit_interactive();
    app.expect_selected("alpha");
    app.hide_pane();
}

#[tui_scenario]
#[should_panic(expected = "our own typing shows it")]
fn the_echo_of_a_line_is_not_its_output(mut app: Nav<Subject>) {
    app.new_instance("alpha");
    app.enter_interactive().submit_line(": OK").until("OK");
}
