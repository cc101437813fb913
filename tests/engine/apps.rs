//! `App`, `#[tui_steps]`, the patterns, relaunching and second terminals.

use tui_test::{App, Fixture, Region, Terminal, patterns, text, tui_scenario, tui_steps};

use crate::support::*;

/// fzf as a list of 40 rows, of which 6 show.
struct Picker(Terminal);

impl App for Picker {
    fn fixture(fx: &mut Fixture) {
        let list = r#"seq -f "$PREFIX%g" 40 | fzf --reverse --no-info --no-unicode --multi $FLAGS"#;
        fx.command(["sh", "-c", list])
            .env("PREFIX", "row")
            .size(30, 7);
    }

    fn ready(mut term: Terminal) -> Self {
        term.wait_for(tui_test::regex(r"^> [a-z]+1\b"));
        Self(term)
    }
}

struct NotDebug;

#[tui_steps]
impl Picker {
    fn select(&mut self, name: &str) {
        let row = text(format!("> {name}")).whole_word();
        patterns::seek(&mut self.0, Region::rows(1..7), "up", "down", row);
    }

    fn pick(mut self, name: &str, _how: NotDebug, (_, _): (u8, u8)) -> String {
        self.select(name);
        self.0.press("enter");
        self.0.wait_exit();
        self.0.screen().text()
    }
}

fn picker(flags: &str) -> Picker {
    let mut fixture = Fixture::new();
    Picker::fixture(&mut fixture);
    Picker::ready(fixture.env("FLAGS", flags).launch().unwrap())
}

#[tui_scenario]
fn seek_finds_a_row_from_any_start(mut app: Picker) {
    app.select("row30");
    app.select("row3");
    assert_eq!(app.pick("row40", NotDebug, (0, 0)), "row40");
}

#[tui_scenario(size = "44x7", fixture = |fx| fx.env("PREFIX", "item"))]
fn a_scenario_layers_over_its_app(app: &mut Picker) {
    assert_eq!(app.0.screen().cols(), 44);
    app.select("item2");
}

#[test]
fn seek_gives_up_on_a_list_that_ends_and_on_one_that_wraps() {
    for flags in ["", "--cycle"] {
        fails_with("no row shows \"> row41\"", || picker(flags).select("row41"));
    }
}

#[test]
fn a_failure_in_a_step_names_it_and_points_at_the_caller() {
    let mut app = picker("");
    app.select("row2");
    app.0.never("row9");
    let (report, line) = (failure(|| app.pick("row20", NotDebug, (0, 0))), line!());
    assert!(
        report.contains(&format!("--> tests/engine/apps.rs:{line}:")),
        "{report}"
    );
    assert!(
        report.contains("\nin: pick(\"row20\", _how, _) > select(\"row20\") > seek("),
        "{report}"
    );
}

#[test]
fn cycle_focus_looks_before_each_press() {
    let ring = r"RAW while :; do for it in tree pane log; do printf '\r\033[Kfocus: %s' $it; head -c1 >> keys; done; done";
    let mut term = sh(ring);
    term.wait_for("focus: tree");
    patterns::cycle_focus(&mut term, "tab", "focus: tree");
    patterns::cycle_focus(&mut term, "tab", "focus: log");
    assert_eq!(term.sandbox().read("keys"), "\t\t");
    fails_with("all the way round", || {
        patterns::cycle_focus(&mut term, "tab", "focus: menu")
    });
}

#[test]
fn confirm_answers_only_a_dialog_that_shows() {
    let mut term =
        sh(r"RAW sleep .2; printf 'Sure?'; head -c1 > keys; printf '\r\033[Kdeleted'; cat >> keys");
    patterns::confirm(&mut term, "Sure?", "y");
    times_out(&mut term, "for \"Sure?\"", |term| {
        patterns::confirm(term, "Sure?", "y")
    });
    assert_eq!(term.sandbox().read("keys"), "y");
}

#[test]
fn counts_rise_and_fall() {
    let mut term = sh(r"stty -echo; printf '* *'; while read x; do printf '\r\033[K%s' $x; done");
    term.wait_for("* *");
    let show = |row: &'static str| move |term: &mut Terminal| _ = term.type_text(row);
    assert_eq!(patterns::count_rises(&mut term, "+", show("+++\n")), 3);
    assert_eq!(patterns::count_falls(&mut term, "+", show("+\n")), 1);
    times_out(&mut term, "waited", |term| {
        patterns::count_rises(term, "+", show("+\n"))
    });
    times_out(&mut term, "waited", |term| {
        patterns::count_falls(term, "+", show("++\n"))
    });
    fails_with("cannot fall", || {
        patterns::count_falls(&mut term, "#", |_| {})
    });
}

#[test]
fn text_is_matched_across_the_rows_of_one_box() {
    let mut term = sh(
        "printf 'a │ ╔═════╗┌────┐\nb │ ║hello║│wide│\nc │ ║world║│open│\nd │ ╚═════╝└────┘'; read x",
    );
    term.wait_for(patterns::in_a_box("hello world"));
    times_out(&mut term, "in a box", |term| {
        term.wait_for(patterns::in_a_box("hello wide"))
    });
}

#[test]
fn a_relaunch_keeps_the_files_and_can_change_the_binary() {
    let mut fixture = Fixture::new();
    fixture.executable(
        "v1",
        "trap 'echo saved > state; exit' HUP; echo one; while read x; do :; done",
    );
    fixture.executable(
        "v2",
        "trap '' HUP; echo two: $(cat state) $(stty size); exec sleep 600",
    );
    let mut term = fixture.command(["v1"]).launch().unwrap();
    term.wait_for("one");
    term.resize(40, 5);
    term.relaunch_with(["v2"]);
    term.wait_for("two: saved 5 40");
    assert_eq!(term.screen().text(), "two: saved 5 40");

    // This one ignores the hang-up.
    term.relaunch();
    term.wait_for("two");
    assert_eq!(term.sandbox().processes().len(), 1);
    fails_with("failed to start `v3`", || term.relaunch_with(["v3"]));
}

#[test]
fn a_second_terminal_shares_the_sandbox() {
    let mut first = sh("mkfifo chat; echo up; cat chat");
    first.wait_for("up");
    let mut second = first.open_terminal(["sh"]);
    second.submit_line("echo hi_$((1+1)) > chat");
    first.wait_for("hi_2");
    first.assert_no_orphans();
}

#[test]
fn relaunch_waits_for_the_program_behind_a_wrapper() {
    let app = "mkdir lock || exit; trap 'sleep .2; rmdir lock; exit' HUP; echo up; read x; sleep 9";
    let mut fixture = crate::support::script("app; true");
    let mut term = fixture.executable("app", app).launch().unwrap();
    term.wait_for("up");
    term.relaunch();
    term.wait_for("up");
}

/// Has no command, so it fails if it is ever launched.
struct Absent;

impl App for Absent {
    fn fixture(_: &mut Fixture) {}

    fn unavailable() -> Option<String> {
        Some("it is meant to be skipped".into())
    }

    fn ready(_: Terminal) -> Self {
        Self
    }
}

#[tui_scenario(requires = ["no-such-program-even-in-ci"])]
fn an_unavailable_app_is_skipped(_app: Absent) {
    panic!("this must not run");
}

#[test]
fn seek_sends_no_key_until_its_list_is_there() {
    let mut term = crate::support::sh("cat");
    crate::support::times_out(&mut term, "for a list in", |term| {
        tui_test::patterns::seek(term, tui_test::Region::boxed("Files"), "k", "j", "> b");
    });
    assert_eq!(term.screen().text(), "");
}
