use tui_test::panes::Nav;
use tui_test::tui_scenario;

use crate::Subject;

#[tui_scenario]
fn a_name_is_not_its_own_prefix(mut app: Nav<Subject>) {
    app.new_instance("alpha");
    app.new_instance("alpha2");
    app.select("alpha");
    let mut pane = app.enter_interactive();
    pane.submit_line("echo [${PWD##*/}]").until("[repo-alpha]");
}

#[tui_scenario]
fn a_scrolled_rail_is_searched_both_ways(mut app: Nav<Subject>) {
    for name in ["s1", "s2", "s3", "s4", "s5"] {
        app.new_instance(name);
        if name == "s2" {
            app.new_tab();
        }
    }
    for rows in [10, 15] {
        app.resize(80, rows);
        for name in ["s1", "s5"] {
            app.select(name);
            let mut shell = app.attach();
            let line = format!("echo ${{PWD##*/}}_{rows}");
            shell
                .submit_line(&line)
                .until(format!("repo-{name}_{rows}"));
            app = shell.detach();
        }
        assert!(rows > 10 || app.instances().len() < 5);
    }
}

#[tui_scenario(size = "120x30")]
fn open_panes_on_the_way_do_not_keep_the_focus(mut app: Nav<Subject>) {
    for name in ["alpha", "beta", "gamma"] {
        app.new_instance(name);
        app.open_pane();
    }
    app.select("alpha");
    app.expect_selected("alpha");
    app.select("gamma");
    app.expect_selected("gamma");
}

#[tui_scenario]
#[should_panic(expected = r#"the rail has no instance "alp"; it has ["alpha"]"#)]
fn a_missing_instance_is_named(mut app: Nav<Subject>) {
    app.new_instance("alpha");
    app.select("alp");
}
