//! The README and the tutorial show code that names this package's binary, which no doctest can.
//! So each such block must be part of a test here. The scenario below is the README's.

use std::fs;
use std::path::{Path, PathBuf};

use tui_test::{Fixture, Terminal, patterns, tui_scenario};

fn two_mails(fx: &mut Fixture) {
    fx.file("Mail/Inbox", "0|Team|Lunch|Noon?\n0|Shop|Invoice|42");
}

#[tui_scenario(bin = "inbox", size = "60x12", fixture = two_mails)]
fn archives_a_mail(term: &mut Terminal) {
    term.wait_for("Inbox (2)");
    patterns::select(term, "Invoice");
    term.press("a").until("Archived");
    assert!(term.sandbox().read("Mail/Archive").contains("Invoice"));
    term.press("q");
    term.assert_restored();
}

/// Found through the library, because `scripts/plant-bugs` runs a copy of this package elsewhere.
fn repository() -> PathBuf {
    let path = include_str!("../Cargo.toml")
        .lines()
        .find_map(|line| line.strip_prefix("tui-test = ")?.split('"').nth(1))
        .expect("the library is given by its path");
    Path::new(env!("CARGO_MANIFEST_DIR")).join(path).join("..")
}

#[test]
fn each_block_in_the_docs_is_part_of_a_test() {
    let files = [
        include_str!("docs.rs"),
        include_str!("inbox.rs"),
        include_str!("clock.rs"),
        include_str!("common/mod.rs"),
        include_str!("regressions/main.rs"),
        include_str!("regressions/empty_inbox.rs"),
        include_str!("snapshots/inbox__lists_the_mail@60x12__start.snap"),
        include_str!("snapshots/inbox__moves_to_a_folder@60x12__folders.snap"),
    ];
    for page in [
        "README.md",
        "docs/tutorial.md",
        "docs/how-to/recipes.md",
        "docs/how-to/clock.md",
    ] {
        let text = fs::read_to_string(repository().join(page)).unwrap();
        let fenced = text.split("```").skip(1).step_by(2);
        let blocks = Vec::from_iter(fenced.filter_map(|it| {
            let snapshot = it.strip_prefix("text\n").filter(|it| it.starts_with('┌'));
            it.strip_prefix("rust,ignore\n").or(snapshot)
        }));
        assert!(!blocks.is_empty(), "{page} has no block to check");
        for block in blocks {
            let is_tested = files.iter().any(|file| file.contains(block));
            assert!(is_tested, "no test has this block of {page}:\n{block}");
        }
    }
}
