use tui_test::{Terminal, regex, tui_scenario};

#[tui_scenario(command = ["sh", "-c", "echo Name:; read x; echo \"bye $x\"; read y"], size = "30x4")]
fn saved(term: &mut Terminal) {
    term.wait_for("Name:");
    term.submit_line("now").until("bye now");
    term.wait_for("bye");
    term.settle();
    term.wait_gone("error");
    term.resize(32, 5);
    term.relaunch();
    term.wait_for(regex("Na\\w+"));
}

tui_test::main!();
