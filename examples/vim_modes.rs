//! vim with typed modes: `cargo test --example vim_modes`.
//!
//! Who gets the keys is a type, so a command cannot be typed into the text by mistake.

use tui_test::{App, Condition, Fixture, Region, Terminal, changes, gone, text};
use tui_test::{tui_scenario, tui_steps};

struct Normal(Terminal);
struct Insert(Terminal);

fn insert_marker() -> Condition {
    text("-- INSERT --").within(Region::last_rows(1))
}

impl App for Normal {
    fn fixture(fx: &mut Fixture) {
        fx.command(["vim", "--clean", "notes.txt"]).size(60, 10);
        fx.file("notes.txt", "milk\neggs\n");
    }

    fn ready(mut term: Terminal) -> Self {
        term.wait_for(text("\"notes.txt\"").within(Region::last_rows(1)));
        Self(term)
    }
}

#[tui_steps]
impl Normal {
    fn open_line(mut self) -> Insert {
        self.0.press("o").until(insert_marker());
        Insert(self.0)
    }

    fn delete_line(&mut self) {
        self.0.type_text("dd").until(changes(Region::first_rows(9)));
    }

    /// Returns what is now in the file.
    fn save_and_quit(mut self) -> String {
        self.0.keys(":wq<enter>");
        assert!(self.0.wait_exit().success());
        self.0.sandbox().read("notes.txt")
    }
}

#[tui_steps]
impl Insert {
    fn write(&mut self, words: &str) {
        self.0.type_text(words).until(words);
    }

    fn leave(mut self) -> Normal {
        self.0.press("esc").until(gone(insert_marker()));
        Normal(self.0)
    }
}

#[tui_scenario(requires = ["vim"])]
fn replaces_an_item(mut vim: Normal) {
    vim.delete_line();
    let mut typing = vim.open_line();
    typing.write("bread");
    // typing.delete_line();    // does not compile: it would have typed "dd"
    assert_eq!(typing.leave().save_and_quit(), "eggs\nbread\n");
}

tui_test::main!();
