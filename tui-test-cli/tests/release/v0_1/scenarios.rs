//! Scenarios that passed on the release, with every argument of the macro. The scripts run the ignored ones.

use std::io::Write;
use std::time::Duration;

use tui_test::{
    App, Fixture, Mouse, Point, Region, Terminal, Tolerance, pixel, regex, tui_scenario, tui_steps,
};

const STYLES: &str = r#"
printf '\033]2;a title\007\033[1;31mbold\033[m \033[2;3mfaint\033[m \033[7;44m bar \033[m \033[9;5mold\033[m\n'
printf '\033[4:3;58;5;9mcurly\033[m \033[38;5;208morange\033[38;2;1;2;3m rgb\033[m \033[8mhidden\033[m.\n'
printf '┌─┬─┐ 日本 e\314\201 🙂 \033(0lqk\033(B\n\ntook 123 ms, id 99\nend'
read x
"#;

const IMAGE: &str = r#"
stty raw -echo
printf '\033[?1000h\033[?1006h\033_Ga=T,q=2,f=24,s=2,v=1,c=4,r=2;/wAAAAD/\033\\'
printf '\033[4H\033[1;32m日本\033[m \033[4:3;48;2;9;8;7mready\033[m\033]2;pixels\007'
head -c1 >/dev/null; printf '\033[5H\377pressed'
exec cat >/dev/null
"#;

fn kitty(fx: &mut Fixture) {
    fx.kitty().command(["sh", "-c", IMAGE]);
}

#[tui_scenario(command = ["sh", "-c", STYLES], sizes = ["40x7", "12x12"], requires = ["sh"])]
fn text(term: &mut Terminal) {
    term.wait_for("end");
    term.snapshot("plain");
    term.snapshot_styled("styled");
    term.mask(regex(r"\d+ ms"));
    term.mask_region(Region::last_rows(1));
    term.snapshot_styled("masked");
}

#[tui_scenario(fixture = kitty, size = "20x6", deadline = "2m")]
fn picture(term: &mut Terminal) {
    term.wait_for("ready");
    term.snapshot_png("image", Tolerance::EXACT);
}

#[tui_scenario(bin = "tui-test", args = ["--version"], timeout = "0.5 m", fixture = |fx| fx.env("A", "b"))]
fn own_binary(term: &mut Terminal) -> Result<(), String> {
    term.wait_for("tui-test");
    Ok(())
}

#[tui_scenario(command = ["sh", "-c", "echo here; read x"], timeout = "20000ms")]
#[should_panic(expected = "on purpose")]
fn failing(term: &mut Terminal) {
    term.wait_for("here");
    panic!("on purpose");
}

struct Painter(Terminal);

impl App for Painter {
    fn fixture(fx: &mut Fixture) {
        kitty(fx);
    }

    fn ready(mut term: Terminal) -> Self {
        term.wait_for("ready");
        Self(term)
    }
}

#[tui_steps]
impl Painter {
    fn push(&mut self, key: char) {
        self.0.press(key).describe("Push a key").until("pressed");
    }
}

/// Wrote `trace/`.
#[tui_scenario(size = "20x6", record)]
#[ignore]
fn traced(mut app: Painter) {
    app.0.wait_for(pixel(5, 5, [255, 0, 0]));
    app.push('x');
    let term = &mut app.0;
    term.mouse(Mouse::click(Point::pixel(15, 25)));
    term.still("two pixels");
    term.check("it is quiet", true, "no bell");
    term.open_terminal(["echo", "second"]).wait_exit();
    term.resize(24, 7);
    term.set_timeout(Duration::from_millis(100));
    term.wait_for("absent");
}

/// Adds a line to the file `$RUNS` each time, and fails if `$FAIL` is set.
#[tui_scenario(command = ["sh", "-c", "echo in $TUI_TEST_SANDBOX; read x"])]
#[ignore]
fn counted(term: &mut Terminal) {
    term.wait_for("in /");
    let mut options = std::fs::File::options();
    let runs = options.create(true).append(true);
    writeln!(runs.open(std::env::var("RUNS").unwrap()).unwrap(), "ran").unwrap();
    assert!(std::env::var_os("FAIL").is_none());
}

#[tui_scenario(command = ["sh"], requires = ["no-such-program"])]
#[ignore]
fn skipped(_: &mut Terminal) {
    unreachable!();
}
