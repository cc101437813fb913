//! Real programs that animate, on a virtual clock. No snapshot here has a mask.

use std::time::Duration;

use tui_test::{App, Fixture, Terminal, gone, tui_scenario};

const START: &str = "2031-03-04T09:00:00Z";

fn ms(millis: u64) -> Duration {
    Duration::from_millis(millis)
}

#[tui_scenario(command = ["gum", "spin", "--spinner", "line", "--title", "Working", "--", "sleep", "3"],
    clock = START, size = "30x3", requires = ["gum"])]
fn a_bubble_tea_spinner(term: &mut Terminal) {
    term.wait_for("Working");
    term.advance(ms(1000));
    term.snapshot("first");
    term.advance(ms(100));
    term.snapshot("second");
    term.holds_for("Working", ms(1500));
    assert!(term.wait_exit().success());
}

struct Stopwatch(Terminal);

impl App for Stopwatch {
    fn fixture(fx: &mut Fixture) {
        fx.command(["python3", "stopwatch.py"])
            .file("stopwatch.py", include_str!("stopwatch.py"))
            .env_inherit("PYTHONPATH");
    }

    fn ready(term: Terminal) -> Self {
        Self(term)
    }

    fn unavailable() -> Option<String> {
        tui_test_suite::without_libraries()
    }
}

#[tui_scenario(clock = START, size = "30x8")]
fn a_textual_stopwatch(Stopwatch(mut term): Stopwatch) {
    term.wait_for("Stopped");
    term.press("space");
    term.advance(ms(1200));
    term.snapshot_styled("running");
}

fn only_the_date(fx: &mut Fixture) {
    let settings = "fields=0 1\nheader_layout=two_50_50\ncolumn_meters_0=DateTime\ncolumn_meter_modes_0=2\n\
                    column_meters_1=Clock\ncolumn_meter_modes_1=2\nscreen_tabs=0\ndelay=15\n";
    fx.file(".config/htop/htoprc", settings);
}

#[tui_scenario(command = ["htop", "--pid", "4194303"], fixture = only_the_date, clock = START, size = "80x8", requires = ["htop"])]
fn htop(term: &mut Terminal) {
    term.wait_for("2031-03-04 09:00:00");
    term.advance(ms(6500));
    term.snapshot("later");
}

#[tui_scenario(command = ["watch", "--no-title", "date"], clock = START, size = "40x3", requires = ["watch"])]
fn watch_date(term: &mut Terminal) {
    term.wait_for("09:00:00");
    term.advance(ms(59_900));
    term.assert("09:00:58");
    term.advance(ms(100));
    term.snapshot("a_minute_on");
}

#[tui_scenario(clock = START, size = "40x6", requires = ["vim"], command = [
    "vim", "--clean", "-c", "set timeoutlen=5000 shortmess+=I", "-c", "inoremap jk mapped",
])]
fn vim_waits_for_the_rest_of_a_mapping(term: &mut Terminal) {
    term.press("i").until("INSERT");
    term.press("j");
    term.advance(ms(4900));
    term.press("k").until("mapped");
    term.keys("<ctrl-u>j");
    term.advance(ms(5100));
    term.press("k").until("jk");
    term.assert(gone("mapped"));
    term.snapshot("too_late");
    term.press("esc").until(gone("INSERT"));
}
