//! `select` on the lists of real programs. examples/inbox has ratatui's.

use tui_test::{App, Fixture, GitRepo, Terminal, exited, gone, patterns, selected, tui_scenario};

/// More than a small screen shows.
fn fruit() -> Vec<String> {
    let crates = (1..=20).map(|n| format!("crate {n}"));
    let first = ["plum jam", "fig"].map(String::from).into_iter();
    first
        .chain(crates)
        .chain(["plum", "pear"].map(String::from))
        .collect()
}

/// Goes down past the screen's edge, back up, and then to the row that another begins with.
fn pick_plum(term: &mut Terminal) {
    term.wait_for("plum jam");
    for row in ["crate 19", "fig", "plum"] {
        patterns::select(term, row);
        term.wait_for(selected(row).and(gone(selected("plum jam"))));
    }
    term.press("enter").until(exited());
}

fn on_stdin(fx: &mut Fixture) {
    fx.stdin(fruit().join("\n")).capture_stdout();
}

#[tui_scenario(command = ["fzf"], size = "40x12", fixture = on_stdin, requires = ["fzf"], cases = [
    bottom_up = |_| {},
    wrapping = |fx| fx.args(["--cycle", "--reverse", "--preview", "echo goes with plum"]),
    without_colour = |fx| fx.args(["--color=bw", "--border"]),
])]
fn fzf(term: &mut Terminal) {
    pick_plum(term);
    assert_eq!(term.stdout(), "plum\n");
    term.assert_restored();
}

#[tui_scenario(command = ["gum"], size = "40x12", fixture = on_stdin, requires = ["gum"], cases = [
    choose = |fx| fx.args(["choose", "--height=6"]),
    filter = |fx| fx.args(["filter"]),
])]
fn gum(term: &mut Terminal) {
    pick_plum(term);
    assert_eq!(term.stdout(), "plum\n");
}

#[tui_scenario(size = "50x16", requires = ["dialog"])]
fn dialog(mut fx: Fixture) {
    fx.command([
        "dialog",
        "--stdout",
        "--no-items",
        "--menu",
        "Fruit",
        "14",
        "40",
        "6",
    ]);
    let mut term = fx.args(fruit()).capture_stdout().launch().unwrap();
    pick_plum(&mut term);
    assert_eq!(term.stdout(), "plum");
}

#[tui_scenario(size = "120x20", requires = ["htop"], command = ["sh", "-c",
    "sleep 301 & a=$!; sleep 302 & b=$!; sleep 303 & exec htop -d 1 -s PID -p $a,$b,$!"])]
fn htop(term: &mut Terminal) {
    term.wait_for("sleep 303");
    for row in ["sleep 303", "sleep 301", "sleep 302"] {
        patterns::select(term, row);
    }
    term.press("w").until("Command of process");
    term.wait_for(tui_test::text("sleep 302").and(gone("sleep 301")));
}

#[tui_scenario(command = ["lazygit"], requires = ["lazygit"])]
fn lazygit(mut fx: Fixture) {
    let settings =
        "disableStartupPopups: true\nupdate: { method: never }\ngit: { autoFetch: false }\n";
    let repo = GitRepo::new()
        .commit("Start")
        .file("fig", "")
        .file("plum", "")
        .file("plum jam", "");
    fx.file(".config/lazygit/config.yml", settings)
        .git_repo("repo", repo)
        .cwd("repo");
    let mut term = fx.launch().unwrap();
    term.wait_for("?? plum jam");
    patterns::select_with(&mut term, "plum", "k", "j");
    term.press("space").until(tui_test::regex(r"A  plum\s\s"));
    assert_eq!(
        term.sandbox()
            .run(["git", "diff", "--cached", "--name-only"])
            .stdout,
        b"plum\n"
    );
}

/// A program that needs the libraries which `scripts/tools` installs.
struct Script(Terminal);

impl App for Script {
    fn fixture(fx: &mut Fixture) {
        fx.env_inherit("PYTHONPATH").env_inherit("NODE_PATH");
    }

    fn unavailable() -> Option<String> {
        tui_test_suite::without_libraries()
    }

    fn ready(term: Terminal) -> Self {
        Self(term)
    }
}

const TEXTUAL: &str = r#"
import sys
from textual.app import App
from textual.widgets import DataTable, Header, OptionList
class Fruit(App):
    def compose(self):
        yield Header(show_clock=True)
        yield OptionList(*sys.argv[2:]) if sys.argv[1] == "list" else DataTable()
    def on_mount(self):
        for table in self.query(DataTable):
            table.add_columns("Fruit", "Letters")
            table.add_rows((it, len(it)) for it in sys.argv[2:])
    def on_option_list_option_selected(self, event): self.exit(event.option.prompt)
    def on_data_table_cell_selected(self, event): self.exit(event.value)
open("chosen", "w").write(Fruit().run())
"#;

#[tui_scenario(command = ["python3", "-c", TEXTUAL], size = "50x12", cases = [
    list = |fx| fx.args(["list"]).args(fruit()),
    table = |fx| fx.args(["table"]).args(fruit()),
])]
fn textual(Script(term): &mut Script) {
    pick_plum(term);
    assert_eq!(term.sandbox().read("chosen"), "plum");
}

const INQUIRER: &str = r#"require("@inquirer/prompts").select({ message: "Fruit", choices: process.argv.slice(1) })
    .then((it) => require("fs").writeFileSync("chosen", it))"#;

#[tui_scenario(command = ["node", "-e", INQUIRER], fixture = |fx| fx.args(fruit()))]
fn inquirer(Script(term): &mut Script) {
    pick_plum(term);
    assert_eq!(term.sandbox().read("chosen"), "plum");
}

#[tui_scenario(command = ["less", "fruit"], size = "40x8", fixture = |fx| fx.file("fruit", fruit().join("\n")), requires = ["less"])]
#[should_panic(expected = "moved no selection")]
fn a_pager_has_no_selection(term: &mut Terminal) {
    term.wait_for("fig");
    patterns::select(term, "fig");
}

tui_test::main!();
