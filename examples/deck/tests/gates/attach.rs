use tui_test::panes::Nav;
use tui_test::tui_scenario;

use crate::Subject;

#[tui_scenario]
fn the_detach_key_works_in_all_three_encodings(mut app: Nav<Subject>) {
    app.new_instance("alpha");
    for (round, ctrl_w) in ["\x17", "\x1b[119;5u", "\x1b[27;5;119~"]
        .into_iter()
        .enumerate()
    {
        let mut shell = app.attach();
        shell
            .submit_line("echo round_$((n++))")
            .until(format!("round_{round}"));
        app = shell.detach_with(ctrl_w);
        app.expect_selected("alpha");
    }
    app.assert_no_orphans();
}

#[tui_scenario(size = "90x24")]
fn the_shell_gets_the_whole_width(mut app: Nav<Subject>) {
    app.new_instance("alpha");
    app.open_pane();
    let mut shell = app.attach();
    shell.submit_line("until [ $(tput cols) = 90 ]; do sleep .1; done; echo wide_$((6*7))");
    shell.expect_output("wide_42");
}
