//! Real programs, driven as their users drive them.

// The macros must not trip the strictest of users' lints.
#![forbid(unsafe_code)]

#[cfg(all(target_os = "linux", target_arch = "x86_64"))]
#[path = "programs/clock.rs"]
mod clock;

use tui_test::{
    Color, Fixture, Key, Mouse, Region, Terminal, changes, gone, regex, text, tui_scenario,
};

fn notes(fx: &mut Fixture) {
    fx.file("notes.txt", "old\n");
    fx.env("EDITOR", "vim");
}

#[tui_scenario(command = ["vim", "notes.txt"], size = "80x24", fixture = notes, requires = ["vim"])]
fn vim_saves_a_new_line(term: &mut Terminal) {
    term.wait_for("old");
    term.press("o")
        .until(text("INSERT").within(Region::last_rows(1)));
    term.type_text("new");
    term.press("esc");
    term.wait_gone("INSERT");
    term.snapshot("edited");
    term.keys(":wq<enter>");
    assert_eq!(term.wait_exit().code(), Some(0));
    assert_eq!(term.sandbox().read("notes.txt"), "old\nnew\n");
}

#[tui_scenario(command = ["vim", "-u", "NONE", "-N", "-c", "set mouse=a ttymouse=sgr", "a.txt"], requires = ["vim"],
    fixture = |fx| { fx.file("a.txt", "one two three\n"); })]
fn vim_takes_a_drag_and_a_paste(term: &mut Terminal) {
    let two = term.locate("two");
    let at = |col| tui_test::Point::cell(two.row, col);
    term.mouse(Mouse::drag(at(two.col - 1), at(two.col + 1)))
        .until("VISUAL");
    term.press("c").until("INSERT");
    term.paste("2\n<esc>").until("<esc> three");
    term.keys("<esc>:wq<enter>");
    assert!(term.wait_exit().success());
    assert_eq!(term.sandbox().read("a.txt"), "one 2\n<esc> three\n");
}

fn numbers(fx: &mut Fixture) {
    let lines: Vec<String> = (1..=200).map(|n| format!("line {n}\n")).collect();
    fx.file("numbers.txt", lines.concat());
}

#[tui_scenario(command = ["less", "numbers.txt"], sizes = ["80x24", "30x6"], fixture = numbers, requires = ["less"])]
fn less_scrolls_and_searches(term: &mut Terminal) {
    let top = |line: &str| text(line).whole_word().within(Region::row(0));
    term.wait_for(top("line 1"));
    assert!(term.screen().modes().application_cursor());
    term.press(Key::DOWN).until(top("line 2"));
    term.keys("/line 1[5]0<enter>")
        .until(top("line 150").inverse());
    term.snapshot_styled("found");
    term.press("q");
    assert!(term.wait_exit().success());
}

fn bash(fx: &mut Fixture) {
    fx.command(["bash", "--norc"]).env("PS1", "bash> ");
}

#[tui_scenario(fixture = bash, size = "40x10", requires = ["bash"])]
fn bash_edits_lines_and_controls_jobs(term: &mut Terminal) {
    term.wait_for("bash> ");
    term.submit_line("echo OK_$((6*7)) and a line that is long enough to wrap")
        .until("OK_42");
    term.submit_line("clear").until(gone("OK_42"));
    term.press("up").until("bash> clear");
    term.press("C-u").until(gone("clear"));
    term.submit_line("sh -c 'echo in$((1+1)); exec sleep 600'")
        .until("in2");
    term.press("ctrl+c").until(text("bash> ").count(2));
    term.submit_line("echo status $?").until("status 130");
    term.assert_no_orphans();
}

#[tui_scenario(command = ["sh", "-c", "echo above; seq 100 | fzf --height 8 > picked"], size = "60x20", requires = ["fzf"])]
fn fzf_with_height_gets_its_cursor_report(term: &mut Terminal) {
    term.wait_for("100/100");
    assert_eq!(term.screen().row(0), "above");
    term.type_text("42").until(regex(r"\b1/100"));
    term.press("enter");
    assert!(term.wait_exit().success());
    assert_eq!(term.sandbox().read("picked"), "42\n");
}

#[tui_scenario(command = ["htop"], requires = ["htop"])]
fn htop_takes_function_keys_and_clicks(term: &mut Terminal) {
    // htop lists the whole machine, where any text may turn up, so look only at its own rows.
    let footer = |label: &str| text(label).within(Region::last_rows(1));
    term.wait_for(text("PID").bg(Color::GREEN));
    term.press("f2").until(footer("Done"));
    term.press("esc").until(footer("Setup"));
    term.click(footer("Quit"));
    assert!(term.wait_exit().success());
}

#[tui_scenario(size = "60x16", requires = ["dialog"], command = [
    "sh", "-c", "dialog --title Fruit --menu 'Pick one of these, whichever you like best' 12 30 3 a Apple b Banana 2> choice",
])]
fn dialog_draws_boxes_found_by_title(term: &mut Terminal) {
    let menu = Region::boxed("Fruit");
    term.wait_for(
        text("Pick one of these, whichever you like best")
            .wrapped()
            .within(menu.clone()),
    );
    term.snapshot("menu");
    term.press("down").until(changes(menu));
    term.click("OK");
    assert!(term.wait_exit().success());
    assert_eq!(term.sandbox().read("choice"), "b");
}

#[tui_scenario(command = ["tmux", "new-session", "-s", "work", "env PS1='in> ' sh"], size = "80x12", requires = ["tmux"])]
fn nested_tmux_splits_and_detaches(term: &mut Terminal) {
    term.wait_for("in> ");
    term.submit_line("echo left_$((1+1))").until("left_2");
    term.keys("<ctrl-b>%").until("│");
    term.keys("<ctrl-b>d").until("detached");
    assert!(term.wait_exit().success());
    assert_eq!(term.sandbox().tmux_sessions(), ["work"]);
    term.assert_no_orphans();
}

#[tui_scenario(command = ["vim", "notes.txt"], size = "60x10", requires = ["vim", "tmux"],
    fixture = |fx| { notes(fx); fx.in_tmux(); })]
fn vim_runs_in_a_tmux_pane(term: &mut Terminal) {
    term.wait_for("old");
    term.press("A")
        .until(text("INSERT").within(Region::last_rows(1)));
    term.keys("er<esc>:wq<enter>");
    assert!(term.wait_exit().success());
    assert_eq!(term.sandbox().read("notes.txt"), "older\n");
}

fn types_a_password(term: &mut Terminal) {
    term.never("hunter2");
    term.wait_for("Type something");
    term.type_secret("hunter2");
    term.press("enter");
    term.wait_exit();
}

#[tui_scenario(command = ["sh", "-c", "gum input --password >/dev/null"], requires = ["gum"])]
fn gum_masks_a_password(term: &mut Terminal) {
    types_a_password(term);
}

#[tui_scenario(command = ["sh", "-c", "gum input >/dev/null"], requires = ["gum"])]
#[should_panic(expected = "must never appear")]
fn gum_draws_a_password_that_enter_follows_at_once(term: &mut Terminal) {
    types_a_password(term);
}

tui_test::main!();
