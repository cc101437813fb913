use tui_test::panes::{AgentFactory, Attached, Interactive, Nav};

fn navigating_in_a_live_pane(mut pane: Interactive<AgentFactory>) {
    pane.select("alpha");
}

fn navigating_while_attached(mut shell: Attached<AgentFactory>) {
    shell.new_tab();
}

fn typing_at_the_app(mut app: Nav<AgentFactory>) {
    app.submit_line("quit");
}

fn leaving_by_the_wrong_key(pane: Interactive<AgentFactory>) {
    pane.detach();
}

fn using_the_app_during_an_attach(mut app: Nav<AgentFactory>) {
    let _shell = app.attach();
    app.select("alpha");
}

fn using_a_pane_after_leaving_it(mut pane: Interactive<AgentFactory>) {
    let _app = pane.exit_interactive();
    pane.submit_line("quit");
}

fn main() {}
