use std::io::Write;
use std::time::Duration;

use tui_test::{text, tui_scenario, Fixture, Terminal};

/// Runs `script` in raw mode, once a key has been pressed.
fn on_key(fx: &mut Fixture, script: &str) {
    let script = format!("stty raw -echo; printf ready; head -c1 >/dev/null; {script}; read x");
    fx.command(["sh", "-c", &script]).size(40, 4);
}

fn note(line: &str) {
    let file = std::fs::File::options().append(true).create(true).open("notes");
    writeln!(file.unwrap(), "{line}").unwrap();
}

mod torn {
    use super::*;

    fn checker(fx: &mut Fixture) {
        on_key(fx, "printf ' errors: 0'");
    }

    fn check(term: &mut Terminal, forbidden: tui_test::Condition) {
        term.never(forbidden);
        term.wait_for("ready");
        term.press("c").until("errors: 0");
    }

    /// Passes as long as no read ends just before the "s".
    #[tui_scenario(fixture = checker)]
    fn racy(term: &mut Terminal) {
        check(term, text("error").whole_word());
    }

    #[tui_scenario(fixture = checker)]
    fn sound(term: &mut Terminal) {
        check(term, text("error:"));
    }
}

mod slow {
    use super::*;

    fn saver(fx: &mut Fixture) {
        on_key(fx, "printf ' saving'; echo data > file");
    }

    #[tui_scenario(fixture = saver)]
    fn racy(term: &mut Terminal) {
        term.wait_for("ready");
        term.press("s");
        std::thread::sleep(Duration::from_millis(40));
        assert!(term.sandbox().home().join("file").exists(), "not saved yet");
    }

    #[tui_scenario(fixture = saver)]
    fn sound(term: &mut Terminal) {
        term.wait_for("ready");
        term.press("s");
        // This waits until the program is idle, and one that is stalled is not.
        assert!(term.screen().text().contains("saving"));
        assert_eq!(term.sandbox().read("file"), "data\n");
    }
}

#[tui_scenario(command = ["echo", "same"], size = "10x2")]
fn counted(term: &mut Terminal) {
    note("ran");
    term.wait_exit();
    term.snapshot("screen");
    assert!(std::fs::read_to_string("notes").unwrap().lines().count() < 6);
}

/// Asks for both protocols, then about both, and then for a status, which every terminal answers.
fn both_protocols(fx: &mut Fixture) {
    let asks = r"\033[>4;2m\033[>1u\033[?u\033[?4m\033[5n";
    let script = format!("stty raw -echo; printf '{asks}ready'; read -r -d . got; printf %s \"$got\" > got");
    fx.command(["bash", "-c", &script]);
}

#[tui_scenario(fixture = both_protocols)]
fn keys(term: &mut Terminal) {
    term.wait_for("ready");
    term.keys("<ctrl-w>.");
    term.wait_exit();
    note(&term.sandbox().read("got").replace('\x1b', "^").replace('\x17', "ETB"));
}

#[tui_scenario(fixture = both_protocols)]
fn needs_a_protocol(term: &mut Terminal) {
    term.wait_for("ready");
    term.relaunch();
    term.wait_for("ready");
    let modes = term.screen().modes();
    assert!(modes.kitty_keyboard() + modes.modify_other_keys() > 0);
}

#[test]
fn outside_a_scenario() {
    let mut term = Fixture::new().command(["true"]).launch().unwrap();
    term.wait_for("nothing");
}

#[tui_scenario(command = ["sh", "-c", "echo $TERM '👍🏽|'"])]
fn assumes_xterm(term: &mut Terminal) {
    let col = term.locate("|").col;
    note(&format!("{} {col}", term.screen().text().split(' ').next().unwrap()));
    assert_eq!(col, 19);
}
