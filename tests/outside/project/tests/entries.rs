use std::sync::{Barrier, LazyLock};

use tui_test::{tui_scenario, Terminal};

#[tui_scenario(bin = "greeter", args = ["you"])]
fn ok_default_size(term: &mut Terminal) {
    term.wait_for("hello you");
    assert_eq!((term.screen().cols(), term.screen().rows()), (100, 30));
}

#[tui_scenario(command = ["stty", "size"], sizes = ["80x24", "40x10"])]
fn ok_sizes(term: &mut Terminal) -> Result<(), std::num::ParseIntError> {
    term.wait_exit();
    let rows: u16 = term.screen().text()[..2].parse()?;
    assert_eq!(rows, term.screen().rows());
    Ok(())
}

#[tui_scenario(command = ["echo", "hi"])]
#[should_panic(expected = "exited with status 0")]
fn ok_panics(term: &mut Terminal) {
    term.wait_for("bye");
}

#[tui_scenario(command = ["true"])]
#[ignore = "too slow"]
fn slow(term: &mut Terminal) {
    term.wait_exit();
}

#[tui_scenario(command = ["no-such-tool"], requires = ["sh", "no-such-tool"])]
fn needs_a_tool(_term: &mut Terminal) {}

mod bad {
    use super::*;

    #[tui_scenario(bin = "greeter")]
    fn returns_err(term: &mut Terminal) -> Result<(), String> {
        term.wait_for("hello");
        Err("no good".into())
    }

    #[should_panic]
    #[tui_scenario(bin = "greeter")]
    fn does_not_panic(_term: &mut Terminal) {}

    #[tui_scenario(bin = "greeter")]
    #[should_panic(expected = "hello")]
    fn panics_otherwise(term: &mut Terminal) {
        term.wait_for("hello");
        panic!("something else");
    }

    #[tui_scenario(command = ["no-such-tool"])]
    #[should_panic]
    fn never_boots(_term: &mut Terminal) {}

    #[tui_scenario(bin = "greeter", timeout = "100ms")]
    fn times_out(term: &mut Terminal) {
        term.wait_for("goodbye");
    }

    #[tui_scenario(bin = "greeter", deadline = "300ms")]
    fn hangs(_term: &mut Terminal) {
        loop {
            std::thread::park();
        }
    }
}

mod together {
    use super::*;

    static BOTH: LazyLock<Barrier> = LazyLock::new(|| Barrier::new(2));

    #[tui_scenario(bin = "greeter", sizes = ["10x2", "10x3"], deadline = "20s")]
    #[ignore]
    fn meet(_term: &mut Terminal) {
        BOTH.wait();
    }
}

tui_test::main!();
