//! A first taste, on programs that every Unix has: `cargo test --test quickstart`.

use tui_test::{Fixture, Region, Terminal, regex, text, tui_scenario};

fn shopping(fx: &mut Fixture) {
    fx.file("list.txt", "milk\neggs\n").env("PS1", "$ ");
}

#[tui_scenario(command = ["sh"], size = "40x8", fixture = shopping)]
fn a_shell_sees_the_fixture(term: &mut Terminal) {
    term.wait_for("$ ");
    term.submit_line("sort list.txt | tee sorted.txt")
        .until("eggs\nmilk");
    term.snapshot("sorted");

    term.submit_line("exit 3");
    assert_eq!(term.wait_exit().code(), Some(3));
    assert_eq!(term.sandbox().read("sorted.txt"), "eggs\nmilk\n");
}

#[tui_scenario(command = ["sh", "-c", "stty size; read line"], sizes = ["80x24", "40x10"])]
fn the_program_is_told_its_size(term: &mut Terminal) {
    term.wait_for(regex(r"^\d+ \d+$"));
    let screen = term.screen();
    assert_eq!(
        screen.text(),
        format!("{} {}", screen.rows(), screen.cols())
    );
}

#[tui_scenario(command = ["sh", "-c", r"read name; printf '\033[1mHello, %s\033[m' $name; read line"])]
fn waits_see_styles_and_places(term: &mut Terminal) {
    term.submit_line("world")
        .until(text("Hello, world").bold().within(Region::row(1)));
}

tui_test::main!();
