use tui_test::{Terminal, tui_scenario};

#[tui_scenario]
fn no_program(_: &mut Terminal) {}

#[tui_scenario(comand = ["vim"], size = "80", timeout = 5)]
fn all_errors_at_once(_: &mut Terminal) {}

#[tui_scenario(command = "vim notes.txt", requires = [tmux], deadline = "0s")]
fn not_lists(_: &mut Terminal) {}

#[tui_scenario(command = ["vim"], bin = "app", size = "80x24", sizes = ["80x24"], command = [])]
fn conflicts(_: &mut Terminal) {}

#[tui_scenario(fixture = "notes", sizes = ["0x24", "80x24", "80x24", "80x70000"], timeout)]
fn bad_values(_: &mut Terminal) {}

#[tui_scenario(bin = "no-such-binary")]
fn unknown_binary(_: &mut Terminal) {}

fn main() {}
